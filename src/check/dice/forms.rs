//! Formulas over unknowns, in a normal form that shows when two of them speak of the same thing.
//!
//! Names are written out, sums are flattened, and a comparison becomes a set for one subject.
//! `margin >= 0` and `result >= dc + 5` thus both test `check + level - hd`, against 10 and 15.
//! Each construct of the language is named here, and one with no form of its own can be anything.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};

use smallvec::SmallVec;

use super::prover::Prover;
use super::value_set::{Interval, ValueSet, is_finite};
use crate::base::dice::HandQuestion;
use crate::base::{Fuel, Number, Value, Word, id};
use crate::compile::{
    Domain, ExprId, ExprKind, Fact, Op, OutcomeId, Owner, Reads, StatId, TableId, Type,
};
use crate::engine::{Evaluator, Node, NodeId, NodeKind, Term};
use crate::syntax::ast::Operator;

id! {
    /// An index into `Prover::forms`.
    FormId
}

pub type FormIds = SmallVec<[FormId; 3]>;

/// A sum with more parts than this is not flattened into another.
const WIDEST_SUM: usize = 24;
const ONE: Number = Number::ONE;
const MINUS_ONE: Number = Number::whole(-1);

/// A formula in normal form. Equal ones are stored once.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct NormalForm {
    pub shape: Shape,
    pub args: FormIds,
}

impl NormalForm {
    /// Its first argument, which for most shapes is the only one.
    pub fn subject(&self) -> FormId {
        self.args[0]
    }
}

/// What a form does with its arguments.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Shape {
    Known(Value),
    /// Any value in this set, whatever the others are.
    Unknown(Unknown, ValueSet),
    /// The arguments of these three are as in [`ExprKind`].
    Stat(StatId),
    Dice(ExprId),
    Budget(ExprId),
    /// Each argument times its factor, of which the first is 1.
    Sum(Vec<Number>),
    Scaled {
        times: Number,
        plus: Number,
    },
    /// Whether its argument is in `set`. If `numeric`, anything but a number is an error.
    Within {
        set: ValueSet,
        numeric: bool,
    },
    Same,
    Not,
    And,
    Or,
    If,
    Product,
    Quotient,
    Floor,
    Min,
    Max,
    Lookup(TableId),
}

/// What tells one unknown value from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Unknown {
    Carries(Owner, OutcomeId, bool),
    Memory(OutcomeId, Option<usize>),
    Formula(ExprId),
    /// The result of this operation on the form's arguments.
    Result(Op),
}

impl Prover<'_> {
    /// The form of a formula, about one creature at the moment when it is decided.
    pub fn form(&mut self, id: ExprId) -> FormId {
        let form = self.translated[id].unwrap_or_else(|| self.translate(id));
        self.translated[id] = Some(form);
        form
    }

    fn translate(&mut self, id: ExprId) -> FormId {
        let expr = &self.ruleset.exprs[id];
        let unknown = |set| Shape::Unknown(Unknown::Formula(id), set);
        let leaf = match expr.kind {
            ExprKind::Constant(value) => Shape::Known(value),
            ExprKind::Named(_) => {
                let body = self.form(expr.body());
                return self.switched(expr.body(), body);
            }
            ExprKind::Changed | ExprKind::Call(_) => return self.form(expr.body()),
            ExprKind::Stat(stat) => return self.over_parts(Shape::Stat(stat), id),
            ExprKind::Dice(..) => return self.over_parts(Shape::Dice(id), id),
            ExprKind::Budget(_) => return self.over_parts(Shape::Budget(id), id),
            ExprKind::Apply(op) => {
                let args = self.parts(id);
                let anything = Shape::Unknown(Unknown::Result(op), ValueSet::ANYTHING);
                let form = self.constant(id, op, &args).or_else(|| self.apply(id, op, &args));
                let form = form.unwrap_or_else(|| self.add(anything, &args));
                return self.switched(id, form);
            }
            ExprKind::Carries { owner, outcome, by_caster } => {
                Shape::Unknown(Unknown::Carries(owner, outcome, by_caster), ValueSet::TRUTH)
            }
            ExprKind::Memory(outcome, memory) => {
                Shape::Unknown(Unknown::Memory(outcome, memory), ValueSet::ANYTHING)
            }
            ExprKind::Choice(variable) => {
                let choice = &self.ruleset.variables[variable];
                let (&[_, least, most], []) = (&expr.args[..], &choice.options[..]) else {
                    let options = self.words.all(choice.options.iter().copied());
                    return self.add(unknown(options), &[]);
                };
                let least = self.values_of(least).only_numbers().map(Interval::least);
                let most = self.values_of(most).only_numbers().map(Interval::most);
                unknown(ValueSet::between(least, most, choice.whole))
            }
            ExprKind::Fact(Fact::Any | Fact::All, _) => unknown(ValueSet::TRUTH),
            ExprKind::Fact(Fact::Highest | Fact::Lowest, _) => {
                unknown(self.values_of(expr.gathered()).and(ValueSet::NUMBERS).or(ValueSet::NONE))
            }
            ExprKind::Fact(Fact::Total, _) => unknown(
                self.values_of(expr.gathered()).numbers.map_or(ValueSet::NUMBERS, any_total),
            ),
            ExprKind::Captured(_) | ExprKind::Outcome | ExprKind::Mistake => {
                unknown(ValueSet::ANYTHING)
            }
        };
        self.add(leaf, &[])
    }

    /// A yes or no that rests on nothing, as after `let greater = no` or `let bonus = 0`, is a
    /// switch for a house rule to throw. So it is taken to be either.
    fn switched(&mut self, id: ExprId, form: FormId) -> FormId {
        let is_truth = matches!(self.value(form), Some(Value::Truth(_)));
        if is_truth && self.ruleset.exprs[id].reads == Reads::NOTHING {
            return self.add(Shape::Unknown(Unknown::Formula(id), ValueSet::TRUTH), &[]);
        }
        form
    }

    fn parts(&mut self, id: ExprId) -> FormIds {
        self.ruleset.exprs[id].args.iter().map(|&arg| self.form(arg)).collect()
    }

    fn over_parts(&mut self, shape: Shape, id: ExprId) -> FormId {
        let args = self.parts(id);
        self.add(shape, &args)
    }

    fn value(&self, form: FormId) -> Option<Value> {
        if let Shape::Known(value) = self.forms[form].shape { Some(value) } else { None }
    }

    /// What the evaluator makes of an operation, if all its operands are known.
    fn constant(&mut self, expr: ExprId, op: Op, args: &[FormId]) -> Option<FormId> {
        let args =
            args.iter().map(|&arg| self.value(arg).map(Term::Value)).collect::<Option<_>>()?;
        let mut fuel = Fuel::new(1);
        let mut evaluator = Evaluator::new(&self.program, &mut [], &mut fuel);
        let value =
            evaluator.node(NodeId::UNKEPT, &Node { expr, kind: NodeKind::Apply(op), args }).ok()?;
        Some(self.add(Shape::Known(value), &[]))
    }

    /// The form of an operation, if it has one and no number in it grows too large.
    fn apply(&mut self, id: ExprId, op: Op, args: &[FormId]) -> Option<FormId> {
        let (&first, rest) = args.split_first()?;
        Some(match op {
            Op::Binary(operator) => self.binary(id, first, operator, *rest.first()?)?,
            Op::Not => self.add(Shape::Not, args),
            Op::If => self.add(Shape::If, args),
            Op::Lookup(table) => self.add(Shape::Lookup(table), args),
            Op::Negate => self.sum(&[(first, MINUS_ONE)])?,
            Op::Floor => self.add(Shape::Floor, args),
            Op::Ceil => {
                let negated = self.sum(&[(first, MINUS_ONE)])?;
                let floor = self.add(Shape::Floor, &[negated]);
                self.sum(&[(floor, MINUS_ONE)])?
            }
            Op::Round => {
                let one = self.add(Shape::Known(Value::whole(1)), &[]);
                let raised = self.sum(&[(first, ONE), (one, ONE.over(Number::whole(2))?)])?;
                self.add(Shape::Floor, &[raised])
            }
            Op::Abs => {
                let negated = self.sum(&[(first, MINUS_ONE)])?;
                let zero = self.add(Shape::Known(Value::whole(0)), &[]);
                self.add(Shape::Max, &[first, negated, zero])
            }
            Op::Min => self.add(Shape::Min, args),
            Op::Max => self.add(Shape::Max, args),
            Op::Clamp => {
                let &[least, most] = rest else { return None };
                let raised = self.add(Shape::Max, &[first, least]);
                self.add(Shape::Min, &[raised, most])
            }
            Op::OfDice(_) => self.add(Shape::Unknown(Unknown::Result(op), ValueSet::NUMBERS), args),
            Op::Ask(question) => {
                // The dice's count, or for the highest or lowest die their sides.
                let is_a_count = matches!(question, HandQuestion::Showing | HandQuestion::Matching);
                let most = *self.forms[*rest.first()?].args.get(usize::from(!is_a_count))?;
                let most = self.widest(most).only_numbers().map(Interval::most);
                let counts = ValueSet::between(Some(Number::ZERO), most, true);
                self.add(Shape::Unknown(Unknown::Result(op), counts), args)
            }
            Op::Part => return None,
        })
    }

    fn binary(&mut self, id: ExprId, a: FormId, operator: Operator, b: FormId) -> Option<FormId> {
        let [left, right] = [a, b].map(|side| self.value(side).and_then(Value::as_number));
        let zero = Number::ZERO;
        match operator {
            Operator::Add => self.sum(&[(a, ONE), (b, ONE)]),
            Operator::Subtract => self.sum(&[(a, ONE), (b, MINUS_ONE)]),
            Operator::Multiply => match (left, right) {
                (Some(factor), _) => self.sum(&[(b, factor)]),
                (None, Some(factor)) => self.sum(&[(a, factor)]),
                (None, None) => Some(self.add(Shape::Product, &[a, b])),
            },
            Operator::Divide => match right.and_then(|divisor| ONE.over(divisor)) {
                Some(factor) => self.sum(&[(a, factor)]),
                None => Some(self.add(Shape::Quotient, &[a, b])),
            },
            Operator::Less => self.exceeds(b, a),
            Operator::More => self.exceeds(a, b),
            Operator::AtMost => self.gap(a, b, ValueSet::bounded(Unbounded, Included(zero))),
            Operator::AtLeast => self.gap(a, b, ValueSet::bounded(Included(zero), Unbounded)),
            Operator::Is => self.same(id, a, b),
            Operator::IsNot => self.same(id, a, b).map(|same| self.add(Shape::Not, &[same])),
            Operator::And => Some(self.add(Shape::And, &[a, b])),
            Operator::Or => Some(self.add(Shape::Or, &[a, b])),
        }
    }

    /// Whether `a > b`.
    pub fn exceeds(&mut self, a: FormId, b: FormId) -> Option<FormId> {
        self.gap(a, b, ValueSet::bounded(Excluded(Number::ZERO), Unbounded))
    }

    /// Whether `a - b` is in `set`.
    fn gap(&mut self, a: FormId, b: FormId, set: ValueSet) -> Option<FormId> {
        let difference = self.sum(&[(a, ONE), (b, MINUS_ONE)])?;
        self.within(difference, set, true)
    }

    /// Whether `a is b`, in the formula `id`.
    fn same(&mut self, id: ExprId, a: FormId, b: FormId) -> Option<FormId> {
        if [a, b].iter().all(|&side| self.widest(side).only_numbers().is_some()) {
            return self.gap(a, b, Interval::point(Number::ZERO).into());
        }
        let exprs = &self.ruleset.exprs;
        let is_text = exprs[id].args.iter().any(|&side| exprs[side].ty.can_be(&Type::TEXT));
        let (subject, other) = if self.value(a).is_some() { (b, a) } else { (a, b) };
        let sides = [a.min(b), a.max(b)];
        let set = match (&self.forms[subject].shape, self.value(other)) {
            (&Shape::Stat(stat), Some(value)) => self.as_stat(stat, value),
            // Free text matches a word however it is spelt, so words that differ prove nothing.
            (_, Some(Value::Word(_)) | None) if is_text => {
                let same = Unknown::Result(Op::Binary(Operator::Is));
                return Some(self.add(Shape::Unknown(same, ValueSet::TRUTH), &sides));
            }
            (_, Some(value)) => self.words.one(value),
            (_, None) => ValueSet::ANYTHING,
        };
        if set.is_single() {
            return self.within(subject, set, false);
        }
        Some(self.add(Shape::Same, &sides))
    }

    /// The set for one value of a stat. Every spelling of the same text has the same one.
    pub fn as_stat(&mut self, stat: StatId, value: Value) -> ValueSet {
        if let (Domain::Text, Value::Word(word)) = (&self.ruleset.stats[stat].domain, value) {
            return self.words.one(Value::Word(Word::new(word.as_str())));
        }
        self.words.one(value)
    }

    fn within(&mut self, subject: FormId, set: ValueSet, numeric: bool) -> Option<FormId> {
        if let Shape::Scaled { times, plus } = self.forms[subject].shape {
            return self.within(self.forms[subject].subject(), set.undone(times, plus)?, true);
        }
        Some(self.add(Shape::Within { set, numeric }, &[subject]))
    }

    /// The form of a sum of forms with factors. It fails if a number grows too large.
    pub fn sum(&mut self, addends: &[(FormId, Number)]) -> Option<FormId> {
        let mut waiting = addends.to_vec();
        let mut factors: BTreeMap<FormId, Number> = BTreeMap::new();
        let mut constant = Number::ZERO;
        while let Some((form, factor)) = waiting.pop() {
            let NormalForm { shape, args } = &self.forms[form];
            match shape {
                Shape::Known(Value::Number(number)) => {
                    constant = constant.plus(number.times(factor)?)?;
                }
                Shape::Scaled { times, plus } => {
                    constant = constant.plus(plus.times(factor)?)?;
                    waiting.push((self.forms[form].subject(), times.times(factor)?));
                }
                Shape::Sum(inner) if args.len() <= WIDEST_SUM => {
                    for (&arg, own) in args.iter().zip(inner) {
                        waiting.push((arg, own.times(factor)?));
                    }
                }
                _ => {
                    let total = factors.entry(form).or_insert(Number::ZERO);
                    *total = total.plus(factor)?;
                }
            }
        }
        factors.retain(|_, factor| *factor != Number::ZERO);
        let Some((&first, &times)) = factors.first_key_value() else {
            return Some(self.add(Shape::Known(Value::Number(constant)), &[]));
        };
        let mut base = first;
        if factors.len() > 1 {
            let scaled =
                factors.values().map(|factor| factor.over(times)).collect::<Option<_>>()?;
            base = self.add(Shape::Sum(scaled), &factors.into_keys().collect::<FormIds>());
        }
        if times == ONE && constant == Number::ZERO {
            return Some(base);
        }
        is_finite(constant).then(|| self.add(Shape::Scaled { times, plus: constant }, &[base]))
    }
}

/// What any number of values from `each` can add up to.
fn any_total(each: Interval) -> ValueSet {
    let least = (each.least() >= Number::ZERO).then_some(Number::ZERO);
    let most = (each.most() <= Number::ZERO).then_some(Number::ZERO);
    ValueSet::between(least, most, each.whole)
}
