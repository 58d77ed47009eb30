// Which fight this tab is playing, and the ways into one.

import { batch, effect, signal } from "@preact/signals";

import type { Diagnostic, FightRequest } from "../../engine/index.js";
import { files, rules } from "../state/desk.js";
import { notify } from "../state/notices.js";
import { freshSeed } from "../state/seed.js";
import { forget, isText, load, save } from "../state/storage.js";
import { Client, type Files } from "../worker/client.js";
import { filesOf, OpenFight, problemsOf, type Scene } from "./OpenFight.js";
import { discardRecord, type FightRecord, freshId, keepRecord, records } from "./records.js";

const LAST_PLAYED = "last-fight";

export const current = signal<OpenFight>();

const lastPlayed = load(LAST_PLAYED, isText);

/** The fight to take up when the screen is first shown. Until then it costs nothing. */
export const awaited = signal(
  lastPlayed.status === "read" ? records.peek().get(lastPlayed.value) : undefined,
);

/** Why the fight that was awaited could not be taken up. */
export const unresumed = signal<Diagnostic[]>();

effect(() => {
  const id = current.value?.scene.value.record.id;
  if (id !== undefined) save(LAST_PLAYED, id);
});

effect(() => {
  const all = records.value;
  const fight = current.value;
  if (!fight) return;
  const { record } = fight.scene.peek();
  // A fight that is open here outlasts being deleted in another tab.
  if (all.has(record.id)) fight.catchUp();
  else keepRecord(record);
});

/** Goes back to the start screen. The fight is kept, unless it is only a few words and no moves. */
export function leaveFight(): void {
  const fight = current.peek();
  current.value = undefined;
  awaited.value = undefined;
  unresumed.value = undefined;
  forget(LAST_PLAYED);
  void fight?.close().then(() => {
    const { id, moves, request } = fight.scene.peek().record;
    if (moves.length === 0 && request.sides.file === undefined) discardRecord(id);
  });
}

/** Each way into a fight gives the problems that stopped it, or none. */
async function enter(record: FightRecord): Promise<Diagnostic[]> {
  const fight = await OpenFight.of(record);
  if (Array.isArray(fight)) return fight;
  batch(() => {
    leaveFight();
    current.value = fight;
  });
  return [];
}

/** Starts a fight with its own copy of each file that it reads, which no edit can reach. */
export async function startFight(request: FightRequest, from: Files): Promise<Diagnostic[]> {
  const client = new Client();
  client.setFiles(from);
  const needs = await client.ask("needs", { rules: request.rules, sides: request.sides });
  client.close();
  if (needs.status !== "done") return problemsOf(needs);
  return enter({
    id: freshId(),
    files: needs.value.map((file) => ({ file, text: from.get(file) ?? "" })),
    request: { fresh_seed: freshSeed(), ...request },
    deskRules: rules.peek(),
    moves: [],
    saved: null,
    title: "",
    summary: "",
    playedAt: Date.now(),
  });
}

/** Takes up a kept fight. If its moves no longer lead to where it stood, it goes on from there. */
async function resumeFight(record: FightRecord): Promise<Diagnostic[]> {
  const problems = await enter(record);
  const { saved, request } = record;
  if (current.peek() || !saved) return problems;

  const others = record.files.filter(({ file }) => file !== request.sides.file);
  const fromSaved = await enter({
    ...record,
    id: freshId(),
    files: [...others, saved],
    request: { sides: { file: saved.file }, real_dice: request.real_dice },
    moves: [],
    saved: null,
  });
  if (!current.peek()) return fromSaved;
  discardRecord(record.id);
  notify({
    text: "The fight stands where you left it, but its log and undo could not be brought back.",
    isTrouble: true,
  });
  return [];
}

let resuming: FightRecord | undefined;

export async function takeUpAwaited(): Promise<void> {
  const record = awaited.peek();
  if (!record || record === resuming) return;
  resuming = record;
  // Another tab may have played on since the page was opened.
  const problems = await resumeFight(records.peek().get(record.id) ?? record);
  resuming = undefined;
  awaited.value = undefined;
  if (!current.peek()) unresumed.value = problems;
}

/** How the rules on the desk differ from a fight's, if they do. */
export function driftOf(record: FightRecord): "other" | "edited" | undefined {
  if (rules.value !== record.deskRules) return "other";
  const read = record.files.filter(({ file }) => file !== record.request.sides.file);
  const isEdited = read.some(({ file, text }) => (files.value.get(file) ?? text) !== text);
  return isEdited ? "edited" : undefined;
}

/** Goes on from where a fight stands, under the rules on the desk. The fight as it was is kept. */
export async function switchRules({ record, view }: Scene): Promise<Diagnostic[]> {
  const { saved, request } = record;
  if (!saved) return [];
  const named = driftOf(record) === "other" ? { name: rules.peek() } : request.rules;
  return startFight(
    { rules: named, sides: { file: saved.file }, real_dice: view.real_dice },
    new Map([...filesOf(record.files), ...files.peek(), [saved.file, saved.text]]),
  );
}
