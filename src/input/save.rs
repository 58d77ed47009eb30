//! Writes an encounter as TOML, by editing the file that it came from so that comments stay.

use rustc_hash::FxHashSet;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value as TomlValue};
use toml_parser::lexer::TokenKind;

use super::mend::Mended;
use super::rolled::random_size;
use super::validate::printed_hit_dice;
use super::{Datum, Encounter, Entry, RosterField, reading, vocabulary};
use crate::base::{Result, Span, Value, normalise};
use crate::compile::{OutcomeId, Owner, Ruleset, StatId};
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
        self.state.casters == other.state.casters && self.state.undead == other.state.undead
    }

    /// As [`Self::to_toml`], naming other files as `links` says.
    pub(crate) fn to_toml_with(&self, ruleset: &Ruleset, links: &Links) -> String {
        let file = self.roster.file.as_ref();
        let mended = file.and_then(|file| Mended::new(file).ok()).unwrap_or_default().text;
        let mut document: DocumentMut = mended.parse().unwrap_or_default();
        if let Some(paths) = &links.bestiaries {
            put(&mut document, &["bestiary", "bestiaries"], Some(paths.iter().collect()));
        }
        self.save_side(ruleset, Owner::Caster, &mut document);
        self.save_side(ruleset, Owner::Undead, &mut document);
        if self.state.progress != self.roster.progress || links.rules.is_some() {
            self.save_fight(links, &mut document);
        }
        let saved = document.to_string();
        match file {
            Some(file) => file.with_line_ends(&with_lost_comments(saved, &mended)),
            None => saved.trim_start().to_owned(),
        }
    }

    fn save_side(&self, ruleset: &Ruleset, owner: Owner, document: &mut Table) {
        let names: &[&str] =
            if owner == Owner::Caster { &["caster", "casters"] } else { &["undead"] };
        let key = spelling(document, names);
        let mut written = take_sections(document, names).into_iter();
        let mut saved = ArrayOfTables::new();
        let mut rest = self.state.side(owner);
        for (index, entry) in self.roster.side(owner).iter().enumerate() {
            let own = if self.roster.is_in_file(entry) { written.next() } else { None };
            let mut section = own.unwrap_or_else(|| new_section(entry));
            let count = rest.partition_point(|creature| creature.origin.entry == index);
            let creatures = rest.split_off(..count).unwrap_or_default();
            // A size that was given as dice may since have been rolled.
            let stated = entry.fields.iter().find(|field| field.key.key() == "count");
            let written = section.get(&spelling(&section, &["count"])).and_then(Item::as_str);
            if let Some(stated) = stated.filter(|_| written.and_then(random_size).is_some()) {
                put(&mut section, &["count"], Some(literal(stated.value.text())));
            }
            if creatures.is_empty() {
                saved.push(section.clone());
            }
            // Those who fared differently are split, and the first part keeps the comment above.
            for alike in
                creatures.chunk_by(|a, b| a.stats == b.stats && a.conditions == b.conditions)
            {
                let mut part = section.clone();
                section.decor_mut().clear();
                if alike.len() < count {
                    put(&mut part, &["count"], Some(literal(&alike.len().to_string())));
                }
                save_stats(ruleset, &alike[0], &mut part);
                save_conditions(ruleset, &alike[0], &mut part);
                saved.push(part);
            }
        }
        match saved.get(0).filter(|_| owner == Owner::Caster && saved.len() == 1) {
            Some(only) => document.insert(&key, Item::Table(only.clone())),
            None => document.insert(&key, Item::ArrayOfTables(saved)),
        };
    }

    fn save_fight(&self, links: &Links, document: &mut Table) {
        let key = spelling(document, &["fight"]);
        let mut fight = take_sections(document, &["fight"]).pop().unwrap_or_default();
        fight.set_position(fight.position().or(Some(isize::MAX)));
        if let Some((rules, settings)) = &links.rules {
            put(&mut fight, &["rules"], Some(rules.into()));
            put(&mut fight, &["set"], (!settings.is_empty()).then(|| settings.iter().collect()));
        }
        let progress = self.state.progress;
        let number = |number: u64| literal(&number.to_string());
        put(&mut fight, &["round"], Some(number(progress.rounds_past + 1)));
        put(&mut fight, &["actions"], Some(number(progress.actions)));
        put(&mut fight, &["seed"], progress.seed.map(number));
        document.insert(&key, Item::Table(fight));
    }
}

fn save_stats(ruleset: &Ruleset, creature: &Creature, section: &mut Table) {
    let mut changed = creature.changed.clone();
    let [hd, plus, stars] = printed_hit_dice(ruleset);
    let kind = ruleset.known.kind;
    if kind.is_some_and(|kind| changed.contains(&kind)) {
        // Its bestiary no longer gives its name or its stats.
        put(section, &["name"], Some((*creature.name).into()));
        changed
            .extend(StatId::below(creature.stats.len()).filter(|&id| creature.stats[id].is_some()));
    } else if changed.contains(&hd) {
        // A plain number for `hd` would drop the plus and the stars that were printed with it.
        changed.extend(
            [plus, stars].iter().filter(|&&id| creature.stats[id] != Some(Value::whole(0))),
        );
    }
    for id in changed {
        let stat = &ruleset.stats[id];
        let is_its = |key: &&str| ruleset.stat(stat.owner, key) == Some(id);
        let keys: Vec<&str> = vocabulary::spellings(stat).filter(is_its).collect();
        let value = creature.stats[id].map(|value| match value {
            Value::Word(word) if Some(id) == kind => format!("`{word}`").into(),
            _ => written(value, |token| reading::value(stat, token)),
        });
        put(section, &keys, value);
    }
}

fn save_conditions(ruleset: &Ruleset, creature: &Creature, section: &mut Table) {
    let conditions = conditions_of(section);
    for (id, outcome) in OutcomeId::each(&ruleset.outcomes) {
        if outcome.lasts.is_some() {
            let name = [outcome.name.as_str()];
            let old = conditions.get(&spelling(conditions, &name));
            let new = creature.condition(id).map(|condition| details(ruleset, condition, old));
            put(conditions, &name, new.map(Into::into));
        }
    }
}

/// A condition's details, with whatever another rule set had it remember in `old`.
fn details(ruleset: &Ruleset, condition: &Condition, old: Option<&Item>) -> InlineTable {
    let mut details = InlineTable::new();
    let time_left = ruleset.outcomes[condition.outcome].clock.key();
    details.extend(condition.time_left.map(|time| (time_left, time)));
    details.extend(condition.by.as_deref().map(|by| ("by", by)));
    let mut ours = vec![time_left, "by"];
    for (memory, value) in
        ruleset.outcomes[condition.outcome].memories.iter().zip(&condition.memories)
    {
        ours.push(memory.name.as_str());
        if let Some(value) = *value {
            details.insert(
                memory.name.as_str(),
                written(value, |token| reading::memory(memory, token)),
            );
        }
    }
    let old = old.and_then(Item::as_table_like).into_iter().flat_map(|old| old.iter());
    for (key, item) in old.filter(|(key, _)| !ours.contains(&normalise(key).as_str())) {
        details.extend(item.as_value().map(|value| (key, value.clone())));
    }
    details.fmt();
    details
}

/// `value` as TOML. A word that `read` would take for something else goes in backticks.
fn written(value: Value, read: impl Fn(&Datum) -> Result<Value>) -> TomlValue {
    let text = value.to_string();
    match value {
        Value::Truth(truth) => truth.into(),
        Value::Word(_) if read(&Span::typed("", &text).into()).ok() != Some(value) => {
            format!("`{text}`").into()
        }
        _ => literal(&text),
    }
}

/// Text as a TOML number if that is written the same, and otherwise in quotes.
fn literal(text: &str) -> TomlValue {
    let number = text.parse::<i64>().ok().filter(|number| number.to_string() == text);
    number.map_or_else(|| text.into(), Into::into)
}

/// A section for an entry that did not come from the file.
fn new_section(entry: &Entry) -> Table {
    let inline = |fields: &[RosterField]| -> InlineTable {
        fields.iter().map(|field| (field.key.key(), literal(field.value.text()))).collect()
    };
    let mut section = inline(&entry.fields).into_table();
    for (name, details) in &entry.conditions {
        conditions_of(&mut section).insert(&name.key(), toml_edit::value(inline(details)));
    }
    section
}

/// Takes out what is under any of `names`, in the order written, as sections that can be copied.
fn take_sections(document: &mut Table, names: &[&str]) -> Vec<Table> {
    let mut all = Vec::new();
    while let Some((key, item)) = document.remove_entry(&spelling(document, names)) {
        let mut sections: Vec<Table> = match item.into_array_of_tables() {
            Ok(sections) => sections.into_iter().collect(),
            Err(item) => item.into_table().into_iter().collect(),
        };
        // What was written inline has its comment on its key.
        if let Some(first) = sections.first_mut().filter(|first| first.position().is_none())
            && let Some(comment) = key.leaf_decor().prefix()
        {
            first.decor_mut().set_prefix(comment.clone());
        }
        all.extend(sections);
    }
    for section in &mut all {
        section.set_dotted(false);
        section.set_implicit(false);
        inline_subsections(section);
    }
    all.sort_by_key(Table::position);
    all
}

fn inline_subsections(section: &mut Table) {
    for (mut key, item) in section.iter_mut() {
        if let Some(dotted) = item.as_table_mut().filter(|table| table.is_dotted()) {
            inline_subsections(dotted);
        } else if !item.is_value() {
            item.make_value();
            key.leaf_decor_mut().clear();
        }
    }
}

/// A section's conditions, turned into `conditions.NAME` lines if they were written another way.
fn conditions_of(section: &mut Table) -> &mut Table {
    let key = spelling(section, &["conditions"]);
    if !section.get(&key).is_some_and(Item::is_table) {
        let listed = |name: &TomlValue| Some((name.as_str()?.to_owned(), InlineTable::new()));
        let mut conditions: Table = match section.remove(&key).map(Item::into_value) {
            Some(Ok(TomlValue::InlineTable(table))) => table.into_table(),
            Some(Ok(TomlValue::Array(names))) => names.iter().filter_map(listed).collect(),
            Some(Ok(name)) => listed(&name).into_iter().collect(),
            _ => Table::new(),
        };
        conditions.set_dotted(true);
        section.insert(&key, Item::Table(conditions));
    }
    section[&key].as_table_mut().expect("just made a table")
}

/// The key in `table` that spells one of `names`, or else the first of those.
fn spelling(table: &Table, names: &[&str]) -> String {
    let mut keys = table.iter().map(|(key, _)| key);
    keys.find(|key| names.contains(&normalise(key).as_str())).unwrap_or(names[0]).to_owned()
}

/// Sets or removes the key that has one of `names`, keeping its spelling and its comments.
fn put(table: &mut Table, names: &[&str], value: Option<TomlValue>) {
    let key = spelling(table, names);
    table.retain(|found, _| {
        (found == key && value.is_some()) || !names.contains(&normalise(found).as_str())
    });
    if let Some(mut value) = value {
        if let Some(old) = table.get(&key).and_then(Item::as_value) {
            value.decor_mut().clone_from(old.decor());
        }
        table[&key] = Item::Value(value);
    }
}

/// `saved`, ending with each comment of `original` whose line is gone.
fn with_lost_comments(saved: String, original: &str) -> String {
    let kept: FxHashSet<&str> = comments(&saved).collect();
    let lost: Vec<&str> = comments(original).filter(|comment| !kept.contains(comment)).collect();
    if lost.is_empty() { saved } else { format!("{saved}\n{}\n", lost.join("\n")) }
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = toml_parser::Source::new(text).lex();
    let comments = tokens.filter(|token| token.kind() == TokenKind::Comment);
    comments.map(|token| &text[token.span().start()..token.span().end()])
}
