//! What an editor asks about a rule file.
//!
//! Every offset is a byte of [`Source::text`](crate::Source::text) in the file that was checked.
//! One past the end is at the end, and a file may be as broken as it likes.
//!
//! ```
//! use rebuke::{NoFiles, Source, check, ide};
//!
//! let source = Source::new("ours.turn", "extends ua\nchange dc = range");
//! let hover = ide::hover(&check(&source, &NoFiles), source.text().len()).unwrap();
//! assert_eq!(hover.statements[0].text, "let range = 60");
//! ```

mod complete;
mod glossary;
mod highlight;
mod hover;
mod inherited;
mod outline;
mod problems;

use std::path::Path;

use serde::Serialize;

pub use complete::{Completion, Completions, complete};
pub use highlight::{Highlight, HighlightClass, highlight};
pub use hover::{Hover, Quotation, definition, hover};
pub use inherited::{Inherited, definitions};
pub use outline::{Symbol, outline};
pub use problems::{ShownProblem, problems};

use crate::base::{Source, Span, harmless};
use crate::check::Checked;
use crate::syntax::ast::DefinitionKind;
pub use crate::syntax::{format, pasted_table};

/// What sort of thing a name or a word stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    /// A `let`.
    Formula,
    /// A `roll`.
    Roll,
    /// A `budget`.
    Budget,
    /// A `choice`.
    Choice,
    /// A stat, or a value that an outcome remembers.
    Stat,
    /// An outcome.
    Outcome,
    /// A table.
    Table,
    /// An action.
    Action,
    /// A line of an action.
    Rule,
    /// An example.
    Example,
    /// A built-in function, or a fact about a group.
    Function,
    /// A word that a stat or a choice offers.
    Value,
    /// A word of the language.
    Keyword,
    /// A shipped file.
    File,
}

impl Category {
    fn of(kind: Option<DefinitionKind>) -> Self {
        match kind {
            None | Some(DefinitionKind::Let) => Self::Formula,
            Some(DefinitionKind::Roll) => Self::Roll,
            Some(DefinitionKind::Budget) => Self::Budget,
            Some(DefinitionKind::Choice) => Self::Choice,
        }
    }

    fn is_definition(self) -> bool {
        matches!(self, Self::Formula | Self::Roll | Self::Budget | Self::Choice)
    }
}

/// The empty span at `offset` in the file that was checked.
fn cursor(checked: &Checked, offset: usize) -> Span {
    let source = &checked.ruleset.source;
    let offset = source.text().floor_char_boundary(offset);
    Span::new(source, offset..offset)
}

/// A file's name without its folder.
fn file_name(source: &Source) -> String {
    let name = source.shipped_name().unwrap_or(source.name());
    harmless(&Path::new(name).file_name().unwrap_or_default().to_string_lossy())
}
