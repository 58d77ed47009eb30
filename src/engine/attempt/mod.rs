//! One attempt, played with one set of dice, and its working.

mod ahead;
mod attempting;
mod record;
mod tabletop;

pub use attempting::{Attempting, OpenQuestion, Stage};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

pub use super::search::Wanted;
use super::{Assumption, Request, SlotName};
use crate::base::{Diagnostic, Number, Result, Value, Word};
use crate::compile::Ruleset;
use crate::input::Encounter;
use crate::state::Raised;

/// With more undead than this, only the first of each group that fared alike gets its working.
pub const HORDE: usize = 12;

/// What happened in one attempt.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// Each undead, in the encounter's order.
    pub undead: Vec<Resolution>,
    /// The encounter as the attempt leaves it.
    pub after: Encounter,
    /// The defaults and choices that it assumed, such as `caster.energy = positive`.
    pub assumed: Vec<Assumption>,
    /// Values that were given for a roll or choice and never needed.
    pub warnings: Vec<Diagnostic>,
    /// The seed of its random dice.
    pub seed: u64,
    pub(crate) random: bool,
    pub(crate) action: Word,
    pub(crate) caster: usize,
    /// The targets, in the order tried.
    pub(crate) order: Vec<usize>,
    /// The shared budgets that were started, with what is left of each.
    pub(crate) budgets: Vec<(SlotName, Value)>,
    /// The working of the `afterwards` lines, and the conditions that ran out.
    pub(crate) afterwards: Vec<String>,
    /// The final value of each definition that is the same for every creature, where known.
    pub(crate) values: FxHashMap<Word, Value>,
    /// The events in it that some action waits for.
    pub(crate) raised: Vec<Raised>,
    /// As in the request, with those that it has used itself.
    pub(crate) used: Vec<(Word, usize)>,
}

/// How one creature fared.
#[derive(Clone, Debug)]
pub struct Resolution {
    /// Its name, numbered if others share it.
    pub label: String,
    /// Its outcome, which is `unaffected` if it was passed over. Of several, it is the first.
    pub outcome: Word,
    /// Any others that the same rule gave it.
    pub also: Vec<Word>,
    /// Whether that counts as affecting it.
    pub is_affected: bool,
    /// The `final` outcome that had taken it out of the fight before this attempt.
    pub already: Option<Word>,
    /// The rule that decided it, or none if it was no target.
    pub rule: Option<Word>,
    /// The rolls and choices first needed for it, by name.
    pub answers: Vec<(String, Value)>,
    /// The damage dealt to it.
    pub damage: Number,
    /// The steps that led there, a line each. In a horde, only some creatures have them.
    pub working: Vec<String>,
    /// The lasting outcomes that its rule took off it in so many words.
    pub(crate) shed: Vec<Word>,
    /// The value of each key that put it in its place, for those with working.
    pub(crate) place: Vec<String>,
    /// What it left of each budget that it drew on.
    pub(crate) left: Vec<(SlotName, Value)>,
    /// The first creature that fared the same way for the same reason.
    pub(crate) like: usize,
}

impl Resolution {
    /// Each of its outcomes.
    pub fn outcomes(&self) -> impl Iterator<Item = Word> {
        [self.outcome].into_iter().chain(self.also.iter().copied())
    }

    /// `turned`, `dazed and fleeing`, or `no longer held`.
    pub(crate) fn in_words(&self) -> String {
        let given = self.outcomes().filter(|name| *name != "unaffected" || self.shed.is_empty());
        let shed = self.shed.iter().map(|name| format!("no longer {name}"));
        given.map(|name| name.to_string()).chain(shed).collect::<Vec<_>>().join(" and ")
    }
}

impl Attempt {
    /// It without those whom it did not try, so that many can be kept.
    pub(crate) fn of_targets_alone(mut self) -> Self {
        let tried: IndexSet<usize> = self.order.iter().copied().collect();
        let renumbered = |(place, &index): (usize, &usize)| {
            let creature = self.undead[index].clone();
            Resolution { like: tried.get_index_of(&creature.like).unwrap_or(place), ..creature }
        };
        self.undead = tried.iter().enumerate().map(renumbered).collect();
        let everyone = &mut self.after.state.undead;
        *everyone = tried.iter().map(|&index| everyone[index].clone()).collect();
        self.order = (0..tried.len()).collect();
        self
    }

    /// The targets in the order tried, then those that were passed over.
    pub fn in_order(&self) -> impl Iterator<Item = &Resolution> {
        let targets = self.order.iter().map(|&index| &self.undead[index]);
        targets.chain(self.undead.iter().filter(|creature| creature.rule.is_none()))
    }
}

impl Ruleset {
    /// Plays one attempt. Dice that `request` does not give follow from `seed`.
    ///
    /// # Errors
    /// If the attempt is refused, a stat is missing, a given value is wrong, or a rule goes wrong.
    pub fn run(&self, encounter: &Encounter, request: &Request, seed: u64) -> Result<Attempt> {
        let has_rolled_sizes = encounter.state.has_random_sizes();
        let encounter = encounter.rolled(seed);
        let mut attempting = Attempting::new(self, &encounter, request, seed, false)?;
        loop {
            match attempting.advance()? {
                Stage::Asks(_) => attempting.answer(None),
                Stage::Done(attempt) => {
                    return Ok(Attempt { random: attempt.random || has_rolled_sizes, ..*attempt });
                }
            }
        }
    }
}
