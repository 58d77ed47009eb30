//! Dice as a rule file writes them, before their numbers are worked out.

use super::{Dice, Faces, Hand, Keep};
use crate::base::{Code, Diagnostic, Number, Span, limits};

/// What follows `NdS`. Its numbers are the count, the sides, the scoring's, and the reroll's.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Notation {
    pub scoring: Scoring,
    pub reroll: Option<FaceTest>,
    pub explodes: bool,
}

/// How the dice make a total. Each but the first has a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Scoring {
    #[default]
    Sum,
    Keep(Keep),
    Drop(Keep),
    Count(FaceTest),
}

/// How a face is compared with a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FaceTest {
    Is,
    Less,
    AtMost,
    More,
    AtLeast,
}

/// Dice that make no sense, or are past the limits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum BadDice {
    Number(Role, Number),
    TooManyHands(Dice),
}

/// What one of the numbers in some dice is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Role {
    Count,
    Sides,
    ExplodingSides,
    Kept,
    Dropped,
    Face,
}

impl Role {
    /// The least and the most that the number can be.
    pub fn range(self) -> [u32; 2] {
        match self {
            Self::Count | Self::Kept | Self::Dropped => [0, limits::DICE],
            Self::Sides => [1, limits::SIDES],
            Self::ExplodingSides => [2, limits::SIDES],
            Self::Face => [0, limits::SIDES],
        }
    }

    pub fn check(self, number: Number) -> Result<u32, BadDice> {
        let [least, most] = self.range();
        let whole = number.as_whole().and_then(|whole| u32::try_from(whole).ok());
        whole.filter(|whole| (least..=most).contains(whole)).ok_or(BadDice::Number(self, number))
    }
}

impl Notation {
    /// What each of its numbers is for.
    pub fn roles(self) -> impl Iterator<Item = Role> {
        let sides = if self.explodes { Role::ExplodingSides } else { Role::Sides };
        let scoring = match self.scoring {
            Scoring::Sum => None,
            Scoring::Keep(_) => Some(Role::Kept),
            Scoring::Drop(_) => Some(Role::Dropped),
            Scoring::Count(_) => Some(Role::Face),
        };
        [Role::Count, sides].into_iter().chain(scoring).chain(self.reroll.map(|_| Role::Face))
    }

    /// The dice, given a number for each of its [roles](Self::roles).
    pub fn dice(self, numbers: &[Number], by_face: bool) -> Result<Dice, BadDice> {
        let mut whole = [0; 4];
        for ((whole, role), &number) in whole.iter_mut().zip(self.roles()).zip(numbers) {
            *whole = role.check(number)?;
        }
        let [count, sides, scoring, _] = whole;
        let mut dice = Dice { explodes: self.explodes, by_face, ..Dice::plain(count, sides) };
        match self.scoring {
            Scoring::Keep(end) if scoring < count => {
                dice = Dice { kept: scoring, keep: end, ..dice }
            }
            Scoring::Drop(end) if scoring > 0 => {
                dice.kept = count.saturating_sub(scoring);
                dice.keep = if end == Keep::Lowest { Keep::Highest } else { Keep::Lowest };
            }
            Scoring::Count(test) => dice.counted = Some(test.faces(scoring, sides)),
            Scoring::Sum | Scoring::Keep(_) | Scoring::Drop(_) => {}
        }
        if let Some(test) = self.reroll {
            dice.rerolled = test.faces(whole[numbers.len() - 1], sides);
        }
        if by_face && Hand::how_many(dice) > limits::HANDS {
            return Err(BadDice::TooManyHands(dice));
        }
        Ok(dice)
    }
}

impl FaceTest {
    fn faces(self, number: u32, sides: u32) -> Faces {
        let [least, most] = match self {
            Self::Is => [number, number],
            Self::Less => [1, number.saturating_sub(1)],
            Self::AtMost => [1, number],
            Self::More => [number + 1, sides],
            Self::AtLeast => [number, sides],
        };
        let faces = Faces { least: least.max(1), most: most.min(sides) };
        if faces.len() == 0 { Faces::NONE } else { faces }
    }
}

impl BadDice {
    /// Whether the dice make sense, and are only too many or too large.
    pub fn is_past_a_limit(self) -> bool {
        let Self::Number(role, number) = self else { return true };
        number.as_whole().is_some_and(|whole| whole > role.range()[1].into())
    }

    pub fn diagnostic(self, roll: &Span) -> Diagnostic {
        let error = |message| Diagnostic::error(Code::BadDice, message).at(roll, "in this roll");
        let (role, number) = match self {
            Self::Number(role, number) => (role, number),
            Self::TooManyHands(dice) => {
                return error(format!("{dice} can fall in too many ways to ask about each die"))
                    .help("roll fewer dice, or count them, as in `30d10cs>=7`");
            }
        };
        let [least, most] = role.range();
        let message = match role {
            Role::Count => format!("cannot roll {number} dice"),
            Role::Sides => format!("a die cannot have {number} sides"),
            Role::ExplodingSides => format!("a die that explodes cannot have {number} sides"),
            Role::Kept => format!("cannot keep {number} dice"),
            Role::Dropped => format!("cannot drop {number} dice"),
            Role::Face => format!("cannot compare a die's face with {number}"),
        };
        error(message).help(format!(
            "it must be a whole number from {least} to {most}; \
             `floor(...)` and `max({least}, ...)` can keep it so"
        ))
    }
}
