//! Sorts undead into classes that some formulas cannot tell apart, so each class is folded once.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::compile::expr::stat_bit;
use crate::compile::{ExprId, Ruleset, StatId};
use crate::state::Creature;

/// Some undead, sorted into classes.
pub struct Classes {
    /// For each member, its class.
    pub of: Vec<usize>,
    /// For each class, the index in the encounter of its first member.
    pub firsts: Vec<usize>,
}

impl Classes {
    /// Classes `members` by their conditions and by the stats that `formulas` can read.
    pub fn new(
        ruleset: &Ruleset,
        formulas: impl IntoIterator<Item = ExprId>,
        undead: &[Creature],
        members: impl IntoIterator<Item = usize>,
    ) -> Self {
        if undead.len() == 1 {
            let firsts: Vec<usize> = members.into_iter().collect();
            return Self { of: vec![0; firsts.len()], firsts };
        }
        let reads = formulas.into_iter().fold(0, |all, formula| all | ruleset.exprs[formula].stats);
        let stats: SmallVec<[StatId; 8]> = StatId::below(ruleset.stats.len())
            .filter(|&stat| reads & stat_bit(stat) != 0)
            .collect();
        let mut known = FxHashMap::default();
        let mut firsts = Vec::new();
        let class = |index: usize| {
            let creature = &undead[index];
            let values: SmallVec<[_; 8]> = stats.iter().map(|&stat| creature.stats[stat]).collect();
            *known.entry((values, &creature.conditions)).or_insert_with(|| {
                firsts.push(index);
                firsts.len() - 1
            })
        };
        Self { of: members.into_iter().map(class).collect(), firsts }
    }
}
