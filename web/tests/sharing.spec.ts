import { writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";

import type { Page } from "@playwright/test";

import { downloaded, expect, expectAccessible, goTo, linkTo, openWith, test } from "./fixture.js";
import { button, EASIER, editor, results, square, stored, typeAtEnd } from "./workbench.js";

/** A link of version 1. People have such links, so it must always open. */
const PINNED =
  "#v1.eJxVjssKwjAURH_lMutUEF0F_Af3SRexubaBcAN5VKH03yWKiNszh5nZcA-RC7QxSC2XQ21ZoJBb5MKVLK5BhL2FFX5WFl_I4uYKv82Op8XJzOQnulDKYQ7iIg10soJRmZ8LhW9Dcz0cFdbAD-jtMwf9dyHyyrHD43CGQhPPzkNjXlKL2PcXpb8_Kg";

const MINE = { "ours.turn": "extends ose\n# mine\n" };

async function follow(page: Page, fragment: string): Promise<void> {
  await page.evaluate((fragment) => (location.hash = fragment), fragment);
}

test("a link of version 1 opens", async ({ page }) => {
  await page.goto(PINNED);
  await expect(editor(page)).toContainText('ruleset "Pinned"');
  await expect(page.getByRole("grid").getByRole("gridcell")).toHaveText(["·", "+15", "+15", "+15"]);
  await expectAccessible(page);
});

test("a link holds the files that are needed, the controls, and no more", async ({
  page,
  browser,
}) => {
  const needed = {
    "top.turn": 'extends "base.turn"\nchange dc = original - 1 # ½ 屍鬼\n',
    "base.turn": `${EASIER}bestiary "ours.csv"\n`,
    "ours.csv": "name,hd,charisma\nHusk,4,10\n",
  };
  const view = { rules: "top.turn", undead: "husk", encounter: "secret.toml" };
  await openWith(page, { ...needed, "secret.toml": "# a trap", "draft.turn": "" }, view);
  await button(page, "Share").click();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await expectAccessible(page);

  const friend = await browser.newPage({ offline: true });
  await friend.goto(link);
  await expect(square(friend, "Husk", 2)).toHaveText("+5");
  await button(friend, "Keep a copy").click();
  expect(await stored(friend)).toEqual({ ...needed, "mighty-dead.turn": expect.any(String) });
  await friend.close();
});

test("a link that is opened in a working tab replaces nothing", async ({ page }) => {
  await openWith(page, MINE);
  await follow(page, linkTo({ "ours.turn": EASIER }));
  await expect(square(page, "Ghoul", 2)).toHaveText("+10");
  await page.reload();
  await expect(editor(page)).toContainText("Easier");
  expect(await stored(page)).toEqual(MINE);
  await button(page, "Back to my rules").click();
  await expect(editor(page)).toContainText("# mine");
  expect(page.url()).not.toContain("#");
});

test("typing in a shared rule makes it a copy, which the next link leaves alone", async ({
  page,
}) => {
  await openWith(page, MINE);
  await follow(page, PINNED);
  await expect(square(page, "Ghoul", 2)).toHaveText("+15");
  await typeAtEnd(page, "# changed");
  await expect(square(page, "Ghoul", 2)).toHaveText("+15");
  await follow(page, linkTo({ "ours.turn": EASIER }));
  await expect(square(page, "Ghoul", 2)).toHaveText("+10");
  expect(await stored(page)).toEqual({
    ...MINE,
    "ours/ours.turn": expect.stringMatching(/original - 3\n# changed$/),
    "ours/base.turn": "extends ua\n",
  });
});

test("a bad link gets a plain message, and costs no work", async ({ page }) => {
  const packed = (json: string) => `#v1.${deflateSync(json).toString("base64url")}`;
  const many = Object.fromEntries(Array.from({ length: 101 }, (_, at) => [`${at}.turn`, ""]));
  await openWith(page, MINE);
  for (const [fragment, message] of [
    [PINNED.slice(0, -3), "cut short"],
    [PINNED.slice(0, 60), "cut short"],
    ["#%%%<script>", "damaged"],
    [packed("[".repeat(100_000)), "damaged"],
    [packed('{"files":[["a.turn",7]]}'), "damaged"],
    [linkTo({ "../up.turn": "" }), "damaged"],
    [packed(" ".repeat(300 << 20)), "more than the workbench will open"],
    [linkTo(many), "more than the workbench will open"],
    [PINNED.replace("v1", "v2"), "newer Rebuke"],
  ] as const) {
    await follow(page, fragment);
    await expect(page.locator(".notice")).toContainText(message);
    await button(page, "Dismiss").click();
  }
  await expect(editor(page)).toContainText("# mine");
  expect(await stored(page)).toEqual(MINE);
});

test("a link to a vast grid does not stall the page", async ({ page }) => {
  const undead = Array.from({ length: 45 }, (_, at) => `"Husk ${at}" hd 2 cha 10`).join(", ");
  await page.goto(linkTo({}, { rules: "ua", levels: "1-100", undead }));
  await expect(button(page, "Draw all 4500 squares")).toBeVisible();
  await expect(page.locator(".grid")).toHaveCount(0);
});

test("markup in a link stays text", async ({ page }) => {
  const markup = "</script></title><img src=x onerror=alert(1)>";
  const files = {
    "a.turn": EASIER.replace("Easier", markup),
    "b.csv": `name,hd,charisma\n${markup},2,10\n`,
  };
  const view = { bestiaries: ["b.csv"], undead: `"${markup}" hd 2 cha 10`, levels: 5 as never };
  await page.goto(linkTo(files, view));
  await expect(results(page).getByRole("heading", { level: 2 })).toContainText(markup);
  await page.getByText("Level by level").click();
  await expect(page.locator(".charts svg").first()).toBeVisible();
  await expect(page.locator("img")).toHaveCount(0);
  await goTo(page, "Handout");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await expect(page.locator("img")).toHaveCount(0);
});

test("a saved page has the rule inside, and replaces nothing", async ({ page }, info) => {
  await openWith(page, { "ours.turn": EASIER });
  await button(page, "Share").click();
  const saved = await downloaded(page, () => button(page, "Save as a page").click());
  expect(saved.name).toBe("ours.html");
  await button(page, "Close").click();
  await typeAtEnd(page, "# later");

  const path = info.outputPath(saved.name);
  await writeFile(path, saved.text);
  await page.goto(pathToFileURL(path).href);
  await button(page, /workbench/).click();
  await expect(square(page, "Ghoul", 2)).toHaveText("+10");
  await expect(editor(page)).not.toContainText("# later");
  expect(await stored(page)).toEqual({ "ours.turn": `${EASIER}# later` });

  await typeAtEnd(page, "# theirs");
  await page.reload();
  await expect(editor(page)).toContainText("# theirs");

  const damaged = info.outputPath("damaged.html");
  await writeFile(damaged, saved.text.replace('"rebuke-carried">"v1.', '"rebuke-carried">"v1.x'));
  await page.goto(pathToFileURL(damaged).href);
  await expect(page.locator(".notice")).toContainText("This page is damaged");
  expect(await stored(page)).toEqual({
    "ours.turn": `${EASIER}# later`,
    "ours-2.turn": `${EASIER}# theirs`,
  });
});
