//! One attempt, played with one set of dice.

use serde::{Deserialize, Serialize, Serializer};

use super::encounter::Scene;
use super::{Rules, Sides, Workspace};
use crate::base::{Diagnostic, Result};
use crate::engine::{Attempt, Request};
use crate::report::document::{Case, Document};
use crate::report::{self, Detail, Report};

/// An attempt to play.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunRequest {
    /// The rules.
    pub rules: Rules,
    /// Who is there.
    pub sides: Sides,
    /// The acting caster's level, in place of the one in `sides`.
    pub level: Option<i64>,
    /// Who does what, with any dice and choices that are known.
    pub attempt: Request,
    /// The other dice follow from this.
    pub seed: u64,
}

/// An attempt that was played.
pub struct RunResult {
    /// What happened.
    pub attempt: Attempt,
    scene: Scene,
}

impl Workspace<'_> {
    /// Plays one attempt.
    ///
    /// # Errors
    /// Any mistake in the rules or the encounter, and as for [`Ruleset::run`](crate::Ruleset::run).
    pub fn run(&self, request: &RunRequest) -> Result<RunResult> {
        let mut scene = self
            .scene(&request.rules, &request.sides)?
            .at_level(request.level, &request.attempt)?;
        let attempt = scene.ruleset.run(&scene.encounter, &request.attempt, request.seed);
        let attempt = attempt.map_err(|problems| scene.explain(problems))?;
        scene.warnings.extend_from_slice(&attempt.warnings);
        Ok(RunResult { attempt, scene })
    }
}

impl From<Case> for RunRequest {
    fn from(case: Case) -> Self {
        let level = case.level.map(|level| format!("level {level}"));
        let caster: Vec<String> = case.caster.into_iter().chain(level).collect();
        Self {
            rules: Rules { name: case.rules.unwrap_or_default(), settings: case.settings },
            sides: Sides {
                file: case.file,
                casters: vec![caster.join(", ")],
                undead: Vec::from_iter(case.undead),
                bestiaries: case.bestiaries,
            },
            attempt: Request::of(case.action.as_deref(), None, &[], &case.choices),
            ..Self::default()
        }
    }
}

impl RunResult {
    /// Whether some of those in the encounter's file were replaced, and so are not in a save.
    pub fn leaves_some_out(&self) -> bool {
        self.scene.leaves_some_out
    }

    /// The encounter as the attempt leaves it, as the text of a file called `name`.
    ///
    /// # Errors
    /// If that file would not open again as it stands.
    pub fn saved(&self, workspace: &Workspace, name: &str) -> Result<String> {
        self.scene.saved(&self.attempt.after, workspace, name)
    }
}

impl Report for RunResult {
    fn document(&self, _: Detail) -> Document {
        report::attempt::document(&self.scene.ruleset, &self.attempt)
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.scene.warnings
    }
}

impl Serialize for RunResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        report::json::attempt(&self.scene.ruleset, &self.attempt).serialize(serializer)
    }
}
