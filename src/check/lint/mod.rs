//! Warnings that come from reading the rules, without running them.

mod events;
mod progression;
mod tables;
mod unused;

use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::compile::Ruleset;
use crate::syntax::ast::{ItemKind, Statement, StatementKind, StepKind};

/// The warnings about the main file. Beside `errors`, only those that no error could explain.
pub fn warnings(ruleset: &Ruleset, errors: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut found = unused::names(ruleset, errors);
    found.extend(events::near_misses(ruleset));
    found.extend(ruleset.statements().flat_map(late_rules));
    for table in &ruleset.tables {
        found.extend(tables::gaps(table, &ruleset.source));
        found.extend(progression::odd_cells(table));
    }
    if errors.is_empty() {
        found.extend(unused::budgets(ruleset));
        found.extend(tables::unhandled_codes(ruleset));
    }
    found.retain(|warning| warning.span().is_some_and(|span| span.is_in(&ruleset.source)));
    found
}

/// Rules written below `otherwise`, which read as if they were never tried.
fn late_rules(statement: &Statement) -> Vec<Diagnostic> {
    let StatementKind::Action(action) = &statement.kind else { return Vec::new() };
    let mut below =
        action.items.iter().skip_while(|item| !matches!(item.kind, ItemKind::Otherwise(_)));
    let Some(otherwise) = below.next() else { return Vec::new() };
    let steps = below.filter(|item| !item.changes).filter_map(|item| match &item.kind {
        ItemKind::Step(step) if matches!(step.kind, StepKind::Rule { .. }) => Some(step),
        _ => None,
    });
    let warn = |name: &crate::syntax::ast::Name| {
        let message = format!("the rule `{}` is written after `otherwise`", name.word);
        Diagnostic::warning(Code::Misplaced, message)
            .at(&name.span, "this is tried first")
            .at(&otherwise.span, "this always comes last")
            .help("move `otherwise` below the rules, so that they read in the order they are tried")
    };
    steps.filter(|step| step.place.is_none()).take(1).map(|step| warn(&step.name)).collect()
}
