//! Odds from random attempts, in batches whose dice depend on the seed alone.
//!
//! Every count is a whole number, so batches can be added in any order, on any number of threads.

use rand::rngs::Xoshiro256PlusPlus;

use super::allowance::Halt;
use super::graph::Graph;
use super::{Figure, Findings, Job, Method, Odds};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::ruleset::{Action, OutcomeId, UNAFFECTED};
use crate::engine::answers::{Request, generator, possible};
use crate::engine::eval::{Evaluated, Evaluator, Stop};
use crate::engine::program::{Program, State};
use crate::engine::step::FoldedRules;
use crate::input::Encounter;
use crate::state::FightState;

/// Creatures decided in one batch, at most.
const BATCH: u64 = 1 << 18;
/// Damage and chances are summed as whole multiples of 2 to the minus this.
const POINT: i32 = 30;

/// A sample that is ready to be taken.
pub struct Sampler<'a> {
    job: Job<'a>,
    /// With none, the graph would be too large, and each trial runs the evaluator.
    graph: Option<Graph>,
    trials: u64,
    seed: u64,
}

/// The part of a [`Sampler`] that threads can share.
pub struct Batches<'a> {
    program: &'a Program<'a>,
    encounter: &'a FightState,
    caster: usize,
    action: &'a Action,
    order: &'a [(usize, usize)],
    kinds: &'a [FoldedRules],
    afterwards: &'a FoldedRules,
    fixed: &'a [Option<(Value, Span)>],
    graph: Option<&'a Graph>,
    trials: u64,
    seed: u64,
}

/// What some trials came to.
pub struct Counts {
    /// By edge of the graph.
    pub(super) visits: Vec<u64>,
    /// By outcome and count. The place of `unaffected` holds the number affected.
    pub(super) histograms: Vec<Vec<u64>>,
    /// By target and outcome.
    outcomes: Vec<Vec<u64>>,
    damage: Vec<u128>,
    pub(super) afterwards: Vec<u128>,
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
        let sampler = Sampler::new(self, encounter, request, trials, seed)?;
        let batches = sampler.batches();
        let mut counts = batches.counts();
        (0..batches.count()).try_for_each(|batch| batches.run(batch, &mut counts).map(drop))?;
        Ok(sampler.odds(counts))
    }
}

impl<'a> Sampler<'a> {
    pub fn new(
        ruleset: &'a Ruleset,
        encounter: &'a FightState,
        request: &Request,
        trials: u64,
        seed: u64,
    ) -> Result<Self> {
        if !(1..=limits::TRIALS).contains(&trials) {
            let problem = Diagnostic::error(Code::BadFlag, format!("cannot run {trials} trials"));
            return Err(problem
                .help("ask for 1 to 10,000,000,000; a million gives chances to within 0.1%")
                .into());
        }
        let job = Job::new(ruleset, encounter, request)?;
        let graph = match Graph::new(&job) {
            Ok(graph) => Some(graph),
            Err(Halt::TooLarge(_)) => None,
            Err(Halt::Problems(problems)) => return Err(problems),
        };
        Ok(Self { job, graph, trials, seed })
    }

    pub fn batches(&self) -> Batches<'_> {
        let plan = &self.job.plan;
        Batches {
            program: &plan.simplifier.program,
            encounter: plan.simplifier.encounter,
            caster: plan.simplifier.caster,
            action: plan.action,
            order: &plan.order,
            kinds: &plan.kinds,
            afterwards: &plan.afterwards,
            fixed: &self.job.fixed,
            graph: self.graph.as_ref(),
            trials: self.trials,
            seed: self.seed,
        }
    }

    /// The odds, from the counts of every batch.
    pub fn odds(&self, mut counts: Counts) -> Odds {
        if let Some(graph) = &self.graph {
            graph.expand(self.trials, &mut counts);
        }
        let share = |count: &u64| Figure::Float(*count as f64 / self.trials as f64);
        let mean = |sum: &u128| Figure::Float(*sum as f64 / 2_f64.powi(POINT) / self.trials as f64);
        let names = &self.job.plan.simplifier.program.ruleset.outcomes;
        let target = |(outcomes, damage): (&Vec<u64>, &u128)| {
            let seen = names.iter().zip(outcomes).filter(|(_, count)| **count > 0);
            (
                seen.map(|(outcome, count)| (outcome.name, share(count))).collect(),
                (*damage > 0).then(|| mean(damage)),
            )
        };
        let shares = |outcome: OutcomeId| counts.histograms[outcome].iter().map(share).collect();
        let seen =
            |outcome: &OutcomeId| counts.histograms[*outcome][1..].iter().any(|&count| count > 0);
        let findings = Findings {
            targets: counts.outcomes.iter().zip(&counts.damage).map(target).collect(),
            affected: shares(UNAFFECTED),
            counts: (1..names.len())
                .filter(seen)
                .map(|outcome| (outcome, shares(outcome)))
                .collect(),
            afterwards: counts.afterwards.iter().map(mean).collect(),
            never: Figure::Float(0.0),
            always: Figure::Float(1.0),
        };
        self.job.odds(Method::Sampled { trials: self.trials, seed: self.seed }, findings)
    }
}

impl Batches<'_> {
    fn size(&self) -> u64 {
        BATCH / (self.order.len() as u64 + 1)
    }

    pub fn count(&self) -> u64 {
        self.trials.div_ceil(self.size())
    }

    /// Empty counts, for one thread to add its batches to.
    pub fn counts(&self) -> Counts {
        let (targets, outcomes) = (self.order.len(), self.program.ruleset.outcomes.len());
        Counts {
            visits: vec![0; self.graph.map_or(0, Graph::size)],
            histograms: vec![vec![0; targets + 1]; outcomes],
            outcomes: vec![vec![0; outcomes]; targets],
            damage: vec![0; targets],
            afterwards: vec![0; self.action.afterwards.len()],
        }
    }

    /// Runs one batch, and gives the number of trials in it.
    pub fn run(&self, batch: u64, counts: &mut Counts) -> Result<u64> {
        let (trials, mut rng) =
            (self.size().min(self.trials - batch * self.size()), generator(self.seed, batch));
        match self.graph {
            Some(graph) => graph.walk(trials, &mut rng, counts),
            None => (0..trials).try_for_each(|_| self.trial(&mut rng, counts))?,
        }
        Ok(trials)
    }

    fn trial(&self, rng: &mut Xoshiro256PlusPlus, counts: &mut Counts) -> Result<()> {
        let (mut state, mut fuel) = (vec![None; self.program.slots.len()], limits::ATTEMPT_WORK);
        let mut tally = vec![0; counts.histograms.len()];
        for (place, &(undead, kind)) in self.order.iter().enumerate() {
            let decide =
                |evaluator: &mut Evaluator| evaluator.decide(&self.kinds[kind], &self.action.rules);
            let decision = self.drive(&mut state, &mut fuel, rng, Some(undead), decide)?;
            decision.commit(self.program, &mut state);
            counts.record(
                place,
                decision.outcome,
                (decision.damage != Number::ZERO).then(|| decision.damage.to_f64()),
                1,
            );
            tally[decision.outcome] += 1;
        }
        tally[UNAFFECTED] = self.order.len() - tally[UNAFFECTED];
        for (histogram, count) in counts.histograms.iter_mut().zip(tally) {
            histogram[count] += 1;
        }
        let afterwards = |evaluator: &mut Evaluator| {
            evaluator.afterwards(self.afterwards, &self.action.afterwards)
        };
        for line in self.drive(&mut state, &mut fuel, rng, None, afterwards)? {
            counts.afterwards[line.rule] += Counts::fixed(1.0);
        }
        Ok(())
    }

    /// Evaluates, rolling each die that is asked for.
    fn drive<T>(
        &self,
        state: &mut State,
        fuel: &mut u64,
        rng: &mut Xoshiro256PlusPlus,
        undead: Option<usize>,
        evaluate: impl Fn(&mut Evaluator) -> Evaluated<T>,
    ) -> Result<T> {
        loop {
            match evaluate(&mut Evaluator { program: self.program, state, fuel }) {
                Ok(result) => return Ok(result),
                Err(Stop::Roll(node, dice)) => {
                    let slot = self.program.nodes[node].kind.slot().expect("dice have a slot");
                    let given =
                        self.fixed[slot].as_ref().map(|given| possible(given, dice)).transpose()?;
                    state[slot] = Some(given.unwrap_or_else(|| Value::whole(dice.roll(rng))));
                }
                Err(stop) => {
                    return Err(stop.report(self.program, self.encounter, self.caster, undead));
                }
            }
        }
    }
}

impl Counts {
    pub(super) fn fixed(amount: f64) -> u128 {
        (amount * 2_f64.powi(POINT)).round() as u128
    }

    pub(super) fn record(
        &mut self,
        place: usize,
        outcome: OutcomeId,
        damage: Option<f64>,
        times: u64,
    ) {
        self.outcomes[place][outcome] += times;
        self.damage[place] += damage.map_or(0, |damage| Self::fixed(damage) * u128::from(times));
    }

    #[must_use]
    pub fn merged(mut self, other: &Self) -> Self {
        fn add<T: Copy + std::ops::AddAssign>(into: &mut [T], from: &[T]) {
            into.iter_mut().zip(from).for_each(|(into, from)| *into += *from);
        }
        add(&mut self.visits, &other.visits);
        add(&mut self.damage, &other.damage);
        add(&mut self.afterwards, &other.afterwards);
        let rows = self
            .histograms
            .iter_mut()
            .zip(&other.histograms)
            .chain(self.outcomes.iter_mut().zip(&other.outcomes));
        rows.for_each(|(into, from)| add(into, from));
        self
    }
}
