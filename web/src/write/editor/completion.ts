import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

import { messageNode } from "../../controls/Problems.js";
import { editing } from "../../state/desk.js";
import { engine } from "../../state/engine.js";

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  // Unasked, it offers nothing after a space or a number, where Enter means a new line.
  if (!context.explicit && !context.matchBefore(/(?<!\w)\p{L}[\p{L}\w.]*/u)) return null;
  const request = { file: editing.peek(), offset: context.pos };
  const answer = await engine.ask("complete", request, { channel: "completion" });
  if (answer.status !== "done") return null;
  const { typed, items } = answer.value;
  const word = context.state.sliceDoc(typed.from, context.pos);
  if (!context.explicit && items.some(({ label }) => label === word)) return null;
  return {
    from: typed.from,
    options: items.map(({ label, category, detail, comment }) => {
      const info = comment ?? detail;
      return { label, detail: category, info: info ? () => messageNode(info) : undefined };
    }),
  };
}

export const completion: Extension = [
  autocompletion({ override: [complete], icons: false }),
  keymap.of([{ key: "Tab", run: acceptCompletion }]),
];
