//! Proves that some conditions never hold together.
//!
//! Take `margin >= 0` as false and `margin >= 5 and press is drive_off` as true. Assuming the first
//! leaves `margin` under 0, and the second leaves it nothing, which is the proof. When assuming is
//! not enough, the prover takes an undecided condition both ways, and needs a proof for each.
//!
//! It assumes things only of terms that the evaluator is sure to work out on the way, since any
//! other may be an error. Whatever it cannot settle within its fuel counts as possible.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::range::{Range, Words};
use super::terms::{Shape, Term, TermId};
use crate::compile::Ruleset;
use crate::compile::expr::{ExprId, ExprKind, Op};
use crate::compile::ruleset::{Action, EffectKind};
use crate::engine::program::Program;
use crate::syntax::ast::Operator;

/// The ranges worked out for one proof, and the conditions that it may take both ways at a time.
const PROOF_FUEL: usize = 20_000;
const DEEPEST: usize = 48;

/// That a term is worked out, and has a value in this range.
pub type Claim = (TermId, Range);

pub struct Prover<'a> {
    pub ruleset: &'a Ruleset,
    pub words: Words,
    pub terms: IndexSet<Term, FxBuildHasher>,
    /// By formula, its term.
    pub translated: Vec<Option<TermId>>,
    /// By term, a formula that it stands for, where the evaluator needs one.
    pub origins: Vec<ExprId>,
    /// By stat, what an encounter can give it.
    pub stats: Vec<Range>,
    /// By table, axis and heading, what falls under it.
    pub headings: Vec<Vec<Vec<Range>>>,
    /// Whether a `set` can give a budget any value at all.
    pub budgets_are_set: bool,
    /// An empty program, for the evaluator.
    pub program: Program<'a>,
    /// By term, its range as narrowed by the assumptions about that term.
    assumed: Vec<Range>,
    /// Each term that was narrowed, with its range before.
    trail: Vec<Claim>,
    /// By term, its range and the `epoch` in which that was found.
    ranges: Vec<(u64, Range)>,
    visited: Vec<u64>,
    /// Goes up whenever the assumptions change.
    epoch: u64,
    fuel: usize,
}

impl<'a> Prover<'a> {
    /// `fuel` is for all its proofs together.
    pub fn new(ruleset: &'a Ruleset, fuel: usize) -> Self {
        let mut words = Words::default();
        let stats = ruleset.stats.iter().map(|stat| {
            words.domain(&stat.domain).or(if stat.optional { Range::NONE } else { Range::NOTHING })
        });
        let headings = ruleset.tables.iter().map(|table| {
            table.axes.iter().map(|axis| axis.keys.iter().map(Range::of_key).collect()).collect()
        });
        let rules = ruleset.actions.iter().flat_map(|action| &action.rules);
        let budgets_are_set = rules.flat_map(|rule| &rule.effects).any(|effect| {
            effect.kind == EffectKind::Set
                && !matches!(ruleset.exprs[effect.accounts[0]].kind, ExprKind::Stat(_))
        });
        Self {
            ruleset,
            stats: stats.collect(),
            words,
            terms: IndexSet::default(),
            translated: vec![None; ruleset.exprs.len()],
            origins: Vec::new(),
            headings: headings.collect(),
            budgets_are_set,
            program: Program::new(ruleset),

            assumed: Vec::new(),
            trail: Vec::new(),
            ranges: Vec::new(),
            visited: Vec::new(),
            epoch: 1,
            fuel,
        }
    }

    pub fn add(&mut self, shape: Shape, args: SmallVec<[TermId; 3]>) -> TermId {
        self.add_from(0, shape, args)
    }

    pub fn add_from(&mut self, expr: ExprId, shape: Shape, args: SmallVec<[TermId; 3]>) -> TermId {
        let (id, new) = self.terms.insert_full(Term { shape, args });
        if new {
            self.origins.push(expr);
            self.assumed.push(Range::ANYTHING);
            self.ranges.push((0, Range::NOTHING));
            self.visited.push(0);
            self.assumed[id] = self.range(id);
        }
        id
    }

    /// The range of a term between proofs, when nothing is assumed.
    pub fn widest(&self, term: TermId) -> Range {
        self.assumed[term]
    }

    /// The range of a term under the assumptions.
    pub fn range(&mut self, term: TermId) -> Range {
        if self.trail.is_empty() && self.ranges[term].0 != 0 {
            return self.assumed[term];
        }
        if self.ranges[term].0 != self.epoch {
            self.spend(1);
            self.ranges[term] = (self.epoch, self.bound(term).and(self.assumed[term]));
        }
        self.ranges[term].1
    }

    pub fn refuel(&mut self, fuel: usize) {
        self.fuel = fuel;
    }

    /// Takes fuel, and says whether any is left.
    pub fn spend(&mut self, fuel: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(fuel);
        self.fuel > 0
    }

    /// The claim that a condition holds, or that it fails.
    pub fn claim(&mut self, condition: ExprId, truth: bool) -> Claim {
        (self.term(condition), Range::truth(truth))
    }

    /// The claims that an attempt is not refused.
    pub fn permitted(&mut self, action: &Action) -> Vec<Claim> {
        let met = |condition| (self.term(condition), Range::ANYTHING.without(Range::NO));
        action.requirements.iter().map(|requirement| requirement.condition).map(met).collect()
    }

    /// The claims that a creature is tried.
    pub fn targeted(&mut self, action: &Action) -> Vec<Claim> {
        let mut claims = self.permitted(action);
        claims.push(self.claim(action.targets, true));
        claims
    }

    /// Whether the claims are proved never to hold together.
    pub fn never(&mut self, claims: &[Claim]) -> bool {
        let floor = self.fuel.saturating_sub(PROOF_FUEL);

        self.spend(claims.len()) && self.supposing(claims, |this| this.refutes(claims, floor, 0))
    }

    /// Runs `look` with the claims assumed.
    pub fn supposing<T>(&mut self, claims: &[Claim], look: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.trail.len();
        for &(term, range) in claims {
            self.assume(term, range);
        }
        self.epoch += 1;
        let result = look(self);
        for (term, range) in self.trail.drain(mark..).rev() {
            self.assumed[term] = range;
        }
        self.epoch += 1;
        result
    }

    /// Narrows a term, and those of its parts that plainly follow.
    fn assume(&mut self, term: TermId, range: Range) {
        let before = self.assumed[term];
        let range = before.and(range);
        self.trail.push((term, before));
        self.assumed[term] = range;
        let Term { shape, args } = &self.terms[term];
        let Some(&first) = args.first().filter(|_| range != before) else { return };
        let (yes, no) = (range == Range::YES, range == Range::NO);
        match *shape {
            Shape::Scaled { times, plus } => {
                self.assume(first, range.undone(times, plus).unwrap_or(Range::NUMBERS));
            }
            Shape::Within { set, .. } if yes => self.assume(first, set),
            Shape::Within { set, numeric } if no => {
                let all = if numeric { Range::NUMBERS } else { Range::ANYTHING };
                self.assume(first, self.assumed[first].and(all).without(set));
            }
            Shape::Apply(Op::Not) if yes || no => self.assume(first, Range::truth(no)),
            Shape::Apply(Op::Binary(operator))
                if (operator == Operator::And && yes) || (operator == Operator::Or && no) =>
            {
                let second = args[1];
                self.assume(first, range);
                self.assume(second, range);
            }
            _ => {}
        }
    }

    fn refutes(&mut self, claims: &[Claim], floor: usize, depth: usize) -> bool {
        if (0..self.trail.len()).any(|at| self.range(self.trail[at].0).is_empty()) {
            return true;
        }
        let can_go_on = depth < DEEPEST && self.fuel > floor;
        let Some(condition) = can_go_on.then(|| self.undecided(claims)).flatten() else {
            return false;
        };
        [Range::NO, Range::YES].into_iter().all(|answer| {
            self.supposing(&[(condition, answer)], |this| this.refutes(claims, floor, depth + 1))
        })
    }

    /// The outermost condition that is sure to be worked out, and can still go either way.
    fn undecided(&mut self, claims: &[Claim]) -> Option<TermId> {
        let mut waiting: VecDeque<TermId> = claims.iter().rev().map(|claim| claim.0).collect();
        while let Some(term) = waiting.pop_front() {
            if std::mem::replace(&mut self.visited[term], self.epoch) == self.epoch {
                continue;
            }
            if self.range(term) == Range::TRUTH {
                return Some(term);
            }
            let args = self.terms[term].args.clone();
            let after = match self.terms[term].shape {
                Shape::Stat(_) | Shape::Dice(_) | Shape::Budget(_) => continue,
                Shape::Apply(Op::If) => [Some(args[1]), Some(args[2])],
                Shape::Apply(Op::Binary(Operator::And)) => [Some(args[1]), None],
                Shape::Apply(Op::Binary(Operator::Or)) => [None, Some(args[1])],
                _ => {
                    waiting.extend(args);
                    continue;
                }
            };
            waiting.push_back(args[0]);
            match self.range(args[0]) {
                Range::YES => waiting.extend(after[0]),
                Range::NO => waiting.extend(after[1]),
                _ => {}
            }
        }
        None
    }
}
