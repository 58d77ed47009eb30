//! A higher level that does worse than a lower one, in the first action, against a lone creature.

use rustc_hash::FxHashSet;

use super::DiceWarning;
use super::sample::Sample;
use super::space::{Attribute, EncounterSpace};
use crate::base::{Code, Diagnostic, Number, Shows, Value, list, percent};
use crate::compile::{CHANGING, Cell, ExprId, ExprKind, Op, OutcomeId, Reads, Rule, UNAFFECTED};
use crate::engine::odds::Precedent;
use crate::engine::odds::lone::chances;
use crate::syntax::ast::Duration;

/// A few Hit Dice are tried at every level. If a table tells creatures apart, the others are tried
/// wherever it goes from one cell to the next in a new way.
const MOST_HIT_DICE: i64 = 12;
const FEW_HIT_DICE: [i64; 3] = [1, 3, 7];
/// Chances that differ by less are the same.
const ROUNDING: f64 = 1e-9;

/// One level against one creature.
struct Bout<'a> {
    sample: Sample<'a>,
    level: Value,
    /// By outcome.
    chances: Vec<f64>,
}

impl Bout<'_> {
    fn chance(&self, outcomes: &[OutcomeId]) -> f64 {
        outcomes.iter().map(|&outcome| self.chances[outcome]).sum()
    }

    fn beats(&self, other: &Self, outcomes: &[OutcomeId]) -> bool {
        self.chance(outcomes) > other.chance(outcomes) + ROUNDING
    }
}

/// There is no answer if the level plays no part, or the fuel runs out.
pub fn check(space: &mut EncounterSpace) -> Option<Vec<DiceWarning>> {
    let ruleset = space.ruleset;
    let action = ruleset.actions.first()?;
    let [level, hd] = [ruleset.known.level, ruleset.known.hd].map(|stat| {
        let stat = stat?;
        space.attributes.get_index_of(&Attribute::Stat(ruleset.stats[stat].owner, stat))
    });
    let decisive = action.rules.iter().flat_map(Rule::deciding);
    let formulas: Vec<ExprId> = decisive.chain([action.targets]).collect();
    let level = *space.read_by(&formulas)?.get(&level?)?;
    let mut lookups = ruleset.parts(formulas.iter().copied());
    lookups.retain(|&part| matches!(ruleset.exprs[part].kind, ExprKind::Apply(Op::Lookup(_))));
    let targeted = space.prover.targeted(action);
    let usual = space.most_usual(action, targeted);
    let ladders = ladders(space, &usual, [level, hd?], &lookups)?;
    let steps = || ladders.iter().flat_map(|ladder| ladder.array_windows());
    let all = vec![UNAFFECTED];
    // An outcome that only ever grows rarer while others grow likelier is a mishap, not a success.
    let mut rising: Vec<OutcomeId> = OutcomeId::below(ruleset.outcomes.len()).skip(1).collect();
    rising.retain(|&id| steps().any(|[lower, higher]| higher.beats(lower, &[id])));
    let mut fatal = rising.clone();
    fatal.retain(|&id| ruleset.outcomes[id].lasts == Some(Duration::Final));

    let mut findings: Vec<DiceWarning> = Vec::new();
    for [lower, higher] in steps() {
        let affects_fewer =
            lower.beats(higher, &all) && (rising.is_empty() || lower.beats(higher, &rising));
        let (outcomes, ends) = if affects_fewer {
            (&all, "affected".to_owned())
        } else if lower.beats(higher, &fatal) {
            (&fatal, list(fatal.iter().map(|&id| ruleset.outcomes[id].name), "or"))
        } else {
            continue;
        };
        let differing = lookups.iter().find_map(|&lookup| {
            let cells = cell_read(space, lookup, lower).zip(cell_read(space, lookup, higher));
            cells.filter(|(before, after)| before.value != after.value)
        });
        let [before, after] = [lower, higher].map(|bout| percent(bout.chance(outcomes)));
        let [low, high] = [lower.level, higher.level];
        let message = format!("level {high} does worse than level {low} against the same creature");
        let mut problem = Diagnostic::warning(Code::HigherLevelWorse, message)
            .help("look for a mistyped number, or a `+` that should be `-`");
        if let Some((lower_cell, higher_cell)) = differing {
            problem = problem
                .at(&higher_cell.span, format!("{ends} {after} of the time at level {high}"))
                .at(&lower_cell.span, format!("but {before} at level {low}"));
        } else {
            let label =
                format!("{ends} {before} of the time at level {low}, but {after} at level {high}");
            problem = problem.at(&action.span, label);
        }
        problem.reproduction = Some(space.reproduction(Shows::Odds, &higher.sample).into());
        if findings.iter().all(|earlier| earlier.problem.span() != problem.span()) {
            findings.push(DiceWarning::new(problem, formulas.clone()));
        }
        // A table can have a few slips, but a formula that is wrong is wrong everywhere.
        if differing.is_none() || findings.len() == 3 {
            break;
        }
    }
    Some(findings)
}

/// For each creature that is tried, its bouts from the lowest level up.
fn ladders<'a>(
    space: &mut EncounterSpace,
    usual: &Sample<'a>,
    [level, hd]: [usize; 2],
    lookups: &[ExprId],
) -> Option<Vec<Vec<Bout<'a>>>> {
    let exprs = &space.ruleset.exprs;
    let mut by_creature = lookups.to_vec();
    by_creature.retain(|&lookup| exprs[lookup].reads.has(Reads::UNDEAD));
    let is_foreseen = by_creature.iter().all(|&lookup| !exprs[lookup].reads.has(CHANGING));
    let mut levels: Vec<usize> = (0..space.attributes[level].len()).collect();
    levels.sort_by_key(|&index| space.attributes[level][index]);
    let is_among_few = |dice: &Number| FEW_HIT_DICE.map(Number::whole).contains(dice);
    let all = space.attributes[hd].iter().enumerate();
    let mut creatures: Vec<_> =
        all.filter_map(|(at, dice)| Some((at, (*dice)?.as_number()?))).collect();
    creatures.retain(|(_, dice)| {
        is_among_few(dice) || (!by_creature.is_empty() && *dice <= Number::whole(MOST_HIT_DICE))
    });
    creatures.sort_by_key(|(_, dice)| !is_among_few(dice));

    let (mut ladders, mut met) = (Vec::new(), FxHashSet::default());
    for (index, dice) in creatures {
        let samples: Vec<_> =
            levels.iter().map(|&at| usual.with(hd, index).with(level, at)).collect();
        let mut is_tried = vec![is_among_few(&dice) || !is_foreseen; samples.len()];
        for &lookup in by_creature.iter().filter(|_| is_foreseen) {
            let cells: Vec<_> = samples.iter().map(|it| space.evaluate(it, lookup)).collect();
            for (at, &[lower, higher]) in cells.array_windows().enumerate() {
                if lower != higher && met.insert((lookup, lower, higher)) {
                    is_tried[at..=at + 1].fill(true);
                }
            }
        }
        let samples =
            samples.into_iter().zip(is_tried).filter_map(|(it, is_tried)| is_tried.then_some(it));
        ladders.push((index, ladder(space, samples, level)?));
    }
    ladders.sort_by_key(|(index, _)| *index);
    Some(ladders.into_iter().map(|(_, ladder)| ladder).collect())
}

/// The bouts of those `samples` that can make the attempt.
fn ladder<'a>(
    space: &mut EncounterSpace,
    samples: impl Iterator<Item = Sample<'a>>,
    level: usize,
) -> Option<Vec<Bout<'a>>> {
    let (mut bouts, mut precedent) = (Vec::new(), Precedent::NONE);
    for (tried, sample) in samples.enumerate() {
        let found = space.try_out(&sample, |it| chances(it, sample.action, &mut precedent))?;
        match found.zip(space.attributes[level][sample.undead[0][level]]) {
            Some((chances, level)) => bouts.push(Bout { sample, level, chances }),
            // Either the table has ended, or this creature is not on it.
            None if !bouts.is_empty() || tried == 5 => break,
            None => {}
        }
    }
    Some(bouts)
}

/// The cell that a look-up comes to in a bout, if that is known before the dice.
fn cell_read<'a>(space: &mut EncounterSpace<'a>, lookup: ExprId, bout: &Bout) -> Option<&'a Cell> {
    let lookup = &space.ruleset.exprs[lookup];
    let ExprKind::Apply(Op::Lookup(table)) = lookup.kind else { return None };
    let table = &space.ruleset.tables[table];
    let mut place = [0, 0];
    for (axis, &key) in lookup.args.iter().enumerate() {
        place[axis] = table.axes[axis].find(space.evaluate(&bout.sample, key)?)?;
    }
    Some(&table.cells[place[0]][place[1]])
}
