//! What the rules say of damage and time, where no formula needs working out.

use std::collections::BTreeSet;

use crate::base::{Number, Value, Word};
use crate::compile::{ExprId, Ruleset, Trigger};
use crate::syntax::ast::Duration;

/// What damage leaves of the stat that takes it, unless that is too large to keep exactly.
pub fn after_damage(before: Number, damage: Number) -> Option<Number> {
    if damage >= before { Some(Number::ZERO) } else { before.minus(damage) }
}

/// Whether nothing is left of the stat that takes damage.
pub fn has_run_out(health: Value) -> bool {
    health.as_number().is_some_and(|left| left <= Number::ZERO)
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
