//! More undead for a fight that is under way.

use std::sync::Arc;

use crate::base::{Diagnostic, Problems, Result, Span};
use crate::compile::{Owner, Ruleset};
use crate::input::{Encounter, Roster, phrase};

impl Encounter {
    /// The encounter as it stands, with those whom `phrase` describes after the others. Its
    /// warnings are only those about the newcomers.
    pub(crate) fn reinforced(&self, ruleset: &Ruleset, phrase: &Span) -> Result<Self> {
        let mut roster = Roster::clone(&self.roster);
        roster.undead.extend(phrase::entries(ruleset, Owner::Undead, phrase)?);
        let is_new = |problem: &&Diagnostic| {
            problem.is_error() || problem.labels.iter().any(|label| phrase.contains(&label.span))
        };
        let new = |problems: &[Diagnostic]| problems.iter().filter(is_new).cloned().collect();
        // Reading everyone again numbers them as a saved fight will be numbered.
        let all =
            Self::of_roster(ruleset, Arc::new(roster)).map_err(|why| Problems(new(&why.0)))?;
        let mut state = self.state.clone();
        for (creature, afresh) in state.undead.iter_mut().zip(&all.state.undead) {
            creature.number = afresh.number;
        }
        state.undead.extend(all.state.undead.into_iter().skip(self.state.undead.len()));
        Ok(Self { state, roster: all.roster, warnings: Arc::from(new(&all.warnings)) })
    }
}
