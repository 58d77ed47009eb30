//! Tells a bestiary's syntax, and whether it is a bestiary at all.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use toml::de::{DeTable, DeValue};

use super::monster::{Gatherer, Monster};
use super::tree::{DataField, DataNode};
use super::{Bestiary, fields, json, markdown, notes, sheet, tree, yaml};
use crate::base::{Code, Diagnostic, Result, Source, Span, has_extension, quoted};
use crate::compile::{Owner, Ruleset};
use crate::input::document::{self, TomlItem, TomlReader};
use crate::input::{Datum, vocabulary};

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The monsters of one file, in the syntax that its name, or else its first signs, tell of.
pub fn read(source: &Arc<Source>) -> Result<Vec<Monster>> {
    let file = Span::whole(source);
    let mut found = Gatherer::default();
    let start: String = source.text().chars().filter(|c| !c.is_whitespace()).take(6).collect();
    let begins = |signs: &[&str]| signs.iter().any(|sign| start.starts_with(sign));
    let syntax = match extension(Path::new(source.name())).as_str() {
        "csv" | "tsv" => "sheet",
        "toml" => "toml",
        "json" => "json",
        "yaml" | "yml" => "yaml",
        "md" => "notes",
        _ if begins(&["{", "[{"]) => "json",
        _ if begins(&["["]) => "toml",
        _ if begins(&["-name:"]) => "yaml",
        _ => "notes",
    };
    match syntax {
        _ if begins(&["<?xml", "<!DOC", "<!doc", "<html", "<table"]) => {
            let help = "open it in a spreadsheet, and save that as CSV";
            return Err(refusal(source, "this file is XML or HTML, which is not read")
                .help(help)
                .into());
        }
        "json" => found.document(json::read(&file)?)?,
        "toml" => {
            found.sections(document::read(source, |reader, top| toml_members(reader, top))?, 0)?;
        }
        "yaml" => yaml::documents(&file)?.into_iter().try_for_each(|top| found.document(top))?,
        "notes" => {
            for block in notes::stat_blocks(&file) {
                stat_block(&block, &mut found)?;
            }
            markdown::read(&file, &mut found)?;
            // Text with no stat block or table in it may be a spreadsheet.
            if found.monsters.is_empty() {
                let is_note = has_extension(source.name(), "md");
                let read = sheet::read(source, &mut found);
                read.map_err(|why| if is_note { only_prose(source).into() } else { why })?;
            }
        }
        _ => sheet::read(source, &mut found)?,
    }
    if found.monsters.is_empty() {
        let help = "give each monster a row or a section, with its `name`";
        return Err(refusal(source, "this bestiary has no undead in it").help(help).into());
    }
    Ok(found.finish())
}

/// One that cannot be read spoils only its own monster.
fn stat_block(block: &Span, found: &mut Gatherer) -> Result<()> {
    let name = || {
        let lines = block.text().lines().map(|line| line.trim_start_matches("> "));
        let value = |key| lines.clone().find_map(|line| line.strip_prefix(key));
        value("name:").or_else(|| value("monster:"))
    };
    match yaml::documents(block) {
        Ok(tops) => tops.into_iter().filter_map(notes::plain).try_for_each(|it| found.document(it)),
        Err(mut problems) if let Some(name) = name() => {
            let name = block.locate(name.trim().trim_matches(['"', '\'']));
            found.add(&name.into(), Vec::new())?.flaw = problems.0.pop().map(Box::new);
            Ok(())
        }
        Err(problems) => Err(problems),
    }
}

fn toml_members(reader: &TomlReader, table: DeTable) -> Vec<DataField> {
    let members = table.into_iter().map(|(key, item)| (reader.key(&key), toml_node(reader, item)));
    let mut members: Vec<DataField> = members.collect();
    members.sort_by_key(|(key, _)| key.span.start);
    members
}

fn toml_node(reader: &TomlReader, item: TomlItem) -> DataNode {
    let place = item.span();
    match item.into_inner() {
        DeValue::Table(table) => DataNode::Object(reader.span(place), toml_members(reader, table)),
        DeValue::Array(items) => {
            DataNode::List(items.into_iter().map(|item| toml_node(reader, item)).collect())
        }
        value => DataNode::Text(reader.anything(&TomlItem::new(place, value))),
    }
}

fn only_prose(note: &Arc<Source>) -> Diagnostic {
    refusal(note, "no monster is found in this note")
        .help("give it a table with a `Name` column, a `statblock`, or `name:` in its front matter")
}

fn refusal(source: &Arc<Source>, message: &str) -> Diagnostic {
    Diagnostic::error(Code::BadBestiary, message).at(&Span::new(source, 0..0), "in this file")
}

/// As [`read`], unless the monsters have fields and none of those is a stat in any game.
pub fn read_for(ruleset: &Ruleset, source: &Arc<Source>) -> Result<Vec<Monster>> {
    let monsters = read(source)?;
    let mut unknown: IndexSet<String> = IndexSet::new();
    // Many a file has a `name` and a `type`.
    let is_stat =
        |name: &String| name != "type" && vocabulary::stat(ruleset, Owner::Undead, name).is_some();
    for monster in &monsters {
        let mut is_known = monster.part_of.is_some()
            || monster
                .like
                .as_ref()
                .is_some_and(|like| Bestiary::shipped().get(like.text()).is_some());
        let mut try_heading = |heading: &Datum, _: &Datum| {
            if !is_known && !unknown.contains(heading.text()) {
                is_known = fields::readings(heading.text()).iter().any(is_stat);
                unknown.insert(heading.text().to_owned());
            }
        };
        monster.columns(&mut |heading, value| {
            try_heading(heading, value);
            if fields::is_list(&fields::comparable(heading.text())) {
                tree::listed(heading, value, &mut try_heading);
            }
        });
        if is_known {
            return Ok(monsters);
        }
    }
    if unknown.is_empty() {
        return Ok(monsters);
    }
    let keys = monsters.iter().flat_map(|monster| &monster.fields).map(|(key, _)| key.text());
    let keys: IndexSet<&str> = keys.filter(|key| key.len() < 40).take(8).collect();
    let message = format!("this layout is not known: it has {}", quoted(&keys, "and"));
    let help =
        "give it one such as `hd`, or map a field with `change stat undead.hd also \"FIELD\"`";
    let problem = Diagnostic::error(Code::BadBestiary, message);
    Err(problem.at(&monsters[0].span, "no column in it is a stat").help(help).into())
}

/// As [`read_for`], for a file that another names at `path`. Nothing in it is quoted unless it
/// proves to be a bestiary, since the user may not have meant to show it.
pub fn read_unseen(ruleset: &Ruleset, path: &Span, source: &Arc<Source>) -> Result<Vec<Monster>> {
    let refusal = |reason: String| {
        Diagnostic::error(Code::BadBestiary, format!("`{}` is not a bestiary", path.text()))
            .at(path, reason)
    };
    let monsters = read_for(ruleset, source).map_err(|mut problems| {
        let Diagnostic { labels, help, .. } = problems.0.swap_remove(0);
        let (line, column) = source.position(labels[0].span.start);
        Diagnostic { help, ..refusal(format!("line {line}, column {column}: {}", labels[0].text)) }
    })?;
    // Any prose reads as a column of names, so names alone will do only in a file made for data.
    let real = source.path().unwrap_or(Path::new(source.name()));
    let is_data = ["csv", "tsv", "json", "toml"].contains(&extension(real).as_str());
    let mut has_columns = false;
    let has_stats = monsters.iter().any(|monster| {
        monster.columns(&mut |_, _| has_columns = true);
        has_columns
    });
    if is_data || has_stats {
        return Ok(monsters);
    }
    Err(refusal("no column in it is a stat".into()).help("give it one such as `hd`").into())
}
