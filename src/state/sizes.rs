//! Groups of random size, such as `2d4 skeletons`. Until it is rolled, a group has all that it can.

use std::sync::Arc;

use rand::Rng;
use rustc_hash::FxHashMap;

use super::{Creature, FightState, Origin};
use crate::base::Dice;

/// Some plain dice and a plus. A total under 0 is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomSize {
    pub dice: Dice,
    pub plus: i64,
}

impl RandomSize {
    /// The size when the dice show `total`.
    pub fn of(self, total: i64) -> usize {
        total.saturating_add(self.plus).try_into().unwrap_or(0)
    }

    pub fn most(self) -> usize {
        self.of(*self.dice.totals().end())
    }

    pub fn roll(self, rng: &mut impl Rng) -> usize {
        self.of(self.dice.roll(rng))
    }
}

impl FightState {
    /// The undead of each entry of the encounter.
    pub fn entries(&self) -> impl Iterator<Item = &[Creature]> {
        self.undead.chunk_by(|a, b| a.origin.entry == b.origin.entry)
    }

    pub fn random_sizes(&self) -> impl Iterator<Item = RandomSize> {
        self.entries().filter_map(|members| members[0].origin.size)
    }

    pub fn has_random_sizes(&self) -> bool {
        self.random_sizes().next().is_some()
    }

    /// It with these `sizes` for its random groups, and the place here of each undead there.
    pub fn with_sizes(&self, sizes: &[usize]) -> (Self, Vec<usize>) {
        let mut sizes = sizes.iter();
        let mut undead = Vec::new();
        let mut places = Vec::new();
        let mut first = 0;
        for members in self.entries() {
            let mut origin = Arc::clone(&members[0].origin);
            let size = origin.size.and_then(|_| sizes.next().copied());
            if size.is_some() {
                origin = Arc::new(Origin { size: None, ..Origin::clone(&origin) });
            }
            let kept = &members[..size.unwrap_or(members.len())];
            undead.extend(
                kept.iter().map(|it| Creature { origin: Arc::clone(&origin), ..it.clone() }),
            );
            places.extend(first..first + kept.len());
            first += members.len();
        }
        (Self { casters: self.casters.clone(), undead, progress: self.progress }, places)
    }
}

/// Numbers the creatures that share a name.
pub fn number_namesakes(creatures: &mut [Creature]) {
    let mut counts: FxHashMap<Arc<str>, usize> = FxHashMap::default();
    for creature in creatures.iter_mut() {
        let count = counts.entry(Arc::clone(&creature.name)).or_default();
        *count += 1;
        creature.number = *count;
    }
    for only in creatures.iter_mut().filter(|creature| counts[&creature.name] == 1) {
        only.number = 0;
    }
}
