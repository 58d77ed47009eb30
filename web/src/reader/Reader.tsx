import "./reader.css";

import { useState } from "preact/hooks";

import type { Block, Document } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Icon } from "../controls/Icon.js";
import { Problems } from "../controls/Problems.js";
import { DocumentView, PrintedNotices } from "../document/DocumentView.js";
import { files, rules, view } from "../state/desk.js";
import { goTo } from "../state/navigation.js";
import { handoutRequest } from "../state/requests.js";
import { useAnswer } from "../state/useAnswer.js";
import { TryIt } from "./TryIt.js";

/** How many blocks say what the rule is. They come before the reader's turn, and the rest after. */
function openingOf(blocks: Block[]): number {
  const opening = blocks.findIndex(({ type }) => type !== "paragraph" && type !== "lead");
  return opening < 0 ? blocks.length : opening;
}

function Rule({ sheet, subtitle = "" }: { sheet?: Document; subtitle?: string }) {
  const blocks = sheet?.blocks ?? [];
  return (
    <article class="reader-sheet" aria-label="The rule">
      <DocumentView
        level={1}
        document={{ title: "", subtitle, blocks: blocks.slice(openingOf(blocks)) }}
        isFolded
      />
      <PrintedNotices blocks={blocks} />
    </article>
  );
}

/** The rule, worked out for the reader's character. */
function OwnRule({ caster, usual }: { caster: string; usual?: Document }) {
  const request = handoutRequest({ ...view.value, caster, levels: "" });
  const { value, failure } = useAnswer("handout", request);
  const own = failure ? undefined : value?.document;
  return <Rule sheet={own ?? usual} subtitle={own?.subtitle} />;
}

/** What a saved page opens on, with no header. The desk has the page's rules, files and view. */
export function Reader() {
  const sheet = useAnswer("handout", handoutRequest(view.value));
  const isBroken = sheet.failure?.some(({ labels }) => files.value.has(labels[0]?.span.file ?? ""));
  const { title = "", subtitle = "", blocks = [] } = sheet.value?.document ?? {};
  const [caster, setCaster] = useState<string>();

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
            blocks: blocks.slice(0, openingOf(blocks)),
          }}
        />
        {sheet.failure && <Problems diagnostics={sheet.failure} />}
      </div>
      {!isBroken && <TryIt onCaster={setCaster} />}
      {caster === undefined ? (
        <Rule sheet={sheet.value?.document} />
      ) : (
        <OwnRule caster={caster} usual={sheet.value?.document} />
      )}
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
