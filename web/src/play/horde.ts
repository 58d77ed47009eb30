// A horde in few rows. The engine's view joins only neighbours, and has room for only so many.

import type { Creature, FightState, FightView, Standing } from "../../engine/index.js";

/** The most rows that a horde gets. */
const MOST = 120;

export function isHorde({ undead, more }: FightView): boolean {
  return more > 0 || undead.some(({ labels }) => labels.length > 1);
}

/** Makes the row of any creature. One that the view had no room for borrows from those it had. */
function rowMaker(view: FightView, state: FightState): (creature: Creature) => Standing {
  const rows = new Map(view.undead.map((row) => [row.labels[0], row]));
  const shown = new Set(view.undead.flatMap(({ stats }) => stats.map(({ name }) => name)));
  const carriers = new Map<string, Standing>();
  for (const { label, conditions } of state.undead) {
    const row = rows.get(label);
    if (row) carriers.set(JSON.stringify(conditions), row);
  }

  return ({ label, stats, conditions }) => {
    const carrier = carriers.get(JSON.stringify(conditions));
    const bare = Object.keys(conditions).map((outcome) => ({ outcome, by: null, details: [] }));
    const values = [...shown].map((name) => ({ name, value: stats[name] ?? null }));
    return {
      name: label,
      labels: [label],
      stats: rows.get(label)?.stats ?? values.filter(({ value }) => value !== null),
      conditions: carrier?.conditions ?? bare,
      is_gone: carrier?.is_gone ?? false,
    };
  };
}

/** The view with all undead that are alike in one row, and those that are gone last. */
export function gathered(view: FightView, state: FightState): FightView {
  const rowOf = rowMaker(view, state);
  const groups = new Map<string, Standing>();
  for (const creature of state.undead) {
    const { name, label, stats, conditions } = creature;
    const likeness = JSON.stringify([name, stats, conditions]);
    const group = groups.get(likeness);
    if (group) {
      group.name = name;
      group.labels.push(label);
    } else {
      groups.set(likeness, rowOf(creature));
    }
  }
  const all = [...groups.values()].sort((a, b) => Number(a.is_gone) - Number(b.is_gone));
  const more = all.slice(MOST).reduce((sum, { labels }) => sum + labels.length, 0);
  return { ...view, undead: all.slice(0, MOST), more };
}
