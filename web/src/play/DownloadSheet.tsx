import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { download } from "../controls/download.js";
import type { FightRecord } from "./records.js";

/** The fight as it stands, and the files that it names, as they were when it began. */
export function DownloadSheet({ record, onClose }: { record: FightRecord; onClose: () => void }) {
  const { saved, request } = record;
  if (!saved) {
    return (
      <Dialog title="Download the fight" onClose={onClose}>
        <p>This fight cannot be written as a file that would open again. It may be too large.</p>
      </Dialog>
    );
  }
  const named = record.files.filter(({ file }) => file !== request.sides.file);
  const folder = saved.file.slice(0, saved.file.lastIndexOf("/") + 1);
  const isBeside = (file: string) => file.startsWith(folder) && !file.includes("/", folder.length);
  const areTogether = named.every(({ file }) => isBeside(file));
  const shown = (file: string) => (areTogether ? file.slice(folder.length) : file);

  return (
    <Dialog title="Download the fight" onClose={onClose}>
      <p>
        {named.length === 0
          ? "This file holds the fight as it stands."
          : "The first file holds the fight as it stands, and it needs the rest."}
        {named.length > 0 && (areTogether ? " Keep them in one folder." : " Keep these folders.")}
      </p>
      <ul class="shelf">
        {[saved, ...named].map(({ file, text }, at) => (
          <li key={file}>
            <code>{shown(file)}</code>
            <Button
              look={at === 0 ? "primary" : "plain"}
              icon="download"
              label={`Download ${shown(file)}`}
              onClick={() => download(file, text)}
            >
              Download
            </Button>
          </li>
        ))}
      </ul>
      <p class="soft small">
        To go on with it, start a fight <b>From a file</b>, or in a terminal type{" "}
        <code class="quoted">rebuke play {shown(saved.file)}</code>.
      </p>
    </Dialog>
  );
}
