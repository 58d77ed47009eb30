// The parts of the workbench that its tests touch.

import type { Page } from "@playwright/test";

import { expect } from "./fixture.js";

export const EASIER = 'ruleset "Easier"\nextends ua\nchange dc = original - 2\n';

export function editor(page: Page) {
  return page.locator(".cm-content");
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

export function results(page: Page) {
  return page.getByRole("region", { name: "Results" });
}

/** A square of the first grid, by its creature and a level that is in the grid's first part. */
export function square(page: Page, undead: string, level: number) {
  const row = page.getByRole("grid").first().getByRole("row", { name: undead });
  return row.getByRole("gridcell").nth(level - 1);
}

/** Waits for the editor to have the engine's colours. */
export async function ready(page: Page): Promise<void> {
  await expect(page.locator("html")).toHaveAttribute("data-problems", /\d/);
}

export async function typeAtEnd(page: Page, text: string): Promise<void> {
  await ready(page);
  await editor(page).focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(text);
}

/** As a person would. `fill` selects in the page, and loses that if colours arrive meanwhile. */
export async function replaceText(page: Page, text: string): Promise<void> {
  await editor(page).focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

/** The user's own files, as storage has them. */
export async function stored(page: Page): Promise<Record<string, string>> {
  const records = await page.evaluate(() => Object.entries<string>(localStorage));
  const files = records.filter(([key]) => key.startsWith("rebuke/file/"));
  const valueOf = (record: string) => (JSON.parse(record) as { value: string }).value;
  return Object.fromEntries(
    files.map(([key, record]) => [key.slice("rebuke/file/".length), valueOf(record)]),
  );
}
