//! Cuts a file into statements before any is parsed, so that one mistake spoils one statement.

use std::sync::Arc;

use super::tokens::{self, Token, first_word, is_letter, is_one_of};
use super::{Rule, TokenKind};
use crate::base::{Source, Span, is_dash};

/// Words that can begin a statement at the top level.
pub const TOP_LEVEL: [&str; 20] = [
    "ruleset", "about", "credit", "extends", "use", "bestiary", "card", "let", "roll", "budget",
    "choice", "stat", "unit", "outcome", "table", "action", "example", "change", "remove", "allow",
];
/// Words that begin a statement only inside an action.
pub const IN_ACTION: [&str; 9] =
    ["targets", "pick", "order", "rule", "always", "require", "otherwise", "afterwards", "step"];
/// Words that begin a statement only inside an outcome.
pub const IN_OUTCOME: [&str; 7] =
    ["lasts", "broken", "remembers", "ends", "final", "no", "success"];
/// Words that join two parts of a statement, and so carry it over the end of a line.
pub const JOINING: [&str; 18] = [
    "if", "then", "else", "and", "or", "not", "is", "when", "where", "among", "from", "to", "by",
    "for", "once", "default", "also", "spend",
];

/// Of those that begin a statement, the words that can also carry on an unfinished one.
const ALSO_WITHIN: [&str; 6] = ["unit", "step", "pick", "always", "no", "success"];

/// What kind of block a part of a file lies in.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BlockKind {
    TopLevel,
    Action,
    Outcome,
    Table,
    Example,
    /// Its heading could not be read.
    Unknown,
}

/// A brace, or a statement, row or command without the comments around it.
#[derive(Clone, Debug)]
pub struct Segment {
    pub span: Span,
    pub block: BlockKind,
}

impl Segment {
    pub fn opens(&self) -> bool {
        self.span.text() == "{"
    }

    pub fn closes(&self) -> bool {
        self.span.text() == "}"
    }

    pub fn begins_with(&self, keywords: &[&str]) -> bool {
        is_one_of(first_word(self.span.text()), keywords)
    }

    /// The rule of the grammar that reads it. Rows and commands have none.
    pub fn entry(&self) -> Option<Rule> {
        match self.block {
            BlockKind::TopLevel => Some(Rule::top_level),
            BlockKind::Action => Some(Rule::in_action),
            BlockKind::Outcome => Some(Rule::in_outcome),
            BlockKind::Table => self.begins_with(&["allow"]).then_some(Rule::in_outcome),
            BlockKind::Example | BlockKind::Unknown => None,
        }
    }
}

/// The first segment after the offset `from`, where the text lies in `block`.
pub fn segment(source: &Arc<Source>, from: usize, block: BlockKind) -> Option<Segment> {
    let text = &source.text()[from..];
    // Under a heading that cannot be read, a line may be a row, or have braces in its quotes.
    let is_worded =
        |first: Token| first.text.starts_with(['"', '“']) || first.is_one_of(&IN_ACTION);
    let rows = match block {
        BlockKind::Unknown => !tokens::code(text).next().is_some_and(is_worded),
        _ => block == BlockKind::Table,
    };
    let one_line = matches!(block, BlockKind::Table | BlockKind::Example | BlockKind::Unknown);
    let mut code = tokens::cut(text, rows).filter(|token| token.kind != TokenKind::Comment);
    let first = code.find(|token| token.text != ";")?;
    let mut last = first;
    if !first.is_one_of(&["{", "}"]) {
        for token in code.take_while(|token| !token.is_one_of(&["{", "}", ";"])) {
            let new_line = text[last.end()..token.start].contains('\n');
            if new_line && (one_line || !continues(last, &text[token.start..])) {
                break;
            }
            last = token;
        }
    }
    Some(Segment { span: Span::new(source, from + first.start..from + last.end()), block })
}

/// Whether the text `ahead` carries on the statement whose line ended with `last`.
fn continues(last: Token, ahead: &str) -> bool {
    let sign = |c: char| is_dash(c) || "+*/×÷<>≤≥=,:".contains(c);
    let unfinished = match last.kind {
        TokenKind::Sign => last.text.ends_with(|c| sign(c) || "([".contains(c)),
        _ => last.is_one_of(&JOINING) && !last.is_one_of(&["once"]),
    };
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
    keyword
        && !as_name
        && !is_one_of(word, &ALSO_WITHIN)
        && rest.starts_with(|c| is_letter(c) || "\"“".contains(c))
}
