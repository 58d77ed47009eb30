//! All that a file says, comments included, without the blanks in between.

use std::sync::Arc;

use crate::base::diagnostic::{Problems, Result};
use crate::base::source::{Source, Span};
use crate::syntax::ast::{Row, StatementKind};
use crate::syntax::lines::{Layout, Line, Lines, first_word, is_letter};
use crate::syntax::parts::{Part, parse_line};
use crate::syntax::{Rule, parse};

pub struct Token {
    pub span: Span,
    pub kind: Kind,
    /// Whether it is the first of a statement, or a comment between two statements.
    pub begins: bool,
    /// How many line ends lie between it and the token before.
    pub breaks: usize,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    /// A word or sign: the rule of the grammar that matched it, and the rule around that one.
    Word(Rule, Rule),
    /// A table's row of cells.
    Row(Vec<String>),
    /// The dashes under a table's header.
    Ruler,
    Open,
    Close,
    Comment,
}

impl Token {
    pub fn says_the_same(&self, other: &Self) -> bool {
        let redrawn = matches!(self.kind, Kind::Row(_) | Kind::Ruler);
        (&self.kind, self.begins) == (&other.kind, other.begins)
            && (redrawn || self.span.text() == other.span.text())
    }
}

/// The tokens of a file, or its syntax errors.
pub fn read(source: &Arc<Source>) -> Result<Vec<Token>> {
    let (file, problems) = parse(source);
    Problems(problems).or(())?;
    let mut tokens = Tokens { list: Vec::new(), at: 0, begins: true };
    let (mut lines, mut block) = (Lines::new(source), None);
    while let Some(line) = lines.next(layout(block)) {
        tokens.begins = true;
        match (line, block) {
            (Line::Open(brace), _) => {
                let at = file.statements.partition_point(|found| found.span.end <= brace.start);
                block = file.statements.get(at).map(|statement| &statement.kind);
                tokens.push(brace, Kind::Open);
            }
            (Line::Close(brace), _) => {
                block = None;
                tokens.push(brace, Kind::Close);
            }
            (Line::Text(line), None) => tokens.statement(Rule::top_level, &line)?,
            (Line::Text(line), Some(StatementKind::Example(_))) => tokens.command(&line),
            (Line::Text(line), Some(StatementKind::Action(_))) => {
                tokens.statement(Rule::in_action, &line)?;
            }
            (Line::Text(line), Some(StatementKind::Table(table)))
                if !first_word(line.text()).eq_ignore_ascii_case("allow") =>
            {
                tokens.row(&line, &table.rows)?;
            }
            (Line::Text(line), _) => tokens.statement(Rule::in_outcome, &line)?,
        }
    }
    tokens.begins = true;
    tokens.comments_before(&Span::whole(source).after());
    Ok(tokens.list)
}

fn layout(block: Option<&StatementKind>) -> Layout {
    match block {
        Some(StatementKind::Table(_)) => Layout::Rows,
        Some(StatementKind::Example(_)) => Layout::Commands,
        _ => Layout::Statements,
    }
}

struct Tokens {
    list: Vec<Token>,
    /// Where the last token ended.
    at: usize,
    begins: bool,
}

impl Tokens {
    fn push(&mut self, span: Span, kind: Kind) {
        let breaks = self.comments_before(&span);
        self.at = span.end;
        self.list.push(Token { span, kind, begins: std::mem::take(&mut self.begins), breaks });
    }

    /// Adds the comments up to `next`, and counts the line ends after the last of them.
    fn comments_before(&mut self, next: &Span) -> usize {
        let gap = Span::new(&next.source, self.at..next.start);
        let mut breaks = 0;
        for line in gap.text().split('\n') {
            if let Some(at) = line.find('#') {
                let span = gap.locate(line[at..].trim_end());
                self.list.push(Token { span, kind: Kind::Comment, begins: self.begins, breaks });
                breaks = 0;
            }
            breaks += 1;
        }
        breaks - 1
    }

    fn statement(&mut self, entry: Rule, line: &Span) -> Result<()> {
        for part in parse_line(entry, line)?.filter(|part| part.rule() != Rule::EOI) {
            self.part(&part, entry);
        }
        Ok(())
    }

    fn part(&mut self, part: &Part, around: Rule) {
        let (rule, span) = (part.rule(), part.span());
        let kind = Kind::Word(rule, around);
        match (rule, part.parts().next()) {
            // `is not` and `keep highest` can have anything blank between their words.
            (Rule::differs | Rule::keep_highest | Rule::keep_lowest, _) => {
                let lines = span.text().lines().flat_map(|line| line.split('#').take(1));
                for word in lines.flat_map(str::split_whitespace) {
                    self.push(span.locate(word), kind.clone());
                }
            }
            (Rule::field, _) | (_, None) => self.push(span, kind),
            (_, Some(first)) => {
                if rule == Rule::die {
                    self.push(span.slice(0..first.span().start - span.start), kind);
                }
                part.parts().for_each(|inner| self.part(&inner, rule));
            }
        }
    }

    /// A line of an example, whose words are read only when it runs.
    fn command(&mut self, line: &Span) {
        let mut rest = line.text();
        while !rest.is_empty() {
            let comma = rest.starts_with(',');
            let (word, after) = rest.split_at(if comma { 1 } else { word_length(rest) });
            let rule = if comma { Rule::comma } else { Rule::name };
            self.push(line.locate(word), Kind::Word(rule, Rule::example));
            rest = after.trim_start();
        }
    }

    fn row(&mut self, line: &Span, rows: &[Row]) -> Result<()> {
        // A comment that touches a `|` is still on the line.
        let last = parse_line(Rule::table_row, line)?.every(&[Rule::cell, Rule::cell_edge]).last();
        let span = last.map_or_else(|| line.clone(), |last| line.to(&last.span()));
        let kind = match rows.binary_search_by_key(&line.start, |row| row.span.start) {
            Ok(at) => Kind::Row(rows[at].cells.iter().map(|cell| cell.text().into()).collect()),
            Err(_) => Kind::Ruler,
        };
        self.push(span, kind);
        Ok(())
    }
}

/// The bytes before the first blank or comma that is not in quotes.
fn word_length(text: &str) -> usize {
    let (mut quoted, mut previous) = (false, ' ');
    for (at, c) in text.char_indices() {
        if !quoted && (c.is_whitespace() || c == ',') {
            return at;
        }
        if matches!(c, '"' | '“' | '”') {
            quoted = !quoted && !is_letter(previous);
        }
        previous = c;
    }
    text.len()
}
