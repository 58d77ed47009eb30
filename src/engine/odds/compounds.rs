//! Finds the formulas that have several of a creature's rolls to themselves.
//!
//! If nothing else reads the three dice in `max(d12, d10, d8)`, its 960 ways are 12 cases. Odds work
//! such a *compound* out once, and follow one way to each of its values.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::analysis::{NodeWalk, is_shared};
use super::sums::Sums;
use crate::compile::Op;
use crate::engine::step::FoldedRules;
use crate::engine::{Node, NodeId, NodeKind, Plan, Program, SlotId, Term};
use crate::syntax::ast::Operator;

/// The most rolls in a compound.
const MOST_ROLLS: usize = 16;

/// The rolls under a node, each with the number of paths that lead down to it.
type Paths = SmallVec<[(SlotId, u64); 2]>;

/// The compounds of one attempt.
#[derive(Default)]
pub struct Compounds {
    /// By kind, each compound and its rolls. A whole comes before its parts.
    kinds: Vec<Vec<(NodeId, Paths)>>,
    /// By node, whether its operands share no roll, are all read, and can be taken two at a time.
    pub goes_by_pairs: Vec<bool>,
}

impl Compounds {
    pub fn new(plan: &Plan, sums: &Sums, walk: &mut NodeWalk) -> Self {
        let program = plan.program();
        // One of a creature's own slots is for its outcome.
        if program.own.len() < 3 {
            return Self::default();
        }
        let under = rolls_under(program, sums);
        let count = |id: NodeId| under[id].as_ref().map_or(0, Paths::len);
        let joins_rolls = |id: NodeId| {
            let mut parts = program.nodes[id].parts();
            // More is read of a hand than its total.
            let roll = program.nodes[id].kind.slot().and_then(|slot| program.variable(slot));
            count(id) > 1
                && roll.is_none_or(|roll| !roll.by_face)
                && parts.all(|part| count(part) < count(id))
        };
        if !NodeId::below(under.len()).any(joins_rolls) {
            return Self::default();
        }
        let of_kind = |kind: &FoldedRules| {
            let paths = paths_from(kind, walk);
            let mut to_rolls = BTreeMap::<SlotId, u64>::new();
            for (&id, &count) in &paths {
                if let Some(slot) = program.nodes[id].kind.slot() {
                    to_rolls.entry(slot).and_modify(|sum| *sum = u64::MAX).or_insert(count);
                }
            }
            // A node has its rolls to itself if every path to them goes through it.
            let compound = |(&id, &above): (&NodeId, &u64)| {
                let rolls = under[id].as_ref().filter(|_| joins_rolls(id))?;
                let is_its_own = |&(slot, below): &(SlotId, u64)| {
                    to_rolls[&slot] < u64::MAX && to_rolls[&slot] == above.saturating_mul(below)
                };
                rolls.iter().all(is_its_own).then(|| (id, rolls.clone()))
            };
            paths.iter().rev().filter_map(compound).collect()
        };
        let goes_by_pairs = |(id, node): (NodeId, &Node)| {
            let in_parts: usize = node.parts().map(count).sum();
            count(id) > 1 && count(id) == in_parts && reads_pairs(node)
        };
        Self {
            kinds: plan.kinds.iter().map(of_kind).collect(),
            goes_by_pairs: NodeId::each(&program.nodes).map(goes_by_pairs).collect(),
        }
    }

    /// The widest of a kind's compounds that has a roll, of those that are `within` another.
    pub fn around(&self, kind: usize, slot: SlotId, within: Option<NodeId>) -> Option<NodeId> {
        let all =
            self.kinds.get(kind)?.iter().filter(|(id, _)| within.is_none_or(|whole| *id < whole));
        all.filter(|(_, rolls)| rolls.iter().any(|roll| roll.0 == slot)).map(|(id, _)| *id).next()
    }
}

fn reads_pairs(node: &Node) -> bool {
    match node.kind {
        NodeKind::Apply(Op::Binary(Operator::And | Operator::Or)) => false,
        NodeKind::Apply(Op::Binary(_) | Op::Min | Op::Max) => true,
        NodeKind::Apply(Op::Lookup(_)) => node.args.len() == 2,
        _ => false,
    }
}

/// By node, the rolls under it, if it reads nothing but a few of the creature's own.
fn rolls_under(program: &Program, sums: &Sums) -> Vec<Option<Paths>> {
    let mut under: Vec<Option<Paths>> = Vec::with_capacity(program.nodes.len());
    for node in &program.nodes {
        let own = match (node.kind, node.kind.slot()) {
            (NodeKind::Dice(slot, _), _) if sums.is_joined(slot) => Some(Paths::new()),
            (NodeKind::Dice(slot, _), _) if !is_shared(program, slot) => {
                Some(Paths::from_elem((slot, 1), 1))
            }
            (_, Some(_)) => None,
            _ => Some(Paths::new()),
        };
        let mut parts = node.parts();
        under.push(own.and_then(|own| {
            parts.try_fold(own, |mut rolls, part| {
                for &(slot, paths) in under[part].as_ref()? {
                    match rolls.iter_mut().find(|roll| roll.0 == slot) {
                        Some(known) => known.1 = known.1.saturating_add(paths),
                        None => rolls.push((slot, paths)),
                    }
                }
                (rolls.len() <= MOST_ROLLS).then_some(rolls)
            })
        }));
    }
    under
}

/// For each node that a kind's rules read, the number of paths that lead down to it from them.
fn paths_from(kind: &FoldedRules, walk: &mut NodeWalk) -> BTreeMap<NodeId, u64> {
    let mut paths = BTreeMap::new();
    walk.under(kind.terms(), |id| paths.insert(id, 0_u64).is_none());
    let order: Vec<NodeId> = paths.keys().rev().copied().collect();
    for root in kind.terms().filter_map(Term::node) {
        *paths.entry(root).or_default() += 1;
    }
    for id in order {
        let above = paths[&id];
        for part in walk.program.nodes[id].parts() {
            paths.entry(part).and_modify(|count| *count = count.saturating_add(above));
        }
    }
    paths
}
