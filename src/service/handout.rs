//! The sheet for the players.

use serde::{Deserialize, Serialize, Serializer};

use super::job::Work;
use super::{Job, Opponents, Rules, Threads, Workspace};
use crate::base::{Diagnostic, Result};
use crate::compare::Matchup;
use crate::compare::contenders::Entrants;
use crate::engine::Request;
use crate::report::document::Document;
use crate::report::handout::PlayersSheet;
use crate::report::{Detail, Report};

/// What to put on a sheet for the players.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HandoutRequest {
    /// The rules.
    pub rules: Rules,
    /// Whose numbers it shows.
    pub opponents: Opponents,
    /// The action that those numbers are for.
    pub attempt: Request,
}

/// A sheet for the players.
pub struct HandoutResult(PlayersSheet);

impl Workspace<'_> {
    /// Starts a handout.
    ///
    /// # Errors
    /// As for [`Self::compare`].
    pub fn handout(&self, request: &HandoutRequest) -> Result<Job<HandoutResult>> {
        let entrants = Entrants { settings: &request.rules.settings, loader: self };
        let contenders = entrants.side_by_side(&[self.rule_file(&request.rules.name)?], false)?;
        let bestiaries = self.files(&request.opponents.bestiaries)?;
        let meetings = request.opponents.read(&contenders, bestiaries, &[], &[])?;
        let matchup = Matchup::new(contenders, meetings, &request.attempt, None)?;
        Ok(Job::new(Drafting { matchup, has_character: request.opponents.caster.is_some() }))
    }
}

/// Writes a sheet, in one slice.
struct Drafting {
    matchup: Matchup,
    has_character: bool,
}

impl Work for Drafting {
    type Output = HandoutResult;

    fn advance(&mut self, _: &dyn Threads) -> Result<Option<HandoutResult>> {
        Ok(Some(HandoutResult(PlayersSheet::new(&self.matchup, self.has_character)?)))
    }

    fn progress(&self) -> f64 {
        0.0
    }
}

impl Report for HandoutResult {
    fn document(&self, _: Detail) -> Document {
        self.0.document.clone()
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.warnings
    }
}

impl Serialize for HandoutResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.json().serialize(serializer)
    }
}
