import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, tooltips } from "@codemirror/view";

import type { FileKind } from "../../state/names.js";
import { colours } from "./colours.js";
import { completion } from "./completion.js";
import { tidy } from "./edits.js";
import { meanings } from "./hover.js";
import { nudgeKeys, numbers } from "./numbers.js";
import { tablePasting } from "./paste.js";

const LABELS: Record<FileKind, string> = {
  rules: "The rule's text",
  encounter: "The encounter's text",
  bestiary: "The bestiary's text",
};

function tidyNow(editor: EditorView): boolean {
  if (!editor.state.readOnly) void tidy(editor);
  return true;
}

const FOR_RULES: Extension = [
  colours,
  numbers,
  completion,
  meanings,
  tablePasting,
  keymap.of([...nudgeKeys, { key: "Shift-Alt-f", run: tidyNow }]),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
];

/** Lines do not wrap, since tables would lose their columns. Tab is left to move the focus. */
export function extensionsFor(kind: FileKind, isReadOnly: boolean): Extension {
  return [
    kind === "rules" ? FOR_RULES : [],
    lineNumbers(),
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    tooltips({ position: "fixed" }),
    EditorState.readOnly.of(isReadOnly),
    EditorView.contentAttributes.of({ "aria-label": LABELS[kind], tabindex: "0" }),
  ];
}
