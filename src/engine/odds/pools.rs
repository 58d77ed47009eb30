//! The chance of each result of dice that are rerolled, exploded, counted or asked about.
//!
//! One die's chances come first. The dice are then added one at a time or, where some are kept,
//! placed a score at a time from the end that is kept.

use super::allowance::{Allowance, Halt};
use super::distribution::{Distribution, choices, powers};
use super::weight::Weight;
use crate::base::dice::Hand;
use crate::base::{Dice, Keep};

pub fn distribution<W: Weight>(
    dice: Dice,
    allowance: &mut Allowance,
) -> Result<Distribution<W>, Halt> {
    let die = one_die::<W>(dice);
    let denominator = (0..dice.count).fold(W::ONE, |product, _| product.times(&die.denominator));
    let results = (dice.results().end() - dice.results().start() + 1) as u64;
    let count = u64::from(dice.count);
    let scores = die.weights.len() as u64;
    let steps = match dice {
        Dice { by_face: true, .. } => 8 * (count + u64::from(dice.sides)),
        _ if dice.kept == dice.count => count * scores,
        _ => count * count * scores,
    };
    let words = denominator.words();
    let work = (results * steps).saturating_mul(W::cost(words, die.denominator.words()));
    let held = if dice.by_face || dice.kept == dice.count { 2 } else { 2 * count };
    allowance
        .take(work, held * results * 8 * (words + 3))
        .map_err(|_| Halt::TooLarge(Some(dice)))?;
    let weights = if dice.by_face {
        dice.results().map(|number| of_hand(&Hand::numbered(dice, number), &die.weights)).collect()
    } else if dice.kept == dice.count {
        (0..dice.count).fold(vec![W::ONE], |sums, _| add_die(&sums, &die.weights))
    } else {
        keep(dice, &die.weights)
    };
    Ok(Distribution { weights, denominator })
}

/// The weight of each score of one die from the least, or of each face if those are asked about.
fn one_die<W: Weight>(mut dice: Dice) -> Distribution<W> {
    if dice.by_face {
        dice.counted = None;
    }
    let sides = dice.sides;
    let face = W::of_faces(1, sides);
    let whole = W::of_faces(sides, sides);
    let (least, most) = dice.scores().into_inner();
    let mut weights = vec![W::ZERO; (most - least + 1) as usize];
    let first = |shown: u32| {
        if dice.rerolled.len() == 0 {
            return face.clone();
        }
        let stays = if dice.rerolled.has(shown) { 0 } else { sides };
        face.times(&W::of_faces(stays + dice.rerolled.len(), sides))
    };
    let unused_throws = powers(&whole, dice.depth() - 1);
    // The weight of the top faces that lead to this throw.
    let mut reached = W::ONE;
    for (throw, unused) in (0..).zip(unused_throws.iter().rev()) {
        let weight = |shown| reached.times(&if throw == 0 { first(shown) } else { face.clone() });
        let stops = if throw + 1 == dice.depth() { sides } else { sides - 1 };
        for shown in 1..=stops {
            let score = throw * dice.worth(sides) + dice.worth(shown);
            weights[(score - least) as usize].add(&weight(shown).times(unused));
        }
        reached = weight(sides);
    }
    let throws = dice.depth() + dice.rerolled.len().min(1);
    Distribution { weights, denominator: powers(&whole, throws).swap_remove(throws as usize) }
}

fn add_die<W: Weight>(sums: &[W], die: &[W]) -> Vec<W> {
    let mut next = vec![W::ZERO; sums.len() + die.len() - 1];
    for (score, weight) in die.iter().enumerate() {
        W::add_all(&mut next[score..], sums, weight);
    }
    next
}

fn keep<W: Weight>(dice: Dice, die: &[W]) -> Vec<W> {
    let totals = dice.kept as usize * (die.len() - 1) + 1;
    let mut scores: Vec<(usize, &W)> = die.iter().enumerate().collect();
    if dice.keep == Keep::Highest {
        scores.reverse();
    }
    // By how many dice are placed, the weight of each total of the kept ones among them.
    let mut placed = vec![vec![W::ZERO; totals]; dice.count as usize + 1];
    placed[0][0] = W::ONE;
    for (score, weight) in scores {
        let alike = powers(weight, dice.count);
        for before in (0..dice.count).rev() {
            let (done, ahead) = placed.split_at_mut(before as usize + 1);
            let ways = choices::<W>(dice.count - before).zip(&alike).skip(1);
            for ((more, into), (ways, alike)) in (1..).zip(ahead).zip(ways) {
                let kept = dice.kept.saturating_sub(before).min(more) as usize;
                W::add_all(&mut into[kept * score..], &done[before as usize], &ways.times(alike));
            }
        }
    }
    placed.swap_remove(dice.count as usize)
}

/// The weight of all the orders in which a hand's faces can fall.
fn of_hand<W: Weight>(hand: &Hand, faces: &[W]) -> W {
    let mut weight = W::ONE;
    let mut placed = 0;
    for run in hand.runs() {
        for (alike, face) in (1..).zip(run) {
            placed += 1;
            weight = weight.times(&faces[*face as usize - 1]).scaled(placed, alike);
        }
    }
    weight
}
