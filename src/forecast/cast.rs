//! Every guise that an undead takes on in a forecast, and every state of the casters, each kept once.
//!
//! A guise leaves out what can no longer matter: time that will not run out before the forecast ends,
//! memories that no formula reads, and the stats of one that is gone for good.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::census::LAST_GUISE;
use super::course::{Course, TimeAhead};
use crate::base::fuel::OutOfFuel;
use crate::base::id;
use crate::compile::{ExprKind, FOLLOWERS_TIME, OutcomeId, Ruleset};
use crate::state::{Creature, FightState};

id! {
    /// An index into `Cast::guises`.
    GuiseId
}

id! {
    /// An index into `Cast::parties`.
    PartyId
}

/// An action that has been set off, by its index, and a caster who is to take it.
pub type Summons = (usize, usize);

/// An undead of one group, as it stands.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Guise {
    pub group: usize,
    pub creature: Creature,
    /// What it is yet to be tried by.
    pub summoned: Vec<Summons>,
    /// Whether the action under way has hurt it, and so broken an outcome of the caster's.
    pub has_cost_the_caster: bool,
}

impl Guise {
    pub fn new(group: usize, creature: Creature, summoned: Vec<Summons>) -> Self {
        Self { group, creature, summoned, has_cost_the_caster: false }
    }
}

/// The casters, as they stand.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Party {
    pub casters: Vec<Creature>,
    /// What has been set off by events that befell them.
    pub summoned: Vec<Summons>,
}

pub struct Cast<'a> {
    ruleset: &'a Ruleset,
    course: &'a Course,
    /// The runs of like undead in the encounter that no step tells apart.
    pub groups: Vec<Range<usize>>,
    pub guises: IndexSet<Guise, FxBuildHasher>,
    pub parties: IndexSet<Party, FxBuildHasher>,
    pub ahead: TimeAhead,
    /// The memories that formulas read. With no index, it is the time left.
    read: FxHashSet<(OutcomeId, Option<usize>)>,
}

/// A fight that stands in for many: some casters, and so many undead in each of some guises.
pub struct StandIn {
    pub fight: FightState,
    /// By undead, its guise.
    pub guises: Vec<GuiseId>,
}

impl<'a> Cast<'a> {
    pub fn new(ruleset: &'a Ruleset, course: &'a Course, groups: Vec<Range<usize>>) -> Self {
        let parts = ruleset.parts(course.formulas(ruleset));
        let read = parts.into_iter().filter_map(|part| match ruleset.exprs[part].kind {
            ExprKind::Memory(outcome, memory) => Some((outcome, memory)),
            _ => None,
        });
        Self {
            ruleset,
            course,
            groups,
            guises: IndexSet::default(),
            parties: IndexSet::default(),
            ahead: course.time(ruleset),
            read: read.collect(),
        }
    }

    /// The first creature of a group, as the encounter has it.
    pub fn first_of(&self, group: usize) -> &'a Creature {
        &self.course.everyone.state.undead[self.groups[group].start]
    }

    pub fn guise(&mut self, mut guise: Guise) -> GuiseId {
        self.forget(&mut guise.creature);
        let fate = guise.creature.fate(self.ruleset).map(|fate| &self.ruleset.outcomes[fate]);
        if fate.is_some_and(|fate| fate.broken_by.is_empty()) && !self.course.clears() {
            guise.creature.stats = self.first_of(guise.group).stats.clone();
        }
        GuiseId(self.guises.insert_full(guise).0)
    }

    /// Checks that the guises could double, and their ids still fit in a headcount beside the lots.
    pub fn check_room(&self) -> Result<(), OutOfFuel> {
        if self.guises.len() < LAST_GUISE / 3 { Ok(()) } else { Err(OutOfFuel) }
    }

    pub fn party(&mut self, mut party: Party) -> PartyId {
        party.casters.iter_mut().for_each(|caster| self.forget(caster));
        PartyId(self.parties.insert_full(party).0)
    }

    fn forget(&self, creature: &mut Creature) {
        for condition in &mut creature.conditions {
            let outcome = &self.ruleset.outcomes[condition.outcome];
            let is_read = |memory| self.read.contains(&(condition.outcome, memory));
            if let Some(left) = condition.time_left.as_mut().filter(|_| !is_read(None)) {
                *left = self.ahead.on(outcome.clock).saturating_add(1).min(*left);
            }
            for (at, memory) in outcome.memories.iter().enumerate() {
                if !is_read(Some(at)) && memory.name != FOLLOWERS_TIME {
                    condition.memories[at] = None;
                }
            }
        }
    }

    /// The undead come in the encounter's order of their groups.
    pub fn stand_in(
        &self,
        party: PartyId,
        undead: impl IntoIterator<Item = (GuiseId, usize)>,
    ) -> StandIn {
        let mut counts: Vec<_> = undead.into_iter().collect();
        counts.sort_by_key(|&(guise, _)| (self.guises[guise].group, guise));
        let each = counts.into_iter().flat_map(|(guise, count)| std::iter::repeat_n(guise, count));
        let guises: Vec<GuiseId> = each.collect();
        let undead = guises.iter().map(|&guise| self.guises[guise].creature.clone()).collect();
        let casters = self.parties[party].casters.clone();
        StandIn { fight: FightState { casters, undead, ..FightState::default() }, guises }
    }

    /// The guise that `before` has become, as `creature`.
    pub fn successor(
        &mut self,
        before: GuiseId,
        creature: Creature,
        summoned: Vec<Summons>,
    ) -> GuiseId {
        self.guise(Guise::new(self.guises[before].group, creature, summoned))
    }
}
