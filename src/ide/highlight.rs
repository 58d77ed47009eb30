//! The colours of a rule file.

use std::sync::Arc;

use serde::Serialize;

use crate::base::{Source, Span, limits};
use crate::syntax::lines::JOINING;
use crate::syntax::tokens::{self, is_one_of};
use crate::syntax::{FileToken, Rule, TokenKind, TokenRole, parse, sentence, stream};

/// Names that every rule set has, which read as keywords.
pub const CONSTANTS: [&str; 4] = ["original", "yes", "no", "none"];

/// A stretch of one line, to be shown in one colour.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
pub struct Highlight {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// What it is.
    pub class: HighlightClass,
}

/// What a stretch of a rule file is.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HighlightClass {
    /// A word of the language, or the first word of an example's command.
    Keyword,
    /// A name, or a stat such as `undead.hd`.
    Name,
    /// Exactly one number, such as `3`, `0.5` or `½`, so another can take its place. It includes
    /// a sign of its own, as in `max(-1, x)` or the cell `+2`. The fraction `1/2` is two numbers.
    Number,
    /// Dice with their numbers, such as `2d20kh1`.
    Dice,
    /// Text with its quotes.
    Text,
    /// A comment with its `#`.
    Comment,
    /// A sign such as `+`, `<=` or `=`.
    Operator,
    /// A bracket, a brace, a comma, a colon, or a table's pipes and dashes.
    Punctuation,
    /// A table's cell that is not a plain number.
    Cell,
}

/// All of a file but its blanks and the `;` between statements, in order and with no overlap.
/// A file over the size limit has no colours.
pub fn highlight(source: &Arc<Source>) -> Vec<Highlight> {
    use HighlightClass::{Dice, Number, Punctuation};
    let mut found: Vec<Highlight> = Vec::new();
    if source.text().len() > limits::RULE_FILE_BYTES {
        return found;
    }
    let mut after_sign = false;
    for token in stream::of(&parse(source).0) {
        let Span { start, end, .. } = token.span;
        let class = match token.role {
            TokenRole::Parsed(_, Rule::wording) => {
                found.extend(wording(&token.span));
                continue;
            }
            TokenRole::Parsed(rule, around) => parsed(&token, rule, around),
            TokenRole::Plain(kind) => plain(
                kind,
                token.span.text(),
                token.begins || is_one_of(token.span.text(), &JOINING),
            ),
            TokenRole::Comment => HighlightClass::Comment,
            TokenRole::Open | TokenRole::Close | TokenRole::Ruler => Punctuation,
            TokenRole::Row(_) => {
                found.extend(cells(&token.span));
                continue;
            }
        };
        let joins = |last: &Highlight| match class {
            Dice => matches!(last.class, Number | Dice),
            Number => after_sign,
            _ => false,
        };
        match found.last_mut().filter(|last| last.end == start && joins(last)) {
            Some(last) => *last = Highlight { end, class, ..*last },
            None => found.push(Highlight { start, end, class }),
        }
        after_sign = matches!(token.role, TokenRole::Parsed(Rule::negative | Rule::positive, _));
    }
    found
}

fn parsed(token: &FileToken, rule: Rule, around: Rule) -> HighlightClass {
    let text = token.span.text();
    match (rule, around) {
        (Rule::name | Rule::offered | Rule::field | Rule::axis_name | Rule::shipped, _) => {
            plain(TokenKind::Word, text, false)
        }
        (Rule::die | Rule::explodes, _)
        | (_, Rule::die | Rule::keep | Rule::reroll | Rule::count) => HighlightClass::Dice,
        _ => plain(tokens::tokens(text).next().map_or(TokenKind::Sign, |t| t.kind), text, true),
    }
}

/// The class of a token by its letters. `keyword` says what it is if it is a word.
fn plain(kind: TokenKind, text: &str, keyword: bool) -> HighlightClass {
    match kind {
        TokenKind::Word if keyword || is_one_of(text, &CONSTANTS) => HighlightClass::Keyword,
        TokenKind::Word => HighlightClass::Name,
        TokenKind::Number => HighlightClass::Number,
        TokenKind::Dice => HighlightClass::Dice,
        TokenKind::Text | TokenKind::OpenText => HighlightClass::Text,
        TokenKind::Comment => HighlightClass::Comment,
        TokenKind::Sign if "()[],:;.|".contains(text) => HighlightClass::Punctuation,
        TokenKind::Sign => HighlightClass::Operator,
        TokenKind::Cell if is_number(text) => HighlightClass::Number,
        TokenKind::Cell => HighlightClass::Cell,
    }
}

/// A step's text, with the formulas in its braces.
fn wording(text: &Span) -> Vec<Highlight> {
    let words = |start, end| Highlight { start, end, class: HighlightClass::Text };
    let mut found = Vec::new();
    let mut done = text.start;
    for inside in sentence::braced(text.text()).map(|inside| text.locate(inside)) {
        found.push(words(done, inside.start));
        found.extend(tokens::tokens(inside.text()).map(|token| Highlight {
            start: inside.start + token.start,
            end: inside.start + token.end(),
            class: plain(token.kind, token.text, is_one_of(token.text, &JOINING)),
        }));
        done = inside.end;
    }
    found.push(words(done, text.end));
    found
}

fn cells(row: &Span) -> impl Iterator<Item = Highlight> {
    tokens::cut(row.text(), true).map(|token| Highlight {
        start: row.start + token.start,
        end: row.start + token.end(),
        class: plain(token.kind, token.text, false),
    })
}

fn is_number(cell: &str) -> bool {
    let unsigned = cell.strip_prefix(['+', '-']).unwrap_or(cell);
    let first = tokens::tokens(unsigned).next();
    first.is_some_and(|token| token.kind == TokenKind::Number && token.text == unsigned)
}
