import { useMemo, useState } from "preact/hooks";

import type { Block, Document } from "../../engine/index.js";
import { Fold } from "../controls/Fold.js";
import { Outcome } from "../controls/Outcome.js";
import { BlockView } from "../document/DocumentView.js";
import type { Chosen, FigureActions } from "../document/figure.js";
import { figureSaver } from "../document/saving.js";
import { view } from "../state/desk.js";
import { compareRequest, withRoundsChecked } from "../state/requests.js";
import { useAnswer } from "../state/useAnswer.js";
import { CaseDialog } from "./CaseDialog.js";
import {
  AgainstControls,
  AxisControls,
  GroupControl,
  MeasureControl,
  MoreControls,
  OpponentControls,
  RoundsControl,
} from "./controls.js";

interface Section {
  heading: string;
  /** Each with its place in the document. */
  blocks: { block: Block; index: number }[];
}

/** A document cut at its headings, with what comes before the first and the small print apart. */
function sectionsOf({ blocks }: Document) {
  const opening: Section = { heading: "", blocks: [] };
  const closing: Section = { heading: "", blocks: [] };
  const headed: Section[] = [];
  for (const [index, block] of blocks.entries()) {
    const isSmallPrint = block.type === "notes" || block.type === "notices";
    if (block.type === "heading") headed.push({ heading: block.text, blocks: [] });
    else (isSmallPrint ? closing : (headed.at(-1) ?? opening)).blocks.push({ block, index });
  }
  return { opening, headed, closing };
}

/** The answer, then the first picture, then the rest in folds. */
function Comparison({ document, ...actions }: FigureActions & { document: Document }) {
  const { opening, headed, closing } = sectionsOf(document);
  const pictured = headed.find(({ blocks }) => blocks.some(({ block }) => block.type === "grids"));
  const leads = opening.blocks.filter(({ block }) => block.type === "lead");
  const points = opening.blocks.filter(({ block }) => block.type !== "lead");
  const draw = (blocks: Section["blocks"]) =>
    blocks.map((placed) => <BlockView {...placed} level={2} isFolded {...actions} />);

  return (
    <div class="document">
      <div class="verdict">
        <h2 class={leads.length > 0 ? "verdict-title" : undefined}>{document.title}</h2>
        <div aria-live="polite">{draw(leads)}</div>
        <p class="soft small">{document.subtitle}</p>
      </div>
      {draw(pictured?.blocks ?? [])}
      {pictured && <p class="hint no-print">Pick a square for its odds and a worked attempt.</p>}
      <div class="document verdict-points">{draw(points)}</div>
      <div class="sections">
        {headed
          .filter((section) => section !== pictured)
          .map(({ heading, blocks }) => (
            <Fold key={heading} name={`comparison ${heading}`} summary={<h3>{heading}</h3>}>
              <div class="document">{draw(blocks)}</div>
            </Fold>
          ))}
      </div>
      {draw(closing.blocks)}
    </div>
  );
}

export function Comparing({ isAdjusting }: { isAdjusting: boolean }) {
  const request = compareRequest(view.value);
  const asked = withRoundsChecked(useAnswer("compare", request), view.value);
  const [chosen, setChosen] = useState<Chosen>();

  const { value } = asked;
  const measure = useMemo(() => <MeasureControl comparison={value?.data} />, [value]);
  // A keystroke draws nothing here until its answer comes.
  const shown = useMemo(() => {
    const onSave = figureSaver({ name: "compare", request });
    return value && <Comparison document={value.document} onSave={onSave} onChoose={setChosen} />;
  }, [value]);

  return (
    <>
      <div class={`controls no-print ${isAdjusting ? "" : "when-wide"}`}>
        <OpponentControls />
        {measure}
        {isAdjusting && (
          <>
            <AgainstControls />
            <MoreControls />
            <RoundsControl />
            <AxisControls />
            <GroupControl />
          </>
        )}
      </div>
      <Outcome asked={asked}>{shown}</Outcome>
      {chosen && (
        <CaseDialog
          chosen={chosen}
          isOfFight={typeof value?.data.rounds === "number"}
          onClose={() => setChosen(undefined)}
        />
      )}
    </>
  );
}
