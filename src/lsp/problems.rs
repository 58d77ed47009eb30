//! The checker's problems as diagnostics, and its fixes as quick fixes.

use std::iter::successors;
use std::path::Path;

use gen_lsp_types::{
    self as lsp, CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity,
    Range, WorkspaceEdit,
};

use super::workspace::View;
use crate::base::diagnostic::{Diagnostic, Fix};
use crate::base::limits;
use crate::base::shipped::SHIPPED;
use crate::base::source::{Source, Span};
use crate::base::text::harmless;

/// The most problems shown in one file. More would only slow the editor.
const MOST: usize = 500;

pub fn diagnostics(view: &View) -> Vec<lsp::Diagnostic> {
    view.checked.diagnostics.iter().take(MOST).map(|problem| diagnostic(view, problem)).collect()
}

/// The fixes for the problems on the lines of `wanted`.
pub fn fixes(view: &View, wanted: Range) -> Vec<CodeAction> {
    let action = |problem: &Diagnostic| {
        let (fix, Range { start, end }) =
            (problem.fix.as_ref()?, view.range(&place(view, problem)));
        (start.line <= wanted.end.line && wanted.start.line <= end.line).then_some(())?;
        let changes = [(view.own_file(&fix.span)?, vec![view.edit(&fix.span, &fix.replacement)])];
        Some(CodeAction {
            title: title(view, fix),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostic(view, problem)]),
            is_preferred: Some(fix.certain),
            edit: Some(WorkspaceEdit { changes: Some(changes.into()), ..WorkspaceEdit::default() }),
            ..CodeAction::default()
        })
    };
    view.checked.diagnostics.iter().take(MOST).filter_map(action).collect()
}

fn diagnostic(view: &View, problem: &Diagnostic) -> lsp::Diagnostic {
    let place = place(view, problem);
    let mut lines = vec![problem.message.clone()];
    if let Some(main) = problem.labels.first() {
        if main.span != place {
            let (source, start) = (&main.span.source, main.span.start);
            let line = source.position(start).0;
            lines[0] = format!("in {}, line {line}: {}", file_name(source), problem.message);
        }
        lines.push(main.text.clone());
    }
    lines.extend(problem.help.iter().map(|help| format!("help: {help}")));
    lines.retain(|line| !line.is_empty());
    let related = problem.labels.iter().filter(|label| label.span != place).filter_map(|label| {
        let location = view.location(&label.span)?;
        Some(DiagnosticRelatedInformation { location, message: harmless(&label.text) })
    });
    let severity =
        if problem.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning };
    let lines: Vec<String> = lines.iter().flat_map(|text| text.lines()).map(harmless).collect();
    lsp::Diagnostic {
        range: view.range(&place),
        severity: Some(severity),
        code: Some(lsp::Code::String(problem.code.to_string())),
        source: Some("rebuke".to_owned()),
        message: lsp::Message::String(lines.join("\n")),
        related_information: Some(related.collect()),
        ..lsp::Diagnostic::default()
    }
}

/// Where a problem shows in the open file: at one of its own places, or else at the `extends` or
/// `use` that leads to it.
fn place(view: &View, problem: &Diagnostic) -> Span {
    let (source, links) = (&view.document.source, &view.checked.ruleset.links);
    let link_to = |span: &&Span| Some(&links.iter().find(|(_, file)| span.is_in(file))?.0);
    let own = problem.labels.iter().map(|label| &label.span);
    let mut places = own.chain(successors(problem.span(), link_to).take(limits::NESTING + 2));
    places.find(|span| span.is_in(source)).cloned().unwrap_or_else(|| Span::new(source, 0..0))
}

fn title(view: &View, fix: &Fix) -> String {
    let [old, new] = [fix.span.text(), &fix.replacement].map(|text| {
        let text = harmless(text.trim());
        match text.char_indices().nth(60) {
            Some((at, _)) => format!("{}…", &text[..at]),
            None => text,
        }
    });
    let edit = match (old.is_empty(), new.is_empty()) {
        (true, _) => format!("Insert `{new}`"),
        (_, true) => format!("Remove `{old}`"),
        _ => format!("Change `{old}` to `{new}`"),
    };
    if fix.span.is_in(&view.document.source) {
        edit
    } else {
        format!("{edit} in {}", file_name(&fix.span.source))
    }
}

/// A file's name without its folder.
pub fn file_name(source: &Source) -> String {
    let name = source.name().trim_start_matches(SHIPPED);
    harmless(&Path::new(name).file_name().unwrap_or_default().to_string_lossy())
}
