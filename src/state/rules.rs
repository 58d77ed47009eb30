//! What the rules say of damage and time, where no formula needs working out.

use std::collections::BTreeSet;

use crate::base::{Number, Value, Word};
use crate::compile::{Domain, ExprId, Ruleset, Stat, Trigger};
use crate::syntax::ast::Duration;

impl Stat {
    /// Where a stat that takes damage runs out: at 0, or at its least value if that is more.
    pub fn floor(&self) -> Number {
        let Domain::Numbers { least: Some(least), .. } = self.domain else { return Number::ZERO };
        least.max(Number::ZERO)
    }

    /// What damage leaves of it, unless that is too large to keep exactly.
    pub fn after_damage(&self, before: Number, damage: Number) -> Option<Number> {
        if damage >= before {
            Some(self.floor())
        } else {
            Some(before.minus(damage)?.max(self.floor()))
        }
    }

    /// `sum`, or its greatest value if that is less.
    pub fn capped(&self, sum: Number) -> Number {
        let Domain::Numbers { most: Some(most), .. } = self.domain else { return sum };
        sum.min(most)
    }

    pub fn has_run_out(&self, left: Value) -> bool {
        left.as_number().is_some_and(|left| left <= self.floor())
    }
}

/// The `time_left` of a new condition, which may have been given a number of `rounds`.
pub fn rounds_at_first(lasts: Duration<ExprId>, rounds: Option<i64>) -> Option<i64> {
    match lasts {
        Duration::Final => None,
        Duration::UntilNextTurn => rounds.or(Some(1)),
        _ => rounds,
    }
}

impl Ruleset {
    pub(crate) fn triggers(&self) -> impl Iterator<Item = &Trigger> {
        self.actions.iter().filter_map(|action| action.trigger.as_ref())
    }

    /// Every event that breaks an outcome, resets a stat or sets off an action.
    pub(crate) fn events(&self) -> BTreeSet<Word> {
        let breakers = self.outcomes.iter().flat_map(|outcome| &outcome.broken_by);
        let resets = self.stats.iter().flat_map(|stat| &stat.resets);
        let triggers = self.triggers().flat_map(|trigger| &trigger.events);
        breakers.map(|breaker| &breaker.event).chain(resets).chain(triggers).copied().collect()
    }
}
