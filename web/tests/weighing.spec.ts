import { GAMES } from "./engine.js";
import { downloaded, expect, expectAccessible, goTo, openWith, test } from "./fixture.js";
import { button, EASIER, editor, results, square, stored, typeAtEnd } from "./workbench.js";

test.beforeEach(async ({ page }) => {
  await openWith(page, { "ours.turn": EASIER });
  await expect(square(page, "Ghoul", 2)).toHaveText("+10");
});

test("the chart follows a keystroke, a button and a nudge by key", async ({ page }) => {
  await typeAtEnd(page, "");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("1");
  await expect(square(page, "Ghoul", 2)).toHaveText("+5");

  await button(page, "Raise dc").click({ clickCount: 3 });
  await expect(square(page, "Ghoul", 2)).toHaveText("+20");

  await editor(page).focus();
  await page.keyboard.press("End");
  for (let step = 0; step < 5; step++) await page.keyboard.press("Alt+ArrowDown");
  await expect(square(page, "Ghoul", 2)).toHaveText("-5");
  expect((await stored(page))["ours.turn"]).toContain("original - -1");
});

test("caster, undead, measure and rival are controls", async ({ page }) => {
  await button(page, "Options").click();
  await results(page).getByLabel("Levels", { exact: true }).fill("1-4");
  await results(page).getByLabel("Undead", { exact: true }).fill("wihgt");
  await expect(results(page).locator(".problem")).toContainText("wihgt");
  await results(page).getByLabel("Undead", { exact: true }).fill("wight");
  await expect(page.getByRole("grid").getByRole("rowheader")).toHaveText(["Wight"]);
  await results(page).getByLabel("Caster", { exact: true }).fill("cha 18");
  await expect(square(page, "Wight", 3)).toHaveAttribute("title", /after: 70%/);
  await results(page).getByLabel("Measure", { exact: true }).selectOption("Chance: turned");
  await expect(page.locator(".verdict")).toContainText("turned");
  await results(page).getByLabel("Compare with", { exact: true }).selectOption("Old-school B/X");
  await expect(page.locator(".verdict")).toContainText("Easier, compared with Old-school B/X");
  await expectAccessible(page);
});

test("a square opens its odds and a worked attempt, by keyboard too", async ({ page }) => {
  await square(page, "Skeleton", 1).focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"])
    await page.keyboard.press(key);
  const dialog = page.getByRole("dialog", { name: "Ghoul, level 2" });
  await expect(dialog.locator(".case-head li")).toHaveText(["before: 50%", "after: 60%"]);
  await expect(dialog.locator(".charts svg").first()).toContainText("35%");
  const odds = dialog.getByRole("row", { name: "Ghoul" });
  await expect(odds).toBeHidden();
  await dialog.getByText("All the figures").click();
  await expect(odds).toHaveText(/40%.*25%.*35%/);
  await expect(dialog.getByRole("region", { name: "A worked attempt" })).toContainText("d20");
  await expectAccessible(page);
  await button(page, "Before").click();
  await expect(odds).toHaveText(/50%.*25%.*25%/);
  await button(page, "Close").click();
  await expect(square(page, "Ghoul", 2)).toBeFocused();
});

test("a square of a fight keeps its figure apart from its first attempt's", async ({ page }) => {
  await openWith(page, { "ours.turn": EASIER }, { rounds: "3", undead: "ghoul", levels: "2" });
  await square(page, "Ghoul", 1).click();
  await expect(page.getByRole("dialog")).toContainText("its first attempt alone");
});

test("every fold is accessible, and a chart gives its values to a touch", async ({ page }) => {
  await button(page, "Options").click();
  await results(page).getByLabel("Undead", { exact: true }).fill("ghoul, wight");
  await expect(page.getByRole("grid").first().getByRole("rowheader")).toHaveCount(2);
  for (const fold of await page.locator(".sections summary").all()) await fold.click();
  await page.locator(".charts rect[fill-opacity]").nth(1).click();
  await expect(page.locator(".readout")).toContainText("60%");
  await expectAccessible(page);
});

test("one encounter has exact odds, or sampled ones if it is too large", async ({ page }) => {
  await button(page, "One encounter").click();
  await results(page).getByLabel("Caster", { exact: true }).fill("level 2, cha 14");
  await results(page).getByLabel("Undead", { exact: true }).fill("ghoul");
  await expect(results(page).getByRole("row", { name: "Ghoul" })).toHaveText(/40%.*25%.*35%/);
  await expectAccessible(page);

  await typeAtEnd(page, "");
  await page.keyboard.insertText("change check = 200d1000kh100");
  await expect(results(page)).toContainText(/sampled from 100,?000/, { timeout: 30_000 });
});

test("a fight is followed for some rounds, or through a plan", async ({ page }) => {
  await button(page, "One encounter").click();
  await results(page).getByLabel("Caster", { exact: true }).fill("level 2, cha 14");
  await results(page).getByLabel("Undead", { exact: true }).fill("2d4 ghouls");
  await results(page).getByLabel("Rounds", { exact: true }).fill("3");
  await expect(results(page)).toContainText("After 3 rounds:");
  await expect(results(page).getByText("The chance in each round").first()).toBeVisible();
  await expectAccessible(page);

  await button(page, "Options").click();
  await results(page).getByLabel("Plan, in place of rounds").fill("turn; next; concentrate");
  await expect(results(page)).toContainText("After 2 rounds:");
});

test("rounds that are no whole number are refused, wherever they count", async ({ page }) => {
  const problem = results(page).locator(".problem");
  const rounds = results(page).getByLabel("Rounds", { exact: true });
  await button(page, "Options").click();
  await rounds.fill("3 rounds");
  await expect(problem).toContainText("Rounds cannot be 3 rounds");
  await expect(page.getByRole("option", { name: "Actions taken" })).toHaveCount(0);
  await button(page, "One encounter").click();
  await rounds.fill("2.5");
  await expect(problem).toContainText("Rounds cannot be 2.5");
  await rounds.fill("2");
  await expect(results(page)).toContainText("After 2 rounds:");
  await expect(problem).toHaveCount(0);
});

test("an open encounter shows the rounds and the plan that its odds follow", async ({ page }) => {
  const crypt = 'caster = { level = 3, cha = 12 }\nundead = [{ kind = "ghoul" }]';
  await openWith(
    page,
    { "a.toml": crypt },
    { open: "a.toml", rounds: "3", plan: "turn; next; turn" },
  );
  await expect(results(page)).toContainText("After 2 rounds:");
  await results(page).getByLabel("Plan, in place of rounds").fill("");
  await expect(results(page)).toContainText("After 3 rounds:");
  await results(page).getByLabel("Rounds", { exact: true }).fill("");
  await expect(results(page)).toContainText("On average:");
});

test("a long job shows how far it has come", async ({ page }) => {
  const horde = "20 ghouls, 16 wights, 12 wraiths, 8 mummies";
  await openWith(page, { "ours.turn": EASIER }, { asGroup: true, undead: horde, rounds: "40" });
  await button(page, "Options").click();
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /^0\.\d/);
  await results(page).getByLabel("Undead", { exact: true }).fill("ghuol");
  await expect(results(page).locator(".problem")).toContainText("ghuol");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
});

test("a figure is saved as PNG, SVG, CSV and Markdown", async ({ page }) => {
  const save = async (format: RegExp) => {
    await button(page, /^Save The change/).click();
    return downloaded(page, () => button(page, format).click());
  };
  const png = await save(/PNG/);
  expect(png.name).toBe("ours-the-change-in-points.png");
  expect(png.bytes.subarray(1, 4).toString()).toBe("PNG");
  expect(png.bytes.readUInt32BE(16)).toBeGreaterThan(1000);
  expect((await save(/SVG/)).text).toMatch(/^<svg[^]*Ghoul/);
  await button(page, /^Save The change/).click();
  await button(page, /your title/).click();
  await page.getByRole("textbox", { name: "Title" }).fill("Our priests");
  const titled = await downloaded(page, () => button(page, /SVG/).click());
  expect(titled.text).toMatch(/^<svg[^>]* width="360"[^]*>Our priests</);
  expect((await save(/CSV/)).text).toMatch(/^Ghoul,.*10/m);
  expect((await save(/Markdown/)).text).toMatch(/^\| Ghoul .*\+10/m);
});

test("the handout prints alone, with its licence", async ({ page }) => {
  await goTo(page, "Handout");
  await expect(page.getByRole("heading", { level: 1, name: "Easier" })).toBeVisible();
  await expectAccessible(page);
  await button(page, "Save").click();
  const markdown = await downloaded(page, () => button(page, /Markdown/).click());
  expect(markdown.text).toMatch(/^# Easier/);

  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.getByRole("button")).toHaveCount(0);
  await expect(page.getByText(/COPYRIGHT NOTICE/i).last()).toBeVisible();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
});

test("the controls say what is shown, and the handout takes the undead of a group", async ({
  page,
}) => {
  await openWith(page, { "ours.turn": "extends ose\nchange power = affected + caster.level\n" });
  await expect(results(page)).toContainText("these figures are of a group");
  await expect(page.locator("option:checked", { hasText: "Creatures affected" })).toBeAttached();

  await openWith(page, {}, { rules: "ose", asGroup: true, undead: "ghoul, wight" });
  await goTo(page, "Handout");
  await expect(page.getByRole("rowheader", { name: "Wight" })).toBeVisible();
  await expect(page.getByRole("rowheader", { name: "Vampire" })).toHaveCount(0);
});

test("each game's handout prints on one page or two", async ({ page, isMobile }) => {
  test.skip(isMobile, "paper is the same size");
  test.slow();
  for (const game of GAMES) {
    await openWith(page, {}, { rules: game });
    await goTo(page, "Handout");
    await expect(page.locator(".sheet .steps").first()).toBeVisible();
    const pdf = await page.pdf({ format: "Letter" });
    expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)?.length, game).toBeLessThanOrEqual(2);
  }
});
