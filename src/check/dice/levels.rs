//! A higher level that does worse than a lower one, in the first action, against a lone creature.

use super::Finding;
use super::prover::Prover;
use super::sample::{SAMPLE_FUEL, Sample};
use super::space::{Attribute, EncounterSpace};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Shows};
use crate::base::number::Number;
use crate::base::text::{list, percent};
use crate::base::value::Value;
use crate::compile::expr::{ExprId, ExprKind, Op};
use crate::compile::ruleset::{Action, OutcomeId, UNAFFECTED};
use crate::compile::stats::Owner;
use crate::compile::table::Cell;
use crate::compile::types::Reads;
use crate::engine::odds::lone::chances;
use crate::syntax::ast::Duration;

/// The Hit Dice that are tried: each if a table tells creatures apart, and otherwise a few.
const MOST_HIT_DICE: i64 = 12;
const FEW_HIT_DICE: [i64; 3] = [1, 3, 7];
/// Chances that differ by less are the same.
const ROUNDING: f64 = 1e-9;

/// One level against one creature.
struct Bout {
    sample: Sample,
    level: Value,
    /// By outcome.
    chances: Vec<f64>,
}

impl Bout {
    fn chance(&self, outcomes: &[OutcomeId]) -> f64 {
        outcomes.iter().map(|&outcome| self.chances[outcome]).sum()
    }

    fn beats(&self, other: &Self, outcomes: &[OutcomeId]) -> bool {
        self.chance(outcomes) > other.chance(outcomes) + ROUNDING
    }
}

/// There is no answer if the level plays no part, or the fuel runs out.
pub fn check<'a>(space: &mut EncounterSpace<'a>, prover: &mut Prover<'a>) -> Option<Vec<Finding>> {
    let ruleset = space.ruleset;
    let action = ruleset.actions.first()?;
    let [level, hd] = [(Owner::Caster, "level"), (Owner::Undead, "hd")].map(|(owner, name)| {
        space.attributes.get_index_of(&Attribute::Stat(owner, ruleset.stat(owner, name)?))
    });
    let decisive = action.rules.iter().flat_map(|rule| [rule.when, rule.outcome]);
    let formulas: Vec<ExprId> = decisive.chain([action.targets]).collect();
    let level = space.read_by(&formulas).ok()?.into_iter().find(|&read| Some(read) == level)?;
    let mut lookups = ruleset.parts(formulas.iter().copied());
    lookups.retain(|&part| matches!(ruleset.exprs[part].kind, ExprKind::Apply(Op::Lookup(_))));
    let by_table = lookups.iter().any(|&lookup| ruleset.exprs[lookup].reads.has(Reads::UNDEAD));
    let claims = prover.targeted(action);
    let usual = space.most_usual(prover, &claims);
    let mut ladders = Vec::new();
    for (index, dice) in space.attributes[hd?].clone().into_iter().enumerate() {
        let Some(Value::Number(dice)) = dice else { continue };
        let is_among_few = FEW_HIT_DICE.map(Number::whole).contains(&dice);
        if is_among_few || (by_table && dice <= Number::whole(MOST_HIT_DICE)) {
            ladders.push(ladder(space, action, &usual.with(hd?, index), level)?);
        }
    }
    let steps = || ladders.iter().flat_map(|ladder| ladder.array_windows());
    let all: Vec<OutcomeId> = (0..ruleset.outcomes.len()).filter(|&id| id != UNAFFECTED).collect();
    // An outcome that only ever grows rarer while others grow likelier is a mishap, not a success.
    let mut rising = all.clone();
    rising.retain(|&id| steps().any(|[lower, higher]| higher.beats(lower, &[id])));
    let mut fatal = rising.clone();
    fatal.retain(|&id| ruleset.outcomes[id].lasts == Some(Duration::Final));

    let mut findings: Vec<Finding> = Vec::new();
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
        let mut cells = cells_read(space, action, &lookups, lower)?
            .into_iter()
            .zip(cells_read(space, action, &lookups, higher)?);
        let differing = cells.find_map(|(a, b)| a.zip(b).filter(|(a, b)| a.value != b.value));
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
        problem.reproduction = Some(space.reproduction(Shows::Odds, action, &higher.sample).into());
        if findings.iter().all(|earlier| earlier.problem.span() != problem.span()) {
            findings.push(Finding::new(problem, formulas.clone()));
        }
        // A table can have a few slips, but a formula that is wrong is wrong everywhere.
        if differing.is_none() || findings.len() == 3 {
            break;
        }
    }
    Some(findings)
}

/// Each level that can make the attempt against one creature, in order.
fn ladder(
    space: &mut EncounterSpace,
    action: &Action,
    sample: &Sample,
    level: usize,
) -> Option<Vec<Bout>> {
    let mut bouts = Vec::new();
    for index in 0..space.attributes[level].len() {
        let sample = sample.with(level, index);
        let found = space.try_out(action, &sample, |simplifier| {
            let (found, used) = chances(simplifier, action);
            (found, SAMPLE_FUEL - used)
        });
        match found.ok()?.zip(space.attributes[level][index]) {
            Some((chances, level)) => bouts.push(Bout { sample, level, chances }),
            // Either the table has ended, or this creature is not on it.
            None if !bouts.is_empty() || index == 5 => break,
            None => {}
        }
    }
    bouts.sort_by_key(|bout| bout.level);
    Some(bouts)
}

/// The cell that each look-up comes to in a bout, where that is known before the dice.
fn cells_read<'a>(
    space: &mut EncounterSpace<'a>,
    action: &Action,
    lookups: &[ExprId],
    bout: &Bout,
) -> Option<Vec<Option<&'a Cell>>> {
    let ruleset = space.ruleset;
    let mut cells = Vec::new();
    for lookup in lookups.iter().map(|&lookup| &ruleset.exprs[lookup]) {
        let ExprKind::Apply(Op::Lookup(table)) = lookup.kind else { continue };
        let table = &ruleset.tables[table];
        let keys = space.evaluate(action, &bout.sample, &lookup.args).ok()?;
        let line = |axis: usize| keys.get(axis).map_or(Some(0), |&key| table.axes[axis].find(key?));
        cells.push(line(0).zip(line(1)).map(|(row, column)| &table.cells[row][column]));
    }
    Some(cells)
}
