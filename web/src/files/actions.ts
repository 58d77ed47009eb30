// What can be done with files. None of it replaces a file that is there.

import { batch } from "@preact/signals";

import type { Game } from "../../engine/index.js";
import { capitalised } from "../controls/words.js";
import { endVisit, files, roleOf, rules, setView, showFile, view } from "../state/desk.js";
import { engine } from "../state/engine.js";
import { extensionOf, freeName, isSafeName, kindOf, slug, stemOf } from "../state/names.js";
import { goTo } from "../state/navigation.js";
import { notify } from "../state/notices.js";
import { addOwn, isTaken, moveOwn, ownFiles, removeOwn } from "../state/own.js";
import { renamedIn } from "../state/view.js";
import bestiary from "./bestiary.csv?raw";
import encounter from "./encounter.toml?raw";
import { type Folder, isNote } from "./notes.js";
import { textOf } from "./read.js";

const MOST_AT_ONCE = 100;

/** Shows one of the user's own files, or a shipped game, in the editor. */
export function edit(name: string): void {
  batch(() => {
    showFile(name);
    goTo("write");
  });
}

function create(name: string, text: string): void {
  batch(() => {
    endVisit();
    edit(addOwn(new Map([[name, text]]))(name));
  });
}

export function createRule({ name }: Game): void {
  const advice =
    "# Say here only what differs.\n# Take a line over from the rules\n# it builds on, with Change.";
  create(`our-${name}.turn`, `ruleset "Our house rule"\n\nextends ${name}\n\n${advice}\n`);
}

export function createEncounter(): void {
  create("encounter.toml", encounter);
}

export function createBestiary(): void {
  create("monsters.csv", bestiary);
}

/** A sheet of the monsters of the rules in use, with a column for each stat that those read. */
export async function copyBestiary(): Promise<void> {
  const request = { rules: { name: rules.peek() }, output: { format: "csv" as const } };
  const answer = await engine.ask("bestiary", request);
  const text = answer.status === "done" ? answer.value.text : undefined;
  if (text) create("monsters.csv", text);
  else notify({ text: "The rules in use have a mistake. Mend that first.", isTrouble: true });
}

export function remove(name: string): void {
  const text = ownFiles.peek().get(name) ?? "";
  const before = view.peek();
  removeOwn(name);
  // The view lets go of it, and is stored again if there was no room before.
  setView({});
  const restore = () => {
    const placeOf = addOwn(new Map([[name, text]]));
    if (files.peek() === ownFiles.peek()) setView(renamedIn(before, placeOf));
  };
  notify({ text: `Deleted \`${name}\`.`, action: { label: "Undo", run: restore } });
}

/** The name that the file gets if the user types `typed`, which need not have the extension. */
function newName(name: string, typed: string): string {
  const extension = extensionOf(name);
  const wanted = typed.trim();
  return wanted.toLowerCase().endsWith(extension.toLowerCase()) ? wanted : wanted + extension;
}

/** Gives the reason, if it cannot be done. */
export function rename(name: string, typed: string): string | undefined {
  const wanted = newName(name, typed);
  if (wanted === name) return undefined;
  if (!isSafeName(wanted)) return "Use a short name of letters, digits, spaces and dashes.";
  const isRespelt = wanted.toLowerCase() === name.toLowerCase();
  if (isTaken(wanted) && !isRespelt) return "Another file has that name.";
  batch(() => {
    const renamed = renamedIn(view.peek(), (other) => (other === name ? wanted : other));
    moveOwn(name, wanted);
    setView(renamed);
  });
  return undefined;
}

/** What it is called among the user's files. A folder becomes one file of notes. */
function ownName(chosen: File | Folder): string {
  const name = chosen instanceof File ? chosen.name : `${chosen.name}.md`;
  return isSafeName(name) ? name : slug(stemOf(name)) + extensionOf(name);
}

/** Several notes become one file as a folder's do, or else stay apart. */
async function withNotesJoined(chosen: (File | Folder)[]): Promise<(File | Folder)[]> {
  const notes = chosen.filter((each) => each instanceof File).filter(isNote);
  const text = notes.length > 1 && (await textOf({ name: "notes", notes }));
  if (typeof text !== "string") return chosen;
  const others = chosen.filter((each) => !(each instanceof File && isNote(each)));
  return [...others, new File([text], "notes.md")];
}

/** A file's text, or nothing once the user has been told why. */
async function read(file: File | Folder): Promise<string | undefined> {
  const refuse = (text: string) => notify({ text, isTrouble: true });
  const text = await textOf(file);

  if (Array.isArray(text)) {
    refuse(`${capitalised(text[0]?.message ?? "")}.`);
  } else if (text === undefined) {
    refuse(`\`${file.name}\` could not be read.`);
  } else if (kindOf(ownName(file)) === undefined) {
    refuse(
      `\`${file.name}\` is not a rule (.turn), an encounter (.toml) or a bestiary (such as .csv).`,
    );
  } else {
    return text;
  }
  return undefined;
}

/** Takes in files that were picked or dropped, and shows the first rule among them. */
export async function openFiles(chosen: (File | Folder)[]): Promise<void> {
  const picked = await withNotesJoined(chosen);
  if (picked.length > MOST_AT_ONCE) {
    notify({ text: `Open at most ${MOST_AT_ONCE} files at a time.`, isTrouble: true });
    return;
  }
  const opened = new Map<string, string>();
  for (const file of picked) {
    const text = await read(file);
    const name = freeName(ownName(file), (other) => opened.has(other));
    if (text !== undefined) opened.set(name, text);
  }
  const names = [...opened.keys()];
  const first = names.find((name) => kindOf(name) === "rules") ?? names[0];
  if (first === undefined) return;

  batch(() => {
    endVisit();
    const isHeld = names.every((name) => ownFiles.peek().get(name) === opened.get(name));
    const placeOf = isHeld ? (name: string) => name : addOwn(opened);
    const placed = names.map(placeOf);
    placed.filter((name) => roleOf(name) === "bestiary").forEach(showFile);
    edit(placeOf(first));
    notify({ text: `Opened ${placed.map((name) => `\`${name}\``).join(", ")}.` });
  });
}
