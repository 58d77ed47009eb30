//! A bestiary, with the stats that one rule set reads in it.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::document::{Block, Document, Table, TableColumn};
use super::sheet;
use crate::base::{Number, Value, plural, quoted};
use crate::compile::{Domain, Ruleset, StatId};
use crate::input::Listing;
use crate::input::bestiary::listing::ListedMonster;

/// A table for each file.
pub fn document(ruleset: &Ruleset, listing: &Listing) -> Document {
    let files = listing.rows.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source));
    let mut blocks: Vec<_> =
        files.map(|rows| Block::Table(table(ruleset, listing, rows))).collect();
    if !listing.unread.is_empty() {
        let note = format!("These rules find nothing in {}.", quoted(&listing.unread, "and"));
        blocks.push(Block::Notes(vec![note]));
    }
    let subtitle = match listing.passed_over {
        0 if listing.rows.is_empty() => "No monsters. Add a bestiary of your own.".to_owned(),
        0 => String::new(),
        others => {
            format!("Passed over: {} that these rules do not turn.", plural(others, "monster"))
        }
    };
    Document { title: ruleset.title().to_owned(), subtitle, blocks }
}

fn table(ruleset: &Ruleset, listing: &Listing, rows: &[ListedMonster]) -> Table {
    let mut columns = listing.columns.clone();
    columns.retain(|&id| rows.iter().any(|row| row.stats[id].is_some()));
    // A yes that few monsters have reads better in a list than in a column of its own.
    let (flags, columns): (Vec<_>, Vec<_>) = columns.into_iter().partition(|&id| {
        rows.iter().filter_map(|row| row.stats[id]).all(|value| value == Value::YES)
    });
    let name = |&id: &StatId| ruleset.stats[id].name.to_string();
    let caption = format!("{} in {}", plural(rows.len(), "monster"), rows[0].source.request_name());
    let headings = ["name".to_owned()].into_iter().chain(columns.iter().map(name));
    let mut table = Table::of_figures(caption, headings);
    for (column, &id) in table.columns[1..].iter_mut().zip(&columns) {
        column.is_figures = matches!(ruleset.stats[id].domain, Domain::Numbers { .. });
    }
    table.columns.push(TableColumn { heading: String::new(), is_figures: false });
    for row in rows {
        let flags = flags.iter().filter(|&&id| row.stats[id].is_some());
        let mut notes: Vec<String> = flags.map(name).collect();
        if !row.also.is_empty() {
            notes.push(format!("also {}", row.also.join(" | ")));
        }
        if row.spoilt {
            notes.push("has an error".to_owned());
        }
        let cell = |&id: &StatId| row.stats[id].map_or("-".into(), |value| value.to_string());
        table.push(&row.name, columns.iter().map(cell).chain([notes.join(", ")]));
    }
    table
}

/// A sheet to start from, which is read back as the same monsters.
pub fn csv(ruleset: &Ruleset, listing: &Listing) -> String {
    let mut columns = listing.columns.clone();
    // What changes in a fight is no part of a monster.
    columns.retain(|&id| {
        let stat = &ruleset.stats[id];
        let is_passing = !stat.resets.is_empty()
            || stat.falls_to.is_some()
            || Some(id) == ruleset.known.distance;
        !is_passing || listing.rows.iter().any(|row| row.stats[id].is_some())
    });
    let stats = columns.iter().map(|&id| ruleset.stats[id].name.as_str());
    let mut rows =
        vec![["name", "like", "also"].into_iter().chain(stats).map(String::from).collect()];
    for row in listing.rows.iter().filter(|row| !row.spoilt) {
        let cells = columns.iter().map(|&id| row.stats[id].map(cell).unwrap_or_default());
        let names = [row.name.clone(), String::new(), row.also.join("|")];
        rows.push(names.into_iter().chain(cells).collect());
    }
    sheet::csv(&rows)
}

/// A spreadsheet would take `1/2` for a date, so a fraction is a decimal where that is exact.
fn cell(value: Value) -> String {
    let decimal = value.as_number().map(|number| (number, number.to_f64().to_string()));
    let exact = decimal.filter(|(number, text)| Number::parse(text) == Some(*number));
    exact.map_or_else(|| value.to_string(), |(_, text)| text)
}

pub fn json(ruleset: &Ruleset, listing: &Listing) -> Json {
    let monster = |row: &ListedMonster| {
        let stat = |&id: &StatId| Some((ruleset.stats[id].name.as_str(), json!(row.stats[id]?)));
        json!({
            "name": row.name,
            "also": row.also,
            "file": row.source.name(),
            "usable": !row.spoilt,
            "stats": listing.columns.iter().filter_map(stat).collect::<Json>(),
        })
    };
    json!({"monsters": listing.rows.iter().map(monster).collect::<Json>()})
}
