//! Odds from random attempts, in batches whose dice depend on the seed alone.
//!
//! Every count is a whole number, so batches can be added in any order, on any number of threads.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::allowance::Halt;
use super::graph::Graph;
use super::job::{Findings, OddsJob, Sequel, TargetChances};
use super::memo::Outline;
use super::trials::Trials;
use super::{Figure, Method, Odds};
use crate::base::{Code, Diagnostic, Result, limits, with_commas};
use crate::compile::{OutcomeId, Ruleset, UNAFFECTED};
use crate::engine::answers::generator;
use crate::engine::{Ending, Request};
use crate::input::Encounter;
use crate::state::FightState;

/// Creatures decided in one batch, at most.
const BATCH: u64 = 1 << 18;
/// Damage and chances are summed as whole multiples of 2 to the minus this.
const POINT: i32 = 30;

/// A sample that is ready to be taken. Threads can share it.
pub struct Sampler<'a> {
    job: Arc<OddsJob<'a>>,
    course: Course<'a>,
    trials: u64,
    seed: u64,
}

/// How trials are played.
enum Course<'a> {
    Graph(Graph),
    /// The graph would be too large.
    Memo(Outline<'a>),
}

/// What some trials came to.
pub struct Counts {
    /// By edge of the graph.
    pub(super) visits: Vec<u64>,
    /// By outcome and count. The place of `unaffected` holds the number affected.
    pub(super) histograms: Vec<Vec<u64>>,
    /// By target, each way that it ended and how often.
    endings: Vec<Vec<(Ending, u64)>>,
    pub(super) damage: Vec<u128>,
    sequels: BTreeMap<Sequel, u128>,
    /// Where there is no graph, what the thread that counts them has learnt of the rules.
    trials: Option<Trials>,
}

impl Ruleset {
    /// Odds from `trials` random attempts, on this thread.
    ///
    /// # Errors
    /// As for [`Ruleset::run`].
    pub fn sample(
        &self,
        encounter: &Encounter,
        request: &Request,
        trials: u64,
        seed: u64,
    ) -> Result<Odds> {
        self.sample_of(&encounter.state, request, trials, seed)
    }
}

pub fn check_trials(trials: u64) -> Result<()> {
    if !(1..=limits::TRIALS).contains(&trials) {
        let problem = Diagnostic::error(Code::BadFlag, format!("cannot run {trials} trials"));
        let most = with_commas(limits::TRIALS);
        let help = format!("ask for 1 to {most}; a million gives chances to within 0.1%");
        return Err(problem.help(help).into());
    }
    Ok(())
}

impl<'a> Sampler<'a> {
    pub fn new(
        ruleset: &'a Ruleset,
        fight: &'a FightState,
        request: &Request,
        trials: u64,
        seed: u64,
    ) -> Result<Self> {
        check_trials(trials)?;
        let job = Arc::new(OddsJob::new(ruleset, fight, request)?);
        let course = match Graph::new(&job) {
            Ok(graph) => Course::Graph(graph),
            Err(Halt::TooLarge(_) | Halt::Paused) => Course::Memo(Outline::new(&job)),
            Err(Halt::Problems(problems)) => return Err(problems),
        };
        Ok(Self { job, course, trials, seed })
    }

    /// The odds, from the counts of every batch.
    pub fn odds(&self, mut counts: Counts) -> Odds {
        if let Course::Graph(graph) = &self.course {
            graph.expand(self.trials, &mut counts);
        }
        let share = |count: &u64| Figure::Float(*count as f64 / self.trials as f64);
        let mean = |sum: &u128| Figure::Float(*sum as f64 / 2_f64.powi(POINT) / self.trials as f64);
        let target = |(endings, damage): (&Vec<(Ending, u64)>, &u128)| {
            let seen: BTreeMap<Ending, u64> =
                endings.iter().copied().filter(|it| it.1 > 0).collect();
            TargetChances {
                endings: seen.iter().map(|(&ending, count)| (ending, share(count))).collect(),
                damage: (*damage > 0).then(|| mean(damage)),
            }
        };
        let shares = |outcome: OutcomeId| counts.histograms[outcome].iter().map(share).collect();
        let seen = OutcomeId::below(counts.histograms.len())
            .filter(|&outcome| outcome != UNAFFECTED)
            .filter(|&outcome| counts.histograms[outcome][1..].iter().any(|&count| count > 0));
        let findings = Findings {
            targets: counts.endings.iter().zip(&counts.damage).map(target).collect(),
            affected: shares(UNAFFECTED),
            counts: seen.map(|outcome| (outcome, shares(outcome))).collect(),
            sequels: counts.sequels.iter().map(|(&sequel, sum)| (sequel, mean(sum))).collect(),
            never: Figure::Float(0.0),
            always: Figure::Float(1.0),
        };
        self.job.odds(Method::Sampled { trials: self.trials, seed: self.seed }, findings)
    }

    /// The trials in a full batch.
    fn size(&self) -> u64 {
        BATCH / (self.job.plan.order.len() as u64 + 1)
    }

    /// How many batches there are.
    pub fn count(&self) -> u64 {
        self.trials.div_ceil(self.size())
    }

    /// Empty counts, for one thread to add its batches to.
    pub fn counts(&self) -> Counts {
        let targets = self.job.plan.order.len();
        let outcomes = self.job.plan.ruleset().outcomes.len();
        let edges = if let Course::Graph(graph) = &self.course { graph.size() } else { 0 };
        Counts {
            visits: vec![0; edges],
            histograms: vec![vec![0; targets + 1]; outcomes],
            endings: vec![Vec::new(); targets],
            damage: vec![0; targets],
            sequels: BTreeMap::new(),
            trials: None,
        }
    }

    /// Runs one batch, and gives the number of trials in it.
    pub fn run(&self, batch: u64, counts: &mut Counts) -> Result<u64> {
        let trials = self.size().min(self.trials - batch * self.size());
        let mut rng = generator(self.seed, batch);
        match &self.course {
            Course::Graph(graph) => graph.walk(trials, &mut rng, counts),
            Course::Memo(outline) => {
                let mut player = counts.trials.take().unwrap_or_else(|| Trials::new(outline));
                player.play(trials, outline, &mut rng, counts)?;
                counts.trials = Some(player);
            }
        }
        Ok(trials)
    }
}

impl Counts {
    pub(super) fn fixed(amount: f64) -> u128 {
        (amount * 2_f64.powi(POINT)).round() as u128
    }

    /// Counts a sequel that has this chance in so many trials.
    pub(super) fn follow(&mut self, sequel: Sequel, chance: f64, times: u64) {
        if times > 0 {
            *self.sequels.entry(sequel).or_default() += Self::fixed(chance) * u128::from(times);
        }
    }

    pub(super) fn record(&mut self, place: usize, ending: Ending, damage: Option<f64>, times: u64) {
        match self.endings[place].iter_mut().find(|(known, _)| *known == ending) {
            Some((_, count)) => *count += times,
            None => self.endings[place].push((ending, times)),
        }
        self.damage[place] += damage.map_or(0, |damage| Self::fixed(damage) * u128::from(times));
    }

    #[must_use]
    pub fn merged(mut self, other: &Self) -> Self {
        fn add<T: Copy + std::ops::AddAssign>(into: &mut [T], from: &[T]) {
            into.iter_mut().zip(from).for_each(|(into, from)| *into += *from);
        }
        add(&mut self.visits, &other.visits);
        add(&mut self.damage, &other.damage);
        for (&sequel, sum) in &other.sequels {
            *self.sequels.entry(sequel).or_default() += sum;
        }
        for (into, from) in self.histograms.iter_mut().zip(&other.histograms) {
            add(into, from);
        }
        for (place, endings) in other.endings.iter().enumerate() {
            for &(ending, times) in endings {
                self.record(place, ending, None, times);
            }
        }
        self
    }
}
