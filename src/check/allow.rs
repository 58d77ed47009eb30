//! `allow CODE "reason"`: silences a deliberate finding, and is reported if it does nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::{Code, Diagnostic, Source};
use crate::compile::Ruleset;
use crate::syntax::ast::Allow;

/// A code, a file and an offset. In this order, the problems that a line covers lie side by side.
type ProblemKey = (Code, *const Source, usize);

fn key(problem: &Diagnostic) -> Option<ProblemKey> {
    problem.span().map(|span| (problem.code, Arc::as_ptr(&span.source), span.start))
}

/// The problems that a line is about, unless it names no code.
fn covered(allow: &Allow) -> Option<std::ops::Range<ProblemKey>> {
    let code = *Code::ALL.iter().find(|it| it.as_str().eq_ignore_ascii_case(allow.code.text()))?;
    let file = Arc::as_ptr(&allow.covers.source);
    Some((code, file, allow.covers.start)..(code, file, allow.covers.end))
}

/// Whether a line in any file silences a warning.
pub fn is_allowed(ruleset: &Ruleset, warning: &Diagnostic) -> bool {
    let mut ranges = ruleset.files.iter().flat_map(|file| &file.allows).filter_map(covered);
    key(warning).is_some_and(|key| ranges.any(|range| range.contains(&key)))
}

/// Drops the warnings that any file allows, and reports the main file's idle `allow` lines.
/// Unless `thorough`, some checks did not run, so a line that silences nothing may yet be needed.
pub fn apply(ruleset: &Ruleset, found: &mut Vec<Diagnostic>, thorough: bool) {
    let [errors, warnings]: [BTreeSet<ProblemKey>; 2] = [true, false].map(|is_error| {
        found.iter().filter(|problem| problem.is_error() == is_error).filter_map(key).collect()
    });
    let mut kept = warnings.clone();
    let mut mistakes = Vec::new();
    for allow in ruleset.files.iter().flat_map(|file| &file.allows) {
        let range = covered(allow);
        if let Some(range) = range.clone() {
            kept.extract_if(range, |_| true).for_each(drop);
        }
        let covers =
            |keys: &BTreeSet<_>| range.clone().is_some_and(|it| keys.range(it).next().is_some());
        if allow.code.is_in(&ruleset.source) {
            mistakes.extend(mistake(allow, covers(&errors), thorough && !covers(&warnings)));
        }
    }
    found.retain(|problem| problem.is_error() || key(problem).is_none_or(|it| kept.contains(&it)));
    found.extend(mistakes);
}

fn mistake(allow: &Allow, is_error: bool, idle: bool) -> Option<Diagnostic> {
    let code = allow.code.text();
    let problem = |message: String| Diagnostic::warning(Code::BadAllow, message);
    Some(if covered(allow).is_none() {
        problem(format!("no warning has the code `{code}`"))
            .at(&allow.code, "not a code")
            .help("copy the code from the top of the warning")
            .suggest(&allow.code, Code::ALL.iter().map(|code| code.as_str()))
    } else if is_error {
        problem(format!("`{code}` is an error here, and an error cannot be allowed"))
            .at(&allow.code, "only a warning can be silenced")
            .help("mend the error, and remove this line")
    } else if idle {
        problem(format!("there is no `{code}` warning here to allow"))
            .at(&allow.span, "this silences nothing")
            .help("remove it, or put it just above the statement, rule or row that is warned of")
            .guess(&allow.span, "")
    } else if allow.reason.trim().is_empty() {
        problem("this `allow` gives no reason".to_owned())
            .at(&allow.span, "why is the warning no mistake?")
            .help("say why between the quotes, for whoever reads these rules next")
    } else {
        return None;
    })
}
