//! One planned action: its targets in lots, and what its decisions make of them and the casters.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cast::{Cast, Guise, GuiseId, Party, PartyId, StandIn};
use super::census::{Census, Headcount, LAST_GUISE};
use super::events::{PER_GUISE, summonses};
use crate::compile::{Action, Ruleset};
use crate::engine::Decision;
use crate::engine::odds::{Allowance, Halt, OddsJob};
use crate::state::{CreatureId, FightState, Raised};

/// What stands in a [`Headcount`] for the targets of a lot that are yet to be decided. The lot that
/// is next comes last.
pub fn waiting(lot: usize) -> GuiseId {
    GuiseId(LAST_GUISE - lot)
}

/// Targets that are next to each other in the order, and alike in all that can come of the action.
pub struct Lot {
    /// Where they are in the plan's order.
    pub places: Range<usize>,
    kind: usize,
    /// Without what ends with the action anyway.
    guise: GuiseId,
    /// Whether what becomes of one turns on those before it.
    is_swayed: bool,
}

/// An action as it is planned for a stand-in.
pub struct Turn<'p> {
    pub job: Arc<OddsJob<'p>>,
    pub lots: Vec<Lot>,
    pub allowance: Allowance,
    ruleset: &'p Ruleset,
    action: &'p Action,
    caster: usize,
    party: PartyId,
    /// The casters once a target is hurt, if that has been seen to change them.
    after_a_blow: Option<PartyId>,
    /// By guise, its lot and how many of it are targets.
    targets: FxHashMap<GuiseId, (usize, usize)>,
    /// Whether two lots of one group might have to be told apart.
    may_need_order: bool,
    /// For each state of the casters, what the action's end makes of it and of each guise.
    concluded: Vec<(PartyId, PartyId, Vec<Option<GuiseId>>)>,
}

impl<'p> Turn<'p> {
    pub fn new(
        job: OddsJob<'p>,
        stand_in: &StandIn,
        party: PartyId,
        cast: &mut Cast,
        allowance: Allowance,
    ) -> Self {
        let plan = &job.plan;
        let (ruleset, action, caster) = (plan.ruleset(), plan.action, plan.simplifier.caster);
        let mut lots: Vec<Lot> = Vec::new();
        let mut targets = FxHashMap::default();
        for run in plan.order.chunk_by(|a, b| stand_in.guises[a.0] == stand_in.guises[b.0]) {
            let (undead, kind) = run[0];
            let guise = stand_in.guises[undead];
            let mut bare = cast.guises[guise].clone();
            bare.creature.conditions.retain(|condition| {
                let has_a_sequel = ruleset.outcomes[condition.outcome].then.is_some();
                action.trigger.is_some()
                    || has_a_sequel
                    || !stand_in.fight.ends_with_turn(condition, caster)
            });
            let bare = cast.guise(bare);
            let start = lots.last().map_or(0, |last| last.places.end);
            match lots.last_mut() {
                Some(last) if (last.kind, last.guise) == (kind, bare) => {
                    last.places.end += run.len();
                }
                _ => {
                    let is_swayed = plan.is_swayed(kind);
                    lots.push(Lot {
                        places: start..start + run.len(),
                        kind,
                        guise: bare,
                        is_swayed,
                    });
                }
            }
            targets.insert(guise, (lots.len() - 1, run.len()));
        }
        let mut groups: Vec<usize> = lots.iter().map(|lot| cast.guises[lot.guise].group).collect();
        groups.sort_unstable();
        let shares_a_group = groups.array_windows().any(|[a, b]| a == b);
        let is_swayed = lots.iter().any(|lot| lot.is_swayed);
        Self {
            ruleset,
            action,
            caster,
            party,
            after_a_blow: None,
            job: Arc::new(job),
            allowance,
            targets,
            may_need_order: action.pick.is_some() || (shares_a_group && is_swayed),
            lots,
            concluded: Vec::new(),
        }
    }

    /// A guise's lot, and the most of it that are targets, which may be none.
    pub fn lot_of(&self, guise: GuiseId) -> (usize, usize) {
        self.targets.get(&guise).copied().unwrap_or_default()
    }

    /// A group of which it matters which of these undead stand first, if there is one.
    pub fn out_of_order(&self, undead: &Headcount, cast: &Cast) -> Option<usize> {
        if !self.may_need_order {
            return None;
        }
        let picks = self.action.pick.is_some();
        let rivals =
            undead.guises().filter_map(|guise| match self.lots.get(LAST_GUISE - guise.0) {
                Some(lot) => Some((lot.guise, lot.is_swayed || picks)),
                None => cast.guises[guise]
                    .creature
                    .fate(self.ruleset)
                    .is_none()
                    .then_some((guise, true))
                    .filter(|_| picks),
            });
        let rivals: Vec<(GuiseId, bool)> = rivals.collect();
        let group = |guise: GuiseId| cast.guises[guise].group;
        let is_contested = |at: &usize| {
            let (guise, is_swayed) = rivals[*at];
            let others = rivals.iter().enumerate().filter(|(other, _)| other != at);
            let mut others =
                others.filter(|(_, other)| !picks || other.0 != guise || self.is_split(guise));
            is_swayed && others.any(|(_, other)| group(other.0) == group(guise))
        };
        (0..rivals.len()).find(is_contested).map(|at| group(rivals[at].0))
    }

    /// Whether several lots have this guise.
    fn is_split(&self, guise: GuiseId) -> bool {
        self.lots.iter().filter(|lot| lot.guise == guise).count() > 1
    }

    /// What a decision makes of one target of a lot.
    pub fn fate(
        &mut self,
        lot: usize,
        decision: &Decision,
        cast: &mut Cast,
    ) -> Result<GuiseId, Halt> {
        self.allowance.take(PER_GUISE, 0)?;
        cast.check_room()?;
        let guise = self.lots[lot].guise;
        let mut alone = cast.stand_in(self.party, [(guise, 1)]).fight;
        let mut summoned = cast.guises[guise].summoned.clone();
        // No other caster tries it again, unless it was only passed over.
        if !self.action.rules[decision.rule].is_implied {
            summoned.retain(|&(action, _)| self.ruleset.actions[action].name != self.action.name);
        }
        let raised = self.carry_out(&mut alone, decision, CreatureId::undead(0))?;
        summoned.append(&mut summonses(self.ruleset, &alone, &raised).1[0]);
        let mut after = Guise::new(cast.guises[guise].group, alone.undead.remove(0), summoned);
        if alone.casters != cast.parties[self.party].casters {
            let party = Party { casters: alone.casters, ..cast.parties[self.party].clone() };
            self.after_a_blow = Some(cast.party(party));
            after.has_cost_the_caster = true;
        }
        Ok(cast.guise(after))
    }

    /// Whether what became of these `undead` broke an outcome of the caster's.
    pub fn has_cost_the_caster(&self, undead: &Headcount, cast: &Cast) -> bool {
        self.after_a_blow.is_some() && undead.guises().any(|it| cast.guises[it].has_cost_the_caster)
    }

    /// What the `afterwards` lines that match make of the casters.
    pub fn sequel(
        &mut self,
        lines: &[Decision],
        has_cost_the_caster: bool,
        cast: &mut Cast,
    ) -> Result<PartyId, Halt> {
        self.allowance.take(PER_GUISE, 0)?;
        let party = self.after_a_blow.filter(|_| has_cost_the_caster).unwrap_or(self.party);
        let mut alone = cast.stand_in(party, []).fight;
        let mut raised = Vec::new();
        for line in lines {
            raised.extend(self.carry_out(&mut alone, line, CreatureId::caster(self.caster))?);
        }
        let mut summoned = cast.parties[self.party].summoned.clone();
        summoned.append(&mut summonses(self.ruleset, &alone, &raised).0);
        Ok(cast.party(Party { casters: alone.casters, summoned }))
    }

    /// Carries out a decision, and gives the events that may set off other actions.
    fn carry_out(
        &self,
        fight: &mut FightState,
        decision: &Decision,
        who: CreatureId,
    ) -> Result<Vec<Raised>, Halt> {
        let raised = fight.carry_out(self.ruleset, decision, self.caster, who)?.raised;
        Ok(if self.action.trigger.is_none() { raised } else { Vec::new() })
    }

    /// A standing once the action is over, which can end outcomes.
    pub fn conclude(&mut self, census: &Census, cast: &mut Cast) -> Result<Census, Halt> {
        let known = self.concluded.iter().position(|(party, ..)| *party == census.party);
        let at = if let Some(at) = known {
            at
        } else {
            let mut alone = cast.stand_in(census.party, []).fight;
            alone.conclude(self.ruleset, self.action, self.caster)?;
            let party = Party { casters: alone.casters, ..cast.parties[census.party].clone() };
            self.concluded.push((census.party, cast.party(party), Vec::new()));
            self.concluded.len() - 1
        };
        let (_, party, successors) = &mut self.concluded[at];
        for guise in census.undead.guises() {
            if successors.get(guise.0).is_some_and(Option::is_some) {
                continue;
            }
            self.allowance.take(PER_GUISE + guise.0 as u64 / 8, 0)?;
            cast.check_room()?;
            let mut alone = cast.stand_in(census.party, [(guise, 1)]).fight;
            alone.conclude(self.ruleset, self.action, self.caster)?;
            // Damage to a caster summons every undead.
            let mut summoned = cast.guises[guise].summoned.clone();
            if self.action.trigger.is_none() {
                summoned.extend(&cast.parties[census.party].summoned);
            }
            successors.resize(successors.len().max(guise.0 + 1), None);
            successors[guise] = Some(cast.successor(guise, alone.undead.remove(0), summoned));
        }
        Ok(Census {
            party: *party,
            undead: census.undead.changed(|guise| successors[guise].unwrap_or(guise)),
        })
    }
}
