//! The headings of a table's rows and columns, read as they are printed.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::{Bound, RangeBounds};

use crate::base::text::words;
use crate::base::{Code, Diagnostic, Number, Result, Span, Value, Word, as_typed, limits};
use crate::syntax::tokens::as_shown;

pub type Range = (Bound<Number>, Bound<Number>);

/// A heading such as `Clr 1`, `3-4 HD`, `2*` or `Skeleton (1 HD)`. Any of its parts matches.
#[derive(Clone, Debug)]
pub struct Key {
    pub span: Span,
    /// The numbers that fall under it.
    pub ranges: Vec<Range>,
    /// Those that it would cover alone. Beside `15+`, the heading `10+` gives some up.
    stated: Vec<Range>,
    pub names: Vec<Word>,
}

/// A longer heading is a word, and so has no letter case.
const CODE_BYTES: usize = 3;

/// Words around a number, and the sign that they stand for. A wording comes before any within it.
const WORDINGS: [(&str, &[&str]); 8] = [
    ("<=", &[" or less", " or lower", " or fewer", " or below", " or under"]),
    (">=", &[" or more", " or higher", " or greater", " or above", " or over"]),
    ("<=", &[" and below", " and under", " and lower"]),
    (">=", &[" and above", " and over", " and higher", " and up", "+"]),
    ("<=", &["up to ", "at most ", "no more than ", "≤"]),
    (">=", &["at least ", "no less than ", "no fewer than ", "≥"]),
    ("<", &["less than ", "fewer than ", "lower than ", "under ", "below "]),
    (">", &["more than ", "greater than ", "higher than ", "over ", "above "]),
];

/// Beside a number these are no mere label, so a wording that has them must be understood.
const COMPARING: [&str; 4] = ["than", "not", "better", "worse"];

fn wordings() -> impl Iterator<Item = (&'static str, &'static str)> {
    WORDINGS.into_iter().flat_map(|(sign, all)| all.iter().map(move |&words| (words, sign)))
}

impl Key {
    pub fn parse(span: &Span) -> Result<Self> {
        let text = &as_typed(&as_shown(span.text())).to_lowercase();
        if let Some(problem) = date(text, span) {
            return Err(problem.into());
        }
        let mut key = Self { span: span.clone(), ranges: vec![], stated: vec![], names: vec![] };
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
        let problem = if key.stated.len() + key.names.len() > limits::PARTS {
            let message = format!("a heading can list at most {} things", limits::PARTS);
            Diagnostic::error(Code::TooLarge, message).help("use a range such as `3-9`")
        } else if key.stated.is_empty() && has_two_numbers(text) {
            Diagnostic::error(Code::BadKey, format!("`{written}` is two headings in one cell"))
                .help("put `|` between two headings, `-` in a range, or a comma in a list")
        } else if !key.stated.is_empty() && is_unclear(text) {
            Diagnostic::error(Code::BadKey, format!("`{written}` could mean more than one thing"))
                .help("write it like `5 or more`, `<5`, `1500` or `1, 500`")
        } else if key.stated.iter().any(backwards) {
            Diagnostic::error(Code::BadKey, format!("the range `{written}` runs backwards"))
                .help("put the smaller number first")
        } else if key.stated.is_empty() && key.names.iter().all(|name| *name == "") {
            Diagnostic::error(Code::BadKey, "a heading is missing from this table")
                .help("give each row and column a number, a range or a name")
        } else {
            return Ok(key);
        };
        Err(problem.at(span, "this heading").into())
    }

    fn shown(&self) -> Cow<'_, str> {
        as_shown(self.span.text())
    }

    fn add(&mut self, piece: &str) {
        if !piece.contains(char::is_numeric) {
            return self.names.extend(piece.split('/').map(Word::new));
        }
        let mut rest = piece.to_owned();
        let mut sign = "";
        for (words, meaning) in wordings() {
            if let Some(at) = find_wording(&rest, words) {
                rest.replace_range(at..at + words.len(), " ");
                sign = meaning;
            }
        }
        let mut bare = unlabelled(&rest).replace(" to ", "-");
        for ordinal in ["st-", "nd-", "rd-", "th-"] {
            bare = bare.replace(ordinal, "-");
        }
        match range(&format!("{sign}{bare}")) {
            Some(range) => self.stated.push(range),
            None => self.names.push(Word::new(unlabelled(piece))),
        }
    }

    /// Lets a heading such as `T1` match that code. Beside others such as `D1`, it is no number.
    pub fn read_codes(keys: &mut [Self], inherited: &[Self]) {
        let letters = |key: &Self| {
            let text = key.shown().to_lowercase();
            let letters = text.trim_end_matches(|c: char| c.is_ascii_digit());
            let coded = letters.len() < text.len() && letters.chars().all(char::is_alphabetic);
            (coded && !letters.is_empty()).then(|| letters.to_owned())
        };
        let families: BTreeSet<String> = keys.iter().chain(inherited).filter_map(letters).collect();
        for key in keys.iter_mut().filter(|key| letters(key).is_some()) {
            key.names.push(Word::new(&key.shown()));
            if families.len() > 1 {
                key.stated.clear();
            }
        }
    }

    /// Keeps apart codes that differ only in letter case, such as `d` and `D`.
    pub fn read_case(keys: &mut [Self], inherited: &[Self]) {
        let codes = keys.iter().map(Self::shown).filter(|text| text.len() <= CODE_BYTES);
        let mut spelt: BTreeSet<Word> = codes.map(|code| Word::exact(&code)).collect();
        let twins = spelt.clone();
        spelt.retain(|code| twins.contains(&Word::new(code.as_str())));
        spelt.extend(inherited.iter().flat_map(|key| &key.names));
        for key in keys.iter_mut().filter(|key| key.stated.is_empty()) {
            let code = Word::exact(&key.shown());
            if code != Word::new(code.as_str()) && spelt.contains(&code) {
                key.names = vec![code];
            }
        }
    }

    /// Makes a bare number mean that number or more.
    pub fn open_upward(&mut self) {
        if let [(low, high)] = &mut self.stated[..]
            && low == high
        {
            *high = Bound::Unbounded;
        }
    }

    /// For `10+` or `10 or less`: whether it runs upward, the number at its edge, and whether the
    /// edge is just after that number.
    fn threshold(&self) -> Option<(bool, (Number, bool))> {
        match self.stated[..] {
            [(Bound::Included(low), Bound::Unbounded)] => Some((true, (low, false))),
            [(Bound::Excluded(low), Bound::Unbounded)] => Some((true, (low, true))),
            [(Bound::Unbounded, Bound::Included(high))] => Some((false, (high, true))),
            [(Bound::Unbounded, Bound::Excluded(high))] => Some((false, (high, false))),
            _ => None,
        }
    }

    /// Gives each heading its numbers. A threshold keeps only those that reach no further one.
    pub fn share_out(keys: &mut [Self]) {
        let thresholds: BTreeSet<_> = keys.iter().filter_map(Self::threshold).collect();
        for key in keys {
            key.ranges.clone_from(&key.stated);
            let Some(own @ (upward, _)) = key.threshold() else { continue };
            let next = if upward {
                thresholds.range(own..).nth(1)
            } else {
                thresholds.range(..own).next_back()
            };
            if let Some(&(_, (edge, is_after))) = next {
                let (low, high) = &mut key.ranges[0];
                let end = if upward { high } else { low };
                *end =
                    if is_after == upward { Bound::Included(edge) } else { Bound::Excluded(edge) };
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
        let same_ranges = !other.stated.is_empty() && self.stated == other.stated;
        let same_names = !other.names.is_empty() && self.names == other.names;
        (same_ranges && (same_names || other.names.is_empty()))
            || (same_names && other.stated.is_empty())
    }

    /// Whether some value matches both, and they are not two steps of one ladder.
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
            |a: &Range| other.stated.iter().any(|b| reaches(&a.0, &b.1) && reaches(&b.0, &a.1));
        let are_steps =
            self.threshold().zip(other.threshold()).is_some_and(|(a, b)| a.0 == b.0 && a != b);
        (self.stated.iter().any(meet) && !are_steps)
            || self.names.iter().any(|name| other.names.contains(name))
    }
}

/// Where `words` stand in a heading. `Cover 2` has no `over`, and a `+` must follow the number.
fn find_wording(text: &str, words: &str) -> Option<usize> {
    if !text.contains(words) || (words == "+" && !unlabelled(text).ends_with(words)) {
        return None;
    }
    let is_in_a_word = |at: usize| {
        words.starts_with(char::is_alphabetic) && text[..at].ends_with(char::is_alphabetic)
    };
    text.match_indices(words).map(|(at, _)| at).find(|&at| !is_in_a_word(at))
}

/// Whether a heading compares in words that are not known, or has a comma that may mark thousands.
fn is_unclear(text: &str) -> bool {
    let rest = wordings().fold(text.to_owned(), |rest, (words, _)| rest.replace(words, " "));
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let pieces: Vec<&str> = text.split(',').collect();
    // `99,100` ends a table of percentiles.
    let is_thousands = |[before, after]: &[&str; 2]| {
        before.ends_with(char::is_numeric)
            && digits(after) == 3
            && [*before, *after] != ["99", "100"]
    };
    words(&rest).any(|word| COMPARING.contains(&word)) || pieces.array_windows().any(is_thousands)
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
    let label = |c: char| c.is_alphabetic() || " '†‡".contains(c);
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
        .or_else(|| Some((Unbounded, Included(Number::parse(text.strip_suffix('-')?)?))))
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
