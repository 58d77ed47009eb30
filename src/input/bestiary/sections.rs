//! A bestiary in TOML: a section for each monster, headed `[[undead]]` or with its name.

use std::sync::Arc;

use super::{Monster, nameless};
use crate::base::{Result, Source};
use crate::input::document::{self, TomlItem, TomlReader, each};
use crate::input::mend::LISTS;
use crate::input::{Datum, RosterField};

pub fn read(source: &Arc<Source>) -> Result<Vec<Monster>> {
    document::read(source, |reader, top| {
        let mut monsters = Vec::new();
        for (key, item) in top {
            let key = reader.key(key);
            let heading = match key.key().as_str() {
                // An encounter's file can serve as a bestiary.
                "caster" | "casters" | "fight" => continue,
                word if LISTS.contains(&word) => None,
                _ => Some(key),
            };
            for item in each(item) {
                section(reader, heading.as_ref(), item, &mut monsters);
            }
        }
        monsters.sort_by_key(|monster| monster.entry.span.start);
        monsters
    })
}

/// Reads a monster or, under a heading such as `[monsters]`, one for each key.
fn section(
    reader: &mut TomlReader,
    heading: Option<&Datum>,
    item: &TomlItem,
    found: &mut Vec<Monster>,
) {
    // Anything else is a title or a note.
    let Some(table) = item.get_ref().as_table() else { return };
    if heading.is_none() && table.values().all(|item| item.get_ref().is_table()) {
        for (key, item) in table {
            section(reader, Some(&reader.key(key)), item, found);
        }
        return;
    }
    let (mut name, mut also, mut fields) = (None, Vec::new(), Vec::new());
    for (key, item) in table {
        if key.get_ref().eq_ignore_ascii_case("name") {
            name = reader.token(item).filter(Datum::is_filled);
        } else if key.get_ref().eq_ignore_ascii_case("also") && item.get_ref().is_array() {
            also = reader.list(item);
        } else {
            fields.push(RosterField { key: reader.key(key), value: reader.anything(item) });
        }
    }
    let Some(known_as) = name.as_ref().or(heading) else {
        let span = reader.span(item.span());
        return reader.complain(|| nameless(&span));
    };
    let mut monster = Monster::new(known_as, fields);
    let others = also.iter().chain(heading.filter(|_| name.is_some()));
    monster.also.extend(others.map(|name| name.text().to_owned()));
    found.push(monster);
}
