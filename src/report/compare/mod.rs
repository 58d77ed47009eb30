//! A comparison as a [`Document`], and as CSV and JSON.

pub mod data;
mod figures;
mod grids;
mod lines;
mod notes;
mod verdict;

use super::Detail;
use super::document::{Block, Document, Table, TableCell};
use crate::base::{Code, plural, spaced};
use crate::compare::{Comparison, Contender, Figures, Gap, Matchup};
use figures::{what_is_measured, with_unit};
use verdict::Conclusion;

/// With a `target`, it leads with the contender whose mean is nearest to that.
pub fn document(comparison: &Comparison, target: Option<f64>, detail: Detail) -> Document {
    let matchup = &comparison.matchup;
    let contenders = &matchup.contenders;
    let title = match (&matchup.varied, &contenders[..]) {
        (Some(varied), _) => format!("{}, varying {}", varied.within, varied.name),
        (_, [only]) => only.title.clone(),
        (_, [before, after]) if is_with_settings(before, after) => {
            format!("{}, before and after", after.title)
        }
        (_, [before, after]) => format!("{}, compared with {}", after.title, before.title),
        _ => format!("Turning undead in {}", plural(contenders.len(), "rule set")),
    };
    let mut blocks: Vec<Block> = nearest(comparison, target).map(Block::Lead).into_iter().collect();
    blocks.extend(matchup.remark.map(|remark| Block::Paragraph(remark.to_owned())));
    if is_pair(comparison) {
        let Conclusion { lead, mut points, advice } = verdict::verdict(comparison);
        points.extend(advice);
        blocks.extend([Block::Lead(lead), Block::List(points)]);
        blocks.extend(grids::difference(comparison, detail));
        blocks.extend(lowest(comparison));
        blocks.extend(grids::amounts(comparison, detail));
    } else {
        if matchup.varied.is_some() || matchup.matched.is_some() || target.is_some() {
            blocks.extend(means(comparison));
        }
        blocks.extend(grids::amounts(comparison, detail));
        blocks.extend(lowest(comparison));
    }
    if detail == Detail::Page {
        blocks.extend(lines::by_level(comparison));
        blocks.extend(grids::shares(comparison));
    }
    blocks.push(Block::Notes(notes::notes(comparison)));
    Document { title, subtitle: what_is_measured(matchup), blocks }
}

/// Whether `after` is the same rule file as `before`, with more changes laid over it.
fn is_with_settings(before: &Contender, after: &Contender) -> bool {
    after.ruleset.source.name() == before.ruleset.source.name()
        && after.settings.len() > before.settings.len()
}

/// Whether it is of a before and an after.
fn is_pair(comparison: &Comparison) -> bool {
    comparison.matchup.contenders.len() == 2 && comparison.matchup.varied.is_none()
}

/// The contender whose mean is nearest to `target`, with that mean.
fn nearest_to(comparison: &Comparison, target: f64) -> Option<(usize, f64)> {
    let means = comparison.means()?.into_iter().enumerate();
    means.min_by(|a, b| (a.1 - target).abs().total_cmp(&(b.1 - target).abs()))
}

fn nearest(comparison: &Comparison, target: Option<f64>) -> Option<String> {
    let matchup = &comparison.matchup;
    let wanted = with_unit(matchup.measure, target?);
    let Some((best, mean)) = nearest_to(comparison, target?) else {
        return Some(format!(
            "Nothing can be matched with {wanted}: no case has odds in them all."
        ));
    };
    let title = &matchup.contenders[best].title;
    let mean = with_unit(matchup.measure, mean);
    let on_average = if comparison.grid(0).len() > 1 { " on average" } else { "" };
    Some(format!("Nearest to {wanted}: {title}, with {mean}{on_average}."))
}

fn means(comparison: &Comparison) -> Option<Block> {
    let matchup = &comparison.matchup;
    let heading = matchup.varied.as_ref().map_or("Rules", |varied| &varied.name);
    let caption = "Over every case in which they all have odds";
    let mut table = Table::of_figures(caption, [heading, "average"]);
    for (contender, mean) in matchup.contenders.iter().zip(comparison.means()?) {
        let label = if matchup.varied.is_some() { &contender.name } else { &contender.title };
        table.push(label, [with_unit(matchup.measure, mean)]);
    }
    (comparison.grid(0).len() > 1).then_some(Block::Table(table))
}

fn level_in_words(lowest: Result<Option<i64>, &Gap>) -> String {
    match lowest {
        Ok(Some(level)) => level.to_string(),
        Ok(None) => "never".to_owned(),
        Err(gap) => gap.kind.mark().to_owned(),
    }
}

/// The lowest level for each outcome, under one contender or before and after.
fn lowest_by_outcome(comparison: &Comparison) -> Table {
    let matchup = &comparison.matchup;
    let both = if is_pair(comparison) { ", before → after" } else { "" };
    let caption = format!("The lowest of these levels at which each result can happen{both}");
    let outcomes = comparison.outcomes();
    let headings = ["Undead", "affected"].map(String::from).into_iter();
    let mut table = Table::of_figures(caption, headings.chain(outcomes.iter().map(spaced)));
    for (at, foe) in matchup.foes.iter().enumerate() {
        let cell = |can: &dyn Fn(&Figures) -> bool| {
            let level = |contender| level_in_words(comparison.lowest(contender, at, can));
            let mut levels: Vec<String> = (0..matchup.contenders.len()).map(level).collect();
            levels.dedup();
            TableCell { marked: levels.len() > 1, ..levels.join(" → ").into() }
        };
        let cells = outcomes.iter().map(|&name| cell(&|own| own.chance(name) > 0.0));
        table.push(&foe.label, [cell(&Figures::can_affect)].into_iter().chain(cells));
    }
    table
}

/// The lowest level for any outcome and for a final one, under each of many contenders.
fn lowest_by_contender(comparison: &Comparison) -> Table {
    let matchup = &comparison.matchup;
    let finals = figures::final_outcomes(comparison);
    let second = finals.as_ref().map(|names| format!(" / be {names}")).unwrap_or_default();
    let caption = format!("The lowest of these levels at which each can be affected{second}");
    let names = matchup.foes.iter().map(|foe| &*foe.label);
    let mut table = Table::of_figures(caption, ["Rules"].into_iter().chain(names));
    for (contender, own) in matchup.contenders.iter().enumerate() {
        let cell = |at| {
            let affected = comparison.lowest(contender, at, Figures::can_affect);
            if finals.is_none() || !matches!(affected, Ok(Some(_))) {
                return level_in_words(affected);
            }
            let finished = comparison.lowest(contender, at, Figures::can_finish);
            format!("{} / {}", level_in_words(affected), level_in_words(finished))
        };
        table.push(&own.title, (0..matchup.foes.len()).map(cell));
    }
    table
}

/// The table of lowest levels, if there are several levels. A fight's end does not show all that can happen.
fn lowest(comparison: &Comparison) -> Vec<Block> {
    let Matchup { levels, axis, matched, rounds, .. } = &comparison.matchup;
    // Where the measure is not in the rules, a cell has no other figures either.
    let mut cells = (0..comparison.matchup.contenders.len()).flat_map(|at| comparison.grid(at));
    let lacks_measure =
        cells.any(|cell| cell.as_ref().is_err_and(|gap| gap.problem.code == Code::UnknownOutcome));
    if levels.len() < 2 || axis.is_some() || matched.is_some() || rounds.is_some() || lacks_measure
    {
        return Vec::new();
    }
    let is_few = comparison.matchup.contenders.len() == 1 || is_pair(comparison);
    let table =
        if is_few { lowest_by_outcome(comparison) } else { lowest_by_contender(comparison) };
    vec![Block::Heading("Lowest level".to_owned()), Block::Table(table)]
}
