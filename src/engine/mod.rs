//! The rules' meaning, written once, and the drivers that use it.
//!
//! [`simplify`] works out all of a creature's formulas that need no dice, which leaves a small
//! [`program`]. The [`evaluator`] and [`step`] run that program, and stop when they need a roll or
//! a choice. In a [`search`] a driver answers: [`attempt`] once, and [`odds`] with every face.

mod alike;
pub mod answers;
mod assumption;
pub mod attempt;
mod ending;
mod evaluator;
mod fault;
mod intent;
pub mod odds;
mod plan;
mod program;
mod request;
mod search;
mod simplify;
mod standing;
mod step;
mod upheaval;
mod working;

pub use assumption::{Assumed, Assumption};
pub use attempt::{Attempt, OpenQuestion, Resolution, Stage};
pub use ending::Ending;
pub use evaluator::{Evaluated, Evaluator, Stop};
pub use fault::{Fault, FaultKind};
pub use intent::{Aim, Cue, Intent};
pub use odds::sample::Counts;
pub use odds::{CreatureOdds, Figure, Method, Odds, Precision, Reckoning};
pub use plan::Plan;
pub use program::{Node, NodeId, NodeKind, Program, SlotId, SlotName, Slots, State, Term};
pub use request::Request;
pub use search::{Driver, Need, Search, Wanted};
pub use simplify::{Frame, Simplifier, Sway};
pub use step::{Account, Decision};
