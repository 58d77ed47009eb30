//! Which colour each outcome has, so that charts of the same rules agree.

use indexmap::IndexSet;

use super::document::charts::MOST_SERIES;
use super::document::{Fill, KeyEntry};
use crate::base::{Word, spaced};
use crate::compile::Ruleset;

/// The outcomes that a chart shows, each with its place among the colours.
pub struct Palette<'a> {
    shown: &'a [Word],
    places: IndexSet<Word>,
}

impl<'a> Palette<'a> {
    /// Each outcome of `rulesets` keeps a colour, shown or not, unless there are too few colours.
    pub fn new(rulesets: &[&Ruleset], shown: &'a [Word]) -> Self {
        let mut places = Ruleset::outcomes_in_order(rulesets);
        if places.len() > MOST_SERIES {
            places.retain(|name| shown.contains(name));
        }
        Self { shown, places }
    }

    /// The `share` of each outcome, in the order of the colours.
    pub fn shares(&self, share: impl Fn(Word) -> f64) -> Vec<f64> {
        self.places.iter().copied().map(share).collect()
    }

    pub fn key(&self) -> impl Iterator<Item = KeyEntry> {
        let entry = |name: &Word| {
            let shares = self.shares(|other| if other == *name { 1.0 } else { 0.0 });
            KeyEntry::of_fill(Fill::Shares { shares }, spaced(name))
        };
        self.places.iter().filter(|name| self.shown.contains(name)).map(entry)
    }
}
