//! The two ways to go on from a fork: down every way with its chance, or each trial down one.

use std::marker::PhantomData;
use std::rc::Rc;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::cast::Cast;
use super::census::{Census, Headcount, PER_STANDING, STANDING_BYTES, Standings, Weighed};
use super::tree::{Fork, Tree, waiting};
use crate::engine::Figure;
use crate::engine::answers::generator;
use crate::engine::odds::{Allowance, Chance, Halt, START, StateId, Ways, Weight};
use crate::state::RandomSize;

/// Some undead, with the targets among them [`waiting`].
type LinedUp<W> = Vec<(Headcount, Chance<W>)>;

pub trait Branching {
    type Weight: Weight;

    /// The weight of a whole forecast, which is about to begin.
    fn begin(&mut self) -> Chance<Self::Weight>;

    /// The share of the whole that a weight is, which for a mean can be more than 1.
    fn share(&self, weight: &Chance<Self::Weight>) -> Figure;

    /// Parts a `weight` among the sizes that a group can have.
    fn sizes(
        &mut self,
        size: RandomSize,
        weight: &Chance<Self::Weight>,
        allowance: &mut Allowance,
    ) -> Result<Ways<usize, Self::Weight>, Halt>;

    /// Decides every target, and then the `afterwards` lines.
    fn attempt(
        &mut self,
        tree: &mut Tree<Self::Weight>,
        cast: &mut Cast,
        lined_up: LinedUp<Self::Weight>,
    ) -> Result<Standings<Self::Weight>, Halt>;
}

/// Follows every way.
pub struct Exact<W>(PhantomData<W>);

/// Follows so many trials. A weight is a number of them.
pub struct Sampled {
    trials: u64,
    /// The trials in all the batches of the sample.
    of: u64,
    start: Xoshiro256PlusPlus,
    rng: Xoshiro256PlusPlus,
}

/// What some targets of one lot become, and the state of the attempt after them.
type Spread<W> = Vec<((Headcount, StateId), Chance<W>)>;

impl<W: Weight> Exact<W> {
    pub fn new() -> Self {
        Self(PhantomData)
    }

    /// Extends `spreads`, which are for none of a lot's targets, then one and so on, up to `count`.
    fn spread(
        tree: &mut Tree<W>,
        cast: &mut Cast,
        lot: usize,
        spreads: &mut Vec<Spread<W>>,
        count: usize,
    ) -> Result<(), Halt> {
        while let [.., fewer] = &spreads[..]
            && spreads.len() <= count
        {
            let mut more = Weighed::new();
            for ((undead, state), so_far) in fewer {
                let fork = Rc::clone(tree.fates(lot, *state, cast)?);
                tree.allowance()
                    .take(fork.ways.len() as u64 * (PER_STANDING + so_far.cost()), 0)?;
                for ((guise, next), chance) in &fork.ways {
                    let mut undead = undead.clone();
                    undead.add(*guise, 1);
                    more.add((undead, *next), so_far.times(chance));
                }
            }
            tree.allowance().take(0, STANDING_BYTES / 2 * more.0.len() as u64)?;
            spreads.push(more.into_list());
        }
        Ok(())
    }
}

impl<W: Weight> Branching for Exact<W> {
    type Weight = W;

    fn begin(&mut self) -> Chance<W> {
        Chance::CERTAIN
    }

    fn share(&self, weight: &Chance<W>) -> Figure {
        weight.weight.ratio(&weight.denominator).unwrap_or(Figure::Float(0.0))
    }

    fn sizes(
        &mut self,
        size: RandomSize,
        weight: &Chance<W>,
        allowance: &mut Allowance,
    ) -> Result<Ways<usize, W>, Halt> {
        let each = size.chances::<W>(allowance)?.into_iter();
        Ok(each.map(|(count, chance)| (count, weight.times(&chance))).collect())
    }

    fn attempt(
        &mut self,
        tree: &mut Tree<W>,
        cast: &mut Cast,
        lined_up: LinedUp<W>,
    ) -> Result<Standings<W>, Halt> {
        let mut ways: Spread<W> =
            lined_up.into_iter().map(|(undead, chance)| ((undead, START), chance)).collect();
        for lot in 0..tree.lots.len() {
            let mut known: FxHashMap<StateId, Vec<Spread<W>>> = FxHashMap::default();
            let mut onward = Weighed::new();
            onward.0.reserve(2 * ways.len());
            for ((mut undead, state), so_far) in ways {
                let count = undead.take_last(waiting(lot)).unwrap_or(0);
                let nobody = || vec![vec![((Headcount::default(), state), Chance::CERTAIN)]];
                let spreads = known.entry(state).or_insert_with(nobody);
                Self::spread(tree, cast, lot, spreads, count)?;
                tree.allowance()
                    .take(spreads[count].len() as u64 * (PER_STANDING + so_far.cost()), 0)?;
                for ((decided, state), chance) in &spreads[count] {
                    let mut undead = undead.clone();
                    undead.add_all(decided);
                    onward.add((undead, tree.after_lot(lot, *state)?), so_far.times(chance));
                }
                tree.allowance().room_for(2 * STANDING_BYTES * onward.0.len() as u64)?;
            }
            ways = onward.into_list();
        }
        let mut standings = Vec::with_capacity(ways.len());
        for ((undead, state), so_far) in ways {
            for (party, chance) in &tree.sequels(state, cast)?.ways {
                standings
                    .push((Census { party: *party, undead: undead.clone() }, so_far.times(chance)));
            }
            tree.allowance().room_for(2 * STANDING_BYTES * standings.len() as u64)?;
        }
        Ok(standings)
    }
}

impl Sampled {
    /// The trials in a batch, whose dice depend on its number and the seed alone.
    pub const BATCH: u64 = 1 << 15;

    /// One `batch` of a sample `of` so many trials.
    pub fn new(of: u64, seed: u64, batch: u64) -> Self {
        let start = generator(seed, batch);
        Self { trials: Self::BATCH.min(of - batch * Self::BATCH), of, rng: start.clone(), start }
    }

    #[inline]
    fn way<'f, T>(&mut self, fork: &'f Fork<T, f64>) -> &'f T {
        let last = fork.ways.len() - 1;
        let draw: f64 = if last == 0 { 0.0 } else { self.rng.random() };
        &fork.ways[fork.ends[..last].partition_point(|&end| end <= draw)].0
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
        tree: &mut Tree<f64>,
        cast: &mut Cast,
        lined_up: LinedUp<f64>,
    ) -> Result<Standings<f64>, Halt> {
        let mut standings = Weighed::new();
        for (mut resting, trials) in lined_up {
            let lots = (0..tree.lots.len())
                .filter_map(|lot| Some((lot, resting.take_last(waiting(lot))?)));
            let lots: smallvec::SmallVec<[(usize, usize); 8]> = lots.collect();
            let targets: usize = lots.iter().map(|(_, count)| count).sum();
            tree.allowance().take(trials.weight as u64 * (PER_STANDING + 8 * targets as u64), 0)?;
            for _ in 0..trials.weight as u64 {
                let mut undead = resting.clone();
                let mut state = START;
                for &(lot, mut left) in &lots {
                    while left > 0 {
                        let fork = tree.fates(lot, state, cast)?;
                        let &(guise, next) = self.way(fork);
                        // If nothing is left to chance and nothing changes, the rest fare the same.
                        let alike = if fork.ways.len() == 1 && next == state { left } else { 1 };
                        undead.add(guise, alike);
                        left -= alike;
                        state = next;
                    }
                    state = tree.after_lot(lot, state)?;
                }
                let party = *self.way(&*tree.sequels(state, cast)?);
                standings.add(Census { party, undead }, Chance::CERTAIN);
            }
        }
        Ok(standings.into_list())
    }
}
