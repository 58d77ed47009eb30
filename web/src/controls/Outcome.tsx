import { type ReadonlySignal, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import type { Diagnostic, Report } from "../../engine/index.js";
import type { Asked } from "../state/useAnswer.js";
import { Icon } from "./Icon.js";
import { Problems } from "./Problems.js";

/** A quick answer shows no sign of waiting. Even a delayed animation would slow its drawing. */
const QUICK_MS = 400;

/** The problems under the editor, which the results need not repeat. None are known mid-check. */
export const shownProblems = signal<Diagnostic[] | undefined>([]);

interface OutcomeProps {
  asked: Asked<Report<unknown>>;
  /** The last good result. */
  children: ComponentChildren;
}

function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

/** The problems that the editor is not showing. They change only when both have their answers. */
function useUnsaid({ value, failure, isPending }: Asked<Report<unknown>>): Diagnostic[] {
  const unsaid = useRef<Diagnostic[]>([]);
  const said = shownProblems.value;
  if (said && !isPending) {
    const isNew = ({ message }: Diagnostic) => !said.some((other) => other.message === message);
    unsaid.current = (failure ?? value?.diagnostics ?? []).filter(isNew);
  }
  return unsaid.current;
}

function useSlowness(isPending: boolean): boolean {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    setSlow(false);
    const timer = isPending ? setTimeout(() => setSlow(true), QUICK_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPending]);
  return isPending && isSlow;
}

/** Only this is drawn again as a job goes on. It has no length until some is done. */
function Progress({ done }: { done: ReadonlySignal<number> }) {
  const length = done.value > 0 ? { value: done.value } : {};
  return <progress class="no-print" aria-label="Working it out" {...length} />;
}

/** A result, and how it stands: on its way, fresh, or stale and why. */
export function Outcome({ asked, children }: OutcomeProps) {
  const { value, failure, isPending } = asked;
  const problems = useUnsaid(asked);
  const isSlow = useSlowness(isPending);
  return (
    <div
      class="outcome"
      aria-busy={isPending}
      data-slow={isSlow ? "" : undefined}
      data-stale={failure && value ? "" : undefined}
    >
      {isSlow && <Progress done={asked.progress} />}
      <div role="status" class="no-print">
        {failure && (
          <p class="stale">
            <Icon name="warning" />
            {value
              ? "Out of date: these are the last good results."
              : "Results will show once the problem is mended."}
          </p>
        )}
      </div>
      <Problems diagnostics={problems.filter(isError)} />
      {!value && !failure && <p class="soft waiting">Working it out…</p>}
      <div class="outcome-body">{children}</div>
      <div class="no-print">
        <Problems diagnostics={problems.filter((problem) => !isError(problem))} />
      </div>
    </div>
  );
}
