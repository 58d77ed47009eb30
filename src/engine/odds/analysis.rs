//! Finds what later creatures cannot tell apart, so that odds need not keep it apart either.
//!
//! Three things shrink the search. A slot that no later creature reads is emptied. A count that
//! is only compared with constants stops at the first value past them, and a budget that never
//! comes down to them stays full. And faces of a die that every formula treats alike are rolled as
//! one: for `check + 4 >= 15`, a d20 has two cases.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::base::{Number, Value};
use crate::compile::{EffectKind, ExprKind, Fact, Op, Scope};
use crate::engine::evaluator::of_nobody;
use crate::engine::program::State;
use crate::engine::step::FoldedRules;
use crate::engine::{NodeId, NodeKind, Plan, Program, SlotId, Term};

/// What the rest of an attempt can tell apart.
pub struct Analysis {
    slots: Vec<Facts>,
    /// By kind, with `afterwards` last: the widest formulas that read one roll and nothing else.
    observers: Vec<Vec<(SlotId, NodeId)>>,
    /// By node, the one roll that it reads, if that roll's dice are fixed.
    sole: Vec<RollsRead>,
}

#[derive(Clone, Default)]
struct Facts {
    /// How many targets have been decided when it is read for the last time, counting that one.
    read_until: usize,
    /// What is read to start or roll it.
    inputs: Vec<SlotId>,
    /// For a running fact, its value for nobody, which is the same as an empty slot.
    blank: Option<Value>,
    /// For a count, the value above which no formula sees a difference.
    cap: Option<i64>,
    /// For a budget, whether it is so large that no formula can see it being spent.
    endless: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RollsRead {
    Nothing,
    Only(SlotId),
    More,
}

impl Analysis {
    pub fn new(plan: &Plan) -> Self {
        let program = plan.program();
        let mut analysis = Self {
            slots: vec![Facts::default(); program.slots.len()],
            observers: Vec::new(),
            sole: Vec::new(),
        };
        analysis.find_sole_rolls(program);
        analysis.find_limits(plan);
        let mut last = vec![0; plan.kinds.len()];
        for (place, &(_, kind)) in plan.order.iter().enumerate() {
            last[kind] = place + 1;
        }
        let mut walk = NodeWalk { program, seen: vec![0; program.nodes.len()], visit: 0 };
        for (kind, until) in plan.kinds.iter().zip(last).chain([(&plan.afterwards, usize::MAX)]) {
            for slot in walk.slots(kind.terms()) {
                analysis.slots[slot].read_until = analysis.slots[slot].read_until.max(until);
            }
            analysis.observers.push(walk.observers(kind, &analysis.sole));
        }
        for node in &program.nodes {
            if let Some(slot) = node.kind.slot().filter(|&slot| is_shared(program, slot)) {
                analysis.slots[slot].inputs = walk.slots(node.args.iter().copied());
            }
        }
        analysis
    }

    fn find_sole_rolls(&mut self, program: &Program) {
        for node in &program.nodes {
            let parts = node.args.iter().filter_map(|arg| Some(self.sole[arg.node()?]));
            let parts = parts.fold(RollsRead::Nothing, |a, b| match (a, b) {
                (RollsRead::Nothing, only) | (only, RollsRead::Nothing) => only,
                _ if a == b => a,
                _ => RollsRead::More,
            });
            self.sole.push(match (node.kind, node.kind.slot()) {
                (NodeKind::Dice(slot, _), _) if parts == RollsRead::Nothing => {
                    RollsRead::Only(slot)
                }
                (_, Some(_)) => RollsRead::More,
                _ => parts,
            });
        }
    }

    pub fn is_read_afterwards(&self, slot: SlotId) -> bool {
        self.slots[slot].read_until == usize::MAX
    }

    /// Whether the faces of this roll can be grouped by what its observers make of them.
    pub fn is_groupable(&self, dice: NodeId) -> bool {
        self.sole[dice] != RollsRead::More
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
                    self.slots[slot].endless =
                        least().zip(ceilings[slot]).is_some_and(|(least, ceiling)| least > ceiling);
                }
                _ => {}
            }
        }
    }

    /// The formulas that read a roll and nothing else: in one kind's rules, or with none in all.
    pub fn observers_of(&self, slot: SlotId, kind: Option<usize>) -> BTreeSet<NodeId> {
        let kinds = kind.map_or(&self.observers[..], |kind| &self.observers[kind..=kind]);
        kinds.iter().flatten().filter(|(read, _)| *read == slot).map(|&(_, node)| node).collect()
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
        let mut needed: SmallVec<[bool; 16]> = SmallVec::from_elem(false, state.len());
        for (slot, facts) in self.slots.iter().enumerate().rev() {
            let live = facts.read_until > decided || needed[slot];
            match (state[slot], facts.cap) {
                (None, _) if live => facts.inputs.iter().for_each(|&input| needed[input.0] = true),
                (value, _) if !live || facts.endless || value == facts.blank => state[slot] = None,
                (Some(Value::Number(count)), Some(cap)) if count.floor() > cap => {
                    state[slot] = Some(Value::whole(cap));
                }
                _ => {}
            }
        }
    }
}

fn slot_of(program: &Program, term: Term) -> Option<SlotId> {
    program.nodes[term.node()?].kind.slot()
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
        for slot in node.args.iter().filter_map(|&arg| slot_of(program, arg)) {
            ceilings[slot] =
                ceilings[slot].zip(constant()).map(|(ceiling, constant)| ceiling.max(constant));
        }
    }
    let kinds = plan.kinds.iter().map(|kind| (kind, &plan.action.rules));
    for (kind, rules) in kinds.chain([(&plan.afterwards, &plan.action.afterwards)]) {
        let amounts = kind
            .rules
            .iter()
            .flat_map(|rule| rule.effects(&rules[rule.index]))
            .map(|(_, amount, _)| amount);
        for slot in amounts.filter_map(|amount| slot_of(program, amount)) {
            ceilings[slot] = None;
        }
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
            for slot in accounts.iter().filter_map(|&account| slot_of(program, account)) {
                spent[slot] = spent[slot].and_then(|so_far| so_far.plus(all()?));
            }
        }
    }
    spent
}

pub fn is_shared(program: &Program, slot: SlotId) -> bool {
    program.variable(slot).is_some_and(|variable| variable.scope != Scope::EachUndead)
}

/// Visits each node under some terms once.
struct NodeWalk<'a> {
    program: &'a Program<'a>,
    seen: Vec<usize>,
    visit: usize,
}

impl NodeWalk<'_> {
    /// Calls `enter` on each node, and goes into its parts if that gives true.
    fn under(&mut self, roots: impl Iterator<Item = Term>, mut enter: impl FnMut(NodeId) -> bool) {
        self.visit += 1;
        let mut waiting: SmallVec<[NodeId; 16]> = roots.filter_map(Term::node).collect();
        while let Some(node) = waiting.pop() {
            if std::mem::replace(&mut self.seen[node], self.visit) != self.visit && enter(node) {
                waiting.extend(self.program.nodes[node].args.iter().filter_map(|arg| arg.node()));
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

    fn observers(&mut self, kind: &FoldedRules, sole: &[RollsRead]) -> Vec<(SlotId, NodeId)> {
        let mut observers = Vec::new();
        self.under(kind.terms(), |node| {
            if let RollsRead::Only(slot) = sole[node] {
                observers.push((slot, node));
            }
            sole[node] == RollsRead::More
        });
        observers
    }
}
