// The worker: an engine that does as it is told, a moment at a time.

import { Engine, type Job, RebukeError } from "../../engine/index.js";
import type { Delivery, Order, Receipt } from "./messages.js";

/** How long to go on with a job before the page has its say again. */
const MOMENT_MS = 60;

let engine: Engine | undefined;
const jobs = new Map<number, Job<unknown>>();

function obey(order: Order): Receipt {
  if (order.wasm) engine = new Engine(order.wasm);
  if (!engine) throw new Error("the worker has no engine");
  for (const { file, text } of order.files) {
    if (text === undefined) engine.remove(file);
    else engine.put(file, text);
  }
  for (const id of order.dropped) {
    jobs.get(id)?.return(undefined);
    jobs.delete(id);
  }

  const job = order.call ? engine.start(order.call.name, order.call.request) : jobs.get(order.id);
  if (!job) throw new Error("the worker has no such job");
  jobs.delete(order.id);
  const end = performance.now() + MOMENT_MS;
  for (;;) {
    const slice = job.next();
    if (slice.done) return { status: "done", value: slice.value };
    if (performance.now() >= end) {
      jobs.set(order.id, job);
      return { status: "more", progress: slice.value };
    }
  }
}

function receiptFor(order: Order): Receipt {
  try {
    return obey(order);
  } catch (error) {
    if (error instanceof RebukeError) return { status: "failed", diagnostics: error.diagnostics };
    return { status: "trapped", reason: String(error) };
  }
}

addEventListener("message", (event: MessageEvent<Order>) => {
  const receipt = receiptFor(event.data);
  postMessage({ receipt, bytesHeld: engine?.bytesHeld ?? 0 } satisfies Delivery);
});
