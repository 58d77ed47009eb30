//! Events, applied once to each guise for all the standings that have it.

use super::branching::Branching;
use super::cast::{GuiseId, Party, StandIn, Summons};
use super::census::{Census, Standings};
use super::forecaster::{Forecaster, Snag};
use crate::base::Result;
use crate::compile::{Owner, Ruleset};
use crate::engine::Sway;
use crate::engine::odds::PER_NODE;
use crate::play::Call;
use crate::state::{CreatureId, Event, FightState, Raised};

/// The work in making a creature of a guise, changing it and finding its new guise.
pub const PER_GUISE: u64 = 30 * PER_NODE;

/// The actions that some events in a fight set off: for the casters, and for each undead.
pub fn summonses(
    ruleset: &Ruleset,
    fight: &FightState,
    raised: &[Raised],
) -> (Vec<Summons>, Vec<Vec<Summons>>) {
    let mut of_casters = Vec::new();
    let mut of_undead = vec![Vec::new(); fight.undead.len()];
    for call in Call::all(ruleset, fight, raised) {
        let each = || call.casters.iter().map(|&caster| (call.action, caster));
        if call.object == Owner::Caster {
            of_casters.extend(each());
        }
        call.untried.iter().for_each(|&undead| of_undead[undead].extend(each()));
    }
    (of_casters, of_undead)
}

/// By guise, the most that any of some standings has of it.
pub fn most_of_each<W>(standings: &Standings<W>) -> Vec<(GuiseId, usize)> {
    if let [(only, _)] = &standings[..] {
        return only.undead.iter().collect();
    }
    let mut most = Vec::new();
    for (guise, count) in standings.iter().flat_map(|(census, _)| census.undead.iter()) {
        most.resize(most.len().max(guise.0 + 1), 0);
        most[guise] = count.max(most[guise]);
    }
    GuiseId::each(most).filter(|&(_, count)| count > 0).collect()
}

/// Something for each of a few guises, to be looked up for many standings.
pub struct ByGuise<T> {
    first: usize,
    all: Vec<T>,
}

impl<T: Clone + Default> ByGuise<T> {
    pub fn new(pairs: &[(GuiseId, T)]) -> Self {
        let first = pairs.iter().map(|(guise, _)| guise.0).min().unwrap_or(0);
        let mut all = Vec::new();
        for (guise, value) in pairs {
            all.resize(all.len().max(guise.0 - first + 1), T::default());
            all[guise.0 - first] = value.clone();
        }
        Self { first, all }
    }

    #[inline]
    pub fn of(&self, guise: GuiseId) -> &T {
        &self.all[guise.0 - self.first]
    }
}

impl<B: Branching> Forecaster<'_, B> {
    pub(super) fn events(
        &mut self,
        events: &[Event],
        standings: Standings<B::Weight>,
        after: &mut Standings<B::Weight>,
    ) -> Result<(), Snag> {
        let ruleset = self.ruleset;
        for event in events {
            self.cast.ahead.add(ruleset, event, -1);
        }
        let groups = self.cast.groups.clone();
        // A doer does it once, in whichever guise it has, and only to those who are there.
        let has_a_doer = events.iter().any(|event| event.doer().is_some());
        let sway = self.sway_of_events.max(if has_a_doer { Sway::Presence } else { Sway::Nothing });
        for batch in Self::batches(standings, sway) {
            self.rewrite(batch, after, |fight, group_of| {
                // The events of a group's first creature stand for those of all its guises.
                let stand_ins = |who: CreatureId| -> Vec<CreatureId> {
                    let Some(index) = who.as_undead() else { return vec![who] };
                    let alike =
                        (0..group_of.len()).filter(|&at| groups[group_of[at]].start == index);
                    alike.map(CreatureId::undead).collect()
                };
                let mut raised = Vec::new();
                for event in events {
                    for event in event.recast(stand_ins) {
                        raised.extend(fight.apply(ruleset, &event)?.raised);
                    }
                }
                Ok(raised)
            })?;
        }
        Ok(())
    }

    /// Does to each of a batch of standings what `change` does to a stand-in for them all, which is
    /// given with each undead's group. Only the events that it raises then set anything off.
    pub(super) fn rewrite(
        &mut self,
        batch: Standings<B::Weight>,
        after: &mut Standings<B::Weight>,
        change: impl FnOnce(&mut FightState, &[usize]) -> Result<Vec<Raised>>,
    ) -> Result<(), Snag> {
        self.cast.check_room()?;
        let each = most_of_each(&batch).into_iter().map(|(guise, _)| (guise, 1));
        let StandIn { mut fight, guises } = self.cast.stand_in(batch[0].0.party, each);
        let work = PER_GUISE * (guises.len() as u64 + 1) + batch.len() as u64 * Self::price(&batch);
        self.allowance.take(work, 0)?;
        let groups: Vec<usize> =
            guises.iter().map(|&guise| self.cast.guises[guise].group).collect();
        let raised = change(&mut fight, &groups)?;

        let (summoned, of_undead) = summonses(self.ruleset, &fight, &raised);
        let party = self.cast.party(Party { casters: fight.casters, summoned });
        let mut successors = Vec::new();
        for ((guise, creature), summoned) in guises.into_iter().zip(fight.undead).zip(of_undead) {
            successors.push((guise, self.cast.successor(guise, creature, summoned)));
        }
        let successors = ByGuise::new(&successors);
        for (census, chance) in batch {
            after.push((
                Census { party, undead: census.undead.changed(|guise| *successors.of(guise)) },
                chance,
            ));
        }
        Ok(())
    }
}
