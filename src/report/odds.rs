//! The odds of one attempt: each creature's chances, then how many are affected.

use indexmap::IndexMap;

use super::counts::how_many;
use super::document::charts::{self, ChartBar};
use super::document::{Block, Document, Fill, KeyEntry, Table, TextLine, Tone};
use super::figures::{chance, in_full, mean, mean_and_margin, method_in_words, notes, sum};
use super::palette::Palette;
use super::{Detail, names};
use crate::base::{Number, Word, percent, spaced};
use crate::compile::Ruleset;
use crate::engine::{CreatureOdds, Figure, Method, Odds};
use crate::input::Encounter;

/// The most rows of creatures.
const CREATURE_ROWS: usize = 40;

pub fn document(ruleset: &Ruleset, encounter: &Encounter, odds: &Odds, detail: Detail) -> Document {
    let alike = alike(encounter, odds);
    let is_averaged = alike.is_none();
    let groups = alike.unwrap_or_else(|| by_name(odds));

    let mut blocks = vec![Block::Heading("Each creature".to_owned())];
    if detail != Detail::Text && !is_averaged {
        blocks.push(shares(ruleset, odds, &groups));
    }
    blocks.push(Block::Table(creatures(odds, &groups)));
    if is_averaged {
        let note = "Each row is an average. JSON and CSV give every creature.";
        blocks.push(Block::Notes(vec![note.to_owned()]));
    }
    blocks.push(Block::Heading("How many".to_owned()));
    blocks.extend(how_many(odds, detail));
    // A page begins with the answer. A terminal ends with it, where the eye is.
    blocks.insert(if detail == Detail::Text { blocks.len() } else { 0 }, summary(odds));
    let mut small_print = notes(&odds.assumed, odds.method);
    if encounter.state.has_random_sizes() {
        let note = "Each creature of a random group has the chances shown if it is there.";
        small_print.insert(0, note.to_owned());
        let wider =
            "The margin is wider for one that is seldom there. JSON and CSV give each its own.";
        small_print.extend((odds.method != Method::Exact).then(|| wider.to_owned()));
    }
    blocks.push(Block::Notes(small_print));

    let method = method_in_words(odds.method, "trial");
    let caster = names::caster(ruleset, encounter, odds.caster);
    let subtitle = format!("{caster}: {}, {method}", odds.action);
    Document { title: ruleset.title().to_owned(), subtitle, blocks }
}

fn summary(odds: &Odds) -> Block {
    let mut means = format!(" {} affected", mean_and_margin(&odds.affected, odds.method));
    for (outcome, chances) in &odds.counts {
        means += &format!(", {} {}", mean(&Odds::mean(chances)), spaced(outcome));
    }
    means.extend(odds.hit_dice.iter().map(|dice| format!(", {} Hit Dice affected", mean(dice))));
    means.extend(odds.damage.iter().map(|damage| format!(", {} damage", mean(damage))));

    let mut lines = vec![TextLine::new(Tone::Strong, "On average:").and(Tone::Plain, means)];
    let mut say = |text: String| lines.push(TextLine::new(Tone::Plain, text));
    for (fate, count) in super::attempt::gone(odds.undead.iter().map(|own| own.already)) {
        say(format!("Not counted: {count} already {fate}"));
    }
    if let Some(damage) = &odds.caster_damage {
        say(format!("The caster takes {} damage on average", mean(damage)));
    }
    for (outcome, figure) in &odds.caster_outcomes {
        say(format!("The caster ends {outcome}: {}", chance(figure)));
    }
    for (line, figure) in &odds.afterwards {
        say(format!("Afterwards, {line}: {}", chance(figure)));
    }
    Block::Lines(lines)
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
    let mut table = Table::of_figures("", headings.iter().map(spaced));
    for row in rows {
        table.push(&row.label, cells(odds, &row.members));
    }
    table
}

/// A bar for each row of like creatures.
fn shares(ruleset: &Ruleset, odds: &Odds, rows: &[RowOfCreatures]) -> Block {
    let shown: Vec<Word> = odds.counts.iter().map(|(outcome, _)| *outcome).collect();
    let palette = Palette::new(&[ruleset], &shown);
    let bar = |row: &RowOfCreatures| {
        let creature = &odds.undead[row.members[0]];
        let length = |outcome| creature.chance(outcome).map_or(0.0, Figure::to_f64);
        // Outcomes that come together share the length of the chance that any does.
        let given: f64 = outcomes(odds).map(length).sum();
        let scale = (1.0 - length("unaffected")) / given;
        let lengths = palette.shares(|outcome| length(outcome.as_str()) * scale.min(1.0));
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
    let mut key: Vec<KeyEntry> = palette.key().collect();
    key.push(KeyEntry::of_fill(Fill::Gap, "unaffected"));
    Block::Charts { charts: vec![charts::bars("The chance of being affected", &bars, true)], key }
}
