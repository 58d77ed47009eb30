// Changes that come from outside the editor.

import { isolateHistory } from "@codemirror/commands";
import type { ChangeSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

import { editing } from "../../state/desk.js";
import { engine } from "../../state/engine.js";
import { notify } from "../../state/notices.js";

/** The one change that makes `before` into `after`, and so moves the cursor least. */
export function changeBetween(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

export async function tidy(editor: EditorView): Promise<void> {
  const { doc } = editor.state;
  const answer = await engine.ask("format", { file: editing.peek() });
  if (answer.status === "failed") {
    notify({ text: "Mend the problems first, and then it can be tidied." });
  } else if (answer.status === "done" && answer.value === null) {
    notify({ text: "It is tidy already." });
  } else if (answer.status === "done" && answer.value !== null && editor.state.doc === doc) {
    const changes = changeBetween(doc.toString(), answer.value.replaceAll("\r\n", "\n"));
    editor.dispatch({ changes, annotations: isolateHistory.of("full") });
  }
}

/** Adds lines at the end, after a blank one, and leaves the cursor on them. */
export function append(editor: EditorView, lines: string): void {
  const text = editor.state.doc.toString();
  const from = text.trimEnd().length;
  // A double click adds them once.
  if (text.slice(0, from).endsWith(lines.trimEnd())) return;
  const insert = `\n\n${lines.trimEnd()}\n`;
  editor.dispatch({
    changes: { from, to: text.length, insert },
    selection: { anchor: from + insert.length - 1 },
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  });
  editor.focus();
}
