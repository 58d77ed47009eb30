import { writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";

import type { Page } from "@playwright/test";

import { expect, expectAccessible, linkTo, openWith, test } from "./fixture.js";
import { creature, field, press } from "./play.js";

const MINE = { "ours.turn": 'ruleset "My own"\nextends ose\n' };

/** Opens a page that was saved with this rule in it, in a browser that has work of its own. */
async function openSaved(page: Page, rule: string): Promise<void> {
  await openWith(page, MINE);
  await page.locator("main").waitFor();
  const packed = linkTo({ "ours.turn": rule }, { rules: "ours.turn" }).slice(1);
  const path = test.info().outputPath("saved.html");
  await writeFile(path, await page.evaluate((packed) => rebuke.copyOfPage(packed), packed));
  await page.goto(pathToFileURL(path).href);
}

function chances(page: Page, name: string) {
  return page.getByRole("region", { name: "Your chances" }).getByRole("row", { name });
}

test("a reader sees the sheet, enters their level, and rolls", async ({ page }) => {
  await openSaved(page, 'ruleset "Our <i>table</i>"\nextends ua\nchange dc = original - 2\n');
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Our <i>table</i>");
  await page.getByText("Licence notices").click();
  await expect(page.getByText("OPEN GAME LICENSE Version 1.0a").first()).toBeVisible();

  await field(page, "Charisma").fill("12");
  await expect(field(page, "Wisdom")).toHaveCount(0);
  await press(page, "Clear the undead", "Add Ghoul");
  await expect(page.locator(".chances svg").first()).toContainText("35%");
  await page.getByText("All the figures").click();
  await expect(chances(page, "Ghoul").getByRole("cell")).toHaveText(["40%", "25%", "35%"]);
  await field(page, "Level").fill("7");
  await press(page, "Level: one more");
  await expect(chances(page, "Ghoul")).toContainText("100%");
  await expect(page.getByRole("article", { name: "The rule" })).toContainText("roll d20 + 9.");
  await press(page, "Roll");
  await expect(page.getByRole("status")).toContainText("1 destroyed");
  await expectAccessible(page);

  await field(page, "Level").fill("0");
  await expect(page.locator(".try-it .problem")).toContainText("level");
  await expect(page.getByText("1 destroyed")).toHaveCount(0);
});

test("a stat of the rule's own is asked for, and never guessed", async ({ page }) => {
  await openSaved(
    page,
    "extends ua\nstat caster.faith = whole number\nchange dc = 30 - caster.faith",
  );
  await expect(field(page, "Faith")).toHaveValue("");
  await expect(page.locator(".try-it .problem")).toContainText("faith");
  await field(page, "Faith").fill("30");
  await page.getByText("All the figures").click();
  await expect(chances(page, "Ghoul 1")).toContainText("100%");
});

test("it leads on to a fight and the workbench, and replaces nothing", async ({ page }) => {
  await openSaved(page, 'ruleset "Theirs"\nextends srd51\n');
  await field(page, "Wisdom").fill("18");
  await field(page, "Level").fill("6");
  await press(page, /^Play a whole fight/);
  await expect(field(page, "Caster")).toHaveValue("level 6, wisdom 18");
  await press(page, "Start the fight");
  await expect(creature(page, "Caster")).toContainText("attempts left 2");

  await page.goBack();
  await press(page, "Open in the workbench");
  await expect(page.locator(".cm-content")).toContainText("Theirs");
  await press(page, "Back to my rules");
  await expect(page.locator(".cm-content")).toContainText("My own");
});

test("a rule with a mistake says so", async ({ page }) => {
  await openSaved(page, "extends ua\nchange dc = chek\n");
  await expect(page.locator(".reader-head .problem")).toContainText("chek");
  await expect(page.locator(".problem")).toHaveCount(1);
  await expectAccessible(page);
});
