//! Finds a rule set's mistakes: by compiling it, reading it for slips, and running its examples.

mod allow;
mod dice;
pub mod encounter;
mod examples;
mod expect;
mod inspection;
mod lint;

use std::sync::Arc;

use crate::base::{Diagnostic, Source, diagnostic};
use crate::compile::{Compilation, Loader, Ruleset, compile};
use inspection::Inspection;

/// Everything that checking a rule file found.
pub struct Checked {
    /// With any error in the rules, it is fit only for finding names in it.
    pub ruleset: Ruleset,
    /// Whether the rules compiled, so that they can be run.
    pub runnable: bool,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    /// How many examples were run. Each that fails leaves an error, so with no errors all passed.
    pub examples: usize,
}

/// Checks a rule file in every way that there is.
pub fn check(source: &Arc<Source>, loader: &dyn Loader) -> Checked {
    check_variant(source, &[], loader)
}

/// As [`check`], with `changes` laid over the file. Its examples then do not bind it.
pub fn check_variant(
    source: &Arc<Source>,
    changes: &[Arc<Source>],
    loader: &dyn Loader,
) -> Checked {
    let Compilation { ruleset, errors: mut diagnostics } = compile(source, changes, loader);
    let runnable = diagnostics.is_empty();
    let inspection = Inspection::new(&ruleset);
    diagnostics.extend(lint::warnings(&inspection, &diagnostics));
    if runnable {
        diagnostics.extend(dice::check(&inspection, &diagnostics));
    }
    diagnostic::sort(&mut diagnostics);
    // Examples that fail in the same place are no repeats, so they come in after those are dropped.
    if changes.is_empty() {
        diagnostics.extend(examples::check(&inspection, runnable));
    }
    let examples = if runnable && changes.is_empty() { ruleset.examples().count() } else { 0 };
    allow::apply(&ruleset, &mut diagnostics, runnable);
    diagnostic::put_in_order(&mut diagnostics);
    Checked { ruleset, runnable, diagnostics, examples }
}
