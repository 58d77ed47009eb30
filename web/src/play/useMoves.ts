import { useState } from "preact/hooks";

import type { Diagnostic } from "../../engine/index.js";
import type { Answer } from "../worker/client.js";
import { problemsOf } from "./OpenFight.js";

/** Lets a part of the screen show why its own last move was refused. */
export function useMoves() {
  const [problems, setProblems] = useState<Diagnostic[]>([]);

  function attempt<Value>(move: Promise<Answer<Value>>, onDone?: (value: Value) => void): void {
    setProblems([]);
    void move.then((answer) => {
      setProblems(problemsOf(answer));
      if (answer.status === "done") onDone?.(answer.value);
    });
  }
  return { problems, attempt, forgive: () => setProblems([]) };
}
