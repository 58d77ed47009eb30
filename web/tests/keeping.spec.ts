import type { Page } from "@playwright/test";

import { GAMES } from "./engine.js";
import { downloaded, expect, expectAccessible, goTo, openWith, test } from "./fixture.js";
import { button, EASIER, editor, ready, results, square, stored, typeAtEnd } from "./workbench.js";

async function pick(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  await goTo(page, "Files");
  const picked = Object.entries(files).map(([name, content]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(content),
  }));
  await page.locator("input[type=file]").first().setInputFiles(picked);
}

test("work and controls survive a reload", async ({ page }) => {
  await page.goto("");
  await typeAtEnd(page, "# ours");
  await button(page, "One encounter").click();
  await page.getByLabel("Undead", { exact: true }).fill("wight");
  await page.reload();
  await expect(editor(page)).toContainText("# ours");
  await expect(results(page).getByRole("row", { name: "Wight" })).toBeVisible();
});

test("a file is renamed, downloaded, deleted and brought back", async ({ page }) => {
  await openWith(
    page,
    { "ours.turn": EASIER, "other.turn": "extends ose" },
    { rules: "ours.turn" },
  );
  await goTo(page, "Files");
  await button(page, "More for ours.turn").click();
  await button(page, "Rename").click();
  const name = page.getByLabel("New name");
  for (const [typed, refusal] of [
    ["Other", "Another file"],
    ["../up", "Use a short name"],
  ] as const) {
    await name.fill(typed);
    await name.press("Enter");
    await expect(page.getByRole("dialog")).toContainText(refusal);
  }
  await expectAccessible(page);
  await name.fill("crypt rules");
  await name.press("Enter");

  const file = await downloaded(page, () => button(page, "Download crypt rules.turn").click());
  expect(file).toMatchObject({ name: "crypt rules.turn", text: EASIER });

  await button(page, "More for crypt rules.turn").click();
  await button(page, "Delete").click();
  expect(await stored(page)).toEqual({ "other.turn": "extends ose" });
  await expectAccessible(page);
  await button(page, "Undo").click();
  await goTo(page, "Rule");
  await expect(square(page, "Ghoul", 2)).toHaveText("+10");
});

test("a new encounter and a new bestiary work under every game", async ({ page }) => {
  await openWith(
    page,
    Object.fromEntries(GAMES.map((game) => [`${game}-ours.turn`, `extends ${game}`])),
  );
  await goTo(page, "Files");
  await button(page, "New bestiary").click();
  await expect(results(page).getByRole("rowheader").first()).toHaveText("Bone Knight");
  await expectAccessible(page);
  await goTo(page, "Files");
  await button(page, "New encounter").click();
  await typeAtEnd(page, "");
  await page.keyboard.insertText('[[undead]]\nkind = "grave hound"\n');
  for (const game of GAMES) {
    await page.getByLabel("File", { exact: true }).selectOption(`${game}-ours.turn`);
    await page.getByLabel("File", { exact: true }).selectOption("encounter.toml");
    await expect(results(page).getByRole("row", { name: "Grave Hound" }), game).toBeVisible();
  }
  await typeAtEnd(page, "count = many");
  await expect(page.getByRole("region", { name: "Problems" })).toContainText("many");
  await expectAccessible(page);
});

test("opened files replace nothing, and still find each other", async ({ page }) => {
  await openWith(page, { "base.turn": "extends ose" });
  await pick(page, {
    "top.turn": 'extends "base.turn"\r\nchange dc = original - 1\r\n',
    "base.turn": EASIER,
  });
  await expect(square(page, "Ghoul", 2)).toHaveText("+5");
  expect(await stored(page)).toMatchObject({
    "base.turn": "extends ose",
    "base/base.turn": EASIER,
  });
});

test("a file that is dropped on the editor opens beside what was there", async ({ page }) => {
  await openWith(page, { "ours.turn": "extends ose" });
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "ours.turn"));
    return transfer;
  }, EASIER);
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await expect(square(page, "Ghoul", 2)).toHaveText("+10");
  expect(await stored(page)).toEqual({ "ours.turn": "extends ose", "ours-2.turn": EASIER });
});

test("a huge, binary or foreign file gets a plain message", async ({ page }) => {
  await openWith(page, { "ours.turn": EASIER });
  await pick(page, {
    "ours.turn": "#".repeat(3 << 20),
    "noise.csv": Buffer.from([0xff, 0, 0xfe, 1]),
    "page.html": "<script>document.title = 'ran'</script>",
  });
  await expect(page.locator(".notice")).toHaveText([
    /larger than 1 MiB/,
    /not UTF-8/,
    /is not a rule/,
  ]);
  expect(await stored(page)).toEqual({ "ours.turn": EASIER });
});

test("two tabs share their edits, and lose none", async ({ page, context }) => {
  await openWith(page, { "ours.turn": EASIER });
  const second = await context.newPage();
  await second.goto("");
  await typeAtEnd(second, "# two\n");
  await expect(editor(page)).toContainText("# two");
  await typeAtEnd(page, "# one\n");
  await expect(editor(second)).toContainText("# one");
  expect(await stored(page)).toEqual({ "ours.turn": `${EASIER}# two\n# one\n` });

  // A tab hears nothing of its own writing, so this is a change that it has missed.
  await page.evaluate(() => {
    localStorage.setItem(
      "rebuke/file/ours.turn",
      JSON.stringify({ version: 1, value: "# unheard" }),
    );
  });
  await typeAtEnd(page, "#");
  await expect(page.locator(".notice")).toContainText("Another tab also changed");
  expect(await stored(page)).toEqual({
    "ours.turn": `${EASIER}# two\n# one\n#`,
    "ours-2.turn": "# unheard",
  });
});

test("full storage is told at once, and the work is kept when there is room", async ({ page }) => {
  await openWith(
    page,
    { "ours.turn": EASIER, "old.turn": "#".repeat(500) },
    { rules: "ours.turn" },
  );
  await ready(page);
  await page.evaluate(() => {
    let filler = "";
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(size));
        filler += "x".repeat(size);
      } catch {
        // Half as much may fit.
      }
    }
  });
  await typeAtEnd(page, "# more");
  await expect(page.locator(".banner")).toContainText("no room");
  await button(page, "Go to my files").click();
  await expect(page.getByText("Not kept")).toBeVisible();
  await expectAccessible(page);
  await button(page, "More for old.turn").click();
  await button(page, "Delete").click();
  await expect(page.locator(".banner")).toBeHidden();
  expect(await stored(page)).toEqual({ "ours.turn": `${EASIER}# more` });
});

test("with storage blocked the page says so, and still works", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await page.goto("");
  await expect(page.locator(".banner")).toContainText("not letting the page keep anything");
  await button(page, "Raise bonus").click();
  await expect(square(page, "Ghoul", 5)).toHaveText("+15");
});

test("damaged or newer storage is told, and is not written over", async ({ page }) => {
  const newer = '{"version":2,"value":"from the future"}';
  await openWith(page, {});
  await page.evaluate((newer) => {
    localStorage.setItem("rebuke/view", "{oops");
    localStorage.setItem("rebuke/file/mighty-dead.turn", newer);
  }, newer);
  await page.reload();
  await expect(page.locator(".banner")).toContainText("mighty-dead.turn cannot be read");
  await typeAtEnd(page, "# still working");
  const file = await downloaded(page, () => button(page, "Download what is there").click());
  expect(file.text).toBe(newer);
  await button(page, "Discard it").click();
  await expect(page.locator(".banner")).toBeHidden();
  expect((await stored(page))["mighty-dead-2.turn"]).toContain("# still working");
});
