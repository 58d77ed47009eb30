import { Button } from "../controls/Button.js";
import { canNudge, nudge, numbers, spotAtCursor } from "./editor/numbers.js";
import type { Editor } from "./editor/useEditor.js";

const MOST_DIALS = 4;

/** Buttons for the rule's first few numbers, and for the one at the cursor. */
export function Dials({ editor }: { editor: Editor }) {
  const state = editor.state.value;
  const main = state.field(numbers).filter((spot) => !spot.isMinor && canNudge(state, spot));
  let spots = main.slice(0, MOST_DIALS);
  const atCursor = spotAtCursor(state);
  if (atCursor && !spots.includes(atCursor)) spots = [atCursor, ...spots.slice(0, -1)];
  if (spots.length === 0) return null;

  return (
    <div class="dials" role="group" aria-label="Nudge a number">
      {spots.map((spot) => (
        <div class={`dial ${spot === atCursor ? "current" : ""}`}>
          <Button
            look="quiet"
            icon="minus"
            label={`Lower ${spot.name}`}
            onClick={() => nudge(editor.view, spot, -1)}
          />
          <span class="dial-name">{spot.name}</span>
          <output>{state.sliceDoc(spot.from, spot.to)}</output>
          <Button
            look="quiet"
            icon="plus"
            label={`Raise ${spot.name}`}
            onClick={() => nudge(editor.view, spot, 1)}
          />
        </div>
      ))}
    </div>
  );
}
