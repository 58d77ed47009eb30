import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { REPOSITORY } from "./engine.js";
import { expect, expectAccessible, goTo, openWith, test } from "./fixture.js";
import { creature, enter, log, press } from "./play.js";
import { replaceText } from "./workbench.js";

const MINE = { "ours.turn": 'ruleset "My own"\nextends ose\n' };

const PAGES = {
  Tutorial: "tutorial",
  Cookbook: "cookbook",
  Reference: "language",
  "The games": "games",
  Handouts: "handouts",
  "Encounters and monsters": "encounters",
  "A fight’s commands": "fights",
};

function example(page: Page, text: string) {
  return page.locator(".example", { hasText: text }).first();
}

async function tryExample(page: Page, text: string, name: string): Promise<void> {
  await example(page, text).getByRole("button", { name }).click();
}

async function turnTo(page: Page, name: string): Promise<void> {
  const manual = page.getByRole("navigation", { name: "Manual" });
  const way = manual.getByText(name, { exact: true });
  if ((await way.count()) === 0) await manual.getByText("More pages").click();
  await way.click();
}

/** Replaces some of the text in the editor. */
async function retype(page: Page, from: string, to: string): Promise<void> {
  const editor = page.locator(".cm-content");
  await expect(editor).toContainText(from);
  const lines = await editor.locator(".cm-line").allTextContents();
  await replaceText(page, lines.join("\n").replace(from, to));
}

test("the tutorial begins in the reader's own game", async ({ page }) => {
  await page.goto("");
  await goTo(page, "Rule");
  await press(page, "Pick a game", "Use as written: Old-school B/X");
  await goTo(page, "Handout");
  await page.getByLabel("Caster").fill("level 3, wisdom 14, charisma 12");
  await expect(page.getByText("Worked out for level 3")).toBeVisible();
  await expect(page.getByRole("row", { name: "Ghoul" })).toContainText("7+");
  await goTo(page, "Play");
  await page.getByLabel("Caster", { exact: true }).fill("level 3, wisdom 14, charisma 12");
  await page.getByLabel("Undead", { exact: true }).fill("2 ghouls");
  await press(page, "Start the fight", "Turn");
  await enter(page, 7, 4);
  await expect(creature(page, "Ghoul 2")).toContainText("Turned");
});

test("the tutorial does what it says, from the page alone", async ({ page }) => {
  await openWith(page, MINE);
  await goTo(page, "Learn");
  await expect(page.getByText("$ rebuke")).toHaveCount(0);

  await tryExample(page, "[caster]", "Play it");
  await press(page, "Start the fight", "Turn");
  await enter(page, 12, 5);
  await expect(creature(page, "Ghoul 1")).toContainText("Frozen");
  await expect(log(page)).toContainText("Ghoul 1 frozen");
  await goTo(page, "Learn");
  await expect(example(page, "[caster]")).toBeInViewport();
  await tryExample(page, "[caster]", "Show the odds");
  await expect(example(page, "[caster]").getByRole("row", { name: "Ghoul" })).toContainText("50%");

  await tryExample(page, "budget power", "Read the whole game");
  await expect(page.locator(".cm-content")).toContainText("level check");
  await page.goBack();

  await tryExample(page, "extends srd51", "Show its effect");
  await expect(example(page, "extends srd51")).toContainText("+10");
  await expectAccessible(page);
  await tryExample(page, "extends srd51", "Open in the editor");
  await retype(page, "+ 2", "+ 4");
  await expect(page.getByText("+20").first()).toBeAttached();
  await goTo(page, "Learn");

  await tryExample(page, "chek", "Open in the editor");
  await page
    .getByRole("region", { name: "Problems" })
    .getByRole("button", { name: "check" })
    .click();
  await expect(page.locator(".cm-content")).toContainText("when check == 20");
  await goTo(page, "Learn");

  await tryExample(page, "expect destroyed", "Open in the editor");
  await retype(page, "check 20, 9", "check 19, 9");
  await expect(page.getByRole("region", { name: "Problems" })).toContainText("turned");

  const own = await page.evaluate(() => localStorage.getItem("rebuke/file/ours.turn"));
  expect(own).toContain("My own");
});

test("each page has every heading of its Markdown, and no stray marks", async ({ page }) => {
  await page.goto("");
  await goTo(page, "Learn");
  for (const [name, file] of Object.entries(PAGES)) {
    await turnTo(page, name);
    const prose = (await readFile(`${REPOSITORY}/docs/${file}.md`, "utf8")).replace(
      /```[^]*?```/g,
      "",
    );
    const headings = [...prose.matchAll(/^#+ (.*)$/gm)].map(
      ([, text]) => text?.replaceAll("`", "") ?? "",
    );
    const article = page.getByRole("article", { name });
    await expect(article.getByRole("heading")).toHaveText(headings);
    await expect(article).not.toContainText(/<\/?details|\]\(|```|&amp;|&lt;/);
    if (file === "cookbook" || file === "language") await expectAccessible(page);
  }
});

test("links lead to a page, a heading or a house rule, and Back returns", async ({ page }) => {
  await openWith(page, MINE);
  await goTo(page, "Learn");
  await page.getByRole("link", { name: "cookbook" }).click();
  await expect(example(page, "change range").locator(".code-keyword")).toHaveText("change");
  await tryExample(page, "change range", "Open in the editor");
  await expect(page.locator(".cm-content")).toContainText(/extends srd35.*change range = 20/);
  await page.goBack();
  await page.getByRole("link", { name: "roll-under.turn" }).click();
  await expect(page.locator(".cm-content")).toContainText("Roll under");
  await page.goBack();
  await expect(page.getByRole("link", { name: "roll-under.turn" })).toBeInViewport();

  await turnTo(page, "Reference");
  await page.reload();
  await page.getByRole("article").getByRole("link", { name: "Tables" }).click();
  await expect(page.getByRole("heading", { name: "Tables" })).toBeFocused();
  await expect(page.getByRole("heading", { name: "Tables" })).toBeInViewport();
  expect(new URL(page.url()).hash).toBe("");
  await expect(page.getByText("(CHANGELOG.md, in Rebuke’s source)")).toBeAttached();
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Cookbook");
});

test("the terminal's notes open for those who want them", async ({ page }) => {
  await page.goto("");
  await goTo(page, "Learn");
  await page.getByText("In a terminal").nth(1).click();
  await expect(page.getByText("$ rebuke run ose")).toBeVisible();
});
