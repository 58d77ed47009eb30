import { useLayoutEffect, useState } from "preact/hooks";

import { openFiles } from "./actions.js";
import { dropped } from "./notes.js";

/** Takes files that are dropped anywhere on the page, the editor included. */
export function DropZone() {
  const [isOver, setOver] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const listen = (type: "dragover" | "dragleave" | "drop", hear: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        hear(event);
      };
      addEventListener(type, listener, { capture: true, signal: listening.signal });
    };
    listen("dragover", () => setOver(true));
    listen("dragleave", (event) => setOver(event.relatedTarget !== null));
    listen("drop", (event) => {
      setOver(false);
      if (event.dataTransfer) void dropped(event.dataTransfer).then(openFiles);
    });
    return () => listening.abort();
  }, []);

  if (!isOver) return null;
  return (
    <div class="drop-zone">
      <p>Drop rules, encounters or bestiaries to open them</p>
    </div>
  );
}
