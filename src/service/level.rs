//! An encounter with its caster at another level.

use super::encounter::Scene;
use crate::base::{Result, Span};
use crate::engine::Request;
use crate::input::reading;

impl Scene {
    /// Gives any `level` to the caster who makes `attempt`, whose other stats stay.
    pub(super) fn at_level(mut self, level: Option<i64>, attempt: &Request) -> Result<Self> {
        if let Some((level, stat)) = level.zip(self.ruleset.known.level) {
            let typed = Span::typed("--level", &level.to_string()).into();
            let level = reading::value(&self.ruleset.stats[stat], &typed)?;
            let state = &mut self.encounter.state;
            let caster = state.caster(attempt.caster.as_ref())?;
            state.casters[caster].set(stat, Some(level));
        }
        Ok(self)
    }
}
