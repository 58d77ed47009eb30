import type { Case } from "./document.js";
import type { Completions, Heading, Highlight, Hover, Inherited, Problem } from "./editor.js";
import type { FightState, FightView, Step } from "./fight.js";
import type {
  CheckRequest,
  CompareRequest,
  FightRequest,
  ForecastRequest,
  HandoutRequest,
  OddsRequest,
  Output,
  Rules,
  RunRequest,
  Sides,
} from "./requests.js";
import type {
  Attempt,
  Checked,
  Comparison,
  Diagnostic,
  Explanation,
  Forecast,
  Game,
  Handout,
  Licence,
  Monster,
  Odds,
  Place,
  Report,
  TextFile,
} from "./results.js";

interface Call<Request, Result> {
  request: Request;
  result: Result;
}

type Reporting<Request, Data> = Call<Request & { output?: Output }, Report<Data>>;

/** An offset in one of the user's rule files, or in a shipped game. */
interface Cursor {
  file: string;
  offset: number;
}

/** Quick questions about a rule file, which is checked once for all of them. */
export interface EditorCalls {
  highlight: Call<{ text: string }, Highlight[]>;
  /** `runnable` says whether the rules compiled. */
  problems: Call<{ file: string }, { runnable: boolean; problems: Problem[] }>;
  hover: Call<Cursor, Hover | null>;
  complete: Call<Cursor, Completions>;
  definition: Call<Cursor, Place | null>;
  outline: Call<{ file: string }, Heading[]>;
  /** What the file inherits, with the text of each file that those statements are in. */
  inherited: Call<{ file: string }, { definitions: Inherited[]; files: TextFile[] }>;
  /** The tidy text, or `null` if the file is tidy. */
  format: Call<{ file: string }, string | null>;
  /** Rows from a spreadsheet or a web page as a table's rows, or `null` for any other text. */
  pasted_table: Call<{ text: string }, string | null>;
}

export interface WorkspaceCalls {
  /** The text of a file that was opened. It is not put in the workspace. */
  decode: Call<{ file: string; bytes: Uint8Array }, string>;
  /** The text of a folder as one bestiary, from its Markdown notes that have a `statblock`. */
  join_notes: Call<{ folder: string; notes: { file: string; bytes: Uint8Array }[] }, string>;
  /** The most bytes that a file of this name may have. */
  size_limit: Call<{ file: string }, number>;
  /** `edits` are the mended files, for the caller to keep. */
  check: Call<CheckRequest & { output?: Output }, Report<Checked> & { edits: TextFile[] }>;
  games: Reporting<object, { rulesets: Game[] }>;
  /** The main file of a rule set, shipped or not. */
  rule_file: Call<{ name: string }, TextFile>;
  /** The names of the user's files that these rules and sides read, mistakes or no. */
  needs: Call<{ rules?: Rules; sides?: Sides }, string[]>;
  /** A rule set as one file, with each variant's changes put in. */
  show: Reporting<{ rules: Rules }, { text: string }>;
  explain: Reporting<{ code: string }, Explanation>;
  licences: Reporting<object, { licences: Licence[] }>;
  bestiary: Reporting<{ rules: Rules; bestiaries?: string[] }, { monsters: Monster[] }>;
  /** The commented text of a new file. */
  new_house_rule: Call<{ file: string; parent: string }, string>;
  new_encounter: Call<{ file: string }, string>;
  run: Reporting<RunRequest, Attempt>;
  odds: Reporting<OddsRequest, Odds>;
  forecast: Reporting<ForecastRequest, Forecast>;
  /** For a square of a grid, whose case is `{ ...grid.case, ...row.case, ...column.case }`. */
  case_odds: Reporting<{ case: Case }, Odds>;
  case_run: Reporting<{ case: Case; seed: number }, Attempt>;
  compare: Reporting<CompareRequest, Comparison>;
  handout: Reporting<HandoutRequest, Handout>;
}

/** An engine has one fight at a time. A call that fails leaves the fight as it was. */
export interface FightCalls {
  /** Starts a fight, or takes up a saved one. */
  fight: Call<FightRequest, { view: FightView; diagnostics: Diagnostic[] }>;
  /** One line, such as `turn`, `attack Ghoul 1` or `undo`. */
  command: Call<{ line: string; output?: Output }, Step>;
  /** A blank leaves a roll to the seed, and a choice to its default. */
  answer: Call<{ line: string; output?: Output }, Step>;
  /** Calls off the action that is waiting for an answer. */
  call_off: Call<object, FightView>;
  view: Call<object, FightView>;
  status: Reporting<object, FightState>;
  /** The words that its commands can have. */
  vocabulary: Call<object, { verbs: string[]; names: string[] }>;
  /** The text of a file of this name that takes the fight up again. */
  saved: Call<{ file: string }, string>;
}

export interface Calls extends EditorCalls, WorkspaceCalls, FightCalls {}

export type CallName = keyof Calls;
export type RequestOf<Name extends CallName> = Calls[Name]["request"];
export type ResultOf<Name extends CallName> = Calls[Name]["result"];
