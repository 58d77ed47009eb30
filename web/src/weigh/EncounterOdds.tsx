import { useMemo, useState } from "preact/hooks";

import type { Document } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Checkbox } from "../controls/fields.js";
import { DocumentView } from "../document/DocumentView.js";
import { isAside } from "../document/text.js";
import { view } from "../state/desk.js";
import { useAnswer } from "../state/useAnswer.js";
import { Outcome } from "./Outcome.js";
import { oddsRequest } from "./requests.js";
import { figureSaver } from "./saving.js";

/** Seeded, so that a saved figure is the one that was shown. */
const SAMPLE = { trials: 10_000, seed: 1 };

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

/** The odds of one attempt, in the encounter `file` or else the one that the controls give. */
export function EncounterOdds({ file }: { file?: string }) {
  const [isSampled, setSampled] = useState(false);
  const exact = oddsRequest({ ...view.value, encounter: file ?? view.value.encounter });
  const request = isSampled ? { ...exact, ...SAMPLE } : exact;
  const asked = useAnswer("odds", request);

  const { value, failure } = asked;
  const shown = useMemo(() => {
    const onSave = figureSaver({ name: "odds", request });
    return value && <DocumentView document={asidesLast(value.document)} onSave={onSave} isFolded />;
  }, [value]);

  const canSample = !isSampled && failure?.some(({ code }) => code === "too-much-work");
  const remedy = canSample && (
    <div class="row">
      <Button icon="die" onClick={() => setSampled(true)}>
        Estimate by rolling many attempts
      </Button>
    </div>
  );
  return (
    <>
      {isSampled && (
        <Checkbox label="Estimate by rolling many attempts" value onChange={setSampled} />
      )}
      <Outcome asked={asked} remedy={remedy}>
        {shown}
      </Outcome>
    </>
  );
}
