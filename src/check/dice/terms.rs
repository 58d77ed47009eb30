//! Formulas over unknowns, in a form that shows when two of them speak of the same thing.
//!
//! Names are written out, sums are flattened, and a comparison becomes a range for one subject.
//! `margin >= 0` and `result >= dc + 5` thus both test `check + level - hd`, against 10 and 15.

use std::ops::Bound::{Excluded, Included, Unbounded};

use smallvec::{SmallVec, smallvec};

use super::prover::Prover;
use super::range::{Range, is_limit};
use crate::base::number::Number;
use crate::base::value::Value;
use crate::compile::expr::{ExprId, ExprKind, Fact, Op};
use crate::compile::ruleset::OutcomeId;
use crate::compile::stats::{Owner, StatId};
use crate::compile::types::Reads;
use crate::syntax::ast::Operator;

pub type TermId = usize;

/// A sum with more parts than this is not flattened into another.
const WIDEST_SUM: usize = 24;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Term {
    pub shape: Shape,
    pub args: SmallVec<[TermId; 3]>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Shape {
    Known(Value),
    /// Any value in this range, whatever the others are.
    Unknown(Unknown, Range),
    /// Its default, if it has one.
    Stat(StatId),
    /// The arguments are as in [`ExprKind`].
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
        set: Range,
        numeric: bool,
    },
    Apply(Op),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Unknown {
    Carries(Owner, OutcomeId, bool),
    Memory(OutcomeId, Option<usize>),
    Formula(ExprId),
}

/// Terms with their factors, and a number to add.
type Linear = (Vec<(TermId, Number)>, Number);

const MINUS_ONE: Number = Number::whole(-1);

impl Prover<'_> {
    /// The term for a formula, about one creature at the moment when it is decided.
    pub fn term(&mut self, id: ExprId) -> TermId {
        if let Some(known) = self.translated[id] {
            return known;
        }
        let term = self.translate(id);
        self.translated[id] = Some(term);
        term
    }

    fn translate(&mut self, id: ExprId) -> TermId {
        let ruleset = self.ruleset;
        let expr = &ruleset.exprs[id];
        let unknown = |range| Shape::Unknown(Unknown::Formula(id), range);
        let leaf = match expr.kind {
            ExprKind::Constant(value) => Shape::Known(value),
            ExprKind::Named(_) => {
                let body = self.term(expr.args[0]);
                return self.switched(expr.args[0], body);
            }
            ExprKind::Changed | ExprKind::Call(_) => return self.term(expr.args[0]),
            ExprKind::Stat(stat) => return self.over_parts(Shape::Stat(stat), id),
            ExprKind::Dice(..) => return self.over_parts(Shape::Dice(id), id),
            ExprKind::Budget(_) => return self.over_parts(Shape::Budget(id), id),
            ExprKind::Apply(op) => {
                let term = self.apply(id, op);
                return self.switched(id, term);
            }
            ExprKind::Carries { owner, outcome, by_caster } => {
                Shape::Unknown(Unknown::Carries(owner, outcome, by_caster), Range::TRUTH)
            }
            ExprKind::Memory(outcome, memory) => {
                Shape::Unknown(Unknown::Memory(outcome, memory), Range::ANYTHING)
            }
            ExprKind::Choice(variable) => {
                let choice = &ruleset.variables[variable];
                unknown(match expr.args[..] {
                    [_, least, most] => {
                        let [least, most] = [(least, 0), (most, 1)].map(|(end, side)| {
                            let term = self.term(end);
                            let range = self.widest(term);
                            let only_numbers = range.without(Range::NUMBERS).is_empty();
                            range.numbers.filter(|_| only_numbers).map(|all| all.ends()[side])
                        });
                        Range::between(least, most, choice.whole)
                    }
                    _ => self.words.all(choice.options.iter().copied()),
                })
            }
            ExprKind::Fact(Fact::Any | Fact::All, _) => unknown(Range::TRUTH),
            ExprKind::Fact(fact, _) => {
                let each = self.term(expr.args[1]);
                let each = self.widest(each).and(Range::NUMBERS);
                unknown(match (fact, each.numbers) {
                    (Fact::Total, Some(each)) => Range::between(
                        Some(Number::ZERO).filter(|&zero| zero <= each.ends()[0]),
                        Some(Number::ZERO).filter(|&zero| zero >= each.ends()[1]),
                        each.whole,
                    ),
                    (Fact::Total, None) => Range::NUMBERS,
                    _ => each.or(Range::NONE),
                })
            }
            _ => unknown(Range::ANYTHING),
        };
        self.add(leaf, SmallVec::new())
    }

    /// A yes or no that rests on nothing, as after `let greater = no` or `let bonus = 0`, is a
    /// switch for a house rule to throw. So it is taken to be either.
    fn switched(&mut self, id: ExprId, term: TermId) -> TermId {
        let is_truth = matches!(self.value(term), Some(Value::Truth(_)));
        if is_truth && self.ruleset.exprs[id].reads == Reads::NOTHING {
            return self.add(Shape::Unknown(Unknown::Formula(id), Range::TRUTH), SmallVec::new());
        }
        term
    }

    fn parts(&mut self, id: ExprId) -> SmallVec<[TermId; 3]> {
        self.ruleset.exprs[id].args.iter().map(|&arg| self.term(arg)).collect()
    }

    fn over_parts(&mut self, shape: Shape, id: ExprId) -> TermId {
        let args = self.parts(id);
        self.add(shape, args)
    }

    pub fn known(&mut self, value: Value) -> TermId {
        self.add(Shape::Known(value), SmallVec::new())
    }

    fn value(&self, term: TermId) -> Option<Value> {
        if let Shape::Known(value) = self.terms[term].shape { Some(value) } else { None }
    }

    fn apply(&mut self, id: ExprId, op: Op) -> TermId {
        let args = self.parts(id);
        let values: Option<SmallVec<[Value; 3]>> =
            args.iter().map(|&arg| self.value(arg)).collect();
        if let Some(value) = values.and_then(|values| self.evaluate(id, op, &values)) {
            return self.known(value);
        }
        let number = |at: usize| self.value(*args.get(at)?)?.as_number();
        let simpler = match (op, number(0), number(1)) {
            (Op::Negate, ..) => self.sum(&[(args[0], MINUS_ONE)]),
            (Op::Binary(Operator::Add), ..) => {
                self.sum(&[(args[0], Number::ONE), (args[1], Number::ONE)])
            }
            (Op::Binary(Operator::Subtract), ..) => self.difference(args[0], args[1]),
            (Op::Binary(Operator::Multiply), Some(factor), _) => self.sum(&[(args[1], factor)]),
            (Op::Binary(Operator::Multiply), _, Some(factor)) => self.sum(&[(args[0], factor)]),
            (Op::Binary(Operator::Divide), _, Some(divisor)) => {
                Number::ONE.over(divisor).and_then(|factor| self.sum(&[(args[0], factor)]))
            }
            (Op::Binary(Operator::Is), ..) => Some(self.is(args[0], args[1])),
            (Op::Binary(Operator::IsNot), ..) => {
                let same = self.is(args[0], args[1]);
                Some(self.add(Shape::Apply(Op::Not), smallvec![same]))
            }
            (Op::Binary(operator), ..) => self.compare(args[0], operator, args[1]),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.add_from(id, Shape::Apply(op), args))
    }

    fn difference(&mut self, left: TermId, right: TermId) -> Option<TermId> {
        self.sum(&[(left, Number::ONE), (right, MINUS_ONE)])
    }

    /// The term for `<`, `<=`, `>` or `>=`.
    pub fn compare(&mut self, left: TermId, operator: Operator, right: TermId) -> Option<TermId> {
        let set = match operator {
            Operator::Less => Range::bounded(Unbounded, Excluded(Number::ZERO)),
            Operator::AtMost => Range::bounded(Unbounded, Included(Number::ZERO)),
            Operator::More => Range::bounded(Excluded(Number::ZERO), Unbounded),
            Operator::AtLeast => Range::bounded(Included(Number::ZERO), Unbounded),
            _ => return None,
        };
        let difference = self.difference(left, right)?;
        self.within(difference, set, true)
    }

    pub fn is(&mut self, left: TermId, right: TermId) -> TermId {
        let only_numbers = |term| self.widest(term).without(Range::NUMBERS).is_empty();
        let test = match (self.value(left), self.value(right)) {
            _ if only_numbers(left) && only_numbers(right) => {
                let zero = self.words.range(Value::whole(0));
                self.difference(left, right).and_then(|gap| self.within(gap, zero, true))
            }
            (_, Some(value)) => self.equals(left, value),
            (Some(value), _) => self.equals(right, value),
            _ => None,
        };
        let args = smallvec![left.min(right), left.max(right)];
        test.unwrap_or_else(|| self.add(Shape::Apply(Op::Binary(Operator::Is)), args))
    }

    fn equals(&mut self, subject: TermId, value: Value) -> Option<TermId> {
        let set = Some(self.words.range(value)).filter(|set| set.is_single())?;
        self.within(subject, set, false)
    }

    fn within(&mut self, subject: TermId, set: Range, numeric: bool) -> Option<TermId> {
        if let Shape::Scaled { times, plus } = self.terms[subject].shape {
            return self.within(self.terms[subject].args[0], set.undone(times, plus)?, true);
        }
        Some(self.add(Shape::Within { set, numeric }, smallvec![subject]))
    }

    /// Adds `term * factor` to `sum`. It fails if a number grows too large.
    fn flatten(&self, term: TermId, factor: Number, sum: &mut Linear) -> Option<()> {
        let Term { shape, args } = &self.terms[term];
        match shape {
            Shape::Known(Value::Number(number)) => sum.1 = sum.1.plus(number.times(factor)?)?,
            Shape::Scaled { times, plus } => {
                sum.1 = sum.1.plus(plus.times(factor)?)?;
                self.flatten(args[0], times.times(factor)?, sum)?;
            }
            Shape::Sum(factors) if args.len() <= WIDEST_SUM => {
                for (&arg, own) in args.iter().zip(factors) {
                    sum.0.push((arg, own.times(factor)?));
                }
            }
            _ => sum.0.push((term, factor)),
        }
        Some(())
    }

    /// The term for a sum of terms with factors.
    pub fn sum(&mut self, addends: &[(TermId, Number)]) -> Option<TermId> {
        let mut linear = (Vec::new(), Number::ZERO);
        for &(term, factor) in addends {
            self.flatten(term, factor, &mut linear)?;
        }
        let (mut loose, plus) = linear;
        loose.sort_unstable();
        let mut parts = Vec::new();
        for like in loose.chunk_by(|a, b| a.0 == b.0) {
            let factor = like.iter().try_fold(Number::ZERO, |sum, part| sum.plus(part.1))?;
            parts.extend((factor != Number::ZERO).then_some((like[0].0, factor)));
        }
        let Some(&(first, times)) = parts.first() else {
            return Some(self.known(Value::Number(plus)));
        };
        let base = if parts.len() == 1 {
            first
        } else {
            let factors = parts.iter().map(|part| part.1.over(times)).collect::<Option<_>>()?;
            self.add(Shape::Sum(factors), parts.iter().map(|part| part.0).collect())
        };
        if (times, plus) == (Number::ONE, Number::ZERO) {
            return Some(base);
        }
        is_limit(plus).then(|| self.add(Shape::Scaled { times, plus }, smallvec![base]))
    }
}
