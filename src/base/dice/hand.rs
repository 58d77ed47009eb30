//! The faces that a handful of dice show, for rules that ask about more than their total.
//!
//! Each hand has a number, so that the engine can treat it as it does a total. The hands of `2d6`
//! are `1+1`, `1+2`, `2+2`, `1+3` and so on, numbered from 0 by the combinatorial number system.

use std::fmt;

use smallvec::SmallVec;

use super::Dice;

/// The faces of one roll, from the lowest.
pub struct Hand(pub SmallVec<[u32; 16]>);

/// What the rules can ask about a hand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum HandQuestion {
    /// How many dice show a face.
    Showing,
    /// The most dice that show one and the same face.
    Matching,
    Highest,
    Lowest,
}

/// The ways to pick `picked` of `all` things, up to the largest `i64`.
fn ways(all: u32, picked: u32) -> i64 {
    let Some(left) = all.checked_sub(picked) else { return 0 };
    let fewer = picked.min(left);
    let step =
        |ways: i64, at: u32| Some(ways.checked_mul((all - fewer + at).into())? / i64::from(at));
    (1..=fewer).try_fold(1, step).unwrap_or(i64::MAX)
}

impl Hand {
    pub fn of(mut faces: SmallVec<[u32; 16]>) -> Self {
        faces.sort_unstable();
        Self(faces)
    }

    /// Reads `3+4`.
    pub fn read(text: &str) -> Option<Self> {
        text.split('+').map(|face| face.trim().parse().ok()).collect::<Option<_>>().map(Self::of)
    }

    /// How many different hands some dice can show.
    pub fn how_many(dice: Dice) -> i64 {
        ways(dice.count + dice.sides - 1, dice.count)
    }

    /// The hand of these dice that has a number.
    pub fn numbered(dice: Dice, mut number: i64) -> Self {
        let mut faces = SmallVec::from_elem(0, dice.count as usize);
        let mut face = dice.sides;
        for lower in (0..dice.count).rev() {
            while ways(face - 1 + lower, lower + 1) > number {
                face -= 1;
            }
            number -= ways(face - 1 + lower, lower + 1);
            faces[lower as usize] = face;
        }
        Self(faces)
    }

    pub fn number(&self) -> i64 {
        (0..).zip(&self.0).map(|(lower, face)| ways(face - 1 + lower, lower + 1)).sum()
    }

    /// Each run of dice that show the same face.
    pub fn runs(&self) -> impl Iterator<Item = &[u32]> {
        self.0.chunk_by(PartialEq::eq)
    }

    /// The answer to a question, which is 0 with no dice. `is_sought` is for [`HandQuestion::Showing`].
    pub fn answer(&self, question: HandQuestion, is_sought: impl Fn(u32) -> bool) -> i64 {
        match question {
            HandQuestion::Showing => self.0.iter().filter(|&&face| is_sought(face)).count() as i64,
            HandQuestion::Matching => self.runs().map(<[u32]>::len).max().unwrap_or(0) as i64,
            HandQuestion::Highest => self.0.last().copied().unwrap_or(0).into(),
            HandQuestion::Lowest => self.0.first().copied().unwrap_or(0).into(),
        }
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(u32::to_string).collect::<Vec<_>>().join("+"))
    }
}
