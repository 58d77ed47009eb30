//! Where a fight stands: who carries what, for how long, and the stats that get spent.

use indexmap::IndexMap;
use serde::Serialize;

use super::document::{Block, Document, Table};
use super::names;
use crate::base::{Value, Word, one_line};
use crate::compile::{Period, Ruleset, StatId};
use crate::engine::attempt::HORDE;
use crate::input::Encounter;
use crate::state::{Condition, CreatureId, FightState};
use crate::syntax::ast::Duration;

/// The most rows for the undead.
const ROWS: usize = 60;

/// Everyone in a fight, as people read it.
#[derive(Clone, Debug, Serialize)]
pub struct Status {
    /// The round, from 1.
    pub round: u64,
    /// In the encounter's order.
    pub casters: Vec<Standing>,
    /// In the encounter's order. In a horde, all that are alike share one.
    pub undead: Vec<Standing>,
    /// How many undead there was no room for.
    pub more: usize,
}

/// How a creature stands, or several that are alike.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    /// `Ghoul 2`, or `Skeleton 1-20`.
    pub name: String,
    /// What commands call each of them.
    pub labels: Vec<String>,
    /// The stats that change in a fight, with their values.
    pub stats: Vec<StatValue>,
    /// The lasting outcomes that it carries.
    pub conditions: Vec<Carried>,
    /// Whether one of those has taken it out of the fight.
    pub is_gone: bool,
}

/// A stat and its value.
#[derive(Clone, Debug, Serialize)]
pub struct StatValue {
    /// Its name.
    pub name: Word,
    /// Its value.
    pub value: Value,
}

/// A lasting outcome on a creature.
#[derive(Clone, Debug, Serialize)]
pub struct Carried {
    /// Its name.
    pub outcome: Word,
    /// Who caused it, if there are several casters.
    pub by: Option<String>,
    /// How long it has left, and what it remembers.
    pub details: Vec<String>,
}

impl Status {
    pub(crate) fn of(ruleset: &Ruleset, encounter: &Encounter) -> Self {
        let state = &encounter.state;
        let casters = (0..state.casters.len()).map(|index| {
            let label = state.casters[index].label();
            standing(ruleset, state, CreatureId::caster(index), label.clone(), vec![label])
        });
        let mut alike: IndexMap<_, Vec<usize>> = IndexMap::new();
        for (index, creature) in state.undead.iter().enumerate() {
            let apart = (state.undead.len() <= HORDE).then_some(index);
            let likeness = (apart, &creature.name, &creature.stats, &creature.conditions);
            alike.entry(likeness).or_default().push(index);
        }
        let mut groups = alike.values();
        let undead = groups.by_ref().take(ROWS).map(|group| {
            let labels = group.iter().map(|&index| state.undead[index].label()).collect();
            let name = names::group(encounter, group);
            standing(ruleset, state, CreatureId::undead(group[0]), name, labels)
        });
        Self {
            round: state.progress.rounds_past + 1,
            casters: casters.collect(),
            undead: undead.collect(),
            more: groups.map(Vec::len).sum(),
        }
    }

    pub(crate) fn document(&self) -> Document {
        let rows = self.casters.iter().chain(&self.undead).map(|each| {
            let stats = each.stats.iter().map(|stat| format!("{} {}", stat.name, stat.value));
            let conditions = each.conditions.iter().map(Carried::in_words);
            let stats = stats.collect::<Vec<_>>().join(", ");
            [each.name.clone(), stats, conditions.collect::<Vec<_>>().join("; ")]
        });
        let round = format!("Round {}", self.round);
        let mut blocks = vec![Block::Table(Table::of_prose([&round, "", ""], rows))];
        if self.more > 0 {
            blocks.push(Block::Paragraph(format!("and {} more", self.more)));
        }
        Document::untitled(blocks)
    }
}

impl Carried {
    fn in_words(&self) -> String {
        let mut text = self.outcome.to_string();
        if let Some(by) = &self.by {
            text += &format!(" by {by}");
        }
        if !self.details.is_empty() {
            text += &format!(" ({})", self.details.join(", "));
        }
        text
    }
}

fn standing(
    ruleset: &Ruleset,
    state: &FightState,
    who: CreatureId,
    name: String,
    labels: Vec<String>,
) -> Standing {
    let creature = &state[who];
    let conditions = creature.conditions.iter().map(|each| carried(ruleset, state, who, each));
    Standing {
        name,
        labels,
        stats: changing_stats(ruleset, state, who),
        conditions: conditions.collect(),
        is_gone: creature.fate(ruleset).is_some(),
    }
}

fn changing_stats(ruleset: &Ruleset, state: &FightState, who: CreatureId) -> Vec<StatValue> {
    let mut shown = Vec::new();
    for (id, stat) in StatId::each(&ruleset.stats).filter(|(_, stat)| stat.owner == who.owner) {
        let is_spent = stat.falls_to.is_some() || !stat.resets.is_empty();
        let changes = is_spent || ruleset.known.is_distance(id) || state[who].changed.contains(&id);
        if changes
            && let Ok(value) = state.stat(ruleset, id, who.index)
            && value != Value::None
        {
            shown.push(StatValue { name: stat.name, value });
        }
    }
    shown
}

fn carried(
    ruleset: &Ruleset,
    state: &FightState,
    who: CreatureId,
    condition: &Condition,
) -> Carried {
    let outcome = &ruleset.outcomes[condition.outcome];
    let by = condition.by.as_deref().map(str::to_owned);
    let mut details = Vec::new();
    if let Ok(Some(rounds)) = state.time_left(ruleset, who, condition) {
        let causer = by.clone().unwrap_or_else(|| state.casters[0].label());
        details.push(match (outcome.lasts, rounds) {
            (Some(Duration::UntilNextTurn), 0) => format!("until {causer} acts this round"),
            (Some(Duration::UntilNextTurn), 1) => format!("until {causer}'s next turn"),
            _ => {
                format!("{} left", ruleset.in_units(Period { clock: outcome.clock, ticks: rounds }))
            }
        });
    }
    details.extend(
        outcome.tie.map(|tie| format!("while {}", one_line(ruleset.exprs[tie].span.text()))),
    );
    details.extend(outcome.then.map(|next| format!("then {}", ruleset.outcomes[next].name)));
    for (memory, value) in outcome.memories.iter().zip(&condition.memories) {
        if let Some(value) = value {
            details.push(format!("{} {value}", memory.name));
        }
    }
    Carried { outcome: outcome.name, by: by.filter(|_| state.casters.len() > 1), details }
}
