//! The rule set's tables, as they were printed.

use std::collections::BTreeMap;

use super::notation::{plain, titled};
use super::steps::Instructor;
use crate::base::Span;
use crate::compile::{ExprKind, LookupTable, Op};
use crate::report::document::{Block, Table, TableCell};
use crate::syntax::ast::File;

/// The tables that some action reads, but for those whose entry the steps have already filled in.
pub fn blocks(instructors: &mut [Instructor], new: &[&File]) -> Vec<Block> {
    let mut used = BTreeMap::new();
    for instructor in instructors {
        let Instructor { ruleset, action, .. } = *instructor;
        for part in ruleset.parts(action.formulas()) {
            if let ExprKind::Apply(Op::Lookup(id)) = ruleset.exprs[part].kind
                && (instructor.has_formulas || instructor.values.value(part).is_none())
            {
                used.insert(id, &ruleset.tables[id]);
            }
        }
    }
    used.into_values().map(|used| Block::Table(table(used, new))).collect()
}

/// The cells that one of the `new` files changed stand out.
fn table(table: &LookupTable, new: &[&File]) -> Table {
    let mut printed = table.printed();
    if printed.len() == table.cells.len() {
        printed.insert(0, vec![titled(table.axes[0].name), String::new()]);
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
        let on_its_side = |column| (0..printed.len()).map(|row| cell(row, column)).collect();
        (0..columns).map(on_its_side).collect()
    } else {
        let upright = |row| (0..columns).map(|column| cell(row, column)).collect();
        (0..printed.len()).map(upright).collect()
    };
    let mut caption = titled(table.name);
    if let [down, across] = &table.axes[..] {
        caption += &format!(" ({} down, {} across)", plain(down.name), plain(across.name));
    }
    let headings = rows.remove(0).into_iter().map(|cell| cell.text);
    Table { rows, ..Table::of_figures(caption, headings) }
}
