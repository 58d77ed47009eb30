// What the engine gives. Each report's `data` is what the command line prints as JSON.

import type { Document } from "./document.js";

/** A stretch of a file, or of something typed, in UTF-16 units. A line end counts as one. */
export interface Place {
  file: string;
  from: number;
  to: number;
  /** The line that it starts on, from 1. */
  line: number;
}

export interface Label {
  span: Place;
  /** The first line of what is there. */
  quote: string;
  text: string;
}

export interface Fix {
  span: Place;
  replacement: string;
  /** Whether this is surely what the author meant. */
  certain: boolean;
}

/** An error or a warning. The user's words are in backticks. */
export interface Diagnostic {
  code: string;
  severity: "error" | "warning";
  message: string;
  help: string | null;
  /** The places involved, the main one first. */
  labels: Label[];
  fix: Fix | null;
  /** The stat that the rules need of a caster who does not have it. */
  caster_lacks: string | null;
}

/** A result for programs and for people. */
export interface Report<Data> {
  data: Data;
  document: Document;
  diagnostics: Diagnostic[];
  /** The result in the format that `output` asked for. */
  text: string | null;
}

export interface TextFile {
  file: string;
  text: string;
}

/** A whole number is a number. Any other fraction is a string, so that it stays exact. */
export type Value = number | string | boolean | null;

/** A chance or an average. It is a string such as `7/20` if fractions were asked for. */
export type Figure = number | string;

export interface Checked {
  checked: { name: string; errors: number; warnings: number; examples: number; fixed: number }[];
}

export interface Game {
  /** What requests and `extends` call it. */
  name: string;
  title: string;
  /** What people may type to find it. These are for searching, and never for showing. */
  other_names: string[];
  about: string[];
  credits: string[];
  /** The default is first. */
  actions: string[];
}

export interface Monster {
  name: string;
  /** Its other names. */
  also: string[];
  file: string;
  usable: boolean;
  stats: Record<string, Value>;
}

export interface Snippet {
  language: string;
  file: string | null;
  text: string;
}

export interface Explanation {
  code: string;
  title: string;
  /** Paragraphs of Markdown. */
  explanation: string;
  wrong: Snippet[];
  right: Snippet[];
}

export interface Licence {
  title: string;
  files: string[];
  paragraphs: string[];
}

export interface Attempt {
  ruleset: string;
  action: string;
  caster: string;
  seed: number | null;
  assumed: string[];
  budgets: Record<string, Value>;
  afterwards: string[];
  undead: {
    name: string;
    label: string;
    outcome: string;
    rule: string | null;
    answers: { name: string; value: Value }[];
    damage: Value;
    working: string[];
  }[];
  /** Indices into `undead`, in the order that they were dealt with. */
  order: number[];
}

export interface Odds {
  ruleset: string;
  action: string;
  caster: string;
  method: "exact" | "sampled";
  assumed: string[];
  means: {
    affected: Figure;
    outcomes: Record<string, Figure>;
    hit_dice: Figure | null;
    damage: Figure | null;
    caster_damage?: Figure;
  };
  afterwards: Record<string, Figure>;
  /** The chance that the caster is left with each outcome. */
  caster_outcomes: Record<string, Figure>;
  undead: {
    name: string;
    outcomes: Record<string, Figure>;
    /** Given where it is not the sum of the outcomes but `unaffected`. */
    affected?: Figure;
    damage?: Figure;
    margins?: Record<string, number>;
  }[];
  /** The chance that each number of undead, from 0, is affected. */
  affected: Figure[];
  /** The same for each outcome. */
  counts: Record<string, Figure[]>;
  trials?: number;
  seed?: number;
  margins?: { confidence: number; affected: number[]; mean_affected: number };
}

/** Where a fight stands just after one round's actions. */
export interface RoundOdds {
  round: number;
  /** The chance that each number of undead, from 0, carries an outcome that counts. */
  affected: Figure[];
  /** The chance that all who are there do. */
  all: Figure;
  counts: Record<string, Figure[]>;
  means: { affected: Figure; outcomes: Record<string, Figure>; hit_dice: Figure | null };
  /** Each is a mean number of creatures. */
  groups: { name: string; present: Figure; affected: Figure; outcomes: Record<string, Figure> }[];
  /** The mean times that each has been taken so far. */
  actions: Record<string, Figure>;
  casters: { name: string; outcomes: Record<string, Figure>; stats: Record<string, Figure> }[];
  margins?: { confidence: number; affected: number[]; all: number; mean_affected: number };
}

export interface Forecast {
  ruleset: string;
  method: "exact" | "sampled";
  assumed: string[];
  trials?: number;
  seed?: number;
  rounds: RoundOdds[];
}

export type Cell =
  | { level: number; value: number; outcomes: Record<string, number>; trials?: number }
  | { level: number; value: null; gap: string; reason: string };

export interface Comparison {
  measure: string;
  varied: string | null;
  /** What `levels` are the values of: `level`, or a stat. */
  across: string;
  /** The action that was asked for, or the tactic in a fight. */
  action: string | null;
  rounds: number | null;
  levels: number[];
  assumed: string[];
  rulesets: {
    name: string;
    title: string;
    assumed: string[];
    mean: number | null;
    undead: {
      name: string;
      lowest: { affected: number | null; final: number | null };
      cells: Cell[];
    }[];
  }[];
  nearest?: string | null;
  /** For a pair of rule sets. */
  verdict?: string;
  changes?: {
    undead: string;
    level: number;
    shift: string;
    before: number | null;
    after: number | null;
  }[];
}

export interface Handout {
  ruleset: string;
  levels: number[];
  cards: { label: string; undead: { name: string; values: (Value | { gap: string })[] }[] }[];
  markdown: string;
}
