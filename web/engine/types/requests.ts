// What the engine is asked. Each text is as a person would type it.

/** A rule set, with any last changes to it. */
export interface Rules {
  /** A file, if it has a folder or ends in `.turn`. Otherwise a shipped game, such as `ua`. */
  name: string;
  /** Each is `NAME=FORMULA`, and changes one definition as a house rule would. */
  settings?: string[];
}

/** Who is in an encounter. */
export interface Sides {
  /** An encounter file. */
  file?: string;
  /** In place of the file's casters: `level 3, cha 12`. */
  casters?: string[];
  /** In place of the file's undead: `3 ghouls at 10, ghast at 20`. */
  undead?: string[];
  /** Files of the user's own monsters. */
  bestiaries?: string[];
}

/** Who does what, with any dice and choices that are known. */
export interface Act {
  action?: string;
  /** The caster's name. */
  caster?: string;
  /** The targets, where the rules let the player name them: `Wight, ghouls`. */
  picks?: string;
  /** Such as `check=12,6`. */
  rolls?: string[];
  /** Such as `press=hold`. */
  choices?: string[];
}

export interface CheckRequest {
  /** The names of rule sets. */
  rules: string[];
  /** Each is checked against each rule set. */
  encounters?: string[];
  settings?: string[];
  /** Whether to mend the mistakes that can be mended in only one way. */
  fix?: boolean;
  deny_warnings?: boolean;
}

export interface RunRequest {
  rules: Rules;
  sides: Sides;
  /** The acting caster's level, in place of the one in `sides`. */
  level?: number;
  attempt?: Act;
  /** The dice follow from this whole number. */
  seed?: number;
}

export interface OddsRequest extends RunRequest {
  /** Whether exact odds are fractions. */
  fractions?: boolean;
  /** Sample this many random attempts, and give no exact odds. */
  trials?: number;
  /** Whether to sample exact odds that are too much work, and not refuse them. */
  or_sample?: boolean;
}

/** It has one of `rounds`, `plan` and `script`. Odds that are too much work are sampled. */
export interface ForecastRequest extends Omit<OddsRequest, "or_sample"> {
  /** With this, the action can be several, as in `concentrate, turn`. */
  rounds?: number;
  /** A file of a fight's commands. */
  plan?: string;
  /** The text of such a file. */
  script?: string;
}

/** Who meets whom in a comparison or on a handout. */
export interface Opponents {
  /** The caster's levels: `1-10`, or `1, 5, 9`. */
  levels?: string;
  /** The caster's other stats: `paladin, cha 16`. */
  caster?: string;
  /** Creatures to take one at a time: `ghoul, wight`. */
  undead?: string[];
  /** Plain creatures of these Hit Dice: `1-12`. */
  hd?: string;
  /** Stats for all the undead: `turn resistance 2`. */
  with?: string;
  bestiaries?: string[];
}

export interface CompareRequest {
  /** The names of rule sets. A variant on its own is compared with its parent. */
  rules: string[];
  settings?: string[];
  /** Values to try for one definition: `range=30,60`, or `dc=original + -3..3`. */
  vary?: string;
  /** Whether to leave out a lone variant's parent. */
  alone?: boolean;
  opponents?: Opponents;
  /** Groups to try whole: `3 ghouls at 10, ghast at 20`. */
  groups?: string[];
  /** Encounter files to try whole. */
  encounters?: string[];
  /** The rounds of a fight to follow, in place of one attempt. */
  rounds?: number;
  /** A stat to run across in place of the level, with its values: `charisma=8-18`. */
  across?: string;
  /** A stat of the undead, such as `cr`, that must be the caster's level. */
  matching?: string;
  /** `affected`, `all`, an outcome, a sum of outcomes, or an average such as `creatures`. */
  measure?: string;
  /** A figure such as `50%`. The result names the rule set whose average is nearest to it. */
  target?: string;
  attempt?: Act;
}

export interface HandoutRequest {
  rules: Rules;
  opponents?: Opponents;
  attempt?: Act;
}

export interface FightRequest {
  /** Without them, the rules are those that the saved fight in `sides.file` names. */
  rules?: Rules;
  sides: Sides;
  /** The acting caster's level, in place of the one in `sides`. */
  level?: number;
  /** Dice and choices for the first action. */
  first?: Act;
  /** Whether to ask for each roll. */
  real_dice?: boolean;
  /** The seed of its dice, whatever it was saved with. */
  seed?: number;
  /** The seed for a fight that has none. */
  fresh_seed?: number;
}

export type Format =
  "markdown" | "html" | "svg" | "csv" | "json" | { terminal: { width: number; colour: boolean } };

/** How to give a report. */
export interface Output {
  /** How much its document holds. The default, `page`, is everything. */
  detail?: "text" | "picture" | "page";
  /** Also write it out, as its `text`. */
  format?: Format;
  /** Write out only this block of its document, or only one of the block's grids or charts. */
  part?: { block: number; item?: number; title?: string };
}
