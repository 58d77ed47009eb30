//! A set that holds every value that a formula can have, and perhaps more.

use std::ops::Bound;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::{Number, Value, Word};
use crate::compile::table::Key;
use crate::compile::{Domain, Stat};

/// A number, and -1 to mean just under it or 1 for just over.
type End = (Number, i8);

/// These two stand for "no limit".
const LEAST: Number = Number::whole(i64::MIN);
const MOST: Number = Number::whole(i64::MAX);

pub fn is_finite(number: Number) -> bool {
    number != LEAST && number != MOST
}

/// The numbers between two ends, or only the whole ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Interval {
    low: End,
    high: End,
    pub whole: bool,
}

/// Some numbers, and some values that are not numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ValueSet {
    pub numbers: Option<Interval>,
    /// A bit each for `none`, `no`, `yes` and each word of [`WordBits`].
    others: u128,
}

/// The words that have a bit of their own. Any more share the last bit.
#[derive(Default)]
pub struct WordBits(IndexSet<Word, FxBuildHasher>);

const FIRST_WORD: usize = 3;
const SHARED_BIT: u128 = 1 << 127;

impl Interval {
    pub fn point(number: Number) -> Self {
        Self { low: (number, 0), high: (number, 0), whole: number.as_whole().is_some() }
    }

    /// Its least number, or one that it comes arbitrarily near.
    pub fn least(self) -> Number {
        self.low.0
    }

    pub fn most(self) -> Number {
        self.high.0
    }

    /// Every `self + other * factor`.
    pub fn plus(self, other: Self, factor: Number) -> Self {
        let sign = factor.cmp(&Number::ZERO) as i8;
        let add = |own: End, other: End| {
            let sum = own.0.plus(other.0.times(factor)?)?;
            let side = (own.1 + other.1 * sign).signum();
            (is_finite(own.0) && is_finite(other.0)).then_some((sum, side))
        };
        let (low, high) = if sign < 0 { (other.high, other.low) } else { (other.low, other.high) };
        Self {
            low: add(self.low, low).unwrap_or((LEAST, 0)),
            high: add(self.high, high).unwrap_or((MOST, 0)),
            whole: self.whole && other.whole && factor.as_whole().is_some(),
        }
    }

    /// Every `min(self, other)` or `max(self, other)`, as `pick` is one or the other.
    pub fn pick(self, other: Self, pick: fn(End, End) -> End) -> Self {
        let whole = self.whole && other.whole;
        Self { low: pick(self.low, other.low), high: pick(self.high, other.high), whole }
    }

    /// Every `floor(self)`.
    pub fn floor(self) -> ValueSet {
        ValueSet::from_ends((Number::whole(self.least().floor()), 0), self.high, true)
    }
}

impl From<Interval> for ValueSet {
    fn from(numbers: Interval) -> Self {
        Self { numbers: Some(numbers), others: 0 }
    }
}

impl ValueSet {
    pub const NOTHING: Self = Self::bits(0);
    pub const NONE: Self = Self::bits(1);
    pub const NO: Self = Self::bits(2);
    pub const YES: Self = Self::bits(4);
    pub const TRUTH: Self = Self::bits(6);
    pub const WORDS: Self = Self::bits(u128::MAX << FIRST_WORD);
    pub const NUMBERS: Self = Self {
        numbers: Some(Interval { low: (LEAST, 0), high: (MOST, 0), whole: false }),
        others: 0,
    };
    pub const ANYTHING: Self = Self { others: u128::MAX, ..Self::NUMBERS };

    const fn bits(others: u128) -> Self {
        Self { numbers: None, others }
    }

    fn from_ends(mut low: End, mut high: End, whole: bool) -> Self {
        if whole && is_finite(low.0) {
            low = (Number::whole(if low.1 > 0 { low.0.floor() + 1 } else { low.0.ceil() }), 0);
        }
        if whole && is_finite(high.0) {
            high = (Number::whole(if high.1 < 0 { high.0.ceil() - 1 } else { high.0.floor() }), 0);
        }
        if low <= high { Interval { low, high, whole }.into() } else { Self::NOTHING }
    }

    /// The answers that a condition can give.
    pub fn answers(can_hold: bool, can_fail: bool) -> Self {
        Self::YES.when(can_hold).or(Self::NO.when(can_fail))
    }

    pub fn truth(truth: bool) -> Self {
        Self::answers(truth, !truth)
    }

    /// The numbers from `least` to `most`, both included.
    pub fn between(least: Option<Number>, most: Option<Number>, whole: bool) -> Self {
        Self::from_ends((least.unwrap_or(LEAST), 0), (most.unwrap_or(MOST), 0), whole)
    }

    pub fn bounded(low: Bound<Number>, high: Bound<Number>) -> Self {
        let end = |bound, unlimited, inward| match bound {
            Bound::Included(number) => (number, 0),
            Bound::Excluded(number) => (number, inward),
            Bound::Unbounded => (unlimited, 0),
        };
        Self::from_ends(end(low, LEAST, 1), end(high, MOST, -1), false)
    }

    /// Whatever may fall under a table's heading.
    pub fn of_key(key: &Key) -> Self {
        let named = Self::bits(u128::MAX).when(!key.names.is_empty());
        key.ranges.iter().fold(named, |all, &(low, high)| all.or(Self::bounded(low, high)))
    }

    /// Itself if `possible`, and otherwise nothing.
    pub fn when(self, possible: bool) -> Self {
        if possible { self } else { Self::NOTHING }
    }

    pub fn is_empty(self) -> bool {
        self == Self::NOTHING
    }

    pub fn meets(self, other: Self) -> bool {
        !self.and(other).is_empty()
    }

    /// Its numbers, if it holds nothing else.
    pub fn only_numbers(self) -> Option<Interval> {
        self.numbers.filter(|_| self.others == 0)
    }

    /// Whether it holds exactly one value.
    pub fn is_single(self) -> bool {
        match self.numbers {
            Some(numbers) => self.others == 0 && numbers.low == numbers.high,
            None => self.others.is_power_of_two() && self.others != SHARED_BIT,
        }
    }

    pub fn and(self, other: Self) -> Self {
        let numbers = self.numbers.zip(other.numbers).and_then(|(a, b)| {
            Self::from_ends(a.low.max(b.low), a.high.min(b.high), a.whole || b.whole).numbers
        });
        Self { numbers, others: self.others & other.others }
    }

    pub fn or(self, other: Self) -> Self {
        let numbers = match (self.numbers, other.numbers) {
            (Some(a), Some(b)) => {
                Some(Interval { high: a.high.max(b.high), ..a.pick(b, End::min) })
            }
            (a, b) => a.or(b),
        };
        Self { numbers, others: self.others | other.others }
    }

    /// Takes out `other`, which must be exact. A hole in the middle of the numbers stays filled.
    pub fn without(self, other: Self) -> Self {
        let numbers = match (self.numbers, other.numbers) {
            (Some(own), Some(cut)) if own.whole || !cut.whole || cut.low == cut.high => {
                let under = (cut.low.0, cut.low.1 - 1).min(own.high);
                let over = (cut.high.0, cut.high.1 + 1).max(own.low);
                let below = Self::from_ends(own.low, under, own.whole);
                below.or(Self::from_ends(over, own.high, own.whole)).numbers
            }
            (own, _) => own,
        };
        Self { numbers, others: self.others & !(other.others & !SHARED_BIT) }
    }

    /// Every `x` for which `x * times + plus` is among its numbers.
    pub fn undone(self, times: Number, plus: Number) -> Option<Self> {
        let Some(Interval { low, high, .. }) = self.numbers else { return Some(Self::NOTHING) };
        let undo = |(number, side): End, unlimited| {
            if !is_finite(number) {
                return Some((unlimited, 0));
            }
            let number = number.minus(plus)?.over(times).filter(|&number| is_finite(number))?;
            Some((number, if times < Number::ZERO { -side } else { side }))
        };
        let (low, high) = if times < Number::ZERO { (high, low) } else { (low, high) };
        Some(Self::from_ends(undo(low, LEAST)?, undo(high, MOST)?, false))
    }
}

impl WordBits {
    /// The smallest set that holds `value`.
    pub fn one(&mut self, value: Value) -> ValueSet {
        match value {
            Value::None => ValueSet::NONE,
            Value::Truth(truth) => ValueSet::truth(truth),
            Value::Number(number) => Interval::point(number).into(),
            Value::Word(word) => {
                ValueSet::bits(1 << (self.0.insert_full(word).0 + FIRST_WORD).min(127))
            }
        }
    }

    pub fn all(&mut self, values: impl IntoIterator<Item = Value>) -> ValueSet {
        values.into_iter().fold(ValueSet::NOTHING, |all, value| all.or(self.one(value)))
    }

    /// The values that a stat may be given.
    pub fn allowed(&mut self, stat: &Stat) -> ValueSet {
        let declared = match stat.domain {
            Domain::Numbers { whole, least, most } => ValueSet::between(least, most, whole),
            Domain::OneOf(ref options) => self.all(options.iter().copied()),
            Domain::Text => ValueSet::WORDS,
            Domain::Unknown => ValueSet::ANYTHING,
        };
        declared.or(ValueSet::NONE.when(stat.optional))
    }
}
