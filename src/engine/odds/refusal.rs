//! Sees early that a job is too large for exact odds, and says what made it so.

use rustc_hash::FxHashSet;

use super::allowance::Halt;
use super::moves::Explorer;
use super::weight::Weight;
use crate::base::{Code, Diagnostic, Dice, Span, plural, quoted};
use crate::engine::{Program, SlotId};

/// With more states than this, they are to blame.
const MANY_STATES: usize = 1_000;
/// With this many states at once, a job is refused if they are on course to double so often more.
/// Growth slows as budgets run out, and with fewer doublings a job that fits could be refused.
const CROWDED: usize = 30_000;
const DOUBLINGS: usize = 20;

/// How the states have grown from one target to the next.
#[derive(Default)]
pub struct Forecast {
    /// How many each target so far has left.
    left: Vec<usize>,
    /// How many had been met in all, after the last of those.
    met: usize,
}

impl Forecast {
    /// Notes that one more target is done with, and has `left` so many states.
    pub fn note<W: Weight>(&mut self, left: usize, explorer: &Explorer<W>) {
        self.left.push(left);
        self.met = explorer.states.len();
    }

    /// Gives up on a job whose states would outgrow the limit before any slot is done with.
    #[inline]
    pub fn check<W: Weight>(&self, explorer: &Explorer<W>) -> Result<(), Halt> {
        let new = explorer.states.len() - self.met;
        let now = self.left.last().unwrap_or(&0) + new;
        if now < CROWDED || new == 0 {
            return Ok(());
        }
        let to_double = 1 + self.left.iter().rev().take_while(|&&then| 2 * then > now).count();
        let roller = &explorer.roller;
        let ahead = roller.analysis.until_expiry(&roller.job.plan, self.left.len());
        if ahead > DOUBLINGS * to_double { Err(Halt::TooLarge(None)) } else { Ok(()) }
    }
}

/// `dice` are those that were being added up when the allowance ran out.
pub(super) fn refusal<W: Weight>(explorer: &Explorer<W>, dice: Option<Dice>) -> Diagnostic {
    let plan = &explorer.roller.job.plan;
    let states = explorer.states.len();
    let targets = plural(plan.order.len(), "target");
    let mut place = &plan.action.span;
    let cause = match dice {
        Some(dice) => {
            let rolled = explorer.roller.adding.map(|expr| &plan.ruleset().exprs[expr].span);
            place = rolled.unwrap_or(place);
            format!("{dice} has too many results to add up")
        }
        None if states > MANY_STATES => {
            let varying = most_varied(explorer);
            place = varying.first().map_or(place, |most| most.1);
            let names = quoted(varying.iter().take(4).map(|slot| &slot.0), "and");
            format!("over {targets}, {names} can stand in more than {states} ways")
        }
        None if explorer.rolling > explorer.roller.allowance.work.used() / 2 => {
            "each creature's rolls combine in too many ways".to_owned()
        }
        None if W::GROWS => format!("the fractions for {targets} have too many digits"),
        None => format!("there are {targets}, with many ways for each to end"),
    };
    let lighter = if W::GROWS { "ask for decimals and not fractions, or " } else { "" };
    Diagnostic::error(Code::TooMuchWork, format!("exact odds would take too long: {cause}"))
        .at(place, "this makes the job large")
        .help(format!("{lighter}estimate the odds by sampling instead"))
}

/// The name and place of each slot that differs between the latest states, the most varied first.
fn most_varied<'a, W: Weight>(explorer: &Explorer<'a, W>) -> Vec<(String, &'a Span)> {
    let program = explorer.roller.job.plan.program();
    let latest = || explorer.states.iter().rev().take(20_000);
    let spread = |slot: SlotId| latest().map(|state| state[slot]).collect::<FxHashSet<_>>().len();
    let mut slots: Vec<_> =
        SlotId::below(program.slots.len().min(50)).map(|slot| (spread(slot), slot)).collect();
    slots.sort_by_key(|&(spread, _)| std::cmp::Reverse(spread));
    slots
        .iter()
        .take_while(|(spread, _)| *spread > 1)
        .filter_map(|&(_, slot)| describe(program, slot))
        .collect()
}

fn describe<'a>(program: &Program<'a>, slot: SlotId) -> Option<(String, &'a Span)> {
    if let Some(variable) = program.variable(slot) {
        return Some((program.slot_name(slot).to_string(), &variable.span));
    }
    let fact = &program.ruleset.exprs[program.slots[slot].expr?].span;
    Some((fact.text().to_owned(), fact))
}
