// The numbers in a rule, which can be nudged up and down.

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import type { EditorView, KeyBinding } from "@codemirror/view";

import type { Heading, Highlight } from "../../../engine/index.js";

const MOST_NUMBERS = 2000;
const PLAIN_NUMBER = /^[+-]?\d{1,9}(?:\.(\d{1,4}))?$/;

export interface NumberSpot {
  from: number;
  to: number;
  /** The name of the statement that it is in. */
  name: string;
  /** Whether it is a stat's bound, or one among the many in a table or an example. */
  isMinor: boolean;
}

export const setNumbers = StateEffect.define<NumberSpot[]>();

export const numbers = StateField.define<NumberSpot[]>({
  create: () => [],
  update(spots, { effects, changes }) {
    const fresh = effects.find((effect) => effect.is(setNumbers))?.value;
    if (fresh || changes.empty) return fresh ?? spots;
    return spots.map((spot) => ({
      ...spot,
      from: changes.mapPos(spot.from, -1),
      to: changes.mapPos(spot.to, 1),
    }));
  },
});

function innermost(headings: Heading[], offset: number): Heading | undefined {
  const around = headings.find(({ span }) => span.from <= offset && offset < span.to);
  return around && (innermost(around.children, offset) ?? around);
}

export function spotsOf(tokens: Highlight[], outline: Heading[]): NumberSpot[] {
  const found = tokens.filter((token) => token.class === "number").slice(0, MOST_NUMBERS);
  return found.map(({ from, to }, index) => {
    const heading = innermost(outline, from);
    // Of a stat's numbers, the last is its default, and the others are only its bounds.
    const isBound =
      heading?.category === "stat" && (found[index + 1]?.from ?? Infinity) < heading.span.to;
    const isMinor = !heading || isBound || ["table", "example"].includes(heading.category);
    return { from, to, name: heading?.name ?? "number", isMinor };
  });
}

export function canNudge(state: EditorState, spot: NumberSpot): boolean {
  return !state.readOnly && PLAIN_NUMBER.test(state.sliceDoc(spot.from, spot.to));
}

export function spotAtCursor(state: EditorState): NumberSpot | undefined {
  const { head } = state.selection.main;
  const spot = state.field(numbers).find(({ from, to }) => from <= head && head <= to);
  return spot && canNudge(state, spot) ? spot : undefined;
}

/** Moves a number by one in its last place, and keeps any `+` that it was written with. */
export function nudge(editor: EditorView, { from, to }: NumberSpot, direction: 1 | -1): void {
  const old = editor.state.sliceDoc(from, to);
  const places = PLAIN_NUMBER.exec(old)?.[1]?.length ?? 0;
  const value = Number(old) + direction / 10 ** places;
  const insert = (old.startsWith("+") && value >= 0 ? "+" : "") + value.toFixed(places);
  editor.dispatch({ changes: { from, to, insert }, userEvent: "input.nudge" });
}

function nudgeAtCursor(editor: EditorView, direction: 1 | -1): boolean {
  const spot = spotAtCursor(editor.state);
  if (spot) nudge(editor, spot, direction);
  return spot !== undefined;
}

export const nudgeKeys: KeyBinding[] = [
  { key: "Alt-ArrowUp", run: (editor) => nudgeAtCursor(editor, 1) },
  { key: "Alt-ArrowDown", run: (editor) => nudgeAtCursor(editor, -1) },
];
