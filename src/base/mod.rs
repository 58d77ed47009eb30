//! What every stage uses: texts and places in them, problems, numbers, values, dice and limits.

pub mod code;
pub mod date;
pub mod diagnostic;
pub mod dice;
pub mod fuel;
pub mod game_names;
mod id;
pub mod licences;
pub mod limits;
pub mod number;
pub mod shipped;
pub mod source;
pub mod text;
pub mod value;

pub(crate) use id::id;
