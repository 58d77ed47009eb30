//! Compiles each definition once and on demand, and finds those that depend on themselves.

use rustc_hash::FxHashSet;

use super::calls::TO_ROLL_A_CELL;
use super::compiler::{Compiler, View};
use super::errors::misplaced;
use super::formula::Bindings;
use super::ruleset::Definition;
use super::{DefinitionId, ExprId, ExprKind, History, OutcomeId, StatId, Type};
use crate::base::{Code, Diagnostic, Value, Word};
use crate::syntax::ast::{Body, DefinitionKind, Name};

/// Something with a formula, which other formulas can name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Definition(Word),
    Default(StatId),
    Memory(OutcomeId, usize),
}

/// A [`Target`] that is being compiled, and the name that asked for it.
pub struct Demand {
    view: View,
    target: Target,
    pub asked: Name,
}

/// The kind of formula that uses a [`Target`], and the target's own formula.
pub type Compiled = (ExprKind, ExprId);

impl<'a> Compiler<'a> {
    /// The versions of a definition that the current view sees.
    pub fn history(&self, name: Word) -> Option<History<'a>> {
        let mut history = self.merged.history(name)?;
        match self.view {
            View::Final => {}
            View::Declared => history.0.truncate(1),
            View::Action(_) => history.0.extend(self.overrides.get(&name).into_iter().flatten()),
        }
        Some(history)
    }

    /// Compiles a definition whether or not anything uses it, to find its mistakes.
    pub fn check_definition(&mut self, name: &Name) {
        let Some(history) = self.history(name.word) else { return };
        if let Some(parameters) = history.parameters() {
            let unknown: Vec<_> = parameters.iter().map(|name| self.mistake(&name.span)).collect();
            if let Some(problem) = misshapen(&history) {
                self.report(problem);
            }
            self.call(name, &history, &unknown, &name.span);
        } else {
            let expr = self.named(name, &history);
            if self.view == View::Final {
                self.out.names.insert(name.word, expr);
            }
        }
    }

    /// Runs `compile` unless `target` is already being compiled, which is a cycle.
    pub fn guarded<T>(
        &mut self,
        target: Target,
        asked: &Name,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let same = |open: &Demand| open.view == self.view && open.target == target;
        if let Some(start) = self.open.iter().position(same) {
            self.report(self.cycle(asked, &self.open[start + 1..]));
            return None;
        }
        self.open.push(Demand { view: self.view, target, asked: asked.clone() });
        let result = compile(self);
        self.open.pop();
        Some(result)
    }

    /// The error for `first`, which comes back to itself by way of `between`.
    fn cycle(&self, first: &Name, between: &[Demand]) -> Diagnostic {
        let links: Vec<&Name> = between.iter().map(|open| &open.asked).chain([first]).collect();
        let chain: Vec<_> = [first].iter().chain(&links).map(|link| link.word.as_str()).collect();
        let message = format!("`{}` depends on itself: {}", first.word, chain.join(" -> "));
        let mut problem = Diagnostic::error(Code::Cycle, message)
            .help("one of these must be worked out without the others");
        let changed = self.history(first.word).filter(|history| history.0.len() > 1);
        if let (Some(history), []) = (changed, between) {
            problem = problem.help("write `original` for the formula that this one replaces");
            if !history.0[0].span.contains(&first.span) && history.parameters().is_none() {
                problem = problem.fix(&first.span, "original");
            }
        }
        let mut marks: Vec<_> = links.iter().zip(&chain).collect();
        marks.sort_by_key(|(link, _)| std::cmp::Reverse(self.layer_of(&link.span)));
        marks.into_iter().fold(problem, |problem, (link, user)| {
            problem.at(&link.span, format!("`{user}` uses `{}`", link.word))
        })
    }

    /// The memoised result of `compile`, which runs outside any fact. A cycle has none.
    pub fn once(
        &mut self,
        target: Target,
        asked: &Name,
        compile: impl FnOnce(&mut Self) -> Compiled,
    ) -> Option<Compiled> {
        if let Some(&done) = self.done.get(&(self.view, target)) {
            return Some(done);
        }
        let groups = std::mem::take(&mut self.groups);
        let result = self.guarded(target, asked, compile);
        self.groups = groups;
        self.done.insert((self.view, target), result?);
        result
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
        let compiled = self.once(Target::Definition(name.word), name, |this| {
            let body = this.definition(history);
            let span = history.last().span.clone();
            let definition = Definition { name: name.word, kind: history.kind(), span };
            (ExprKind::Named(DefinitionId::push(&mut this.out.definitions, definition)), body)
        });
        match compiled {
            Some((kind, body)) => self.wrap(&name.span, kind, &[body]),
            None => self.mistake(&name.span),
        }
    }

    fn definition(&mut self, history: &History<'a>) -> ExprId {
        if let Some(problem) = misshapen(history) {
            return self.fail(&history.last().span, problem);
        }
        let body = match history.kind() {
            DefinitionKind::Let => self.replacing(history.formulas(), Bindings::default()),
            _ => self.variable(history),
        };
        if history.0.len() == 1 { body } else { self.changed(history, body) }
    }

    /// Holds `body`, the formula after every change, to the type that was declared.
    fn changed(&mut self, history: &History<'a>, body: ExprId) -> ExprId {
        let name = &history.last().name;
        let declared = self.as_declared(|this| this.named(name, &History(vec![history.0[0]])));
        let old = self.ty(declared);
        let new = self.ty(body);
        let span = self.out.exprs[body].span.clone();
        if !old.is_like(new) && history.0[1..].iter().all(|change| change.kind.is_none()) {
            let word = name.word;
            let message = format!("`{word}` must stay {}", old.describe());
            let help = format!("to make it something else on purpose, write `change let {word}`");
            let problem = Diagnostic::error(Code::WrongType, message)
                .at(&span, format!("this is {}", new.describe()))
                .at(&history.0[0].name.span, "declared here")
                .help(if new.can_be_dice() { TO_ROLL_A_CELL } else { &help });
            return self.fail(&span, problem);
        }
        if !old.can_be_word() || old.is_unknown() {
            return body;
        }
        // The parent's rules may still test for a word or code that the change no longer gives.
        let ty = new.or(&Type::of(old.words().map(Value::Word)));
        self.push(&span, ExprKind::Changed, &[body], ty)
    }
}

fn repeated(names: &[Name]) -> Option<&Name> {
    let mut seen = FxHashSet::default();
    names.iter().find(|name| !seen.insert(name.word))
}

/// The error for a definition that lacks a part that its kind needs, or has another.
fn misshapen(history: &History) -> Option<Diagnostic> {
    let last = history.last();
    let name = last.name.word;
    let noun = history.kind().noun();
    let is_let = history.kind() == DefinitionKind::Let;
    let is_choice = history.kind() == DefinitionKind::Choice;
    let words = |names: &[Name]| names.iter().map(|name| name.word).collect::<Vec<_>>();
    let Some(&body) = history.bodies().last() else {
        let help = "add `=` and a formula after the name";
        return Some(misplaced(&last.span, format!("`{name}` has no formula"), help));
    };
    Some(if let (Body::Numbers(numbers), false) = (body, is_choice) {
        let message = format!("a {noun} cannot be a range of numbers");
        misplaced(&numbers.span, message, "only a `choice` or a `stat` can")
    } else if let (Some((_, scope)), true) = (&last.scope, is_let) {
        misplaced(scope, "a formula has no scope", "only a `roll`, `budget` or `choice` has one")
    } else if let (Some(default), false) = (&last.default, is_choice) {
        let message = format!("a {noun} has no default");
        misplaced(&default.span, message, "only a `choice` or a `stat` has one")
    } else if let (Some((option, _)), false) = (last.offers.first(), is_choice) {
        misplaced(&option.span, format!("a {noun} has no options"), "only a `choice` has them")
    } else if !is_let && history.parameters().is_some() {
        let message = format!("a {noun} takes no values in brackets");
        misplaced(&last.name.span, message, "only `let` makes a function")
    } else if let Some(again) = repeated(last.parameters.as_ref()?) {
        Diagnostic::error(Code::Duplicate, format!("`{}` is in the brackets twice", again.word))
            .at(&again.span, "here again")
            .help("give each value a name of its own")
    } else if Some(words(last.parameters.as_ref()?)) != history.parameters().map(words) {
        let help =
            "write them as they are in the declaration, or give the new function another name";
        misplaced(&last.name.span, format!("`{name}` must keep the names in its brackets"), help)
    } else {
        return None;
    })
}
