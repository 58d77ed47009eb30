//! Who is in the fight. TOML, phrases and bestiaries all become a [`Roster`] of plain text, and
//! one validator turns that into an [`Encounter`] for a given rule set.

pub mod bestiary;
pub mod command;
mod document;
mod kinds;
mod mend;
pub mod phrase;
pub mod reading;
mod rolled;
mod roster;
pub mod save;
mod toml_file;
mod validate;
pub mod vocabulary;

pub use bestiary::Bestiary;
pub use bestiary::listing::Listing;
pub use command::{Act, FightCommand, Verbs};
pub use roster::{Datum, Entry, Roster, RosterField, SavedRules};

use std::sync::Arc;

use crate::base::{Diagnostic, Result, Source};
use crate::compile::{Loader, Ruleset};
use crate::state::FightState;

/// Casters and undead, with their stats checked against one rule set.
#[derive(Clone, Debug)]
pub struct Encounter {
    pub(crate) state: FightState,
    /// What it was made from, which saving starts from.
    pub(crate) roster: Arc<Roster>,
    pub(crate) warnings: Arc<[Diagnostic]>,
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
}
