// A horde in few rows. The engine's view joins only neighbours, and has room for only so many.

import type { Creature, FightState, FightView, Standing } from "../../engine/index.js";

/** The most rows that are shown as the view has them, and the most that a horde gets. */
const FEW = 12;
const MOST = 120;

export function isScattered({ undead, more }: FightView): boolean {
  return more > 0 || undead.length > FEW;
}

/** A row for a creature that the view had no room for. `shown` names the stats that rows have. */
function bareRow({ label, stats, conditions }: Creature, shown: Set<string>, finals: Set<string>) {
  const outcomes = Object.keys(conditions);
  return {
    name: label,
    stats: [...shown]
      .map((name) => ({ name, value: stats[name] ?? null }))
      .filter(({ value }) => value !== null),
    conditions: outcomes.map((outcome) => ({ outcome, by: null, details: [] })),
    is_gone: outcomes.some((outcome) => finals.has(outcome)),
  };
}

/** The view with all undead that are alike in one row, and those that are gone last. */
export function gathered(view: FightView, state: FightState): FightView {
  const rows = new Map(view.undead.map((row) => [row.labels[0], row]));
  const shown = new Set(view.undead.flatMap(({ stats }) => stats.map(({ name }) => name)));
  const gone = view.undead.filter((row) => row.is_gone && row.conditions.length === 1);
  const finals = new Set(gone.flatMap((row) => row.conditions.map(({ outcome }) => outcome)));

  const groups = new Map<string, Standing>();
  for (const creature of state.undead) {
    const { name, label, stats, conditions } = creature;
    const likeness = JSON.stringify([name, stats, conditions]);
    const group = groups.get(likeness);
    if (group) {
      group.name = name;
      group.labels.push(label);
    } else {
      const row = rows.get(label) ?? bareRow(creature, shown, finals);
      groups.set(likeness, { ...row, labels: [label] });
    }
  }
  const all = [...groups.values()].sort((a, b) => Number(a.is_gone) - Number(b.is_gone));
  const more = all.slice(MOST).reduce((sum, { labels }) => sum + labels.length, 0);
  return { ...view, undead: all.slice(0, MOST), more };
}
