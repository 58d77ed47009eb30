import type { Diagnostic } from "../../engine/index.js";

/** What came of asking. A call is `dropped` when a newer one takes its channel. */
export type Answer<Value> =
  | { status: "done"; value: Value }
  | { status: "failed"; diagnostics: Diagnostic[] }
  | { status: "dropped" };

/** The code of a failure that comes from the page, and that `explain` does not know. */
export const STOPPED = "stopped";

/** An error that the page has found by itself. */
export function pageProblem(message: string, help: string): Diagnostic {
  const severity = "error";
  return { code: STOPPED, severity, message, help, labels: [], fix: null, caster_lacks: null };
}

function stopped(message: string, help: string): Answer<never> {
  return { status: "failed", diagnostics: [pageProblem(message, help)] };
}

export const TOO_SLOW = stopped(
  "this was taking too long, so it was stopped",
  "your files are as they were; try fewer creatures, levels or dice",
);

export const BROKE_DOWN = stopped(
  "this was more than the browser could work out",
  "your files are as they were; try a simpler rule or fewer creatures",
);

export const CANNOT_START = stopped(
  "rebuke could not start in this browser",
  "open the page in a recent Chrome, Edge, Firefox or Safari, or download it again",
);
