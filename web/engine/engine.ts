import type { CallName, Diagnostic, RequestOf, ResultOf } from "./types/index.js";
import { initSync, Session } from "./wasm/rebuke.js";

/** A request that could not be met, with every reason. */
export class RebukeError extends Error {
  override name = "RebukeError";

  constructor(readonly diagnostics: Diagnostic[]) {
    super(diagnostics.map((problem) => problem.message).join("\n"));
  }
}

/**
 * Work that is done a slice at a time. Each `next()` does a slice, and gives the progress from 0
 * to 1, or at last the result. Leaving it with `return()` frees what it holds.
 */
export type Job<Result> = Generator<number, Result, void>;

/** What the WebAssembly says to every call. */
type Reply =
  { done: unknown } | { failed: Diagnostic[] } | { more: { job: number; progress: number } };

/** The notes' bytes go to the WebAssembly end to end. */
function joinNotes({ folder, notes }: RequestOf<"join_notes">): string {
  const all = new Uint8Array(notes.reduce((sum, { bytes }) => sum + bytes.length, 0));
  let end = 0;
  for (const { bytes } of notes) {
    all.set(bytes, end);
    end += bytes.length;
  }
  const lengths = notes.map(({ file, bytes }) => [file, bytes.length]);
  return Session.join_notes(folder, JSON.stringify(lengths), all);
}

/** A set of files, and everything that rebuke can do with them. */
export class Engine {
  readonly #session: Session;
  readonly #memory: WebAssembly.Memory;

  /** `wasm` is the compiled `rebuke/wasm`. In Node, `load()` finds it. */
  constructor(wasm: WebAssembly.Module) {
    this.#memory = initSync({ module: wasm }).memory;
    this.#session = new Session();
  }

  /** The memory of all the engines in this thread. It never shrinks. */
  get bytesHeld(): number {
    return this.#memory.buffer.byteLength;
  }

  /** Frees its files, jobs and fight. It cannot be used again. */
  free(): void {
    this.#session.free();
  }

  /** Adds or replaces a file. A name can have folders in it, with `/` between them. */
  put(file: string, text: string): void {
    this.#session.put(file, text);
  }

  remove(file: string): void {
    this.#session.remove(file);
  }

  /** Does all of a call, or throws a {@link RebukeError}. */
  call<Name extends CallName>(name: Name, request: RequestOf<Name>): ResultOf<Name> {
    const job = this.start(name, request);
    for (;;) {
      const slice = job.next();
      if (slice.done) return slice.value;
    }
  }

  /** Makes a job of a call, so that other work can go on between its slices. */
  *start<Name extends CallName>(name: Name, request: RequestOf<Name>): Job<ResultOf<Name>> {
    let reply = JSON.parse(this.#send(name, request)) as Reply;
    while ("more" in reply) {
      const { job, progress } = reply.more;
      let isWanted = false;
      try {
        yield progress;
        isWanted = true;
      } finally {
        if (!isWanted) this.#session.abandon(job);
      }
      reply = JSON.parse(this.#session.advance(job)) as Reply;
    }
    if ("failed" in reply) throw new RebukeError(reply.failed);
    return reply.done as ResultOf<Name>;
  }

  #send(name: CallName, request: object): string {
    if (name === "decode") {
      const { file, bytes } = request as RequestOf<"decode">;
      return Session.decode(file, bytes);
    }
    if (name === "join_notes") return joinNotes(request as RequestOf<"join_notes">);
    const { output = {}, ...fields } = request as { output?: object };
    return this.#session.call(name, JSON.stringify(fields), JSON.stringify(output));
  }
}
