//! The limit on exact work. It counts steps and bytes, not time, so every machine gives one answer.

use crate::base::diagnostic::Problems;
use crate::base::dice::Dice;

/// The work in evaluating one node, and in keeping one move or state, as multiplications.
pub const PER_NODE: u64 = 25;
pub const PER_MOVE: u64 = 400;

pub struct Allowance {
    pub work: u64,
    pub bytes: u64,
}

/// Why a search through the dice ended early.
pub enum Halt {
    /// The allowance ran out, on these dice if it was while adding them up.
    TooLarge(Option<Dice>),
    Problems(Problems),
}

impl From<Problems> for Halt {
    fn from(problems: Problems) -> Self {
        Self::Problems(problems)
    }
}

impl Allowance {
    /// Takes `work`, and `bytes` that stay in use.
    #[inline]
    pub fn take(&mut self, work: u64, bytes: u64) -> Result<(), Halt> {
        let left = self.work.checked_sub(work).zip(self.bytes.checked_sub(bytes));
        (self.work, self.bytes) = left.ok_or(Halt::TooLarge(None))?;
        Ok(())
    }

    /// Checks that `bytes` can be held for a while.
    #[inline]
    pub fn room_for(&self, bytes: u64) -> Result<(), Halt> {
        if bytes <= self.bytes { Ok(()) } else { Err(Halt::TooLarge(None)) }
    }
}
