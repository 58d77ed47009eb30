//! Whether a `step` is still true after the files that came later.
//!
//! A step answers for what it lists after `for`, and for every definition that this uses. It stops
//! at a name that some step shows in braces, where a change flows in, or that some step lists.
//!
//! ```turn
//! step reach for targets: "Take the undead within {range} feet."
//! targets where in_range
//! let in_range = undead.distance <= range
//! ```
//!
//! So changing `targets` or `in_range` makes this step stale, and changing `range` does not.

use rustc_hash::FxHashSet;

use super::{
    Action, CHANGING, ExprId, ExprKind, MergedAction, Namespace, Ruleset, Sentence, Stat, Topic,
    heading,
};
use crate::base::text::words;
use crate::base::{Code, Diagnostic, Span, Word};
use crate::syntax::ast::{Name, Statement, StatementKind, Wording};

/// What later files have made of a [`Sentence`].
#[derive(Clone, Debug, PartialEq)]
pub enum Freshness {
    Fresh,
    /// This change is to something that it explains.
    Stale(Span),
    /// All that it explains is gone.
    Moot,
}

impl Ruleset {
    pub(crate) fn freshness(&self, action: &Action, sentence: &Sentence) -> Freshness {
        let lines = &self.merge.actions[&action.name].lines;
        let later = &self.files[sentence.layer + 1..];
        if later.is_empty() {
            return Freshness::Fresh;
        }
        if self.is_moot(action, sentence) {
            return Freshness::Moot;
        }
        let shown = shown_names(self, sentence);
        let listed = sentence.topics.iter().filter_map(|topic| match *topic {
            Topic::Line(at) => Some(lines[at].last_edit(&self.files).span.clone()),
            Topic::Definition(name) if !shown.contains(&name) => self.last_change(name),
            _ => None,
        });
        let used = self.explained(action, sentence).into_iter().filter_map(|part| {
            match self.exprs[part].kind {
                ExprKind::Named(id) => Some(self.definitions[id].span.clone()),
                ExprKind::Call(name) => self.last_change(name),
                _ => None,
            }
        });
        let is_later = |change: &Span| later.iter().any(|file| change.is_in(&file.source));
        let statements = later.iter().flat_map(|file| &file.statements);
        let restated =
            statements.filter(|it| self.restates(it, sentence)).map(|it| it.span.clone());
        let others = self.new_scopes(sentence).into_iter().chain(restated);
        let change =
            listed.chain(used).chain(others).chain(self.between(action, sentence)).find(is_later);
        change.map_or(Freshness::Fresh, |change| Freshness::Stale(heading(&change)))
    }

    /// Whether a statement changes or removes an outcome, an action or a unit that a sentence lists,
    /// or says anew when one of its stats is reset.
    fn restates(&self, statement: &Statement, sentence: &Sentence) -> bool {
        sentence.topics.iter().any(|topic| match (*topic, &statement.kind) {
            (Topic::Declared(sort, name), _) => {
                sort.is_removed_by(statement, name)
                    || Namespace::of(statement)
                        .is_some_and(|(own, it)| (own, it.word) == (sort, name))
            }
            (Topic::Stat(stat), StatementKind::Stat(change)) => {
                let Stat { owner, name, .. } = &self.stats[stat];
                let is_same = |(_, it): (_, Name)| it.word == &*format!("{owner}.{name}");
                !change.resets.is_empty() && Namespace::of(statement).is_some_and(is_same)
            }
            _ => false,
        })
    }

    /// The rules that are tried between those of a sentence, which it does not list.
    fn between(&self, action: &Action, sentence: &Sentence) -> Vec<Span> {
        let lines = self.merge.actions[&action.name].lines.iter().enumerate();
        let mut rules: Vec<_> = lines.filter(|(_, it)| it.removed_in.is_none()).collect();
        rules.retain(|(_, line)| ["rule", "otherwise"].contains(&line.keyword));
        rules.sort_by_key(|(_, line)| line.keyword == "otherwise");
        let is_listed = |(at, _): &(usize, _)| sentence.topics.contains(&Topic::Line(*at));
        let first = rules.iter().position(is_listed).unwrap_or(0);
        let last = rules.iter().rposition(is_listed).unwrap_or(0);
        let others = rules[first..last].iter().filter(|rule| !is_listed(rule));
        others.map(|(_, line)| line.items(&self.files)[0].span.clone()).collect()
    }

    /// Whether its lines are all removed. With none, whether the action has stopped using all the
    /// definitions that it lists, and all the dice and budgets that it shows.
    fn is_moot(&self, action: &Action, sentence: &Sentence) -> bool {
        let lines = &self.merge.actions[&action.name].lines;
        let mut removed = Vec::new();
        let mut names = shown_names(self, sentence);
        let is_rolled = |it: ExprId| self.exprs[it].reads.has(CHANGING);
        names.retain(|&name| self.named(action, name).is_some_and(is_rolled));
        for topic in &sentence.topics {
            match *topic {
                Topic::Line(at) => removed.push(lines[at].removed_in.is_some()),
                Topic::Definition(name) => names.push(name),
                Topic::Stat(_) | Topic::Declared(..) => {}
            }
        }
        let is_named = |part: ExprId| self.name_of(part).is_some_and(|name| names.contains(&name));
        let roots = action.formulas().chain(action.cards.iter().map(|card| card.1));
        if removed.is_empty() {
            !names.is_empty() && !self.parts(roots).into_iter().any(is_named)
        } else {
            removed.iter().all(|&is_removed| is_removed)
        }
    }

    /// The changes to how often the rolls in a sentence's braces are made, which no value shows.
    fn new_scopes(&self, sentence: &Sentence) -> Vec<Span> {
        let values = sentence.wording.iter().filter_map(Wording::value).copied();
        let names = self.parts(values).into_iter().filter_map(|part| self.name_of(part));
        let new_scope = |name| {
            let scopes = self.versions(name).filter_map(|statement| match &statement.kind {
                StatementKind::Definition(definition) => definition.scope.as_ref(),
                _ => None,
            });
            let scopes: Vec<_> = scopes.collect();
            let [.., (_, old), (_, new)] = scopes[..] else { return None };
            (old.text() != new.text()).then(|| new.clone())
        };
        names.filter_map(new_scope).collect()
    }

    /// The definition that a part of a formula names or calls.
    pub(crate) fn name_of(&self, part: ExprId) -> Option<Word> {
        match self.exprs[part].kind {
            ExprKind::Named(id) => Some(self.definitions[id].name),
            ExprKind::Call(name) => Some(name),
            _ => None,
        }
    }

    /// A warning for each change in the main file that has made a step stale.
    pub(crate) fn stale_steps(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for action in &self.actions {
            for sentence in &action.sentences {
                let Freshness::Stale(change) = self.freshness(action, sentence) else { continue };
                if !change.is_in(&self.source) {
                    continue;
                }
                let step = sentence.name;
                let message = format!("the handout's step `{step}` was written before this change");
                let help = format!(
                    "the handout shows formulas in its place until you put \
                `change step {step}: \"...\"` in `change action {} {{ ... }}`",
                    action.name
                );
                let warning = Diagnostic::warning(Code::StaleStep, message)
                    .at(&change, "this changes what the step explains")
                    .at(&heading(&sentence.span), "the step");
                found.push(warning.help(help));
            }
        }
        found
    }

    /// The parts of formulas that a sentence answers for.
    pub(crate) fn explained(&self, action: &Action, sentence: &Sentence) -> Vec<ExprId> {
        let lines = &self.merge.actions[&action.name].lines;
        let elsewhere = self.names_in_steps(action, sentence.layer);
        let is_own = |part: &ExprId| self.name_of(*part).is_none_or(|it| !elsewhere.contains(&it));
        let shown = shown_names(self, sentence);
        let mut found = Vec::new();
        for topic in &sentence.topics {
            match *topic {
                Topic::Line(at) => {
                    let line = &lines[at].last(&self.files).span;
                    let is_in_line = |&root: &ExprId| line.contains(&self.exprs[root].span);
                    found.extend(action.formulas().filter(is_in_line).filter(is_own));
                }
                Topic::Definition(name) if shown.contains(&name) => {}
                Topic::Definition(name) => found.extend(self.named(action, name)),
                Topic::Stat(stat) => found.push(self.stats[stat].read),
                Topic::Declared(..) => {}
            }
        }
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&part) = found.get(next) {
            let args = self.exprs[part].args.iter().copied();
            found.extend(args.filter(is_own).filter(|&arg| seen.insert(arg)));
            next += 1;
        }
        found
    }

    /// An action, then the one that it extends, and so on.
    pub(crate) fn lineage(&self, action: &Action) -> impl Iterator<Item = (Word, &MergedAction)> {
        let named = |name: Word| (name, &self.merge.actions[&name]);
        std::iter::successors(Some(named(action.name)), move |(_, child)| child.parent.map(named))
    }

    /// Each name that a step of this lineage had listed or shown by the file at `layer`.
    fn names_in_steps(&self, action: &Action, layer: usize) -> FxHashSet<Word> {
        let lines = self.lineage(action).flat_map(|(_, merged)| &merged.lines);
        let versions = lines.filter(|it| it.keyword == "step").flat_map(|it| it.items(&self.files));
        let known = &self.files[..=layer];
        let versions = versions.filter(|it| known.iter().any(|file| it.span.is_in(&file.source)));
        let mut names = FxHashSet::default();
        for (topics, wording) in versions.filter_map(|version| version.as_sentence()) {
            let formulas = topics.iter().chain(wording.iter().filter_map(Wording::value));
            names.extend(formulas.flat_map(|formula| names_in(&formula.span)));
        }
        names
    }

    /// A definition's declaration, and then its changes.
    fn versions(&self, name: Word) -> impl DoubleEndedIterator<Item = &Statement> {
        let history = self.merge.names(Namespace::Definition).get(&name);
        history.into_iter().flatten().map(|at| at.get(&self.files))
    }

    fn last_change(&self, name: Word) -> Option<Span> {
        Some(self.versions(name).next_back()?.span.clone())
    }
}

/// The names in a sentence's braces.
fn shown_names(ruleset: &Ruleset, sentence: &Sentence) -> Vec<Word> {
    let values = sentence.wording.iter().filter_map(Wording::value);
    values.flat_map(|&value| names_in(&ruleset.exprs[value].span)).collect()
}

/// The words of a formula, but for those after a full stop, which are stats.
pub(super) fn names_in(formula: &Span) -> impl Iterator<Item = Word> {
    let is_stat = |word: &&str| formula.source.text()[..formula.locate(word).start].ends_with('.');
    let names = words(formula.text()).filter(move |word| !is_stat(word));
    names.map(|name| Word::exact(&name.to_lowercase()))
}
