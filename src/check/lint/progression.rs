//! Finds the one cell that breaks a table's pattern.
//!
//! Two neighbouring numbers make a *link*. A link is usual if it takes the table's commonest step
//! in that direction, or if the same two numbers meet that way elsewhere, as they do along the
//! diagonals of a turning table. In a row 19, 13, 13, 10 among rows that step by -3, the links
//! 19-13 and 13-13 are unusual, and 16 in the second cell would make all of its links usual.

use rustc_hash::FxHashMap;

use crate::base::{Code, Diagnostic, Number};
use crate::compile::{Cell, LookupTable};

/// Two neighbouring numbers, in the order printed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CellLink {
    axis: usize,
    from: Number,
    to: Number,
}

/// The number beside a cell.
#[derive(Clone, Copy)]
struct Neighbour {
    axis: usize,
    comes_first: bool,
    number: Number,
}

impl Neighbour {
    fn link_to(self, own: Number) -> CellLink {
        let (from, to) = if self.comes_first { (self.number, own) } else { (own, self.number) };
        CellLink { axis: self.axis, from, to }
    }
}

/// What is usual in one table.
#[derive(Default)]
struct TablePattern {
    /// How often each link is made.
    links: FxHashMap<CellLink, usize>,
    /// The commonest step along each axis, if it is taken twice or more.
    steps: [Option<Number>; 2],
}

impl TablePattern {
    fn of(links: impl Iterator<Item = CellLink>) -> Self {
        let mut pattern = Self::default();
        let mut steps: [FxHashMap<Number, usize>; 2] = Default::default();
        for link in links {
            *pattern.links.entry(link).or_default() += 1;
            let step = link.to.minus(link.from).unwrap_or(Number::ZERO);
            *steps[link.axis].entry(step).or_default() += 1;
        }
        pattern.steps = steps.map(|mut steps| {
            steps.retain(|&step, count| *count > 1 && step != Number::ZERO);
            steps.into_iter().max_by_key(|&(step, count)| (count, step)).map(|(step, _)| step)
        });
        pattern
    }

    /// Whether a link takes the commonest step, or is made this many `times`.
    fn fits(&self, link: CellLink, times: usize) -> bool {
        self.steps[link.axis].is_some_and(|step| link.to.minus(link.from) == Some(step))
            || self.links.get(&link).is_some_and(|&seen| seen >= times)
    }

    /// A number that the commonest step leads to, and that fits beside every neighbour.
    fn expected(&self, around: &[Neighbour]) -> Option<Number> {
        let mut candidates = around.iter().filter_map(|beside| {
            let step = self.steps[beside.axis]?;
            if beside.comes_first { beside.number.plus(step) } else { beside.number.minus(step) }
        });
        candidates.find(|&meant| around.iter().all(|beside| self.fits(beside.link_to(meant), 1)))
    }
}

/// Each cell that is a number, with that number and its neighbours.
fn numbers(table: &LookupTable) -> Vec<(&Cell, Number, Vec<Neighbour>)> {
    let number = |[row, column]: [usize; 2]| table.cells.get(row)?.get(column)?.value.as_number();
    let mut found = Vec::new();
    for (row, cells) in table.cells.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            let around =
                [(0, -1), (0, 1), (1, -1), (1, 1)].into_iter().filter_map(|(axis, step)| {
                    let mut place = [row, column];
                    place[axis] = place[axis].checked_add_signed(step)?;
                    Some(Neighbour { axis, comes_first: step < 0, number: number(place)? })
                });
            found.extend(cell.value.as_number().map(|own| (cell, own, around.collect())));
        }
    }
    found
}

pub fn odd_cells(table: &LookupTable) -> Vec<Diagnostic> {
    // A list of names has no order, and so no pattern.
    if table.axes.iter().flat_map(|axis| &axis.keys).all(|key| key.ranges.is_empty()) {
        return Vec::new();
    }
    let numbers = numbers(table);
    let pattern = TablePattern::of(numbers.iter().flat_map(|(_, own, around)| {
        around.iter().filter(|beside| beside.comes_first).map(|beside| beside.link_to(*own))
    }));
    let total: usize = pattern.links.values().sum();
    let unusual = pattern.links.keys().filter(|&&link| !pattern.fits(link, 2)).count();
    let values = numbers.iter().map(|&(_, own, _)| own);
    let spread = values.clone().min()..=values.max();
    let mut found = Vec::new();
    for (cell, own, around) in numbers {
        let broken = around.iter().filter(|beside| !pattern.fits(beside.link_to(own), 2)).count();
        if cell.alone || broken < 2 || 4 * unusual.saturating_sub(broken) > total - broken {
            continue;
        }
        let Some(meant) = pattern.expected(&around) else { continue };
        // Tables stop at a least or a most, such as 2 or 20, on purpose.
        let is_on_the_way =
            |it: &Neighbour| it.number.min(meant) <= own && own <= it.number.max(meant);
        if spread.contains(&Some(meant)) || !around.iter().all(is_on_the_way) {
            let message =
                format!("`{}` breaks the pattern of table `{}`", cell.span.text(), table.name);
            let allow = "put `allow odd-cell \"as printed\"` above this row";
            let warning = Diagnostic::warning(Code::OddCell, message)
                .at(&cell.span, format!("the cells around this lead to {meant}"))
                .help(format!("did you mean `{meant}`? If the book has it so, {allow}"));
            found.push(warning.guess(&cell.span, meant.to_string()));
        }
    }
    found
}
