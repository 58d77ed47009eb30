//! Compiles the effects of a rule or an `afterwards` line.
//!
//! Only `afterwards` lines change the caster. So what a rule does to the caster is a *toll*: it is
//! spent from a budget that the compiler adds, and a line that it also adds settles up at the end.

use indexmap::IndexMap;

use super::compiler::Compiler;
use super::errors::misplaced;
use super::formula::Bindings;
use super::placement::Placement;
use super::{
    DefinitionId, Effect, EffectKind, ExprId, ExprKind, Op, OutcomeId, Owner, Reads, Rule, Scope,
    StatId, Type, Variable, VariableId,
};
use crate::base::{Code, Diagnostic, Span, Value, Word};
use crate::syntax::ast::{self, DefinitionKind, Formula, Operator};

/// More than any attempt deals or adds.
const ENDLESS: i64 = 1_000_000_000;

/// Something that rules do to the caster.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Toll {
    Damage,
    Spending(StatId),
    Adding(StatId),
    Becoming(OutcomeId),
    Shedding(OutcomeId),
}

/// The budget of each of an action's tolls.
pub type Tolls = IndexMap<Toll, ExprId>;

impl<'a> Compiler<'a> {
    /// Adds an effect to a rule, which concerns the undead, or to an `afterwards` line, which
    /// concerns the caster.
    pub fn effect(&mut self, effect: &'a ast::Effect, owner: Owner, line: &mut Rule) {
        let span = &effect.span;
        let place = if owner == Owner::Undead { Placement::Rule } else { Placement::Afterwards };
        let (kind, amount, accounts) = match (&effect.kind, owner) {
            (ast::EffectKind::Spend { amount, up_to, from }, _) => {
                let kind = if *up_to { EffectKind::SpendUpTo } else { EffectKind::Spend };
                let accounts = from.iter().map(|it| self.account(it, owner, kind)).collect();
                (kind, self.placed(vec![amount], &Type::NUMBER, place), accounts)
            }
            (ast::EffectKind::Add { amount, stat }, _) => {
                let account = self.account(stat, owner, EffectKind::Add);
                let is_toll = matches!(self.out.exprs[account].kind, ExprKind::Budget(_));
                let kind = if is_toll { EffectKind::SpendUpTo } else { EffectKind::Add };
                (kind, self.placed(vec![amount], &Type::NUMBER, place), vec![account])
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
            (ast::EffectKind::Deal(amount, to), _) => {
                let amount = self.placed(vec![amount], &Type::NUMBER, place);
                match (*to, owner) {
                    (Owner::Caster, Owner::Undead) => {
                        (EffectKind::SpendUpTo, amount, vec![self.toll(Toll::Damage, span)])
                    }
                    (Owner::Undead, Owner::Caster) => {
                        let help = "end it with `to caster`, or move it to a `rule`";
                        return self.report(wrong_owner(span, owner).help(help));
                    }
                    _ => (EffectKind::Deal, amount, self.health(owner, span)),
                }
            }
            (ast::EffectKind::NoSuccess, Owner::Undead) => return line.may_succeed = false,
            (ast::EffectKind::Becomes(name) | ast::EffectKind::Sheds(Owner::Caster, name), _)
            | (ast::EffectKind::Sheds(Owner::Undead, name), Owner::Undead) => {
                let Some(outcome) = self.lasting_outcome(name) else { return };
                let toll = match effect.kind {
                    ast::EffectKind::Sheds(whose, _) if whose == owner => {
                        return line.sheds.push(outcome);
                    }
                    ast::EffectKind::Sheds(..) => Toll::Shedding(outcome),
                    _ if owner == Owner::Caster => return self.becomes(outcome, line),
                    _ => Toll::Becoming(outcome),
                };
                let once = self.constant(span, Value::whole(1));
                (EffectKind::SpendUpTo, once, vec![self.toll(toll, span)])
            }
            _ => return self.report(wrong_owner(span, owner)),
        };
        line.effects.push(Effect { kind, amount, accounts });
    }

    /// The stat that takes a creature's damage, if there is one.
    fn health(&mut self, owner: Owner, span: &Span) -> Vec<ExprId> {
        let stat = self.out.health(owner).map(|health| health.stat);
        Vec::from_iter(stat.map(|stat| self.read_stat(stat, span)))
    }

    fn becomes(&mut self, outcome: OutcomeId, line: &mut Rule) {
        let lasting = self.lasting(outcome);
        let tie = self.out.outcomes[outcome].tie;
        lasting.formulas().chain(tie).all(|it| self.check_place(it, Placement::Afterwards));
        let name = Value::Word(self.out.outcomes[outcome].name);
        line.outcomes.push(self.constant(&line.span, name));
    }

    /// The budget or stat that an effect changes.
    fn account(&mut self, formula: &'a Formula, owner: Owner, effect: EffectKind) -> ExprId {
        let span = &formula.span;
        let expr = self.formula(formula, &mut Bindings::default());
        if self.ty(expr).is_unknown() {
            return expr;
        }
        if effect != EffectKind::Set {
            self.expect(expr, &Type::NUMBER);
        }
        let is_budget = |id: DefinitionId| self.out.definitions[id].kind == DefinitionKind::Budget;
        match self.out.exprs[expr].kind {
            ExprKind::Stat(stat) if self.out.stats[stat].owner == owner => expr,
            ExprKind::Stat(stat) if owner == Owner::Undead && effect != EffectKind::Set => {
                let toll = if effect == EffectKind::Add { Toll::Adding } else { Toll::Spending };
                self.toll(toll(stat), span)
            }
            _ if effect == EffectKind::Add => {
                let help = "add to a stat, such as `caster.stress`; a budget can only be spent";
                self.fail(span, misplaced(span, "only a stat can be added to", help))
            }
            ExprKind::Named(id) if is_budget(id) && owner == Owner::Undead => expr,
            ExprKind::Named(id) if is_budget(id) => self.fail(span, wrong_owner(span, owner)),
            ExprKind::Stat(_) => self.fail(span, wrong_owner(span, owner)),
            _ => {
                let text = span.text();
                let message = format!("`{text}` is not a budget or a stat, so it cannot change");
                let problem = Diagnostic::error(Code::NotABudget, message)
                    .at(span, "cannot be spent")
                    .help(format!("declare it with `budget {text} = ... once`"));
                self.fail(span, problem)
            }
        }
    }

    /// The budget from which rules spend a toll.
    fn toll(&mut self, toll: Toll, span: &Span) -> ExprId {
        if let Some(&budget) = self.tolls.get(&toll) {
            return budget;
        }
        let start = match toll {
            Toll::Damage | Toll::Adding(_) => self.constant(span, Value::whole(ENDLESS)),
            Toll::Spending(stat) => self.read_stat(stat, span),
            Toll::Becoming(_) | Toll::Shedding(_) => self.constant(span, Value::whole(1)),
        };
        let budget = Variable::new(Word::exact("toll"), DefinitionKind::Budget, span, Scope::Once);
        let id = VariableId::push(&mut self.out.variables, Variable { is_implied: true, ..budget });
        let budget = self.push(span, ExprKind::Budget(id), &[start], Type::NUMBER);
        self.tolls.insert(toll, budget);
        self.reading(budget, Reads::BUDGET)
    }

    /// The `afterwards` lines that settle the tolls of the action in hand.
    pub fn settle_tolls(&mut self) -> Vec<Rule> {
        let mut lines = Vec::new();
        for (toll, budget) in std::mem::take(&mut self.tolls) {
            let span = self.out.exprs[budget].span.clone();
            let start = self.out.exprs[budget].body();
            let when = self.derived(Op::Binary(Operator::Less), &[budget, start]);
            let amount = self.derived(Op::Binary(Operator::Subtract), &[start, budget]);
            let mut line = Rule::implied(Word::exact("toll"), &span, when);
            let mut effect = |kind, accounts| line.effects.push(Effect { kind, amount, accounts });
            match toll {
                Toll::Damage => effect(EffectKind::Deal, self.health(Owner::Caster, &span)),
                Toll::Spending(_) => effect(EffectKind::Spend, vec![start]),
                Toll::Adding(stat) => effect(EffectKind::Add, vec![self.read_stat(stat, &span)]),
                Toll::Becoming(outcome) => self.becomes(outcome, &mut line),
                Toll::Shedding(outcome) => line.sheds.push(outcome),
            }
            lines.push(line);
        }
        lines
    }
}

fn wrong_owner(span: &Span, owner: Owner) -> Diagnostic {
    if owner == Owner::Caster {
        let message = "an `afterwards` line can change only the caster";
        return misplaced(span, message, "move this to a `rule`");
    }
    let help = "move this to a line such as `afterwards cost: ...`; a rule can `spend` from \
        or `add` to the caster's stats, `deal 3 damage to caster`, and say `caster becomes shaken`";
    misplaced(span, "a rule cannot set the caster's stats", help)
}
