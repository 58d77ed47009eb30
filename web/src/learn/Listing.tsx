import { coloured, useTokens } from "../controls/Code.js";

/** Rules in the core's colours. A long line wraps under itself, unless it is a row of a table. */
export function Listing({ text }: { text: string }) {
  const tokens = useTokens(text);
  const lines = [...text.matchAll(/^( *)(.*)$/gm)];
  return (
    <pre class="snippet" tabIndex={0}>
      {lines.map(({ 0: line, 1: indent = "", 2: rest = "", index }) => (
        <span
          class={`listing-line ${rest.startsWith("|") ? "" : "wrapping"}`}
          style={{ "--hang": `${indent.length + 4}ch` }}
        >
          {coloured(text, tokens, index, index + line.length)}
          {"\n"}
        </span>
      ))}
    </pre>
  );
}
