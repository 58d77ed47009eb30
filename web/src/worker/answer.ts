import type { Diagnostic } from "../../engine/index.js";

/** What came of asking. A call is `dropped` when a newer one takes its channel. */
export type Answer<Value> =
  | { status: "done"; value: Value }
  | { status: "failed"; diagnostics: Diagnostic[] }
  | { status: "dropped" };

/** The code of a failure that comes from the page, and that `explain` does not know. */
export const STOPPED = "stopped";

function stopped(message: string, help: string): Answer<never> {
  const severity = "error";
  return {
    status: "failed",
    diagnostics: [{ code: STOPPED, severity, message, help, labels: [], fix: null }],
  };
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
