//! Finds the results of a roll that no formula tells apart, so that they can be rolled as one.
//!
//! An *observer* is a widest formula that reads one roll and nothing else. Results are alike if
//! every observer has the same value for them: for `check + 4 >= 15`, a d20 has two cases.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::allowance::PER_NODE;
use super::analysis::{Merging, NodeWalk};
use super::blows::Blow;
use super::sums::Sums;
use crate::base::fuel::OutOfFuel;
use crate::base::{Fuel, Value};
use crate::engine::step::FoldedRules;
use crate::engine::{Evaluator, NodeId, NodeKind, Plan, Program, SlotId, Slots, Term};

/// What the rules make of each roll.
pub struct Observers {
    /// By node, the one roll that it reads, if that roll's dice are fixed.
    sole: Vec<RollsRead>,
    /// By node, whether it reads the outcome that the creature in hand has got.
    outcome: Vec<bool>,
    /// By kind, with `afterwards` last.
    kinds: Vec<Vec<Observer>>,
}

/// A widest formula that reads one roll and nothing else.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Observer {
    pub slot: SlotId,
    pub node: NodeId,
    /// For an amount of damage, how little of it matters.
    pub blow: Option<Blow>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RollsRead {
    Nothing,
    Only(SlotId),
    More,
}

/// Some results of one roll, for observers to look at.
pub struct Lineup<'a> {
    pub program: &'a Program<'a>,
    /// All else that has been rolled.
    pub state: Slots,
    pub results: &'a [i64],
    pub fuel: &'a mut Fuel,
}

impl Observers {
    pub fn new(plan: &Plan, sums: &Sums, merging: Merging, walk: &mut NodeWalk) -> Self {
        let mut observers =
            Self { sole: sole_rolls(plan.program(), sums), outcome: Vec::new(), kinds: Vec::new() };
        for node in &plan.program().nodes {
            let mut parts = node.parts();
            let reads = node.kind == NodeKind::Outcome || parts.any(|it| observers.outcome[it]);
            observers.outcome.push(reads);
        }
        for (at, kind) in plan.all_kinds().enumerate() {
            let mut found = Vec::new();
            let mut terms: Vec<Term> = kind.terms().collect();
            if merging == Merging::Most && at < plan.kinds.len() {
                found = observers.blows(plan, kind);
            }
            // An amount is seen whole only if something besides its blow reads it.
            for blow in &found {
                terms.remove(
                    terms
                        .iter()
                        .position(|term| term.node() == Some(blow.node))
                        .expect("an amount is a term"),
                );
            }
            walk.under(terms.into_iter(), |node| {
                if let RollsRead::Only(slot) = observers.sole[node] {
                    found.push(Observer { slot, node, blow: None });
                }
                observers.sole[node] == RollsRead::More
            });
            observers.kinds.push(found);
        }
        observers
    }

    fn blows(&self, plan: &Plan, kind: &FoldedRules) -> Vec<Observer> {
        let is_rolled_alone = |node: NodeId| self.sole[node] != RollsRead::More;
        let blows = kind.rules.iter().filter_map(|rule| {
            let (node, blow) = Blow::of(plan, rule, is_rolled_alone)?;
            let RollsRead::Only(slot) = self.sole[node] else { return None };
            Some(Observer { slot, node, blow: Some(blow) })
        });
        blows.collect()
    }

    /// The observers of a roll: in one kind's rules, or with none in all.
    pub fn of(&self, slot: SlotId, kind: Option<usize>) -> BTreeSet<Observer> {
        let kinds = kind.map_or(&self.kinds[..], |kind| &self.kinds[kind..=kind]);
        kinds.iter().flatten().filter(|observer| observer.slot == slot).copied().collect()
    }

    /// The observer of the damage that a kind's rule deals, if only a little of that matters.
    pub fn blow(&self, kind: usize, rule: usize) -> Option<&Observer> {
        self.kinds[kind].iter().find(|it| it.blow.is_some_and(|blow| blow.rule == rule))
    }

    /// Whether a node reads one roll, whose dice are fixed, and nothing else.
    pub fn reads_one_roll(&self, node: NodeId) -> bool {
        matches!(self.sole[node], RollsRead::Only(_))
    }

    pub fn reads_outcome(&self, node: NodeId) -> bool {
        self.outcome[node]
    }
}

impl Lineup<'_> {
    /// Parts results further, by what the `observers` see. For each result, `firsts` has the place
    /// of the first that is like it.
    pub fn part(
        &mut self,
        firsts: &mut [usize],
        observers: impl IntoIterator<Item = Observer>,
    ) -> Result<(), OutOfFuel> {
        let mut cases = FxHashMap::default();
        for observer in observers {
            if cases.len() == firsts.len() {
                break;
            }
            cases.clear();
            // Neighbours are often alike, which saves looking them up.
            let mut last = None;
            for (at, (first, value)) in firsts.iter_mut().zip(self.seen_by(observer)?).enumerate() {
                let seen = (*first, value.map(|it| observer.blow.map_or(it, |blow| blow.felt(it))));
                *first = match last {
                    Some((before, case)) if before == seen => case,
                    _ => *cases.entry(seen).or_insert(at),
                };
                last = Some((seen, *first));
            }
        }
        Ok(())
    }

    /// An observer's value for each result. It has none where it fails.
    pub fn seen_by(&mut self, observer: Observer) -> Result<Vec<Option<Value>>, OutOfFuel> {
        let state = &mut self.state;
        let value = |&result: &i64| {
            state[observer.slot] = Some(Value::whole(result));
            let mut evaluator = Evaluator::new(self.program, state, self.fuel);
            evaluator.price = PER_NODE;
            evaluator.eval(Term::Node(observer.node)).ok()
        };
        let values = self.results.iter().map(value).collect();
        self.fuel.burn(PER_NODE * state.len() as u64).map(|()| values)
    }
}

fn sole_rolls(program: &Program, sums: &Sums) -> Vec<RollsRead> {
    let mut sole: Vec<RollsRead> = Vec::with_capacity(program.nodes.len());
    for node in &program.nodes {
        let parts = node.args.iter().filter_map(|arg| Some(sole[arg.node()?]));
        let parts = parts.fold(RollsRead::Nothing, |a, b| match (a, b) {
            (RollsRead::Nothing, only) | (only, RollsRead::Nothing) => only,
            _ if a == b => a,
            _ => RollsRead::More,
        });
        sole.push(match (node.kind, node.kind.slot()) {
            (NodeKind::Dice(slot, _), _) if sums.is_joined(slot) => RollsRead::Nothing,
            (NodeKind::Dice(slot, _), _) if parts == RollsRead::Nothing => RollsRead::Only(slot),
            (_, Some(_)) => RollsRead::More,
            _ => parts,
        });
    }
    sole
}
