//! The drivers that answer each roll with every face, or with many random ones.

mod alias;
mod allowance;
mod analysis;
mod blows;
mod cases;
mod compounds;
mod contests;
mod distribution;
mod exact;
mod figure;
mod graph;
mod histogram;
mod job;
pub mod lone;
mod memo;
mod mixture;
mod moves;
mod observers;
mod pools;
mod precedent;
mod reckoning;
mod refusal;
mod rolls;
pub mod sample;
mod saturation;
pub mod spread;
mod sums;
mod trials;
mod values;
mod weight;

use std::sync::Arc;

pub use allowance::{Allowance, DECISION_BYTES, Halt, PER_NODE};
pub use figure::Figure;
pub use job::OddsJob;
pub use memo::{Memo, Outline};
pub use mixture::{Means, Mixture};
pub use moves::{Explorer, START, StateId};
pub use precedent::Precedent;
pub use reckoning::{NoOdds, Precision, Reckoning, Solved};
pub use weight::{Chance, Ways, Weight};

use super::{Assumption, Request};
use crate::base::{Diagnostic, Fuel, Number, Result, Word, limits};
use crate::compile::Ruleset;
use crate::input::Encounter;

/// The chances of everything that one attempt can do.
#[derive(Clone, Debug)]
pub struct Odds {
    /// How they were found.
    pub method: Method,
    /// Each undead, in the encounter's order. One of a random group has its chances if it is there.
    pub undead: Vec<CreatureOdds>,
    /// The chance that exactly 0, 1, 2 ... creatures are affected.
    pub affected: Vec<Figure>,
    /// The chance that all who are there are, counting any that were already gone.
    pub all: Figure,
    /// As `affected`, for each outcome that can happen, apart from `unaffected`.
    pub counts: Vec<(Word, Vec<Figure>)>,
    /// The mean total of Hit Dice affected, if the Hit Dice are given.
    pub hit_dice: Option<Figure>,
    /// The mean total of damage, if any can be dealt.
    pub damage: Option<Figure>,
    /// The chance of each `afterwards` line that has a condition.
    pub afterwards: Vec<(Word, Figure)>,
    /// The chance that the caster ends with each lasting outcome that it can, in the order
    /// declared.
    pub caster_outcomes: Vec<(Word, Figure)>,
    /// The mean damage that the caster takes, if there can be any.
    pub caster_damage: Option<Figure>,
    /// The defaults, choices and given rolls that they rest on.
    pub assumed: Vec<Assumption>,
    /// Values that were given for a roll and never needed.
    pub warnings: Vec<Diagnostic>,
    /// The caster's outcomes whose chance only the odds of a fight can give.
    pub(crate) unsettled: Vec<Word>,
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
    /// Each outcome that it can have, in the order declared, with `unaffected` first. Where a
    /// rule gives several at once, their chances add up to more than 1.
    pub outcomes: Vec<(Word, Figure)>,
    /// The chance that it is affected, where that is not the sum of those after `unaffected`.
    pub affected: Option<Figure>,
    /// The `final` outcome that had taken it out of the fight before this attempt.
    pub already: Option<Word>,
    /// The mean damage dealt to it, if any can be.
    pub damage: Option<Figure>,
    /// The chance that it is there, and so the share of a sample that its chances rest on.
    pub(crate) presence: f64,
}

impl Ruleset {
    /// Exact odds, as floating-point numbers within 1e-12 of the true fractions.
    ///
    /// # Errors
    /// As for [`Ruleset::run`], if any roll leads there, and if the work is past the limit.
    pub fn odds(&self, encounter: &Encounter, request: &Request) -> Result<Odds> {
        let mut fuel = Fuel::new(limits::ODDS_WORK);
        Ok(self.odds_within(&encounter.state, request, Precision::Floats, &mut fuel)?)
    }

    /// Exact odds, as fractions.
    ///
    /// # Errors
    /// As for [`Ruleset::odds`].
    pub fn fractions(&self, encounter: &Encounter, request: &Request) -> Result<Odds> {
        let mut fuel = Fuel::new(limits::ODDS_WORK);
        Ok(self.odds_within(&encounter.state, request, Precision::Fractions, &mut fuel)?)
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
    /// Those of a sample's trials in which it is there.
    pub(crate) fn trials_of(&self, all: u64) -> u64 {
        (all as f64 * self.presence).round().max(1.0) as u64
    }

    /// The chance of an outcome, if it can happen.
    pub fn chance(&self, outcome: &str) -> Option<&Figure> {
        self.outcomes.iter().find(|(name, _)| *name == outcome).map(|(_, chance)| chance)
    }
}
