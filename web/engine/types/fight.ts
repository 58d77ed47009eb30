import type { Attempt, Report, Value } from "./results.js";

/** A roll or a choice that a fight is waiting for. */
export interface Question {
  /** All of it in a line: `Ghoul 2, Turn DC 15: your d20?`. */
  prompt: string;
  name: string;
  about: string | null;
  purpose: string | null;
  wants:
    | {
        kind: "roll";
        dice: string;
        least: number;
        most: number;
        /** How many faces the answer must list, as in `3+4`, if the rules ask about each die. */
        faces: number | null;
        /** Whether the answer may list several faces. */
        takes_faces: boolean;
      }
    | { kind: "choice"; options: Value[]; allowed: string; default: Value };
}

/** How a creature stands, or several that are alike. */
export interface Standing {
  name: string;
  /** What commands call each of them. */
  labels: string[];
  /** The stats that change in a fight. */
  stats: { name: string; value: Value }[];
  conditions: { outcome: string; by: string | null; details: string[] }[];
  is_gone: boolean;
}

export interface Described {
  name: string;
  description: string;
}

/** All that a screen needs to show a fight and to offer its commands. */
export interface FightView {
  title: string;
  round: number;
  casters: Standing[];
  undead: Standing[];
  /** How many undead there was no room for. */
  more: number;
  /** The kinds of undead in it, which `add` can bring more of. */
  kinds: string[];
  /** Each is taken with `do NAME as CASTER`. Those that happen by themselves are left out. */
  actions: Described[];
  /** The actions that can be aimed: `do NAME WHO`. */
  aimed: string[];
  /** The rules' own units of time. Each passes with `next UNIT`. */
  units: string[];
  /** Whether the rules ask who does an event: `attack WHO by WHO`. */
  asks_doer: boolean;
  /** Each is raised with `do NAME`, or `do NAME WHO`. */
  events: string[];
  /** What `mark` and `clear` take. */
  outcomes: Described[];
  /** Whether `damage` needs an amount. */
  has_hit_points: boolean;
  real_dice: boolean;
  /** The command that `undo` would take back. */
  undoes: string | null;
  /** The command that `redo` would carry out again. */
  redoes: string | null;
  question: Question | null;
  /** How many answers the waiting action has had. The answer `undo` takes back the last. */
  answers: number;
  seed: number;
}

/** What a command did to the log of the changes that stand, and at which place in it, from 0. */
export interface LogChange {
  kind: "made" | "undone" | "redone";
  place: number;
}

/** What came of a command or an answer, and the fight after it. */
export type Step = { view: FightView } & (
  | { kind: "done"; reply: Report<Attempt | Record<string, never>>; change: LogChange | null }
  | { kind: "asks"; question: Question }
  | { kind: "save"; file: string | null }
  | { kind: "quit" }
);

export interface Creature {
  name: string;
  label: string;
  stats: Record<string, Value>;
  conditions: Record<string, Record<string, Value>>;
}

/** Where a fight stands, as the command line gives it. */
export interface FightState {
  round: number;
  casters: Creature[];
  undead: Creature[];
  seed: number;
}
