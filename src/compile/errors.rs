//! The errors that several parts of the compiler report.

use std::cell::RefCell;

use super::heading;
use crate::base::{Code, Diagnostic, Fuel, Span, Word};
use crate::syntax::ast::Name;

/// How many more names may be compared with mistaken ones, in search of what was meant.
pub struct Effort(RefCell<Fuel>);

impl Effort {
    /// Searching every name for each of thousands of mistakes would take too long.
    pub fn new() -> Self {
        Self(RefCell::new(Fuel::new(300_000)))
    }

    /// `names`, for as long as there is effort to spare.
    pub fn spare<T>(&self, names: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        names.into_iter().take_while(|_| self.0.borrow_mut().burn(1).is_ok())
    }
}

pub fn misplaced(span: &Span, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::error(Code::Misplaced, message).at(span, "here").help(help)
}

pub fn undeclared(code: Code, noun: &str, name: &Name) -> Diagnostic {
    Diagnostic::no_such(code, noun, name.word).at(&name.span, "not declared")
}

pub fn nothing_called(name: &Span, label: &str) -> Diagnostic {
    let message = format!("nothing is called `{}`", name.text());
    Diagnostic::error(Code::UnknownName, message).at(name, label)
}

pub fn built_in(name: &Name) -> Diagnostic {
    let message = format!("`{}` already has a meaning in every rule set", name.word);
    Diagnostic::error(Code::Duplicate, message).at(&name.span, "built in")
}

/// Files or actions that build on each other. Each of `links` is a name, and leads to the next.
pub fn circle(sentence: &str, links: &[(&str, &Span)], label: &str) -> Diagnostic {
    let names: Vec<&str> = links.iter().chain(&links[..1]).map(|(name, _)| *name).collect();
    let message = format!("{sentence} in a cycle: {}", names.join(" -> "));
    let problem = Diagnostic::error(Code::Cycle, message).help("one of them must stand alone");
    links.iter().fold(problem, |problem, (_, span)| problem.at(span, label))
}

/// A second declaration of `name`, in `statement`.
pub fn duplicate(name: &Name, statement: &Span, first: &Span) -> Diagnostic {
    let message = format!("`{}` is already declared", name.word);
    let problem = Diagnostic::error(Code::Duplicate, message)
        .at(&name.span, "declared again here")
        .at(&heading(first), "first declared here");
    if first.is_in(&name.span.source) {
        return problem.help("remove one of them, or give this one another name");
    }
    problem
        .help("to replace it, begin the line with `change`; otherwise give this one another name")
        .guess(&statement.slice(0..0), "change ")
}

pub fn changed_twice(name: &Name, first: &Span) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, format!("`{}` is changed twice", name.word))
        .at(&name.span, "changed again here")
        .at(&heading(first), "first changed here")
        .help("make one change that does both")
}

pub fn said_twice(second: &Span, first: &Span) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, "this block says the same thing twice")
        .at(second, "said again here")
        .at(first, "first said here")
        .help("keep one of them")
}

/// A change to, or removal of, something that does not exist.
pub fn absent<'w>(
    name: &Name,
    noun: &str,
    verb: &str,
    known: impl Iterator<Item = &'w Word>,
) -> Diagnostic {
    let message = format!("there is no {noun} `{}` to {verb}", name.word);
    Diagnostic::error(Code::NothingToChange, message)
        .at(&name.span, "not in the rules that this builds on")
        .suggest(&name.span, known)
}
