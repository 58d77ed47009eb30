// Markdown notes, which are taken in together as one bestiary.

import { extensionOf } from "../state/names.js";

const DEEPEST = 16;

export interface Folder {
  name: string;
  /** Its notes and those below it, each named by its path. */
  notes: File[];
}

export function isNote({ name }: { name: string }): boolean {
  return extensionOf(name).toLowerCase() === ".md";
}

async function notesIn(entry: FileSystemEntry, depth: number): Promise<File[]> {
  if (entry.isFile) {
    if (!isNote(entry)) return [];
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [new File([file], entry.fullPath.slice(1))];
  }
  if (depth > DEEPEST) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) break;
    entries.push(...some.filter(({ name }) => !name.startsWith(".")));
  }
  entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  return (await Promise.all(entries.map((inner) => notesIn(inner, depth + 1)))).flat();
}

/** The files and folders that were dropped. A folder that cannot be read is refused as a file. */
export async function dropped({ items }: DataTransfer): Promise<(File | Folder)[]> {
  const each = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) return file;
    const notes = await notesIn(entry, 0).catch(() => undefined);
    return notes ? { name: entry.name, notes } : file;
  });
  return (await Promise.all(each)).filter((item) => item !== null);
}
