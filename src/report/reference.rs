//! Things that are looked up: the shipped games, what a code means, and the licences.

use serde::Serialize;

use super::document::{Block, Document, Table, TextLine, Tone};
use crate::base::game_names::other_names;
use crate::base::{Explanation, Licence, Snippet};
use crate::compile::Ruleset;

/// A shipped rule set.
#[derive(Debug, Serialize)]
pub struct Game {
    /// What requests and `extends` call it.
    pub name: &'static str,
    /// What reports call it.
    pub title: String,
    /// What people may type to find it. These are for searching, and never for showing.
    pub other_names: Vec<String>,
    /// Paragraphs that describe it.
    pub about: Vec<String>,
    /// Its sources and their licences.
    pub credits: Vec<String>,
    /// The names of its actions, the default first.
    pub actions: Vec<&'static str>,
}

impl Game {
    pub(crate) fn new(name: &'static str, ruleset: &Ruleset) -> Self {
        Self {
            name,
            title: ruleset.title().to_owned(),
            other_names: other_names(name),
            about: ruleset.about().map(str::to_owned).collect(),
            credits: ruleset.credits().map(str::to_owned).collect(),
            actions: ruleset.actions.iter().map(|action| action.name.as_str()).collect(),
        }
    }
}

pub fn games(games: &[Game]) -> Document {
    let rows =
        games.iter().map(|game| [game.name.into(), game.title.clone(), game.actions.join(", ")]);
    Document::untitled(vec![Block::Table(Table::of_prose(["Name", "Rules", "Actions"], rows))])
}

pub fn codes(all: &[Explanation]) -> Document {
    let rows = all.iter().map(|each| [each.code.to_string(), each.title.to_owned()]);
    Document::untitled(vec![Block::Table(Table::of_prose(["Code", "Meaning"], rows))])
}

pub fn explanation(page: &Explanation) -> Document {
    let paragraphs = page.explanation.split("\n\n");
    let mut blocks: Vec<Block> =
        paragraphs.map(|text| Block::Paragraph(text.replace('\n', " "))).collect();
    let names_files = page.wrong.len() > 1;
    for (tone, heading, snippets) in
        [(Tone::Marked, "Wrong:", &page.wrong), (Tone::Good, "Right:", &page.right)]
    {
        if !snippets.is_empty() {
            blocks.push(Block::Lines(vec![TextLine::new(tone, heading)]));
            blocks.extend(snippets.iter().map(|each| snippet(each, names_files)));
        }
    }
    Document { title: format!("{}: {}", page.code, page.title), subtitle: String::new(), blocks }
}

fn snippet(snippet: &Snippet, names_file: bool) -> Block {
    let mut lines = Vec::new();
    if let Some(file) = snippet.file.filter(|_| names_file) {
        lines.push(TextLine::new(Tone::Faint, format!("# {file}")));
    }
    let prompt = if snippet.file.is_none() { "$ " } else { "" };
    lines.extend(
        snippet.text.lines().map(|text| TextLine::new(Tone::Plain, format!("{prompt}{text}"))),
    );
    Block::Code(lines.into_iter().map(|line| line.indented(2)).collect())
}

pub fn licences(licences: &[Licence]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for licence in licences {
        blocks.push(Block::Lead(licence.title.clone()));
        if !licence.files.is_empty() {
            blocks.push(Block::Paragraph(format!("For {}.", licence.files.join(", "))));
        }
        blocks.extend(licence.paragraphs.iter().cloned().map(Block::Paragraph));
    }
    blocks
}
