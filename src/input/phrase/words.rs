//! The words of a phrase or a command.

use crate::base::number::Number;
use crate::base::source::Span;
use crate::input::roster::Token;

const DOUBLE_QUOTES: [char; 3] = ['"', '“', '”'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

const COUNTS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];
const PLACES: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// The words of `line`. A comma is a word, and so is a text in quotes, quotes included.
pub fn words(line: &Span) -> Vec<Span> {
    let gap = |c: char| c.is_whitespace() || c == '=' || c == ':';
    let mut words = Vec::new();
    let mut rest = line.text().trim_start_matches(gap);
    while !rest.is_empty() {
        let length = quoted_length(rest).unwrap_or_else(|| {
            rest.find(|c| gap(c) || c == ',' || c == ';').unwrap_or(rest.len()).max(1)
        });
        words.push(line.locate(&rest[..length]));
        rest = rest[length..].trim_start_matches(gap);
    }
    words
}

/// The length of the text in quotes that begins `text`.
fn quoted_length(text: &str) -> Option<usize> {
    let mut signs = text.char_indices().map(|(at, c)| (at + c.len_utf8(), c));
    let (_, first) = signs.next()?;
    if DOUBLE_QUOTES.contains(&first) {
        return Some(signs.find(|(_, c)| DOUBLE_QUOTES.contains(c)).map_or(text.len(), |s| s.0));
    }
    // An apostrophe has a letter after it, and no name runs on for long.
    let closes = |&(end, c): &(usize, char)| {
        SINGLE_QUOTES.contains(&c) && !text[end..].starts_with(char::is_alphabetic)
    };
    SINGLE_QUOTES.contains(&first).then(|| Some(signs.take(100).find(closes)?.0))?
}

pub fn is_comma(word: &Span) -> bool {
    matches!(word.text(), "," | ";")
}

pub fn is_quoted(word: &Span) -> bool {
    quoted_length(word.text()).is_some()
}

/// A word without its quotes, if it has any.
pub fn unquoted(word: &Span) -> Span {
    let single = word.text().starts_with(SINGLE_QUOTES) && is_quoted(word);
    word.locate(word.text().trim_matches(if single { SINGLE_QUOTES } else { DOUBLE_QUOTES }))
}

/// Whether `word` is one of `these`, in any letter case.
pub fn is_any(word: &Span, these: &[&str]) -> bool {
    these.iter().any(|this| word.text().trim_end_matches('.').eq_ignore_ascii_case(this))
}

/// The number in a word that is meant as one: `3`, `-1`, `4+1`, `3rd` or `three`.
pub fn numeral(word: &Span) -> Option<Token> {
    let text = word.text();
    if text.trim_start_matches(['+', '-', '−', '–', '.']).starts_with(char::is_numeric) {
        let digits = text.trim_end_matches(char::is_alphabetic);
        let ordinal = is_any(&word.locate(&text[digits.len()..]), &["st", "nd", "rd", "th"]);
        return Some(word.locate(if ordinal { digits } else { text }).into());
    }
    let place = |words: &[&str]| words.iter().position(|known| known.eq_ignore_ascii_case(text));
    let index = place(&COUNTS).or(place(&PLACES)).or(is_any(word, &["dozen"]).then_some(11))?;
    Some(Token::new(word.clone(), &(index + 1).to_string()))
}

/// Takes the brackets off `word`, and parts a number from a name that `is_known`, as in `2HD`,
/// `3rd-level` and `cha12`.
pub fn parted(word: &Span, is_known: impl Fn(&str) -> bool) -> Vec<Span> {
    let text = word.text().trim_start_matches('(').trim_end_matches(')');
    // A stat block's `12 (+1)` is 12.
    let inner = word.text().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    if inner.is_some_and(|inner| {
        inner.starts_with(['+', '-', '−', '–']) && Number::parse(inner).is_some()
    }) {
        return Vec::new();
    }
    if let Some((count, kind)) =
        text.split_once('×').filter(|(a, b)| Number::parse(a).is_some() && !b.is_empty())
    {
        return vec![word.locate(count), word.locate(kind)];
    }
    let hyphen = |text| word.locate(str::trim_end_matches(text, '-'));
    let halves = |at: usize| (hyphen(&text[..at]), word.locate(&text[at..]));
    let parts = |(first, second): &(Span, Span)| {
        (numeral(first).is_some() && is_known(second.text()))
            || (numeral(second).is_some() && is_known(first.text()))
    };
    // A name can begin or end only where letters do.
    let letter = |c: char| c.is_alphabetic() || "_'’′×@".contains(c);
    let mut edges = text.char_indices().skip(1).take(30).filter(|&(at, c)| {
        text[..at].ends_with(letter) != letter(c) && c != '-'
            || (text[..at].ends_with('-') && c.is_numeric())
    });
    match edges.find_map(|(at, _)| Some(halves(at)).filter(parts)) {
        _ if is_quoted(word) => vec![word.clone()],
        Some((first, second)) if !is_known(text) => vec![first, second],
        _ if text.is_empty() => Vec::new(),
        _ => vec![word.locate(text)],
    }
}
