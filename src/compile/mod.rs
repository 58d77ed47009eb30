//! From rule files to a [`Ruleset`]: applies `extends` and changes, then checks names and types.

mod actions;
pub mod calls;
mod cards;
mod compiler;
mod definitions;
mod dice;
mod domain;
mod effects;
mod endings;
mod errors;
mod excuses;
pub mod expr;
mod facts;
mod formula;
mod gained;
mod layers;
mod merge;
pub mod merged;
pub mod merged_action;
mod names;
mod outcomes;
mod picks;
mod placement;
mod ruleset;
mod sentences;
mod sizes;
pub mod slips;
mod staleness;
mod stats;
pub mod table;
mod time;
mod types;
mod variables;

use std::sync::Arc;

pub use crate::syntax::ast::Owner;
pub use domain::{Domain, options};
pub use errors::nothing_called;
pub use expr::{Expr, ExprId, ExprKind, Fact, Op};
pub use layers::{Loader, NoFiles, open_rule_file};
pub use merge::{Merge, Namespace, StatementAt};
pub use merged::{History, Merged, Version, heading, latest};
pub use merged_action::{ActionLine, MergedAction};
pub use placement::{CHANGING, IN_AN_ATTEMPT};
pub use ruleset::{
    Action, Breaker, DefinitionId, Described, Effect, EffectKind, FOLLOWERS_TIME, Lasting, Legacy,
    Memory, Outcome, OutcomeId, Pick, Requirement, Rule, Ruleset, Scope, Trigger, UNAFFECTED,
    Variable, VariableId,
};
pub use sentences::{Sentence, Topic};
pub use staleness::Freshness;
pub use stats::{Stat, StatId};
pub use table::{Cell, LookupTable, TableId};
pub use time::{Clock, Period};
pub use types::{Reads, Type};

use crate::base::{Code, Diagnostic, Problems, Result, ShippedKind, Source, Span, diagnostic};

/// What reports call the source of a setting.
const SETTING: &str = "--set";

/// A rule set and its errors. With any error, the rule set is fit only for finding names in it.
pub struct Compilation {
    pub ruleset: Ruleset,
    pub errors: Vec<Diagnostic>,
}

/// Compiles `source`, with each of `changes` laid over it as a house rule would be.
pub fn compile(source: &Arc<Source>, changes: &[Arc<Source>], loader: &dyn Loader) -> Compilation {
    let mut problems = Problems::default();
    let mut layers = layers::load(source, changes, loader, &mut problems);
    gained::make_way(&mut layers.files);
    if let Err(excess) = sizes::check(&layers.files) {
        problems = excess;
        layers.files.clear();
    }
    let (mut ruleset, mut errors) = compiler::run(source, layers, problems);
    if errors.is_empty() {
        errors = slips::errors(&ruleset);
        ruleset.drop_outdated_cards();
    }
    diagnostic::sort(&mut errors);
    Compilation { ruleset, errors }
}

impl Ruleset {
    /// Compiles a rule file. Each of `settings` is one more change, as `NAME=FORMULA`.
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
        Self::new(&shipped_source(&Span::typed("rule set", name))?, &[], &NoFiles)
    }
}

/// The shipped rule file named at `name`.
pub fn shipped_source(name: &Span) -> Result<Arc<Source>> {
    let kind = ShippedKind::Rulesets;
    kind.get(name.text()).ok_or_else(|| layers::not_shipped(kind, name).into())
}

/// The one-line house rule that each `NAME=FORMULA` stands for.
pub fn settings(texts: &[String]) -> Result<Vec<Arc<Source>>> {
    texts.iter().map(|text| setting(text)).collect()
}

fn setting(text: &str) -> Result<Arc<Source>> {
    let (message, help) = match text.split_once('=') {
        Some((name, _)) if !name.contains('.') => {
            return Ok(Source::new(SETTING, &format!("change {text}")));
        }
        Some(_) => {
            ("a setting changes the rules, not a creature", "give this stat in the encounter")
        }
        None => ("a setting needs a name, `=` and a formula", "for example `dc=original - 2`"),
    };
    let problem = Diagnostic::error(Code::BadFlag, message).help(help);
    Err(problem.at(&Span::typed(SETTING, text), "here").into())
}
