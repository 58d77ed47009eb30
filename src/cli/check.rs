//! `rebuke check`.

use std::process::ExitCode;

use clap::Args;
use serde_json::json;

use super::files::{self, Disk};
use super::output::Output;
use crate::diagnostic::{Diagnostic, Result};
use crate::report::style::{PLAIN, paint};
use crate::text::plural;
use crate::verify;

/// Report every problem in rule files, and run their examples
#[derive(Args)]
#[command(after_help = "Example:\n  rebuke check ours.turn")]
pub struct Check {
    /// Shipped rule sets such as `ua`, or paths of .turn files
    #[arg(required = true, value_name = "RULESET")]
    rulesets: Vec<String>,
}

impl Check {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let (mut text, mut diagnostics) = (String::new(), Vec::new());
        for name in &self.rulesets {
            let (found, examples) = match files::rule_file(name) {
                Ok(source) => {
                    let checked = verify::check(&source, &Disk);
                    (checked.diagnostics, checked.examples)
                }
                Err(problems) => (problems.0, 0),
            };
            let verdict = match found.iter().filter(|problem| Diagnostic::is_error(problem)).count()
            {
                0 => format!("no problems, {} passed", plural(examples, "example")),
                errors => plural(errors, "error"),
            };
            text += &(paint(PLAIN, format!("{name}: {verdict}")) + "\n");
            diagnostics.extend(found);
        }
        output.result(|| text, || json!({}), &diagnostics)
    }
}
