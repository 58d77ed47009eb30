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

use rustc_hash::FxHashSet;

use super::{Action, ExprId, ExprKind, Namespace, Op, Reads, Ruleset};
use crate::base::{Span, Word};

impl Ruleset {
    pub(super) fn drop_outdated_cards(&mut self) {
        for at in 0..self.actions.len() {
            let action = &self.actions[at];
            let current = action.cards.iter().filter(|card| !self.is_outdated(action, card.1));
            self.actions[at].cards = current.cloned().collect();
        }
    }

    fn is_outdated(&self, action: &Action, card: ExprId) -> bool {
        let root = self.lineage(action).last().map_or(action.name, |(name, _)| name);
        let history = self.merge.names(Namespace::Action).get(&root);
        let mut written = history.and_then(|all| all.first()).map_or(0, |at| at.layer);
        if written + 1 >= self.files.len() {
            return false;
        }
        let used = self.parts(action.formulas());
        let used: FxHashSet<Word> = used.into_iter().filter_map(|it| self.figure(it)).collect();
        let is_used = |part: &ExprId| self.figure(*part).is_some_and(|it| used.contains(&it));
        if is_used(&card) {
            return false;
        }
        // The card's own parts, down to the figures that it shares with the action.
        let (mut own, mut seen, mut shared) = (vec![card], FxHashSet::default(), Vec::new());
        while let Some(part) = own.pop() {
            if is_used(&part) {
                shared.extend(self.figure(part));
            } else if seen.insert(part) {
                written = written.max(self.last_layer(part));
                own.extend(&self.exprs[part].args);
            }
        }
        self.meeting_layer(action, &shared).is_some_and(|changed| changed > written)
    }

    /// The last file to touch the first rule in which dice meet one of these `figures`, the formulas
    /// where they do, or the rules with dice before it.
    fn meeting_layer(&self, action: &Action, figures: &[Word]) -> Option<usize> {
        let lines = self.merge.actions[&action.name].lines.iter();
        let removals = lines.filter(|it| it.keyword == "rule").filter_map(|it| it.removed_in);
        let mut last = removals.max().unwrap_or(0);
        let is_rolled = |part: ExprId| self.exprs[part].reads.has(Reads::DICE);
        for rule in action.rules.iter().filter(|rule| is_rolled(rule.when)) {
            last = last.max(self.layer(&self.exprs[rule.when].span));
            // A formula's parts come before it.
            let mut parts = self.parts([rule.when]);
            parts.sort_unstable();
            let mut reading = FxHashSet::default();
            for part in parts {
                let args = &self.exprs[part].args;
                let is_figure = self.figure(part).is_some_and(|it| figures.contains(&it));
                if is_figure || args.iter().any(|arg| reading.contains(arg)) {
                    reading.insert(part);
                    // A roll with a name is what the card speaks of, however it is made.
                    let unnamed = args.iter().copied().filter(|&arg| self.figure(arg).is_none());
                    let meeting = unnamed.chain([part]).filter(|&it| is_rolled(it));
                    last = meeting.map(|it| self.last_layer(it)).fold(last, usize::max);
                }
            }
            if reading.contains(&rule.when) {
                break;
            }
        }
        (!figures.is_empty()).then_some(last)
    }

    /// The definition or the stat that a part of a formula names.
    fn figure(&self, part: ExprId) -> Option<Word> {
        match self.exprs[part].kind {
            ExprKind::Named(id) => Some(self.definitions[id].name),
            ExprKind::Stat(id) => Some(self.stats[id].name),
            _ => None,
        }
    }

    /// The last file to write a part of a formula, or the table that it reads.
    fn last_layer(&self, part: ExprId) -> usize {
        let changed = match self.exprs[part].kind {
            ExprKind::Apply(Op::Lookup(id)) => {
                let history = self.merge.names(Namespace::Table).get(&self.tables[id].name);
                history.and_then(|all| all.last()).map(|at| at.layer)
            }
            ExprKind::Named(id) => Some(self.layer(&self.definitions[id].span)),
            _ => None,
        };
        changed.unwrap_or(0).max(self.layer(&self.exprs[part].span))
    }

    fn layer(&self, span: &Span) -> usize {
        self.files.iter().position(|file| span.is_in(&file.source)).unwrap_or(0)
    }
}
