//! Compiles how a lasting outcome ends: its time, its tie to another, and what follows it.

use super::compiler::Compiler;
use super::errors::misplaced;
use super::formula::Bindings;
use super::placement::Placement;
use super::{Clock, ExprId, ExprKind, Op, OutcomeId, Period, Type};
use crate::base::{Code, Diagnostic, Value};
use crate::syntax::ast::{Duration, Formula, Lasts, Operator, Time};

impl<'a> Compiler<'a> {
    /// The clock of an outcome that `lasts`. A unit that is not known is reported with its time.
    pub fn clock(&self, lasts: Option<&Lasts>) -> Clock {
        let Some(Duration::Timed(time)) = lasts.map(|lasts| &lasts.duration) else {
            return Clock::Rounds;
        };
        self.out.unit(&time.unit.span).map_or(Clock::Rounds, |unit| unit.clock)
    }

    /// The formula for a time, in the ticks of its clock.
    pub fn ticks(&mut self, time: &'a Time) -> ExprId {
        let count = self.placed(vec![&time.count], &Type::NUMBER, Placement::Lasting);
        match self.out.unit(&time.unit.span) {
            Ok(Period { ticks: 1, .. }) => count,
            Ok(Period { ticks, .. }) => {
                let each = self.constant(&time.unit.span, Value::whole(ticks));
                self.derived(Op::Binary(Operator::Multiply), &[count, each])
            }
            Err(mut problems) => self.fail(&time.unit.span, problems.0.remove(0)),
        }
    }

    /// The condition after `while`. It asks only about outcomes, so it can never fail.
    pub fn tie(&mut self, condition: &'a Formula) -> ExprId {
        let tie = self.formula(condition, &mut Bindings::default());
        let exprs = &self.out.exprs;
        let is_plain = |part: &&ExprId| {
            use Operator::{And, Or};
            let kind = exprs[**part].kind;
            exprs[**part].stands_for_its_body()
                || matches!(kind, ExprKind::Carries { .. } | ExprKind::Mistake)
                || matches!(kind, ExprKind::Constant(Value::Truth(_)))
                || matches!(kind, ExprKind::Apply(Op::Not | Op::Binary(And | Or)))
        };
        let parts = self.out.parts([tie]);
        let Some(&other) = parts.iter().find(|part| !is_plain(part)) else { return tie };
        let help = "write `while caster is concentrating` or the like; for a stat, write a line \
            such as `broken by move when undead.distance > 20`";
        let problem = misplaced(&exprs[other].span, "`while` asks only about outcomes", help);
        self.fail(&condition.span, problem)
    }

    /// Refuses outcomes that follow one another in a circle, which no time would end.
    pub fn check_followers(&mut self) {
        let outcomes = &self.out.outcomes;
        let comes_back = |id: &OutcomeId| {
            let chain = std::iter::successors(outcomes[*id].then, |&next| outcomes[next].then);
            chain.take(outcomes.len()).any(|next| next == *id)
        };
        let Some(id) = OutcomeId::below(outcomes.len()).find(comes_back) else { return };
        let message = format!("`{}` is followed in the end by itself", outcomes[id].name);
        let help = "end the chain with an outcome that has no `then`";
        if let Some(span) = &outcomes[id].span {
            self.report(Diagnostic::error(Code::Cycle, message).at(span, "this").help(help));
        }
    }
}
