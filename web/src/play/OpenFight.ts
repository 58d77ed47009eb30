// A fight that is being played: its worker, its record, and what the screen shows of it.

import { signal } from "@preact/signals";

import type { Diagnostic, FightView, Step, TextFile } from "../../engine/index.js";
import { engine } from "../state/engine.js";
import { freeName, kindOf } from "../state/names.js";
import { notify } from "../state/notices.js";
import type { Answer, FightClient, Files } from "../worker/client.js";
import { type Entry, logged } from "./entries.js";
import { type FightRecord, freshId, keepRecord, type Move, storedRecord } from "./records.js";

/** All that the screen shows. It changes only once the record has been kept. */
export interface Scene {
  record: FightRecord;
  view: FightView;
  log: Entry[];
  /** The command of the action that is waiting for an answer, or of the last move. */
  command: string;
}

export function filesOf(list: TextFile[]): Files {
  return new Map(list.map(({ file, text }) => [file, text]));
}

export function problemsOf(answer: Answer<unknown>): Diagnostic[] {
  return answer.status === "failed" ? answer.diagnostics : [];
}

/** The name to save under: beside the rules, so that it finds them, and in place of no other file. */
function savedName({ files, request }: FightRecord): string {
  const others = files.map(({ file }) => file).filter((file) => file !== request.sides.file);
  const rules = request.rules?.name ?? others.find((file) => kindOf(file) === "rules") ?? "";
  const folder = rules.slice(0, rules.lastIndexOf("/") + 1);
  return freeName(`${folder}fight.toml`, (name) => others.includes(name));
}

function startsWith(moves: Move[], start: Move[]): boolean {
  return start.every(({ name, line }, at) => name === moves[at]?.name && line === moves[at].line);
}

export class OpenFight {
  readonly scene;
  /** How many moves are on their way. */
  readonly pending = signal(0);
  #scene: Scene;
  #last: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly client: FightClient,
    /** What looked like a mistake in its encounter. */
    readonly warnings: Diagnostic[],
    scene: Scene,
  ) {
    this.#scene = scene;
    this.scene = signal(scene);
  }

  /**
   * Plays a record's moves again. It gives no problems at all if they do not lead to where the
   * record says, as they may not in another version of the engine.
   */
  static async of(record: FightRecord): Promise<OpenFight | Diagnostic[]> {
    const client = engine.fight(filesOf(record.files));
    const begun = await client.ask("fight", record.request);
    if (begun.status === "done") {
      const { view, diagnostics } = begun.value;
      const scene = { record: { ...record, moves: [] }, view, log: [], command: "" };
      const fight = new OpenFight(client, diagnostics, scene);
      if (await fight.#follow(record)) return fight;
    }
    client.close();
    return problemsOf(begun);
  }

  command(line: string): Promise<Answer<Step>> {
    return this.#play(() => this.#say("command", line.trim()));
  }

  answer(line: string): Promise<Answer<Step>> {
    return this.#play(() => this.#say("answer", line));
  }

  /** Leaves every roll to the seed, up to the next choice or the end of the action. */
  rollTheRest(): Promise<Answer<Step>> {
    return this.#play(async () => {
      for (;;) {
        const answer = await this.#say("answer", "");
        if (answer.status !== "done" || answer.value.view.question?.wants.kind !== "roll") {
          return answer;
        }
      }
    });
  }

  callOff(): Promise<Answer<unknown>> {
    return this.#play(() => this.#callOff());
  }

  /** Gives a command that changes nothing, and so is left out of the record and the log. */
  look(line: string): Promise<Answer<Step>> {
    return this.#inTurn(async () => {
      // Any command would call off an action that another tab has begun.
      if (this.#scene.view.question) return { status: "dropped" };
      return this.client.ask("command", { line });
    });
  }

  /** Takes up any moves that another tab has made. */
  catchUp(): void {
    void this.#inTurn(() => this.#catchUp());
  }

  /** Stops its worker, once the moves on their way are kept. */
  async close(): Promise<void> {
    await this.#last;
    this.client.close();
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(work);
    this.#last = result;
    return result;
  }

  /** Makes some moves, then keeps and shows the fight. */
  async #play<Value>(moves: () => Promise<Answer<Value>>): Promise<Answer<Value>> {
    this.pending.value++;
    const answer = await this.#inTurn(async (): Promise<Answer<Value>> => {
      if (await this.#catchUp()) {
        notify({ text: "Another tab had just moved this fight on. Look, and then try again." });
        return { status: "dropped" };
      }
      const before = this.#scene;
      const answer = await moves();
      if (this.#scene !== before) this.#keep(await this.#described());
      return answer;
    });
    this.pending.value--;
    return answer;
  }

  /** Adds a move that the engine took to the record. */
  #note(move: Move, after: Partial<Scene>): void {
    const { record } = this.#scene;
    this.#scene = {
      ...this.#scene,
      ...after,
      record: { ...record, moves: [...record.moves, move] },
    };
  }

  async #say(name: "command" | "answer", line: string): Promise<Answer<Step>> {
    const { view, log } = this.#scene;
    const answer = await this.client.ask(name, { line });
    if (answer.status === "done") {
      const step = answer.value;
      const command = name === "command" ? line : this.#scene.command;
      this.#note({ name, line }, { view: step.view, log: logged(log, command, step), command });
    } else if (view.question) {
      // A wrong answer leaves the question standing, but a rule that goes wrong ends the action.
      const now = await this.client.ask("view", {});
      if (now.status === "done" && !now.value.question) await this.#callOff();
    }
    return answer;
  }

  async #callOff(): Promise<Answer<unknown>> {
    const answer = await this.client.ask("call_off", {});
    if (answer.status === "done")
      this.#note({ name: "call_off", line: "" }, { view: answer.value });
    return answer;
  }

  /** The record, with where the fight now stands. */
  async #described(): Promise<FightRecord> {
    const { record, view } = this.#scene;
    const file = savedName(record);
    const saved = await this.client.ask("saved", { file });
    const undead = view.undead.reduce((sum, { labels }) => sum + labels.length, view.more);
    const casters = view.casters.map(({ name }) => name).join(", ");
    return {
      ...record,
      saved: saved.status === "done" ? { file, text: saved.value } : null,
      title: view.title,
      summary: `${casters} and ${undead} undead, round ${view.round}`,
      playedAt: Date.now(),
    };
  }

  #show(record: FightRecord): void {
    this.#scene = { ...this.#scene, record };
    this.scene.value = this.#scene;
  }

  #keep(record: FightRecord): void {
    keepRecord(record);
    this.#show(record);
  }

  /** Makes the moves of `record` that have not been made. Gives whether they lead where it says. */
  async #follow(record: FightRecord): Promise<boolean> {
    for (const { name, line } of record.moves.slice(this.#scene.record.moves.length)) {
      const answer = await (name === "call_off" ? this.#callOff() : this.#say(name, line));
      if (answer.status !== "done") return false;
    }
    const described = await this.#described();
    if (record.saved && record.saved.text !== described.saved?.text) return false;
    this.#show({ ...described, playedAt: record.playedAt });
    return true;
  }

  /** Gives whether the fight changed. If two tabs have gone different ways, both ways are kept. */
  async #catchUp(): Promise<boolean> {
    const { record } = this.#scene;
    const stored = storedRecord(record.id);
    if (!stored || startsWith(record.moves, stored.moves)) return false;
    const isAhead = startsWith(stored.moves, record.moves);
    if (isAhead && (await this.#follow(stored))) return true;
    this.#keep({ ...(await this.#described()), id: freshId() });
    notify({
      text: "This fight went another way in another tab. Both ways are kept in your fights.",
      isTrouble: true,
    });
    return isAhead;
  }
}
