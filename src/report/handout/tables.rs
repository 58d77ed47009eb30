//! The rule set's tables, as they were printed.

use super::words::plain;
use crate::base::text::capitalised;
use crate::compile::Ruleset;
use crate::compile::expr::{ExprKind, Op};
use crate::compile::ruleset::Action;
use crate::report::document::{Block, Table};
use crate::syntax::ast::File;

/// The tables that some action reads. One that a house rule has left behind would only mislead.
pub fn blocks(ruleset: &Ruleset, new: &[&File]) -> Vec<Block> {
    let formulas = ruleset.actions.iter().flat_map(Action::formulas);
    let lookups = ruleset.parts(formulas).into_iter().filter_map(|part| {
        if let ExprKind::Apply(Op::Lookup(id)) = ruleset.exprs[part].kind { Some(id) } else { None }
    });
    let used: std::collections::BTreeSet<usize> = lookups.collect();
    used.into_iter().map(|id| Block::Table(table(&ruleset.tables[id], new))).collect()
}

/// The cells that one of the `new` files changed stand out.
fn table(table: &crate::compile::table::Table, new: &[&File]) -> Table {
    let mut rows = table.printed();
    if rows.len() == table.cells.len() {
        rows.insert(0, vec![capitalised(&plain(table.axes[0].name)), String::new()]);
    }
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    for row in &mut rows {
        row.resize(columns, String::new());
    }
    let cells = table.cells.iter().enumerate().flat_map(|(row, cells)| {
        cells.iter().enumerate().map(move |(column, cell)| ((row + 1, column + 1), cell))
    });
    let (changed, kept): (Vec<_>, Vec<_>) =
        cells.partition(|(_, cell)| new.iter().any(|file| cell.span.is_in(&file.source)));
    let mut marked: Vec<_> =
        changed.iter().filter(|_| !kept.is_empty()).map(|cell| cell.0).collect();
    // A one-way table takes less of the page on its side.
    if columns == 2 && rows.len() <= 12 {
        rows = (0..2).map(|column| rows.iter().map(|row| row[column].clone()).collect()).collect();
        marked = marked.into_iter().map(|(row, column)| (column, row)).collect();
    }
    let axes = match &table.axes[..] {
        [down, across] => format!(" ({} down, {} across)", plain(down.name), plain(across.name)),
        _ => String::new(),
    };
    Table {
        caption: capitalised(&plain(table.name)) + &axes,
        rows,
        is_prose: false,
        marked: marked.into_iter().collect(),
    }
}
