//! Counts what a rule set declares, and refuses one too large to compile in a moment.

use rustc_hash::FxHashMap;

use super::merged::heading;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::value::Word;
use crate::syntax::ast::{Clause, File, Statement, StatementKind};

/// What is counted, the name that it is counted for, how many a statement adds, and the limit.
type Count = (&'static str, Option<Word>, usize, usize);

/// The first statement that goes past a limit.
pub fn excess(files: &[File]) -> Option<Diagnostic> {
    let mut totals: FxHashMap<(&str, Option<Word>), usize> = FxHashMap::default();
    for statement in files.iter().flat_map(|file| &file.statements) {
        for (things, name, count, limit) in counts(statement) {
            let total = totals.entry((things, name)).or_default();
            *total += count;
            if *total > limit {
                let owner = name.map_or("a rule set".to_owned(), |name| format!("`{name}`"));
                let problem = Diagnostic::error(
                    Code::TooLarge,
                    format!("{owner} can have at most {limit} {things}"),
                );
                return Some(
                    problem
                        .at(&heading(&statement.span), "this goes past the limit")
                        .help("join or remove some of them"),
                );
            }
        }
    }
    None
}

fn counts(statement: &Statement) -> Vec<Count> {
    let new = usize::from(!statement.changes);
    let changes = |name| ("changes", Some(name), 1 - new, limits::PARTS);
    match &statement.kind {
        StatementKind::Card { .. } => vec![("cards", None, 1, limits::PARTS)],
        StatementKind::Table(table) => vec![changes(table.name.word)],
        StatementKind::Definition(item) => {
            let parameters = item.parameters.as_ref().map_or(0, Vec::len);
            vec![("values in brackets", Some(item.name.word), new * parameters, limits::PARTS)]
        }
        StatementKind::Stat(stat) => {
            let name = stat.field.member.word;
            let words = stat.also.len() + stat.units.len() + stat.resets.len();
            vec![
                ("stats", None, new, limits::STATS),
                changes(name),
                ("spellings, units and events", Some(name), words, limits::PARTS),
            ]
        }
        StatementKind::Outcome(outcome) => {
            let size = |clause: &Clause| match clause {
                Clause::BrokenBy { events: names, .. } | Clause::Ends(names) => names.len(),
                _ => 1,
            };
            let (name, parts) =
                (outcome.name.word, outcome.clauses.iter().map(|line| size(&line.0)));
            vec![
                ("outcomes", None, new, limits::OUTCOMES),
                changes(name),
                ("lines and events", Some(name), parts.sum(), limits::PARTS),
            ]
        }
        StatementKind::Action(action) => {
            let name = action.name.word;
            vec![
                ("actions", None, new, limits::ACTIONS),
                changes(name),
                ("lines in its actions", None, action.items.len(), limits::ACTION_LINES),
            ]
        }
        _ => Vec::new(),
    }
}
