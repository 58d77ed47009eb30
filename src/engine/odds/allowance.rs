//! The limit on exact work. It counts steps and bytes, not time, so every machine gives one answer.

use crate::base::fuel::OutOfFuel;
use crate::base::{Dice, Fuel, Problems};

/// The work in evaluating one node, and in keeping one move or state, as multiplications.
pub const PER_NODE: u64 = 25;
pub const PER_MOVE: u64 = 400;

/// About the bytes that a decision takes, with all that it points to.
pub const DECISION_BYTES: u64 = 600;

/// The work that a search may still do, and the memory that it may still take.
pub struct Allowance {
    pub work: Fuel,
    pub bytes: Fuel,
    /// Once so much work is used, the search pauses at the next point that it can go on from.
    pub pause_at: u64,
}

/// Why a search through the dice stopped early.
pub enum Halt {
    Paused,
    /// The allowance ran out, on these dice if it was while adding them up.
    TooLarge(Option<Dice>),
    Problems(Problems),
}

impl From<Problems> for Halt {
    fn from(problems: Problems) -> Self {
        Self::Problems(problems)
    }
}

impl From<OutOfFuel> for Halt {
    fn from(_: OutOfFuel) -> Self {
        Self::TooLarge(None)
    }
}

impl Allowance {
    pub fn new(work: u64, bytes: u64) -> Self {
        Self { work: Fuel::new(work), bytes: Fuel::new(bytes), pause_at: u64::MAX }
    }

    /// What is left of it, for a part of the work whose memory is let go at its end.
    pub fn rest(&self) -> Self {
        Self::new(self.work.left(), self.bytes.left())
    }

    /// Takes `work`, and `bytes` that stay in use.
    #[inline]
    pub fn take(&mut self, work: u64, bytes: u64) -> Result<(), OutOfFuel> {
        self.work.burn(work)?;
        self.bytes.burn(bytes)
    }

    /// Checks that `bytes` can be held for a while.
    #[inline]
    pub fn room_for(&self, bytes: u64) -> Result<(), OutOfFuel> {
        if bytes <= self.bytes.left() { Ok(()) } else { Err(OutOfFuel) }
    }

    #[inline]
    pub fn pause_if_due(&self) -> Result<(), Halt> {
        if self.work.used() < self.pause_at { Ok(()) } else { Err(Halt::Paused) }
    }
}
