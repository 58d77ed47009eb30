//! A handful of dice: how each is rolled, and what they come to together.
//!
//! A die is rolled, then rolled once more if its face is to be rerolled, then exploded. The dice
//! that are kept are added up, or else the faces that pass a test are counted.

mod hand;
mod notation;

use std::fmt;
use std::ops::RangeInclusive;

pub use hand::{Hand, HandQuestion};
pub use notation::{BadDice, FaceTest, Notation, Scoring};
use rand::Rng;
use smallvec::SmallVec;

use super::{Number, Value, Word};

/// An exploding roll is cut short less often than once in this many.
const RARE: u64 = 1_000_000_000;

/// Which end of a roll counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Keep {
    /// The dice that show most.
    Highest,
    /// The dice that show least.
    Lowest,
}

/// Some neighbouring faces of a die. There are none if `least` is above `most`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Faces {
    pub least: u32,
    pub most: u32,
}

/// Dice such as `3d6`, `2d20kh1` or `5d10cs>=7`, within the limits.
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
    /// The faces on which a die is rolled once more.
    pub rerolled: Faces,
    /// Whether a die on its top face is rolled again and added.
    pub explodes: bool,
    /// The faces that count 1 each, if the dice are counted and not added up.
    pub counted: Option<Faces>,
    /// Whether the rules ask about each die. A result is then a [`Hand`]'s number, and not a total.
    pub by_face: bool,
}

impl Faces {
    pub const NONE: Self = Self { least: 1, most: 0 };

    pub fn has(self, face: u32) -> bool {
        self.least <= face && face <= self.most
    }

    pub fn len(self) -> u32 {
        (self.most + 1).saturating_sub(self.least)
    }
}

impl Dice {
    /// Dice that are simply added up.
    pub fn plain(count: u32, sides: u32) -> Self {
        Self {
            count,
            sides,
            kept: count,
            keep: Keep::Highest,
            rerolled: Faces::NONE,
            explodes: false,
            counted: None,
            by_face: false,
        }
    }

    /// Whether each die adds the one face that it first shows, if it is kept.
    pub fn is_fair(self) -> bool {
        self.rerolled.len() == 0 && !self.explodes && self.counted.is_none()
    }

    /// Whether a roll can be given as several faces, such as `3+4`.
    pub fn takes_faces(self) -> bool {
        if self.explodes {
            self.counted.is_none() && self.kept == self.count
        } else {
            self.count > 1
        }
    }

    /// The most faces that one die can add.
    pub fn depth(self) -> u32 {
        if !self.explodes {
            return 1;
        }
        // A reroll at most doubles the chance of a top face.
        let chances = u64::from(self.count.max(1)) * if self.rerolled.len() > 0 { 2 } else { 1 };
        (chances * RARE).ilog(self.sides.into()) + 1
    }

    /// What one face adds.
    pub fn worth(self, face: u32) -> u32 {
        self.counted.map_or(face, |counted| u32::from(counted.has(face)))
    }

    /// The least and the most that one die adds.
    pub fn scores(self) -> RangeInclusive<u32> {
        let Some(counted) = self.counted else { return 1..=self.sides * self.depth() };
        let least = u32::from(counted.len() == self.sides);
        let most = if counted.has(self.sides) { self.depth() } else { counted.len().min(1) };
        least..=most
    }

    /// The least and the most that they come to.
    pub fn totals(self) -> RangeInclusive<i64> {
        let (least, most) = self.scores().into_inner();
        i64::from(self.kept * least)..=i64::from(self.kept * most)
    }

    /// The least and the most that a result can be.
    pub fn results(self) -> RangeInclusive<i64> {
        if self.by_face { 0..=Hand::how_many(self) - 1 } else { self.totals() }
    }

    /// Whether they can have a result. A die that explodes never stops on its top face.
    pub fn can_give(self, result: i64) -> bool {
        let [kept, sides] = [self.kept, self.sides].map(i64::from);
        let top = sides * i64::from(self.depth());
        let is_in_a_gap = match (kept, sides) {
            _ if !self.explodes || self.counted.is_some() => false,
            (1, _) => result % sides == 0 && result < top,
            (_, 2) => (result - kept) % 2 == 1 && result < top + kept - 1,
            _ => false,
        };
        self.results().contains(&result) && !is_in_a_gap
    }

    /// Each result that they can have, from the least.
    pub fn each_result(self) -> impl Iterator<Item = i64> {
        self.results().filter(move |&result| self.can_give(result))
    }

    /// The total that a result stands for.
    pub fn total_of(self, result: i64) -> i64 {
        if !self.by_face {
            return result;
        }
        let Hand(faces) = Hand::numbered(self, result);
        self.total(&mut faces.iter().map(|&face| self.worth(face)).collect::<SmallVec<[u32; 16]>>())
    }

    /// The total of the kept dice, from what each adds.
    fn total(self, scores: &mut [u32]) -> i64 {
        if self.kept < self.count {
            scores.sort_unstable();
            if self.keep == Keep::Highest {
                scores.reverse();
            }
        }
        scores.iter().take(self.kept as usize).map(|&score| i64::from(score)).sum()
    }

    /// Rolls them. A face is scaled from 64 bits here, so that a seed outlives `rand`'s releases.
    pub fn roll(self, rng: &mut impl Rng) -> i64 {
        let depth = self.depth();
        let mut throw = || ((u128::from(rng.next_u64()) * u128::from(self.sides)) >> 64) as u32 + 1;
        let die = |_| {
            let mut face = throw();
            if self.rerolled.has(face) {
                face = throw();
            }
            let mut score = if self.by_face { face } else { self.worth(face) };
            for _ in 1..depth {
                if face < self.sides {
                    break;
                }
                face = throw();
                score += self.worth(face);
            }
            score
        };
        let mut scores: SmallVec<[u32; 16]> = (0..self.count).map(die).collect();
        if self.by_face { Hand::of(scores).number() } else { self.total(&mut scores) }
    }

    /// A result as people write it: the total, or each face as in `3+4`.
    pub fn written(self, result: Value) -> Value {
        match result.as_number().and_then(Number::as_whole) {
            Some(number) if self.by_face && self.count > 1 => {
                Value::Word(Word::exact(&Hand::numbered(self, number).to_string()))
            }
            Some(number) if self.by_face => Value::whole(number + 1),
            _ => result,
        }
    }

    /// The result that was written as a total or as each face, if the dice can have it.
    pub fn result(self, written: Value) -> Option<Value> {
        let total = written.as_number().and_then(Number::as_whole);
        if let Some(total) = total.filter(|_| !self.by_face) {
            return self.can_give(total).then_some(written);
        }
        let hand = Hand::read(&written.to_string())?;
        let is_sound = hand.0.iter().all(|face| (1..=self.sides).contains(face));
        if !is_sound || self.explodes || hand.0.len() != self.count as usize {
            return None;
        }
        let mut scores: Vec<u32> = hand.0.iter().map(|&face| self.worth(face)).collect();
        Some(Value::whole(if self.by_face { hand.number() } else { self.total(&mut scores) }))
    }

    fn test(self, faces: Faces) -> String {
        match faces {
            Faces { least, most } if least == most => format!("={least}"),
            Faces { least, most } if least > 1 && most == self.sides => format!(">={least}"),
            _ => format!("<={}", faces.len()),
        }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count != 1 {
            write!(f, "{}", self.count)?;
        }
        write!(f, "d{}", self.sides)?;
        if self.rerolled.len() > 0 {
            write!(f, "ro{}", self.test(self.rerolled))?;
        }
        if self.explodes {
            f.write_str("!")?;
        }
        match (self.counted, self.keep) {
            (Some(counted), _) => write!(f, "cs{}", self.test(counted)),
            _ if self.kept == self.count => Ok(()),
            (None, Keep::Highest) => write!(f, "kh{}", self.kept),
            (None, Keep::Lowest) => write!(f, "kl{}", self.kept),
        }
    }
}
