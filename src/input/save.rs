//! Writes an encounter as TOML, by editing the file that it came from so that comments stay.

use rustc_hash::FxHashSet;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table};
use toml_parser::lexer::TokenKind;

use super::Encounter;
use super::roster::Entry;
use super::validate::beside_hit_dice;
use crate::base::text::normalise;
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
use crate::state::{Condition, Creature};

/// How a saved file names others. What is not given stays as the file had it.
#[derive(Default)]
pub struct Links {
    pub bestiaries: Option<Vec<String>>,
    /// The rule set, and each `NAME=FORMULA` laid over it.
    pub rules: Option<(String, Vec<String>)>,
}

impl Encounter {
    /// The encounter as it stands, as a file that [`Encounter::new`] reads back the same.
    pub fn to_toml(&self, ruleset: &Ruleset) -> String {
        self.to_toml_with(ruleset, &Links::default())
    }

    /// Whether `other` has the same creatures in the same state.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let same = |a: &Creature, b: &Creature| {
            (&a.name, &a.stats, &a.conditions) == (&b.name, &b.stats, &b.conditions)
        };
        let side = |a: &[Creature], b: &[Creature]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        };
        side(&self.casters, &other.casters) && side(&self.undead, &other.undead)
    }

    /// As [`Self::to_toml`], naming other files as `links` says.
    pub(crate) fn to_toml_with(&self, ruleset: &Ruleset, links: &Links) -> String {
        let file = self.roster.file.as_ref();
        let text = self.roster.mended.as_deref().or(file.map(|file| file.text()));
        let mut document: DocumentMut = text.and_then(|text| text.parse().ok()).unwrap_or_default();
        if let Some(paths) = &links.bestiaries {
            put(
                &mut document,
                "bestiary",
                |key| key.starts_with("bestiar"),
                Some(paths.iter().collect()),
            );
        }
        for owner in [Owner::Caster, Owner::Undead] {
            self.save_side(ruleset, owner, &mut document);
        }
        self.save_progress(links, &mut document);
        match file {
            Some(file) => {
                file.with_line_ends(&with_lost_comments(document.to_string(), file.text()))
            }
            None => document.to_string().trim_start().to_owned(),
        }
    }

    fn save_side(&self, ruleset: &Ruleset, owner: Owner, document: &mut Table) {
        let own = owner.to_string();
        let keys: Vec<String> = document
            .iter()
            .map(|(key, _)| key.to_owned())
            .filter(|key| normalise(key).trim_end_matches('s') == own)
            .collect();
        let mut written: Vec<Table> = Vec::new();
        for key in &keys {
            let comment = document.key(key).and_then(|key| key.leaf_decor().prefix()).cloned();
            let first = written.len();
            written.extend(tables(std::mem::take(&mut document[key])));
            if let Some((table, comment)) =
                written.get_mut(first).zip(comment).filter(|(table, _)| table.position().is_none())
            {
                table.decor_mut().set_prefix(comment);
            }
            document.remove(key);
        }
        written.sort_by_key(Table::position);
        let mut written = written.into_iter();
        let (mut saved, mut rest) = (ArrayOfTables::new(), self.side(owner));
        for (index, entry) in self.roster.side(owner).iter().enumerate() {
            let from_file = self.roster.file.as_ref().is_some_and(|file| entry.span.is_in(file));
            let table = written.next().filter(|_| from_file).unwrap_or_else(|| fresh(entry));
            let creatures = rest
                .split_off(
                    ..rest.iter().take_while(|creature| creature.origin.entry == index).count(),
                )
                .unwrap_or(&[]);
            let alike =
                |a: &Creature, b: &Creature| a.stats == b.stats && a.conditions == b.conditions;
            for (part, group) in creatures.chunk_by(alike).enumerate() {
                let mut table = table.clone();
                if part > 0 {
                    table.decor_mut().clear();
                }
                if group.len() < creatures.len() {
                    put(
                        &mut table,
                        "count",
                        |key| key == "count",
                        Some((group.len() as i64).into()),
                    );
                }
                update(ruleset, owner, &group[0], &mut table);
                saved.push(table);
            }
            if creatures.is_empty() {
                saved.push(table);
            }
        }
        let lone = owner == Owner::Caster && saved.len() == 1;
        let item = if lone {
            saved.into_iter().next().map_or(Item::None, Item::Table)
        } else {
            Item::ArrayOfTables(saved)
        };
        document.insert(keys.first().unwrap_or(&own), item);
    }

    fn save_progress(&self, links: &Links, document: &mut Table) {
        let progress = self.progress;
        if progress == self.roster.progress && links.rules.is_none() {
            return;
        }
        let key = spelling(document, "fight", |key| key == "fight");
        let mut fight =
            document.remove(&key).and_then(|item| item.into_table().ok()).unwrap_or_default();
        if fight.position().is_none() {
            fight.set_position(Some(isize::MAX));
        }
        if let Some((rules, settings)) = &links.rules {
            put(&mut fight, "rules", |key| key == "rules", Some(rules.into()));
            let settings = (!settings.is_empty()).then(|| settings.iter().collect());
            put(&mut fight, "set", |key| key == "set", settings);
        }
        for (name, number) in [
            ("round", Some(progress.rounds_past + 1)),
            ("actions", Some(progress.actions)),
            ("seed", progress.seed),
        ] {
            put(
                &mut fight,
                name,
                |key| key == name,
                number.map(|number| literal(&number.to_string())),
            );
        }
        document.insert(&key, Item::Table(fight));
    }
}

/// The sections in a section, an array of sections, or their inline forms.
fn tables(item: Item) -> Vec<Table> {
    let mut tables = match item.into_array_of_tables() {
        Ok(tables) => tables.into_iter().collect(),
        Err(item) => Vec::from_iter(item.into_table().ok()),
    };
    for table in &mut tables {
        table.set_dotted(false);
        table.set_implicit(false);
        inline_sections(table);
    }
    tables
}

/// Writes the sections under `table` on lines of their own, so that a copy of it is whole.
fn inline_sections(table: &mut Table) {
    for (mut key, item) in table.iter_mut() {
        match item {
            Item::Table(dotted) if dotted.is_dotted() => inline_sections(dotted),
            Item::Table(_) | Item::ArrayOfTables(_) => {
                item.make_value();
                key.leaf_decor_mut().clear();
            }
            _ => {}
        }
    }
}

/// The key that `is_it` recognises as it is spelt in `table`, or else `name`.
fn spelling(table: &Table, name: &str, is_it: impl Fn(&str) -> bool) -> String {
    table.iter().map(|(key, _)| key).find(|key| is_it(&normalise(key))).unwrap_or(name).to_owned()
}

/// A section for an entry that did not come from the file.
fn fresh(entry: &Entry) -> Table {
    let fields = |fields: &[super::roster::Field]| -> InlineTable {
        fields
            .iter()
            .map(|field| (normalise(field.key.text()), literal(field.value.text())))
            .collect()
    };
    let mut table = fields(&entry.fields).into_table();
    for (name, details) in &entry.conditions {
        conditions_of(&mut table)
            .insert(&normalise(name.text()), toml_edit::value(fields(details)));
    }
    table
}

/// Text as a TOML number if it is a whole one, and otherwise in quotes.
fn literal(text: &str) -> toml_edit::Value {
    text.parse::<i64>().map_or_else(|_| text.into(), Into::into)
}

fn of_value(value: Value) -> toml_edit::Value {
    if let Value::Truth(truth) = value { truth.into() } else { literal(&value.to_string()) }
}

/// Sets or removes the key that `is_it` recognises, keeping its spelling and its comments.
fn put(
    table: &mut Table,
    name: &str,
    is_it: impl Fn(&str) -> bool,
    value: Option<toml_edit::Value>,
) {
    let key = spelling(table, name, is_it);
    match (value, table.get_mut(&key)) {
        (Some(mut value), Some(Item::Value(old))) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        (Some(value), _) => drop(table.insert(&key, Item::Value(value))),
        (None, _) => drop(table.remove(&key)),
    }
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens =
        toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| &text[token.span().start()..token.span().end()])
}

/// `saved`, ending with each comment of `original` whose line is gone.
fn with_lost_comments(saved: String, original: &str) -> String {
    let kept: FxHashSet<&str> = comments(&saved).collect();
    let lost: String = comments(original)
        .filter(|comment| !kept.contains(comment))
        .flat_map(|comment| [comment, "\n"])
        .collect();
    if lost.is_empty() { saved } else { format!("{saved}\n{lost}") }
}

/// The entry's conditions, turned into `conditions.NAME` lines if they were written another way.
fn conditions_of(table: &mut Table) -> &mut Table {
    let key = spelling(table, "conditions", |key| key == "conditions");
    if !table.get(&key).is_some_and(Item::is_table) {
        let old = table.get(&key).cloned().unwrap_or_default();
        let listed = old
            .as_array()
            .into_iter()
            .flatten()
            .chain(old.as_value())
            .filter_map(|name| name.as_str());
        let mut conditions: Table = listed.map(|name| (name, InlineTable::new())).collect();
        conditions.extend(
            old.as_inline_table()
                .into_iter()
                .flatten()
                .map(|(name, details)| (name, details.clone().decorated(" ", ""))),
        );
        conditions.set_dotted(true);
        table.remove(&key);
        table.insert(&key, Item::Table(conditions));
    }
    table[&key].as_table_mut().expect("just made a table")
}

fn update(ruleset: &Ruleset, owner: Owner, creature: &Creature, table: &mut Table) {
    // Writing `hd` as a plain number would drop the plus and the stars that were printed with it.
    let hd = ruleset.stat(Owner::Undead, "hd").filter(|hd| creature.changed.contains(hd));
    let beside = hd
        .into_iter()
        .flat_map(beside_hit_dice)
        .filter(|&id| creature.stats[id] != Some(Value::whole(0)));
    for id in creature.changed.iter().copied().chain(beside) {
        let is_it = |key: &str| ruleset.stat(owner, key) == Some(id);
        put(table, ruleset.stats[id].name.as_str(), is_it, creature.stats[id].map(of_value));
    }
    let conditions = conditions_of(table);
    for (id, outcome) in
        ruleset.outcomes.iter().enumerate().filter(|(_, outcome)| outcome.lasts.is_some())
    {
        let (name, is_it) = (outcome.name.as_str(), |key: &str| outcome.name == key);
        let old = conditions.get(&spelling(conditions, name, is_it));
        let new = creature.condition(id).map(|condition| details(ruleset, condition, old));
        put(conditions, name, is_it, new.map(Into::into));
    }
}

/// A condition's details, with whatever another rule set had it remember in `old`.
fn details(ruleset: &Ruleset, condition: &Condition, old: Option<&Item>) -> InlineTable {
    let memories = &ruleset.outcomes[condition.outcome].memories;
    let mut details = InlineTable::new();
    details.extend(condition.rounds_left.map(|rounds| ("rounds_left", rounds)));
    details.extend(condition.by.as_deref().map(|by| ("by", by)));
    let known = memories.iter().zip(&condition.memories);
    details.extend(
        known.filter_map(|(memory, value)| Some((memory.name.as_str(), of_value((*value)?)))),
    );
    for (key, item) in old.and_then(Item::as_table_like).into_iter().flat_map(|old| old.iter()) {
        let word = Word::new(key);
        let ours = word == "rounds_left"
            || word == "by"
            || memories.iter().any(|memory| memory.name == word);
        details.extend(item.as_value().filter(|_| !ours).map(|value| (key, value.clone())));
    }
    details.fmt();
    details
}
