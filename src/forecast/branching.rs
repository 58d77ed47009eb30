//! The two ways to go on from a fork: down every way with its chance, or each trial down one.

use super::cast::Cast;
use super::census::{Headcount, Standings};
use super::turn::Turn;
use crate::engine::Figure;
use crate::engine::odds::{Allowance, Chance, Halt, Ways, Weight};
use crate::state::RandomSize;

/// Some undead, with the targets among them [`waiting`](super::turn::waiting).
pub type LinedUp<W> = Vec<(Headcount, Chance<W>)>;

/// How a forecast goes on from a fork.
pub trait Branching {
    type Weight: Weight;

    /// The weight of a whole forecast, which is about to begin.
    fn begin(&mut self) -> Chance<Self::Weight>;

    /// The share of the whole that a weight is, which for a mean can be more than 1.
    fn share(&self, weight: &Chance<Self::Weight>) -> Figure;

    /// Parts a `weight` among the sizes that a group can have.
    fn sizes(
        &mut self,
        size: RandomSize,
        weight: &Chance<Self::Weight>,
        allowance: &mut Allowance,
    ) -> Result<Ways<usize, Self::Weight>, Halt>;

    /// Decides every target, and then the `afterwards` lines.
    fn attempt(
        &mut self,
        turn: &mut Turn,
        cast: &mut Cast,
        lined_up: LinedUp<Self::Weight>,
    ) -> Result<Standings<Self::Weight>, Halt>;
}

/// Something for each small number, found when it is first asked for.
#[derive(Clone)]
pub struct Remembered<T>(Vec<Option<T>>);

impl<T: Copy> Remembered<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub fn of(&mut self, number: usize, find: impl FnOnce() -> Result<T, Halt>) -> Result<T, Halt> {
        if let Some(&Some(known)) = self.0.get(number) {
            return Ok(known);
        }
        self.0.resize(self.0.len().max(number + 1), None);
        Ok(*self.0[number].insert(find()?))
    }
}
