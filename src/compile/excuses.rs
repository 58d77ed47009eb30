//! Drops the unknown names that a missing file or an unreadable line may well have declared.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::base::plurals::all_forms;
use crate::base::text::words;
use crate::base::{Code, Diagnostic, Word, normalise};
use crate::syntax::ast::File;

/// What the compiler could not read.
#[derive(Default)]
pub struct Excuses {
    /// Whether so much is missing that any name may be declared there.
    pub incomplete: bool,
    /// The words on lines that could not be read.
    doubtful: FxHashSet<String>,
    /// How many of those lines are declarations with no name.
    nameless: usize,
}

impl Excuses {
    pub fn new(files: &[Arc<File>], incomplete: bool) -> Self {
        let mut excuses = Self { incomplete, ..Self::default() };
        for line in files.iter().flat_map(|file| &file.broken) {
            for word in words(line.text()).map(normalise) {
                // A word such as `casterlevel` has lost its dot.
                let member = ["caster", "undead"].iter().find_map(|owner| word.strip_prefix(owner));
                excuses.doubtful.extend(member.map(normalise));
                excuses.doubtful.insert(word);
            }
            excuses.nameless += usize::from(is_nameless(line.text()));
        }
        excuses
    }

    pub fn cover(&self, problem: &Diagnostic) -> bool {
        // A unit of time is also known by its plural.
        let doubtful = |part| all_forms(&normalise(part)).any(|word| self.doubtful.contains(&word));
        unknown_name(problem).is_some_and(|name| self.incomplete || name.split('.').all(doubtful))
    }

    /// Lets each declaration that has lost its name explain one unknown name, and last of all one
    /// that may be a slip.
    pub fn explain_lost_names(&self, problems: &mut Vec<Diagnostic>) {
        let word = |problem: &Diagnostic| unknown_name(problem).map(Word::new);
        let (slips, others): (Vec<_>, Vec<_>) = problems.iter().partition(|problem| {
            problem.fix.as_ref().is_some_and(|fix| !fix.replacement.contains('.'))
        });
        let mut lost: IndexSet<Word> = others.into_iter().chain(slips).filter_map(word).collect();
        lost.truncate(self.nameless);
        problems.retain(|problem| word(problem).is_none_or(|word| !lost.contains(&word)));
    }
}

/// The name that `problem` says is not declared.
fn unknown_name(problem: &Diagnostic) -> Option<&str> {
    use Code::{UnknownAction, UnknownName, UnknownOutcome, UnknownStat, UnknownWord};
    let unknown = [UnknownName, UnknownStat, UnknownWord, UnknownOutcome, UnknownAction];
    let is_unknown = unknown.contains(&problem.code) || problem.code == Code::NothingToChange;
    Some(problem.span().filter(|_| is_unknown)?.text())
}

/// Whether a line is like `let = 2` or `stat undead. = text`.
fn is_nameless(line: &str) -> bool {
    let keywords = ["let", "roll", "budget", "choice", "stat", "outcome", "table", "action"];
    let head = line.split(['=', '(', '"']).next().unwrap_or(line);
    let mut head = words(head).filter(|word| !["caster", "undead"].contains(word));
    head.next().is_some_and(|word| keywords.contains(&word)) && head.next().is_none()
}
