//! What a fight gives back: the reply to a command, and where things stand.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Fight;
use crate::base::diagnostic::Diagnostic;
use crate::base::text::harmless;
use crate::compile::Ruleset;
use crate::engine::attempt::Attempt;
use crate::input::command::control::CONTROLS;
use crate::report::document::Document;
use crate::report::{self, Detail, Report, status};

/// What a command did. After an action, it serializes as that attempt.
pub struct Reply {
    pub(super) document: Document,
    pub(super) attempt: Option<(Arc<Ruleset>, Box<Attempt>)>,
}

/// The words that a fight's commands can have, for completing them.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Vocabulary {
    /// Those that begin a command.
    pub verbs: Vec<String>,
    /// Those that can follow. Some have spaces in them.
    pub names: Vec<String>,
}

impl Reply {
    /// What happened, if the command was an action.
    pub fn attempt(&self) -> Option<&Attempt> {
        self.attempt.as_ref().map(|(_, attempt)| &**attempt)
    }
}

impl From<Document> for Reply {
    fn from(document: Document) -> Self {
        Self { document, attempt: None }
    }
}

impl Report for Reply {
    fn document(&self, _: Detail) -> Document {
        self.document.clone()
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        self.attempt().map_or(&[], |attempt| &attempt.warnings)
    }
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.attempt {
            Some((ruleset, attempt)) => {
                report::json::attempt(ruleset, attempt).serialize(serializer)
            }
            None => serde_json::Map::new().serialize(serializer),
        }
    }
}

impl Fight {
    /// The words that its commands can have.
    pub fn vocabulary(&self) -> Vocabulary {
        let ruleset = &self.setting.ruleset;
        let state = &self.play.encounter.state;
        let mut names = BTreeSet::from(["as", "ask", "auto", "day", "round"].map(String::from));
        names.extend(ruleset.actions.iter().map(|action| action.name.to_string()));
        names.extend(ruleset.outcomes.iter().map(|outcome| outcome.name.to_string()));
        names.extend(ruleset.stats.iter().map(|stat| stat.name.to_string()));
        for variable in &ruleset.variables {
            names.insert(variable.name.to_string());
            names.extend(variable.options.iter().map(|option| harmless(&option.to_string())));
        }
        names.extend(state.creatures().map(|who| harmless(&state[who].label())));
        let verbs = self.verbs.all().chain(CONTROLS.iter().map(|control| control.verb));
        Vocabulary { verbs: verbs.map(String::from).collect(), names: names.into_iter().collect() }
    }
}

/// As a report, a fight is where it stands, with the warnings about its input.
impl Report for Fight {
    fn document(&self, _: Detail) -> Document {
        Document::painted(status::text(&self.setting.ruleset, &self.play.encounter))
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.setting.warnings
    }
}

impl Serialize for Fight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = report::json::fight(&self.setting.ruleset, &self.play.encounter);
        fields["seed"] = self.play.seed.into();
        fields.serialize(serializer)
    }
}
