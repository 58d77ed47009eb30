import "./share.css";

import { useEffect, useRef, useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { download } from "../controls/download.js";
import { Message } from "../controls/Problems.js";
import { rules } from "../state/desk.js";
import { stemOf } from "../state/names.js";
import { copyOfPage } from "../worker/page.js";
import { bundleOfDesk } from "./bundle.js";
import { pack } from "./packing.js";

/** Chat programs cut a message at about the first length, and browsers an address past the second. */
const LONG_LINK = 2000;
const LONGEST_LINK = 60_000;

interface Parcel {
  names: string[];
  packed: string;
}

/** The parcel, or why there is none. */
async function wrap(): Promise<Parcel | string> {
  const bundle = await bundleOfDesk();
  if (!bundle)
    return "The files that this rule needs could not be found. Download them from Files.";
  const packed = await pack(bundle);
  if (!packed) return "This is too large to share in one piece. Download it from Files instead.";
  return { names: [...bundle.files.keys()], packed };
}

function LinkWay({ packed }: { packed: string }) {
  const link = `${location.href.split("#")[0] ?? ""}#${packed}`;
  const field = useRef<HTMLInputElement>(null);
  const [report, setReport] = useState("");

  async function copy() {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(link);
      setReport("Copied.");
    } catch {
      setReport("The link is selected. Copy it from there.");
    }
  }

  if (link.length > LONGEST_LINK) return <p>This is too much for a link. Save it as a page.</p>;
  return (
    <>
      <p>It opens the rule and these results, to try and to change.</p>
      <div class="link-row">
        <input ref={field} class="input" aria-label="Link" readOnly value={link} />
        <Button look="primary" icon="link" onClick={() => void copy()}>
          Copy link
        </Button>
      </div>
      <p class="copied" role="status">
        {report}
      </p>
      {location.protocol === "file:" ? (
        <p class="caution">
          You opened Rebuke from a file, so this link works only on this device. For a friend, save
          a page.
        </p>
      ) : (
        link.length > LONG_LINK && (
          <p class="caution">Some chat programs cut a link this long. A saved page is safer.</p>
        )
      )}
    </>
  );
}

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const [parcel, setParcel] = useState<Parcel | string>("Packing it up…");
  useEffect(() => void wrap().then(setParcel), []);
  const stem = stemOf(rules.value);

  return (
    <Dialog title="Share this rule" onClose={onClose}>
      {typeof parcel === "string" ? (
        <p role="status">{parcel}</p>
      ) : (
        <>
          <div class="way">
            <h3>As a link</h3>
            <LinkWay packed={parcel.packed} />
          </div>
          <div class="way">
            <h3>As a page</h3>
            <p>One file that needs no internet. A player opens it, enters their level and rolls.</p>
            <Button
              icon="download"
              onClick={() =>
                download(`${stem}.html`, copyOfPage(parcel.packed, `${stem} · Rebuke`))
              }
            >
              Save as a page
            </Button>
          </div>
          <p class="soft small">
            Nothing is uploaded. Either one holds{" "}
            <Message text={parcel.names.map((name) => `\`${name}\`, `).join("")} />
            your settings, and none of your other files.
          </p>
        </>
      )}
    </Dialog>
  );
}
