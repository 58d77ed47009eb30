// Which screen is showing. It lives in the tab's history, since the address's fragment is for links.

import { signal } from "@preact/signals";

import { isObject } from "./storage.js";

const SCREENS = ["write", "handout", "play", "learn", "files", "about", "reader"] as const;

export type Screen = (typeof SCREENS)[number];

/** The screen that this entry of the history was left on. */
export function rememberedScreen(): Screen | undefined {
  const state: unknown = history.state;
  return SCREENS.find((name) => isObject(state) && state.screen === name);
}

export const screen = signal<Screen>(rememberedScreen() ?? "write");

export function goTo(next: Screen): void {
  if (next === screen.peek()) return;
  history.pushState({ screen: next }, "");
  screen.value = next;
}

/** Shows a screen with no step for the Back button. */
export function arriveAt(next: Screen): void {
  history.replaceState({ screen: next }, "");
  screen.value = next;
}

addEventListener("popstate", () => {
  screen.value = rememberedScreen() ?? "write";
});
