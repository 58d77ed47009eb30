// Markdown notes, which are taken in together as one bestiary.

import { extensionOf } from "../state/names.js";
import { notify } from "../state/notices.js";

const DEEPEST = 16;

export interface Folder {
  name: string;
  /** Its notes and those below it, each named by its path. */
  notes: File[];
}

export function isNote({ name }: { name: string }): boolean {
  return extensionOf(name).toLowerCase() === ".md";
}

function isHidden(name: string): boolean {
  return name.startsWith(".");
}

/** A folder from the paths and files of its notes, in the same order however they came. */
function folderOf(name: string, notes: [string, File][]): Folder {
  const sorted = notes.toSorted(([a], [b]) => (a < b ? -1 : 1));
  return { name, notes: sorted.map(([path, file]) => new File([file], path)) };
}

/** The folder that was chosen, from all the files in it. */
export function chosenFolder(all: File[]): Folder {
  const partsOf = (file: File) => file.webkitRelativePath.split("/");
  const notes = all.filter((file) => isNote(file) && !partsOf(file).slice(1).some(isHidden));
  const [name = "notes"] = all.slice(0, 1).flatMap(partsOf);
  return folderOf(
    name,
    notes.map((file) => [file.webkitRelativePath, file]),
  );
}

async function notesIn(entry: FileSystemEntry, depth: number): Promise<[string, File][]> {
  if (entry.isFile) {
    if (!isNote(entry)) return [];
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0 || depth > DEEPEST) return found;
    const shown = some.filter(({ name }) => !isHidden(name));
    found.push(...(await Promise.all(shown.map((inner) => notesIn(inner, depth + 1)))).flat());
  }
}

/** The files and folders that were dropped. */
export async function dropped({ items }: DataTransfer): Promise<(File | Folder)[]> {
  const each = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile();
    try {
      return folderOf(entry.name, await notesIn(entry, 0));
    } catch {
      // Chromium lists no dropped folder for a page that was opened from disk.
      const text = `\`${entry.name}\` cannot be dropped here. Under Files, press Open a folder of notes.`;
      notify({ text, isTrouble: true });
      return null;
    }
  });
  return (await Promise.all(each)).filter((item) => item !== null);
}
