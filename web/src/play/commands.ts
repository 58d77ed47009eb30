// The lines that the buttons type.

/** A name as one word of a command. The engine takes `"` and `_` in a name for spaces. */
function quoted(name: string): string {
  return `"${name.replaceAll('"', " ").replace(/\s#/g, "_#")}"`;
}

function listed(names: string[]): string {
  return names.map(quoted).join(", ");
}

function asCaster(caster: string | undefined): string {
  return caster === undefined ? "" : ` as ${quoted(caster)}`;
}

/** `do` and `/` keep the rules' own words apart from those that every fight has. */
export const commands = {
  act: (action: string, caster?: string, who: string[] = []) =>
    `do ${action} ${listed(who)}`.trim() + asCaster(caster),
  by: (line: string, doer: string) => (doer === "" ? line : `${line} by ${quoted(doer)}`),
  odds: (action: string, caster?: string) => `/odds ${action}${asCaster(caster)}`,
  raise: (event: string, who: string[] = []) => `do ${event} ${listed(who)}`.trim(),
  attack: (who: string[]) => `attack ${listed(who)}`,
  damage: (who: string[], amount = "") => `damage ${listed(who)} ${amount}`.trim(),
  move: (who: string[], distance: string) => `move ${listed(who)} to ${distance}`,
  set: (who: string[], stat: string, value: string) => `set ${listed(who)} ${stat} ${value}`,
  mark: (who: string[], outcome: string, by?: string) =>
    `mark ${listed(who)} ${outcome}${by === undefined ? "" : ` by ${quoted(by)}`}`,
  clear: (who: string[], outcome: string) => `clear ${listed(who)} ${outcome}`,
  dice: (areReal: boolean) => `/dice ${areReal ? "ask" : "auto"}`,
  nextRound: "next",
  next: (unit: string) => `next ${unit}`,
  newDay: "new day",
  add: (undead: string) => `/add ${undead}`,
  undo: "/undo",
  redo: "/redo",
};
