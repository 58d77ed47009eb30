import type { FightCalls, RequestOf, ResultOf } from "../../engine/index.js";
import { type Answer, STOPPED } from "./answer.js";
import { type Files, Lane } from "./lane.js";
import type { Call } from "./messages.js";

const CHANGING = new Set<keyof FightCalls>(["fight", "command", "answer", "call_off"]);

/**
 * A fight in a worker of its own, under the files as they were when it was made. Begin with
 * `ask("fight", request)`. If a command has to be stopped, the fight goes on from before it.
 */
export class FightClient {
  /** The calls that made the fight what it is. Its dice are seeded, so they would do so again. */
  #journal: Call[] = [];
  #isLost = false;
  #last: Promise<unknown> = Promise.resolve();
  #isClosed = false;
  readonly #lane = new Lane(() => {
    this.#isLost = true;
  });

  constructor(private readonly files: Files) {}

  /** Calls are answered in order. */
  ask<Name extends keyof FightCalls>(
    name: Name,
    request: RequestOf<Name>,
  ): Promise<Answer<ResultOf<Name>>> {
    const answer = this.#last.then(() => this.#send(name, request));
    this.#last = answer;
    return answer as Promise<Answer<ResultOf<Name>>>;
  }

  /** Stops its worker for good. */
  close(): void {
    this.#isClosed = true;
    this.#lane.close();
  }

  async #send(name: keyof FightCalls, request: object): Promise<Answer<unknown>> {
    if (this.#isLost) {
      this.#isLost = false;
      for (const call of this.#journal) {
        const answer = await this.#call(call);
        if (!wasHeard(answer)) return answer;
      }
    }
    const answer = await this.#call({ name, request });
    if (name === "fight" && answer.status === "done") this.#journal = [];
    // Even a command that fails calls off a waiting action.
    if (CHANGING.has(name) && wasHeard(answer)) this.#journal.push({ name, request });
    return answer;
  }

  async #call(call: Call): Promise<Answer<unknown>> {
    return this.#isClosed ? { status: "dropped" } : this.#lane.ask(call, this.files);
  }
}

/** Whether the engine itself gave this answer. */
function wasHeard(answer: Answer<unknown>): boolean {
  if (answer.status === "failed") return answer.diagnostics[0]?.code !== STOPPED;
  return answer.status === "done";
}
