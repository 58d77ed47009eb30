//! The driver of a played attempt. It answers from the request, from the player, or by itself.

use indexmap::IndexSet;
use rand::rngs::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use crate::base::{Fuel, Problems, Value, limits};
use crate::compile::Domain;
use crate::engine::answers::Given;
use crate::engine::{Assumed, Driver, Fault, Need, SlotId, State, Wanted};

/// Where the rolls and choices of one attempt come from.
pub struct Tabletop {
    fuel: Fuel,
    pub given: Vec<Given>,
    /// Whether the player is asked for rolls, as well as for choices.
    real_dice: bool,
    /// The player's answers that have yet to be used. `None` leaves it to the seed or the default.
    pub told: FxHashMap<SlotId, Option<Value>>,
    rng: Xoshiro256PlusPlus,
    /// Whether any dice were rolled from the seed.
    pub random: bool,
    /// The choices that were left to their defaults.
    pub assumed: IndexSet<(SlotId, Assumed)>,
    /// The answers that were taken for the creature in hand.
    pub taken: Vec<(SlotId, Value)>,
}

/// Why a played attempt cannot go on.
pub enum Pause {
    /// The player has to be asked, or the request gave too few values.
    Unanswered(Need),
    Fault(Box<Fault>),
    Problems(Problems),
}

impl From<Problems> for Pause {
    fn from(problems: Problems) -> Self {
        Self::Problems(problems)
    }
}

impl Tabletop {
    pub fn new(given: Vec<Given>, real_dice: bool, rng: Xoshiro256PlusPlus) -> Self {
        Self {
            fuel: Fuel::new(limits::ATTEMPT_WORK),
            given,
            real_dice,
            told: FxHashMap::default(),
            rng,
            random: false,
            assumed: IndexSet::new(),
            taken: Vec::new(),
        }
    }

    /// The values that the request gave for a roll or a choice.
    pub fn given_for(&mut self, need: &Need) -> Option<&mut Given> {
        self.given.iter_mut().find(|given| given.variable == need.variable)
    }

    fn answer(&mut self, need: Need) -> Result<Value, Pause> {
        if let Some(given) = self.given_for(&need) {
            return given.next(&need.wanted)?.ok_or(Pause::Unanswered(need));
        }
        let is_asked = self.real_dice || matches!(need.wanted, Wanted::Choice { .. });
        match self.told.remove(&need.slot) {
            Some(Some(answer)) => Ok(answer),
            None if is_asked => Err(Pause::Unanswered(need)),
            _ => Ok(self.leave(&need)),
        }
    }

    /// Leaves a roll to the seed, and a choice to its default.
    fn leave(&mut self, need: &Need) -> Value {
        match &need.wanted {
            Wanted::Roll(dice) => {
                self.random = true;
                Value::whole(dice.roll(&mut self.rng))
            }
            Wanted::Choice { default, options } => {
                let is_word = matches!(options, Domain::OneOf(_));
                let assumed =
                    if is_word { Assumed::Value(*default) } else { Assumed::Default(*default) };
                self.assumed.insert((need.slot, assumed));
                *default
            }
        }
    }
}

impl Driver for Tabletop {
    type Way = ();
    type Answers = std::iter::Once<(Value, ())>;
    type Halt = Pause;

    fn fuel(&mut self) -> &mut Fuel {
        &mut self.fuel
    }

    fn answers(&mut self, need: Need, _: &State, (): ()) -> Result<Self::Answers, Pause> {
        let slot = need.slot;
        let dice = if let Wanted::Roll(dice) = need.wanted { Some(dice) } else { None };
        let answer = self.answer(need)?;
        self.taken.push((slot, dice.map_or(answer, |dice| dice.written(answer))));
        Ok(std::iter::once((answer, ())))
    }

    fn failed(&self, fault: Box<Fault>) -> Pause {
        Pause::Fault(fault)
    }
}
