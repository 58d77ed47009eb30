//! Decides one creature: the first rule that matches, and its effects.

use smallvec::SmallVec;

use super::eval::{Evaluated, Evaluator, exact, fault, number, of_nobody};
use super::fault::FaultKind;
use super::program::{OUTCOME, Program, SlotId, State, Term};
use crate::base::number::Number;
use crate::base::value::Value;
use crate::compile::expr::{ExprId, Fact};
use crate::compile::ruleset::{Effect, EffectKind, OutcomeId, Rule};
use crate::compile::stats::StatId;

/// A creature's rules after folding. Creatures with equal ones are alike to every driver.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct FoldedRules {
    /// Without those that cannot match.
    pub rules: Vec<FoldedRule>,
    /// What it adds to each running fact about `earlier`.
    pub tallies: Vec<Tally>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct FoldedRule {
    /// Its place among the action's rules or `afterwards` lines.
    pub index: usize,
    pub when: Term,
    pub outcome: Term,
    /// For each effect, its amount and then its accounts.
    pub effects: SmallVec<[Term; 2]>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Tally {
    pub slot: SlotId,
    pub expr: ExprId,
    pub fact: Fact,
    /// The `where` condition and the value.
    pub member: [Term; 2],
}

/// What a rule does, before any of it is done.
#[derive(Clone, Debug)]
pub struct Decision {
    pub rule: usize,
    pub outcome: OutcomeId,
    pub damage: Number,
    pub changes: Changes,
}

pub type Changes = SmallVec<[Change; 2]>;

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub account: Account,
    pub before: Value,
    pub after: Value,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Account {
    Slot(SlotId),
    /// Of the creature being decided, or in an `afterwards` line of the caster.
    Stat(StatId),
}

impl FoldedRules {
    /// Every term in it.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let rules = self.rules.iter().flat_map(|rule| {
            [rule.when, rule.outcome].into_iter().chain(rule.effects.iter().copied())
        });
        rules.chain(self.tallies.iter().flat_map(|tally| tally.member))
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
            let mut decision = self.carry_out(folded, &rules[folded.index], Changes::new())?;
            if !kind.tallies.is_empty() {
                self.state[OUTCOME] =
                    Some(Value::Word(self.program.ruleset.outcomes[decision.outcome].name));
            }
            for &Tally { slot, expr, fact, member } in &kind.tallies {
                let before = self.state[slot].unwrap_or(of_nobody(fact));
                let after = self.gather(fact, expr, before, member, Number::ONE)?;
                decision.changes.extend((after != before).then_some(Change {
                    account: Account::Slot(slot),
                    before,
                    after,
                }));
            }
            return Ok(decision);
        }
        unreachable!("the last rule of every kind is `otherwise`, or another that always matches")
    }

    /// Every `afterwards` line that matches. Each one's changes follow those of the lines before.
    pub fn afterwards(&mut self, kind: &FoldedRules, lines: &[Rule]) -> Evaluated<Vec<Decision>> {
        let mut decisions: Vec<Decision> = Vec::new();
        for folded in &kind.rules {
            if self.truth(folded.when, lines[folded.index].when)? {
                let earlier: Changes =
                    decisions.iter().flat_map(|decision| decision.changes.clone()).collect();
                let mut decision = self.carry_out(folded, &lines[folded.index], earlier.clone())?;
                decision.changes.drain(..earlier.len());
                decisions.push(decision);
            }
        }
        Ok(decisions)
    }

    fn carry_out(
        &mut self,
        folded: &FoldedRule,
        rule: &Rule,
        changes: Changes,
    ) -> Evaluated<Decision> {
        let named = self.eval(folded.outcome)?;
        let outcome =
            if let Value::Word(word) = named { self.program.ruleset.outcome(word) } else { None };
        let Some(outcome) = outcome else {
            return fault(rule.outcome, FaultKind::NotAnOutcome(named));
        };
        let mut decision = Decision { rule: folded.index, outcome, damage: Number::ZERO, changes };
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
            return self.change(effect, Change { account, before, after: amount }, decision);
        }
        let amount = number(amount, effect.amount)?;
        if amount < Number::ZERO {
            return fault(effect.amount, FaultKind::Negative(amount));
        }
        let mut owed = amount;
        for (&expr, &term) in effect.accounts.iter().zip(accounts) {
            if owed == Number::ZERO {
                break;
            }
            let account = self.account(expr, term);
            let before = self.balance(account, term, decision)?;
            if effect.kind == EffectKind::Deal && before == Value::None {
                break;
            }
            let held = number(before, expr)?;
            let paid = owed.min(held.max(Number::ZERO));
            let after = exact(held.minus(paid), effect.amount)?;
            owed = number(exact(owed.minus(paid), effect.amount)?, effect.amount)?;
            self.change(effect, Change { account, before, after }, decision)?;
            if let (EffectKind::Deal, Account::Stat(stat), true) =
                (effect.kind, account, paid >= held)
            {
                decision.outcome =
                    self.program.ruleset.stats[stat].falls_to.unwrap_or(decision.outcome);
            }
        }
        if effect.kind == EffectKind::Deal {
            decision.damage =
                number(exact(decision.damage.plus(amount), effect.amount)?, effect.amount)?;
        } else if effect.kind == EffectKind::Spend && owed > Number::ZERO {
            let left = amount.minus(owed).unwrap_or(Number::ZERO);
            return fault(
                effect.amount,
                FaultKind::Overspend { amount, left, account: effect.accounts[0] },
            );
        }
        Ok(())
    }

    fn account(&self, expr: ExprId, term: Term) -> Account {
        match self.program.ruleset.exprs[expr].kind {
            crate::compile::expr::ExprKind::Stat(stat) => Account::Stat(stat),
            // A budget folds to the node that reads its slot, unless the attempt is already at fault.
            _ => Account::Slot(
                term.node()
                    .and_then(|node| self.program.nodes[node].kind.slot())
                    .unwrap_or(OUTCOME),
            ),
        }
    }

    /// What an account holds, after the changes decided so far.
    fn balance(&mut self, account: Account, term: Term, decision: &Decision) -> Evaluated<Value> {
        let changed = decision.changes.iter().rfind(|change| change.account == account);
        changed.map_or_else(|| self.eval(term), |change| Ok(change.after))
    }

    fn change(&self, effect: &Effect, change: Change, decision: &mut Decision) -> Evaluated<()> {
        if let Account::Stat(stat) = change.account {
            let stat = &self.program.ruleset.stats[stat];
            if !stat.allows(change.after) {
                return fault(
                    effect.amount,
                    FaultKind::NotAllowed {
                        name: stat.name,
                        value: change.after,
                        allowed: stat.domain.clone(),
                    },
                );
            }
        }
        decision.changes.extend((change.before != change.after).then_some(change));
        Ok(())
    }
}

impl Decision {
    /// Makes the changes to budgets and facts, and forgets the creature's own rolls.
    pub fn commit(&self, program: &Program, state: &mut State) {
        for change in &self.changes {
            if let Account::Slot(slot) = change.account {
                state[slot] = Some(change.after);
            }
        }
        for &slot in &program.own {
            state[slot] = None;
        }
    }
}
