//! Where a fight stands: who carries what, for how long, and the stats that get spent.

use indexmap::IndexMap;
use serde::Serialize;

use super::document::{Block, Document, Table};
use super::{names, news};
use crate::base::{Value, Word, one_line, spaced};
use crate::compile::{Action, ExprId, ExprKind, Owner, Period, Ruleset, StatId};
use crate::engine::Simplifier;
use crate::input::{Encounter, vocabulary};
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
    /// In the encounter's order, but those that are gone come last. Those of them that are alike
    /// share one, and so do all in a horde.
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
    /// The stats that change in a fight and that the rules use, with their values.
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
    /// Up to `apart` undead are shown one by one, and more with all that are alike together.
    pub(crate) fn of(ruleset: &Ruleset, encounter: &Encounter, apart: usize) -> Self {
        let state = &encounter.state;
        let casters = (0..state.casters.len())
            .map(|index| standing(ruleset, state, &[CreatureId::caster(index)]));
        let mut alike: IndexMap<_, Vec<CreatureId>> = IndexMap::new();
        for (index, creature) in state.undead.iter().enumerate() {
            let is_present = creature.fate(ruleset).is_none();
            let apart = (is_present && state.undead.len() <= apart).then_some(index);
            let stats = is_present.then_some(&creature.stats);
            let likeness = (apart, &creature.name, stats, &creature.conditions);
            alike.entry(likeness).or_default().push(CreatureId::undead(index));
        }
        alike.sort_by_key(|(_, _, stats, _), _| stats.is_none());
        let mut groups = alike.values();
        let undead = groups.by_ref().take(ROWS).map(|group| standing(ruleset, state, group));
        Self {
            round: state.progress.rounds_past + 1,
            casters: casters.collect(),
            undead: undead.collect(),
            more: groups.map(Vec::len).sum(),
        }
    }

    pub(crate) fn document(&self) -> Document {
        let nowhere = (Word::exact("distance"), Value::whole(0));
        let rows = self.casters.iter().chain(&self.undead).map(|each| {
            let is_said = |stat: &&StatValue| !each.is_gone && (stat.name, stat.value) != nowhere;
            let stats = each.stats.iter().filter(is_said);
            let stats = stats.map(|stat| news::amount(stat.name.as_str(), stat.value));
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
        let mut text = spaced(self.outcome);
        if let Some(by) = &self.by {
            text += &format!(" by {by}");
        }
        if !self.details.is_empty() {
            text += &format!(" ({})", self.details.join(", "));
        }
        text
    }
}

/// How some creatures that are alike stand.
fn standing(ruleset: &Ruleset, state: &FightState, group: &[CreatureId]) -> Standing {
    let who = group[0];
    let creature = &state[who];
    let conditions = creature.conditions.iter().map(|each| carried(ruleset, state, who, each));
    Standing {
        name: names::several(state, group),
        labels: group.iter().map(|&each| state[each].label()).collect(),
        stats: changing_stats(ruleset, state, who),
        conditions: conditions.collect(),
        is_gone: creature.fate(ruleset).is_some(),
    }
}

fn changing_stats(ruleset: &Ruleset, state: &FightState, who: CreatureId) -> Vec<StatValue> {
    let moves_count = ruleset.events().iter().any(|event| event.as_str().starts_with("move"));
    let mut shown = Vec::new();
    for (id, stat) in StatId::each(&ruleset.stats).filter(|(_, stat)| stat.owner == who.owner) {
        let is_distance = ruleset.known.is_distance(id);
        let is_changed = state[who].changed.contains(&id);
        let is_health = stat.falls_to.is_some();
        if !(is_health || is_distance || is_changed || !stat.resets.is_empty()) {
            continue;
        }
        let is_used = is_health || vocabulary::is_read(ruleset, id) || (is_distance && moves_count);
        let Ok(value) = state.stat(ruleset, id, who.index) else { continue };
        // Most creatures never had the power whose uses a stat counts.
        let never_had = !(is_health || is_distance || is_changed)
            && match who.owner {
                Owner::Undead => value == Value::whole(0),
                Owner::Caster => is_barred(ruleset, state, who.index, id),
            };
        if is_used && !never_had && value != Value::None {
            shown.push(StatValue { name: stat.name, value });
        }
    }
    shown
}

/// Whether a caster is refused every action that reads `stat`, whatever its value.
fn is_barred(ruleset: &Ruleset, state: &FightState, caster: usize, stat: StatId) -> bool {
    let reads =
        |parts: Vec<ExprId>| parts.iter().any(|&it| ruleset.exprs[it].kind == ExprKind::Stat(stat));
    let is_refused = |action: &Action| {
        let mut conditions = action.requirements.iter().map(|requirement| requirement.condition);
        conditions.any(|condition| {
            let value =
                Simplifier::new(ruleset, state, caster, Some(action)).value(condition, None);
            value.is_ok_and(|value| value == Value::NO) && !reads(ruleset.parts([condition]))
        })
    };
    ruleset.actions.iter().filter(|action| reads(ruleset.parts(action.formulas()))).all(is_refused)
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
            details.push(format!("{} {value}", spaced(memory.name)));
        }
    }
    Carried { outcome: outcome.name, by: by.filter(|_| state.casters.len() > 1), details }
}
