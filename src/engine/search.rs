//! The one loop that answers the evaluator when it stops for a roll or a choice.
//!
//! A driver gives one answer to play or to sample, and many to find odds. For each answer, the
//! evaluator is run again with that slot filled.

use super::Term;
use super::program::State;
use super::{Evaluated, Evaluator, Fault, FaultKind, NodeId, Program, SlotId, Slots, Stop};
use crate::base::{Dice, Fuel, Value, limits};
use crate::compile::{Domain, VariableId};

/// What would answer a question.
#[derive(Clone, Debug)]
pub enum Wanted {
    /// A result of these dice.
    Roll(Dice),
    /// One of the `options`.
    Choice { default: Value, options: Domain },
}

/// A roll or a choice that the evaluator has come to.
#[derive(Clone, Debug)]
pub struct Need {
    pub node: NodeId,
    pub slot: SlotId,
    pub variable: VariableId,
    pub wanted: Wanted,
}

/// A source of rolls and choices.
pub trait Driver {
    /// What it keeps of the answers that led somewhere, such as their chance.
    type Way;
    /// The answers to follow, each with the way that it makes.
    type Answers: ExactSizeIterator<Item = (Value, Self::Way)>;
    /// Why it gives up.
    type Halt;
    /// The fuel that evaluating one node burns.
    const PRICE: u64 = 1;

    fn fuel(&mut self) -> &mut Fuel;
    fn answers(
        &mut self,
        need: Need,
        state: &State,
        way: Self::Way,
    ) -> Result<Self::Answers, Self::Halt>;
    fn failed(&self, fault: Box<Fault>) -> Self::Halt;

    /// The result of `step`, for a driver that always gives one answer. `state` keeps the answers.
    fn follow<T>(
        &mut self,
        program: &Program,
        state: &mut Slots,
        step: impl Fn(&mut Evaluator) -> Evaluated<T>,
    ) -> Result<T, Self::Halt>
    where
        Self: Driver<Way = ()> + Sized,
    {
        let mut search = Search::new(std::mem::take(state), ());
        let found = search.next(self, program, step);
        *state = search.state;
        Ok(found?.expect("one answer to each question leads to one result").0)
    }
}

/// A search, depth first, through every way that a driver's answers lead.
pub struct Search<D: Driver> {
    /// The state on the way that was followed last.
    pub state: Slots,
    start: Option<D::Way>,
    forks: Vec<OpenFork<D>>,
}

/// A question with answers that are still to be followed.
struct OpenFork<D: Driver> {
    state: Slots,
    slot: SlotId,
    answers: D::Answers,
}

impl<D: Driver> Search<D> {
    pub fn new(state: Slots, way: D::Way) -> Self {
        Self { state, start: Some(way), forks: Vec::new() }
    }

    /// Follows the next way to its end, and gives what `step` comes to there.
    pub fn next<T>(
        &mut self,
        driver: &mut D,
        program: &Program,
        step: impl Fn(&mut Evaluator) -> Evaluated<T>,
    ) -> Result<Option<(T, D::Way)>, D::Halt> {
        while let Some(way) = self.start.take().or_else(|| self.backtrack(driver)) {
            let mut evaluator = Evaluator::new(program, &mut self.state, driver.fuel());
            evaluator.price = D::PRICE;
            let need = match step(&mut evaluator) {
                Ok(result) => return Ok(Some((result, way))),
                Err(stop) => evaluator.need(stop).map_err(|fault| driver.failed(fault))?,
            };
            if self.forks.len() == limits::FORMULA_DEPTH {
                let expr = program.nodes[need.node].expr;
                return Err(driver.failed(Box::new(Fault { expr, kind: FaultKind::TooMuchWork })));
            }
            let slot = need.slot;
            let mut answers = driver.answers(need, &self.state, way)?;
            if let Some((answer, way)) = answers.next() {
                self.state[slot] = Some(answer);
                self.start = Some(way);
            }
            if answers.len() > 0 {
                self.forks.push(OpenFork { state: self.state.clone(), slot, answers });
            }
        }
        Ok(None)
    }

    /// Goes back to the latest question with another answer, and takes that.
    fn backtrack(&mut self, driver: &mut D) -> Option<D::Way> {
        let fork = self.forks.last_mut()?;
        let (answer, way) = fork.answers.next()?;
        // If this empties the tank, the evaluator will say so.
        driver.fuel().burn((8 + fork.state.len() as u64) * D::PRICE).ok();
        self.state.clone_from(&fork.state);
        self.state[fork.slot] = Some(answer);
        self.forks.pop_if(|fork| fork.answers.len() == 0);
        Some(way)
    }
}

/// The driver that tries each total of every roll, and the default of every choice.
pub struct EveryTotal(pub Fuel);

impl EveryTotal {
    /// What a formula comes to in each way that its dice can fall, unless one fails.
    pub fn values(&mut self, program: &Program, term: Term) -> Option<Vec<Value>> {
        self.0.burn(program.slots.len() as u64).ok()?;
        let mut search = Search::new(program.blank_state(), ());
        let mut values = Vec::new();
        while let Some((value, ())) = search.next(self, program, |it| it.eval(term)).ok()? {
            values.push(value);
        }
        Some(values)
    }
}

impl Driver for EveryTotal {
    type Way = ();
    type Answers = Box<dyn ExactSizeIterator<Item = (Value, ())>>;
    type Halt = ();

    fn fuel(&mut self) -> &mut Fuel {
        &mut self.0
    }

    fn answers(&mut self, need: Need, _: &State, (): ()) -> Result<Self::Answers, ()> {
        Ok(match need.wanted {
            Wanted::Roll(dice) => {
                self.0.burn(dice.results().count() as u64 / 8).map_err(drop)?;
                let results: Vec<_> = dice.each_result().map(|it| (Value::whole(it), ())).collect();
                Box::new(results.into_iter())
            }
            Wanted::Choice { default, .. } => Box::new(std::iter::once((default, ()))),
        })
    }

    fn failed(&self, _: Box<Fault>) {}
}

impl Evaluator<'_> {
    /// What it takes to go on after a stop, if anything can.
    pub fn need(&mut self, stop: Stop) -> Result<Need, Box<Fault>> {
        let id = match stop {
            Stop::Roll(id, _) | Stop::Choose(id) => id,
            Stop::Fault(fault) => return Err(fault),
        };
        let node = &self.program.nodes[id];
        let slot = node.kind.slot().expect("only a node with a slot asks");
        let variable = self.program.slots[slot].variable.expect("only a roll or a choice asks");
        let wanted = match stop {
            Stop::Roll(_, dice) => Wanted::Roll(*dice),
            _ => match self.offer(node, variable) {
                Ok((default, options)) => Wanted::Choice { default, options },
                Err(stop) => return self.need(stop),
            },
        };
        Ok(Need { node: id, slot, variable, wanted })
    }
}
