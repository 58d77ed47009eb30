import { readFile } from "node:fs/promises";

import { Engine } from "./engine.js";

export * from "./index.js";

/** An engine with only the shipped games in it. */
export async function load(): Promise<Engine> {
  const bytes = await readFile(new URL("wasm/rebuke_bg.wasm", import.meta.url));
  return new Engine(await WebAssembly.compile(bytes));
}
