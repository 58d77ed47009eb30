//! The range of a term, from the ranges of its parts.
//!
//! No arithmetic has a second meaning here: an operation that only rises with its operands gets its
//! range by running the evaluator on their ends. A value that is an error is in no range.

use smallvec::SmallVec;

use super::prover::Prover;
use super::range::{Interval, Range, is_limit};
use super::terms::{Shape, TermId};
use crate::base::number::Number;
use crate::base::value::Value;
use crate::compile::expr::{ExprId, Op};
use crate::compile::table::TableId;
use crate::engine::eval::Evaluator;
use crate::engine::program::{Node, NodeKind, Term};
use crate::syntax::ast::Operator;

type Intervals = SmallVec<[Interval; 3]>;

impl Prover<'_> {
    /// What the evaluator makes of the operation at `expr` with these operands.
    pub fn evaluate(&self, expr: ExprId, op: Op, values: &[Value]) -> Option<Value> {
        let args = values.iter().map(|&value| Term::Value(value)).collect();
        let mut evaluator = Evaluator { program: &self.program, state: &mut [], fuel: &mut 1 };
        evaluator.node(0, &Node { expr, kind: NodeKind::Apply(op), args }).ok()
    }

    fn arg(&mut self, term: TermId, index: usize) -> Range {
        self.range(self.terms[term].args[index])
    }

    /// The numbers that each argument can be, unless one can be none.
    fn operands(&mut self, term: TermId) -> Option<Intervals> {
        (0..self.terms[term].args.len()).map(|index| self.arg(term, index).numbers).collect()
    }

    /// The range of `term`, leaving aside what is assumed of the term itself.
    pub fn bound(&mut self, term: TermId) -> Range {
        match self.terms[term].shape {
            Shape::Known(value) => self.words.range(value),
            Shape::Unknown(_, range) => range,
            // Nothing holds a default to the stat's own range.
            Shape::Stat(stat) if self.terms[term].args.is_empty() => self.stats[stat],
            Shape::Stat(stat) => self.stats[stat].or(self.arg(term, 0)),
            Shape::Dice(_) => self.operands(term).map_or(Range::NOTHING, |parts| totals(&parts)),
            Shape::Budget(_) if self.budgets_are_set => Range::ANYTHING,
            Shape::Budget(_) => self.arg(term, 0).numbers.map_or(Range::NOTHING, |start| {
                let [least, most] = start.ends();
                Range::between(Some(least.min(Number::ZERO)), Some(most), false)
            }),
            Shape::Sum(_) => self.operands(term).map_or(Range::NOTHING, |parts| {
                let Shape::Sum(factors) = &self.terms[term].shape else { return Range::NUMBERS };
                let add = |sum: Interval, (&part, &factor)| sum.plus(part, factor);
                parts.iter().zip(factors).fold(Interval::point(Number::ZERO), add).into()
            }),
            Shape::Scaled { times, plus } => (self.arg(term, 0).numbers)
                .map_or(Range::NOTHING, |base| Interval::point(plus).plus(base, times).into()),
            Shape::Within { set, numeric } => {
                let subject = self.arg(term, 0);
                let subject = if numeric { subject.and(Range::NUMBERS) } else { subject };
                Range::answers(subject.meets(set), !subject.without(set).is_empty())
            }
            Shape::Apply(op) => self.operation(term, op),
        }
    }

    fn operation(&mut self, term: TermId, op: Op) -> Range {
        let first = self.arg(term, 0);
        let (yes, no) = (first.meets(Range::YES), first.meets(Range::NO));
        let mut branch = |taken, index| if taken { self.arg(term, index) } else { Range::NOTHING };
        match op {
            Op::Not => Range::answers(no, yes),
            Op::If => branch(yes, 1).or(branch(no, 2)),
            Op::Binary(Operator::And) => {
                branch(yes, 1).and(Range::TRUTH).or(Range::answers(false, no))
            }
            Op::Binary(Operator::Or) => {
                branch(no, 1).and(Range::TRUTH).or(Range::answers(yes, false))
            }
            Op::Binary(Operator::Is) => {
                let second = branch(true, 1);
                Range::answers(first.meets(second), !(first.is_single() && first == second))
            }
            Op::Binary(Operator::Less | Operator::AtMost | Operator::More | Operator::AtLeast) => {
                Range::TRUTH
            }
            Op::Lookup(table) => self.cells(term, table),
            Op::Part => Range::ANYTHING,
            _ => self.operands(term).map_or(Range::NOTHING, |operands| {
                self.arithmetic(self.origins[term], op, &operands).unwrap_or(Range::NUMBERS)
            }),
        }
    }

    fn arithmetic(&self, expr: ExprId, op: Op, operands: &[Interval]) -> Option<Range> {
        let at = |numbers: &[Number]| {
            let values: SmallVec<[Value; 3]> = numbers.iter().map(|&n| Value::Number(n)).collect();
            self.evaluate(expr, op, &values)?.as_number()
        };
        let whole = operands.iter().all(|operand| operand.whole);
        let has_zero = |ends: [Number; 2]| ends[0] <= Number::ZERO && Number::ZERO <= ends[1];
        match op {
            Op::Floor | Op::Ceil | Op::Round | Op::Min | Op::Max | Op::Clamp => {
                let [least, most] = [0, 1].map(|side| {
                    at(&operands.iter().map(|all| all.ends()[side]).collect::<SmallVec<[_; 3]>>())
                });
                Some(Range::between(least, most, whole || operands.len() == 1))
            }
            Op::Abs => {
                let ends = operands[0].ends();
                let [a, b] = ends
                    .map(|end| Some(end).filter(|&end| is_limit(end)).and_then(|end| at(&[end])));
                let least = a.zip(b).filter(|_| !has_zero(ends)).map(|(a, b)| a.min(b));
                let most = a.zip(b).map(|(a, b)| a.max(b));
                Some(Range::between(least.or(Some(Number::ZERO)), most, whole))
            }
            Op::Binary(operator @ (Operator::Multiply | Operator::Divide)) => {
                let (left, right) = (operands[0].ends(), operands[1].ends());
                let whole = whole && operator == Operator::Multiply;
                if !left.into_iter().chain(right).all(is_limit)
                    || (operator == Operator::Divide && has_zero(right))
                {
                    let least = Some(Number::ZERO).filter(|&zero| zero <= left[0].min(right[0]));
                    return Some(Range::between(least, None, whole));
                }
                let mut corners = [Number::ZERO; 4];
                for (index, corner) in corners.iter_mut().enumerate() {
                    *corner = at(&[left[index / 2], right[index % 2]])?;
                }
                Some(Range::between(corners.into_iter().min(), corners.into_iter().max(), whole))
            }
            _ => None,
        }
    }

    /// The headings of one of a table's axes that `key` can fall under, in order.
    pub fn lines(&mut self, id: TableId, index: usize, key: Range) -> Vec<usize> {
        let axis = &self.ruleset.tables[id].axes[index];
        let numbered = key
            .numbers
            .map(Interval::ends)
            .into_iter()
            .flat_map(|[least, most]| axis.around(least, most));
        let mut lines: Vec<usize> = numbered.chain(axis.named.iter().copied()).collect();
        self.spend(lines.len() / 2);
        lines.retain(|&at| self.headings[id][index][at].meets(key));
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    /// Every cell whose headings the keys can fall under.
    fn cells(&mut self, term: TermId, id: TableId) -> Range {
        let table = &self.ruleset.tables[id];
        let mut lines = [vec![0], vec![0]];
        for (index, lines) in lines.iter_mut().enumerate().take(table.axes.len()) {
            let key = self.arg(term, index);
            *lines = self.lines(id, index, key);
        }
        let [rows, columns] = &lines;
        if !self.spend(rows.len() * columns.len() / 4) {
            return Range::ANYTHING;
        }
        let row = |&row: &usize| columns.iter().map(move |&column| table.cells[row][column].value);
        self.words.all(rows.iter().flat_map(row))
    }
}

/// What dice can show, given their count, their sides and perhaps how many are kept.
fn totals(parts: &[Interval]) -> Range {
    let (count, sides) = (parts[0].ends(), parts[1].ends());
    let kept = parts.get(2).map_or(count, |kept| kept.ends());
    let [fewest, most] = [0, 1].map(|side| count[side].min(kept[side]).max(Number::ZERO));
    Range::between(Some(fewest), most.times(sides[1].max(Number::ONE)), true)
}
