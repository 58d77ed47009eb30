// One worker and its queue. Calls take turns, so a long job holds up no other for long.

import { type Answer, BROKE_DOWN, CANNOT_START, TOO_SLOW } from "./answer.js";
import type { Call, Delivery, Order } from "./messages.js";
import { compiledEngine } from "./page.js";
import EngineWorker from "./worker.js?worker&inline";

/** How long a worker may stay busy with a call that has been dropped. */
const GRACE_MS = 250;
/** How long a worker may go without a word. */
const PATIENCE_MS = 15_000;
/** An engine's memory never shrinks, and it keeps every word that it has read. Past this, it goes. */
const MOST_BYTES = 256 << 20;

/** The text of each file, by its name. */
export type Files = ReadonlyMap<string, string>;

export interface AskOptions {
  /** A newer call on the same channel drops this one. A call with no channel is always answered. */
  channel?: string;
  /** Hears how much of a long job is done, from 0 to 1. */
  onProgress?: (progress: number) => void;
}

interface Task extends AskOptions {
  id: number;
  call: Call;
  /** The files as they were when it was asked. */
  files: Files;
  /** Whether the present worker has begun it. */
  isBegun: boolean;
  isDropped: boolean;
  settle: (answer: Answer<unknown>) => void;
}

/** A worker, with what it has been told. */
interface RunningWorker {
  worker: Worker;
  hasEngine: boolean;
  files: Files;
  dropped: number[];
}

export class Lane {
  #wasm: WebAssembly.Module | undefined;
  #running: RunningWorker | undefined;
  #queue: Task[] = [];
  #current: Task | undefined;
  #timer: number | undefined;
  #lastId = 0;

  /**
   * `onLoss` is for a worker that holds more than files. It hears when that worker is stopped,
   * which is then never done only to save memory.
   */
  constructor(private readonly onLoss?: () => void) {
    this.#running = this.#start();
  }

  ask(call: Call, files: Files, options: AskOptions = {}): Promise<Answer<unknown>> {
    if (options.channel !== undefined) this.drop(options.channel);
    return new Promise((settle) => {
      const id = ++this.#lastId;
      this.#queue.push({ ...options, id, call, files, isBegun: false, isDropped: false, settle });
      void compiledEngine.then((wasm) => {
        this.#wasm = wasm;
        if (wasm) this.#next();
        else for (const task of this.#queue.splice(0)) task.settle(CANNOT_START);
      });
    });
  }

  drop(channel: string): void {
    for (const task of this.#queue.filter((task) => task.channel === channel)) this.#forget(task);
    this.#queue = this.#queue.filter((task) => !task.isDropped);
    if (this.#current?.channel === channel && !this.#current.isDropped) {
      this.#forget(this.#current);
      this.#allow(GRACE_MS);
    }
  }

  /** Drops every call, and stops the worker. */
  close(): void {
    for (const task of this.#queue.splice(0)) this.#forget(task);
    this.#stop({ status: "dropped" });
  }

  #forget(task: Task): void {
    task.isDropped = true;
    task.settle({ status: "dropped" });
    if (task.isBegun) this.#running?.dropped.push(task.id);
  }

  #start(): RunningWorker | undefined {
    let worker: Worker;
    try {
      worker = new EngineWorker();
    } catch {
      return undefined;
    }
    worker.onmessage = (event: MessageEvent<Delivery>) => {
      this.#receive(event.data);
    };
    worker.onerror = () => {
      this.#stop(CANNOT_START);
    };
    return { worker, hasEngine: false, files: new Map(), dropped: [] };
  }

  /** Gives the worker its next order, if it is free. */
  #next(): void {
    if (this.#current || !this.#wasm) return;
    const task = this.#queue.shift();
    if (!task) return;
    this.#current = task;
    const running = (this.#running ??= this.#start());
    if (!running) {
      this.#stop(CANNOT_START);
      return;
    }

    const order: Order = { id: task.id, files: [], dropped: running.dropped.splice(0) };
    if (!running.hasEngine) order.wasm = this.#wasm;
    if (!task.isBegun) {
      order.call = task.call;
      order.files = changes(running.files, task.files);
      running.files = task.files;
    }
    running.hasEngine = true;
    task.isBegun = true;
    running.worker.postMessage(order);
    this.#allow(PATIENCE_MS);
  }

  #receive({ receipt, bytesHeld }: Delivery): void {
    if (receipt.status === "trapped") {
      console.error(receipt.reason);
      this.#stop(BROKE_DOWN);
      return;
    }
    const task = this.#release();
    if (receipt.status !== "more") {
      task?.settle(receipt);
    } else if (task && !task.isDropped) {
      this.#queue.push(task);
      task.onProgress?.(receipt.progress);
    }
    const isIdle = !this.#current && !this.#queue.some((waiting) => waiting.isBegun);
    if (isIdle && bytesHeld > MOST_BYTES && !this.onLoss) this.#stop({ status: "dropped" });
    this.#next();
  }

  /** Gives the worker this long to answer. */
  #allow(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      this.#stop(TOO_SLOW);
    }, milliseconds);
  }

  #release(): Task | undefined {
    const task = this.#current;
    this.#current = undefined;
    clearTimeout(this.#timer);
    return task;
  }

  /** Stops the worker. Its call gets `answer`, and the others start again on a new one. */
  #stop(answer: Answer<never>): void {
    if (this.#running) {
      this.#running.worker.onmessage = null;
      this.#running.worker.terminate();
    }
    this.#running = undefined;
    this.#release()?.settle(answer);
    for (const task of this.#queue) task.isBegun = false;
    this.onLoss?.();
    this.#next();
  }
}

function changes(before: Files, after: Files): Order["files"] {
  const gone = [...before.keys()].filter((file) => !after.has(file));
  const changed = [...after].filter(([file, text]) => before.get(file) !== text);
  return [...gone.map((file) => ({ file })), ...changed.map(([file, text]) => ({ file, text }))];
}
