//! What a fight gives back: the reply to a command, and where things stand.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Serialize, Serializer};

use super::Fight;
use crate::base::{Diagnostic, Value, Word, capitalised, harmless, spaced};
use crate::compile::{Described, Owner, Ruleset};
use crate::engine::Attempt;
use crate::engine::attempt::HORDE;
use crate::input::command::control::CONTROLS;
use crate::report::document::{Block, Document, TextLine, Tone};
use crate::report::fight::Question;
use crate::report::status::Status;
use crate::report::{self, Detail, Report};

/// What a command did. After an action, it serializes as that attempt.
///
/// Its document is a line or two. As a [`Detail::Page`], it also has the working.
#[derive(Default)]
pub struct Reply {
    pub(super) news: Vec<TextLine>,
    pub(super) working: Vec<Block>,
    /// What a command such as `status` shows, in place of those.
    pub(super) shown: Option<Document>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) attempt: Option<(Arc<Ruleset>, Box<Attempt>)>,
    pub(super) change: Option<LogChange>,
}

/// What a command did to the log of the changes that stand, and at which place in it, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "place", rename_all = "lowercase")]
pub enum LogChange {
    /// It made a new change.
    Made(usize),
    /// It took one back.
    Undone(usize),
    /// It made again one that was taken back.
    Redone(usize),
}

/// All that a screen needs to show a fight and to offer its commands.
#[derive(Clone, Debug, Serialize)]
pub struct FightView<'a> {
    /// The title of its rules.
    pub title: String,
    /// Who stands how.
    #[serde(flatten)]
    pub status: Status,
    /// The kinds of undead in it, which `add` can bring more of.
    pub kinds: Vec<String>,
    /// Each is taken with `do NAME as CASTER`. Those that happen by themselves are left out.
    pub actions: Vec<Described<'a>>,
    /// The actions that can be aimed: `do NAME WHO`.
    pub aimed: Vec<Word>,
    /// The rule set's own units of time. Each passes with `next UNIT`.
    pub units: Vec<Word>,
    /// Whether the rules ask who does an event: `attack WHO by WHO`.
    pub asks_doer: bool,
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
    /// The command that `redo` would carry out again.
    pub redoes: Option<String>,
    /// What an action is waiting for.
    pub question: Option<Question>,
    /// How many answers that action has had. The answer `undo` takes back the last.
    pub answers: usize,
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
    /// One that says these plain lines.
    pub(super) fn of(lines: impl IntoIterator<Item = String>) -> Self {
        let news = lines.into_iter().map(|line| TextLine::new(Tone::Plain, line)).collect();
        Self { news, ..Self::default() }
    }

    /// What happened, if the command was an action.
    pub fn attempt(&self) -> Option<&Attempt> {
        self.attempt.as_ref().map(|(_, attempt)| &**attempt)
    }

    /// What it did to the log. A command that only shows something does nothing.
    pub fn change(&self) -> Option<LogChange> {
        self.change
    }
}

impl From<Document> for Reply {
    fn from(document: Document) -> Self {
        Self { shown: Some(document), ..Self::default() }
    }
}

impl Report for Reply {
    fn document(&self, detail: Detail) -> Document {
        let working = self.working.iter().filter(|_| detail == Detail::Page).cloned();
        let blocks = [Block::Lines(self.news.clone())].into_iter().chain(working);
        self.shown.clone().unwrap_or_else(|| Document::untitled(blocks.collect()))
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.warnings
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
        let ruleset = &self.scene.ruleset;
        let outcomes = ruleset.outcomes().zip(&ruleset.outcomes);
        let lasting = outcomes.filter(|(_, outcome)| outcome.lasts.is_some());
        let undead = self.play.encounter.state.undead.iter();
        let kinds = undead.filter_map(|creature| creature.stats[ruleset.known.kind?]);
        let kinds: IndexSet<Value> = kinds.filter(|kind| *kind != Value::None).collect();
        let actions = ruleset.actions().zip(&ruleset.actions);
        let aimed = ruleset.actions.iter().filter(|action| action.pick.is_some());
        let units = ruleset.units.keys().copied();
        let has_health = |side| ruleset.health(side).is_some();
        let mut breakers = ruleset.outcomes.iter().flat_map(|outcome| &outcome.broken_by);
        FightView {
            kinds: kinds.iter().map(|kind| capitalised(&spaced(kind))).collect(),
            title: ruleset.title().to_owned(),
            status: Status::of(ruleset, &self.play.encounter, HORDE),
            actions: actions.filter(|(_, it)| it.trigger.is_none()).map(|it| it.0).collect(),
            aimed: aimed.map(|action| action.name).collect(),
            units: units.filter(|unit| *unit != "round" && *unit != "day").collect(),
            asks_doer: breakers.any(|it| it.by_caster)
                || ruleset.triggers().any(|it| it.doer.is_some()),
            events: self.verbs.events.clone(),
            outcomes: lasting.map(|(described, _)| described).collect(),
            has_hit_points: has_health(Owner::Undead) || has_health(Owner::Caster),
            real_dice: self.real_dice,
            undoes: self.history.undoes().map(|entry| entry.command.clone()),
            redoes: self.history.redoes().map(|entry| entry.command.clone()),
            answers: self.waiting.as_ref().map_or(0, |waiting| waiting.command.answers.len()),
            question: self.question(),
            seed: self.play.seed,
        }
    }

    /// The words that its commands can have.
    pub fn vocabulary(&self) -> Vocabulary {
        let ruleset = &self.scene.ruleset;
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
        Status::of(&self.scene.ruleset, &self.play.encounter, 0).document()
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.scene.warnings
    }
}

impl Serialize for Fight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = report::json::fight(&self.scene.ruleset, &self.play.encounter);
        fields["seed"] = self.play.seed.into();
        fields.serialize(serializer)
    }
}
