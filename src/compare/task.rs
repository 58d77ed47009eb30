//! A try at one cell: a slice of its exact odds, or a sample.

use std::sync::Arc;

use self_cell::self_cell;

use super::{CellResult, Figures, Gap, GapKind, Matchup, Measure};
use crate::base::{Code, Diagnostic, Fuel, limits};
use crate::compile::Ruleset;
use crate::engine::odds::{Precedent, Solved};
use crate::engine::{Method, Precision, Reckoning, Request};
use crate::forecast::{Course, Exact, Forecaster, Sampled};
use crate::input::Encounter;

/// The steps of exact odds that one thread takes in a slice.
pub const SLICE_WORK: u64 = 10_000_000;
/// The most work on exact odds that cannot be done in slices.
const UNSLICED_WORK: u64 = limits::FIGHT_WORK / 10;
/// The steps that it is worth just to set a cell up, and each creature in it.
const PER_CELL: u64 = 50_000;
const PER_CREATURE: u64 = 500;
/// The trials that stand in for exact odds, their seed, and about the steps for one creature in one.
const TRIALS: u64 = 10_000;
const SEED: u64 = 1;
const PER_TRIAL: u64 = 50;

/// What a cell's odds are about.
struct Meeting {
    ruleset: Arc<Ruleset>,
    encounter: Encounter,
    request: Request,
    measure: Measure,
    /// The fight, unless it is one attempt.
    course: Option<Course>,
}

self_cell!(
    struct CellOdds {
        owner: Meeting,
        #[not_covariant]
        dependent: Reckoning,
    }
);

/// A try at a cell that is under way. It cannot move to another thread.
pub struct CellTask {
    pub(super) index: usize,
    /// The work that it has taken.
    pub(super) used: u64,
    odds: Option<CellOdds>,
}

impl CellTask {
    pub(super) fn new(index: usize) -> Self {
        Self { index, used: PER_CELL, odds: None }
    }

    /// Does up to a slice of the exact odds, and gives the figures if that finishes them.
    /// A `precedent` is what was found at a lower level of the same line.
    pub(super) fn advance(
        &mut self,
        matchup: &Matchup,
        share: u64,
        precedent: Option<&mut Precedent<Solved>>,
    ) -> Result<Option<Figures>, Gap> {
        let mut odds = if let Some(odds) = self.odds.take() {
            odds
        } else {
            let meeting = self.set_up(matchup)?;
            if meeting.course.is_some() || meeting.encounter.state.has_random_sizes() {
                return self.all_at_once(&meeting, share);
            }
            let odds =
                CellOdds::try_new(meeting, |Meeting { ruleset, encounter, request, .. }| {
                    let fuel = Fuel::new(limits::ODDS_WORK);
                    Reckoning::new(ruleset, &encounter.state, request, Precision::Floats, &fuel)
                });
            odds.map_err(|problems| self.failed(problems.into()))?
        };
        let figures = odds.with_dependent_mut(|meeting, reckoning| {
            let odds = reckoning.advance_after(precedent, SLICE_WORK.min(share));
            self.used = meeting.cost_to_set_up() + reckoning.used();
            odds?.map(|odds| Figures::new(&meeting.ruleset, odds, meeting.measure)).transpose()
        });
        self.odds = Some(odds);
        figures
    }

    pub(super) fn sample(&mut self, matchup: &Matchup) -> CellResult {
        let meeting = self.set_up(matchup)?;
        let creatures = 1 + meeting.encounter.state.undead.len() as u64;
        let cost = PER_TRIAL * TRIALS * creatures * matchup.rounds.unwrap_or(1);
        if cost > limits::ODDS_WORK {
            let message = "even a sample is past the limit on work, so try fewer undead or rounds";
            return Err(Diagnostic::error(Code::TooMuchWork, message).into());
        }
        self.used += cost;
        meeting.by_sample().map_err(|gap| self.failed(gap))
    }

    fn set_up(&mut self, matchup: &Matchup) -> Result<Meeting, Gap> {
        let line = self.index / matchup.levels.len();
        let contender = line / matchup.foes.len();
        let across = matchup.levels[self.index % matchup.levels.len()];
        let ruleset = Arc::clone(&matchup.contenders[contender].ruleset);
        let encounter = matchup.encounter(contender, line % matchup.foes.len(), across)?;
        let request = matchup.requests[contender].clone();
        let course = |rounds| Course::of_rounds(&ruleset, &encounter, &request, rounds);
        let course = matchup.rounds.map(course).transpose()?;
        let meeting = Meeting { ruleset, encounter, request, measure: matchup.measure, course };
        self.used = meeting.cost_to_set_up();
        Ok(meeting)
    }

    /// Tries a fight or groups of random size. It gives nothing if a larger `share` might do.
    fn all_at_once(&mut self, meeting: &Meeting, share: u64) -> Result<Option<Figures>, Gap> {
        let allowed = share.min(UNSLICED_WORK);
        let mut fuel = Fuel::new(allowed);
        match meeting.exactly(&mut fuel) {
            Err(gap) if gap.can_be_sampled() => {
                self.used += allowed;
                if allowed < UNSLICED_WORK { Ok(None) } else { Err(gap) }
            }
            cell => {
                self.used += fuel.used();
                cell.map(Some).map_err(|gap| self.failed(gap))
            }
        }
    }

    /// Rules that are too much work even to plan cost as much as any odds may.
    fn failed(&mut self, gap: Gap) -> Gap {
        if gap.kind == GapKind::Work {
            self.used = limits::ODDS_WORK;
        }
        gap
    }
}

impl Meeting {
    fn cost_to_set_up(&self) -> u64 {
        PER_CELL + PER_CREATURE * self.encounter.state.undead.len() as u64
    }

    fn exactly(&self, fuel: &mut Fuel) -> CellResult {
        let Self { ruleset, encounter, request, measure, course } = self;
        let Some(course) = course else {
            let odds = ruleset.odds_within(&encounter.state, request, Precision::Floats, fuel)?;
            return Figures::new(ruleset, odds, *measure);
        };
        let mut forecaster = Forecaster::new(ruleset, course, Exact::<f64>::new(), fuel.left())?;
        let tally = forecaster.finish();
        fuel.burn(forecaster.used()).ok();
        Figures::of_fight(ruleset, &tally?.odds(ruleset, course, Method::Exact), *measure)
    }

    fn by_sample(&self) -> CellResult {
        let Self { ruleset, encounter, request, measure, course } = self;
        let Some(course) = course else {
            let odds = ruleset.sample(encounter, request, TRIALS, SEED)?;
            return Figures::new(ruleset, odds, *measure);
        };
        let tally = course.sample(ruleset, Sampled::new(TRIALS, SEED, 0))?;
        let odds = tally.odds(ruleset, course, Method::Sampled { trials: TRIALS, seed: SEED });
        Figures::of_fight(ruleset, &odds, *measure)
    }
}
