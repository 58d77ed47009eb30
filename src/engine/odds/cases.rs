//! The cases of a roll with their weights, and the ways that a search takes through them.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::allowance::Allowance;
use super::weight::{Chance, Weight};
use crate::base::Value;
use crate::base::fuel::OutOfFuel;
use crate::engine::SlotId;

/// The results of a [compound](super::compounds)'s rolls that lead to one of its values.
pub type Script = Rc<[(SlotId, i64)]>;

/// Each value of a formula, with one way to it and the chance of all of them.
pub type Values<W> = IndexMap<Value, (Script, Chance<W>), FxBuildHasher>;

/// The cases of one roll, or of a compound.
pub struct Cases<W> {
    /// The result that stands for each. Those of one roll rise.
    pub results: Vec<i64>,
    pub weights: Vec<W>,
    pub denominator: W,
    /// For a compound, how each case goes on.
    pub scripts: Vec<Script>,
}

/// The rolls that have been followed so far.
pub struct Path<W> {
    pub chance: Chance<W>,
    /// That of the latest compound.
    pub script: Option<Script>,
}

/// The cases of a roll that are still to be followed.
pub struct Branches<W> {
    cases: Rc<Cases<W>>,
    next: usize,
    /// Its denominator is already that with this roll.
    so_far: Path<W>,
}

fn result_in(script: &Script, slot: SlotId) -> Option<i64> {
    script.iter().find(|line| line.0 == slot).map(|line| line.1)
}

impl<W: Weight> Path<W> {
    pub const START: Self = Self { chance: Chance::CERTAIN, script: None };

    /// The result that the compound in hand has for a roll.
    pub fn scripted(&self, slot: SlotId) -> Option<i64> {
        result_in(self.script.as_ref()?, slot)
    }

    pub fn branch(mut self, cases: Rc<Cases<W>>) -> Branches<W> {
        self.chance.denominator = self.chance.denominator.times(&cases.denominator);
        Branches { cases, next: 0, so_far: self }
    }
}

impl<W: Weight> Cases<W> {
    pub fn new(each: impl Iterator<Item = (i64, W)>, denominator: W) -> Self {
        let (results, weights) = each.unzip();
        Self { results, weights, denominator, scripts: Vec::new() }
    }

    /// The cases of a compound that asks for the `first` roll before any other.
    pub fn of_compound(first: SlotId, values: &Values<W>) -> Self {
        let ways = || values.values();
        let common = ways().fold(W::ONE, |common, (_, it)| common.common(&it.denominator));
        let each = ways().map(|(script, chance)| {
            (result_in(script, first).expect("every way has it"), chance.weight_over(&common))
        });
        let cases = Self::new(each, common.clone());
        Self { scripts: ways().map(|(script, _)| Rc::clone(script)).collect(), ..cases }
    }

    /// Each result as one case with the first that is like it, which `firsts` gives.
    pub fn joined(&self, firsts: &[usize]) -> Self {
        let weights = gathered(firsts, self.weights.iter().cloned()).into_iter().enumerate();
        let heads = weights.filter(|&(at, _)| firsts[at] == at);
        Self::new(heads.map(|(at, weight)| (self.results[at], weight)), self.denominator.clone())
    }

    /// The results of adding another roll so many `times`.
    pub fn plus(
        &self,
        other: &Self,
        times: i64,
        allowance: &mut Allowance,
    ) -> Result<Self, OutOfFuel> {
        let ends = |it: &Self| (it.results[0], it.results[it.results.len() - 1]);
        let ((first, last), (low, high)) = (ends(self), ends(other));
        let least = first + (low * times).min(high * times);
        let width = (last - first + (high - low) * times.abs() + 1) as u64;
        let denominator = self.denominator.times(&other.denominator);
        let pairs = self.results.len() as u64 * other.results.len() as u64;
        let cost = W::cost(self.denominator.words(), other.denominator.words());
        allowance.take(pairs * (2 + cost), width * 8 * (6 + denominator.words()))?;

        let mut sums: Vec<Option<W>> = vec![None; width as usize];
        for (result, weight) in other.results.iter().zip(&other.weights) {
            for (own, own_weight) in self.results.iter().zip(&self.weights) {
                let sum = &mut sums[(own + result * times - least) as usize];
                sum.get_or_insert(W::ZERO).add(&own_weight.times(weight));
            }
        }
        let possible = (least..).zip(sums).filter_map(|(result, sum)| Some((result, sum?)));
        Ok(Self::new(possible, denominator))
    }
}

impl<W: Weight> Iterator for Branches<W> {
    type Item = (Value, Path<W>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let result = *self.cases.results.get(self.next)?;
        let Path { chance, script } = &self.so_far;
        let weight = chance.weight.times(&self.cases.weights[self.next]);
        let chance = Chance { weight, denominator: chance.denominator.clone() };
        let script = self.cases.scripts.get(self.next).or(script.as_ref()).cloned();
        self.next += 1;
        Some((Value::whole(result), Path { chance, script }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.cases.results.len() - self.next;
        (left, Some(left))
    }
}

impl<W: Weight> ExactSizeIterator for Branches<W> {}

/// Adds each weight to that of the first result that is like it.
pub fn gathered<W: Weight>(firsts: &[usize], weights: impl Iterator<Item = W>) -> Vec<W> {
    let mut sums = vec![W::ZERO; firsts.len()];
    for (&first, weight) in firsts.iter().zip(weights) {
        sums[first].add(&weight);
    }
    sums
}
