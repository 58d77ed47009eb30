//! Reads a whole file: statements, the blocks under them, and recovery from a missing brace.

use std::cell::Cell;
use std::sync::Arc;

use super::ast::{Allow, File, Row, Statement, StatementKind};
use super::lines::{
    IN_ACTION, IN_OUTCOME, JOINING, Layout, Line, Lines, TOP_LEVEL, first_word, is_one_of,
};
use super::parts::{Part, parse_line};
use super::{Rule, expected, formula, repair, statement};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::source::{Source, Span};
use crate::base::text::{is_dash, near};

/// How many of a file's mistakes are searched for a repair. No more than this are shown at once.
const STUDIED: usize = 50;

/// Parses a rule file. A statement with a mistake gives one problem and is left out.
pub fn parse(source: &Arc<Source>) -> (File, Vec<Diagnostic>) {
    let file = File {
        source: Arc::clone(source),
        statements: Vec::new(),
        allows: Vec::new(),
        broken: Vec::new(),
    };
    let mut reader = Reader {
        lines: Lines::new(source),
        file,
        problems: Problems::default(),
        waiting: Vec::new(),
        brace: Cell::new(0),
    };
    while let Some(line) = reader.lines.next(Layout::Statements) {
        match line {
            Line::Text(line) => reader.top_level(&line),
            Line::Open(brace) | Line::Close(brace) => reader.stray(&brace),
        }
    }
    reader.file.allows.append(&mut reader.waiting);
    reader.file.broken.sort_by_key(|line| line.start);
    // Past its first mistake, a line may not even be divided as its author meant.
    reader.problems.0.dedup_by(|next, first| {
        let line = |problem: &Diagnostic| problem.span().map(|span| source.line_of(span.start));
        next.code != Code::WrongOperator && line(next) == line(first)
    });
    (reader.file, reader.problems.0)
}

struct Reader<'a> {
    lines: Lines<'a>,
    file: File,
    problems: Problems,
    /// The `allow` lines that have not yet met the line they are about.
    waiting: Vec<Allow>,
    /// Where the last search for a brace ended, so that no text is searched twice.
    brace: Cell<usize>,
}

impl Reader<'_> {
    fn top_level(&mut self, line: &Span) {
        let Some(mut statement) = self.read(Rule::top_level, line, statement::statement) else {
            if self.file.broken.last() == Some(line) {
                self.skip_block();
            }
            return;
        };
        let waiting = std::mem::take(&mut self.waiting);
        self.block(&mut statement);
        if let StatementKind::Table(table) = &mut statement.kind {
            restore_corner(&mut table.rows);
        }
        self.waiting.extend(waiting);
        self.cover(&statement.span);
        self.file.statements.push(statement);
    }

    /// Parses one line with `build`, unless it is an `allow` or is broken.
    fn read<T>(&mut self, entry: Rule, line: &Span, build: fn(&Part) -> Result<T>) -> Option<T> {
        let parsed = parse_line(entry, line)
            .map_err(|plain| self.study(entry, line).map_or(plain, Problems::from));
        let built = parsed.and_then(|mut parts| {
            let part = parts.first();
            Problems(
                part.within(Rule::slip)
                    .take(STUDIED)
                    .map(|sign| formula::slip(&sign.span()))
                    .collect(),
            )
            .or(())?;
            if part.rule() != Rule::allow {
                return build(&part).map(Some);
            }
            let mut parts = part.parts();
            let code = parts.need(Rule::shipped).span();
            let reason = parts.need(Rule::prose).prose();
            self.waiting.push(Allow { span: line.clone(), code, reason, covers: line.after() });
            Ok(None)
        });
        if built.is_err() {
            self.file.broken.push(line.clone());
        }
        self.problems.keep(built)?
    }

    /// Looks for what was meant by a line that does not parse.
    fn study(&mut self, entry: Rule, line: &Span) -> Option<Diagnostic> {
        if self.problems.0.len() >= STUDIED {
            return None;
        }
        // A misspelt `then` or `else` cuts a statement in two.
        if let Some(Line::Text(next)) = self.lines.peek(Layout::Statements)
            && !is_one_of(first_word(next.text()), expected::keywords())
            && !near(first_word(next.text()), JOINING).is_empty()
            && let Some(problem) = repair::diagnose(entry, &line.to(&next))
            && problem.fix.as_ref().is_some_and(|fix| fix.span.start == next.start)
        {
            self.lines.next(Layout::Statements);
            self.file.broken.push(next);
            return Some(problem);
        }
        repair::diagnose(entry, line)
    }

    fn cover(&mut self, span: &Span) {
        let covering = self.waiting.drain(..).map(|allow| Allow { covers: span.clone(), ..allow });
        self.file.allows.extend(covering);
    }

    fn block(&mut self, statement: &mut Statement) {
        let layout = match statement.kind {
            StatementKind::Table(_) => Layout::Rows,
            StatementKind::Example(_) => Layout::Commands,
            StatementKind::Action(_) | StatementKind::Outcome(_) => Layout::Statements,
            _ => return,
        };
        let heading = statement.span.clone();
        let opened = matches!(self.lines.peek(layout), Some(Line::Open(_)));
        if opened {
            self.lines.next(layout);
        } else if matches!(statement.kind, StatementKind::Outcome(_)) && !self.next_is(&IN_OUTCOME)
        {
            return;
        } else {
            self.unbalanced(&heading, "`{` is missing after this line", &heading.after(), " {");
        }
        loop {
            match self.lines.peek(layout) {
                Some(Line::Close(brace)) => {
                    self.lines.next(layout);
                    statement.span = heading.to(&brace);
                    return;
                }
                Some(Line::Open(brace)) => {
                    self.lines.next(layout);
                    self.stray(&brace);
                }
                Some(Line::Text(line)) if !self.left_block(&line, layout) => {
                    self.lines.next(layout);
                    statement.span = heading.to(&line);
                    self.inside(&mut statement.kind, &line);
                }
                _ if opened => {
                    let end = statement.span.after();
                    return self.unbalanced(&heading, "this block has no closing `}`", &end, "\n}");
                }
                _ => return,
            }
        }
    }

    fn next_is(&self, keywords: &[&str]) -> bool {
        matches!(self.lines.peek(Layout::Statements),
            Some(Line::Text(line)) if is_one_of(first_word(line.text()), keywords))
    }

    /// Whether `line` is a top-level statement that shows the block above it was never closed.
    fn left_block(&self, line: &Span, layout: Layout) -> bool {
        if !is_one_of(first_word(line.text()), &TOP_LEVEL) {
            return false;
        }
        let indented = line.source.line_of(line.start).1 < line.start;
        let mut ahead = self.lines.clone();
        ahead.next(layout);
        let opens_block = matches!(ahead.peek(layout), Some(Line::Open(_)));
        if (indented && !opens_block) || parse_line(Rule::top_level, line).is_err() {
            return false;
        }
        // An unindented block is still a block if a `}` comes before the next `{`.
        self.next_brace(line) != Some('}')
    }

    /// The first brace after `line` that is in no comment.
    fn next_brace(&self, line: &Span) -> Option<char> {
        let text = line.source.text();
        if self.brace.get() <= line.end {
            let mut comment = false;
            let found = text[line.end..].find(|c| {
                comment = c == '#' || (comment && c != '\n');
                !comment && "{}".contains(c)
            });
            self.brace.set(found.map_or(text.len(), |at| line.end + at));
        }
        text[self.brace.get()..].chars().next()
    }

    fn inside(&mut self, block: &mut StatementKind, line: &Span) {
        let allow = first_word(line.text()).eq_ignore_ascii_case("allow");
        match block {
            StatementKind::Example(example) => example.lines.push(line.clone()),
            StatementKind::Action(action) => {
                action.items.extend(self.read(Rule::in_action, line, statement::item));
            }
            StatementKind::Outcome(outcome) => {
                let clause = self.read(Rule::in_outcome, line, statement::clause);
                outcome.clauses.extend(clause.map(|clause| (clause, line.clone())));
            }
            StatementKind::Table(table) if !allow => table.rows.extend(row(line)),
            _ => drop(self.read(Rule::in_outcome, line, |_| Ok(()))),
        }
        if !allow {
            self.cover(line);
        }
    }

    /// Passes over the block under a heading that could not be read.
    fn skip_block(&mut self) {
        let opened = matches!(self.lines.peek(Layout::Rows), Some(Line::Open(_)));
        let row = matches!(self.lines.peek(Layout::Rows), Some(Line::Text(l)) if l.text().starts_with('|'));
        let in_block =
            self.next_is(&IN_ACTION) || self.next_is(&IN_OUTCOME) || self.next_is(&["caster"]);
        if !(opened || row || in_block) {
            return;
        }
        while let Some(line) = self.lines.peek(Layout::Rows) {
            if matches!(&line, Line::Text(line) if self.left_block(line, Layout::Rows)) {
                return;
            }
            self.lines.next(Layout::Rows);
            match line {
                Line::Text(line) => self.file.broken.push(line),
                Line::Open(_) => {}
                Line::Close(_) => return,
            }
        }
    }

    fn unbalanced(&mut self, heading: &Span, message: &str, place: &Span, brace: &str) {
        self.file.broken.push(place.clone());
        self.problems.push(
            Diagnostic::error(Code::UnbalancedBraces, message)
                .at(heading, "the block begins here")
                .help("a block goes between `{` and `}`")
                .guess(place, brace),
        );
    }

    fn stray(&mut self, brace: &Span) {
        let line = |offset| brace.source.line_of(offset).0;
        let follows_mistake = self.file.broken.last().is_some_and(|broken| {
            line(broken.end) == line(brace.start)
                || brace.source.text()[broken.end.min(brace.start)..brace.start].trim().is_empty()
        });
        if !follows_mistake {
            self.problems.push(
                Diagnostic::error(
                    Code::UnbalancedBraces,
                    format!("this `{}` belongs to no block", brace.text()),
                )
                .at(brace, "not expected here")
                .help("only an outcome, a table, an action and an example have a block")
                .guess(brace, ""),
            );
        }
        self.file.broken.push(brace.clone());
    }
}

/// The cells of a table row, or nothing for the row of dashes under a Markdown header.
fn row(line: &Span) -> Option<Row> {
    let mut cells = Vec::new();
    let mut after_edge = false;
    for part in parse_line(Rule::table_row, line).ok()?.every(&[Rule::cell, Rule::cell_edge]) {
        let (span, edge) = (part.span(), part.rule() == Rule::cell_edge);
        if !edge {
            cells.push(span.trimmed());
        } else if after_edge {
            cells.push(span.slice(0..0));
        }
        after_edge = edge;
    }
    let ruled = line.text().chars().all(|c| is_dash(c) || c.is_whitespace() || "|:+=".contains(c));
    (!ruled).then(|| Row { span: line.clone(), cells })
}

/// Gives a header its empty first cell, which looks like indentation when pasted with tabs.
fn restore_corner(rows: &mut [Row]) {
    let titles = rows.iter().take_while(|row| row.cells.len() < 2).count();
    let [header, body @ ..] = &mut rows[titles..] else { return };
    let Row { span, cells } = header;
    let after_tab = span.source.text()[..span.start].ends_with('\t') && !span.text().contains('|');
    if after_tab && !body.is_empty() && body.iter().all(|row| row.cells.len() == cells.len() + 1) {
        cells.insert(0, span.slice(0..0));
    }
}
