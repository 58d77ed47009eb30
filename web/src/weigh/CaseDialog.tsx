import { useState } from "preact/hooks";

import type { Case } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { Segments } from "../controls/fields.js";
import { Problems } from "../controls/Problems.js";
import { DocumentView } from "../document/DocumentView.js";
import type { Chosen } from "../document/figure.js";
import { useAnswer } from "../state/useAnswer.js";

function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}

function Attempt({ attempt }: { attempt: Case }) {
  const [seed, setSeed] = useState(freshSeed);
  const odds = useAnswer("case_odds", { case: attempt, output: { detail: "text" } });
  const run = useAnswer("case_run", { case: attempt, seed });

  return (
    <>
      {odds.failure ? (
        <Problems diagnostics={odds.failure} />
      ) : (
        odds.value && <DocumentView document={odds.value.document} level={3} isFolded />
      )}
      {run.value && !run.failure && (
        <section class="worked stack" aria-label="A worked attempt">
          <div class="row">
            <h3>A worked attempt</h3>
            <Button icon="die" onClick={() => setSeed(freshSeed())}>
              Roll again
            </Button>
          </div>
          <DocumentView document={run.value.document} level={3} isUntitled />
        </section>
      )}
    </>
  );
}

/** All about one square of a grid. */
export function CaseDialog({ chosen, onClose }: { chosen: Chosen; onClose: () => void }) {
  const [side, setSide] = useState<"before" | "after">("after");
  const [title = "", ...figures] = chosen.detail.split("\n");
  const attempt = (side === "before" ? chosen.before : undefined) ?? chosen.case;
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="case-head">
        <ul class="case-figures">
          {figures.map((figure) => (
            <li>{figure}</li>
          ))}
        </ul>
        {chosen.before && (
          <Segments
            label="Which rules"
            value={side}
            onChange={setSide}
            options={[
              { value: "before", label: "Before" },
              { value: "after", label: "After" },
            ]}
          />
        )}
      </div>
      {(attempt.undead ?? attempt.file) !== undefined && <Attempt attempt={attempt} />}
    </Dialog>
  );
}
