//! The rules' meaning, written once, and the drivers that use it.
//!
//! [`simplify`] works out all of a creature's formulas that need no dice, which leaves a small
//! [`program`]. The [`evaluator`] and [`step`] run that program, and stop when they need a roll or
//! a choice. In a [`search`] a driver answers: [`attempt`] once, and [`odds`] with every face.

mod alike;
pub mod answers;
pub mod assumption;
pub mod attempt;
pub mod evaluator;
pub mod fault;
pub mod odds;
pub mod plan;
pub mod program;
pub mod search;
pub mod simplify;
mod standing;
pub mod step;
mod upheaval;
mod working;
