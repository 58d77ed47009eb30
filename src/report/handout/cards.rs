//! Each creature's cards as tables: one for the values that are the same at every level, and one
//! for each that is not.

use crate::base::value::Value;
use crate::compare::cards::Card;
use crate::compare::{Gap, Question};
use crate::report::compare::figures::gap_words;
use crate::report::document::{Block, Table};

/// The most columns of levels in one table, which then fits a printed page.
const COLUMNS: usize = 12;

fn shown(value: &Result<Value, Gap>) -> String {
    match value {
        Ok(Value::None) => "–".to_owned(),
        Ok(value) => value.to_string(),
        Err(gap) => gap_words(gap.kind()).0.to_owned(),
    }
}

pub fn blocks(question: &Question, cards: &[Card]) -> Vec<Block> {
    let has_value =
        |row: &usize| cards.iter().any(|card| card.values[*row].iter().any(Result::is_ok));
    let rows: Vec<usize> = (0..question.rows.len()).filter(has_value).collect();
    let column = |card: &Card, level: usize| -> Vec<String> {
        rows.iter().map(|&row| shown(&card.values[row][level])).collect()
    };
    let table = |caption: String, columns: &[(String, Vec<String>)]| {
        let header =
            ["Creature".to_owned()].into_iter().chain(columns.iter().map(|own| own.0.clone()));
        let is_shared =
            rows.len() > 1 && columns.iter().all(|own| own.1.iter().all(|cell| *cell == own.1[0]));
        let lines = rows.iter().enumerate().take(if is_shared { 1 } else { rows.len() }).map(
            |(at, &row)| {
                let label = if is_shared { "All of them" } else { &question.rows[row].label };
                [label.to_owned()]
                    .into_iter()
                    .chain(columns.iter().map(|own| own.1[at].clone()))
                    .collect()
            },
        );
        let rows = [header.collect()].into_iter().chain(lines).collect();
        Block::Table(Table { caption, rows, ..Table::default() })
    };
    let (mut fixed, mut tables, mut marks) = (Vec::new(), Vec::new(), indexmap::IndexSet::new());
    for card in cards {
        let is_covered = |level: &usize| rows.iter().any(|&row| card.values[row][*level].is_ok());
        let levels: Vec<usize> = (0..question.levels.len()).filter(is_covered).collect();
        let cells =
            levels.iter().flat_map(|&level| rows.iter().map(move |&row| &card.values[row][level]));
        marks.extend(cells.filter_map(|value| Some(gap_words(value.as_ref().err()?.kind()))));
        // Levels that read alike share a column, as they do in a printed table.
        let runs = levels.chunk_by(|a, b| {
            question.levels[*a] + 1 == question.levels[*b] && column(card, *a) == column(card, *b)
        });
        let columns: Vec<_> =
            runs.map(|run| (heading(question, run), column(card, run[0]))).collect();
        let is_fixed = levels.len() == question.levels.len()
            && columns.iter().all(|own| own.1 == columns[0].1);
        if is_fixed {
            fixed.push((card.label.clone(), columns[0].1.clone()));
        } else {
            let size = columns.len().div_ceil(columns.len().div_ceil(COLUMNS).max(1)).max(1);
            let caption = || format!("{}, by your level", card.label);
            tables.extend(columns.chunks(size).map(|some| table(caption(), some)));
        }
    }
    let caption =
        if let [level] = question.levels[..] { format!("At level {level}") } else { String::new() };
    let mut blocks: Vec<Block> =
        (!fixed.is_empty()).then(|| table(caption, &fixed)).into_iter().chain(tables).collect();
    let mut notes: Vec<String> =
        marks.iter().map(|(mark, words)| format!("\"{mark}\" means {words}.")).collect();
    let missing =
        (0..question.rows.len()).filter(|row| !has_value(row)).map(|row| &question.rows[row].label);
    let missing = crate::base::text::list(missing, "or");
    notes
        .extend((!missing.is_empty()).then(|| format!("These rules give no value for {missing}.")));
    let reads_caster = cards.iter().any(|card| card.reads_caster);
    notes.extend(reads_caster.then(|| format!("These are for you{}.", super::caster(question))));
    notes.extend(question.assumed.undead.iter().cloned());
    blocks.push(Block::Notes(vec![notes.join(" ")]));
    blocks
}

fn heading(question: &Question, run: &[usize]) -> String {
    match *run {
        [first, .., last] => format!("{}–{}", question.levels[first], question.levels[last]),
        _ => question.levels[run[0]].to_string(),
    }
}
