//! The checker's problems, placed and worded for the file that is being edited.

use std::iter::successors;

use super::file_name;
use crate::base::{Diagnostic, Fix, Label, Span, harmless, limits};
use crate::check::Checked;
use crate::compile::Ruleset;

/// The most problems shown in one file. More would only slow an editor.
const MOST: usize = 500;

/// A problem as an editor shows it.
#[derive(Clone, Debug)]
pub struct ShownProblem<'a> {
    /// The problem itself, with its code and its fix.
    pub diagnostic: &'a Diagnostic,
    /// What to underline. For a problem in another file, the `extends` or `use` that leads there.
    pub span: Span,
    /// The message, the label and the help, on a line each.
    pub text: String,
    /// Its other places.
    pub related: Vec<Label>,
    /// What its fix does, such as "Change `levle` to `level`".
    pub fix_title: Option<String>,
}

/// The first 500 problems of the checked file.
pub fn problems(checked: &Checked) -> Vec<ShownProblem<'_>> {
    checked.diagnostics.iter().take(MOST).map(|problem| shown(&checked.ruleset, problem)).collect()
}

fn shown<'a>(ruleset: &Ruleset, diagnostic: &'a Diagnostic) -> ShownProblem<'a> {
    let span = place(ruleset, diagnostic);
    let mut lines = vec![diagnostic.message.clone()];
    if let Some(main) = diagnostic.labels.first() {
        if main.span != span {
            let source = &main.span.source;
            let (line, _) = source.position(main.span.start);
            lines[0] = format!("in {}, line {line}: {}", file_name(source), diagnostic.message);
        }
        lines.push(main.text.clone());
    }
    lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    let lines: Vec<String> = lines.iter().flat_map(|text| text.lines()).map(harmless).collect();
    let others = diagnostic.labels.iter().filter(|label| label.span != span);
    let related =
        others.map(|label| Label { text: harmless(&label.text), ..label.clone() }).collect();
    let fix_title = diagnostic.fix.as_ref().map(|fix| title(ruleset, fix));
    ShownProblem { diagnostic, span, text: lines.join("\n"), related, fix_title }
}

fn place(ruleset: &Ruleset, problem: &Diagnostic) -> Span {
    let source = &ruleset.source;
    let link_to = |span: &&Span| Some(&ruleset.links.iter().find(|(_, file)| span.is_in(file))?.0);
    let own = problem.labels.iter().map(|label| &label.span);
    let mut places = own.chain(successors(problem.span(), link_to).take(limits::NESTING + 2));
    places.find(|span| span.is_in(source)).cloned().unwrap_or_else(|| Span::new(source, 0..0))
}

fn title(ruleset: &Ruleset, fix: &Fix) -> String {
    let short = |text: &str| {
        let text = harmless(text.trim());
        text.char_indices().nth(60).map_or(text.clone(), |(at, _)| format!("{}…", &text[..at]))
    };
    let edit = match (short(fix.span.text()).as_str(), short(&fix.replacement).as_str()) {
        ("", new) => format!("Insert `{new}`"),
        (old, "") => format!("Remove `{old}`"),
        (old, new) => format!("Change `{old}` to `{new}`"),
    };
    if fix.span.is_in(&ruleset.source) {
        edit
    } else {
        format!("{edit} in {}", file_name(&fix.span.source))
    }
}
