//! The odds of a whole fight.
//!
//! A [`Course`] says what happens, and a [`Forecaster`] carries a chance for each way that the fight
//! can stand through it, a step at a time. Four things keep that quick:
//!
//! - Like creatures are a count. A fight's standing is a [`Census`](census::Census) of *guises*, each a
//!   creature of some group with certain stats and conditions.
//! - An action is planned once for all the standings that it cannot tell apart, and an event is applied
//!   once to each guise. Both use the engine that `play` uses, on a stand-in for the fight.
//! - Guises that will behave alike are one: see [`cast`].
//! - A sample carries a number of trials in place of a chance, and only forks differently.

mod action;
mod branching;
mod cast;
mod census;
mod course;
mod events;
mod exact;
mod forecaster;
mod sampled;
mod tally;
mod turn;

pub use course::{Course, alternatives};
pub use exact::Exact;
pub use forecaster::Forecaster;
pub use sampled::Sampled;
pub use tally::{CasterOdds, FightOdds, GroupOdds, RoundOdds, Tally};
