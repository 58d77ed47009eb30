//! Compiles `let`, `roll`, `budget`, `choice` and stats' defaults, each once and on demand.

use super::calls::TO_ROLL_A_CELL;
use super::compiler::{Compiler, Context, Item, View};
use super::expr::{ExprId, ExprKind, stat_bit};
use super::merged::heading;
use super::placement::Place;
use super::ruleset::{Definition, Scope, Variable};
use super::stats::{self, Owner, StatId};
use super::types::{Reads, Type};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::base::value::{Value, Word};
use crate::syntax::ast::{self, Body, DefinitionKind, Formula, Name};

/// A definition's declaration and the changes that the current view sees.
pub struct History<'a>(pub Vec<&'a ast::Definition>);

impl<'a> History<'a> {
    pub fn last(&self) -> &'a ast::Definition {
        self.0[self.0.len() - 1]
    }

    pub fn kind(&self) -> DefinitionKind {
        self.0.iter().rev().find_map(|version| version.kind).unwrap_or(DefinitionKind::Let)
    }

    pub fn parameters(&self) -> Option<&'a [Name]> {
        self.0[0].parameters.as_deref()
    }

    fn bodies(&self) -> Vec<&'a Body> {
        self.0.iter().filter_map(|version| version.body.as_ref()).collect()
    }

    pub fn formulas(&self) -> Vec<&'a Formula> {
        let formula =
            |body: &'a Body| if let Body::Formula(formula) = body { Some(formula) } else { None };
        self.bodies().into_iter().filter_map(formula).collect()
    }
}

impl<'a> Compiler<'a> {
    pub fn history(&self, name: Word) -> Option<History<'a>> {
        let mut versions: Vec<_> =
            self.book.definitions.get(&name)?.iter().map(|v| v.item).collect();
        match self.view {
            View::Final => {}
            View::Declared => versions.truncate(1),
            View::Action(action) => {
                versions.extend(self.overrides[action].get(&name).into_iter().flatten());
            }
        }
        Some(History(versions))
    }

    /// Compiles a definition whether or not anything uses it, to find its mistakes.
    pub fn check_definition(&mut self, name: &Name) {
        let Some(history) = self.history(name.word) else { return };
        if let Some(parameters) = history.parameters() {
            let unknown: Vec<ExprId> =
                parameters.iter().map(|name| self.mistake(&name.span)).collect();
            self.check_shape(&history);
            self.call(name, &history, &unknown, &name.span);
        } else {
            let expr = self.named(name, &history);
            if self.view == View::Final {
                self.out.names.insert(name.word, expr);
            }
        }
    }

    /// Runs `compile` unless `item` is already being compiled, which is a cycle.
    pub fn guarded<T>(
        &mut self,
        item: Item,
        asked: &Name,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let view = self.view;
        if let Some(start) = self.open.iter().position(|open| (open.0, open.1) == (view, item)) {
            let links: Vec<&Name> =
                self.open[start + 1..].iter().map(|open| &open.2).chain([asked]).collect();
            let problem = self.cycle(asked, &links);
            self.report(problem);
            return None;
        }
        self.open.push((view, item, asked.clone()));
        let result = compile(self);
        self.open.pop();
        Some(result)
    }

    fn cycle(&self, first: &Name, links: &[&Name]) -> Diagnostic {
        let chain: Vec<&str> = [first].iter().chain(links).map(|link| link.word.as_str()).collect();
        let message = format!("`{}` depends on itself: {}", first.word, chain.join(" -> "));
        let mut marks: Vec<_> = links.iter().zip(&chain).collect();
        marks.sort_by_key(|(link, _)| std::cmp::Reverse(self.layer_of(&link.span)));
        let history = self.history(first.word).filter(|history| history.0.len() > 1);
        let problem = Diagnostic::error(Code::Cycle, message);
        let problem = if let Some(history) = history.filter(|_| links.len() == 1) {
            let problem = problem.help("write `original` for the formula that this one replaces");
            let in_change = !history.0[0].span.contains(&first.span);
            if in_change && history.parameters().is_none() {
                problem.fix(&first.span, "original")
            } else {
                problem
            }
        } else {
            problem.help("one of these must be worked out without the others")
        };
        marks.into_iter().fold(problem, |problem, (link, user)| {
            problem.at(&link.span, format!("`{user}` uses `{}`", link.word))
        })
    }

    /// The memoised result of `compile`, which runs outside any fact about a group.
    pub fn once(
        &mut self,
        item: Item,
        asked: &Name,
        compile: impl FnOnce(&mut Self) -> (ExprKind, Option<ExprId>),
    ) -> (ExprKind, Option<ExprId>) {
        if let Some(&done) = self.done.get(&(self.view, item)) {
            return done;
        }
        let groups = std::mem::take(&mut self.groups);
        let result = self.guarded(item, asked, compile);
        self.groups = groups;
        self.done.extend(result.map(|result| ((self.view, item), result)));
        result.unwrap_or((ExprKind::Mistake, None))
    }

    /// Runs `compile` on the names as they were declared.
    pub fn as_declared<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let view = std::mem::replace(&mut self.view, View::Declared);
        let result = compile(self);
        self.view = view;
        result
    }

    /// A use of the definition `name`.
    pub fn named(&mut self, name: &Name, history: &History<'a>) -> ExprId {
        self.refer(&name.span, &history.last().name.span);
        let (kind, body) = self.once(Item::Definition(name.word), name, |this| {
            let body = this.definition(history);
            let last = history.last();
            this.out.definitions.push(Definition {
                name: name.word,
                kind: history.kind(),
                span: last.span.clone(),
            });
            (ExprKind::Named(this.out.definitions.len() - 1), Some(body))
        });
        let Some(body) = body else { return self.mistake(&name.span) };
        let ty = self.ty(body).clone();
        self.push(&name.span, kind, &[body], ty)
    }

    fn definition(&mut self, history: &History<'a>) -> ExprId {
        let last = history.last();
        if !self.check_shape(history) {
            return self.mistake(&last.span);
        }
        let body = match history.kind() {
            DefinitionKind::Let => self.replacing(history.formulas(), Context::default()),
            _ => self.variable(history),
        };
        if history.0.len() == 1 {
            return body;
        }
        let declared =
            self.as_declared(|this| this.named(&last.name, &History(vec![history.0[0]])));
        let (old, new) = (self.ty(declared).clone(), self.ty(body).clone());
        if !old.is_like(&new) && history.0[1..].iter().all(|change| change.kind.is_none()) {
            let span = self.out.exprs[body].span.clone();
            let problem = Diagnostic::error(
                Code::WrongType,
                format!("`{}` must stay {}", last.name.word, old.describe()),
            )
            .at(&span, format!("this is {}", new.describe()))
            .at(&history.0[0].name.span, "declared here")
            .help(format!(
                "to make it something else on purpose, write `change let {}`",
                last.name.word
            ));
            let problem = if new.can_be_dice() { problem.help(TO_ROLL_A_CELL) } else { problem };
            return self.fail(&span, problem);
        }
        // The parent's rules may still test for a word or code that the change no longer gives.
        if old.can_be_word() && !old.is_unknown() {
            let span = self.out.exprs[body].span.clone();
            return self.push(
                &span,
                ExprKind::Changed,
                &[body],
                new.or(&Type::of(old.words().map(Value::Word))),
            );
        }
        body
    }

    /// Compiles the last of `formulas`, in which `original` is the one before.
    pub fn replacing(&mut self, mut formulas: Vec<&'a Formula>, context: Context<'a>) -> ExprId {
        let last = formulas.pop().expect("only called with a formula");
        self.formula(last, &mut Context { replaced: formulas, ..context })
    }

    /// Checks that the definition has the parts that its kind needs, and no others.
    fn check_shape(&mut self, history: &History<'a>) -> bool {
        let (kind, last) = (history.kind(), history.last());
        let (name, noun) = (last.name.word, kind.noun());
        let misplaced = |span: &Span, message: String, help: &str| {
            Some(Diagnostic::error(Code::Misplaced, message).at(span, "here").help(help))
        };
        let words = |names: Option<&[Name]>| {
            names.map(|names| names.iter().map(|name| name.word).collect::<Vec<_>>())
        };
        let problem = match (history.bodies().last(), &last.scope, &last.default) {
            (None, ..) => misplaced(
                &last.span,
                format!("`{name}` has no formula"),
                "add `=` and a formula after the name",
            ),
            (Some(Body::Numbers(numbers)), ..) if kind != DefinitionKind::Choice => misplaced(
                &numbers.span,
                format!("a {noun} cannot be a range of numbers"),
                "only a `choice` or a `stat` can",
            ),
            (_, Some((_, scope)), _) if kind == DefinitionKind::Let => misplaced(
                scope,
                "a formula has no scope".into(),
                "only a `roll`, `budget` or `choice` has one",
            ),
            (_, _, Some(default)) if kind != DefinitionKind::Choice => misplaced(
                &default.span,
                format!("a {noun} has no default"),
                "only a `choice` or a `stat` has one",
            ),
            _ if kind != DefinitionKind::Let && history.parameters().is_some() => misplaced(
                &last.name.span,
                format!("a {noun} takes no values in brackets"),
                "only `let` makes a function",
            ),
            _ if last.parameters.is_some()
                && words(last.parameters.as_deref()) != words(history.parameters()) =>
            {
                misplaced(
                    &last.name.span,
                    format!("`{name}` must keep the names in its brackets"),
                    "write them as they are in the declaration, or give the new function another name",
                )
            }
            _ => None,
        };
        problem.map(|problem| self.report(problem)).is_none()
    }

    fn scope(&mut self, history: &History<'a>) -> Option<(Scope, Option<StatId>)> {
        let Some((scope, _)) = history.0.iter().rev().find_map(|version| version.scope.as_ref())
        else {
            let last = history.last();
            let message = format!(
                "the {} `{}` does not say how often it is made",
                history.kind().noun(),
                last.name.word
            );
            let problem = Diagnostic::error(Code::MissingScope, message)
                .at(&heading(&last.span), "needs a scope")
                .help("add `once` if it serves the whole attempt, or `for each undead`");
            self.report(problem.guess(&last.span.after(), " once"));
            return None;
        };
        let field = match scope {
            ast::Scope::Once => return Some((Scope::Once, None)),
            ast::Scope::EachUndead => return Some((Scope::EachUndead, None)),
            ast::Scope::EachValue(field) => field,
        };
        let key = self.field(field);
        match self.out.exprs[key].kind {
            ExprKind::Stat(stat) if self.out.stats[stat].owner == Owner::Undead => {
                return Some((Scope::EachValue(key), Some(stat)));
            }
            ExprKind::Mistake => {}
            _ => self.report(
                Diagnostic::error(
                    Code::WrongScope,
                    "`for each` takes `undead` or one of its stats",
                )
                .at(&field.span(), "not an undead's stat")
                .help("for example `for each undead.kind`"),
            ),
        }
        None
    }

    fn variable(&mut self, history: &History<'a>) -> ExprId {
        let (kind, last) = (history.kind(), history.last());
        let Some((scope, stat)) = self.scope(history) else { return self.mistake(&last.span) };
        let id = self.out.variables.len();
        let variable = Variable {
            name: last.name.word,
            kind,
            span: last.span.clone(),
            scope,
            options: Vec::new(),
            whole: false,
        };
        self.out.variables.push(variable);
        let (expr, inputs) = match kind {
            DefinitionKind::Choice => return self.choice(history, id, stat),
            DefinitionKind::Roll => {
                let body = self.replacing(
                    history.formulas(),
                    Context { roll: Some(id), ..Context::default() },
                );
                (body, body)
            }
            _ => {
                let start = self.replacing(history.formulas(), Context::default());
                let budget =
                    self.push(&last.name.span, ExprKind::Budget(id), &[start], Type::NUMBER);
                (self.scoped(budget, id, Reads::BUDGET), start)
            }
        };
        self.expect(inputs, &Type::NUMBER);
        if self.check_place(inputs, Place::Variable(id, stat)) {
            expr
        } else {
            self.mistake(&last.span)
        }
    }

    /// Marks `expr`, a use of a variable, as reading `reads` and whatever its scope implies.
    pub fn scoped(&mut self, expr: ExprId, variable: usize, reads: Reads) -> ExprId {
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

    fn choice(&mut self, history: &History<'a>, id: usize, stat: Option<StatId>) -> ExprId {
        let (last, bodies) = (history.last(), history.bodies());
        let mut args = Vec::new();
        let ty = if let Some(Body::Numbers(numbers)) = bodies.last() {
            self.out.variables[id].whole = numbers.whole;
            for end in [&numbers.least, &numbers.most] {
                args.push(match end {
                    Some(end) => self.typed(end, &Type::NUMBER),
                    None => self.constant(&numbers.span, Value::None),
                });
            }
            Type::NUMBER
        } else {
            match stats::options(&bodies) {
                Ok(options) if options.len() == 1 => {
                    self.out.variables[id].options = options;
                    return self.replacing(history.formulas(), Context::default());
                }
                Ok(options) => self.out.variables[id].options = options,
                Err(mut problems) => return self.fail(&last.span, problems.0.remove(0)),
            }
            Type::of(self.out.variables[id].options.iter().copied())
        };
        let defaults: Vec<&Formula> =
            history.0.iter().filter_map(|version| version.default.as_ref()).collect();
        if defaults.is_empty() {
            let problem = Diagnostic::error(
                Code::MissingDefault,
                format!("the choice `{}` has no default", last.name.word),
            )
            .at(&last.name.span, "what does the player usually pick?")
            .help("add `, default` and the usual pick, which is what the odds assume");
            return self.fail(&last.span, problem);
        }
        args.insert(0, self.default(defaults, &ty));
        if !args.iter().all(|&arg| self.check_place(arg, Place::Variable(id, stat))) {
            return self.mistake(&last.span);
        }
        let choice = self.push(&last.name.span, ExprKind::Choice(id), &args, ty);
        self.scoped(choice, id, Reads::DICE)
    }

    /// The last of `defaults`, which must be able to be of type `ty`.
    fn default(&mut self, mut defaults: Vec<&'a Formula>, ty: &Type) -> ExprId {
        let last = defaults.pop().expect("only called with a default");
        let default =
            self.beside(ty, last, &mut Context { replaced: defaults, ..Context::default() });
        if !ty.can_equal(self.ty(default)) {
            self.mismatch(default, &ty.describe());
        }
        default
    }

    /// A use of a stat.
    pub fn read_stat(&mut self, id: StatId, span: &Span) -> ExprId {
        let stat = &self.out.stats[id];
        let (owner, declared, word) = (
            stat.owner,
            stat.span.clone(),
            *self.book.stats.get_index(id).expect("one entry a stat").0,
        );
        let ty = if stat.optional { stat.domain.ty().or(&Type::NONE) } else { stat.domain.ty() };
        self.refer(span, &declared);
        let (_, default) =
            self.once(Item::Default(id), &Name { word, span: span.clone() }, |this| {
                let defaults: Vec<_> =
                    this.book.stats[id].iter().filter_map(|v| v.item.default.as_ref()).collect();
                let default = (!defaults.is_empty()).then(|| this.default(defaults, &ty));
                (ExprKind::Stat(id), default.filter(|&default| this.check_default(id, default)))
            });
        let expr = self.push(span, ExprKind::Stat(id), default.as_slice(), ty);
        let (reads, bit) = if owner == Owner::Caster {
            (Reads::ENCOUNTER, 0)
        } else {
            (Reads::undead_stat(id), stat_bit(id))
        };
        self.out.exprs[expr].reads = reads;
        self.out.exprs[expr].stats |= bit;
        expr
    }

    fn check_default(&mut self, id: StatId, default: ExprId) -> bool {
        let (stat, expr) = (&self.out.stats[id], &self.out.exprs[default]);
        let owner = stat.owner;
        if let ExprKind::Constant(value @ Value::Number(_)) = expr.kind
            && !stat.allows(value)
        {
            let problem = Diagnostic::error(
                Code::OutOfRange,
                format!("`{}` must be {}", stat.name, stat.domain),
            );
            self.report(
                problem
                    .at(&expr.span, "its default is not")
                    .help("change the default or the range"),
            );
        }
        self.check_place(default, Place::Default(owner))
    }
}
