//! Finds the durations and memories that cannot fail, which odds then need not roll.
//!
//! A sum of dice fails only by growing too large, so its size settles the matter. Anything else is
//! tried with every total of its dice. What is still in doubt stays in the plan.

use rustc_hash::FxHashMap;

use crate::base::{Fuel, Number, Value};
use crate::compile::{Op, Reads};
use crate::engine::search::EveryTotal;
use crate::engine::step::FoldedLasting;
use crate::engine::{NodeId, NodeKind, Program, Term};
use crate::syntax::ast::Operator;

/// The parts of formulas that one plan may try out.
const WORK: u64 = 500_000;
/// Every number can be this large, top and bottom.
const SAFE: f64 = 1e18;

/// What is known of the terms that have been looked at.
pub struct Foresight {
    driver: EveryTotal,
    /// By node, the size of its values, or none if it may fail.
    sizes: FxHashMap<NodeId, Option<Size>>,
}

/// The most that the top and the bottom of a fraction can be. What is no number has no limit.
#[derive(Clone, Copy)]
struct Size {
    top: f64,
    bottom: f64,
}

impl Size {
    fn of(value: Value) -> Self {
        let Some((top, bottom)) = value.as_number().map(Number::parts) else {
            return Self { top: f64::INFINITY, bottom: 1.0 };
        };
        Self { top: (top as f64).abs().max(1.0), bottom: bottom as f64 }
    }

    fn or(self, other: Self) -> Self {
        Self { top: self.top.max(other.top), bottom: self.bottom.max(other.bottom) }
    }
}

impl Foresight {
    pub fn new() -> Self {
        Self { driver: EveryTotal(Fuel::new(WORK)), sizes: FxHashMap::default() }
    }

    /// Drops each term that cannot fail. A caster's duration stays, since odds say which outcomes
    /// the caster ends with, and one that lasts no time is not among them.
    pub fn prune(&mut self, program: &Program, lasting: &mut FoldedLasting, of_caster: bool) {
        lasting.memories.retain(|&memory| self.size(program, memory).is_none());
        if let Some((_, rounds)) = lasting.rounds
            && !of_caster
            && self.size(program, rounds).is_some_and(|size| size.top.is_finite())
        {
            lasting.rounds = None;
        }
    }

    fn size(&mut self, program: &Program, term: Term) -> Option<Size> {
        let id = match term {
            Term::Value(value) => return Some(Size::of(value)),
            Term::Node(id) => id,
        };
        if let Some(&known) = self.sizes.get(&id) {
            return known;
        }
        let reckoned = self.reckon(program, id).filter(|size| size.top.max(size.bottom) < SAFE);
        let size = reckoned.or_else(|| self.try_out(program, id));
        self.sizes.insert(id, size);
        size
    }

    /// The size of dice, or of arithmetic from the sizes of its operands.
    fn reckon(&mut self, program: &Program, id: NodeId) -> Option<Size> {
        let node = &program.nodes[id];
        let op = match node.kind {
            NodeKind::Apply(op) => op,
            NodeKind::Dice(..) => {
                return Some(Size::of(Value::whole(*program.fixed_dice(id)?.totals().end())));
            }
            _ => return None,
        };
        let sizes = node.args.iter().map(|&arg| self.size(program, arg));
        match (op, &sizes.collect::<Option<Vec<Size>>>()?[..]) {
            (Op::Binary(Operator::Add | Operator::Subtract), [a, b]) => {
                Some(Size { top: a.top * b.bottom + b.top * a.bottom, bottom: a.bottom * b.bottom })
            }
            (Op::Binary(Operator::Multiply), [a, b]) => {
                Some(Size { top: a.top * b.top, bottom: a.bottom * b.bottom })
            }
            (Op::Binary(Operator::Divide), [a, b]) => {
                let [_, divisor] = node.operands();
                let size = Size { top: a.top * b.bottom, bottom: a.bottom * b.top };
                (divisor.value()? != Value::whole(0)).then_some(size)
            }
            (Op::Floor | Op::Ceil | Op::Round | Op::Abs | Op::Negate, [only]) => Some(*only),
            (Op::Min | Op::Max | Op::Clamp, all) => all.iter().copied().reduce(Size::or),
            _ => None,
        }
    }

    fn try_out(&mut self, program: &Program, id: NodeId) -> Option<Size> {
        // What is left of a budget depends on more than the dice.
        if program.ruleset.exprs[program.nodes[id].expr].reads.has(Reads::BUDGET) {
            return None;
        }
        let values = self.driver.values(program, Term::Node(id))?;
        Some(values.into_iter().fold(Size::of(Value::whole(0)), |size, it| size.or(Size::of(it))))
    }
}
