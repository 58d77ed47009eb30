//! Leaves out a card that a house rule has made untrue.
//!
//! ```turn
//! let saves = save + undead.wisdom_save >= dc
//! let needed = dc - undead.wisdom_save
//! card needed "Saves on"
//! ```
//!
//! No rule reads `needed`: it only restates how its figures meet the dice. So a change to `dc` flows
//! into the card, and a change to `saves` leaves it behind.

use super::staleness::names_in;
use super::{Action, ActionLine, ExprId, Namespace, Reads, Ruleset, StatementAt};
use crate::base::{Span, Word};
use crate::syntax::ast::{Body, DefinitionKind, StatementKind};

impl Ruleset {
    pub(super) fn drop_outdated_cards(&mut self) {
        if self.actions.iter().all(|action| action.cards.is_empty()) {
            return;
        }
        let changed =
            self.merge.names(Namespace::Definition).iter().filter_map(|(&name, history)| {
                Some((name, self.last_layer(name)))
                    .filter(|it| history.iter().any(|at| at.layer < it.1))
            });
        let changed: Vec<(Word, usize)> = changed.collect();
        for at in 0..self.actions.len() {
            let action = &self.actions[at];
            let current =
                action.cards.iter().filter(|it| !self.is_outdated(action, it.1, &changed));
            self.actions[at].cards = current.cloned().collect();
        }
    }

    /// `changed` has each definition that a later file has changed, with the last that did.
    fn is_outdated(&self, action: &Action, card: ExprId, changed: &[(Word, usize)]) -> bool {
        let Some(name) = self.name_of(card) else { return false };
        let root = self.lineage(action).last().map_or(action.name, |(name, _)| name);
        let declared = self.history(Namespace::Action, root).first().map_or(0, |at| at.layer);
        let written = declared.max(self.last_layer(name));
        if written + 1 >= self.files.len() {
            return false;
        }
        let read = self.bodies(name, written).flat_map(names_in);
        let figures = read.filter(|it| self.names.contains_key(it)).chain([name]).collect();
        let card = CardBasis { ruleset: self, figures, written };
        let is_undone = |&(name, layer): &(Word, usize)| layer > written && card.meets_in(name);
        let lines = &self.merge.actions[&action.name].lines;
        (changed.iter().any(is_undone) || lines.iter().any(|line| card.is_undone_by(line)))
            && !self.parts(action.formulas()).iter().any(|&it| self.name_of(it) == Some(name))
    }

    fn history(&self, namespace: Namespace, name: Word) -> &[StatementAt] {
        self.merge.names(namespace).get(&name).map_or(&[], Vec::as_slice)
    }

    /// The formulas that the `let` with this name has had, up to the file at `layer`.
    fn bodies(&self, name: Word, layer: usize) -> impl Iterator<Item = &Span> {
        let versions = self.history(Namespace::Definition, name).iter();
        let versions = versions.take_while(move |at| at.layer <= layer);
        let formulas = versions.map_while(|at| match &at.get(&self.files).kind {
            StatementKind::Definition(it)
                if it.kind.is_none_or(|kind| kind == DefinitionKind::Let) =>
            {
                Some(&it.body)
            }
            _ => None,
        });
        formulas.filter_map(|body| match body {
            Some(Body::Formula(formula)) => Some(&formula.span),
            _ => None,
        })
    }

    /// The last file to write the definition `name`, or a table that it reads.
    fn last_layer(&self, name: Word) -> usize {
        let read = self.bodies(name, usize::MAX).flat_map(names_in);
        let tables = read.flat_map(|table| self.history(Namespace::Table, table));
        let all = self.history(Namespace::Definition, name).iter().chain(tables);
        all.map(|at| at.layer).max().unwrap_or(0)
    }
}

/// What a card rested on when it was written.
struct CardBasis<'a> {
    ruleset: &'a Ruleset,
    /// The card's definition, and those that this names.
    figures: Vec<Word>,
    /// The last file to write the card's formula or a table in it, or to declare the action.
    written: usize,
}

impl CardBasis<'_> {
    /// Whether a formula names both one of the figures and something rolled.
    fn meets(&self, formula: &Span) -> bool {
        let Ruleset { names, exprs, .. } = self.ruleset;
        let is_rolled = |name| names.get(&name).is_some_and(|&it| exprs[it].reads.has(Reads::DICE));
        names_in(formula).any(|it| self.figures.contains(&it)) && names_in(formula).any(is_rolled)
    }

    fn meets_in(&self, definition: Word) -> bool {
        self.ruleset.bodies(definition, self.written).any(|formula| self.meets(formula))
    }

    /// Whether a later file has changed or removed the test in a line where figures met dice.
    fn is_undone_by(&self, line: &ActionLine) -> bool {
        let is_removed = line.removed_in.is_some_and(|at| at > self.written);
        if line.layer() <= self.written && !is_removed {
            return false;
        } else if line.keyword == "change" {
            return line.name.is_some_and(|name| self.meets_in(name));
        }
        let (earlier, tests) =
            (&self.ruleset.files[..=self.written], line.conditions(&self.ruleset.files));
        let mut tests = tests.iter().map(|test| &test.span);
        let first = tests.next().filter(|it| earlier.iter().any(|file| it.is_in(&file.source)));
        first.is_some_and(|first| {
            (is_removed || tests.any(|test| test.text() != first.text()))
                && (self.meets(first) || names_in(first).any(|name| self.meets_in(name)))
        })
    }
}
