//! The evaluator: the one place that says what each operation means.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::program::{Member, State};
use super::{Ending, Fault, FaultKind, Node, NodeId, NodeKind, Program, Term};
use crate::base::dice::{Hand, HandQuestion};
use crate::base::{Dice, Fuel, Number, Value, normalise};
use crate::compile::{Domain, ExprId, Fact, Op, OutcomeId, TableId, Type, VariableId};
use crate::syntax::ast::Operator;

/// Why evaluation stopped short of a value. A driver fills the node's slot and tries again.
#[derive(Clone, Debug)]
pub enum Stop {
    Roll(NodeId, Box<Dice>),
    Choose(NodeId),
    Fault(Box<Fault>),
}

pub type Evaluated<T> = Result<T, Stop>;

#[cold]
pub fn fault<T>(expr: ExprId, kind: FaultKind) -> Evaluated<T> {
    Err(Stop::Fault(Box::new(Fault { expr, kind })))
}

/// The value of a formula that took this many steps is kept, in case others share that formula.
pub const WORTH_KEEPING: u64 = 16;

// The places of operands, which are the same in a node and in the formula that it is left of.
const ONLY: usize = 0;
const LEFT: usize = 0;
const RIGHT: usize = 1;

/// Evaluates terms against one state. It writes nothing there but a budget's start.
pub struct Evaluator<'a> {
    pub program: &'a Program<'a>,
    pub state: &'a mut State,
    fuel: &'a mut Fuel,
    /// The fuel that each node burns.
    pub price: u64,
    /// How the creature in hand has ended, for facts about `earlier` to count.
    pub ending: Ending,
    known: FxHashMap<NodeId, Value>,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program<'a>, state: &'a mut State, fuel: &'a mut Fuel) -> Self {
        Self {
            program,
            state,
            fuel,
            price: 1,
            ending: Ending::UNAFFECTED,
            known: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn eval(&mut self, term: Term) -> Evaluated<Value> {
        match term {
            Term::Value(value) => Ok(value),
            Term::Node(id) => self.once(id),
        }
    }

    fn once(&mut self, id: NodeId) -> Evaluated<Value> {
        if let Some(&known) = self.known.get(&id) {
            return Ok(known);
        }
        let before = self.fuel.left();
        let found = self.node(id, &self.program.nodes[id]);
        if before - self.fuel.left() >= WORTH_KEEPING * self.price
            && let Ok(value) = found
        {
            self.known.insert(id, value);
        }
        found
    }

    /// Evaluates `term`, which is what is left of `expr`, to a number.
    #[inline]
    pub fn number(&mut self, term: Term, expr: ExprId) -> Evaluated<Number> {
        number(self.eval(term)?, expr)
    }

    #[inline]
    pub fn truth(&mut self, term: Term, expr: ExprId) -> Evaluated<bool> {
        match self.eval(term)? {
            Value::Truth(truth) => Ok(truth),
            other => fault(expr, FaultKind::NotYesOrNo(other)),
        }
    }

    /// Evaluates a node. `id` is used only to say which node needs an answer.
    #[inline(always)]
    #[allow(clippy::inline_always, reason = "one call for each node is a third faster than three")]
    pub fn node(&mut self, id: NodeId, node: &Node) -> Evaluated<Value> {
        if self.fuel.burn(self.price).is_err() {
            return fault(node.expr, FaultKind::TooMuchWork);
        }
        if let NodeKind::Apply(Op::Binary(operator)) = node.kind {
            return self.binary(operator, node);
        }
        match node.kind.slot().and_then(|slot| self.state.get(slot.0)) {
            Some(&Some(hand)) if self.is_by_face(node) => self.total(node, hand),
            Some(&Some(known)) => Ok(known),
            _ => self.work_out(id, node),
        }
    }

    /// The value of a node that is not in a slot. It is kept apart so that the usual path is short.
    #[inline(never)]
    fn work_out(&mut self, id: NodeId, node: &Node) -> Evaluated<Value> {
        match node.kind {
            NodeKind::Apply(op) => self.apply(op, node),
            NodeKind::Dice(..) => match self.dice(node)? {
                dice if dice.count == 0 || (dice.kept == 0 && !dice.by_face) => Ok(Value::whole(0)),
                dice => Err(Stop::Roll(id, Box::new(dice))),
            },
            NodeKind::Budget(slot) => {
                let start = Value::Number(self.operand(node, ONLY)?);
                if let Some(place) = self.state.get_mut(slot.0) {
                    *place = Some(start);
                }
                Ok(start)
            }
            NodeKind::Choice(slot, variable) => {
                let (default, options) = self.offer(node, variable)?;
                let is_open = !matches!(&options, Domain::OneOf(words) if words.len() == 1);
                if slot.is_some() && is_open { Err(Stop::Choose(id)) } else { Ok(default) }
            }
            NodeKind::Tally(_, fact) => Ok(of_nobody(fact)),
            NodeKind::Outcome => Ok(self.name_of(self.ending.first())),
            NodeKind::Group(fact) => {
                let (members, _) = node.args.as_chunks();
                members.iter().try_fold(of_nobody(fact), |so_far, &[filter, value, times]| {
                    let times = self.number(times, node.expr)?;
                    let member = Member { filter, value };
                    self.gather(fact, node.expr, so_far, member, times)
                })
            }
            NodeKind::Missing(creature) => fault(node.expr, FaultKind::Missing(creature)),
            NodeKind::BadDefault(stat) => {
                let value = self.eval(node.args[ONLY])?;
                fault(node.expr, FaultKind::of_stat(&self.program.ruleset.stats[stat], value))
            }
            NodeKind::TooMuchWork => fault(node.expr, FaultKind::TooMuchWork),
        }
    }

    /// The formula that a node's part came from.
    fn part(&self, node: &Node, index: usize) -> ExprId {
        self.program.ruleset.exprs[node.expr].args[index]
    }

    #[inline(always)]
    #[allow(clippy::inline_always, reason = "as for `node`")]
    fn operand(&mut self, node: &Node, index: usize) -> Evaluated<Number> {
        match self.eval(node.args[index])? {
            Value::Number(number) => Ok(number),
            other => fault(self.part(node, index), FaultKind::NotANumber(other)),
        }
    }

    #[inline]
    fn condition(&mut self, node: &Node, index: usize) -> Evaluated<bool> {
        match self.eval(node.args[index])? {
            Value::Truth(truth) => Ok(truth),
            other => fault(self.part(node, index), FaultKind::NotYesOrNo(other)),
        }
    }

    fn apply(&mut self, op: Op, node: &Node) -> Evaluated<Value> {
        let args = &node.args;
        let result = match op {
            Op::Binary(_) => unreachable!("`node` takes those"),
            Op::Not => return Ok(Value::Truth(!self.condition(node, ONLY)?)),
            Op::If => {
                let [condition, then, otherwise] = [0, 1, 2];
                let taken = if self.condition(node, condition)? { then } else { otherwise };
                return self.eval(args[taken]);
            }
            Op::Lookup(table) => return self.lookup(table, node),
            Op::Ask(question) => return self.ask(question, node),
            Op::OfDice(at) => {
                let cell = self.eval(args[ONLY])?;
                return match cell.as_dice() {
                    Some(numbers) => Ok(Value::Number(numbers[usize::from(at)])),
                    None => fault(self.part(node, ONLY), FaultKind::NotANumber(cell)),
                };
            }
            Op::Part => {
                let parts = self.eval(args[LEFT])?.parts();
                let place = self.operand(node, RIGHT)?.as_whole();
                let part =
                    place.and_then(|place| parts.get(usize::try_from(place).ok()?.checked_sub(1)?));
                return Ok(part.copied().unwrap_or(Value::None));
            }
            Op::Negate => Number::ZERO.minus(self.operand(node, ONLY)?),
            Op::Floor => Some(Number::whole(self.operand(node, ONLY)?.floor())),
            Op::Ceil => Some(Number::whole(self.operand(node, ONLY)?.ceil())),
            Op::Round => Some(Number::whole(self.operand(node, ONLY)?.round())),
            Op::Abs => {
                let number = self.operand(node, ONLY)?;
                Number::ZERO.minus(number).map(|negated| negated.max(number))
            }
            Op::Min | Op::Max => {
                let pick = if op == Op::Min { Number::min } else { Number::max };
                let mut best = self.operand(node, LEFT)?;
                for at in RIGHT..args.len() {
                    best = pick(best, self.operand(node, at)?);
                }
                Some(best)
            }
            Op::Clamp => {
                let [value, least, most] = [0, 1, 2];
                let raised = self.operand(node, value)?.max(self.operand(node, least)?);
                Some(raised.min(self.operand(node, most)?))
            }
        };
        exact(result, node.expr)
    }

    #[inline(always)]
    #[allow(clippy::inline_always, reason = "as for `node`")]
    fn binary(&mut self, operator: Operator, node: &Node) -> Evaluated<Value> {
        let truth = match operator {
            Operator::And => self.condition(node, LEFT)? && self.condition(node, RIGHT)?,
            Operator::Or => self.condition(node, LEFT)? || self.condition(node, RIGHT)?,
            Operator::Is => self.same(node)?,
            Operator::IsNot => !self.same(node)?,
            _ => {
                let (left, right) = (self.operand(node, LEFT)?, self.operand(node, RIGHT)?);
                match operator {
                    Operator::Add => return exact(left.plus(right), node.expr),
                    Operator::Subtract => return exact(left.minus(right), node.expr),
                    Operator::Multiply => return exact(left.times(right), node.expr),
                    Operator::Divide if right == Number::ZERO => {
                        return fault(self.part(node, RIGHT), FaultKind::DivisionByZero);
                    }
                    Operator::Divide => return exact(left.over(right), node.expr),
                    Operator::Less => left < right,
                    Operator::AtMost => left <= right,
                    Operator::More => left > right,
                    _ => left >= right,
                }
            }
        };
        Ok(Value::Truth(truth))
    }

    fn name_of(&self, outcome: OutcomeId) -> Value {
        Value::Word(self.program.ruleset.outcomes[outcome].name)
    }

    /// Codes are exact, but free text such as a `kind` matches a word however that is spelt. And
    /// `outcome` is each of those that a creature has got.
    fn same(&mut self, node: &Node) -> Evaluated<bool> {
        let sides = (self.eval(node.args[LEFT])?, self.eval(node.args[RIGHT])?);
        let is_text =
            |side| self.program.ruleset.exprs[self.part(node, side)].ty.can_be(&Type::TEXT);
        let is_outcome = |side: usize| {
            node.args[side]
                .node()
                .is_some_and(|it| self.program.nodes[it].kind == NodeKind::Outcome)
        };
        let is_among_them = |other| self.ending.named().any(|id| self.name_of(id) == other);
        Ok(match sides {
            (Value::Word(_), other) if is_outcome(LEFT) && is_among_them(other) => true,
            (other, Value::Word(_)) if is_outcome(RIGHT) && is_among_them(other) => true,
            (Value::Word(a), Value::Word(b)) if a != b && (is_text(LEFT) || is_text(RIGHT)) => {
                normalise(a.as_str()) == normalise(b.as_str())
            }
            (a, b) => a == b,
        })
    }

    fn lookup(&mut self, id: TableId, node: &Node) -> Evaluated<Value> {
        let table = &self.program.ruleset.tables[id];
        let mut place = [0, 0];
        for (index, axis) in table.axes.iter().enumerate() {
            let key = self.eval(node.args[index])?;
            self.fuel.burn(axis.named.len() as u64 / 8 * self.price).ok();
            match axis.find(key) {
                Some(found) => place[index] = found,
                None => {
                    return fault(
                        self.part(node, index),
                        FaultKind::OffTable { table: id, axis: index, key },
                    );
                }
            }
        }
        Ok(table.cells[place[0]][place[1]].value)
    }

    /// Whether a node's slot holds the number of a hand, and not a total.
    #[inline]
    fn is_by_face(&self, node: &Node) -> bool {
        let NodeKind::Dice(slot, _) = node.kind else { return false };
        self.program.variable(slot).is_some_and(|roll| roll.by_face)
    }

    /// The dice that a node rolls.
    pub fn dice(&mut self, node: &Node) -> Evaluated<Dice> {
        let NodeKind::Dice(_, notation) = node.kind else { unreachable!("only dice are rolled") };
        let numbers = (0..node.args.len()).map(|at| self.operand(node, at));
        let numbers: SmallVec<[Number; 4]> = numbers.collect::<Evaluated<_>>()?;
        let dice = notation.dice(&numbers, self.is_by_face(node));
        dice.or_else(|bad| fault(node.expr, FaultKind::BadDice(bad)))
    }

    /// The total of a node's dice, from the number of their hand.
    #[inline(never)]
    fn total(&mut self, node: &Node, hand: Value) -> Evaluated<Value> {
        let dice = self.dice(node)?;
        self.fuel.burn(u64::from(dice.count) * self.price).ok();
        Ok(Value::whole(dice.total_of(number(hand, node.expr)?.floor())))
    }

    fn ask(&mut self, question: HandQuestion, node: &Node) -> Evaluated<Value> {
        let [_, dice] = node.operands();
        self.eval(dice)?;
        let face =
            if question == HandQuestion::Showing { Some(self.operand(node, 2)?) } else { None };
        // A roll of no dice fills no slot.
        let mut hand = Hand(SmallVec::new());
        if let Some(dice) = dice.node().map(|dice| &self.program.nodes[dice])
            && let Some(&Some(held)) = dice.kind.slot().and_then(|slot| self.state.get(slot.0))
        {
            hand = Hand::numbered(self.dice(dice)?, number(held, dice.expr)?.floor());
        }
        Ok(Value::whole(hand.answer(question, |shown| face == Some(Number::whole(shown.into())))))
    }

    /// A choice's default, and all that may be chosen.
    pub fn offer(&mut self, node: &Node, variable: VariableId) -> Evaluated<(Value, Domain)> {
        let [default] = node.operands();
        let mut default = self.eval(default)?;
        let choice = &self.program.ruleset.variables[variable];
        let options = match node.args[..] {
            [_, least, most] if choice.options.is_empty() => Domain::Numbers {
                whole: choice.whole,
                least: self.eval(least)?.as_number(),
                most: self.eval(most)?.as_number(),
            },
            [_] => Domain::OneOf(choice.options.clone()),
            _ => {
                let mut offered = Vec::new();
                for (at, &option) in choice.options.iter().enumerate() {
                    if self.condition(node, at + 1)? {
                        offered.push(option);
                    }
                }
                if choice.options.contains(&default) && !offered.contains(&default) {
                    default = offered[0];
                }
                Domain::OneOf(offered)
            }
        };
        if !options.contains(default) {
            return fault(
                node.expr,
                FaultKind::NotAllowed { name: choice.name, value: default, allowed: options },
            );
        }
        Ok((default, options))
    }

    /// Adds `times` like members to a fact `so_far`.
    pub fn gather(
        &mut self,
        fact: Fact,
        expr: ExprId,
        so_far: Value,
        member: Member,
        times: Number,
    ) -> Evaluated<Value> {
        let formula = &self.program.ruleset.exprs[expr];
        if is_settled(fact, so_far) || !self.truth(member.filter, formula.filter())? {
            return Ok(so_far);
        }
        if matches!(fact, Fact::Any | Fact::All) {
            return Ok(Value::Truth(self.truth(member.value, formula.gathered())?));
        }
        let value = self.number(member.value, formula.gathered())?;
        let result = match (fact, so_far.as_number()) {
            (Fact::Highest, Some(so_far)) => Some(so_far.max(value)),
            (Fact::Lowest, Some(so_far)) => Some(so_far.min(value)),
            (Fact::Total, Some(so_far)) => value.times(times).and_then(|all| so_far.plus(all)),
            _ => Some(value),
        };
        exact(result, expr)
    }
}

impl Program<'_> {
    /// The dice that a node rolls, if they depend on nothing else.
    pub fn fixed_dice(&self, id: NodeId) -> Option<Dice> {
        let node = &self.nodes[id];
        let is_fixed = node.args.iter().all(|arg| arg.value().is_some());
        is_fixed.then(|| Evaluator::new(self, &mut [], &mut Fuel::new(0)).dice(node).ok())?
    }
}

/// A fact about an empty group.
pub fn of_nobody(fact: Fact) -> Value {
    match fact {
        Fact::Total => Value::whole(0),
        Fact::Highest | Fact::Lowest => Value::None,
        Fact::Any => Value::NO,
        Fact::All => Value::YES,
    }
}

/// Whether no further member can change a fact.
pub fn is_settled(fact: Fact, so_far: Value) -> bool {
    matches!((fact, so_far), (Fact::Any, Value::YES) | (Fact::All, Value::NO))
}

#[inline]
pub fn number(value: Value, expr: ExprId) -> Evaluated<Number> {
    value.as_number().map_or_else(|| fault(expr, FaultKind::NotANumber(value)), Ok)
}

#[inline]
pub fn exact(result: Option<Number>, expr: ExprId) -> Evaluated<Value> {
    result.map_or_else(|| fault(expr, FaultKind::Overflow), |number| Ok(Value::Number(number)))
}
