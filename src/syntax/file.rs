//! Reads a whole file: statements, the blocks under them, and recovery from a missing brace.

use std::cell::Cell;
use std::sync::Arc;

use super::ast::{Allow, File, Row, Statement, StatementKind};
use super::lines::{IN_ACTION, IN_OUTCOME, JOINING, Segment, TOP_LEVEL, segment};
use super::parts::{Part, parse_line};
use super::tokens::{self, code, first_word};
use super::{BlockKind, Rule, TokenKind, expected, formula, repair, statement};
use crate::base::{Code, Diagnostic, Problems, Result, Source, Span, is_dash, near};

/// How many of a file's mistakes are searched for a repair. No more than this are shown at once.
const STUDIED: usize = 50;

/// Parses a rule file. A statement with a mistake gives one problem and is left out.
pub fn parse(source: &Arc<Source>) -> (File, Vec<Diagnostic>) {
    let file = File {
        source: Arc::clone(source),
        statements: Vec::new(),
        allows: Vec::new(),
        broken: Vec::new(),
        segments: Vec::new(),
    };
    let mut reader = FileParser {
        file,
        problems: Problems::default(),
        waiting: Vec::new(),
        brace: Cell::new(0),
    };
    while let Some(next) = reader.peek(BlockKind::TopLevel) {
        reader.take(&next);
        if next.opens() || next.closes() {
            reader.stray(&next.span);
        } else {
            reader.top_level(&next.span);
        }
    }
    reader.file.allows.append(&mut reader.waiting);
    reader.file.broken.sort_by_key(|line| line.start);
    // Past its first mistake, a line may not even be divided as its author meant.
    reader.problems.0.dedup_by(|next, first| {
        let line = |problem: &Diagnostic| problem.span().map(|span| source.line_of(span.start));
        next.code != Code::WrongOperator && line(next) == line(first)
    });
    repair::doubt(source, &mut reader.problems.0);
    (reader.file, reader.problems.0)
}

/// A file as far as it has been read.
struct FileParser {
    file: File,
    problems: Problems,
    /// The `allow` lines that have not yet met the line they are about.
    waiting: Vec<Allow>,
    /// Where the last search for a brace ended, so that no text is searched twice.
    brace: Cell<usize>,
}

impl FileParser {
    /// The next segment, if the text ahead lies in `block`.
    fn peek(&self, block: BlockKind) -> Option<Segment> {
        let from = self.file.segments.last().map_or(0, |last| last.span.end);
        segment(&self.file.source, from, block)
    }

    fn take(&mut self, next: &Segment) {
        self.file.segments.push(next.clone());
    }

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
        let built = match parse_line(entry, line) {
            Ok(mut parts) => self.build(&parts.first(), build),
            Err(plain) => Err(self.study(entry, line).map_or(plain, Problems::from)),
        };
        if built.is_err() {
            self.file.broken.push(line.clone());
        }
        self.problems.keep(built)?
    }

    fn build<T>(&mut self, part: &Part, build: fn(&Part) -> Result<T>) -> Result<Option<T>> {
        let slips = part.within(Rule::slip).take(STUDIED);
        Problems(slips.map(|sign| formula::slip(&sign.span())).collect()).or(())?;
        if part.rule() != Rule::allow {
            return build(part).map(Some);
        }
        let mut parts = part.parts();
        self.waiting.push(Allow {
            span: part.span(),
            code: parts.need(Rule::shipped).span(),
            reason: parts.need(Rule::prose).prose(),
            covers: part.span().after(),
        });
        Ok(None)
    }

    /// Looks for what was meant by a line that does not parse.
    fn study(&mut self, entry: Rule, line: &Span) -> Option<Diagnostic> {
        if self.problems.0.len() >= STUDIED {
            return None;
        }
        // A misspelt `then` or `else` cuts a statement in two.
        if let Some(next) = self.peek(BlockKind::TopLevel)
            && !next.begins_with(expected::keywords())
            && !near(first_word(next.span.text()), JOINING).is_empty()
            && let Some(problem) = repair::diagnose(entry, &line.to(&next.span))
            && problem.fix.as_ref().is_some_and(|fix| fix.span.start == next.span.start)
        {
            self.file.segments.last_mut()?.span.end = next.span.end;
            self.file.broken.push(next.span);
            return Some(problem);
        }
        repair::diagnose(entry, line)
    }

    fn cover(&mut self, span: &Span) {
        let covering = self.waiting.drain(..).map(|allow| Allow { covers: span.clone(), ..allow });
        self.file.allows.extend(covering);
    }

    fn block(&mut self, statement: &mut Statement) {
        let block = match statement.kind {
            StatementKind::Table(_) => BlockKind::Table,
            StatementKind::Example(_) => BlockKind::Example,
            StatementKind::Action(_) => BlockKind::Action,
            StatementKind::Outcome(_) => BlockKind::Outcome,
            _ => return,
        };
        let heading = statement.span.clone();
        let first = self.peek(block);
        let opening = first.as_ref().filter(|first| first.opens());
        let has_clause = first.as_ref().is_some_and(|first| first.begins_with(&IN_OUTCOME));
        if let Some(brace) = opening {
            self.take(brace);
        } else if block == BlockKind::Outcome && !has_clause {
            return;
        } else {
            self.unbalanced(&heading, "`{` is missing after this line", &heading.after(), " {");
        }
        while let Some(next) = self.next_in(block) {
            if next.opens() {
                self.stray(&next.span);
                continue;
            }
            statement.span = heading.to(&next.span);
            if next.closes() {
                return;
            }
            self.inside(&mut statement.kind, &next);
        }
        if opening.is_some() {
            let end = statement.span.after();
            self.unbalanced(&heading, "this block has no closing `}`", &end, "\n}");
        }
    }

    /// Takes the next segment of a block, unless the block has ended without its `}`.
    fn next_in(&mut self, block: BlockKind) -> Option<Segment> {
        let next = self.peek(block).filter(|next| !self.left_block(next))?;
        self.take(&next);
        Some(next)
    }

    /// Whether `next` is a top-level statement that shows the block above it was never closed.
    fn left_block(&self, next: &Segment) -> bool {
        if !next.begins_with(&TOP_LEVEL) {
            return false;
        }
        let line = &next.span;
        let indented = line.source.line_of(line.start).1 < line.start;
        let opens_block = segment(&line.source, line.end, next.block).is_some_and(|s| s.opens());
        if (indented && !opens_block) || parse_line(Rule::top_level, line).is_err() {
            return false;
        }
        // An unindented block is still a block if a `}` comes before the next `{`.
        self.next_brace(line) != Some('}')
    }

    fn next_brace(&self, line: &Span) -> Option<char> {
        let text = line.source.text();
        if self.brace.get() <= line.end {
            let found = code(&text[line.end..]).find(|token| token.is_one_of(&["{", "}"]));
            self.brace.set(found.map_or(text.len(), |brace| line.end + brace.start));
        }
        text[self.brace.get()..].chars().next()
    }

    fn inside(&mut self, block: &mut StatementKind, segment: &Segment) {
        let line = &segment.span;
        let allow = segment.begins_with(&["allow"]);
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
        let in_block = |first: Segment| {
            let keywords = [&IN_ACTION[..], &IN_OUTCOME, &["caster"]].concat();
            first.span.text().starts_with(['{', '|']) || first.begins_with(&keywords)
        };
        if !self.peek(BlockKind::Unknown).is_some_and(in_block) {
            return;
        }
        while let Some(next) = self.next_in(BlockKind::Unknown).filter(|next| !next.closes()) {
            if !next.opens() {
                self.file.broken.push(next.span);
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
            let message = format!("this `{}` belongs to no block", brace.text());
            self.problems.push(
                Diagnostic::error(Code::UnbalancedBraces, message)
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
    for token in tokens::cut(line.text(), true) {
        let span = line.locate(token.text);
        let edge = token.kind == TokenKind::Sign;
        if !edge {
            cells.push(span);
        } else if after_edge {
            cells.push(span.slice(0..0));
        }
        after_edge = edge;
    }
    let ruled = line.text().chars().all(|c| is_dash(c) || c.is_whitespace() || "|:+=".contains(c));
    (!ruled).then(|| Row { span: line.clone(), cells })
}

/// Gives a header that was pasted with tabs its empty first cell. That looks like indentation, or is
/// left out below a heading over the headings.
fn restore_corner(rows: &mut [Row]) {
    let width = rows.last().map_or(0, |row| row.cells.len());
    let Some(at) = rows.iter().rposition(|row| row.cells.len() != width) else { return };
    let Row { span, cells } = &rows[at];
    if cells.len() < 2 || cells.len() + 1 != width || span.text().contains('|') {
        return;
    }
    let has_digit = |cell: &Span| cell.text().contains(char::is_numeric);
    let mut above = rows[..at].iter().filter(|row| row.cells.len() > 1).peekable();
    let lacks_corner = if above.peek().is_none() {
        span.source.text()[..span.start].ends_with('\t')
    } else {
        let is_heading = |row: &Row| {
            row.cells.len() < cells.len()
                && !row.cells.iter().any(has_digit)
                && row.cells[0].text() != cells[0].text()
        };
        above.all(is_heading) && has_digit(&cells[0]) == has_digit(&cells[1])
    };
    if lacks_corner {
        let corner = span.slice(0..0);
        rows[at].cells.insert(0, corner);
    }
}
