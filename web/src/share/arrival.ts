// Opens what a link or a saved page has brought.

import { batch } from "@preact/signals";

import { endVisit, startVisit, visit } from "../state/desk.js";
import { arriveAt, hasComeHome, rememberedScreen } from "../state/navigation.js";
import { notify } from "../state/notices.js";
import { carriedData } from "../worker/page.js";
import { type Refusal, unpack } from "./packing.js";

const REASONS: Record<Refusal, string> = {
  damaged: "is damaged or was cut short. Ask for it to be sent again.",
  "too-large": "holds more than the workbench will open.",
  newer: "was made by a newer Rebuke. Open it in the latest version.",
};

let latest: string | undefined;

async function open(source: "link" | "page", packed: string): Promise<void> {
  latest = packed;
  const bundle = await unpack(packed);
  if (latest !== packed) return;
  if (typeof bundle === "string") {
    const text = `This ${source} ${REASONS[bundle]} Your own work is untouched.`;
    notify({ text, isTrouble: true });
    return;
  }
  batch(() => {
    startVisit({ ...bundle, source });
    arriveAt(rememberedScreen() ?? (source === "page" ? "reader" : "write"));
  });
}

async function followFragment(): Promise<void> {
  if (location.hash !== "") await open("link", location.hash.slice(1));
  else if (visit.peek()?.source === "link") endVisit();
}

/** Opens the rule in the address or in the page itself, and any that the address is changed to. */
export async function receiveShared(): Promise<void> {
  addEventListener("hashchange", () => void followFragment());
  const carried = carriedData();
  if (carried !== undefined && location.hash === "" && !hasComeHome()) await open("page", carried);
  else await followFragment();
}
