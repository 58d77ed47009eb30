// What has happened in a fight, oldest first.

import type { Document, FightView, Step } from "../../engine/index.js";
import { titled } from "./commands.js";

export interface Entry {
  /** Its place in the log. */
  index: number;
  /** The command, as the engine heard it. */
  line: string;
  round: number;
  /** Who did what, for an action. */
  deed?: string;
  document: Document;
  isUndone: boolean;
}

/** The log after the command `line` has been carried out. An undo strikes out what it took back. */
export function logged(log: Entry[], line: string, before: FightView, step: Step): Entry[] {
  if (step.kind !== "done") return log;
  const { data, document } = step.reply;
  const { undoes, redoes } = before;
  if (/^\/?undo$/i.test(line) && step.view.undoes !== line && undoes !== null) {
    const undone = log.findLast((entry) => !entry.isUndone && entry.line.startsWith(undoes));
    return log.map((entry) => (entry === undone ? { ...entry, isUndone: true } : entry));
  }
  if (/^\/?redo$/i.test(line) && step.view.undoes !== line && redoes !== null) {
    const undone = log.findLast((entry) => entry.isUndone && entry.line.startsWith(redoes));
    if (undone) return [...log, { ...undone, index: log.length, document, isUndone: false }];
  }
  const deed = "action" in data ? `${titled(data.action)}, by ${data.caster}` : undefined;
  const { round } = step.view;
  return [...log, { index: log.length, line, round, deed, document, isUndone: false }];
}
