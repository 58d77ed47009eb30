//! The commands that are about a fight and are no part of it, which an example does not have.

use super::{Act, Usage, Verbs, joined, misused, usage};
use crate::base::{Result, Span, normalise};
use crate::compile::Ruleset;
use crate::input::reading::is_any;

pub const CONTROLS: [Usage; 7] = [
    usage("status", "status", "show who carries what, and for how long"),
    usage("odds", "odds [ACTION] [as CASTER]", "show an action's odds as things stand"),
    usage("dice", "dice ask | dice auto", "roll real dice, or let rebuke roll"),
    usage("undo", "undo", "take back the last change"),
    usage("save", "save [FILE]", "write the fight as an encounter file"),
    usage("help", "help", "show this list"),
    usage("quit", "quit", "leave the fight"),
];

/// In front of one of those words, it says that the rule set's action or event is not meant.
pub const ESCAPE: char = '/';

pub enum Control {
    Status,
    Odds(Act),
    /// Whether the player rolls real dice.
    Dice(bool),
    Undo,
    /// The file, if one is named.
    Save(Option<String>),
    Help,
    Quit,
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
        ("status", _) => Control::Status,
        ("odds", _) => Control::Odds(Act::read(ruleset, rest)),
        ("dice", [mode]) if is_any(mode, &["ask", "auto"]) => Control::Dice(is_any(mode, &["ask"])),
        ("dice", _) => return Err(misused("dice", "dice ask` or `dice auto", line)),
        ("undo", []) => Control::Undo,
        ("undo", _) => return Err(misused("undo", "undo", line)),
        ("save", _) => Control::Save(file),
        ("help" | "?", _) => Control::Help,
        ("quit" | "exit", _) => Control::Quit,
        _ => return Ok(None),
    }))
}
