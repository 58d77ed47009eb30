//! Joins the results of a creature's own roll that come to the same in the state in hand.
//!
//! In `spite < faith + power`, every face of `spite` is a case of its own to the
//! [observers](super::observers). But once the other side is known, there are only two: under it,
//! and not. Such a comparison is a *contest*, and its parts that do not read the roll are its *context*.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::allowance::{Halt, PER_MOVE, PER_NODE};
use super::cases::Cases;
use super::observers::{Lineup, Observer, Observers};
use super::rolls::Roller;
use super::weight::Weight;
use crate::base::Value;
use crate::compile::Op;
use crate::engine::program::State;
use crate::engine::step::FoldedRules;
use crate::engine::{Evaluator, NodeId, NodeKind, Program, SlotId, Term};

/// With no more cases than this, a roll is not worth narrowing.
pub const FEW_CASES: usize = 4;

/// All that one kind's rules make of one roll, where some of that is contests.
pub struct Contests<W> {
    comparisons: Vec<Observer>,
    /// The observers outside them, until they have parted the results.
    others: Vec<Observer>,
    /// For each result, the place of the first that is like it to the `others`.
    firsts: Vec<usize>,
    context: Vec<NodeId>,
    /// By the values of the context.
    known: FxHashMap<SmallVec<[Value; 2]>, Rc<Cases<W>>>,
}

/// Looks for the contests of the roll in `slot`.
struct ContestWalk<'a> {
    program: &'a Program<'a>,
    observers: &'a Observers,
    slot: SlotId,
    reads: FxHashMap<NodeId, bool>,
    visited: FxHashSet<NodeId>,
    found: Vec<NodeId>,
    context: Vec<NodeId>,
}

impl<W> Contests<W> {
    /// Nothing if the roll is in no contest.
    pub fn of(
        program: &Program,
        observers: &Observers,
        kind: &FoldedRules,
        slot: SlotId,
    ) -> Option<Self> {
        let mut walk = ContestWalk {
            program,
            observers,
            slot,
            reads: FxHashMap::default(),
            visited: FxHashSet::default(),
            found: Vec::new(),
            context: Vec::new(),
        };
        kind.terms().filter_map(Term::node).for_each(|root| walk.visit(root));
        let found = walk.found.iter().map(|&node| Observer { slot, node, blow: None });
        let (others, comparisons) = found.partition(|it| observers.reads_one_roll(it.node));
        let context = Some(walk.context).filter(|context| !context.is_empty())?;
        Some(Self { comparisons, others, firsts: Vec::new(), context, known: FxHashMap::default() })
    }
}

impl ContestWalk<'_> {
    fn parts(&self, node: NodeId) -> SmallVec<[NodeId; 3]> {
        self.program.nodes[node].parts().collect()
    }

    fn reads_the_roll(&mut self, node: NodeId) -> bool {
        if let Some(&known) = self.reads.get(&node) {
            return known;
        }
        let reads = self.program.nodes[node].kind.slot() == Some(self.slot)
            || self.parts(node).into_iter().any(|part| self.reads_the_roll(part));
        *self.reads.entry(node).or_insert(reads)
    }

    fn visit(&mut self, node: NodeId) {
        if !self.visited.insert(node) || !self.reads_the_roll(node) {
            return;
        }
        let compares = matches!(self.program.nodes[node].kind, NodeKind::Apply(Op::Binary(it)) if it.compares());
        if self.observers.reads_one_roll(node) {
            self.found.push(node);
        } else if compares && let Some(context) = self.context_of(node) {
            self.found.push(node);
            self.context.extend(context);
        } else {
            self.parts(node).into_iter().for_each(|part| self.visit(part));
        }
    }

    /// The widest parts of a `comparison` that do not read the roll, if their values and the roll's
    /// settle it.
    fn context_of(&mut self, comparison: NodeId) -> Option<Vec<NodeId>> {
        let (mut context, mut seen) = (Vec::new(), FxHashSet::default());
        let mut waiting = vec![comparison];
        while let Some(node) = waiting.pop() {
            if !seen.insert(node)
                || (self.observers.reads_one_roll(node) && self.reads_the_roll(node))
            {
                continue;
            }
            match self.program.nodes[node].kind {
                // The outcome is not known yet.
                _ if self.observers.reads_outcome(node) => return None,
                _ if !self.reads_the_roll(node) => context.push(node),
                NodeKind::Apply(op) if !matches!(op, Op::Ask(_)) => {
                    waiting.extend(self.parts(node));
                }
                _ => return None,
            }
        }
        Some(context)
    }
}

impl<W: Weight> Roller<'_, W> {
    /// The cases that are left of `all` in a `state`. If the context is not known there, that is all.
    pub fn narrowed(
        &mut self,
        contests: &mut Contests<W>,
        all: Rc<Cases<W>>,
        state: &State,
    ) -> Result<Rc<Cases<W>>, Halt> {
        let (program, mut state) = (self.job.plan.program(), state.to_vec());
        let mut evaluator = Evaluator::new(program, &mut state, &mut self.allowance.work);
        evaluator.price = PER_NODE;
        let values = contests.context.iter().map(|&node| evaluator.eval(Term::Node(node)).ok());
        let Some(values) = values.collect::<Option<SmallVec<_>>>() else { return Ok(all) };
        if let Some(known) = contests.known.get(&values) {
            return Ok(Rc::clone(known));
        }
        let fuel = &mut self.allowance.work;
        let mut lineup = Lineup { program, state, results: &all.results, fuel };
        contests.firsts.resize(all.results.len(), 0);
        lineup.part(&mut contests.firsts, contests.others.drain(..))?;
        let mut firsts = contests.firsts.clone();
        lineup.part(&mut firsts, contests.comparisons.iter().copied())?;
        let cases = Rc::new(all.joined(&firsts));
        let words = all.denominator.words();
        let work = PER_MOVE + all.results.len() as u64 * 8 * W::cost(words, 1);
        self.allowance.take(work, 256 + cases.results.len() as u64 * (48 + 8 * words))?;
        Ok(Rc::clone(contests.known.entry(values).or_insert(cases)))
    }
}
