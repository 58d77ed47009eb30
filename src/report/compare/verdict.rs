//! What a change of rules does, in sentences.

use indexmap::{IndexMap, IndexSet};

use super::figures::{size, with_unit};
use crate::base::{Word, capitalised, list, plural, spaced};
use crate::compare::changes::{CellChange, Shift, changes, rise};
use crate::compare::{Comparison, Figures, Matchup, Measure};
use crate::report::document::Point;
use crate::report::names::ranges;

/// The most groups of creatures that one sentence names.
const PLACES: usize = 10;

/// What a change of rules comes to.
pub struct Conclusion {
    /// The answer in one sentence.
    pub lead: String,
    /// The same in detail. There are none if nothing changed.
    pub points: Vec<Point>,
    /// Where a change that the grid missed may show, if it shows none.
    pub advice: Option<Point>,
}

pub fn verdict(comparison: &Comparison) -> Conclusion {
    let matchup = &comparison.matchup;
    let all = changes(comparison, |figures| figures.value);
    let mut counts = Vec::new();
    let mut points = Vec::new();
    for (shift, words) in [
        (Shift::Easier, "easier"),
        (Shift::Harder, "harder"),
        (Shift::Possible, "newly possible"),
        (Shift::Impossible, "no longer possible"),
        (Shift::Covered, "newly covered"),
        (Shift::Uncovered, "no longer covered"),
    ] {
        let some: Vec<CellChange> = all.iter().filter(|own| own.shift == shift).copied().collect();
        if some.is_empty() {
            continue;
        }
        counts.push(format!("{words} in {}", some.len()));
        let mut opening = capitalised(words);
        let mut text = places(matchup, &some) + ".";
        if matches!(shift, Shift::Easier | Shift::Harder) {
            opening += &format!(" by {}", spread(matchup.measure, &some));
            text += &most(matchup, &some);
        }
        if let (Measure::Outcome(name), Shift::Harder | Shift::Impossible) =
            (matchup.measure, shift)
            && let Some((swapped, others)) = swaps(comparison, name, &some)
        {
            let which =
                if swapped.len() == some.len() { "all".into() } else { swapped.len().to_string() };
            text += &format!(" In {which} of these they are {others} instead.");
        }
        points.push(Point { opening: opening + ":", text });
    }
    points.extend(side_effects(comparison, &all));

    let mut advice = None;
    let lead = if let Some(first) = counts.first_mut() {
        let pairs = comparison.grid(0).iter().zip(comparison.grid(1));
        let cases = pairs.filter(|(old, new)| old.is_ok() || new.is_ok()).count();
        *first += &format!(" of {}", plural(cases, "case"));
        capitalised(&list(counts, "and")) + "."
    } else if !points.is_empty() {
        let who = if comparison.caster_outcomes().is_empty() { " to the undead" } else { "" };
        format!("These figures are the same, but what happens{who} is not.")
    } else if comparison.means().is_none() {
        "There are no odds here to compare.".to_owned()
    } else if !matchup.rules_differ() {
        "Nothing changed: the rules are the same.".to_owned()
    } else {
        let group = if matchup.has_groups() { "" } else { "a group, " };
        advice = Some(Point::from(format!(
            "A change may still show with {group}another caster, other undead, another action or \
             a longer fight."
        )));
        "The rules differ, but these figures do not.".to_owned()
    };
    Conclusion { lead, points, advice }
}

/// How large some changes are: `5 to 10 points`.
fn spread(measure: Measure, changes: &[CellChange]) -> String {
    let sizes = || changes.iter().filter_map(|change| Some(change.rise()?.abs()));
    let least = size(measure, sizes().fold(f64::MAX, f64::min));
    let most = size(measure, sizes().fold(0.0, f64::max));
    let most_with_unit = match measure {
        Measure::Affected | Measure::All | Measure::Outcome(_) | Measure::CasterOutcome(_) => {
            plural(&most, "point")
        }
        Measure::Creatures => plural(&most, "creature"),
        Measure::Sum(_) => most.clone(),
        Measure::Rounds => plural(&most, "round"),
        Measure::Attempts => plural(&most, "action"),
        Measure::HitDice => format!("{most} Hit Dice"),
        Measure::Damage | Measure::CasterDamage => format!("{most} damage"),
    };
    if least == most { most_with_unit } else { format!("{least} to {most_with_unit}") }
}

/// The first of the largest changes, with its figures.
fn most(matchup: &Matchup, changes: &[CellChange]) -> String {
    let size = |change: &CellChange| change.rise().map_or(0.0, f64::abs);
    let largest = changes.iter().map(size).fold(0.0, f64::max);
    let example = changes.iter().find(|change| size(change) > largest * (1.0 - 1e-9));
    let Some(&CellChange { foe, level, before: Some(before), after: Some(after), .. }) = example
    else {
        return String::new();
    };
    let [before, after] = [before, after].map(|value| with_unit(matchup.measure, value));
    format!(
        " {} at {} {level} goes from {before} to {after}.",
        foe_name(matchup, foe),
        matchup.across()
    )
}

/// A group's label is a list, which is hard to read inside a sentence.
fn foe_name(matchup: &Matchup, foe: usize) -> &str {
    match &matchup.foes[..] {
        [only] if only.label.contains(',') => "The group",
        foes => &foes[foe].label,
    }
}

/// Where some changes are: `Skeleton and Zombie at level 1; Ghoul at levels 1-3 and 7`.
fn places(matchup: &Matchup, changes: &[CellChange]) -> String {
    let mut groups: IndexMap<Vec<i64>, Vec<&str>> = IndexMap::new();
    for row in changes.chunk_by(|a, b| a.foe == b.foe) {
        let levels = row.iter().map(|change| change.level).collect();
        groups.entry(levels).or_default().push(foe_name(matchup, row[0].foe));
    }
    let mut named = Vec::new();
    for (levels, foes) in groups.iter().take(PLACES) {
        let is_everyone = foes.len() == matchup.foes.len() && foes.len() > 2;
        let who = if is_everyone { "all".to_owned() } else { list(foes, "and") };
        let ending = if levels.len() > 1 && matchup.axis.is_none() { "s " } else { " " };
        let noun = if named.is_empty() { matchup.across() + ending } else { String::new() };
        named.push(format!("{who} at {noun}{}", list(ranges(levels), "and")));
    }
    let others: usize = groups.values().skip(PLACES).map(Vec::len).sum();
    if others > 0 {
        named.push(format!("and {others} more"));
    }
    named.join("; ")
}

/// Those of an outcome's `falls` that are no loss, and the outcomes that take its place there.
fn swaps(
    comparison: &Comparison,
    outcome: Word,
    falls: &[CellChange],
) -> Option<(Vec<CellChange>, String)> {
    let affected = |figures: &Figures| figures.outcomes.iter().map(|own| own.share).sum();
    let mut swapped = Vec::new();
    let mut others = IndexSet::new();
    for fall in falls {
        let [Ok(old), Ok(new)] = [0, 1].map(|side| &comparison.grid(side)[fall.at]) else {
            continue;
        };
        let has_risen = |&name: &Word| name != outcome && rise(old, new, |it| it.share(name)) > 0.0;
        let risen: Vec<Word> = new.outcomes.iter().map(|own| own.name).filter(has_risen).collect();
        let are_fewer = rise(old, new, |it| it.share(outcome)) < 0.0;
        if are_fewer && !risen.is_empty() && rise(old, new, affected) >= 0.0 {
            swapped.push(*fall);
            others.extend(risen);
        }
    }
    (!swapped.is_empty()).then(|| (swapped, list(others.iter().map(spaced), "or")))
}

/// A point for each outcome, and for damage, that changes in a way that the measure does not show.
fn side_effects(comparison: &Comparison, shown: &[CellChange]) -> Vec<Point> {
    let mut points = Vec::new();
    let mut add = |label: &str, measure: Measure, figure: &dyn Fn(&Figures) -> f64| {
        let changes = changes(comparison, figure);
        let as_read =
            |own: &CellChange| (own.at, own.rise().map(|it| (it > 0.0, size(measure, it))));
        let main = comparison.matchup.measure;
        let is_akin =
            measure == main || (matches!(measure, Measure::Outcome(_)) && !main.is_cost());
        if is_akin && changes.iter().map(as_read).eq(shown.iter().map(as_read)) {
            return;
        }
        let likely = if measure.is_chance() { " likely" } else { "" };
        let [rises, mut falls] = [1.0, -1.0].map(|sign| {
            let goes = |change: &&CellChange| change.rise().is_some_and(|rise| rise * sign > 0.0);
            changes.iter().filter(goes).copied().collect::<Vec<_>>()
        });
        let mut ways = vec![(format!("more{likely}"), rises)];
        if let Measure::Outcome(name) = measure
            && let Some((swapped, others)) = swaps(comparison, name, &falls)
        {
            let cells: IndexSet<_> = swapped.iter().map(|own| own.at).collect();
            falls.retain(|own| !cells.contains(&own.at));
            ways.push((format!("{others} instead"), swapped));
        }
        let less = if measure == Measure::Attempts { "fewer" } else { "less" };
        ways.push((format!("{less}{likely}"), falls));
        let mut parts = Vec::new();
        for (way, some) in ways.iter().filter(|(_, some)| !some.is_empty()) {
            let cases = plural(some.len(), "case");
            parts.push(format!("{way} in {cases}, by {}", spread(measure, some)));
        }
        if !parts.is_empty() {
            let opening = capitalised(&spaced(label)) + ":";
            points.push(Point { opening, text: parts.join("; ") + "." });
        }
    };
    for name in comparison.outcomes() {
        if changes(comparison, |own| own.chance(name)).is_empty() {
            // Some creature gets it as often, but perhaps not as many do.
            add(&format!("{name}, for each creature"), Measure::Outcome(name), &|own| {
                own.share(name)
            });
        } else {
            add(name.as_str(), Measure::Outcome(name), &|own| own.chance(name));
        }
    }
    for name in comparison.caster_outcomes() {
        add(&format!("caster {name}"), Measure::CasterOutcome(name), &|own| {
            own.casters_chance(name)
        });
    }
    add("time affected", Measure::Rounds, &|own| own.rounds);
    add("actions taken", Measure::Attempts, &|own| own.attempts);
    add("damage", Measure::Damage, &|own| own.damage);
    add("damage to the caster", Measure::CasterDamage, &|own| own.caster_damage);
    points
}
