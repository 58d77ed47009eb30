//! Decides one creature: the first rule that matches, and its effects.

use smallvec::SmallVec;

use super::evaluator::{exact, fault, number, of_nobody};
use super::program::{Member, OUTCOME, State};
use super::{Ending, Evaluated, Evaluator, FaultKind, Program, SlotId, Term};
use crate::base::{Number, Value};
use crate::compile::{Effect, EffectKind, ExprId, ExprKind, Fact, OutcomeId, Rule, StatId};
use crate::state::{self, Condition};

/// A creature's rules after folding. Creatures with equal ones are alike to every driver.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct FoldedRules {
    /// Without those that cannot match.
    pub rules: Vec<FoldedRule>,
    /// What it adds to each running fact about `earlier`.
    pub tallies: Vec<Contribution>,
    /// For the outcomes that it may get. Odds leave out the terms that cannot fail.
    pub lasting: Vec<FoldedLasting>,
}

/// How long an outcome lasts, and what it remembers.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct FoldedLasting {
    pub outcome: OutcomeId,
    /// The formula for its rounds, and what is left of that.
    pub rounds: Option<(ExprId, Term)>,
    pub memories: Vec<Term>,
}

/// A rule or an `afterwards` line after folding.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct FoldedRule {
    /// Its place among the action's rules or `afterwards` lines.
    pub index: usize,
    pub when: Term,
    pub outcomes: SmallVec<[Term; 1]>,
    /// For each effect, its amount and then its accounts.
    pub effects: SmallVec<[Term; 2]>,
}

/// What a creature adds to a running fact about `earlier`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Contribution {
    pub slot: SlotId,
    pub expr: ExprId,
    pub fact: Fact,
    pub member: Member,
}

/// What a rule does, before any of it is done.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decision {
    pub rule: usize,
    pub ending: Ending,
    pub sheds: Vec<OutcomeId>,
    pub damage: Number,
    pub changes: Adjustments,
    /// The marks that its lasting outcomes leave. They do not yet say who caused them.
    pub conditions: Vec<Condition>,
}

type Adjustments = SmallVec<[Adjustment; 2]>;

/// A new value for a budget, a running fact or a stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Adjustment {
    pub account: Account,
    pub before: Value,
    pub after: Value,
}

/// What an effect can change.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Account {
    Slot(SlotId),
    /// Of the creature being decided, or in an `afterwards` line of the caster.
    Stat(StatId),
}

impl FoldedRules {
    /// Every term in it.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let rules = self.rules.iter().flat_map(|rule| {
            [rule.when].into_iter().chain(rule.outcomes.iter().chain(&rule.effects).copied())
        });
        let tallies = self.tallies.iter().flat_map(|tally| tally.member.terms());
        rules.chain(tallies).chain(self.lasting.iter().flat_map(FoldedLasting::terms))
    }
}

impl FoldedLasting {
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.rounds.map(|(_, rounds)| rounds).into_iter().chain(self.memories.iter().copied())
    }
}

impl FoldedRule {
    /// Each effect of `rule`, with its folded amount and accounts.
    #[inline]
    pub fn effects<'r>(
        &'r self,
        rule: &'r Rule,
    ) -> impl Iterator<Item = (&'r Effect, Term, &'r [Term])> {
        let mut terms = &self.effects[..];
        rule.effects.iter().map_while(move |effect| {
            let (amount, accounts) = terms.split_off(..=effect.accounts.len())?.split_first()?;
            Some((effect, *amount, accounts))
        })
    }
}

impl Evaluator<'_> {
    /// Decides a creature. Nothing is spent yet, so after a stop the driver simply calls it again.
    pub fn decide(&mut self, kind: &FoldedRules, rules: &[Rule]) -> Evaluated<Decision> {
        for folded in &kind.rules {
            if !self.truth(folded.when, rules[folded.index].when)? {
                continue;
            }
            let mut decision = self.carry_out(folded, &rules[folded.index], Adjustments::new())?;
            // One who is passed over is not among the `earlier` targets.
            if rules[folded.index].is_implied {
                return Ok(decision);
            }
            self.ending = decision.ending;
            for &Contribution { slot, expr, fact, member } in &kind.tallies {
                let before = self.state[slot].unwrap_or(of_nobody(fact));
                let after = self.gather(fact, expr, before, member, Number::ONE)?;
                if after != before {
                    let account = Account::Slot(slot);
                    decision.changes.push(Adjustment { account, before, after });
                }
            }
            self.marks(kind, &mut decision)?;
            return Ok(decision);
        }
        unreachable!("the last rule of every kind is `otherwise`, or another that always matches")
    }

    /// Every `afterwards` line that matches. Each one's changes follow those of the lines before.
    pub fn afterwards(&mut self, kind: &FoldedRules, lines: &[Rule]) -> Evaluated<Vec<Decision>> {
        let mut decisions: Vec<Decision> = Vec::new();
        for folded in &kind.rules {
            if self.truth(folded.when, lines[folded.index].when)? {
                let earlier: Adjustments =
                    decisions.iter().flat_map(|decision| decision.changes.clone()).collect();
                let mut decision = self.carry_out(folded, &lines[folded.index], earlier.clone())?;
                decision.changes.drain(..earlier.len());
                decisions.push(decision);
            }
        }
        for decision in &mut decisions {
            self.marks(kind, decision)?;
        }
        Ok(decisions)
    }

    fn marks(&mut self, kind: &FoldedRules, decision: &mut Decision) -> Evaluated<()> {
        for outcome in decision.ending.outcomes() {
            decision.conditions.extend(self.mark(kind, outcome)?);
        }
        Ok(())
    }

    /// The condition that an outcome leaves, unless it lasts no time and nothing follows it.
    fn mark(&mut self, kind: &FoldedRules, outcome: OutcomeId) -> Evaluated<Option<Condition>> {
        let Some(lasts) = self.program.ruleset.outcomes[outcome].lasts else { return Ok(None) };
        let mut rounds = None;
        let mut memories = Vec::new();
        if let Some(lasting) = kind.lasting.iter().find(|lasting| lasting.outcome == outcome) {
            if let Some((expr, term)) = lasting.rounds {
                rounds = Some(self.number(term, expr)?.ceil());
            }
            for &memory in &lasting.memories {
                memories.push(Some(self.eval(memory)?));
            }
        }
        let has_a_follower = self.program.ruleset.outcomes[outcome].then.is_some();
        if rounds.is_some_and(|rounds| rounds <= 0) && !has_a_follower {
            return Ok(None);
        }
        let time_left = state::rounds_at_first(lasts, rounds.map(|rounds| rounds.max(0)));
        Ok(Some(Condition { outcome, time_left, by: None, memories }))
    }

    fn carry_out(
        &mut self,
        folded: &FoldedRule,
        rule: &Rule,
        changes: Adjustments,
    ) -> Evaluated<Decision> {
        let ruleset = self.program.ruleset;
        let mut ending = Ending::UNAFFECTED;
        for (&term, &expr) in folded.outcomes.iter().zip(&rule.outcomes) {
            let named = self.eval(term)?;
            let outcome = if let Value::Word(word) = named { ruleset.outcome(word) } else { None };
            let Some(outcome) = outcome else { return fault(expr, FaultKind::NotAnOutcome(named)) };
            ending.add(outcome, rule.may_succeed && ruleset.outcomes[outcome].is_success);
        }
        let mut decision = Decision {
            rule: folded.index,
            ending,
            sheds: rule.sheds.clone(),
            damage: Number::ZERO,
            changes,
            conditions: Vec::new(),
        };
        for (effect, amount, accounts) in folded.effects(rule) {
            self.effect(effect, amount, accounts, &mut decision)?;
        }
        Ok(decision)
    }

    fn effect(
        &mut self,
        effect: &Effect,
        amount: Term,
        accounts: &[Term],
        decision: &mut Decision,
    ) -> Evaluated<()> {
        let amount = self.eval(amount)?;
        if effect.kind == EffectKind::Set {
            let account = self.account(effect.accounts[0], accounts[0]);
            let before = self.balance(account, accounts[0], decision)?;
            return self.change(effect, Adjustment { account, before, after: amount }, decision);
        }
        let amount = number(amount, effect.amount)?;
        if amount < Number::ZERO {
            return fault(effect.amount, FaultKind::Negative(amount));
        }
        if effect.kind == EffectKind::Add {
            let account = self.account(effect.accounts[0], accounts[0]);
            let before = self.balance(account, accounts[0], decision)?;
            let mut sum = checked(number(before, effect.accounts[0])?.plus(amount), effect)?;
            if let Account::Stat(stat) = account {
                sum = self.program.ruleset.stats[stat].capped(sum);
            }
            let after = Value::Number(sum);
            return self.change(effect, Adjustment { account, before, after }, decision);
        }
        if effect.kind != EffectKind::Deal {
            return self.spend(effect, amount, accounts, decision);
        }
        decision.damage = checked(decision.damage.plus(amount), effect)?;
        if let Some((&expr, &term)) = effect.accounts.first().zip(accounts.first())
            && amount > Number::ZERO
        {
            let account = self.account(expr, term);
            let before = self.balance(account, term, decision)?;
            if let (Account::Stat(stat), false) = (account, before == Value::None) {
                let stat = &self.program.ruleset.stats[stat];
                let left = stat.after_damage(number(before, expr)?, amount);
                let after = exact(left, effect.amount)?;
                self.change(effect, Adjustment { account, before, after }, decision)?;
            }
        }
        Ok(())
    }

    /// Takes `amount` from each account in turn, as far as that one goes.
    fn spend(
        &mut self,
        effect: &Effect,
        amount: Number,
        accounts: &[Term],
        decision: &mut Decision,
    ) -> Evaluated<()> {
        let mut owed = amount;
        for (&expr, &term) in effect.accounts.iter().zip(accounts) {
            if owed == Number::ZERO {
                break;
            }
            let account = self.account(expr, term);
            let before = self.balance(account, term, decision)?;
            let held = number(before, expr)?;
            let paid = owed.min(held.max(Number::ZERO));
            let after = exact(held.minus(paid), effect.amount)?;
            owed = checked(owed.minus(paid), effect)?;
            self.change(effect, Adjustment { account, before, after }, decision)?;
        }
        if effect.kind == EffectKind::Spend && owed > Number::ZERO {
            let left = amount.minus(owed).unwrap_or(Number::ZERO);
            let account = effect.accounts[0];
            return fault(effect.amount, FaultKind::Overspend { amount, left, account });
        }
        Ok(())
    }

    fn account(&self, expr: ExprId, term: Term) -> Account {
        match self.program.ruleset.exprs[expr].kind {
            ExprKind::Stat(stat) => Account::Stat(stat),
            // A budget folds to the node that reads its slot, unless the attempt is at fault.
            _ => Account::Slot(self.program.slot_of(term).unwrap_or(OUTCOME)),
        }
    }

    /// What an account holds, after the changes decided so far.
    fn balance(&mut self, account: Account, term: Term, decision: &Decision) -> Evaluated<Value> {
        let changed = decision.changes.iter().rfind(|change| change.account == account);
        changed.map_or_else(|| self.eval(term), |change| Ok(change.after))
    }

    fn change(
        &self,
        effect: &Effect,
        change: Adjustment,
        decision: &mut Decision,
    ) -> Evaluated<()> {
        if let Account::Stat(stat) = change.account {
            let stat = &self.program.ruleset.stats[stat];
            if !stat.allows(change.after) {
                return fault(effect.amount, FaultKind::of_stat(stat, change.after));
            }
            if let Some(downfall) = stat.falls_to.filter(|_| stat.has_run_out(change.after)) {
                decision.ending = Ending::UNAFFECTED;
                decision.ending.add(downfall, self.program.ruleset.outcomes[downfall].is_success);
            }
        }
        if change.before != change.after {
            decision.changes.push(change);
        }
        Ok(())
    }
}

fn checked(result: Option<Number>, effect: &Effect) -> Evaluated<Number> {
    result.map_or_else(|| fault(effect.amount, FaultKind::Overflow), Ok)
}

impl Decision {
    /// Each new value of a budget or a running fact.
    pub fn slots(&self) -> impl Iterator<Item = (SlotId, Value)> {
        self.changes.iter().filter_map(|change| match change.account {
            Account::Slot(slot) => Some((slot, change.after)),
            Account::Stat(_) => None,
        })
    }

    /// Makes the changes to budgets and facts, and forgets the creature's own rolls.
    pub fn commit(&self, program: &Program, state: &mut State) {
        for (slot, value) in self.slots() {
            state[slot] = Some(value);
        }
        for &slot in &program.own {
            state[slot] = None;
        }
    }
}
