//! The chance that so many creatures are affected, by one attempt or at the end of a fight.

use std::ops::Range;

use super::Detail;
use super::document::charts::{self, ChartBar};
use super::document::{Block, Table, TableCell};
use super::figures::{chance, in_full, sum};
use crate::base::{Word, percent, spaced};
use crate::engine::{Figure, Odds};

/// The most rows in the table.
const COUNT_ROWS: usize = 24;

/// The distribution of the number affected.
pub fn how_many(odds: &Odds, detail: Detail) -> Vec<Block> {
    let bins = bins(odds);
    let chart = (detail != Detail::Text).then(|| distribution(&bins));
    chart.into_iter().chain([Block::Table(counts(odds, &bins))]).collect()
}

/// Some neighbouring counts of creatures.
struct Bin {
    label: String,
    counts: Range<usize>,
    /// The chance that the number affected is one of them.
    chance: Figure,
    /// That chance as a share of the greatest.
    length: f64,
}

/// Whether outcomes are counted beside `affected`, which a lone one most often only repeats.
pub fn are_counted(affected: &[Figure], counts: &[(Word, Vec<Figure>)]) -> bool {
    let differs = |(_, own): &(Word, Vec<Figure>)| {
        (Odds::mean(own).to_f64() - Odds::mean(affected).to_f64()).abs() > 1e-9
    };
    counts.len() > 1 || counts.iter().any(differs)
}

fn counted(odds: &Odds) -> &[(Word, Vec<Figure>)] {
    if are_counted(&odds.affected, &odds.counts) { &odds.counts } else { &[] }
}

/// The counts worth showing, in few enough ranges.
fn bins(odds: &Odds) -> Vec<Bin> {
    let counted = counted(odds);
    let columns = || counted.iter().map(|(_, chances)| chances).chain([&odds.affected]);
    let least = if odds.affected.len() <= COUNT_ROWS { 0.0 } else { 5e-5 };
    let is_shown = |&count: &usize| columns().any(|column| column[count].to_f64() > least);
    let shown: Vec<usize> = (0..odds.affected.len()).filter(is_shown).collect();
    let width = shown.len().div_ceil(COUNT_ROWS).max(1);
    let mut bins = Vec::new();
    for near in shown.chunk_by(|a, b| a / width == b / width) {
        let first = near[0] / width * width;
        let last = (first + width).min(odds.affected.len()) - 1;
        let label = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let chance = total(&odds.affected[first..=last]);
        bins.push(Bin { label, counts: first..last + 1, length: chance.to_f64(), chance });
    }
    let tallest = bins.iter().map(|bin| bin.length).fold(f64::MIN_POSITIVE, f64::max);
    bins.into_iter().map(|bin| Bin { length: bin.length / tallest, ..bin }).collect()
}

fn total(chances: &[Figure]) -> Figure {
    sum(chances.iter()).unwrap_or(Figure::Float(0.0))
}

/// The distribution of the number affected, and of each outcome's count beside it.
fn counts(odds: &Odds, bins: &[Bin]) -> Table {
    let cell = |figure: &Figure| {
        TableCell::from(if figure.to_f64() == 0.0 { "-".to_owned() } else { chance(figure) })
    };
    let counted = counted(odds);
    let others = counted.iter().map(|(outcome, _)| spaced(outcome));
    let headings = ["How many", "affected", "at least"].map(String::from).into_iter().chain(others);
    let mut table = Table::of_figures("", headings);
    for bin in bins {
        let exactly = TableCell { bar: Some(bin.length), ..cell(&bin.chance) };
        let mut cells = vec![exactly, cell(&total(&odds.affected[bin.counts.start..]))];
        cells.extend(counted.iter().map(|(_, chances)| cell(&total(&chances[bin.counts.clone()]))));
        table.push(&bin.label, cells);
    }
    table
}

fn distribution(bins: &[Bin]) -> Block {
    let bar = |bin: &Bin| ChartBar {
        label: bin.label.clone(),
        lengths: vec![bin.length],
        figure: percent(bin.chance.to_f64()),
        detail: format!("{} affected: {}", bin.label, in_full(&bin.chance)),
    };
    let bars: Vec<ChartBar> = bins.iter().map(bar).collect();
    let chart = charts::bars("The chance that exactly so many are affected", &bars, false);
    Block::Charts { charts: vec![chart], key: Vec::new() }
}
