// The pages of the manual that the workbench holds, and where its reader is.

import { signal } from "@preact/signals";
import type { MarkedToken, Token } from "marked";

import cookbook from "../../../docs/cookbook.md?tokens";
import encounters from "../../../docs/encounters.md?tokens";
import fights from "../../../docs/fights.md?tokens";
import games from "../../../docs/games.md?tokens";
import handouts from "../../../docs/handouts.md?tokens";
import language from "../../../docs/language.md?tokens";
import tutorial from "../../../docs/tutorial.md?tokens";
import { isObject } from "../state/storage.js";

export interface ManualPage {
  /** Its name in `docs/`, by which the others link to it. */
  file: string;
  label: string;
  tokens: Token[];
}

const TUTORIAL = { file: "tutorial.md", label: "Tutorial", tokens: tutorial };

export const MAIN_PAGES: ManualPage[] = [
  TUTORIAL,
  { file: "cookbook.md", label: "Cookbook", tokens: cookbook },
  { file: "language.md", label: "Reference", tokens: language },
];

/** Those that the main pages link to, and that have something for someone with no terminal. */
export const FURTHER_PAGES: ManualPage[] = [
  { file: "games.md", label: "The games", tokens: games },
  { file: "handouts.md", label: "Handouts", tokens: handouts },
  { file: "encounters.md", label: "Encounters and monsters", tokens: encounters },
  { file: "fights.md", label: "A fight’s commands", tokens: fights },
];

export const PAGES = [...MAIN_PAGES, ...FURTHER_PAGES];

/** A page, and a heading on it to go to. */
export interface Bookmark {
  page: ManualPage;
  anchor?: string;
}

function rememberedPage(): ManualPage | undefined {
  const state: unknown = history.state;
  return PAGES.find(({ file }) => isObject(state) && state.page === file);
}

export const place = signal<Bookmark>({ page: rememberedPage() ?? TUTORIAL });

/** Notes the page in this entry of the history, for a reload and for the Back button. */
export function rememberPage(): void {
  history.replaceState({ screen: "learn", page: place.peek().page.file }, "");
}

export function turnTo(page: ManualPage, anchor?: string): void {
  if (page !== place.peek().page) history.pushState({ screen: "learn", page: page.file }, "");
  place.value = { page, anchor };
}

addEventListener("popstate", () => {
  const page = rememberedPage();
  if (page && page !== place.peek().page) place.value = { page };
});

/** The words of some tokens, without their marks. */
export function plainText(tokens: Token[]): string {
  const textOf = (token: MarkedToken): string => {
    if ("tokens" in token && token.tokens) return plainText(token.tokens);
    return "text" in token ? token.text : "";
  };
  return (tokens as MarkedToken[]).map(textOf).join("");
}

/** What a link calls a heading, as GitHub does. */
export function anchorOf(heading: Token[]): string {
  const words = plainText(heading).toLowerCase();
  return words.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-");
}
