//! The one place where a fight changes: by an event, by a round or a day, or by a rule's decision.

use super::{Account, Decision};
use crate::base::{Number, Result, Value, Word};
use crate::compile::{OutcomeId, Owner, Ruleset, StatId};
use crate::state::{self, Aftermath, Borne, Condition, CreatureId, Event, FightState};
use crate::syntax::ast::Duration;

impl FightState {
    /// Lets an event happen. After an error it may be half done, so keep a copy to go back to.
    pub fn apply(&mut self, ruleset: &Ruleset, event: &Event) -> Result<Aftermath> {
        let mut upheaval = Upheaval::of(self, ruleset);
        match *event {
            Event::Befall { who, name } => upheaval.befall(who, name)?,
            Event::Damage { who, amount } => upheaval.damage(who, amount)?,
            Event::Set { who, stat, value } => upheaval.set(who, stat, value)?,
            Event::Mark { who, outcome, by, rounds } => upheaval.mark(who, outcome, by, rounds),
            Event::Clear { who, outcome } => upheaval.clear(who, outcome),
            Event::Round => upheaval.round()?,
            Event::Day => upheaval.day()?,
        }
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
        let mut condition = decision.condition.clone();
        if let Some(condition) = &mut condition
            && ruleset.outcomes[condition.outcome].lasts != Some(Duration::Final)
        {
            condition.by = Some(self.casters[caster].label().into());
        }
        let mut upheaval = Upheaval::of(self, ruleset);
        if decision.damage > Number::ZERO {
            upheaval.befall(who, Word::exact("damage"))?;
        }
        let creature = &mut upheaval.fight[who];
        for change in &decision.changes {
            if let Account::Stat(stat) = change.account {
                creature.set(stat, Some(change.after));
            }
        }
        creature.receive(ruleset, decision.outcome, condition);
        upheaval.fall(who);
        Ok(upheaval.aftermath)
    }

    /// A caster has acted, which ends whatever was lasting only until that turn.
    pub fn end_turn(&mut self, ruleset: &Ruleset, caster: usize) -> Aftermath {
        self.progress.actions += 1;
        let mut upheaval = Upheaval::of(self, ruleset);
        upheaval.end(|fight, condition| fight.ends_with_turn(condition, caster));
        upheaval.aftermath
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

    fn befall(&mut self, who: CreatureId, event: Word) -> Result<()> {
        let mut broken = Vec::new();
        for condition in &self.fight[who].conditions {
            if self.fight.breaks(self.ruleset, event, who, condition)? {
                broken.push(condition.outcome);
            }
        }
        let creature = &mut self.fight[who];
        let mut changed = !broken.is_empty();
        creature.conditions.retain(|condition| !broken.contains(&condition.outcome));
        self.aftermath.ended.extend(broken.into_iter().map(|outcome| Borne { who, outcome }));
        for (id, stat) in StatId::each(&self.ruleset.stats) {
            if stat.owner == who.owner && stat.resets.contains(&event) {
                creature.reset(id);
                changed = true;
            }
        }
        if changed {
            self.fall(who);
        }
        Ok(())
    }

    fn befall_everyone(&mut self, event: &str) -> Result<()> {
        let event = Word::exact(event);
        self.fight.creatures().try_for_each(|who| self.befall(who, event))
    }

    fn damage(&mut self, who: CreatureId, amount: Number) -> Result<()> {
        self.befall(who, Word::exact("damage"))?;
        let Some(health) = self.ruleset.health().filter(|_| who.owner == Owner::Undead) else {
            return Ok(());
        };
        if let Value::Number(before) = self.fight.stat(self.ruleset, health.stat, who.index)? {
            let left = state::after_damage(before, amount).unwrap_or(Number::ZERO);
            self.fight[who].set(health.stat, Some(Value::Number(left)));
            self.aftermath.left = Some((health.stat, left));
            self.fall(who);
        }
        Ok(())
    }

    /// Gives a creature the outcome for having run out of the stat that takes damage, if it has.
    /// A stat that the encounter leaves out has not run out.
    fn fall(&mut self, who: CreatureId) {
        let Some(health) = self.ruleset.health().filter(|_| who.owner == Owner::Undead) else {
            return;
        };
        let creature = &self.fight[who];
        let has_fallen =
            creature.fate(self.ruleset).is_some() || creature.condition(health.outcome).is_some();
        if has_fallen || self.ruleset.outcomes[health.outcome].lasts.is_none() {
            return;
        }
        if self.fight.stat(self.ruleset, health.stat, who.index).is_ok_and(state::has_run_out) {
            self.give(who, health.outcome, None, None);
            self.aftermath.fallen.push(Borne { who, outcome: health.outcome });
        }
    }

    fn set(&mut self, who: CreatureId, stat: StatId, value: Value) -> Result<()> {
        let before = self.fight.stat(self.ruleset, stat, who.index).ok();
        self.fight[who].set(stat, Some(value));
        self.fall(who);
        if !self.ruleset.known.is_distance(stat) {
            return Ok(());
        }
        self.befall(who, Word::exact("move"))?;
        if let (Some(Value::Number(before)), Value::Number(now)) = (before, value)
            && now < before
        {
            self.befall(who, Word::exact("move closer"))?;
        }
        Ok(())
    }

    fn mark(
        &mut self,
        who: CreatureId,
        outcome: OutcomeId,
        by: Option<usize>,
        rounds: Option<i64>,
    ) {
        self.give(who, outcome, by, rounds);
        self.fall(who);
    }

    fn give(&mut self, who: CreatureId, id: OutcomeId, by: Option<usize>, rounds: Option<i64>) {
        let outcome = &self.ruleset.outcomes[id];
        let condition = outcome.lasts.map(|lasts| Condition {
            outcome: id,
            rounds_left: state::rounds_at_first(lasts, rounds),
            by: by.map(|caster| self.fight.casters[caster].label().into()),
            memories: vec![None; outcome.memories.len()],
        });
        self.fight[who].receive(self.ruleset, id, condition);
    }

    fn clear(&mut self, who: CreatureId, outcome: OutcomeId) {
        self.fight[who].conditions.retain(|condition| condition.outcome != outcome);
        self.fall(who);
    }

    /// What lasts until its causer's next turn stays, with 0 left, for the round that begins.
    fn round(&mut self) -> Result<()> {
        let ruleset = self.ruleset;
        for who in self.fight.creatures() {
            for at in 0..self.fight[who].conditions.len() {
                let condition = &self.fight[who].conditions[at];
                let left = self.fight.rounds_left(ruleset, who.owner, who.index, condition)?;
                self.fight[who].conditions[at].rounds_left =
                    left.map(|rounds| rounds.saturating_sub(1));
            }
        }
        self.end(|_, condition| {
            let waits = ruleset.outcomes[condition.outcome].lasts == Some(Duration::UntilNextTurn);
            condition.rounds_left.is_some_and(|left| if waits { left < 0 } else { left <= 0 })
        });
        self.fight.progress.rounds_past += 1;
        self.befall_everyone("round")
    }

    fn day(&mut self) -> Result<()> {
        let ruleset = self.ruleset;
        self.end(|_, condition| {
            let lasts = ruleset.outcomes[condition.outcome].lasts;
            condition.rounds_left.is_some() || matches!(lasts, Some(Duration::Rounds(_)))
        });
        self.fight.progress.rounds_past = 0;
        self.befall_everyone("round")?;
        self.befall_everyone("day")
    }

    /// Takes off every creature the conditions that are over.
    fn end(&mut self, is_over: impl Fn(&FightState, &Condition) -> bool) {
        for who in self.fight.creatures() {
            let conditions = self.fight[who].conditions.iter();
            let over = conditions.filter(|condition| is_over(self.fight, condition));
            for outcome in over.map(|condition| condition.outcome).collect::<Vec<_>>() {
                self.aftermath.ended.push(Borne { who, outcome });
                self.clear(who, outcome);
            }
        }
    }
}
