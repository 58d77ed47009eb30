import { type ReadonlySignal, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import type {
  Diagnostic,
  EditorCalls,
  RequestOf,
  ResultOf,
  WorkspaceCalls,
} from "../../engine/index.js";
import { files } from "./desk.js";
import { engine } from "./engine.js";

let channels = 0;

/** How a question stands. */
export interface Asked<Value> {
  /** The last good answer. It is stale if there is a `failure`. */
  value?: Value;
  /** Why the latest try failed. */
  failure?: Diagnostic[];
  /** Whether a newer answer is on its way. */
  isPending: boolean;
  /** How much of that is done, from 0 to 1. */
  progress: ReadonlySignal<number>;
}

interface Heard<Value> extends Pick<Asked<Value>, "value" | "failure"> {
  question?: string;
  files?: unknown;
}

/**
 * Asks the engine, and again whenever the request or a file changes, dropping the older call.
 * What can wait until typing has stopped gives `pauseMs`.
 */
export function useAnswer<Name extends keyof EditorCalls | keyof WorkspaceCalls>(
  name: Name,
  request: RequestOf<Name>,
  pauseMs?: number,
): Asked<ResultOf<Name>> {
  const [heard, setHeard] = useState<Heard<ResultOf<Name>>>({});
  const [channel] = useState(() => `answer ${++channels}`);
  const progress = useSignal(0);
  const now = { question: name + JSON.stringify(request), files: files.value };

  async function ask() {
    progress.value = 0;
    const onProgress = (done: number) => (progress.value = done);
    const answer = await engine.ask(name, request, { channel, onProgress });
    if (answer.status === "done") setHeard({ ...now, value: answer.value });
    if (answer.status === "failed") {
      setHeard(({ value }) => ({ ...now, value, failure: answer.diagnostics }));
    }
  }

  useLayoutEffect(() => {
    if (pauseMs === undefined) return void ask();
    const timer = setTimeout(() => void ask(), pauseMs);
    return () => clearTimeout(timer);
  }, [now.question, now.files]);
  useEffect(() => () => engine.drop(channel), []);

  const isPending = heard.question !== now.question || heard.files !== now.files;
  return { value: heard.value, failure: heard.failure, isPending, progress };
}
