//! Reads and rolls the size of a group that is given as dice.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Datum, Encounter, Roster};
use crate::base::{Dice, Number, Value, limits};
use crate::engine::answers::generator;
use crate::state::{FightState, RandomSize, number_namesakes};

/// `2d4`, `d6` or `1d4+1`.
pub fn random_size(text: &str) -> Option<RandomSize> {
    let code @ Value::Word(_) = Value::of_cell(&text.to_lowercase()) else { return None };
    let [count, sides, plus] = code.as_dice()?.map(Number::as_whole);
    let within = |number: Option<i64>, most| {
        u32::try_from(number?).ok().filter(|it| (1..=most).contains(it))
    };
    let dice = Dice::plain(within(count, limits::DICE)?, within(sides, limits::SIDES)?);
    Some(RandomSize { dice, plus: plus? }).filter(|size| size.most() > 0)
}

/// Which of a seed's dice give the size of a group at the head of the list. It turns only on what a
/// saved fight keeps, and counts down, since actions count theirs up from 0.
fn first_stream(fight: &FightState) -> u64 {
    u64::MAX - (fight.progress.actions << 40 | fight.progress.rounds_past << 20)
}

impl Encounter {
    /// It with the size of each random group rolled from `seed`.
    pub(crate) fn rolled(&self, seed: u64) -> Cow<'_, Self> {
        if !self.state.has_random_sizes() {
            return Cow::Borrowed(self);
        }
        let mut roster = Roster::clone(&self.roster);
        let mut sizes = Vec::new();
        let mut stream = first_stream(&self.state);
        for members in self.state.entries() {
            let origin = &members[0].origin;
            let mut dice = generator(seed, stream);
            stream = stream.wrapping_sub(members.len() as u64);
            let Some(size) = origin.size.map(|size| size.roll(&mut dice)) else { continue };
            let fields = roster.undead[origin.entry].fields.iter_mut();
            for field in fields.filter(|field| field.key.key() == "count") {
                field.value = Datum::new(field.value.span.clone(), &size.to_string());
            }
            sizes.push(size);
        }
        let (mut state, _) = self.state.with_sizes(&sizes);
        number_namesakes(&mut state.undead);
        Cow::Owned(Self { state, roster: Arc::new(roster), warnings: Arc::clone(&self.warnings) })
    }
}
