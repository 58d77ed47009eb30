// The undead in a few words, with the game's monsters a tap away.

import { useState } from "preact/hooks";

import { rules, view } from "../state/desk.js";
import { useAnswer } from "../state/useAnswer.js";
import { PLAIN_VIEW } from "../state/view.js";
import { Button } from "./Button.js";
import { TextField } from "./fields.js";

const FEW = 6;
/** Those that are offered first, in any game that has them. */
const FAMILIAR = ["skeleton", "zombie", "ghoul", "wight", "wraith", "mummy", "spectre", "vampire"];

export interface Undead {
  title?: string;
  /** The names of the monsters that the rules in use know. */
  monsters: string[];
  /** Some undead to begin with. Empty until the monsters are known. */
  usual: string;
}

export function useUndead(): Undead {
  const { bestiaries, oddsUndead } = view.value;
  const { value, isPending } = useAnswer("bestiary", { rules: { name: rules.value }, bestiaries });
  const usable = value?.data.monsters.filter((monster) => monster.usable) ?? [];
  const rank = ({ name, also }: { name: string; also: string[] }) => {
    const at = FAMILIAR.findIndex((it) => [name, ...also].some((own) => own.toLowerCase() === it));
    return at < 0 ? FAMILIAR.length : at;
  };
  const monsters = usable.toSorted((a, b) => rank(a) - rank(b)).map(({ name }) => name);

  const knows = (kind: string) => monsters.some((name) => name.toLowerCase() === kind);
  const suits = oddsUndead !== PLAIN_VIEW.oddsUndead || (knows("skeleton") && knows("ghoul"));
  const other = monsters[0] === undefined ? "3 x 2 HD" : `3 ${monsters[0]}`;
  const usual = !value && isPending ? "" : suits ? oddsUndead : other;
  return { title: value?.document.title, monsters, usual };
}

/** The words with one more of a monster. Only a bare count of it is raised: details stay as typed. */
function withOneMore(words: string, monster: string): string {
  const name = monster.toLowerCase();
  const parts = words.trim() === "" ? [] : words.split(",").map((part) => part.trim());
  for (const [at, part] of parts.entries()) {
    const [, count = "1", kind = ""] = /^(?:(\d+) )?(.*)$/s.exec(part.toLowerCase()) ?? [];
    if (kind !== name && kind !== `${name}s`) continue;
    const plural = /[^sxyh)]$|th$/.test(name) ? `${name}s` : name;
    return parts.with(at, `${Number(count) + 1} ${plural}`).join(", ");
  }
  return [...parts.filter((part) => part !== ""), `1 ${name}`].join(", ");
}

interface FieldProps {
  monsters: string[];
  value: string;
  onChange: (value: string) => void;
}

export function UndeadField({ monsters, value, onChange }: FieldProps) {
  const [most, setMost] = useState(FEW);
  return (
    <div class="undead-field">
      <div class="field-and-button">
        <TextField
          label="Undead"
          placeholder="3 ghouls at 20, a wight at 40"
          value={value}
          onChange={onChange}
        />
        <Button label="Clear the undead" onClick={() => onChange("")}>
          Clear
        </Button>
      </div>
      <div class="monsters" role="group" aria-label="Monsters to add">
        {monsters.slice(0, most).map((name) => (
          <Button
            key={name}
            icon="plus"
            label={`Add ${name}`}
            onClick={() => onChange(withOneMore(value, name))}
          >
            {name}
          </Button>
        ))}
        {monsters.length > most && (
          <Button look="quiet" icon="down" onClick={() => setMost(most + 100)}>
            {monsters.length - most} more
          </Button>
        )}
      </div>
    </div>
  );
}
