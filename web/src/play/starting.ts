// Starting a fight from what the start screen has gathered.

import type { Diagnostic } from "../../engine/index.js";
import { textOf } from "../files/read.js";
import { files, rules, view } from "../state/desk.js";
import { notify } from "../state/notices.js";
import type { Files } from "../worker/client.js";
import { startFight } from "./current.js";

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
    const text = await textOf(each);
    if (Array.isArray(text)) return text;
    if (text === undefined)
      notify({ text: `\`${each.name}\` could not be read.`, isTrouble: true });
    else texts.set(each.name, text);
  }
  return texts;
}
