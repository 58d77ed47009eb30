//! Odds for the terminal: a table of creatures, then bars for how many are affected.

use std::ops::Range;

use indexmap::IndexMap;

use super::style::{self, FAINT, PLAIN, STRONG, paint};
use crate::base::number::Number;
use crate::base::text::{decimal, percent, plural};
use crate::base::value::Word;
use crate::compile::Ruleset;
use crate::engine::odds::{Figure, Method, Odds};
use crate::input::Encounter;

/// The most rows in each table.
pub const CREATURE_ROWS: usize = 40;
const COUNT_ROWS: usize = 24;
/// The width of the longest bar.
const BAR: f64 = 20.0;
/// Where the bars are in [`counts`].
pub const BAR_COLUMN: usize = 2;
/// Standard errors in a margin that holds 95 times in 100.
const CONFIDENCE: f64 = 1.96;

fn chance(figure: &Figure) -> String {
    if let Figure::Float(chance) = figure { percent(*chance) } else { figure.to_string() }
}

fn mean(figure: &Figure) -> String {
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
    let variance: f64 = distribution
        .iter()
        .enumerate()
        .map(|(count, chance)| chance.to_f64() * (count as f64 - mean).powi(2))
        .sum();
    CONFIDENCE * (variance / trials as f64).sqrt()
}

pub fn text(ruleset: &Ruleset, encounter: &Encounter, odds: &Odds) -> String {
    let mut out = style::heading(ruleset, encounter, odds.caster, &doing(odds));
    let (creatures, averaged) = creatures(encounter, odds);
    out += &format!("\n{}", style::table(&creatures, |column| column > 0));
    out.extend(averaged.map(|note| paint(FAINT, note) + "\n"));
    out += &format!("\n{}\n", style::table(&counts(odds), |column| column != BAR_COLUMN));
    out += &format!("{} {}\n", paint(STRONG, "On average:"), paint(PLAIN, means(odds)));
    out.extend(afterwards(odds).map(|line| paint(PLAIN, line) + "\n"));
    out += &style::assumed(&odds.assumed);
    out.extend(sampled(odds).map(|note| paint(FAINT, note) + "\n"));
    out
}

/// The action, and how its odds were found.
pub fn doing(odds: &Odds) -> String {
    match odds.method {
        Method::Exact => format!("{}, exact odds", odds.action),
        Method::Sampled { trials, .. } => {
            format!("{}, odds sampled from {}", odds.action, plural(trials, "trial"))
        }
    }
}

pub fn means(odds: &Odds) -> String {
    let within = |distribution| match odds.method {
        Method::Exact => String::new(),
        Method::Sampled { trials, .. } => format!(" ± {:.3}", margin_of_mean(distribution, trials)),
    };
    let mut means =
        vec![format!("{}{} affected", mean(&Odds::mean(&odds.affected)), within(&odds.affected))];
    means.extend(
        odds.counts
            .iter()
            .map(|(outcome, chances)| format!("{} {outcome}", mean(&Odds::mean(chances)))),
    );
    means.extend(odds.hit_dice.iter().map(|dice| format!("{} Hit Dice affected", mean(dice))));
    means.extend(odds.damage.iter().map(|damage| format!("{} damage", mean(damage))));
    means.join(", ")
}

pub fn afterwards(odds: &Odds) -> impl Iterator<Item = String> {
    odds.afterwards.iter().map(|(line, figure)| format!("Afterwards, {line}: {}", chance(figure)))
}

/// How far sampled odds can be trusted.
pub fn sampled(odds: &Odds) -> Option<String> {
    let Method::Sampled { trials, seed } = odds.method else { return None };
    let margin = margin(0.5, trials) * 100.0;
    Some(format!(
        "Sampled, not exact: each chance is within ±{margin:.3} points 95 times in 100. Seed: {seed}"
    ))
}

/// A row for each group of like creatures, or if those are too many for each name, with a note.
pub fn creatures(encounter: &Encounter, odds: &Odds) -> (Vec<Vec<String>>, Option<&'static str>) {
    let columns: Vec<&str> = ["unaffected"]
        .into_iter()
        .chain(odds.counts.iter().map(|count| count.0.as_str()))
        .collect();
    let cells = |members: &[usize]| -> Vec<String> {
        let share = Number::ONE.over(Number::whole(members.len() as i64)).unwrap_or(Number::ONE);
        let average = |figures: Vec<&Figure>| {
            figures.into_iter().cloned().reduce(|a, b| a.plus(&b)).map(|sum| sum.times(share))
        };
        let creatures = || members.iter().map(|&index| &odds.undead[index]);
        let chances = columns.iter().map(|outcome| {
            average(creatures().filter_map(|creature| creature.chance(outcome)).collect())
                .as_ref()
                .map(chance)
        });
        let damage = odds.damage.iter().map(|_| {
            average(creatures().filter_map(|creature| creature.damage.as_ref()).collect())
                .as_ref()
                .map(mean)
        });
        chances.chain(damage).map(|cell| cell.unwrap_or_else(|| "-".to_owned())).collect()
    };
    let mut alike: IndexMap<(&str, Vec<String>), Vec<usize>> = IndexMap::new();
    for (index, creature) in odds.undead.iter().enumerate() {
        alike.entry((&creature.name, cells(&[index]))).or_default().push(index);
        if alike.len() > CREATURE_ROWS {
            break;
        }
    }
    let header =
        ["Creature"].iter().chain(&columns).chain(odds.damage.as_ref().map(|_| &"mean damage"));
    let mut rows = vec![header.map(|title| (*title).to_owned()).collect()];
    if alike.len() <= CREATURE_ROWS {
        rows.extend(alike.into_iter().map(|((_, cells), members)| {
            [vec![style::group(encounter, &members)], cells].concat()
        }));
        return (rows, None);
    }
    let mut named: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (index, creature) in odds.undead.iter().enumerate() {
        let listed = named.len() < CREATURE_ROWS || named.contains_key(&*creature.name);
        named.entry(if listed { &creature.name } else { "others" }).or_default().push(index);
    }
    rows.extend(named.iter().map(|(name, members)| {
        [vec![format!("{} x {name}", members.len())], cells(members)].concat()
    }));
    (rows, Some("Each row is an average. --json and --format csv give every creature."))
}

/// The outcomes that are counted beside `affected`. A lone one would only repeat it.
fn others(odds: &Odds) -> &[(Word, Vec<Figure>)] {
    if odds.counts.len() > 1 { &odds.counts } else { &[] }
}

/// The counts worth showing, in few enough ranges, each with its label.
pub fn bins(odds: &Odds) -> Vec<(String, Range<usize>)> {
    let others = others(odds);
    let columns = || [&odds.affected].into_iter().chain(others.iter().map(|count| &count.1));
    let least = if odds.affected.len() <= COUNT_ROWS { 0.0 } else { 5e-5 };
    let shown: Vec<usize> = (0..odds.affected.len())
        .filter(|&count| columns().any(|column| column[count].to_f64() > least))
        .collect();
    let width = shown.len().div_ceil(COUNT_ROWS).max(1);
    let mut bins: Vec<usize> = shown.iter().map(|count| count / width).collect();
    bins.dedup();
    let labelled = |bin: usize| {
        let counts = bin * width..((bin + 1) * width).min(odds.affected.len());
        let last = if counts.len() == 1 { String::new() } else { format!("-{}", counts.end - 1) };
        (format!("{}{last}", counts.start), counts)
    };
    bins.into_iter().map(labelled).collect()
}

pub fn sum(chances: &[Figure]) -> Figure {
    chances.iter().cloned().reduce(|a, b| a.plus(&b)).unwrap_or(Figure::Float(0.0))
}

/// The distribution of the number affected, and of each outcome's count beside it.
pub fn counts(odds: &Odds) -> Vec<Vec<String>> {
    let (others, bins) = (others(odds), bins(odds));
    let tallest = bins
        .iter()
        .map(|(_, counts)| sum(&odds.affected[counts.clone()]).to_f64())
        .fold(f64::MIN_POSITIVE, f64::max);
    let cell =
        |figure: Figure| if figure.to_f64() == 0.0 { "-".to_owned() } else { chance(&figure) };
    let header = ["How many", "affected", "", "at least"]
        .into_iter()
        .chain(others.iter().map(|count| count.0.as_str()));
    let mut rows = vec![header.map(str::to_owned).collect::<Vec<_>>()];
    for (label, counts) in bins {
        let exactly = sum(&odds.affected[counts.clone()]);
        let bar = bar(exactly.to_f64() / tallest);
        let mut row = vec![label, cell(exactly), bar, cell(sum(&odds.affected[counts.start..]))];
        row.extend(others.iter().map(|count| cell(sum(&count.1[counts.clone()]))));
        rows.push(row);
    }
    rows
}

fn bar(share: f64) -> String {
    let eighths = (share * BAR * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
