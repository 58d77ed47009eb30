//! Cuts a file into statements before any is parsed, so that one mistake spoils one statement.

use std::sync::Arc;

use crate::base::source::{Source, Span};
use crate::base::text::is_dash;

/// Words that can begin a statement at the top level.
pub const TOP_LEVEL: [&str; 19] = [
    "ruleset", "about", "credit", "extends", "use", "bestiary", "card", "let", "roll", "budget",
    "choice", "stat", "outcome", "table", "action", "example", "change", "remove", "allow",
];
/// Words that begin a statement only inside an action.
pub const IN_ACTION: [&str; 6] = ["targets", "order", "rule", "require", "otherwise", "afterwards"];
/// Words that begin a statement only inside an outcome.
pub const IN_OUTCOME: [&str; 5] = ["lasts", "broken", "remembers", "ends", "final"];
/// Words that join two parts of a statement, and so carry it over the end of a line.
pub const JOINING: [&str; 18] = [
    "if", "then", "else", "and", "or", "not", "is", "when", "where", "among", "from", "to", "by",
    "for", "once", "default", "also", "spend",
];

pub enum Line {
    /// A statement, without comments around it.
    Text(Span),
    Open(Span),
    Close(Span),
}

/// How the text ahead is laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Statements, which may run over several lines.
    Statements,
    /// One command a line, as in an example.
    Commands,
    /// One table row a line, where `;` and quotes are plain text and `D#` is a code.
    Rows,
}

#[derive(Clone)]
pub struct Lines<'a> {
    source: &'a Arc<Source>,
    at: usize,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        Self { source, at: 0 }
    }

    pub fn next(&mut self, layout: Layout) -> Option<Line> {
        let text = self.source.text();
        let start = skip_blanks(text, self.at, true);
        let sign = Span::new(self.source, start..start + 1);
        self.at = sign.end;
        match text[start..].chars().next()? {
            '{' => return Some(Line::Open(sign)),
            '}' => return Some(Line::Close(sign)),
            _ => {}
        }
        let mut piece = start;
        loop {
            self.at = end_of_line(text, piece, layout);
            let next = skip_blanks(text, self.at, false);
            let ahead = &text[next..];
            let stops = ahead.is_empty() || ahead.starts_with(['{', '}', ';']);
            if layout != Layout::Statements || stops || !continues(&text[piece..self.at], ahead) {
                return Some(Line::Text(Span::new(self.source, start..self.at).trimmed()));
            }
            piece = next;
        }
    }

    pub fn peek(&self, layout: Layout) -> Option<Line> {
        self.clone().next(layout)
    }
}

/// The offset of the next character that is neither blank nor in a comment.
fn skip_blanks(text: &str, from: usize, semicolons: bool) -> usize {
    let mut rest = &text[from..];
    loop {
        rest = rest.trim_start_matches(|c: char| {
            c.is_whitespace() || c == '\u{200b}' || (semicolons && c == ';')
        });
        if !rest.starts_with('#') {
            return text.len() - rest.len();
        }
        rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
    }
}

/// Where the line at `from` stops: at its end, a comment, a brace or a semicolon.
fn end_of_line(text: &str, from: usize, layout: Layout) -> usize {
    let rows = layout == Layout::Rows;
    let mut quote = None;
    let mut previous = ' ';
    for (at, c) in text[from..].char_indices() {
        match (c, quote) {
            ('\n', _) | ('{' | '}', None) => return from + at,
            (';', None) if !rows => return from + at,
            ('#', None) if !rows || previous.is_whitespace() => return from + at,
            ('"' | '“' | '”', None) if !rows => quote = Some(c),
            ('"', Some(_)) | ('”', Some('“' | '”')) => quote = None,
            _ => {}
        }
        previous = c;
    }
    text.len()
}

/// Whether the text `ahead` carries on the statement whose last line so far is `line`.
fn continues(line: &str, ahead: &str) -> bool {
    let sign = |c: char| is_dash(c) || "+*/×÷<>≤≥=,:".contains(c);
    let line = line.trim_end();
    let last = line.rsplit(|c| !is_letter(c)).next().unwrap_or("");
    let unfinished = line.ends_with(|c| sign(c) || "([".contains(c))
        || (is_one_of(last, &JOINING) && !last.eq_ignore_ascii_case("once"));
    let carries_on = ahead.starts_with(|c| sign(c) || ")]\"“".contains(c))
        || is_one_of(first_word(ahead), &JOINING);
    carries_on || (unfinished && !begins_statement(ahead))
}

/// Whether `text` opens with a statement's keyword that is not being used as a name.
fn begins_statement(text: &str) -> bool {
    let word = first_word(text);
    let rest = text[word.len()..].trim_start_matches([' ', '\t']);
    let keyword = [&TOP_LEVEL[..], &IN_ACTION, &IN_OUTCOME].iter().any(|set| is_one_of(word, set));
    let as_name = is_one_of(first_word(rest), &["is", "and", "or", "then", "else"]);
    keyword && !as_name && rest.starts_with(|c| is_letter(c) || "\"“".contains(c))
}

pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn first_word(text: &str) -> &str {
    &text[..text.find(|c| !is_letter(c)).unwrap_or(text.len())]
}

pub fn is_one_of(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}
