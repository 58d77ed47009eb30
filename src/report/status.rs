//! Where a fight stands: who carries what, for how long, and the stats that get spent.

use super::style::{self, STRONG, paint};
use crate::base::text::plural;
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
use crate::engine::attempt::HORDE;
use crate::input::Encounter;
use crate::state::Condition;
use crate::syntax::ast::Duration;

/// The most rows for the undead.
const ROWS: usize = 60;

pub fn text(ruleset: &Ruleset, encounter: &Encounter) -> String {
    let mut rows = vec![vec![format!("Round {}", encounter.progress.rounds_past + 1)]];
    let row = |name: String, owner, index| {
        vec![
            name,
            stats(ruleset, encounter, owner, index),
            conditions(ruleset, encounter, owner, index),
        ]
    };
    rows.extend(
        encounter
            .casters
            .iter()
            .enumerate()
            .map(|(index, caster)| row(caster.label(), Owner::Caster, index)),
    );
    let (undead, indices) = (&encounter.undead, (0..encounter.undead.len()).collect::<Vec<_>>());
    let alike = |&a: &usize, &b: &usize| {
        undead.len() > HORDE
            && undead[a].name == undead[b].name
            && undead[a].stats == undead[b].stats
            && undead[a].conditions == undead[b].conditions
    };
    let mut groups = indices.chunk_by(alike);
    rows.extend(
        groups
            .by_ref()
            .take(ROWS)
            .map(|group| row(style::group(encounter, group), Owner::Undead, group[0])),
    );
    let more: usize = groups.map(<[usize]>::len).sum();
    style::table(&rows, |_| false)
        + &if more > 0 { paint(STRONG, format!("and {more} more")) + "\n" } else { String::new() }
}

/// The stats that change in a fight.
fn stats(ruleset: &Ruleset, encounter: &Encounter, owner: Owner, index: usize) -> String {
    let changed = &encounter.side(owner)[index].changed;
    let shown = ruleset.stats.iter().enumerate().filter(|(id, stat)| {
        stat.owner == owner
            && (stat.name == "distance"
                || stat.falls_to.is_some()
                || !stat.resets.is_empty()
                || changed.contains(id))
    });
    let values = shown.filter_map(|(id, stat)| {
        let value =
            encounter.stat(ruleset, id, index).ok().filter(|&value| value != Value::None)?;
        Some(format!("{} {value}", stat.name))
    });
    values.collect::<Vec<_>>().join(", ")
}

fn conditions(ruleset: &Ruleset, encounter: &Encounter, owner: Owner, index: usize) -> String {
    let describe = |condition: &Condition| {
        let outcome = &ruleset.outcomes[condition.outcome];
        let by = condition.by.clone().unwrap_or_else(|| encounter.casters[0].label().into());
        let time = match (outcome.lasts, encounter.rounds_left(ruleset, owner, index, condition)) {
            (Some(Duration::UntilNextTurn), Ok(Some(0))) => {
                Some(format!("until {by} acts this round"))
            }
            (Some(Duration::UntilNextTurn), Ok(Some(1))) => Some(format!("until {by}'s next turn")),
            (_, Ok(rounds)) => rounds.map(|rounds| format!("{} left", plural(rounds, "round"))),
            (_, Err(_)) => None,
        };
        let cause = condition
            .by
            .as_ref()
            .filter(|_| encounter.casters.len() > 1)
            .map(|by| format!(" by {by}"));
        let memories = outcome
            .memories
            .iter()
            .zip(&condition.memories)
            .filter_map(|(memory, value)| Some(format!("{} {}", memory.name, (*value)?)));
        let details: Vec<String> = time.into_iter().chain(memories).collect();
        let details =
            if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
        format!("{}{}{details}", outcome.name, cause.unwrap_or_default())
    };
    encounter.side(owner)[index].conditions.iter().map(describe).collect::<Vec<_>>().join("; ")
}
