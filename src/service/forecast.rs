//! The odds of a whole fight.

use dashu_int::UBig;
use self_cell::self_cell;
use serde::{Deserialize, Serialize, Serializer};

use super::encounter::Scene;
use super::job::{Work, share};
use super::{Job, Rules, Sides, Threads, Workspace};
use crate::base::{Code, Diagnostic, Problems, Result, Span, limits};
use crate::engine::odds::NoOdds;
use crate::engine::odds::sample::check_trials;
use crate::engine::{Method, Request};
use crate::forecast::{Course, Exact, FightOdds, Forecaster, Sampled, Tally};
use crate::report::document::Document;
use crate::report::{self, Detail, Report};

/// A fight to give the odds of. It has one of `rounds`, a `plan` and a `script`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ForecastRequest {
    /// The rules.
    pub rules: Rules,
    /// Who is there.
    pub sides: Sides,
    /// The acting caster's level, in place of the one in `sides`.
    pub level: Option<i64>,
    /// Who does what, and what the player always chooses. The action can be several, as in
    /// `concentrate, turn`: each round, the first that is allowed and has a target.
    pub attempt: Request,
    /// How many rounds to follow.
    pub rounds: Option<u64>,
    /// A file of a fight's commands.
    pub plan: Option<String>,
    /// The text of such a file.
    pub script: Option<String>,
    /// Whether the odds are fractions. Otherwise, those that are too much work are sampled.
    pub fractions: bool,
    /// Sample this many random fights, and give no exact odds.
    pub trials: Option<u64>,
    /// A sample's dice follow from this.
    pub seed: u64,
}

/// The odds of a fight.
pub struct ForecastResult {
    /// The chances.
    pub odds: FightOdds,
    outlook: Outlook,
}

/// A fight as it is planned.
#[derive(Clone)]
struct Outlook {
    scene: Scene,
    course: Course,
    is_planned: bool,
}

enum AnyForecaster<'a> {
    Floats(Forecaster<'a, Exact<f64>>),
    Fractions(Forecaster<'a, Exact<UBig>>),
}

self_cell!(
    struct Following {
        owner: Outlook,
        #[not_covariant]
        dependent: AnyForecaster,
    }
);

/// A forecast under way: exact, or else sampled a batch at a time.
struct Forecasting {
    outlook: Outlook,
    exact: Option<Following>,
    trials: u64,
    seed: u64,
    batches: u64,
    tally: Tally,
}

impl Workspace<'_> {
    /// Starts on the odds of a fight, round by round.
    ///
    /// # Errors
    /// Any mistake in the rules, the encounter or the plan. A fault that only some dice lead to
    /// comes from the job.
    pub fn forecast(&self, request: &ForecastRequest) -> Result<Job<ForecastResult>> {
        let ForecastRequest { rules, sides, attempt, .. } = request;
        let mut scene = self.scene(rules, sides)?.at_level(request.level, attempt)?;
        let Scene { ruleset, encounter, .. } = &scene;
        let planned = |script: Span| Course::of_plan(ruleset, encounter, attempt, &script);
        let course = match (request.rounds, &request.plan, &request.script) {
            (Some(rounds), None, None) => Course::of_rounds(ruleset, encounter, attempt, rounds),
            (None, Some(name), None) => planned(Span::whole(&self.file(name)?)),
            (None, None, Some(text)) => planned(Span::typed("plan", text)),
            _ => {
                let problem =
                    Diagnostic::error(Code::BadFlag, "a fight needs either rounds or a plan");
                Err(problem.help("give one of them").into())
            }
        };
        let course = course.map_err(|problems| scene.explain(problems))?;
        scene.warnings.extend_from_slice(&course.warnings);
        let outlook = Outlook { scene, course, is_planned: request.rounds.is_none() };
        let trials = request.trials.unwrap_or(limits::FALLBACK_TRIALS);
        check_trials(trials)?;
        let exact = request.trials.is_none().then(|| {
            Following::try_new(outlook.clone(), |Outlook { scene, course, .. }| -> Result<_> {
                let ruleset = &*scene.ruleset;
                Ok(if request.fractions {
                    AnyForecaster::Fractions(Forecaster::new(
                        ruleset,
                        course,
                        Exact::new(),
                        limits::ODDS_WORK,
                    )?)
                } else {
                    AnyForecaster::Floats(Forecaster::new(
                        ruleset,
                        course,
                        Exact::new(),
                        limits::FIGHT_WORK,
                    )?)
                })
            })
        });
        let (exact, seed) = (exact.transpose()?, request.seed);
        Ok(Job::new(Forecasting {
            outlook,
            exact,
            trials,
            seed,
            batches: 0,
            tally: Tally::default(),
        }))
    }
}

impl Forecasting {
    fn exactly(&mut self, mut following: Following) -> Result<Option<Tally>> {
        let (step, may_sample) = following.with_dependent_mut(|_, forecaster| match forecaster {
            AnyForecaster::Floats(forecaster) => (forecaster.advance(), true),
            AnyForecaster::Fractions(forecaster) => (forecaster.advance(), false),
        });
        if may_sample && matches!(step, Err(NoOdds::TooLarge(_))) {
            return Ok(None);
        }
        self.exact = Some(following);
        Ok(step?)
    }

    fn by_sample(&mut self, threads: &dyn Threads) -> Result<Option<Tally>> {
        let Self { outlook: Outlook { scene, course, .. }, trials, seed, .. } = self;
        let (ruleset, course, trials, seed) = (&*scene.ruleset, &*course, *trials, *seed);
        let all = trials.div_ceil(Sampled::BATCH);
        let end = all.min(self.batches + threads.count() as u64);
        let shares = share(threads, self.batches..end, Vec::new, |tallies, batch| {
            tallies.push((batch, course.sample(ruleset, Sampled::new(trials, seed, batch))));
        });
        // Floats are added in one order, however many threads there are.
        let mut tallies: Vec<_> = shares.into_iter().flatten().collect();
        tallies.sort_by_key(|(batch, _)| *batch);
        for (_, tally) in tallies {
            self.tally.add(tally?);
        }
        self.batches = end;
        Ok((end == all).then(|| std::mem::take(&mut self.tally)))
    }
}

impl Work for Forecasting {
    type Output = ForecastResult;

    fn advance(&mut self, threads: &dyn Threads) -> Result<Option<ForecastResult>> {
        let (tally, method) = match self.exact.take() {
            Some(following) => (self.exactly(following), Method::Exact),
            None => {
                (self.by_sample(threads), Method::Sampled { trials: self.trials, seed: self.seed })
            }
        };
        let Outlook { scene, course, .. } = &self.outlook;
        let tally = tally.map_err(|problems: Problems| scene.explain(problems))?;
        let odds = tally.map(|tally| tally.odds(&scene.ruleset, course, method));
        Ok(odds.map(|odds| ForecastResult { odds, outlook: self.outlook.clone() }))
    }

    fn progress(&self) -> f64 {
        let Some(following) = &self.exact else {
            return self.batches as f64 / self.trials.div_ceil(Sampled::BATCH) as f64;
        };
        following.with_dependent(|_, forecaster| match forecaster {
            AnyForecaster::Floats(forecaster) => forecaster.progress(),
            AnyForecaster::Fractions(forecaster) => forecaster.progress(),
        })
    }
}

impl Report for ForecastResult {
    fn document(&self, detail: Detail) -> Document {
        let Outlook { scene, course, is_planned } = &self.outlook;
        report::forecast::document(&scene.ruleset, course, *is_planned, &self.odds, detail)
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.outlook.scene.warnings
    }

    fn csv(&self) -> Option<String> {
        Some(report::forecast::data::csv(&self.odds))
    }
}

impl Serialize for ForecastResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        report::forecast::data::json(&self.outlook.scene.ruleset, &self.odds).serialize(serializer)
    }
}
