//! Compiles each action's requirements, targets, order and rules.

use rustc_hash::FxHashMap;

use super::compiler::{Compiler, View};
use super::definitions::Target;
use super::errors::{absent, misplaced, nothing_called};
use super::formula::Bindings;
use super::placement::Placement;
use super::{
    Action, ActionLine, ExprId, Merge, MergedAction, OutcomeId, Owner, Requirement, Rule, Trigger,
    Type, latest,
};
use crate::base::{Code, Diagnostic, Span, Value, Word, limits};
use crate::syntax::ast::{self, Formula, FormulaKind, ItemKind, Name, Operator, StepKind, Verdict};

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
            let written = versions.iter().rev().find_map(|version| version.item.trigger.as_ref());
            action.trigger = written.and_then(trigger);
            for id in first_definition..self.out.definitions.len() {
                let word = self.out.definitions[id].name;
                if let Some(&(kind, body)) = self.done.get(&(self.view, Target::Definition(word))) {
                    let span = self.out.definitions[id].span.clone();
                    action.names.insert(word, self.wrap(&span, kind, &[body]));
                }
            }
            self.out.actions.push(action);
        }
        // The first action is the default, which should be one that a caster takes.
        self.out.actions.sort_by_key(|action| action.trigger.is_some());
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
            trigger: None,
            requirements: Vec::new(),
            targets,
            pick: only("pick").map(|line| self.pick(line)),
            order,
            rules: Vec::new(),
            afterwards: Vec::new(),
            lasting: OutcomeId::below(self.out.outcomes.len()).map(|id| self.lasting(id)).collect(),
            cards: cards
                .filter_map(|&(name, label)| Some((label.into(), self.card(name)?)))
                .collect(),
            sentences: Vec::new(),
            names: FxHashMap::default(),
        };
        let always = lines.standing().flat_map(|line| match &line.last(files).kind {
            ItemKind::Step(ast::ActionStep { kind: StepKind::Always(effects), .. }) => &effects[..],
            _ => &[],
        });
        let always: Vec<&ast::Effect> = always.collect();
        for line in lines.standing() {
            self.step(line, &always, &mut action);
        }
        action.sentences = self.sentences(lines);
        let tries_undead =
            ["rule", "always", "targets", "pick"].map(only).iter().any(Option::is_some);
        if let Some(item) = only("otherwise").map(|line| line.last(files))
            && let ItemKind::Otherwise(verdict) = &item.kind
        {
            let when = self.constant(&item.span, Value::YES);
            let rule = Rule::new(Word::exact("otherwise"), &item.span, when);
            action.rules.push(self.rule(rule, verdict, &always));
        } else if !lines.doubtful && (tries_undead || action.afterwards.is_empty()) {
            self.report(missing_otherwise(&action));
        }
        action.afterwards.splice(0..0, self.settle_tolls());
        self.pass_over(&mut action);
        action
    }

    fn card(&mut self, name: &Name) -> Option<ExprId> {
        let history = self.history(name.word).filter(|history| history.parameters().is_none());
        let Some(history) = history else {
            let problem = nothing_called(&name.span, "not a formula")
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
    fn step(&mut self, line: &ActionLine, always: &[&'a ast::Effect], action: &mut Action) {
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
                action.rules.push(self.rule(Rule::new(name, span, when), verdict, always));
            }
            StepKind::Afterwards { when, effects } => {
                let when = match when {
                    Some(_) => self.placed(conditions, &Type::TRUTH, Placement::Afterwards),
                    None => self.constant(span, Value::YES),
                };
                let mut line = Rule::new(name, span, when);
                for effect in effects {
                    self.effect(effect, Owner::Caster, &mut line);
                }
                action.afterwards.push(self.within_limit(line));
            }
            StepKind::Always(_) | StepKind::Sentence { .. } => {}
        }
    }

    fn rule(&mut self, mut rule: Rule, verdict: &'a Verdict, always: &[&'a ast::Effect]) -> Rule {
        let mut waiting = Vec::from_iter(&verdict.outcome);
        while let Some(formula) = waiting.pop() {
            match &*formula.kind {
                FormulaKind::Binary(Operator::And, left, right) => waiting.extend([right, left]),
                _ => rule.outcomes.push(self.decision(formula)),
            }
        }
        for effect in verdict.effects.iter().chain(always.iter().copied()) {
            self.effect(effect, Owner::Undead, &mut rule);
        }
        self.within_limit(rule)
    }

    fn within_limit(&mut self, line: Rule) -> Rule {
        if line.outcomes.len() > limits::AT_ONCE {
            let problem =
                Diagnostic::past_limit("one line", limits::AT_ONCE, "outcomes", &line.span);
            self.report(problem.help("declare one outcome that stands for several"));
        }
        line
    }

    /// The formula after `then`, which must come to an outcome.
    fn decision(&mut self, formula: &'a Formula) -> ExprId {
        if let FormulaKind::Name(name) = &*formula.kind
            && !self.merged.definitions.contains_key(&name.word)
            && self.outcome(name).is_none()
        {
            return self.mistake(&name.span);
        }
        if let Some(span) = joined(formula) {
            let help = "write `then A and B` for both, `then (if ... then A else B)` for either, \
                and a rule of its own for each mix";
            return self.fail(span, misplaced(span, "this must be one outcome", help));
        }
        let expr = self.formula(formula, &mut Bindings::default());
        self.check_place(expr, Placement::Rule);
        let ty = self.ty(expr);
        if !ty.is_unknown() && !ty.words().any(|word| self.out.outcome(word).is_some()) {
            self.mismatch(expr, "an outcome");
        }
        expr
    }
}

/// The trigger that is written, unless that is `on nothing`.
fn trigger(written: &ast::Trigger) -> Option<Trigger> {
    let &ast::Trigger { ref span, ref events, object, doer } = written;
    let events: Vec<Word> = events.iter().map(|it| it.word).filter(|it| *it != "nothing").collect();
    (!events.is_empty()).then(|| Trigger { span: span.clone(), events, object, doer })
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

/// The first `and` or `or` where a formula should give one outcome.
fn joined(formula: &Formula) -> Option<&Span> {
    match &*formula.kind {
        FormulaKind::Binary(Operator::And | Operator::Or, ..) => Some(&formula.span),
        FormulaKind::If(_, then, otherwise) => joined(then).or_else(|| joined(otherwise)),
        _ => None,
    }
}
