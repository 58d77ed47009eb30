//! Cuts text into words, numbers, quotes, comments and signs. Any text will do, however broken.
//!
//! Apart from the grammar, only this module knows where a quote or a comment begins and ends.

mod markup;

pub use markup::as_shown;

/// The marks that open text in quotes.
pub const QUOTES: [char; 3] = ['"', '“', '”'];

/// What a token is, going by its letters alone.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TokenKind {
    /// A keyword or a name. `undead.hd` is two words and a sign.
    Word,
    /// `3`, `0.5` or `½`, with no sign.
    Number,
    /// `2d6`, `d%` or `2d20kh1`.
    Dice,
    /// Text with its quotes.
    Text,
    /// Text with no closing quote, which runs to the end of its line.
    OpenText,
    Comment,
    Sign,
    /// A cell in a table's row.
    Cell,
}

/// A stretch of text with no blank at either end.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Its offset in the text that was cut.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is one of these words or signs, in any letter case.
    pub fn is_one_of(&self, spellings: &[&str]) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Sign) && is_one_of(self.text, spellings)
    }
}

/// The tokens of statements, formulas or commands.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    cut(text, false)
}

/// As [`tokens`], without the comments.
pub fn code(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| token.kind != TokenKind::Comment)
}

/// As [`tokens`], or if `rows` as a table's rows, where `;` and quotes are plain and `D#` is a
/// cell.
pub fn cut(text: &str, rows: bool) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{200b}');
        let (kind, length) = match rest.chars().next()? {
            '#' => (TokenKind::Comment, run(rest, |c| c != '\n')),
            '{' | '|' if rows && is_wiki_brace(rest) => (TokenKind::Cell, 2),
            '{' | '}' | '|' => (TokenKind::Sign, 1),
            _ if rows => (TokenKind::Cell, cell(rest)),
            first => in_statement(first, rest),
        };
        let token = Token { kind, text: rest[..length].trim_end(), start: text.len() - rest.len() };
        rest = &rest[length..];
        Some(token)
    })
}

/// The kind and length of the token that `text` begins with.
fn in_statement(first: char, text: &str) -> (TokenKind, usize) {
    if QUOTES.contains(&first) {
        return quoted(first, text);
    }
    if let Some(length) = dice(text) {
        return (TokenKind::Dice, length);
    }
    match number(text) {
        0 if is_letter(first) => (TokenKind::Word, first_word(text).len()),
        0 if "<>=!".contains(first) && text[1..].starts_with('=') => (TokenKind::Sign, 2),
        0 => (TokenKind::Sign, first.len_utf8()),
        length => (TokenKind::Number, length),
    }
}

fn quoted(opening: char, text: &str) -> (TokenKind, usize) {
    for (at, c) in text.char_indices().skip(1) {
        if c == '\n' {
            return (TokenKind::OpenText, at);
        }
        if c == '"' || (c == '”' && opening != '"') {
            return (TokenKind::Text, at + c.len_utf8());
        }
    }
    (TokenKind::OpenText, text.len())
}

fn dice(text: &str) -> Option<usize> {
    let sides = text[digits(text)..].strip_prefix(['d', 'D'])?;
    let before = text.len() - sides.len();
    if sides.starts_with('%') {
        return Some(before + 1);
    }
    let word = first_word(sides);
    let keep = &word[digits(word)..];
    let is_dice = digits(word) > 0 && (keep.is_empty() || keep.starts_with(['k', 'K']));
    is_dice.then_some(before + word.len())
}

fn number(text: &str) -> usize {
    let whole = run(text, char::is_numeric);
    match text[whole..].strip_prefix('.').map_or(0, digits) {
        0 => whole,
        places => whole + 1 + places,
    }
}

/// Whether `text` begins with the `{|` or the `|}` around a wiki's table, inside a table's braces.
fn is_wiki_brace(text: &str) -> bool {
    let is_inner_end =
        text.strip_prefix("|}").is_some_and(|rest| rest.trim_start().starts_with('}'));
    text.starts_with("{|") || is_inner_end
}

fn cell(text: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| {
        "\n\t|{}".contains(c) || (c == '#' && text[..at].ends_with(char::is_whitespace))
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn digits(text: &str) -> usize {
    run(text, |c| c.is_ascii_digit())
}

/// How many bytes at the start of `text` are characters that `fit`.
fn run(text: &str, fit: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(fit).len()
}

pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn first_word(text: &str) -> &str {
    &text[..run(text, is_letter)]
}

pub fn is_one_of(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}
