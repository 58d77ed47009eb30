//! `rebuke bestiary`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::inputs::Rules;
use super::output::Output;
use crate::base::diagnostic::Result;
use crate::disk;
use crate::input::bestiary::listing::Listing;
use crate::report;

/// List the monsters that an encounter can name, and check your own
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke bestiary ua
  rebuke bestiary srd51 --bestiary monsters.csv")]
pub struct Bestiary {
    #[command(flatten)]
    rules: Rules,
    /// A file of your own monsters: CSV, TSV, TOML or 5e SRD JSON
    #[arg(long, value_name = "FILE")]
    bestiary: Vec<PathBuf>,
}

impl Bestiary {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let ruleset = self.rules.load()?;
        let listing = Listing::new(&ruleset, &disk::bestiaries(&self.bestiary)?)?;
        output.result(
            || report::bestiary::text(&ruleset, &listing),
            || report::bestiary::json(&ruleset, &listing),
            &listing.diagnostics,
        )
    }
}
