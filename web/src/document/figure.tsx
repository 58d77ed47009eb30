// What tables, grids and charts have in common.

import { useState } from "preact/hooks";

import type { Case, Fill, KeyEntry, Output, Square } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { TextField } from "../controls/fields.js";
import { Menu } from "../controls/Menu.js";

export type Part = NonNullable<Output["part"]>;
export type SaveFormat = "png" | "svg" | "csv" | "markdown";

/** A square of a grid that was chosen. */
export interface Chosen {
  square: Square;
  case: Case;
  /** For a square that shows a change, the same attempt under the other rules. */
  before?: Case;
}

export interface FigureActions {
  /** With this, each figure has a menu for saving it. */
  onSave?: (part: Part, format: SaveFormat, title: string) => void;
  /** With this, the squares of a grid can be chosen. */
  onChoose?: (chosen: Chosen) => void;
}

const FORMATS = {
  table: ["csv", "markdown"],
  grid: ["png", "svg", "csv", "markdown"],
  chart: ["png", "svg"],
} satisfies Record<string, SaveFormat[]>;

const LABELS: Record<SaveFormat, string> = {
  png: "Picture (PNG)",
  svg: "Drawing (SVG)",
  csv: "Spreadsheet (CSV)",
  markdown: "Text table (Markdown)",
};

interface HeadProps extends FigureActions {
  title: string;
  part: Part;
  kind: keyof typeof FORMATS;
}

function TitleDialog({ title, part, onSave, onClose }: HeadProps & { onClose: () => void }) {
  const [own, setOwn] = useState("");
  const save = (format: SaveFormat) => {
    onSave?.({ ...part, title: own.trim() || undefined }, format, own.trim() || title);
    onClose();
  };
  return (
    <Dialog title="A picture with your title" onClose={onClose}>
      <TextField label="Title" value={own} onChange={setOwn} autofocus />
      <div class="button-group even">
        {FORMATS.chart.map((format) => (
          <Button key={format} icon="download" onClick={() => save(format)}>
            {LABELS[format]}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

export function FigureHead(props: HeadProps) {
  const { title, part, kind, onSave } = props;
  const [isTitling, setTitling] = useState(false);
  // A chart draws its own title.
  const shown = kind === "chart" ? "" : title;
  if (!shown && !onSave) return null;
  const item = (format: SaveFormat) => ({
    label: LABELS[format],
    run: () => onSave?.(part, format, title),
  });
  const titling =
    kind === "table" ? [] : [{ label: "With your title…", run: () => setTitling(true) }];
  return (
    <figcaption class={`figure-head ${shown ? "" : "bare"}`}>
      <span>{shown}</span>
      {onSave && (
        <Menu
          icon="download"
          label={`Save ${title || `this ${kind}`}`}
          items={[...FORMATS[kind].map(item), ...titling]}
        />
      )}
      {isTitling && <TitleDialog {...props} onClose={() => setTitling(false)} />}
    </figcaption>
  );
}

/** The palest shade, so that a small figure still shows against none. */
const FAINTEST = 0.2;
const SERIES = 8;

function mixed(colour: string, share: number): string | undefined {
  if (share === 0) return undefined;
  const strength = Math.round(100 * (FAINTEST + (1 - FAINTEST) * Math.min(1, share)));
  return `color-mix(in oklab, var(--${colour}) ${strength}%, var(--surface))`;
}

/** A square's background, in the theme's colours. An empty square has none. */
export function shade(fill: Fill): string | undefined {
  switch (fill.type) {
    case "amount":
      return mixed("amount", fill.value);
    case "change":
      return mixed(fill.value > 0 ? "rise" : "fall", Math.abs(fill.value));
    case "gap":
      return "var(--hatching)";
    case "shares": {
      let top = 100 * (1 - fill.shares.reduce((sum, share) => sum + share, 0));
      const stops = [`var(--empty) 0 ${top.toFixed(1)}%`];
      for (const [series, share] of fill.shares.entries()) {
        top += 100 * share;
        stops.push(`var(--outcome-${series % SERIES}) 0 ${top.toFixed(1)}%`);
      }
      return `linear-gradient(${stops.join(", ")})`;
    }
  }
}

/** A drawing by the engine, which has escaped every word in it. */
export function Drawing({ svg }: { svg: string }) {
  return <span class="drawing" dangerouslySetInnerHTML={{ __html: svg }} />;
}

/** What the colours mean. With `isDrawn`, they are exactly those of the engine's drawings. */
export function Legend({ entries, isDrawn }: { entries: KeyEntry[]; isDrawn?: boolean }) {
  if (entries.length === 0) return null;
  return (
    <ul class="legend" aria-label="Key">
      {entries.map(({ swatch, svg, meaning }) => (
        <li>
          {isDrawn || swatch.type === "line" ? (
            <Drawing svg={svg} />
          ) : swatch.type === "flag" ? (
            <span class="swatch flagged" />
          ) : (
            <span class="swatch" style={{ background: shade(swatch.fill) }} />
          )}
          {meaning}
        </li>
      ))}
    </ul>
  );
}
