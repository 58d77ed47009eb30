//! A set that holds every value that a formula can have, and perhaps more.

use std::ops::Bound;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::number::Number;
use crate::base::value::{Value, Word};
use crate::compile::key::Key;
use crate::compile::stats::Domain;

/// A number, and -1 to mean just under it or 1 for just over.
type End = (Number, i8);

/// These two stand for "no limit".
const LEAST: Number = Number::whole(i64::MIN);
const MOST: Number = Number::whole(i64::MAX);

pub fn is_limit(number: Number) -> bool {
    number != LEAST && number != MOST
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Interval {
    low: End,
    high: End,
    pub whole: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Range {
    pub numbers: Option<Interval>,
    /// A bit each for `none`, `no`, `yes` and each of [`Words`].
    others: u128,
}

/// The words that have a bit of their own. Any more share the last bit.
#[derive(Default)]
pub struct Words(IndexSet<Word, FxBuildHasher>);

const FIRST_WORD: usize = 3;
const SHARED_BIT: u128 = 1 << 127;

impl Interval {
    const ALL: Self = Self { low: (LEAST, 0), high: (MOST, 0), whole: false };

    /// With no numbers between the ends, there is no interval.
    fn new(mut low: End, mut high: End, whole: bool) -> Option<Self> {
        if whole && is_limit(low.0) {
            low = (Number::whole(if low.1 > 0 { low.0.floor() + 1 } else { low.0.ceil() }), 0);
        }
        if whole && is_limit(high.0) {
            high = (Number::whole(if high.1 < 0 { high.0.ceil() - 1 } else { high.0.floor() }), 0);
        }
        (low <= high).then_some(Self { low, high, whole })
    }

    /// Its least and its greatest number, or those that it comes arbitrarily near.
    pub fn ends(self) -> [Number; 2] {
        [self.low.0, self.high.0]
    }

    /// Every `self + other * factor`.
    pub fn plus(self, other: Self, factor: Number) -> Self {
        let sign = factor.cmp(&Number::ZERO) as i8;
        let add = |own: End, other: End, unlimited| {
            let known = (is_limit(own.0) && is_limit(other.0)).then_some(other.0);
            let sum = known.and_then(|number| own.0.plus(number.times(factor)?));
            sum.map_or((unlimited, 0), |sum| (sum, (own.1 + other.1 * sign).signum()))
        };
        let (low, high) = if sign < 0 { (other.high, other.low) } else { (other.low, other.high) };
        Self {
            low: add(self.low, low, LEAST),
            high: add(self.high, high, MOST),
            whole: self.whole && other.whole && factor.as_whole().is_some(),
        }
    }

    pub fn point(number: Number) -> Self {
        Self { low: (number, 0), high: (number, 0), whole: number.as_whole().is_some() }
    }
}

impl From<Interval> for Range {
    fn from(numbers: Interval) -> Self {
        Self { numbers: Some(numbers), others: 0 }
    }
}

impl Range {
    pub const NOTHING: Self = Self::bits(0);
    pub const NONE: Self = Self::bits(1);
    pub const NO: Self = Self::bits(2);
    pub const YES: Self = Self::bits(4);
    pub const TRUTH: Self = Self::bits(6);
    pub const WORDS: Self = Self::bits(u128::MAX << FIRST_WORD);
    pub const NUMBERS: Self = Self { numbers: Some(Interval::ALL), others: 0 };
    pub const ANYTHING: Self = Self { others: u128::MAX, ..Self::NUMBERS };

    const fn bits(others: u128) -> Self {
        Self { numbers: None, others }
    }

    pub fn truth(truth: bool) -> Self {
        if truth { Self::YES } else { Self::NO }
    }

    /// The answers that a condition can give.
    pub fn answers(can_hold: bool, can_fail: bool) -> Self {
        Self::bits(u128::from(can_hold) << 2 | u128::from(can_fail) << 1)
    }

    /// The numbers from `least` to `most`, both included.
    pub fn between(least: Option<Number>, most: Option<Number>, whole: bool) -> Self {
        let (low, high) = ((least.unwrap_or(LEAST), 0), (most.unwrap_or(MOST), 0));
        Self { numbers: Interval::new(low, high, whole), others: 0 }
    }

    pub fn bounded(low: Bound<Number>, high: Bound<Number>) -> Self {
        let end = |bound, unlimited, inward| match bound {
            Bound::Included(number) => (number, 0),
            Bound::Excluded(number) => (number, inward),
            Bound::Unbounded => (unlimited, 0),
        };
        Self { numbers: Interval::new(end(low, LEAST, 1), end(high, MOST, -1), false), others: 0 }
    }

    /// Whatever may fall under a table's heading.
    pub fn of_key(key: &Key) -> Self {
        let named = Self::bits(if key.names.is_empty() { 0 } else { u128::MAX });
        key.ranges.iter().fold(named, |all, &(low, high)| all.or(Self::bounded(low, high)))
    }

    pub fn is_empty(self) -> bool {
        self == Self::NOTHING
    }

    pub fn meets(self, other: Self) -> bool {
        !self.and(other).is_empty()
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
            Interval::new(a.low.max(b.low), a.high.min(b.high), a.whole || b.whole)
        });
        Self { numbers, others: self.others & other.others }
    }

    pub fn or(self, other: Self) -> Self {
        let numbers = match (self.numbers, other.numbers) {
            (Some(a), Some(b)) => Some(Interval {
                low: a.low.min(b.low),
                high: a.high.max(b.high),
                whole: a.whole && b.whole,
            }),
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
                let piece =
                    |low, high| Self { numbers: Interval::new(low, high, own.whole), others: 0 };
                piece(own.low, under).or(piece(over, own.high)).numbers
            }
            (own, _) => own,
        };
        Self { numbers, others: self.others & !(other.others & !SHARED_BIT) }
    }

    /// Every `x` for which `x * times + plus` is among its numbers.
    pub fn undone(self, times: Number, plus: Number) -> Option<Self> {
        let Some(numbers) = self.numbers else { return Some(Self::NOTHING) };
        let undo = |(number, side): End, unlimited| {
            if !is_limit(number) {
                return Some((unlimited, 0));
            }
            let number = number.minus(plus)?.over(times).filter(|&number| is_limit(number))?;
            Some((number, if times < Number::ZERO { -side } else { side }))
        };
        let Interval { low, high, .. } = numbers;
        let (low, high) = if times < Number::ZERO { (high, low) } else { (low, high) };
        Some(Interval { low: undo(low, LEAST)?, high: undo(high, MOST)?, whole: false }.into())
    }
}

impl Words {
    /// The smallest range that holds `value`.
    pub fn range(&mut self, value: Value) -> Range {
        match value {
            Value::None => Range::NONE,
            Value::Truth(truth) => Range::truth(truth),
            Value::Number(number) => Interval::point(number).into(),
            Value::Word(word) => {
                Range::bits(1 << (self.0.insert_full(word).0 + FIRST_WORD).min(127))
            }
        }
    }

    pub fn all(&mut self, values: impl IntoIterator<Item = Value>) -> Range {
        values.into_iter().fold(Range::NOTHING, |all, value| all.or(self.range(value)))
    }

    pub fn domain(&mut self, domain: &Domain) -> Range {
        match *domain {
            Domain::Numbers { whole, least, most } => Range::between(least, most, whole),
            Domain::OneOf(ref options) => self.all(options.iter().copied()),
            Domain::Text => Range::WORDS,
            Domain::Unknown => Range::ANYTHING,
        }
    }
}
