//! What reports call casters and groups of creatures.

use indexmap::IndexMap;

use crate::base::list;
use crate::compile::Ruleset;
use crate::input::Encounter;
use crate::state::{CreatureId, FightState};

/// The most runs of numbers in the name of a group. Any twelve creatures fit.
const RANGES: usize = 6;

/// A caster's name and level.
pub fn caster(ruleset: &Ruleset, encounter: &Encounter, caster: usize) -> String {
    let caster = &encounter.state.casters[caster];
    let level = ruleset.known.level.and_then(|stat| caster.stats[stat]);
    caster.label() + &level.map(|level| format!(" (level {level})")).unwrap_or_default()
}

/// Some undead of one name, as [`several`] calls them.
pub fn group(encounter: &Encounter, members: &[usize]) -> String {
    let members: Vec<CreatureId> = members.iter().copied().map(CreatureId::undead).collect();
    several(&encounter.state, &members)
}

/// Some creatures as a command can name them: `Ghoul 1-3 and 7, Ghast and 40 x Skeleton`.
pub fn several(state: &FightState, group: &[CreatureId]) -> String {
    let name = |alike: Vec<CreatureId>| match (&state[alike[0]], numbers(state, &alike)) {
        (only, _) if alike.len() == 1 => only.label(),
        (first, Some(numbers)) => format!("{} {numbers}", first.name),
        (first, None) => format!("{} x {}", alike.len(), first.name),
    };
    list(namesakes(state, group).map(name), "and")
}

/// Parts `group` by name.
pub fn namesakes(
    state: &FightState,
    group: &[CreatureId],
) -> impl Iterator<Item = Vec<CreatureId>> {
    let mut by_name: IndexMap<_, Vec<CreatureId>> = IndexMap::new();
    for &who in group {
        by_name.entry((who.owner, &state[who].name)).or_default().push(who);
    }
    by_name.into_values()
}

/// The numbers of some namesakes, if they are quick to read: `1-3 and 7`.
pub fn numbers(state: &FightState, alike: &[CreatureId]) -> Option<String> {
    let mut numbers: Vec<i64> = alike.iter().map(|&who| state[who].number as i64).collect();
    numbers.sort_unstable();
    Some(ranges(&numbers)).filter(|all| all.len() <= RANGES).map(|all| list(all, "and"))
}

/// Rising numbers, with each run of them as one: `1-3`, `7`.
pub fn ranges(numbers: &[i64]) -> Vec<String> {
    let range = |run: &[i64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect()
}
