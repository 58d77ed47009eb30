//! The drivers that answer each roll with every face, or with many random ones.

mod allowance;
mod analysis;
mod distribution;
mod exact;
mod figure;
mod graph;
mod histogram;
pub mod lone;
mod moves;
mod refusal;
pub mod sample;
pub mod spread;
mod weight;

use std::sync::Arc;

use dashu_int::UBig;
pub use figure::Figure;

use super::answers::{self, Given, Request};
use super::plan::Plan;
use super::program::SlotId;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::text::plural;
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::expr::ExprKind;
use crate::compile::ruleset::{OutcomeId, Scope, UNAFFECTED};
use crate::compile::stats::Owner;
use crate::engine::assumption::{Assumed, Assumption};
use crate::input::Encounter;
use crate::state::FightState;
use crate::syntax::ast::DefinitionKind;

/// The chances of everything that one attempt can do.
#[derive(Clone, Debug)]
pub struct Odds {
    /// How they were found.
    pub method: Method,
    /// Each undead, in the encounter's order.
    pub undead: Vec<CreatureOdds>,
    /// The chance that exactly 0, 1, 2 ... creatures end other than `unaffected`.
    pub affected: Vec<Figure>,
    /// The same for each outcome that can happen, apart from `unaffected`.
    pub counts: Vec<(Word, Vec<Figure>)>,
    /// The mean total of Hit Dice affected, if the Hit Dice are given.
    pub hit_dice: Option<Figure>,
    /// The mean total of damage, if any can be dealt.
    pub damage: Option<Figure>,
    /// The chance of each `afterwards` line that has a condition.
    pub afterwards: Vec<(Word, Figure)>,
    /// The defaults, choices and given rolls that they rest on.
    pub assumed: Vec<Assumption>,
    /// Values that were given for a roll and never needed.
    pub warnings: Vec<Diagnostic>,
    pub(crate) action: Word,
    pub(crate) caster: usize,
}

/// How odds were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// From every result of the dice.
    Exact,
    /// From random attempts.
    Sampled {
        /// How many.
        trials: u64,
        /// The seed of their dice.
        seed: u64,
    },
}

/// The chances for one creature.
#[derive(Clone, Debug)]
pub struct CreatureOdds {
    /// Its name.
    pub name: Arc<str>,
    /// Each outcome that it can have, in the order declared, with `unaffected` first.
    pub outcomes: Vec<(Word, Figure)>,
    /// The mean damage dealt to it, if any can be.
    pub damage: Option<Figure>,
}

impl Ruleset {
    /// Exact odds, as floating-point numbers within 1e-12 of the true fractions.
    ///
    /// # Errors
    /// As for [`Ruleset::run`], if any roll leads there, and if the work is past the limit.
    pub fn odds(&self, encounter: &Encounter, request: &Request) -> Result<Odds> {
        let job = Job::new(self, encounter, request)?;
        Ok(job.odds(Method::Exact, exact::forward::<f64>(&job)?))
    }

    /// Exact odds, as fractions.
    ///
    /// # Errors
    /// As for [`Ruleset::odds`].
    pub fn fractions(&self, encounter: &Encounter, request: &Request) -> Result<Odds> {
        let job = Job::new(self, encounter, request)?;
        Ok(job.odds(Method::Exact, exact::forward::<UBig>(&job)?))
    }
}

impl Odds {
    /// The mean of a distribution such as [`Self::affected`].
    pub fn mean(distribution: &[Figure]) -> Figure {
        let weighted =
            distribution.iter().zip(0..).map(|(chance, count)| chance.times(Number::whole(count)));
        weighted.reduce(|sum, term| sum.plus(&term)).unwrap_or(Figure::Float(0.0))
    }
}

impl CreatureOdds {
    /// The chance of an outcome, if it can happen.
    pub fn chance(&self, outcome: &str) -> Option<&Figure> {
        self.outcomes.iter().find(|(name, _)| *name == outcome).map(|(_, chance)| chance)
    }
}

/// A plan with its choices settled and its given rolls fixed.
struct Job<'a> {
    plan: Plan<'a>,
    /// By slot, the total that was given for it.
    fixed: Vec<Option<(Value, Span)>>,
    assumed: Vec<Assumption>,
    warnings: Vec<Diagnostic>,
}

/// One target's outcomes with their chances, and its mean damage.
type Chances = (Vec<(Word, Figure)>, Option<Figure>);

/// What a driver finds, for the targets alone.
struct Findings {
    /// In the order tried.
    targets: Vec<Chances>,
    affected: Vec<Figure>,
    counts: Vec<(OutcomeId, Vec<Figure>)>,
    /// By `afterwards` line.
    afterwards: Vec<Figure>,
    /// 0 and 1, in the driver's form.
    never: Figure,
    always: Figure,
}

impl<'a> Job<'a> {
    fn new(ruleset: &'a Ruleset, encounter: &'a FightState, request: &Request) -> Result<Self> {
        let (action, caster) =
            (ruleset.action(request.action.as_ref())?, encounter.caster(request.caster.as_ref())?);
        let given = answers::given(ruleset, action, request)?;
        let (choices, mut rolls): (Vec<Given>, Vec<Given>) = given
            .into_iter()
            .partition(|given| ruleset.variables[given.variable].kind == DefinitionKind::Choice);
        if let Some((_, second)) = choices.iter().find_map(|choice| choice.values.get(1)) {
            let problem =
                Diagnostic::error(Code::BadFlag, "odds assume the same choice every time")
                    .at(second, "a second value");
            return Err(problem
                .help(
                    "give one value, or write the tactic as the choice's `default` in a house rule",
                )
                .into());
        }
        let tactics: Vec<_> =
            choices.iter().map(|choice| (choice.variable, choice.values[0].0)).collect();
        let plan = Plan::new(ruleset, encounter, caster, action, Some(tactics.clone()))?;
        let mut assumed = plan.assumed();
        assumed.extend(plan.simplifier.settled.iter().filter_map(|&expr| {
            let ExprKind::Choice(variable) = ruleset.exprs[expr].kind else { return None };
            let default = || Assumed::of_formula(&ruleset.exprs[ruleset.exprs[expr].args[0]].span);
            let picked = tactics
                .iter()
                .find(|tactic| tactic.0 == variable)
                .map_or_else(default, |tactic| Assumed::Value(tactic.1));
            Some(Assumption::of_variable(ruleset.variables[variable].name.as_str(), picked))
        }));
        let mut job = Self {
            fixed: vec![None; plan.simplifier.program.slots.len()],
            plan,
            assumed,
            warnings: Vec::new(),
        };
        for roll in &mut rolls {
            job.fix(roll)?;
        }
        job.warnings = answers::leftovers(ruleset, &rolls);
        Ok(job)
    }

    /// Fixes a shared roll at the totals given, one for each set of dice in it.
    fn fix(&mut self, roll: &mut Given) -> Result<()> {
        let program = &self.plan.simplifier.program;
        let variable = &program.ruleset.variables[roll.variable];
        let slots: Vec<SlotId> = (0..program.slots.len())
            .filter(|&slot| program.slots[slot].variable == Some(roll.variable))
            .collect();
        let problem = if variable.scope != Scope::Once {
            Diagnostic::error(Code::BadFlag, format!("`{}` is rolled more than once, so odds cannot fix it", variable.name))
                .help("only a roll that is made `once` can be given; to follow particular dice, use `rebuke run`")
        } else if roll.values.len() < slots.len() {
            Diagnostic::error(
                Code::TooFewValues,
                format!("`{}` needs {}", variable.name, plural(slots.len(), "value")),
            )
            .help("give one total for each set of dice in it")
        } else {
            for (slot, given) in slots.into_iter().zip(&roll.values) {
                self.fixed[slot] = Some(given.clone());
                self.assumed
                    .push(Assumption::of_variable(variable.name.as_str(), Assumed::Value(given.0)));
                roll.used += 1;
            }
            return Ok(());
        };
        Err(problem.at(&roll.name, "this roll").into())
    }

    fn odds(&self, method: Method, findings: Findings) -> Odds {
        let Findings { targets, mut affected, counts, afterwards, never, always } = findings;
        let (simplifier, action) = (&self.plan.simplifier, self.plan.action);
        let (ruleset, encounter) = (simplifier.program.ruleset, simplifier.encounter);
        let hd = ruleset.stat(Owner::Undead, "hd");
        let unaffected = ruleset.outcomes[UNAFFECTED].name;
        let blank = |creature: &crate::state::Creature| CreatureOdds {
            name: Arc::clone(&creature.name),
            outcomes: Vec::new(),
            damage: None,
        };
        let mut undead: Vec<CreatureOdds> = encounter.undead.iter().map(blank).collect();
        let (mut hit_dice, mut total_damage) = (Some(never.clone()), None::<Figure>);
        for (&(index, _), (outcomes, damage)) in self.plan.order.iter().zip(targets) {
            let dice = hd.and_then(|hd| encounter.undead[index].stats[hd]?.as_number());
            for (_, chance) in outcomes.iter().filter(|(outcome, _)| *outcome != unaffected) {
                hit_dice = hit_dice.zip(dice).map(|(sum, dice)| sum.plus(&chance.times(dice)));
            }
            if let Some(damage) = &damage {
                total_damage =
                    Some(total_damage.map_or_else(|| damage.clone(), |sum| sum.plus(damage)));
            }
            (undead[index].outcomes, undead[index].damage) = (outcomes, damage);
        }
        for passed_over in undead.iter_mut().filter(|creature| creature.outcomes.is_empty()) {
            passed_over.outcomes.push((unaffected, always.clone()));
        }
        affected.resize(undead.len() + 1, never.clone());
        let named = |(outcome, mut chances): (OutcomeId, Vec<Figure>)| {
            chances.resize(undead.len() + 1, never.clone());
            (ruleset.outcomes[outcome].name, chances)
        };
        let conditional =
            action.afterwards.iter().zip(afterwards).filter(|(line, _)| {
                !matches!(ruleset.exprs[line.when].kind, ExprKind::Constant(_))
            });
        Odds {
            method,
            affected,
            counts: counts.into_iter().map(named).collect(),
            undead,
            hit_dice,
            damage: total_damage,
            afterwards: conditional.map(|(line, chance)| (line.name, chance)).collect(),
            assumed: self.assumed.clone(),
            warnings: self.warnings.clone(),
            action: action.name,
            caster: simplifier.caster,
        }
    }
}
