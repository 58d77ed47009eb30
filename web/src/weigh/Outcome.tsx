import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Diagnostic, Report } from "../../engine/index.js";
import { Icon } from "../controls/Icon.js";
import { Problems } from "../controls/Problems.js";
import { mark } from "../state/marks.js";
import type { Asked } from "../state/useAnswer.js";
import { shownProblems } from "../write/ProblemList.js";

/** A quick answer shows no sign of waiting. Even a delayed animation would slow its drawing. */
const QUICK_MS = 400;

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

/** A result, and how it stands: on its way, fresh, or stale and why. */
export function Outcome({ asked, children }: OutcomeProps) {
  const { value, failure, isPending } = asked;
  useLayoutEffect(() => {
    // The grids measure their room first, and are drawn in the same task.
    if (value) queueMicrotask(() => mark("charts"));
  }, [value]);

  const problems = useUnsaid(asked);
  const isSlow = useSlowness(isPending);
  return (
    <div
      class="outcome"
      aria-busy={isPending}
      data-slow={isSlow ? "" : undefined}
      data-stale={failure && value ? "" : undefined}
    >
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
