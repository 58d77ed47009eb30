//! Compiles the dice in a roll, and questions about their faces.

use super::compiler::Compiler;
use super::formula::Bindings;
use super::{ExprId, ExprKind, Op, Reads, Type, VariableId};
use crate::base::dice::{HandQuestion, Notation};
use crate::base::{Code, Diagnostic, Span, Value};
use crate::syntax::ast::{DefinitionKind, Formula, Operator};

impl<'a> Compiler<'a> {
    /// `numbers` begin with the sides.
    pub fn dice(
        &mut self,
        span: &Span,
        count: Option<&'a Formula>,
        notation: Notation,
        numbers: &'a [Formula],
        bindings: &mut Bindings<'a>,
    ) -> ExprId {
        let Some(roll) = bindings.roll.filter(|_| self.groups.is_empty()) else {
            return self.fail(span, self.stray_dice(span));
        };
        let mut args = vec![self.typed_or(count, Value::whole(1), span, bindings)];
        for number in numbers {
            args.push(self.typed(number, &Type::NUMBER, bindings));
        }
        for (role, &arg) in notation.roles().zip(&args) {
            if let ExprKind::Constant(Value::Number(number)) = self.out.exprs[arg].kind
                && let Err(problem) = role.check(number)
            {
                return self.fail(span, problem.diagnostic(span));
            }
        }
        let expr = self.push(span, ExprKind::Dice(roll, notation), &args, Type::NUMBER);
        self.scoped(expr, roll, Reads::DICE)
    }

    /// Rolls the dice that a cell prints, and adds its plus.
    pub fn rolled(
        &mut self,
        span: &Span,
        cell: &'a Formula,
        bindings: &mut Bindings<'a>,
    ) -> ExprId {
        let Some(roll) = bindings.roll.filter(|_| self.groups.is_empty()) else {
            return self.fail(span, self.stray_dice(span));
        };
        let cell = self.formula(cell, bindings);
        if !self.ty(cell).can_be(&Type::NUMBER) && !self.ty(cell).can_be_dice() {
            self.mismatch(cell, "a table's cell with dice in it");
        }
        let mut number = |kind, args: &[ExprId]| self.push(span, kind, args, Type::NUMBER);
        let [count, sides, plus] =
            [0, 1, 2].map(|at| number(ExprKind::Apply(Op::OfDice(at)), &[cell]));
        let dice = number(ExprKind::Dice(roll, Notation::default()), &[count, sides]);
        let dice = self.scoped(dice, roll, Reads::DICE);
        self.push(span, ExprKind::Apply(Op::Binary(Operator::Add)), &[dice, plus], Type::NUMBER)
    }

    /// The error for dice at `span`, which are not in a roll.
    fn stray_dice(&self, span: &Span) -> Diagnostic {
        let line = format!("`roll my_roll = {} once`", span.text());
        let problem = Diagnostic::error(Code::DiceInFormula, "dice can appear only in a roll")
            .at(span, "is this rolled once, or for each undead?")
            .help(format!("give them a line of their own, as in {line}, and use that name here"));
        // A plain `let` around them could as well be a roll.
        let around = self.open.last().and_then(|open| self.history(open.asked.word));
        let Some(around) = around.map(|history| history.last()) else { return problem };
        let keyword = around.span.slice(0..3);
        let plain = keyword.text() == "let" && around.parameters.is_none();
        if !plain || !self.groups.is_empty() || !around.span.contains(span) {
            return problem;
        }
        let line = format!("`roll {} = ...`", around.name.word);
        let help = format!("write {line}, and end the line with `once` or `for each undead`");
        problem.guess(&keyword, "roll").help(help)
    }

    /// `showing(check, 6)` and its like. The roll is from then on made die by die.
    pub fn about_hand(
        &mut self,
        span: &Span,
        question: HandQuestion,
        given: &'a [Formula],
        bindings: &mut Bindings<'a>,
    ) -> ExprId {
        let roll = self.formula(&given[0], bindings);
        if self.ty(roll).is_unknown() {
            return self.mistake(span);
        }
        let wrong = |message: &str, help: &str| {
            Diagnostic::error(Code::WrongArguments, message).at(&given[0].span, "here").help(help)
        };
        let problem = match self.dice_of(roll).as_deref() {
            Some(&[(_, _, Notation { explodes: true, .. })]) => wrong(
                "dice that explode have no one face to ask about",
                "count them instead, as in `roll sixes = 3d6!cs=6 once`",
            ),
            Some(&[(dice, variable, _)]) => {
                self.out.variables[variable].by_face = true;
                let mut args = vec![roll, dice];
                args.extend(given[1..].iter().map(|it| self.typed(it, &Type::NUMBER, bindings)));
                return self.push(span, ExprKind::Apply(Op::Ask(question)), &args, Type::NUMBER);
            }
            Some(_) => wrong(
                "this roll must have one set of dice, to ask about them",
                "give each set of dice a `roll` of its own, and ask about that",
            ),
            None => wrong(
                "this must be the name of a roll",
                "give the dice a line such as `roll check = 2d6 once`, and put `check` here",
            ),
        };
        self.fail(span, problem)
    }

    /// Each set of dice that is written in a roll, if `expr` names one.
    fn dice_of(&self, mut expr: ExprId) -> Option<Vec<(ExprId, VariableId, Notation)>> {
        let exprs = &self.out.exprs;
        let name = loop {
            if let ExprKind::Named(id) = exprs[expr].kind
                && self.out.definitions[id].kind == DefinitionKind::Roll
            {
                break self.out.definitions[id].name;
            }
            expr = exprs[expr].stands_for_its_body().then(|| exprs[expr].body())?;
        };
        let own = |part: ExprId| match exprs[part].kind {
            ExprKind::Dice(id, notation) if self.out.variables[id].name == name => {
                Some((part, id, notation))
            }
            _ => None,
        };
        Some(self.out.parts([expr]).into_iter().filter_map(own).collect())
    }
}
