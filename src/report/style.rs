//! The look of terminal output. Every user's text passes through here, and so stays text.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::base::text::{align, harmless, list};
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
use crate::engine::assumption::Assumption;
use crate::input::Encounter;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const MARKED: Style = AnsiColor::Yellow.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", harmless(&text.to_string()))
}

/// A caster's name and level, as plain text.
pub fn caster(ruleset: &Ruleset, encounter: &Encounter, caster: usize) -> String {
    let caster = &encounter.casters[caster];
    let level = ruleset.stat(Owner::Caster, "level").and_then(|stat| caster.stats[stat]);
    caster.label() + &level.map(|level| format!(" (level {level})")).unwrap_or_default()
}

/// Rows in columns under a header, with the columns that `right` names aligned on the right.
pub fn table(rows: &[Vec<String>], right: impl Fn(usize) -> bool) -> String {
    let safe: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| harmless(cell)).collect()).collect();
    let lines = align(&safe, right).into_iter().enumerate();
    lines
        .map(|(at, row)| {
            paint(if at == 0 { STRONG } else { PLAIN }, row.join("  ").trim_end()) + "\n"
        })
        .collect()
}

// SHIM: for the fight's reply, which should use `attempt::blocks`.
pub fn assumed(assumed: &[Assumption]) -> String {
    let line = super::attempt::assumed(assumed);
    line.map_or(String::new(), |line| paint(Style::new().dimmed(), line.text()) + "\n")
}

/// Names a group of creatures of one name: `Ghoul 2`, `Ghoul 1-3, 7`, or `40 x Ghoul`.
pub fn group(encounter: &Encounter, members: &[usize]) -> String {
    let first = &encounter.undead[members[0]];
    let mut numbers: Vec<usize> =
        members.iter().map(|&index| encounter.undead[index].number).collect();
    numbers.sort_unstable();
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    match runs.collect::<Vec<_>>() {
        _ if members.len() == 1 => first.label(),
        runs if runs.len() <= 3 => format!("{} {}", first.name, list(runs, "and")),
        _ => format!("{} x {}", members.len(), first.name),
    }
}
