//! The tables in Markdown notes: a header, a line of dashes, and then the rows.

use super::header::{Header, has_figures};
use super::monster::{Gatherer, too_large};
use crate::base::{Result, Span, limits};
use crate::input::Datum;
use crate::syntax::tokens::as_shown;

/// Reads every table that has a column of names. Below a gap, a row must begin with `|`.
pub fn read(notes: &Span, found: &mut Gatherer) -> Result<()> {
    let lines = notes.text().lines().map(|line| line.trim_start_matches(['>', ' ', '\t']));
    let mut lines = lines.peekable();
    let mut header = Header::default();
    let mut is_unbroken = false;
    while let Some(line) = lines.next() {
        let is_ruled = lines.peek().is_some_and(|below| is_rule(below));
        let is_row = line.starts_with('|') || (is_unbroken && line.contains('|'));
        if is_ruled || is_row {
            let cells = cells(notes, line)?;
            // Within a table, dashes below a monster only divide its rows.
            if is_ruled && !(is_unbroken && has_figures(&cells)) {
                header = Header::new(cells).below(&header)?;
            } else {
                header.monster(cells, b'|', found)?;
            }
            lines.next_if(|_| is_ruled);
        }
        is_unbroken = is_ruled || is_row;
    }
    Ok(())
}

fn is_rule(line: &str) -> bool {
    line.contains('-') && line.contains('|') && line.chars().all(|c| "|-: \t".contains(c))
}

/// A `|` parts no cells after a backslash, or in a link such as `[[Rats|rats]]`.
fn cells(notes: &Span, line: &str) -> Result<Vec<Datum>> {
    let (mut last, mut is_in_link) = (' ', false);
    let is_divider = |letter| {
        let before = std::mem::replace(&mut last, letter);
        match (before, letter) {
            ('[', '[') | (']', ']') => is_in_link = letter == '[',
            _ => {}
        }
        letter == '|' && before != '\\' && !is_in_link
    };
    let cells = line.strip_prefix('|').unwrap_or(line).split(is_divider).map(str::trim);
    let cells = cells.map(|cell| Datum::new(notes.locate(cell), &as_shown(cell)));
    let cells: Vec<Datum> = cells.take(limits::COLUMNS + 1).collect();
    match cells.get(limits::COLUMNS) {
        Some(cell) => Err(too_large(&cell.span, limits::COLUMNS, "columns").into()),
        None => Ok(cells),
    }
}
