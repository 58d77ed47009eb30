//! Compiles rolls, budgets and choices.

use super::compiler::Compiler;
use super::errors::misplaced;
use super::formula::Bindings;
use super::placement::Placement;
use super::{
    ExprId, ExprKind, History, Reads, SETTING, Scope, StatId, Type, Variable, VariableId, heading,
    options,
};
use crate::base::{Code, Diagnostic, Value, Word};
use crate::syntax::ast::{self, Body, DefinitionKind};

impl<'a> Compiler<'a> {
    pub fn variable(&mut self, history: &History<'a>) -> ExprId {
        let last = history.last();
        let kind = history.kind();
        let Some((scope, stat)) = self.scope(history) else { return self.mistake(&last.span) };
        let id = VariableId(self.out.variables.len());
        let place = Placement::Variable(id, stat);
        self.out.variables.push(Variable::new(last.name.word, kind, &last.span, scope));
        if kind == DefinitionKind::Choice {
            return self.choice(history, id, place);
        }
        let roll = (kind == DefinitionKind::Roll).then_some(id);
        let body = self.replacing(history.formulas(), Bindings { roll, ..Bindings::default() });
        self.expect(body, &Type::NUMBER);
        if !self.check_place(body, place) {
            return self.mistake(&last.span);
        }
        if kind == DefinitionKind::Roll {
            return body;
        }
        let budget = self.push(&last.name.span, ExprKind::Budget(id), &[body], Type::NUMBER);
        self.scoped(budget, id, Reads::BUDGET)
    }

    /// A variable's scope, and the stat in it.
    fn scope(&mut self, history: &History<'a>) -> Option<(Scope, Option<StatId>)> {
        let field = match history.scope() {
            Some((ast::Scope::Once, _)) => return Some((Scope::Once, None)),
            Some((ast::Scope::EachUndead, _)) => return Some((Scope::EachUndead, None)),
            Some((ast::Scope::EachValue(field), _)) => field,
            None => {
                let ast::Definition { name, span, .. } = history.last();
                let subject = format!("the {} `{}`", history.kind().noun(), name.word);
                let message = format!("{subject} does not say how often it is made");
                let problem = Diagnostic::error(Code::MissingScope, message)
                    .at(&heading(span), "needs a scope")
                    .help("add `once` if it serves the whole attempt, or `for each undead`");
                self.report(problem.guess(&span.after(), " once"));
                return None;
            }
        };
        let help =
            "for example `for each undead.kind`; to go by a formula, make it a stat's `default`";
        let key = self.undeads_stat(field, "`for each` takes `undead` or one of its stats", help);
        let ExprKind::Stat(stat) = self.out.exprs[key].kind else { return None };
        Some((Scope::EachValue(key), Some(stat)))
    }

    /// Marks `expr`, a use of a variable, as reading `reads` and whatever its scope implies.
    pub fn scoped(&mut self, expr: ExprId, variable: VariableId, reads: Reads) -> ExprId {
        let scope = match self.out.variables[variable].scope {
            Scope::Once => Reads::NOTHING,
            Scope::EachUndead => Reads::OWN.and(Reads::UNDEAD),
            Scope::EachValue(key) => {
                self.out.exprs[expr].stats |= self.out.exprs[key].stats;
                self.out.exprs[key].reads
            }
        };
        self.reading(expr, reads.and(scope))
    }

    fn choice(&mut self, history: &History<'a>, id: VariableId, place: Placement) -> ExprId {
        let ast::Definition { name, span, .. } = history.last();
        let bodies = history.bodies();
        let mut args = Vec::new();
        let ty = if let Some(Body::Numbers(numbers)) = bodies.last() {
            self.out.variables[id].whole = numbers.whole;
            for end in [&numbers.least, &numbers.most] {
                args.push(match end {
                    Some(end) => self.typed(end, &Type::NUMBER, &mut Bindings::default()),
                    None => self.constant(&numbers.span, Value::None),
                });
            }
            Type::NUMBER
        } else {
            match options(&bodies) {
                Ok(options) => self.out.variables[id].options = options,
                Err(mut problems) => {
                    let mut problem = problems.0.remove(0);
                    if problem.code == Code::BadValue && history.0.len() > 1 {
                        problem = problem.help(instead_of_options(history.last()));
                    }
                    return self.fail(span, problem);
                }
            }
            if self.out.variables[id].options.len() == 1 {
                return self.replacing(history.formulas(), Bindings::default());
            }
            args = self.offers(history, id);
            Type::of(self.out.variables[id].options.iter().copied())
        };
        let options = &self.out.variables[id].options;
        let mut conditional = history.last().offers.iter().map(|(option, _)| option);
        if let Some(stray) =
            conditional.find(|it| options.iter().all(|option| spelt(*option) != it.word))
        {
            let message = format!("`{}` is not an option of `{}`", stray.word, name.word);
            let problem =
                Diagnostic::error(Code::UnknownWord, message).at(&stray.span, "not listed");
            let problem = problem.suggest(&stray.span, options.iter().map(Value::to_string));
            return self.fail(span, problem);
        }
        if history.defaults().is_empty() {
            let message = format!("the choice `{}` has no default", name.word);
            let problem = Diagnostic::error(Code::MissingDefault, message)
                .at(&name.span, "what does the player usually pick?")
                .help("add `, default` and the usual pick, which is what the odds assume");
            return self.fail(span, problem);
        }
        args.insert(0, self.default(history.defaults(), &ty));
        if !args.iter().all(|&arg| self.check_place(arg, place)) {
            return self.mistake(span);
        }
        let choice = self.push(&name.span, ExprKind::Choice(id), &args, ty);
        self.scoped(choice, id, Reads::DICE)
    }

    /// For each option of a choice, when it is on offer. If all always are, there is nothing.
    fn offers(&mut self, history: &History<'a>, id: VariableId) -> Vec<ExprId> {
        let Variable { options, span, .. } = &self.out.variables[id];
        let span = span.clone();
        let versions = options.iter().map(|option| history.offers(spelt(*option)));
        let versions: Vec<_> = versions.collect();
        if versions.iter().all(Vec::is_empty) {
            return Vec::new();
        }
        if !versions.iter().any(Vec::is_empty) {
            let help = "add an option with no `when`, such as `or nothing`";
            self.report(misplaced(&span, "one option must always be on offer", help));
        }
        let condition = |versions: Vec<_>| {
            if versions.is_empty() {
                return self.constant(&span, Value::YES);
            }
            let condition = self.replacing(versions, Bindings::default());
            self.expect(condition, &Type::TRUTH)
        };
        versions.into_iter().map(condition).collect()
    }
}

/// What to write for a `change` that gives a choice a formula, where its options should be.
fn instead_of_options(change: &ast::Definition) -> String {
    let name = change.name.word;
    if change.span.source.name() == SETTING {
        return format!(
            "`{name}` is a choice; to settle it by a formula, write `{SETTING} 'let {name}=...'`"
        );
    }
    format!(
        "`{name}` is a choice; to settle it by a formula, write `change let {name} = ...`, \
         or for the usual pick `change {name} default ...`"
    )
}

/// An option as the word before its `when`, which is how `yes` and `no` are written there too.
fn spelt(option: Value) -> Word {
    Word::exact(&option.to_string())
}
