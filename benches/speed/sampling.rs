//! Sampling on one core, beside loops written by hand.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rebuke::{Request, Ruleset};

use crate::horde::{Horde, MONSTERS, rules};
use crate::support::{header, ms, row, time};

const TRIALS: u64 = 1_000_000;

pub fn measure() {
    let ua = Ruleset::shipped("ua").unwrap();
    header(&["A million trials", "rebuke", "by hand", "rebuke / by hand"]);
    for (level, count) in [(3, 4), (10, 4), (3, 20), (10, 20), (3, 200), (10, 200)] {
        let horde = Horde::new(level, count, &MONSTERS[..7], 60, 7);
        race(&format!("Level check, level {level}, {count} undead"), &ua, &horde, || {
            let (outcomes, [affected, others @ ..]) = level_check(&horde);
            (affected, (outcomes, others))
        });
    }
    let horde = Horde::new(8, 36, &MONSTERS, 30, 7);
    let kinds = rules(include_str!("../rules/kinds.turn"));
    race("`kinds`, 36 undead", &kinds, &horde, || budget_for_each_kind::<false>(&horde));
    let costs = rules(include_str!("../rules/kinds-and-costs.turn"));
    race("`kinds-and-costs`, 36 undead", &costs, &horde, || budget_for_each_kind::<true>(&horde));
}

/// `by_hand` gives the histogram of the number affected, and whatever else it counts.
fn race<T>(work: &str, ruleset: &Ruleset, horde: &Horde, by_hand: impl Fn() -> (Vec<u64>, T)) {
    let encounter = horde.encounter(ruleset);
    let sample = || ruleset.sample(&encounter, &Request::default(), TRIALS, 1).unwrap();
    for (ours, theirs) in sample().affected.iter().zip(by_hand().0) {
        assert!((ours.to_f64() - theirs as f64 / TRIALS as f64).abs() < 0.005);
    }
    let (ours, theirs) = (time(sample), time(&by_hand));
    row(&[&work, &ms(ours), &ms(theirs), &format!("{:.2}", ours / theirs)]);
}

fn roll(rng: &mut impl Rng, count: i64, sides: u64) -> i64 {
    (0..count).map(|_| (((rng.next_u64() >> 32) * sides) >> 32) as i64 + 1).sum()
}

/// The histogram of the number turned, and how often each target is. A budget is rolled when it is
/// first needed.
fn budget_for_each_kind<const IS_OPPOSED: bool>(horde: &Horde) -> (Vec<u64>, Vec<u64>) {
    let mut targets: Vec<(i64, i64)> =
        horde.undead.iter().map(|&((_, hd, ..), distance)| (distance, hd)).collect();
    targets.sort_by_key(|target| target.0);
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let (mut histogram, mut turned) = (vec![0; targets.len() + 1], vec![0; targets.len()]);
    for _ in 0..TRIALS {
        let (mut budgets, mut count) = ([None; 10], 0);
        let faith = if IS_OPPOSED { 0 } else { roll(rng, 1, 20) };
        for (&(_, hd), turned) in targets.iter().zip(&mut turned) {
            let lead =
                if IS_OPPOSED { roll(rng, 1, 20) - roll(rng, 1, 20) - hd } else { faith - 10 };
            if lead + horde.level <= hd {
                continue;
            }
            let price = if IS_OPPOSED { roll(rng, hd, 4) } else { hd };
            let dice = if IS_OPPOSED { 8 } else { 3 };
            let power = budgets[hd as usize].get_or_insert_with(|| roll(rng, dice, 6));
            if price <= *power {
                *power -= price;
                *turned += 1;
                count += 1;
            }
        }
        histogram[count] += 1;
    }
    (histogram, turned)
}

/// Each target's outcomes, and histograms of the number affected, frozen, turned and destroyed.
/// Everything but the dice is worked out first, and a trial ends once no later target fits.
fn level_check(horde: &Horde) -> (Vec<[u64; 4]>, [Vec<u64>; 4]) {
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
                let check = roll(&mut rng, 1, 20);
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
