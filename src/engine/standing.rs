//! The formulas that say how a creature stands between attempts: defaults, time and breaking.

use super::Simplifier;
use super::simplify::recall;
use crate::base::{Code, Diagnostic, Result, Value, Word};
use crate::compile::{ExprId, Owner, Ruleset, StatId};
use crate::state::{Condition, CreatureId, FightState};
use crate::syntax::ast::Duration;

impl FightState {
    /// A formula about one creature. If that is an undead, `caster` is whom the word means.
    fn value(
        &self,
        ruleset: &Ruleset,
        formula: ExprId,
        who: CreatureId,
        caster: usize,
    ) -> Result<Value> {
        let caster = if who.owner == Owner::Caster { who.index } else { caster };
        Simplifier::new(ruleset, self, caster, None).value(formula, who.as_undead())
    }

    /// A stat as given, or else its default, for the creature at `index` on its owner's side.
    pub fn stat(&self, ruleset: &Ruleset, stat: StatId, index: usize) -> Result<Value> {
        let who = CreatureId { owner: ruleset.stats[stat].owner, index };
        match self[who].stats[stat] {
            Some(given) => Ok(given),
            None => self.value(ruleset, ruleset.stats[stat].read, who, 0),
        }
    }

    /// Whether `event` breaks a creature's condition.
    pub fn breaks(
        &self,
        ruleset: &Ruleset,
        event: Word,
        who: CreatureId,
        condition: &Condition,
    ) -> Result<bool> {
        let breakers = &ruleset.outcomes[condition.outcome].broken_by;
        for &(_, when) in breakers.iter().filter(|(breaker, _)| *breaker == event) {
            let Some(when) = when else { return Ok(true) };
            let causer = self.causer(condition).unwrap_or(0);
            if self.value(ruleset, when, who, causer)? == Value::YES {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a condition is lasting only until this caster has acted.
    pub fn ends_with_turn(&self, condition: &Condition, caster: usize) -> bool {
        condition.rounds_left == Some(0) && self.causer(condition) == Some(caster)
    }

    /// The rounds that a condition has left, or none if time does not end it.
    pub fn rounds_left(
        &self,
        ruleset: &Ruleset,
        owner: Owner,
        index: usize,
        condition: &Condition,
    ) -> Result<Option<i64>> {
        let outcome = &ruleset.outcomes[condition.outcome];
        let (None, Some(Duration::Rounds(rounds))) = (condition.rounds_left, outcome.lasts) else {
            return Ok(condition.rounds_left);
        };
        let who = CreatureId { owner, index };
        let full = recall(ruleset, self, rounds, self.causer(condition), who.as_undead());
        if let Some(Value::Number(full)) = full {
            return Ok(Some(full.ceil()));
        }
        let name = outcome.name;
        let message = format!("{} is {name} for an unknown time", self[who].label());
        let in_a_file = format!("`conditions.{name} = {{ rounds_left = ... }}`");
        let in_a_fight = format!("`mark WHO {name} for 5 rounds`");
        Err(Diagnostic::error(Code::MissingStat, message)
            .at(self.span(owner, index), "`rounds_left` is missing here")
            .help(format!("state it with {in_a_file}, or in a fight with {in_a_fight}"))
            .into())
    }
}
