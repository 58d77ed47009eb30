//! Carries the ways that a fight can stand through its course.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::branching::Branching;
use super::cast::{Cast, Guise, Party, Summons};
use super::census::{Census, Headcount, PER_STANDING, Standings, Weighed};
use super::course::{self, Course, Step};
use super::sampled::Sampled;
use super::tally::{RoundTally, Tally};
use crate::base::fuel::OutOfFuel;
use crate::base::{Code, Diagnostic, Result, limits};
use crate::compile::Ruleset;
use crate::engine::Sway;
use crate::engine::odds::{Allowance, Chance, Halt, NoOdds};

/// A forecast, as far as it has come.
pub struct Forecaster<'a, B: Branching> {
    pub(super) ruleset: &'a Ruleset,
    pub(super) course: &'a Course,
    pub(super) branching: B,
    pub(super) cast: Cast<'a>,
    pub(super) allowance: Allowance,
    /// How much of a fight an event can turn on.
    pub(super) sway_of_events: Sway,
    pub(super) tally: Tally,
    /// The mean number of times that each action has been taken.
    pub(super) taken: Weighed<usize, B::Weight>,
    /// The entries of the encounter whose undead are each followed alone.
    loners: BTreeSet<usize>,
    standings: Standings<B::Weight>,
    done: usize,
}

/// Why a step was not finished.
pub enum Snag {
    /// It matters in what order the undead of this group stand, which a count does not say.
    Order(usize),
    Halt(Halt),
}

impl<E: Into<Halt>> From<E> for Snag {
    fn from(reason: E) -> Self {
        Self::Halt(reason.into())
    }
}

impl<'a, B: Branching> Forecaster<'a, B> {
    /// It may do so much `work`, in steps of about one multiplication.
    pub fn new(ruleset: &'a Ruleset, course: &'a Course, branching: B, work: u64) -> Result<Self> {
        course::check_followable(ruleset)?;
        // An event befalls one creature after another, and a fact then sees what it has done so far.
        let is_entangled = course::fact_in(ruleset, course::between_attempts(ruleset)).is_some();
        let entries = course.everyone.state.undead.iter().map(|creature| creature.origin.entry);
        let loners = entries.filter(|_| is_entangled).collect();
        let mut forecaster = Self {
            ruleset,
            course,
            branching,
            cast: Cast::new(ruleset, course, course.groups(&loners)),
            allowance: Allowance::new(work, limits::FIGHT_BYTES),
            sway_of_events: if is_entangled { Sway::Counts } else { Sway::Nothing },
            tally: Tally::default(),
            taken: Weighed::new(),
            loners,
            standings: Vec::new(),
            done: 0,
        };
        forecaster.begin();
        Ok(forecaster)
    }

    fn begin(&mut self) {
        let casters = self.course.everyone.state.casters.clone();
        let party = self.cast.party(Party { casters, summoned: Vec::new() });
        self.standings =
            vec![(Census { party, undead: Headcount::default() }, self.branching.begin())];
    }

    /// Takes one step, and gives the tally if that was the last.
    pub fn advance(&mut self) -> Result<Option<Tally>, NoOdds> {
        let standings = std::mem::take(&mut self.standings);
        match self.step(&self.course.steps[self.done], standings) {
            Ok(standings) => {
                self.standings = standings;
                self.done += 1;
            }
            Err(Snag::Order(group)) => self.begin_again(group),
            Err(Snag::Halt(Halt::Problems(problems))) => return Err(NoOdds::Failed(problems)),
            Err(Snag::Halt(_)) => return Err(NoOdds::TooLarge(Box::new(self.refusal()))),
        }
        Ok((self.done == self.course.steps.len()).then(|| std::mem::take(&mut self.tally)))
    }

    pub fn finish(&mut self) -> Result<Tally, NoOdds> {
        loop {
            if let Some(tally) = self.advance()? {
                return Ok(tally);
            }
        }
    }

    pub fn progress(&self) -> f64 {
        self.done as f64 / self.course.steps.len() as f64
    }

    /// The work that it has done.
    pub fn used(&self) -> u64 {
        self.allowance.work.used()
    }

    /// Starts afresh, to follow each undead of a group by itself.
    fn begin_again(&mut self, group: usize) {
        self.loners.insert(self.cast.first_of(group).origin.entry);
        self.cast = Cast::new(self.ruleset, self.course, self.course.groups(&self.loners));
        self.tally = Tally::default();
        self.taken = Weighed::new();
        self.done = 0;
        self.begin();
    }

    fn refusal(&self) -> Diagnostic {
        let round = self.tally.rounds.len() + 1;
        let message =
            format!("by round {round}, this fight can go too many ways to follow them all");
        Diagnostic::error(Code::TooMuchWork, message)
            .help("ask for fewer rounds or undead, or sample the odds")
    }

    fn step(
        &mut self,
        step: &Step,
        standings: Standings<B::Weight>,
    ) -> Result<Standings<B::Weight>, Snag> {
        let mut after = Vec::new();
        match step {
            Step::Look => {
                self.allowance.take(standings.len() as u64 * Self::price(&standings), 0)?;
                let round = RoundTally::of(self, &standings);
                self.tally.rounds.push(round);
                return Ok(standings);
            }
            Step::Arrive(undead) => return self.arrive(undead.clone(), standings),
            Step::Events(events) => self.events(events, standings, &mut after)?,
            Step::Act { options, is_tactic } => {
                let mut waiting = standings;
                for request in options {
                    waiting = self.attempt(request, *is_tactic, waiting, &mut after)?;
                }
                after.extend(waiting);
            }
        }
        self.react(after)
    }

    /// The work in handling each of some standings once.
    pub(super) fn price<K>(standings: &[(K, Chance<B::Weight>)]) -> u64 {
        PER_STANDING * standings.last().map_or(1, |(_, chance)| chance.cost().isqrt())
    }

    /// Checks that some standings fit in memory, beside those that they came from.
    pub(super) fn room_for(
        allowance: &Allowance,
        standings: &Standings<B::Weight>,
    ) -> Result<(), OutOfFuel> {
        let each = standings.last().map_or(0, |(census, _)| census.undead.bytes());
        allowance.room_for(2 * each * standings.len() as u64)
    }

    fn arrive(
        &mut self,
        undead: std::ops::Range<usize>,
        mut standings: Standings<B::Weight>,
    ) -> Result<Standings<B::Weight>, Snag> {
        let course = self.course;
        let everyone = &course.everyone.state.undead;
        let groups = self.cast.groups.clone().into_iter().enumerate();
        let groups: Vec<_> =
            groups.filter(|(_, members)| undead.contains(&members.start)).collect();
        let entry = |members: &std::ops::Range<usize>| everyone[members.start].origin.entry;
        for parts in groups.chunk_by(|a, b| entry(&a.1) == entry(&b.1)) {
            let first = parts[0].1.start;
            let mut guises = Vec::new();
            for (group, members) in parts {
                let creature = everyone[members.start].clone();
                guises.push(self.cast.guise(Guise::new(*group, creature, Vec::new())));
            }
            let with = |census: &mut Census, size: usize| {
                for (&guise, (_, members)) in guises.iter().zip(parts) {
                    census.undead.add(
                        guise,
                        (first + size).saturating_sub(members.start).min(members.len()),
                    );
                }
            };
            let Some(size) = everyone[first].origin.size else {
                for (census, _) in &mut standings {
                    with(census, everyone.len());
                }
                continue;
            };
            let mut after = Vec::new();
            for (census, chance) in standings {
                for (count, chance) in self.branching.sizes(size, &chance, &mut self.allowance)? {
                    let mut census = census.clone();
                    with(&mut census, count);
                    after.push((census, chance));
                }
                Self::room_for(&self.allowance, &after)?;
            }
            standings = after;
        }
        Ok(standings)
    }

    /// Parts some standings so that, within each part, all have the same casters and are alike in
    /// what the rules are swayed by.
    pub(super) fn batches(
        standings: Standings<B::Weight>,
        sway: Sway,
    ) -> Vec<Standings<B::Weight>> {
        let party = standings.first().map(|(census, _)| census.party);
        if sway == Sway::Counts {
            let mut joined = Weighed::new();
            for (census, chance) in standings {
                joined.add(census, chance);
            }
            return joined.0.into_iter().map(|standing| vec![standing]).collect();
        }
        if sway == Sway::Nothing
            && party.is_some()
            && standings.iter().all(|it| Some(it.0.party) == party)
        {
            return vec![standings];
        }
        let mut batches = IndexMap::<Census, Vec<_>, FxBuildHasher>::default();
        for (census, chance) in standings {
            let present = census.undead.guises().filter(|_| sway == Sway::Presence);
            let key =
                Census { party: census.party, undead: present.map(|guise| (guise, 1)).collect() };
            batches.entry(key).or_default().push((census, chance));
        }
        batches.into_values().collect()
    }

    /// Plays each action that has been set off, in the order declared.
    fn react(&mut self, mut standings: Standings<B::Weight>) -> Result<Standings<B::Weight>, Snag> {
        if self.ruleset.triggers().next().is_none() {
            return Ok(standings);
        }
        let mut all = BTreeSet::new();
        for (census, _) in &standings {
            all.extend(self.summonses(census));
        }
        if all.is_empty() {
            return Ok(standings);
        }
        for summons in all {
            let is_due = |(census, _): &(Census, _)| self.summonses(census).any(|it| it == summons);
            let (due, rest): (Vec<_>, Vec<_>) = standings.into_iter().partition(is_due);
            let mut after = Vec::new();
            let untouched = self.reaction(summons, due, &mut after)?;
            after.extend(rest.into_iter().chain(untouched));
            standings = after;
        }
        let mut calm = Vec::new();
        for batch in Self::batches(standings, Sway::Nothing) {
            self.rewrite(batch, &mut calm, |_, _| Ok(Vec::new()))?;
        }
        Ok(calm)
    }

    fn summonses(&self, census: &Census) -> impl Iterator<Item = Summons> {
        let of_undead = census.undead.guises().flat_map(|guise| &self.cast.guises[guise].summoned);
        self.cast.parties[census.party].summoned.iter().chain(of_undead).copied()
    }
}

impl Course {
    /// One batch of a sample.
    pub fn sample(&self, ruleset: &Ruleset, batch: Sampled) -> Result<Tally> {
        let tally = Forecaster::new(ruleset, self, batch, limits::GRID_WORK)?.finish();
        tally.map_err(|why| match why {
            NoOdds::Failed(problems) => problems,
            NoOdds::TooLarge(refusal) => {
                refusal.help("ask for fewer rounds, undead or trials").into()
            }
        })
    }
}
