//! Compiles a formula's operators and checks its types.

use rustc_hash::FxHashMap;

use super::calls::TO_ROLL_A_CELL;
use super::compiler::Compiler;
use super::placement::Placement;
use super::{ExprId, ExprKind, Op, Type, VariableId};
use crate::base::{Code, Diagnostic, Span, Value, Word, limits};
use crate::syntax::ast::{Formula, FormulaKind, Operator};

/// What the names in one formula mean, beyond the rule set's own.
#[derive(Default)]
pub struct Bindings<'a> {
    /// A function's parameters, each with its argument.
    pub arguments: Vec<(Word, ExprId)>,
    /// The formulas that this one replaces. `original` is the last.
    pub replaced: Vec<&'a Formula>,
    /// Those already compiled, so that `original - original` is one roll.
    pub originals: FxHashMap<usize, ExprId>,
    /// The roll that dice here belong to.
    pub roll: Option<VariableId>,
    /// How many facts were open when this formula began.
    pub groups: usize,
}

impl<'a> Compiler<'a> {
    pub fn formula(&mut self, formula: &'a Formula, bindings: &mut Bindings<'a>) -> ExprId {
        let span = &formula.span;
        if self.depth > limits::FORMULA_DEPTH || self.out.exprs.len() > limits::FORMULA_PARTS {
            return self.outgrown(span);
        }
        self.depth += 1;
        let expr = match &*formula.kind {
            FormulaKind::Literal(value) => self.constant(span, *value),
            FormulaKind::Text(text) => self.text(span, text),
            FormulaKind::Name(name) => self.name(name, bindings),
            FormulaKind::Field(field) if field.owner.word == "this" => self.this(field, bindings),
            FormulaKind::Field(field) => self.field(field),
            FormulaKind::Carries { subject, outcome, by_caster } => {
                self.carries(span, subject, outcome, *by_caster)
            }
            FormulaKind::Not(inner) => self.apply(span, Op::Not, [inner], bindings),
            FormulaKind::Negative(inner) => self.apply(span, Op::Negate, [inner], bindings),
            FormulaKind::Binary(operator @ (Operator::Is | Operator::IsNot), left, right) => {
                let left = self.formula(left, bindings);
                let right = self.comparable(&self.ty(left).clone(), right, bindings);
                self.push(span, ExprKind::Apply(Op::Binary(*operator)), &[left, right], Type::TRUTH)
            }
            FormulaKind::Binary(operator, left, right) => {
                self.apply(span, Op::Binary(*operator), [left, right], bindings)
            }
            FormulaKind::If(condition, then, otherwise) => {
                let args = [condition, then, otherwise].map(|part| self.formula(part, bindings));
                self.conditional(span, args)
            }
            FormulaKind::Call { name, arguments, group } => {
                self.function(span, name, arguments, group.as_ref(), bindings)
            }
            FormulaKind::Lookup { table, keys } => self.lookup(span, table, keys, bindings),
            FormulaKind::Dice { count, notation, numbers } => {
                self.dice(span, count.as_ref(), *notation, numbers, bindings)
            }
        };
        self.depth -= 1;
        expr
    }

    /// Compiles the last of `formulas`, in which `original` is the one before.
    pub fn replacing(&mut self, mut formulas: Vec<&'a Formula>, bindings: Bindings<'a>) -> ExprId {
        let last = formulas.pop().expect("only called with a formula");
        self.formula(last, &mut Bindings { replaced: formulas, ..bindings })
    }

    /// The last of `formulas`, which stands at `place` and must be of one sort.
    pub fn placed(&mut self, formulas: Vec<&'a Formula>, sort: &Type, place: Placement) -> ExprId {
        let expr = self.replacing(formulas, Bindings::default());
        self.check_place(expr, place);
        self.expect(expr, sort)
    }

    /// The last of `defaults`, which must be able to be of type `ty`.
    pub fn default(&mut self, mut defaults: Vec<&'a Formula>, ty: &Type) -> ExprId {
        let last = defaults.pop().expect("only called with a default");
        self.comparable(ty, last, &mut Bindings { replaced: defaults, ..Bindings::default() })
    }

    /// A formula that must be able to equal a value of type `other`.
    fn comparable(&mut self, other: &Type, it: &'a Formula, bindings: &mut Bindings<'a>) -> ExprId {
        let expr = self.beside(other, it, bindings);
        if !other.can_equal(self.ty(expr)) {
            self.mismatch(expr, &other.describe());
        }
        expr
    }

    /// A formula that must be a number, or must be yes or no.
    pub fn typed(&mut self, it: &'a Formula, sort: &Type, bindings: &mut Bindings<'a>) -> ExprId {
        let expr = self.formula(it, bindings);
        self.expect(expr, sort)
    }

    /// A part of the formula at `span`, which is `usual` if left out and must be of its sort.
    pub fn typed_or(
        &mut self,
        part: Option<&'a Formula>,
        usual: Value,
        span: &Span,
        bindings: &mut Bindings<'a>,
    ) -> ExprId {
        match part {
            Some(part) => self.typed(part, &Type::of([usual]), bindings),
            None => self.constant(span, usual),
        }
    }

    pub fn expect(&mut self, expr: ExprId, sort: &Type) -> ExprId {
        if !self.ty(expr).can_be(sort) {
            self.mismatch(expr, &sort.describe());
        }
        expr
    }

    pub fn mismatch(&mut self, expr: ExprId, wanted: &str) {
        let expr = &self.out.exprs[expr];
        let is_truth = expr.ty.can_be(&Type::TRUTH);
        let first = expr.args.first().map(|&first| self.out.exprs[first].kind);
        let is_a_sum = |cell: Word| cell.as_str().contains(" + ") || cell.as_str().contains(" - ");
        let help = if is_truth && matches!(first, Some(ExprKind::Dice(..))) {
            "to count the dice that pass, write it like `5d10cs>=7`; to test a total, use a `let`"
        } else if is_truth && matches!(expr.kind, ExprKind::Apply(Op::Binary(_))) {
            "compare two things at a time, as in `1 <= x and x <= 5`"
        } else if is_truth {
            "to count it, write `(if ... then 1 else 0)`"
        } else if wanted == Type::TRUTH.describe() {
            "compare it with something, using `is` or a sign such as `>=`"
        } else if expr.ty.can_be_dice() {
            TO_ROLL_A_CELL
        } else if expr.ty.words().any(is_a_sum) {
            "a table's cell is never worked out: keep only its number, such as `-1`, and add the rest here"
        } else {
            "check that this is the name that you meant"
        };
        let text = expr.span.text();
        let shown = if text.len() > 40 { "this".to_owned() } else { format!("`{text}`") };
        let problem = Diagnostic::error(Code::WrongType, format!("{shown} must be {wanted} here"));
        self.report(problem.at(&expr.span, format!("this is {}", expr.ty.describe())).help(help));
    }

    /// An operation whose operands are all numbers, or all yes or no.
    pub fn apply(
        &mut self,
        span: &Span,
        op: Op,
        operands: impl IntoIterator<Item = &'a Formula>,
        bindings: &mut Bindings<'a>,
    ) -> ExprId {
        let (takes, gives) = match op {
            Op::Not | Op::Binary(Operator::And | Operator::Or) => (Type::TRUTH, Type::TRUTH),
            Op::Binary(operator) if operator.compares() => (Type::NUMBER, Type::TRUTH),
            _ => (Type::NUMBER, Type::NUMBER),
        };
        let mut args = Vec::new();
        for operand in operands {
            args.push(self.typed(operand, &takes, bindings));
        }
        self.push(span, ExprKind::Apply(op), &args, gives)
    }

    fn conditional(&mut self, span: &Span, args: [ExprId; 3]) -> ExprId {
        let [condition, then, otherwise] = args;
        self.expect(condition, &Type::TRUTH);
        let mut ty = self.ty(then).or(self.ty(otherwise));
        if ty.can_be(&Type::TRUTH) && !self.ty(then).is_like(self.ty(otherwise)) {
            self.mismatch(otherwise, &self.ty(then).describe());
            ty = Type::UNKNOWN;
        }
        self.push(span, ExprKind::Apply(Op::If), &args, ty)
    }
}
