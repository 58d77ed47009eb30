import { useEffect, useState } from "preact/hooks";

import type { Step } from "../../engine/index.js";
import { Dialog } from "../controls/Dialog.js";
import { SelectField } from "../controls/fields.js";
import { titled } from "../controls/words.js";
import { DocumentView } from "../document/DocumentView.js";
import type { Answer } from "../worker/client.js";
import { commands } from "./commands.js";
import { type OpenFight, problemsOf } from "./OpenFight.js";
import { Refusal } from "./Refusal.js";

interface OddsProps {
  fight: OpenFight;
  caster?: string;
  onClose: () => void;
}

/** An action's odds as things stand. */
export function OddsSheet({ fight, caster, onClose }: OddsProps) {
  const { view } = fight.scene.value;
  const [action, setAction] = useState(view.actions[0]?.name ?? "");
  const [answer, setAnswer] = useState<Answer<Step>>();
  useEffect(() => {
    setAnswer(undefined);
    void fight.look(commands.odds(action, caster)).then(setAnswer);
  }, [action, view]);

  const step = answer?.status === "done" ? answer.value : undefined;
  return (
    <Dialog title="The odds from here" onClose={onClose}>
      {view.actions.length > 1 && (
        <SelectField
          label="Action"
          value={action}
          options={view.actions.map(({ name }) => ({ value: name, label: titled(name) }))}
          onChange={setAction}
        />
      )}
      {!answer && <p class="soft">Working them out…</p>}
      {answer && <Refusal problems={problemsOf(answer)} />}
      {step?.kind === "done" && (
        <div class="odds-here">
          <DocumentView document={step.reply.document} isUntitled />
        </div>
      )}
    </Dialog>
  );
}
