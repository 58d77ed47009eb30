//! Compiles each action's requirements, targets, order, rules and effects.

use rustc_hash::FxHashMap;

use super::compiler::{Compiler, View};
use super::definitions::Target;
use super::errors::{absent, misplaced};
use super::formula::Bindings;
use super::placement::Placement;
use super::{
    Action, ActionLine, DefinitionId, Effect, EffectKind, ExprId, ExprKind, Lasting, Merge,
    MergedAction, OutcomeId, Owner, Requirement, Rule, StatId, Type, UNAFFECTED, latest,
};
use crate::base::{Code, Diagnostic, Span, Value, Word};
use crate::syntax::ast::{
    self, DefinitionKind, Formula, FormulaKind, ItemKind, Name, Operator, StepKind, Verdict,
};

impl<'a> Compiler<'a> {
    pub fn actions(&mut self, merge: &Merge) {
        for (&name, versions) in &self.merged.actions {
            if self.overgrown {
                return;
            }
            let lines = &merge.actions[&name];
            let first_definition = self.out.definitions.len();
            self.enter(name, lines);
            let mut action = self.action(&latest(versions).name, lines);
            for id in first_definition..self.out.definitions.len() {
                let word = self.out.definitions[id].name;
                if let Some(&(kind, body)) = self.done.get(&(self.view, Target::Definition(word))) {
                    let span = self.out.definitions[id].span.clone();
                    action.names.insert(word, self.wrap(&span, kind, &[body]));
                }
            }
            self.out.actions.push(action);
        }
    }

    /// Takes the view of an action, and checks the definitions that it changes for itself.
    fn enter(&mut self, name: Word, lines: &MergedAction) {
        let changes = lines.with("change").map(|line| line.definitions(self.merged.files));
        let changes: Vec<_> = changes.collect();
        self.view = if changes.is_empty() { View::Final } else { View::Action(name) };
        self.overrides = changes.iter().map(|all| (all[0].name.word, all.clone())).collect();
        for ast::Definition { name, .. } in changes.concat() {
            if let Some(versions) = self.merged.definitions.get(&name.word) {
                self.refer(&name.span, &latest(versions).name.span);
            } else {
                let known = self.effort.spare(self.merged.definitions.keys());
                self.report(absent(name, "definition", "change", known));
            }
            self.check_definition(name);
        }
    }

    fn action(&mut self, name: &Name, lines: &MergedAction) -> Action {
        let files = self.merged.files;
        let only = |keyword| lines.with(keyword).next();
        let targets = match only("targets") {
            Some(line) => self.placed(line.conditions(files), &Type::TRUTH, Placement::Targets),
            None => self.constant(&name.span, Value::Truth(only("otherwise").is_some())),
        };
        let mut order = Vec::new();
        if let Some(ItemKind::Order(keys)) = only("order").map(|line| &line.last(files).kind) {
            let sort = Type::NUMBER.or(&Type::TRUTH);
            for (key, descending) in keys {
                order.push((self.placed(vec![key], &sort, Placement::Order), *descending));
            }
        }
        let cards = self.merged.cards.values();
        let mut action = Action {
            name: name.word,
            span: name.span.clone(),
            description: lines.description.clone().unwrap_or_default(),
            requirements: Vec::new(),
            targets,
            order,
            rules: Vec::new(),
            afterwards: Vec::new(),
            lasting: OutcomeId::below(self.out.outcomes.len()).map(|id| self.lasting(id)).collect(),
            cards: cards
                .filter_map(|&(name, label)| Some((label.into(), self.card(name)?)))
                .collect(),
            names: FxHashMap::default(),
        };
        for line in lines.standing() {
            self.step(line, &mut action);
        }
        let tries_undead = !action.rules.is_empty() || only("targets").is_some();
        if let Some(item) = only("otherwise").map(|line| line.last(files))
            && let ItemKind::Otherwise(verdict) = &item.kind
        {
            let always = self.constant(&item.span, Value::YES);
            action.rules.push(self.rule(Word::exact("otherwise"), &item.span, always, verdict));
        } else if !lines.doubtful && (tries_undead || action.afterwards.is_empty()) {
            self.report(missing_otherwise(&action));
        }
        action
    }

    fn card(&mut self, name: &Name) -> Option<ExprId> {
        let history = self.history(name.word).filter(|history| history.parameters().is_none());
        let Some(history) = history else {
            let message = format!("nothing is called `{}`", name.word);
            let problem = Diagnostic::error(Code::UnknownName, message)
                .at(&name.span, "not a formula")
                .help("a card shows a `let`")
                .suggest(&name.span, self.effort.spare(self.merged.definitions.keys()));
            self.report(problem);
            return None;
        };
        let expr = self.named(name, &history);
        let check = |this: &mut Self| this.check_place(expr, Placement::Card);
        // A change may bring dice into a card's value. The card then has nothing to show.
        let inherited = self.layer_of(&name.span) < Some(self.merged.files.len() - 1);
        let changed = inherited || self.view != View::Final;
        let fit = if changed { self.as_declared(check) } else { check(self) };
        fit.then_some(expr)
    }

    /// Adds `line` to `action`, if it is a `require`, a `rule` or an `afterwards` line.
    fn step(&mut self, line: &ActionLine, action: &mut Action) {
        let ast::Item { kind: ItemKind::Step(step), span, .. } = line.last(self.merged.files)
        else {
            return;
        };
        let name = step.name.word;
        let conditions = line.conditions(self.merged.files);
        match &step.kind {
            StepKind::Require { refusal, .. } => {
                let condition = self.placed(conditions, &Type::TRUTH, Placement::Requirement);
                action.requirements.push(Requirement { condition, refusal: refusal.clone() });
            }
            StepKind::Rule { verdict, .. } => {
                let when = self.placed(conditions, &Type::TRUTH, Placement::Rule);
                action.rules.push(self.rule(name, span, when, verdict));
            }
            StepKind::Afterwards { when, effects } => {
                let when = match when {
                    Some(_) => self.placed(conditions, &Type::TRUTH, Placement::Afterwards),
                    None => self.constant(span, Value::YES),
                };
                let becomes = self.caster_becomes(effects, &action.lasting);
                let outcome = self.constant(span, Value::Word(self.out.outcomes[becomes].name));
                let effects = self.effects(effects, Owner::Caster);
                action.afterwards.push(Rule { name, span: span.clone(), when, outcome, effects });
            }
        }
    }

    /// The outcome that `effects` put on the caster.
    fn caster_becomes(&mut self, effects: &[ast::Effect], lasting: &[Lasting]) -> OutcomeId {
        let mut names = effects.iter().filter_map(|effect| match &effect.kind {
            ast::EffectKind::CasterBecomes(name) => Some(name),
            _ => None,
        });
        let id = names.next().and_then(|name| self.lasting_outcome(name)).unwrap_or(UNAFFECTED);
        if let Some(second) = names.next() {
            let message = "a line can give the caster only one outcome";
            self.report(misplaced(&second.span, message, "add another `afterwards` line"));
        }
        lasting[id].formulas().all(|formula| self.check_place(formula, Placement::Afterwards));
        id
    }

    fn effects(&mut self, effects: &'a [ast::Effect], owner: Owner) -> Vec<Effect> {
        effects.iter().filter_map(|effect| self.effect(effect, owner)).collect()
    }

    fn rule(&mut self, name: Word, span: &Span, when: ExprId, verdict: &'a Verdict) -> Rule {
        let effects = self.effects(&verdict.effects, Owner::Undead);
        Rule { name, span: span.clone(), when, outcome: self.decision(&verdict.outcome), effects }
    }

    /// The formula after `then`, which must come to an outcome.
    fn decision(&mut self, formula: &'a Formula) -> ExprId {
        if let FormulaKind::Name(name) = &*formula.kind
            && !self.merged.definitions.contains_key(&name.word)
            && self.outcome(name).is_none()
        {
            return self.mistake(&name.span);
        }
        if let FormulaKind::Binary(Operator::And | Operator::Or, ..) = *formula.kind {
            let help = "declare one outcome that stands for both, or choose between them with `if`";
            let problem = misplaced(&formula.span, "a rule gives a creature one outcome", help);
            return self.fail(&formula.span, problem);
        }
        let expr = self.formula(formula, &mut Bindings::default());
        self.check_place(expr, Placement::Rule);
        let ty = self.ty(expr);
        if !ty.is_unknown() && !ty.words().any(|word| self.out.outcome(word).is_some()) {
            self.mismatch(expr, "an outcome");
        }
        expr
    }

    /// An effect of a rule, which concerns the undead, or of `afterwards`, which concerns the
    /// caster.
    fn effect(&mut self, effect: &'a ast::Effect, owner: Owner) -> Option<Effect> {
        let place = if owner == Owner::Undead { Placement::Rule } else { Placement::Afterwards };
        let (kind, amount, accounts) = match (&effect.kind, owner) {
            (ast::EffectKind::Spend { amount, up_to, from }, _) => {
                let kind = if *up_to { EffectKind::SpendUpTo } else { EffectKind::Spend };
                let accounts = from.iter().map(|it| self.account(it, owner, kind)).collect();
                (kind, self.placed(vec![amount], &Type::NUMBER, place), accounts)
            }
            (ast::EffectKind::Set { stat, value }, _) => {
                let account = self.account(stat, owner, EffectKind::Set);
                let ty = self.ty(account).clone();
                let value = self.beside(&ty, value, &mut Bindings::default());
                if self.check_place(value, place) && !ty.can_equal(self.ty(value)) {
                    self.mismatch(value, &ty.describe());
                }
                (EffectKind::Set, value, vec![account])
            }
            (ast::EffectKind::Deal(amount), Owner::Undead) => {
                let stat = StatId::find(&self.out.stats, |stat| stat.falls_to.is_some());
                let accounts = Vec::from_iter(stat.map(|it| self.read_stat(it, &effect.span)));
                (EffectKind::Deal, self.placed(vec![amount], &Type::NUMBER, place), accounts)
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
        let span = &formula.span;
        let expr = self.formula(formula, &mut Bindings::default());
        if self.ty(expr).is_unknown() {
            return expr;
        }
        let is_budget = |id: DefinitionId| self.out.definitions[id].kind == DefinitionKind::Budget;
        let holder = match self.out.exprs[expr].kind {
            ExprKind::Stat(stat) => self.out.stats[stat].owner,
            ExprKind::Named(id) if is_budget(id) => Owner::Undead,
            _ => {
                let text = span.text();
                let message = format!("`{text}` is not a budget or a stat, so it cannot change");
                let problem = Diagnostic::error(Code::NotABudget, message)
                    .at(span, "cannot be spent")
                    .help(format!("declare it with `budget {text} = ... once`"));
                return self.fail(span, problem);
            }
        };
        if holder != owner {
            return self.fail(span, wrong_owner(span, owner));
        }
        if effect == EffectKind::Set { expr } else { self.expect(expr, &Type::NUMBER) }
    }
}

fn missing_otherwise(action: &Action) -> Diagnostic {
    let message = format!("action `{}` has no `otherwise`", action.name);
    let problem = Diagnostic::error(Code::MissingOtherwise, message)
        .at(&action.span, "what happens to a creature that no rule fits?")
        .help("end the action with `otherwise unaffected`");
    match action.rules.last() {
        Some(last) => problem.guess(&last.span.after(), "\n  otherwise unaffected"),
        None => problem,
    }
}

fn wrong_owner(span: &Span, owner: Owner) -> Diagnostic {
    if owner == Owner::Caster {
        let message = "an `afterwards` line can change only the caster";
        return misplaced(span, message, "move this to a `rule`");
    }
    let help = "move this to a line such as `afterwards cost: ...`; to tell that line that this \
        rule matched, spend here from a budget that it tests";
    misplaced(span, "a rule cannot change the caster", help)
}
