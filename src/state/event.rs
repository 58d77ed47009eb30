//! What can happen in a fight besides an action, and what comes of it.

use super::CreatureId;
use crate::base::{Number, Value, Word};
use crate::compile::{OutcomeId, StatId, Trigger};

/// Something that happens in a fight, other than an action.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// An event by name, such as `attack`. It breaks outcomes and resets stats.
    Befall { who: CreatureId, name: Word, by: Option<CreatureId> },
    /// Raises `damage`, and lowers the stat that takes damage.
    Damage { who: CreatureId, amount: Number, by: Option<CreatureId> },
    /// A new `distance` also raises `move`, and `move closer` if it is less than before.
    Set { who: CreatureId, stat: StatId, value: Value },
    /// An outcome caused `by` a caster, for so much `time` on its clock, or else its full time.
    Mark { who: CreatureId, outcome: OutcomeId, by: Option<usize>, time: Option<i64> },
    /// An outcome is taken off.
    Clear { who: CreatureId, outcome: OutcomeId },
    /// One round passes.
    Round,
    /// A day passes.
    Day,
}

/// What followed from an event, beyond what the event itself says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Aftermath {
    /// The outcomes that were broken or ran out.
    pub ended: Vec<Borne>,
    /// The outcomes that followed those, or came of having no hit points left.
    pub begun: Vec<Borne>,
    /// The events in it that some action waits for.
    pub raised: Vec<Raised>,
    /// After damage, the stat that took it and what is left of that.
    pub left: Option<(StatId, Number)>,
}

/// A lasting outcome and the creature that bears it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Borne {
    pub who: CreatureId,
    pub outcome: OutcomeId,
}

/// An event by name, with the one whom it befell and the one who did it, if that was said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Raised {
    pub name: Word,
    pub who: CreatureId,
    pub by: Option<CreatureId>,
}

impl Event {
    /// The creature that it befalls. Time befalls no one in particular.
    pub fn who(&self) -> Option<CreatureId> {
        self.clone().parties().0.copied()
    }

    pub fn doer(&self) -> Option<CreatureId> {
        self.clone().parties().1.copied()
    }

    /// It once for each who stands in for its creature. Without its doer, it does not happen.
    pub fn recast(&self, stand_ins: impl Fn(CreatureId) -> Vec<CreatureId>) -> Vec<Self> {
        let Some(who) = self.who() else { return vec![self.clone()] };
        let recast = |stand_in| {
            let mut event = self.clone();
            let (who, doer) = event.parties();
            *who? = stand_in;
            if let Some(doer) = doer {
                *doer = *stand_ins(*doer).first()?;
            }
            Some(event)
        };
        stand_ins(who).into_iter().filter_map(recast).collect()
    }

    fn parties(&mut self) -> (Option<&mut CreatureId>, Option<&mut CreatureId>) {
        match self {
            Self::Befall { who, by, .. } | Self::Damage { who, by, .. } => (Some(who), by.as_mut()),
            Self::Set { who, .. } | Self::Mark { who, .. } | Self::Clear { who, .. } => {
                (Some(who), None)
            }
            Self::Round | Self::Day => (None, None),
        }
    }
}

impl Raised {
    /// The damage that a caster's action deals. A backlash is nobody's doing.
    pub fn dealt(caster: usize, who: CreatureId) -> Self {
        let by = who.as_undead().map(|_| CreatureId::caster(caster));
        Self { name: Word::exact("damage"), who, by }
    }

    pub fn sets_off(self, trigger: &Trigger) -> bool {
        let is_the_doer = |doer| self.by.is_some_and(|by| by.owner == doer);
        trigger.events.contains(&self.name)
            && trigger.object == self.who.owner
            && trigger.doer.is_none_or(is_the_doer)
    }
}
