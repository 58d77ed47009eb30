//! The rule set's tables, as they were printed.

use super::narrator::plain;
use crate::base::{Span, capitalised};
use crate::compile::{Action, ExprKind, LookupTable, Op, Ruleset};
use crate::report::document::{Block, Table, TableCell};
use crate::syntax::ast::File;

/// The tables that some action reads. One that a house rule has left behind would only mislead.
pub fn blocks(ruleset: &Ruleset, new: &[&File]) -> Vec<Block> {
    let formulas = ruleset.actions.iter().flat_map(Action::formulas);
    let lookups = ruleset.parts(formulas).into_iter().filter_map(|part| {
        if let ExprKind::Apply(Op::Lookup(id)) = ruleset.exprs[part].kind { Some(id) } else { None }
    });
    let used: std::collections::BTreeSet<_> = lookups.collect();
    used.into_iter().map(|id| Block::Table(table(&ruleset.tables[id], new))).collect()
}

/// The cells that one of the `new` files changed stand out.
fn table(table: &LookupTable, new: &[&File]) -> Table {
    let mut printed = table.printed();
    if printed.len() == table.cells.len() {
        printed.insert(0, vec![capitalised(&plain(table.axes[0].name)), String::new()]);
    }
    let columns = printed.iter().map(Vec::len).max().unwrap_or(0);
    let is_new = |span: &Span| new.iter().any(|file| span.is_in(&file.source));
    let is_all_new = table.cells.iter().flatten().all(|cell| is_new(&cell.span));
    let cell = |row: usize, column: usize| {
        let written = row.checked_sub(1).zip(column.checked_sub(1));
        let written = written.and_then(|(row, column)| table.cells.get(row)?.get(column));
        let marked = !is_all_new && written.is_some_and(|cell| is_new(&cell.span));
        TableCell { marked, ..printed[row].get(column).cloned().unwrap_or_default().into() }
    };
    // A one-way table takes less of the page on its side.
    let mut rows: Vec<Vec<TableCell>> = if columns == 2 && printed.len() <= 12 {
        (0..columns)
            .map(|column| (0..printed.len()).map(|row| cell(row, column)).collect())
            .collect()
    } else {
        (0..printed.len())
            .map(|row| (0..columns).map(|column| cell(row, column)).collect())
            .collect()
    };
    let mut caption = capitalised(&plain(table.name));
    if let [down, across] = &table.axes[..] {
        caption += &format!(" ({} down, {} across)", plain(down.name), plain(across.name));
    }
    let headings = rows.remove(0).into_iter().map(|cell| cell.text);
    Table { rows, ..Table::of_figures(caption, headings) }
}
