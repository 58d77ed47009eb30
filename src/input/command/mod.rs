//! The commands that carry a fight on, as they are typed at the prompt, in a script or in an
//! example.
//!
//! A rule set's actions and events are commands too. One that has the name of a [`COMMANDS`] word
//! needs `do` in front. One that has the name of a [`control`] word takes that word over.

pub mod control;
mod events;
mod reinforcements;
pub mod who;

use super::reading::{self, is_any, unquoted};
use crate::base::{Code, Diagnostic, Problems, Result, Span, Word, normalise};
use crate::compile::Ruleset;
use crate::state::{Event, FightState};
use crate::syntax::ast::DefinitionKind;
use events::EventReader;

/// How a command is written, and what it does.
pub struct Usage {
    pub verb: &'static str,
    pub form: &'static str,
    pub meaning: &'static str,
}

const fn usage(verb: &'static str, form: &'static str, meaning: &'static str) -> Usage {
    Usage { verb, form, meaning }
}

/// The one of [`COMMANDS`] whose word a rule set takes over without `do`, since `mark` does as well.
pub const KILL: &str = "kill";

/// The commands that every fight has.
pub const COMMANDS: [Usage; 12] = [
    usage("do", "do NAME", "take an action, or raise an event, that is named like a command"),
    usage("roll", "roll NAME 12, 6", "give the dice for the next action"),
    usage("choose", "choose NAME hold", "give the choices for the next action"),
    usage("attack", "attack WHO [by WHO]", "attack a creature"),
    usage("damage", "damage WHO 5 [by WHO]", "damage a creature"),
    usage(KILL, "kill WHO", "take a creature out of the fight"),
    usage("move", "move WHO to 30", "change a creature's distance"),
    usage("set", "set WHO STAT VALUE", "change any stat"),
    usage(
        "mark",
        "mark WHO OUTCOME [by CASTER] [for 3 rounds]",
        "give a creature an outcome, such as destroyed",
    ),
    usage("clear", "clear WHO OUTCOME", "take an outcome off a creature"),
    usage("next", "next [3 rounds]", "go on to the next round, or let more time pass"),
    usage("new", "new day", "let a day pass, and restore daily stats"),
];

/// The most words that an action's name is typed as.
const ACTION_WORDS: usize = 12;

/// The events that those commands raise.
pub const BUILT_IN_EVENTS: [&str; 6] = ["attack", "damage", "move", "move closer", "round", "day"];

/// One line of a fight.
pub enum FightCommand {
    Act(Act),
    /// The name of a roll or a choice, and its values for the next action.
    Give(DefinitionKind, Span),
    /// Anything else.
    Events(Vec<Event>),
}

/// `[ACTION [WHO]] [as CASTER]`.
#[derive(Default)]
pub struct Act {
    pub action: Option<Span>,
    pub caster: Option<Span>,
    /// The names of its targets.
    pub picks: Option<Span>,
}

/// The words that can begin a command under one rule set.
pub struct Verbs {
    actions: Vec<Word>,
    /// The rule set's own.
    pub events: Vec<Word>,
}

impl Verbs {
    pub fn of(ruleset: &Ruleset) -> Self {
        let is_own = |event: &Word| !BUILT_IN_EVENTS.contains(&event.as_str());
        Self {
            actions: ruleset.actions.iter().map(|action| action.name).collect(),
            events: ruleset.events().into_iter().filter(is_own).collect(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &'static str> {
        let own = self.actions.iter().chain(&self.events).map(|name| name.as_str());
        own.chain(COMMANDS.iter().map(|command| command.verb))
    }

    /// Whether the rule set has taken over this word of [`COMMANDS`].
    pub fn yields(&self, verb: &str) -> bool {
        verb == KILL && self.actions.iter().chain(&self.events).any(|own| *own == KILL)
    }

    /// Whether `word` is one of them.
    pub fn has(&self, word: &Span) -> bool {
        let name = normalise(word.text());
        self.all().any(|verb| verb == name)
    }

    /// The words of `line`. A verb with an underscore can be typed as two words, and is one here.
    pub fn words(&self, line: &Span) -> Vec<Span> {
        let mut words = reading::words(line);
        if let [first, second, ..] = &words[..]
            && self.has(&first.to(second))
        {
            let both = first.to(second);
            words.splice(..2, [both]);
        }
        words
    }

    /// The error for a first word that is none of these, nor one of the caller's `others`.
    pub fn unknown(&self, word: &Span, others: &[&str], help: &str) -> Diagnostic {
        let known: Vec<&str> = self.all().collect();
        Diagnostic::error(Code::UnknownCommand, format!("there is no command `{}`", word.text()))
            .at(word, "not a command or an action")
            .help(help)
            .suggest(word, known.iter().chain(others))
    }

    /// Reads a line that begins with one of these.
    pub fn read(&self, ruleset: &Ruleset, state: &FightState, line: &Span) -> Result<FightCommand> {
        let words = self.words(line);
        let Some((first, rest)) = words.split_first() else {
            return Ok(FightCommand::Act(Act::default()));
        };
        let verb = normalise(first.text());
        let reader = EventReader { ruleset, state, line, verb: &verb };
        let events = match verb.as_str() {
            "do" => return self.own(&reader, rest),
            "roll" => return Ok(FightCommand::Give(DefinitionKind::Roll, reader.all_of(rest)?)),
            "choose" => {
                return Ok(FightCommand::Give(DefinitionKind::Choice, reader.all_of(rest)?));
            }
            "attack" => reader.event(rest),
            "damage" => reader.damage(rest),
            KILL if !self.yields(KILL) => reader.kill(rest),
            "move" => reader.movement(rest),
            "set" => reader.set(rest),
            "mark" => reader.mark(rest),
            "clear" => reader.clear(rest),
            "next" => reader.next(rest),
            "new" => reader.day(rest),
            _ => return self.own(&reader, &words),
        };
        events.map(FightCommand::Events)
    }

    /// Reads one of the rule set's own actions or events. An action wins over an event of its name.
    fn own(&self, reader: &EventReader, words: &[Span]) -> Result<FightCommand> {
        if let Some((first, rest)) = words.split_first() {
            let name = Word::new(first.text());
            if self.events.contains(&name) && !self.actions.contains(&name) {
                let reader = EventReader { verb: name.as_str(), ..*reader };
                return reader.event(rest).map(FightCommand::Events);
            }
        }
        Ok(FightCommand::Act(Act::read(reader.ruleset, words)))
    }
}

impl Act {
    pub fn read(ruleset: &Ruleset, words: &[Span]) -> Self {
        let at = words.iter().position(|word| is_any(word, &["as"])).unwrap_or(words.len());
        let (words, rest) = words.split_at(at);
        // With no name after it, `as` itself is the caster that is not found.
        let caster =
            rest.split_first().and_then(|(word, name)| joined(name).or(Some(word.clone())));
        let is_action = |length: &usize| ruleset.action(joined(&words[..*length]).as_ref()).is_ok();
        let length = (1..=words.len().min(ACTION_WORDS)).rfind(is_action).unwrap_or(words.len());
        let (action, picks) = words.split_at(length);
        let picks = Span::over(events::after_any(picks, &["on", "at", "against"]));
        Self { action: joined(action), caster, picks }
    }
}

/// Some words as one name, without any quotes.
fn joined(words: &[Span]) -> Option<Span> {
    Span::over(words).as_ref().map(unquoted)
}

fn misused(verb: &str, form: &str, line: &Span) -> Problems {
    Diagnostic::error(Code::BadCommand, format!("this is not how `{verb}` is written"))
        .at(line, "cannot be read")
        .help(format!("write `{form}`"))
        .into()
}

/// `line` up to a `#` that begins a word.
pub fn uncommented(line: &Span) -> Span {
    let text = line.text();
    let begins_word = |at: &usize| *at == 0 || text[..*at].ends_with(char::is_whitespace);
    let end = text.match_indices('#').map(|(at, _)| at).find(begins_word);
    line.slice(0..end.unwrap_or(text.len())).trimmed()
}
