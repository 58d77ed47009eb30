// What the page and a worker say to each other. The worker answers each order exactly once.

import type { CallName, Diagnostic } from "../../engine/index.js";

export interface Call {
  name: CallName;
  request: object;
}

/** An order to work on a call for a moment. */
export interface Order {
  /** The compiled engine, in a worker's first order. */
  wasm?: WebAssembly.Module;
  /** The files that have changed since the last order. One with no text is gone. */
  files: { file: string; text?: string }[];
  /** Calls that are no longer wanted. */
  dropped: number[];
  id: number;
  /** Only a call's first order has it. */
  call?: Call;
}

export type Receipt =
  | { status: "done"; value: unknown }
  | { status: "failed"; diagnostics: Diagnostic[] }
  | { status: "more"; progress: number }
  /** The engine broke down, and the worker is of no more use. */
  | { status: "trapped"; reason: string };

export interface Delivery {
  receipt: Receipt;
  /** The size of the engine's memory. */
  bytesHeld: number;
}
