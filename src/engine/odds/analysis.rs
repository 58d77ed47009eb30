//! Finds what later creatures cannot tell apart, so that odds need not keep it apart either.
//!
//! A slot that no later creature reads is emptied. A count that is only compared with constants
//! stops at the first value past them, and a budget that never comes down to them stays full. Rolls
//! are joined into [sums](super::sums) and [compounds](super::compounds), and their results into cases by [observers](super::observers)
//! and [contests](super::contests).

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::compounds::Compounds;
use super::job::OddsJob;
use super::observers::Observers;
use super::saturation;
use super::sums::Sums;
use crate::base::{Number, Value};
use crate::compile::{EffectKind, ExprKind, Fact, Op, Scope};
use crate::engine::evaluator::of_nobody;
use crate::engine::program::State;
use crate::engine::{NodeId, NodeKind, Plan, Program, SlotId, Term};
use crate::syntax::ast::DefinitionKind;

/// What the rest of an attempt can tell apart.
pub struct Analysis {
    slots: Vec<Facts>,
    pub sums: Sums,
    pub compounds: Compounds,
    pub observers: Observers,
    /// By slot, the total above which all are one case.
    pub brims: Vec<Option<Number>>,
}

#[derive(Clone, Default)]
struct Facts {
    /// How many targets have been decided when it is read for the last time, counting that one.
    read_until: usize,
    /// What is read to start or roll it.
    inputs: Vec<SlotId>,
    /// Whether those are read even once it is filled, as they are to make sense of a hand.
    rereads_inputs: bool,
    /// For a running fact, its value for nobody, which is the same as an empty slot.
    blank: Option<Value>,
    /// For a count, the value above which no formula sees a difference.
    cap: Option<i64>,
    /// Whether it is a budget that no formula can see being spent, or a roll that is held at 0.
    is_constant: bool,
}

/// How many of a roll's results are made one case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    /// Those that every formula treats alike. A sample's dice from a seed rest on these cases.
    Least,
    /// Also totals that are [more than enough](super::saturation), and [blows](super::blows) that
    /// end alike.
    Most,
}

impl Analysis {
    pub fn new(job: &OddsJob, merging: Merging) -> Self {
        let (plan, program) = (&job.plan, job.plan.program());
        let mut walk = NodeWalk::new(program);
        let sums = Sums::new(job, &mut walk);
        let compounds = Compounds::new(plan, &sums, &mut walk);
        let observers = Observers::new(plan, &sums, merging, &mut walk);
        let facts = |slot| Facts { is_constant: sums.is_joined(slot), ..Facts::default() };
        let slots = SlotId::below(program.slots.len()).map(facts).collect();
        let mut analysis = Self { slots, sums, compounds, observers, brims: Vec::new() };
        analysis.find_limits(plan);
        let mut last = vec![0; plan.kinds.len()];
        for (place, &(_, kind)) in plan.order.iter().enumerate() {
            last[kind] = place + 1;
        }
        for (kind, until) in plan.all_kinds().zip(last.into_iter().chain([usize::MAX])) {
            for slot in walk.slots(kind.terms()) {
                analysis.slots[slot].read_until = analysis.slots[slot].read_until.max(until);
            }
        }
        for node in &program.nodes {
            if let Some(slot) = node.kind.slot().filter(|&slot| is_shared(program, slot)) {
                analysis.slots[slot].inputs = walk.slots(node.args.iter().copied());
                analysis.slots[slot].rereads_inputs =
                    program.variable(slot).is_some_and(|it| it.by_face);
            }
        }
        if merging == Merging::Most {
            analysis.brims = saturation::brims(plan, &analysis);
        }
        analysis
    }

    /// By slot, whether it can matter to a later creature. One that only starts a budget cannot.
    pub fn lasting_slots(&self, program: &Program) -> Vec<bool> {
        let mut lasts: Vec<bool> = self.slots.iter().map(|facts| facts.read_until > 0).collect();
        let mut is_input = vec![false; lasts.len()];
        for (slot, facts) in SlotId::each(&self.slots) {
            let is_budget =
                program.variable(slot).is_some_and(|it| it.kind == DefinitionKind::Budget);
            for &input in &facts.inputs {
                lasts[input] |= std::mem::replace(&mut is_input[input], true) || !is_budget;
            }
        }
        lasts
    }

    pub fn is_read_afterwards(&self, slot: SlotId) -> bool {
        self.slots[slot].read_until == usize::MAX
    }

    fn find_limits(&mut self, plan: &Plan) {
        let program = plan.program();
        let exprs = &plan.ruleset().exprs;
        let ceilings = ceilings(plan);
        let spending = most_spent(plan);
        for node in &program.nodes {
            match node.kind {
                NodeKind::Tally(slot, fact) => {
                    let counts = fact == Fact::Total
                        && exprs[exprs[node.expr].gathered()].kind
                            == ExprKind::Constant(Value::whole(1));
                    self.slots[slot].blank = Some(of_nobody(fact));
                    self.slots[slot].cap = ceilings[slot]
                        .filter(|_| counts)
                        .map(|ceiling| ceiling.floor().saturating_add(1));
                }
                NodeKind::Budget(slot) if is_shared(program, slot) => {
                    let [start] = node.operands();
                    let least = || start.value()?.as_number()?.minus(spending[slot]?);
                    self.slots[slot].is_constant =
                        least().zip(ceilings[slot]).is_some_and(|(least, ceiling)| least > ceiling);
                }
                _ => {}
            }
        }
    }

    /// How many targets after the first `decided` come before any slot is done with.
    pub fn until_expiry(&self, plan: &Plan, decided: usize) -> usize {
        let expiries = self.slots.iter().map(|facts| facts.read_until).filter(|&it| it > decided);
        expiries.fold(plan.order.len(), usize::min) - decided
    }

    /// By place, a number that is the same for targets of one kind until some slot is done with.
    pub fn stages(&self, plan: &Plan) -> Vec<usize> {
        let expiries: BTreeSet<usize> = self.slots.iter().map(|facts| facts.read_until).collect();
        let mut era = 0;
        let stage = |(place, &(_, kind)): (usize, &(usize, usize))| {
            era += usize::from(expiries.contains(&(place + 1)));
            era * plan.kinds.len() + kind
        };
        plan.order.iter().enumerate().map(stage).collect()
    }

    /// Puts a state in its plainest form, once `decided` targets have been decided.
    pub fn normalise(&self, state: &mut State, decided: usize) {
        let mut needed: SmallVec<[bool; 32]> = SmallVec::from_elem(false, state.len());
        let needed = &mut needed[..];
        for (slot, (facts, held)) in self.slots.iter().zip(state).enumerate().rev() {
            let live = facts.read_until > decided || needed[slot];
            if live && (held.is_none() || facts.rereads_inputs) {
                facts.inputs.iter().for_each(|&input| needed[input.0] = true);
            }
            match (&*held, facts.cap) {
                (None, _) => {}
                _ if !live || facts.is_constant || *held == facts.blank => *held = None,
                (Some(Value::Number(count)), Some(cap)) if count.floor() > cap => {
                    *held = Some(Value::whole(cap));
                }
                _ => {}
            }
        }
    }
}

/// By slot, the largest constant that it is compared with, or none if it is read in any other way.
/// Spending from it is not reading it.
fn ceilings(plan: &Plan) -> Vec<Option<Number>> {
    let program = plan.program();
    let mut ceilings = vec![Some(Number::ZERO); program.slots.len()];
    for node in &program.nodes {
        let compares = matches!(
            node.kind,
            NodeKind::Apply(Op::Binary(operator)) if operator.compares()
        );
        let constant =
            || node.args.iter().find_map(|arg| arg.value()?.as_number()).filter(|_| compares);
        for slot in node.args.iter().filter_map(|&arg| program.slot_of(arg)) {
            ceilings[slot] =
                ceilings[slot].zip(constant()).map(|(ceiling, constant)| ceiling.max(constant));
        }
    }
    for slot in plan.amounts().filter_map(|amount| program.slot_of(amount)) {
        ceilings[slot] = None;
    }
    ceilings
}

/// By slot, no less than all the targets can spend from it, if every amount is known.
fn most_spent(plan: &Plan) -> Vec<Option<Number>> {
    let program = plan.program();
    let mut sizes = vec![0; plan.kinds.len()];
    for &(_, kind) in &plan.order {
        sizes[kind] += 1;
    }
    let mut spent = vec![Some(Number::ZERO); program.slots.len()];
    for (kind, size) in plan.kinds.iter().zip(sizes) {
        let effects =
            kind.rules.iter().flat_map(|rule| rule.effects(&plan.action.rules[rule.index]));
        for (_, amount, accounts) in effects
            .filter(|(effect, ..)| matches!(effect.kind, EffectKind::Spend | EffectKind::SpendUpTo))
        {
            let all = || amount.value()?.as_number()?.max(Number::ZERO).times(Number::whole(size));
            for slot in accounts.iter().filter_map(|&account| program.slot_of(account)) {
                spent[slot] = spent[slot].and_then(|so_far| so_far.plus(all()?));
            }
        }
    }
    spent
}

impl Plan<'_> {
    /// Whether what becomes of a target of this kind can turn on those before it.
    pub fn is_swayed(&self, kind: usize) -> bool {
        let program = self.program();
        let mut is_swayed = false;
        NodeWalk::new(program).under(self.kinds[kind].terms(), |node| {
            is_swayed |= match program.nodes[node].kind {
                NodeKind::Budget(slot) => is_shared(program, slot),
                kind => matches!(kind, NodeKind::Tally(..)),
            };
            !is_swayed
        });
        is_swayed
    }
}

pub fn is_shared(program: &Program, slot: SlotId) -> bool {
    program.variable(slot).is_some_and(|variable| variable.scope != Scope::EachUndead)
}

/// Visits each node under some terms once.
pub struct NodeWalk<'a> {
    pub program: &'a Program<'a>,
    seen: Vec<usize>,
    visit: usize,
}

impl<'a> NodeWalk<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        Self { program, seen: vec![0; program.nodes.len()], visit: 0 }
    }

    /// Calls `enter` on each node, and goes into its parts if that gives true.
    pub fn under(
        &mut self,
        roots: impl Iterator<Item = Term>,
        mut enter: impl FnMut(NodeId) -> bool,
    ) {
        self.visit += 1;
        let mut waiting: SmallVec<[NodeId; 16]> = roots.filter_map(Term::node).collect();
        while let Some(node) = waiting.pop() {
            if std::mem::replace(&mut self.seen[node], self.visit) != self.visit && enter(node) {
                waiting.extend(self.program.nodes[node].parts());
            }
        }
    }

    /// The shared slots that `roots` read, not counting what it takes to fill them.
    fn slots(&mut self, roots: impl Iterator<Item = Term>) -> Vec<SlotId> {
        let (program, mut slots) = (self.program, Vec::new());
        self.under(roots, |node| {
            let kind = program.nodes[node].kind;
            let shared = kind
                .slot()
                .filter(|&slot| is_shared(program, slot) || matches!(kind, NodeKind::Tally(..)));
            slots.extend(shared);
            shared.is_none()
        });
        slots
    }
}
