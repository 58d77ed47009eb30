//! What reports call casters and groups of creatures.

use crate::base::list;
use crate::compile::Ruleset;
use crate::input::Encounter;

/// A caster's name and level.
pub fn caster(ruleset: &Ruleset, encounter: &Encounter, caster: usize) -> String {
    let caster = &encounter.state.casters[caster];
    let level = ruleset.known.level.and_then(|stat| caster.stats[stat]);
    caster.label() + &level.map(|level| format!(" (level {level})")).unwrap_or_default()
}

/// Some creatures of one name: `Ghoul 2`, `Ghoul 1-3 and 7`, or `40 x Ghoul`.
pub fn group(encounter: &Encounter, members: &[usize]) -> String {
    let first = &encounter.state.undead[members[0]];
    let mut numbers: Vec<i64> =
        members.iter().map(|&index| encounter.state.undead[index].number as i64).collect();
    numbers.sort_unstable();
    let ranges = ranges(&numbers);
    if members.len() == 1 {
        first.label()
    } else if ranges.len() <= 3 {
        format!("{} {}", first.name, list(ranges, "and"))
    } else {
        format!("{} x {}", members.len(), first.name)
    }
}

/// Rising numbers, with each run of them as one: `1-3`, `7`.
pub fn ranges(numbers: &[i64]) -> Vec<String> {
    let range = |run: &[i64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect()
}
