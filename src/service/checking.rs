//! Checking, mending and tidying rule files.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Rules, Workspace};
use crate::base::{Code, Diagnostic, Result, Severity, Source, Span, diagnostic};
use crate::check::{self, Checked};
use crate::report::document::Document;
use crate::report::findings::{self, Finding};
use crate::report::{Detail, Report};
use crate::{compile, syntax};

/// Mending a line can bring its next mistake to light, so a fix checks again this often at most.
const FIX_ROUNDS: usize = 10;

/// What to check.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckRequest {
    /// The [names](Rules::name) of rule sets.
    pub rules: Vec<String>,
    /// Encounter files, each of which is checked against each rule set.
    pub encounters: Vec<String>,
    /// Changes to every rule set, as in [`Rules::settings`].
    pub settings: Vec<String>,
    /// Whether to mend the mistakes that can be mended in only one way.
    pub fix: bool,
    /// Whether a warning counts as an error.
    pub deny_warnings: bool,
}

/// What a check found.
#[derive(Debug, Default, Serialize)]
pub struct CheckResult {
    checked: Vec<Finding>,
    /// The problems that are left. One in a file that several rule sets share is here once.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
    /// The mended files, for the caller to keep. The workspace is as it was.
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

/// The new text of a file.
#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    /// Its name.
    pub file: String,
    /// All of it, with the line ends that it had.
    pub text: String,
}

/// What tidying would do to a file that is not tidy.
#[derive(Clone, Debug)]
pub struct Formatted {
    /// The tidy file.
    pub edit: Edit,
    /// An error at the first line that changes, for a caller that only checks.
    pub untidy: Diagnostic,
}

impl Workspace<'_> {
    /// Checks one rule set, for the questions of [`ide`](crate::ide).
    ///
    /// # Errors
    /// If its file cannot be read, or a setting is not `NAME=FORMULA`.
    pub fn analyse(&self, rules: &Rules) -> Result<Checked> {
        let changes = compile::settings(&rules.settings)?;
        Ok(check::check_variant(&self.rule_file(&rules.name)?, &changes, self))
    }

    /// Finds every problem in rule files and encounters, and runs the rules' examples.
    ///
    /// # Errors
    /// Only if no rule set is named. Every other problem is in the result.
    pub fn check(&self, request: &CheckRequest) -> Result<CheckResult> {
        if request.rules.is_empty() {
            let problem =
                Diagnostic::error(Code::BadFlag, "an encounter is checked against a rule set");
            return Err(problem.help("name one too, such as `ua`").into());
        }
        let mut checker =
            Checker { workspace: self.clone(), request, result: CheckResult::default() };
        for name in &request.rules {
            checker.rules(name);
        }
        Ok(checker.finish())
    }

    /// Tidies a rule file's indentation, spacing and tables. A tidy file gives nothing.
    ///
    /// # Errors
    /// If it cannot be read, or has syntax errors.
    pub fn format(&self, name: &str) -> Result<Option<Formatted>> {
        let source = self.file(name)?;
        let text = syntax::format(&source)?;
        if text == source.text() {
            return Ok(None);
        }
        Ok(Some(Formatted { edit: Edit::of(&source, &text), untidy: untidy(&source, &text) }))
    }
}

/// One check of several rule sets, under way.
struct Checker<'a> {
    /// With the files as they have been mended so far.
    workspace: Workspace<'a>,
    request: &'a CheckRequest,
    result: CheckResult,
}

impl Checker<'_> {
    fn rules(&mut self, name: &str) {
        let rules = Rules { name: name.to_owned(), settings: self.request.settings.clone() };
        let mut finding = Finding::named(name);
        let checked = match self.analyse_and_mend(&rules, &mut finding.fixed) {
            Ok(checked) => checked,
            Err(problems) => return self.record(finding, problems.0),
        };
        finding.examples = checked.examples;
        self.record(finding, checked.diagnostics);
        if !checked.runnable {
            return;
        }
        for encounter in &self.request.encounters {
            let diagnostics = match self.workspace.file(encounter) {
                Ok(source) => check::encounter::check(&checked.ruleset, &source, &self.workspace),
                Err(problems) => problems.0,
            };
            self.record(Finding::named(&format!("{encounter} under {name}")), diagnostics);
        }
    }

    fn analyse_and_mend(&mut self, rules: &Rules, fixed: &mut usize) -> Result<Checked> {
        let rounds = if self.request.fix { FIX_ROUNDS } else { 0 };
        for _ in 0..rounds {
            let checked = self.workspace.analyse(rules)?;
            match self.mend(&checked) {
                0 => return Ok(checked),
                count => *fixed += count,
            }
        }
        self.workspace.analyse(rules)
    }

    /// Makes the certain fixes in the user's own rule files, and says how many they were.
    fn mend(&mut self, checked: &Checked) -> usize {
        let mut total = 0;
        for source in checked.ruleset.files.iter().map(|file| &file.source) {
            let Some(path) = source.path() else { continue };
            let (text, count) = diagnostic::mend(source, &checked.diagnostics);
            if count == 0 {
                continue;
            }
            let edit = Edit::of(source, &text);
            self.workspace.hold(Source::file(source.name(), path.to_owned(), &edit.text));
            self.result.edits.retain(|earlier| earlier.file != edit.file);
            self.result.edits.push(edit);
            total += count;
        }
        total
    }

    fn record(&mut self, mut finding: Finding, mut diagnostics: Vec<Diagnostic>) {
        if self.request.deny_warnings {
            for problem in &mut diagnostics {
                problem.severity = Severity::Error;
            }
        }
        finding.errors = diagnostics.iter().filter(|problem| problem.is_error()).count();
        finding.warnings = diagnostics.len() - finding.errors;
        self.result.checked.push(finding);
        self.result.diagnostics.extend(diagnostics);
    }

    fn finish(self) -> CheckResult {
        let mut result = self.result;
        let mut seen = FxHashSet::default();
        result.diagnostics.retain(|problem| {
            let spans = problem.labels.iter().map(|label| &label.span);
            let places: Vec<_> =
                spans.map(|span| (span.source.name().to_owned(), span.start)).collect();
            seen.insert((places, problem.is_error(), problem.message.clone()))
        });
        result
    }
}

impl Report for CheckResult {
    fn document(&self, _: Detail) -> Document {
        findings::document(&self.checked)
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Edit {
    fn of(source: &Source, text: &str) -> Self {
        Self { file: source.name().to_owned(), text: source.with_line_ends(text) }
    }
}

/// Points at the first line of `source` that differs from `tidied`.
fn untidy(source: &Arc<Source>, tidied: &str) -> Diagnostic {
    let mut new = tidied.split_inclusive('\n');
    let line = source.text().split_inclusive('\n').find(|&line| new.next() != Some(line));
    let whole = Span::whole(source);
    let place = line.map_or(whole.after(), |line| whole.locate(line.trim_end_matches('\n')));
    Diagnostic::error(Code::NotFormatted, format!("`{}` is not tidy", source.name()))
        .at(&place, "the first line that would change")
}
