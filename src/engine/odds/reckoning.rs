//! Exact odds as a job that is done a slice at a time, on fuel that the caller gives.

use std::sync::Arc;

use dashu_int::UBig;

use super::allowance::{Allowance, Halt, PER_NODE};
use super::exact::Pass;
use super::job::{Findings, OddsJob};
use super::refusal::refusal;
use super::weight::Weight;
use super::{Means, Method, Mixture, Odds, Precedent};
use crate::base::{Code, Diagnostic, Fuel, Problems, Result, limits};
use crate::compile::Ruleset;
use crate::engine::Request;
use crate::state::FightState;

/// The form of exact odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Within 1e-12 of the true fractions.
    Floats,
    Fractions,
}

/// Why there are no exact odds.
#[derive(Clone, Debug)]
#[allow(unnameable_types, reason = "only its conversion to `Problems` reaches outside the crate")]
pub enum NoOdds {
    /// Some attempt would fail, and so would a sample.
    Failed(Problems),
    /// They are too much work, but a sample would do.
    TooLarge(Box<Diagnostic>),
}

impl From<NoOdds> for Problems {
    fn from(reason: NoOdds) -> Self {
        match reason {
            NoOdds::Failed(problems) => problems,
            NoOdds::TooLarge(refusal) => Diagnostic { can_be_sampled: true, ..*refusal }.into(),
        }
    }
}

/// Exact odds that are being worked out. To give up on them, drop it.
pub struct Reckoning<'a> {
    pass: AnyPass<'a>,
    /// What it ended with, once it has failed.
    failure: Option<NoOdds>,
}

/// What a job found, and the work that it took after planning.
pub struct Solved(Findings, u64);

enum AnyPass<'a> {
    Floats(Pass<'a, f64>),
    Fractions(Pass<'a, UBig>),
}

impl<'a> Reckoning<'a> {
    /// Plans the attempt. The job may use what is left of `fuel`, up to the limit for any one job.
    pub fn new(
        ruleset: &'a Ruleset,
        fight: &'a FightState,
        request: &Request,
        precision: Precision,
        fuel: &Fuel,
    ) -> Result<Self> {
        let job = Arc::new(OddsJob::new(ruleset, fight, request)?);
        let mut allowance = Allowance::new(fuel.left().min(limits::ODDS_WORK), limits::ODDS_BYTES);
        let planning = job.plan.simplifier.fuel.used();
        // If this empties the tank, the pass will say so.
        allowance.work.burn(planning * PER_NODE).ok();
        let pass = match precision {
            Precision::Floats => AnyPass::Floats(Pass::new(&job, allowance)),
            Precision::Fractions => AnyPass::Fractions(Pass::new(&job, allowance)),
        };
        Ok(Self { pass, failure: None })
    }

    /// Does about `work` more steps, and gives the odds if that finishes them. A step is about one
    /// multiplication. It always gets somewhere, however little `work` is.
    pub fn advance(&mut self, work: u64) -> Result<Option<Odds>, NoOdds> {
        self.advance_after(None, work)
    }

    /// The same, but a job that is like its `precedent` ends at once, for the same fuel. Only a
    /// job's first slice may have one.
    pub fn advance_after(
        &mut self,
        precedent: Option<&mut Precedent<Solved>>,
        work: u64,
    ) -> Result<Option<Odds>, NoOdds> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let result = match &mut self.pass {
            AnyPass::Floats(pass) => advance(pass, precedent, work),
            AnyPass::Fractions(pass) => advance(pass, precedent, work),
        };
        result.inspect_err(|failure| self.failure = Some(failure.clone()))
    }

    /// Does all the work that is left.
    pub fn finish(&mut self) -> Result<Odds, NoOdds> {
        loop {
            if let Some(odds) = self.advance(u64::MAX)? {
                return Ok(odds);
            }
        }
    }

    /// How far it has come, from 0 to 1.
    pub fn progress(&self) -> f64 {
        match &self.pass {
            AnyPass::Floats(pass) => pass.progress(),
            AnyPass::Fractions(pass) => pass.progress(),
        }
    }

    /// The fuel that it has used.
    pub fn used(&self) -> u64 {
        match &self.pass {
            AnyPass::Floats(pass) => pass.explorer.roller.allowance.work.used(),
            AnyPass::Fractions(pass) => pass.explorer.roller.allowance.work.used(),
        }
    }
}

fn advance<W: Weight>(
    pass: &mut Pass<W>,
    precedent: Option<&mut Precedent<Solved>>,
    work: u64,
) -> Result<Option<Odds>, NoOdds> {
    let job = Arc::clone(&pass.explorer.roller.job);
    let allowance = pass.explorer.allowance();
    if let Some(Solved(findings, work)) = precedent.as_ref().and_then(|it| it.for_plan(&job.plan)) {
        allowance.work.burn(*work).ok();
        return Ok(Some(job.odds(Method::Exact, findings.clone())));
    }
    let before = allowance.work.used();
    allowance.pause_at = before.saturating_add(work);
    match pass.run() {
        Ok(findings) => {
            // What breaks an outcome is not in the plan, and may turn on the caster's level.
            let mut breakers = job.plan.ruleset().outcomes.iter().flat_map(|it| &it.broken_by);
            if let Some(precedent) = precedent.filter(|_| breakers.all(|it| it.when.is_none())) {
                let work = pass.explorer.allowance().work.used() - before;
                precedent.set(&job.plan, Solved(findings.clone(), work));
            }
            Ok(Some(job.odds(Method::Exact, findings)))
        }
        Err(Halt::Paused) => Ok(None),
        Err(Halt::Problems(problems)) => Err(NoOdds::Failed(problems)),
        Err(Halt::TooLarge(dice)) => Err(NoOdds::TooLarge(Box::new(refusal(&pass.explorer, dice)))),
    }
}

impl Ruleset {
    /// Exact odds on `fuel` that many jobs can share. It burns what they take, even if they fail.
    pub(crate) fn odds_within(
        &self,
        fight: &FightState,
        request: &Request,
        precision: Precision,
        fuel: &mut Fuel,
    ) -> Result<Odds, NoOdds> {
        if fight.has_random_sizes() {
            let mixture = Mixture::new(fight, Means::Exact(precision)).map_err(NoOdds::Failed)?;
            return mixture.finish(self, fight, request, fuel);
        }
        let mut reckoning = match Reckoning::new(self, fight, request, precision, fuel) {
            Ok(reckoning) => reckoning,
            Err(problems) => {
                if problems.0.iter().any(|problem| problem.code == Code::TooMuchWork) {
                    fuel.burn(limits::ATTEMPT_WORK * PER_NODE).ok();
                }
                return Err(NoOdds::Failed(problems));
            }
        };
        let odds = reckoning.finish();
        fuel.burn(reckoning.used()).ok();
        odds
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Encounter, NoFiles, Source};

    const RULES: &str = "outcome hit\noutcome tired { lasts 1 round }
        roll ours = d20 for each undead\nroll theirs = d20 for each undead\nbudget power = 3 once
        action turn {
          rule wins: when ours * power > theirs * power and power >= 1 then hit, spend 1 from power
          otherwise unaffected
          afterwards strain: when power < 1 then caster becomes tired
        }";

    fn job() -> (Ruleset, Encounter) {
        let rules = Ruleset::new(&Source::new("rules", RULES), &[], &NoFiles).unwrap();
        let fight = Source::new("fight", "caster.level = 1\nundead = [{ hd = 1, count = 5 }]");
        let encounter = Encounter::new(&rules, &fight, &NoFiles).unwrap();
        (rules, encounter)
    }

    #[test]
    fn small_slices_give_the_same_odds_for_the_same_fuel() {
        let (rules, encounter) = job();
        let request = Request::default();
        let mut fuel = Fuel::new(u64::MAX);
        let whole =
            rules.odds_within(&encounter.state, &request, Precision::Fractions, &mut fuel).unwrap();
        let mut sliced =
            Reckoning::new(&rules, &encounter.state, &request, Precision::Fractions, &fuel)
                .unwrap();
        let odds = loop {
            let (used, progress) = (sliced.used(), sliced.progress());
            let odds = sliced.advance(10_000).unwrap();
            // The first slice also adds up the dice, which cannot be done in parts.
            let most = if progress == 0.0 { 100_000 } else { 50_000 };
            assert!(sliced.used() - used < most && sliced.progress() >= progress);
            if let Some(odds) = odds {
                break odds;
            }
        };
        assert_eq!(format!("{odds:?}"), format!("{whole:?}"));
        assert!(fuel.used() > 500_000 && sliced.used().abs_diff(fuel.used()) < fuel.used() / 100);
        assert!((sliced.progress() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn jobs_that_share_fuel_are_refused_once_it_is_gone() {
        let (rules, encounter) = job();
        let odds = |fuel: &mut Fuel| {
            rules.odds_within(&encounter.state, &Request::default(), Precision::Floats, fuel)
        };
        let mut plenty = Fuel::new(u64::MAX);
        odds(&mut plenty).unwrap();
        let mut shared = Fuel::new(plenty.used() * 3 / 2);
        assert!(odds(&mut shared).is_ok());
        assert!(matches!(odds(&mut shared), Err(NoOdds::TooLarge(_))));
        assert!(shared.is_empty());
    }
}
