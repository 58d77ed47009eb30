import "./handout.css";

import { useMemo } from "preact/hooks";

import type { Document } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Menu } from "../controls/Menu.js";
import { Outcome } from "../controls/Outcome.js";
import { DocumentView, PrintedNotices } from "../document/DocumentView.js";
import { figureSaver, type Question, saveResult } from "../document/saving.js";
import { view } from "../state/desk.js";
import { handoutRequest } from "../state/requests.js";
import { useAnswer } from "../state/useAnswer.js";
import { OpponentControls } from "../weigh/controls.js";

/** The licence notices are folded away on a screen, and always printed. */
function Sheet({ document, question }: { document: Document; question: Question }) {
  return (
    <article class="sheet">
      <DocumentView document={document} level={1} onSave={figureSaver(question)} isFolded />
      <PrintedNotices blocks={document.blocks} />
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
