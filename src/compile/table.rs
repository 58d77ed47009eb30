//! Tables: built from printed rows, with each variant's cells laid over them.

use std::ops::Bound;

use super::key::Key;
use super::merged::Version;
use super::types::Type;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::text::plural;
use crate::base::value::{Value, Word};
use crate::syntax::ast::{self, Row};

pub type TableId = usize;

#[derive(Debug)]
pub struct Table {
    pub name: Word,
    pub span: Span,
    /// One or two. With two, the rows come first. A table with a mistake has none.
    pub axes: Vec<Axis>,
    /// By the first axis, then by the second if there is one.
    pub cells: Vec<Vec<Cell>>,
    /// The printed title of the first axis, and of a one-way table's values.
    pub titles: Vec<String>,
    /// Includes the cells that variants have replaced, since their parents' rules name them.
    pub ty: Type,
}

#[derive(Debug)]
pub struct Axis {
    pub name: Word,
    pub keys: Vec<Key>,
    /// Each range of numbers, in order: its start, the highest end so far, and its key.
    ranges: Vec<(Number, Number, usize)>,
    /// The keys that have names.
    pub named: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub span: Span,
    pub value: Value,
    /// Whether a change gave it with at most one other, which shows that it is meant.
    pub alone: bool,
}

/// One block of printed rows, turned so that a one-way table runs down.
struct Grid {
    titles: Vec<String>,
    columns: Vec<Span>,
    /// Each row's key, then its cells.
    rows: Vec<Vec<Span>>,
}

impl Table {
    pub fn new(versions: &[Version<ast::Table>], problems: &mut Problems) -> Self {
        let name = &versions[versions.len() - 1].item.name;
        let mut table = Self {
            name: name.word,
            span: name.span.clone(),
            axes: Vec::new(),
            cells: Vec::new(),
            titles: Vec::new(),
            ty: Type::default(),
        };
        let first = versions[0].item;
        let built = table.declare(first).and_then(|()| {
            versions.iter().try_for_each(|version| table.lay_over(first, version.item))
        });
        if problems.keep(built).is_none() {
            (table.axes, table.cells, table.ty) = (Vec::new(), Vec::new(), Type::UNKNOWN);
        }
        table
    }

    /// Its headings and cells as they were printed, row by row. A one-way table runs down.
    pub fn printed(&self) -> Vec<Vec<String>> {
        let mut header = self.titles.clone();
        header.extend(
            self.axes
                .iter()
                .skip(1)
                .flat_map(|axis| &axis.keys)
                .map(|key| key.span.text().to_owned()),
        );
        let rows = self.axes.iter().take(1).flat_map(|axis| &axis.keys).zip(&self.cells).map(
            |(key, cells)| {
                [&key.span]
                    .into_iter()
                    .chain(cells.iter().map(|cell| &cell.span))
                    .map(|span| span.text().to_owned())
                    .collect()
            },
        );
        (!header.is_empty()).then_some(header).into_iter().chain(rows).collect()
    }

    fn declare(&mut self, first: &ast::Table) -> Result<()> {
        let names = first.down.iter().chain(&first.across);
        self.axes = names
            .map(|name| Axis {
                name: name.word,
                keys: Vec::new(),
                ranges: Vec::new(),
                named: Vec::new(),
            })
            .collect();
        if self.axes.is_empty() || (self.axes.len() == 2 && self.axes[0].name == self.axes[1].name)
        {
            let problem =
                Diagnostic::error(Code::WrongAxis, "this table must name what it is looked up by")
                    .at(&first.name.span, "needs a name for its rows, its columns, or one for each")
                    .help(format!("for example `table {} (hd down, level across)`", self.name));
            return Err(problem.into());
        }
        Ok(())
    }

    /// Adds the cells of one block, which is the declaration `first` or a change to it.
    fn lay_over(&mut self, first: &ast::Table, block: &ast::Table) -> Result<()> {
        let axes = |table: &ast::Table| {
            [&table.down, &table.across].map(|axis| axis.as_ref().map(|name| name.word))
        };
        if axes(block) != [None, None] && axes(block) != axes(first) {
            let problem = Diagnostic::error(
                Code::WrongAxis,
                "a change cannot turn a table or rename its axes",
            )
            .at(&block.name.span, "differs from the table that it changes")
            .at(&first.name.span, "declared here")
            .help(format!(
                "to start afresh, write `remove table {}` and declare it again",
                self.name
            ));
            return Err(problem.into());
        }
        let grid = Grid::new(first, block)?;
        if self.titles.is_empty() {
            self.titles = grid.titles;
        }
        let mut problems = Problems::default();
        let rows = self.axes[0].place(grid.rows.iter().map(|row| &row[0]), &mut problems);
        let columns = self
            .axes
            .get_mut(1)
            .map_or(vec![0], |axis| axis.place(grid.columns.iter(), &mut problems));
        let width = self.axes.get(1).map_or(1, |axis| axis.keys.len());
        let mut cells: Vec<Vec<Option<Cell>>> =
            self.cells.drain(..).map(|row| row.into_iter().map(Some).collect()).collect();
        problems.or(())?;
        cells.resize(self.axes[0].keys.len(), Vec::new());
        for row in &mut cells {
            row.resize(width, None);
        }
        let given =
            grid.rows.iter().flat_map(|row| &row[1..]).filter(|span| !span.text().is_empty());
        let alone = given.count() <= 2;
        let mut blanks = Vec::new();
        for (row, spans) in rows.into_iter().zip(&grid.rows) {
            for (&column, span) in columns.iter().zip(&spans[1..]) {
                if span.text().is_empty() {
                    blanks.push(((row, column), span));
                    continue;
                }
                let pair = first.pairs && span.text().contains('/');
                let value = if pair {
                    Value::Word(Word::exact(span.text()))
                } else {
                    Value::of_cell(span.text())
                };
                cells[row][column] = Some(Cell { span: span.clone(), value, alone });
            }
        }
        self.ty = self.ty.or(&Type::of(cells.iter().flatten().flatten().map(|cell| cell.value)));
        for (row, cells) in cells.into_iter().enumerate() {
            if let Some(column) = cells.iter().position(Option::is_none) {
                let blank =
                    blanks.iter().find(|blank| blank.0 == (row, column)).map(|blank| blank.1);
                return Err(self.missing_cell(row, column, blank, block).into());
            }
            self.cells.push(cells.into_iter().flatten().collect());
        }
        Ok(())
    }

    fn missing_cell(
        &self,
        row: usize,
        column: usize,
        blank: Option<&Span>,
        block: &ast::Table,
    ) -> Diagnostic {
        let keys: Vec<&Span> =
            self.axes.iter().zip([row, column]).map(|(axis, at)| &axis.keys[at].span).collect();
        let place =
            keys.iter().map(|key| format!("`{}`", key.text())).collect::<Vec<_>>().join(" under ");
        let blamed = keys.iter().find(|key| key.is_in(&block.name.span.source)).unwrap_or(&keys[0]);
        Diagnostic::error(
            Code::MissingCell,
            format!("table `{}` has no cell for {place}", self.name),
        )
        .at(blank.unwrap_or(blamed), "a cell is missing here")
        .help("fill in every cell, with `-` for one that has no value")
    }
}

impl Axis {
    /// The index of each of a block's headings, adding those that are new.
    fn place<'s>(
        &mut self,
        headings: impl Iterator<Item = &'s Span>,
        problems: &mut Problems,
    ) -> Vec<usize> {
        let inherited = self.keys.len();
        let mut places = Vec::new();
        let mut keys: Vec<Key> =
            headings.filter_map(|heading| problems.keep(Key::parse(heading))).collect();
        Key::read_codes(&mut keys, &self.keys);
        for key in keys {
            let same = self.keys[..inherited].iter().position(|known| known.is(&key));
            if let Some(place) = same.filter(|place| !places.contains(place)) {
                places.push(place);
            } else if let Some(known) = self.keys.iter().find(|known| known.overlaps(&key)) {
                problems.push(overlap(&key, known));
            } else {
                places.push(self.keys.len());
                self.keys.push(key);
            }
        }
        self.index();
        places
    }

    fn index(&mut self) {
        let end = |bound, open| match bound {
            Bound::Included(number) | Bound::Excluded(number) => number,
            Bound::Unbounded => Number::whole(open),
        };
        let keys = || self.keys.iter().enumerate();
        let ranges = keys().flat_map(|(at, key)| {
            key.ranges.iter().map(move |&(low, high)| (end(low, i64::MIN), end(high, i64::MAX), at))
        });
        self.ranges = ranges.collect();
        self.ranges.sort_unstable();
        for at in 1..self.ranges.len() {
            self.ranges[at].1 = self.ranges[at].1.max(self.ranges[at - 1].1);
        }
        self.named = keys().filter(|(_, key)| !key.names.is_empty()).map(|(at, _)| at).collect();
    }

    /// Every key that has a number from `least` to `most`, and perhaps a neighbour.
    pub fn around(&self, least: Number, most: Number) -> impl Iterator<Item = usize> {
        let onward = &self.ranges[self.ranges.partition_point(|range| range.1 < least)..];
        onward.iter().take_while(move |range| range.0 <= most).map(|range| range.2)
    }

    /// Where a value falls.
    pub fn find(&self, value: Value) -> Option<usize> {
        let find = |value: Value| match value {
            Value::Number(number) => {
                self.around(number, number).find(|&at| self.keys[at].matches(value))
            }
            _ => self.named.iter().copied().find(|&at| self.keys[at].matches(value)),
        };
        find(value).or_else(|| match value {
            Value::Word(code) => find(Value::Word(Word::new(code.as_str()))),
            _ => None,
        })
    }
}

fn overlap(key: &Key, known: &Key) -> Diagnostic {
    let (new, old) = (key.span.text(), known.span.text());
    let problem = if known.is(key) {
        Diagnostic::error(Code::Duplicate, format!("this table has the heading `{new}` twice"))
    } else {
        Diagnostic::error(
            Code::OverlappingKeys,
            format!("the headings `{old}` and `{new}` overlap"),
        )
    };
    let help = if known.span.is_in(&key.span.source) {
        "each value must fall under exactly one heading".to_owned()
    } else {
        format!(
            "to change those cells, give the heading as `{old}`; to divide it, `remove` the table and declare it again"
        )
    };
    problem
        .at(&key.span, "this heading")
        .at(&known.span, "covers the same value as this one")
        .help(help)
}

impl Grid {
    fn new(first: &ast::Table, block: &ast::Table) -> Result<Self> {
        // A line of one cell above the header is a title.
        let rows: Vec<&Row> = block.rows.iter().skip_while(|row| row.cells.len() < 2).collect();
        let shape = |message: &str, help: &str| {
            Problems::from(
                Diagnostic::error(Code::TableShape, message)
                    .at(&block.name.span, "this table")
                    .help(help),
            )
        };
        if rows.len() > limits::TABLE_KEYS
            || rows.iter().any(|row| row.cells.len() > limits::TABLE_KEYS)
        {
            let message =
                format!("a table can have at most {} rows and columns", limits::TABLE_KEYS);
            return Err(shape(&message, "use ranges such as `3-4` as headings"));
        }
        let mut lines = rectangle(&rows)?;
        if first.down.is_none() && !lines.is_empty() {
            lines = (0..lines[0].len())
                .map(|at| lines.iter().map(|line| line[at].clone()).collect())
                .collect();
        }
        let one_way = first.down.is_none() || first.across.is_none();
        if one_way && lines.first().is_some_and(|line| line.len() != 2) {
            let help = "give it one line of headings and one of values, or name both axes: `(hd down, level across)`";
            return Err(shape(
                "this table names one axis but has several values for each heading",
                help,
            ));
        }
        // A one-way table needs no titles: a first line with a number for its key is a row.
        let titled = !one_way
            || lines.first().is_some_and(|line| {
                line.iter().all(|cell| {
                    !cell.text().starts_with(char::is_numeric)
                        && Value::of_cell(cell.text()).as_number().is_none()
                }) && !line[0].text().starts_with(['<', '>', '≤', '≥'])
            });
        let header = if titled && !lines.is_empty() { lines.remove(0) } else { Vec::new() };
        if lines.is_empty() {
            return Err(shape(
                "this table has no rows of values",
                "put `|` or a tab between cells, with the headings on the first line",
            ));
        }
        let titles = header
            .iter()
            .take(if one_way { 2 } else { 1 })
            .map(|cell| cell.text().to_owned())
            .collect();
        Ok(Self { titles, columns: header.into_iter().skip(1).collect(), rows: lines })
    }
}

/// The rows' cells, which must be as many in each.
fn rectangle(rows: &[&Row]) -> Result<Vec<Vec<Span>>> {
    let lines: Vec<Vec<Span>> = rows.iter().map(|row| row.cells.clone()).collect();
    let count = |width: usize| rows.iter().filter(|row| row.cells.len() == width).count();
    // Between two rows, a blank cell or two values in one cell shows which has lost or gained a `|`.
    let tidy = |row: &Row| {
        let fused =
            |cell: &Span| cell.text().contains("  ") || super::key::has_two_numbers(cell.text());
        !row.cells.iter().skip(1).any(|cell| cell.text().is_empty() || fused(cell))
    };
    let Some(model) =
        rows.iter().take(3).rev().max_by_key(|row| (count(row.cells.len()), tidy(row)))
    else {
        return Ok(lines);
    };
    let width = model.cells.len();
    let ragged = rows.iter().filter(|row| row.cells.len() != width).map(|row| {
        let cells = plural(row.cells.len(), "cell");
        Diagnostic::error(
            Code::RaggedRow,
            format!("this row has {cells}, but the table has {width} in a row"),
        )
        .at(&row.span, if row.cells.len() < width { "too short" } else { "too long" })
        .at(&model.span, format!("this has {width}"))
        .help("put `|` or a tab between cells, and `-` in a cell that has no value")
    });
    Problems(ragged.collect()).or(lines)
}
