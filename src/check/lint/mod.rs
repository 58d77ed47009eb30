//! Warnings that come from reading the rules, without running them.

mod events;
mod progression;
mod tables;
mod unused;

use std::cell::LazyCell;

use super::Inspection;
use crate::base::{Code, Diagnostic, Word};
use crate::compile::{Ruleset, slips};
use crate::syntax::ast::{ItemKind, Statement, StatementKind, StepKind};

/// The warnings about the main file. Beside `errors`, only those that no error could explain.
pub fn warnings(inspection: &Inspection, errors: &[Diagnostic]) -> Vec<Diagnostic> {
    let ruleset = inspection.ruleset;
    let mut found = unused::names(ruleset, errors);
    found.extend(events::near_misses(ruleset));
    found.extend(ruleset.statements().filter_map(late_rule));
    for table in &ruleset.tables {
        found.extend(tables::gaps(table, &ruleset.source));
        found.extend(progression::odd_cells(table));
    }
    if errors.is_empty() {
        let monsters: LazyCell<Vec<Word>, _> =
            LazyCell::new(|| inspection.monster_names().map(Word::new).collect());
        found.extend(slips::warnings(ruleset, &|| &monsters[..]));
        found.extend(unused::budgets(ruleset));
        if has_own_steps(ruleset) {
            found.extend(ruleset.stale_steps());
        }
        found.extend(tables::unhandled_codes(ruleset, &inspection.live));
    }
    found.retain(|warning| warning.span().is_some_and(|span| span.is_in(&ruleset.source)));
    found
}

/// Whether any of the user's files has a `step`. One with none may never be made into a handout.
fn has_own_steps(ruleset: &Ruleset) -> bool {
    let lines = ruleset.merge.actions.values().flat_map(|action| action.with("step"));
    lines.map(|line| &ruleset.files[line.layer()]).any(|file| file.source.shipped_name().is_none())
}

/// The first rule written below `otherwise`, which reads as if it were never tried.
fn late_rule(statement: &Statement) -> Option<Diagnostic> {
    let StatementKind::Action(action) = &statement.kind else { return None };
    let mut items = action.items.iter();
    let otherwise = items.find(|item| matches!(item.kind, ItemKind::Otherwise(_)))?;
    let rule = items.filter(|item| !item.changes).find_map(|item| {
        let ItemKind::Step(step) = &item.kind else { return None };
        (matches!(step.kind, StepKind::Rule { .. }) && step.place.is_none()).then_some(&step.name)
    })?;
    let message = format!("the rule `{}` is written after `otherwise`", rule.word);
    let problem = Diagnostic::warning(Code::Misplaced, message)
        .at(&rule.span, "this is tried first")
        .at(&otherwise.span, "this always comes last")
        .help("move `otherwise` below the rules, so that they read in the order they are tried");
    Some(problem)
}
