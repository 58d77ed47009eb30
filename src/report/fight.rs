//! What a fight says: what a command did, what it asks, and its help.

use indexmap::IndexMap;
use serde::Serialize;

use super::attempt::working as working_of;
use super::document::{Block, Document, Table, TextLine};
use super::{names, news};
use crate::base::{Number, Value, harmless, list, spaced};
use crate::compile::{Domain, Ruleset};
use crate::engine::Attempt;
use crate::engine::attempt::{self, Wanted};
use crate::input::Verbs;
use crate::input::command::control::{CONTROLS, ESCAPE};
use crate::input::command::{COMMANDS, KILL};
use crate::play::Happening;
use crate::state::{Aftermath, CreatureId, Event, FightState};

/// Of the actions that one command sets off, as in `next 100`, how many keep their working.
const MOST_EXPLAINED: usize = 10;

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
        /// How many faces the answer must list, as in `3+4`, if the rules ask about each die.
        faces: Option<u32>,
        /// Whether the answer may list several faces.
        takes_faces: bool,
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
                let faces = Some(dice.count).filter(|_| dice.by_face);
                let how = if faces > Some(1) { ", die by die" } else { "" };
                let takes_faces = dice.takes_faces();
                let wants = Wants::Roll { dice: dice.to_string(), least, most, faces, takes_faces };
                (format!("your {dice}{how}?"), wants)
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

/// One change to a fight, and what was said of it.
pub struct LogEntry {
    /// As it was typed.
    pub command: String,
    /// The round that it was given in.
    pub round: u64,
    pub news: Vec<TextLine>,
    /// How any attempts in it came out as they did.
    pub working: Vec<Block>,
}

/// The changes so far, in a table.
pub fn log(entries: &[LogEntry]) -> Document {
    if entries.is_empty() {
        return Document::untitled(vec![Block::Paragraph("Nothing has happened yet.".to_owned())]);
    }
    let row = |entry: &LogEntry| {
        let news: Vec<String> = entry.news.iter().map(TextLine::text).collect();
        [entry.round.to_string(), entry.command.clone(), news.join(". ")]
    };
    let table = Table::of_prose(["Round", "Command", "What came of it"], entries.iter().map(row));
    Document::untitled(vec![Block::Table(table)])
}

/// Who has come into a fight, and any namesake who is numbered because of them.
pub fn newcomers(before: &FightState, after: &FightState) -> String {
    let new: Vec<CreatureId> =
        (before.undead.len()..after.undead.len()).map(CreatureId::undead).collect();
    let verb = if new.len() == 1 { "joins" } else { "join" };
    let mut text = format!("{} {verb} the fight", names::several(after, &new));
    for (old, now) in
        before.undead.iter().zip(&after.undead).filter(|(old, now)| old.number != now.number)
    {
        text += &format!("; {} is now {}", old.label(), now.label());
    }
    text
}

/// What one command did, but for a caster's own action. `state` is the fight after it.
pub fn happenings(ruleset: &Ruleset, state: &FightState, happened: &[Happening]) -> Vec<String> {
    let are_events = |a: &Happening, b: &Happening| {
        matches!([a, b], [Happening::Event(..), Happening::Event(..)])
    };
    // Rounds are counted back from the one that the fight has come to.
    let is_round = |it: &&Happening| matches!(it, Happening::Event(Event::Round, _));
    let mut round =
        state.progress.rounds_past + 1 - happened.iter().filter(is_round).count() as u64;
    let mut lines = Vec::new();
    for run in happened.chunk_by(are_events) {
        round += run.iter().filter(is_round).count() as u64;
        match &run[0] {
            Happening::Event(..) => lines.extend(events(ruleset, state, run, round)),
            Happening::Reaction(attempt) => lines.extend(reaction(attempt)),
            Happening::Action(_) => {}
        }
    }
    lines
}

/// The working of the action that was taken, and of the last few that happened by themselves.
pub fn working(ruleset: &Ruleset, happened: &[Happening]) -> Vec<Block> {
    let blocks = |happening: &Happening| match happening {
        Happening::Action(attempt) => Some(working_of(ruleset, attempt)),
        Happening::Reaction(attempt) if !attempt.order.is_empty() => {
            let name = Block::Notes(vec![format!("{}:", spaced(attempt.action))]);
            Some([name].into_iter().chain(working_of(ruleset, attempt)).collect())
        }
        Happening::Reaction(_) | Happening::Event(..) => None,
    };
    let Some((first, rest)) = happened.split_first() else { return Vec::new() };
    let latest: Vec<_> = rest.iter().rev().filter_map(blocks).take(MOST_EXPLAINED).collect();
    blocks(first).into_iter().chain(latest.into_iter().rev()).flatten().collect()
}

/// An action that happened by itself: a line for each way that its targets fared, with their dice.
fn reaction(attempt: &Attempt) -> Vec<String> {
    let mut alike: IndexMap<String, Vec<String>> = IndexMap::new();
    for creature in &attempt.undead {
        let dice = creature.answers.iter().map(|(name, value)| format!("{name} {value}"));
        let mut name = creature.label.clone();
        if !creature.answers.is_empty() && attempt.undead.len() <= attempt::HORDE {
            name += &format!(" ({})", list(dice, "and"));
        }
        let hurt =
            (creature.damage != Number::ZERO).then(|| format!("hurt for {}", creature.damage));
        let outcome = Some(spaced(creature.in_words())).filter(|words| words != "unaffected");
        let fared = match (outcome, hurt) {
            (Some(outcome), Some(hurt)) => format!("{outcome} and {hurt}"),
            (outcome, hurt) => outcome.or(hurt).unwrap_or_else(|| "unchanged".to_owned()),
        };
        alike.entry(fared).or_default().push(name);
    }
    let fared = alike.iter().map(|(outcome, names)| format!("{} {outcome}", list(names, "and")));
    let parts: Vec<String> = fared.chain(attempt.afterwards.iter().map(spaced)).collect();
    let line = format!("{}: {}", spaced(attempt.action), parts.join("; "));
    if parts.is_empty() { Vec::new() } else { vec![line] }
}

/// What some events did, the last of them in `round`.
fn events(ruleset: &Ruleset, state: &FightState, run: &[Happening], round: u64) -> Vec<String> {
    let mut by_creature: IndexMap<CreatureId, Vec<String>> = IndexMap::new();
    let mut aftermaths = Vec::new();
    let mut lines = Vec::new();
    for happening in run {
        let Happening::Event(event, aftermath) = happening else { continue };
        aftermaths.push(aftermath);
        if let Some((who, what)) = befell(ruleset, event) {
            by_creature.entry(who).or_default().push(what);
        }
        match (event, aftermath.left) {
            (Event::Damage { who, .. }, Some((stat, left))) => {
                let name = ruleset.stats[stat].name.as_str();
                by_creature[who].push(news::amount(name, Value::Number(left)));
            }
            (Event::Round, _) => lines = vec![format!("Round {round}")],
            (Event::Day, _) => lines = vec!["A new day".to_owned()],
            _ => {}
        }
    }
    let name = |group: &[CreatureId]| match group.len() {
        all if all == state.creatures().count() => "Everyone".to_owned(),
        _ => names::several(state, group),
    };
    let mut alike: IndexMap<String, Vec<CreatureId>> = IndexMap::new();
    for (who, things) in by_creature {
        alike.entry(spaced(things.join(", "))).or_default().push(who);
    }
    lines.extend(alike.iter().map(|(what, all)| format!("{}: {what}", name(all))));
    lines.extend(Aftermath::changes(ruleset, state, &aftermaths, |group| {
        names::several(state, group)
    }));
    lines
}

/// The creature that an event befell, and the event in a word or two.
fn befell(ruleset: &Ruleset, event: &Event) -> Option<(CreatureId, String)> {
    Some(match *event {
        Event::Befall { who, name, .. } if name == "attack" => (who, "attacked".to_owned()),
        Event::Befall { who, name, .. } => (who, name.to_string()),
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
        let is_taken = name != KILL && COMMANDS.iter().any(|command| command.verb == name);
        format!("{}{name} {rest}", if is_taken { "do " } else { "" })
    };
    let mut rows = Vec::new();
    for action in &ruleset.actions {
        let rest = if action.pick.is_some() { "[WHO] [as CASTER]" } else { "[as CASTER]" };
        rows.push([own(action.name.as_str(), rest), action.description.clone()]);
    }
    for command in
        COMMANDS.iter().filter(|command| command.verb != "do" && !verbs.yields(command.verb))
    {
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
    let who = "WHO is a name or a part of one, such as `Ghoul 2`, `skel 8-10`, `two ghouls`, \
        `ghouls` or `all`, or several with commas.";
    Document::untitled(vec![
        Block::Table(Table::of_prose(["Command", "What it does"], rows)),
        Block::Paragraph(who.to_owned()),
    ])
}
