//! `rebuke new`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use clap::error::ErrorKind;
use serde_json::json;

use super::output::Output;
use crate::base::diagnostic::Result;
use crate::compile::Ruleset;
use crate::compile::expr::ExprKind;
use crate::compile::types::Type;
use crate::disk::{self, Disk};
use crate::report::style::{PLAIN, paint};
use crate::syntax::ast::DefinitionKind;

/// Start a commented house rule or encounter. Never overwrites a file
#[derive(Args)]
#[command(after_help = "Examples:\n  rebuke new ours.turn --from onn\n  rebuke new crypt.toml")]
pub struct New {
    /// A name ending in .turn for a house rule, or in .toml for an encounter
    file: PathBuf,
    /// The rule set that the house rule builds on
    #[arg(long, alias = "extends", value_name = "RULESET", default_value = "ua")]
    from: String,
}

impl New {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let name = self.file.to_string_lossy();
        let (text, next) = match self
            .file
            .extension()
            .and_then(|ending| ending.to_str())
            .map(str::to_lowercase)
            .as_deref()
        {
            Some("turn") => (self.house_rule()?, format!("rebuke check {name}")),
            Some("toml") => (
                include_str!("templates/encounter.toml").to_owned(),
                format!("rebuke run {} {name}", self.from),
            ),
            _ => clap::Error::raw(
                ErrorKind::InvalidValue,
                "end the name in .turn for a house rule, or in .toml for an encounter\n",
            )
            .exit(),
        };
        disk::create(&self.file, &text.replace("FILE", &crate::base::text::harmless(&name)))?;
        output.result(
            || paint(PLAIN, format!("Wrote {name}. Edit it, then try: {next}")) + "\n",
            || json!({"file": name}),
            &[],
        )
    }

    /// The template, with names from the parent in its samples.
    fn house_rule(&self) -> Result<String> {
        let parent = Ruleset::new(&disk::rule_file(&self.from)?, &[], &Disk)?;
        let action = parent.action(None)?;
        let reference = parent.source.path().map_or_else(
            || self.from.clone(),
            |path| format!("\"{}\"", self.way_to(path).display()),
        );
        let used = parent.parts(
            action.cards.iter().map(|card| card.1).chain(action.rules.iter().map(|rule| rule.when)),
        );
        let sample = |kind| {
            let numbers = used.iter().map(|&expr| &parent.exprs[expr]).filter(|expr| {
                expr.ty.can_be(&Type::NUMBER)
                    && !expr.ty.can_be(&Type::NONE)
                    && !expr.ty.can_be_word()
            });
            let mut definitions = numbers.filter_map(|expr| {
                if let ExprKind::Named(id) = expr.kind {
                    Some(&parent.definitions[id])
                } else {
                    None
                }
            });
            definitions
                .find(|definition| definition.kind == kind)
                .map_or("name", |definition| definition.name.as_str())
        };
        let place = action
            .rules
            .first()
            .filter(|_| action.rules.len() > 1)
            .map(|rule| format!(" before {}", rule.name));
        Ok(include_str!("templates/rules.turn")
            .replace("FORMULA", sample(DefinitionKind::Let))
            .replace("ROLL", sample(DefinitionKind::Roll))
            .replace("ACTION", action.name.as_str())
            .replace(" PLACE", &place.unwrap_or_default())
            .replace("REFERENCE", &reference)
            .replace("PARENT", &self.from))
    }

    /// The path from the new file's folder to `target`, which is a full path.
    fn way_to(&self, target: &Path) -> PathBuf {
        let folder = Path::new(".")
            .join(&self.file)
            .parent()
            .and_then(|folder| folder.canonicalize().ok())
            .unwrap_or_default();
        let way = folder.ancestors().enumerate().find_map(|(up, common)| {
            Some(Path::new(&"../".repeat(up)).join(target.strip_prefix(common).ok()?))
        });
        way.unwrap_or_else(|| target.to_owned())
    }
}
