// A player's hands on the Play screen.

import type { Page } from "@playwright/test";

import { expect, goTo } from "./fixture.js";

export const OURS = { "ours.turn": 'ruleset "Our table"\nextends ua\nchange dc = original - 2\n' };

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

export async function press(page: Page, ...names: (string | RegExp)[]): Promise<void> {
  for (const name of names) await button(page, name).click();
}

export function field(page: Page, name: string) {
  return page.getByRole("textbox", { name, exact: true });
}

export function creature(page: Page, name: string) {
  return page.locator(".creature", { has: page.locator(".creature-name", { hasText: name }) });
}

export function log(page: Page) {
  return page.getByRole("region", { name: "Log" });
}

export function question(page: Page) {
  return page.locator(".asking h2");
}

export async function expectRound(page: Page, round: number): Promise<void> {
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Round ${round}`);
}

/** Starts a fight with real dice. */
export async function start(
  page: Page,
  undead = "2 ghouls at 20",
  caster = "'Jana' level 3, cha 12",
) {
  await goTo(page, "Play");
  await field(page, "Caster").fill(caster);
  await field(page, "Undead").fill(undead);
  await press(page, "Start the fight");
  await expectRound(page, 1);
}

/** Enters each roll on the number pad. */
export async function enter(page: Page, ...rolls: number[]): Promise<void> {
  for (const roll of rolls) {
    await expect(button(page, "Enter")).toBeEnabled();
    await press(page, ...String(roll).split(""), "Enter");
  }
}

export async function type(page: Page, line: string): Promise<void> {
  await field(page, "Command").fill(line);
  await press(page, "Do it");
}
