import type { TextLine } from "../../engine/index.js";
import { Message } from "../controls/Problems.js";

export function textOf({ indent, runs }: TextLine): string {
  return "  ".repeat(indent) + runs.map((run) => run.text).join("");
}

export function isAside({ runs }: TextLine): boolean {
  return runs.every((run) => run.tone === "faint");
}

export function Line({ line }: { line: TextLine }) {
  return (
    <span class={isAside(line) ? "line small" : "line"} style={{ "--indent": line.indent }}>
      {line.runs.map(({ tone, text }) => (
        <span class={`tone-${tone}`}>
          <Message text={text} />
        </span>
      ))}
    </span>
  );
}

export function Lines({ lines }: { lines: TextLine[] }) {
  return (
    <div class="lines">
      {lines.map((line) => (
        <Line line={line} />
      ))}
    </div>
  );
}
