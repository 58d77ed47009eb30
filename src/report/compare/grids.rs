//! A comparison's cells as grids: of the measure, of its change, and of the outcomes' shares.

use super::Detail;
use super::figures::{self, brief, exactly, gap_words, with_unit};
use crate::compare::changes::{changes, rise};
use crate::compare::{Cell, Comparison, Figures, Gap, Measure};
use crate::report::document::{Block, Fill, Grid, Key, Square, Swatch};

/// A cell's contender, row and level, each as an index.
type Place = [usize; 3];
const CONTENDER: usize = 0;
const ROW: usize = 1;
const LEVEL: usize = 2;

fn cell(comparison: &Comparison, place: Place) -> &Cell {
    &comparison.line(place[CONTENDER], place[ROW])[place[LEVEL]]
}

/// The first line of what a square shows on hover.
fn heading(comparison: &Comparison, place: Place) -> String {
    let question = &comparison.question;
    format!("{}, level {}", question.rows[place[ROW]].label, question.levels[place[LEVEL]])
}

/// A grid for each contender, unless the contenders read better side by side within a grid.
fn arranged(comparison: &Comparison, square: impl Fn(Place) -> Square) -> Vec<Grid> {
    let question = &comparison.question;
    let sizes = [question.contenders.len(), question.rows.len(), question.levels.len()];
    let [each, down, across] = match sizes {
        [1, ..] => [CONTENDER, ROW, LEVEL],
        [_, _, 1] if question.varied.is_some() => [LEVEL, CONTENDER, ROW],
        [_, _, 1] => [LEVEL, ROW, CONTENDER],
        [_, rows, _] if rows == 1 || question.varied.is_some() => [ROW, CONTENDER, LEVEL],
        _ => [CONTENDER, ROW, LEVEL],
    };
    let name = |axis, at: usize| match axis {
        CONTENDER if each == CONTENDER || (down == CONTENDER && question.varied.is_some()) => {
            question.contenders[at].title.clone()
        }
        CONTENDER => question.contenders[at].name.clone(),
        ROW => question.rows[at].label.clone(),
        _ if each == LEVEL => format!("Level {}", question.levels[at]),
        _ => question.levels[at].to_string(),
    };
    let grid = |first| {
        let line = |second| {
            let squares = (0..sizes[across]).map(|third| {
                let mut place = [0; 3];
                (place[each], place[down], place[across]) = (first, second, third);
                square(place)
            });
            (name(down, second), squares.collect())
        };
        Grid {
            // A lone rule set's title is already at the top.
            title: if sizes[CONTENDER] == 1 { String::new() } else { name(each, first) },
            across: if across == LEVEL { "Level" } else { "" }.to_owned(),
            columns: (0..sizes[across]).map(|at| name(across, at)).collect(),
            lines: (0..sizes[down]).map(line).collect(),
        }
    };
    (0..sizes[each]).map(grid).collect()
}

fn square(brief: String, full: String, fill: Fill) -> Square {
    Square { brief, full, detail: String::new(), fill, flagged: false }
}

fn empty(gap: &Gap) -> Square {
    let (mark, words) = gap_words(gap.kind());
    square(mark.to_owned(), words.to_owned(), Fill::Gap)
}

/// Grids with a square for each cell, which `draw` gives if it has figures.
fn of_cells(
    comparison: &Comparison,
    detail: Detail,
    draw: impl Fn(&Figures) -> Square,
) -> Vec<Grid> {
    arranged(comparison, |place| {
        let cell = cell(comparison, place);
        let mut square = cell.as_ref().map_or_else(empty, &draw);
        if detail != Detail::Text {
            let known = figures::detail(comparison.question.measure, cell);
            square.detail = format!("{}\n{known}", heading(comparison, place));
        }
        square
    })
}

pub fn amounts(comparison: &Comparison, detail: Detail) -> [Block; 2] {
    let (measure, ceiling) = (comparison.question.measure, comparison.ceiling());
    let share = |value: f64| Fill::Amount(if value > 0.0 { value / ceiling } else { 0.0 });
    let grids = of_cells(comparison, detail, |figures| Square {
        flagged: figures.can_finish(),
        ..square(
            brief(measure, figures.value),
            with_unit(measure, figures.value),
            share(figures.value),
        )
    });
    let steps = [0.0, 0.25, 0.5, 0.75, 1.0].map(|step| step * ceiling);
    let steps = steps.into_iter().take(if ceiling > 0.0 { 5 } else { 1 });
    let mut key: Key =
        steps.map(|value| (Swatch::Square(share(value)), with_unit(measure, value))).collect();
    let finals = figures::final_outcomes(comparison);
    key.extend(finals.map(|names| (Swatch::Flag, format!("can be {names}"))));
    let heading = if measure.is_chance() { "The chances" } else { "The averages" };
    [Block::Heading(heading.to_owned()), Block::Grids(grids, key)]
}

/// The second contender's measure less the first's, in the rows where they differ.
pub fn difference(comparison: &Comparison, detail: Detail) -> Vec<Block> {
    let question = &comparison.question;
    let (measure, changes) = (question.measure, changes(comparison, |figures| figures.value));
    if changes.is_empty() {
        return Vec::new();
    }
    // A small change should look small, even if it is the largest here.
    let rises = changes.iter().filter_map(|change| Some(change.rise()?.abs()));
    let largest = rises.fold(comparison.ceiling() / 4.0, f64::max);
    let changed = |place: Place| {
        let cells = [0, 1].map(|contender| cell(comparison, [contender, place[ROW], place[LEVEL]]));
        let mut changed = match cells {
            [Ok(before), Ok(after)] => signed(measure, rise(before.value, after.value), largest),
            [Err(_), Ok(_)] => square("new".into(), "only after".into(), Fill::Gap),
            [Ok(_), Err(_)] => square("old".into(), "only before".into(), Fill::Gap),
            [Err(_), Err(gap)] => empty(gap),
        };
        if detail != Detail::Text {
            let [before, after] = cells.map(|cell| match cell {
                Ok(figures) => exactly(measure, figures.value),
                Err(gap) => gap_words(gap.kind()).1.to_owned(),
            });
            changed.detail =
                format!("{}\nbefore: {before}\nafter: {after}", heading(comparison, place));
        }
        changed
    };
    // Levels at either end where nothing changes are left out of text, where room is short.
    let is_changed = |level: &i64| changes.iter().any(|change| change.level == *level);
    let is_kept = |level: &i64| detail != Detail::Text || is_changed(level);
    let first = question.levels.iter().position(is_kept).unwrap_or(0);
    let last = question.levels.iter().rposition(is_kept).unwrap_or(0);
    let line = |rows: &[crate::compare::changes::Change]| {
        let squares = (first..=last).map(|level| changed([0, rows[0].row, level]));
        (question.rows[rows[0].row].label.clone(), squares.collect())
    };
    let grid = Grid {
        title: format!("The change{}", if measure.is_chance() { ", in points" } else { "" }),
        across: "Level".to_owned(),
        columns: question.levels[first..=last].iter().map(ToString::to_string).collect(),
        lines: changes.chunk_by(|a, b| a.row == b.row).map(line).collect(),
    };
    let key = [(-0.6, "− harder"), (0.0, "the same"), (0.6, "+ easier")]
        .map(|(share, meaning)| (Swatch::Square(Fill::Change(share)), meaning.to_owned()));
    vec![Block::Heading("Where it changes".to_owned()), Block::Grids(vec![grid], key.to_vec())]
}

fn signed(measure: Measure, rise: f64, largest: f64) -> Square {
    if rise == 0.0 {
        return square("·".to_owned(), "·".to_owned(), Fill::Change(0.0));
    }
    let sign = if rise > 0.0 { '+' } else { '-' };
    let (brief, full) = (brief(measure, rise.abs()), figures::size(measure, rise));
    square(format!("{sign}{brief}"), format!("{sign}{full}"), Fill::Change(rise / largest))
}

/// Each cell as a stack of its outcomes.
pub fn shares(comparison: &Comparison) -> Vec<Block> {
    let outcomes = comparison.outcomes();
    if outcomes.len() < 2 {
        return Vec::new();
    }
    let grids = of_cells(comparison, Detail::Page, |figures| {
        let shares = outcomes.iter().enumerate().filter_map(|(series, name)| {
            Some((series, figures.outcomes.iter().find(|own| own.name == *name)?.share))
        });
        square(String::new(), String::new(), Fill::Shares(shares.collect()))
    });
    let series =
        outcomes.iter().enumerate().map(|(series, name)| (vec![(series, 1.0)], name.as_str()));
    let key = [(Vec::new(), "unaffected")].into_iter().chain(series);
    let key = key.map(|(shares, name)| (Swatch::Square(Fill::Shares(shares)), name.to_owned()));
    vec![
        Block::Heading("Outcomes".to_owned()),
        Block::Paragraph(
            "Each square is filled by the outcomes' shares, in this order from the top.".into(),
        ),
        Block::Grids(grids, key.collect()),
    ]
}
