//! The formulas that say how a creature stands between attempts: defaults, time and breaking.

use super::Simplifier;
use super::simplify::recall;
use crate::base::{Code, Diagnostic, Result, Value};
use crate::compile::{ExprId, Owner, Ruleset, StatId};
use crate::state::{Condition, CreatureId, FightState, Raised};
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

    /// Whether `event` breaks the condition of `who`, whom it befell or who did it.
    pub fn breaks(
        &self,
        ruleset: &Ruleset,
        event: Raised,
        who: CreatureId,
        condition: &Condition,
    ) -> Result<bool> {
        let breakers = &ruleset.outcomes[condition.outcome].broken_by;
        for breaker in breakers.iter().filter(|breaker| breaker.event == event.name) {
            let causer = self.causer(condition);
            let is_meant = match (breaker.by_caster, who.owner) {
                (false, _) => event.who == who,
                (true, Owner::Caster) => event.by == Some(who),
                (true, Owner::Undead) => {
                    event.by.is_some() && event.by == causer.map(CreatureId::caster)
                }
            };
            let holds = |when| self.value(ruleset, when, who, causer.unwrap_or(0));
            if is_meant && breaker.when.map_or(Ok(Value::YES), holds)? == Value::YES {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a condition's `while` has ceased to hold. Of an absent causer, nothing is known.
    pub fn is_untied(&self, ruleset: &Ruleset, who: CreatureId, condition: &Condition) -> bool {
        let Some(tie) = ruleset.outcomes[condition.outcome].tie else { return false };
        let value = self.causer(condition).map(|causer| self.value(ruleset, tie, who, causer));
        matches!(value, Some(Ok(Value::NO)))
    }

    /// Whether a condition is lasting only until this caster has acted.
    pub fn ends_with_turn(&self, condition: &Condition, caster: usize) -> bool {
        condition.time_left == Some(0) && self.causer(condition) == Some(caster)
    }

    /// The time that a condition has left on its clock, or none if time does not end it.
    pub fn time_left(
        &self,
        ruleset: &Ruleset,
        who: CreatureId,
        condition: &Condition,
    ) -> Result<Option<i64>> {
        let outcome = &ruleset.outcomes[condition.outcome];
        let (None, Some(Duration::Timed(rounds))) = (condition.time_left, outcome.lasts) else {
            return Ok(condition.time_left);
        };
        let full = recall(ruleset, self, rounds, self.causer(condition), who.as_undead());
        if let Some(Value::Number(full)) = full {
            return Ok(Some(full.ceil()));
        }
        let name = outcome.name;
        let key = outcome.clock.key();
        let message = format!("{} is {name} for an unknown time", self[who].label());
        let in_a_file = format!("`conditions.{name} = {{ {key} = ... }}`");
        let in_a_fight = format!("`mark WHO {name} for 5 {}s`", outcome.clock.tick());
        Err(Diagnostic::error(Code::MissingStat, message)
            .at(self.span(who.owner, who.index), format!("`{key}` is missing here"))
            .help(format!("state it with {in_a_file}, or in a fight with {in_a_fight}"))
            .into())
    }
}
