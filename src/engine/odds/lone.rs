//! The odds for one creature alone, with little work allowed.

use std::sync::Arc;

use super::Precedent;
use super::allowance::{Allowance, PER_NODE};
use super::analysis::Merging;
use super::job::OddsJob;
use super::moves::{Explorer, START};
use crate::base::Code;
use crate::compile::Action;
use crate::engine::{Plan, Simplifier};

/// By outcome, its chance for the one undead of `simplifier`'s encounter, with the usual choices.
/// In the place of `unaffected` is the chance that it is affected.
/// There are none if the attempt fails or needs more than the simplifier's fuel.
/// Also gives the fuel used.
pub fn chances<'a>(
    mut simplifier: Simplifier<'a>,
    action: &'a Action,
    precedent: &mut Precedent<Vec<f64>>,
) -> (Option<Vec<f64>>, u64) {
    let fuel = simplifier.fuel.left();
    let mut chances = vec![0.0; simplifier.ruleset().outcomes.len()];
    simplifier.tactics = Some(Vec::new());
    let plan = match Plan::of(simplifier, action) {
        Ok(plan) => plan,
        Err(problems) => {
            let gave_up = problems.0.iter().any(|problem| problem.code == Code::TooMuchWork);
            return (None, if gave_up { fuel } else { 0 });
        }
    };
    let left = plan.simplifier.fuel.left();
    if plan.order.is_empty() {
        return (Some(chances), fuel - left);
    }
    if let Some(known) = precedent.for_plan(&plan) {
        return (Some(known.clone()), fuel - left);
    }
    let job = Arc::new(OddsJob::of(plan));
    let allowance = Allowance::new(left * PER_NODE, 1 << 22);
    let mut explorer = Explorer::<f64>::new(&job, allowance, Merging::Most);
    let found = explorer.moves(0, START).ok().map(|index| {
        for each in &explorer.found[index].list {
            each.ending.counts().for_each(|count| chances[count] += each.weight);
        }
        precedent.set(&job.plan, chances.clone());
        chances
    });
    (found, fuel - explorer.allowance().work.left() / PER_NODE)
}
