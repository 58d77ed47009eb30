// What the player should know about the fight itself: that it is at risk, or its rules are old.

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";

import type { Diagnostic } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Message, Problems } from "../controls/Problems.js";
import { files, rules } from "../state/desk.js";
import { driftOf, switchRules } from "./current.js";
import type { OpenFight } from "./OpenFight.js";
import { isUnsaved } from "./records.js";
import { Refusal } from "./Refusal.js";

/** The desk as it was when the player chose to keep a fight's rules. Another edit asks again. */
const declined = signal<{ fight: OpenFight; files: unknown; rules: string }>();

function Drift({ fight }: { fight: OpenFight }) {
  const scene = fight.scene.value;
  const [problems, setProblems] = useState<Diagnostic[]>([]);
  const drift = driftOf(scene.record);
  const now = { fight, files: files.value, rules: rules.value };
  const then = declined.value;
  const isDeclined = then?.fight === fight && then.files === now.files && then.rules === now.rules;
  if (!drift || isDeclined) return null;

  const change =
    drift === "edited" ? "The rules have been edited." : `You now have \`${now.rules}\` open.`;
  return (
    <div class="fight-note">
      <p>
        <b>
          <Message text={change} />
        </b>{" "}
        This fight goes on under the rules that it began with.
      </p>
      <div class="row">
        {scene.record.saved && !scene.view.question && (
          <Button onClick={() => void switchRules(scene).then(setProblems)}>
            Switch to the new rules
          </Button>
        )}
        <Button look="quiet" onClick={() => (declined.value = now)}>
          Keep these
        </Button>
      </div>
      <Refusal problems={problems} />
    </div>
  );
}

export function FightNotes({ fight, onDownload }: { fight: OpenFight; onDownload: () => void }) {
  const { record } = fight.scene.value;
  // Being under other rules than it was saved with is what a switch is for.
  const warnings = fight.warnings.filter(({ code }) => code !== "other-rules");
  return (
    <>
      {isUnsaved(record.id) && (
        <div class="fight-note trouble" role="alert">
          <p>
            <b>This fight will be lost if you close or reload the page.</b>
          </p>
          <Button icon="download" onClick={onDownload}>
            Download it
          </Button>
        </div>
      )}
      <Drift fight={fight} />
      {record.moves.length === 0 && <Problems diagnostics={warnings} />}
    </>
  );
}
