import "./result.css";

import type { ComponentChildren } from "preact";

import type { Block, Document } from "../../engine/index.js";
import { Fold } from "../controls/Fold.js";
import { DocumentView } from "./DocumentView.js";

interface ChancesProps {
  document: Document;
  /** The level of the heading that it is under. */
  level: 2 | 3;
  /** Other figures, to fold away with its own. */
  children?: ComponentChildren;
}

/** The odds of an attempt: a picture of what becomes of each creature, and the rest a tap away. */
export function Chances({ document: { blocks }, level, children }: ChancesProps) {
  const picture = blocks.find(({ type }) => type === "charts");
  const part = (shown: Block[]) => (
    <DocumentView document={{ title: "", subtitle: "", blocks: shown }} level={level} />
  );
  return (
    <div>
      {picture && part([picture])}
      <Fold summary="All the figures" startsOpen={!picture} class="result-working">
        {children}
        {part(blocks.filter((block) => block !== picture))}
      </Fold>
    </div>
  );
}
