import { useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { titled } from "../controls/words.js";
import { commands } from "./commands.js";
import type { OpenFight } from "./OpenFight.js";
import { Refusal } from "./Refusal.js";
import { useMoves } from "./useMoves.js";

interface PickProps {
  fight: OpenFight;
  action: string;
  caster?: string;
  onClose: () => void;
}

/** Whom an action is aimed at, the first choice first. Each tap on a group takes one more of it. */
export function PickSheet({ fight, action, caster, onClose }: PickProps) {
  const [picked, setPicked] = useState<string[]>([]);
  const { problems, attempt } = useMoves();
  const present = fight.scene.value.view.undead.filter(({ is_gone }) => !is_gone);
  const act = () => {
    if (fight.pending.peek() > 0) return;
    attempt(fight.command(commands.act(action, caster, picked)), onClose);
  };
  return (
    <Dialog title="Against whom?" onClose={onClose}>
      <div class="button-group" role="group" aria-label="Undead to pick">
        {present.map(({ name, labels }) => {
          const next = labels.find((label) => !picked.includes(label));
          return (
            <Button
              key={name}
              aria-disabled={next === undefined}
              onClick={() => next !== undefined && setPicked([...picked, next])}
            >
              {name}
            </Button>
          );
        })}
      </div>
      <p class="soft" role="status">
        {picked.length > 0 ? picked.join(", then ") : "With nobody picked, the rules' order holds."}
      </p>
      <Refusal problems={problems} />
      <div class="button-group even">
        {picked.length > 0 && <Button onClick={() => setPicked([])}>Start again</Button>}
        <Button look="primary" icon="die" onClick={act}>
          {titled(action)} them
        </Button>
      </div>
    </Dialog>
  );
}
