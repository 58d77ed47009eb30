//! The weight of each value of a count, without the empty ends.

use super::weight::Weight;

#[derive(Clone)]
pub struct Histogram<W> {
    /// The count that the first weight is for.
    pub least: usize,
    pub weights: Vec<W>,
}

impl<W: Weight> Histogram<W> {
    pub const EMPTY: Self = Self { least: 0, weights: Vec::new() };

    /// All of `weight` at a count of 0.
    pub fn of_nobody(weight: W) -> Self {
        Self { least: 0, weights: vec![weight] }
    }

    /// Adds `other` times `weight`, with each of its counts raised by `shift`.
    #[inline]
    pub fn add(&mut self, other: &Self, weight: &W, shift: usize) {
        let least = other.least + shift;
        if other.weights.is_empty() {
            return;
        }
        if self.weights.is_empty() {
            self.least = least;
            // The next to be added is usually the same, one place along.
            self.weights.reserve(other.weights.len() + 1);
            return self.weights.extend(other.weights.iter().map(|other| other.times(weight)));
        }
        if least < self.least {
            self.weights.splice(..0, std::iter::repeat_n(W::ZERO, self.least - least));
            self.least = least;
        }
        let start = least - self.least;
        if self.weights.len() < start + other.weights.len() {
            self.weights.resize(start + other.weights.len(), W::ZERO);
        }
        W::add_all(&mut self.weights[start..], &other.weights, weight);
    }

    /// Drops the ends that are too small to matter, which keeps a horde's histogram narrow.
    #[inline]
    pub fn trim(&mut self) {
        while self.weights.pop_if(|weight| weight.is_negligible()).is_some() {}
        let empty = self.weights.iter().take_while(|weight| weight.is_negligible()).count();
        if empty > 0 {
            self.weights.drain(..empty);
            self.least += empty;
        }
    }
}
