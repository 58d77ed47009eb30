//! A document as Markdown with pipe tables, as GitHub, Obsidian and the Homebrewery read it.

use super::{Block, Document, Grid, Table};
use crate::base::text::{align, harmless};

pub fn text(document: &Document) -> String {
    let mut parts = vec![format!("# {}", escaped(&document.title))];
    parts.extend(wrapped("*", &document.subtitle));
    for block in &document.blocks {
        match block {
            Block::Heading(text) => parts.push(format!("## {}", escaped(text))),
            Block::Lead(text) => parts.extend(wrapped("**", text)),
            Block::Paragraph(text) => parts.push(at_line_start(text)),
            Block::List(items) => {
                let item = |(opening, rest): &(String, String)| match wrapped("**", opening) {
                    Some(opening) => format!("- {opening} {}", escaped(rest)),
                    None => format!("- {}", at_line_start(rest)),
                };
                parts.push(items.iter().map(item).collect::<Vec<_>>().join("\n"));
            }
            Block::Notes(notes) => parts.extend(notes.iter().filter_map(|note| wrapped("*", note))),
            Block::Table(table) => parts.extend(pipes(table)),
            Block::Grids(grids, _) => {
                parts.extend(grids.iter().flat_map(|grid| pipes(&as_table(grid))));
            }
            Block::Pictures(..) | Block::Painted(_) | Block::Lines(_) => {}
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

/// Text with nothing in it that is markup within a line, in any of those dialects.
fn escaped(text: &str) -> String {
    let (mut out, mut previous) = (String::new(), ' ');
    for c in harmless(text.trim()).chars() {
        // `%%` and `==` are Obsidian's, `::` is the Homebrewery's, and `://` or `www.` makes a link.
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

fn wrapped(marks: &str, text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| format!("{marks}{}{marks}", escaped(text)))
}

fn as_table(grid: &Grid) -> Table {
    let header = [&grid.across].into_iter().chain(&grid.columns).cloned().collect();
    let lines = grid.lines.iter().map(|(label, squares)| {
        [label].into_iter().chain(squares.iter().map(|square| &square.full)).cloned().collect()
    });
    let rows = [header].into_iter().chain(lines).collect();
    Table { caption: grid.title.clone(), rows, ..Table::default() }
}

/// A table's caption, if it has one, and then the table.
fn pipes(table: &Table) -> [String; 2] {
    let row = |(row, cells): (usize, &Vec<String>)| {
        let cell = |(column, cell): (usize, &String)| {
            let bold = wrapped("**", cell).filter(|_| table.is_marked(row, column));
            bold.unwrap_or_else(|| escaped(cell))
        };
        cells.iter().enumerate().map(cell).collect()
    };
    let mut rows: Vec<Vec<String>> = table.rows.iter().enumerate().map(row).collect();
    let is_figures = |column| column > 0 && !table.is_prose;
    let dashes = |column| if is_figures(column) { ":-:" } else { ":--" }.to_owned();
    rows.insert(1, (0..rows[0].len()).map(dashes).collect());
    let lines = align(&rows, is_figures).into_iter().map(|row| format!("| {} |", row.join(" | ")));
    [wrapped("**", &table.caption).unwrap_or_default(), lines.collect::<Vec<_>>().join("\n")]
}
