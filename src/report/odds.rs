//! The odds of one attempt: each creature's chances, then how many are affected.

use std::ops::Range;

use indexmap::IndexMap;

use super::compare::figures::exactly;
use super::document::charts::{self, ChartBar};
use super::document::{Block, Document, Fill, KeyEntry, Table, TableCell, TextLine, Tone};
use super::{Detail, names};
use crate::base::{Number, Word, decimal, percent, plural};
use crate::compare::Measure;
use crate::compile::Ruleset;
use crate::engine::{Assumption, CreatureOdds, Figure, Method, Odds};
use crate::input::Encounter;

/// The most rows in each table.
const CREATURE_ROWS: usize = 40;
const COUNT_ROWS: usize = 24;
/// Standard errors in a margin that holds 95 times in 100.
const CONFIDENCE: f64 = 1.96;

pub fn chance(figure: &Figure) -> String {
    if let Figure::Float(chance) = figure { percent(*chance) } else { figure.to_string() }
}

pub fn mean(figure: &Figure) -> String {
    if let Figure::Float(mean) = figure { decimal(*mean) } else { figure.to_string() }
}

/// How far a sampled chance may be from the truth, 95 times in 100 (Agresti and Coull's interval).
pub fn margin(chance: f64, trials: u64) -> f64 {
    let padded = trials as f64 + CONFIDENCE.powi(2);
    let centre = (chance * trials as f64 + CONFIDENCE.powi(2) / 2.0) / padded;
    CONFIDENCE * (centre * (1.0 - centre) / padded).sqrt() + (centre - chance).abs()
}

/// The same for the mean of a sampled distribution.
pub fn margin_of_mean(distribution: &[Figure], trials: u64) -> f64 {
    let mean = Odds::mean(distribution).to_f64();
    let spread = |count: usize| distribution[count].to_f64() * (count as f64 - mean).powi(2);
    let variance: f64 = (0..distribution.len()).map(spread).sum();
    CONFIDENCE * (variance / trials as f64).sqrt()
}

pub fn document(ruleset: &Ruleset, encounter: &Encounter, odds: &Odds, detail: Detail) -> Document {
    let alike = alike(encounter, odds);
    let is_averaged = alike.is_none();
    let groups = alike.unwrap_or_else(|| by_name(odds));

    let mut blocks = vec![Block::Heading("Each creature".to_owned())];
    if detail != Detail::Text && !is_averaged {
        blocks.push(shares(odds, &groups));
    }
    blocks.push(Block::Table(creatures(odds, &groups)));
    if is_averaged {
        blocks.push(Block::Notes(vec![
            "Each row is an average. JSON and CSV give every creature.".into(),
        ]));
    }
    blocks.push(Block::Heading("How many".to_owned()));
    blocks.extend(how_many(odds, detail));
    // A page begins with the answer. A terminal ends with it, where the eye is.
    blocks.insert(if detail == Detail::Text { blocks.len() } else { 0 }, summary(odds));
    let mut small_print = notes(&odds.assumed, odds.method);
    if encounter.state.has_random_sizes() {
        small_print.insert(
            0,
            "Each creature of a random group has the chances shown if it is there.".into(),
        );
    }
    blocks.push(Block::Notes(small_print));

    let method = match odds.method {
        Method::Exact => "exact odds".to_owned(),
        Method::Sampled { trials, .. } => format!("odds sampled from {}", plural(trials, "trial")),
    };
    let caster = names::caster(ruleset, encounter, odds.caster);
    let subtitle = format!("{caster}: {}, {method}", odds.action);
    Document { title: ruleset.title().to_owned(), subtitle, blocks }
}

fn summary(odds: &Odds) -> Block {
    let mut affected = mean(&Odds::mean(&odds.affected));
    if let Method::Sampled { trials, .. } = odds.method {
        affected += &format!(" ± {:.3}", margin_of_mean(&odds.affected, trials));
    }
    let mut means = format!(" {affected} affected");
    for (outcome, chances) in &odds.counts {
        means += &format!(", {} {outcome}", mean(&Odds::mean(chances)));
    }
    means.extend(odds.hit_dice.iter().map(|dice| format!(", {} Hit Dice affected", mean(dice))));
    means.extend(odds.damage.iter().map(|damage| format!(", {} damage", mean(damage))));

    let mut lines = vec![TextLine::new(Tone::Strong, "On average:").and(Tone::Plain, means)];
    for (fate, count) in super::attempt::gone(odds.undead.iter().map(|own| own.already)) {
        let gone = format!("Not counted: {count} already {fate}");
        lines.push(TextLine::new(Tone::Plain, gone));
    }
    if let Some(damage) = &odds.caster_damage {
        lines.push(TextLine::new(
            Tone::Plain,
            format!("The caster takes {} damage on average", mean(damage)),
        ));
    }
    for (outcome, figure) in &odds.caster_outcomes {
        let ending = format!("The caster ends {outcome}: {}", chance(figure));
        lines.push(TextLine::new(Tone::Plain, ending));
    }
    for (line, figure) in &odds.afterwards {
        lines.push(TextLine::new(Tone::Plain, format!("Afterwards, {line}: {}", chance(figure))));
    }
    Block::Lines(lines)
}

/// What the odds rest on.
pub fn notes(assumed: &[Assumption], method: Method) -> Vec<String> {
    let mut notes = Vec::from_iter(super::attempt::assumed(assumed));
    if let Method::Sampled { trials, seed } = method {
        let margin = margin(0.5, trials) * 100.0;
        let trust = format!("each chance is within ±{margin:.3} points 95 times in 100");
        notes.push(format!("Sampled, not exact: {trust}. Seed: {seed}"));
    }
    notes
}

/// The distribution of the number affected.
pub fn how_many(odds: &Odds, detail: Detail) -> Vec<Block> {
    let bins = bins(odds);
    let chart = (detail != Detail::Text).then(|| distribution(&bins));
    chart.into_iter().chain([Block::Table(counts(odds, &bins))]).collect()
}

/// Creatures that share a row.
struct RowOfCreatures {
    label: String,
    members: Vec<usize>,
}

impl RowOfCreatures {
    fn new(mut label: String, already: Option<Word>, members: Vec<usize>) -> Self {
        if let Some(fate) = already {
            label += &format!(" (already {fate})");
        }
        Self { label, members }
    }
}

/// A row for each name and set of chances, unless those are too many.
fn alike(encounter: &Encounter, odds: &Odds) -> Option<Vec<RowOfCreatures>> {
    let mut alike: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (index, creature) in odds.undead.iter().enumerate() {
        let likeness = (&creature.name, creature.already, cells(odds, &[index]));
        alike.entry(likeness).or_default().push(index);
        if alike.len() > CREATURE_ROWS {
            return None;
        }
    }
    let rows = alike.into_iter().map(|((_, already, _), members)| {
        RowOfCreatures::new(names::group(encounter, &members), already, members)
    });
    Some(rows.collect())
}

fn by_name(odds: &Odds) -> Vec<RowOfCreatures> {
    let mut named: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (index, creature) in odds.undead.iter().enumerate() {
        let own = (&*creature.name, creature.already);
        let is_listed = named.len() < CREATURE_ROWS || named.contains_key(&own);
        named.entry(if is_listed { own } else { ("others", own.1) }).or_default().push(index);
    }
    let rows = named.into_iter().map(|((name, already), members)| {
        RowOfCreatures::new(format!("{} x {name}", members.len()), already, members)
    });
    rows.collect()
}

fn outcomes(odds: &Odds) -> impl Iterator<Item = &'static str> {
    odds.counts.iter().map(|(outcome, _)| outcome.as_str())
}

/// The average, over some creatures, of each chance and of any damage.
fn cells(odds: &Odds, members: &[usize]) -> Vec<String> {
    let share = Number::ONE.over(Number::whole(members.len() as i64)).unwrap_or(Number::ONE);
    let cell = |of: &dyn Fn(&CreatureOdds) -> Option<&Figure>, show: fn(&Figure) -> String| {
        let creatures = members.iter().map(|&index| &odds.undead[index]);
        let figures = creatures.filter(|creature| creature.already.is_none()).filter_map(of);
        sum(figures).map_or("-".to_owned(), |sum| show(&sum.times(share)))
    };
    let mut cells = Vec::new();
    for outcome in ["unaffected"].into_iter().chain(outcomes(odds)) {
        cells.push(cell(&|creature| creature.chance(outcome), chance));
    }
    if odds.damage.is_some() {
        cells.push(cell(&|creature| creature.damage.as_ref(), mean));
    }
    cells
}

fn creatures(odds: &Odds, rows: &[RowOfCreatures]) -> Table {
    let mut headings = vec!["Creature", "unaffected"];
    headings.extend(outcomes(odds));
    if odds.damage.is_some() {
        headings.push("mean damage");
    }
    let mut table = Table::of_figures("", headings);
    for row in rows {
        table.push(&row.label, cells(odds, &row.members));
    }
    table
}

fn in_full(chance: &Figure) -> String {
    match chance {
        Figure::Float(chance) => exactly(Measure::Affected, *chance),
        Figure::Fraction(_) => chance.to_string(),
    }
}

/// A bar for each row of like creatures.
fn shares(odds: &Odds, rows: &[RowOfCreatures]) -> Block {
    let bar = |row: &RowOfCreatures| {
        let creature = &odds.undead[row.members[0]];
        let length = |outcome| creature.chance(outcome).map_or(0.0, Figure::to_f64);
        // Outcomes that come together share the length of the chance that any does.
        let given: f64 = outcomes(odds).map(length).sum();
        let scale = (1.0 - length("unaffected")) / given;
        let lengths = outcomes(odds).map(|outcome| length(outcome) * scale.min(1.0)).collect();
        let mut detail = row.label.clone();
        for (outcome, chance) in creature.outcomes.iter().filter(|_| creature.already.is_none()) {
            detail += &format!("\n{outcome}: {}", in_full(chance));
        }
        ChartBar {
            label: row.label.clone(),
            figure: percent(creature.affected.as_ref().map_or(given, Figure::to_f64)),
            lengths,
            detail,
        }
    };
    let bars: Vec<ChartBar> = rows.iter().map(bar).collect();
    let mut key = KeyEntry::of_shares(outcomes(odds));
    key.push(KeyEntry::of_fill(Fill::Gap, "unaffected"));
    Block::Charts { charts: vec![charts::bars("The chance of being affected", &bars, true)], key }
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

/// The outcomes that are counted beside `affected`. A lone one would only repeat it.
fn counted(odds: &Odds) -> impl Iterator<Item = &(Word, Vec<Figure>)> {
    odds.counts.iter().filter(|_| odds.counts.len() > 1)
}

/// The counts worth showing, in few enough ranges.
fn bins(odds: &Odds) -> Vec<Bin> {
    let columns = || counted(odds).map(|(_, chances)| chances).chain([&odds.affected]);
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

fn sum<'a>(figures: impl Iterator<Item = &'a Figure>) -> Option<Figure> {
    figures.cloned().reduce(|a, b| a.plus(&b))
}

fn total(chances: &[Figure]) -> Figure {
    sum(chances.iter()).unwrap_or(Figure::Float(0.0))
}

/// The distribution of the number affected, and of each outcome's count beside it.
fn counts(odds: &Odds, bins: &[Bin]) -> Table {
    let cell = |figure: &Figure| {
        TableCell::from(if figure.to_f64() == 0.0 { "-".to_owned() } else { chance(figure) })
    };
    let others = counted(odds).map(|(outcome, _)| outcome.as_str());
    let headings = ["How many", "affected", "at least"].into_iter().chain(others);
    let mut table = Table::of_figures("", headings);
    for bin in bins {
        let exactly = TableCell { bar: Some(bin.length), ..cell(&bin.chance) };
        let mut cells = vec![exactly, cell(&total(&odds.affected[bin.counts.start..]))];
        cells.extend(counted(odds).map(|(_, chances)| cell(&total(&chances[bin.counts.clone()]))));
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
