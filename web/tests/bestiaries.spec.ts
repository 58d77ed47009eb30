import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { type Page, test as hosted } from "@playwright/test";

import { PAGE } from "../scripts/chromium.js";
import { expect, expectAccessible, goTo, openWith, test } from "./fixture.js";
import { button, editor, ready, results, stored } from "./workbench.js";

const DIARY = Buffer.from("At the café", "latin1");
const VAULT = {
  "a.md": "```statblock\nname: Imp\nhd: 2\n```",
  "deep/b.md": "\ufeff---\r\nstatblock: true\r\nname: Elf\r\nhd: 3\r\n---\r\n",
  "diary.md": DIARY,
  "plans.md": "---\nname: Ghoul\n---",
  ".trash/c.md": "```statblock\n:",
};

/** Makes a folder on disk, and gives its path. */
function folderWith(name: string, notes: Record<string, string | Buffer>): string {
  const folder = test.info().outputPath(name);
  for (const [path, content] of Object.entries(notes)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

async function chooseFolder(page: Page, folder: string): Promise<void> {
  await goTo(page, "Files");
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open a folder of notes").click();
  await (await chooser).setFiles(folder);
}

/** As a file manager would. */
async function dropFolder(page: Page, folder: string): Promise<void> {
  await ready(page);
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }
}

test("the game's monsters can be copied as a sheet", async ({ page }) => {
  await openWith(page, { "ours.turn": "extends onn" });
  await goTo(page, "Files");
  await expectAccessible(page);
  await button(page, "Copy the game's monsters").click();
  await expect(editor(page)).toContainText("name,like,also,hd");
  expect((await stored(page))["monsters.csv"]).toContain("Ghoul,,,3");
});

test("notes that are dropped together are one bestiary, and YAML is another", async ({ page }) => {
  await openWith(page, { "ours.turn": "extends ose" });
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["- name: Husk\n  hd: 1"], "more.yaml"));
    for (let nth = 0; nth < 150; nth++) {
      const note = `---\nstatblock: true\nname: Shade ${nth}\nhd: 2\n---\nIt waits.`;
      transfer.items.add(new File([note], `${nth}.md`));
    }
    return transfer;
  });
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await expect(results(page).getByRole("rowheader").first()).toHaveText("Husk");
  await page.getByLabel("File", { exact: true }).selectOption("notes.md");
  await expect(results(page)).toContainText("150 monsters in notes.md");
});

test("a folder is a bestiary of the notes that have a stat block", async ({ page }) => {
  await openWith(page, { "ours.turn": "extends ose" });
  await chooseFolder(page, folderWith("empty", { "diary.md": DIARY }));
  await expect(page.getByText("no note in this folder has a statblock")).toBeVisible();
  await chooseFolder(page, folderWith("vault", VAULT));
  await expect(results(page)).toContainText("2 monsters in vault.md");
});

hosted(
  "a folder can be dropped on a hosted page, and one on disk says what to do",
  async ({ page }) => {
    const vault = folderWith("vault", VAULT);
    await page.goto("");
    await dropFolder(page, vault);
    await expect(page.getByText("press Open a folder of notes")).toBeVisible();

    await page.route("**", (route) => route.fulfill({ path: fileURLToPath(PAGE) }));
    await page.goto("http://localhost/");
    await dropFolder(page, vault);
    await expect(results(page)).toContainText("2 monsters in vault.md");
  },
);

test("notes with only tables in them stay apart", async ({ page }) => {
  await openWith(page, { "ours.turn": "extends ose" });
  await goTo(page, "Files");
  const note = (name: string) => {
    const buffer = Buffer.from(`| Name | HD |\n|---|---|\n| ${name} | 2 |\n`);
    return { name: `${name}.md`, mimeType: "text/markdown", buffer };
  };
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles([note("Imp"), note("Elf")]);
  await expect(results(page)).toContainText("1 monster in Imp.md");
  expect(Object.keys(await stored(page))).toContain("Elf.md");
});

test("a bestiary is read once for both its problems and its monsters", async ({ page }) => {
  await openWith(page, { "ours.turn": "extends ose" });
  await ready(page);
  const calls = await page.evaluateHandle(() => {
    const calls: string[] = [];
    const { prototype } = rebuke.Client;
    prototype.ask = new Proxy(Reflect.get(prototype, "ask"), {
      apply(ask, client, given: [string]): unknown {
        calls.push(given[0]);
        return Reflect.apply(ask, client, given);
      },
    });
    return calls;
  });
  await chooseFolder(page, folderWith("vault", VAULT));
  await expect(results(page)).toContainText("2 monsters in vault.md");
  expect((await calls.jsonValue()).filter((name) => name === "bestiary")).toHaveLength(1);
});
