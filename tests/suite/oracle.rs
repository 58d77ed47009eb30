//! Slow, obvious odds: plays a rule with every sequence of faces, one die at a time.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use rebuke::{Figure, Odds};

/// Dice that step through every sequence of faces, as an odometer does.
#[derive(Default)]
pub struct Odometer {
    /// Each die rolled so far: its face and its sides.
    dice: Vec<(i64, i64)>,
    next: usize,
}

impl Odometer {
    pub fn die(&mut self, sides: i64) -> i64 {
        if self.next == self.dice.len() {
            self.dice.push((1, sides));
        }
        self.next += 1;
        self.dice[self.next - 1].0
    }

    pub fn dice(&mut self, count: i64, sides: i64) -> Vec<i64> {
        (0..count).map(|_| self.die(sides)).collect()
    }

    /// Goes on to the next sequence, if there is one.
    pub fn advance(&mut self) -> bool {
        while self.dice.pop_if(|(face, sides)| face == sides).is_some() {}
        self.next = 0;
        self.dice.last_mut().map(|(face, _)| *face += 1).is_some()
    }
}

/// Each creature's outcome, and the damage dealt in all.
pub type Ending = (Vec<&'static str>, i64);

/// The chance of each way that `play` can end.
pub fn every_ending<E: Ord>(mut play: impl FnMut(&mut Odometer) -> E) -> BTreeMap<E, RBig> {
    let (mut odometer, mut ways) = (Odometer::default(), BTreeMap::<(E, i128), u64>::new());
    loop {
        let ending = play(&mut odometer);
        *ways
            .entry((ending, odometer.dice.iter().map(|die| i128::from(die.1)).product()))
            .or_default() += 1;
        if !odometer.advance() {
            break;
        }
    }
    let mut chances = BTreeMap::new();
    for ((ending, of), ways) in ways {
        *chances.entry(ending).or_default() += RBig::from(ways) / RBig::from(of);
    }
    chances
}

/// Asserts that `fractions` are exactly the chances of `endings`, and `floats` nearly so.
#[track_caller]
pub fn assert_odds(endings: &BTreeMap<Ending, RBig>, fractions: &Odds, floats: &Odds) {
    let sum = |value: &dyn Fn(&Ending) -> i64| {
        endings
            .iter()
            .fold(RBig::ZERO, |sum, (ending, chance)| sum + chance * RBig::from(value(ending)))
    };
    let agree = |wanted: &RBig, fraction: &Figure, float: &Figure| {
        assert_eq!(fraction.to_string(), wanted.to_string());
        assert!(
            (float.to_f64() - wanted.to_f64().value()).abs() < 1e-12,
            "{float} is not {wanted}"
        );
    };
    for (index, (exact, near)) in fractions.undead.iter().zip(&floats.undead).enumerate() {
        let mut possible: Vec<&str> = endings.keys().map(|ending| ending.0[index]).collect();
        possible.sort_unstable();
        possible.dedup();
        assert_eq!((exact.outcomes.len(), near.outcomes.len()), (possible.len(), possible.len()));
        for outcome in possible {
            let wanted = sum(&|ending| i64::from(ending.0[index] == outcome));
            agree(&wanted, exact.chance(outcome).unwrap(), near.chance(outcome).unwrap());
        }
    }
    let distribution = |counts: &dyn Fn(&str) -> bool, exact: &[Figure], near: &[Figure]| {
        assert_eq!((exact.len(), near.len()), (fractions.undead.len() + 1, exact.len()));
        for (count, (exact, near)) in exact.iter().zip(near).enumerate() {
            agree(
                &sum(&|ending| {
                    i64::from(ending.0.iter().filter(|outcome| counts(outcome)).count() == count)
                }),
                exact,
                near,
            );
        }
    };
    distribution(&|outcome| outcome != "unaffected", &fractions.affected, &floats.affected);
    for ((name, exact), (_, near)) in fractions.counts.iter().zip(&floats.counts) {
        distribution(&|outcome| *name == outcome, exact, near);
    }
    match fractions.damage.as_ref().zip(floats.damage.as_ref()) {
        Some((exact, near)) => agree(&sum(&|ending| ending.1), exact, near),
        None => assert_eq!(sum(&|ending| ending.1), RBig::ZERO),
    }
}

/// A runner of `cases` generated cases, the same ones every time.
pub fn runner(cases: u32) -> proptest::test_runner::TestRunner {
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Config::default()
    })
}
