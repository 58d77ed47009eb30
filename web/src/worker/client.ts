// The page's way to the engine. Nothing here blocks, and no promise rejects.

import type { EditorCalls, RequestOf, ResultOf, WorkspaceCalls } from "../../engine/index.js";
import type { Answer } from "./answer.js";
import { FightClient } from "./fight.js";
import { type AskOptions, type Files, Lane } from "./lane.js";
import { bundledNotices, carriedData, copyOfPage } from "./page.js";

export { type Answer, STOPPED } from "./answer.js";
export type { AskOptions, FightClient, Files };

type Name = keyof EditorCalls | keyof WorkspaceCalls;

/** The calls that have a worker to themselves, and so never wait for a job. */
const EDITOR_CALLS: Record<keyof EditorCalls, true> = {
  highlight: true,
  problems: true,
  hover: true,
  complete: true,
  definition: true,
  outline: true,
  inherited: true,
  format: true,
  pasted_table: true,
};

/**
 * A set of files, and the workers that answer questions about them.
 *
 *     client.put("ours.turn", text);
 *     const answer = await client.ask("compare", { rules: ["ours.turn"] }, { channel: "charts" });
 *     if (answer.status === "done") show(answer.value.document);
 */
export class Client {
  #files: Files = new Map();
  readonly #editor = new Lane();
  readonly #jobs = new Lane();

  /** Adds or replaces a file, for every call from now on. */
  put(file: string, text: string): void {
    this.#files = new Map(this.#files).set(file, text);
  }

  /** Replaces all the files. Only those that differ are sent to a worker. */
  setFiles(files: Iterable<readonly [string, string]>): void {
    this.#files = new Map(files);
  }

  ask<N extends Name>(
    name: N,
    request: RequestOf<N>,
    options?: AskOptions,
  ): Promise<Answer<ResultOf<N>>> {
    const lane = name in EDITOR_CALLS ? this.#editor : this.#jobs;
    return lane.ask({ name, request }, this.#files, options) as Promise<Answer<ResultOf<N>>>;
  }

  /** Drops the call on this channel, if there is one. */
  drop(channel: string): void {
    this.#editor.drop(channel);
    this.#jobs.drop(channel);
  }

  /** A place for a fight, which later changes to the files do not reach. Close it when done. */
  fight(files: Files = this.#files): FightClient {
    return new FightClient(files);
  }

  /** Drops every call, and stops the workers. */
  close(): void {
    this.#editor.close();
    this.#jobs.close();
  }
}

const exposed = { Client, bundledNotices, carriedData, copyOfPage };

declare global {
  /** The engine's side of the page, for the browser's console and for tests of the built file. */
  var rebuke: typeof exposed;
}

globalThis.rebuke = exposed;
