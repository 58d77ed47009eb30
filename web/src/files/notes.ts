// A folder of Markdown notes, which is taken in as one bestiary.

import { extensionOf } from "../state/names.js";

const DEEPEST = 16;

function isNote(name: string): boolean {
  return extensionOf(name).toLowerCase() === ".md";
}

/** Several notes become one file, each under the line that the engine parts them at. */
export function joinNotes(files: File[]): File[] {
  const notes = files.filter(({ name }) => isNote(name));
  if (notes.length < 2) return files;
  const parts = notes.flatMap((note) => [`<!-- note: ${note.name} -->\n`, note, "\n"]);
  return [...files.filter(({ name }) => !isNote(name)), new File(parts, "notes.md")];
}

async function notesIn(entry: FileSystemEntry, depth: number): Promise<File[]> {
  if (entry.name.startsWith(".") || depth > DEEPEST) return [];
  if (entry.isFile) {
    const file = entry as FileSystemFileEntry;
    return isNote(entry.name) ? [await new Promise<File>((...ends) => file.file(...ends))] : [];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: File[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return found;
    found.push(...(await Promise.all(some.map((inner) => notesIn(inner, depth + 1)))).flat());
  }
}

/** The files that were dropped, with each folder's notes in its place. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const each = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    const itself = file ? [file] : [];
    if (!entry?.isDirectory) return Promise.resolve(itself);
    // A folder with nothing to read is refused as itself.
    return notesIn(entry, 0).then(
      (notes) => (notes.length > 0 ? notes : itself),
      () => itself,
    );
  });
  return (await Promise.all(each)).flat();
}
