//! Sorts undead into classes that some formulas cannot tell apart, so each class is folded once.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::compile::Ruleset;
use crate::compile::expr::{ExprId, stat_bit};
use crate::compile::stats::StatId;
use crate::state::Creature;

pub struct Classes {
    /// For each creature that was given, its class.
    pub of: Vec<usize>,
    /// For each class, the index in the encounter of its first creature.
    pub firsts: Vec<usize>,
}

impl Classes {
    /// Classes `members` by their conditions and by the stats that `formulas` can read.
    pub fn new(
        ruleset: &Ruleset,
        formulas: impl IntoIterator<Item = ExprId>,
        undead: &[Creature],
        members: impl ExactSizeIterator<Item = usize>,
    ) -> Self {
        let reads = formulas
            .into_iter()
            .map(|formula| ruleset.exprs[formula].stats)
            .fold(0, |all, more| all | more);
        let stats: SmallVec<[StatId; 8]> =
            (0..ruleset.stats.len()).filter(|&stat| reads & stat_bit(stat) != 0).collect();
        let hash = |creature: &Creature| {
            let mut hasher = FxBuildHasher.build_hasher();
            stats
                .iter()
                .filter_map(|&stat| creature.stats[stat])
                .for_each(|value| value.hash(&mut hasher));
            Hash::hash_slice(&creature.conditions, &mut hasher);
            hasher.finish()
        };
        let alike = |a: &Creature, b: &Creature| {
            stats.iter().all(|&stat| a.stats[stat] == b.stats[stat]) && a.conditions == b.conditions
        };
        let (mut known, mut firsts) =
            (HashTable::<usize>::with_capacity(members.len().min(28)), Vec::new());
        let class = |index: usize| {
            let creature = &undead[index];
            let entry = known.entry(
                hash(creature),
                |&class| alike(creature, &undead[firsts[class]]),
                |&class| hash(&undead[firsts[class]]),
            );
            let class = *entry.or_insert(firsts.len()).get();
            firsts.extend((class == firsts.len()).then_some(index));
            class
        };
        Self { of: members.map(class).collect(), firsts }
    }
}
