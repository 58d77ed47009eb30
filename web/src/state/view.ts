// What is open, and how the controls are set. Links and storage hold this, so fields keep their names.

import { isObject, isText } from "./storage.js";

const LONGEST_TEXT = 2000;

/** An empty text leaves the choice to the engine. */
export interface View {
  /** The rules in use: a file, or a shipped game. */
  rules: string;
  /** The encounter or bestiary that is in the editor in their place. */
  open: string;
  /** The user's bestiaries that are in use. */
  bestiaries: string[];
  action: string;
  /** Whether the results are the odds of one encounter, and not a comparison. */
  showsOdds: boolean;
  /** How many rounds of a fight are followed, and the action for when the first has no target. */
  rounds: string;
  orElse: string;

  // The comparison. The handout shares the first three.
  caster: string;
  levels: string;
  undead: string;
  /** Whether the undead are met all at once. */
  asGroup: boolean;
  measure: string;
  /** A stat and its values, to run across in place of the level. */
  across: string;
  /** A stat of the undead that must be the level. */
  matching: string;
  /** The rules to compare with, in place of the parent. */
  against: string;

  // The one encounter: a file, or else a caster and some undead.
  encounter: string;
  oddsCaster: string;
  oddsUndead: string;
  /** A fight's commands with `;` between them, to follow in place of `rounds`. */
  plan: string;
}

export const PLAIN_VIEW: View = {
  rules: "",
  open: "",
  bestiaries: [],
  action: "",
  showsOdds: false,
  rounds: "",
  orElse: "",
  caster: "",
  levels: "",
  undead: "",
  asGroup: false,
  measure: "",
  across: "",
  matching: "",
  against: "",
  encounter: "",
  oddsCaster: "level 3, wisdom 16, charisma 14",
  oddsUndead: "4 skeletons, 2 ghouls",
  plan: "",
};

function isLike(plain: unknown, value: unknown): boolean {
  if (Array.isArray(plain)) return Array.isArray(value) && value.every((item) => isLike("", item));
  if (isText(value) && value.length > LONGEST_TEXT) return false;
  return typeof value === typeof plain;
}

/** A view from anyone's data. A field that is missing or of the wrong type is left plain. */
export function readView(data: unknown): View {
  const given = isObject(data) ? data : {};
  const fields = Object.entries(PLAIN_VIEW).filter(([key, plain]) => isLike(plain, given[key]));
  return { ...PLAIN_VIEW, ...Object.fromEntries(fields.map(([key]) => [key, given[key]])) };
}

/** The view with each file that it names called what `rename` gives. */
export function renamedIn(view: View, rename: (name: string) => string): View {
  return {
    ...view,
    rules: rename(view.rules),
    open: rename(view.open),
    bestiaries: view.bestiaries.map(rename),
    against: rename(view.against),
    encounter: rename(view.encounter),
  };
}
