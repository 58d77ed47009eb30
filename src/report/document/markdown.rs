//! A document as Markdown with pipe tables, as GitHub, Obsidian and the Homebrewery read it.

use super::{Block, Document, Point, Table, TextLine, Tone};
use crate::base::{align, harmless};

pub fn text(document: &Document) -> String {
    let mut parts = Vec::new();
    if !document.title.is_empty() {
        parts.push(format!("# {}", escaped(&document.title)));
    }
    parts.push(wrapped("*", &document.subtitle));
    for block in &document.blocks {
        match block {
            Block::Heading(text) => parts.push(format!("## {}", escaped(text))),
            Block::Lead(text) => parts.push(wrapped("**", text)),
            Block::Paragraph(text) => parts.push(at_line_start(text)),
            Block::List(points) => parts.push(joined(points.iter().map(point))),
            Block::Steps(steps) => {
                let step =
                    |(step, number): (&String, usize)| format!("{number}. {}", at_line_start(step));
                parts.push(joined(steps.iter().zip(1..).map(step)));
            }
            Block::Notes(notes) => parts.extend(notes.iter().map(|note| wrapped("*", note))),
            Block::Notices(notices) => {
                let small = |notice: &String| format!("<sub>{}</sub>", escaped(notice));
                parts.extend(notices.iter().map(small));
            }
            Block::Lines(lines) => parts.extend(lines.iter().map(line)),
            Block::Code(lines) => parts.push(fenced(lines)),
            Block::Working(steps) => {
                for step in steps {
                    parts.push(line(&step.summary));
                    parts.push(joined(step.lines.iter().map(|own| format!("- {}", line(own)))));
                }
            }
            Block::Table(table) => parts.extend(pipes(table)),
            Block::Grids { grids, .. } => {
                parts.extend(grids.iter().flat_map(|grid| pipes(&grid.table())));
            }
            Block::Charts { .. } => {}
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

fn joined(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn point(Point { opening, text }: &Point) -> String {
    if opening.is_empty() {
        format!("- {}", at_line_start(text))
    } else {
        format!("- {} {}", wrapped("**", opening), escaped(text))
    }
}

/// A line takes the tone that it begins in.
fn line(line: &TextLine) -> String {
    match line.runs.first().map(|run| run.tone) {
        None | Some(Tone::Plain) => at_line_start(&line.text()),
        Some(Tone::Faint) => wrapped("*", &line.text()),
        Some(_) => wrapped("**", &line.text()),
    }
}

/// Code inside a fence that is longer than any row of backticks in it.
fn fenced(lines: &[TextLine]) -> String {
    let code = joined(lines.iter().map(|line| harmless(&line.text())));
    let longest = code.split(|c| c != '`').map(str::len).fold(2, usize::max);
    format!("{0}\n{code}\n{0}", "`".repeat(longest + 1))
}

/// Text with nothing in it that is markup within a line, in any of those dialects.
fn escaped(text: &str) -> String {
    let mut out = String::new();
    let mut previous = ' ';
    for c in harmless(text.trim()).chars() {
        // `%%` and `==` are Obsidian's, `::` is the Homebrewery's, and `://` or `www.` makes a
        // link.
        let pairs = matches!((previous, c), ('%', '%') | ('=', '=') | (':', ':' | '/'))
            || (c == '.' && out.ends_with("www"));
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            c if pairs || "\\`*_[]{}|~#$^@".contains(c) => out.extend(['\\', c]),
            c => out.push(c),
        }
        previous = c;
    }
    out
}

/// The same where it could also begin a list or underline a heading.
fn at_line_start(text: &str) -> String {
    let mut text = escaped(text);
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let openers: &[char] = if digits == 0 { &['-', '+', '=', ':'] } else { &['.', ')'] };
    if text[digits..].starts_with(openers) {
        text.insert(digits, '\\');
    }
    text
}

fn wrapped(marks: &str, text: &str) -> String {
    if text.trim().is_empty() { String::new() } else { format!("{marks}{}{marks}", escaped(text)) }
}

/// A table's caption, if it has one, and then the table.
fn pipes(table: &Table) -> [String; 2] {
    let is_figures = |column: usize| table.columns[column].is_figures;
    let dashes = |column| if is_figures(column) { ":-:" } else { ":--" }.to_owned();
    let mut rows: Vec<Vec<String>> = vec![
        table.columns.iter().map(|column| escaped(&column.heading)).collect(),
        (0..table.columns.len()).map(dashes).collect(),
    ];
    for row in &table.rows {
        let cells = row.iter().map(|cell| wrapped(if cell.marked { "**" } else { "" }, &cell.text));
        rows.push(cells.collect());
    }
    let lines = align(&rows, is_figures).into_iter().map(|row| format!("| {} |", row.join(" | ")));
    [wrapped("**", &table.caption), joined(lines)]
}
