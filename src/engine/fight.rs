//! What happens between attempts: rounds pass, events break outcomes, and stats come back.

use indexmap::IndexMap;

use super::simplify::{Simplifier, recall};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::number::Number;
use crate::base::text::list;
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::ruleset::OutcomeId;
use crate::compile::stats::{Owner, StatId};
use crate::input::Encounter;
use crate::state::{Condition, Creature};
use crate::syntax::ast::Duration;

/// The lasting outcomes that have ended, each with the creatures that were rid of it.
#[derive(Default)]
pub struct Ended(IndexMap<Word, Vec<String>>);

impl Ended {
    pub fn add(&mut self, creature: &Creature, outcomes: impl IntoIterator<Item = Word>) {
        for outcome in outcomes {
            self.0.entry(outcome).or_default().push(creature.label());
        }
    }

    /// `Ghoul 1 and Ghoul 3 are no longer frozen`.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(outcome, names)| {
            format!(
                "{} {} no longer {outcome}",
                list(names, "and"),
                if names.len() == 1 { "is" } else { "are" }
            )
        })
    }
}

impl Creature {
    /// Takes on an outcome, with the mark that it leaves. A second mark replaces the first.
    pub fn receive(&mut self, ruleset: &Ruleset, id: OutcomeId, condition: Option<Condition>) {
        let outcome = &ruleset.outcomes[id];
        let replaced = |old: &Condition| {
            condition.is_some() && (old.outcome == id || outcome.lasts == Some(Duration::Final))
        };
        self.conditions.retain(|old| !outcome.ends.contains(&old.outcome) && !replaced(old));
        self.conditions.extend(condition);
        self.conditions.sort_by_key(|condition| condition.outcome);
    }
}

impl Ruleset {
    /// Every event that breaks an outcome or resets a stat.
    pub(crate) fn events(&self) -> std::collections::BTreeSet<Word> {
        let breaking =
            self.outcomes.iter().flat_map(|outcome| &outcome.broken_by).map(|(event, _)| *event);
        breaking.chain(self.stats.iter().flat_map(|stat| stat.resets.clone())).collect()
    }
}

impl Encounter {
    /// Every caster and undead.
    pub(crate) fn everyone(&self) -> Vec<(Owner, usize)> {
        let side = |owner| (0..self.side(owner).len()).map(move |index| (owner, index));
        side(Owner::Caster).chain(side(Owner::Undead)).collect()
    }

    /// A simplifier and a creature for formulas about someone outside any attempt.
    fn outside<'a>(
        &'a self,
        ruleset: &'a Ruleset,
        owner: Owner,
        index: usize,
        caster: Option<usize>,
    ) -> (Simplifier<'a>, Option<usize>) {
        let (caster, undead) =
            if owner == Owner::Caster { (index, None) } else { (caster.unwrap_or(0), Some(index)) };
        (Simplifier::new(ruleset, self, caster, None), undead)
    }

    /// A stat as given, or else its default.
    pub(crate) fn stat(&self, ruleset: &Ruleset, stat: StatId, index: usize) -> Result<Value> {
        let (mut simplifier, undead) =
            self.outside(ruleset, ruleset.stats[stat].owner, index, None);
        simplifier.value(ruleset.stats[stat].read, undead)
    }

    /// The rounds that a condition has left, or none if time does not end it.
    pub(crate) fn rounds_left(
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
        let undead = (owner == Owner::Undead).then_some(index);
        let full = recall(ruleset, self, rounds, self.causer(condition), undead)
            .and_then(Value::as_number);
        full.map(|full| Some(full.ceil())).ok_or_else(|| {
            let message = format!("{} is {} for an unknown time", self.side(owner)[index].label(), outcome.name);
            Diagnostic::error(Code::MissingStat, message)
                .at(self.span(owner, index), "`rounds_left` is missing here")
                .help(format!("state it with `conditions.{0} = {{ rounds_left = ... }}`, or in a fight with `mark WHO {0} for 5 rounds`", outcome.name))
                .into()
        })
    }

    /// An event befalls one creature. Gives the outcomes that it breaks.
    pub(crate) fn befall(
        &mut self,
        ruleset: &Ruleset,
        owner: Owner,
        index: usize,
        event: Word,
    ) -> Result<Vec<Word>> {
        let mut broken = Vec::new();
        for condition in &self.side(owner)[index].conditions {
            for (_, when) in ruleset.outcomes[condition.outcome]
                .broken_by
                .iter()
                .filter(|breaker| breaker.0 == event)
            {
                let (mut simplifier, undead) =
                    self.outside(ruleset, owner, index, self.causer(condition));
                if when
                    .map(|when| simplifier.value(when, undead))
                    .transpose()?
                    .is_none_or(|holds| holds == Value::YES)
                {
                    broken.push(ruleset.outcomes[condition.outcome].name);
                    break;
                }
            }
        }
        let creature = &mut self.side_mut(owner)[index];
        creature
            .conditions
            .retain(|condition| !broken.contains(&ruleset.outcomes[condition.outcome].name));
        for (id, _) in ruleset
            .stats
            .iter()
            .enumerate()
            .filter(|(_, stat)| stat.owner == owner && stat.resets.contains(&event))
        {
            creature.reset(id);
        }
        Ok(broken)
    }

    /// Lowers the stat that takes damage, if the rules have one. Gives what is left of it.
    pub(crate) fn wound(
        &mut self,
        ruleset: &Ruleset,
        index: usize,
        damage: Number,
    ) -> Result<Option<(StatId, Number)>> {
        let Some((stat, outcome)) =
            ruleset.stats.iter().enumerate().find_map(|(id, stat)| Some((id, stat.falls_to?)))
        else {
            return Ok(None);
        };
        let Some(before) = self.stat(ruleset, stat, index)?.as_number() else { return Ok(None) };
        let left = before.minus(damage).map_or(Number::ZERO, |left| left.max(Number::ZERO));
        self.undead[index].set(stat, Some(Value::Number(left)));
        if left == Number::ZERO {
            self.mark(ruleset, (Owner::Undead, index), outcome, None, None);
        }
        Ok(Some((stat, left)))
    }

    /// Gives a creature an outcome outside any attempt, for `rounds` or else for its full time.
    pub(crate) fn mark(
        &mut self,
        ruleset: &Ruleset,
        (owner, index): (Owner, usize),
        outcome: OutcomeId,
        by: Option<usize>,
        rounds: Option<i64>,
    ) {
        let condition = ruleset.outcomes[outcome].lasts.map(|lasts| Condition {
            outcome,
            rounds_left: rounds
                .filter(|_| lasts != Duration::Final)
                .or((lasts == Duration::UntilNextTurn).then_some(1)),
            by: by.map(|caster| self.casters[caster].label().into()),
            memories: vec![None; ruleset.outcomes[outcome].memories.len()],
        });
        self.side_mut(owner)[index].receive(ruleset, outcome, condition);
    }

    /// Takes off every creature the conditions that `is_over` picks.
    fn end(
        &mut self,
        ruleset: &Ruleset,
        ended: &mut Ended,
        is_over: impl Fn(&Self, &Condition) -> bool,
    ) {
        for (owner, index) in self.everyone() {
            let conditions = std::mem::take(&mut self.side_mut(owner)[index].conditions);
            let (over, kept): (Vec<_>, _) =
                conditions.into_iter().partition(|condition| is_over(self, condition));
            ended.add(
                &self.side(owner)[index],
                over.iter().map(|condition| ruleset.outcomes[condition.outcome].name),
            );
            self.side_mut(owner)[index].conditions = kept;
        }
    }

    /// A caster has acted, which ends whatever was lasting only until that turn.
    pub(crate) fn end_turn(&mut self, ruleset: &Ruleset, caster: usize) -> Ended {
        let mut ended = Ended::default();
        self.end(ruleset, &mut ended, |this, condition| {
            condition.rounds_left == Some(0) && this.causer(condition) == Some(caster)
        });
        ended
    }

    /// One round passes. What lasts until its causer's next turn stays, with 0 left, for that round.
    pub(crate) fn next_round(&mut self, ruleset: &Ruleset, ended: &mut Ended) -> Result<()> {
        for (owner, index) in self.everyone() {
            for at in 0..self.side(owner)[index].conditions.len() {
                let left = self.rounds_left(
                    ruleset,
                    owner,
                    index,
                    &self.side(owner)[index].conditions[at],
                )?;
                self.side_mut(owner)[index].conditions[at].rounds_left =
                    left.map(|rounds| rounds.saturating_sub(1));
            }
        }
        self.end(ruleset, ended, |_, condition| {
            let least = i64::from(
                ruleset.outcomes[condition.outcome].lasts != Some(Duration::UntilNextTurn),
            );
            condition.rounds_left.is_some_and(|left| left < least)
        });
        self.progress.rounds_past += 1;
        self.befall_everyone(ruleset, Word::exact("round"), ended)
    }

    /// A day passes, which outlasts anything counted in rounds.
    pub(crate) fn new_day(&mut self, ruleset: &Ruleset, ended: &mut Ended) -> Result<()> {
        self.end(ruleset, ended, |_, condition| {
            condition.rounds_left.is_some()
                || matches!(ruleset.outcomes[condition.outcome].lasts, Some(Duration::Rounds(_)))
        });
        self.progress.rounds_past = 0;
        self.befall_everyone(ruleset, Word::exact("round"), ended)?;
        self.befall_everyone(ruleset, Word::exact("day"), ended)
    }

    fn befall_everyone(&mut self, ruleset: &Ruleset, event: Word, ended: &mut Ended) -> Result<()> {
        for (owner, index) in self.everyone() {
            let broken = self.befall(ruleset, owner, index, event)?;
            ended.add(&self.side(owner)[index], broken);
        }
        Ok(())
    }
}
