// What the tests of the page share. Every test fails on a script error or a network request.

import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";

import type { View } from "../src/state/view.js";

export { expect };

export const test = base.extend({
  context: async ({ context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("request", (request) => {
      if (!/^(file|blob|data):/.test(request.url())) faults.push(`asked for ${request.url()}`);
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

/** The fragment of a link that holds these files: `page.goto(linkTo(...))`. */
export function linkTo(files: Record<string, string>, view: Partial<View> = {}): string {
  const json = JSON.stringify({ files: Object.entries(files), view });
  return `#v1.${deflateSync(json).toString("base64url")}`;
}

/** Opens the page with these as the user's own files. */
export async function openWith(
  page: Page,
  files: Record<string, string>,
  view: Partial<View> = {},
): Promise<void> {
  const records = Object.entries(files).map(([name, text]) => [`file/${name}`, text] as const);
  // All files share one storage. Chromium can lose what is written to it before a page has loaded.
  await page.goto("../package.json");
  await page.evaluate(
    (records) => {
      for (const [key, value] of records) {
        localStorage.setItem(`rebuke/${key}`, JSON.stringify({ version: 1, value }));
      }
    },
    [...records, ["view", view] as const],
  );
  await page.goto("");
}

export async function goTo(page: Page, name: "Rule" | "Handout" | "Play" | "Learn" | "Files") {
  await page.getByRole("navigation", { name: "Screens" }).getByRole("button", { name }).click();
}

/** The file that `act` has the page hand over. */
export async function downloaded(page: Page, act: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  const bytes = await readFile(await download.path());
  return { name: download.suggestedFilename(), bytes, text: bytes.toString() };
}

/** Checks what is showing with axe, in both themes, and that nothing sticks out sideways. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(found, `in the ${colorScheme} theme`).toEqual([]);
  }
  const overhang = await page.locator("main").evaluate((it) => it.scrollWidth - it.clientWidth);
  expect(overhang).toBe(0);
}
