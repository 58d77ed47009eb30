//! Every token of a file, comments included, with the part that it plays there.
//!
//! Few keywords are reserved, so a statement that parses is cut as the grammar cut it.

use super::ast::{File, Row, StatementKind};
use super::lines::Segment;
use super::parts::{Part, parse_line};
use super::tokens::{code, tokens};
use super::{BlockKind, Rule, TokenKind};
use crate::base::Span;

/// The rules of the grammar that match several words as one.
const SEVERAL_WORDS: [Rule; 9] = [
    Rule::differs,
    Rule::keep_highest,
    Rule::keep_lowest,
    Rule::drop_highest,
    Rule::drop_lowest,
    Rule::or_less,
    Rule::or_more,
    Rule::move_closer,
    Rule::no_longer,
];

/// A token in its place in a file.
pub struct FileToken {
    pub span: Span,
    pub role: TokenRole,
    /// Whether it is the first of a statement, or a comment between two statements.
    pub begins: bool,
    /// How many line ends lie between it and the token before.
    pub breaks: usize,
}

/// The part that a token plays.
#[derive(Clone, PartialEq, Eq)]
pub enum TokenRole {
    /// A word or sign: the rule of the grammar that matched it, and the rule around that one.
    Parsed(Rule, Rule),
    /// Part of an example's command, or of a statement that does not parse.
    Plain(TokenKind),
    /// A table's row of cells.
    Row(Vec<String>),
    /// The dashes under a table's header.
    Ruler,
    Open,
    Close,
    Comment,
}

/// The tokens of a file, in order.
pub fn of(file: &File) -> Vec<FileToken> {
    let tables = file.statements.iter().flat_map(|statement| match &statement.kind {
        StatementKind::Table(table) => &table.rows[..],
        _ => &[],
    });
    let mut stream = TokenStream { rows: tables.collect(), list: Vec::new(), at: 0, begins: true };
    for segment in &file.segments {
        stream.segment(segment);
        stream.begins = true;
    }
    stream.comments_before(&Span::whole(&file.source).after());
    stream.list
}

/// The tokens so far.
struct TokenStream<'a> {
    /// The rows of every table, in order.
    rows: Vec<&'a Row>,
    list: Vec<FileToken>,
    /// Where the last token ended.
    at: usize,
    begins: bool,
}

impl TokenStream<'_> {
    fn segment(&mut self, segment: &Segment) {
        let line = &segment.span;
        if segment.opens() {
            self.push(line.clone(), TokenRole::Open);
        } else if segment.closes() {
            self.push(line.clone(), TokenRole::Close);
        } else if let Some(entry) = segment.entry()
            && let Ok(parts) = parse_line(entry, line)
        {
            for part in parts.filter(|part| part.rule() != Rule::EOI) {
                self.part(&part, entry);
            }
        } else if segment.block == BlockKind::Table {
            self.push(line.clone(), self.row(line));
        } else {
            for token in code(line.text()) {
                self.push(line.locate(token.text), TokenRole::Plain(token.kind));
            }
        }
    }

    fn row(&self, line: &Span) -> TokenRole {
        let Ok(at) = self.rows.binary_search_by_key(&line.start, |row| row.span.start) else {
            return TokenRole::Ruler;
        };
        TokenRole::Row(self.rows[at].cells.iter().map(|cell| cell.text().to_owned()).collect())
    }

    fn part(&mut self, part: &Part, around: Rule) {
        let rule = part.rule();
        let span = part.span();
        let role = TokenRole::Parsed(rule, around);
        match (rule, part.parts().next()) {
            // The likes of `is not` can have anything blank between their words.
            _ if SEVERAL_WORDS.contains(&rule) => {
                for word in code(span.text()) {
                    self.push(span.locate(word.text), role.clone());
                }
            }
            (Rule::field, _) | (_, None) => self.push(span, role),
            (_, Some(first)) => {
                if rule == Rule::die {
                    self.push(span.slice(0..first.span().start - span.start), role);
                }
                part.parts().for_each(|inner| self.part(&inner, rule));
            }
        }
    }

    fn push(&mut self, span: Span, role: TokenRole) {
        self.comments_before(&span);
        self.add(span, role);
        self.begins = false;
    }

    fn comments_before(&mut self, next: &Span) {
        let gap = Span::new(&next.source, self.at..next.start);
        for comment in tokens(gap.text()).filter(|token| token.kind == TokenKind::Comment) {
            self.add(gap.locate(comment.text), TokenRole::Comment);
        }
    }

    fn add(&mut self, span: Span, role: TokenRole) {
        let breaks = Span::new(&span.source, self.at..span.start).text().matches('\n').count();
        self.at = span.end;
        self.list.push(FileToken { span, role, begins: self.begins, breaks });
    }
}
