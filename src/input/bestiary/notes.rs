//! Markdown notes, alone or a folder of them as one text.

use super::fields;
use super::tree::{DataField, DataNode};
use crate::base::Span;
use crate::input::Datum;

/// What begins the line above each note, where a folder of them is read as one text.
const NEXT_NOTE: &str = "<!-- note: ";

/// Whether a note in a folder is one of those that are read.
pub fn has_stat_block(note: &str) -> bool {
    note.contains("```statblock") || note.contains("\nstatblock:")
}

/// One note's part of the text of its folder.
pub fn headed(name: &str, note: &str) -> String {
    format!("{NEXT_NOTE}{name} -->\n{}\n", note.trim_start_matches('\u{feff}'))
}

/// The YAML of each `statblock` in some notes. In a note with no block and no table, it is front
/// matter that has a `name`.
pub fn stat_blocks(notes: &Span) -> Vec<Span> {
    let mut found = Vec::new();
    for (nth, note) in notes.text().split(NEXT_NOTE).enumerate() {
        let note = if nth == 0 { note } else { note.split_once('\n').map_or("", |parts| parts.1) };
        let fenced = note.split("```statblock").skip(1);
        let mut blocks: Vec<&str> = fenced.filter_map(|rest| rest.split("```").next()).collect();
        if blocks.is_empty() {
            let front = note.strip_prefix("---").and_then(|rest| rest.split("\n---").next());
            blocks.extend(front.filter(|front| {
                front.contains("\nname:")
                    && (front.contains("\nstatblock:") || !note.contains("\n|"))
            }));
        }
        found.extend(blocks.into_iter().map(|block| notes.locate(block)));
    }
    found
}

/// A stat block in the terms of any other file. `monster` is the one that it starts from, and
/// `traits-` are those that it takes away. One that only shows another monster says nothing.
pub fn plain(block: DataNode) -> Option<DataNode> {
    let DataNode::Object(span, mut members) = block else { return Some(block) };
    let has = |role| members.iter().any(|(key, _)| fields::is(role, key.text()));
    // Some blocks say with it only that they are of a monster.
    let names_one = |text: &Datum| !["true", "false", "undead"].contains(&&*text.key());
    let is_recall = |(key, node): &&DataField| {
        fields::is("recalled", key.text()) && node.text().is_some_and(names_one)
    };
    if let Some((key, monster)) = members.iter().find(is_recall).filter(|_| !has("like")).cloned() {
        if members.iter().filter(|(key, _)| !fields::is("display", key.text())).count() == 1 {
            return None;
        }
        members.push((Datum::new(key.span, "like"), monster));
    }
    for (key, _) in &mut members {
        if let Some(list) = key.text().strip_suffix(['+', '-']).filter(|it| fields::is("trait", it))
        {
            let name = if key.text().ends_with('-') { "removed" } else { list };
            *key = Datum::new(key.span.clone(), name);
        }
    }
    Some(DataNode::Object(span, members))
}
