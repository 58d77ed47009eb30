import { useMemo } from "preact/hooks";

import type { Document } from "../../engine/index.js";
import { Outcome } from "../controls/Outcome.js";
import { DocumentView } from "../document/DocumentView.js";
import { figureSaver } from "../document/saving.js";
import { isAside } from "../document/text.js";
import { view } from "../state/desk.js";
import { forecastRequest, oddsRequest, withRoundsChecked } from "../state/requests.js";
import { useAnswer } from "../state/useAnswer.js";

/** The charts matter more than what was assumed. Each block keeps its place, which saving goes by. */
function asidesLast(document: Document): Document {
  const asides = document.blocks.flatMap((block) =>
    block.type === "lines" ? block.lines.filter(isAside) : [],
  );
  const blocks = document.blocks.map((block) =>
    block.type === "lines"
      ? { ...block, lines: block.lines.filter((line) => !isAside(line)) }
      : block,
  );
  return { ...document, blocks: [...blocks, { type: "lines", lines: asides }] };
}

/** The odds of an attempt or a fight, in the encounter `file` or else the one that the controls give. */
export function EncounterOdds({ file }: { file?: string }) {
  const controls = { ...view.value, encounter: file ?? view.value.encounter };
  const fight = forecastRequest(controls);
  // Any sample has the same seed, so a saved figure is the one that was shown.
  const question = fight
    ? ({ name: "forecast", request: fight } as const)
    : ({ name: "odds", request: { ...oddsRequest(controls), or_sample: true } } as const);
  const answer = useAnswer(question.name, question.request);
  const asked = fight ? answer : withRoundsChecked(answer, controls);

  const { value } = asked;
  const shown = useMemo(() => {
    const onSave = figureSaver(question);
    return value && <DocumentView document={asidesLast(value.document)} onSave={onSave} isFolded />;
  }, [value]);
  return <Outcome asked={asked}>{shown}</Outcome>;
}
