// A fenced block, with the ways to try it. None of them touches the user's own files.

import { batch } from "@preact/signals";
import { useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { leaveFight } from "../play/current.js";
import { openExample } from "../state/desk.js";
import { arriveAt } from "../state/navigation.js";
import { type Sample, sampleOf } from "./fences.js";
import { Listing } from "./Listing.js";
import { Preview } from "./Preview.js";

function open(sample: Sample): void {
  if (sample.kind === "excerpt") openExample(new Map(), { rules: sample.game });
  if (sample.kind === "rules") {
    openExample(new Map([[sample.file, sample.text]]), { rules: sample.file });
  }
  if (sample.kind === "encounter") {
    const { file, text, game } = sample;
    batch(() => {
      leaveFight();
      const view = { rules: game, open: file, encounter: file, showsOdds: true };
      openExample(new Map([[file, text]]), view);
      arriveAt("play");
    });
  }
}

interface ExampleProps {
  /** The words after the fence. */
  fence: string;
  text: string;
  caption: string;
}

export function Example({ fence, text, caption }: ExampleProps) {
  const sample = sampleOf(fence, text, caption);
  const [isPreviewed, setPreviewed] = useState(false);
  const isRules = sample.kind === "rules" || sample.kind === "excerpt";
  const previewer = (label: string) => (
    <Button
      look="quiet"
      icon="down"
      aria-expanded={isPreviewed}
      onClick={() => setPreviewed(!isPreviewed)}
    >
      {label}
    </Button>
  );
  const opener = (label: string, icon: "quill" | "die" | "book") => (
    <Button look="quiet" icon={icon} onClick={() => open(sample)}>
      {label}
    </Button>
  );

  return (
    <div class={`example ${sample.kind === "terminal" ? "terminal" : ""}`}>
      {isRules ? (
        <Listing text={text} />
      ) : (
        <pre class="snippet" tabIndex={0}>
          {text}
        </pre>
      )}
      <div class="example-bar no-print">
        {sample.kind === "rules" && !sample.isWrong && previewer("Show its effect")}
        {sample.kind === "rules" && opener("Open in the editor", "quill")}
        {sample.kind === "encounter" && previewer("Show the odds")}
        {sample.kind === "encounter" && opener("Play it", "die")}
        {sample.kind === "excerpt" && sample.game && opener("Read the whole game", "book")}
      </div>
      {isPreviewed && "text" in sample && <Preview sample={sample} />}
    </div>
  );
}
