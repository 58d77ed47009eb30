import { type ComponentChildren, render } from "preact";

import type { Diagnostic } from "../../engine/index.js";
import { files } from "../state/desk.js";
import { Icon } from "./Icon.js";
import { capitalised } from "./words.js";

const MOST_SHOWN = 20;

/** A message, with the words that it has in backticks set as code. */
export function Message({ text }: { text: string }) {
  const parts = text.split(/`([^`]+)`/);
  return <>{parts.map((part, at) => (at % 2 === 1 ? <code class="quoted">{part}</code> : part))}</>;
}

/** A {@link Message} for the editor's tooltips, which take only nodes. */
export function messageNode(text: string): HTMLElement {
  const node = document.createElement("span");
  render(<Message text={text} />, node);
  return node;
}

interface ProblemsProps {
  diagnostics: Diagnostic[];
  /** Buttons for the problem at this index. They take the place of the line that says where it is. */
  actions?: (index: number) => ComponentChildren;
}

/** Errors and warnings, in the engine's own words. */
export function Problems({ diagnostics, actions }: ProblemsProps) {
  if (diagnostics.length === 0) return null;
  const unshown = diagnostics.length - MOST_SHOWN;
  return (
    <ul class="problems">
      {diagnostics.slice(0, MOST_SHOWN).map(({ severity, message, help, labels }, index) => {
        const place = labels[0]?.span;
        return (
          <li class={`problem ${severity}`}>
            <Icon name="warning" />
            <p class="problem-message">
              <Message text={capitalised(message)} />
              <span class="unseen"> ({severity})</span>
            </p>
            {help?.split("\n").map((line) => (
              <p>
                <Message text={capitalised(line)} />
              </p>
            ))}
            {actions && <div class="row">{actions(index)}</div>}
            {!actions && place && files.value.has(place.file) && (
              <p class="soft small">
                {place.file}, line {place.line}
              </p>
            )}
          </li>
        );
      })}
      {unshown > 0 && <li class="soft small">And {unshown} more.</li>}
    </ul>
  );
}
