//! Exact numbers.

use std::cmp::Ordering;
use std::fmt;

use dashu_base::Gcd;

use super::as_typed;

/// A fraction in lowest terms. Arithmetic gives `None` on overflow, and never rounds.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Number {
    numerator: i64,
    denominator: i64,
}

/// The fractions that have a character of their own.
const VULGAR: [(char, i64, i64); 9] = [
    ('½', 1, 2),
    ('⅓', 1, 3),
    ('⅔', 2, 3),
    ('¼', 1, 4),
    ('¾', 3, 4),
    ('⅕', 1, 5),
    ('⅙', 1, 6),
    ('⅛', 1, 8),
    ('⅒', 1, 10),
];

impl Number {
    pub(crate) const ZERO: Self = Self::whole(0);
    pub(crate) const ONE: Self = Self::whole(1);

    /// A whole number.
    pub const fn whole(value: i64) -> Self {
        Self { numerator: value, denominator: 1 }
    }

    fn reduced(numerator: i128, denominator: i128) -> Option<Self> {
        if denominator == 0 {
            return None;
        }
        // Arithmetic on 128 bits is many times slower, above all in a browser.
        if let (Ok(top), Ok(bottom @ 1..)) = (i64::try_from(numerator), i64::try_from(denominator))
        {
            let common = top.unsigned_abs().gcd(bottom.unsigned_abs()) as i64;
            return Some(Self { numerator: top / common, denominator: bottom / common });
        }
        let common =
            numerator.unsigned_abs().gcd(denominator.unsigned_abs()) as i128 * denominator.signum();
        Some(Self {
            numerator: (numerator / common).try_into().ok()?,
            denominator: (denominator / common).try_into().ok()?,
        })
    }

    /// Reads `3`, `+2`, `−1`, `0.2`, `1/2`, `½`, `1½` or `1 1/2`.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(whole) = text.parse() {
            return Some(Self::whole(whole));
        }
        let text = as_typed(text);
        match text.strip_prefix('-') {
            Some(rest) => Self::ZERO.minus(Self::unsigned(rest.trim_start())?),
            None => Self::unsigned(text.strip_prefix('+').unwrap_or(&text).trim_start()),
        }
    }

    fn unsigned(text: &str) -> Option<Self> {
        let digits = |text: &str| {
            let text = text.trim();
            text.bytes().all(|b| b.is_ascii_digit()).then(|| text.parse::<i128>().ok())?
        };
        let mixed = |whole: &str, fraction: Self| match whole.trim() {
            "" => Some(fraction),
            whole => Self::reduced(digits(whole)?, 1)?.plus(fraction),
        };
        if let Some(&(sign, numerator, denominator)) = VULGAR.iter().find(|v| text.ends_with(v.0)) {
            return mixed(text.strip_suffix(sign)?, Self { numerator, denominator });
        }
        if let Some((top, bottom)) = text.split_once('/') {
            let (whole, top) = top.trim_end().rsplit_once(' ').unwrap_or(("", top));
            return mixed(whole, Self::reduced(digits(top)?, digits(bottom)?)?);
        }
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let scale = 10_i128.checked_pow(decimals.len().try_into().ok()?)?;
        Self::reduced(digits(&format!("{whole}{decimals}"))?, scale)
    }

    /// Its value, if it is whole.
    pub fn as_whole(self) -> Option<i64> {
        (self.denominator == 1).then_some(self.numerator)
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    /// Its numerator and its denominator, which is positive.
    pub fn parts(self) -> (i64, i64) {
        (self.numerator, self.denominator)
    }

    /// Both numerators over one denominator.
    fn aligned(self, other: Self) -> (i128, i128, i128) {
        let (a, b) = (i128::from(self.denominator), i128::from(other.denominator));
        (i128::from(self.numerator) * b, i128::from(other.numerator) * a, a * b)
    }

    fn both_whole(self, other: Self) -> bool {
        self.denominator == 1 && other.denominator == 1
    }

    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        if self.both_whole(other) {
            return self.numerator.checked_add(other.numerator).map(Self::whole);
        }
        let (a, b, denominator) = self.aligned(other);
        Self::reduced(a + b, denominator)
    }

    pub(crate) fn minus(self, other: Self) -> Option<Self> {
        if self.both_whole(other) {
            return self.numerator.checked_sub(other.numerator).map(Self::whole);
        }
        let (a, b, denominator) = self.aligned(other);
        Self::reduced(a - b, denominator)
    }

    pub(crate) fn times(self, other: Self) -> Option<Self> {
        if self.both_whole(other) {
            return self.numerator.checked_mul(other.numerator).map(Self::whole);
        }
        let numerator = i128::from(self.numerator) * i128::from(other.numerator);
        Self::reduced(numerator, self.aligned(other).2)
    }

    pub(crate) fn over(self, other: Self) -> Option<Self> {
        let (a, b, _) = self.aligned(other);
        Self::reduced(a, b)
    }

    /// Rounds toward minus infinity.
    pub(crate) fn floor(self) -> i64 {
        self.as_whole().unwrap_or_else(|| self.numerator.div_euclid(self.denominator))
    }

    pub(crate) fn ceil(self) -> i64 {
        self.as_whole().unwrap_or_else(|| self.floor() + 1)
    }

    /// Rounds to the nearest whole number, and a half upward.
    pub(crate) fn round(self) -> i64 {
        let rest = self.numerator.rem_euclid(self.denominator);
        self.floor() + i64::from(rest >= self.denominator - rest)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        let (a, b, _) = self.aligned(*other);
        a.cmp(&b)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_whole() {
            Some(whole) => whole.fmt(f),
            None => f.pad(&format!("{}/{}", self.numerator, self.denominator)),
        }
    }
}
