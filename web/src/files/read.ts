// The text of a file or a folder that the user chose.

import type { Diagnostic } from "../../engine/index.js";
import { engine } from "../state/engine.js";
import type { Answer } from "../worker/client.js";
import type { Folder } from "./notes.js";

/** No more is read than may be used. One byte more is enough to have it refused. */
async function bytesOf(file: File, limit: number): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, limit + 1).arrayBuffer());
}

async function decoded(chosen: File | Folder): Promise<Answer<string>> {
  const { name } = chosen;
  const limit = await engine.ask("size_limit", { file: name });
  if (limit.status !== "done") return limit;
  if (chosen instanceof File) {
    return engine.ask("decode", { file: name, bytes: await bytesOf(chosen, limit.value) });
  }
  const notes = chosen.notes.map(async (note) => ({
    file: note.name,
    bytes: await bytesOf(note, limit.value),
  }));
  return engine.ask("join_notes", { folder: name, notes: await Promise.all(notes) });
}

/** Its text, why it is refused, or nothing if it cannot be read. */
export async function textOf(chosen: File | Folder): Promise<string | Diagnostic[] | undefined> {
  const text = await decoded(chosen).catch(() => undefined);
  if (text?.status === "failed") return text.diagnostics;
  return text?.status === "done" ? text.value : undefined;
}
