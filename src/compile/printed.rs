//! Finds the titles, headings and cells in a table's block as it was printed.

use super::key::has_two_numbers;
use crate::base::limits::TABLE_KEYS;
use crate::base::{Code, Diagnostic, Problems, Result, Span, Value, plural};
use crate::syntax::ast::{Row, Table};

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
        // A line of one cell above the header is a title.
        let lines: Vec<&Row> = block.rows.iter().skip_while(|row| row.cells.len() < 2).collect();
        if lines.len() > TABLE_KEYS || lines.iter().any(|row| row.cells.len() > TABLE_KEYS) {
            let message = format!("a table can have at most {TABLE_KEYS} rows and columns");
            return misshapen(&message, "use ranges such as `3-4` as headings");
        }
        check_widths(&lines)?;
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
        let titled = rows.first().is_some_and(|row| !one_way || is_titles(row));
        let header = if titled { rows.remove(0) } else { Vec::new() };
        if rows.is_empty() {
            let help = "put `|` or a tab between cells, with the headings on the first line";
            return misshapen("this table has no rows of values", help);
        }
        let titles = header.iter().take(if one_way { 2 } else { 1 });
        let titles = titles.map(|cell| cell.text().to_owned()).collect();
        Ok(Self { titles, columns: header.into_iter().skip(1).collect(), rows })
    }
}

/// A one-way table needs no titles: a first line with a number in it is a row.
fn is_titles(line: &[Span]) -> bool {
    let is_number = |text: &str| {
        text.starts_with(char::is_numeric) || Value::of_cell(text).as_number().is_some()
    };
    let is_comparison = || line[0].text().starts_with(['<', '>', '≤', '≥']);
    !line.iter().map(Span::text).any(is_number) && !is_comparison()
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
