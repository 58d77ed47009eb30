//! What a formula can come to.

use std::cmp::Ordering;
use std::fmt;

use internment::Intern;

use super::{Number, as_typed, limits, normalise};

/// A name, a word such as `paladin`, or a table's code such as `T`. Cheap to copy and compare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Word(Intern<String>);

impl Word {
    /// The word exactly as it is spelt.
    pub(crate) fn exact(text: &str) -> Self {
        Self(Intern::from_ref(text))
    }

    /// The word in the form that ignores letter case and separators.
    pub(crate) fn new(text: &str) -> Self {
        Self(Intern::new(normalise(text)))
    }

    /// Its spelling.
    pub fn as_str(self) -> &'static str {
        self.0.as_ref()
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<&str> for Word {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Ord for Word {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Word {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The value of a formula, a stat or a table cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
// With a tag of one byte, `Truth` would sit beside it, and the evaluator would copy bytes and not words.
#[repr(u64)]
pub enum Value {
    /// `none`, which a table prints as `-`.
    None,
    /// `yes` or `no`.
    Truth(bool),
    /// An exact number.
    Number(Number),
    /// A word, an outcome's name or a table's code.
    Word(Word),
}

impl Value {
    pub(crate) const YES: Self = Self::Truth(true);
    pub(crate) const NO: Self = Self::Truth(false);

    pub(crate) const fn whole(value: i64) -> Self {
        Self::Number(Number::whole(value))
    }

    /// The number, if it is one.
    pub fn as_number(self) -> Option<Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// Reads a table cell: a number, a dash, `yes`, `no`, or else a code.
    pub(crate) fn of_cell(text: &str) -> Self {
        let text = as_typed(text);
        match text.to_lowercase().as_str() {
            "-" | "--" | "none" => Self::None,
            "yes" => Self::YES,
            "no" => Self::NO,
            _ => Number::parse(&text).map_or_else(|| Self::Word(Word::exact(&text)), Self::Number),
        }
    }

    /// The count, sides and plus of a cell such as `d8` or `2d6+1`. A number is no dice and a plus.
    pub(crate) fn as_dice(self) -> Option<[Number; 3]> {
        let Self::Word(code) = self else {
            return Some([Number::ZERO, Number::ONE, self.as_number()?]);
        };
        let text = code.as_str().replace(' ', "");
        let dice = WrittenDice::read(text.strip_prefix('+').unwrap_or(&text))?;
        let plus = match dice.rest {
            "" => Number::ZERO,
            signed if signed.starts_with(['+', '-']) => Number::parse(signed)?,
            _ => return None,
        };
        Some([dice.count, dice.sides, plus])
    }

    /// The parts of a cell: `7*` is 7 and `*`, `10, 19` is 10 and 19, and `T2d6` is `T` and `2d6`.
    pub(crate) fn parts(self) -> Vec<Self> {
        let Self::Word(code) = self else { return vec![self] };
        let mut parts = Vec::new();
        for mut rest in code.as_str().split([',', '/', '(', ')', ' ']) {
            while !rest.is_empty() {
                let (part, after) = rest.split_at(first_part(rest));
                parts.push(Self::of_cell(part));
                rest = after;
            }
        }
        parts
    }
}

/// Dice such as `d8`, `2D6` or `d%` at the start of some text.
struct WrittenDice<'t> {
    count: Number,
    sides: Number,
    rest: &'t str,
}

impl<'t> WrittenDice<'t> {
    fn read(text: &'t str) -> Option<Self> {
        let (count, rest) = split_digits(text);
        let rest = rest.strip_prefix(['d', 'D'])?;
        let (sides, rest) = match rest.strip_prefix('%') {
            Some(rest) => ("100", rest),
            None => split_digits(rest),
        };
        let count = if count.is_empty() { Number::ONE } else { Number::parse(count)? };
        Some(Self { count, sides: Number::parse(sides)?, rest })
    }
}

/// The digits that `text` begins with, and what follows them.
fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The length of the number, the dice or the run of other characters that `text` begins with.
fn first_part(text: &str) -> usize {
    if text.len() <= limits::NUMBER_BYTES && Number::parse(text).is_some() {
        return text.len();
    }
    // `D4` is a code and a number, but `d4` and `2D4` are dice.
    if let Some(dice) = WrittenDice::read(text).filter(|_| !text.starts_with('D')) {
        let plus = dice.rest.strip_prefix(['+', '-']).map(split_digits);
        let rest =
            plus.filter(|(digits, _)| !digits.is_empty()).map_or(dice.rest, |(_, rest)| rest);
        return text.len() - rest.len();
    }
    match split_digits(text) {
        ("", _) => text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()),
        (digits, _) => digits.len(),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.pad("none"),
            Self::Truth(truth) => f.pad(if *truth { "yes" } else { "no" }),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}
