// The browser's storage, which may be blocked, full or damaged. Nothing here throws.

import { computed, signal } from "@preact/signals";

const PREFIX = "rebuke/";
const VERSION = 1;

/** What is under a key. `raw` is a record that is damaged, or from a newer version. */
export type Stored<Value> =
  { status: "none" } | { status: "read"; value: Value } | { status: "unreadable"; raw: string };

function open(): Storage | undefined {
  try {
    return window.localStorage;
  } catch {
    return undefined;
  }
}

const storage = open();

/** The keys whose latest value could not be written. */
export const unsaved = signal<ReadonlySet<string>>(new Set());

/** Why work will not survive a reload, if it will not. The shell tells the user. */
export const storageTrouble = computed(() => {
  if (!storage) return "blocked";
  return unsaved.value.size > 0 ? "full" : undefined;
});

function setSaved(key: string, isSaved: boolean): void {
  if (unsaved.peek().has(key) !== isSaved) return;
  const keys = new Set(unsaved.peek());
  if (isSaved) keys.delete(key);
  else keys.add(key);
  unsaved.value = keys;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isText(value: unknown): value is string {
  return typeof value === "string";
}

export function load<Value>(key: string, fits: (value: unknown) => value is Value): Stored<Value> {
  let raw: string | undefined;
  try {
    raw = storage?.getItem(PREFIX + key) ?? undefined;
    const record: unknown = JSON.parse(raw ?? "null");
    if (isObject(record) && record.version === VERSION && fits(record.value)) {
      return { status: "read", value: record.value };
    }
  } catch {
    // It is not JSON, or storage would not give it up.
  }
  return raw === undefined ? { status: "none" } : { status: "unreadable", raw };
}

/** Gives whether the value was written. */
export function save(key: string, value: unknown): boolean {
  let isSaved = storage !== undefined;
  try {
    storage?.setItem(PREFIX + key, JSON.stringify({ version: VERSION, value }));
  } catch {
    isSaved = false;
  }
  setSaved(key, isSaved);
  return isSaved;
}

export function forget(key: string): void {
  try {
    storage?.removeItem(PREFIX + key);
  } catch {
    // Storage that refuses this has refused to hold it too.
  }
  setSaved(key, true);
}

export function storedKeys(): string[] {
  const keys = Object.keys(storage ?? {}).filter((key) => key.startsWith(PREFIX));
  return keys.map((key) => key.slice(PREFIX.length)).sort();
}

/** Hears each key that another tab changes, or no key when all storage is cleared. */
export function watchStorage(hear: (key?: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key === null) hear();
    else if (key.startsWith(PREFIX)) hear(key.slice(PREFIX.length));
  });
}
