//! A small language for tabletop "Turn Undead" rules: check a rule file, play it against an
//! encounter, and get its exact odds.
//!
//! ```
//! use rebuke::{Encounter, NoFiles, Request, Ruleset, Source};
//!
//! let rules = Ruleset::shipped("ua")?;
//! let text = "caster = { level = 3, charisma = 12 }\nundead = [{ kind = \"ghoul\" }]";
//! let encounter = Encounter::new(&rules, &Source::new("crypt", text), &NoFiles)?;
//!
//! let attempt = rules.run(&encounter, &Request::default().roll("check=12"), 1)?;
//! assert_eq!(attempt.undead[0].outcome, "frozen");
//!
//! let odds = rules.fractions(&encounter, &Request::default())?;
//! assert_eq!(odds.affected[1].to_string(), "1/2");
//! # Ok::<(), rebuke::Problems>(())
//! ```
//!
//! The library reads no files and starts no threads. To let a rule file build on others, give it
//! a [`Loader`].

#![warn(unnameable_types)]

mod base;
// Stages. `docs/architecture.md` gives their order, and each uses only those before it.
mod check;
mod compare;
mod compile;
mod engine;
mod forecast;
pub mod ide;
mod input;
mod play;
mod report;
mod service;
mod state;
mod syntax;

pub use base::{
    Code, Diagnostic, Explanation, Fix, Label, Licence, Number, Preset, Problems, Reproduction,
    Result, Severity, Shows, Snippet, Source, Span, Value, Word,
};
pub use check::{Checked, check};
pub use compile::{Described, Loader, NoFiles, Ruleset};
pub use engine::{Assumption, Attempt, CreatureOdds, Figure, Method, Odds, Request, Resolution};
pub use forecast::{CasterOdds, FightOdds, GroupOdds, RoundOdds};
pub use input::Encounter;
pub use report::document::{
    Block, Case, Chart, Document, Fill, Grid, GridColumn, GridRow, GridSubject, KeyEntry, Point,
    Reasoning, Square, Swatch, Table, TableCell, TableColumn, TextLine, TextRun, Tone,
};
pub use report::fight::{Question, Wants};
pub use report::reference::Game;
pub use report::status::{Carried, Standing, StatValue, Status};
pub use report::{Detail, Format, Report, Terminal, json_document};
pub use service::{
    BestiaryResult, CheckRequest, CheckResult, CompareRequest, CompareResult, Edit, Explained,
    Fight, FightRequest, FightView, Files, ForecastRequest, ForecastResult, Formatted, Games,
    HandoutRequest, HandoutResult, Job, Licences, LogChange, OddsRequest, OddsResult, OneThread,
    Opponents, Reply, Rules, RunRequest, RunResult, Shown, Sides, Slice, Step, Threads, Vocabulary,
    Workspace,
};
