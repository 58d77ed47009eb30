//! From rule files to a [`Ruleset`]: applies `extends` and changes, then checks names and types.

mod actions;
pub mod calls;
mod compiler;
mod definitions;
pub mod expr;
mod formula;
pub mod key;
mod layers;
pub mod merged;
pub mod merged_action;
mod outcomes;
mod placement;
pub mod ruleset;
mod sizes;
pub mod stats;
pub mod table;
pub mod types;

use std::sync::Arc;

pub use layers::{Loader, NoFiles};
pub use ruleset::Ruleset;

use crate::base::code::Code;
use crate::base::diagnostic::{self, Diagnostic, Problems, Result};
use crate::base::shipped::ShippedKind;
use crate::base::source::{Source, Span};

/// A rule set and its errors. With any error, the rule set is fit only for finding names in it.
pub struct Compilation {
    pub ruleset: Ruleset,
    pub errors: Vec<Diagnostic>,
}

/// Compiles `source`, with each of `changes` laid over it as a house rule would be.
pub fn compile(source: &Arc<Source>, changes: &[Arc<Source>], loader: &dyn Loader) -> Compilation {
    let mut problems = Problems::default();
    let mut layers = layers::load(source, changes, loader, &mut problems);
    if let Some(problem) = sizes::excess(&layers.files) {
        problems = problem.into();
        layers.files.clear();
    }
    let book = merged::Merged::new(&layers.files, &mut problems);
    let mut compiler = compiler::Compiler::new(&book, source, layers.incomplete, problems);
    compiler.everything();
    let (mut ruleset, mut errors) = compiler.finish();
    diagnostic::sort(&mut errors);
    ruleset.bestiaries = layers.bestiaries;
    ruleset.links = layers.links;
    ruleset.parent = layers.parent;
    ruleset.files = layers.files;
    Compilation { ruleset, errors }
}

impl Ruleset {
    /// Compiles a rule file. Each of `settings` is `NAME=FORMULA`, as `--set` takes it.
    ///
    /// # Errors
    /// Every mistake in the file, in the files that it builds on, and in the settings.
    pub fn new(source: &Arc<Source>, settings: &[String], loader: &dyn Loader) -> Result<Self> {
        let changes = self::settings(settings)?;
        let Compilation { ruleset, errors } = compile(source, &changes, loader);
        Problems(errors).or(ruleset)
    }

    /// The shipped rule set with this name, such as `ua`.
    ///
    /// # Errors
    /// If there is none.
    pub fn shipped(name: &str) -> Result<Self> {
        let name = Span::typed("rule set", name);
        Self::new(&layers::shipped(ShippedKind::Rulesets, &name)?, &[], &NoFiles)
    }
}

/// The shipped rule file named at `name`.
pub fn shipped_source(name: &Span) -> Result<Arc<Source>> {
    layers::shipped(ShippedKind::Rulesets, name)
}

/// The one-line house rule that each `--set NAME=FORMULA` stands for.
pub fn settings(texts: &[String]) -> Result<Vec<Arc<Source>>> {
    texts.iter().map(|text| setting(text)).collect()
}

fn setting(text: &str) -> Result<Arc<Source>> {
    let typed = Span::typed("--set", text);
    let problem = match text.split_once('=') {
        Some((name, _)) if !name.contains('.') => {
            return Ok(Source::new("--set", &format!("change {text}")));
        }
        Some(_) => Diagnostic::error(Code::BadFlag, "`--set` changes the rules, not a creature")
            .help("give this stat in the encounter"),
        None => Diagnostic::error(Code::BadFlag, "`--set` needs a name, `=` and a formula")
            .help("for example `--set \"dc=original - 2\"`"),
    };
    Err(problem.at(&typed, "here").into())
}
