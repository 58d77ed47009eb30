import type { EditorView } from "@codemirror/view";
import { useMemo, useState } from "preact/hooks";

import type { Category, Inherited, ResultOf, TextFile } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { coloured, useTokens } from "../controls/Code.js";
import { Fold } from "../controls/Fold.js";
import { Message } from "../controls/Problems.js";
import { useAnswer } from "../state/useAnswer.js";
import { append } from "./editor/edits.js";

const PAUSE_MS = 250;
/** More than any game has, and few enough to draw without holding up typing. */
const MOST_IN_GROUP = 100;

/** What a house rule most often changes comes first. */
const GROUPS: { title: string; categories: Category[] }[] = [
  { title: "Dice", categories: ["roll"] },
  { title: "Numbers and formulas", categories: ["formula", "budget", "choice"] },
  { title: "Tables", categories: ["table"] },
  { title: "Steps of an action", categories: ["rule"] },
  { title: "Outcomes", categories: ["outcome"] },
  { title: "Stats", categories: ["stat"] },
];

interface DefinitionsProps {
  source: TextFile;
  definitions: Inherited[];
  editor: EditorView;
}

/** Some definitions that are all from one file. */
function Definitions({ source, definitions, editor }: DefinitionsProps) {
  const text = source.text.replaceAll("\r\n", "\n");
  const tokens = useTokens(text);
  return definitions.map(({ name, action, span, comment, change }) => (
    <li class="definition">
      <div>
        {(comment ?? action) && (
          <p class="soft small">
            {action && <b>{action}: </b>}
            <Message text={comment ?? ""} />
          </p>
        )}
        <pre tabIndex={text.slice(span.from, span.to).includes("|") ? 0 : undefined}>
          {coloured(text, tokens, span.from, span.to)}
        </pre>
      </div>
      {change === null ? (
        <span class="changed">Changed</span>
      ) : (
        <Button
          label={`Change ${name}${action ? ` of ${action}` : ""}`}
          onClick={() => append(editor, change)}
        >
          Change
        </Button>
      )}
    </li>
  ));
}

function groupsOf(inherited: ResultOf<"inherited">, search: string, editor: EditorView) {
  const words = search.toLowerCase().split(/\s+/);
  const found = inherited.definitions.filter(({ text, comment }) =>
    words.every((word) => `${text} ${comment ?? ""}`.toLowerCase().includes(word)),
  );
  if (found.length === 0) return <p class="soft">Nothing has those words.</p>;
  // The game's own file comes before those that it shares with others.
  const order = inherited.definitions.filter(({ action }) => !action).map(({ span }) => span.file);
  const sources = inherited.files.toSorted(
    (a, b) => order.lastIndexOf(b.file) - order.lastIndexOf(a.file),
  );
  return GROUPS.map(({ title, categories }) => {
    const members = found.filter(({ category }) => categories.includes(category));
    if (members.length === 0) return null;
    return (
      <div key={title}>
        <h2>{title}</h2>
        <ul>
          {sources.map((source) => {
            const own = members
              .slice(0, MOST_IN_GROUP)
              .filter(({ span }) => span.file === source.file);
            if (own.length === 0) return null;
            return (
              <Definitions key={source.file} source={source} definitions={own} editor={editor} />
            );
          })}
        </ul>
        {members.length > MOST_IN_GROUP && <p class="soft small">Search to find the rest.</p>}
      </div>
    );
  });
}

function Inheritance({ file, editor }: { file: string; editor: EditorView }) {
  const [search, setSearch] = useState("");
  const inherited = useAnswer("inherited", { file }, PAUSE_MS).value;
  // It is drawn again only when it differs.
  const content = useMemo(() => JSON.stringify(inherited), [inherited]);
  const groups = useMemo(() => inherited && groupsOf(inherited, search, editor), [content, search]);
  return (
    <div class="inheritance">
      <input
        class="input"
        type="search"
        aria-label="Search the rules it builds on"
        placeholder="Search"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <div class="definitions">{groups}</div>
    </div>
  );
}

/** The rules that a file builds on, each with a button that takes it over. */
export function Parent(props: { file: string; editor: EditorView }) {
  return (
    <Fold
      name="parent"
      class="parent"
      summary={<span class="parent-title">The rules it builds on</span>}
      startsOpen={matchMedia("(min-width: 900px) and (min-height: 640px)").matches}
    >
      <Inheritance {...props} />
    </Fold>
  );
}
