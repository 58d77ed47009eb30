// A result as people read it. All its text is plain, but for each `svg`, which rebuke draws.

export interface Document {
  /** It may be empty, as may the subtitle. */
  title: string;
  subtitle: string;
  blocks: Block[];
}

export type Block =
  /** A `lead` is the answer, in a sentence that stands out. */
  | { type: "heading" | "lead" | "paragraph"; text: string }
  | { type: "steps"; items: string[] }
  | { type: "list"; items: { opening: string; text: string }[] }
  /** Small print. A screen can fold `notices` away. */
  | { type: "notes" | "notices"; items: string[] }
  /** The columns of `code` matter. */
  | { type: "lines" | "code"; lines: TextLine[] }
  /** How a result came about. A small screen can open each item on a tap. */
  | { type: "working"; items: { summary: TextLine; lines: TextLine[] }[] }
  | ({ type: "table" } & Table)
  | { type: "grids"; grids: Grid[]; key: KeyEntry[] }
  | { type: "charts"; charts: Chart[]; key: KeyEntry[] };

export interface TextLine {
  /** In steps of two columns. */
  indent: number;
  runs: { tone: Tone; text: string }[];
}

export type Tone = "plain" | "strong" | "faint" | "good" | "marked";

/** The first cell of each row names it. */
export interface Table {
  caption: string;
  columns: { heading: string; is_figures: boolean }[];
  /** `bar` is the length, from 0 to 1, of a bar that goes after the text. */
  rows: { text: string; marked: boolean; bar?: number }[][];
}

/** A table of shaded figures. */
export interface Grid {
  title: string;
  /** A `difference` is the measure under the grid's rules, less the measure `before`. */
  subject: { type: "difference"; before: Case } | { type: "amounts" } | { type: "shares" };
  /** What the columns are, such as `Level`. */
  across: string;
  columns: { label: string; case: Case }[];
  rows: { label: string; case: Case; squares: Square[] }[];
  case: Case;
}

export interface Square {
  /** The figure in a few characters, or the mark for a gap. */
  brief: string;
  /** The figure with its unit, or a gap in a few words. */
  full: string;
  /** Where it is: `Ghoul, level 3`. */
  place: string;
  /** The figure in full, or for a change the two that it lies between. */
  figures: string[];
  /** What else is known. */
  others: string[];
  fill: Fill;
  flagged: boolean;
}

export type Fill =
  /** From 0 to 1. */
  | { type: "amount"; value: number }
  /** From -1 to 1. */
  | { type: "change"; value: number }
  /** Each series' share of the square. */
  | { type: "shares"; shares: number[] }
  | { type: "gap" };

/**
 * The attempt that a square is about. Its grid, row and column each give some of the fields, and no
 * two give the same one. With neither `undead` nor `file`, no request can say it.
 */
export interface Case {
  rules?: string;
  settings?: string[];
  action?: string;
  choices?: string[];
  bestiaries?: string[];
  /** The caster but for the level. */
  caster?: string;
  level?: number;
  undead?: string;
  /** The encounter file that has the undead. */
  file?: string;
}

export interface Chart {
  title: string;
  width: number;
  height: number;
  svg: string;
}

export interface KeyEntry {
  swatch: { type: "square"; fill: Fill } | { type: "flag" } | { type: "line"; series: number };
  /** A sample of it, as charts draw it. */
  svg: string;
  meaning: string;
}
