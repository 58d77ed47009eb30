import { signal } from "@preact/signals";

import type { Game } from "../../engine/index.js";
import { engine } from "./engine.js";

const games = signal<Game[]>([]);
let isAsked = false;

/** The shipped games. Compiling them all takes a moment, so it waits until they are wanted. */
export function shippedGames(): Game[] {
  if (!isAsked) {
    isAsked = true;
    void engine.ask("games", {}).then((answer) => {
      isAsked = answer.status === "done";
      if (answer.status !== "done") return;
      games.value = answer.value.data.rulesets.sort((a, b) => a.title.localeCompare(b.title));
    });
  }
  return games.value;
}
