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

// Leaves.
mod catalogue;
mod date;
mod diagnostic;
mod dice;
mod limits;
mod number;
mod shipped;
mod source;
mod text;
mod value;

// Stages. `docs/architecture.md` gives their order, and each uses only those before it.
mod compare;
mod compile;
mod encounter;
mod engine;
mod lsp;
mod report;
mod script;
mod syntax;
mod verify;

#[doc(hidden)]
pub mod cli;

pub use compile::{Loader, NoFiles, Ruleset};
pub use diagnostic::{Diagnostic, Fix, Label, Problems, Result, Severity};
pub use encounter::Encounter;
pub use engine::answers::Request;
pub use engine::attempt::{Attempt, Resolution};
pub use engine::odds::{CreatureOdds, Figure, Method, Odds};
pub use number::Number;
pub use source::{Source, Span};
pub use value::{Value, Word};
pub use verify::{Checked, check};
