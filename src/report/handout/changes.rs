//! What a house rule changes, for those who know the rules that it builds on.

use super::notation::{plain, titled};
use super::steps::{Instruction, Instructor, noted};
use crate::base::list;
use crate::syntax::ast::{Action, File, Item, ItemKind, Removal, Statement, StatementKind};

/// A sentence for each change in `files` that `steps` do not spell out, and one that points to those.
pub fn sentences(
    instructor: &mut Instructor,
    steps: &[Instruction],
    files: &[&File],
) -> Vec<String> {
    let mut sentences = Vec::new();
    let statements = files.iter().flat_map(|file| &file.statements);
    let is_change = |it: &&Statement| it.changes || matches!(it.kind, StatementKind::Remove(_));
    for Statement { span, kind, .. } in statements.filter(is_change) {
        let text = match kind {
            StatementKind::Definition(change)
                if instructor.defined.contains(&change.name.word)
                    || instructor.explains(change.name.word) =>
            {
                continue;
            }
            StatementKind::Definition(change) => {
                instructor.stated(change.name.span.to(span).text())
            }
            StatementKind::Stat(change) => instructor.typeset(change.field.span().to(span).text()),
            StatementKind::Outcome(change) => {
                format!("being {} works differently: see Outcomes", plain(change.name.word))
            }
            StatementKind::Table(change) => {
                format!("the {} table has new entries, in bold", plain(change.name.word))
            }
            StatementKind::Unit(change) => instructor.length_of(change, span),
            StatementKind::Remove(Removal { keyword, name }) if keyword.word == "action" => {
                format!("{} is gone", titled(name.word))
            }
            StatementKind::Action(change) => {
                sentences.extend(edits(change, change.name.word == instructor.action.name));
                continue;
            }
            _ => continue,
        };
        sentences.push(noted(&text, span));
    }
    sentences.extend(new_steps(steps, files));
    sentences
}

/// Which of the numbered steps `files` wrote.
fn new_steps(steps: &[Instruction], files: &[&File]) -> Option<String> {
    let is_new = |step: &Instruction| files.iter().any(|file| step.source.is_in(&file.source));
    let numbers = steps.iter().zip(1..).filter(|(step, _)| is_new(step)).map(|(_, number)| number);
    match numbers.collect::<Vec<usize>>()[..] {
        [] => None,
        [only] => Some(format!("Step {only} is the house rule's own.")),
        ref several => Some(format!("Steps {} are the house rule's own.", list(several, "and"))),
    }
}

/// The lines that a change takes out of the first action, or that it changes another.
fn edits(change: &Action, is_first: bool) -> Vec<String> {
    if !is_first {
        return vec![format!("{} works differently.", titled(change.name.word))];
    }
    let removal = |item: &Item| match &item.kind {
        ItemKind::Remove(Removal { keyword, name }) if keyword.word != "step" => {
            Some(noted(&format!("the usual rule “{}” is gone", plain(name.word)), &item.span))
        }
        _ => None,
    };
    change.items.iter().filter_map(removal).collect()
}
