import { redo, undo } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import { useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { download } from "../controls/download.js";
import { Menu, type MenuItem } from "../controls/Menu.js";
import { GamePicker } from "../files/GamePicker.js";
import { files, rules, showFile } from "../state/desk.js";
import type { FileKind } from "../state/names.js";
import { tidy } from "./editor/edits.js";

interface FileBarProps {
  file: string;
  text: string;
  kind: FileKind;
  editor: EditorView;
}

/** Showing a file draws the bar anew, and someone on a keyboard is still choosing. */
function choose(name: string): void {
  showFile(name);
  if (!matchMedia("(pointer: fine)").matches) return;
  setTimeout(() => document.querySelector<HTMLElement>(".file-choice")?.focus());
}

export function FileBar({ file, text, kind, editor }: FileBarProps) {
  const [isPicking, setPicking] = useState(false);
  const isOwn = (name: string) => files.value.has(name);
  const names = [...new Set([rules.value, ...files.value.keys()])].sort();

  const items: MenuItem[] = [];
  if (isOwn(file)) {
    if (kind === "rules") items.push({ label: "Tidy", icon: "tidy", run: () => void tidy(editor) });
    items.push({ label: "Undo", icon: "undo", run: () => undo(editor) });
    items.push({ label: "Redo", icon: "redo", run: () => redo(editor) });
  }
  const saved = isOwn(file) ? file : `${file}.turn`;
  items.push({ label: "Download", icon: "download", run: () => download(saved, text) });

  return (
    <div class="pane-bar">
      <select
        class="file-choice"
        aria-label="File"
        value={file}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {names.map((name) => (
          <option key={name} value={name}>
            {isOwn(name) ? name : `${name} (read only)`}
          </option>
        ))}
      </select>
      <Button class="start" icon="plus" onClick={() => setPicking(true)}>
        Pick a game
      </Button>
      <Menu icon="more" label="More for this file" items={items} />
      {isPicking && <GamePicker onClose={() => setPicking(false)} />}
    </div>
  );
}
