// A fight is never lost, and never changes by itself.

import { writeFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { command } from "./engine.js";
import { downloaded, expect, expectAccessible, goTo, openWith, test } from "./fixture.js";
import { button, creature, enter, expectRound, log, OURS, press, question, start } from "./play.js";
import { replaceText } from "./workbench.js";

/** Jana turns the first of two ghouls, and a round passes. */
async function playARound(page: Page): Promise<void> {
  await start(page);
  await press(page, "Turn");
  await enter(page, 19);
  await press(page, "Drive off");
  await enter(page, 2);
  await press(page, "Next round");
  await expectRound(page, 2);
}

/** Changes the stored text of the one fight. */
async function tamper(page: Page, from: string, to: string): Promise<void> {
  await page.evaluate(
    ({ from, to }) => {
      const key = Object.keys(localStorage).find((key) => key.startsWith("rebuke/fight/")) ?? "";
      localStorage.setItem(key, (localStorage.getItem(key) ?? "").replace(from, to));
    },
    { from, to },
  );
  await page.reload();
}

async function editRule(page: Page, text: string): Promise<void> {
  await goTo(page, "Rule");
  await replaceText(page, text);
  await goTo(page, "Play");
}

test("a reload keeps the log, the undo and a question half answered", async ({ page }) => {
  await openWith(page, OURS);
  await playARound(page);
  await page.reload();
  await expect(log(page)).toContainText("Ghoul 1 turned; Ghoul 2 still up");
  await press(page, "Undo");
  await expectRound(page, 1);
  await press(page, "Undo", "Turn");
  await enter(page, 12);
  await expect(question(page)).toContainText("Ghoul 2");
  await page.reload();
  await expect(question(page)).toContainText("Ghoul 2");
  await enter(page, 1);
  await expect(creature(page, "Ghoul 1")).toContainText("Frozen");
});

test("a fight goes on when its worker is replaced", async ({ page }) => {
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(...given: ConstructorParameters<typeof Worker>) {
        super(...given);
        addEventListener("break-workers", () => this.dispatchEvent(new Event("error")), {
          once: true,
        });
      }
    };
  });
  await openWith(page, OURS);
  await playARound(page);
  const hired = page.waitForEvent("worker");
  await page.evaluate(() => dispatchEvent(new Event("break-workers")));
  await press(page, "Undo");
  await hired;
  await expectRound(page, 1);
  await expect(creature(page, "Ghoul 1")).toContainText("Turned");
});

test("two tabs play one fight", async ({ page, context }) => {
  await openWith(page, OURS);
  await playARound(page);
  const other = await context.newPage();
  await other.goto("");
  await goTo(other, "Play");
  await press(other, "Next round");
  await expectRound(page, 3);
  await press(page, "Undo", "Undo");
  await expectRound(other, 1);
});

test("a fight that has gone two ways is kept both ways", async ({ page }) => {
  await openWith(page, OURS);
  await playARound(page);
  await page.evaluate(() => {
    const key = Object.keys(localStorage).find((key) => key.startsWith("rebuke/fight/")) ?? "";
    const other = (localStorage.getItem(key) ?? "").replace(
      '"line":"next"',
      '"line":"next 1 round"',
    );
    localStorage.setItem(key, other);
  });
  await press(page, "Next round");
  await expect(page.getByText("Both ways are kept")).toBeVisible();
  await press(page, "Dismiss", "More", "Another fight");
  await expect(button(page, /^Go on/)).toHaveCount(2);
});

test("an edit does not reach a fight until it is switched", async ({ page }) => {
  await openWith(page, OURS);
  await playARound(page);
  await editRule(page, "extends ua\nchange dc = ");
  await page.reload();
  await expect(page.getByText("The rules have been edited.")).toBeVisible();
  await press(page, "Switch to the new rules");
  await expect(page.locator(".fight-note [role=alert]")).toBeVisible();
  await expectAccessible(page);

  await editRule(page, "extends ua\nchange dc = original + 1\n");
  await press(page, "Turn");
  await expect(question(page)).toHaveText("Ghoul 2, Turn DC 13");
  await press(page, "Call off", "Switch to the new rules");
  await expect(page.locator(".fight-note")).toHaveCount(0);
  await expectRound(page, 2);
  await expect(creature(page, "Ghoul 1")).toContainText("Turned");
  await press(page, "Turn");
  await expect(question(page)).toHaveText("Ghoul 2, Turn DC 16");
});

test("starting another fight keeps the last, and deleting one can be undone", async ({ page }) => {
  await openWith(page, OURS);
  await playARound(page);
  await press(page, "More", "Another fight");
  await start(page, "wight");
  await press(page, "More", "Another fight", /^More for Jana and 2 undead/, "Delete");
  await expect(button(page, /^Go on/)).toHaveCount(0);
  await press(page, "Undo");
  await page.reload();
  await expectAccessible(page);
  await press(page, "Go on: Jana and 2 undead, round 2");
  await expect(creature(page, "Ghoul 1")).toContainText("Turned");
});

test("a download resumes at the command line, and in another browser", async ({ page }, info) => {
  await openWith(page, OURS);
  await playARound(page);
  await press(page, "More", "Download");
  await expectAccessible(page);
  const [fight, rules] = [info.outputPath("fight.toml"), info.outputPath("ours.turn")];
  await writeFile(fight, (await downloaded(page, () => press(page, "Download fight.toml"))).text);
  await writeFile(rules, (await downloaded(page, () => press(page, "Download ours.turn"))).text);
  expect(command(["play", fight])).toMatch(/Our table[^]*Round 2[^]*Ghoul 1.*turned/);

  await page.evaluate(() => {
    for (const key of Object.keys(localStorage)) if (key !== "seeded") localStorage.removeItem(key);
  });
  await page.reload();
  await press(page, "From a file");
  await page.locator("main [type=file]").setInputFiles(fight);
  await press(page, "Start the fight");
  await expect(page.locator("form [role=alert]")).toContainText("Cannot read ours.turn");
  await page.locator("main [type=file]").setInputFiles(rules);
  await expect(page.getByText("Opened: fight.toml, ours.turn")).toBeVisible();
  await press(page, "Start the fight");
  await expectRound(page, 2);
  await press(page, "Turn");
  await expect(question(page)).toHaveText("Ghoul 2, Turn DC 13");
});

for (const trouble of ["full", "blocked"]) {
  test(`with ${trouble} storage, the fight goes on and says that it is at risk`, async ({
    page,
  }) => {
    await page.addInitScript((trouble) => {
      const refuse = () => {
        throw new DOMException(trouble);
      };
      if (trouble === "full") Storage.prototype.setItem = refuse;
      else Object.defineProperty(window, "localStorage", { get: refuse });
    }, trouble);
    await page.goto("");
    await start(page, "ghoul", "level 3, wisdom 14");
    await expect(page.getByText("This fight will be lost if you close or reload")).toBeVisible();
    await press(page, "Next round");
    await expectRound(page, 2);
    await press(page, "Download it");
    const saved = await downloaded(page, () => press(page, "Download fight.toml"));
    expect(saved.text).toContain("round = 2");
  });
}

test("moves that no longer lead to the same place give way to where it stood", async ({ page }) => {
  await openWith(page, OURS);
  await playARound(page);
  await tamper(page, '"line":"next"', '"line":"next 5 rounds"');
  await expect(page.getByText("its log and undo could not be brought back")).toBeVisible();
  await expectRound(page, 2);
  await expect(creature(page, "Ghoul 1")).toContainText("Turned");
  await page.reload();
  await expectRound(page, 2);
});

test("a damaged fight is reported, and left for its owner to discard", async ({ page }) => {
  await openWith(page, OURS);
  await playARound(page);
  await tamper(page, '"moves":[', '"moves":[7,');
  await expect(page.getByText("A fight that cannot be read")).toBeVisible();
  const raw = await downloaded(page, () => press(page, "Download what is there"));
  expect(raw.text).toContain("Jana");
});
