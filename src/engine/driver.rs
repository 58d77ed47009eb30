//! The one loop that answers the evaluator when it stops for a roll or a choice.
//!
//! A driver gives one answer to play or to sample, and many to find odds. The evaluator is then
//! run again with that slot filled, once for each answer.

use smallvec::SmallVec;

use super::eval::{Evaluated, Evaluator, Stop};
use super::fault::Fault;
use super::program::{NodeId, Program, SlotId, State};
use crate::base::dice::Dice;
use crate::base::value::Value;
use crate::compile::ruleset::VariableId;
use crate::compile::stats::Domain;

/// What would answer a question.
#[derive(Clone, Debug)]
pub enum Wanted {
    /// The total of these dice.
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

/// The answers to follow, each with the way that it makes.
pub type Forks<Way> = SmallVec<[(Value, Way); 2]>;

/// A source of rolls and choices.
pub trait Driver: Sized {
    /// What it keeps of the answers that led somewhere, such as their chance.
    type Way;
    /// Why it gives up.
    type Halt: From<Box<Fault>>;

    fn fuel(&mut self) -> &mut u64;

    fn answers(&mut self, need: Need, way: &Self::Way) -> Result<Forks<Self::Way>, Self::Halt>;

    /// Takes `step` down every way that the answers lead, and hands each result to `reached`.
    fn explore<T>(
        &mut self,
        program: &Program,
        state: &mut State,
        mut way: Self::Way,
        step: &impl Fn(&mut Evaluator) -> Evaluated<T>,
        reached: &mut impl FnMut(&mut Self, T, &mut State, Self::Way) -> Result<(), Self::Halt>,
    ) -> Result<(), Self::Halt> {
        loop {
            let mut evaluator = Evaluator { program, state, fuel: self.fuel() };
            let need = match step(&mut evaluator) {
                Ok(result) => return reached(self, result, state, way),
                Err(stop) => evaluator.need(stop)?,
            };
            let slot = need.slot;
            let mut forks = self.answers(need, &way)?;
            // The last answer needs no copy of the state, so a driver with only one makes none.
            let Some(last) = forks.pop() else { return Ok(()) };
            for (answer, way) in forks {
                let mut state: SmallVec<[_; 8]> = SmallVec::from_slice(state);
                state[slot] = Some(answer);
                self.explore(program, &mut state, way, step, reached)?;
            }
            state[slot] = Some(last.0);
            way = last.1;
        }
    }

    /// The result of `step`, for a driver that always gives one answer. `state` keeps the answers.
    fn follow<T>(
        &mut self,
        program: &Program,
        state: &mut State,
        step: impl Fn(&mut Evaluator) -> Evaluated<T>,
    ) -> Result<T, Self::Halt>
    where
        Self: Driver<Way = ()>,
    {
        let mut found = None;
        self.explore(program, state, (), &step, &mut |_, result, _, ()| {
            found = Some(result);
            Ok(())
        })?;
        Ok(found.expect("one answer to each question leads to one result"))
    }
}

impl Evaluator<'_> {
    /// What it takes to go on after a stop, if anything can.
    pub fn need(&mut self, stop: Stop) -> Result<Need, Box<Fault>> {
        let (id, dice) = match stop {
            Stop::Roll(node, dice) => (node, Some(dice)),
            Stop::Choose(node) => (node, None),
            Stop::Fault(fault) => return Err(fault),
        };
        let node = &self.program.nodes[id];
        let slot = node.kind.slot().expect("only a node with a slot asks");
        let variable = self.program.slots[slot].variable.expect("only a roll or a choice asks");
        let wanted = match dice {
            Some(dice) => Wanted::Roll(dice),
            None => match self.offer(node, variable) {
                Ok((default, options)) => Wanted::Choice { default, options },
                Err(stop) => return self.need(stop),
            },
        };
        Ok(Need { node: id, slot, variable, wanted })
    }
}
