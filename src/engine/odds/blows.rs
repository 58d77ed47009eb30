//! Finds the amounts of damage that end the same way, so that exact odds need only their mean.
//!
//! Against 13 hit points, `deal 5d8 damage` has two cases and not 36: the creature survives, or it
//! does not. With no hit points to take, it has one.

use crate::base::{Fuel, Number, Value};
use crate::compile::{Effect, EffectKind, ExprKind};
use crate::engine::search::EveryTotal;
use crate::engine::step::FoldedRule;
use crate::engine::{NodeId, Plan, Program, Term};

/// The parts of formulas that may be worked out to find what rolled hit points can come to.
const WORK: u64 = 5_000;

/// The one `deal` of a rule, and the amounts at which it matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blow {
    /// The rule's place among the action's.
    pub rule: usize,
    /// Anything less is survived.
    dangerous: Number,
    /// This much or more leaves nothing.
    fatal: Number,
}

impl Blow {
    /// A rule's blow and the formula of its amount. Hit points that are rolled must be a formula
    /// that `is_rolled_alone`.
    pub fn of(
        plan: &Plan,
        folded: &FoldedRule,
        is_rolled_alone: impl Fn(NodeId) -> bool,
    ) -> Option<(NodeId, Self)> {
        let (rule, ruleset) = (folded.index, plan.ruleset());
        let effects = || folded.effects(&plan.action.rules[rule]);
        let mut deals = effects().filter(|(effect, ..)| effect.kind == EffectKind::Deal);
        let (deal, amount, accounts) = deals.next().filter(|_| deals.next().is_none())?;
        let amount = amount.node()?;
        let harmless = (amount, Self { rule, dangerous: Number::ZERO, fatal: Number::ZERO });
        let Some(&account) = deal.accounts.first() else { return Some(harmless) };
        let health = ruleset.exprs[account].kind;

        // The hit points are as they were, or as the rule has set them before it deals.
        let changes_them =
            |effect: &Effect| effect.accounts.iter().any(|&it| ruleset.exprs[it].kind == health);
        let changes = effects().filter(|(effect, ..)| changes_them(effect));
        let changes: Vec<_> = changes.map(|(effect, amount, _)| (effect.kind, amount)).collect();
        let held = match changes[..] {
            [_] => accounts[0],
            [(EffectKind::Set, given), _] => given,
            _ => return None,
        };
        if held == Term::Value(Value::None) {
            return Some(harmless);
        }
        let ExprKind::Stat(stat) = health else { return None };
        if !held.node().is_none_or(is_rolled_alone) || !ruleset.stats[stat].allows(Value::whole(0))
        {
            return None;
        }
        let (dangerous, fatal) = extremes(plan.program(), held)?;
        Some((amount, Self { rule, dangerous, fatal }))
    }

    /// An amount that can be averaged with others. Any other may be an error, or no damage at all.
    pub fn plain(amount: Value) -> Option<u32> {
        u32::try_from(amount.as_number()?.as_whole()?).ok().filter(|&amount| amount > 0)
    }

    /// One amount that stands for all that end as `amount` does.
    pub fn felt(self, amount: Value) -> Value {
        match Self::plain(amount).map(|amount| Number::whole(amount.into())) {
            Some(amount) if amount >= self.fatal => Value::whole(u32::MAX.into()),
            Some(amount) if amount < self.dangerous => Value::whole(1),
            _ => amount,
        }
    }
}

/// The least and the most that a formula of dice comes to, if it is always a number.
fn extremes(program: &Program, term: Term) -> Option<(Number, Number)> {
    if let Term::Value(value) = term {
        return value.as_number().zip(value.as_number());
    }
    let values = EveryTotal(Fuel::new(WORK)).values(program, term)?;
    let numbers: Vec<Number> = values.into_iter().map(Value::as_number).collect::<Option<_>>()?;
    Some((*numbers.iter().min()?, *numbers.iter().max()?))
}
