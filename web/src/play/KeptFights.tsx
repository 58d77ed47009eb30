import { useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { download } from "../controls/download.js";
import { Menu } from "../controls/Menu.js";
import { notify } from "../state/notices.js";
import { awaited } from "./current.js";
import { DownloadSheet } from "./DownloadSheet.js";
import {
  discardRecord,
  type FightRecord,
  keepRecord,
  records,
  unreadableRecords,
} from "./records.js";

function when({ playedAt }: FightRecord): string {
  return new Date(playedAt).toLocaleString(undefined, {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
}

function remove(record: FightRecord): void {
  discardRecord(record.id);
  notify({
    text: "The fight is deleted.",
    action: { label: "Undo", run: () => keepRecord(record) },
  });
}

/** The fights that can be taken up again, the latest first. */
export function KeptFights() {
  const [downloading, setDownloading] = useState<FightRecord>();
  const kept = [...records.value.values()].sort((a, b) => b.playedAt - a.playedAt);
  if (kept.length + unreadableRecords.value.size === 0) return null;
  return (
    <section class="kept" aria-label="Your fights">
      <h2>Your fights</h2>
      <ul class="shelf">
        {kept.map((record) => (
          <li key={record.id}>
            <p>
              <b>{record.summary}</b>
              <span class="soft small">
                {record.title} · {when(record)}
              </span>
            </p>
            <Button label={`Go on: ${record.summary}`} onClick={() => (awaited.value = record)}>
              Go on
            </Button>
            <Menu
              icon="more"
              label={`More for ${record.summary}`}
              items={[
                { label: "Download", icon: "download", run: () => setDownloading(record) },
                { label: "Delete", icon: "bin", run: () => remove(record) },
              ]}
            />
          </li>
        ))}
        {[...unreadableRecords.value].map(([id, raw]) => (
          <li key={id}>
            <p>
              <b>A fight that cannot be read</b>
              <span class="soft small">It is damaged, or from a newer Rebuke.</span>
            </p>
            <Button
              icon="download"
              label="Download what is there"
              onClick={() => download("fight.txt", raw)}
            />
            <Button look="quiet" icon="bin" label="Discard it" onClick={() => discardRecord(id)} />
          </li>
        ))}
      </ul>
      {downloading && (
        <DownloadSheet record={downloading} onClose={() => setDownloading(undefined)} />
      )}
    </section>
  );
}
