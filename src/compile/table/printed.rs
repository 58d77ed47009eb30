//! Finds the titles, headings and cells in a table's block as it was printed.

use std::collections::BTreeSet;

use super::key::has_two_numbers;
use crate::base::limits::TABLE_KEYS;
use crate::base::{Code, Diagnostic, Problems, Result, Span, Value, Word, normalise, plural};
use crate::syntax::ast::{Row, Table};
use crate::syntax::tokens::{self, TokenKind, as_shown};

/// One block of printed rows, turned so that a one-way table runs down.
pub struct PrintedBlock {
    pub titles: Vec<String>,
    pub columns: Vec<Span>,
    /// Each row's key, then its cells.
    pub rows: Vec<Vec<Span>>,
}

impl PrintedBlock {
    /// Reads `block`, which is the declaration `first` or a change to it.
    pub fn new(first: &Table, block: &Table) -> Result<Self> {
        let misshapen = |message: &str, help: &str| {
            let problem = Diagnostic::error(Code::TableShape, message).help(help);
            Err(problem.at(&block.name.span, "this table").into())
        };
        if let Some(problem) = foreign(&block.rows) {
            return Err(problem.into());
        }
        // A line of one cell above the header is a title.
        let mut lines: Vec<&Row> =
            block.rows.iter().skip_while(|row| row.cells.len() < 2).collect();
        let spanning = lines.array_windows().take_while(|[line, below]| spans(line, below)).count();
        lines.drain(..spanning);
        if lines.len() > TABLE_KEYS || lines.iter().any(|row| row.cells.len() > TABLE_KEYS) {
            let message = format!("a table can have at most {TABLE_KEYS} rows and columns");
            return misshapen(&message, "use ranges such as `3-4` as headings");
        }
        check_widths(&lines).map_err(|ragged| spaced(&lines).map_or(ragged, Problems::from))?;
        let mut rows: Vec<Vec<Span>> = lines.iter().map(|row| row.cells.clone()).collect();
        if first.down.is_none() && !rows.is_empty() {
            let column = |at: usize| lines.iter().map(|row| row.cells[at].clone()).collect();
            rows = (0..rows[0].len()).map(column).collect();
        }
        let one_way = first.down.is_none() || first.across.is_none();
        if one_way && rows.first().is_some_and(|row| row.len() != 2) {
            let message = "this table names one axis but has several values for each heading";
            let help = "give it one line of headings and one of values, or name both axes: \
                `(hd down, level across)`";
            return misshapen(message, help);
        }
        let titled = !rows.is_empty() && (!one_way || has_titles(&rows));
        let header = if titled { rows.remove(0) } else { Vec::new() };
        if rows.is_empty() {
            if let Some(problem) = spaced(&block.rows.iter().collect::<Vec<_>>()) {
                return Err(problem.into());
            }
            let help = "put `|` or a tab between cells, with the headings on the first line";
            return misshapen("this table has no rows of values", help);
        }
        let titles = header.iter().take(if one_way { 2 } else { 1 });
        let titles = titles.map(|cell| as_shown(cell.text()).into_owned()).collect();
        Ok(Self { titles, columns: header.into_iter().skip(1).collect(), rows })
    }

    /// Refuses a block whose rows are labelled as the columns of `first` should be, and its
    /// columns as the rows.
    pub fn check_way_round(&self, first: &Table, block: &Table) -> Result<()> {
        let (Some(down), Some(across)) = (&first.down, &first.across) else { return Ok(()) };
        let names = |label: &str, axis: Word| {
            let label = format!("_{}_", normalise(label)).replace("_hit_dice_", "_hd_");
            label.contains(&format!("_{}_", axis.as_str().replace("hit_dice", "hd")))
        };
        let is_other = |labels: &[&str], [own, other]: [Word; 2]| {
            labels.iter().any(|it| names(it, other)) && !labels.iter().any(|it| names(it, own))
        };
        let corner = self.titles.iter().map(String::as_str);
        let rows: Vec<&str> = corner.chain(self.rows.iter().map(|row| row[0].text())).collect();
        let columns: Vec<&str> = self.columns.iter().map(Span::text).collect();
        if !is_other(&rows, [down.word, across.word])
            || !is_other(&columns, [across.word, down.word])
        {
            return Ok(());
        }
        let (down, across) = (down.word, across.word);
        Err(Diagnostic::error(Code::WrongAxis, "this table is the wrong way round")
            .at(&block.name.span, format!("its rows are by `{across}` and its columns by `{down}`"))
            .help(format!(
                "it is declared `({down} down, {across} across)`, so swap its rows and columns"
            ))
            .into())
    }
}

/// Whether `line` is a heading over the headings `below`: words, for at most half as many columns.
fn spans(line: &Row, below: &Row) -> bool {
    let texts = line.cells.iter().skip(1).map(|cell| as_shown(cell.text()));
    let texts: BTreeSet<_> = texts.filter(|text| !text.is_empty()).collect();
    let is_data = as_shown(below.cells.first().map_or("", Span::text)).contains(char::is_numeric);
    below.cells.len() > 2
        && 2 * texts.len() < below.cells.len()
        && texts.iter().all(|text| text.starts_with(char::is_alphabetic))
        && !is_data
}

/// A one-way table needs no titles: a first line is a row if it has a number, or a value like those
/// below. But dice in the corner are a title, unless the other rows are headed by dice too.
fn has_titles(rows: &[Vec<Span>]) -> bool {
    let is_number = |cell: &Span| {
        let text = as_shown(cell.text());
        text.starts_with(char::is_numeric) || Value::of_cell(&text).as_number().is_some()
    };
    let has_dice = |row: &Vec<Span>| {
        tokens::tokens(&as_shown(row[0].text()))
            .next()
            .is_some_and(|first| first.kind == TokenKind::Dice)
    };
    let [corner, title] = [&rows[0][0], &rows[0][1]];
    let is_rolled = rows.len() > 1 && has_dice(&rows[0]) && !rows[1..].iter().any(has_dice);
    let is_key = is_number(corner) || as_shown(corner.text()).starts_with(['<', '>', '≤', '≥']);
    let is_value = is_number(title)
        || !matches!(Value::of_cell(&as_shown(title.text())), Value::Word(_))
        || rows[1..].iter().any(|row| !title.text().is_empty() && row[1].text() == title.text());
    !is_value && (is_rolled || !is_key)
}

/// The problem with rows that are a page's source, in HTML or in a wiki's markup.
fn foreign(rows: &[Row]) -> Option<Diagnostic> {
    let begins = |row: &&Row, tag: &str| row.span.text().to_lowercase().starts_with(tag);
    let is_html = |row: &&Row| ["<table", "<tr", "<th", "<td"].iter().any(|tag| begins(row, tag));
    // In a row of values, `||` is a blank cell. Headings are never blank, but for the corner.
    let has_doubled =
        |row: &&Row| [" || ", " !! ", "{|"].iter().any(|mark| row.span.text().contains(mark));
    let header = rows.iter().find(|row| row.cells.len() > 1 || has_doubled(row));
    let (row, format) = match rows.iter().find(is_html) {
        Some(row) => (row, "HTML"),
        None => (header.filter(has_doubled)?, "a wiki's markup"),
    };
    let problem = Diagnostic::error(Code::TableShape, format!("this table is in {format}"));
    Some(problem.at(&row.span, "the source of a page").help(
        "copy the table from the page as a browser shows it, which puts tabs between its cells",
    ))
}

/// The problem with rows that look like a table only because spaces line them up.
fn spaced(rows: &[&Row]) -> Option<Diagnostic> {
    let has_several = |cell: &&Span| cell.text().contains("  ") || has_two_numbers(cell.text());
    let mut cells = rows.iter().filter_map(|row| row.cells.iter().find(has_several));
    // In one row alone, it is a `|` left out.
    let first = cells.next().filter(|_| cells.next().is_some())?;
    let problem =
        Diagnostic::error(Code::TableShape, "only spaces part some of this table's cells");
    Some(
        problem
            .at(first, "this is read as one cell")
            .help("put `|` or a tab between each cell and the next"),
    )
}

/// Every row must have as many cells.
fn check_widths(rows: &[&Row]) -> Result<()> {
    let count = |width: usize| rows.iter().filter(|row| row.cells.len() == width).count();
    // Between two rows, a blank cell or two values in one shows which has lost or gained a `|`.
    let is_odd = |cell: &str| cell.is_empty() || cell.contains("  ") || has_two_numbers(cell);
    let is_tidy = |row: &Row| !row.cells.iter().skip(1).map(Span::text).any(is_odd);
    let model = rows.iter().take(3).rev().max_by_key(|row| (count(row.cells.len()), is_tidy(row)));
    let Some(model) = model else { return Ok(()) };
    let width = model.cells.len();
    let ragged = rows.iter().filter(|row| row.cells.len() != width).map(|row| {
        let cells = plural(row.cells.len(), "cell");
        let message = format!("this row has {cells}, but the table has {width} in a row");
        Diagnostic::error(Code::RaggedRow, message)
            .at(&row.span, if row.cells.len() < width { "too short" } else { "too long" })
            .at(&model.span, format!("this has {width}"))
            .help("put `|` or a tab between cells, and `-` in a cell that has no value")
    });
    Problems(ragged.collect()).or(())
}
