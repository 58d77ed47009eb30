//! The two kinds of arithmetic that exact odds run on.
//!
//! A chance is a weight over a denominator. With big integers, all the weights in play share one
//! denominator, because reducing a fraction at every step is many times slower. With floats the
//! denominator is always 1.

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Figure;

/// A weight with a denominator of its own.
#[derive(Clone)]
pub struct Chance<W> {
    pub weight: W,
    pub denominator: W,
}

/// Things of which one will be so, each with its chance.
pub type Ways<T, W> = Vec<(T, Chance<W>)>;

impl<W: Weight> Chance<W> {
    pub const CERTAIN: Self = Self { weight: W::ONE, denominator: W::ONE };

    /// Its weight over a multiple of its denominator.
    pub fn weight_over(&self, denominator: &W) -> W {
        self.weight.times(&denominator.over(&self.denominator))
    }

    #[inline]
    pub fn times(&self, other: &Self) -> Self {
        Self {
            weight: self.weight.times(&other.weight),
            denominator: self.denominator.times(&other.denominator),
        }
    }

    /// The work in multiplying it or adding to it.
    pub fn cost(&self) -> u64 {
        W::cost(self.denominator.words(), self.denominator.words())
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        if !W::GROWS || self.denominator == other.denominator {
            return self.weight.add(&other.weight);
        }
        let denominator = self.denominator.common(&other.denominator);
        let mut weight = self.weight_over(&denominator);
        weight.add(&other.weight_over(&denominator));
        *self = Self { weight, denominator };
    }

    pub fn figure(&self) -> Figure {
        self.weight.figure(&self.denominator)
    }
}

/// A number that chances are kept in.
pub trait Weight: Clone + PartialEq + 'static {
    const ZERO: Self;
    const ONE: Self;
    /// Whether its numbers grow with the number of dice.
    const GROWS: bool;

    /// The weight of `faces` faces of a die. All its faces together make its denominator.
    fn of_faces(faces: u32, sides: u32) -> Self;
    /// Multiplies by `times` and divides by `over`, which comes out even.
    fn scaled(&self, times: u32, over: u32) -> Self;
    fn add(&mut self, other: &Self);
    fn subtract(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;
    /// Divides by a denominator that this one is a multiple of.
    fn over(&self, divisor: &Self) -> Self;
    /// The least denominator that both divide.
    fn common(&self, other: &Self) -> Self;
    fn figure(&self, denominator: &Self) -> Figure;
    /// It divided by a weight with the same denominator, unless that is 0.
    fn ratio(&self, other: &Self) -> Option<Figure>;
    /// Whether dropping it from a histogram changes no reported digit.
    fn is_negligible(&self) -> bool;
    /// Its size in 64-bit words.
    fn words(&self) -> u64;

    /// Makes it 0 before it shrinks into the floats that processors are slow with.
    #[inline]
    fn flush(&mut self) {}

    /// Adds `weight` times each of `from` to `into`.
    #[inline]
    fn add_all(into: &mut [Self], from: &[Self], weight: &Self) {
        for (into, from) in into.iter_mut().zip(from) {
            into.add(&from.times(weight));
        }
    }

    /// The work in one multiplication and addition with numbers of these sizes.
    fn cost(words: u64, other_words: u64) -> u64 {
        if Self::GROWS { 90 + 4 * words * other_words } else { 1 }
    }
}

impl Weight for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const GROWS: bool = false;

    fn of_faces(faces: u32, sides: u32) -> Self {
        Self::from(faces) / Self::from(sides)
    }

    fn scaled(&self, times: u32, over: u32) -> Self {
        self * Self::from(times) / Self::from(over)
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn subtract(&mut self, other: &Self) {
        *self -= other;
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, _: &Self) -> Self {
        1.0
    }

    fn common(&self, _: &Self) -> Self {
        1.0
    }

    fn figure(&self, _: &Self) -> Figure {
        Figure::Float(self.clamp(0.0, 1.0))
    }

    fn ratio(&self, other: &Self) -> Option<Figure> {
        (*other > 0.0).then(|| Figure::Float(self / other))
    }

    #[inline]
    fn is_negligible(&self) -> bool {
        *self < 1e-22
    }

    #[inline]
    fn flush(&mut self) {
        if *self < 1e-200 {
            *self = 0.0;
        }
    }

    fn words(&self) -> u64 {
        1
    }
}

impl Weight for UBig {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;
    const GROWS: bool = true;

    fn of_faces(faces: u32, _: u32) -> Self {
        faces.into()
    }

    fn scaled(&self, times: u32, over: u32) -> Self {
        self * times / over
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn subtract(&mut self, other: &Self) {
        *self -= other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, divisor: &Self) -> Self {
        self / divisor
    }

    fn common(&self, other: &Self) -> Self {
        if self == other { self.clone() } else { self / self.gcd(other) * other }
    }

    fn figure(&self, denominator: &Self) -> Figure {
        Figure::Fraction(Box::new(RBig::from_parts(self.clone().into(), denominator.clone())))
    }

    fn ratio(&self, other: &Self) -> Option<Figure> {
        (!other.is_zero()).then(|| self.figure(other))
    }

    fn is_negligible(&self) -> bool {
        self.is_zero()
    }

    fn words(&self) -> u64 {
        self.bit_len() as u64 / 64 + 1
    }
}
