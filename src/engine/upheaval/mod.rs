//! The one place where a fight changes: by an event, by a round or a day, or by a rule's decision.

mod lapse;

use std::sync::Arc;

use super::{Account, Decision};
use crate::base::{Number, Result, Value, Word};
use crate::compile::{Action, OutcomeId, Owner, Period, Ruleset, StatId};
use crate::state::{self, Aftermath, Borne, Condition, CreatureId, Event, FightState, Raised};
use crate::syntax::ast::Duration;

impl FightState {
    /// Lets an event happen. After an error it may be half done, so keep a copy to go back to.
    pub fn apply(&mut self, ruleset: &Ruleset, event: &Event) -> Result<Aftermath> {
        let mut upheaval = Upheaval::of(self, ruleset);
        match *event {
            Event::Befall { who, name, by } => upheaval.befall(Raised { name, who, by })?,
            Event::Damage { who, amount, by } => upheaval.damage(who, amount, by)?,
            Event::Set { who, stat, value } => upheaval.set(who, stat, value)?,
            Event::Mark { who, outcome, by, time } => {
                let by = by.map(|caster| upheaval.fight.casters[caster].label().into());
                upheaval.give(who, outcome, by, time);
                upheaval.fall(who);
            }
            Event::Clear { who, outcome } => upheaval.clear(who, outcome),
            Event::Round => upheaval.round()?,
            Event::Day => upheaval.day()?,
        }
        upheaval.untie()?;
        Ok(upheaval.aftermath)
    }

    /// Does to `who` what one of `caster`'s rules or `afterwards` lines has decided.
    pub fn carry_out(
        &mut self,
        ruleset: &Ruleset,
        decision: &Decision,
        caster: usize,
        who: CreatureId,
    ) -> Result<Aftermath> {
        let mut upheaval = Upheaval::of(self, ruleset);
        if decision.damage > Number::ZERO {
            upheaval.hurt(Raised::dealt(caster, who), decision.damage)?;
        }
        for change in &decision.changes {
            if let Account::Stat(stat) = change.account {
                upheaval.fight[who].set(stat, Some(change.after));
            }
        }
        for &outcome in &decision.sheds {
            if upheaval.fight[who].condition(outcome).is_some() {
                upheaval.aftermath.ended.push(Borne { who, outcome });
                upheaval.clear(who, outcome);
            }
        }
        for outcome in decision.ending.outcomes() {
            if upheaval.fight[who].fate(ruleset).is_some() {
                break;
            }
            let mut condition =
                decision.conditions.iter().find(|it| it.outcome == outcome).cloned();
            let is_final = ruleset.outcomes[outcome].lasts == Some(Duration::Final);
            if let Some(condition) = condition.as_mut().filter(|_| !is_final) {
                condition.by = Some(upheaval.fight.casters[caster].label().into());
            }
            let is_over = condition.as_ref().filter(|it| it.time_left == Some(0)).cloned();
            upheaval.fight[who].receive(ruleset, outcome, condition);
            if let Some(condition) = is_over {
                upheaval.lapse(who, condition, Period::NONE)?;
            }
        }
        upheaval.fall(who);
        Ok(upheaval.aftermath)
    }

    /// An action is over. If it was a caster's turn, that ends whatever was lasting only until then.
    pub fn conclude(
        &mut self,
        ruleset: &Ruleset,
        action: &Action,
        caster: usize,
    ) -> Result<Aftermath> {
        self.progress.actions += 1;
        let mut upheaval = Upheaval::of(self, ruleset);
        if action.trigger.is_none() {
            upheaval.end(|fight, _, condition| fight.ends_with_turn(condition, caster))?;
        }
        upheaval.untie()?;
        Ok(upheaval.aftermath)
    }

    /// Gives its outcome to each creature that has nothing left of the stat that takes damage.
    /// A fight that has just been read needs this once. From then on, every change sees to it.
    pub fn mark_the_fallen(&mut self, ruleset: &Ruleset) {
        let mut upheaval = Upheaval::of(self, ruleset);
        for who in upheaval.fight.creatures() {
            upheaval.fall(who);
        }
    }
}

/// A fight in the middle of a change.
struct Upheaval<'a> {
    fight: &'a mut FightState,
    ruleset: &'a Ruleset,
    aftermath: Aftermath,
}

impl<'a> Upheaval<'a> {
    fn of(fight: &'a mut FightState, ruleset: &'a Ruleset) -> Self {
        Self { fight, ruleset, aftermath: Aftermath::default() }
    }

    fn befall(&mut self, event: Raised) -> Result<()> {
        let Raised { name, who, by } = event;
        let mut changed = self.break_off(who, event)?;
        if let Some(doer) = by.filter(|doer| doer.owner == Owner::Caster && *doer != who) {
            self.break_off(doer, event)?;
        }
        if self.ruleset.triggers().any(|trigger| event.sets_off(trigger)) {
            self.aftermath.raised.push(event);
        }
        for (id, stat) in StatId::each(&self.ruleset.stats) {
            if stat.owner == who.owner && stat.resets.contains(&name) {
                self.fight[who].reset(id);
                changed = true;
            }
        }
        if changed {
            self.fall(who);
        }
        Ok(())
    }

    /// Takes off a creature the outcomes that an event breaks, and says whether there were any.
    fn break_off(&mut self, who: CreatureId, event: Raised) -> Result<bool> {
        let mut broken = Vec::new();
        for condition in &self.fight[who].conditions {
            if self.fight.breaks(self.ruleset, event, who, condition)? {
                broken.push(condition.outcome);
            }
        }
        self.fight[who].conditions.retain(|condition| !broken.contains(&condition.outcome));
        self.aftermath.ended.extend(broken.iter().map(|&outcome| Borne { who, outcome }));
        Ok(!broken.is_empty())
    }

    fn befall_everyone(&mut self, event: &str) -> Result<()> {
        let name = Word::exact(event);
        self.fight.creatures().try_for_each(|who| self.befall(Raised { name, who, by: None }))
    }

    /// Raises an `event` of damage, and puts its amount in the stats that record it.
    fn hurt(&mut self, event: Raised, amount: Number) -> Result<()> {
        self.befall(event)?;
        for (id, stat) in StatId::each(&self.ruleset.stats) {
            if stat.records_damage && stat.owner == event.who.owner {
                self.fight[event.who].set(id, Some(Value::Number(amount)));
            }
        }
        Ok(())
    }

    fn damage(&mut self, who: CreatureId, amount: Number, by: Option<CreatureId>) -> Result<()> {
        self.hurt(Raised { name: Word::exact("damage"), who, by }, amount)?;
        let Some(health) = self.ruleset.health(who.owner) else { return Ok(()) };
        if let Value::Number(before) = self.fight.stat(self.ruleset, health.stat, who.index)? {
            let left = self.ruleset.stats[health.stat]
                .after_damage(before, amount)
                .unwrap_or(Number::ZERO);
            self.fight[who].set(health.stat, Some(Value::Number(left)));
            self.aftermath.left = Some((health.stat, left));
            self.fall(who);
        }
        Ok(())
    }

    /// Gives a creature the outcome for having run out of the stat that takes damage, if it has.
    /// A stat that the encounter leaves out has not run out.
    fn fall(&mut self, who: CreatureId) {
        let Some(health) = self.ruleset.health(who.owner) else { return };
        let creature = &self.fight[who];
        let has_fallen =
            creature.fate(self.ruleset).is_some() || creature.condition(health.outcome).is_some();
        if has_fallen || self.ruleset.outcomes[health.outcome].lasts.is_none() {
            return;
        }
        let left = self.fight.stat(self.ruleset, health.stat, who.index);
        if left.is_ok_and(|left| self.ruleset.stats[health.stat].has_run_out(left)) {
            self.give(who, health.outcome, None, None);
            self.aftermath.begun.push(Borne { who, outcome: health.outcome });
        }
    }

    fn set(&mut self, who: CreatureId, stat: StatId, value: Value) -> Result<()> {
        let before = self.fight.stat(self.ruleset, stat, who.index).ok();
        self.fight[who].set(stat, Some(value));
        self.fall(who);
        if !self.ruleset.known.is_distance(stat) {
            return Ok(());
        }
        self.befall(Raised { name: Word::exact("move"), who, by: None })?;
        if let (Some(Value::Number(before)), Value::Number(now)) = (before, value)
            && now < before
        {
            self.befall(Raised { name: Word::exact("move closer"), who, by: None })?;
        }
        Ok(())
    }

    fn give(&mut self, who: CreatureId, id: OutcomeId, by: Option<Arc<str>>, time: Option<i64>) {
        if !self.fight[who].can_receive(self.ruleset, id) {
            return;
        }
        let outcome = &self.ruleset.outcomes[id];
        let condition = outcome.lasts.map(|lasts| Condition {
            outcome: id,
            time_left: state::rounds_at_first(lasts, time),
            by,
            memories: vec![None; outcome.memories.len()],
        });
        self.fight[who].receive(self.ruleset, id, condition);
    }

    fn clear(&mut self, who: CreatureId, outcome: OutcomeId) {
        self.fight[who].conditions.retain(|condition| condition.outcome != outcome);
        self.fall(who);
    }
}
