import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { spaced, titled } from "../controls/words.js";
import { commands } from "./commands.js";
import { leaveFight } from "./current.js";
import type { OpenFight } from "./OpenFight.js";
import { Refusal } from "./Refusal.js";
import { useMoves } from "./useMoves.js";

interface MoreProps {
  fight: OpenFight;
  onDownload: () => void;
  onClose: () => void;
}

/** What a fight needs only now and then. */
export function MoreSheet({ fight, onDownload, onClose }: MoreProps) {
  const { view } = fight.scene.value;
  const { problems, attempt } = useMoves();
  const send = (line: string) => attempt(fight.command(line), onClose);
  const described = view.actions.filter(({ description }) => description !== "");
  return (
    <Dialog title="This fight" onClose={onClose}>
      {described.length > 1 && (
        <ul class="points small" aria-label="What the actions do">
          {described.map(({ name, description }) => (
            <li key={name}>
              <b>{titled(name)}.</b> {description}
            </li>
          ))}
        </ul>
      )}
      <div class="button-group even" role="group" aria-label="For everyone">
        <p class="overline">For everyone</p>
        {view.units.map((unit) => (
          <Button key={unit} onClick={() => send(commands.next(unit))}>
            Next {spaced(unit)}
          </Button>
        ))}
        <Button onClick={() => send(commands.newDay)}>New day</Button>
        {view.events.map((event) => (
          <Button key={event} onClick={() => send(commands.raise(event))}>
            {titled(event)}
          </Button>
        ))}
      </div>
      <Refusal problems={problems} />
      <div class="button-group even">
        <p class="overline">Keep it, or leave it</p>
        <Button icon="download" onClick={onDownload}>
          Download
        </Button>
        <Button icon="plus" onClick={leaveFight}>
          Another fight
        </Button>
      </div>
      <p class="soft small">A fight that you leave stays in your list of fights.</p>
    </Dialog>
  );
}
