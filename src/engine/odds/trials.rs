//! Counts how the trials of one attempt end, where its [graph](super::graph) would be too large.

use indexmap::IndexSet;
use rand::Rng;
use rustc_hash::FxBuildHasher;

use super::job::Sequel;
use super::memo::{Memo, Outline};
use super::sample::Counts;
use crate::base::Result;
use crate::engine::{Decision, Ending};

/// One thread's memo, and all that it has seen happen.
pub struct Trials {
    memo: Memo<Seen>,
    endings: IndexSet<Ending, FxBuildHasher>,
    sequels: IndexSet<Vec<Sequel>, FxBuildHasher>,
}

#[derive(Clone, Copy)]
struct Seen {
    /// A place among the `endings`, or for the `afterwards` lines among the `sequels`.
    index: usize,
    damage: u128,
}

impl Trials {
    pub fn new(outline: &Outline) -> Self {
        Self {
            memo: Memo::new(outline),
            endings: IndexSet::default(),
            sequels: IndexSet::default(),
        }
    }

    /// Adds so many `trials` to `counts`.
    pub fn play(
        &mut self,
        trials: u64,
        outline: &Outline,
        rng: &mut impl Rng,
        counts: &mut Counts,
    ) -> Result<()> {
        let Self { memo, endings, sequels } = self;
        let (job, targets) = (&*outline.job, outline.job.plan.order.len());
        // By ending, how often each target has it, and how many have it in the trial in hand.
        let mut by_target = vec![0; endings.len() * targets];
        let mut in_trial = vec![0; endings.len()];
        let mut by_sequels = vec![0; sequels.len()];
        let mut tally = vec![0; counts.histograms.len()];
        for _ in 0..trials {
            memo.begin_trial();
            for (place, dealt) in counts.damage.iter_mut().enumerate() {
                let interpret = |decided: Vec<Decision>| {
                    let index = endings.insert_full(decided[0].ending).0;
                    by_target.resize(endings.len() * targets, 0);
                    in_trial.resize(endings.len(), 0);
                    Ok(Seen { index, damage: Counts::fixed(decided[0].damage.to_f64()) })
                };
                let Seen { index, damage } = memo.decide(outline, place, rng, interpret)?.meaning;
                by_target[index * targets + place] += 1;
                in_trial[index] += 1;
                if damage > 0 {
                    *dealt += damage;
                }
            }
            for (ending, many) in endings.iter().zip(&mut in_trial) {
                ending.counts().for_each(|count| tally[count] += *many);
                *many = 0;
            }
            for (histogram, count) in counts.histograms.iter_mut().zip(&mut tally) {
                histogram[std::mem::take(count)] += 1;
            }
            let interpret = |lines: Vec<Decision>| {
                let index = sequels.insert_full(job.sequels(&lines)?).0;
                by_sequels.resize(sequels.len(), 0);
                Ok(Seen { index, damage: 0 })
            };
            let index = memo.decide(outline, targets, rng, interpret)?.meaning.index;
            by_sequels[index] += 1;
        }
        for (at, times) in by_target.into_iter().enumerate() {
            counts.record(at % targets, endings[at / targets], None, times);
        }
        for (all, times) in sequels.iter().zip(by_sequels) {
            for &sequel in all {
                counts.follow(sequel, 1.0, times);
            }
        }
        let mut hurt = (0..targets).filter(|&place| counts.damage[place] > 0);
        hurt.try_for_each(|place| job.check_damage(place))
    }
}
