import { useEffect, useRef, useState } from "preact/hooks";

import { Button, type ButtonProps } from "./Button.js";
import type { IconName } from "./Icon.js";

export interface MenuItem {
  label: string;
  icon?: IconName;
  run: () => void;
}

/** A button that opens a short list of others. */
export function Menu({ items, ...button }: ButtonProps & { items: MenuItem[] }) {
  const [isOpen, setOpen] = useState(false);
  const menu = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!isOpen) return;
    const closeIfOutside = (event: Event) => {
      if (!menu.current?.contains(event.target as Node)) setOpen(false);
    };
    const listening = new AbortController();
    addEventListener("pointerdown", closeIfOutside, listening);
    addEventListener("focusin", closeIfOutside, listening);
    menu.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
    return () => listening.abort();
  }, [isOpen]);

  function close() {
    setOpen(false);
    menu.current?.querySelector("button")?.focus();
  }

  return (
    <div
      ref={menu}
      class="menu no-print"
      onKeyDown={(event) => {
        if (event.key !== "Escape" || !isOpen) return;
        event.preventDefault();
        close();
      }}
    >
      <Button look="quiet" {...button} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)} />
      {isOpen && (
        <div class="menu-items">
          {items.map(({ label, icon, run }) => (
            <Button
              key={label}
              look="quiet"
              icon={icon}
              onClick={() => {
                close();
                run();
              }}
            >
              {label}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
