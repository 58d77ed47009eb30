import "./reader.css";

import { Button } from "../controls/Button.js";
import { Icon } from "../controls/Icon.js";
import { Problems } from "../controls/Problems.js";
import { DocumentView } from "../document/DocumentView.js";
import { files, rules, view } from "../state/desk.js";
import { goTo } from "../state/navigation.js";
import { useAnswer } from "../state/useAnswer.js";
import { handoutRequest } from "../weigh/requests.js";
import { TryIt } from "./TryIt.js";

/** What a saved page opens on, with no header. The desk has the page's rules, files and view. */
export function Reader() {
  const sheet = useAnswer("handout", handoutRequest(view.value));
  const isBroken = sheet.failure?.some(({ labels }) => files.value.has(labels[0]?.span.file ?? ""));
  const { title = "", subtitle = "", blocks = [] } = sheet.value?.document ?? {};
  // What the rule is comes before the reader's turn, and its details after.
  const opening = blocks.findIndex(({ type }) => type !== "paragraph" && type !== "lead");
  const split = opening < 0 ? blocks.length : opening;
  const notices = blocks.filter(({ type }) => type === "notices");

  return (
    <div class="reader">
      <div class="reader-head">
        <p class="reader-kind">
          <Icon name="die" />A rule for turning undead
        </p>
        <DocumentView
          level={1}
          document={{
            title: title || (sheet.isPending ? "" : rules.value),
            subtitle,
            blocks: blocks.slice(0, split),
          }}
        />
        {sheet.failure && <Problems diagnostics={sheet.failure} />}
      </div>
      {!isBroken && <TryIt />}
      <article class="reader-sheet" aria-label="The rule">
        <DocumentView
          level={1}
          document={{ title: "", subtitle: "", blocks: blocks.slice(split) }}
          isFolded
        />
        <div class="printed-notices">
          <DocumentView document={{ title: "", subtitle: "", blocks: notices }} />
        </div>
      </article>
      <div class="reader-foot no-print">
        <p class="soft small">
          Made with Rebuke. This page holds the whole workbench, and sends nothing anywhere.
        </p>
        <div class="row">
          <Button icon="quill" onClick={() => goTo("write")}>
            Open in the workbench
          </Button>
          <Button look="quiet" icon="print" onClick={() => print()}>
            Print
          </Button>
          <Button look="quiet" icon="info" onClick={() => goTo("about")}>
            Licences
          </Button>
        </div>
      </div>
    </div>
  );
}
