//! Sampling on one core, beside a loop written by hand for the level check.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rebuke::{Request, Ruleset};

use crate::horde::{Horde, MONSTERS};
use crate::support::{header, ms, row, time};

const TRIALS: u64 = 1_000_000;

pub fn measure() {
    let ua = Ruleset::shipped("ua").unwrap();
    header(&["A million trials", "rebuke", "by hand", "rebuke / by hand"]);
    for (level, count) in [(3, 4), (10, 4), (3, 20), (10, 20), (3, 200), (10, 200)] {
        let horde = Horde::new(level, count, &MONSTERS[..7], 60, 7);
        let encounter = horde.encounter(&ua);
        let sample = || ua.sample(&encounter, &Request::default(), TRIALS, 1).unwrap();
        for (ours, theirs) in sample().affected.iter().zip(&by_hand(&horde).1[0]) {
            assert!((ours.to_f64() - *theirs as f64 / TRIALS as f64).abs() < 0.005);
        }
        let (ours, theirs) = (time(sample), time(|| by_hand(&horde)));
        row(&[
            &format!("Level {level}, {count} undead"),
            &ms(ours),
            &ms(theirs),
            &format!("{:.2}", ours / theirs),
        ]);
    }
}

/// Each target's outcomes, and histograms of the number affected, frozen, turned and destroyed.
/// Everything but the dice is worked out first, and a trial ends once no later target fits.
fn by_hand(horde: &Horde) -> (Vec<[u64; 4]>, [Vec<u64>; 4]) {
    let target = |&((_, hd, resistance, charisma), distance): &(crate::horde::Monster, i64)| {
        let cost = hd + resistance + if resistance >= 4 { 2 } else { 0 };
        (distance, cost, 10 + cost + (charisma - 10).div_euclid(2) - horde.level - 2, cost)
    };
    let mut targets: Vec<(i64, i64, i64, i64)> = horde.undead.iter().map(target).collect();
    targets.sort_by_key(|target| (target.0, target.1));
    for at in (1..targets.len()).rev() {
        targets[at - 1].3 = targets[at - 1].3.min(targets[at].3);
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let (mut outcomes, mut histograms) =
        (vec![[0; 4]; targets.len()], [(); 4].map(|()| vec![0; targets.len() + 1]));
    for _ in 0..TRIALS {
        let (mut power, mut counts) = (3 * horde.level, [0; 4]);
        for (&(_, cost, needed, cheapest), outcomes) in targets.iter().zip(&mut outcomes) {
            if cheapest > power {
                break;
            }
            if cost > power {
                continue;
            }
            let outcome = if 2 * cost <= horde.level {
                3
            } else {
                let check = (((rng.next_u64() >> 32) * 20) >> 32) as i64 + 1;
                usize::from(check >= needed) + usize::from(check >= needed + 5)
            };
            outcomes[outcome] += 1;
            counts[outcome] += 1;
            power -= if outcome > 0 { cost } else { 0 };
        }
        counts[0] = counts[1] + counts[2] + counts[3];
        for (histogram, count) in histograms.iter_mut().zip(counts) {
            histogram[count] += 1;
        }
    }
    (outcomes, histograms)
}
