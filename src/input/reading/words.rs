//! The words of a phrase or a command: quotes, and numbers spelt out.

use crate::base::Span;
use crate::input::Datum;

const DOUBLE_QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];
/// The longest name that is looked for between single quotes.
const LONGEST_NAME: usize = 200;

const COUNTS: &str = "one two three four five six seven eight nine ten eleven twelve";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";

/// The words of `line`. A comma is a word, and so is a text in quotes, quotes included.
pub fn words(line: &Span) -> Vec<Span> {
    let is_gap = |c: char| c.is_whitespace() || c == '=' || c == ':';
    let mut words = Vec::new();
    let mut rest = line.text().trim_start_matches(is_gap);
    while !rest.is_empty() {
        let length = if rest.starts_with(DOUBLE_QUOTES) {
            quotation(rest).unwrap_or(rest.len())
        } else if let Some(length) = quotation(&rest[..rest.floor_char_boundary(LONGEST_NAME)]) {
            length
        } else {
            rest.find(|c| is_gap(c) || c == ',' || c == ';').unwrap_or(rest.len()).max(1)
        };
        words.push(line.locate(&rest[..length]));
        rest = rest[length..].trim_start_matches(is_gap);
    }
    words
}

pub fn is_quote(c: char) -> bool {
    DOUBLE_QUOTES.contains(&c) || SINGLE_QUOTES.contains(&c)
}

/// The length of the text in straight or curly quotes that begins `text`, if they are closed.
pub fn quotation(text: &str) -> Option<usize> {
    let is_double = text.starts_with(DOUBLE_QUOTES);
    let quotes: &[char] = if is_double { &DOUBLE_QUOTES } else { &SINGLE_QUOTES };
    text.strip_prefix(quotes)?;
    let mut ends = text.match_indices(quotes).skip(1).map(|(at, quote)| at + quote.len());
    // An apostrophe has a letter after it.
    ends.find(|&end| is_double || !text[end..].starts_with(char::is_alphabetic))
}

pub fn is_quoted(word: &Span) -> bool {
    word.text().starts_with(DOUBLE_QUOTES) || quotation(word.text()).is_some()
}

/// A word without its quotes, if it has any.
pub fn unquoted(word: &Span) -> Span {
    let is_single = word.text().starts_with(SINGLE_QUOTES) && is_quoted(word);
    let quotes: &[char] = if is_single { &SINGLE_QUOTES } else { &DOUBLE_QUOTES };
    word.locate(word.text().trim_matches(quotes))
}

pub fn is_comma(word: &Span) -> bool {
    matches!(word.text(), "," | ";")
}

/// Whether `word` is one of `these`, in any letter case.
pub fn is_any(word: &Span, these: &[&str]) -> bool {
    these.iter().any(|this| word.text().trim_end_matches('.').eq_ignore_ascii_case(this))
}

/// Whether a [`numeral`] is like `3rd` or `third`.
pub fn is_ordinal(number: &Span) -> bool {
    ["st", "nd", "rd", "th"].iter().any(|end| number.text().to_lowercase().ends_with(end))
}

/// The number in a word that is meant as one: `3`, `-1`, `4+1`, `3rd` or `three`.
pub fn numeral(word: &Span) -> Option<Datum> {
    let text = word.text();
    if text.trim_start_matches(['+', '-', '−', '–', '.']).starts_with(char::is_numeric) {
        let digits = text.trim_end_matches(char::is_alphabetic);
        let is_ordinal = is_any(&word.locate(&text[digits.len()..]), &["st", "nd", "rd", "th"]);
        return Some(word.locate(if is_ordinal { digits } else { text }).into());
    }
    let text = if is_any(word, &["dozen"]) { "twelve" } else { text };
    let place = |list: &str| list.split(' ').position(|known| known.eq_ignore_ascii_case(text));
    let number = place(COUNTS).or_else(|| place(ORDINALS))? + 1;
    Some(Datum::new(word.clone(), &number.to_string()))
}
