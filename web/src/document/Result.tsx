// What came of a move: the result first, and the working a tap away.

import "./result.css";

import type { Block, Document } from "../../engine/index.js";
import { Fold } from "../controls/Fold.js";
import { DocumentView } from "./DocumentView.js";
import { isAside, textOf } from "./text.js";

/** The blocks that say what happened, and those that say how. */
function parted({ blocks }: Document): { result: Block[]; working: Block[] } {
  const result: Block[] = [];
  const working: Block[] = [];
  for (const block of blocks) {
    if (block.type === "lines") {
      const small = block.lines.filter(isAside);
      result.push({ ...block, lines: block.lines.filter((line) => !isAside(line)) });
      if (small.length > 0) working.push({ ...block, lines: small });
    } else if (block.type === "working" || block.type === "notes") {
      working.push(block);
    } else {
      result.push(block);
    }
  }
  return { result, working };
}

/** The result's main lines, as plain text. */
export function gistOf(document: Document): string[] {
  return parted(document).result.flatMap((block) => {
    if (block.type === "lead") return [block.text];
    if (block.type !== "lines") return [];
    return block.lines.filter((line) => line.indent === 0).map(textOf);
  });
}

export function Result({ document, isOpen }: { document: Document; isOpen?: boolean }) {
  const { result, working } = parted(document);
  const items = working.flatMap((block) => (block.type === "working" ? block.items : []));
  return (
    <div class="result">
      <DocumentView document={{ title: "", subtitle: "", blocks: result }} />
      {working.length > 0 && (
        <Fold summary="Working" class="result-working" startsOpen={isOpen}>
          <DocumentView
            document={{ title: "", subtitle: "", blocks: working }}
            isFolded={items.length > 1}
          />
        </Fold>
      )}
    </div>
  );
}
