import "./handout.css";

import { useMemo } from "preact/hooks";

import type { Document } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Menu } from "../controls/Menu.js";
import { BlockView, DocumentView } from "../document/DocumentView.js";
import { view } from "../state/desk.js";
import { useAnswer } from "../state/useAnswer.js";
import { OpponentControls } from "../weigh/controls.js";
import { Outcome } from "../weigh/Outcome.js";
import { handoutRequest } from "../weigh/requests.js";
import { figureSaver, type Question, saveResult } from "../weigh/saving.js";

/** The licence notices are folded away on a screen, and always printed. */
function Sheet({ document, question }: { document: Document; question: Question }) {
  return (
    <article class="sheet">
      <DocumentView document={document} level={1} onSave={figureSaver(question)} isFolded />
      <div class="printed-notices">
        {document.blocks.map(
          (block, index) =>
            block.type === "notices" && <BlockView block={block} index={index} level={1} />,
        )}
      </div>
    </article>
  );
}

/** The sheet for the players. */
export function Handout() {
  const request = handoutRequest(view.value);
  const asked = useAnswer("handout", request);
  const { value, failure } = asked;
  const question: Question = { name: "handout", request };
  const sheet = useMemo(
    () => value && <Sheet document={value.document} question={question} />,
    [value],
  );
  const isReady = value !== undefined && failure === undefined;

  const saveAs = (format: "html" | "markdown") => () =>
    void saveResult(question, format, "handout");
  return (
    <div class="page handout">
      {!value && <h1 class="unseen">Handout</h1>}
      <div class="handout-bar no-print">
        <div class="handout-controls">
          <OpponentControls />
        </div>
        <div class="row">
          <Menu
            look="plain"
            icon="download"
            disabled={!isReady}
            items={[
              { label: "Web page (HTML)", run: saveAs("html") },
              { label: "Text (Markdown)", run: saveAs("markdown") },
            ]}
          >
            Save
          </Menu>
          <Button look="primary" icon="print" disabled={!isReady} onClick={() => print()}>
            Print
          </Button>
        </div>
      </div>
      <Outcome asked={asked}>{sheet}</Outcome>
    </div>
  );
}
