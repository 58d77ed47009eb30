//! The figures of a cell that is not one exact attempt: a fight, groups of random size, or a sample.

use super::{CellResult, Figures, Gap, Matchup};
use crate::base::{Fuel, Problems, limits};
use crate::compile::Ruleset;
use crate::engine::odds::NoOdds;
use crate::engine::{Method, Precision, Request};
use crate::forecast::{Course, Exact, Forecaster, Sampled};
use crate::input::Encounter;

/// The most work on such a cell's exact odds.
pub const EXACT_WORK: u64 = limits::FIGHT_WORK / 10;
/// The trials that stand in for exact odds, and their seed.
const TRIALS: u64 = 10_000;
const SEED: u64 = 1;

/// One cell, set up.
pub struct Weighing<'a> {
    pub matchup: &'a Matchup,
    pub ruleset: &'a Ruleset,
    pub encounter: &'a Encounter,
    pub request: &'a Request,
}

impl Weighing<'_> {
    /// Its exact figures, or none if `fuel` is not enough.
    pub fn exactly(&self, fuel: &mut Fuel) -> Option<CellResult> {
        let Self { matchup, ruleset, encounter, request } = *self;
        let figures = self.course().map_err(NoOdds::Failed).and_then(|course| {
            let Some(course) = course else {
                let odds =
                    ruleset.odds_within(&encounter.state, request, Precision::Floats, fuel)?;
                return Ok(Figures::new(ruleset, odds, matchup.measure));
            };
            let mut forecaster =
                Forecaster::new(ruleset, &course, Exact::<f64>::new(), fuel.left())
                    .map_err(NoOdds::Failed)?;
            let tally = forecaster.finish();
            fuel.burn(forecaster.used()).ok();
            Ok(Figures::of_fight(
                ruleset,
                &tally?.odds(ruleset, &course, Method::Exact),
                matchup.measure,
            ))
        });
        match figures {
            Ok(cell) => Some(cell),
            Err(NoOdds::Failed(problems)) => Some(Err(problems.into())),
            Err(NoOdds::TooLarge(_)) => None,
        }
    }

    pub fn by_sample(&self) -> CellResult {
        let Self { matchup, ruleset, encounter, request } = *self;
        let Some(course) = self.course().map_err(Gap::from)? else {
            return Figures::new(
                ruleset,
                ruleset.sample(encounter, request, TRIALS, SEED)?,
                matchup.measure,
            );
        };
        let tally = course.sample(ruleset, Sampled::new(TRIALS, SEED, 0))?;
        let odds = tally.odds(ruleset, &course, Method::Sampled { trials: TRIALS, seed: SEED });
        Figures::of_fight(ruleset, &odds, matchup.measure)
    }

    /// About the work in a sample.
    pub fn cost_of_sample(&self) -> u64 {
        50 * TRIALS
            * (1 + self.encounter.state.undead.len() as u64)
            * self.matchup.rounds.unwrap_or(1)
    }

    fn course(&self) -> Result<Option<Course>, Problems> {
        let course = |rounds| Course::of_rounds(self.ruleset, self.encounter, self.request, rounds);
        self.matchup.rounds.map(course).transpose()
    }
}
