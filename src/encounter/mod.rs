//! Who is in the fight. TOML, phrases and bestiaries all become a [`Roster`] of plain text, and
//! one validator turns that into an [`Encounter`] for a given rule set.

pub mod bestiary;
mod document;
mod kinds;
mod mend;
pub mod phrase;
pub mod reading;
pub mod roster;
mod save;
mod toml_file;
pub mod validate;
pub mod vocabulary;

use std::sync::Arc;

use crate::compile::ruleset::OutcomeId;
use crate::compile::stats::{Owner, StatId};
use crate::compile::{Loader, Ruleset};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Source, Span};
use crate::syntax::ast::Duration;
use crate::text::{normalise, quoted};
use crate::value::Value;
use roster::{Progress, Roster};

/// After this many problems, the rest of a file is not read.
pub const ENOUGH_PROBLEMS: usize = 200;

/// Casters and undead, with their stats checked against one rule set.
#[derive(Clone, Debug)]
pub struct Encounter {
    pub(crate) casters: Vec<Creature>,
    /// In the order listed, with each `count` expanded.
    pub(crate) undead: Vec<Creature>,
    pub(crate) progress: Progress,
    /// What it was made from, which saving starts from.
    pub(crate) roster: Arc<Roster>,
    pub(crate) warnings: Arc<[Diagnostic]>,
}

/// A caster or an undead.
#[derive(Clone, Debug)]
pub struct Creature {
    pub name: Arc<str>,
    /// Its place among those of the same name, from 1, or 0 if there is no other.
    pub number: usize,
    /// Its entry in the roster.
    pub entry: usize,
    /// By stat, the value that was given. A `count` of creatures shares one list.
    pub stats: Arc<[Option<Value>]>,
    /// The stats that have changed since it was read.
    pub changed: Vec<StatId>,
    /// What its bestiary gives for the stats that reset.
    pub fresh: Vec<(StatId, Value)>,
    pub conditions: Vec<Condition>,
}

/// A lasting outcome on a creature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub outcome: OutcomeId,
    /// With none, it has its full time to run.
    pub rounds_left: Option<i64>,
    /// The caster who caused it. With none, the first.
    pub by: Option<Arc<str>>,
    /// What it remembers, as far as is known.
    pub memories: Vec<Option<Value>>,
}

impl Encounter {
    /// Reads an encounter in TOML. `loader` finds any bestiary that it names.
    ///
    /// # Errors
    /// Every mistake in it.
    pub fn new(ruleset: &Ruleset, source: &Arc<Source>, loader: &dyn Loader) -> Result<Self> {
        Self::of_roster(ruleset, Arc::new(Roster::of_toml(source, loader)?))
    }

    /// What looked like a mistake in it or its bestiaries, but did not stop it being read.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub(crate) fn side(&self, owner: Owner) -> &[Creature] {
        if owner == Owner::Caster { &self.casters } else { &self.undead }
    }

    pub(crate) fn side_mut(&mut self, owner: Owner) -> &mut [Creature] {
        if owner == Owner::Caster { &mut self.casters } else { &mut self.undead }
    }

    /// Where a creature was written.
    pub(crate) fn span(&self, owner: Owner, index: usize) -> &Span {
        &self.roster.side(owner)[self.side(owner)[index].entry].span
    }

    /// The caster named at `name`, or with no name the first.
    pub(crate) fn caster(&self, name: Option<&Span>) -> Result<usize> {
        let Some(name) = name else { return Ok(0) };
        let labels = || self.casters.iter().map(Creature::label);
        let wanted = normalise(name.text());
        labels().position(|label| normalise(&label) == wanted).ok_or_else(|| {
            Diagnostic::error("unknown-creature", format!("no caster is called `{}`", name.text()))
                .at(name, "not in this encounter")
                .help(format!("the casters are {}", quoted(labels(), "and")))
                .suggest(name, labels())
                .into()
        })
    }

    /// The caster who caused a condition, if that one is in the encounter.
    pub(crate) fn causer(&self, condition: &Condition) -> Option<usize> {
        let Some(by) = &condition.by else { return Some(0) };
        let by = normalise(by);
        self.casters.iter().position(|caster| normalise(&caster.label()) == by)
    }
}

impl Creature {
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

    /// Puts a stat back to what its bestiary gives, or else to its default.
    pub fn reset(&mut self, stat: StatId) {
        self.set(stat, self.fresh.iter().find(|fresh| fresh.0 == stat).map(|fresh| fresh.1));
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
