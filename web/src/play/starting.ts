// Starting a fight from what the start screen has gathered.

import type { Diagnostic } from "../../engine/index.js";
import { files, rules, view } from "../state/desk.js";
import { engine } from "../state/engine.js";
import { notify } from "../state/notices.js";
import type { Files } from "../worker/client.js";
import { startFight } from "./current.js";
import { problemsOf } from "./OpenFight.js";

export function startFromWords(casters: string[], undead: string, areDiceReal: boolean) {
  const sides = { casters, undead: [undead], bestiaries: view.peek().bestiaries };
  return startFight({ rules: { name: rules.peek() }, sides, real_dice: areDiceReal }, files.peek());
}

/** A saved fight names its own rules. Any other encounter is played under the rules in use. */
export async function startFromFile(file: string, opened: Files, areDiceReal: boolean) {
  const all = new Map([...files.peek(), ...opened]);
  const problems = await startFight({ sides: { file }, real_dice: areDiceReal }, all);
  const namesNone = ({ code, labels }: Diagnostic) =>
    code === "unknown-ruleset" && labels[0]?.span.file !== file;
  if (!problems.some(namesNone)) return problems;

  // The rules in use are the desk's own, whatever was opened under the same name.
  const sides = { file, bestiaries: view.peek().bestiaries };
  const request = { rules: { name: rules.peek() }, sides, real_dice: areDiceReal };
  return startFight(request, new Map([...opened, ...files.peek(), [file, all.get(file) ?? ""]]));
}

/** The text of some chosen files. They are for the fight alone, and join no one's own. */
export async function readChosen(chosen: File[]): Promise<Files | Diagnostic[]> {
  const texts = new Map<string, string>();
  for (const each of chosen) {
    const file = each.name;
    const limit = await engine.ask("size_limit", { file });
    if (limit.status !== "done") return problemsOf(limit);
    // One byte more is enough to have it refused.
    const start = each.slice(0, limit.value + 1);
    const buffer = await start.arrayBuffer().catch(() => undefined);
    if (!buffer) {
      notify({ text: `\`${file}\` could not be read.`, isTrouble: true });
      continue;
    }
    const text = await engine.ask("decode", { file, bytes: new Uint8Array(buffer) });
    if (text.status !== "done") return problemsOf(text);
    texts.set(file, text.value);
  }
  return texts;
}
