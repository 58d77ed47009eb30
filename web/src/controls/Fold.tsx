import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { Icon } from "./Icon.js";

interface FoldProps {
  summary: ComponentChildren;
  startsOpen?: boolean;
  class?: string;
  children: ComponentChildren;
}

/** A line that opens to show more. What is folded away is not drawn, and so costs nothing. */
export function Fold({ summary, startsOpen = false, children, ...rest }: FoldProps) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details
      class={`fold ${rest.class ?? ""}`}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <Icon name="down" />
        {summary}
      </summary>
      {isOpen && children}
    </details>
  );
}
