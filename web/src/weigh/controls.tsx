// The controls over the results. Each sets a field of the view.

import type { Comparison } from "../../engine/index.js";
import { Checkbox, type Option, SelectField, TextField } from "../controls/fields.js";
import { spaced } from "../controls/words.js";
import { filesOfKind, rules, setView, view } from "../state/desk.js";
import { shippedGames } from "../state/games.js";
import { rounds } from "../state/requests.js";
import { useAnswer } from "../state/useAnswer.js";
import type { View } from "../state/view.js";

/** The props that tie a control to a field. */
function bound<Field extends keyof View>(field: Field) {
  return {
    value: view.value[field],
    onChange: (value: View[Field]) => setView({ [field]: value }),
  };
}

function named(name: string): Option {
  return { value: name, label: name };
}

export function OpponentControls() {
  const undead = view.value.asGroup ? "e.g. 3 ghouls, ghast" : "e.g. ghoul, wight, or all";
  return (
    <>
      <TextField label="Caster" placeholder="e.g. paladin, cha 16" {...bound("caster")} />
      <TextField label="Levels" placeholder="e.g. 1-10" {...bound("levels")} />
      <TextField label="Undead" placeholder={undead} {...bound("undead")} />
    </>
  );
}

const CHANCE = { value: "affected", label: "Chance to affect" };
const CREATURES = { value: "creatures", label: "Creatures affected" };
const OF_AN_ATTEMPT = [
  { value: "damage", label: "Damage dealt" },
  { value: "caster_damage", label: "Damage to the caster" },
];
const OF_A_FIGHT = [
  { value: "rounds", label: "Rounds spent affected" },
  { value: "attempts", label: "Actions taken" },
];

export function MeasureControl({ comparison }: { comparison?: Comparison }) {
  const cells = comparison?.rulesets.flatMap(({ undead }) => undead.flatMap((row) => row.cells));
  const outcomes = cells?.flatMap((cell) =>
    cell.value === null ? [] : Object.keys(cell.outcomes),
  );
  const chances = [...new Set(outcomes)].filter((name) => name !== "unaffected");
  const { asGroup, undead, measure } = view.value;
  // With no measure given, the engine may go on to a group by itself.
  const isGroup =
    measure === "" && comparison
      ? comparison.measure === "creatures"
      : asGroup && undead.trim() !== "";
  const [usual, other] = isGroup ? [CREATURES, CHANCE] : [CHANCE, CREATURES];
  const options = [
    { ...usual, value: measure === usual.value ? measure : "" },
    other,
    ...chances.map((name) => ({ value: name, label: `Chance: ${spaced(name)}` })),
    ...(chances.length > 1 ? [{ value: chances.join(" + "), label: "Outcomes added up" }] : []),
    { value: "all", label: "Chance to affect all" },
    { value: "hd", label: "Hit Dice affected" },
    ...(rounds(view.value) === undefined ? OF_AN_ATTEMPT : OF_A_FIGHT),
  ];
  return <SelectField label="Measure" options={options} {...bound("measure")} />;
}

export function AgainstControls() {
  const options = [
    { value: "", label: "What it builds on" },
    ...filesOfKind("rules").map(named),
    ...shippedGames().map(({ name, title }) => ({ value: name, label: title })),
  ];
  const others = options.filter(({ value }) => value !== rules.value);
  return <SelectField label="Compare with" options={others} {...bound("against")} />;
}

export function RoundsControl() {
  return (
    <TextField label="Rounds" placeholder="one attempt" inputMode="numeric" {...bound("rounds")} />
  );
}

export function PlanControl() {
  const example = "e.g. turn; next; attack Ghoul 1; concentrate";
  return <TextField label="Plan, in place of rounds" placeholder={example} {...bound("plan")} />;
}

export function AxisControls() {
  return (
    <>
      <TextField
        label="Across, at one level"
        placeholder="e.g. charisma=8-18"
        {...bound("across")}
      />
      <TextField label="Level must equal their" placeholder="e.g. cr" {...bound("matching")} />
    </>
  );
}

export function GroupControl() {
  return <Checkbox label="Meet the undead all at once" {...bound("asGroup")} />;
}

export function EncounterControls() {
  const encounters = filesOfKind("encounter");
  const options = [{ value: "", label: "Typed in here" }, ...encounters.map(named)];
  return (
    <>
      {encounters.length > 0 && (
        <SelectField label="Encounter" options={options} {...bound("encounter")} />
      )}
      {view.value.encounter === "" && (
        <div class="sides">
          <TextField label="Caster" placeholder="e.g. level 3, cha 14" {...bound("oddsCaster")} />
          <TextField label="Undead" placeholder="e.g. 3 ghouls at 10" {...bound("oddsUndead")} />
        </div>
      )}
      <RoundsControl />
    </>
  );
}

/** The action, and the user's own monsters. */
export function MoreControls() {
  const file = rules.value;
  const own = useAnswer("outline", { file }).value ?? [];
  const inherited = useAnswer("inherited", { file }).value?.definitions ?? [];
  const actions = new Set([
    ...inherited.flatMap(({ action }) => action ?? []),
    ...own.filter(({ category }) => category === "action").map(({ name }) => name),
  ]);
  const options = [{ value: "", label: "Usual" }, ...[...actions].map(named)];

  const { bestiaries } = view.value;
  function use(name: string, isUsed: boolean) {
    const others = bestiaries.filter((other) => other !== name);
    setView({ bestiaries: isUsed ? [...others, name] : others });
  }
  return (
    <>
      <SelectField label="Action" options={options} {...bound("action")} />
      {rounds(view.value) !== undefined && view.value.action !== "" && (
        <SelectField
          label="Or else"
          options={[{ value: "", label: "Nothing" }, ...options.slice(1)]}
          {...bound("orElse")}
        />
      )}
      {filesOfKind("bestiary").map((name) => (
        <Checkbox
          key={name}
          label={`Use the monsters in ${name}`}
          value={bestiaries.includes(name)}
          onChange={(isUsed) => use(name, isUsed)}
        />
      ))}
    </>
  );
}
