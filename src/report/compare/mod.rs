//! A comparison as a [`Document`], and as CSV and JSON.

pub mod data;
pub mod figures;
mod grids;
mod lines;
mod notes;
pub mod verdict;

use self::figures::{gap_words, what_is_measured, with_unit};
use super::document::{Block, Document, Table};
use crate::base::text::plural;
use crate::compare::{Comparison, Figures};

pub use super::Detail;

/// With a `target`, it leads with the contender whose mean is nearest to that.
pub fn document(comparison: &Comparison, target: Option<f64>, detail: Detail) -> Document {
    let question = &comparison.question;
    let contenders = &question.contenders;
    let title = match (&question.varied, &contenders[..]) {
        (Some(varied), _) => format!("{}, varying {}", varied.within, varied.name),
        (_, [only]) => only.title.clone(),
        (_, [before, after]) if after.title.starts_with(&format!("{} with ", before.title)) => {
            format!("{}, before and after", after.title)
        }
        (_, [before, after]) => format!("{}, compared with {}", after.title, before.title),
        _ => format!("Turning undead in {}", plural(contenders.len(), "rule set")),
    };
    let mut blocks: Vec<Block> = nearest(comparison, target).map(Block::Lead).into_iter().collect();
    let lowest = [Block::Heading("Lowest level".to_owned()), Block::Table(lowest(comparison))];
    let lowest = lowest.into_iter().filter(|_| question.levels.len() > 1);
    if is_pair(comparison) {
        let (lead, points) = verdict::verdict(comparison);
        blocks.extend([Block::Lead(lead), Block::List(points)]);
        blocks.extend(grids::difference(comparison, detail));
        blocks.extend(lowest);
        blocks.extend(grids::amounts(comparison, detail));
    } else {
        blocks.extend(means(comparison).filter(|_| question.varied.is_some() || target.is_some()));
        blocks.extend(grids::amounts(comparison, detail));
        blocks.extend(lowest);
    }
    if detail == Detail::Page {
        blocks.extend(lines::by_level(comparison));
        blocks.extend(grids::shares(comparison));
    }
    blocks.push(Block::Notes(notes::notes(comparison, detail)));
    Document { title, subtitle: what_is_measured(question), blocks }
}

/// Whether it is of a before and an after.
fn is_pair(comparison: &Comparison) -> bool {
    comparison.question.contenders.len() == 2 && comparison.question.varied.is_none()
}

/// The contender whose mean is nearest to `target`, with that mean.
fn nearest_to(comparison: &Comparison, target: f64) -> Option<(usize, f64)> {
    let means = comparison.means()?.into_iter().enumerate();
    means.min_by(|a, b| (a.1 - target).abs().total_cmp(&(b.1 - target).abs()))
}

fn nearest(comparison: &Comparison, target: Option<f64>) -> Option<String> {
    let question = &comparison.question;
    let wanted = with_unit(question.measure, target?);
    let Some((best, mean)) = nearest_to(comparison, target?) else {
        return Some(format!(
            "Nothing can be matched with {wanted}: no case has odds in them all."
        ));
    };
    let (title, mean) = (&question.contenders[best].title, with_unit(question.measure, mean));
    let on_average = if comparison.grid(0).len() > 1 { " on average" } else { "" };
    Some(format!("Nearest to {wanted}: {title}, with {mean}{on_average}."))
}

fn means(comparison: &Comparison) -> Option<Block> {
    let question = &comparison.question;
    let header = vec![
        question.varied.as_ref().map_or("Rules", |varied| &varied.name).into(),
        "average".into(),
    ];
    let means = question.contenders.iter().zip(comparison.means()?);
    let rows = means.map(|(each, mean)| vec![each.name.clone(), with_unit(question.measure, mean)]);
    let caption = "Over every case in which they all have odds".to_owned();
    let table =
        Table { caption, rows: [header].into_iter().chain(rows).collect(), ..Table::default() };
    (comparison.grid(0).len() > 1).then_some(Block::Table(table))
}

/// The lowest level for each outcome, or with many contenders for any outcome and for a final one.
fn lowest(comparison: &Comparison) -> Table {
    let question = &comparison.question;
    let level = |contender, row, can: &dyn Fn(&Figures) -> bool| match comparison
        .lowest(contender, row, can)
    {
        Ok(level) => level.map_or_else(|| "never".to_owned(), |level| level.to_string()),
        Err(gap) => gap_words(gap.kind()).0.to_owned(),
    };
    let affects = |figures: &Figures| figures.affected > 0.0;
    let mut table = Table { rows: vec![vec!["Undead".to_owned()]], ..Table::default() };
    table.rows.extend(question.rows.iter().map(|row| vec![row.label.clone()]));
    if question.contenders.len() == 1 || is_pair(comparison) {
        let both = if is_pair(comparison) { ", before → after" } else { "" };
        table.caption = format!("The lowest of these levels at which each result can happen{both}");
        for outcome in [None].into_iter().chain(comparison.outcomes().into_iter().map(Some)) {
            table.rows[0].push(outcome.map_or("affected", crate::Word::as_str).to_owned());
            let can = |own: &Figures| outcome.map_or(own.affected, |name| own.chance(name)) > 0.0;
            for row in 0..question.rows.len() {
                let mut levels: Vec<String> =
                    (0..question.contenders.len()).map(|each| level(each, row, &can)).collect();
                levels.dedup();
                table.marked.extend((levels.len() > 1).then(|| (row + 1, table.rows[0].len() - 1)));
                table.rows[row + 1].push(levels.join(" → "));
            }
        }
        return table;
    }
    let finals = figures::final_outcomes(comparison);
    let second = finals.as_ref().map(|names| format!(" / be {names}")).unwrap_or_default();
    table.caption = format!("The lowest of these levels at which each can be affected{second}");
    for (index, contender) in question.contenders.iter().enumerate() {
        table.rows[0].push(contender.name.clone());
        for row in 0..question.rows.len() {
            let mut cell = level(index, row, &affects);
            if finals.is_some() && matches!(comparison.lowest(index, row, affects), Ok(Some(_))) {
                cell += &format!(" / {}", level(index, row, &Figures::can_finish));
            }
            table.rows[row + 1].push(cell);
        }
    }
    table
}
