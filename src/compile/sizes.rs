//! Counts what a rule set declares, and refuses one too large to compile in a moment.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::heading;
use crate::base::limits::{ACTION_LINES, ACTIONS, OUTCOMES, PARTS, STATS};
use crate::base::{Diagnostic, Result, Word};
use crate::syntax::ast::{Clause, File, Item, ItemKind, StatementKind};

/// Refuses the first statement that goes past a limit.
pub fn check(files: &[Arc<File>]) -> Result<()> {
    let mut totals = FxHashMap::default();
    for statement in files.iter().flat_map(|file| &file.statements) {
        // Adds to the count of `things` in one name, or in the whole rule set.
        let mut count = |things: &'static str, name: Option<Word>, more, limit| -> Result<()> {
            let total: &mut usize = totals.entry((things, name)).or_default();
            *total += more;
            if *total <= limit {
                return Ok(());
            }
            let owner = name.map_or("a rule set".to_owned(), |name| format!("`{name}`"));
            let problem = Diagnostic::past_limit(&owner, limit, things, &heading(&statement.span));
            Err(problem.help("join or remove some of them").into())
        };
        let changes = usize::from(statement.changes);
        let new = 1 - changes;
        match &statement.kind {
            StatementKind::Card { .. } => count("cards", None, 1, PARTS)?,
            StatementKind::Unit(_) => count("units", None, 1, PARTS)?,
            StatementKind::Table(table) => count("changes", Some(table.name.word), changes, PARTS)?,
            StatementKind::Definition(item) => {
                let parameters = item.parameters.as_ref().map_or(0, Vec::len);
                count("conditions on its options", Some(item.name.word), item.offers.len(), PARTS)?;
                count("values in brackets", Some(item.name.word), new * parameters, PARTS)?;
            }
            StatementKind::Stat(stat) => {
                let name = Some(stat.field.member.word);
                let words = stat.also.len() + stat.units.len() + stat.resets.len();
                count("stats", None, new, STATS)?;
                count("changes", name, changes, PARTS)?;
                count("spellings, units and events", name, words, PARTS)?;
            }
            StatementKind::Outcome(outcome) => {
                let sizes = outcome.clauses.iter().map(|(clause, _)| match clause {
                    Clause::BrokenBy { events: names, .. } | Clause::Ends(names) => names.len(),
                    _ => 1,
                });
                count("outcomes", None, new, OUTCOMES)?;
                count("changes", Some(outcome.name.word), changes, PARTS)?;
                count("lines and events", Some(outcome.name.word), sizes.sum(), PARTS)?;
            }
            StatementKind::Action(action) => {
                let events = action.trigger.as_ref().map_or(0, |trigger| trigger.events.len());
                let always = action.items.iter().filter(|item| is_always(item));
                count("events", Some(action.name.word), events, PARTS)?;
                count("`always` lines", None, always.count(), PARTS)?;
                count("actions", None, new, ACTIONS)?;
                count("changes", Some(action.name.word), changes, PARTS)?;
                count("lines in its actions", None, action.items.len(), ACTION_LINES)?;
                let steps = action.items.iter().filter(|item| item.as_sentence().is_some());
                count("steps", Some(action.name.word), steps.count(), PARTS)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_always(item: &Item) -> bool {
    matches!(&item.kind, ItemKind::Step(step) if step.keyword == "always")
}
