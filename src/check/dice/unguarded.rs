//! The hazards that no condition on the way to them rules out, as far as the prover can tell.
//!
//! Being listed proves nothing. It only tells the search for a failure where to look, and a rule
//! set in which every hazard is guarded needs no search at all.

use rustc_hash::FxHashSet;

use super::hazards::Hazard;
use super::prover::Claim;
use super::sample::Sample;
use super::space::EncounterSpace;
use super::value_set::ValueSet;
use super::{SpanKey, peeled, span_key};
use crate::base::{Number, Value};
use crate::compile::{Action, Effect, EffectKind, ExprId, ExprKind, Op, Rule};
use crate::syntax::ast::{Members, Operator};

/// A place where an action may fail.
pub struct Unguarded<'a> {
    /// The formula that the evaluator would blame, then any others that take part.
    pub formulas: Vec<ExprId>,
    /// What must be so for it to fail.
    pub claim: Claim,
    /// Where to start looking.
    pub start: Sample<'a>,
}

/// A walk through the actions, which knows what must hold to come to each formula.
struct GuardedWalk<'w, 'a> {
    space: &'w mut EncounterSpace<'a>,
    /// By formula, the hazards of its own operation, or `None` if no part of it has any either.
    hazards: Vec<Option<Vec<Hazard>>>,
    action: &'a Action,
    guards: Vec<Claim>,
    /// The places listed for this action.
    listed: FxHashSet<SpanKey>,
    found: Vec<Unguarded<'a>>,
}

pub fn find<'a>(space: &mut EncounterSpace<'a>, live: &[ExprId]) -> Vec<Unguarded<'a>> {
    let ruleset = space.ruleset;
    let Some(action) = ruleset.actions.first() else { return Vec::new() };
    let mut hazards: Vec<Option<Vec<Hazard>>> = vec![None; ruleset.exprs.len()];
    for &id in live {
        let mut own = space.prover.hazards(id);
        own.retain(|hazard| space.prover.widest(hazard.claim.0).meets(hazard.claim.1));
        if !own.is_empty() || ruleset.exprs[id].args.iter().any(|&arg| hazards[arg].is_some()) {
            hazards[id] = Some(own);
        }
    }
    let listed = FxHashSet::default();
    let mut walk =
        GuardedWalk { space, hazards, action, guards: Vec::new(), listed, found: Vec::new() };
    for action in &ruleset.actions {
        walk.action(action);
    }
    walk.found
}

impl<'a> GuardedWalk<'_, 'a> {
    fn action(&mut self, action: &'a Action) {
        self.action = action;
        self.guards.clear();
        self.listed.clear();
        for requirement in &action.requirements {
            self.visit(requirement.condition);
            self.guard(requirement.condition, true);
        }
        self.expect(action.targets, ValueSet::TRUTH);
        self.guard(action.targets, true);
        for &(key, _) in &action.order {
            self.expect(key, ValueSet::NUMBERS.or(ValueSet::TRUTH));
        }
        for rule in &action.rules {
            self.line(rule, &mut Vec::new());
            self.guard(rule.when, false);
        }
        self.guards.truncate(action.requirements.len());
        let mut effects_so_far = Vec::new();
        for line in &action.afterwards {
            self.line(line, &mut effects_so_far);
        }
    }

    fn guard(&mut self, condition: ExprId, truth: bool) {
        self.guards.push(self.space.prover.claim(condition, truth));
    }

    /// `spending` is each effect that may have taken from an account before this line.
    fn line(&mut self, rule: &'a Rule, spending: &mut Vec<&'a Effect>) {
        let outcomes = &self.space.ruleset.outcomes;
        if !self.space.prover.spend(outcomes.len()) {
            return;
        }
        self.expect(rule.when, ValueSet::TRUTH);
        self.guard(rule.when, true);
        let names = outcomes.iter().map(|outcome| Value::Word(outcome.name));
        let any_outcome = self.space.prover.words.all(names.clone());
        rule.outcomes.iter().for_each(|&outcome| self.expect(outcome, any_outcome));
        for effect in &rule.effects {
            let amounts = self.space.prover.amounts(effect);
            self.expect(effect.amount, amounts);
            let counts = !matches!(effect.kind, EffectKind::Set | EffectKind::Deal);
            for &account in &effect.accounts {
                self.expect(account, if counts { ValueSet::NUMBERS } else { ValueSet::ANYTHING });
            }
            if !matches!(effect.kind, EffectKind::Set | EffectKind::Add)
                && !effect.accounts.is_empty()
            {
                spending.push(effect);
            }
            if effect.kind == EffectKind::Spend
                && let Some(claim) = self.overspent(effect, spending)
            {
                self.list(Hazard { blamed: effect.amount, claim }, &effect.accounts);
            }
        }
        let given = rule.outcomes.iter().map(|&outcome| self.space.prover.values_of(outcome));
        let given = given.fold(ValueSet::NOTHING, ValueSet::or);
        for (name, lasting) in names.zip(&self.action.lasting) {
            if self.space.prover.words.one(name).meets(given) {
                if let Some(rounds) = lasting.rounds {
                    self.expect(rounds, ValueSet::NUMBERS);
                }
                lasting.memories.iter().for_each(|&memory| self.visit(memory));
            }
        }
        self.guards.pop();
    }

    /// The claim that `spending` takes more from the accounts of `effect` than they hold.
    fn overspent(&mut self, effect: &Effect, spending: &[&Effect]) -> Option<Claim> {
        let prover = &mut self.space.prover;
        if !prover.spend(spending.len()) {
            return None;
        }
        let mut addend = |expr| (prover.form(expr), Number::ONE);
        let held: Vec<_> = effect.accounts.iter().map(|&account| addend(account)).collect();
        let mut owed = Vec::new();
        for earlier in spending {
            if held.contains(&addend(earlier.accounts[0])) {
                owed.push(addend(earlier.amount));
            }
        }
        let owed = prover.sum(&owed)?;
        let held = prover.sum(&held)?;
        Some((prover.exceeds(owed, held)?, ValueSet::YES))
    }

    /// Visits a formula whose value must be in `fit`.
    fn expect(&mut self, expr: ExprId, fit: ValueSet) {
        self.visit(expr);
        let hazard = self.space.prover.unless(expr, fit);
        self.list(hazard, &[]);
    }

    fn visit(&mut self, id: ExprId) {
        if self.hazards[id].is_none() || !self.space.prover.spend(1) {
            return;
        }
        let expr = &self.space.ruleset.exprs[id];
        if let ExprKind::Call(_) = expr.kind {
            self.visit(expr.body());
        } else if let ExprKind::Fact(_, members) = expr.kind {
            expr.captured().iter().for_each(|&captured| self.visit(captured));
            // Inside the brackets, `undead` is another creature, of which less is known.
            let inside = match members {
                Members::Undead => Vec::new(),
                Members::Targets | Members::Earlier => self.space.prover.targeted(self.action),
            };
            let outside = std::mem::replace(&mut self.guards, inside);
            self.operands(id, &[expr.filter(), expr.gathered()]);
            self.guards = outside;
        } else {
            self.operands(id, &expr.args);
        }
    }

    /// Visits each operand, under the condition on which it is worked out.
    fn operands(&mut self, id: ExprId, operands: &[ExprId]) {
        use Operator::{And, Or};
        let kind = self.space.ruleset.exprs[id].kind;
        let is_or = kind == ExprKind::Apply(Op::Binary(Or));
        let is_lazy =
            matches!(kind, ExprKind::Apply(Op::If | Op::Binary(And | Or)) | ExprKind::Fact(..));
        let hazards = self.hazards[id].clone().unwrap_or_default();
        let mark = self.guards.len();
        for (index, &operand) in operands.iter().enumerate() {
            if is_lazy && index > 0 {
                self.guard(operands[0], index == 1 && !is_or);
            }
            self.visit(operand);
            for &hazard in hazards.iter().filter(|hazard| hazard.blamed == operand) {
                self.list(hazard, &[]);
            }
            self.guards.truncate(mark);
        }
        for &hazard in hazards.iter().filter(|hazard| hazard.blamed == id) {
            self.list(hazard, &[]);
        }
    }

    /// Lists a hazard, unless the guards rule it out. `others` are formulas that take part in it.
    fn list(&mut self, hazard: Hazard, others: &[ExprId]) {
        let site = span_key(&self.space.ruleset.exprs[hazard.blamed].span);
        if hazard.claim.1.is_empty() || self.listed.contains(&site) || self.has_a_member(hazard) {
            return;
        }
        self.guards.push(hazard.claim);
        if !self.space.prover.never(&self.guards)
            && self.space.prover.spend(self.space.attributes.len())
        {
            self.listed.insert(site);
            let formulas = [&[hazard.blamed], others].concat();
            let start = self.space.most_usual(self.action, self.guards.clone());
            self.found.push(Unguarded { formulas, claim: hazard.claim, start });
        }
        self.guards.pop();
    }

    /// Whether the hazard is that `highest` or `lowest` finds no target, while one is being tried.
    fn has_a_member(&mut self, hazard: Hazard) -> bool {
        let ruleset = self.space.ruleset;
        let fact = &ruleset.exprs[peeled(ruleset, hazard.blamed)];
        matches!(fact.kind, ExprKind::Fact(_, Members::Undead | Members::Targets))
            && ruleset.exprs[fact.filter()].kind == ExprKind::Constant(Value::YES)
            && hazard.claim.1 == ValueSet::NONE
            && self.guards.contains(&self.space.prover.claim(self.action.targets, true))
    }
}
