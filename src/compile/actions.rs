//! Compiles each action's requirements, targets, order, rules and effects.

use rustc_hash::FxHashMap;

use super::compiler::{Compiler, Context, Item, View};
use super::expr::{ExprId, ExprKind};
use super::merged::{Version, absent};
use super::merged_action::{MergedAction, drafts};
use super::placement::Place;
use super::ruleset::{Action, Effect, EffectKind, Requirement, Rule};
use super::stats::Owner;
use super::types::Type;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::source::Span;
use crate::base::value::{Value, Word};
use crate::syntax::ast::{
    self, DefinitionKind, Formula, FormulaKind, Name, Operator, Step, StepKind, Verdict,
};

impl<'a> Compiler<'a> {
    pub fn actions(&mut self) {
        let mut problems = Problems::default();
        let drafts = drafts(self.book, &mut problems);
        for problem in problems.0 {
            self.report(problem);
        }
        for (versions, draft) in self.book.actions.values().zip(drafts) {
            if self.overgrown {
                return;
            }
            if !draft.changes.is_empty() {
                self.view = View::Action(self.overrides.len());
                let mut changes: FxHashMap<Word, Vec<_>> = FxHashMap::default();
                for Version { item, .. } in &draft.changes {
                    changes.entry(item.name.word).or_default().push(*item);
                }
                self.overrides.push(changes);
            }
            let action = self.action(&versions[versions.len() - 1].item.name, &draft);
            self.out.actions.push(action);
            self.view = View::Final;
        }
    }

    /// A formula of one sort that stands at `place`.
    pub fn placed(&mut self, formula: &'a Formula, sort: &Type, place: Place) -> ExprId {
        self.condition(vec![formula], sort, place)
    }

    /// As [`Self::placed`], for the last of `versions`.
    fn condition(&mut self, versions: Vec<&'a Formula>, sort: &Type, place: Place) -> ExprId {
        let expr = self.replacing(versions, Context::default());
        self.check_place(expr, place);
        self.expect(expr, sort)
    }

    fn action(&mut self, name: &Name, draft: &MergedAction<'a>) -> Action {
        let first_definition = self.out.definitions.len();
        for Version { item, .. } in &draft.changes {
            match self.book.definitions.get(&item.name.word) {
                Some(versions) => {
                    self.refer(&item.name.span, &versions[versions.len() - 1].item.name.span);
                }
                None => self.report(absent(
                    &item.name,
                    "definition",
                    "change",
                    self.book.effort.spare(self.book.definitions.keys()),
                )),
            }
            self.check_definition(&item.name);
        }
        let targets: Vec<&Formula> = draft.targets.iter().map(|version| version.item).collect();
        let order = draft.order.iter().flat_map(|order| order.item);
        let mut action = Action {
            name: name.word,
            span: name.span.clone(),
            description: draft.description.unwrap_or("").to_owned(),
            requirements: Vec::new(),
            targets: if targets.is_empty() {
                self.constant(&name.span, Value::Truth(draft.otherwise.is_some()))
            } else {
                self.condition(targets, &Type::TRUTH, Place::Targets)
            },
            order: order
                .map(|(key, descending)| {
                    (self.placed(key, &Type::NUMBER.or(&Type::TRUTH), Place::Order), *descending)
                })
                .collect(),
            rules: Vec::new(),
            afterwards: Vec::new(),
            lasting: (0..self.out.outcomes.len()).map(|id| self.lasting(id)).collect(),
            cards: self
                .book
                .cards
                .values()
                .filter_map(|&(name, label)| Some((label.to_owned(), self.card(name)?)))
                .collect(),
            names: FxHashMap::default(),
        };
        for versions in draft.steps() {
            self.step(versions, &mut action);
        }
        if let Some(Version { item, span, .. }) = draft.otherwise {
            let always = self.constant(span, Value::YES);
            action.rules.push(self.rule(Word::exact("otherwise"), span, always, item));
        } else if !draft.doubtful
            && (!action.rules.is_empty()
                || !draft.targets.is_empty()
                || action.afterwards.is_empty())
        {
            let end = action.rules.last().map_or(&name.span, |rule| &rule.span).after();
            let problem = Diagnostic::error(
                Code::MissingOtherwise,
                format!("action `{}` has no `otherwise`", name.word),
            )
            .at(&name.span, "what happens to a creature that no rule fits?")
            .help("end the action with `otherwise unaffected`");
            self.report(if action.rules.is_empty() {
                problem
            } else {
                problem.guess(&end, "\n  otherwise unaffected")
            });
        }
        for id in first_definition..self.out.definitions.len() {
            let (word, span) =
                (self.out.definitions[id].name, self.out.definitions[id].span.clone());
            if let Some(&(kind, Some(body))) = self.done.get(&(self.view, Item::Definition(word))) {
                let ty = self.ty(body).clone();
                action.names.insert(word, self.push(&span, kind, &[body], ty));
            }
        }
        action
    }

    fn card(&mut self, name: &Name) -> Option<ExprId> {
        let Some(history) =
            self.history(name.word).filter(|history| history.parameters().is_none())
        else {
            let problem =
                Diagnostic::error(Code::UnknownName, format!("nothing is called `{}`", name.word));
            self.report(
                problem
                    .at(&name.span, "not a formula")
                    .help("a card shows a `let`")
                    .suggest(&name.span, self.book.effort.spare(self.book.definitions.keys())),
            );
            return None;
        };
        let expr = self.named(name, &history);
        // A change may bring dice into a card's value. The card then has nothing to show.
        let changed =
            self.layer_of(&name.span) < Some(self.book.files.len() - 1) || self.view != View::Final;
        let fit = if changed {
            self.as_declared(|this| this.check_place(expr, Place::Card))
        } else {
            self.check_place(expr, Place::Card)
        };
        fit.then_some(expr)
    }

    fn step(&mut self, versions: &[Version<'a, Step>], action: &mut Action) {
        let condition = |version: &Version<'a, Step>| match &version.item.kind {
            StepKind::Require { condition: when, .. } | StepKind::Rule { when, .. } => Some(when),
            StepKind::Afterwards { when, .. } => when.as_ref(),
        };
        let conditions: Vec<&Formula> = versions.iter().filter_map(condition).collect();
        let Version { item: step, span, .. } = versions[versions.len() - 1];
        match &step.kind {
            StepKind::Require { refusal, .. } => {
                let condition = self.condition(conditions, &Type::TRUTH, Place::Requirement);
                action.requirements.push(Requirement { condition, refusal: refusal.clone() });
            }
            StepKind::Rule { verdict, .. } => {
                let when = self.condition(conditions, &Type::TRUTH, Place::Rule);
                action.rules.push(self.rule(step.name.word, span, when, verdict));
            }
            StepKind::Afterwards { when, effects } => {
                let when = match when {
                    Some(_) => self.condition(conditions, &Type::TRUTH, Place::Afterwards),
                    None => self.constant(span, Value::YES),
                };
                let mut becomes = effects.iter().filter_map(|effect| match &effect.kind {
                    ast::EffectKind::CasterBecomes(name) => Some(name),
                    _ => None,
                });
                let id =
                    becomes.next().and_then(|name| self.lasting_outcome(name)).unwrap_or_default();
                if let Some(second) = becomes.next() {
                    self.report(misplaced(
                        &second.span,
                        "a line can give the caster only one outcome",
                        "add another `afterwards` line",
                    ));
                }
                let lasting: Vec<ExprId> = action.lasting[id].formulas().collect();
                lasting.into_iter().all(|formula| self.check_place(formula, Place::Afterwards));
                let outcome = self.constant(span, Value::Word(self.out.outcomes[id].name));
                let effects = effects
                    .iter()
                    .filter_map(|effect| self.effect(effect, Owner::Caster))
                    .collect();
                action.afterwards.push(Rule {
                    name: step.name.word,
                    span: span.clone(),
                    when,
                    outcome,
                    effects,
                });
            }
        }
    }

    fn rule(&mut self, name: Word, span: &Span, when: ExprId, verdict: &'a Verdict) -> Rule {
        let effects = verdict
            .effects
            .iter()
            .filter_map(|effect| self.effect(effect, Owner::Undead))
            .collect();
        Rule { name, span: span.clone(), when, outcome: self.decision(&verdict.outcome), effects }
    }

    /// The formula after `then`, which must come to an outcome.
    fn decision(&mut self, formula: &'a Formula) -> ExprId {
        if let FormulaKind::Name(name) = &*formula.kind
            && !self.book.definitions.contains_key(&name.word)
            && self.outcome(name).is_none()
        {
            return self.mistake(&name.span);
        }
        if let FormulaKind::Binary(Operator::And | Operator::Or, ..) = *formula.kind {
            let help = "declare one outcome that stands for both, or choose between them with `if`";
            let problem = misplaced(&formula.span, "a rule gives a creature one outcome", help);
            return self.fail(&formula.span, problem);
        }
        let expr = self.formula(formula, &mut Context::default());
        self.check_place(expr, Place::Rule);
        let ty = self.ty(expr);
        if !ty.is_unknown() && !ty.words().any(|word| self.out.outcome(word).is_some()) {
            self.mismatch(expr, "an outcome");
        }
        expr
    }

    /// An effect of a rule, which concerns the undead, or of `afterwards`, which concerns the caster.
    fn effect(&mut self, effect: &'a ast::Effect, owner: Owner) -> Option<Effect> {
        let place = if owner == Owner::Undead { Place::Rule } else { Place::Afterwards };
        let (kind, amount, accounts) = match (&effect.kind, owner) {
            (ast::EffectKind::Spend { amount, up_to, from }, _) => {
                let kind = if *up_to { EffectKind::SpendUpTo } else { EffectKind::Spend };
                let accounts = from
                    .iter()
                    .map(|account| self.account(account, owner, kind))
                    .collect::<Vec<_>>();
                (kind, self.placed(amount, &Type::NUMBER, place), accounts)
            }
            (ast::EffectKind::Set { stat, value }, _) => {
                let account = self.account(stat, owner, EffectKind::Set);
                let ty = self.ty(account).clone();
                let value = self.beside(&ty, value, &mut Context::default());
                if self.check_place(value, place) && !ty.can_equal(self.ty(value)) {
                    self.mismatch(value, &ty.describe());
                }
                (EffectKind::Set, value, vec![account])
            }
            (ast::EffectKind::Deal(amount), Owner::Undead) => {
                let stat = self.out.stats.iter().position(|stat| stat.falls_to.is_some());
                let accounts =
                    stat.map(|stat| self.read_stat(stat, &effect.span)).into_iter().collect();
                (EffectKind::Deal, self.placed(amount, &Type::NUMBER, place), accounts)
            }
            (ast::EffectKind::CasterBecomes(_), Owner::Caster) => return None,
            _ => {
                self.report(wrong_owner(&effect.span, owner));
                return None;
            }
        };
        Some(Effect { kind, amount, accounts })
    }

    /// The budget or stat that an effect changes.
    fn account(&mut self, formula: &'a Formula, owner: Owner, effect: EffectKind) -> ExprId {
        let (expr, span) = (self.formula(formula, &mut Context::default()), &formula.span);
        let holder = match self.out.exprs[expr].kind {
            _ if self.ty(expr).is_unknown() => owner,
            ExprKind::Stat(stat) => self.out.stats[stat].owner,
            ExprKind::Named(id) if self.out.definitions[id].kind == DefinitionKind::Budget => {
                Owner::Undead
            }
            _ => {
                let message =
                    format!("`{}` is not a budget or a stat, so it cannot change", span.text());
                let problem =
                    Diagnostic::error(Code::NotABudget, message).at(span, "cannot be spent");
                return self.fail(
                    span,
                    problem.help(format!("declare it with `budget {} = ... once`", span.text())),
                );
            }
        };
        if holder != owner {
            return self.fail(span, wrong_owner(span, owner));
        }
        if effect == EffectKind::Set { expr } else { self.expect(expr, &Type::NUMBER) }
    }
}

fn misplaced(span: &Span, message: &str, help: &str) -> Diagnostic {
    Diagnostic::error(Code::Misplaced, message).at(span, "here").help(help)
}

fn wrong_owner(span: &Span, owner: Owner) -> Diagnostic {
    match owner {
        Owner::Undead => misplaced(
            span,
            "a rule cannot change the caster",
            "move this to a line such as `afterwards cost: ...`; to tell that line that this rule \
             matched, spend here from a budget that it tests",
        ),
        Owner::Caster => misplaced(
            span,
            "an `afterwards` line can change only the caster",
            "move this to a `rule`",
        ),
    }
}
