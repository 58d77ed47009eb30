//! An action's lines after its parent's, its own and every variant's edits.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::StatementAt;
use super::errors::{absent, changed_twice, circle, duplicate, said_twice, undeclared};
use super::merge::{Histories, Namespace};
use crate::base::{Code, Diagnostic, Problems, Result, Word, limits};
use crate::syntax::ast::{self, File, Formula, Item, ItemKind, Name, StatementKind, StepKind};

/// An action before its formulas are compiled.
#[derive(Clone, Debug, Default)]
pub struct MergedAction {
    pub description: Option<String>,
    /// The action that it extends.
    pub parent: Option<Word>,
    /// A removed line keeps its place, because other actions' edits may name it.
    pub lines: Vec<ActionLine>,
    /// Whether a mistake may have left a line out.
    pub doubtful: bool,
}

/// A line of an action, and each line that replaced it.
#[derive(Clone, Debug)]
pub struct ActionLine {
    /// Its first word, which is `change` for a definition that the action changes for itself.
    pub keyword: &'static str,
    pub name: Option<Word>,
    /// Each version's block, and its index in that block.
    versions: Vec<(StatementAt, usize)>,
    /// The index of the file that took it out.
    pub removed_in: Option<usize>,
    /// The line that did so.
    removal: Option<(StatementAt, usize)>,
}

fn block(at: StatementAt, files: &[Arc<File>]) -> &ast::Action {
    match &at.get(files).kind {
        StatementKind::Action(action) => action,
        _ => unreachable!("an action's history holds only actions"),
    }
}

impl ActionLine {
    /// Its versions, oldest first.
    pub fn items<'a>(&self, files: &'a [Arc<File>]) -> Vec<&'a Item> {
        self.versions.iter().map(|&(at, index)| &block(at, files).items[index]).collect()
    }

    /// The version that holds.
    pub fn last<'a>(&self, files: &'a [Arc<File>]) -> &'a Item {
        let (at, index) = self.versions[self.versions.len() - 1];
        &block(at, files).items[index]
    }

    /// The line that took it out, or else the version that holds.
    pub fn last_edit<'a>(&self, files: &'a [Arc<File>]) -> &'a Item {
        self.removal.map_or(self.last(files), |(at, index)| &block(at, files).items[index])
    }

    /// The index of the file that wrote the version that holds.
    pub fn layer(&self) -> usize {
        self.versions[self.versions.len() - 1].0.layer
    }

    /// The condition of each version that has one.
    pub fn conditions<'a>(&self, files: &'a [Arc<File>]) -> Vec<&'a Formula> {
        self.items(files).into_iter().filter_map(condition).collect()
    }

    /// The versions of a `change` line.
    pub fn definitions<'a>(&self, files: &'a [Arc<File>]) -> Vec<&'a ast::Definition> {
        let definitions = self.items(files).into_iter().filter_map(|item| match &item.kind {
            ItemKind::Definition(definition) => Some(definition),
            _ => None,
        });
        definitions.collect()
    }

    /// What a `step` that explains it calls it: its name, or else its keyword.
    pub fn label(&self) -> &'static str {
        self.name.map_or(self.keyword, Word::as_str)
    }

    fn is(&self, keyword: &str, name: Option<Word>) -> bool {
        self.name == name && self.keyword == keyword
    }
}

/// The formula in a line that `original` can stand for in the line that replaces it.
pub fn condition(item: &Item) -> Option<&Formula> {
    match &item.kind {
        ItemKind::Targets(condition) => Some(condition),
        ItemKind::Pick { most, .. } => most.as_ref(),
        ItemKind::Step(step) => match &step.kind {
            StepKind::Require { condition: when, .. } | StepKind::Rule { when, .. } => Some(when),
            StepKind::Always(_) | StepKind::Sentence { .. } => None,
            StepKind::Afterwards { when, .. } => when.as_ref(),
        },
        _ => None,
    }
}

/// Merges each of `actions`.
pub fn all(
    files: &[Arc<File>],
    actions: &Histories,
    problems: &mut Problems,
) -> FxHashMap<Word, MergedAction> {
    let done = FxHashMap::default();
    let mut merger = ActionMerger { files, actions, problems, done, chain: Vec::new() };
    for &name in actions.keys() {
        merger.merge(name);
    }
    merger.done
}

/// Merges each action once, after the one that it extends.
struct ActionMerger<'a> {
    files: &'a [Arc<File>],
    actions: &'a Histories,
    problems: &'a mut Problems,
    done: FxHashMap<Word, MergedAction>,
    /// The parents being followed, outermost first.
    chain: Vec<&'a Name>,
}

impl ActionMerger<'_> {
    fn merge(&mut self, name: Word) {
        if self.done.contains_key(&name) {
            return;
        }
        let files = self.files;
        let history = &self.actions[&name];
        let mut action = MergedAction::default();
        let parent = history.iter().rev().find_map(|&at| block(at, files).extends.as_ref());
        if let Some(problem) = parent.and_then(|parent| self.bad_parent(parent)) {
            self.problems.push(problem);
            action.doubtful = true;
        } else if let Some(parent) = parent {
            self.chain.push(parent);
            self.merge(parent.word);
            self.chain.pop();
            let inherited = self.done[&parent.word].clone();
            action = MergedAction { description: None, parent: Some(parent.word), ..inherited };
            // Like its description, an action's steps are its own.
            action.lines.retain(|line| line.keyword != "step");
        }
        for &at in history {
            let block = block(at, files);
            action.description = block.description.clone().or(action.description);
            action.doubtful |= files[at.layer].is_broken_in(&at.get(files).span);
            for index in 0..block.items.len() {
                self.problems.keep(action.apply(at, index, files));
            }
        }
        self.done.insert(name, action);
    }

    fn bad_parent(&self, parent: &Name) -> Option<Diagnostic> {
        if !self.actions.contains_key(&parent.word) {
            let mut statements = self.files.iter().flat_map(|file| &file.statements);
            let removal = statements.rfind(|it| Namespace::Action.is_removed_by(it, parent.word));
            let Some(removal) = removal else {
                let problem = undeclared(Code::UnknownAction, "action", parent);
                return Some(problem.suggest(&parent.span, self.actions.keys()));
            };
            let message = format!("`{}` is removed, but another action extends it", parent.word);
            let problem = Diagnostic::error(Code::UnknownAction, message)
                .at(&removal.span, "removed here")
                .at(&parent.span, "extended here");
            return Some(problem.help("remove the action that extends it too"));
        }
        if let Some(start) = self.chain.iter().position(|link| link.word == parent.word) {
            let links = self.chain[start..].iter().map(|link| (link.word.as_str(), &link.span));
            let links: Vec<_> = links.collect();
            return Some(circle("these actions extend each other", &links, "extends this"));
        }
        (self.chain.len() >= limits::NESTING).then(|| {
            let message = format!("actions extend each other more than {} deep", limits::NESTING);
            let problem = Diagnostic::error(Code::TooDeep, message);
            problem.at(&parent.span, "one too many").help("merge some of them")
        })
    }
}

impl MergedAction {
    /// The lines that are still there, in order.
    pub fn standing(&self) -> impl Iterator<Item = &ActionLine> {
        self.lines.iter().filter(|line| line.removed_in.is_none())
    }

    /// The standing lines that begin with `keyword`.
    pub fn with(&self, keyword: &str) -> impl Iterator<Item = &ActionLine> {
        self.standing().filter(move |line| line.keyword == keyword)
    }

    /// Applies the line at `index` in the block `at`.
    fn apply(&mut self, at: StatementAt, index: usize, files: &[Arc<File>]) -> Result<()> {
        let item = &block(at, files).items[index];
        let (keyword, name) = match &item.kind {
            ItemKind::Targets(_) => ("targets", None),
            ItemKind::Pick { .. } => ("pick", None),
            ItemKind::Order(_) => ("order", None),
            ItemKind::Otherwise(_) => ("otherwise", None),
            ItemKind::Definition(definition) => ("change", Some(&definition.name)),
            ItemKind::Step(step) => (step.keyword.as_str(), Some(&step.name)),
            ItemKind::Remove(ast::Removal { keyword, name }) => {
                let found = self.find(keyword.word.as_str(), name, at.layer, "remove")?;
                self.lines[found].removed_in.get_or_insert(at.layer);
                self.lines[found].removal.get_or_insert((at, index));
                return Ok(());
            }
        };
        let word = name.map(|name| name.word);
        let same = |line: &ActionLine| line.removed_in.is_none() && line.is(keyword, word);
        let found = match (&item.kind, self.lines.iter().position(same)) {
            (ItemKind::Step(step), _) if item.changes => {
                Some(self.find(keyword, &step.name, at.layer, "change")?)
            }
            (ItemKind::Step(step), Some(first)) => {
                let first = &self.lines[first].items(files)[0].span;
                return Err(duplicate(&step.name, &item.span, first).into());
            }
            (_, found) => found,
        };
        let found = found.unwrap_or_else(|| {
            let versions = Vec::new();
            let line =
                ActionLine { keyword, name: word, versions, removed_in: None, removal: None };
            self.lines.push(line);
            self.lines.len() - 1
        });
        let replaced = self.lines[found].versions.last().copied();
        self.lines[found].versions.push((at, index));
        if let ItemKind::Step(step) = &item.kind {
            return self.reposition(found, step, at.layer);
        }
        let Some((_, earlier)) = replaced.filter(|(block, _)| *block == at) else { return Ok(()) };
        let earlier = &block(at, files).items[earlier].span;
        Err(match name {
            Some(name) => changed_twice(name, earlier).into(),
            None => said_twice(&item.span, earlier).into(),
        })
    }

    /// Moves the line at `index` before or after the one that `step` names, if it names one.
    fn reposition(&mut self, index: usize, step: &ast::ActionStep, layer: usize) -> Result<()> {
        let Some(place) = &step.place else { return Ok(()) };
        let line = self.lines.remove(index);
        let anchor = self.find(line.keyword, &place.anchor, layer, "stand beside");
        let index = anchor.as_ref().map_or(index, |anchor| anchor + usize::from(place.after));
        self.lines.insert(index, line);
        anchor.map(drop)
    }

    /// The line called `name`, as the file at `layer` knew it.
    fn find(&self, keyword: &str, name: &Name, layer: usize, verb: &str) -> Result<usize> {
        let found = self.lines.iter().rposition(|line| {
            line.is(keyword, Some(name.word)) && line.removed_in.is_none_or(|by| by > layer)
        });
        found.ok_or_else(|| {
            if self.doubtful {
                return Problems::default();
            }
            let is_noun = matches!(keyword, "rule" | "step");
            let noun = if is_noun { keyword.into() } else { format!("`{keyword}` line") };
            let known = self.with(keyword).filter_map(|line| line.name.as_ref());
            absent(name, &noun, verb, known.take(limits::PARTS)).into()
        })
    }
}
