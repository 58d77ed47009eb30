//! The rule book as it stands after every layer: each name with its declaration and its changes.

use std::cell::Cell;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::text::{normalise, words};
use crate::base::value::Word;
use crate::syntax::ast::{self, File, Name, Removal, Statement, StatementKind};

/// One statement about a name.
pub struct Version<'a, T> {
    pub item: &'a T,
    pub span: &'a Span,
    /// The index of its file among the layers.
    pub layer: usize,
}

impl<T> Clone for Version<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Version<'_, T> {}

/// For each name, its declaration and then its changes.
pub type Entries<'a, T> = IndexMap<Word, Vec<Version<'a, T>>, FxBuildHasher>;

#[derive(Default)]
pub struct Merged<'a> {
    pub files: &'a [File],
    pub definitions: Entries<'a, ast::Definition>,
    /// Under their full names, such as `undead.hd`.
    pub stats: Entries<'a, ast::Stat>,
    pub outcomes: Entries<'a, ast::Outcome>,
    pub tables: Entries<'a, ast::Table>,
    pub actions: Entries<'a, ast::Action>,
    pub cards: IndexMap<Word, (&'a Name, &'a str)>,
    /// Words on lines that could not be read, which may have been declared there.
    doubtful: FxHashSet<String>,
    /// How many of those lines are declarations with no name.
    pub nameless: usize,
    pub effort: Effort,
}

/// How many names have been compared with mistaken ones, in search of what was meant.
#[derive(Default)]
pub struct Effort(Cell<usize>);

impl Effort {
    /// Searching every name for each of thousands of mistakes would take too long.
    const MOST: usize = 300_000;

    /// `names`, for as long as there is effort to spare.
    pub fn spare<T>(&self, names: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        names.into_iter().take_while(|_| self.0.replace(self.0.get() + 1) < Self::MOST)
    }
}

impl<'a> Merged<'a> {
    pub fn new(files: &'a [File], problems: &mut Problems) -> Self {
        let mut book = Self { files, ..Self::default() };
        for line in files.iter().flat_map(|file| &file.broken) {
            for word in words(line.text()).map(normalise) {
                // `casterlevel` has lost its dot.
                let member = ["caster", "undead"].iter().find_map(|owner| word.strip_prefix(owner));
                book.doubtful.extend(member.map(normalise));
                book.doubtful.insert(word);
            }
            book.nameless += usize::from(is_nameless(line.text()));
        }
        for (layer, file) in files.iter().enumerate() {
            // Within a file, order does not matter: removals, then declarations, then changes.
            let mut statements: Vec<&Statement> = file.statements.iter().collect();
            statements.sort_by_key(|s| (!matches!(s.kind, StatementKind::Remove(_)), s.changes));
            for statement in statements {
                problems.0.extend(book.apply(statement, layer));
            }
        }
        book
    }

    /// Whether a line with a syntax error may have declared `word`.
    pub fn may_declare(&self, word: &str) -> bool {
        !self.doubtful.is_empty()
            && word.split('.').all(|part| self.doubtful.contains(&normalise(part)))
    }

    fn apply(&mut self, statement: &'a Statement, layer: usize) -> Option<Diagnostic> {
        let edit = |name, noun| Edit { statement, layer, name, noun, effort: &self.effort };
        match &statement.kind {
            StatementKind::Definition(item) => {
                edit(item.name.clone(), "definition").apply(&mut self.definitions, item)
            }
            StatementKind::Stat(item) => {
                let word =
                    Word::exact(&format!("{}.{}", item.field.owner.word, item.field.member.word));
                edit(Name { word, span: item.field.span() }, "stat").apply(&mut self.stats, item)
            }
            StatementKind::Outcome(item) => {
                edit(item.name.clone(), "outcome").apply(&mut self.outcomes, item)
            }
            StatementKind::Table(item) => {
                edit(item.name.clone(), "table").apply(&mut self.tables, item)
            }
            StatementKind::Action(item) => {
                edit(item.name.clone(), "action").apply(&mut self.actions, item)
            }
            StatementKind::Card { name, label } => {
                self.cards.insert(name.word, (name, label));
                None
            }
            StatementKind::Remove(removal) => self.remove(removal),
            _ => None,
        }
    }

    fn remove(&mut self, Removal { keyword, name }: &Removal) -> Option<Diagnostic> {
        fn take<T, S: std::hash::BuildHasher>(
            from: &mut IndexMap<Word, T, S>,
            name: &Name,
            noun: &str,
        ) -> Option<Diagnostic> {
            from.shift_remove(&name.word)
                .is_none()
                .then(|| absent(name, noun, "remove", from.keys().take(limits::PARTS)))
        }
        match keyword.word.as_str() {
            "action" => take(&mut self.actions, name, "action"),
            "table" => take(&mut self.tables, name, "table"),
            "card" => take(&mut self.cards, name, "card"),
            _ => Some(
                Diagnostic::error(
                    Code::Misplaced,
                    format!("`remove {}` belongs inside an action", keyword.word),
                )
                .at(&keyword.span.to(&name.span), "outside any action")
                .help(format!(
                    "write `change action turn {{ remove {} {} }}`",
                    keyword.word, name.word
                )),
            ),
        }
    }
}

/// Whether a line is like `let = 2` or `stat undead. = text`.
fn is_nameless(line: &str) -> bool {
    let keywords = ["let", "roll", "budget", "choice", "stat", "outcome", "table", "action"];
    let head = line.split(['=', '(', '"']).next().unwrap_or(line);
    let mut head = words(head).filter(|word| !["caster", "undead"].contains(word));
    head.next().is_some_and(|word| keywords.contains(&word)) && head.next().is_none()
}

struct Edit<'a, 'b> {
    effort: &'b Effort,
    statement: &'a Statement,
    layer: usize,
    name: Name,
    noun: &'static str,
}

impl<'a> Edit<'a, '_> {
    fn apply<T>(self, entries: &mut Entries<'a, T>, item: &'a T) -> Option<Diagnostic> {
        let Self { statement, layer, name, noun, effort } = self;
        let version = Version { item, span: &statement.span, layer };
        let Some(versions) = entries.get_mut(&name.word) else {
            if statement.changes {
                return Some(absent(&name, noun, "change", effort.spare(entries.keys())));
            }
            entries.insert(name.word, vec![version]);
            return None;
        };
        let last = versions[versions.len() - 1];
        if !statement.changes {
            return Some(duplicate(&name, &statement.span, last.span));
        }
        if noun == "definition" && versions.len() > 1 && last.layer == layer {
            return Some(changed_twice(&name, last.span));
        }
        versions.push(version);
        None
    }
}

/// The first line of a statement, which is enough to point at it.
pub fn heading(statement: &Span) -> Span {
    statement
        .locate(statement.text().split(['\n', '{']).next().unwrap_or(statement.text()))
        .trimmed()
}

/// A second declaration of `name`, in `statement`.
pub fn duplicate(name: &Name, statement: &Span, first: &Span) -> Diagnostic {
    let problem =
        Diagnostic::error(Code::Duplicate, format!("`{}` is already declared", name.word))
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

/// A change to, or removal of, something that does not exist.
pub fn absent<'w>(
    name: &Name,
    noun: &str,
    verb: &str,
    known: impl Iterator<Item = &'w Word>,
) -> Diagnostic {
    Diagnostic::error(
        Code::NothingToChange,
        format!("there is no {noun} `{}` to {verb}", name.word),
    )
    .at(&name.span, "not in the rules that this builds on")
    .suggest(&name.span, known)
}
