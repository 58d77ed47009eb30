import { useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { Message } from "../controls/Problems.js";
import { gistOf, Result } from "../document/Result.js";
import type { Entry } from "./entries.js";

const ENTRIES_AT_A_TIME = 30;

/** An entry in a line. One that only shows something, or says nothing, goes by its command. */
export function headline({ document, line }: Entry): string {
  return gistOf(document)[0] ?? line;
}

function LogEntry({ entry }: { entry: Entry }) {
  if (entry.isUndone) {
    return (
      <li class="entry soft small">
        Taken back:{" "}
        <s>
          <Message text={headline(entry)} />
        </s>
      </li>
    );
  }
  const isMute = gistOf(entry.document).length === 0;
  return (
    <li class={`entry ${entry.deed ? "deed" : ""}`}>
      {entry.deed && (
        <p class="overline">
          Round {entry.round} · {entry.deed}
        </p>
      )}
      {!entry.deed && isMute && <code class="soft">{entry.line}</code>}
      <Result document={entry.document} isOpen={isMute} />
    </li>
  );
}

/** The newest entry comes first. */
export function Log({ log }: { log: Entry[] }) {
  const [most, setMost] = useState(ENTRIES_AT_A_TIME);
  if (log.length === 0) {
    return <p class="soft small">Nothing yet. Take an action, or choose a creature.</p>;
  }
  return (
    <>
      <ol class="log" reversed>
        {log
          .slice(-most)
          .reverse()
          .map((entry) => (
            <LogEntry key={entry.index} entry={entry} />
          ))}
      </ol>
      {log.length > most && (
        <Button look="quiet" icon="down" onClick={() => setMost(most + ENTRIES_AT_A_TIME)}>
          Show earlier
        </Button>
      )}
    </>
  );
}
