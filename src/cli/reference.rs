//! `rebuke show`, `bestiary`, `explain` and `new`.

use std::process::ExitCode;

use clap::Args;
use rebuke::Result;
use serde_json::json;

use super::arguments::RulesArgs;
use super::output::{Destination, FormatName};
use super::{Context, files};
use crate::disk::has_extension;
use crate::shell::command;

/// Print a rule set as it stands after `extends`, marking what each variant changed
#[derive(Args)]
#[command(after_help = "Examples:\n  rebuke show ua\n  rebuke show ours.turn\n  rebuke show ua dc")]
pub struct ShowCommand {
    #[command(flatten)]
    rules: RulesArgs,
    /// Print only the definition, stat, outcome, table or action with this name
    name: Option<String>,
}

impl ShowCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        context.output.result(&context.workspace.show(&self.rules.into(), self.name.as_deref())?)
    }
}

/// List the monsters that an encounter can name, check your own, or write a sheet to start from
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke bestiary ua
  rebuke bestiary srd51 --bestiary monsters.csv
  rebuke bestiary ua --output ours.csv")]
pub struct BestiaryCommand {
    #[command(flatten)]
    rules: RulesArgs,
    /// A file of your own monsters: CSV, TSV, JSON, YAML, TOML, Markdown, or a folder of notes
    #[arg(long = "bestiary", value_name = "FILE")]
    files: Vec<String>,
    #[command(flatten)]
    destination: Destination,
}

impl BestiaryCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let listed = context.workspace.bestiary(&self.rules.into(), &self.files)?;
        self.destination.never_replacing().deliver(&listed, FormatName::Text, context)
    }
}

/// Explain the code of an error or a warning, with a wrong and a right example
#[derive(Args)]
#[command(after_help = "Examples:\n  rebuke explain missing-scope\n  rebuke explain")]
pub struct ExplainCommand {
    /// The code at the top of a report. Without one, every code is listed
    code: Option<String>,
}

impl ExplainCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        context.output.result(&context.workspace.explain(self.code.as_deref())?)
    }
}

/// Start a commented house rule or encounter. Never overwrites a file
#[derive(Args)]
#[command(after_help = "Examples:\n  rebuke new ours.turn --from onn\n  rebuke new crypt.toml")]
pub struct NewCommand {
    /// A name ending in .turn for a house rule, or in .toml for an encounter
    #[arg(value_parser = new_file)]
    file: String,
    /// The rule set that the house rule builds on
    #[arg(long, alias = "extends", value_name = "RULESET", default_value = "ua")]
    from: String,
}

fn new_file(name: &str) -> Result<String, &'static str> {
    if has_extension(name, "turn") || has_extension(name, "toml") {
        return Ok(name.to_owned());
    }
    Err("end the name in .turn for a house rule, or in .toml for an encounter")
}

impl NewCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let Self { file, from } = self;
        let (text, next) = if has_extension(&file, "turn") {
            (context.workspace.new_house_rule(&file, &from)?, command(["check", &file]))
        } else {
            (context.workspace.new_encounter(&file), command(["run", &from, &file]))
        };
        files::create(&file, &text)?;
        let line = format!("Wrote {file}. Edit it, then try: {next}");
        context.output.notice(&[line], &json!({"file": file}), &[])
    }
}
