//! Tables: built from printed rows, with each variant's cells laid over them.

use std::ops::Bound;

use super::printed::PrintedBlock;
use super::{Key, Type, Version, latest};
use crate::base::{Code, Diagnostic, Number, Problems, Result, Span, Value, Word, id};
use crate::syntax::ast;

id! {
    /// An index into `Ruleset::tables`.
    TableId
}

/// A table after every change.
#[derive(Debug)]
pub struct LookupTable {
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

/// The headings of a table's rows, or of its columns.
#[derive(Debug)]
pub struct Axis {
    pub name: Word,
    /// Whether a bare number among its headings means that number or more.
    pub at_least: bool,
    pub keys: Vec<Key>,
    /// Each range of numbers, in order: its start, the highest end so far, and its key.
    ranges: Vec<(Number, Number, usize)>,
    /// The keys that have names.
    pub named: Vec<usize>,
}

/// One value in a table.
#[derive(Clone, Debug)]
pub struct Cell {
    pub span: Span,
    pub value: Value,
    /// Whether a change gave it with at most one other, which shows that it is meant.
    pub alone: bool,
}

impl LookupTable {
    pub fn new(versions: &[Version<ast::Table>], problems: &mut Problems) -> Self {
        let name = &latest(versions).name;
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
            return Self { axes: Vec::new(), cells: Vec::new(), ty: Type::UNKNOWN, ..table };
        }
        table
    }

    /// Its headings and cells as they were printed, row by row. A one-way table runs down.
    pub fn printed(&self) -> Vec<Vec<String>> {
        let text = |span: &Span| span.text().to_owned();
        let keys = |axis: usize| self.axes.get(axis).into_iter().flat_map(|axis| &axis.keys);
        let header = self.titles.iter().cloned().chain(keys(1).map(|key| text(&key.span)));
        let mut rows = vec![header.collect::<Vec<_>>()];
        rows.retain(|header| !header.is_empty());
        for (key, cells) in keys(0).zip(&self.cells) {
            let cells = cells.iter().map(|cell| &cell.span);
            rows.push([&key.span].into_iter().chain(cells).map(text).collect());
        }
        rows
    }

    fn declare(&mut self, first: &ast::Table) -> Result<()> {
        let names: Vec<Word> = first.down.iter().chain(&first.across).map(|it| it.word).collect();
        if names.first() == names.get(1) {
            let message = "this table must name what it is looked up by";
            return Err(Diagnostic::error(Code::WrongAxis, message)
                .at(&first.name.span, "needs a name for its rows, its columns, or one for each")
                .help(format!("for example `table {} (hd down, level across)`", self.name))
                .into());
        }
        // `at_least` is set here, from the declaration, before any heading is placed.
        let axis =
            |name| Axis { name, at_least: false, keys: vec![], ranges: vec![], named: vec![] };
        self.axes = names.into_iter().map(axis).collect();
        Ok(())
    }

    /// Adds the cells of one block, which is the declaration `first` or a change to it.
    fn lay_over(&mut self, first: &ast::Table, block: &ast::Table) -> Result<()> {
        let axes = |table: &ast::Table| {
            [&table.down, &table.across].map(|axis| axis.as_ref().map(|name| name.word))
        };
        if axes(block) != [None, None] && axes(block) != axes(first) {
            let message = "a change cannot turn a table or rename its axes";
            let removal = format!("`remove table {}`", self.name);
            return Err(Diagnostic::error(Code::WrongAxis, message)
                .at(&block.name.span, "differs from the table that it changes")
                .at(&first.name.span, "declared here")
                .help(format!("to start afresh, write {removal} and declare it again"))
                .into());
        }
        let printed = PrintedBlock::new(first, block)?;
        if self.titles.is_empty() {
            self.titles = printed.titles;
        }
        let mut problems = Problems::default();
        let rows = self.axes[0].place(printed.rows.iter().map(|row| &row[0]), &mut problems);
        let (columns, width) = match self.axes.get_mut(1) {
            Some(axis) => (axis.place(printed.columns.iter(), &mut problems), axis.keys.len()),
            None => (vec![0], 1),
        };
        problems.or(())?;
        let mut given = vec![vec![None; width]; self.axes[0].keys.len()];
        for (row, spans) in rows.into_iter().zip(&printed.rows) {
            for (&column, span) in columns.iter().zip(&spans[1..]) {
                given[row][column] = Some(span);
            }
        }
        let is_filled = |span: &&Span| !span.text().is_empty();
        let alone = given.iter().flatten().flatten().copied().filter(is_filled).count() <= 2;
        self.cells.resize(given.len(), Vec::new());
        for (row, spans) in given.into_iter().enumerate() {
            for (column, span) in spans.into_iter().enumerate() {
                let cell = span.filter(is_filled).map(|span| Cell::new(span, first.pairs, alone));
                match (cell, self.cells[row].get_mut(column)) {
                    (Some(cell), Some(old)) => *old = cell,
                    (Some(cell), None) => self.cells[row].push(cell),
                    (None, Some(_)) => {}
                    (None, None) => return Err(self.missing_cell([row, column], span, block)),
                }
            }
        }
        self.ty = self.ty.or(&self.current_type());
        Ok(())
    }

    /// The type of its cells as they now stand.
    pub fn current_type(&self) -> Type {
        Type::of(self.cells.iter().flatten().map(|cell| cell.value))
    }

    /// The headings of the cell in this row and column.
    pub fn headings(&self, at: [usize; 2]) -> impl Iterator<Item = &Span> {
        self.axes.iter().zip(at).map(|(axis, at)| &axis.keys[at].span)
    }

    fn missing_cell(&self, at: [usize; 2], blank: Option<&Span>, block: &ast::Table) -> Problems {
        let keys: Vec<String> = self.headings(at).map(|key| format!("`{}`", key.text())).collect();
        let own = self.headings(at).find(|key| key.is_in(&block.name.span.source));
        let message = format!("table `{}` has no cell for {}", self.name, keys.join(" under "));
        Diagnostic::error(Code::MissingCell, message)
            .at(blank.or(own).unwrap_or(&self.axes[0].keys[at[0]].span), "a cell is missing here")
            .help("fill in every cell, with `-` for one that has no value")
            .into()
    }
}

impl Cell {
    fn new(span: &Span, in_pairs: bool, alone: bool) -> Self {
        let text = span.text();
        let is_pair = in_pairs && text.contains('/');
        let value = if is_pair { Value::Word(Word::exact(text)) } else { Value::of_cell(text) };
        Self { span: span.clone(), value, alone }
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
        Key::read_case(&mut keys, &self.keys);
        for mut key in keys {
            if self.at_least {
                key.open_upward();
            }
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
        Key::share_out(&mut self.keys);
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

    /// The names among its headings.
    pub fn names(&self) -> impl Iterator<Item = Word> {
        self.named.iter().flat_map(|&at| &self.keys[at].names).copied()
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
    let new = key.span.text();
    let old = known.span.text();
    let (code, message) = if known.is(key) {
        (Code::Duplicate, format!("this table has the heading `{new}` twice"))
    } else {
        (Code::OverlappingKeys, format!("the headings `{old}` and `{new}` overlap"))
    };
    let help = if known.span.is_in(&key.span.source) {
        "each value must fall under exactly one heading".to_owned()
    } else {
        let divide = "to divide it, `remove` the table and declare it again";
        format!("to change those cells, give the heading as `{old}`; {divide}")
    };
    Diagnostic::error(code, message)
        .at(&key.span, "this heading")
        .at(&known.span, "covers the same value as this one")
        .help(help)
}
