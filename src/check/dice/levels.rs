//! A higher level that does worse than a lower one, in the first action, against a lone creature.

use super::DiceWarning;
use super::sample::Sample;
use super::space::{Attribute, EncounterSpace};
use crate::base::{Code, Diagnostic, Number, Shows, Value, list, percent};
use crate::compile::{Cell, ExprId, ExprKind, Op, OutcomeId, Reads, UNAFFECTED};
use crate::engine::odds::lone::chances;
use crate::syntax::ast::Duration;

/// The Hit Dice that are tried: each if a table tells creatures apart, and otherwise a few.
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
    let decisive = action.rules.iter().flat_map(crate::compile::Rule::deciding);
    let formulas: Vec<ExprId> = decisive.chain([action.targets]).collect();
    let level = *space.read_by(&formulas)?.get(&level?)?;
    let mut lookups = ruleset.parts(formulas.iter().copied());
    lookups.retain(|&part| matches!(ruleset.exprs[part].kind, ExprKind::Apply(Op::Lookup(_))));
    let by_table = lookups.iter().any(|&lookup| ruleset.exprs[lookup].reads.has(Reads::UNDEAD));
    let targeted = space.prover.targeted(action);
    let usual = space.most_usual(action, targeted);
    let mut ladders = Vec::new();
    for (index, dice) in space.attributes[hd?].clone().into_iter().enumerate() {
        let Some(Value::Number(dice)) = dice else { continue };
        let is_among_few = FEW_HIT_DICE.map(Number::whole).contains(&dice);
        if is_among_few || (by_table && dice <= Number::whole(MOST_HIT_DICE)) {
            ladders.push(ladder(space, &usual.with(hd?, index), level)?);
        }
    }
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

/// Each level that can make the attempt against one creature, in order.
fn ladder<'a>(
    space: &mut EncounterSpace,
    sample: &Sample<'a>,
    level: usize,
) -> Option<Vec<Bout<'a>>> {
    let mut bouts = Vec::new();
    for index in 0..space.attributes[level].len() {
        let sample = sample.with(level, index);
        let found = space.try_out(&sample, |simplifier| chances(simplifier, sample.action))?;
        match found.zip(space.attributes[level][index]) {
            Some((chances, level)) => bouts.push(Bout { sample, level, chances }),
            // Either the table has ended, or this creature is not on it.
            None if !bouts.is_empty() || index == 5 => break,
            None => {}
        }
    }
    bouts.sort_by_key(|bout| bout.level);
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
