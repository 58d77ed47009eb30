//! A higher level that does worse than a lower one, in the first action, against a lone creature.

use super::prover::Prover;
use super::scene::Scene;
use super::stage::Stage;
use super::{Finding, place};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::number::Number;
use crate::base::text::percent;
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
/// The parts of formulas that may be worked out for one level, and what it costs besides.
const FUEL: u64 = 20_000;
const COST: u64 = 400;
/// Chances that differ by less are the same.
const ROUNDING: f64 = 1e-9;

/// One level against one creature.
struct Bout {
    scene: Scene,
    level: Value,
    /// By outcome.
    chances: Vec<f64>,
}

pub fn check<'a>(stage: &mut Stage<'a>, prover: &mut Prover<'a>) -> Vec<Finding> {
    stage
        .ruleset
        .actions
        .first()
        .and_then(|action| survey(stage, prover, action))
        .unwrap_or_default()
}

fn survey(stage: &mut Stage, prover: &mut Prover, action: &Action) -> Option<Vec<Finding>> {
    let ruleset = stage.ruleset;
    let (level, hd) =
        (stage.dial_named(Owner::Caster, "level")?, stage.dial_named(Owner::Undead, "hd")?);
    let formulas: Vec<ExprId> = action
        .rules
        .iter()
        .flat_map(|rule| [rule.when, rule.outcome])
        .chain([action.targets])
        .collect();
    stage.dials_of(&formulas).contains(&level).then_some(())?;
    let mut lookups = ruleset.parts(formulas.iter().copied());
    lookups.retain(|&part| matches!(ruleset.exprs[part].kind, ExprKind::Apply(Op::Lookup(_))));
    let by_table = lookups.iter().any(|&lookup| ruleset.exprs[lookup].reads.has(Reads::UNDEAD));
    let claims = prover.targeted(action);
    let usual = stage.scene_for(prover, &claims);
    let mut ladders: Vec<Vec<Bout>> = Vec::new();
    for place in 0..stage.dials[hd].values.len() {
        let Some(dice) = stage.dials[hd].values[place].and_then(Value::as_number) else { continue };
        let few = FEW_HIT_DICE.map(Number::whole).contains(&dice);
        if few || (by_table && dice <= Number::whole(MOST_HIT_DICE)) {
            ladders.push(ladder(stage, action, &usual.with(hd, place), level)?);
        }
    }
    let steps = || ladders.iter().flat_map(|ladder| ladder.windows(2));
    let declared = || (0..ruleset.outcomes.len()).filter(|&outcome| outcome != UNAFFECTED);
    // An outcome that only ever grows rarer while others grow likelier is a mishap, not a success.
    let rises =
        |&id: &OutcomeId| steps().any(|step| step[1].chances[id] > step[0].chances[id] + ROUNDING);
    let (all, rising): (Vec<_>, Vec<_>) =
        (declared().collect(), declared().filter(rises).collect());
    let is_final = |&id: &OutcomeId| ruleset.outcomes[id].lasts == Some(Duration::Final);
    let fatal: Vec<_> = rising.iter().copied().filter(is_final).collect();
    let falls = |step: &[Bout], outcomes: &[OutcomeId]| {
        step[1].chance(outcomes) < step[0].chance(outcomes) - ROUNDING
    };

    let mut findings: Vec<Finding> = Vec::new();
    for step in steps() {
        let (outcomes, ends) = if falls(step, &all) && (rising.is_empty() || falls(step, &rising)) {
            (&all, "affected".to_owned())
        } else if falls(step, &fatal) {
            (
                &fatal,
                crate::base::text::list(fatal.iter().map(|&id| ruleset.outcomes[id].name), "or"),
            )
        } else {
            continue;
        };
        let cells = changed_cell(stage, action, &lookups, step)?;
        let site = cells.map_or(&action.span, |[_, higher]| &higher.span);
        if findings.iter().any(|old| old.problem.span().map(place) == Some(place(site))) {
            continue;
        }
        let [low, high] = [&step[0], &step[1]].map(|bout| percent(bout.chance(outcomes)));
        let (lower, higher) = (step[0].level, step[1].level);
        let message =
            format!("level {higher} does worse than level {lower} against the same creature");
        let mut problem = Diagnostic::warning(Code::HigherLevelWorse, message);
        problem = match cells {
            Some([lower_cell, _]) => problem
                .at(site, format!("{ends} {high} of the time at level {higher}"))
                .at(&lower_cell.span, format!("but {low} at level {lower}")),
            None => problem.at(
                site,
                format!("{ends} {low} of the time at level {lower}, but {high} at level {higher}"),
            ),
        };
        let command = stage.command("odds", action, &step[1].scene);
        let help = format!(
            "look for a mistyped number, or a `+` that should be `-`\nto see the odds:\n{command}"
        );
        findings.push(Finding::new(problem.help(help), formulas.clone()));
        // A table can have a few slips, but a formula that is wrong is wrong everywhere.
        if cells.is_none() || findings.len() == 3 {
            break;
        }
    }
    Some(findings)
}

/// Each level that can make the attempt against one creature, in order.
fn ladder(stage: &mut Stage, action: &Action, scene: &Scene, dial: usize) -> Option<Vec<Bout>> {
    let mut bouts = Vec::new();
    let mut failures = 0;
    for place in 0..stage.dials[dial].values.len() {
        let scene = scene.with(dial, place);
        let encounter = stage.encounter(&scene);
        let simplifier = stage.simplifier(&encounter, action, FUEL);
        let (found, used) = chances(simplifier, action);
        stage.spend(COST + stage.ruleset.exprs.len() as u64 + used).then_some(())?;
        match found.zip(stage.dials[dial].values[place]) {
            Some((chances, level)) => bouts.push(Bout { scene, level, chances }),
            // Either the table has ended, or this creature is not on it.
            None if !bouts.is_empty() || failures == 5 => break,
            None => failures += 1,
        }
    }
    bouts.sort_by_key(|bout| bout.level);
    Some(bouts)
}

/// The cells that two levels read in one table, if they differ. `None` once the fuel is out.
#[expect(clippy::option_option, reason = "running out of fuel ends the whole check")]
fn changed_cell<'a>(
    stage: &mut Stage<'a>,
    action: &Action,
    lookups: &[ExprId],
    step: &[Bout],
) -> Option<Option<[&'a Cell; 2]>> {
    let ruleset = stage.ruleset;
    let [lower, higher] = [&step[0], &step[1]].map(|bout| {
        let encounter = stage.encounter(&bout.scene);
        let mut simplifier = stage.simplifier(&encounter, action, FUEL);
        let mut cell = |&lookup: &ExprId| {
            let ExprKind::Apply(Op::Lookup(table)) = ruleset.exprs[lookup].kind else {
                return None;
            };
            let (table, mut place) = (&ruleset.tables[table], [0, 0]);
            for (at, &key) in ruleset.exprs[lookup].args.iter().enumerate() {
                place[at] = table.axes[at].find(simplifier.value(key, Some(0)).ok()?)?;
            }
            Some(&table.cells[place[0]][place[1]])
        };
        lookups.iter().map(&mut cell).collect::<Vec<_>>()
    });
    let pairs = lower.into_iter().zip(higher).filter_map(|(lower, higher)| Some([lower?, higher?]));
    let mut differing = pairs.filter(|[lower, higher]| lower.value != higher.value);
    stage.spend(COST * lookups.len() as u64).then(|| differing.next())
}

impl Bout {
    fn chance(&self, outcomes: &[OutcomeId]) -> f64 {
        outcomes.iter().map(|&outcome| self.chances[outcome]).sum()
    }
}
