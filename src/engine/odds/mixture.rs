//! The odds of one attempt on groups of random size: those of each way that the sizes can fall,
//! weighed by its chance.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::allowance::{Allowance, Halt};
use super::distribution::Distribution;
use super::weight::{Chance, Ways, Weight};
use super::{CreatureOdds, Figure, Method, NoOdds, Odds, Precision};
use crate::base::{Code, Diagnostic, Fuel, Number, Problems, Result, Word, limits, with_commas};
use crate::compile::Ruleset;
use crate::engine::Request;
use crate::state::{FightState, RandomSize};

/// How the odds of each lineup are found.
#[derive(Clone, Copy)]
pub enum Means {
    Exact(Precision),
    /// Each lineup has its share of the trials.
    Sample {
        trials: u64,
        seed: u64,
    },
}

/// Odds that are found a lineup at a time.
pub struct Mixture {
    means: Means,
    /// The size of each random group, and the chance of that.
    lineups: Vec<(Vec<usize>, Figure)>,
    done: usize,
    sum: Option<Odds>,
    /// By undead, the chance that it is there and its odds times that chance.
    undead: BTreeMap<usize, (Figure, CreatureOdds)>,
}

impl RandomSize {
    pub fn chances<W: Weight>(self, allowance: &mut Allowance) -> Result<Ways<usize, W>, Halt> {
        let all = Distribution::<W>::new(self.dice, allowance)?;
        let mut sizes: Ways<usize, W> = Vec::new();
        for (total, weight) in self.dice.results().zip(all.weights) {
            match sizes.last_mut() {
                Some((size, chance)) if *size == self.of(total) => chance.weight.add(&weight),
                _ => sizes.push((
                    self.of(total),
                    Chance { weight, denominator: all.denominator.clone() },
                )),
            }
        }
        Ok(sizes)
    }
}

impl Mixture {
    pub fn new(fight: &FightState, means: Means) -> Result<Self> {
        let lineups = match means {
            Means::Exact(Precision::Fractions) => lineups::<UBig>(fight),
            _ => lineups::<f64>(fight),
        };
        let lineups = lineups.map_err(|_| {
            let most = with_commas(limits::LINEUPS);
            let message = format!("the sizes of these groups can fall in more than {most} ways");
            Diagnostic::error(Code::TooLarge, message)
                .help("give some a fixed size, or add `--rounds 1`")
        })?;
        Ok(Self { means, lineups, done: 0, sum: None, undead: BTreeMap::new() })
    }

    /// Weighs one more lineup, and gives the odds if that was the last.
    pub fn advance(
        &mut self,
        ruleset: &Ruleset,
        fight: &FightState,
        request: &Request,
        fuel: &mut Fuel,
    ) -> Result<Option<Odds>, NoOdds> {
        let (sizes, chance) = self.lineups[self.done].clone();
        let (lineup, places) = fight.with_sizes(&sizes);
        let mut odds = match self.means {
            Means::Exact(precision) => ruleset.odds_within(&lineup, request, precision, fuel)?,
            Means::Sample { trials, seed } => {
                let share = ((trials as f64 * chance.to_f64()).ceil() as u64).clamp(1, trials);
                let seed = seed.wrapping_add((self.done as u64) << 40);
                ruleset.sample_of(&lineup, request, share, seed).map_err(NoOdds::Failed)?
            }
        };
        for (place, own) in places.into_iter().zip(std::mem::take(&mut odds.undead)) {
            self.add_creature(place, own, &chance);
        }
        self.add(odds, &chance, fight.undead.len());
        self.done += 1;
        Ok((self.done == self.lineups.len()).then(|| self.odds(ruleset)).flatten())
    }

    pub fn finish(
        mut self,
        ruleset: &Ruleset,
        fight: &FightState,
        request: &Request,
        fuel: &mut Fuel,
    ) -> Result<Odds, NoOdds> {
        loop {
            if let Some(odds) = self.advance(ruleset, fight, request, fuel)? {
                return Ok(odds);
            }
        }
    }

    pub fn progress(&self) -> f64 {
        self.done as f64 / self.lineups.len() as f64
    }

    fn add_creature(&mut self, place: usize, own: CreatureOdds, chance: &Figure) {
        let never = chance.times(Number::ZERO);
        let blank =
            CreatureOdds { outcomes: Vec::new(), affected: None, damage: None, ..own.clone() };
        let (there, sum) = self.undead.entry(place).or_insert((never.clone(), blank));
        // Until one lineup says otherwise, any outcome counts as affecting it.
        let affected = |own: &CreatureOdds| {
            let others = own.outcomes.iter().filter(|(name, _)| *name != "unaffected");
            own.affected
                .clone()
                .unwrap_or_else(|| others.fold(never.clone(), |sum, it| sum.plus(&it.1)))
        };
        if own.affected.is_some() || sum.affected.is_some() {
            sum.affected = Some(affected(sum).plus(&affected(&own).product(chance)));
        }
        *there = there.plus(chance);
        add_each(&mut sum.outcomes, &own.outcomes, chance);
        own.damage.into_iter().for_each(|damage| damage.product(chance).add_to(&mut sum.damage));
    }

    fn add(&mut self, odds: Odds, chance: &Figure, most: usize) {
        let never = chance.times(Number::ZERO);
        let sum = self.sum.get_or_insert_with(|| Odds {
            affected: vec![never.clone(); most + 1],
            all: never.clone(),
            counts: Vec::new(),
            hit_dice: Some(never.clone()),
            damage: None,
            afterwards: Vec::new(),
            caster_outcomes: Vec::new(),
            caster_damage: None,
            ..odds.clone()
        });
        let add_all = |sums: &mut [Figure], chances: &[Figure]| {
            sums.iter_mut().zip(chances).for_each(|(sum, it)| *sum = sum.plus(&it.product(chance)));
        };
        // An outcome that a lineup cannot give has a count of 0 there.
        let so_far = sum.affected.iter().fold(never.clone(), |sum, it| sum.plus(it));
        for (name, _) in &odds.counts {
            if sum.counts.iter().all(|(known, _)| known != name) {
                let rest = std::iter::repeat_n(never.clone(), most);
                sum.counts.push((*name, [so_far.clone()].into_iter().chain(rest).collect()));
            }
        }
        for (name, sums) in &mut sum.counts {
            match odds.counts.iter().find(|(own, _)| own == name) {
                Some((_, chances)) => add_all(sums, chances),
                None => sums[0] = sums[0].plus(chance),
            }
        }
        // A value is left over only if it is with every lineup.
        sum.warnings.retain(|known| odds.warnings.iter().any(|own| own.message == known.message));
        sum.all = sum.all.plus(&odds.all.product(chance));
        add_all(&mut sum.affected, &odds.affected);
        sum.hit_dice =
            sum.hit_dice.take().zip(odds.hit_dice).map(|(sum, it)| sum.plus(&it.product(chance)));
        for (sum, own) in
            [(&mut sum.damage, odds.damage), (&mut sum.caster_damage, odds.caster_damage)]
        {
            if let Some(damage) = own {
                damage.product(chance).add_to(sum);
            }
        }
        add_each(&mut sum.afterwards, &odds.afterwards, chance);
        add_each(&mut sum.caster_outcomes, &odds.caster_outcomes, chance);
        for assumed in odds.assumed {
            if !sum.assumed.contains(&assumed) {
                sum.assumed.push(assumed);
            }
        }
    }

    /// Each creature's chances are those that it has if it is there.
    fn odds(&mut self, ruleset: &Ruleset) -> Option<Odds> {
        let mut odds = self.sum.take()?;
        odds.counts.sort_by_key(|(name, _)| ruleset.outcome(*name));
        odds.caster_outcomes.sort_by_key(|(name, _)| ruleset.outcome(*name));
        for (there, mut own) in std::mem::take(&mut self.undead).into_values() {
            own.outcomes.sort_by_key(|(name, _)| ruleset.outcome(*name));
            let outcomes = own.outcomes.iter_mut().map(|(_, chance)| chance);
            outcomes
                .chain(&mut own.affected)
                .chain(&mut own.damage)
                .for_each(|it| *it = it.over(&there));
            odds.undead.push(CreatureOdds { presence: there.to_f64(), ..own });
        }
        if let Means::Sample { trials, seed } = self.means {
            odds.method = Method::Sampled { trials, seed };
        }
        Some(odds)
    }
}

fn add_each(sums: &mut Vec<(Word, Figure)>, figures: &[(Word, Figure)], chance: &Figure) {
    for (name, figure) in figures {
        match sums.iter_mut().find(|(known, _)| known == name) {
            Some((_, sum)) => *sum = sum.plus(&figure.product(chance)),
            None => sums.push((*name, figure.product(chance))),
        }
    }
}

fn lineups<W: Weight>(fight: &FightState) -> Result<Vec<(Vec<usize>, Figure)>, Halt> {
    let mut allowance = Allowance::new(limits::ODDS_WORK, limits::ODDS_BYTES);
    let mut lineups = vec![(Vec::new(), Chance::<W>::CERTAIN)];
    for size in fight.random_sizes() {
        let sizes = size.chances::<W>(&mut allowance)?;
        if lineups.len() * sizes.len() > limits::LINEUPS {
            return Err(Halt::TooLarge(None));
        }
        let longer = lineups.iter().flat_map(|(so_far, chance)| {
            sizes
                .iter()
                .map(move |(size, own)| ([so_far, &[*size][..]].concat(), chance.times(own)))
        });
        lineups = longer.collect();
    }
    Ok(lineups.into_iter().map(|(sizes, chance)| (sizes, chance.figure())).collect())
}

impl Ruleset {
    /// Sampled odds on this thread, for groups of any size.
    pub(crate) fn sample_of(
        &self,
        fight: &FightState,
        request: &Request,
        trials: u64,
        seed: u64,
    ) -> Result<Odds> {
        if fight.has_random_sizes() {
            super::sample::check_trials(trials)?;
            let mixture = Mixture::new(fight, Means::Sample { trials, seed })?;
            return mixture.finish(self, fight, request, &mut Fuel::new(0)).map_err(Problems::from);
        }
        let sampler = super::sample::Sampler::new(self, fight, request, trials, seed)?;
        let mut counts = sampler.counts();
        for batch in 0..sampler.count() {
            sampler.run(batch, &mut counts)?;
        }
        Ok(sampler.odds(counts))
    }
}
