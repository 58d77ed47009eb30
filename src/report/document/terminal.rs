//! A document for a terminal of a given width. Every figure is printed, so colour only adds to it.

use anstyle::{Ansi256Color, AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Block, Document, Fill, Grid, Square, Table, TextLine, Tone, even_blocks, shortened};
use crate::base::harmless;
use crate::report::Terminal;

const PLAIN: Style = Style::new();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
/// The backgrounds among the 256 colours, from light to dark. The last two of each take white text.
const AMOUNTS: [u8; 7] = [194, 157, 151, 115, 72, 29, 23];
const RISES: [u8; 5] = [189, 153, 111, 26, 19];
const FALLS: [u8; 5] = [230, 223, 215, 130, 88];
/// Stands for 100 where that lets a grid fit.
const CERTAIN: &str = "●";
/// Sentences wrap here even in a wider terminal.
const MEASURE: usize = 100;
/// The least width that a column of words is wrapped to.
const NARROWEST: usize = 24;
/// The width of the longest bar.
const BAR: f64 = 20.0;

impl Terminal {
    /// One line of a front end's own, with nothing in it that a terminal would obey.
    pub fn line(self, tone: Tone, text: &str) -> String {
        self.lines(&[TextLine::new(tone, text)])
    }

    pub(in crate::report) fn text(self, document: &Document) -> String {
        let mut out = self.wrapped(STRONG, "", &document.title);
        out += &self.wrapped(PLAIN, "", &document.subtitle);
        let mut blocks = document.blocks.iter().peekable();
        while let Some(block) = blocks.next() {
            // Figures say what they are, and need no heading.
            let is_figures = |next: &&Block| match next {
                Block::Table(table) => table.has_figures(),
                _ => matches!(next, Block::Grids { .. } | Block::Charts { .. }),
            };
            if matches!(block, Block::Heading(_)) && blocks.peek().is_some_and(is_figures) {
                continue;
            }
            for part in self.parts(block).iter().filter(|part| !part.is_empty()) {
                // Points belong to the sentence before them.
                let follows_on = matches!(block, Block::List(_) | Block::Steps(_));
                if !out.is_empty() && !follows_on {
                    out.push('\n');
                }
                out += part;
            }
        }
        out
    }

    /// The pieces of a block that have a blank line before them.
    fn parts(self, block: &Block) -> Vec<String> {
        let part = match block {
            Block::Heading(text) => self.wrapped(STRONG.underline(), "", text),
            Block::Lead(text) => self.wrapped(STRONG, "", text),
            Block::Paragraph(text) => self.wrapped(PLAIN, "", text),
            Block::List(points) => {
                let point = |own: &super::Point| format!("{} {}", own.opening, own.text);
                points.iter().map(|own| self.wrapped(PLAIN, "- ", point(own).trim())).collect()
            }
            Block::Steps(steps) => {
                let step = |(step, number): (&String, usize)| {
                    self.wrapped(PLAIN, &format!("{number}. "), step)
                };
                steps.iter().zip(1..).map(step).collect()
            }
            Block::Notes(notes) | Block::Notices(notes) => {
                notes.iter().map(|note| self.wrapped(FAINT, "", note)).collect()
            }
            Block::Lines(lines) => self.lines(&self.folded(lines)),
            Block::Code(lines) => self.lines(lines),
            Block::Working(steps) => {
                let step = |step: &super::Reasoning| {
                    self.lines(std::slice::from_ref(&step.summary))
                        + &self.lines(&self.folded(&step.lines))
                };
                return steps.iter().map(step).collect();
            }
            Block::Table(table) => self.wrapped(STRONG, "", &table.caption) + &self.table(table),
            Block::Grids { grids, .. } => {
                let grid = |grid: &Grid| self.wrapped(STRONG, "", &grid.title) + &self.grid(grid);
                return grids.iter().map(grid).collect();
            }
            Block::Charts { .. } => String::new(),
        };
        vec![part]
    }

    /// Every user's text passes through here, and so stays text.
    fn paint(self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{}{style:#}", harmless(text)) } else { harmless(text) }
    }

    fn wrapped(self, style: Style, bullet: &str, text: &str) -> String {
        let hanging = " ".repeat(bullet.len());
        let options = textwrap::Options::new(self.width.min(MEASURE))
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .initial_indent(bullet)
            .subsequent_indent(&hanging);
        let text = harmless(text);
        let lines = textwrap::wrap(&text, options).into_iter().filter(|line| !line.is_empty());
        lines.map(|line| self.paint(style, &line) + "\n").collect()
    }

    /// Breaks each line in one tone that is too long, and indents the rest of it.
    fn folded(self, lines: &[TextLine]) -> Vec<TextLine> {
        let fold = |line: &TextLine| {
            let [only] = &line.runs[..] else { return vec![line.clone()] };
            let options = textwrap::Options::new(self.width.saturating_sub(2 * line.indent))
                .word_separator(textwrap::WordSeparator::AsciiSpace)
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .break_words(false)
                .subsequent_indent("  ");
            let text = harmless(&only.text);
            let parts = textwrap::wrap(&text, options).into_iter();
            parts.map(|part| TextLine::new(only.tone, part).indented(line.indent)).collect()
        };
        lines.iter().flat_map(fold).collect()
    }

    fn lines(self, lines: &[TextLine]) -> String {
        let mut out = String::new();
        for line in lines {
            out += &"  ".repeat(line.indent);
            out.extend(line.runs.iter().map(|run| self.paint(style_of(run.tone), &run.text)));
            out.push('\n');
        }
        out
    }

    /// A table. If it is all figures, the columns that do not fit go on underneath.
    fn table(self, table: &Table) -> String {
        let has_bars = table.rows.iter().flatten().any(|cell| cell.bar.is_some());
        let can_split = table.columns.iter().skip(1).all(|column| column.is_figures) && !has_bars;
        let mut columns: Vec<TextColumn> = Vec::new();
        for (at, column) in table.columns.iter().enumerate() {
            let cells = || table.rows.iter().map(|row| &row[at]);
            let texts = [&column.heading].into_iter().chain(cells().map(|cell| &cell.text));
            // A figure is never cut short, however long a fraction it is.
            let most = if can_split && at == 0 { self.width / 2 } else { usize::MAX };
            let texts = texts.map(|text| shortened(text, most)).collect();
            columns.push(TextColumn::new(texts, column.is_figures || has_bars));
            if cells().any(|cell| cell.bar.is_some()) {
                let bars = cells().map(|cell| bar(cell.bar.unwrap_or(0.0)));
                let texts = [String::new()].into_iter().chain(bars).collect();
                columns.push(TextColumn::new(texts, false));
            }
        }
        if !table.has_figures() {
            wrap_to_fit(&mut columns, self.width);
        }
        let Some((names, rest)) = columns.split_first() else { return String::new() };
        let mut parts = Vec::new();
        let mut together = vec![names];
        for column in rest {
            let used: usize = together.iter().map(|column| column.width + 2).sum();
            if can_split && together.len() > 1 && used + column.width > self.width {
                parts.push(self.side_by_side(&together));
                together.truncate(1);
            }
            together.push(column);
        }
        parts.push(self.side_by_side(&together));
        parts.join("\n")
    }

    fn side_by_side(self, columns: &[&TextColumn]) -> String {
        let mut out = String::new();
        for row in 0..columns[0].texts.len() {
            let height = columns.iter().map(|column| column.texts[row].lines().count());
            for line in 0..height.fold(1, usize::max) {
                let cells = columns.iter().map(|column| column.padded(row, line));
                let text = cells.collect::<Vec<_>>().join("  ");
                out += &self.paint(if row == 0 { STRONG } else { PLAIN }, text.trim_end());
                out.push('\n');
            }
        }
        out
    }

    fn grid(self, grid: &Grid) -> String {
        let label = |text: &str| shortened(text, self.width.saturating_mul(2) / 5);
        let left = grid.labels().map(|text| label(text).width()).max().unwrap_or(0) + 1;
        let start = |text: &str| label(text) + &" ".repeat(left - label(text).width());
        let headings: Vec<_> = grid.columns.iter().map(|own| shortened(&own.label, 14)).collect();
        let step = |tight| {
            let figures = grid.squares().map(|square| figure(square, tight).width());
            1 + figures.chain(headings.iter().map(|text| text.width())).fold(2, usize::max)
        };
        let fit = |step: usize| self.width.saturating_sub(left) / step;
        let tight = fit(step(false)) < headings.len() && fit(step(true)) >= headings.len();
        let step = step(tight);

        let mut out = String::new();
        for block in even_blocks(headings.len(), fit(step)) {
            let header: String =
                headings[block.clone()].iter().map(|it| padded(it, step)).collect();
            out += &(self.paint(FAINT, &(start(&grid.across) + &header)) + "\n");
            for row in &grid.rows {
                out += &self.paint(PLAIN, &start(&row.label));
                for run in row.squares[block.clone()].chunk_by(are_like_gaps) {
                    let square = &run[0];
                    let room = run.len() * step;
                    let text = if square.fill == Fill::Gap && square.full.width() + 4 < room {
                        format!(" {:·^1$}", format!(" {} ", square.full), room - 1)
                    } else {
                        padded(figure(square, tight), step).repeat(run.len())
                    };
                    out += &self.paint(shade(&square.fill), &text);
                }
                out.push('\n');
            }
        }
        if tight {
            out += &self.line(Tone::Faint, &format!("{CERTAIN} is 100"));
        }
        out
    }
}

/// A table's column as it is printed, from its heading down.
struct TextColumn {
    texts: Vec<String>,
    width: usize,
    on_right: bool,
}

impl TextColumn {
    fn new(texts: Vec<String>, on_right: bool) -> Self {
        let width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        Self { texts, width, on_right }
    }

    /// One line of one cell.
    fn padded(&self, row: usize, line: usize) -> String {
        let text = self.texts[row].lines().nth(line).unwrap_or("");
        if self.on_right {
            padded(text, self.width)
        } else {
            text.to_owned() + &padded("", self.width.saturating_sub(text.width()))
        }
    }
}

/// Wraps the widest columns of words until they all fit, or until none is worth narrowing.
fn wrap_to_fit(columns: &mut [TextColumn], width: usize) {
    let needed = |most: usize| columns.iter().map(|it| it.width.min(most) + 2).sum::<usize>();
    let fits = |most: usize| needed(most) <= width.saturating_add(2);
    let most = (NARROWEST..=width).rev().find(|&most| fits(most)).unwrap_or(NARROWEST);
    for column in columns.iter_mut().filter(|column| column.width > most) {
        column.width = most;
        column.texts.iter_mut().for_each(|text| *text = textwrap::fill(text, most));
    }
}

fn bar(length: f64) -> String {
    let eighths = (length * BAR * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

fn figure(square: &Square, tight: bool) -> &str {
    if tight && square.full == "100%" { CERTAIN } else { &square.brief }
}

fn are_like_gaps(a: &Square, b: &Square) -> bool {
    a.fill == Fill::Gap && b.fill == Fill::Gap && a.full == b.full
}

fn padded(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Plain => PLAIN,
        Tone::Strong => STRONG,
        Tone::Faint => FAINT,
        Tone::Good => AnsiColor::Green.on_default().bold(),
        Tone::Marked => AnsiColor::Yellow.on_default(),
    }
}

fn shade(fill: &Fill) -> Style {
    let (shades, share) = match *fill {
        Fill::Amount { value } if value > 0.0 => (&AMOUNTS[..], value),
        Fill::Change { value } if value > 0.0 => (&RISES[..], value),
        Fill::Change { value } if value < 0.0 => (&FALLS[..], -value),
        _ => return FAINT,
    };
    let shade = (share.min(1.0) * (shades.len() - 1) as f64).round() as usize;
    let ink = if shade + 2 >= shades.len() { 231 } else { 16 };
    Ansi256Color(ink).on(Ansi256Color(shades[shade]))
}
