//! Finds the one cell that breaks a table's pattern.
//!
//! Two neighbouring numbers make a *link*. A link is usual if it takes the table's commonest step
//! in that direction, or if the same two numbers meet that way elsewhere, as they do along the
//! diagonals of a turning table. In a row 19, 13, 13, 10 among rows that step by -3, the links
//! 19-13 and 13-13 are unusual, and 16 in the second cell would make all of its links usual.

use rustc_hash::FxHashMap;

use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::number::Number;
use crate::compile::table::Table;

/// A cell's neighbour: the axis that they share, whether it comes first, and its value.
type Neighbour = (usize, bool, Number);

#[derive(Default)]
struct Pattern {
    /// How often each link is made: its axis, and its two numbers in order.
    links: FxHashMap<(usize, Number, Number), usize>,
    /// The commonest step along each axis, if it is taken twice or more.
    steps: [Option<Number>; 2],
}

impl Pattern {
    /// Whether `value` fits beside a neighbour, given that a link must be seen `times`.
    fn fits(&self, (axis, first, beside): Neighbour, value: Number, times: usize) -> bool {
        let (from, to) = if first { (beside, value) } else { (value, beside) };
        self.steps[axis].is_some_and(|step| to.minus(from) == Some(step))
            || self.links.get(&(axis, from, to)).is_some_and(|&seen| seen >= times)
    }

    /// What the commonest step leads to from a neighbour.
    fn expected(&self, (axis, first, beside): Neighbour) -> Option<Number> {
        if first { beside.plus(self.steps[axis]?) } else { beside.minus(self.steps[axis]?) }
    }
}

pub fn odd_cells(table: &Table) -> Vec<Diagnostic> {
    let number = |row: usize, column: usize| table.cells.get(row)?.get(column)?.value.as_number();
    let neighbours = |row: usize, column: usize| {
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        [
            (0, true, up, column),
            (0, false, row + 1, column),
            (1, true, row, left),
            (1, false, row, column + 1),
        ]
        .into_iter()
        .filter_map(|(axis, first, row, column)| Some((axis, first, number(row, column)?)))
    };
    let places = table
        .cells
        .iter()
        .enumerate()
        .flat_map(|(row, cells)| (0..cells.len()).map(move |column| (row, column)));
    let numbers = places.filter_map(|(row, column)| Some((row, column, number(row, column)?)));

    let mut pattern = Pattern::default();
    let mut steps: [FxHashMap<Number, usize>; 2] = Default::default();
    for (row, column, value) in numbers.clone() {
        for (axis, _, next) in neighbours(row, column).filter(|neighbour| !neighbour.1) {
            *pattern.links.entry((axis, value, next)).or_default() += 1;
            *steps[axis].entry(next.minus(value).unwrap_or(Number::ZERO)).or_default() += 1;
        }
    }
    pattern.steps = steps.map(|steps| {
        let repeated = steps.into_iter().filter(|&(step, count)| count > 1 && step != Number::ZERO);
        repeated.max_by_key(|&(step, count)| (count, step)).map(|(step, _)| step)
    });
    let total: usize = pattern.links.values().sum();
    let unusual = pattern
        .links
        .keys()
        .filter(|&&(axis, from, to)| !pattern.fits((axis, true, from), to, 2))
        .count();
    let values = numbers.clone().map(|cell| cell.2);
    let (least, most) = (values.clone().min(), values.max());
    // A list of names has no order, and so no pattern.
    if table.axes.iter().flat_map(|axis| &axis.keys).all(|key| key.ranges.is_empty()) {
        return Vec::new();
    }

    let odd = numbers.filter_map(|(row, column, value)| {
        let around = neighbours(row, column);
        let broken = around.clone().filter(|&beside| !pattern.fits(beside, value, 2)).count();
        if broken < 2 || 4 * (unusual - broken) > total - broken {
            return None;
        }
        let mut candidates = around.clone().filter_map(|beside| pattern.expected(beside));
        let meant = candidates.find(|&meant| around.clone().all(|beside| pattern.fits(beside, meant, 1)))?;
        // Tables stop at a least or a most, such as 2 or 20, on purpose.
        let within = |ends: [Number; 2]| ends[0].min(ends[1]) <= value && value <= ends[0].max(ends[1]);
        let capped = (Some(meant) < least || Some(meant) > most) && around.clone().all(|beside| within([beside.2, meant]));
        let span = &table.cells[row][column].span;
        (!capped && !table.cells[row][column].alone).then(|| {
            let message = format!("`{}` breaks the pattern of table `{}`", span.text(), table.name);
            Diagnostic::warning(Code::OddCell, message)
                .at(span, format!("the cells around this lead to {meant}"))
                .help(format!("did you mean `{meant}`? If the book has it so, put `allow odd-cell \"as printed\"` above this row"))
                .guess(span, meant.to_string())
        })
    });
    odd.collect()
}
