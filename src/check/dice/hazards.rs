//! How each operation and each effect can go wrong.

use super::prover::{Claim, Prover};
use super::value_set::ValueSet;
use crate::base::{Number, Value};
use crate::compile::{Domain, Effect, EffectKind, ExprId, ExprKind, Fact, Op, TableId, Type};
use crate::syntax::ast::Operator;

/// One way for an attempt to fail.
#[derive(Clone, Copy)]
pub struct Hazard {
    /// The formula that the evaluator would blame.
    pub blamed: ExprId,
    /// What holds when it fails.
    pub claim: Claim,
}

impl Prover<'_> {
    /// The hazard that a formula's value is not in `fit`.
    pub fn unless(&mut self, blamed: ExprId, fit: ValueSet) -> Hazard {
        let ty = &self.ruleset.exprs[blamed].ty;
        let typed = (ValueSet::WORDS.when(ty.can_be_word()))
            .or(ValueSet::NONE.when(ty.can_be(&Type::NONE)))
            .or(ValueSet::TRUTH.when(ty.can_be(&Type::TRUTH)))
            .or(ValueSet::NUMBERS.when(ty.can_be(&Type::NUMBER)));
        let unfit = self.values_of(blamed).and(typed).without(fit);
        Hazard { blamed, claim: (self.form(blamed), unfit) }
    }

    fn each(&mut self, operands: &[ExprId], fit: ValueSet) -> Vec<Hazard> {
        operands.iter().map(|&operand| self.unless(operand, fit)).collect()
    }

    /// The hazards of a formula's own operation, leaving aside those inside its parts.
    pub fn hazards(&mut self, id: ExprId) -> Vec<Hazard> {
        use Op::{Abs, Binary, Ceil, Clamp, Floor, Max, Min, Negate, OfDice, Round};
        use Operator::{Add, And, AtLeast, AtMost, Less, More, Multiply, Or, Subtract};
        let expr = &self.ruleset.exprs[id];
        let args = &expr.args[..];
        match expr.kind {
            ExprKind::Apply(op) => match op {
                Binary(Operator::Is | Operator::IsNot) => Vec::new(),
                Op::Not | Binary(And | Or) => self.each(args, ValueSet::TRUTH),
                Op::If => {
                    let [condition] = expr.operands();
                    vec![self.unless(condition, ValueSet::TRUTH)]
                }
                Op::Part => {
                    let [_, place] = expr.operands();
                    vec![self.unless(place, ValueSet::NUMBERS)]
                }
                Op::Lookup(table) => {
                    (0..args.len()).map(|axis| self.off_table(args[axis], table, axis)).collect()
                }
                Binary(Operator::Divide) => {
                    let [_, divisor] = expr.operands();
                    let claim = (self.form(divisor), self.words.one(Value::whole(0)));
                    let zero = Hazard { blamed: divisor, claim };
                    [self.each(args, ValueSet::NUMBERS), vec![zero]].concat()
                }
                Binary(Add | Subtract | Multiply | Less | AtMost | More | AtLeast)
                | Negate
                | Floor
                | Ceil
                | Round
                | Abs
                | Min
                | Max
                | Clamp
                | Op::Ask(_)
                | OfDice(_) => self.each(args, ValueSet::NUMBERS),
            },
            ExprKind::Fact(Fact::Any | Fact::All, _) => {
                self.each(&[expr.filter(), expr.gathered()], ValueSet::TRUTH)
            }
            ExprKind::Fact(Fact::Total | Fact::Highest | Fact::Lowest, _) => {
                self.each(&[expr.gathered()], ValueSet::NUMBERS)
            }
            ExprKind::Budget(_) => self.each(args, ValueSet::NUMBERS),
            ExprKind::Dice(_, notation) => {
                let mut hazards = self.each(args, ValueSet::NUMBERS);
                for (&arg, role) in args.iter().zip(notation.roles()) {
                    let [least, _] = role.range();
                    let fit = ValueSet::between(Some(Number::whole(least.into())), None, true);
                    hazards.push(Hazard { blamed: id, ..self.unless(arg, fit) });
                }
                hazards
            }
            ExprKind::Choice(variable) if !self.ruleset.variables[variable].options.is_empty() => {
                self.each(&args[1..], ValueSet::TRUTH)
            }
            ExprKind::Choice(variable) => {
                let [default, least, most] = *args else { return Vec::new() };
                let fit = ValueSet::between(None, None, self.ruleset.variables[variable].whole);
                let unfit = self.unless(default, fit).claim;
                let [default, least, most] = [default, least, most].map(|arg| self.form(arg));
                let outside = [self.exceeds(least, default), self.exceeds(default, most)];
                let claims = outside.into_iter().flatten().map(|test| (test, ValueSet::YES));
                claims.chain([unfit]).map(|claim| Hazard { blamed: id, claim }).collect()
            }
            ExprKind::Constant(_)
            | ExprKind::Stat(_)
            | ExprKind::Carries { .. }
            | ExprKind::Memory(..)
            | ExprKind::Named(_)
            | ExprKind::Changed
            | ExprKind::Call(_)
            | ExprKind::Captured(_)
            | ExprKind::Outcome
            | ExprKind::Mistake => Vec::new(),
        }
    }

    fn off_table(&mut self, key: ExprId, table: TableId, axis: usize) -> Hazard {
        let mut left = self.values_of(key);
        let lines = self.lines(table, axis, left);
        let headings = &self.ruleset.tables[table].axes[axis].keys;
        left = left.when(self.spend(lines.len()));
        // Headings are taken off both ends, since a hole in the middle cannot be.
        for heading in lines.iter().chain(lines.iter().rev()).map(|&at| &headings[at]) {
            for &(low, high) in &heading.ranges {
                left = left.without(ValueSet::bounded(low, high));
            }
            let words = heading.names.iter().map(|&name| Value::Word(name));
            let named = words.chain([Value::None, Value::YES, Value::NO]);
            left = left.without(self.words.all(named.filter(|&value| heading.matches(value))));
        }
        Hazard { blamed: key, claim: (self.form(key), left) }
    }

    /// The amounts that an effect can take.
    pub fn amounts(&mut self, effect: &Effect) -> ValueSet {
        let ruleset = self.ruleset;
        let account = effect.accounts.first().map(|&account| ruleset.exprs[account].kind);
        let Some(ExprKind::Stat(stat)) = account else {
            return ValueSet::between(Some(Number::ZERO), None, false);
        };
        let stat = &ruleset.stats[stat];
        if effect.kind == EffectKind::Set {
            self.words.allowed(stat)
        } else {
            let whole = matches!(stat.domain, Domain::Numbers { whole: true, .. });
            ValueSet::between(Some(Number::ZERO), None, whole)
        }
    }
}
