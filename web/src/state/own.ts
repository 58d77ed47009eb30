// The user's own files. Each has a key to itself in storage, so tabs never overwrite one another's.

import { signal } from "@preact/signals";

import type { Files } from "../worker/client.js";
import { withEntry } from "./maps.js";
import { freeName, slug, stemOf } from "./names.js";
import { notify } from "./notices.js";
import { forget, isText, load, save, storedKeys, unsaved, watchStorage } from "./storage.js";

const FILE = "file/";

export const ownFiles = signal<Files>(new Map());

/** Stored files that this version cannot read, as they are. They stay until they are discarded. */
export const unreadable = signal<Files>(new Map());

/** Each file's text when this tab last read or wrote it in storage. */
const lastStored = new Map<string, string>();

export function isUnsaved(name: string): boolean {
  return unsaved.value.has(FILE + name);
}

/** Takes a file as storage has it. */
function read(name: string): void {
  if (isUnsaved(name)) return;
  const stored = load(FILE + name, isText);
  const text = stored.status === "read" ? stored.value : undefined;
  const raw = stored.status === "unreadable" ? stored.raw : undefined;
  if (text === undefined) lastStored.delete(name);
  else lastStored.set(name, text);
  ownFiles.value = withEntry(ownFiles.peek(), name, text);
  unreadable.value = withEntry(unreadable.peek(), name, raw);
}

function readAll(): void {
  const keys = storedKeys().filter((key) => key.startsWith(FILE));
  const names = new Set([...keys.map((key) => key.slice(FILE.length)), ...lastStored.keys()]);
  names.forEach(read);
}

/** Some disks do not tell capitals apart, so neither does this. */
export function isTaken(name: string): boolean {
  const names = [...ownFiles.peek().keys(), ...unreadable.peek().keys()];
  const wanted = name.toLowerCase();
  return names.some((own) => `${own.toLowerCase()}/`.startsWith(`${wanted}/`));
}

/** If another tab has written the file and this one has not heard, keeps that text as a copy. */
function rescue(name: string): void {
  const stored = load(FILE + name, isText);
  if (stored.status === "none") return;
  const text = stored.status === "read" ? stored.value : stored.raw;
  if (text === lastStored.get(name)) return;
  lastStored.set(name, text);
  const copy = freeName(name, (other) => other === name || isTaken(other));
  putOwn(copy, text);
  notify({
    text: `Another tab also changed \`${name}\`. Its version is kept as \`${copy}\`.`,
    isTrouble: true,
  });
}

function write(name: string, text: string): void {
  rescue(name);
  if (save(FILE + name, text)) lastStored.set(name, text);
}

export function putOwn(name: string, text: string): void {
  ownFiles.value = withEntry(ownFiles.peek(), name, text);
  write(name, text);
}

export function removeOwn(name: string): void {
  if (!unreadable.peek().has(name)) rescue(name);
  forget(FILE + name);
  read(name);
  // There may be room now.
  for (const [other, text] of ownFiles.peek()) if (isUnsaved(other)) write(other, text);
}

/** Renames a file. If storage has no room for both at once, the old one makes way. */
export function moveOwn(name: string, wanted: string): void {
  putOwn(wanted, ownFiles.peek().get(name) ?? "");
  removeOwn(name);
}

/**
 * Adds files and replaces none. If names clash, a lone file is numbered, and several go in a new
 * folder, where they still find each other. Gives what each name has become.
 */
export function addOwn(files: Files): (name: string) => string {
  const names = [...files.keys()];
  const clash = names.find(isTaken);
  const places = new Map(names.map((name) => [name, name]));
  if (clash !== undefined && names.length === 1) {
    places.set(clash, freeName(clash, isTaken));
  } else if (clash !== undefined) {
    const folder = freeName(slug(stemOf(clash)), isTaken);
    for (const name of names) places.set(name, `${folder}/${name}`);
  }
  const placeOf = (name: string) => places.get(name) ?? name;
  for (const [name, text] of files) putOwn(placeOf(name), text);
  return placeOf;
}

readAll();

watchStorage((key) => {
  // When storage is cleared, this tab may have the only copy of the work.
  if (key === undefined) for (const [name, text] of ownFiles.peek()) write(name, text);
  else if (key.startsWith(FILE)) read(key.slice(FILE.length));
});

// A page that the browser had put aside has heard nothing meanwhile.
addEventListener("pageshow", (event) => {
  if (event.persisted) readAll();
});
