//! A handful of dice.

use std::fmt;
use std::ops::RangeInclusive;

use rand::Rng;
use smallvec::SmallVec;

use super::{Code, Diagnostic, Number, Span, Value, limits};

/// Which end of a roll counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Keep {
    /// The dice that show most.
    Highest,
    /// The dice that show least.
    Lowest,
}

/// Dice such as `3d6` or `2d20kh1`, within the limits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Dice {
    /// How many are rolled.
    pub count: u32,
    /// The sides on each.
    pub sides: u32,
    /// How many count toward the total: at most `count`.
    pub kept: u32,
    /// Which of them count.
    pub keep: Keep,
}

impl Dice {
    /// The totals that they can show.
    pub fn totals(self) -> RangeInclusive<i64> {
        i64::from(self.kept)..=i64::from(self.kept * self.sides)
    }

    /// Each of those totals, from the least.
    pub(crate) fn each_total(self) -> impl ExactSizeIterator<Item = Value> {
        // An inclusive range of `u32` would not know its length.
        let past_most = self.kept * self.sides + 1;
        (self.kept..past_most).map(|total| Value::whole(total.into()))
    }

    /// The total of the kept dice among `faces`.
    fn total(self, faces: &mut [u32]) -> i64 {
        if self.kept < self.count {
            faces.sort_unstable();
            if self.keep == Keep::Highest {
                faces.reverse();
            }
        }
        faces.iter().take(self.kept as usize).map(|&face| i64::from(face)).sum()
    }

    /// Rolls them. A face is scaled from 64 bits here, so that a seed outlives `rand`'s releases.
    pub(crate) fn roll(self, rng: &mut impl Rng) -> i64 {
        let face = |_| ((u128::from(rng.next_u64()) * u128::from(self.sides)) >> 64) as u32 + 1;
        self.total(&mut (0..self.count).map(face).collect::<SmallVec<[u32; 16]>>())
    }
}

/// A number of dice, of sides or of kept dice that makes no sense or is past the limits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum BadDice {
    Count(Number),
    Sides(Number),
    Kept(Number),
}

/// Checks those of a roll's numbers that are known.
pub fn check(
    count: Option<Number>,
    sides: Option<Number>,
    kept: Option<Number>,
) -> Result<(), BadDice> {
    let outside = |number: Option<Number>, least: u32, most: u32| {
        number.filter(|number| {
            !number.as_whole().is_some_and(|n| i64::from(least) <= n && n <= i64::from(most))
        })
    };
    let count = outside(count, 0, limits::DICE).map(BadDice::Count);
    let sides = outside(sides, 1, limits::SIDES).map(BadDice::Sides);
    count.or(sides).or(outside(kept, 0, limits::DICE).map(BadDice::Kept)).map_or(Ok(()), Err)
}

impl BadDice {
    pub fn diagnostic(self, roll: &Span) -> Diagnostic {
        let (message, least, most) = match self {
            Self::Count(count) => (format!("cannot roll {count} dice"), 0, limits::DICE),
            Self::Sides(sides) => (format!("a die cannot have {sides} sides"), 1, limits::SIDES),
            Self::Kept(kept) => (format!("cannot keep {kept} dice"), 0, limits::DICE),
        };
        Diagnostic::error(Code::BadDice, message).at(roll, "in this roll").help(format!(
            "it must be a whole number from {least} to {most}; \
             `floor(...)` and `max({least}, ...)` can keep it so"
        ))
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count != 1 {
            write!(f, "{}", self.count)?;
        }
        write!(f, "d{}", self.sides)?;
        match self.keep {
            _ if self.kept == self.count => Ok(()),
            Keep::Highest => write!(f, "kh{}", self.kept),
            Keep::Lowest => write!(f, "kl{}", self.kept),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_in_keep_count_once_each() {
        let dice = Dice { count: 3, sides: 6, kept: 2, keep: Keep::Highest };
        assert_eq!(dice.total(&mut [4, 2, 2]), 6);
        assert_eq!(Dice { keep: Keep::Lowest, ..dice }.total(&mut [4, 2, 2]), 4);
    }
}
