//! The headings of a table's rows and columns, read as they are printed.

use std::collections::BTreeSet;
use std::ops::{Bound, RangeBounds};

use crate::base::{Code, Diagnostic, Number, Result, Span, Value, Word, as_typed, limits};

pub type Range = (Bound<Number>, Bound<Number>);

/// A heading such as `Clr 1`, `3-4 HD`, `2*` or `Skeleton (1 HD)`. Any of its parts matches.
#[derive(Clone, Debug)]
pub struct Key {
    pub span: Span,
    pub ranges: Vec<Range>,
    pub names: Vec<Word>,
}

/// Words around a number, and the sign that they stand for.
const WORDINGS: [(&str, &[&str]); 6] = [
    ("<=", &[" or less", " or lower", " or fewer", " or below", " or under", " and below"]),
    (">=", &[" or more", " or higher", " or greater", " or above", " and above", " and up", "+"]),
    ("<=", &["up to ", "≤"]),
    (">=", &["≥"]),
    ("<", &["less than ", "under ", "below "]),
    (">", &["more than ", "over ", "above "]),
];

fn wordings() -> impl Iterator<Item = (&'static str, &'static str)> {
    WORDINGS.into_iter().flat_map(|(sign, all)| all.iter().map(move |&words| (words, sign)))
}

impl Key {
    pub fn parse(span: &Span) -> Result<Self> {
        let text = as_typed(span.text()).to_lowercase();
        let text =
            text.strip_prefix("**").and_then(|bold| bold.strip_suffix("**")).unwrap_or(&text);
        if let Some(problem) = date(text, span) {
            return Err(problem.into());
        }
        let mut key = Self { span: span.clone(), ranges: Vec::new(), names: Vec::new() };
        for piece in text.split([',', '(', ')']).map(str::trim).filter(|piece| !piece.is_empty()) {
            let worded =
                wordings().any(|(words, _)| words.starts_with(' ') && piece.contains(words));
            for piece in piece.splitn(if worded { 1 } else { usize::MAX }, " or ") {
                key.add(piece);
            }
        }
        let backwards =
            |range: &Range| matches!(range, (Bound::Included(a), Bound::Included(b)) if a > b);
        let written = span.text();
        let problem = if key.ranges.len() + key.names.len() > limits::PARTS {
            let message = format!("a heading can list at most {} things", limits::PARTS);
            Diagnostic::error(Code::TooLarge, message).help("use a range such as `3-9`")
        } else if key.ranges.is_empty() && has_two_numbers(text) {
            Diagnostic::error(Code::BadKey, format!("`{written}` is two headings in one cell"))
                .help("put `|` between two headings, `-` in a range, or a comma in a list")
        } else if key.ranges.iter().any(backwards) {
            Diagnostic::error(Code::BadKey, format!("the range `{written}` runs backwards"))
                .help("put the smaller number first")
        } else if key.ranges.is_empty() && key.names.iter().all(|name| *name == "") {
            Diagnostic::error(Code::BadKey, "a heading is missing from this table")
                .help("give each row and column a number, a range or a name")
        } else {
            return Ok(key);
        };
        Err(problem.at(span, "this heading").into())
    }

    fn add(&mut self, piece: &str) {
        if !piece.contains(char::is_numeric) {
            return self.names.extend(piece.split('/').map(Word::new));
        }
        let mut rest = piece.to_owned();
        let mut sign = "";
        for (words, meaning) in wordings() {
            if (words != "+" && rest.contains(words)) || unlabelled(&rest).ends_with(words) {
                rest = rest.replacen(words, " ", 1);
                sign = meaning;
            }
        }
        let mut bare = unlabelled(&rest).replace(" to ", "-");
        for ordinal in ["st-", "nd-", "rd-", "th-"] {
            bare = bare.replace(ordinal, "-");
        }
        match range(&format!("{sign}{bare}")) {
            Some(range) => self.ranges.push(range),
            None => self.names.push(Word::new(unlabelled(piece))),
        }
    }

    /// Lets a heading such as `T1` match that code. Beside others such as `D1`, it is no number.
    pub fn read_codes(keys: &mut [Self], inherited: &[Self]) {
        let letters = |key: &Self| {
            let text = key.span.text().to_lowercase();
            let letters = text.trim_end_matches(|c: char| c.is_ascii_digit());
            let coded = letters.len() < text.len() && letters.chars().all(char::is_alphabetic);
            (coded && !letters.is_empty()).then(|| letters.to_owned())
        };
        let families: BTreeSet<String> = keys.iter().chain(inherited).filter_map(letters).collect();
        for key in keys.iter_mut().filter(|key| letters(key).is_some()) {
            key.names.push(Word::new(key.span.text()));
            if families.len() > 1 {
                key.ranges.clear();
            }
        }
    }

    pub fn matches(&self, value: Value) -> bool {
        match value {
            Value::Number(number) => self.ranges.iter().any(|range| range.contains(&number)),
            Value::Word(word) => self.names.contains(&word),
            Value::Truth(truth) => {
                self.names.iter().any(|name| *name == if truth { "yes" } else { "no" })
            }
            Value::None => self.names.iter().any(|name| *name == "none"),
        }
    }

    /// Whether a variant that gives `other` means this very row or column.
    pub fn is(&self, other: &Self) -> bool {
        let same_ranges = !other.ranges.is_empty() && self.ranges == other.ranges;
        let same_names = !other.names.is_empty() && self.names == other.names;
        (same_ranges && (same_names || other.names.is_empty()))
            || (same_names && other.ranges.is_empty())
    }

    /// Whether some value matches both.
    pub fn overlaps(&self, other: &Self) -> bool {
        let reaches = |low: &Bound<Number>, high: &Bound<Number>| match (low, high) {
            (Bound::Included(low), Bound::Included(high)) => low <= high,
            (Bound::Unbounded, _) | (_, Bound::Unbounded) => true,
            (
                Bound::Included(low) | Bound::Excluded(low),
                Bound::Included(high) | Bound::Excluded(high),
            ) => low < high,
        };
        let meet =
            |a: &Range| other.ranges.iter().any(|b| reaches(&a.0, &b.1) && reaches(&b.0, &a.1));
        self.ranges.iter().any(meet) || self.names.iter().any(|name| other.names.contains(name))
    }
}

/// Whether only spaces stand between two numbers, as in `5-7 8-10`.
pub fn has_two_numbers(text: &str) -> bool {
    let pieces: Vec<&str> = text.split_whitespace().collect();
    pieces
        .windows(2)
        .any(|pair| pair[0].ends_with(char::is_numeric) && pair[1].starts_with(char::is_numeric))
}

/// Drops the words around a number, as in `Clr 1` and `3-4 HD`.
fn unlabelled(text: &str) -> &str {
    let label = |c: char| c.is_alphabetic() || c == ' ' || c == '\'';
    text.trim_start_matches(label)
        .trim_start_matches(". ")
        .trim_end_matches(|c| label(c) || c == '.')
}

fn range(text: &str) -> Option<Range> {
    use Bound::{Excluded, Included, Unbounded};
    let after = |sign: &str| Number::parse(text.strip_prefix(sign)?);
    let closed = text.match_indices('-').find_map(|(at, _)| {
        let high = if &text[at + 1..] == "00" { "100" } else { &text[at + 1..] };
        Some((Included(Number::parse(&text[..at])?), Included(Number::parse(high)?)))
    });
    closed
        .or_else(|| after("").map(|only| (Included(only), Included(only))))
        .or_else(|| after("<=").map(|high| (Unbounded, Included(high))))
        .or_else(|| after("<").map(|high| (Unbounded, Excluded(high))))
        .or_else(|| after(">=").map(|low| (Included(low), Unbounded)))
        .or_else(|| after(">").map(|low| (Excluded(low), Unbounded)))
}

/// The problem with a range that a spreadsheet has made a date, such as `03-Apr` for `3-4`.
fn date(text: &str, span: &Span) -> Option<Diagnostic> {
    let numbers = crate::base::date::day_and_month(text)?;
    let range = numbers.iter().map(usize::to_string).collect::<Vec<_>>().join("-");
    let message = format!("`{}` is a date, not a range", span.text());
    let help =
        format!("it was probably `{range}`; format those cells as text before typing ranges");
    let problem = Diagnostic::error(Code::DateAsKey, message)
        .at(span, "a spreadsheet turned this range into a date")
        .help(help);
    Some(problem.guess(span, range))
}
