//! A chance or a mean, as a floating-point number or as an exact fraction.

use std::collections::BTreeMap;
use std::fmt;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::base::Number;

/// A chance or a mean. `Display` gives `0.0875` for a float and `7/80` for a fraction.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// From [`Ruleset::odds`](crate::Ruleset::odds) or [`Ruleset::sample`](crate::Ruleset::sample).
    Float(f64),
    /// From [`Ruleset::fractions`](crate::Ruleset::fractions), in lowest terms.
    Fraction(Box<RBig>),
}

impl Figure {
    /// The nearest floating-point number.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Float(float) => *float,
            Self::Fraction(fraction) => fraction.to_f64().value(),
        }
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Fraction(a), Self::Fraction(b)) => Self::Fraction(Box::new(&**a + &**b)),
            _ => Self::Float(self.to_f64() + other.to_f64()),
        }
    }

    /// Adds it to a sum that may not have begun.
    pub(crate) fn add_to(self, sum: &mut Option<Self>) {
        *sum = Some(sum.as_ref().map(|sum| sum.plus(&self)).unwrap_or(self));
    }

    pub(crate) fn add_under<K: Ord>(self, key: K, sums: &mut BTreeMap<K, Self>) {
        sums.entry(key).and_modify(|sum| *sum = sum.plus(&self)).or_insert(self);
    }

    pub(crate) fn product(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Fraction(a), Self::Fraction(b)) => Self::Fraction(Box::new(&**a * &**b)),
            _ => Self::Float(self.to_f64() * other.to_f64()),
        }
    }

    /// It divided by a figure that is not 0.
    pub(crate) fn over(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Fraction(a), Self::Fraction(b)) => Self::Fraction(Box::new(&**a / &**b)),
            _ if other.to_f64() == 0.0 => Self::Float(0.0),
            _ => Self::Float(self.to_f64() / other.to_f64()),
        }
    }

    /// The chance that it is not so. What only rounding leaves is 0.
    pub(crate) fn complement(&self) -> Self {
        match self {
            Self::Float(chance) => {
                Self::Float(if *chance > 1.0 - 1e-14 { 0.0 } else { 1.0 - chance })
            }
            Self::Fraction(chance) => Self::Fraction(Box::new(RBig::ONE - &**chance)),
        }
    }

    pub(crate) fn times(&self, number: Number) -> Self {
        match self {
            Self::Float(float) => Self::Float(float * number.to_f64()),
            Self::Fraction(_) => {
                let (top, bottom) = number.parts();
                self.product(&Self::Fraction(Box::new(RBig::from_parts(
                    IBig::from(top),
                    UBig::from(bottom.unsigned_abs()),
                ))))
            }
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(float) => float.fmt(f),
            Self::Fraction(fraction) => f.write_str(&fraction.to_string()),
        }
    }
}
