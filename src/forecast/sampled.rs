//! Follows each trial down one of the ways that an action can go.

use indexmap::IndexSet;
use rand::rngs::Xoshiro256PlusPlus;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::branching::{Branching, LinedUp, Remembered};
use super::cast::Cast;
use super::census::{Census, PER_STANDING, Standings, Weighed};
use super::turn::{Turn, waiting};
use crate::engine::answers::generator;
use crate::engine::odds::{Allowance, Chance, DECISION_BYTES, Halt, Memo, Outline, PER_NODE, Ways};
use crate::engine::{Account, Decision, Figure};
use crate::state::RandomSize;

/// Follows so many trials. A weight is a number of them.
pub struct Sampled {
    trials: u64,
    /// The trials in all the batches of the sample.
    of: u64,
    start: Xoshiro256PlusPlus,
    rng: Xoshiro256PlusPlus,
}

/// Each way that a target or the `afterwards` lines have been decided, as far as it outlasts the
/// attempt.
#[derive(Default)]
struct Verdicts(IndexSet<Vec<Decision>, FxBuildHasher>);

impl Sampled {
    /// The trials in a batch, whose dice depend on its number and the seed alone.
    pub const BATCH: u64 = 1 << 15;

    /// One `batch` of a sample `of` so many trials.
    pub fn new(of: u64, seed: u64, batch: u64) -> Self {
        let start = generator(seed, batch);
        Self { trials: Self::BATCH.min(of - batch * Self::BATCH), of, rng: start.clone(), start }
    }
}

impl Branching for Sampled {
    type Weight = f64;

    fn begin(&mut self) -> Chance<f64> {
        self.rng = self.start.clone();
        Chance { weight: self.trials as f64, denominator: 1.0 }
    }

    fn share(&self, trials: &Chance<f64>) -> Figure {
        Figure::Float(trials.weight / self.of as f64)
    }

    fn sizes(
        &mut self,
        size: RandomSize,
        trials: &Chance<f64>,
        _: &mut Allowance,
    ) -> Result<Ways<usize, f64>, Halt> {
        let mut sizes = Weighed::new();
        (0..trials.weight as u64)
            .for_each(|_| sizes.add(size.roll(&mut self.rng), Chance::CERTAIN));
        Ok(sizes.into_list())
    }

    fn attempt(
        &mut self,
        turn: &mut Turn,
        cast: &mut Cast,
        lined_up: LinedUp<f64>,
    ) -> Result<Standings<f64>, Halt> {
        let (outline, rng) = (Outline::new(&turn.job), &mut self.rng);
        let mut memo = Memo::new(&outline);
        let mut verdicts = Verdicts::default();
        // By verdict, what it makes of a lot's target, and of the casters.
        let mut fates = vec![Remembered::new(); turn.lots.len()];
        let mut sequels = [Remembered::new(), Remembered::new()];
        let mut standings = Weighed::new();
        let per_verdict = DECISION_BYTES + 16 * turn.lots.len() as u64;
        for (mut resting, trials) in lined_up {
            let lots = (0..turn.lots.len())
                .filter_map(|lot| Some((lot, resting.take_last(waiting(lot))?)));
            let lots: SmallVec<[(usize, usize); 8]> = lots.collect();
            let targets: usize = lots.iter().map(|(_, count)| count).sum();
            for _ in 0..trials.weight as u64 {
                memo.begin_trial();
                let mut undead = resting.clone();
                for &(lot, mut left) in &lots {
                    let place = turn.lots[lot].places.start;
                    while left > 0 {
                        let leaf =
                            memo.decide(&outline, place, rng, |it| Ok(verdicts.place(it)))?;
                        let fate = || turn.fate(lot, &verdicts.0[leaf.meaning][0], cast);
                        let alike = if leaf.repeats { left } else { 1 };
                        undead.add(fates[lot].of(leaf.meaning, fate)?, alike);
                        left -= alike;
                    }
                }
                let last = turn.job.plan.order.len();
                let lines = memo.decide(&outline, last, rng, |it| Ok(verdicts.place(it)))?.meaning;
                let was_costly = turn.has_cost_the_caster(&undead, cast);
                let sequel = || turn.sequel(&verdicts.0[lines], was_costly, cast);
                let party = sequels[usize::from(was_costly)].of(lines, sequel)?;
                let per_standing = 2 * undead.bytes();
                standings.add(Census { party, undead }, Chance::CERTAIN);
                turn.allowance.take(PER_STANDING + 8 * targets as u64 + PER_NODE * memo.work, 0)?;
                let bytes =
                    per_verdict * verdicts.0.len() as u64 + per_standing * standings.0.len() as u64;
                turn.allowance.room_for(bytes)?;
            }
        }
        Ok(standings.into_list())
    }
}

impl Verdicts {
    fn place(&mut self, mut decisions: Vec<Decision>) -> usize {
        for decision in &mut decisions {
            decision.changes.retain(|change| matches!(change.account, Account::Stat(_)));
        }
        self.0.insert_full(decisions).0
    }
}
