//! What several checks need to know of the rule set in hand.

use std::cell::OnceCell;

use crate::compile::{ExprId, Ruleset};
use crate::input::Bestiary;

/// One check of one rule set.
pub struct Inspection<'a> {
    pub ruleset: &'a Ruleset,
    /// Every formula of the rules as they stand after all changes, each after its parts.
    pub live: Vec<ExprId>,
    bestiary: OnceCell<Option<Bestiary>>,
}

impl<'a> Inspection<'a> {
    pub fn new(ruleset: &'a Ruleset) -> Self {
        let mut roots: Vec<ExprId> = ruleset.names.values().copied().collect();
        roots.extend(ruleset.stats.iter().map(|stat| stat.read));
        for outcome in &ruleset.outcomes {
            roots.extend(outcome.broken_by.iter().filter_map(|breaker| breaker.when));
            roots.extend(outcome.tie);
        }
        for action in &ruleset.actions {
            roots.extend(action.formulas().chain(action.cards.iter().map(|card| card.1)));
        }
        let mut live = ruleset.parts(roots);
        live.sort_unstable();
        Self { ruleset, live, bestiary: OnceCell::new() }
    }

    /// Its monsters, unless their files have a mistake. They are read when first asked for.
    pub fn bestiary(&self) -> Option<&Bestiary> {
        self.bestiary.get_or_init(|| Bestiary::under(self.ruleset, &[], &[]).ok()).as_ref()
    }

    pub fn monster_names(&self) -> impl Iterator<Item = &str> {
        let monsters = self.bestiary().into_iter().flat_map(Bestiary::monsters);
        monsters.map(|monster| monster.name.as_str())
    }
}
