//! How one creature ends an attempt.

use crate::base::limits;
use crate::compile::{OutcomeId, UNAFFECTED};

/// The outcomes that a rule gave a creature, and whether that counts as affecting it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ending {
    /// In the order given, and then `unaffected` to fill it up.
    ids: [u8; limits::AT_ONCE],
    pub is_success: bool,
}

impl Ending {
    pub const UNAFFECTED: Self = Self { ids: [0; limits::AT_ONCE], is_success: false };

    /// Adds an outcome, unless it is there already.
    pub fn add(&mut self, outcome: OutcomeId, is_success: bool) {
        let id = outcome.0 as u8;
        if let Some(place) = self.ids.iter_mut().find(|place| **place == 0 || **place == id) {
            *place = id;
        }
        self.is_success |= is_success;
    }

    /// Its outcomes, of which there are none for a creature that is unaffected.
    pub fn outcomes(self) -> impl Iterator<Item = OutcomeId> {
        self.ids.into_iter().take_while(|&id| id != 0).map(|id| OutcomeId(id.into()))
    }

    /// Its outcomes, or else `unaffected`.
    pub fn named(self) -> impl Iterator<Item = OutcomeId> {
        [self.first()].into_iter().chain(self.outcomes().skip(1))
    }

    pub fn first(self) -> OutcomeId {
        OutcomeId(self.ids[0].into())
    }

    /// Whether it is one outcome that is a success, or none at all.
    pub fn is_plain(self) -> bool {
        self.outcomes().count() == usize::from(self.is_success)
    }

    /// Whether it adds to a count: of an outcome, or in the place of `unaffected` of the affected.
    #[inline]
    pub fn adds_to(self, count: OutcomeId) -> bool {
        if count == UNAFFECTED { self.is_success } else { self.ids.contains(&(count.0 as u8)) }
    }

    /// Each count that it [adds to](Self::adds_to).
    pub fn counts(self) -> impl Iterator<Item = OutcomeId> {
        self.is_success.then_some(UNAFFECTED).into_iter().chain(self.outcomes())
    }
}
