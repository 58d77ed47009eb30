//! What a fight gives back: the reply to a command, and where things stand.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Fight;
use crate::base::{Diagnostic, Word, harmless};
use crate::compile::{Described, Owner, Ruleset};
use crate::engine::Attempt;
use crate::input::command::control::CONTROLS;
use crate::report::document::Document;
use crate::report::fight::Question;
use crate::report::status::Status;
use crate::report::{self, Detail, Report};

/// What a command did. After an action, it serializes as that attempt.
pub struct Reply {
    pub(super) document: Document,
    pub(super) attempt: Option<(Arc<Ruleset>, Box<Attempt>)>,
}

/// All that a screen needs to show a fight and to offer its commands.
#[derive(Clone, Debug, Serialize)]
pub struct FightView<'a> {
    /// The title of its rules.
    pub title: String,
    /// Who stands how.
    #[serde(flatten)]
    pub status: Status,
    /// Each is taken with `do NAME as CASTER`.
    pub actions: Vec<Described<'a>>,
    /// The rule set's own events. Each is raised with `do NAME`, or `do NAME WHO`.
    pub events: Vec<Word>,
    /// The outcomes that `mark` and `clear` take.
    pub outcomes: Vec<Described<'a>>,
    /// Whether `damage` needs an amount.
    pub has_hit_points: bool,
    /// Whether it asks for each roll.
    pub real_dice: bool,
    /// The command that `undo` would take back.
    pub undoes: Option<String>,
    /// What an action is waiting for.
    pub question: Option<Question>,
    /// The seed of its dice.
    pub seed: u64,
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
    /// Where it stands, and what can be done.
    pub fn view(&self) -> FightView<'_> {
        let ruleset = &self.setting.ruleset;
        let outcomes = ruleset.outcomes().zip(&ruleset.outcomes);
        let lasting = outcomes.filter(|(_, outcome)| outcome.lasts.is_some());
        FightView {
            title: ruleset.title().to_owned(),
            status: Status::of(ruleset, &self.play.encounter),
            actions: ruleset.actions().collect(),
            events: self.verbs.events.clone(),
            outcomes: lasting.map(|(described, _)| described).collect(),
            has_hit_points: [Owner::Undead, Owner::Caster]
                .iter()
                .any(|&side| ruleset.health(side).is_some()),
            real_dice: self.real_dice,
            undoes: self.history.back().map(|(_, command)| command.text().to_owned()),
            question: self.question(),
            seed: self.play.seed,
        }
    }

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
        Status::of(&self.setting.ruleset, &self.play.encounter).document()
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
