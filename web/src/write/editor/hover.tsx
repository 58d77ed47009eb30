// What a name means, shown on hover, on a tap and on a key.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { render } from "preact";

import type { Hover } from "../../../engine/index.js";
import { Code } from "../../controls/Code.js";
import { Message } from "../../controls/Problems.js";
import { editing } from "../../state/desk.js";
import { engine } from "../../state/engine.js";

function Meaning({ hover }: { hover: Hover }) {
  return (
    <>
      {hover.statements.map(({ text, comment }) => (
        <div>
          {comment && (
            <p>
              <Message text={comment} />
            </p>
          )}
          <Code text={text} />
        </div>
      ))}
      {hover.figures && (
        <p>
          <Message text={hover.figures} />
        </p>
      )}
    </>
  );
}

function tooltipOf(hover: Hover): Tooltip {
  return {
    pos: hover.span.from,
    end: hover.span.to,
    create() {
      const dom = document.createElement("div");
      dom.className = "meaning";
      render(<Meaning hover={hover} />, dom);
      return { dom, destroy: () => render(null, dom) };
    },
  };
}

async function meaningAt(offset: number): Promise<Hover | null> {
  const answer = await engine.ask("hover", { file: editing.peek(), offset }, { channel: "hover" });
  return answer.status === "done" ? answer.value : null;
}

const pin = StateEffect.define<Tooltip | null>();

/** The tooltip at the cursor, which stays until the cursor or the text moves. */
const pinned = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, docChanged, selection }) {
    const effect = effects.find((effect) => effect.is(pin));
    if (effect) return effect.value;
    return docChanged || selection ? null : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

async function pinAt(editor: EditorView, offset: number): Promise<void> {
  const { doc } = editor.state;
  const hover = await meaningAt(offset);
  if (!hover || editor.state.doc !== doc) return;
  const words = hover.statements.flatMap(({ comment, text }) => [comment, text]);
  const spoken = EditorView.announce.of([...words, hover.figures].join(" ").replaceAll("`", ""));
  editor.dispatch({ effects: [pin.of(tooltipOf(hover)), spoken] });
}

function explainAtCursor(editor: EditorView): boolean {
  void pinAt(editor, editor.state.selection.main.head);
  return true;
}

function unpin(editor: EditorView): boolean {
  const isPinned = editor.state.field(pinned) !== null;
  if (isPinned) editor.dispatch({ effects: pin.of(null) });
  return isPinned;
}

/** Not every browser says of a click what made it, so the press before it is noted. */
let isTouch = false;

export const meanings: Extension = [
  pinned,
  hoverTooltip(
    async (_, offset) => {
      const hover = isTouch ? null : await meaningAt(offset);
      return hover && tooltipOf(hover);
    },
    { hideOnChange: true },
  ),
  keymap.of([
    { key: "F1", run: explainAtCursor },
    { key: "Mod-i", run: explainAtCursor },
    { key: "Escape", run: unpin },
  ]),
  EditorView.domEventObservers({
    pointerdown: (event) => (isTouch = event.pointerType !== "mouse"),
    pointermove: (event) => (isTouch = event.pointerType !== "mouse"),
    click(event, editor) {
      const isOnName = (event.target as Element).closest(".code-name") !== null;
      const offset = editor.posAtCoords(event);
      if (isTouch && isOnName && offset !== null) void pinAt(editor, offset);
    },
    blur: (_, editor) => void setTimeout(() => unpin(editor)),
  }),
];
