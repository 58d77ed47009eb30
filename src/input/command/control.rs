//! The commands of a fight that an example does not have. Most are about it and no part of it.

use super::{Act, Usage, Verbs, joined, misused, usage};
use crate::base::{Result, Span, normalise};
use crate::compile::Ruleset;
use crate::input::reading::is_any;

pub const CONTROLS: [Usage; 11] = [
    usage("add", "add 4 zombies at 30", "bring more undead into the fight"),
    usage("why", "why", "show the working of the last attempt"),
    usage("log", "log", "list all that has happened"),
    usage("status", "status", "show who carries what, and for how long"),
    usage("odds", "odds [ACTION] [as CASTER]", "show an action's odds as things stand"),
    usage("dice", "dice ask | dice auto", "roll real dice, or let rebuke roll"),
    usage("undo", "undo", "take back the last change"),
    usage("redo", "redo", "make the change that was taken back"),
    usage("save", "save [FILE]", "write the fight as an encounter file"),
    usage("help", "help", "show this list"),
    usage("quit", "quit", "leave the fight"),
];

/// In front of one of those words, it says that the rule set's action or event is not meant.
pub const ESCAPE: char = '/';

pub enum Control {
    /// Undead in a few words.
    Add(Span),
    Why,
    Log,
    Status,
    Odds(Act),
    /// Whether the player rolls real dice.
    Dice(bool),
    Undo,
    Redo,
    /// The file, if one is named.
    Save(Option<String>),
    Help,
    Quit,
}

impl Control {
    /// Whether it leaves the fight as it stands.
    pub fn only_looks(&self) -> bool {
        matches!(self, Self::Why | Self::Log | Self::Status | Self::Odds(_) | Self::Help)
    }
}

/// Reads `line`, unless it is some other command.
pub fn read(ruleset: &Ruleset, verbs: &Verbs, line: &Span) -> Result<Option<Control>> {
    let words = verbs.words(line);
    let Some((first, rest)) = words.split_first() else { return Ok(None) };
    let verb = normalise(first.text().trim_start_matches(ESCAPE));
    let file = joined(rest).map(|file| file.text().to_owned());
    // No creature is named like an encounter file.
    let names_file = file.as_ref().is_some_and(|file| file.to_lowercase().ends_with(".toml"));
    if verbs.has(first) && !(verb == "save" && names_file) {
        return Ok(None);
    }
    Ok(Some(match (verb.as_str(), rest) {
        ("add", [first, ..]) => Control::Add(first.to(&words[words.len() - 1])),
        ("add", []) => return Err(misused("add", CONTROLS[0].form, line)),
        ("why" | "working", _) => Control::Why,
        ("log", _) => Control::Log,
        ("status", _) => Control::Status,
        ("odds", _) => Control::Odds(Act::read(ruleset, rest)),
        ("dice", [mode]) if is_any(mode, &["ask", "auto"]) => Control::Dice(is_any(mode, &["ask"])),
        ("dice", _) => return Err(misused("dice", "dice ask` or `dice auto", line)),
        ("undo", []) => Control::Undo,
        ("redo", []) => Control::Redo,
        ("undo" | "redo", _) => return Err(misused(&verb, &verb, line)),
        ("save", _) => Control::Save(file),
        ("help" | "?", _) => Control::Help,
        ("quit" | "exit", _) => Control::Quit,
        _ => return Ok(None),
    }))
}
