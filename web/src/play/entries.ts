// What has happened in a fight, oldest first.

import type { Document, Step } from "../../engine/index.js";
import { titled } from "../controls/words.js";

export interface Entry {
  /** Its place in the log. */
  index: number;
  /** Its place among the engine's changes, if it made one. */
  place?: number;
  /** The command, as the engine heard it. */
  line: string;
  round: number;
  /** Who did what, for an action. */
  deed?: string;
  document: Document;
  isUndone: boolean;
}

/** The log after the command `line` has been carried out. An undo strikes out what it took back. */
export function logged(log: Entry[], line: string, step: Step): Entry[] {
  if (step.kind !== "done") return log;
  const { change, reply, view } = step;
  const { data, document } = reply;
  const earlier = change && log.findLast(({ place }) => place === change.place);
  if (earlier && change.kind === "undone") {
    return log.with(earlier.index, { ...earlier, isUndone: true });
  }
  const added = { index: log.length, document, isUndone: false };
  if (earlier && change.kind === "redone") return [...log, { ...earlier, ...added }];
  const deed = "action" in data ? `${titled(data.action)}, by ${data.caster}` : undefined;
  return [...log, { ...added, place: change?.place, line, round: view.round, deed }];
}
