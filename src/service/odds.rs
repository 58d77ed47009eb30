//! The odds of one attempt.

use std::sync::Mutex;

use self_cell::self_cell;
use serde::{Deserialize, Serialize, Serializer};

use super::encounter::Scene;
use super::job::{Work, share};
use super::{Job, Rules, RunRequest, Sides, Slice, Threads, Workspace};
use crate::base::{Diagnostic, Fuel, Problems, Result, limits};
use crate::compare::SLICE_WORK;
use crate::engine::odds::sample::{Sampler, check_trials};
use crate::engine::odds::{Means, Mixture};
use crate::engine::{Counts, Odds, Precision, Reckoning, Request};
use crate::report::document::{Case, Document};
use crate::report::{self, Detail, Report};

/// Batches of trials for each thread in one slice.
const SLICE: u64 = 16;

/// An attempt to give the odds of.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OddsRequest {
    /// The rules.
    pub rules: Rules,
    /// Who is there.
    pub sides: Sides,
    /// The acting caster's level, in place of the one in `sides`.
    pub level: Option<i64>,
    /// Who does what, with any shared rolls and choices that are known.
    pub attempt: Request,
    /// Whether exact odds are fractions.
    pub fractions: bool,
    /// Sample this many random attempts, and give no exact odds.
    pub trials: Option<u64>,
    /// Whether to sample exact odds that are too much work, and not refuse them.
    pub or_sample: bool,
    /// A sample's dice follow from this.
    pub seed: u64,
}

/// The odds of an attempt.
pub struct OddsResult {
    /// The chances.
    pub odds: Odds,
    scene: Scene,
}

impl Workspace<'_> {
    /// Starts on the odds of one attempt.
    ///
    /// # Errors
    /// As for [`Self::run`]. A fault that only some dice lead to comes from the job.
    pub fn odds(&self, request: &OddsRequest) -> Result<Job<OddsResult>> {
        let scene = self
            .scene(&request.rules, &request.sides)?
            .at_level(request.level, &request.attempt)?;
        let job = weigh(scene.clone(), request)?;
        if !request.or_sample {
            return Ok(job);
        }
        let sample = OddsRequest { trials: Some(limits::FALLBACK_TRIALS), ..request.clone() };
        Ok(Job::new(OrSample { job: Some(job), sample: Some((scene, sample)) }))
    }
}

fn weigh(scene: Scene, request: &OddsRequest) -> Result<Job<OddsResult>> {
    let OddsRequest { ref attempt, trials, seed, .. } = *request;
    let precision = if request.fractions { Precision::Fractions } else { Precision::Floats };
    let fuel = Fuel::new(limits::ODDS_WORK);
    if scene.encounter.state.has_random_sizes() {
        trials.into_iter().try_for_each(check_trials)?;
        let means = trials.map_or(Means::Exact(precision), |trials| Means::Sample { trials, seed });
        let mixture = Mixture::new(&scene.encounter.state, means)?;
        return Ok(Job::new(Mixing { scene, request: attempt.clone(), mixture, fuel }));
    }
    let Some(trials) = trials else {
        return Ok(Job::new(Exact::try_new(scene, |scene| {
            Reckoning::new(&scene.ruleset, &scene.encounter.state, attempt, precision, &fuel)
                .map_err(|problems| scene.explain(problems))
        })?));
    };
    let sampling = Sampling::try_new(scene, |scene| {
        Sampler::new(&scene.ruleset, &scene.encounter.state, attempt, trials, seed)
            .map_err(|problems| scene.explain(problems))
    })?;
    Ok(Job::new(SampleWork { sampling, done: 0, counts: Vec::new() }))
}

/// Exact odds, and the sample that takes over if they are too much work.
struct OrSample {
    job: Option<Job<OddsResult>>,
    sample: Option<(Scene, OddsRequest)>,
}

impl Work for OrSample {
    type Output = OddsResult;

    fn advance(&mut self, threads: &dyn Threads) -> Result<Option<OddsResult>> {
        self.job =
            Some(match self.job.take().expect("a job ends with its result").advance(threads) {
                Ok(Slice::Done(result)) => return Ok(Some(result)),
                Ok(Slice::More(job)) => job,
                Err(problems) => {
                    let can_be_sampled = problems.0.iter().any(|problem| problem.can_be_sampled);
                    let (scene, request) =
                        self.sample.take().filter(|_| can_be_sampled).ok_or(problems)?;
                    weigh(scene, &request)?
                }
            });
        Ok(None)
    }

    fn progress(&self) -> f64 {
        self.job.as_ref().map_or(1.0, Job::progress)
    }
}

impl From<Case> for OddsRequest {
    fn from(case: Case) -> Self {
        let RunRequest { rules, sides, attempt, .. } = case.into();
        Self { rules, sides, attempt, or_sample: true, ..Self::default() }
    }
}

impl OddsRequest {
    /// The most [`trials`](Self::trials) in a sample.
    pub const MOST_TRIALS: u64 = limits::TRIALS;
}

impl OddsResult {
    pub(super) fn new(mut scene: Scene, odds: Odds) -> Self {
        scene.warnings.extend_from_slice(&odds.warnings);
        Self { odds, scene }
    }
}

self_cell!(
    struct Exact {
        owner: Scene,
        #[not_covariant]
        dependent: Reckoning,
    }
);

impl Work for Exact {
    type Output = OddsResult;

    fn advance(&mut self, _: &dyn Threads) -> Result<Option<OddsResult>> {
        self.with_dependent_mut(|scene, reckoning| {
            let odds = reckoning.advance(SLICE_WORK).map_err(|why| scene.explain(why.into()))?;
            Ok(odds.map(|odds| OddsResult::new(scene.clone(), odds)))
        })
    }

    fn progress(&self) -> f64 {
        self.with_dependent(|_, reckoning| reckoning.progress())
    }
}

/// Odds for groups of random size.
struct Mixing {
    scene: Scene,
    request: Request,
    mixture: Mixture,
    fuel: Fuel,
}

impl Work for Mixing {
    type Output = OddsResult;

    fn advance(&mut self, _: &dyn Threads) -> Result<Option<OddsResult>> {
        let Self { scene, request, mixture, fuel } = self;
        let odds = mixture.advance(&scene.ruleset, &scene.encounter.state, request, fuel);
        Ok(odds
            .map_err(|why| scene.explain(why.into()))?
            .map(|odds| OddsResult::new(scene.clone(), odds)))
    }

    fn progress(&self) -> f64 {
        self.mixture.progress()
    }
}

self_cell!(
    struct Sampling {
        owner: Scene,
        #[not_covariant]
        dependent: Sampler,
    }
);

struct SampleWork {
    sampling: Sampling,
    /// How many batches have been run.
    done: u64,
    /// What each thread has counted.
    counts: Vec<Counts>,
}

impl Work for SampleWork {
    type Output = OddsResult;

    fn advance(&mut self, threads: &dyn Threads) -> Result<Option<OddsResult>> {
        self.sampling.with_dependent(|scene, sampler| {
            let end = sampler.count().min(self.done + SLICE * threads.count() as u64);
            let spare = Mutex::new(std::mem::take(&mut self.counts));
            let start = || {
                let counts = spare.lock().ok().and_then(|mut spare| spare.pop());
                (counts.unwrap_or_else(|| sampler.counts()), None::<(u64, Problems)>)
            };
            let shares = share(threads, self.done..end, start, |(counts, failure), batch| {
                if failure.is_none() {
                    *failure = sampler.run(batch, counts).err().map(|problems| (batch, problems));
                }
            });
            let (counts, failures): (Vec<_>, Vec<_>) = shares.into_iter().unzip();
            // The earliest failure is the one that a single thread would have met.
            if let Some((_, problems)) = failures.into_iter().flatten().min_by_key(|each| each.0) {
                return Err(scene.explain(problems));
            }
            self.counts = spare.into_inner().unwrap_or_default();
            self.counts.extend(counts);
            self.done = end;
            if end < sampler.count() {
                return Ok(None);
            }
            let total = self.counts.iter().fold(sampler.counts(), Counts::merged);
            Ok(Some(OddsResult::new(scene.clone(), sampler.odds(total))))
        })
    }

    fn progress(&self) -> f64 {
        let all = self.sampling.with_dependent(|_, sampler| sampler.count());
        self.done as f64 / all as f64
    }
}

impl Report for OddsResult {
    fn document(&self, detail: Detail) -> Document {
        let Scene { ruleset, encounter, .. } = &self.scene;
        report::odds::document(ruleset, encounter, &self.odds, detail)
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.scene.warnings
    }

    fn csv(&self) -> Option<String> {
        Some(report::sheet::odds(&self.scene.encounter, &self.odds))
    }
}

impl Serialize for OddsResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Scene { ruleset, encounter, .. } = &self.scene;
        report::json::odds(ruleset, encounter, &self.odds).serialize(serializer)
    }
}
