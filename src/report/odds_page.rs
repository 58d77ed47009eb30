//! The odds of one attempt as a page: the terminal's tables, with charts above them.

use indexmap::IndexMap;

use super::compare::figures::exactly;
use super::document::charts::{Bar, bars};
use super::document::{Block, Document, Fill, Key, Swatch, Table};
use super::{odds as text, style};
use crate::base::text::percent;
use crate::compare::Measure;
use crate::compile::Ruleset;
use crate::engine::odds::{Figure, Odds};
use crate::input::Encounter;

pub fn document(ruleset: &Ruleset, encounter: &Encounter, odds: &Odds) -> Document {
    let table = |rows| Block::Table(Table { rows, ..Table::default() });
    let (creatures, averaged) = text::creatures(encounter, odds);
    let mut counts = text::counts(odds);
    for row in &mut counts {
        row.remove(text::BAR_COLUMN);
    }
    let mut blocks = vec![Block::Lead(format!("On average: {}", text::means(odds)))];
    blocks.extend(text::afterwards(odds).map(Block::Paragraph));
    blocks.push(Block::Heading("Each creature".to_owned()));
    blocks.extend(shares(encounter, odds));
    blocks.push(table(creatures));
    blocks.extend([Block::Heading("How many".to_owned()), distribution(odds), table(counts)]);
    let assumed = (!odds.assumed.is_empty()).then(|| {
        format!(
            "Assumed: {}",
            odds.assumed.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
        )
    });
    let notes = [averaged.map(str::to_owned), assumed, text::sampled(odds)];
    blocks.push(Block::Notes(notes.into_iter().flatten().collect()));
    let subtitle =
        format!("{}: {}", style::caster(ruleset, encounter, odds.caster), text::doing(odds));
    Document { title: ruleset.title().to_owned(), subtitle, blocks }
}

fn in_full(chance: &Figure) -> String {
    match chance {
        Figure::Float(chance) => exactly(Measure::Affected, *chance),
        Figure::Fraction(_) => chance.to_string(),
    }
}

/// A bar for each group of like creatures, unless they are too many to tell apart.
fn shares(encounter: &Encounter, odds: &Odds) -> Option<Block> {
    let mut alike: IndexMap<(&str, String), Vec<usize>> = IndexMap::new();
    for (index, creature) in odds.undead.iter().enumerate() {
        let chances =
            creature.outcomes.iter().map(|(name, chance)| format!("\n{name}: {}", in_full(chance)));
        alike.entry((&creature.name, chances.collect())).or_default().push(index);
        if alike.len() > text::CREATURE_ROWS {
            return None;
        }
    }
    let bar = |((_, chances), members): ((&str, String), Vec<usize>)| {
        let parts = odds.counts.iter().enumerate().filter_map(|(series, (name, _))| {
            let chance = odds.undead[members[0]].chance(name.as_str())?.to_f64();
            Some((series, chance, percent(chance)))
        });
        let (label, parts) = (style::group(encounter, &members), parts.collect::<Vec<_>>());
        let figure = percent(parts.iter().map(|part| part.1).sum());
        Bar { detail: format!("{label}{chances}"), label, parts, figure }
    };
    let series = odds
        .counts
        .iter()
        .enumerate()
        .map(|(at, count)| (Fill::Shares(vec![(at, 1.0)]), count.0.as_str()));
    let key = series.chain([(Fill::Gap, "unaffected")]);
    let key: Key = key.map(|(fill, name)| (Swatch::Square(fill), name.to_owned())).collect();
    let all: Vec<Bar> = alike.into_iter().map(bar).collect();
    Some(Block::Pictures(vec![bars("The chance of being affected", &all, true)], key))
}

fn distribution(odds: &Odds) -> Block {
    let bins = text::bins(odds).into_iter();
    let bins: Vec<_> =
        bins.map(|(label, counts)| (label, text::sum(&odds.affected[counts]))).collect();
    let tallest = bins.iter().map(|bin| bin.1.to_f64()).fold(f64::MIN_POSITIVE, f64::max);
    let bar = |(label, chance): (String, Figure)| Bar {
        detail: format!("{label} affected: {}", in_full(&chance)),
        parts: vec![(0, chance.to_f64() / tallest, String::new())],
        figure: percent(chance.to_f64()),
        label,
    };
    let all: Vec<Bar> = bins.into_iter().map(bar).collect();
    Block::Pictures(
        vec![bars("The chance that exactly so many are affected", &all, false)],
        Key::new(),
    )
}
