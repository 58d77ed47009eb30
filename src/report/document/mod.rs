//! A report as headings, sentences, tables and charts, with a writer for each format.
//!
//! All text in a document is plain. Each writer escapes it in its own way, so that whoever builds
//! one can put a user's words anywhere.

pub mod charts;
mod colour;
mod heat;
pub mod markdown;
pub mod page;
pub mod picture;
pub mod poster;
pub mod terminal;

use picture::Picture;

/// A result as people read it.
#[derive(Clone)]
pub struct Document {
    pub title: String,
    pub subtitle: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone)]
pub enum Block {
    /// SHIM: text that has its colour codes already.
    Painted(String),
    /// Lines that are shown as they are.
    Lines(Vec<Line>),
    Heading(String),
    /// The answer, in a sentence that stands out.
    Lead(String),
    Paragraph(String),
    /// Each item's opening words, which may be empty, and the rest of it.
    List(Vec<(String, String)>),
    /// Small print.
    Notes(Vec<String>),
    Table(Table),
    /// Grids that share a key.
    Grids(Vec<Grid>, Key),
    /// Charts that share a key. Only a page shows them.
    Pictures(Vec<Picture>, Key),
}

#[derive(Clone, Default)]
pub struct Table {
    pub caption: String,
    /// The first is the header.
    pub rows: Vec<Vec<String>>,
    /// Whether the columns after the first hold sentences, and not figures.
    pub is_prose: bool,
    /// The row and column of each cell that stands out.
    pub marked: std::collections::BTreeSet<(usize, usize)>,
}

/// A table of shaded figures.
#[derive(Clone)]
pub struct Grid {
    pub title: String,
    /// What the columns are.
    pub across: String,
    pub columns: Vec<String>,
    pub lines: Vec<(String, Vec<Square>)>,
}

#[derive(Clone)]
pub struct Square {
    /// The figure in a few characters, or the mark for a gap.
    pub brief: String,
    /// The figure with its unit, or a gap in a few words.
    pub full: String,
    /// All that is known, for a page to show on hover.
    pub detail: String,
    pub fill: Fill,
    pub flagged: bool,
}

#[derive(Clone, PartialEq)]
pub enum Fill {
    /// From 0 to 1.
    Amount(f64),
    /// From -1 to 1.
    Change(f64),
    /// Series, each with its share of the square.
    Shares(Vec<(usize, f64)>),
    Gap,
}

/// What the colours and marks in some charts mean.
pub type Key = Vec<(Swatch, String)>;

#[derive(Clone)]
pub enum Swatch {
    Square(Fill),
    Flag,
    /// The line of a series.
    Line(usize),
}

/// A line that is neither wrapped nor joined to the next.
#[derive(Clone)]
pub struct Line {
    /// In steps of two columns.
    pub indent: usize,
    pub runs: Vec<(Tone, String)>,
}

/// How some words stand out.
#[derive(Clone, Copy)]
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

impl Line {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { indent: 0, runs: vec![(tone, text.into())] }
    }

    pub fn indented(self, indent: usize) -> Self {
        Self { indent, ..self }
    }
}

impl Document {
    pub(crate) fn untitled(blocks: Vec<Block>) -> Self {
        Self { title: String::new(), subtitle: String::new(), blocks }
    }

    // SHIM: goes with `Block::Painted`.
    pub(crate) fn painted(text: String) -> Self {
        Self::untitled(vec![Block::Painted(text)])
    }
}

impl Table {
    /// A table of words, which has no figures to line up.
    pub fn of_prose<const COLUMNS: usize>(
        header: [&str; COLUMNS],
        rows: impl IntoIterator<Item = [String; COLUMNS]>,
    ) -> Self {
        let rows = [header.map(String::from)].into_iter().chain(rows).map(Vec::from);
        Self { rows: rows.collect(), is_prose: true, ..Self::default() }
    }

    fn is_marked(&self, row: usize, column: usize) -> bool {
        self.marked.contains(&(row, column))
    }
}

impl Grid {
    /// The columns in even blocks of at most `most`.
    fn blocks(&self, most: usize) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let count = self.columns.len();
        let size = count.div_ceil(count.div_ceil(most.max(1)).max(1)).max(1);
        (0..count).step_by(size).map(move |first| first..count.min(first + size))
    }
}

/// A user's text cut to `most` columns, so that one long name cannot squeeze a chart.
pub fn shortened(text: &str, most: usize) -> String {
    use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
    let text = crate::base::text::harmless(text);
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
