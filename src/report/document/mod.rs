//! A report as headings, sentences, tables and charts, with a writer for each format.
//!
//! All text in a document is plain. Each writer escapes it in its own way, so that whoever builds
//! one can put a user's words anywhere. In JSON, each block, fill and swatch has a `type`.

pub(crate) mod charts;
mod colour;
mod excerpt;
mod grid;
mod heat;
pub(crate) mod html;
pub(crate) mod markdown;
mod picture;
pub(crate) mod svg;
mod terminal;

use std::ops::Range;

pub use grid::{Case, Fill, Grid, GridColumn, GridRow, GridSubject, KeyEntry, Square, Swatch};
pub use picture::Chart;
use serde::{Serialize, Serializer};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::sheet;
use crate::base::harmless;

/// A result as people read it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Document {
    /// It may be empty.
    pub title: String,
    /// The line under the title, which may be empty too.
    pub subtitle: String,
    /// The rest, in reading order.
    pub blocks: Vec<Block>,
}

/// One part of a [`Document`]. In JSON, what a variant holds is its `text`, `items` or `lines`.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    /// The name of the blocks that follow.
    #[serde(serialize_with = "as_text")]
    Heading(String),
    /// The answer, in a sentence that stands out.
    #[serde(serialize_with = "as_text")]
    Lead(String),
    /// Ordinary sentences.
    #[serde(serialize_with = "as_text")]
    Paragraph(String),
    /// Points with bullets.
    #[serde(serialize_with = "as_items")]
    List(Vec<Point>),
    /// What to do, numbered from 1.
    #[serde(serialize_with = "as_items")]
    Steps(Vec<String>),
    /// Small print, a paragraph for each item.
    #[serde(serialize_with = "as_items")]
    Notes(Vec<String>),
    /// The smallest print: what the licences ask for. A screen can fold it away.
    #[serde(serialize_with = "as_items")]
    Notices(Vec<String>),
    /// Lines that are not joined to each other.
    #[serde(serialize_with = "as_lines")]
    Lines(Vec<TextLine>),
    /// Lines whose columns matter, such as those of a rule file.
    #[serde(serialize_with = "as_lines")]
    Code(Vec<TextLine>),
    /// How a result came about. A small screen can put it last, and open each item on a tap.
    #[serde(serialize_with = "as_items")]
    Working(Vec<Reasoning>),
    /// Words or figures in columns.
    Table(Table),
    /// Tables of shaded figures.
    Grids {
        /// They are drawn to one scale.
        grids: Vec<Grid>,
        /// What their shades and marks mean.
        key: Vec<KeyEntry>,
    },
    /// Line charts or bar charts. They show nothing that the tables and grids lack.
    Charts {
        /// They are drawn to one scale.
        charts: Vec<Chart>,
        /// What their colours mean.
        key: Vec<KeyEntry>,
    },
}

fn as_text<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("text", text)])
}

fn as_items<S: Serializer>(items: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("items", items)])
}

fn as_lines<S: Serializer>(lines: &[TextLine], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("lines", lines)])
}

/// One item of a [list](Block::List).
#[derive(Clone, Debug, Serialize)]
pub struct Point {
    /// Its first words, which stand out. There may be none.
    pub opening: String,
    /// The rest.
    pub text: String,
}

impl From<String> for Point {
    fn from(text: String) -> Self {
        Self { opening: String::new(), text }
    }
}

/// One step of the [working](Block::Working), such as what became of one creature.
#[derive(Clone, Debug, Serialize)]
pub struct Reasoning {
    /// What it came to.
    pub summary: TextLine,
    /// Why. There may be nothing to add.
    pub lines: Vec<TextLine>,
}

/// Words or figures in columns. The first cell of each row names it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Table {
    /// It may be empty.
    pub caption: String,
    /// From left to right.
    pub columns: Vec<TableColumn>,
    /// Each has a cell for each column.
    pub rows: Vec<Vec<TableCell>>,
}

/// A column of a [`Table`].
#[derive(Clone, Debug, Serialize)]
pub struct TableColumn {
    /// It may be empty.
    pub heading: String,
    /// Whether it holds figures, which line up on the right, and not words.
    pub is_figures: bool,
}

/// A cell of a [`Table`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TableCell {
    /// What it says.
    pub text: String,
    /// Whether it stands out, as a change does.
    pub marked: bool,
    /// The length, from 0 to 1, of a bar that goes after the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar: Option<f64>,
}

/// A line that is not joined to the next.
#[derive(Clone, Debug, Serialize)]
pub struct TextLine {
    /// In steps of two columns.
    pub indent: usize,
    /// Its words, from left to right.
    pub runs: Vec<TextRun>,
}

/// Some words in one tone.
#[derive(Clone, Debug, Serialize)]
pub struct TextRun {
    /// How they stand out.
    pub tone: Tone,
    /// With any spaces around them.
    pub text: String,
}

/// How some words stand out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    /// Not at all.
    Plain,
    /// A name or a heading.
    Strong,
    /// An aside.
    Faint,
    /// A success.
    Good,
    /// A change or a mistake.
    Marked,
}

impl TextLine {
    pub(crate) fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { indent: 0, runs: Vec::new() }.and(tone, text)
    }

    pub(crate) fn and(mut self, tone: Tone, text: impl Into<String>) -> Self {
        self.runs.push(TextRun { tone, text: text.into() });
        self
    }

    pub(crate) fn indented(self, indent: usize) -> Self {
        Self { indent, ..self }
    }

    /// Its words, with its indent as spaces.
    pub fn text(&self) -> String {
        "  ".repeat(self.indent) + &self.runs.iter().map(|run| &*run.text).collect::<String>()
    }
}

impl Document {
    pub(crate) fn untitled(blocks: Vec<Block>) -> Self {
        Self { blocks, ..Self::default() }
    }

    /// The cells of its tables and grids, one below another.
    pub(super) fn csv(&self) -> String {
        let mut rows = Vec::new();
        for block in &self.blocks {
            match block {
                Block::Table(table) => rows.extend(table.texts()),
                Block::Grids { grids, .. } => {
                    rows.extend(grids.iter().flat_map(|grid| grid.table().texts()));
                }
                _ => {}
            }
        }
        sheet::csv(&rows)
    }
}

impl From<String> for TableCell {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Table {
    /// An empty table, in which every column but the first is of figures.
    pub(crate) fn of_figures(
        caption: impl Into<String>,
        headings: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let mut table = Self { caption: caption.into(), ..Self::default() };
        for (at, heading) in headings.into_iter().enumerate() {
            table.columns.push(TableColumn { heading: heading.into(), is_figures: at > 0 });
        }
        table
    }

    /// A table of words, which has no figures to line up.
    pub(crate) fn of_prose<const COLUMNS: usize>(
        headings: [&str; COLUMNS],
        rows: impl IntoIterator<Item = [String; COLUMNS]>,
    ) -> Self {
        let column = |heading: &str| TableColumn { heading: heading.into(), is_figures: false };
        let rows = rows.into_iter().map(|row| row.map(TableCell::from).into());
        Self { caption: String::new(), columns: headings.map(column).into(), rows: rows.collect() }
    }

    /// Adds a row.
    pub(crate) fn push(
        &mut self,
        name: impl Into<String>,
        cells: impl IntoIterator<Item = impl Into<TableCell>>,
    ) {
        let mut row = vec![TableCell::from(name.into())];
        row.extend(cells.into_iter().map(Into::into));
        self.rows.push(row);
    }

    fn has_figures(&self) -> bool {
        self.columns.iter().any(|column| column.is_figures)
    }

    /// The headings, and then each row.
    fn texts(&self) -> Vec<Vec<String>> {
        let mut texts = vec![self.columns.iter().map(|column| column.heading.clone()).collect()];
        for row in &self.rows {
            texts.push(row.iter().map(|cell| cell.text.clone()).collect());
        }
        texts
    }
}

/// Parts `count` columns into even blocks of at most `most`.
pub(super) fn even_blocks(count: usize, most: usize) -> Vec<Range<usize>> {
    let size = count.div_ceil(count.div_ceil(most.max(1)).max(1)).max(1);
    (0..count).step_by(size).map(|first| first..count.min(first + size)).collect()
}

/// A user's text cut to `most` columns, so that one long name cannot squeeze a chart.
fn shortened(text: &str, most: usize) -> String {
    let text = harmless(text);
    if text.width() <= most {
        return text;
    }
    let mut used = 0;
    let kept = text.chars().take_while(|c| {
        used += c.width().unwrap_or(0);
        used < most
    });
    kept.chain(['…']).collect()
}

/// Text as HTML or SVG must have it, between tags or in an attribute.
fn escaped(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(harmless).collect();
    let mut out = String::with_capacity(text.len());
    for c in lines.join("\n").chars() {
        match c {
            '<' | '>' | '&' | '"' | '\'' => out += &format!("&#{};", u32::from(c)),
            // XML forbids these two.
            '\u{fffe}' | '\u{ffff}' => out.push('\u{fffd}'),
            _ => out.push(c),
        }
    }
    out
}
