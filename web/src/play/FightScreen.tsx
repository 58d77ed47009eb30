import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Standing } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { Message } from "../controls/Problems.js";
import { gistOf, Result } from "../document/Result.js";
import { AddSheet } from "./AddSheet.js";
import { CommandLine } from "./CommandLine.js";
import { commands } from "./commands.js";
import { Creatures } from "./Creatures.js";
import { CreatureSheet } from "./CreatureSheet.js";
import { DiceSwitch } from "./DiceSwitch.js";
import { Dock, type Sheet } from "./Dock.js";
import { DownloadSheet } from "./DownloadSheet.js";
import { FightNotes } from "./FightNotes.js";
import { headline, Log } from "./Log.js";
import { MoreSheet } from "./MoreSheet.js";
import { OddsSheet } from "./OddsSheet.js";
import type { OpenFight, Scene } from "./OpenFight.js";
import { PickSheet } from "./PickSheet.js";

/** What a screen reader is told after a move. */
function news(before: Scene, { view, log }: Scene): string {
  if (view.question) return view.question.prompt;
  const undone = log.find(({ isUndone }, at) => isUndone && before.log[at]?.isUndone === false);
  if (undone) return `Taken back: ${headline(undone)}`;
  const added = log.slice(before.log.length).flatMap(({ document }) => gistOf(document));
  return added.length === 0 && before.view.question ? "Called off" : added.join(". ");
}

function Announcer({ scene }: { scene: Scene }) {
  const before = useRef(scene);
  const [said, setSaid] = useState("");
  useLayoutEffect(() => {
    if (before.current !== scene) setSaid(news(before.current, scene));
    before.current = scene;
  }, [scene]);
  return (
    <p class="unseen" role="status">
      <span key={scene.record.moves.length}>
        <Message text={said} />
      </span>
    </p>
  );
}

export function FightScreen({ fight }: { fight: OpenFight }) {
  const scene = fight.scene.value;
  const { view, log, record } = scene;
  const [sheet, setSheet] = useState<Sheet | Standing>();
  const [aimed, setAimed] = useState<string>();
  const [chosenCaster, setCaster] = useState<string>();
  const caster = view.casters.length > 1 ? (chosenCaster ?? view.casters[0]?.name) : undefined;
  const latest = log.findLast((entry) => !entry.isUndone);
  // A sheet also says that it has closed when another has taken its place.
  const close = () => setSheet((now) => (now === sheet ? undefined : now));
  const download = () => setSheet("download");
  // Any other command would call the waiting action off, and its dice would be lost to a stray tap.
  const isAsking = view.question !== null;

  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);

  return (
    <div class="fight">
      <div class="fight-body" tabIndex={isAsking ? 0 : undefined}>
        <section class="fight-field" aria-label="Creatures" tabIndex={isAsking ? 0 : undefined}>
          <div class="fight-head">
            <div>
              <h1 ref={heading} tabIndex={-1}>
                Round {view.round}
              </h1>
              <p class="soft small">{view.title}</p>
            </div>
            <fieldset disabled={isAsking}>
              <DiceSwitch
                areReal={view.real_dice}
                onChange={(areReal) => void fight.command(commands.dice(areReal))}
              />
            </fieldset>
          </div>
          <FightNotes fight={fight} onDownload={download} />
          <fieldset disabled={isAsking}>
            <Creatures view={view} onChoose={setSheet} />
            <Button look="quiet" icon="plus" aria-haspopup="dialog" onClick={() => setSheet("add")}>
              Reinforcements
            </Button>
          </fieldset>
        </section>
        <section class="fight-log" aria-label="Log" tabIndex={0}>
          <fieldset disabled={isAsking}>
            <CommandLine fight={fight} onSave={download} />
          </fieldset>
          <h2 class="overline">What has happened</h2>
          <Log log={log} />
        </section>
      </div>
      <Dock fight={fight} caster={caster} onCaster={setCaster} onOpen={setSheet} onAim={setAimed} />
      <Announcer scene={scene} />

      {typeof sheet === "object" && (
        <CreatureSheet fight={fight} standing={sheet} caster={caster} onClose={close} />
      )}
      {sheet === "result" && latest && (
        <Dialog title={latest.deed ?? `Round ${latest.round}`} onClose={close}>
          <Result document={latest.document} isOpen />
        </Dialog>
      )}
      {aimed !== undefined && (
        <PickSheet
          fight={fight}
          action={aimed}
          caster={caster}
          onClose={() => setAimed(undefined)}
        />
      )}
      {sheet === "add" && <AddSheet fight={fight} onClose={close} />}
      {sheet === "odds" && <OddsSheet fight={fight} caster={caster} onClose={close} />}
      {sheet === "more" && <MoreSheet fight={fight} onDownload={download} onClose={close} />}
      {sheet === "download" && <DownloadSheet record={record} onClose={close} />}
    </div>
  );
}
