//! Every limit on input. Each is far above what a table needs, and `docs/limits.md` lists them.

/// Bytes in a rule file.
pub const RULE_FILE_BYTES: usize = 1 << 20;
/// Bytes in an encounter or a bestiary.
pub const DATA_FILE_BYTES: usize = 16 << 20;
/// Levels of brackets in a formula, and of `extends` or `use`.
pub const NESTING: usize = 64;
/// Steps from the top of a formula to its deepest part, through every name that it uses.
pub const FORMULA_DEPTH: usize = 400;
/// Parts in all of a rule set's formulas, with each use of a function written out.
pub const FORMULA_PARTS: usize = 1_000_000;
/// Parts of formulas worked out in one attempt.
pub const ATTEMPT_WORK: u64 = 50_000_000;
/// Creatures in an encounter.
pub const CREATURES: usize = 10_000;
/// Casters in an encounter.
pub const CASTERS: usize = 100;
/// Bestiaries that an encounter names.
pub const BESTIARIES: usize = 32;
/// Bytes in a number as it is written.
pub const NUMBER_BYTES: usize = 100;
/// Bytes in a creature's name, or in a heading in a bestiary.
pub const NAME_BYTES: usize = 500;
/// Monsters in one bestiary, and other names for them.
pub const MONSTERS: usize = 100_000;
/// Columns in a bestiary, which is as many as a spreadsheet has.
pub const COLUMNS: usize = 16_384;
/// Cells that are not blank in one bestiary.
pub const CELLS: usize = 2_000_000;
/// Dice in one roll.
pub const DICE: u32 = 200;
/// Sides on a die.
pub const SIDES: u32 = 1_000;
/// Ways in which the dice of one roll can fall, if the rules ask about each die.
pub const HANDS: i64 = 1_000_000_000;
/// Rounds, or days, in one unit of time.
pub const TICKS: i64 = 1_000_000_000;
/// Outcomes that one rule gives at once.
pub const AT_ONCE: usize = 7;
/// Outcomes in a rule set.
pub const OUTCOMES: usize = 200;
/// Actions in a rule set.
pub const ACTIONS: usize = 200;
/// Lines in all of a rule set's actions.
pub const ACTION_LINES: usize = 10_000;
/// Stats in a rule set.
pub const STATS: usize = 2_000;
/// Different codes in a rule set's tables.
pub const CODES: usize = 2_000;
/// Items in any short list: cards, the files that one file names, changes to one name, a function's
/// values, a stat's spellings, an outcome's lines, and the parts of a table's heading.
pub const PARTS: usize = 100;
/// Rows, and columns, in a table.
pub const TABLE_KEYS: usize = 2_000;
/// Work on exact odds, in steps of about one multiplication.
pub const ODDS_WORK: u64 = 3_000_000_000;
/// Bytes that exact odds may hold, by their own count.
pub const ODDS_BYTES: u64 = 280 << 20;
/// Values in one list of levels, of Hit Dice, or for `--vary`.
pub const SWEEP: usize = 100;
/// Rule sets in a comparison.
pub const CONTENDERS: usize = 100;
/// Cells in a comparison: its rule sets, times its undead, times its levels.
pub const GRID_CELLS: usize = 50_000;
/// Work on the exact odds of all its cells together.
pub const GRID_WORK: u64 = 4 * ODDS_WORK;
/// Trials in one sample.
pub const TRIALS: u64 = 10_000_000_000;
/// Ways in which the sizes of random groups can fall, for the odds of one attempt.
pub const LINEUPS: usize = 10_000;
/// Rounds in the odds of a fight.
pub const ROUNDS: u64 = 1_000;
/// Steps in a plan. An action or an event is one, and a round that passes is two.
pub const PLAN_STEPS: u64 = 4_000;
/// Work on the exact odds of a fight, past which they are sampled.
pub const FIGHT_WORK: u64 = ODDS_WORK / 3;
/// The memory for the odds of a fight. Its many small lists take up to a quarter more than is counted.
pub const FIGHT_BYTES: u64 = 200 << 20;
/// Trials that stand in for exact odds that are too much work.
pub const FALLBACK_TRIALS: u64 = 100_000;
