// What an editor asks about a rule file. Offsets are in UTF-16 units, as JavaScript counts.

import type { Diagnostic, Label, Place } from "./results.js";

/** What sort of thing a name or a word stands for. */
export type Category =
  | "formula"
  | "roll"
  | "budget"
  | "choice"
  | "stat"
  | "outcome"
  | "table"
  | "action"
  | "rule"
  | "example"
  | "function"
  | "value"
  | "keyword"
  | "file";

export interface Highlight {
  from: number;
  to: number;
  /** A `number` is exactly one number with its sign, so another can take its place. */
  class:
    | "keyword"
    | "name"
    | "number"
    | "dice"
    | "text"
    | "comment"
    | "operator"
    | "punctuation"
    | "cell";
}

/** A problem as an editor shows it. */
export interface Problem {
  diagnostic: Diagnostic;
  /** What to underline. For a problem in another file, the `extends` or `use` that leads there. */
  span: Place;
  /** The message, the label and the help, on a line each. */
  text: string;
  related: Label[];
  /** What the diagnostic's fix does. The fix may be for another file, which its `span` names. */
  fix_title: string | null;
}

export interface Hover {
  span: Place;
  category: Category;
  /** Its declaration, then each change. */
  statements: { text: string; comment: string | null; file: string | null }[];
  /** For a roll, its range and mean in sentences. */
  figures: string | null;
}

export interface Completions {
  /** The part of a word that has been typed, which an item replaces. */
  typed: Place;
  items: { label: string; category: Category; detail: string | null; comment: string | null }[];
}

/** A statement of the file. */
export interface Heading {
  name: string;
  /** The words before its name, such as `change roll`. */
  keywords: string;
  category: Category;
  span: Place;
  name_span: Place;
  children: Heading[];
}

/** Something that the file gets from those that it builds on. */
export interface Inherited {
  name: string;
  category: Category;
  /** The action, if it is a line of one. */
  action: string | null;
  /** The latest statement about it outside the file. */
  span: Place;
  /** That statement. */
  text: string;
  comment: string | null;
  /** Lines that take it over when added to the file, unless the file already changes it. */
  change: string | null;
}
