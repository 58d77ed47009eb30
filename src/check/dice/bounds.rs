//! The values of a form, from the values of its parts. A value that is an error is in no set.

use smallvec::SmallVec;

use super::forms::{FormId, Shape};
use super::prover::Prover;
use super::value_set::{Interval, ValueSet, is_finite};
use crate::base::Number;
use crate::base::dice::{Notation, Scoring};
use crate::compile::{ExprKind, TableId};

impl Prover<'_> {
    fn arg(&mut self, form: FormId, index: usize) -> ValueSet {
        self.values(self.forms[form].args[index])
    }

    /// What `result` makes of the numbers that each argument can be.
    fn arithmetic(
        &mut self,
        form: FormId,
        result: impl FnOnce(&[Interval]) -> ValueSet,
    ) -> ValueSet {
        let operands = (0..self.forms[form].args.len()).map(|index| self.arg(form, index).numbers);
        let operands: Option<SmallVec<[Interval; 3]>> = operands.collect();
        operands.map_or(ValueSet::NOTHING, |operands| result(&operands))
    }

    /// The values of an argument that is worked out only if the first is in `taken`.
    fn branch(&mut self, form: FormId, taken: ValueSet, index: usize) -> ValueSet {
        if self.arg(form, 0).meets(taken) { self.arg(form, index) } else { ValueSet::NOTHING }
    }

    /// The values of `form`, leaving aside what is assumed of the form itself.
    pub fn bound(&mut self, form: FormId) -> ValueSet {
        const YES: ValueSet = ValueSet::YES;
        const NO: ValueSet = ValueSet::NO;
        match self.forms[form].shape {
            Shape::Known(value) => self.words.one(value),
            Shape::Unknown(_, set) => set,
            Shape::Stat(stat) if self.forms[form].args.is_empty() => self.stats[stat],
            // Nothing holds a default to the stat's own range.
            Shape::Stat(stat) => self.stats[stat].or(self.arg(form, 0)),
            Shape::Dice(id) => {
                let ExprKind::Dice(_, notation) = self.ruleset.exprs[id].kind else {
                    return ValueSet::NUMBERS;
                };
                self.arithmetic(form, |numbers| totals(notation, numbers))
            }
            Shape::Budget(_) => self.arithmetic(form, |start| {
                let least = start[0].least().min(Number::ZERO);
                ValueSet::between(Some(least), Some(start[0].most()), false)
            }),
            Shape::Sum(ref factors) => {
                let factors = SmallVec::<[Number; 8]>::from_slice(factors);
                self.arithmetic(form, |parts| {
                    let add = |sum: Interval, (&part, factor)| sum.plus(part, factor);
                    parts.iter().zip(factors).fold(Interval::point(Number::ZERO), add).into()
                })
            }
            Shape::Scaled { times, plus } => {
                self.arithmetic(form, |base| Interval::point(plus).plus(base[0], times).into())
            }
            Shape::Product => self.arithmetic(form, |sides| product(sides[0], sides[1], false)),
            Shape::Quotient => self.arithmetic(form, |sides| product(sides[0], sides[1], true)),
            Shape::Floor => self.arithmetic(form, |operand| operand[0].floor()),
            Shape::Min => self.arithmetic(form, |all| {
                all.iter().fold(all[0], |least, &next| least.pick(next, Ord::min)).into()
            }),
            Shape::Max => self.arithmetic(form, |all| {
                all.iter().fold(all[0], |most, &next| most.pick(next, Ord::max)).into()
            }),
            Shape::Within { set, numeric } => {
                let subject = self.arg(form, 0);
                let subject = if numeric { subject.and(ValueSet::NUMBERS) } else { subject };
                ValueSet::answers(subject.meets(set), !subject.without(set).is_empty())
            }
            Shape::Same => {
                let [left, right] = [0, 1].map(|side| self.arg(form, side));
                ValueSet::answers(left.meets(right), !(left.is_single() && left == right))
            }
            Shape::Not => {
                let operand = self.arg(form, 0);
                ValueSet::answers(operand.meets(NO), operand.meets(YES))
            }
            Shape::And => self.branch(form, YES, 1).or(self.arg(form, 0).and(NO)).and(YES.or(NO)),
            Shape::Or => self.branch(form, NO, 1).or(self.arg(form, 0).and(YES)).and(YES.or(NO)),
            Shape::If => self.branch(form, YES, 1).or(self.branch(form, NO, 2)),
            Shape::Lookup(table) => {
                let [rows, columns] = self.lines_of(form, table);
                if !self.spend(rows.len() * columns.len() / 4) {
                    return ValueSet::ANYTHING;
                }
                let cells = &self.ruleset.tables[table].cells;
                let row = |&row: &usize| columns.iter().map(move |&at| cells[row][at].value);
                self.words.all(rows.iter().flat_map(row))
            }
        }
    }

    /// The headings of one of a table's axes that `key` can fall under, in order.
    pub fn lines(&mut self, table: TableId, index: usize, key: ValueSet) -> Vec<usize> {
        let axis = &self.ruleset.tables[table].axes[index];
        let mut lines = axis.named.clone();
        if let Some(numbers) = key.numbers {
            lines.extend(axis.around(numbers.least(), numbers.most()));
        }
        self.spend(lines.len() / 2);
        lines.retain(|&at| self.headings[table][index][at].meets(key));
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    /// The rows and the columns that a look-up can come to. A one-way table has one column.
    pub fn lines_of(&mut self, lookup: FormId, table: TableId) -> [Vec<usize>; 2] {
        [0, 1].map(|axis| {
            let Some(&key) = self.forms[lookup].args.get(axis) else { return vec![0] };
            let key = self.values(key);
            self.lines(table, axis, key)
        })
    }
}

/// Every `left * right` or `left / right`, which is least and greatest at the corners.
fn product(left: Interval, right: Interval, divides: bool) -> ValueSet {
    let whole = left.whole && right.whole && !divides;
    let crosses_zero = divides && right.least() <= Number::ZERO && Number::ZERO <= right.most();
    let corner = |a: Number, b: Number| {
        let result = if divides { a.over(b) } else { a.times(b) };
        result.filter(|_| is_finite(a) && is_finite(b) && !crosses_zero)
    };
    let corners = [left.least(), left.most()]
        .map(|end| [corner(end, right.least()), corner(end, right.most())]);
    let corners = corners.as_flattened().iter().copied();
    if corners.clone().all(|corner| corner.is_some()) {
        return ValueSet::between(corners.clone().flatten().min(), corners.flatten().max(), whole);
    }
    let never_negative = left.least().min(right.least()) >= Number::ZERO;
    ValueSet::between(never_negative.then_some(Number::ZERO), None, whole)
}

/// What dice can come to, given the numbers of their notation.
fn totals(notation: Notation, numbers: &[Interval]) -> ValueSet {
    let [count, sides] = [numbers[0], numbers[1]];
    let kept = match notation.scoring {
        Scoring::Sum | Scoring::Count(_) => count,
        Scoring::Keep(_) => numbers[2].pick(count, Ord::min),
        Scoring::Drop(_) => count.plus(numbers[2], Number::whole(-1)),
    };
    let (least, each) = match notation.scoring {
        Scoring::Count(_) => (Number::ZERO, Number::ONE),
        _ => (kept.least().max(Number::ZERO), sides.most().max(Number::ONE)),
    };
    let most = kept.most().max(Number::ZERO).times(each).filter(|_| !notation.explodes);
    ValueSet::between(Some(least), most, true)
}
