//! What a house rule changes, for those who know the rules that it builds on.

use super::notation::plain;
use super::steps::{Instructor, noted};
use crate::base::Span;
use crate::syntax::ast::{File, Item, ItemKind, Statement, StatementKind};

/// A sentence for each change in `files` that the steps do not spell out.
pub fn sentences(instructor: &mut Instructor, files: &[&File]) -> Vec<String> {
    let mut sentences = Vec::new();
    let statements = files.iter().flat_map(|file| &file.statements);
    for Statement { span, kind, .. } in statements.filter(|statement| statement.changes) {
        let text = match kind {
            StatementKind::Definition(change) if instructor.defined.contains(&change.name.word) => {
                continue;
            }
            StatementKind::Definition(change) => {
                instructor.stated(change.name.span.to(span).text())
            }
            StatementKind::Stat(change) => instructor.typeset(change.field.span().to(span).text()),
            StatementKind::Outcome(change) => {
                format!(
                    "being {} works differently: see Outcomes",
                    plain(change.name.word.as_str())
                )
            }
            StatementKind::Table(change) => {
                format!("the {} table has new entries, in bold", plain(change.name.word.as_str()))
            }
            StatementKind::Action(change) => {
                let edits = change.items.iter().filter_map(|item| edit(item, &change.name.span));
                sentences.extend(edits);
                continue;
            }
            _ => continue,
        };
        sentences.push(noted(&text, span));
    }
    sentences
}

/// A line that adds, changes or removes a part of an action.
fn edit(item: &Item, action: &Span) -> Option<String> {
    let (name, fate) = match &item.kind {
        ItemKind::Remove(removal) if removal.keyword.word != "step" => (&removal.name, "is gone"),
        ItemKind::Step(step) if item.as_sentence().is_none() => {
            (&step.name, if item.changes { "has changed" } else { "is new" })
        }
        ItemKind::Targets(_) | ItemKind::Pick { .. } => {
            return Some(noted("who can be affected has changed", &item.span));
        }
        ItemKind::Order(_) => return Some(noted("the order has changed", &item.span)),
        _ => return None,
    };
    let [name, action] = [name.word.as_str(), action.text()].map(plain);
    Some(format!("In {action}, the rule “{name}” {fate}."))
}
