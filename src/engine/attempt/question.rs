//! What an attempt asks of the people at the table.

use std::fmt;

use crate::base::{Number, Value};
use crate::engine::Wanted;

/// A roll or a choice that an attempt is waiting for.
#[derive(Clone, Debug)]
pub struct OpenQuestion {
    /// `check`, or `power for ghoul` if there is one for each kind.
    pub name: String,
    /// The creature whose own it is. There is none if the creatures share it.
    pub about: Option<Subject>,
    /// The comment on the roll or choice in the rule file.
    pub purpose: Option<String>,
    pub wanted: Wanted,
    /// Every word of a choice, on offer now or not.
    pub words: Vec<Value>,
}

/// The creature that a question is about. It displays as `Ghoul 2, Turn DC 15, check 12`.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its name, numbered if others share it.
    pub label: String,
    /// Its cards by title, and for a choice what has just been rolled and chosen for it.
    pub facts: Vec<(String, Value)>,
}

impl Wanted {
    /// Whether this is a total that the dice can show, or one of the options.
    pub fn allows(&self, answer: Value) -> bool {
        match self {
            Self::Roll(dice) => {
                let total = answer.as_number().and_then(Number::as_whole);
                total.is_some_and(|total| dice.can_give(total))
            }
            Self::Choice { options, .. } => options.contains(answer),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)?;
        self.facts.iter().try_for_each(|(name, value)| write!(f, ", {name} {value}"))
    }
}
