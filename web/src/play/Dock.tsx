// What is under the thumb: the actions, or the question that one of them is waiting on.

import { useLayoutEffect, useRef } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { Segments, SelectField } from "../controls/fields.js";
import { Message } from "../controls/Problems.js";
import { titled } from "../controls/words.js";
import { gistOf } from "../document/Result.js";
import { Asking } from "./Asking.js";
import { commands } from "./commands.js";
import { headline } from "./Log.js";
import type { OpenFight } from "./OpenFight.js";
import { Refusal } from "./Refusal.js";
import { useMoves } from "./useMoves.js";

/** The most casters whose names fit side by side. */
const FEW = 3;

export type Sheet = "result" | "odds" | "add" | "more" | "download";

interface DockProps {
  fight: OpenFight;
  caster?: string;
  onCaster: (caster: string) => void;
  onOpen: (sheet: Sheet) => void;
  onAim: (action: string) => void;
}

export function Dock({ fight, caster, onCaster, onOpen, onAim }: DockProps) {
  const { view, log } = fight.scene.value;
  const moves = useMoves();
  const send = (line: string) => moves.attempt(fight.command(line));
  const latest = log.findLast((entry) => !entry.isUndone);

  const dock = useRef<HTMLElement>(null);
  const wasAsking = useRef(false);
  useLayoutEffect(() => {
    const hasLostFocus = wasAsking.current && document.activeElement === document.body;
    if (hasLostFocus)
      dock.current?.querySelector<HTMLElement>(".primary, .dock-main button")?.focus();
    wasAsking.current = view.question !== null;
  }, [view.question]);
  // A move from anywhere else makes the last refusal old news.
  useLayoutEffect(() => {
    if (fight.pending.value > 0) moves.forgive();
  }, [fight.pending.value]);

  if (view.question) {
    return (
      <section ref={dock} class="dock" aria-label="Actions">
        <Asking fight={fight} question={view.question} moves={moves} />
      </section>
    );
  }

  const [first, ...others] = view.actions;
  const isOver = view.more === 0 && view.undead.every((standing) => standing.is_gone);
  const Casters = view.casters.length > FEW ? SelectField : Segments;
  const act = (name: string) => () =>
    view.aimed.includes(name) ? onAim(name) : send(commands.act(name, caster));
  return (
    <section ref={dock} class="dock" aria-label="Actions">
      <Refusal problems={moves.problems} />
      {latest && moves.problems.length === 0 && (
        <button
          type="button"
          class="latest"
          aria-haspopup="dialog"
          onClick={() => onOpen("result")}
        >
          <span>
            <b>
              <Message text={headline(latest)} />
            </b>{" "}
            {!latest.deed && (
              <span class="soft small">{gistOf(latest.document).slice(1).join(" · ")}</span>
            )}
          </span>
          {latest.deed && <span class="latest-more">Working</span>}
        </button>
      )}
      {caster !== undefined && (
        <Casters
          label="Who acts"
          value={caster}
          options={view.casters.map(({ name }) => ({ value: name, label: name }))}
          onChange={onCaster}
        />
      )}
      <div class="dock-main">
        {first && (
          <Button
            look={isOver ? "plain" : "primary"}
            icon="die"
            title={first.description}
            onClick={act(first.name)}
          >
            {titled(first.name)}
          </Button>
        )}
        <Button onClick={() => send(commands.nextRound)}>Next round</Button>
      </div>
      {others.length > 0 && (
        <div class="dock-others">
          {others.map(({ name, description }) => (
            <Button key={name} title={description} onClick={act(name)}>
              {titled(name)}
            </Button>
          ))}
        </div>
      )}
      <div class="dock-tools">
        <Button
          look="quiet"
          icon="undo"
          aria-disabled={view.undoes === null}
          onClick={() => {
            if (view.undoes !== null) send(commands.undo);
          }}
        >
          Undo
        </Button>
        {view.redoes !== null && (
          <Button look="quiet" onClick={() => send(commands.redo)}>
            Redo
          </Button>
        )}
        <Button look="quiet" icon="table" aria-haspopup="dialog" onClick={() => onOpen("odds")}>
          Odds
        </Button>
        <Button look="quiet" icon="more" aria-haspopup="dialog" onClick={() => onOpen("more")}>
          More
        </Button>
      </div>
    </section>
  );
}
