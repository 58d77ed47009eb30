import { useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { UndeadField } from "../controls/UndeadField.js";
import { commands } from "./commands.js";
import type { OpenFight } from "./OpenFight.js";
import { Refusal } from "./Refusal.js";
import { useMoves } from "./useMoves.js";

/** More undead for a fight that is under way. More of those already here are a tap away. */
export function AddSheet({ fight, onClose }: { fight: OpenFight; onClose: () => void }) {
  const [undead, setUndead] = useState("");
  const { problems, attempt } = useMoves();
  return (
    <Dialog title="Reinforcements" onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (fight.pending.peek() === 0) attempt(fight.command(commands.add(undead)), onClose);
        }}
      >
        <UndeadField monsters={fight.scene.value.view.kinds} value={undead} onChange={setUndead} />
        <Refusal problems={problems} />
        <Button type="submit" look="primary">
          Add them
        </Button>
      </form>
    </Dialog>
  );
}
