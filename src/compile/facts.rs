//! Facts about groups, and the values that they bring in from outside their brackets.

use super::compiler::Compiler;
use super::formula::Bindings;
use super::placement::Placement;
use super::{ExprId, ExprKind, Fact, Reads, Type};
use crate::base::{Code, Diagnostic, Span, Value};
use crate::syntax::ast::{Field, Formula, Group, Members};

impl<'a> Compiler<'a> {
    pub fn fact(
        &mut self,
        span: &Span,
        fact: Fact,
        value: Option<&'a Formula>,
        Group { members, filter }: &'a Group,
        bindings: &mut Bindings<'a>,
    ) -> ExprId {
        let (usual, ty) = match fact {
            Fact::Any | Fact::All => (Value::YES, Type::TRUTH),
            Fact::Total => (Value::whole(1), Type::NUMBER),
            Fact::Highest | Fact::Lowest => (Value::whole(1), Type::NUMBER.or(&Type::NONE)),
        };
        self.groups.push(Vec::new());
        let filter = self.typed_or(filter.as_ref(), Value::YES, span, bindings);
        let inside = [filter, self.typed_or(value, usual, span, bindings)];
        let captured = self.groups.pop().unwrap_or_default();
        let mut fit = inside.iter().all(|&arg| self.check_place(arg, Placement::Group(*members)));
        if *members == Members::Earlier {
            fit = fit && captured.iter().all(|&arg| self.check_place(arg, Placement::Captured));
        }
        if !fit {
            return self.mistake(span);
        }
        let group = match members {
            Members::Undead => Reads::ENCOUNTER,
            Members::Targets => Reads::ENCOUNTER.and(Reads::TARGETS),
            Members::Earlier => Reads::ENCOUNTER.and(Reads::EARLIER),
        };
        let shared = self.reads(&inside).without(Reads::UNDEAD.and(Reads::OUTCOME));
        let args = [&inside[..], &captured].concat();
        let expr = self.push(span, ExprKind::Fact(fact, *members), &args, ty);
        self.out.exprs[expr].reads = shared.and(self.reads(&captured)).and(group);
        expr
    }

    /// `this.hd`: what `undead.hd` is just outside the nearest fact's brackets.
    pub fn this(&mut self, field: &Field, bindings: &Bindings) -> ExprId {
        if self.groups.len() == bindings.groups {
            let message = "`this` belongs inside the brackets of a fact about a group";
            let help = "outside one, write `undead`; to compare two creatures in a formula of its \
                own, make it a function and pass it `this.hd`";
            let problem = Diagnostic::error(Code::Misplaced, message).help(help);
            return self.fail(&field.span(), problem.at(&field.owner.span, "not inside one"));
        }
        let stat = self.field(field);
        self.capture(stat, self.groups.len() - 1)
    }

    /// Brings `expr`, which was written inside `groups` facts, into those that are open now.
    pub fn capture(&mut self, mut expr: ExprId, groups: usize) -> ExprId {
        for level in groups..self.groups.len() {
            let kind = ExprKind::Captured(self.groups[level].len());
            self.groups[level].push(expr);
            expr = self.push(&self.out.exprs[expr].span.clone(), kind, &[], self.ty(expr).clone());
        }
        expr
    }
}
