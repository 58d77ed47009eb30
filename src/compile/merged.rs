//! The syntax trees of a [`Merge`]: each name with its declaration and its changes.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Merge;
use crate::base::{Span, Word};
use crate::syntax::ast::{self, Body, DefinitionKind, File, Formula, Name, StatementKind};

/// One statement about a name.
pub struct Version<'a, T> {
    pub item: &'a T,
    pub span: &'a Span,
    /// The index of its file among the layers.
    pub layer: usize,
}

/// For each name, its declaration and then its changes.
pub type Entries<'a, T> = IndexMap<Word, Vec<Version<'a, T>>, FxBuildHasher>;

/// The statements that stand, by sort and by name.
#[derive(Default)]
pub struct Merged<'a> {
    pub files: &'a [Arc<File>],
    pub definitions: Entries<'a, ast::Definition>,
    /// Under their full names, such as `undead.hd`.
    pub stats: Entries<'a, ast::Stat>,
    pub outcomes: Entries<'a, ast::Outcome>,
    pub units: Entries<'a, ast::Unit>,
    pub tables: Entries<'a, ast::Table>,
    pub actions: Entries<'a, ast::Action>,
    /// Each card's name and label.
    pub cards: IndexMap<Word, (&'a Name, &'a str)>,
}

impl<'a> Merged<'a> {
    pub fn of(files: &'a [Arc<File>], merge: &Merge) -> Self {
        let mut merged = Self { files, ..Self::default() };
        for (&word, history) in merge.namespaces.iter().flatten() {
            for at in history {
                let statement = at.get(files);
                let span = &statement.span;
                macro_rules! add {
                    ($entries:ident, $item:expr) => {{
                        let version = Version { item: $item, span, layer: at.layer };
                        merged.$entries.entry(word).or_default().push(version);
                    }};
                }
                match &statement.kind {
                    StatementKind::Definition(item) => add!(definitions, item),
                    StatementKind::Stat(item) => add!(stats, &**item),
                    StatementKind::Outcome(item) => add!(outcomes, item),
                    StatementKind::Unit(item) => add!(units, item),
                    StatementKind::Table(item) => add!(tables, item),
                    StatementKind::Action(item) => add!(actions, item),
                    StatementKind::Card { name, label } => {
                        merged.cards.insert(word, (name, label));
                    }
                    _ => {}
                }
            }
        }
        merged
    }

    /// The definition `name` as the files leave it, outside any action.
    pub fn history(&self, name: Word) -> Option<History<'a>> {
        Some(History(self.definitions.get(&name)?.iter().map(|version| version.item).collect()))
    }
}

/// The last statement about a name.
pub fn latest<'a, T>(versions: &[Version<'a, T>]) -> &'a T {
    versions[versions.len() - 1].item
}

/// A definition's declaration, then its changes. Each part holds as it was last given.
pub struct History<'a>(pub Vec<&'a ast::Definition>);

impl<'a> History<'a> {
    pub fn last(&self) -> &'a ast::Definition {
        self.0[self.0.len() - 1]
    }

    pub fn kind(&self) -> DefinitionKind {
        self.0.iter().rev().find_map(|version| version.kind).unwrap_or(DefinitionKind::Let)
    }

    pub fn parameters(&self) -> Option<&'a [Name]> {
        self.0.first()?.parameters.as_deref()
    }

    pub fn scope(&self) -> Option<&'a (ast::Scope, Span)> {
        self.0.iter().rev().find_map(|version| version.scope.as_ref())
    }

    pub fn bodies(&self) -> Vec<&'a Body> {
        self.0.iter().filter_map(|version| version.body.as_ref()).collect()
    }

    pub fn formulas(&self) -> Vec<&'a Formula> {
        let formulas = self.0.iter().filter_map(|version| match &version.body {
            Some(Body::Formula(formula)) => Some(formula),
            _ => None,
        });
        formulas.collect()
    }

    /// Each version of the condition on which a choice offers an option.
    pub fn offers(&self, option: Word) -> Vec<&'a Formula> {
        let offers = self.0.iter().flat_map(|version| &version.offers);
        offers.filter(|(name, _)| name.word == option).map(|(_, when)| when).collect()
    }

    pub fn defaults(&self) -> Vec<&'a Formula> {
        self.0.iter().filter_map(|version| version.default.as_ref()).collect()
    }
}

/// The first line of a statement, which is enough to point at it.
pub fn heading(statement: &Span) -> Span {
    let text = statement.text();
    statement.locate(text.split(['\n', '{']).next().unwrap_or(text)).trimmed()
}
