//! Reuses what was found for one plan if the next folds to the same, as the next level's often does.

use crate::engine::program::Slot;
use crate::engine::step::FoldedRules;
use crate::engine::{Node, Plan};

/// What was last found. It serves only attempts under the same rules, by the same creatures, with
/// the same rolls given.
pub struct Precedent<T>(Option<(Remains, T)>);

/// All that is left of an attempt once it is folded.
struct Remains {
    nodes: Vec<Node>,
    slots: Vec<Slot>,
    kinds: Vec<FoldedRules>,
    order: Vec<(usize, usize)>,
}

impl<T> Precedent<T> {
    pub const NONE: Self = Self(None);

    /// What was found, if that was for a plan like this one.
    pub fn for_plan(&self, plan: &Plan) -> Option<&T> {
        let (Remains { nodes, slots, kinds, order }, found) = self.0.as_ref()?;
        let program = plan.program();
        let is_alike = program.nodes.iter().eq(nodes)
            && program.slots.iter().eq(slots)
            && plan.all_kinds().eq(kinds)
            && plan.order == *order;
        is_alike.then_some(found)
    }

    pub fn set(&mut self, plan: &Plan, found: T) {
        let remains = Remains {
            nodes: plan.program().nodes.iter().cloned().collect(),
            slots: plan.program().slots.iter().cloned().collect(),
            kinds: plan.all_kinds().cloned().collect(),
            order: plan.order.clone(),
        };
        self.0 = Some((remains, found));
    }
}
