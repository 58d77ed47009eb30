// Which of their stats a reader is asked for.

export interface Stat {
  name: string;
  value: string;
}

/** What a field shows until the reader changes it. Any other stat starts blank. */
const EXAMPLES = new Map([
  ["level", "3"],
  ["wisdom", "14"],
  ["charisma", "14"],
]);

export function statNamed(name: string): Stat {
  return { name, value: EXAMPLES.get(name) ?? "" };
}

export function isUsual({ name }: Stat): boolean {
  return EXAMPLES.has(name);
}

/** The caster in a few words. */
export function described(stats: Stat[], more: string): string {
  const given = stats.filter(({ value }) => value.trim() !== "");
  const parts = [...given.map(({ name, value }) => `${name} ${value.trim()}`), more.trim()];
  return parts.filter((part) => part !== "").join(", ");
}
