//! One way that a fight can stand: how many undead there are in each guise.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::cast::{GuiseId, PartyId};
use crate::base::limits;
use crate::engine::odds::{Chance, Weight};

/// The work in finding or adding one standing among many, as multiplications.
pub const PER_STANDING: u64 = 60;
/// The bytes that a standing takes in a table that has room to grow, besides any on the heap.
const STANDING_BYTES: u64 = 200;

/// Some guises with a count of each, in the order of their ids.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Headcount(SmallVec<[u32; 12]>);

/// The casters and the undead.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Census {
    pub party: PartyId,
    pub undead: Headcount,
}

/// Things that can be so, each with its chance.
pub struct Weighed<K, W>(pub IndexMap<K, Chance<W>, FxBuildHasher>);

/// Some of the ways that a fight can stand. Like ones are joined only when an action is taken.
pub type Standings<W> = Vec<(Census, Chance<W>)>;

/// A guise's id is kept above its count in one word, which is quick to hash and to compare.
const SHIFT: u32 = 14;
const COUNT: u32 = (1 << SHIFT) - 1;
const _: () = assert!(limits::CREATURES <= COUNT as usize);
/// The greatest id that fits.
pub const LAST_GUISE: usize = (u32::MAX >> SHIFT) as usize;

impl Clone for Headcount {
    /// A copy of the bytes, which the derived one is not.
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Headcount {
    pub fn iter(&self) -> impl Iterator<Item = (GuiseId, usize)> + Clone {
        self.0.iter().map(|&word| (GuiseId((word >> SHIFT) as usize), (word & COUNT) as usize))
    }

    /// About the bytes that a standing with these undead takes.
    #[inline]
    pub fn bytes(&self) -> u64 {
        // A list that is added to doubles, and leaves its old place behind.
        STANDING_BYTES + if self.0.spilled() { 32 + 12 * self.0.len() as u64 } else { 0 }
    }

    pub fn guises(&self) -> impl Iterator<Item = GuiseId> + Clone {
        self.iter().map(|(guise, _)| guise)
    }

    #[inline]
    pub fn add(&mut self, guise: GuiseId, count: usize) {
        let id = guise.0 as u32;
        let words = &mut self.0[..];
        let at = words.iter().rposition(|word| word >> SHIFT <= id).map_or(0, |before| before + 1);
        let is_last = at == words.len();
        match words[..at].last_mut() {
            Some(word) if *word >> SHIFT == id => *word += count as u32,
            _ if count == 0 => {}
            _ if is_last => self.0.push(id << SHIFT | count as u32),
            _ => self.0.insert(at, id << SHIFT | count as u32),
        }
    }

    #[inline]
    pub fn add_all(&mut self, others: &Self) {
        others.iter().for_each(|(guise, count)| self.add(guise, count));
    }

    /// The count of the last guise, if it is this one.
    #[inline]
    pub fn last(&self, guise: GuiseId) -> Option<usize> {
        let word = self.0.last().filter(|&&word| word >> SHIFT == guise.0 as u32)?;
        Some((word & COUNT) as usize)
    }

    /// The same, and takes it out.
    #[inline]
    pub fn take_last(&mut self, guise: GuiseId) -> Option<usize> {
        let count = self.last(guise)?;
        self.0.pop();
        Some(count)
    }

    /// The same undead, each in the guise that `change` gives for its own.
    #[inline]
    pub fn changed(&self, change: impl Fn(GuiseId) -> GuiseId) -> Self {
        self.iter().map(|(guise, count)| (change(guise), count)).collect()
    }
}

impl FromIterator<(GuiseId, usize)> for Headcount {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (GuiseId, usize)>>(counts: I) -> Self {
        let mut all = Self::default();
        counts.into_iter().for_each(|(guise, count)| all.add(guise, count));
        all
    }
}

impl<K: std::hash::Hash + Eq, W: Weight> Weighed<K, W> {
    pub fn new() -> Self {
        Self(IndexMap::default())
    }

    #[inline]
    pub fn add(&mut self, key: K, chance: Chance<W>) {
        self.0.entry(key).and_modify(|sum| sum.add(&chance)).or_insert(chance);
    }

    /// The work in adding one more, beyond [`PER_STANDING`], once they outgrow the processor's cache.
    pub fn crowding(&self) -> u64 {
        PER_STANDING * (self.0.len() as u64 >> 16).min(4)
    }

    pub fn into_list(self) -> Vec<(K, Chance<W>)> {
        self.0.into_iter().collect()
    }
}
