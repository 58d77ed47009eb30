import { useState } from "preact/hooks";

import type { Case } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { Segments } from "../controls/fields.js";
import { Message, Problems } from "../controls/Problems.js";
import { Chances } from "../document/Chances.js";
import { DocumentView } from "../document/DocumentView.js";
import type { Chosen } from "../document/figure.js";
import { freshSeed } from "../state/seed.js";
import { useAnswer } from "../state/useAnswer.js";

function Figures({ figures, isLead }: { figures: string[]; isLead?: boolean }) {
  return (
    <ul class={`case-figures ${isLead ? "lead" : ""}`}>
      {figures.map((figure) => (
        <li>
          <Message text={figure} />
        </li>
      ))}
    </ul>
  );
}

function Attempt({ attempt, others }: { attempt: Case; others: string[] }) {
  const [seed, setSeed] = useState(freshSeed);
  const odds = useAnswer("case_odds", { case: attempt });
  const run = useAnswer("case_run", { case: attempt, seed });

  return (
    <>
      {odds.failure ? (
        <Problems diagnostics={odds.failure} />
      ) : (
        odds.value && (
          <Chances document={odds.value.document} level={2}>
            <Figures figures={others} />
          </Chances>
        )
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

interface CaseProps {
  chosen: Chosen;
  /** Whether the square's figure is of a whole fight. */
  isOfFight: boolean;
  onClose: () => void;
}

/** All about one square of a grid. */
export function CaseDialog({ chosen, isOfFight, onClose }: CaseProps) {
  const [side, setSide] = useState<"before" | "after">("after");
  const { place, figures, others } = chosen.square;
  const attempt = (side === "before" ? chosen.before : undefined) ?? chosen.case;
  const hasAttempt = (attempt.undead ?? attempt.file) !== undefined;
  return (
    <Dialog title={place} onClose={onClose}>
      <div class="case-head">
        <Figures figures={figures} isLead />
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
      {(isOfFight || !hasAttempt) && <Figures figures={others} />}
      {isOfFight && hasAttempt && (
        <p class="soft">That is after the whole fight. What follows is its first attempt alone.</p>
      )}
      {hasAttempt && <Attempt attempt={attempt} others={isOfFight ? [] : others} />}
    </Dialog>
  );
}
