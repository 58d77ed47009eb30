//! Lays each file over those before it, to find the statements that still stand.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::errors::{Effort, absent, changed_twice, duplicate};
use super::{MergedAction, merged_action};
use crate::base::{Code, Diagnostic, Problems, Result, Word};
use crate::syntax::ast::{File, Name, Removal, Statement, StatementKind};

/// The sorts of thing that a file declares. Each has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Definition,
    Stat,
    Outcome,
    Unit,
    Table,
    Action,
    Card,
}

impl Namespace {
    pub fn noun(self) -> &'static str {
        ["definition", "stat", "outcome", "unit", "table", "action", "card"][self as usize]
    }

    /// Whether `statement` removes the thing of this sort with this name.
    pub fn is_removed_by(self, statement: &Statement, name: Word) -> bool {
        matches!(&statement.kind, StatementKind::Remove(it) if it.keyword.word == self.noun() && it.name.word == name)
    }

    /// What `statement` declares or changes. A stat goes by its full name, such as `undead.hd`.
    pub fn of(statement: &Statement) -> Option<(Self, Name)> {
        Some(match &statement.kind {
            StatementKind::Definition(item) => (Self::Definition, item.name.clone()),
            StatementKind::Outcome(item) => (Self::Outcome, item.name.clone()),
            StatementKind::Unit(item) => (Self::Unit, item.name.clone()),
            StatementKind::Table(item) => (Self::Table, item.name.clone()),
            StatementKind::Action(item) => (Self::Action, item.name.clone()),
            StatementKind::Card { name, .. } => (Self::Card, name.clone()),
            StatementKind::Stat(item) => {
                let full = format!("{}.{}", item.field.owner.word, item.field.member.word);
                (Self::Stat, Name { word: Word::exact(&full), span: item.field.span() })
            }
            _ => return None,
        })
    }
}

/// Where a statement is among a rule set's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatementAt {
    /// The index of its file.
    pub layer: usize,
    pub index: usize,
}

impl StatementAt {
    pub fn get(self, files: &[Arc<File>]) -> &Statement {
        &files[self.layer].statements[self.index]
    }
}

/// For each name, its declaration and then its changes.
pub type Histories = IndexMap<Word, Vec<StatementAt>, FxBuildHasher>;

/// What stands after every layer. It holds positions, so that it can be kept beside the files.
#[derive(Debug, Default)]
pub struct Merge {
    /// By [`Namespace`].
    pub namespaces: [Histories; 7],
    pub actions: FxHashMap<Word, MergedAction>,
}

impl Merge {
    pub fn new(files: &[Arc<File>], effort: &Effort, problems: &mut Problems) -> Self {
        let mut merge = Self::default();
        for (layer, file) in files.iter().enumerate() {
            // Within a file, order does not matter: removals, then declarations, then changes.
            let mut statements: Vec<_> = file.statements.iter().enumerate().collect();
            statements.sort_by_key(|(_, statement)| {
                (!matches!(statement.kind, StatementKind::Remove(_)), statement.changes)
            });
            for (index, statement) in statements {
                problems.keep(match &statement.kind {
                    StatementKind::Remove(removal) => merge.remove(removal, effort),
                    _ => merge.add(StatementAt { layer, index }, files, effort),
                });
            }
        }
        merge.actions = merged_action::all(files, merge.names(Namespace::Action), problems);
        merge
    }

    pub fn names(&self, namespace: Namespace) -> &Histories {
        &self.namespaces[namespace as usize]
    }

    fn add(&mut self, at: StatementAt, files: &[Arc<File>], effort: &Effort) -> Result<()> {
        let statement = at.get(files);
        let Some((namespace, name)) = Namespace::of(statement) else { return Ok(()) };
        let names = &mut self.namespaces[namespace as usize];
        if statement.changes && !names.contains_key(&name.word) {
            let known = effort.spare(names.keys());
            return Err(absent(&name, namespace.noun(), "change", known).into());
        }
        let history = names.entry(name.word).or_default();
        if let Some(last) = history.last() {
            let earlier = &last.get(files).span;
            if !statement.changes && namespace != Namespace::Card {
                return Err(duplicate(&name, &statement.span, earlier).into());
            }
            if namespace == Namespace::Definition && history.len() > 1 && last.layer == at.layer {
                return Err(changed_twice(&name, earlier).into());
            }
        }
        history.push(at);
        Ok(())
    }

    fn remove(&mut self, Removal { keyword, name }: &Removal, effort: &Effort) -> Result<()> {
        let noun = keyword.word.as_str();
        let removable = [Namespace::Action, Namespace::Table, Namespace::Card];
        let Some(namespace) = removable.into_iter().find(|each| each.noun() == noun) else {
            let message = format!("`remove {noun}` belongs inside an action");
            return Err(Diagnostic::error(Code::Misplaced, message)
                .at(&keyword.span.to(&name.span), "outside any action")
                .help(format!("write `change action turn {{ remove {noun} {} }}`", name.word))
                .into());
        };
        let names = &mut self.namespaces[namespace as usize];
        match names.shift_remove(&name.word) {
            Some(_) => Ok(()),
            None => Err(absent(name, noun, "remove", effort.spare(names.keys())).into()),
        }
    }
}
