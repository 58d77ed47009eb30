//! Every job that rebuke does, as a method of [`Workspace`] with a typed request and result.
//!
//! The command line, the language server and the browser all come through here. Each request can
//! be read from JSON, and each result is a [`Report`](crate::Report) or plain data.

mod attempt;
mod checking;
mod comparison;
mod decoding;
mod encounter;
mod fight;
mod forecast;
mod handout;
mod job;
mod level;
mod odds;
mod paths;
mod reference;
mod rules;
mod saving;
mod template;
mod workspace;

pub use attempt::{RunRequest, RunResult};
pub use checking::{CheckRequest, CheckResult, Edit, Formatted};
pub use comparison::{CompareRequest, CompareResult, Opponents};
pub use encounter::Sides;
pub use fight::{Fight, FightRequest, FightView, LogChange, Reply, Step, Vocabulary};
pub use forecast::{ForecastRequest, ForecastResult};
pub use handout::{HandoutRequest, HandoutResult};
pub use job::{Job, OneThread, Slice, Threads};
pub use odds::{OddsRequest, OddsResult};
pub use reference::{BestiaryResult, Explained, Games, Licences, Shown};
pub use rules::Rules;
pub use workspace::{Files, Workspace};
