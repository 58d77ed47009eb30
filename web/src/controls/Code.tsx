import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";

import type { Highlight } from "../../engine/index.js";
import { engine } from "../state/engine.js";

/** The stretch of `text` between two offsets, in the colours of its `tokens`. */
export function coloured(text: string, tokens: Highlight[], from = 0, to = text.length) {
  const parts: ComponentChild[] = [];
  let done = from;
  for (const token of tokens) {
    if (token.from < done || token.to > to) continue;
    parts.push(text.slice(done, token.from));
    parts.push(<span class={`code-${token.class}`}>{text.slice(token.from, token.to)}</span>);
    done = token.to;
  }
  return [...parts, text.slice(done, to)];
}

/** The tokens of some rules. There are none until the engine has answered. */
export function useTokens(text: string): Highlight[] {
  const [known, setKnown] = useState({ text, tokens: [] as Highlight[] });
  useEffect(() => {
    void engine.ask("highlight", { text }).then((answer) => {
      if (answer.status === "done") setKnown({ text, tokens: answer.value });
    });
  }, [text]);
  return known.text === text ? known.tokens : [];
}

/** Lines of a rule file, to be read. */
export function Code({ text }: { text: string }) {
  return (
    <pre class="snippet" tabIndex={0}>
      {coloured(text, useTokens(text))}
    </pre>
  );
}
