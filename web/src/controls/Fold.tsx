import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { Icon } from "./Icon.js";

interface FoldProps {
  summary: ComponentChildren;
  startsOpen?: boolean;
  /** With a name, it is as the user left it when it is next drawn. */
  name?: string;
  class?: string;
  children: ComponentChildren;
}

const left = new Map<string | undefined, boolean>();

/** A line that opens to show more. What is folded away is not drawn, and so costs nothing. */
export function Fold({ summary, startsOpen = false, name, children, ...rest }: FoldProps) {
  const [isOpen, setOpen] = useState(left.get(name) ?? startsOpen);
  return (
    <details
      class={`fold ${rest.class ?? ""}`}
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => {
        if (name !== undefined) left.set(name, open);
        setOpen(open);
      }}
    >
      <summary>
        <Icon name="down" />
        {summary}
      </summary>
      {isOpen && children}
    </details>
  );
}
