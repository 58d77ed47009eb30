//! Outcomes that come to an end by themselves: with time, or with the outcome that they are tied to.

use rustc_hash::FxHashSet;

use super::Upheaval;
use crate::base::{Number, Result, Value};
use crate::compile::{Clock, FOLLOWERS_TIME, Period};
use crate::state::{Borne, Condition, CreatureId, FightState};
use crate::syntax::ast::Duration;

/// More rounds than anything lasts: a day, where the rules do not say how long that is.
const AGES: i64 = i64::MAX;

impl Upheaval<'_> {
    pub(super) fn round(&mut self) -> Result<()> {
        self.pass(Period::ROUND)?;
        self.fight.progress.rounds_past += 1;
        self.befall_everyone("round")
    }

    /// Outcomes take a new day for a new round too, but nothing that happens each round does.
    pub(super) fn day(&mut self) -> Result<()> {
        let day = self.ruleset.day();
        if day.clock == Clock::Days {
            self.pass(Period { clock: Clock::Rounds, ticks: AGES })?;
        }
        self.pass(day)?;
        self.fight.progress.rounds_past = 0;
        self.befall_everyone("round")?;
        self.aftermath.raised.clear();
        self.befall_everyone("day")
    }

    /// Lets time pass for the outcomes on its clock.
    fn pass(&mut self, time: Period) -> Result<()> {
        for who in self.fight.creatures() {
            let mut over = Vec::new();
            for at in 0..self.fight[who].conditions.len() {
                let condition = &self.fight[who].conditions[at];
                if self.ruleset.outcomes[condition.outcome].clock == time.clock
                    && let Some(late) = self.tick(who, at, time.ticks)?
                {
                    over.push((self.fight[who].conditions[at].clone(), late));
                }
            }
            for (condition, late) in over {
                self.lapse(who, condition, Period { ticks: late, ..time })?;
            }
        }
        Ok(())
    }

    /// Takes time off one of a creature's conditions. If that ends it, says how long ago.
    fn tick(&mut self, who: CreatureId, at: usize, ticks: i64) -> Result<Option<i64>> {
        let condition = &self.fight[who].conditions[at];
        let lasts = self.ruleset.outcomes[condition.outcome].lasts;
        if ticks == AGES {
            let is_timed =
                condition.time_left.is_some() || matches!(lasts, Some(Duration::Timed(_)));
            return Ok(is_timed.then_some(AGES));
        }
        let Some(left) = self.fight.time_left(self.ruleset, who, condition)? else {
            return Ok(None);
        };
        let left = left.saturating_sub(ticks);
        self.fight[who].conditions[at].time_left = Some(left);
        // What lasts until its causer's next turn stays, with 0 left, for the round that begins.
        let last = if lasts == Some(Duration::UntilNextTurn) { -1 } else { 0 };
        Ok((left <= last).then_some(last.saturating_sub(left)))
    }

    /// Ends each condition that `is_over`, and says whether there was one.
    pub(super) fn end(
        &mut self,
        is_over: impl Fn(&FightState, CreatureId, &Condition) -> bool,
    ) -> Result<bool> {
        let ended = self.aftermath.ended.len();
        for who in self.fight.creatures() {
            let conditions = self.fight[who].conditions.iter();
            let over = conditions.filter(|condition| is_over(self.fight, who, condition));
            for condition in over.cloned().collect::<Vec<_>>() {
                self.lapse(who, condition, Period::NONE)?;
            }
        }
        Ok(self.aftermath.ended.len() > ended)
    }

    /// Ends each outcome whose `while` no longer holds, and then any that were tied to those.
    pub(super) fn untie(&mut self) -> Result<()> {
        let ruleset = self.ruleset;
        if ruleset.outcomes.iter().all(|outcome| outcome.tie.is_none()) {
            return Ok(());
        }
        // The outcome for having no hit points comes straight back, so it ends only once.
        let is_downfall = |ended: &&Borne| {
            ruleset.health(ended.who.owner).is_some_and(|health| health.outcome == ended.outcome)
        };
        let mut spared: FxHashSet<Borne> = FxHashSet::default();
        while self.end(|fight, who, condition| {
            !spared.contains(&Borne { who, outcome: condition.outcome })
                && fight.is_untied(ruleset, who, condition)
        })? {
            spared.extend(self.aftermath.ended.iter().filter(is_downfall));
        }
        Ok(())
    }

    /// Takes off a condition that ended so `late` ago, and gives the outcome that follows it.
    pub(super) fn lapse(&mut self, who: CreatureId, ended: Condition, late: Period) -> Result<()> {
        let outcomes = &self.ruleset.outcomes;
        let outcome = &outcomes[ended.outcome];
        // What follows another that has just ended may already have replaced it.
        if self.fight[who].condition(ended.outcome) != Some(&ended) {
            return Ok(());
        }
        self.aftermath.ended.push(Borne { who, outcome: ended.outcome });
        self.clear(who, ended.outcome);
        let Some(follower) = outcome.then.filter(|_| self.fight[who].fate(self.ruleset).is_none())
        else {
            return Ok(());
        };
        let rolled = outcome.memories.iter().position(|memory| memory.name == FOLLOWERS_TIME);
        let time = rolled.and_then(|at| ended.memories[at].and_then(Value::as_number));
        let time = time.map(Number::ceil);
        let by = ended.by.filter(|_| outcomes[follower].lasts != Some(Duration::Final));
        self.give(who, follower, by, time);
        let mut conditions = self.fight[who].conditions.iter();
        let Some(at) = conditions.position(|it| it.outcome == follower) else { return Ok(()) };
        let late = if outcomes[follower].clock == late.clock { late.ticks } else { 0 };
        if (late > 0 || time.is_some())
            && let Some(ticks) = self.tick(who, at, late)?
        {
            let late = Period { clock: outcomes[follower].clock, ticks };
            return self.lapse(who, self.fight[who].conditions[at].clone(), late);
        }
        self.aftermath.begun.push(Borne { who, outcome: follower });
        Ok(())
    }
}
