//! A spreadsheet: a header, and then a row for each monster.

use std::sync::Arc;

use csv_core::ReadFieldResult;

use super::header::{Header, filled, has_figures, no_names};
use super::monster::{Gatherer, too_large};
use super::tree::DataNode;
use crate::base::{Code, Diagnostic, Result, Source, Span, limits};
use crate::input::Datum;

const SEPARATORS: [u8; 4] = *b",\t;|";
/// How many rows the header is looked for in.
const TITLE_ROWS: usize = 30;

/// Reads rows of cells, and keeps the place of each.
struct Rows {
    file: Span,
    reader: csv_core::Reader,
    offset: usize,
    unescaped: Vec<u8>,
}

impl Rows {
    fn new(source: &Arc<Source>, separator: u8) -> Self {
        let reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
        let unescaped = vec![0; source.text().len() + 1];
        Self { file: Span::whole(source), reader, offset: 0, unescaped }
    }

    /// The next cell, and whether it ends its row.
    fn cell(&mut self) -> Result<Option<(Datum, bool)>> {
        let (text, start, mut length) = (self.file.source.text(), self.offset, 0);
        let last = loop {
            let (result, read, written) = self
                .reader
                .read_field(&text.as_bytes()[self.offset..], &mut self.unescaped[length..]);
            (self.offset, length) = (self.offset + read, length + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { record_end } => break record_end,
                ReadFieldResult::End | ReadFieldResult::OutputFull => return Ok(None),
            }
        };
        let written = self.file.locate(text[start..self.offset - usize::from(!last)].trim());
        if !written.text().starts_with('"') {
            return Ok(Some((written.into(), last)));
        }
        // A quote that is left open would swallow the rows below it.
        let text = written.text();
        if text.contains('\n') && (!text.ends_with('"') || text.matches('"').count() % 2 == 1) {
            let problem = Diagnostic::error(Code::BadBestiary, "this quote is never closed")
                .at(&written.slice(0..1), "opened here")
                .help("end the cell with `\"`, or take this one out");
            return Err(problem.into());
        }
        let meaning = String::from_utf8_lossy(&self.unescaped[..length]);
        let meaning = meaning.trim();
        // After a space, the reader takes quotes for part of the cell.
        let inner = meaning
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .filter(|_| meaning == text);
        Ok(Some((Datum::new(written.clone(), inner.unwrap_or(meaning)), last)))
    }

    fn row(&mut self) -> Result<Option<Vec<Datum>>> {
        let mut row = Vec::with_capacity(16);
        while let Some((cell, last)) = self.cell()? {
            if row.len() == limits::COLUMNS {
                return Err(too_large(&cell.span, limits::COLUMNS, "columns").into());
            }
            row.push(cell);
            if last {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}

/// Reads a spreadsheet. Its header is the fullest of the first rows that has a heading for names,
/// with whichever separator.
pub fn read(source: &Arc<Source>, found: &mut Gatherer) -> Result<()> {
    let stated = source.text().trim_start_matches('"').strip_prefix("sep=");
    let stated = stated.and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
    let (mut headers, mut unreadable) = (Vec::new(), None);
    // A sheet of one column has no separator, and is read as with commas.
    let is_used = |sign: &u8| *sign == b',' || source.text().contains(char::from(*sign));
    let used = SEPARATORS.into_iter().filter(is_used);
    for separator in stated.map_or_else(|| used.collect(), |stated| vec![stated]) {
        let mut rows = Rows::new(source, separator);
        for above in 0..TITLE_ROWS {
            let row = rows.row().map_err(|problems| unreadable = Some(problems));
            let Ok(Some(cells)) = row else { break };
            let header = Header::new(cells);
            if header.names.is_some() {
                let words = header.keys.iter().filter(|key| key.starts_with(char::is_alphabetic));
                let rank = (header.is_vague(), std::cmp::Reverse(words.count()), above);
                headers.push((rank, separator, header));
            }
        }
    }
    // A second table may be fuller than the first.
    headers.sort_by_key(|(rank, ..)| *rank);
    let Some((_, separator, best)) = headers.first() else {
        let first = source.text().trim_start().lines().next().unwrap_or(source.text());
        return Err(
            unreadable.unwrap_or_else(|| no_names(&Span::whole(source).locate(first)).into())
        );
    };
    let is_first = |header: &Header| {
        std::ptr::eq(header, best)
            || (!header.is_vague() && !has_figures(&header.cells) && best.follows(header))
    };
    let firsts = headers.iter().filter(|(_, own, header)| own == separator && is_first(header));
    let above = firsts.map(|(rank, ..)| rank.2).min().unwrap_or(0);
    let mut rows = Rows::new(source, *separator);
    for _ in 0..above {
        rows.row()?;
    }
    let header = Header::new(rows.row()?.unwrap_or_default());
    tables(rows, header, *separator, found)?;
    join_thousands(found, *separator);
    Ok(())
}

/// Reads `rows`, which begin under `header`. Each further header begins another table.
fn tables(mut rows: Rows, mut header: Header, separator: u8, found: &mut Gatherer) -> Result<()> {
    while let Some(row) = rows.row()? {
        let may_be_header = !has_figures(&row) && filled(&row) > 1;
        let next = may_be_header.then(|| Header::new(row.clone()));
        match next.filter(|next| next.follows(&header)) {
            Some(next) => header = next.below(&header)?,
            None => header.monster(row, separator, found)?,
        }
    }
    Ok(())
}

/// Where a comma marks decimals, the point in `1.200` marks thousands.
fn join_thousands(found: &mut Gatherer, separator: u8) {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let has_comma = |text: &str| {
        text.split_once(',')
            .is_some_and(|(whole, rest)| is_digits(whole) && is_digits(rest) && rest.len() < 3)
    };
    let mut has_commas = separator == b';';
    let mut grouped = Vec::new();
    for (_, node) in found.monsters.iter_mut().flat_map(|monster| &mut monster.fields) {
        let DataNode::Text(cell) = node else { continue };
        if cell.text().starts_with(|c: char| c.is_ascii_digit()) {
            has_commas |= has_comma(cell.text());
            if let Some((first, rest)) = cell.text().split_once('.')
                && is_digits(first)
                && first.len() < 4
                && !first.starts_with('0')
                && rest.split('.').all(|group| is_digits(group) && group.len() == 3)
            {
                grouped.push(cell);
            }
        }
    }
    for cell in grouped.into_iter().filter(|_| has_commas) {
        *cell = Datum::new(cell.span.clone(), &cell.text().replace('.', ""));
    }
}
