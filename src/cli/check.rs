//! `rebuke check`.

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use clap::Args;
use serde_json::{Value as Json, json};

use super::output::Output;
use super::watch::Watcher;
use crate::base::code::Code;
use crate::base::diagnostic::{self, Diagnostic, Result, Severity};
use crate::base::text::{list, plural};
use crate::check::{self, Checked};
use crate::compile;
use crate::disk;
use crate::report::style::{FAINT, PLAIN, paint};

/// Mending a line can bring its next mistake to light, so `--fix` checks again this often at most.
const FIX_ROUNDS: usize = 10;

/// Report every problem in rule files and encounters, and run the rules' examples
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke check ours.turn
  rebuke check --watch ours.turn
  rebuke check ua crypt.toml")]
pub struct Check {
    /// Shipped rule sets such as `ua`, or .turn files; then any .toml encounters to check against them
    #[arg(required = true, value_name = "RULESET")]
    names: Vec<String>,
    /// Change one definition first, as a house rule would: --set "dc=original - 2"
    #[arg(long = "set", value_name = "NAME=FORMULA")]
    settings: Vec<String>,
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

/// What was found in one rule set, or in one encounter under one rule set.
#[derive(Default)]
struct Finding {
    name: String,
    diagnostics: Vec<Diagnostic>,
    examples: usize,
    fixed: usize,
}

impl Check {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        loop {
            let watcher = Watcher::default();
            let findings = self.findings(&watcher)?;
            if self.watch && !output.json && std::io::stdout().is_terminal() {
                output.print("\x1b[2J\x1b[H")?;
            }
            let status = self.report(&findings, output)?;
            if !self.watch {
                return Ok(status);
            }
            if !output.json {
                output.print(&(paint(FAINT, "Watching for changes. Ctrl-C stops.") + "\n"))?;
            }
            watcher.wait();
        }
    }

    fn findings(&self, watcher: &Watcher) -> Result<Vec<Finding>> {
        let (encounters, rulesets): (Vec<&String>, Vec<&String>) =
            self.names.iter().partition(|name| disk::has_extension(Path::new(name), "toml"));
        if rulesets.is_empty() {
            let problem =
                Diagnostic::error(Code::BadFlag, "an encounter is checked against a rule set");
            return Err(problem
                .help(format!("name one too: `rebuke check ua {}`", encounters[0]))
                .into());
        }
        for name in &self.names {
            watcher.note(Path::new(name));
        }
        let mut findings = Vec::new();
        for name in rulesets {
            let mut finding = Finding { name: name.clone(), ..Finding::default() };
            let checked = self
                .check(&mut finding, watcher)
                .map_err(|problems| finding.diagnostics.extend(problems.0));
            findings.push(finding);
            let Ok(Checked { ruleset, runnable: true, .. }) = checked else { continue };
            for path in &encounters {
                let diagnostics = match disk::data(Path::new(path)) {
                    Ok(source) => check::encounter::check(&ruleset, &source, watcher),
                    Err(problems) => problems.0,
                };
                findings.push(Finding {
                    name: format!("{path} under {name}"),
                    diagnostics,
                    ..Finding::default()
                });
            }
        }
        Ok(findings)
    }

    fn check(&self, finding: &mut Finding, watcher: &Watcher) -> Result<Checked> {
        let changes = compile::settings(&self.settings)?;
        let mut rounds = if self.fix { FIX_ROUNDS } else { 0 };
        loop {
            let mut checked =
                check::check_variant(&disk::rule_file(&finding.name)?, &changes, watcher);
            (finding.diagnostics, finding.examples) =
                (std::mem::take(&mut checked.diagnostics), checked.examples);
            let before = finding.fixed;
            for file in checked
                .ruleset
                .files
                .iter()
                .filter(|file| rounds > 0 && file.source.path().is_some())
            {
                let (text, fixed) = diagnostic::mend(&file.source, &finding.diagnostics);
                if fixed > 0 {
                    disk::write(Path::new(file.source.name()), &file.source.with_line_ends(&text))?;
                    finding.fixed += fixed;
                }
            }
            if finding.fixed == before {
                return Ok(checked);
            }
            rounds -= 1;
        }
    }

    fn report(&self, findings: &[Finding], output: &Output) -> Result<ExitCode> {
        // A mistake in a file that several of them build on is shown once.
        let mut seen = rustc_hash::FxHashSet::default();
        let all = findings.iter().flat_map(|finding| &finding.diagnostics).filter(|problem| {
            let place = problem.span().map(|span| (span.source.name(), span.start));
            seen.insert((place, &problem.message))
        });
        let mut all: Vec<Diagnostic> = all.cloned().collect();
        if self.deny_warnings {
            for problem in &mut all {
                problem.severity = Severity::Error;
            }
        }
        let text = || {
            let verdicts = findings.iter().map(|finding| paint(PLAIN, finding.verdict()));
            verdicts
                .chain(self.advice(&all).map(|advice| paint(FAINT, advice)))
                .map(|line| line + "\n")
                .collect()
        };
        output.result(
            text,
            || json!({"checked": findings.iter().map(Finding::json).collect::<Json>()}),
            &all,
        )
    }

    fn advice(&self, all: &[Diagnostic]) -> Option<String> {
        let fixes = all.iter().filter_map(|problem| problem.fix.as_ref());
        match fixes.filter(|fix| fix.certain && fix.span.source.path().is_some()).count() {
            fixable if fixable > 0 && !self.fix => {
                Some(format!("`rebuke check --fix` can mend {}.", plural(fixable, "problem")))
            }
            _ => Some(format!("For an example, try `rebuke explain {}`.", all.first()?.code)),
        }
    }
}

impl Finding {
    /// How many errors, and how many warnings.
    fn counts(&self) -> (usize, usize) {
        let errors = self.diagnostics.iter().filter(|problem| problem.is_error()).count();
        (errors, self.diagnostics.len() - errors)
    }

    fn verdict(&self) -> String {
        let (errors, warnings) = self.counts();
        let counted =
            [(errors, "error"), (warnings, "warning")].into_iter().filter(|count| count.0 > 0);
        let problems = list(counted.map(|(count, noun)| plural(count, noun)), "and");
        let parts = [
            (self.fixed > 0).then(|| format!("{} mended", plural(self.fixed, "mistake"))),
            Some(if problems.is_empty() { "no problems".to_owned() } else { problems }),
            (errors == 0 && self.examples > 0)
                .then(|| format!("{} passed", plural(self.examples, "example"))),
        ];
        format!("{}: {}", self.name, parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    fn json(&self) -> Json {
        let (errors, warnings) = self.counts();
        json!({"name": self.name, "errors": errors, "warnings": warnings, "examples": self.examples, "fixed": self.fixed})
    }
}
