//! Says why a condition holds or fails, with its values put in.

use indexmap::IndexSet;

use super::Tracer;
use crate::base::{Value, list, spaced};
use crate::compile::{Expr, ExprId, ExprKind, Fact, Op, Owner};
use crate::syntax::ast::{DefinitionKind, Members, Operator};

/// A true statement that is part of a reason: `check 4 is less than needed 7`.
pub(super) struct Ground {
    text: String,
    /// Whether it only rules out a special case, as when a cell is a number and not a letter.
    is_aside: bool,
}

impl Ground {
    fn telling(text: String) -> Vec<Self> {
        vec![Self { text, is_aside: false }]
    }

    pub fn are_asides(grounds: &[Self]) -> bool {
        grounds.iter().all(|clause| clause.is_aside)
    }

    /// Each thing that `grounds` say, once. Asides are left out unless there is nothing else.
    pub fn joined(grounds: &[Self]) -> String {
        let are_asides = Self::are_asides(grounds);
        let said = grounds.iter().filter(|clause| are_asides || !clause.is_aside);
        list(said.map(|clause| &clause.text).collect::<IndexSet<_>>(), "and")
    }
}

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
        Ground::joined(&self.grounds(id))
    }

    pub(super) fn grounds(&mut self, id: ExprId) -> Vec<Ground> {
        if !self.show_one() {
            return Ground::telling("...".to_owned());
        }
        let (whole, id) = (self.expr(id), self.source(id));
        if whole.kind == ExprKind::Apply(Op::If)
            && matches!(self.expr(id).kind, ExprKind::Constant(_))
        {
            let [condition, then, otherwise] = whole.operands();
            let taken = if self.holds(condition) { then } else { otherwise };
            return self.grounds(if taken == id { condition } else { taken });
        }
        let ruleset = self.simplifier.ruleset();
        let expr @ Expr { kind, args, .. } = self.expr(id);
        let holds = self.holds(id);
        let plainly = |text| vec![Ground { text, is_aside: !holds }];
        let by_name = |name: String| plainly(format!("{name} is {}", Value::Truth(holds)));
        match *kind {
            ExprKind::Named(name) if ruleset.definitions[name].kind == DefinitionKind::Let => {
                let body = self.source(expr.body());
                match self.expr(body).kind {
                    ExprKind::Fact(..) if self.fact(body, holds).is_some() => self.grounds(body),
                    ExprKind::Constant(_) | ExprKind::Fact(..) => by_name(self.label(id)),
                    _ => self.grounds(body),
                }
            }
            ExprKind::Call(_) | ExprKind::Apply(Op::Not) => {
                let [inner] = expr.operands();
                self.grounds(inner)
            }
            ExprKind::Apply(Op::Binary(Operator::And)) => self.sides(args, false, holds),
            ExprKind::Apply(Op::Binary(Operator::Or)) => self.sides(args, true, holds),
            ExprKind::Apply(Op::Binary(operator)) => self.comparison(operator, args, holds),
            ExprKind::Carries { outcome, by_caster, owner } => {
                let who = if owner == Owner::Caster { "the caster" } else { "it" };
                let not = if holds { "" } else { "not " };
                let by = if by_caster { " by this caster" } else { "" };
                plainly(format!("{who} is {not}{}{by}", spaced(ruleset.outcomes[outcome].name)))
            }
            ExprKind::Fact(..) if let Some(text) = self.fact(id, holds) => Ground::telling(text),
            ExprKind::Constant(_) => {
                let text = format!("that is {} so", if holds { "always" } else { "never" });
                vec![Ground { text, is_aside: true }]
            }
            _ => {
                self.piece(id);
                by_name(self.label(id))
            }
        }
    }

    /// The side of an `and` or an `or` that has the `decisive` value, or else both.
    fn sides(&mut self, sides: &[ExprId], decisive: bool, holds: bool) -> Vec<Ground> {
        let mut grounds = self.grounds(sides[0]);
        if self.peek(sides[0]) == Some(Value::Truth(decisive)) {
            return grounds;
        }
        if holds == decisive {
            grounds.clear();
        }
        grounds.extend(self.grounds(sides[1]));
        grounds
    }

    fn comparison(&mut self, operator: Operator, sides: &[ExprId], holds: bool) -> Vec<Ground> {
        let [left, right] = [sides[0], sides[1]].map(|side| self.quantity(side));
        if let ExprKind::Constant(word) = self.expr(sides[1]).kind
            && word.as_number().is_none()
            && let Some(value) = self.peek(sides[0])
        {
            let text = format!("{} is {}", self.label(sides[0]), spaced(value));
            return vec![Ground { text, is_aside: value.as_number().is_some() }];
        }
        let (verb, opposite) = match operator {
            Operator::Less => ("is less than", "is at least"),
            Operator::AtMost => ("is no more than", "is more than"),
            Operator::More => ("is more than", "is no more than"),
            Operator::AtLeast => ("is at least", "is less than"),
            Operator::Is => ("is", "is not"),
            _ => ("is not", "is"),
        };
        // That a creature has none of some power is as good as unsaid.
        let is_lacking = matches!(self.expr(sides[0]).kind, ExprKind::Stat(_))
            && self.peek(sides[0]) == Some(Value::whole(0));
        let text = format!("{left} {} {right}", if holds { verb } else { opposite });
        vec![Ground { text, is_aside: is_lacking && !holds }]
    }

    /// `no earlier creature was affected`, for a fact that only asks how the earlier ones fared.
    fn fact(&self, id: ExprId, holds: bool) -> Option<String> {
        let expr = self.expr(id);
        let ExprKind::Fact(fact @ (Fact::Any | Fact::All), Members::Earlier) = expr.kind else {
            return None;
        };
        let is_left_out = |id| self.expr(id).kind == ExprKind::Constant(Value::YES);
        let test = match [expr.filter(), expr.gathered()] {
            [filter, test] if is_left_out(filter) => test,
            [test, gathered] if fact == Fact::Any && is_left_out(gathered) => test,
            _ => return None,
        };
        let test = self.expr(test);
        let ExprKind::Apply(Op::Binary(operator @ (Operator::Is | Operator::IsNot))) = test.kind
        else {
            return None;
        };
        let [ExprKind::Outcome, ExprKind::Constant(outcome)] =
            test.operands().map(|side| self.expr(side).kind)
        else {
            return None;
        };
        let all_succeed =
            self.simplifier.ruleset().declared_outcomes().iter().all(|it| it.is_success);
        let fared = match (operator, spaced(outcome)) {
            (Operator::Is, outcome) => outcome,
            (_, outcome) if outcome == "unaffected" && all_succeed => "affected".to_owned(),
            (_, outcome) => format!("other than {outcome}"),
        };
        let which = match (fact, holds) {
            (Fact::Any, true) => "an",
            (Fact::Any, false) => "no",
            (_, true) => "every",
            (_, false) => "not every",
        };
        Some(format!("{which} earlier creature was {fared}"))
    }
}
