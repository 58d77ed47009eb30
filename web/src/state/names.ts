// The names of files.

export type FileKind = "rules" | "encounter" | "bestiary";

const LONGEST_NAME = 200;

const KINDS = new Map<string, FileKind>([
  [".turn", "rules"],
  [".toml", "encounter"],
  [".csv", "bestiary"],
  [".tsv", "bestiary"],
  [".json", "bestiary"],
  [".yaml", "bestiary"],
  [".yml", "bestiary"],
  [".md", "bestiary"],
  [".txt", "bestiary"],
]);

/** With its dot, or empty. */
export function extensionOf(name: string): string {
  return /\.[^./]+$/.exec(name)?.[0] ?? "";
}

/** The name without its extension. */
export function stemOf(name: string): string {
  return name.slice(0, name.length - extensionOf(name).length);
}

/** A shipped game's name has no kind. */
export function kindOf(name: string): FileKind | undefined {
  return KINDS.get(extensionOf(name).toLowerCase());
}

/** Whether a file could have this name on any disk, and stay inside its folder. */
export function isSafeName(name: string): boolean {
  const isPlain = (part: string) => /^[^.\s]/.test(part) && !/[\p{C}\\:*?"<>|]/u.test(part);
  return name.length <= LONGEST_NAME && extensionOf(name) !== "" && name.split("/").every(isPlain);
}

/** `name`, or the first of `name-2`, `name-3` and so on that is not taken. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let number = 2; isTaken(free); number++) {
    free = `${stemOf(name)}-${number}${extensionOf(name)}`;
  }
  return free;
}

/** Any words as a part of a file's name. */
export function slug(words: string): string {
  const parts = words.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["rebuke"];
  return parts.join("-").slice(0, 60);
}
