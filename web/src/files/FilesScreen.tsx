import "./files.css";

import { useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { download } from "../controls/download.js";
import { FileButton } from "../controls/FileButton.js";
import { Icon, type IconName } from "../controls/Icon.js";
import { Menu, type MenuItem } from "../controls/Menu.js";
import { files, filesOfKind, setView, view, visit } from "../state/desk.js";
import type { FileKind } from "../state/names.js";
import { isUnsaved } from "../state/own.js";
import {
  copyBestiary,
  createBestiary,
  createEncounter,
  edit,
  openFiles,
  remove,
} from "./actions.js";
import { GamePicker } from "./GamePicker.js";
import { chosenFolder } from "./notes.js";
import { RenameDialog } from "./RenameDialog.js";

interface Shelf {
  kind: FileKind;
  title: string;
  icon: IconName;
  /** What such a file is for. */
  purpose: string;
  newLabel: string;
}

const SHELVES: Shelf[] = [
  {
    kind: "rules",
    title: "Rules",
    icon: "quill",
    purpose: "A house rule says only what differs from a game.",
    newLabel: "New house rule",
  },
  {
    kind: "encounter",
    title: "Encounters",
    icon: "skull",
    purpose: "Who turns, and the undead that they face.",
    newLabel: "New encounter",
  },
  {
    kind: "bestiary",
    title: "Bestiaries",
    icon: "table",
    purpose: "Your own monsters: a spreadsheet, JSON, YAML or notes.",
    newLabel: "New bestiary",
  },
];

function FileRow({ name, shelf }: { name: string; shelf: Shelf }) {
  const [isRenaming, setRenaming] = useState(false);
  const { rules, encounter, bestiaries } = view.value;
  const isOwn = !visit.value;

  const items: MenuItem[] = [{ label: "Rename", icon: "quill", run: () => setRenaming(true) }];
  if (shelf.kind === "encounter") {
    const run = () => setView({ bestiaries: [...bestiaries, name], encounter: "" });
    items.push({ label: "Read it as a bestiary", icon: "table", run });
  }
  items.push({ label: "Delete", icon: "bin", run: () => remove(name) });

  return (
    <li class="file">
      <button type="button" class="file-name" onClick={() => edit(name)}>
        <Icon name={shelf.icon} />
        <span>{name}</span>
      </button>
      {isOwn && isUnsaved(name) ? (
        <span class="tag bad">Not kept</span>
      ) : (
        [rules, encounter, ...bestiaries].includes(name) && <span class="tag">In use</span>
      )}
      <Button
        look="quiet"
        icon="download"
        label={`Download ${name}`}
        onClick={() => download(name, files.value.get(name) ?? "")}
      />
      {isOwn && <Menu icon="more" label={`More for ${name}`} items={items} />}
      {isRenaming && <RenameDialog name={name} onClose={() => setRenaming(false)} />}
    </li>
  );
}

export function FilesScreen() {
  const [isPicking, setPicking] = useState(false);
  const creators: Record<FileKind, () => void> = {
    rules: () => setPicking(true),
    encounter: createEncounter,
    bestiary: createBestiary,
  };

  return (
    <div class="page stack files">
      <div class="shelf-head">
        <div>
          <h1>{visit.value ? "The files that came with it" : "Your files"}</h1>
          <p class="soft">Only this browser has your work. Download what you would hate to lose.</p>
        </div>
        <FileButton look="primary" onChoose={(chosen) => void openFiles(chosen)}>
          Open files
        </FileButton>
      </div>
      {SHELVES.map((shelf) => (
        <section key={shelf.kind} class="card" aria-label={shelf.title}>
          <div class="shelf-head">
            <div>
              <h2>{shelf.title}</h2>
              <p class="soft small">{shelf.purpose}</p>
            </div>
            <Button icon="plus" label={shelf.newLabel} onClick={creators[shelf.kind]}>
              New
            </Button>
          </div>
          <ul class="file-list">
            {filesOfKind(shelf.kind).map((name) => (
              <FileRow key={name} name={name} shelf={shelf} />
            ))}
          </ul>
          {shelf.kind === "bestiary" && (
            <div class="row">
              <Button look="quiet" icon="table" onClick={() => void copyBestiary()}>
                Copy the game's monsters
              </Button>
              <FileButton
                look="quiet"
                isForFolder
                onChoose={(all) => void openFiles([chosenFolder(all)])}
              >
                Open a folder of notes
              </FileButton>
            </div>
          )}
        </section>
      ))}
      <p class="soft small when-hovering">You can also drop files anywhere on this page.</p>
      {isPicking && <GamePicker onClose={() => setPicking(false)} />}
    </div>
  );
}
