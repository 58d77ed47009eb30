//! The driver that plays one encounter with many results of the dice, looking for one failure.

use std::collections::BTreeMap;

use crate::base::code::Code;
use crate::base::diagnostic::Problems;
use crate::base::dice::{BadDice, Dice};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::ruleset::{Action, VariableId};
use crate::compile::stats::Domain;
use crate::engine::driver::{Driver, Forks, Need, Wanted};
use crate::engine::eval::{Evaluated, Evaluator, Stop, number};
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::plan::Plan;
use crate::engine::program::Term;
use crate::engine::simplify::Simplifier;
use crate::engine::step::Decision;

/// The totals that are tried of the first roll, and of any other.
const FIRST_TOTALS: i64 = 20;
const LATER_TOTALS: i64 = 3;
/// The most states that are carried on to the next creature.
const STATES: usize = 6;

/// The rolls and choices of an attempt, in the order asked.
pub type AnswersGiven = Vec<(VariableId, Value)>;

/// Tries a spread of answers to each question.
struct Playout {
    fuel: u64,
    /// Varies which totals in the middle are tried.
    offset: i64,
}

/// Answers with which an attempt goes wrong at `site`, if any are found, and the fuel that it used.
pub fn failure<'a>(
    simplifier: Simplifier<'a>,
    action: &'a Action,
    site: &Span,
) -> (Option<AnswersGiven>, u64) {
    let fuel = simplifier.fuel;
    match Plan::of(simplifier, action) {
        Ok(mut plan) => {
            let mut playout = Playout { fuel: plan.simplifier.fuel, offset: 0 };
            (playout.play(&mut plan, site), fuel - playout.fuel)
        }
        Err(Problems(all)) if all.iter().any(|it| it.code == Code::TooMuchWork) => (None, fuel),
        Err(Problems(all)) => (all.iter().any(|it| it.span() == Some(site)).then(Vec::new), 0),
    }
}

/// Decides the target at `place`, or after the last one the `afterwards` lines.
fn decide(
    evaluator: &mut Evaluator,
    plan: &Plan,
    place: usize,
    lasting: &[Vec<Term>],
) -> Evaluated<Vec<Decision>> {
    let decisions = match plan.order.get(place) {
        Some(&(_, kind)) => vec![evaluator.decide(&plan.kinds[kind], &plan.action.rules)?],
        None => evaluator.afterwards(&plan.afterwards, &plan.action.afterwards)?,
    };
    for decision in &decisions {
        for (index, &term) in lasting[decision.outcome].iter().enumerate() {
            let value = evaluator.eval(term)?;
            if let (0, Some(rounds)) = (index, plan.action.lasting[decision.outcome].rounds) {
                number(value, rounds)?;
            }
        }
    }
    Ok(decisions)
}

impl Playout {
    fn play(&mut self, plan: &mut Plan, site: &Span) -> Option<AnswersGiven> {
        // The states that the creatures so far can leave, each with one way to come to it.
        let mut states = BTreeMap::from([(Vec::new(), Vec::new())]);
        let mut found = None;
        for place in 0..=plan.order.len() {
            let frame = plan.simplifier.frame(plan.order.get(place).map(|target| target.0), &[]);
            let mut fold = |formula| plan.simplifier.fold(formula, frame);
            let lasting =
                plan.action.lasting.iter().map(|it| it.formulas().map(&mut fold).collect());
            let lasting: Vec<_> = lasting.collect();
            let program = &plan.simplifier.program;
            // A fault ends only its own way, and the other ways go on.
            let step = |evaluator: &mut Evaluator| match decide(evaluator, plan, place, &lasting) {
                Err(Stop::Fault(fault)) => Ok(Err(fault)),
                decided => decided.map(Ok),
            };
            let last = states.len().checked_sub(1)?;
            let is_carried = |at| (0..STATES).any(|nth| nth * last / (STATES - 1) == at);
            let carried = std::mem::take(&mut states).into_iter().enumerate();
            for (_, (mut state, way)) in carried.filter(|(at, _)| is_carried(*at)) {
                state.resize(program.slots.len(), None);
                let explored = self.explore(
                    program,
                    &mut state,
                    way,
                    &step,
                    &mut |this, decided, state, way| {
                        this.fuel = this.fuel.saturating_sub(8 + state.len() as u64);
                        match decided {
                            Ok(decisions) => {
                                decisions
                                    .iter()
                                    .for_each(|decision| decision.commit(program, state));
                                states.entry(state.to_vec()).or_insert(way);
                            }
                            Err(fault) if is_mistake_at(&fault, program.ruleset, site) => {
                                found = Some(way);
                                return Err(fault);
                            }
                            Err(_) => {}
                        }
                        Ok(())
                    },
                );
                if explored.is_err() {
                    return found;
                }
            }
        }
        None
    }

    /// Both ends, and some between, to make `wanted` in all.
    fn totals(&mut self, dice: Dice, wanted: i64) -> Vec<Value> {
        let (least, most) = dice.totals().into_inner();
        if most - least < wanted {
            return dice.totals().map(Value::whole).collect();
        }
        self.offset += 7;
        let between = most - least - 1;
        let steps = wanted - 2;
        let middle =
            (0..steps).map(|step| least + 1 + (self.offset + step * between / steps) % between);
        [least, most].into_iter().chain(middle).map(Value::whole).collect()
    }
}

impl Driver for Playout {
    type Way = AnswersGiven;
    type Halt = Box<Fault>;

    fn fuel(&mut self) -> &mut u64 {
        &mut self.fuel
    }

    fn answers(&mut self, need: Need, way: &Self::Way) -> Result<Forks<Self::Way>, Self::Halt> {
        // Longer ways cost more, which also keeps the driver's recursion shallow.
        self.fuel = self.fuel.saturating_sub(8 + 4 * way.len() as u64);
        let values = match need.wanted {
            Wanted::Roll(dice) if way.is_empty() => self.totals(dice, FIRST_TOTALS),
            Wanted::Roll(dice) => self.totals(dice, LATER_TOTALS),
            Wanted::Choice { default, options } => picks(default, &options),
        };
        let fork = |value| (value, [&way[..], &[(need.variable, value)]].concat());
        Ok(values.into_iter().map(fork).collect())
    }
}

/// The default, then each other word or each end of the numbers.
fn picks(default: Value, options: &Domain) -> Vec<Value> {
    let mut picks = match *options {
        Domain::OneOf(ref words) => words.clone(),
        Domain::Numbers { least, most, .. } => {
            let ends = [least.map(Number::ceil), most.map(Number::floor)];
            ends.into_iter().flatten().map(Value::whole).collect()
        }
        Domain::Text | Domain::Unknown => Vec::new(),
    };
    picks.retain(|&value| value != default && options.contains(value));
    picks.insert(0, default);
    picks
}

/// Whether the rules are at fault at `site`, and not the encounter or a limit on size.
fn is_mistake_at(fault: &Fault, ruleset: &Ruleset, site: &Span) -> bool {
    let is_mistake = match fault.kind {
        FaultKind::Missing(_) | FaultKind::TooMuchWork | FaultKind::Overflow => false,
        FaultKind::BadDice(BadDice::Count(bad) | BadDice::Sides(bad) | BadDice::Kept(bad)) => {
            bad.as_whole().is_none_or(|whole| whole < 1)
        }
        _ => true,
    };
    is_mistake && ruleset.exprs[fault.expr].span == *site
}
