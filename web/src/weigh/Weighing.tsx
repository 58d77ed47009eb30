import "./weigh.css";

import { useMemo, useState } from "preact/hooks";

import type { Document, Report } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Segments } from "../controls/fields.js";
import { Outcome } from "../controls/Outcome.js";
import { DocumentView } from "../document/DocumentView.js";
import { editing, roleOf, rules, setView, view } from "../state/desk.js";
import type { Asked } from "../state/useAnswer.js";
import { Comparing } from "./Comparing.js";
import { EncounterControls, MoreControls, PlanControl, RoundsControl } from "./controls.js";
import { EncounterOdds } from "./EncounterOdds.js";

/** The user's monsters are listed after the game's, but here they are what matters. */
function ownFirst(document: Document): Document {
  const tables = document.blocks.filter((block) => block.type === "table");
  const rest = document.blocks.filter((block) => block.type !== "table");
  return { ...document, blocks: [...tables.reverse(), ...rest] };
}

function Monsters({ asked }: { asked: Asked<Report<unknown>> }) {
  const { value } = asked;
  const shown = useMemo(
    () => value && <DocumentView document={ownFirst(value.document)} isUntitled isFolded />,
    [value],
  );
  return <Outcome asked={asked}>{shown}</Outcome>;
}

function ForEncounter({ file }: { file: string }) {
  return (
    <>
      <div class="controls no-print">
        <RoundsControl />
        {view.value.plan !== "" && <PlanControl />}
      </div>
      <EncounterOdds file={file} />
    </>
  );
}

function ForRules() {
  const [isAdjusting, setAdjusting] = useState(false);
  const { showsOdds, plan } = view.value;
  return (
    <>
      <div class="pane-bar no-print">
        <Segments
          label="What to weigh"
          value={showsOdds ? "odds" : "levels"}
          onChange={(tab) => setView({ showsOdds: tab === "odds" })}
          options={[
            { value: "levels", label: "By level" },
            { value: "odds", label: "One encounter" },
          ]}
        />
        <Button
          look="quiet"
          icon="sliders"
          aria-expanded={isAdjusting}
          onClick={() => setAdjusting(!isAdjusting)}
        >
          Options
        </Button>
      </div>
      <div class="results">
        {showsOdds ? (
          <>
            <div class="controls no-print">
              <EncounterControls />
              {isAdjusting && <MoreControls />}
              {(isAdjusting || plan !== "") && <PlanControl />}
            </div>
            <EncounterOdds />
          </>
        ) : (
          <Comparing isAdjusting={isAdjusting} />
        )}
      </div>
    </>
  );
}

/** What the file in the editor comes to. For a bestiary, that is its `monsters`. */
export function Weighing({ monsters }: { monsters?: Asked<Report<unknown>> }) {
  const file = editing.value;
  const kind = roleOf(file);
  return (
    <section class="weighing" aria-label="Results">
      {kind === "rules" ? (
        <ForRules />
      ) : (
        <>
          <div class="pane-bar">
            <p class="under">
              {kind === "encounter" ? "Its odds under" : "Its monsters, as read by"}{" "}
              <b>{rules.value}</b>
            </p>
          </div>
          <div class="results">
            {monsters ? <Monsters asked={monsters} /> : <ForEncounter file={file} />}
          </div>
        </>
      )}
    </section>
  );
}
