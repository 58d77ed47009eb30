//! From the text of a rule file to a tree with spans. Knows no names and no types.

pub mod ast;
mod dice;
mod expected;
mod file;
mod format;
mod formula;
pub mod lines;
mod parts;
mod repair;
pub mod sentence;
mod statement;
pub mod stream;
pub mod tokens;

pub use file::parse;
pub use format::{format, pasted_table};
pub use lines::BlockKind;
pub use stream::{FileToken, TokenRole};
pub use tokens::TokenKind;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/turn.pest"]
struct Grammar;
