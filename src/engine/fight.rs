//! SHIM: the old ways to change a fight and to ask a player. Delete this file with its last caller.

use super::answers::Request;
use super::attempt::{Attempt, Attempting, Stage, Wanted};
use crate::base::diagnostic::Result;
use crate::base::dice::Dice;
use crate::base::number::Number;
use crate::base::text::list;
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::ruleset::OutcomeId;
use crate::compile::stats::{Domain, Owner, StatId};
use crate::input::Encounter;
use crate::state::{Creature, CreatureId, Event};

pub struct Question {
    pub name: String,
    pub about: String,
}

pub trait Player {
    fn roll(&mut self, question: &Question, dice: Dice) -> Result<Option<Value>>;
    fn choose(
        &mut self,
        question: &Question,
        default: Value,
        options: &Domain,
    ) -> Result<Option<Value>>;
}

impl Ruleset {
    pub(crate) fn run_with(
        &self,
        encounter: &Encounter,
        request: &Request,
        seed: u64,
        player: Option<&mut dyn Player>,
    ) -> Result<Attempt> {
        let Some(player) = player else { return self.run(encounter, request, seed) };
        let mut attempting = Attempting::new(self, encounter, request, seed, true)?;
        loop {
            let asked = match attempting.advance()? {
                Stage::Asks(question) => question,
                Stage::Done(attempt) => return Ok(*attempt),
            };
            let about = asked.about.map(|about| about.to_string()).unwrap_or_default();
            let question = Question { name: asked.name, about };
            attempting.answer(match asked.wanted {
                Wanted::Roll(dice) => player.roll(&question, dice)?,
                Wanted::Choice { default, options } => {
                    player.choose(&question, default, &options)?
                }
            });
        }
    }
}

#[derive(Default)]
pub struct Ended(indexmap::IndexMap<Word, Vec<String>>);

impl Ended {
    pub fn add(&mut self, creature: &Creature, outcomes: impl IntoIterator<Item = Word>) {
        for outcome in outcomes {
            self.0.entry(outcome).or_default().push(creature.label());
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(outcome, names)| {
            let verb = if names.len() == 1 { "is" } else { "are" };
            format!("{} {verb} no longer {outcome}", list(names, "and"))
        })
    }
}

impl Encounter {
    pub(crate) fn everyone(&self) -> Vec<(Owner, usize)> {
        self.creatures().map(|who| (who.owner, who.index)).collect()
    }

    pub(crate) fn befall(
        &mut self,
        ruleset: &Ruleset,
        owner: Owner,
        index: usize,
        name: Word,
    ) -> Result<Vec<Word>> {
        let mut ended = Ended::default();
        self.pass(ruleset, &Event::Befall { who: CreatureId { owner, index }, name }, &mut ended)?;
        Ok(ended.0.into_keys().collect())
    }

    pub(crate) fn wound(
        &mut self,
        ruleset: &Ruleset,
        index: usize,
        amount: Number,
    ) -> Result<Option<(StatId, Number)>> {
        Ok(self.apply(ruleset, &Event::Damage { who: CreatureId::undead(index), amount })?.left)
    }

    pub(crate) fn mark(
        &mut self,
        ruleset: &Ruleset,
        (owner, index): (Owner, usize),
        outcome: OutcomeId,
        by: Option<usize>,
        rounds: Option<i64>,
    ) {
        let who = CreatureId { owner, index };
        self.apply(ruleset, &Event::Mark { who, outcome, by, rounds }).ok();
    }

    pub(crate) fn next_round(&mut self, ruleset: &Ruleset, ended: &mut Ended) -> Result<()> {
        self.pass(ruleset, &Event::Round, ended)
    }

    pub(crate) fn new_day(&mut self, ruleset: &Ruleset, ended: &mut Ended) -> Result<()> {
        self.pass(ruleset, &Event::Day, ended)
    }

    fn pass(&mut self, ruleset: &Ruleset, event: &Event, ended: &mut Ended) -> Result<()> {
        for lost in self.apply(ruleset, event)?.ended {
            ended.add(&self.state[lost.who], [ruleset.outcomes[lost.outcome].name]);
        }
        Ok(())
    }
}
