//! `rebuke check` and `rebuke fmt`.

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Args;
use rebuke::{CheckRequest, CheckResult, Diagnostic, Formatted, Result, Tone};
use serde_json::json;

use super::arguments::{Changes, rules_and_encounters};
use super::{Context, advice, files};

/// Report every problem in rule files and encounters, and run the rules' examples
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke check ours.turn
  rebuke check --watch ours.turn
  rebuke check ua crypt.toml")]
pub struct CheckCommand {
    /// Shipped rule sets such as `ua` or .turn files, and any .toml encounters to check with them
    #[arg(required = true, value_name = "RULESET")]
    names: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    /// Mend the mistakes that can be mended in only one way
    #[arg(long, conflicts_with = "watch")]
    fix: bool,
    /// Check again whenever one of the files is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Fail if there is a warning
    #[arg(long)]
    deny_warnings: bool,
}

impl CheckCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let Self { names, changes, fix, watch, deny_warnings } = self;
        let (rules, encounters) = rules_and_encounters(names);
        let request =
            CheckRequest { rules, encounters, settings: changes.settings, fix, deny_warnings };
        let output = context.output;
        loop {
            let mut result = context.workspace.check(&request)?;
            result.diagnostics.iter_mut().for_each(advice::add_reproduction);
            result.edits.iter().try_for_each(files::apply)?;
            if watch && !output.json && std::io::stdout().is_terminal() {
                output.print("\x1b[2J\x1b[H")?;
            }
            let status = output.result(&result)?;
            if let Some(next) = what_next(&result, fix) {
                output.say(Tone::Faint, &next)?;
            }
            if !watch {
                return Ok(status);
            }
            output.say(Tone::Faint, "Watching for changes. Ctrl-C stops.")?;
            context.files.wait_for_change();
        }
    }
}

fn what_next(result: &CheckResult, has_fixed: bool) -> Option<String> {
    let fixes = result.diagnostics.iter().filter_map(|problem| problem.fix.as_ref());
    let fixable = fixes.filter(|fix| fix.certain && fix.span.source.path().is_some()).count();
    if fixable > 0 && !has_fixed {
        return Some(format!("`rebuke check --fix` can mend {}.", counted(fixable, "problem")));
    }
    Some(format!("For an example, try `rebuke explain {}`.", result.diagnostics.first()?.code))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Tidy rule files in place: indentation, spacing and tables
#[derive(Args)]
#[command(after_help = "Examples:\n  rebuke fmt ours.turn\n  rebuke fmt --check *.turn")]
pub struct FmtCommand {
    /// Paths of .turn files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Change nothing, and fail if a file is not tidy
    #[arg(long)]
    check: bool,
}

impl FmtCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let mut problems = Vec::new();
        let mut changed = Vec::new();
        let mut tidy = 0;
        for name in &self.files {
            match self.tidy(name, context) {
                Ok(true) => changed.push(name),
                Ok(false) => tidy += 1,
                Err(found) => problems.extend(found.0),
            }
        }
        let mut lines: Vec<String> = changed.iter().map(|name| format!("Tidied {name}.")).collect();
        if tidy > 0 {
            lines.push(format!("{} already tidy.", counted(tidy, "file")));
        }
        context.output.notice(&lines, &json!({"changed": changed}), &problems)
    }

    /// Whether the file was changed.
    fn tidy(&self, name: &str, context: &Context) -> Result<bool> {
        match context.workspace.format(name)? {
            None => Ok(false),
            Some(Formatted { untidy, .. }) if self.check => {
                let help = Some("run `rebuke fmt` on it without `--check`".to_owned());
                Err(Diagnostic { help, ..untidy }.into())
            }
            Some(Formatted { edit, .. }) => files::apply(&edit).map(|()| true),
        }
    }
}
