//! A document for a terminal of a given width. Every figure is printed, so colour only adds to it.

use anstyle::{Ansi256Color, Style};
use unicode_width::UnicodeWidthStr;

use super::{Block, Document, Fill, Grid, Line, Square, Table, Tone, shortened};
use crate::base::text::harmless;
use crate::report::Terminal;
use crate::report::style::{self, FAINT, PLAIN, STRONG, paint};

/// The backgrounds among the 256 colours, from light to dark. The last two of each take white text.
const AMOUNTS: [u8; 7] = [230, 193, 151, 115, 74, 25, 18];
const RISES: [u8; 5] = [189, 153, 111, 26, 19];
const FALLS: [u8; 5] = [230, 223, 215, 130, 88];
/// Stands for 100 where that lets a grid fit.
const CERTAIN: &str = "●";
/// Sentences wrap here even in a wider terminal.
const MEASURE: usize = 100;

impl Terminal {
    /// One line of a front end's own, with nothing in it that a terminal would obey.
    pub fn line(self, tone: Tone, text: &str) -> String {
        self::text(&Document::untitled(vec![Block::Lines(vec![Line::new(tone, text)])]), self)
    }

    /// Problems, each with the text that it is about.
    pub fn problems(self, diagnostics: &[crate::Diagnostic]) -> String {
        crate::report::problems::render(diagnostics, self.colour, self.width)
    }
}

pub fn text(document: &Document, terminal: Terminal) -> String {
    let text = painted(document, terminal.width);
    let text = text.strip_prefix('\n').unwrap_or(&text).to_owned();
    if terminal.colour { text } else { stripped(&text) }
}

// SHIM: goes with `Block::Painted`.
pub fn stripped(text: &str) -> String {
    let mut parts = text.split('\x1b');
    let first = parts.next().into_iter();
    first.chain(parts.filter_map(|part| Some(part.split_once('m')?.1))).collect()
}

fn painted(document: &Document, width: usize) -> String {
    let lines = |style, first, text: &str| {
        let rest = if str::is_empty(first) { "" } else { "  " };
        let options = textwrap::Options::new(width.min(MEASURE))
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let text = harmless(text);
        let lines = textwrap::wrap(&text, options.initial_indent(first).subsequent_indent(rest));
        lines
            .iter()
            .filter(|line| !line.is_empty())
            .map(|line| paint(style, line) + "\n")
            .collect::<String>()
    };
    let mut out = lines(STRONG, "", &document.title) + &lines(PLAIN, "", &document.subtitle);
    for block in &document.blocks {
        match block {
            Block::Painted(text) => out += text,
            Block::Lines(all) => {
                out.push('\n');
                for line in all {
                    out += &"  ".repeat(line.indent);
                    out.extend(line.runs.iter().map(|(tone, text)| {
                        paint(
                            [PLAIN, STRONG, FAINT, style::GOOD, style::MARKED][*tone as usize],
                            text,
                        )
                    }));
                    out.push('\n');
                }
            }
            Block::Table(table) if table.is_prose => {
                out += &format!("\n{}", style::table(&table.rows, |_| false))
            }
            Block::Lead(text) => out += &format!("\n{}", lines(STRONG, "", text)),
            Block::Paragraph(text) => out += &format!("\n{}", lines(PLAIN, "", text)),
            Block::List(items) => out.extend(
                items
                    .iter()
                    .map(|(opening, rest)| lines(PLAIN, "- ", format!("{opening} {rest}").trim())),
            ),
            Block::Notes(notes) => {
                out.push('\n');
                out.extend(notes.iter().map(|note| lines(FAINT, "", note)));
            }
            Block::Table(table) => {
                out += &format!("\n{}{}", lines(STRONG, "", &table.caption), columns(table, width));
            }
            Block::Grids(grids, _) => out.extend((grids.iter()).map(|grid| {
                format!("\n{}{}", lines(STRONG, "", &grid.title), shaded(grid, width))
            })),
            // Each table and grid has a title of its own.
            Block::Heading(_) | Block::Pictures(..) => {}
        }
    }
    out
}

/// A table, with the columns that do not fit going on underneath.
fn columns(table: &Table, width: usize) -> String {
    let cut = |row: &Vec<String>| row.iter().map(|cell| shortened(cell, width / 3)).collect();
    let rows: Vec<Vec<String>> = table.rows.iter().map(cut).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let (mut blocks, mut used) = (Vec::<Vec<usize>>::new(), width);
    for column in 1..rows[0].len() {
        if used + widest(column) + 2 > width {
            blocks.push(vec![0]);
            used = widest(0);
        }
        used += widest(column) + 2;
        blocks.last_mut().into_iter().for_each(|block| block.push(column));
    }
    let block = |block: &Vec<usize>| {
        let pick = |row: &Vec<String>| block.iter().map(|&column| row[column].clone()).collect();
        style::table(&rows.iter().map(pick).collect::<Vec<_>>(), |column| column > 0)
    };
    blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

fn are_like_gaps(a: &Square, b: &Square) -> bool {
    a.fill == Fill::Gap && b.fill == Fill::Gap && a.full == b.full
}

fn padded(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

fn shaded(grid: &Grid, width: usize) -> String {
    let label = |text: &str| shortened(text, width / 3);
    let heading = |text: &String| shortened(text, 14);
    let labels = grid.lines.iter().map(|line| &line.0).chain([&grid.across]);
    let left = labels.map(|text| label(text).width()).max().unwrap_or(0);
    let fit = |step: usize| width.saturating_sub(left + 1) / step;
    let figure = |square: &Square, tight: bool| match &*square.full {
        "100%" if tight => CERTAIN.to_owned(),
        _ => square.brief.clone(),
    };
    let step = |tight| {
        let figures = grid.lines.iter().flat_map(|line| &line.1).map(|each| figure(each, tight));
        let texts = figures.chain(grid.columns.iter().map(heading));
        1 + texts.map(|text| text.width()).max().unwrap_or(0).max(2)
    };
    let tight = fit(step(false)) < grid.columns.len() && fit(step(true)) >= grid.columns.len();
    let (step, mut out) = (step(tight), String::new());
    let start = |text: &str| format!("{} ", label(text)) + &" ".repeat(left - label(text).width());
    for block in grid.blocks(fit(step)) {
        let headings = grid.columns[block.clone()].iter().map(|text| padded(&heading(text), step));
        out += &(paint(FAINT, start(&grid.across) + &headings.collect::<String>()) + "\n");
        for (name, squares) in &grid.lines {
            out += &paint(PLAIN, start(name));
            for run in squares[block.clone()].chunk_by(are_like_gaps) {
                let (square, room) = (&run[0], run.len() * step);
                let text = if square.fill == Fill::Gap && square.full.width() + 4 < room {
                    format!(" {:·^1$}", format!(" {} ", square.full), room - 1)
                } else {
                    padded(&figure(square, tight), step).repeat(run.len())
                };
                out += &paint(look(&square.fill), text);
            }
            out.push('\n');
        }
    }
    out + &if tight { paint(FAINT, format!("{CERTAIN} is 100")) + "\n" } else { String::new() }
}

fn look(fill: &Fill) -> Style {
    let (shades, share) = match *fill {
        Fill::Amount(share) if share > 0.0 => (&AMOUNTS[..], share),
        Fill::Change(share) if share > 0.0 => (&RISES[..], share),
        Fill::Change(share) if share < 0.0 => (&FALLS[..], -share),
        _ => return FAINT,
    };
    let shade = (share.min(1.0) * (shades.len() - 1) as f64).round() as usize;
    let ink = if shade + 2 >= shades.len() { 231 } else { 16 };
    Ansi256Color(ink).on(Ansi256Color(shades[shade]))
}
