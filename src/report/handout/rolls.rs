//! What the dice must show against a lone creature.
//!
//! The engine decides the creature for each total of the action's first roll. Every other roll is
//! tried at its least and its most, and a choice each way, so a total is listed if they can let it
//! succeed.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{Code, Diagnostic, Dice, Fuel, Problems, Result, Value};
use crate::compile::{Action, Domain, ExprId, ExprKind, OutcomeId, Owner, Ruleset, UNAFFECTED};
use crate::engine::{
    Account, Decision, Driver, Fault, Need, Plan, Search, Simplifier, State, Wanted,
};
use crate::state::FightState;

/// How a table prints every total that the dice can show.
pub const ANY: &str = "any";

/// The dice that an action's rules come to first. Those that fill a budget come after any others.
pub fn first_roll(ruleset: &Ruleset, action: &Action) -> Option<ExprId> {
    let kind = |part: ExprId| ruleset.exprs[part].kind;
    let parts = || action.rules.iter().flat_map(|rule| ruleset.parts(rule.deciding()));
    let budgets = parts().filter(|&part| matches!(kind(part), ExprKind::Budget(_)));
    let in_budgets: BTreeSet<ExprId> = ruleset.parts(budgets).into_iter().collect();
    let dice = parts().filter(|&part| matches!(kind(part), ExprKind::Dice(..)));
    dice.min_by_key(|part| in_budgets.contains(part))
}

/// What can become of one creature, by the first roll.
#[derive(Default)]
pub struct Prospects {
    /// The dice of that roll, unless the creature is decided without it.
    pub dice: Option<Dice>,
    /// The totals that they can show. With no dice there is one, 0.
    all: BTreeSet<i64>,
    /// The totals that can be a success.
    pub affecting: BTreeSet<i64>,
    /// For each outcome, the totals that can give it.
    pub totals: BTreeMap<OutcomeId, BTreeSet<i64>>,
}

impl Prospects {
    /// For the first undead that the caster of `fight` tries.
    pub fn new(
        ruleset: &Ruleset,
        action: &Action,
        roll: Option<ExprId>,
        fight: &FightState,
        fuel: &mut Fuel,
    ) -> Result<Self> {
        let mut simplifier = Simplifier::new(ruleset, fight, 0, Some(action));
        simplifier.fuel = Fuel::new(fuel.left());
        let plan = Plan::of(simplifier, action).inspect_err(|problems| {
            let gave_up = |problem: &Diagnostic| problem.code == Code::TooMuchWork;
            fuel.burn(if problems.0.iter().any(gave_up) { u64::MAX } else { 0 }).ok();
        })?;
        fuel.burn(plan.simplifier.fuel.used()).ok();
        let mut prospects = Self::default();
        let mut ends = Vec::new();
        let mut driver = Extremes { plan: &plan, roll, dice: None, fuel };
        let mut search = Search::new(plan.program().blank_state(), None);
        while !plan.order.is_empty()
            && let Some((decision, total)) =
                search.next(&mut driver, plan.program(), |it| plan.decide(it, 0))?
        {
            ends.push((decision, total));
        }
        prospects.dice = driver.dice;
        prospects.all = ends.iter().filter_map(|(_, total)| *total).collect();
        prospects.all.extend(driver.dice.is_none().then_some(0));
        for (decision, total) in ends {
            let totals = total.map_or_else(|| prospects.all.clone(), |total| [total].into());
            for outcome in fates(ruleset, &decision) {
                prospects.totals.entry(outcome).or_default().extend(&totals);
            }
            if decision.ending.is_success {
                prospects.affecting.extend(totals);
            }
        }
        Ok(prospects)
    }

    /// The outcome, if there is only one however the dice fall.
    pub fn foregone(&self) -> Option<OutcomeId> {
        let (&outcome, _) = self.totals.iter().next()?;
        (self.totals.len() == 1 && outcome != UNAFFECTED).then_some(outcome)
    }

    /// Whether some total can give more than one outcome.
    pub fn overlaps(&self) -> bool {
        self.totals.values().map(BTreeSet::len).sum::<usize>() > self.all.len()
    }

    /// Whether some total can both affect the creature and leave it be.
    pub fn needs_more_luck(&self) -> bool {
        self.totals.get(&UNAFFECTED).is_some_and(|misses| !misses.is_disjoint(&self.affecting))
    }

    /// The first total at which success turns to failure, or failure to success.
    pub fn threshold(&self) -> Option<i64> {
        let affecting = &self.affecting;
        let mut pairs = self.all.iter().zip(self.all.iter().skip(1));
        pairs
            .find(|(low, high)| affecting.contains(low) != affecting.contains(high))
            .map(|it| *it.1)
    }

    /// Some totals as a table prints them: `16+`, `11–15`, `any`, or a dash.
    pub fn printed(&self, totals: &BTreeSet<i64>) -> String {
        let totals: Vec<i64> = totals.iter().copied().collect();
        let run = |run: &[i64]| match *run {
            _ if self.dice.is_none() => "no roll".to_owned(),
            _ if run.len() == self.all.len() => ANY.to_owned(),
            [first, .., last] if Some(&last) == self.all.last() => format!("{first}+"),
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        };
        let runs: Vec<String> =
            totals.chunk_by(|a, b| self.all.range(a + 1..).next() == Some(b)).map(run).collect();
        if runs.is_empty() { "–".to_owned() } else { runs.join(", ") }
    }
}

/// A decision's outcomes, unless its damage finishes the creature.
fn fates(ruleset: &Ruleset, decision: &Decision) -> Vec<OutcomeId> {
    let fallen = ruleset.health(Owner::Undead).filter(|health| {
        let mut changes = decision.changes.iter();
        changes.any(|it| {
            it.account == Account::Stat(health.stat)
                && ruleset.stats[health.stat].has_run_out(it.after)
        })
    });
    fallen.map_or_else(|| decision.ending.named().collect(), |health| vec![health.outcome])
}

/// The driver that tries each total of one roll, the two ends of any other, and each choice.
struct Extremes<'a> {
    plan: &'a Plan<'a>,
    roll: Option<ExprId>,
    /// That roll's dice, once it has been asked for.
    dice: Option<Dice>,
    fuel: &'a mut Fuel,
}

impl Driver for Extremes<'_> {
    /// The total of that roll.
    type Way = Option<i64>;
    type Answers = std::vec::IntoIter<(Value, Self::Way)>;
    type Halt = Problems;

    fn fuel(&mut self) -> &mut Fuel {
        self.fuel
    }

    fn answers(&mut self, need: Need, _: &State, way: Self::Way) -> Result<Self::Answers> {
        let is_first = Some(self.plan.program().nodes[need.node].expr) == self.roll;
        let answers: Vec<_> = match need.wanted {
            Wanted::Roll(dice) if is_first && way.is_none() => {
                self.dice = Some(dice);
                self.fuel.burn(dice.results().count() as u64).ok();
                dice.each_result().map(|it| (Value::whole(it), Some(dice.total_of(it)))).collect()
            }
            Wanted::Roll(dice) => {
                let (least, most) = dice.results().into_inner();
                vec![(Value::whole(least), way), (Value::whole(most), way)]
            }
            Wanted::Choice { options: Domain::OneOf(words), .. } => {
                words.into_iter().map(|word| (word, way)).collect()
            }
            Wanted::Choice { default, .. } => vec![(default, way)],
        };
        Ok(answers.into_iter())
    }

    fn failed(&self, fault: Box<Fault>) -> Problems {
        self.plan.simplifier.failed(&fault, self.plan.undead_at(0))
    }
}
