//! A spreadsheet, or tables in Markdown: a header, and then a row for each monster.

use std::sync::Arc;

use csv_core::ReadFieldResult;

use super::fields;
use super::monster::{Gatherer, too_large};
use super::tree::DataNode;
use crate::base::{Code, Diagnostic, Result, Source, Span, limits};
use crate::input::Datum;
use crate::syntax::tokens::as_shown;

const SEPARATORS: [u8; 4] = *b",\t;|";
/// What may head the column of names, if nothing surer does. A title or a row can have them too.
const VAGUE_NAMES: [&str; 2] = ["kind", "undead"];
/// How many rows the header is looked for in.
const TITLE_ROWS: usize = 30;

/// Reads rows of cells, and keeps the place of each.
struct Rows {
    file: Span,
    reader: csv_core::Reader,
    offset: usize,
    unescaped: Vec<u8>,
    /// Whether they are Markdown, where quotes are plain text.
    is_markdown: bool,
}

impl Rows {
    fn new(source: &Arc<Source>, separator: u8, is_markdown: bool) -> Self {
        let reader =
            csv_core::ReaderBuilder::new().delimiter(separator).quoting(!is_markdown).build();
        let unescaped = vec![0; source.text().len() + 1];
        Self { file: Span::whole(source), reader, offset: 0, unescaped, is_markdown }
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
        if self.is_markdown {
            return Ok(Some((Datum::new(written.clone(), &as_shown(written.text())), last)));
        } else if !written.text().starts_with('"') {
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

/// The headings of one table.
#[derive(Default)]
struct Header {
    cells: Vec<Datum>,
    /// In comparable form.
    keys: Vec<String>,
    /// The column of names. A table without one is about something else.
    names: Option<usize>,
}

impl Header {
    fn new(mut cells: Vec<Datum>) -> Self {
        for heading in cells.iter_mut().filter(|cell| cell.text().len() > limits::NAME_BYTES) {
            *heading = heading.span.after().into();
        }
        let keys: Vec<String> = cells.iter().map(Datum::key).collect();
        let vague = if has_figures(&cells) { &[][..] } else { &VAGUE_NAMES };
        let mut names = fields::names("name").iter().chain(vague);
        let names = names.find_map(|name| keys.iter().position(|key| key == name));
        Self { cells, keys, names }
    }

    fn is_vague(&self) -> bool {
        self.names.is_none_or(|at| VAGUE_NAMES.contains(&&*self.keys[at]))
    }

    /// How many of its headings `other` has too.
    fn shared(&self, other: &Self) -> usize {
        let keys: rustc_hash::FxHashSet<_> = other.keys.iter().collect();
        self.keys.iter().filter(|key| !key.is_empty() && keys.contains(key)).count()
    }

    /// Whether it is the header of a table below that of `above`, and not a row of only words.
    fn follows(&self, above: &Self) -> bool {
        let shared = self.shared(above);
        shared > 1
            || (!self.is_vague()
                && (shared > 0 || above.names.is_none() || self.names == above.names))
    }

    /// Adds the monster in `row`. A rule, a subheading, a note or a total has none.
    fn monster(&self, row: Vec<Datum>, separator: u8, found: &mut Gatherer) -> Result<()> {
        let Some(name) = self.names.and_then(|at| row.get(at)).cloned() else { return Ok(()) };
        let key = name.key();
        let is_named = name.text().contains(char::is_alphanumeric)
            && self.names.is_some_and(|at| key != self.keys[at])
            && !fields::names("total").contains(&&*key);
        let alone = self.cells.len() > 1 && row.iter().filter(|cell| cell.is_filled()).count() == 1;
        if !is_named || (alone && (row.len() > 1 || name.text().starts_with('#'))) {
            return Ok(());
        }
        let spare = row.iter().skip(self.cells.len()).find(|cell| cell.is_filled()).map(|cell| {
            let message = format!("the row of `{}` has more cells than the header", name.text());
            let help = format!(
                "its cells may have slipped; put quotes around any that has `{}` in it",
                char::from(separator).escape_default()
            );
            Diagnostic::error(Code::BadBestiary, message)
                .at(&cell.span, "under no heading")
                .help(help)
        });
        let mut fields = Vec::with_capacity(row.len());
        for (at, (key, value)) in self.cells.iter().zip(row).enumerate() {
            if Some(at) != self.names && key.is_filled() && value.is_filled() {
                fields.push((key.clone(), DataNode::Text(value)));
            }
        }
        found.add(&name, fields)?.flaw = spare.map(Box::new);
        Ok(())
    }
}

/// Headings are words, where a monster's row has numbers.
fn has_figures(row: &[Datum]) -> bool {
    row.iter().any(|cell| cell.text().starts_with(char::is_numeric))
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
        let mut rows = Rows::new(source, separator, false);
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
    let mut rows = Rows::new(source, *separator, false);
    for _ in 0..above {
        rows.row()?;
    }
    let header = Header::new(rows.row()?.unwrap_or_default());
    tables(rows, header, *separator, found)?;
    join_thousands(found, *separator);
    Ok(())
}

/// Reads the tables in some notes. Text with no table or stat block in it may be a spreadsheet.
pub fn read_notes(source: &Arc<Source>, found: &mut Gatherer) -> Result<()> {
    let is_table = |line: &str| line.contains('|') && is_rule(line);
    if source.text().lines().any(is_table) {
        tables(Rows::new(source, b'|', true), Header::default(), b'|', found)?;
    }
    if found.monsters.is_empty() { read(source, found) } else { Ok(()) }
}

/// Whether `line` is the row of dashes under a header in Markdown.
fn is_rule(line: &str) -> bool {
    line.contains("--") && line.chars().all(|c| "|-: ".contains(c))
}

/// Reads `rows`, which begin under `header`. Each further header begins another table.
fn tables(mut rows: Rows, mut header: Header, separator: u8, found: &mut Gatherer) -> Result<()> {
    while let Some(row) = rows.row()? {
        let below = || rows.file.text()[rows.offset..].lines().next().unwrap_or("");
        let is_ruled =
            rows.is_markdown && row.len() > 1 && below().contains('|') && is_rule(below());
        // A line of prose has no `|` to begin it, where the table's rows have.
        let is_prose = rows.is_markdown
            && (row.len() == 1
                || (row[0].is_filled() && header.cells.first().is_some_and(|it| !it.is_filled())));
        let next =
            (is_ruled || (!is_prose && !has_figures(&row))).then(|| Header::new(row.clone()));
        match next.filter(|next| is_ruled || next.follows(&header)) {
            Some(next)
                if next.names.is_none() && header.names.is_some() && next.shared(&header) > 1 =>
            {
                return Err(no_names(&row[0].span.to(&row[row.len() - 1].span)).into());
            }
            Some(next) => header = next,
            None if is_prose => {}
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

fn no_names(row: &Span) -> Diagnostic {
    Diagnostic::error(Code::BadBestiary, "this bestiary has no column of names")
        .at(row, "no heading here is `name`")
        .help("begin with a row of headings, such as `name,hd,charisma`")
}
