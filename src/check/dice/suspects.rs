//! The places where an attempt may go wrong, as far as the prover can tell.
//!
//! Being listed proves nothing. It only tells the search for a witness where to look, and a rule
//! set in which every place is guarded needs no search at all.

use std::ops::Bound::{Excluded, Unbounded};

use rustc_hash::FxHashSet;

use super::prover::{Claim, Prover};
use super::range::Range;
use super::scene::Scene;
use super::stage::Stage;
use super::{Place, peeled, place};
use crate::base::number::Number;
use crate::base::value::Value;
use crate::compile::expr::{ExprId, ExprKind, Fact, Op};
use crate::compile::ruleset::{Action, EffectKind, Rule};
use crate::compile::stats::Domain;
use crate::compile::table::TableId;
use crate::compile::types::Type;
use crate::syntax::ast::{Members, Operator};

pub struct Suspect {
    /// The formula that the evaluator would blame, then any others that take part.
    pub formulas: Vec<ExprId>,
    /// Where to start looking.
    pub scene: Scene,
}

/// The formula to blame, and the claim under which it goes wrong.
type Hazard = (ExprId, Claim);

pub struct Inspector<'p, 'a> {
    prover: &'p mut Prover<'a>,
    /// By formula, the hazards of its own operation.
    hazards: Vec<Vec<Hazard>>,
    /// By formula, whether any part of it has a hazard.
    risky: Vec<bool>,
}

/// A walk through one action, which knows what must hold to come to each formula.
struct Walk<'w, 'p, 'a> {
    inspector: &'w mut Inspector<'p, 'a>,
    stage: &'w Stage<'a>,
    action: &'a Action,
    guards: Vec<Claim>,
    listed: FxHashSet<Place>,
    suspects: Vec<Suspect>,
}

fn negative() -> Range {
    Range::bounded(Unbounded, Excluded(Number::ZERO))
}

impl<'p, 'a> Inspector<'p, 'a> {
    pub fn new(prover: &'p mut Prover<'a>) -> Self {
        let exprs = &prover.ruleset.exprs;
        let mut this = Self { prover, hazards: Vec::new(), risky: Vec::new() };
        for (id, expr) in exprs.iter().enumerate() {
            let mut hazards = this.hazards_of(id);
            hazards.retain(|&(_, (term, range))| this.prover.widest(term).meets(range));
            this.risky.push(!hazards.is_empty() || expr.args.iter().any(|&arg| this.risky[arg]));
            this.hazards.push(hazards);
        }
        this
    }

    pub fn suspects(&mut self, stage: &Stage<'a>, action: &'a Action) -> Vec<Suspect> {
        let (guards, listed, suspects) = Default::default();
        let mut walk = Walk { inspector: self, stage, action, guards, listed, suspects };
        walk.action();
        walk.suspects
    }

    /// The hazard that a formula is not in `fit`.
    fn unless(&mut self, expr: ExprId, fit: Range) -> Hazard {
        let (term, ty) = (self.prover.term(expr), &self.prover.ruleset.exprs[expr].ty);
        let sorts = [
            (ty.can_be(&Type::NONE), Range::NONE),
            (ty.can_be(&Type::TRUTH), Range::TRUTH),
            (ty.can_be(&Type::NUMBER), Range::NUMBERS),
            (ty.can_be_word(), Range::WORDS),
        ];
        let typed =
            sorts.iter().filter(|sort| sort.0).fold(Range::NOTHING, |all, sort| all.or(sort.1));
        (expr, (term, self.prover.widest(term).and(typed).without(fit)))
    }

    fn hazards_of(&mut self, id: ExprId) -> Vec<Hazard> {
        let ruleset = self.prover.ruleset;
        let args = &ruleset.exprs[id].args[..];
        let mut each =
            |args: &[ExprId], fit| args.iter().map(|&arg| self.unless(arg, fit)).collect();
        match ruleset.exprs[id].kind {
            ExprKind::Apply(Op::Binary(Operator::Is | Operator::IsNot) | Op::Part) => Vec::new(),
            ExprKind::Apply(Op::Not | Op::Binary(Operator::And | Operator::Or)) => {
                each(args, Range::TRUTH)
            }
            ExprKind::Apply(Op::If) => each(&args[..1], Range::TRUTH),
            ExprKind::Fact(Fact::Any | Fact::All, _) => each(&args[..2], Range::TRUTH),
            ExprKind::Fact(..) => each(&args[1..2], Range::NUMBERS),
            ExprKind::Apply(Op::Lookup(table)) => args
                .iter()
                .enumerate()
                .map(|(axis, &key)| self.off_table(key, table, axis))
                .collect(),
            ExprKind::Apply(Op::Binary(Operator::Divide)) => {
                let mut hazards: Vec<Hazard> = each(args, Range::NUMBERS);
                let zero = self.prover.words.range(Value::whole(0));
                hazards.push((args[1], (self.prover.term(args[1]), zero)));
                hazards
            }
            ExprKind::Apply(_) | ExprKind::Budget(_) => each(args, Range::NUMBERS),
            ExprKind::Dice(..) => {
                let mut hazards: Vec<Hazard> = each(args, Range::NUMBERS);
                for (&arg, least) in args.iter().zip([0, 1, 0]) {
                    let fit = Range::between(Some(Number::whole(least)), None, true);
                    hazards.push((
                        id,
                        self.unless(arg, fit.or(Range::ANYTHING.without(Range::NUMBERS))).1,
                    ));
                }
                hazards
            }
            ExprKind::Choice(variable) if args.len() == 3 => {
                let [default, least, most] = [0, 1, 2].map(|at| self.prover.term(args[at]));
                let outside = [(Operator::Less, least), (Operator::More, most)]
                    .map(|(operator, end)| self.prover.compare(default, operator, end));
                let fit = Range::between(None, None, ruleset.variables[variable].whole);
                let claims = outside.into_iter().flatten().map(|test| (test, Range::YES));
                claims.chain([self.unless(args[0], fit).1]).map(|claim| (id, claim)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn off_table(&mut self, key: ExprId, table: TableId, axis: usize) -> Hazard {
        let term = self.prover.term(key);
        let mut left = self.prover.widest(term);
        let lines = self.prover.lines(table, axis, left);
        let keys = &self.prover.ruleset.tables[table].axes[axis].keys;
        if !self.prover.spend(lines.len()) {
            return (key, (term, Range::NOTHING));
        }
        // Headings are taken off both ends, since a hole in the middle cannot be.
        for heading in lines.iter().chain(lines.iter().rev()).map(|&at| &keys[at]) {
            for &(low, high) in &heading.ranges {
                left = left.without(Range::bounded(low, high));
            }
            let words = heading.names.iter().map(|&name| Value::Word(name));
            let others = [Value::None, Value::YES, Value::NO].into_iter();
            left = left.without(
                self.prover.words.all(words.chain(others.filter(|&value| heading.matches(value)))),
            );
        }
        (key, (term, left))
    }
}

impl Walk<'_, '_, '_> {
    fn action(&mut self) {
        let action = self.action;
        for requirement in &action.requirements {
            self.visit(requirement.condition);
            self.guard(requirement.condition, true);
        }
        let permitted = self.guards.len();
        self.expect(action.targets, Range::TRUTH);
        self.guard(action.targets, true);
        for &(key, _) in &action.order {
            self.expect(key, Range::NUMBERS.or(Range::TRUTH));
        }
        for rule in &action.rules {
            self.line(rule, &mut Vec::new());
            self.guard(rule.when, false);
        }
        self.guards.truncate(permitted);
        let mut spent = Vec::new();
        for line in &action.afterwards {
            self.line(line, &mut spent);
        }
    }

    fn guard(&mut self, condition: ExprId, truth: bool) {
        self.guards.push(self.inspector.prover.claim(condition, truth));
    }

    /// `spent` is each account and amount that may have been spent before.
    fn line(&mut self, rule: &Rule, spent: &mut Vec<(usize, usize)>) {
        let ruleset = self.stage.ruleset;
        if !self.inspector.prover.spend(ruleset.outcomes.len()) {
            return;
        }
        self.expect(rule.when, Range::TRUTH);
        self.guard(rule.when, true);
        let names = || ruleset.outcomes.iter().map(|outcome| Value::Word(outcome.name));
        let outcomes = self.inspector.prover.words.all(names());
        self.expect(rule.outcome, outcomes);
        for effect in &rule.effects {
            let fit = match (effect.kind, effect.accounts.first().map(|&at| ruleset.exprs[at].kind))
            {
                (EffectKind::Set, Some(ExprKind::Stat(stat))) => {
                    let none =
                        if ruleset.stats[stat].optional { Range::NONE } else { Range::NOTHING };
                    self.inspector.prover.words.domain(&ruleset.stats[stat].domain).or(none)
                }
                (EffectKind::Set, _) => Range::ANYTHING,
                (_, Some(ExprKind::Stat(stat))) => {
                    let whole =
                        matches!(ruleset.stats[stat].domain, Domain::Numbers { whole: true, .. });
                    Range::between(Some(Number::ZERO), None, whole)
                }
                _ => Range::NUMBERS.without(negative()),
            };
            self.expect(effect.amount, fit);
            for &account in &effect.accounts {
                let spends = matches!(effect.kind, EffectKind::Spend | EffectKind::SpendUpTo);
                self.expect(account, if spends { Range::NUMBERS } else { Range::ANYTHING });
            }
            if effect.kind != EffectKind::Set {
                self.overspend(effect.amount, &effect.accounts, effect.kind, spent);
            }
        }
        let given = self.inspector.prover.term(rule.outcome);
        for (name, lasting) in names().zip(&self.action.lasting) {
            if self.inspector.prover.words.range(name).meets(self.inspector.prover.widest(given)) {
                lasting.rounds.into_iter().for_each(|rounds| self.expect(rounds, Range::NUMBERS));
                lasting.memories.iter().for_each(|&memory| self.visit(memory));
            }
        }
        self.guards.pop();
    }

    fn overspend(
        &mut self,
        amount: ExprId,
        accounts: &[ExprId],
        kind: EffectKind,
        spent: &mut Vec<(usize, usize)>,
    ) {
        let prover = &mut *self.inspector.prover;
        let held: Vec<_> = accounts.iter().map(|&account| prover.term(account)).collect();
        let owed = prover.term(amount);
        spent.extend(held.first().map(|&account| (account, owed)));
        if kind != EffectKind::Spend || !prover.spend(spent.len()) {
            return;
        }
        let all_owed =
            spent.iter().filter(|earlier| held.contains(&earlier.0)).map(|earlier| earlier.1);
        let [owed, held] = [all_owed.collect(), held.clone()].map(|terms: Vec<_>| {
            prover.sum(&terms.into_iter().map(|term| (term, Number::ONE)).collect::<Vec<_>>())
        });
        let short =
            owed.zip(held).and_then(|(owed, held)| prover.compare(owed, Operator::More, held));
        if let Some(short) = short {
            self.suspect((amount, (short, Range::YES)), accounts);
        }
    }

    fn expect(&mut self, expr: ExprId, fit: Range) {
        self.visit(expr);
        let hazard = self.inspector.unless(expr, fit);
        self.suspect(hazard, &[]);
    }

    fn visit(&mut self, id: ExprId) {
        if !self.inspector.risky[id] || !self.inspector.prover.spend(1) {
            return;
        }
        let expr = &self.stage.ruleset.exprs[id];
        let outside = match expr.kind {
            ExprKind::Call(_) => return self.visit(expr.args[0]),
            ExprKind::Fact(_, members) => {
                expr.args[2..].iter().for_each(|&captured| self.visit(captured));
                // Inside, `undead` is another creature.
                let prover = &mut *self.inspector.prover;
                let inside = if members == Members::Undead {
                    Vec::new()
                } else {
                    prover.targeted(self.action)
                };
                Some(std::mem::replace(&mut self.guards, inside))
            }
            _ => None,
        };
        let mark = self.guards.len();
        let parts = if outside.is_some() { &expr.args[..2] } else { &expr.args[..] };
        for (index, &part) in parts.iter().enumerate() {
            match (expr.kind, index) {
                (ExprKind::Apply(Op::If | Op::Binary(Operator::And)) | ExprKind::Fact(..), 1) => {
                    self.guard(parts[0], true);
                }
                (ExprKind::Apply(Op::If), 2) | (ExprKind::Apply(Op::Binary(Operator::Or)), 1) => {
                    self.guard(parts[0], false);
                }
                _ => {}
            }
            self.visit(part);
            for at in 0..self.inspector.hazards[id].len() {
                let hazard = self.inspector.hazards[id][at];
                if hazard.0 == part || (hazard.0 == id && index + 1 == parts.len()) {
                    self.suspect(hazard, &[]);
                }
            }
            self.guards.truncate(mark);
        }
        if let Some(outside) = outside {
            self.guards = outside;
        }
    }

    fn suspect(&mut self, (blamed, claim): Hazard, others: &[ExprId]) {
        let site = place(&self.stage.ruleset.exprs[blamed].span);
        if claim.1.is_empty() || self.listed.contains(&site) || self.has_a_member(blamed, claim) {
            return;
        }
        let prover = &mut *self.inspector.prover;
        self.guards.push(claim);
        if !prover.never(&self.guards) && prover.spend(self.stage.dials.len()) {
            self.listed.insert(site);
            let formulas = [&[blamed], others].concat();
            self.suspects
                .push(Suspect { formulas, scene: self.stage.scene_for(prover, &self.guards) });
        }
        self.guards.pop();
    }

    /// Whether the claim is that `highest` or `lowest` finds no target, while one is being tried.
    fn has_a_member(&mut self, expr: ExprId, claim: Claim) -> bool {
        let ruleset = self.stage.ruleset;
        let fact = &ruleset.exprs[peeled(ruleset, expr)];
        matches!(fact.kind, ExprKind::Fact(_, Members::Undead | Members::Targets))
            && ruleset.exprs[fact.args[0]].kind == ExprKind::Constant(Value::YES)
            && claim.1 == Range::NONE
            && self.guards.contains(&self.inspector.prover.claim(self.action.targets, true))
    }
}
