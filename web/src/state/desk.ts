// What is in front of the user: their own files, or for a while some that came from elsewhere.

import { batch, computed, effect, signal } from "@preact/signals";

import type { Files } from "../worker/client.js";
import { engine } from "./engine.js";
import { type FileKind, kindOf } from "./names.js";
import { goTo } from "./navigation.js";
import { notify } from "./notices.js";
import { addOwn, ownFiles, putOwn } from "./own.js";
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

/** The text of each file on the desk. */
export const files = computed(() => visit.value?.files ?? ownFiles.value);

effect(() => engine.setFiles(files.value));

export function filesOfKind(kind: FileKind): string[] {
  return [...files.value.keys()].filter((name) => kindOf(name) === kind).sort();
}

/** The view, which names no file that is not there. */
export const view = computed((): View => {
  const wanted = visit.value?.view ?? ownView.value;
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

export function setView(change: Partial<View>): void {
  const changed = { ...view.peek(), ...change };
  const visiting = visit.peek();
  if (visiting) visit.value = { ...visiting, view: changed };
  else ownView.value = changed;
}

/** Goes back to the user's own work. */
export function endVisit(): void {
  visit.value = undefined;
  if (location.hash !== "") history.replaceState(history.state, "", location.href.split("#")[0]);
}

/** Copies a visit's files in among the user's own. Gives what each name has become. */
export function keepVisit(): (name: string) => string {
  const visiting = visit.peek();
  if (!visiting) return (name) => name;
  return batch(() => {
    const placeOf = addOwn(visiting.files);
    ownView.value = renamedIn(view.peek(), placeOf);
    endVisit();
    const { open, rules } = ownView.value;
    if (visiting.files.size > 0) {
      notify({ text: `Kept in your files as \`${open || rules}\`.` });
    }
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
    visit.value = { source: "example", files: example, view: { ...PLAIN_VIEW, ...shown } };
    goTo("write");
  });
}
