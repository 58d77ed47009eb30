//! Exact odds, in one pass over the targets.
//!
//! The counts that are reported stay out of the state. Each state carries its chance, and one
//! histogram for each count, so the work grows with the number of states and not with their
//! product with every mix of outcomes.

use super::allowance::{Allowance, Halt};
use super::histogram::Histogram;
use super::moves::{Explorer, Move, START, StateId};
use super::refusal::refusal;
use super::weight::Weight;
use super::{Chances, Figure, Findings, Job};
use crate::base::diagnostic::Result;
use crate::base::limits;
use crate::base::value::Word;
use crate::compile::ruleset::{OutcomeId, UNAFFECTED};

/// The ways of reaching one state.
struct Bundle<W> {
    state: StateId,
    weight: W,
    /// The number affected, then the count of each of `Pass::counted`.
    histograms: Vec<Histogram<W>>,
}

struct Pass<'a, W> {
    job: &'a Job<'a>,
    explorer: Explorer<'a, W>,
    bundles: Vec<Bundle<W>>,
    denominator: W,
    /// The outcomes met so far, but `unaffected`. While there is one, it needs no histogram.
    counted: Vec<OutcomeId>,
    /// By state, its place among the bundles being filled.
    places: Vec<Option<usize>>,
    /// Buffers to use again.
    spare: Vec<Bundle<W>>,
    before: Vec<Bundle<W>>,
    moves: Vec<usize>,
    /// By outcome, its weight for the target in hand.
    outcomes: Vec<Option<W>>,
}

pub(super) fn forward<W: Weight>(job: &Job) -> Result<Findings> {
    let certain = Histogram { least: 0, weights: vec![W::ONE] };
    let mut pass = Pass {
        job,
        explorer: Explorer::new(
            job,
            Allowance { work: limits::ODDS_WORK, bytes: limits::ODDS_BYTES },
        ),
        bundles: vec![Bundle { state: START, weight: W::ONE, histograms: vec![certain] }],
        denominator: W::ONE,
        counted: Vec::new(),
        places: Vec::new(),
        spare: Vec::new(),
        before: Vec::new(),
        moves: Vec::new(),
        outcomes: vec![None; job.plan.simplifier.program.ruleset.outcomes.len()],
    };
    pass.run().map_err(|halt| match halt {
        Halt::Problems(problems) => problems,
        Halt::TooLarge(dice) => refusal(&pass.explorer, dice).into(),
    })
}

impl<W: Weight> Pass<'_, W> {
    fn run(&mut self) -> Result<Findings, Halt> {
        let plan = &self.job.plan;
        let (never, always) = (W::ZERO.figure(&W::ONE), W::ONE.figure(&W::ONE));
        let unaffected = plan.simplifier.program.ruleset.outcomes[UNAFFECTED].name;
        let mut targets = Vec::with_capacity(plan.order.len());
        let mut idle_stage = None;
        for place in 0..plan.order.len() {
            let stage = Some(self.explorer.stages[place]);
            let idle = stage == idle_stage || self.look_ahead(place)?;
            idle_stage = stage.filter(|_| idle);
            targets.push(if idle {
                (vec![(unaffected, always.clone())], None)
            } else {
                self.step()?
            });
        }
        let mut afterwards = vec![never.clone(); plan.action.afterwards.len()];
        for at in 0..self.bundles.len() {
            self.charge_figures(1)?;
            let (bundle, lines) =
                (&self.bundles[at], self.explorer.afterwards(self.bundles[at].state)?);
            for (sum, chance) in afterwards.iter_mut().zip(lines) {
                *sum = sum.plus(&chance.product(&bundle.weight.figure(&self.denominator)));
            }
        }
        let affected = self.total(0)?;
        let mut counts = Vec::new();
        for (at, outcome) in self.counted.clone().into_iter().enumerate() {
            counts.push((
                outcome,
                if self.counted.len() == 1 { affected.clone() } else { self.total(at + 1)? },
            ));
        }
        counts.sort_by_key(|count| count.0);
        Ok(Findings { targets, affected, counts, afterwards, never, always })
    }

    /// Reducing a fraction, and later adding it to a mean, costs far more than a multiplication.
    fn charge_figures(&mut self, count: usize) -> Result<(), Halt> {
        let words = self.denominator.words();
        self.explorer
            .allowance
            .take(count as u64 * 12 * W::cost(words, words), count as u64 * 16 * words)
    }

    /// One histogram summed over every state.
    fn total(&mut self, which: usize) -> Result<Vec<Figure>, Halt> {
        let mut sum = Histogram::EMPTY;
        for bundle in &self.bundles {
            sum.add(&bundle.histograms[which], &W::ONE, 0);
        }
        self.charge_figures(sum.weights.len())?;
        let weights = std::iter::repeat_n(W::ZERO, sum.least).chain(sum.weights);
        Ok(weights.map(|weight| weight.figure(&self.denominator)).collect())
    }

    /// Finds each state's moves for the target at `place`, and says whether all are idle.
    fn look_ahead(&mut self, place: usize) -> Result<bool, Halt> {
        self.moves.clear();
        self.explorer.allowance.take(40 * self.bundles.len() as u64, 0)?;
        let mut idle = true;
        for at in 0..self.bundles.len() {
            let found = self.explorer.moves(place, self.bundles[at].state)?;
            self.moves.push(found);
            idle &= self.explorer.found[found].idle;
            for index in 0..self.explorer.found[found].list.len() {
                self.count(self.explorer.found[found].list[index].outcome)?;
            }
        }
        Ok(idle)
    }

    /// Starts the histograms of an outcome, if it is met for the first time.
    #[inline]
    fn count(&mut self, outcome: OutcomeId) -> Result<(), Halt> {
        if outcome == UNAFFECTED || self.counted.contains(&outcome) {
            return Ok(());
        }
        self.counted.push(outcome);
        self.explorer.allowance.room_for((self.bundles.len() * self.counted.len()) as u64 * 64)?;
        for bundle in self.bundles.iter_mut().filter(|_| self.counted.len() > 1) {
            if self.counted.len() == 2 {
                bundle.histograms.push(bundle.histograms[0].clone());
            }
            bundle.histograms.push(Histogram { least: 0, weights: vec![bundle.weight.clone()] });
        }
        Ok(())
    }

    /// Moves every bundle past one target, and gives that target's chances.
    fn step(&mut self) -> Result<Chances, Halt> {
        let Self {
            explorer: Explorer { found, allowance, states, .. },
            bundles,
            places,
            spare,
            counted,
            outcomes,
            before,
            ..
        } = self;
        let common =
            self.moves.iter().fold(W::ONE, |common, &at| common.common(&found[at].denominator));
        let (words, width) = (self.denominator.words(), bundles[0].histograms.len());
        let cost = W::cost(words, common.words());
        let mut damage: Option<Figure> = None;
        let mut cells = 0;
        places.resize(states.len(), None);
        std::mem::swap(before, bundles);
        // An idle bundle goes on as it is, so those come first, before anything is added to them.
        let stays = |at: usize| found[at].idle && common == W::ONE;
        for (bundle, _) in before.iter_mut().zip(&self.moves).filter(|(_, at)| stays(**at)) {
            outcomes[UNAFFECTED].get_or_insert(W::ZERO).add(&bundle.weight);
            places[bundle.state] = Some(bundles.len());
            bundles.push(Bundle {
                state: bundle.state,
                weight: bundle.weight.clone(),
                histograms: std::mem::take(&mut bundle.histograms),
            });
        }
        let stayed = bundles.len();
        for (from, &at) in before.drain(..).zip(&self.moves).filter(|(_, at)| !stays(**at)) {
            let (factor, moves) = (common.over(&found[at].denominator), &found[at].list);
            let size: usize = from.histograms.iter().map(|histogram| histogram.weights.len()).sum();
            allowance.take(
                moves.len() as u64 * ((size as u64 + 2) * cost + 40 * (width as u64 + 1)),
                0,
            )?;
            for Move { next, outcome, weight, damage: dealt } in moves {
                let place = *places[*next].get_or_insert_with(|| {
                    let mut histograms =
                        spare.pop().map(|spare| spare.histograms).unwrap_or_default();
                    histograms.resize(width, Histogram::EMPTY);
                    for histogram in &mut histograms {
                        histogram.weights.clear();
                    }
                    bundles.push(Bundle { state: *next, weight: W::ZERO, histograms });
                    cells += size + 8 * width;
                    bundles.len() - 1
                });
                let (to, weight) = (&mut bundles[place], weight.times(&factor));
                let share = from.weight.times(&weight);
                to.weight.add(&share);
                outcomes[*outcome].get_or_insert(W::ZERO).add(&share);
                to.histograms[0].add(
                    &from.histograms[0],
                    &weight,
                    usize::from(*outcome != UNAFFECTED),
                );
                for ((to, from), counted) in
                    to.histograms[1..].iter_mut().zip(&from.histograms[1..]).zip(&*counted)
                {
                    to.add(from, &weight, usize::from(counted == outcome));
                }
                if let Some(dealt) = dealt {
                    allowance.take(12 * W::cost(words, words), 0)?;
                    let dealt = dealt.product(&from.weight.figure(&self.denominator));
                    damage = Some(damage.map_or_else(|| dealt.clone(), |sum| sum.plus(&dealt)));
                }
                // The bundles before and after are both held, with room to grow.
                allowance.room_for(cells as u64 * 4 * (size_of::<W>() as u64 + 8 * (words - 1)))?;
            }
            spare.push(from);
        }
        for (at, bundle) in bundles.iter_mut().enumerate() {
            places[bundle.state] = None;
            if at >= stayed {
                bundle.histograms.iter_mut().for_each(Histogram::trim);
                bundle.weight.flush();
            }
        }
        self.denominator = self.denominator.times(&common);
        let names = &self.job.plan.simplifier.program.ruleset.outcomes;
        let mut chances: Vec<(Word, Figure)> = (self.outcomes.iter_mut().zip(names))
            .filter_map(|(weight, outcome)| {
                Some((outcome.name, weight.take()?.figure(&self.denominator)))
            })
            .collect();
        if let [(_, certain)] = &mut chances[..] {
            *certain = W::ONE.figure(&W::ONE);
        }
        self.charge_figures(chances.len())?;
        Ok((chances, damage))
    }
}
