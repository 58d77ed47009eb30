// What is in front of the user: their own files, or for a while some that came from elsewhere.

import { batch, computed, effect, signal } from "@preact/signals";

import type { Files } from "../worker/client.js";
import { engine } from "./engine.js";
import { type FileKind, kindOf } from "./names.js";
import { comeHome, goTo } from "./navigation.js";
import { notify } from "./notices.js";
import { addOwn, isUnsaved, ownFiles, putOwn } from "./own.js";
import starter from "./starter.turn?raw";
import { isObject, load, save } from "./storage.js";
import { PLAIN_VIEW, readView, renamedIn, type View } from "./view.js";

const STARTER = "mighty-dead.turn";
/** The rules in use when there is no rule file at all. */
const FALLBACK_GAME = "srd51";

/** Files with a view of them: what a link or a saved page holds. */
export interface Bundle {
  files: Files;
  view: View;
}

export interface Visit extends Bundle {
  source: "link" | "page" | "example";
}

/** What is being looked at in place of the user's own work, which it cannot touch. */
export const visit = signal<Visit>();

const storedView = load("view", isObject);
const ownView = signal(readView(storedView.status === "read" ? storedView.value : {}));

if (storedView.status !== "read" && ownFiles.peek().size === 0) {
  addOwn(new Map([[STARTER, starter]]));
}
effect(() => void save("view", ownView.value));

addEventListener("beforeunload", (event) => {
  const isAtRisk = [...ownFiles.peek()].some(([name, text]) => isUnsaved(name) && text !== starter);
  if (isAtRisk) event.preventDefault();
});

/** The text of each file on the desk. */
export const files = computed(() => visit.value?.files ?? ownFiles.value);

effect(() => engine.setFiles(files.value));

const wantedView = computed(() => visit.value?.view ?? ownView.value);

/** What a file on the desk is. A TOML file is an encounter, unless it is in use as a bestiary. */
export function roleOf(name: string): FileKind {
  const kind = isGame(name) ? "rules" : (kindOf(name) ?? "bestiary");
  return kind === "encounter" && wantedView.value.bestiaries.includes(name) ? "bestiary" : kind;
}

export function filesOfKind(kind: FileKind): string[] {
  return [...files.value.keys()].filter((name) => roleOf(name) === kind).sort();
}

/** The view, which names no file that is not there. */
export const view = computed((): View => {
  const wanted = wantedView.value;
  const isThere = (name: string) => files.value.has(name);
  const isRules = (name: string) => (isThere(name) ? kindOf(name) === "rules" : isGame(name));
  return {
    ...wanted,
    rules: isRules(wanted.rules) ? wanted.rules : (filesOfKind("rules")[0] ?? FALLBACK_GAME),
    open: isThere(wanted.open) ? wanted.open : "",
    bestiaries: wanted.bestiaries.filter(isThere),
    against: isRules(wanted.against) ? wanted.against : "",
    encounter: isThere(wanted.encounter) ? wanted.encounter : "",
  };
});

function isGame(name: string): boolean {
  return /^[\w-]+$/.test(name);
}

/** The name of the rules in use, as a request takes it. */
export const rules = computed(() => view.value.rules);

/** The file in the editor, or the shipped game that is there to be read. */
export const editing = computed(() => view.value.open || view.value.rules);

/** Goes up when other work is put on the desk, so that screens forget their last results. */
export const sitting = signal(0);

export function setView(change: Partial<View>): void {
  const changed = { ...view.peek(), ...change };
  const visiting = visit.peek();
  if (visiting) visit.value = { ...visiting, view: changed };
  else ownView.value = changed;
}

/** Puts a file, or a shipped game, in the editor and to use. */
export function showFile(name: string): void {
  const bestiaries = [...new Set([...view.peek().bestiaries, name])];
  const changes: Record<FileKind, Partial<View>> = {
    rules: { rules: name, open: "", against: "", action: "", measure: "" },
    encounter: { open: name, encounter: name },
    bestiary: { open: name, bestiaries },
  };
  batch(() => {
    setView(name === rules.peek() ? { open: "" } : changes[roleOf(name)]);
    sitting.value++;
  });
}

export function startVisit(visiting: Visit): void {
  batch(() => {
    visit.value = visiting;
    sitting.value++;
  });
}

/** Goes back to the user's own work. */
export function endVisit(): void {
  if (visit.peek()) sitting.value++;
  leave();
}

function leave(): void {
  visit.value = undefined;
  comeHome();
}

/** Copies a visit's files in among the user's own. Gives what each name has become. */
export function keepVisit(): (name: string) => string {
  const visiting = visit.peek();
  if (!visiting) return (name) => name;
  return batch(() => {
    const placeOf = addOwn(visiting.files);
    ownView.value = renamedIn(view.peek(), placeOf);
    leave();
    if (visiting.files.size > 0) notify({ text: `Kept in your files as \`${editing.peek()}\`.` });
    return placeOf;
  });
}

/** Writes a file. Changing a visit's file is work, so the visit becomes the user's own copy. */
export function writeFile(name: string, text: string): void {
  batch(() => putOwn(keepVisit()(name), text));
}

/** Shows an example in the editor. The user's own work stays as it is. */
export function openExample(example: Files, shown: Partial<View> = {}): void {
  batch(() => {
    endVisit();
    startVisit({ source: "example", files: example, view: { ...PLAIN_VIEW, ...shown } });
    goTo("write");
  });
}
