//! `rebuke run`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::inputs::{Rules, What, Who, draw_seed};
use super::output::Output;
use crate::base::diagnostic::Result;
use crate::report;

/// Resolve one attempt, and show why each creature ended as it did
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke run ua --caster \"level 3, cha 12\" --vs \"3 ghouls at 10, ghast at 20\"
  rebuke run ua crypt.toml --roll check=12,6,16 --choose press=hold
  rebuke run ours.turn crypt.toml --set \"dc=original - 2\" --seed 7 --save after.toml")]
pub struct Run {
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    who: Who,
    #[command(flatten)]
    what: What,
    /// Repeat the dice of an earlier run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the encounter as it stands afterwards
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

impl Run {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let (ruleset, encounter) = self.who.load(&self.rules, output)?;
        let attempt =
            ruleset.run(encounter, &self.what.request(), self.seed.unwrap_or_else(draw_seed))?;
        if let Some(path) = &self.save {
            self.who.save(ruleset, &attempt.after, path)?;
        }
        let (text, json) = (
            || report::attempt::text(ruleset, &attempt),
            || report::json::attempt(ruleset, &attempt),
        );
        output.result(text, json, &attempt.warnings)
    }
}
