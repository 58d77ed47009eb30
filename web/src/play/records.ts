// The fights that this browser keeps. Each has a key to itself, so starting one never loses another.

import { signal } from "@preact/signals";

import type { FightRequest, TextFile } from "../../engine/index.js";
import { withEntry } from "../state/maps.js";
import { freshSeed } from "../state/seed.js";
import {
  forget,
  isObject,
  isText,
  load,
  save,
  storedKeys,
  unsaved,
  watchStorage,
} from "../state/storage.js";

const FIGHT = "fight/";
const MOVES = ["command", "answer", "call_off"] as const;

export interface Move {
  name: (typeof MOVES)[number];
  line: string;
}

/** How a fight begins. */
export interface Opening {
  /** The files that it reads, as they were then. */
  files: TextFile[];
  request: FightRequest;
  /** The rules that were in use then. A saved fight may have named others. */
  deskRules: string;
}

/** Dice are seeded, so the opening and the moves give the whole fight again, with its undo. */
export interface FightRecord extends Opening {
  id: string;
  moves: Move[];
  /** Where it stands, as the file that the command line resumes. */
  saved: TextFile | null;
  /** For the list of fights. */
  title: string;
  summary: string;
  playedAt: number;
}

export const records = signal<ReadonlyMap<string, FightRecord>>(new Map());

/** The stored text of each fight that this version cannot read. */
export const unreadableRecords = signal<ReadonlyMap<string, string>>(new Map());

function isFile(value: unknown): value is TextFile {
  return isObject(value) && isText(value.file) && isText(value.text);
}

function isMove(value: unknown): value is Move {
  return isObject(value) && MOVES.some((name) => name === value.name) && isText(value.line);
}

function isRecord(value: unknown): value is FightRecord {
  if (!isObject(value)) return false;
  const { files, moves, request, saved } = value;
  return (
    [value.id, value.deskRules, value.title, value.summary].every(isText) &&
    typeof value.playedAt === "number" &&
    Array.isArray(files) &&
    files.every(isFile) &&
    Array.isArray(moves) &&
    moves.every(isMove) &&
    isObject(request) &&
    isObject(request.sides) &&
    (saved === null || isFile(saved))
  );
}

/** Whether a fight's latest moves would be lost with the page. */
export function isUnsaved(id: string): boolean {
  return unsaved.value.has(FIGHT + id);
}

/** A fight as storage has it, which is as the last tab to play it left it. */
export function storedRecord(id: string): FightRecord | undefined {
  const stored = load(FIGHT + id, isRecord);
  return stored.status === "read" ? stored.value : undefined;
}

function read(id: string): void {
  if (isUnsaved(id)) return;
  const stored = load(FIGHT + id, isRecord);
  const record = stored.status === "read" ? { ...stored.value, id } : undefined;
  const raw = stored.status === "unreadable" ? stored.raw : undefined;
  records.value = withEntry(records.peek(), id, record);
  unreadableRecords.value = withEntry(unreadableRecords.peek(), id, raw);
}

export function keepRecord(record: FightRecord): void {
  save(FIGHT + record.id, record);
  records.value = withEntry(records.peek(), record.id, record);
}

export function discardRecord(id: string): void {
  forget(FIGHT + id);
  read(id);
  // There may be room now.
  for (const record of records.peek().values()) if (isUnsaved(record.id)) keepRecord(record);
}

export function freshId(): string {
  return `${Date.now().toString(36)}-${freshSeed().toString(36)}`;
}

for (const key of storedKeys()) if (key.startsWith(FIGHT)) read(key.slice(FIGHT.length));

watchStorage((key) => {
  // When storage is cleared, this tab may have the only copy.
  if (key === undefined) records.peek().forEach(keepRecord);
  else if (key.startsWith(FIGHT)) read(key.slice(FIGHT.length));
});

addEventListener("beforeunload", (event) => {
  const isAtRisk = ({ id, moves }: FightRecord) => moves.length > 0 && isUnsaved(id);
  if ([...records.peek().values()].some(isAtRisk)) event.preventDefault();
});
