//! What a result rests on that nobody stated.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::base::{Span, Value, one_line, spaced, text};
use crate::compile::Owner;

/// A default or a choice that was taken for granted. It displays as `caster.energy = positive`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assumption {
    /// Whose stat it is. A roll or a choice is nobody's.
    pub(crate) owner: Option<Owner>,
    pub(crate) name: String,
    pub(crate) value: Assumed,
}

/// What stood in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Assumed {
    Value(Value),
    /// A formula whose value can differ from one creature to the next.
    Formula(String),
    /// The default of a choice of a number, as it came out one time.
    Default(Value),
}

impl Assumption {
    /// About a roll or a choice.
    pub(crate) fn of_variable(name: &str, value: Assumed) -> Self {
        Self { owner: None, name: name.to_owned(), value }
    }

    /// Whether it is hardly worth a mention: a stat is 0 or no, as for a feat that nobody has,
    /// or follows from the creature's other stats.
    pub(crate) fn is_minor(&self) -> bool {
        let nothing = [Assumed::Value(Value::NO), Assumed::Value(Value::whole(0))];
        let is_derived = matches!(self.value, Assumed::Formula(_));
        self.owner.is_some() && (is_derived || nothing.contains(&self.value))
    }

    /// As a person would say it: `energy positive`, `no total cover`.
    pub(crate) fn in_words(&self) -> String {
        let name = &self.name;
        spaced(match &self.value {
            Assumed::Value(Value::NO) if self.owner.is_some() => format!("no {name}"),
            Assumed::Value(Value::YES) if self.owner.is_some() => name.clone(),
            Assumed::Value(value) | Assumed::Default(value) => format!("{name} {value}"),
            Assumed::Formula(word) if self.owner.is_none() && text::words(word).eq([word]) => {
                format!("{name} {word}")
            }
            Assumed::Formula(_) => format!("the usual {name}"),
        })
    }
}

impl Assumed {
    pub fn of_formula(formula: &Span) -> Self {
        Self::Formula(one_line(formula.text()))
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(owner) = self.owner {
            write!(f, "{owner}.")?;
        }
        write!(f, "{} = {}", self.name, self.value)
    }
}

impl fmt::Display for Assumed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::Formula(formula) => f.pad(formula),
            Self::Default(_) => f.pad("its default"),
        }
    }
}

impl Serialize for Assumption {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
