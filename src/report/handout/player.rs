//! The character that a sheet is worked out for.

use super::notation::plain;
use crate::base::{Span, Value};
use crate::compare::Matchup;
use crate::compile::{Action, ExprKind, Ruleset, StatId};
use crate::state::{Creature, FightState};

/// Whom a sheet is for.
pub struct Player {
    /// Their caster, and one undead of which nothing is known.
    pub fight: FightState,
    /// Whether they have given their stats, so that one left out is known to be the usual.
    pub has_character: bool,
}

/// The player, with only the stats that they gave.
pub fn player(matchup: &Matchup, ruleset: &Ruleset, has_character: bool) -> Player {
    let nobody =
        Creature::nameless(Span::typed("", ""), vec![None; ruleset.stats.len()], Vec::new());
    let given = caster(matchup).filter(|_| has_character);
    let mut caster = given.unwrap_or(&nobody).clone();
    if let (Some(stat), [level]) = (ruleset.known.level, &matchup.levels[..]) {
        caster.set(stat, Some(Value::whole(*level)));
    }
    let fight = FightState { casters: vec![caster], undead: vec![nobody], ..FightState::default() };
    Player { fight, has_character: given.is_some() }
}

/// The caster whom the creatures' numbers are for, who is yet to be given a level.
fn caster(matchup: &Matchup) -> Option<&Creature> {
    let met = matchup.foes.iter().find_map(|foe| foe.encounters.last()?.as_ref().ok())?;
    met.state.casters.first()
}

/// Those of that caster's stats that the rules read, but for the level.
pub fn stats_in_words(matchup: &Matchup, ruleset: &Ruleset) -> String {
    let cards = ruleset.actions.iter().flat_map(|action| &action.cards).map(|card| card.1);
    let parts = ruleset.parts(ruleset.actions.iter().flat_map(Action::formulas).chain(cards));
    let stats = StatId::each(&ruleset.stats).filter_map(|(id, stat)| {
        let value = caster(matchup)?.stats[id].filter(|_| Some(id) != ruleset.known.level)?;
        let is_read = parts.iter().any(|&part| ruleset.exprs[part].kind == ExprKind::Stat(id));
        let value = if value == Value::YES { String::new() } else { format!("_{value}") };
        is_read.then(|| plain(format!("{}{value}", stat.name)))
    });
    stats.collect::<Vec<_>>().join(", ")
}

/// The line under the title of a sheet for one character.
pub fn character(matchup: &Matchup, stats: &str) -> String {
    let level = match matchup.levels[..] {
        [level] => format!("level {level}"),
        _ => "any level".to_owned(),
    };
    let comma = if stats.is_empty() { "" } else { ", " };
    format!("Worked out for {level}{comma}{stats}: the numbers include all your bonuses.")
}
