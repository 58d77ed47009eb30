//! Exact odds, in one pass over the targets.
//!
//! The counts that are reported stay out of the state. Each state carries its chance, and one
//! histogram for each count, so the work grows with the number of states and not with their
//! product with every mix of outcomes.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Figure;
use super::allowance::{Allowance, Halt};
use super::analysis::Merging;
use super::histogram::Histogram;
use super::job::{Findings, OddsJob, Sequel, TargetChances};
use super::moves::{Explorer, START, StateId};
use super::refusal::Forecast;
use super::weight::Weight;
use crate::compile::{OutcomeId, UNAFFECTED};
use crate::engine::Ending;

/// The ways of reaching one state.
struct Bundle<W> {
    weight: W,
    /// The number affected, then the count of each of `Pass::counted`.
    histograms: Vec<Histogram<W>>,
}

type Bundles<W> = IndexMap<StateId, Bundle<W>, FxBuildHasher>;

/// The pass, as far as it has come.
pub struct Pass<'a, W: Weight> {
    job: Arc<OddsJob<'a>>,
    pub explorer: Explorer<'a, W>,
    bundles: Bundles<W>,
    denominator: W,
    /// The outcomes met so far, but `unaffected`.
    counted: Vec<OutcomeId>,
    /// Whether there is at most one so far, whose count is the number affected and needs no histogram.
    is_plain: bool,
    /// The chances of each target that is done with.
    targets: Vec<TargetChances>,
    /// For the target in hand, the moves of each bundle that has been looked at.
    moves: Vec<usize>,
    forecast: Forecast,
    /// The stage of the last target, if nothing could happen to that one.
    idle_stage: Option<usize>,
    /// After the last target, how many bundles have been added to `sequels`.
    concluded: usize,
    sequels: BTreeMap<Sequel, Figure>,
}

impl<'a, W: Weight> Pass<'a, W> {
    pub fn new(job: &Arc<OddsJob<'a>>, allowance: Allowance) -> Self {
        let start = Bundle { weight: W::ONE, histograms: vec![Histogram::of_nobody(W::ONE)] };
        Self {
            job: Arc::clone(job),
            explorer: Explorer::new(job, allowance, Merging::Most),
            bundles: Bundles::from_iter([(START, start)]),
            denominator: W::ONE,
            counted: Vec::new(),
            is_plain: true,
            targets: Vec::new(),
            moves: Vec::new(),
            forecast: Forecast::default(),
            idle_stage: None,
            concluded: 0,
            sequels: BTreeMap::new(),
        }
    }

    /// The share of the targets that are done with, counting the `afterwards` lines as one more.
    pub fn progress(&self) -> f64 {
        let in_hand = (self.moves.len() + self.concluded) as f64 / self.bundles.len().max(1) as f64;
        (self.targets.len() as f64 + in_hand) / (self.job.plan.order.len() + 1) as f64
    }

    /// Goes on to the end, or until the allowance runs out or calls a pause.
    pub fn run(&mut self) -> Result<Findings, Halt> {
        let always = W::ONE.figure(&W::ONE);
        for place in self.targets.len()..self.job.plan.order.len() {
            let stage = self.explorer.stages[place];
            if self.idle_stage == Some(stage) || self.look_ahead(place)? {
                self.idle_stage = Some(stage);
                let endings = vec![(Ending::UNAFFECTED, always.clone())];
                self.targets.push(TargetChances { endings, damage: None });
            } else {
                self.idle_stage = None;
                let chances = self.step()?;
                if chances.damage.is_some() {
                    self.job.check_damage(place)?;
                }
                self.targets.push(chances);
            }
            self.moves.clear();
            self.forecast.note(self.bundles.len(), &self.explorer);
            self.explorer.allowance().pause_if_due()?;
        }
        self.conclude()?;
        let affected = self.total(0)?;
        let mut counts = BTreeMap::new();
        for at in 0..self.counted.len() {
            let chances = if self.is_plain { affected.clone() } else { self.total(at + 1)? };
            counts.insert(self.counted[at], chances);
        }
        let never = W::ZERO.figure(&W::ONE);
        let targets = self.targets.clone();
        Ok(Findings { targets, affected, counts, sequels: self.sequels.clone(), never, always })
    }

    fn conclude(&mut self) -> Result<(), Halt> {
        while let Some((&state, bundle)) = self.bundles.get_index(self.concluded) {
            for (sequel, chance) in self.explorer.sequels(state)? {
                let reached = bundle.weight.figure(&self.denominator);
                chance.product(&reached).add_under(sequel, &mut self.sequels);
            }
            self.concluded += 1;
            self.charge_figures(1)?;
            self.explorer.allowance().pause_if_due()?;
        }
        Ok(())
    }

    /// Reducing a fraction, and later adding it to a mean, costs far more than a multiplication.
    fn charge_figures(&mut self, count: usize) -> Result<(), Halt> {
        let words = self.denominator.words();
        let work = count as u64 * 12 * W::cost(words, words);
        Ok(self.explorer.allowance().take(work, count as u64 * 16 * words)?)
    }

    /// One histogram summed over every state.
    fn total(&mut self, which: usize) -> Result<Vec<Figure>, Halt> {
        let mut sum = Histogram::EMPTY;
        for bundle in self.bundles.values() {
            sum.add(&bundle.histograms[which], &W::ONE, 0);
        }
        self.charge_figures(sum.weights.len())?;
        let weights = std::iter::repeat_n(W::ZERO, sum.least).chain(sum.weights);
        Ok(weights.map(|weight| weight.figure(&self.denominator)).collect())
    }

    /// Finds each state's moves for the target at `place`, and says whether all are idle.
    fn look_ahead(&mut self, place: usize) -> Result<bool, Halt> {
        while let Some((&state, _)) = self.bundles.get_index(self.moves.len()) {
            self.explorer.allowance().take(40, 0)?;
            let found = self.explorer.moves(place, state)?;
            self.moves.push(found);
            self.forecast.check(&self.explorer)?;
            for at in 0..self.explorer.found[found].list.len() {
                self.count(self.explorer.found[found].list[at].ending)?;
            }
        }
        Ok(self.moves.iter().all(|&found| self.explorer.found[found].idle))
    }

    /// Starts the histograms of each outcome that is met for the first time.
    #[inline]
    fn count(&mut self, ending: Ending) -> Result<(), Halt> {
        let known = self.counted.len();
        for outcome in ending.outcomes() {
            if !self.counted.contains(&outcome) {
                self.counted.push(outcome);
            }
        }
        let was_plain = self.is_plain;
        self.is_plain &= self.counted.len() <= 1 && ending.is_plain();
        if self.is_plain || (!was_plain && self.counted.len() == known) {
            return Ok(());
        }
        let histograms = self.counted.len() + 1;
        self.explorer.allowance().room_for((self.bundles.len() * histograms) as u64 * 64)?;
        for bundle in self.bundles.values_mut() {
            if was_plain && known == 1 {
                bundle.histograms.push(bundle.histograms[0].clone());
            }
            bundle.histograms.resize(histograms, Histogram::of_nobody(bundle.weight.clone()));
        }
        Ok(())
    }

    /// Moves every bundle past one target, and gives that target's chances.
    fn step(&mut self) -> Result<TargetChances, Halt> {
        let found = &self.explorer.found;
        let allowance = &mut self.explorer.roller.allowance;
        let moves = self.moves.iter().map(|&at| &found[at]);
        let common = moves.clone().fold(W::ONE, |common, moves| common.common(&moves.denominator));
        let words = self.denominator.words();
        let cost = W::cost(words, common.words());
        let mut endings: BTreeMap<Ending, W> = BTreeMap::new();
        let mut damage = None;

        // An idle bundle goes on as it is, so those come first, before anything is added to them.
        let mut after = Bundles::with_capacity_and_hasher(self.bundles.len(), FxBuildHasher);
        let mut moving = Vec::with_capacity(self.bundles.len());
        for ((state, bundle), moves) in self.bundles.drain(..).zip(moves) {
            if moves.idle && common == W::ONE {
                endings.entry(Ending::UNAFFECTED).or_insert(W::ZERO).add(&bundle.weight);
                after.insert(state, bundle);
            } else {
                moving.push((bundle, moves));
            }
        }
        let stayed = after.len();
        let mut cells = 0;
        for (from, moves) in moving {
            let factor = common.over(&moves.denominator);
            let width = from.histograms.len();
            let size: usize = from.histograms.iter().map(|it| it.weights.len()).sum();
            let each = (size as u64 + 2) * cost + 40 * (width as u64 + 1);
            allowance.take(moves.list.len() as u64 * each, 0)?;
            for made in &moves.list {
                let to = after.entry(made.next).or_insert_with(|| {
                    cells += size + 8 * width;
                    Bundle { weight: W::ZERO, histograms: vec![Histogram::EMPTY; width] }
                });
                let share = to.add(&from, &made.weight.times(&factor), made.ending, &self.counted);
                endings.entry(made.ending).or_insert(W::ZERO).add(&share);
                if let Some(dealt) = &made.damage {
                    allowance.take(12 * W::cost(words, words), 0)?;
                    dealt.product(&from.weight.figure(&self.denominator)).add_to(&mut damage);
                }
                // The bundles before and after are both held, with room to grow.
                allowance.room_for(cells as u64 * 4 * (size_of::<W>() as u64 + 8 * (words - 1)))?;
            }
        }
        for bundle in after.values_mut().skip(stayed) {
            bundle.histograms.iter_mut().for_each(Histogram::trim);
            bundle.weight.flush();
        }
        self.bundles = after;
        self.denominator = self.denominator.times(&common);
        self.charge_figures(endings.len())?;
        let is_certain = endings.len() == 1;
        let chance = |weight: W| {
            if is_certain { W::ONE.figure(&W::ONE) } else { weight.figure(&self.denominator) }
        };
        let endings = endings.into_iter().map(|(ending, weight)| (ending, chance(weight)));
        Ok(TargetChances { endings: endings.collect(), damage })
    }
}

impl<W: Weight> Bundle<W> {
    /// Takes in the ways that come `from` another by a move of this `weight`, and gives their
    /// weight.
    #[inline]
    fn add(&mut self, from: &Self, weight: &W, ending: Ending, counted: &[OutcomeId]) -> W {
        for (at, (to, from)) in self.histograms.iter_mut().zip(&from.histograms).enumerate() {
            let counts = ending.adds_to(if at == 0 { UNAFFECTED } else { counted[at - 1] });
            to.add(from, weight, usize::from(counts));
        }
        let share = from.weight.times(weight);
        self.weight.add(&share);
        share
    }
}
