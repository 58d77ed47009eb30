//! What a change of rules does, in sentences.

use indexmap::IndexMap;

use super::figures::{size, with_unit};
use crate::base::text::{capitalised, list, plural};
use crate::compare::changes::{Change, Shift, changes};
use crate::compare::{Comparison, Measure, Question};

/// The most groups of creatures that one sentence names.
const PLACES: usize = 10;

/// The answer in one sentence, and then point by point, each with its opening words.
pub fn verdict(comparison: &Comparison) -> (String, Vec<(String, String)>) {
    let question = &comparison.question;
    let all = changes(comparison, |figures| figures.value);
    let (mut counts, mut points) = (Vec::new(), Vec::new());
    for (shift, words) in [
        (Shift::Easier, "easier"),
        (Shift::Harder, "harder"),
        (Shift::Possible, "newly possible"),
        (Shift::Impossible, "no longer possible"),
        (Shift::Covered, "newly covered"),
        (Shift::Uncovered, "no longer covered"),
    ] {
        let some: Vec<Change> = all.iter().filter(|own| own.shift == shift).copied().collect();
        if some.is_empty() {
            continue;
        }
        let of_all = format!(" of {}", plural(comparison.grid(0).len(), "case"));
        counts.push(format!(
            "{words} in {}{}",
            some.len(),
            if counts.is_empty() { &of_all } else { "" }
        ));
        let is_graded = matches!(shift, Shift::Easier | Shift::Harder);
        let by = if is_graded {
            format!(" by {}", spread(question.measure, &some))
        } else {
            String::new()
        };
        let most = if is_graded { most(question, &some) } else { String::new() };
        points.push((
            format!("{}{by}:", capitalised(words)),
            format!("{}.{most}", places(question, &some)),
        ));
    }
    points.extend(outcomes(comparison, &all));
    let lead = match (counts.is_empty(), points.is_empty()) {
        (false, _) => capitalised(&list(counts, "and")) + ".",
        (true, false) => {
            "These figures are the same, but what happens to the undead is not.".into()
        }
        (true, true) if comparison.means().is_none() => {
            "There are no odds here to compare.".to_owned()
        }
        (true, true) => {
            points.push((String::new(), elsewhere(question)));
            "Nothing in this grid changed.".to_owned()
        }
    };
    (lead, points)
}

/// Where a change that the grid missed may show.
fn elsewhere(question: &Question) -> String {
    let groups = if question.rows.iter().any(|row| row.is_group) { "" } else { "a group (--vs), " };
    format!(
        "A change may still show with {groups}another caster (--caster), other undead or another action. \
         How long an outcome lasts is not measured."
    )
}

/// How large some changes are: `5 to 10 points`.
fn spread(measure: Measure, changes: &[Change]) -> String {
    let sizes = || changes.iter().filter_map(|change| Some(change.rise()?.abs()));
    let (least, most) = (sizes().fold(f64::MAX, f64::min), sizes().fold(0.0, f64::max));
    let (least, most) = (size(measure, least), size(measure, most));
    let most_with_unit = match measure {
        Measure::Affected | Measure::Outcome(_) => plural(&most, "point"),
        Measure::Creatures => plural(&most, "creature"),
        Measure::HitDice => format!("{most} Hit Dice"),
        Measure::Damage => format!("{most} damage"),
    };
    if least == most { most_with_unit } else { format!("{least} to {most_with_unit}") }
}

/// The first of the largest changes, with its figures.
fn most(question: &Question, changes: &[Change]) -> String {
    let size = |change: &Change| change.rise().map_or(0.0, f64::abs);
    let largest = changes.iter().map(size).fold(0.0, f64::max);
    let example = changes.iter().find(|change| size(change) > largest * (1.0 - 1e-9));
    let Some(&Change { row, level, before: Some(before), after: Some(after), .. }) = example else {
        return String::new();
    };
    let [before, after] = [before, after].map(|value| with_unit(question.measure, value));
    format!(" {} at level {level} goes from {before} to {after}.", question.rows[row].label)
}

/// Where some changes are: `Skeleton and Zombie at level 1; Ghoul at levels 1-3 and 7`.
fn places(question: &Question, changes: &[Change]) -> String {
    let mut groups: IndexMap<Vec<i64>, Vec<&str>> = IndexMap::new();
    for row in changes.chunk_by(|a, b| a.row == b.row) {
        let levels = row.iter().map(|change| change.level).collect();
        groups.entry(levels).or_default().push(&question.rows[row[0].row].label);
    }
    let place = |(at, (levels, rows)): (usize, (&Vec<i64>, &Vec<&str>))| {
        let runs = levels.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
        let everyone = rows.len() == question.rows.len() && rows.len() > 2;
        let who = if everyone { "all".to_owned() } else { list(rows, "and") };
        let noun = if at > 0 {
            ""
        } else if levels.len() == 1 {
            "level "
        } else {
            "levels "
        };
        format!("{who} at {noun}{}", list(runs, "and"))
    };
    let mut named: Vec<String> = groups.iter().enumerate().take(PLACES).map(place).collect();
    let others: usize = groups.values().skip(PLACES).map(Vec::len).sum();
    named.extend((others > 0).then(|| format!("and {others} more")));
    named.join("; ")
}

/// A point for each outcome, and for damage, that changes in a way that the measure does not show.
fn outcomes(comparison: &Comparison, shown: &[Change]) -> Vec<(String, String)> {
    let chances = comparison.outcomes().into_iter().map(|name| {
        (Measure::Outcome(name), changes(comparison, move |figures| figures.chance(name)))
    });
    let damage = (Measure::Damage, changes(comparison, |figures| figures.damage));
    let point = |(measure, changes): (Measure, Vec<Change>)| {
        if changes
            .iter()
            .map(|own| (own.row, own.level, own.rise().map(|rise| size(measure, rise))))
            .eq(shown
                .iter()
                .map(|own| (own.row, own.level, own.rise().map(|rise| size(measure, rise)))))
        {
            return None;
        }
        let ways =
            if measure.is_chance() { ["more likely", "less likely"] } else { ["more", "less"] };
        let parts = ways.into_iter().zip([1.0, -1.0]).filter_map(|(way, sign)| {
            let goes = |change: &&Change| change.rise().is_some_and(|rise| rise * sign > 0.0);
            let some: Vec<Change> = changes.iter().filter(goes).copied().collect();
            let cases = plural(some.len(), "case");
            (!some.is_empty()).then(|| format!("{way} in {cases}, by {}", spread(measure, &some)))
        });
        let parts: Vec<String> = parts.collect();
        let opening = capitalised(&measure.name().replace('_', " ")) + ":";
        (!parts.is_empty()).then(|| (opening, parts.join("; ") + "."))
    };
    chances.chain([damage]).filter_map(point).collect()
}
