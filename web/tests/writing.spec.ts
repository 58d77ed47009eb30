import type { Page } from "@playwright/test";

import { GAMES } from "./engine.js";
import { expect, expectAccessible, goTo, openWith, test } from "./fixture.js";
import { button, EASIER, editor, ready, results, square, stored, typeAtEnd } from "./workbench.js";

async function paste(page: Page, data: Record<string, string>): Promise<void> {
  await typeAtEnd(page, "");
  await editor(page).evaluate((element, data) => {
    const clipboardData = new DataTransfer();
    for (const [type, text] of Object.entries(data)) clipboardData.setData(type, text);
    element.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, data);
}

async function text(page: Page) {
  return (await stored(page))["ours.turn"];
}

test("the first screen has a rule and a picture of what it changes", async ({ page }) => {
  await page.goto("");
  await expect(editor(page).locator(".code-keyword").first()).toHaveText("ruleset");
  await expect(editor(page)).toBeInViewport({ ratio: 1 });
  await expect(square(page, "Ghoul", 4)).toHaveText("-15");
  await expect(square(page, "Ghoul", 5)).toHaveText("+10");
  await expect(square(page, "Ghoul", 5)).toBeInViewport();
  await expect(square(page, "Ghoul", 1)).toHaveText("x");
  await expect(results(page)).toContainText("x means refused.");
  await expectAccessible(page);
});

test("a game is found by the name that people know, and shown by its title", async ({ page }) => {
  await page.goto("");
  await button(page, "Pick a game").click();
  const titles = page.getByRole("dialog").getByRole("heading", { level: 3 });
  await expect(titles).toHaveCount(GAMES.length);
  await expectAccessible(page);
  await page.getByLabel("Find it by any name").fill("D&D 5e");
  await expect(titles).toHaveText([/5\.1/, /5\.2/]);
  await page.getByLabel("Find it by any name").fill("pathfinder");
  await expect(titles).toHaveText([/^PF1e/]);
  await button(page, /^Start a house rule/).click();
  await expect(editor(page)).toContainText("extends pf1e");
  await expect(results(page)).toContainText("compared with PF1e");
  expect(Object.keys(await stored(page)).sort()).toEqual(["mighty-dead.turn", "our-pf1e.turn"]);
});

test("a game can be used as written, and not typed in", async ({ page }) => {
  await page.goto("");
  await button(page, "Pick a game").click();
  await button(page, "Use as written: Old-school B/X").click();
  await expect(square(page, "Skeleton", 1)).toHaveText("58");
  await editor(page).focus();
  await page.keyboard.type("oops");
  await expect(editor(page)).toContainText('ruleset "Old-school B/X"');
  await expect(editor(page)).not.toContainText("oops");
});

test("a problem has a fix and an explanation, and the old results stay", async ({ page }) => {
  await openWith(page, { "ours.turn": EASIER });
  await expect(square(page, "Ghoul", 2)).toHaveText("+10");
  await typeAtEnd(page, "");
  await page.keyboard.insertText("change range = levle * 10");
  const problems = page.getByRole("region", { name: "Problems" });
  await expect(problems).toContainText("levle");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("levle");
  await expect(results(page)).toContainText("Out of date");
  await expect(results(page)).not.toContainText("levle");
  await expect(square(page, "Ghoul", 2)).toHaveText("+10");
  await expectAccessible(page);

  await button(page, "Explain").click();
  await expect(page.getByRole("dialog")).toContainText("misspelt");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(button(page, "Explain")).toBeFocused();

  await button(page, "Change levle to level").click();
  await expect(problems).toBeHidden();
  await expect(results(page)).not.toContainText("Out of date");
  expect(await text(page)).toContain("change range = level * 10");
});

test("a mistake in another file is mended there, and not here", async ({ page }) => {
  const child = 'extends "parent.turn"\nchange dc = original - 2 # and some more words\n';
  const parent = "extends ua\nchange range = caster.levle * 10\n";
  await openWith(page, { "child.turn": child, "parent.turn": parent }, { rules: "child.turn" });
  await expect(page.getByRole("region", { name: "Problems" })).toContainText("levle");
  await expect(button(page, /^Change .*levle/)).toHaveCount(0);
  await button(page, "Open parent.turn").click();
  await button(page, /^Change .*levle/).click();
  await expect
    .poll(() => stored(page))
    .toEqual({ "child.turn": child, "parent.turn": parent.replace("levle", "level") });
});

test("the editor's tooltips set quoted words as code", async ({ page, hasTouch }) => {
  test.skip(hasTouch, "an underline is explained only to a pointer");
  await openWith(page, { "ours.turn": "extends ua\nchange check = d20 + caster.level\n" });
  await editor(page).locator(".code-name", { hasText: "check" }).hover();
  await expect(page.locator(".meaning .quoted").first()).toBeVisible();
  await expect(page.locator(".meaning")).not.toContainText("`");

  await typeAtEnd(page, "");
  await page.keyboard.insertText("change range = levle");
  await page.locator(".cm-lintRange-error").hover();
  await expect(page.locator(".cm-diagnostic .quoted").first()).toHaveText("levle");
});

test("a name is explained by pointer or touch, and by key", async ({ page, hasTouch }) => {
  await openWith(page, { "ours.turn": EASIER });
  const name = editor(page).locator(".code-name", { hasText: /^dc$/ });
  await (hasTouch ? name.tap() : name.hover());
  await expect(page.locator(".meaning")).toContainText("let dc = 10 +");
  await page.mouse.move(0, 0);

  await typeAtEnd(page, "change range");
  await expect(page.locator(".meaning")).toBeHidden();
  await page.keyboard.insertText(" = 30");
  for (let step = 0; step < 7; step++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("F1");
  await expect(page.locator(".meaning")).toContainText("let range = 60");
  await page.keyboard.press("Escape");
  await expect(page.locator(".meaning")).toBeHidden();
});

test("names are completed, the rule is tidied, and Undo outlasts another screen", async ({
  page,
}) => {
  await openWith(page, { "ours.turn": EASIER });
  await typeAtEnd(page, "change   rout_m");
  await page.getByRole("option", { name: "rout_margin" }).click();
  await page.keyboard.type("=3");
  await button(page, "More for this file").click();
  await button(page, "Tidy").click();
  await expect.poll(() => text(page)).toContain("change rout_margin = 3\n");

  await goTo(page, "Files");
  await goTo(page, "Rule");
  await editor(page).focus();
  await page.keyboard.press("Control+z");
  expect(await text(page)).toContain("change   rout_margin=3");
});

test("a definition of the parent is taken over", async ({ page, isMobile }) => {
  await openWith(page, { "ours.turn": EASIER });
  if (isMobile) await page.getByText("The rules it builds on").click();
  await page.getByRole("searchbox").fill("60 feet");
  await button(page, "Change range").click();
  expect(await text(page)).toBe(`${EASIER}\nchange range = 60\n`);
  await expect(page.locator(".definition")).toContainText("Changed");
  await expect(button(page, "Raise range")).toBeVisible();
  await expectAccessible(page);
});

test("a table from a web page arrives as a table, and runs nothing", async ({ page }) => {
  await openWith(page, { "ours.turn": EASIER });
  await paste(page, {
    "text/plain": "HD 1 2 1 7 T 2 9",
    "text/html": `<img src="x" onerror="document.title='ran'"><table>
      <tr><th>HD<th><b>1</b><th>2<tr><td>1<td>7<td>T<tr><td>2<td colspan="2">&#57;</table>`,
  });
  const rows = "  | HD | 1 | 2 |\n  | 1  | 7 | T |\n  | 2  | 9 | 9 |\n";
  await expect
    .poll(() => text(page))
    .toBe(`${EASIER}table pasted (row down, column across) {\n${rows}}\n`);
  await expect(page.locator(".cm-content .code-cell").first()).toBeVisible();
  await expect(page.locator(".problem.error")).toHaveCount(0);
  await expect(page).not.toHaveTitle("ran");
});

test("rows from a spreadsheet join the table that they are pasted in", async ({ page }) => {
  const opening = `${EASIER}table needs (hd down, level across) {\n`;
  await openWith(page, { "ours.turn": opening });
  await paste(page, { "text/plain": "\t1\t2\r\n1\t7\tT\r\n" });
  await expect.poll(() => text(page)).toBe(`${opening}  |   | 1 | 2 |\n  | 1 | 7 | T |\n`);
});

test("a runaway rule holds up neither typing nor the next answer", async ({ page }) => {
  const slow = `${EASIER}change check = 100d100kh50 + 100d99kl50`;
  await openWith(page, { "ours.turn": slow }, { asGroup: true, undead: "40 ghouls, 40 wights" });
  await ready(page);
  await expect(page.locator(".outcome")).toHaveAttribute("aria-busy", "true");
  await editor(page).focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText("extends ose\nchange check = original + 1");
  await expect(results(page)).toContainText("compared with Old-school B/X", { timeout: 8000 });
});
