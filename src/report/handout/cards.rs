//! Each creature's cards as tables: one for the values that are the same at every level, and one
//! for each that is not.

use indexmap::IndexSet;

use crate::base::{Value, list};
use crate::compare::cards::Card;
use crate::compare::{Gap, Matchup};
use crate::report::document::{Block, Table};

/// The most columns of levels in one table, which then fits a printed page.
const COLUMNS: usize = 12;

fn shown(value: &Result<Value, Gap>) -> String {
    match value {
        Ok(Value::None) => "–".to_owned(),
        Ok(value) => value.to_string(),
        Err(gap) => gap.kind().mark().to_owned(),
    }
}

/// A table's column: its heading, and a value for each creature.
struct Values {
    heading: String,
    cells: Vec<String>,
}

pub fn blocks(matchup: &Matchup, cards: &[Card]) -> Vec<Block> {
    let has_value =
        |foe: &usize| cards.iter().any(|card| card.values[*foe].iter().any(Result::is_ok));
    let (foes, missing): (Vec<usize>, Vec<usize>) = (0..matchup.foes.len()).partition(has_value);
    let label = |&foe: &usize| matchup.foes[foe].label.as_str();
    let names: Vec<&str> = foes.iter().map(label).collect();

    let mut fixed = Vec::new();
    let mut blocks = Vec::new();
    let mut gaps = IndexSet::new();
    for card in cards {
        let values = |level: usize| foes.iter().map(move |&foe| &card.values[foe][level]);
        let cells = |level| values(level).map(shown).collect::<Vec<_>>();
        let is_covered = |level: &usize| values(*level).any(Result::is_ok);
        let levels: Vec<usize> = (0..matchup.levels.len()).filter(is_covered).collect();
        let all = levels.iter().flat_map(|&level| values(level));
        gaps.extend(all.filter_map(|value| value.as_ref().err()).map(Gap::kind));
        // Levels that read alike share a column, as they do in a printed table.
        let runs = levels
            .chunk_by(|&a, &b| matchup.levels[a] + 1 == matchup.levels[b] && cells(a) == cells(b));
        let column =
            |run: &[usize]| Values { heading: heading(matchup, run), cells: cells(run[0]) };
        let columns: Vec<Values> = runs.map(column).collect();
        if levels.len() == matchup.levels.len() && columns.iter().all(|own| own.cells == cells(0)) {
            fixed.push(Values { heading: card.label.clone(), cells: cells(0) });
            continue;
        }
        let size = columns.len().div_ceil(columns.len().div_ceil(COLUMNS).max(1)).max(1);
        let caption = format!("{}, by your level", card.label);
        blocks.extend(columns.chunks(size).map(|some| table(&caption, &names, some)));
    }
    if !fixed.is_empty() {
        let caption = match matchup.levels[..] {
            [level] => format!("At level {level}"),
            _ => String::new(),
        };
        blocks.insert(0, table(&caption, &names, &fixed));
    }

    let mut notes: Vec<String> =
        gaps.iter().map(|gap| format!("\"{}\" means {}.", gap.mark(), gap.words())).collect();
    if !missing.is_empty() {
        let missing = list(missing.iter().map(label), "or");
        notes.push(format!("These rules give no value for {missing}."));
    }
    if cards.iter().any(|card| card.reads_caster) {
        notes.push(format!("These are for you{}.", super::caster(matchup)));
    }
    notes.extend_from_slice(&matchup.premises.undead);
    blocks.push(Block::Notes(vec![notes.join(" ")]));
    blocks
}

fn table(caption: &str, names: &[&str], columns: &[Values]) -> Block {
    let headings = columns.iter().map(|column| column.heading.as_str());
    let mut table = Table::of_figures(caption, ["Creature"].into_iter().chain(headings));
    let is_even = |column: &Values| column.cells.iter().all(|cell| *cell == column.cells[0]);
    let is_shared = names.len() > 1 && columns.iter().all(is_even);
    let names = if is_shared { &["All of them"] } else { names };
    for (at, &name) in names.iter().enumerate() {
        table.push(name, columns.iter().map(|column| column.cells[at].clone()));
    }
    Block::Table(table)
}

fn heading(matchup: &Matchup, run: &[usize]) -> String {
    match *run {
        [first, .., last] => format!("{}–{}", matchup.levels[first], matchup.levels[last]),
        _ => matchup.levels[run[0]].to_string(),
    }
}
