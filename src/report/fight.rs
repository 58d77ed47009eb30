//! What a fight says: what a command did, what it asks, and its help.

use indexmap::IndexMap;
use serde::Serialize;

use super::document::{Block, Document, Table, TextLine, Tone};
use crate::base::{Value, harmless, list};
use crate::compile::{Domain, Ruleset};
use crate::engine::attempt::{self, Wanted};
use crate::input::Verbs;
use crate::input::command::COMMANDS;
use crate::input::command::control::{CONTROLS, ESCAPE};
use crate::state::{Aftermath, CreatureId, Event, FightState};

/// A roll or a choice that a fight is waiting for.
#[derive(Clone, Debug, Serialize)]
pub struct Question {
    /// All of it in a line: `Ghoul 2, Turn DC 15: your d20?`.
    pub prompt: String,
    /// What the rules call the roll or choice.
    pub name: String,
    /// The creature whose own it is, with its numbers: `Ghoul 2, Turn DC 15`.
    pub about: Option<String>,
    /// What it is for, in the words of the rule file's comment.
    pub purpose: Option<String>,
    /// What would answer it.
    pub wants: Wants,
}

/// The answers that a [`Question`] takes.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Wants {
    /// The total of some dice.
    Roll {
        /// Such as `2d6`.
        dice: String,
        /// The least that they can show.
        least: i64,
        /// The most.
        most: i64,
    },
    /// A pick.
    Choice {
        /// The words on offer. A choice of a number has none.
        options: Vec<Value>,
        /// What may be picked, in words.
        allowed: String,
        /// What no answer picks.
        default: Value,
    },
}

impl Question {
    pub(crate) fn new(question: &attempt::OpenQuestion) -> Self {
        let name = question.name.clone();
        let about = question.about.as_ref().map(ToString::to_string);
        let (asked, wants) = match &question.wanted {
            Wanted::Roll(dice) => {
                let (least, most) = dice.totals().into_inner();
                (format!("your {dice}?"), Wants::Roll { dice: dice.to_string(), least, most })
            }
            Wanted::Choice { default, options } => {
                let (offered, words) = match options {
                    Domain::OneOf(words) => (list(words, "or"), words.clone()),
                    _ => (format!("{name}, {options}"), Vec::new()),
                };
                let allowed = options.to_string();
                let wants = Wants::Choice { options: words, allowed, default: *default };
                (format!("{offered}? [{default}]"), wants)
            }
        };
        let prompt = harmless(&format!("{}: {asked}", about.as_ref().unwrap_or(&name)));
        Self { prompt, name, about, purpose: question.purpose.clone(), wants }
    }
}

/// A few plain lines.
pub fn said(lines: impl IntoIterator<Item = String>) -> Document {
    let lines = lines.into_iter().map(|line| TextLine::new(Tone::Plain, line));
    Document::untitled(vec![Block::Lines(lines.collect())])
}

/// What one command's events did. `state` is the fight after them.
pub fn events(
    ruleset: &Ruleset,
    state: &FightState,
    events: &[Event],
    aftermaths: &[Aftermath],
) -> Document {
    let mut by_creature: IndexMap<CreatureId, Vec<String>> = IndexMap::new();
    for (event, aftermath) in events.iter().zip(aftermaths) {
        if let Some((who, what)) = befell(ruleset, event) {
            by_creature.entry(who).or_default().push(what);
        }
        if let (Event::Damage { who, .. }, Some((stat, left))) = (event, aftermath.left) {
            by_creature[who].push(format!("{} {left}", ruleset.stats[stat].name));
        }
        for fallen in &aftermath.fallen {
            let outcome = ruleset.outcomes[fallen.outcome].name;
            by_creature.entry(fallen.who).or_default().push(outcome.to_string());
        }
    }
    let mut alike: IndexMap<String, Vec<String>> = IndexMap::new();
    for (who, things) in by_creature {
        alike.entry(things.join(", ")).or_default().push(state[who].label());
    }

    let mut lines = Vec::new();
    match events.last() {
        Some(Event::Round) => lines.push(format!("Round {}", state.progress.rounds_past + 1)),
        Some(Event::Day) => lines.push("A new day".to_owned()),
        _ => {}
    }
    lines.extend(alike.iter().map(|(what, names)| format!("{}: {what}", list(names, "and"))));
    let ended: Vec<_> = aftermaths.iter().flat_map(|each| each.ended.iter().copied()).collect();
    lines.extend(state.no_longer(ruleset, &ended));
    said(lines)
}

/// The creature that an event befell, and the event in a word or two.
fn befell(ruleset: &Ruleset, event: &Event) -> Option<(CreatureId, String)> {
    Some(match *event {
        Event::Befall { who, name } if name == "attack" => (who, "attacked".to_owned()),
        Event::Befall { who, name } => (who, name.to_string()),
        Event::Damage { who, .. } => (who, "damaged".to_owned()),
        Event::Set { who, stat, value } => (who, format!("{} {value}", ruleset.stats[stat].name)),
        Event::Mark { who, outcome, .. } => (who, ruleset.outcomes[outcome].name.to_string()),
        Event::Clear { who, outcome } => (who, format!("not {}", ruleset.outcomes[outcome].name)),
        Event::Round | Event::Day => return None,
    })
}

/// Every command, as it is written under these rules.
pub fn help(ruleset: &Ruleset, verbs: &Verbs) -> Document {
    let own = |name: &str, rest: &str| {
        let is_taken = COMMANDS.iter().any(|command| command.verb == name);
        format!("{}{name} {rest}", if is_taken { "do " } else { "" })
    };
    let mut rows = Vec::new();
    for action in &ruleset.actions {
        rows.push([own(action.name.as_str(), "[as CASTER]"), action.description.clone()]);
    }
    for command in COMMANDS.iter().filter(|command| command.verb != "do") {
        rows.push([command.form.to_owned(), command.meaning.to_owned()]);
    }
    for event in &verbs.events {
        rows.push([own(event.as_str(), "[WHO]"), "an event in these rules".to_owned()]);
    }
    for control in &CONTROLS {
        let is_taken = verbs.all().any(|verb| verb == control.verb);
        let form = if is_taken { format!("{ESCAPE}{}", control.form) } else { control.form.into() };
        rows.push([form, control.meaning.to_owned()]);
    }
    let who = "WHO is a name such as `Ghoul 2`, a plural such as `ghouls`, \
        `all`, or several with commas.";
    Document::untitled(vec![
        Block::Table(Table::of_prose(["Command", "What it does"], rows)),
        Block::Paragraph(who.to_owned()),
    ])
}
