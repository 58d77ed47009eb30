//! An action, planned once for all the standings that it cannot tell apart.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::branching::Branching;
use super::cast::{GuiseId, StandIn, Summons};
use super::census::{Headcount, Standings, Weighed};
use super::course::fact_in;
use super::events::{ByGuise, PER_GUISE, most_of_each};
use super::forecaster::{Forecaster, Snag};
use super::turn::{Turn, waiting};
use crate::base::Code;
use crate::engine::odds::{OddsJob, PER_NODE};
use crate::engine::{Cue, Request, Sway};
use crate::play::Call;

/// The work in planning an action, besides that on its formulas.
const PER_PLAN: u64 = 20_000;

/// An action that may be taken in some standings.
struct Occasion<'r> {
    request: &'r Request,
    cue: &'r Cue,
    /// Whether it is passed over for lack of a target.
    is_tactic: bool,
    /// Whether only the undead that it has summoned can be its targets.
    is_reaction: bool,
}

impl<B: Branching> Forecaster<'_, B> {
    /// Adds to `after` what comes of an action, and gives back the standings in which it is not taken.
    pub(super) fn attempt(
        &mut self,
        request: &Request,
        is_tactic: bool,
        standings: Standings<B::Weight>,
        after: &mut Standings<B::Weight>,
    ) -> Result<Standings<B::Weight>, Snag> {
        let cue = request.cue.as_ref().expect("a course has looked up its names");
        let occasion = Occasion { request, cue, is_tactic, is_reaction: false };
        self.in_batches(&occasion, Sway::Nothing, standings, after)
    }

    /// As [`Self::attempt`], for an action that has been set off.
    pub(super) fn reaction(
        &mut self,
        (action, caster): Summons,
        standings: Standings<B::Weight>,
        after: &mut Standings<B::Weight>,
    ) -> Result<Standings<B::Weight>, Snag> {
        let cue = Cue { action, caster, aim: None };
        let request = Request::default();
        let occasion =
            Occasion { request: &request, cue: &cue, is_tactic: false, is_reaction: true };
        self.in_batches(&occasion, Sway::Nothing, standings, after)
    }

    fn in_batches(
        &mut self,
        occasion: &Occasion,
        sway: Sway,
        standings: Standings<B::Weight>,
        after: &mut Standings<B::Weight>,
    ) -> Result<Standings<B::Weight>, Snag> {
        let mut untaken = Vec::new();
        for batch in Self::batches(standings, sway) {
            untaken.extend(self.for_batch(occasion, sway, batch, after)?);
        }
        Ok(untaken)
    }

    /// Plans for standings that are alike as far as `sway`, and parts them if the plan turns on more.
    fn for_batch(
        &mut self,
        occasion: &Occasion,
        sway: Sway,
        batch: Standings<B::Weight>,
        after: &mut Standings<B::Weight>,
    ) -> Result<Standings<B::Weight>, Snag> {
        let ruleset = self.ruleset;
        let action = &ruleset.actions[occasion.cue.action];
        let sway = if batch.len() == 1 { Sway::Counts } else { sway };
        if action.pick.is_some() && sway < Sway::Counts {
            return self.in_batches(occasion, Sway::Counts, batch, after);
        }
        self.cast.check_room()?;
        let stand_in = self.cast.stand_in(batch[0].0.party, most_of_each(&batch));
        self.allowance.take(PER_PLAN + PER_GUISE / 4 * stand_in.guises.len() as u64, 0)?;
        let request =
            Request { cue: Some(self.aimed(occasion, &stand_in)), ..occasion.request.clone() };
        let job = match OddsJob::for_a_fight(ruleset, &stand_in.fight, &request) {
            Ok(job) if job.plan.simplifier.sway > sway => {
                return self.in_batches(occasion, job.plan.simplifier.sway, batch, after);
            }
            Ok(job) => job,
            Err(_) if sway < Sway::Counts && fact_in(ruleset, action.formulas()).is_some() => {
                return self.in_batches(occasion, Sway::Counts, batch, after);
            }
            Err(problems) if problems.0.iter().all(|it| it.code == Code::Refused) => {
                let reasons = problems.0.into_iter().filter(|_| !occasion.is_reaction);
                self.tally.refusals.extend(reasons.map(|it| it.message));
                return Ok(batch);
            }
            Err(problems) => return Err(problems.into()),
        };
        self.allowance.take(job.plan.simplifier.fuel.used() * PER_NODE, 0)?;
        self.tally.assumed.extend(job.assumed.iter().cloned());

        let allowance = self.allowance.rest();
        let mut turn = Turn::new(job, &stand_in, batch[0].0.party, &mut self.cast, allowance);
        let untaken = self.through(&mut turn, occasion, &stand_in, batch, after);
        self.allowance.take(turn.allowance.work.used(), 0)?;
        untaken
    }

    /// The cue with its aim at the undead of a stand-in.
    fn aimed(&self, occasion: &Occasion, stand_in: &StandIn) -> Cue {
        let &Cue { action, caster, ref aim } = occasion.cue;
        let turn = |(at, &guise): (usize, &GuiseId)| {
            let guise = &self.cast.guises[guise];
            let named = aim.as_ref().and_then(|aim| aim.get(&self.cast.groups[guise.group].start));
            Some((at, named.copied().or(guise.summoned.contains(&(action, caster)).then_some(0))?))
        };
        let turns: FxHashMap<usize, usize> =
            stand_in.guises.iter().enumerate().filter_map(turn).collect();
        Cue {
            action,
            caster,
            aim: (aim.is_some() || occasion.is_reaction).then(|| Arc::new(turns)),
        }
    }

    fn through(
        &mut self,
        turn: &mut Turn,
        occasion: &Occasion,
        stand_in: &StandIn,
        batch: Standings<B::Weight>,
        after: &mut Standings<B::Weight>,
    ) -> Result<Standings<B::Weight>, Snag> {
        turn.allowance.take(batch.len() as u64 * Self::price(&batch), 0)?;
        let lots = stand_in.guises.iter().map(|&guise| (guise, turn.lot_of(guise)));
        let lots = ByGuise::new(&lots.collect::<Vec<_>>());
        let action = &self.ruleset.actions[occasion.cue.action];
        let needs_a_target = if occasion.is_reaction {
            let caster = &stand_in.fight.casters[occasion.cue.caster];
            !Call::may_lack_targets(self.ruleset, action, caster)
        } else {
            occasion.is_tactic && !action.rules.is_empty()
        };
        let mut untaken = Vec::new();
        let mut lined_up = Weighed::new();
        for (census, chance) in batch {
            let mut undead = Headcount::default();
            for (guise, count) in census.undead.iter() {
                let (lot, most) = *lots.of(guise);
                undead.add(waiting(lot), count.min(most));
                undead.add(guise, count.saturating_sub(most));
            }
            let has_a_target = census.undead.guises().any(|guise| lots.of(guise).1 > 0);
            if has_a_target || !needs_a_target {
                lined_up.add(undead, chance);
            } else {
                untaken.push((census, chance));
            }
        }
        for (undead, chance) in &lined_up.0 {
            if let Some(group) = turn.out_of_order(undead, &self.cast) {
                return Err(Snag::Order(group));
            }
            if !occasion.is_reaction {
                self.taken.add(occasion.cue.action, chance.clone());
            }
        }
        let ended = self.branching.attempt(turn, &mut self.cast, lined_up.into_list())?;
        turn.allowance.take(ended.len() as u64 * Self::price(&ended), 0)?;
        for (census, chance) in ended {
            after.push((turn.conclude(&census, &mut self.cast)?, chance));
        }
        Self::room_for(&self.allowance, after)?;
        Ok(untaken)
    }
}
