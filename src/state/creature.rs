//! One caster or undead, and the outcomes that it carries.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::RandomSize;
use crate::base::{Span, Value};
use crate::compile::{OutcomeId, Ruleset, StatId};
use crate::syntax::ast::Duration;

/// A caster or an undead.
#[derive(Clone, Debug)]
pub struct Creature {
    pub name: Arc<str>,
    /// Its place among those of the same name, from 1, or 0 if there is no other.
    pub number: usize,
    pub origin: Arc<Origin>,
    /// By stat, the value that was given. A `count` of creatures shares one list.
    pub stats: Arc<[Option<Value>]>,
    /// The stats that have changed since it was read.
    pub changed: Vec<StatId>,
    pub conditions: Vec<Condition>,
}

/// Where a creature came from, which no fight changes.
#[derive(Clone, Debug)]
pub struct Origin {
    /// Where it was written.
    pub span: Span,
    /// Whether that is in a TOML file, and not in a few words.
    pub is_toml: bool,
    /// Its place among the entries of its side.
    pub entry: usize,
    /// What its bestiary gives for the stats that reset.
    pub fresh: Vec<(StatId, Value)>,
    /// The size of its group, if that is yet to be rolled.
    pub size: Option<RandomSize>,
}

/// A lasting outcome on a creature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub outcome: OutcomeId,
    /// On its outcome's clock. With none, it has its full time to run.
    pub time_left: Option<i64>,
    /// The caster who caused it. With none, the first.
    pub by: Option<Arc<str>>,
    /// What it remembers, as far as is known.
    pub memories: Vec<Option<Value>>,
}

impl Creature {
    /// One that stands for any with these stats, and is written in no encounter.
    pub fn nameless(span: Span, stats: Vec<Option<Value>>, conditions: Vec<Condition>) -> Self {
        let origin =
            Arc::new(Origin { span, is_toml: false, entry: 0, fresh: Vec::new(), size: None });
        let (name, stats) = (Arc::default(), stats.into());
        Self { name, number: 0, origin, stats, changed: Vec::new(), conditions }
    }

    /// Its name, numbered if others share it: `Ghoul 2`.
    pub fn label(&self) -> String {
        if self.number == 0 {
            self.name.to_string()
        } else {
            format!("{} {}", self.name, self.number)
        }
    }

    pub fn condition(&self, outcome: OutcomeId) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.outcome == outcome)
    }

    /// The `final` outcome that has taken it out of the fight.
    pub fn fate(&self, ruleset: &Ruleset) -> Option<OutcomeId> {
        let mut outcomes = self.conditions.iter().map(|condition| condition.outcome);
        outcomes.find(|&outcome| ruleset.outcomes[outcome].lasts == Some(Duration::Final))
    }

    /// One that is out of the fight can get only another `final` outcome.
    pub fn can_receive(&self, ruleset: &Ruleset, id: OutcomeId) -> bool {
        self.fate(ruleset).is_none() || ruleset.outcomes[id].lasts == Some(Duration::Final)
    }

    /// Takes on an outcome, with the condition that it leaves. A second of a kind replaces the
    /// first, and a `final` one replaces all.
    pub fn receive(&mut self, ruleset: &Ruleset, id: OutcomeId, new: Option<Condition>) {
        let outcome = &ruleset.outcomes[id];
        self.conditions.retain(|old| !outcome.ends.contains(&old.outcome));
        if let Some(new) = new {
            let is_final = outcome.lasts == Some(Duration::Final);
            self.conditions.retain(|old| old.outcome != id && !is_final);
            self.conditions.push(new);
            self.conditions.sort_by_key(|condition| condition.outcome);
        }
    }

    /// Puts a stat back to what its bestiary gives, or else to its default.
    pub fn reset(&mut self, stat: StatId) {
        self.set(stat, self.origin.fresh.iter().find(|fresh| fresh.0 == stat).map(|fresh| fresh.1));
    }

    /// Gives a stat a new value, or with `None` leaves it to its default.
    pub fn set(&mut self, stat: StatId, value: Option<Value>) {
        // A value that is set again is still saved: `hd = 3` alone would drop the star of `2*`.
        if !self.changed.contains(&stat) && (value.is_some() || self.stats[stat].is_some()) {
            self.changed.push(stat);
        }
        if self.stats[stat] != value {
            Arc::make_mut(&mut self.stats)[stat] = value;
        }
    }
}

impl PartialEq for Creature {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.number == other.number
            && self.stats == other.stats
            && self.conditions == other.conditions
    }
}

impl Eq for Creature {}

impl Hash for Creature {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, self.number, &self.stats, &self.conditions).hash(hasher);
    }
}
