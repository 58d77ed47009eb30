//! The chance of each total of a handful of dice.

use super::allowance::{Allowance, Halt};
use super::pools;
use super::weight::Weight;
use crate::base::{Dice, Keep, Value};

pub struct Distribution<W> {
    /// The weight of each of [`Dice::results`].
    pub weights: Vec<W>,
    pub denominator: W,
}

impl<W: Weight> Distribution<W> {
    pub fn new(dice: Dice, allowance: &mut Allowance) -> Result<Self, Halt> {
        if dice.by_face || !dice.is_fair() {
            return pools::distribution(dice, allowance);
        }
        let Dice { count, sides, kept, keep, .. } = dice;
        let whole = W::of_faces(sides, sides);
        let denominator = (0..count).fold(W::ONE, |product, _| product.times(&whole));
        let (n, s, k, words) =
            (u64::from(count), u64::from(sides), u64::from(kept), denominator.words());
        let work = if kept == count {
            4 * n * n * s * W::cost(words, 1)
        } else {
            s * k * (2 * k * s * W::cost(words, words / 2 + 1) + 8 * n * W::cost(words, 1))
        };
        allowance
            .take(work, 3 * k * s * 8 * (words + 3))
            .map_err(|_| Halt::TooLarge(Some(dice)))?;
        let mut weights = if kept == count {
            (0..count).fold(vec![W::ONE], |sums, _| add_die(&sums, sides, sides))
        } else {
            keep_highest(dice)
        };
        if keep == Keep::Lowest {
            weights.reverse();
        }
        Ok(Self { weights, denominator })
    }
}

/// Adds to `sums` a die that shows one of `faces` consecutive faces, out of `sides`.
///
/// Sums of like dice are symmetric. Only the rising half is worked out, with a sliding window,
/// which also keeps floats accurate far into the tails.
fn add_die<W: Weight>(sums: &[W], faces: u32, sides: u32) -> Vec<W> {
    let (face, width) = (W::of_faces(1, sides), faces as usize);
    let length = sums.len() + width - 1;
    let mut next = Vec::with_capacity(length);
    let mut window = W::ZERO;
    for at in 0..length.div_ceil(2) {
        let mut step = sums.get(at).cloned().unwrap_or(W::ZERO);
        if at >= width {
            step.subtract(&sums[at - width]);
        }
        window.add(&step);
        next.push(window.times(&face));
    }
    next.extend_from_within(..length / 2);
    next[length.div_ceil(2)..].reverse();
    next
}

/// The totals of the highest `kept` dice.
///
/// Call the lowest kept face the cut. Some `above < kept` dice beat it, enough others equal it to
/// fill the kept places, and the rest are no higher. The total is `kept * cut`, plus a plain sum
/// of `above` dice with the faces over the cut.
fn keep_highest<W: Weight>(Dice { count, sides, kept, .. }: Dice) -> Vec<W> {
    let mut totals = vec![W::ZERO; (kept * (sides - 1) + 1) as usize];
    let on_cut = powers(&W::of_faces(1, sides), count);
    // For each number above the cut, the ways to place each number on it, times their weight.
    let placings: Vec<Vec<W>> = (0..kept)
        .zip(choices::<W>(count))
        .map(|(above, ways)| {
            choices::<W>(count - above)
                .zip(&on_cut)
                .map(|(more, equal)| ways.times(&more).times(equal))
                .collect()
        })
        .collect();
    for cut in 1..=sides {
        let below = powers(&W::of_faces(cut - 1, sides), count);
        let mut excess = vec![W::ONE];
        for above in 0..if cut < sides { kept } else { 1 } {
            if above > 0 {
                excess = add_die(&excess, sides - cut, sides);
            }
            let mut weight = W::ZERO;
            for equal in kept - above..=count - above {
                weight.add(
                    &placings[above as usize][equal as usize]
                        .times(&below[(count - above - equal) as usize]),
                );
            }
            W::add_all(&mut totals[(kept * (cut - 1) + above) as usize..], &excess, &weight);
        }
    }
    totals
}

/// `base` to each power from 0 to `highest`.
pub fn powers<W: Weight>(base: &W, highest: u32) -> Vec<W> {
    let all = std::iter::successors(Some(W::ONE), |power| Some(power.times(base)));
    all.take(highest as usize + 1).collect()
}

/// The ways to choose none of `n` things, then one, and so on up to all.
pub fn choices<W: Weight>(n: u32) -> impl Iterator<Item = W> {
    let next = move |ways: &mut W, k| Some(std::mem::replace(ways, ways.scaled(n + 1 - k, k)));
    (1..=n).scan(W::ONE, next).chain([W::ONE])
}

impl<W> Distribution<W> {
    /// Each result that the `dice` can have, with its weight.
    pub fn of(&self, dice: Dice) -> impl Iterator<Item = (Value, &W)> {
        let possible = dice.results().zip(&self.weights).filter(move |&(it, _)| dice.can_give(it));
        possible.map(|(result, weight)| (Value::whole(result), weight))
    }
}
