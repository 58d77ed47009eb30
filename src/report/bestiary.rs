//! A bestiary, with the stats that one rule set reads in it.

use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use super::style::{self, FAINT, STRONG, paint};
use crate::base::text::plural;
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::stats::Domain;
use crate::input::bestiary::listing::{Listing, Row};

/// A table for each file.
pub fn text(ruleset: &Ruleset, listing: &Listing) -> String {
    let mut text = paint(STRONG, ruleset.title()) + "\n";
    if listing.rows.is_empty() {
        return text + "No monsters. Add your own with --bestiary FILE.\n";
    }
    for rows in listing.rows.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source)) {
        let heading = format!("{} in {}", plural(rows.len(), "monster"), rows[0].source.name());
        text += &format!("\n{}\n{}", paint(FAINT, heading), table(ruleset, listing, rows));
    }
    text
}

fn table(ruleset: &Ruleset, listing: &Listing, rows: &[Row]) -> String {
    let mut columns = listing.columns.clone();
    columns.retain(|&id| rows.iter().any(|row| row.stats[id].is_some()));
    // A yes that few monsters have reads better in a list than in a column of its own.
    let (flags, columns): (Vec<_>, Vec<_>) = columns.into_iter().partition(|&id| {
        rows.iter().filter_map(|row| row.stats[id]).all(|value| value == Value::YES)
    });
    let notes = |row: &Row| {
        let flags = flags.iter().filter(|&&id| row.stats[id].is_some());
        let mut notes: Vec<String> = flags.map(|&id| ruleset.stats[id].name.to_string()).collect();
        notes.extend((!row.also.is_empty()).then(|| format!("also {}", row.also.join(" | "))));
        notes.extend(row.spoilt.then(|| "has an error".to_owned()));
        notes.join(", ")
    };
    let line = |row: &Row| {
        let cells = columns.iter().map(|&id| row.stats[id].map_or("-".into(), |v| v.to_string()));
        [row.name.clone()].into_iter().chain(cells).chain([notes(row)]).collect()
    };
    let titles = columns.iter().map(|&id| ruleset.stats[id].name.to_string());
    let header = ["name".to_owned()].into_iter().chain(titles).collect();
    let lines: Vec<Vec<String>> = [header].into_iter().chain(rows.iter().map(line)).collect();
    style::table(&lines, |at| {
        let stat = at.checked_sub(1).and_then(|at| columns.get(at));
        stat.is_some_and(|&id| matches!(ruleset.stats[id].domain, Domain::Numbers { .. }))
    })
}

pub fn json(ruleset: &Ruleset, listing: &Listing) -> Json {
    let monster = |row: &Row| {
        let stat = |&id: &usize| {
            Some((ruleset.stats[id].name.to_string(), super::json::value(row.stats[id]?)))
        };
        let stats: Map<String, Json> = listing.columns.iter().filter_map(stat).collect();
        json!({"name": row.name, "also": row.also, "file": row.source.name(), "usable": !row.spoilt, "stats": stats})
    };
    json!({"monsters": listing.rows.iter().map(monster).collect::<Json>()})
}
