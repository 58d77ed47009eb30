//! What every stage uses: texts and places in them, problems, numbers, values, dice and limits.

mod code;
pub mod date;
pub mod diagnostic;
pub mod dice;
pub mod fuel;
pub mod game_names;
mod id;
pub mod licences;
pub mod limits;
mod number;
pub mod plurals;
pub mod shipped;
pub mod source;
pub mod text;
mod value;

pub use code::{Code, Explanation, Snippet};
pub use diagnostic::{
    Diagnostic, ENOUGH_PROBLEMS, Fix, Label, Preset, Problems, Reproduction, Result, Severity,
    Shows,
};
pub use dice::{BadDice, Dice, Keep};
pub use fuel::Fuel;
pub use licences::Licence;
pub use number::Number;
pub use shipped::{SHIPPED, ShippedKind};
pub use source::{Source, Span, has_extension};
pub use text::{
    align, as_typed, capitalised, decimal, harmless, is_command, is_dash, list, near, normalise,
    one_line, percent, pipe_rows, plural, quoted, spaced, with_commas,
};
pub use value::{Value, Word};

pub(crate) use id::id;
