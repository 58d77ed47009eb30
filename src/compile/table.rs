//! Tables: built from printed rows, with each variant's cells laid over them.

mod axis;
mod key;
mod printed;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Type, Version, latest};
use crate::base::{Code, Diagnostic, Problems, Result, Span, Value, Word, id};
use crate::syntax::ast;
use crate::syntax::tokens::as_shown;
pub use axis::Axis;
pub use key::Key;
use printed::PrintedBlock;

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

/// One value in a table.
#[derive(Clone, Debug)]
pub struct Cell {
    pub span: Span,
    pub value: Value,
    /// Whether a change gave it with at most one other, which shows that it is meant.
    pub alone: bool,
    /// Whether it only names its row or column, as in a column of examples.
    pub is_label: bool,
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
        if table.axes.len() == 2 {
            table.read_labels(0);
            table.read_labels(1);
        }
        table
    }

    /// Its headings and cells as they were printed, row by row. A one-way table runs down.
    pub fn printed(&self) -> Vec<Vec<String>> {
        let text = |span: &Span| as_shown(span.text()).into_owned();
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
        let axis = |name| Axis::new(name, first.thresholds.contains(&name));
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
        printed.check_way_round(first, block)?;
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
        let is_filled = |span: &&Span| !as_shown(span.text()).is_empty();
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

    /// Lets the headings of `axis` also be found by a line of labels that runs along them. Such a
    /// line is headed by a name, and has only words that no other cell has, in a table of numbers.
    fn read_labels(&mut self, axis: usize) {
        let mut counts: FxHashMap<Value, usize> = FxHashMap::default();
        for cell in self.cells.iter().flatten() {
            *counts.entry(cell.value).or_default() += 1;
        }
        if !counts.keys().any(|value| value.as_number().is_some()) {
            return;
        }
        let is_label = |value: Value| match value {
            Value::Word(word) => {
                counts[&value] == 1 && word.as_str().matches(char::is_alphabetic).count() > 2
            }
            other => other == Value::None,
        };
        let length = self.axes[axis].keys.len();
        let place = |line, at| if axis == 0 { (at, line) } else { (line, at) };
        let has_labels = |&line: &usize| {
            let mut places = (0..length).map(|at| place(line, at));
            self.axes[1 - axis].keys[line].ranges.is_empty()
                && places.all(|(row, column)| is_label(self.cells[row][column].value))
        };
        let lines: Vec<usize> = (0..self.axes[1 - axis].keys.len()).filter(has_labels).collect();
        let mut taken: FxHashSet<Word> = self.axes[axis].names().collect();
        for (line, at) in lines.into_iter().flat_map(|line| (0..length).map(move |at| (line, at))) {
            let (row, column) = place(line, at);
            let cell = &mut self.cells[row][column];
            cell.is_label = cell.value != Value::None;
            if let Some(label) = Key::parse(&cell.span).ok().filter(|_| cell.is_label) {
                let names = label.names.into_iter().filter(|&name| taken.insert(name));
                self.axes[axis].keys[at].names.extend(names);
            }
        }
        self.axes[axis].index();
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
        let text = &*as_shown(span.text());
        let is_pair = in_pairs && text.contains('/');
        let value = if is_pair { Value::Word(Word::exact(text)) } else { Value::of_cell(text) };
        Self { span: span.clone(), value, alone, is_label: false }
    }
}
