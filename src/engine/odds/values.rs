//! Finds the values of a [compound](super::compounds), with their chances.
//!
//! Operands that share no roll are worked out apart, and then paired: `max(d12, d10, d8)` takes
//! 120 pairs and then 96. Any other formula is searched, one way through its dice at a time.

use std::rc::Rc;
use std::sync::Arc;

use super::allowance::{Halt, PER_MOVE, PER_NODE};
use super::cases::{Path, Script, Values};
use super::rolls::Roller;
use super::weight::{Chance, Weight};
use crate::base::Value;
use crate::compile::Op;
use crate::engine::program::Terms;
use crate::engine::{Evaluator, Node, NodeId, NodeKind, SlotId, Term};
use crate::syntax::ast::Operator;

impl<W: Weight> Roller<'_, W> {
    pub fn values_of(&mut self, term: Term) -> Result<Rc<Values<W>>, Halt> {
        let node = match term {
            Term::Node(node) => node,
            Term::Value(only) => {
                return Ok(Rc::new(Values::from_iter([(
                    only,
                    (Script::default(), Chance::CERTAIN),
                )])));
            }
        };
        if let Some(known) = self.values.get(&self.key(node)) {
            return Ok(Rc::clone(known));
        }
        let found = match self.by_operands(node)? {
            Some(found) => found,
            None => Rc::new(self.by_search(node)?),
        };
        Ok(Rc::clone(self.values.entry(self.key(node)).or_insert(found)))
    }

    /// Nothing if its operands cannot be paired, or some pair fails.
    fn by_operands(&mut self, id: NodeId) -> Result<Option<Rc<Values<W>>>, Halt> {
        if !self.analysis.compounds.goes_by_pairs[id] {
            return Ok(None);
        }
        let mut node = self.job.plan.program().nodes[id].clone();
        let operands = node.args.clone();
        let mut so_far = self.values_of(operands[0])?;
        for &operand in &operands[1..] {
            let next = self.values_of(operand)?;
            let Some(paired) = self.paired(&mut node, &so_far, &next)? else { return Ok(None) };
            so_far = Rc::new(paired);
        }
        Ok(Some(so_far))
    }

    /// The values of `node` with each two operands in place of its own.
    fn paired(
        &mut self,
        node: &mut Node,
        lefts: &Values<W>,
        rights: &Values<W>,
    ) -> Result<Option<Values<W>>, Halt> {
        use Operator::{AtLeast, AtMost, Less, More};
        let orders =
            matches!(node.kind, NodeKind::Apply(Op::Binary(Less | AtMost | More | AtLeast)));
        if orders && rights.keys().all(|right| right.as_number().is_some()) {
            return self.ordered(node, lefts, rights);
        }
        let mut values = Values::default();
        for (&left, (left_script, left_chance)) in lefts {
            for (&right, (right_script, right_chance)) in rights {
                let Some(value) = self.applied(node, [left, right]) else { return Ok(None) };
                let script = || [&**left_script, right_script].concat().into();
                self.add_way(&mut values, value, left_chance.times(right_chance), script)?;
            }
        }
        Ok(Some(values))
    }

    /// The same for a comparison. With the `rights` in order, it changes at most once along them,
    /// and running totals give the chance of each side of that point.
    fn ordered(
        &mut self,
        node: &mut Node,
        lefts: &Values<W>,
        rights: &Values<W>,
    ) -> Result<Option<Values<W>>, Halt> {
        let mut rights: Vec<_> = rights.iter().collect();
        rights.sort_unstable_by_key(|(right, _)| **right);
        let chances = || rights.iter().map(|(_, (_, chance))| chance);
        self.allowance.take(chances().map(|chance| 16 * chance.cost()).sum(), 0)?;
        let (least, most) = (running_totals(chances()), running_totals(chances().rev()));
        let mut values = Values::default();
        for (&left, (left_script, left_chance)) in lefts {
            let Some(first) = self.applied(node, [left, *rights[0].0]) else { return Ok(None) };
            let alike =
                rights.partition_point(|it| self.applied(node, [left, *it.0]) == Some(first));
            let rest = rights.len() - alike;
            let other = Value::Truth(first == Value::NO);
            // Each side by its value, where it begins, how many it has, and their totals.
            for (value, at, count, totals) in
                [(first, 0, alike, &least), (other, alike, rest, &most)]
            {
                let Some((_, (right_script, _))) = rights.get(at) else { continue };
                let script = || [&**left_script, right_script].concat().into();
                self.add_way(&mut values, value, left_chance.times(&totals[count - 1]), script)?;
            }
        }
        Ok(Some(values))
    }

    /// The value of `node` with these operands, unless it fails.
    fn applied(&mut self, node: &mut Node, operands: [Value; 2]) -> Option<Value> {
        node.args = Terms::from_slice(&operands.map(Term::Value));
        let program = self.job.plan.program();
        let mut evaluator = Evaluator::new(program, &mut [], &mut self.allowance.work);
        evaluator.price = 2 * PER_NODE;
        evaluator.node(NodeId::UNKEPT, node).ok()
    }

    fn by_search(&mut self, node: NodeId) -> Result<Values<W>, Halt> {
        let job = Arc::clone(&self.job);
        let program = job.plan.program();
        let mut search = self.search(program.blank_state());
        let mut values = Values::default();
        let outer = self.within.replace(node);
        let step = |evaluator: &mut Evaluator| evaluator.eval(Term::Node(node));
        while let Some((value, Path { chance, .. })) = search.next(self, program, step)? {
            let rolled = |&slot: &SlotId| Some((slot, search.state[slot]?.as_number()?.floor()));
            let script = || program.own.iter().filter_map(rolled).collect();
            self.add_way(&mut values, value, chance, script)?;
        }
        self.within = outer;
        Ok(values)
    }

    /// Adds a way to `value`. Only the first needs a script.
    #[inline]
    fn add_way(
        &mut self,
        values: &mut Values<W>,
        value: Value,
        chance: Chance<W>,
        script: impl FnOnce() -> Script,
    ) -> Result<(), Halt> {
        self.allowance.take(8 * chance.cost(), 0)?;
        if let Some((_, known)) = values.get_mut(&value) {
            known.add(&chance);
            return Ok(());
        }
        let script = script();
        let words = chance.denominator.words() + script.len() as u64;
        self.allowance.take(PER_MOVE, 128 + 16 * words)?;
        values.insert(value, (script, chance));
        Ok(())
    }
}

fn running_totals<'c, W: Weight>(chances: impl Iterator<Item = &'c Chance<W>>) -> Vec<Chance<W>> {
    let add = |sum: &mut Chance<W>, chance| {
        sum.add(chance);
        Some(sum.clone())
    };
    chances.scan(Chance { weight: W::ZERO, denominator: W::ONE }, add).collect()
}
