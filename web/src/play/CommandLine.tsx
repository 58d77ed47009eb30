import { useState } from "preact/hooks";

import type { Step } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { TextField } from "../controls/fields.js";
import { leaveFight } from "./current.js";
import type { OpenFight } from "./OpenFight.js";
import { Refusal } from "./Refusal.js";
import { useMoves } from "./useMoves.js";

/** For whatever has no button. It takes all that the terminal's prompt does. */
export function CommandLine({ fight, onSave }: { fight: OpenFight; onSave: () => void }) {
  const [line, setLine] = useState("");
  const { problems, attempt } = useMoves();

  function carriedOut({ kind }: Step) {
    setLine((now) => (now === line ? "" : now));
    if (kind === "save") onSave();
    if (kind === "quit") leaveFight();
  }

  return (
    <form
      class="command-line"
      onSubmit={(event) => {
        event.preventDefault();
        if (line.trim() !== "") attempt(fight.command(line), carriedOut);
      }}
    >
      <div class="field-and-button">
        <TextField
          label="Command"
          placeholder="next 3 rounds, or help"
          value={line}
          onChange={setLine}
        />
        <Button type="submit">Do it</Button>
      </div>
      <Refusal problems={problems} />
    </form>
  );
}
