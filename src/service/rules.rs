//! Finding and compiling the rule set that a request names.

use std::sync::Arc;

use serde::Deserialize;

use super::Workspace;
use super::workspace::typed;
use crate::base::game_names::games_called;
use crate::base::{Result, Source, has_extension, quoted};
use crate::compile::{Ruleset, shipped_source};

/// A rule set, with any last changes to it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// A file, if it has a folder or ends in `.turn`. Otherwise a shipped rule set, by its short
    /// name such as `srd51`, or by another such as `5e`.
    pub name: String,
    /// Each is `NAME=FORMULA`, and changes one definition as a house rule would.
    pub settings: Vec<String>,
}

impl From<&str> for Rules {
    fn from(name: &str) -> Self {
        Self { name: name.to_owned(), settings: Vec::new() }
    }
}

impl Workspace<'_> {
    /// Compiles a rule set.
    ///
    /// # Errors
    /// Every mistake in it.
    pub fn ruleset(&self, rules: &Rules) -> Result<Ruleset> {
        Ruleset::new(&self.rule_file(&rules.name)?, &rules.settings, self)
    }

    /// The main file of the rule set with this [name](Rules::name).
    ///
    /// # Errors
    /// If there is none.
    pub fn rule_file(&self, name: &str) -> Result<Arc<Source>> {
        let is_path = name.contains(std::path::is_separator) || has_extension(name, "turn");
        let found = if is_path { self.file(name) } else { shipped_source(&typed(name)) };
        if found.is_ok() {
            return found;
        }
        let games = games_called(name);
        // Of two editions that share a name, the first is the usual one.
        let game = games.first().filter(|_| games.len() <= 2);
        // `b/x` looks like a path.
        if is_path && game.is_none() {
            return found;
        }
        shipped_source(&typed(game.unwrap_or(&name))).map_err(|mut problems| {
            let meant = [format!("{name}.turn"), format!("./{name}")];
            if let Some(own) = meant.iter().find(|own| self.file(own).is_ok()) {
                problems.0[0].help = Some(format!("for your own file, write `{own}`"));
            } else if !games.is_empty() {
                problems.0[0].help = Some(format!("say which: {}", quoted(games, "or")));
            }
            problems
        })
    }
}
