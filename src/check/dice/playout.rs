//! The driver that plays one encounter with many results of the dice, looking for one failure.

use std::collections::BTreeMap;

use crate::base::{Code, Dice, Fuel, Number, Problems, Span, Value};
use crate::compile::{Action, Domain, Ruleset, VariableId};
use crate::engine::{
    Driver, Evaluator, Fault, FaultKind, Need, Plan, Search, Simplifier, State, Stop, Wanted,
};

/// The totals that are tried of the first roll, and of any other.
const FIRST_TOTALS: i64 = 20;
const LATER_TOTALS: i64 = 3;
/// The most states that are carried on to the next creature.
const STATES: usize = 6;

/// The rolls and choices of an attempt, in the order asked.
pub type AnswersGiven = Vec<(VariableId, Value)>;

/// Tries a spread of answers to each question.
struct Playout {
    fuel: Fuel,
    /// Varies which totals in the middle are tried.
    offset: i64,
}

/// Answers with which an attempt goes wrong at `site`, if any are found, and the fuel that it used.
pub fn failure<'a>(
    simplifier: Simplifier<'a>,
    action: &'a Action,
    site: &Span,
) -> (Option<AnswersGiven>, u64) {
    let fuel = simplifier.fuel.left();
    match Plan::of(simplifier, action) {
        Ok(plan) => {
            let mut playout = Playout { fuel: plan.simplifier.fuel.clone(), offset: 0 };
            (playout.play(&plan, site), fuel - playout.fuel.left())
        }
        Err(Problems(all)) if all.iter().any(|it| it.code == Code::TooMuchWork) => (None, fuel),
        Err(Problems(all)) => (all.iter().any(|it| it.span() == Some(site)).then(Vec::new), 0),
    }
}

impl Playout {
    fn play(&mut self, plan: &Plan, site: &Span) -> Option<AnswersGiven> {
        let program = &plan.simplifier.program;
        // The states that the creatures so far can leave, each with one way to come to it.
        let mut states = BTreeMap::from([(program.blank_state(), Vec::new())]);
        for place in 0..=plan.order.len() {
            let step = |evaluator: &mut Evaluator| {
                let decided = if place < plan.order.len() {
                    plan.decide(evaluator, place).map(Some)
                } else {
                    plan.conclude(evaluator).map(|_| None)
                };
                // A fault ends only its own way, and the other ways go on.
                if let Err(Stop::Fault(fault)) = decided { Ok(Err(fault)) } else { decided.map(Ok) }
            };
            let last = states.len().checked_sub(1)?;
            let is_carried = |at| (0..STATES).any(|nth| nth * last / (STATES - 1) == at);
            let carried = std::mem::take(&mut states).into_iter().enumerate();
            for (_, (state, way)) in carried.filter(|(at, _)| is_carried(*at)) {
                let mut search = Search::new(state.into_iter().collect(), way);
                while let Some((decided, way)) = search.next(self, program, step).ok()? {
                    match decided {
                        Ok(Some(decision)) => {
                            decision.commit(program, &mut search.state);
                            states.entry(search.state.clone()).or_insert(way);
                        }
                        Err(fault) if is_mistake_at(&fault, program.ruleset, site) => {
                            return Some(way);
                        }
                        Ok(None) | Err(_) => {}
                    }
                }
            }
        }
        None
    }

    /// Both ends, and some between, to make `wanted` in all.
    fn totals(&mut self, dice: Dice, wanted: i64) -> Vec<Value> {
        let (least, most) = dice.results().into_inner();
        if most - least < wanted {
            return dice.each_result().map(Value::whole).collect();
        }
        self.offset += 7;
        let between = most - least - 1;
        let steps = wanted - 2;
        let middle =
            (0..steps).map(|step| least + 1 + (self.offset + step * between / steps) % between);
        let middle = middle.filter(|&result| dice.can_give(result));
        [least, most].into_iter().chain(middle).map(Value::whole).collect()
    }
}

impl Driver for Playout {
    type Way = AnswersGiven;
    type Answers = std::vec::IntoIter<(Value, AnswersGiven)>;
    type Halt = ();

    fn fuel(&mut self) -> &mut Fuel {
        &mut self.fuel
    }

    fn failed(&self, _: Box<Fault>) {}

    fn answers(&mut self, need: Need, _: &State, way: AnswersGiven) -> Result<Self::Answers, ()> {
        let written = |value| match need.wanted {
            Wanted::Roll(dice) => dice.written(value),
            Wanted::Choice { .. } => value,
        };
        let values = match need.wanted {
            Wanted::Roll(dice) if way.is_empty() => self.totals(dice, FIRST_TOTALS),
            Wanted::Roll(dice) => self.totals(dice, LATER_TOTALS),
            Wanted::Choice { default, ref options } => picks(default, options),
        };
        let fork = |value| (value, [&way[..], &[(need.variable, written(value))]].concat());
        Ok(values.into_iter().map(fork).collect::<Vec<_>>().into_iter())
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
        FaultKind::BadDice(bad) => !bad.is_past_a_limit(),
        _ => true,
    };
    is_mistake && ruleset.exprs[fault.expr].span == *site
}
