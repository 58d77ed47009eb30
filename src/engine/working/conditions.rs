//! Says why a condition holds or fails, with its values put in.

use super::Tracer;
use crate::base::Value;
use crate::compile::{Expr, ExprId, ExprKind, Op, Owner};
use crate::syntax::ast::{DefinitionKind, Operator};

impl Tracer<'_, '_> {
    /// The first part of a condition that fails.
    pub fn failing_part(&mut self, id: ExprId) -> ExprId {
        let id = self.source(id);
        let expr = self.expr(id);
        match expr.kind {
            ExprKind::Apply(Op::Binary(Operator::And)) => {
                let [left, right] = expr.operands();
                let failing = if self.holds(left) { right } else { left };
                self.failing_part(failing)
            }
            ExprKind::Named(_) | ExprKind::Call(_) => self.failing_part(expr.body()),
            _ => id,
        }
    }

    /// Why a condition holds, or why it does not: always a true statement.
    pub fn reason(&mut self, id: ExprId) -> String {
        if !self.show_one() {
            return "...".to_owned();
        }
        let id = self.source(id);
        let ruleset = self.simplifier.ruleset();
        let expr @ Expr { kind, args, .. } = self.expr(id);
        let holds = self.holds(id);
        let not = if holds { "" } else { "not " };
        match *kind {
            ExprKind::Named(name) if ruleset.definitions[name].kind == DefinitionKind::Let => {
                let body = self.source(expr.body());
                match self.expr(body).kind {
                    ExprKind::Constant(_) | ExprKind::Fact(..) => {
                        format!("{not}{}", self.label(id))
                    }
                    _ => self.reason(body),
                }
            }
            ExprKind::Call(_) | ExprKind::Apply(Op::Not) => {
                let [inner] = expr.operands();
                self.reason(inner)
            }
            ExprKind::Apply(Op::Binary(Operator::And)) => self.sides(args, false, holds),
            ExprKind::Apply(Op::Binary(Operator::Or)) => self.sides(args, true, holds),
            ExprKind::Apply(Op::Binary(operator)) => self.comparison(operator, args, holds),
            ExprKind::Carries { outcome, by_caster, owner } => {
                let whose = if owner == Owner::Caster { "caster is " } else { "" };
                let by = if by_caster { " by this caster" } else { "" };
                format!("{whose}{not}{}{by}", ruleset.outcomes[outcome].name)
            }
            ExprKind::Constant(_) => if holds { "always" } else { "never" }.to_owned(),
            _ => {
                self.piece(id);
                format!("{not}{}", self.label(id))
            }
        }
    }

    /// The side of an `and` or an `or` that has the `decisive` value, or else both.
    fn sides(&mut self, sides: &[ExprId], decisive: bool, holds: bool) -> String {
        let first = self.reason(sides[0]);
        if self.peek(sides[0]) == Some(Value::Truth(decisive)) {
            return first;
        }
        let second = self.reason(sides[1]);
        if holds == decisive { second } else { format!("{first} and {second}") }
    }

    fn comparison(&mut self, operator: Operator, sides: &[ExprId], holds: bool) -> String {
        let left = self.operand(sides[0]);
        let right = self.operand(sides[1]);
        let is_with_a_word = matches!(
            self.expr(sides[1]).kind,
            ExprKind::Constant(word) if word.as_number().is_none()
        );
        if is_with_a_word && let Some(value) = self.peek(sides[0]) {
            return format!("{} is {value}", self.label(sides[0]));
        }
        let (sign, opposite) = match operator {
            Operator::Less => ("<", ">="),
            Operator::AtMost => ("<=", ">"),
            Operator::More => (">", "<="),
            Operator::AtLeast => (">=", "<"),
            Operator::Is => ("is", "is not"),
            _ => ("is not", "is"),
        };
        format!("{} {} {}", left.text, if holds { sign } else { opposite }, right.text)
    }
}
