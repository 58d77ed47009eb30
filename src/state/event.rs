//! What can happen in a fight besides an action, and what comes of it.

use super::CreatureId;
use crate::base::{Number, Value, Word};
use crate::compile::{OutcomeId, StatId};

/// Something that happens in a fight, other than an action.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// An event by name, such as `attack`. It breaks outcomes and resets stats.
    Befall { who: CreatureId, name: Word },
    /// Raises `damage`, and lowers the stat that takes damage.
    Damage { who: CreatureId, amount: Number },
    /// A new `distance` also raises `move`, and `move closer` if it is less than before.
    Set { who: CreatureId, stat: StatId, value: Value },
    /// An outcome caused `by` a caster, for so many `rounds` or else for its full time.
    Mark { who: CreatureId, outcome: OutcomeId, by: Option<usize>, rounds: Option<i64> },
    /// An outcome is taken off.
    Clear { who: CreatureId, outcome: OutcomeId },
    /// One round passes.
    Round,
    /// A day passes, which outlasts anything counted in rounds.
    Day,
}

/// What followed from an event, beyond what the event itself says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Aftermath {
    /// The outcomes that were broken or ran out.
    pub ended: Vec<Borne>,
    /// The outcomes that came of having nothing left of the stat that takes damage.
    pub fallen: Vec<Borne>,
    /// After damage, the stat that took it and what is left of that.
    pub left: Option<(StatId, Number)>,
}

/// A lasting outcome and the creature that bears it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Borne {
    pub who: CreatureId,
    pub outcome: OutcomeId,
}
