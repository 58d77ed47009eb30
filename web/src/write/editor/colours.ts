// Highlighting. The engine's tokens move with the text until the next ones come.

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

import type { Highlight } from "../../../engine/index.js";

/** Colouring more than this would hold up typing. The rest of a huge file is left plain. */
const MOST_TOKENS = 30_000;

export const setTokens = StateEffect.define<Highlight[]>();

export const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const tokens = effects.find((effect) => effect.is(setTokens))?.value;
    return tokens ? marksOf(tokens) : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function marksOf(tokens: Highlight[]): DecorationSet {
  const shown = tokens.slice(0, MOST_TOKENS).filter((token) => token.from < token.to);
  return Decoration.set(
    shown.map((token) =>
      Decoration.mark({ class: `code-${token.class}` }).range(token.from, token.to),
    ),
  );
}

/** Whether an offset is between a `{` and its `}`. */
export function isInBraces(state: EditorState, offset: number): boolean {
  let depth = 0;
  state.field(colours).between(0, offset, (from, to) => {
    const token = to <= offset ? state.sliceDoc(from, to) : "";
    if (token === "{") depth++;
    if (token === "}") depth--;
  });
  return depth > 0;
}
