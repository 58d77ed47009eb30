// What an example comes to, right under it. It is worked out apart from the user's files.

import { useEffect, useState } from "preact/hooks";

import type { Block, Comparison, Odds, Report } from "../../engine/index.js";
import { Problems } from "../controls/Problems.js";
import { DocumentView } from "../document/DocumentView.js";
import { type Answer, Client } from "../worker/client.js";
import type { Sample } from "./fences.js";

type Runnable = Extract<Sample, { kind: "rules" | "encounter" }>;

async function workOut(sample: Runnable): Promise<Answer<Report<Comparison | Odds>>> {
  const { file, text } = sample;
  const client = new Client();
  client.put(file, text);
  const answer = await (sample.kind === "rules"
    ? client.ask("compare", { rules: [file], opponents: { levels: "1-10" } })
    : client.ask("odds", { rules: { name: sample.game }, sides: { file } }));
  client.close();
  return answer;
}

/** The answer and the first picture. The rest is in the editor. */
function briefly(blocks: Block[]): Block[] {
  const picture =
    blocks.find(({ type }) => type === "grids") ?? blocks.find(({ type }) => type === "table");
  return blocks.filter((block) => block.type === "lead" || block === picture);
}

export function Preview({ sample }: { sample: Runnable }) {
  const [answer, setAnswer] = useState<Answer<Report<Comparison | Odds>>>();
  useEffect(() => void workOut(sample).then(setAnswer), []);
  const data = answer?.status === "done" ? answer.value.data : undefined;
  const isUnchanged = data && "changes" in data && data.changes?.length === 0;
  return (
    <div class="example-preview">
      {!answer && <p class="soft">Working it out…</p>}
      {answer?.status === "failed" && <Problems diagnostics={answer.diagnostics} />}
      {answer?.status === "done" && !isUnchanged && (
        <DocumentView
          document={{ ...answer.value.document, blocks: briefly(answer.value.document.blocks) }}
          isUntitled
        />
      )}
      {isUnchanged && (
        <p class="soft">
          This changes no chance of affecting a lone creature close by, which is all that is tried
          here. To see it at work, open it in the editor and try other undead, or play a fight under
          it.
        </p>
      )}
    </div>
  );
}
