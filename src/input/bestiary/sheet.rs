//! A bestiary saved from a spreadsheet: a header, and then a row for each monster.

use std::sync::Arc;

use csv_core::ReadFieldResult;

use super::{Monster, gather, too_large};
use crate::base::{Code, Diagnostic, Result, Source, Span, limits};
use crate::input::{Datum, RosterField};

const SEPARATORS: [u8; 4] = *b",\t;|";
/// What the column of names can be headed, the surest first. A title can have the last two in it.
const NAME_COLUMNS: [&[&str]; 2] =
    [&["name", "monster_name", "creature_name", "monster", "creature"], &["kind", "undead"]];
/// How many rows the header is looked for in.
const TITLE_ROWS: usize = 30;

/// Reads rows of cells, and keeps the place of each.
struct Rows<'a> {
    source: &'a Arc<Source>,
    reader: csv_core::Reader,
    offset: usize,
    unescaped: Vec<u8>,
}

impl<'a> Rows<'a> {
    fn new(source: &'a Arc<Source>, separator: u8) -> Self {
        let reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { source, reader, offset: 0, unescaped: vec![0; source.text().len() + 1] }
    }

    /// The next cell, and whether it ends its row.
    fn cell(&mut self) -> Result<Option<(Datum, bool)>> {
        let (text, start, mut length) = (self.source.text(), self.offset, 0);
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
        let written = Span::new(self.source, start..self.offset - usize::from(!last)).trimmed();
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
        let mut row = Vec::new();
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

struct Header {
    cells: Vec<Datum>,
    /// The column of names.
    names: usize,
    separator: u8,
    /// The rows above it.
    above: usize,
}

/// The fullest of the first rows that has a heading for names, with whichever separator.
fn header(source: &Arc<Source>) -> Result<Header> {
    let stated = source.text().trim_start_matches('"').strip_prefix("sep=");
    let stated = stated.and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
    let (mut found, mut unreadable) = (Vec::new(), None);
    for &separator in stated.as_ref().map_or(&SEPARATORS[..], std::slice::from_ref) {
        let mut rows = Rows::new(source, separator);
        for above in 0..TITLE_ROWS {
            let row = rows.row().map_err(|problems| unreadable = Some(problems));
            let Ok(Some(cells)) = row else { break };
            let short = |cell: &Datum| {
                if cell.text().len() < 30 { cell.key() } else { String::new() }
            };
            let headings: Vec<String> = cells.iter().map(short).collect();
            let column = |name: &&str| headings.iter().position(|heading| heading == name);
            let mut tiers = NAME_COLUMNS.iter().enumerate();
            if let Some((tier, names)) =
                tiers.find_map(|(tier, names)| Some((tier, names.iter().find_map(column)?)))
            {
                // Headings are words, where a monster's row has numbers.
                let words = headings.iter().filter(|text| text.starts_with(char::is_alphabetic));
                let rank = (tier, std::cmp::Reverse(words.count()), above);
                found.push((rank, Header { cells, names, separator, above }));
            }
        }
    }
    let best = found.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, header)| header);
    best.ok_or_else(|| {
        let first = source.text().trim_start().lines().next().unwrap_or(source.text());
        let problem = Diagnostic::error(Code::BadBestiary, "this bestiary has no column of names")
            .at(&Span::whole(source).locate(first), "no heading here is `name`")
            .help("begin with a row of headings, such as `name,hd,charisma`");
        unreadable.unwrap_or(problem.into())
    })
}

pub fn read(source: &Arc<Source>) -> Result<Vec<Monster>> {
    let mut header = header(source)?;
    for heading in header.cells.iter_mut().filter(|cell| cell.text().len() > limits::NAME_BYTES) {
        *heading = heading.span.after().into();
    }
    let mut rows = Rows::new(source, header.separator);
    for _ in 0..=header.above {
        rows.row()?;
    }
    let rows = std::iter::from_fn(|| rows.row().transpose());
    gather(rows.filter_map(|row| row.map(|row| monster(&header, row)).transpose()))
}

/// The monster in a row. A rule, a subheading, a note or the header again has none.
fn monster(header: &Header, row: Vec<Datum>) -> Option<Monster> {
    let name = row.get(header.names)?.clone();
    let named = name.text().contains(char::is_alphanumeric)
        && name.text() != header.cells[header.names].text();
    let alone = header.cells.len() > 1 && row.iter().filter(|cell| cell.is_filled()).count() == 1;
    if !named || (alone && row.len() > 1) || (alone && name.text().starts_with('#')) {
        return None;
    }
    let spare = row.iter().skip(header.cells.len()).find(|cell| cell.is_filled()).map(|cell| {
        let message = format!("the row of `{}` has more cells than the header", name.text());
        let help = format!(
            "its cells may have slipped; put quotes around any that has `{}` in it",
            char::from(header.separator).escape_default()
        );
        Diagnostic::error(Code::BadBestiary, message).at(&cell.span, "under no heading").help(help)
    });
    let cells = header.cells.iter().zip(row).enumerate();
    let fields = cells
        .filter(|(at, (key, value))| *at != header.names && key.is_filled() && value.is_filled())
        .map(|(_, (key, value))| RosterField { key: key.clone(), value });
    Some(Monster { flaw: spare.map(Box::new), ..Monster::new(&name, fields.collect()) })
}
