//! `allow CODE "reason"`: silences a deliberate finding, and is reported if it does nothing.

use std::sync::Arc;

use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::compile::Ruleset;
use crate::syntax::ast::Allow;

/// Drops the warnings that any file allows, and reports the main file's idle `allow` lines.
/// Unless `thorough`, some checks did not run, so a line that silences nothing may yet be needed.
pub fn apply(ruleset: &Ruleset, found: &mut Vec<Diagnostic>, thorough: bool) {
    // In this order, the findings that one line is about lie side by side.
    let place = |span: &Span, offset| (Arc::as_ptr(&span.source), offset);
    let key = |problem: &Diagnostic| {
        (
            problem.is_error(),
            problem.code.as_str(),
            problem.span().map(|span| place(span, span.start)),
        )
    };
    let mut order: Vec<usize> = (0..found.len()).collect();
    order.sort_by_key(|&at| key(&found[at]));
    let covered = |Allow { code, covers, .. }: &Allow, errors: bool| {
        let code = code.text().to_lowercase();
        [covers.start, covers.end].map(|offset| {
            let edge = (errors, code.as_str(), Some(place(covers, offset)));
            order.partition_point(|&at| key(&found[at]) < edge)
        })
    };

    let codes = Code::ALL.iter().map(|code| code.as_str()).collect::<Vec<_>>();
    let (mut silenced, mut mistakes) = (Vec::new(), Vec::new());
    for allow in ruleset.files.iter().flat_map(|file| &file.allows) {
        let ([first, end], [first_error, errors_end]) =
            (covered(allow, false), covered(allow, true));
        silenced.push(first..end);
        if allow.code.is_in(&ruleset.source) {
            mistakes.extend(mistake(
                allow,
                &codes,
                first_error < errors_end,
                thorough && first == end,
            ));
        }
    }
    silenced.sort_by_key(|range| range.start);
    let (mut keep, mut next) = (vec![true; found.len()], 0);
    for range in silenced {
        (range.start.max(next)..range.end).for_each(|at| keep[order[at]] = false);
        next = next.max(range.end);
    }
    let mut keep = keep.into_iter();
    found.retain(|_| keep.next() == Some(true));
    found.extend(mistakes);
}

fn mistake(allow: &Allow, codes: &[&str], is_error: bool, idle: bool) -> Option<Diagnostic> {
    let (code, line) = (allow.code.text(), &allow.span);
    let problem = |message: String| Diagnostic::warning(Code::BadAllow, message);
    Some(if !codes.iter().any(|known| known.eq_ignore_ascii_case(code)) {
        problem(format!("no warning has the code `{code}`"))
            .at(&allow.code, "not a code")
            .help("copy the code from the top of the warning")
            .suggest(&allow.code, codes)
    } else if is_error {
        problem(format!("`{code}` is an error here, and an error cannot be allowed"))
            .at(&allow.code, "only a warning can be silenced")
            .help("mend the error, and remove this line")
    } else if idle {
        problem(format!("there is no `{code}` warning here to allow"))
            .at(line, "this silences nothing")
            .help("remove it, or put it just above the statement, rule or row that is warned of")
            .guess(line, "")
    } else if allow.reason.trim().is_empty() {
        problem("this `allow` gives no reason".to_owned())
            .at(line, "why is the warning no mistake?")
            .help("say why between the quotes, for whoever reads these rules next")
    } else {
        return None;
    })
}
