// The text of a file that the user chose.

import type { Diagnostic } from "../../engine/index.js";
import { engine } from "../state/engine.js";

/** Its text, why it is refused, or nothing if it cannot be read. No more is read than may be used. */
export async function textOf(chosen: File): Promise<string | Diagnostic[] | undefined> {
  const file = chosen.name;
  const limit = await engine.ask("size_limit", { file });
  if (limit.status !== "done") return undefined;
  // One byte more is enough to have it refused.
  const start = chosen.slice(0, limit.value + 1);
  const buffer = await start.arrayBuffer().catch(() => undefined);
  if (!buffer) return undefined;
  const text = await engine.ask("decode", { file, bytes: new Uint8Array(buffer) });
  if (text.status === "failed") return text.diagnostics;
  return text.status === "done" ? text.value : undefined;
}
