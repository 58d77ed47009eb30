// What can be done to one creature, or to some of a group that are alike.

import { useState } from "preact/hooks";

import type { Standing } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { SelectField, TextField } from "../controls/fields.js";
import { Stepper } from "../controls/Stepper.js";
import { spaced, titled } from "../controls/words.js";
import { commands } from "./commands.js";
import { Conditions } from "./Creatures.js";
import type { OpenFight } from "./OpenFight.js";
import { Refusal } from "./Refusal.js";
import { useMoves } from "./useMoves.js";

interface AmountProps {
  label: string;
  verb: string;
  initial?: string;
  onSubmit: (amount: string) => void;
}

function Amount({ label, verb, initial = "", onSubmit }: AmountProps) {
  const [amount, setAmount] = useState(initial);
  return (
    <form
      class="field-and-button"
      onSubmit={(event) => {
        event.preventDefault();
        if (amount.trim() === "") event.currentTarget.querySelector("input")?.focus();
        else onSubmit(amount);
      }}
    >
      <TextField
        label={label}
        inputMode={/^\d*$/.test(initial) ? "numeric" : undefined}
        value={amount}
        onChange={setAmount}
      />
      <Button type="submit" label={verb === "Set" ? `Set ${label.toLowerCase()}` : undefined}>
        {verb}
      </Button>
    </form>
  );
}

interface SheetProps {
  fight: OpenFight;
  standing: Standing;
  /** Who is acting, if there are several casters. */
  caster?: string;
  onClose: () => void;
}

export function CreatureSheet({ fight, standing, caster, onClose }: SheetProps) {
  const { view } = fight.scene.value;
  const { labels, conditions, stats } = standing;
  const [count, setCount] = useState("1");
  const { problems, attempt } = useMoves();
  const who = labels.slice(0, Math.max(1, Number(count) || 1));
  const send = (line: string) => {
    if (fight.pending.peek() === 0) attempt(fight.command(line), onClose);
  };
  const [doer, setDoer] = useState("");
  const befall = (line: string) => send(commands.by(line, doer));
  const others = view.casters.some(({ name }) => name === standing.name)
    ? view.undead
    : view.casters;
  const doers = others.flatMap(({ labels }) => labels).map((label) => ({ value: label, label }));
  const unmarked = view.outcomes.filter(
    ({ name }) => !conditions.some((it) => it.outcome === name),
  );

  return (
    <Dialog title={standing.name} onClose={onClose}>
      {labels.length > 1 && (
        <div class="sheet-count">
          <Stepper
            label="How many of them"
            value={count}
            least={1}
            most={labels.length}
            onChange={setCount}
          />
          <Button onClick={() => setCount(String(labels.length))}>All {labels.length}</Button>
          <p class="soft small">{who.join(", ")}</p>
        </div>
      )}
      {conditions.map((condition) => (
        <div key={condition.outcome} class="carried">
          <p>
            <Conditions conditions={[condition]} />
            <span class="soft small">
              {view.outcomes.find(({ name }) => name === condition.outcome)?.description}
            </span>
          </p>
          <Button
            label={`Clear ${spaced(condition.outcome)}`}
            onClick={() => send(commands.clear(who, condition.outcome))}
          >
            Clear
          </Button>
        </div>
      ))}
      {unmarked.length > 0 && (
        <div class="button-group" role="group" aria-label="Mark as">
          <p class="overline">Mark as</p>
          {unmarked.map(({ name }) => (
            <Button key={name} onClick={() => send(commands.mark(who, name, caster))}>
              {titled(name)}
            </Button>
          ))}
        </div>
      )}
      {view.asks_doer && (
        <SelectField
          label="Done by"
          value={doer}
          options={[{ value: "", label: "Someone else" }, ...doers]}
          onChange={setDoer}
        />
      )}
      <div class="amounts">
        {view.has_hit_points && (
          <Amount
            label="Damage dealt"
            verb="Damage"
            onSubmit={(amount) => befall(commands.damage(who, amount))}
          />
        )}
        {stats.map(({ name, value }) => (
          <Amount
            key={name}
            label={titled(name)}
            verb={name === "distance" ? "Move" : "Set"}
            initial={String(value)}
            onSubmit={(to) =>
              send(name === "distance" ? commands.move(who, to) : commands.set(who, name, to))
            }
          />
        ))}
      </div>
      <div class="button-group even">
        <Button onClick={() => befall(commands.attack(who))}>Attack</Button>
        {!view.has_hit_points && (
          <Button onClick={() => befall(commands.damage(who))}>Damage</Button>
        )}
        {view.events.map((event) => (
          <Button key={event} onClick={() => befall(commands.raise(event, who))}>
            {titled(event)}
          </Button>
        ))}
      </div>
      <Refusal problems={problems} />
    </Dialog>
  );
}
