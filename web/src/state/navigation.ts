// Which screen is showing. It lives in the tab's history, since the address's fragment is for links.

import { signal } from "@preact/signals";

import { dismissBrief } from "./notices.js";
import { isObject } from "./storage.js";

const SCREENS = ["write", "handout", "play", "learn", "files", "about", "reader"] as const;

export type Screen = (typeof SCREENS)[number];

function remembered(): Record<string, unknown> {
  const state: unknown = history.state;
  return isObject(state) ? state : {};
}

/** The screen that this entry of the history was left on. */
export function rememberedScreen(): Screen | undefined {
  return SCREENS.find((name) => remembered().screen === name);
}

/** Makes a reload show the user's own work, and not the rule in the address or in the page. */
export function comeHome(): void {
  history.replaceState({ ...remembered(), isHome: true }, "", location.href.split("#")[0]);
}

export function hasComeHome(): boolean {
  return remembered().isHome === true;
}

export const screen = signal<Screen>(rememberedScreen() ?? "write");

export function goTo(next: Screen): void {
  if (next === screen.peek()) return;
  dismissBrief();
  history.pushState({ ...remembered(), screen: next }, "");
  screen.value = next;
}

/** Shows a screen with no step for the Back button. */
export function arriveAt(next: Screen): void {
  history.replaceState({ ...remembered(), screen: next }, "");
  screen.value = next;
}

addEventListener("popstate", () => {
  screen.value = rememberedScreen() ?? "write";
});
