//! Looks for a small encounter in which an unguarded hazard really goes wrong.

use std::sync::Arc;

use indexmap::IndexMap;
use rand::Rng;
use rustc_hash::FxHashSet;

use super::playout::{self, AnswersGiven};
use super::sample::Sample;
use super::space::EncounterSpace;
use super::unguarded::{self, Unguarded};
use super::{DiceWarning, conditions, span_key};
use crate::base::{Diagnostic, Preset, Problems, Reproduction, Severity, Shows, Span};
use crate::compile::{ExprId, Owner, Ruleset};
use crate::engine::Request;
use crate::engine::answers::generator;
use crate::input::{Encounter, Roster, phrase};
use crate::syntax::ast::DefinitionKind;

/// The mixed encounters that are tried for one hazard, and the most undead in one.
const MIXES: usize = 40;
const CROWD: usize = 8;

/// The search for a failure at one place.
struct FailureSearch<'s, 'a> {
    space: &'s mut EncounterSpace<'a>,
    hazard: &'s Unguarded<'a>,
    site: &'a Span,
}

/// An encounter, and the answers with which it fails.
struct Failing<'a> {
    sample: Sample<'a>,
    answers: AnswersGiven,
}

pub fn check<'a>(space: &mut EncounterSpace<'a>, live: &[ExprId]) -> Vec<DiceWarning> {
    let hazards = unguarded::find(space, live);
    let mut findings = Vec::new();
    let mut shown = FxHashSet::default();
    // Each hazard gets a quick look before any gets a long one, in case the fuel runs out.
    let looks: [fn(&mut FailureSearch<'_, 'a>) -> Option<Failing<'a>>; 3] = [
        |search| search.fails(search.hazard.start.clone()),
        |search| search.one_at_a_time(),
        |search| search.mixes(),
    ];
    for look in looks {
        for hazard in &hazards {
            let site = &space.ruleset.exprs[hazard.formulas[0]].span;
            if shown.contains(&span_key(site)) || space.fuel.is_empty() {
                continue;
            }
            let mut search = FailureSearch { space, hazard, site };
            if let Some(problem) = look(&mut search).and_then(|failing| search.report(failing)) {
                shown.insert(span_key(site));
                let finding = DiceWarning::new(problem, hazard.formulas.clone());
                findings.push(finding.in_action(hazard.start.action));
            }
        }
    }
    findings
}

impl<'a> FailureSearch<'_, 'a> {
    fn fails(&mut self, sample: Sample<'a>) -> Option<Failing<'a>> {
        let answers =
            self.space.try_out(&sample, |it| playout::failure(it, sample.action, self.site))??;
        Some(Failing { sample, answers })
    }

    /// Varies one attribute at a time, taking the nearest values of them all first.
    fn one_at_a_time(&mut self) -> Option<Failing<'a>> {
        let start = &self.hazard.start;
        let mut changes = Vec::new();
        for attribute in self.space.read_by(&self.hazard.formulas)? {
            changes.extend((0..self.space.attributes[attribute].len()).map(|at| (at, attribute)));
        }
        changes.retain(|&(value, attribute)| value != start.undead[0][attribute]);
        changes.sort_unstable();
        changes.into_iter().find_map(|(value, attribute)| self.fails_with(start, attribute, value))
    }

    /// Tries another value of one attribute, unless that is proved to clear the hazard.
    fn fails_with(
        &mut self,
        sample: &Sample<'a>,
        attribute: usize,
        value: usize,
    ) -> Option<Failing<'a>> {
        let mut claims = self.space.pin(attribute, value);
        claims.push(self.hazard.claim);
        if self.space.prover.never(&claims) {
            None
        } else {
            self.fails(sample.with(attribute, value))
        }
    }

    /// Varies several attributes at once, for one creature or a few, by a fixed seed.
    fn mixes(&mut self) -> Option<Failing<'a>> {
        let start = &self.hazard.start;
        let mut read = Vec::from_iter(self.space.read_by(&self.hazard.formulas)?);
        read.extend(self.space.read_by(&conditions(start.action))?);
        let mut random = generator(0, 0);
        let mut below = |limit: usize| (random.next_u64() % limit as u64) as usize;
        (0..MIXES).find_map(|round| {
            let size = [1, 2, 1, 3, CROWD][round % 5];
            let mut undead: Vec<Vec<usize>> = Vec::new();
            for index in 0..size {
                let mut chosen = undead.first().unwrap_or(&start.undead[0]).clone();
                // The first crowd is all of the usual sort, and later ones are all alike.
                let varies = size < CROWD || (index == 0 && round > 4);
                for &attribute in read.iter().filter(|_| varies) {
                    let owner = self.space.attributes.keys()[attribute].owner();
                    if (index == 0 || owner == Owner::Undead) && below(read.len()) < 3 {
                        chosen[attribute] = below(self.space.attributes[attribute].len());
                    }
                }
                undead.push(chosen);
            }
            self.fails(Sample { undead, ..*start })
        })
    }

    /// Drops creatures and moves values back toward the usual, as long as it still fails.
    fn shrink(&mut self, mut best: Failing<'a>) -> Failing<'a> {
        for index in (0..best.sample.undead.len()).rev() {
            let mut fewer = best.sample.clone();
            fewer.undead.remove(index);
            if !fewer.undead.is_empty() {
                best = self.fails(fewer).unwrap_or(best);
            }
        }
        for attribute in 0..self.space.attributes.len() {
            let furthest =
                best.sample.undead.iter().map(|chosen| chosen[attribute]).max().unwrap_or(0);
            let nearer = (0..furthest).find_map(|at| self.fails_with(&best.sample, attribute, at));
            best = nearer.unwrap_or(best);
        }
        best
    }

    /// The warning, if the reproduction that it gives does fail at the site.
    fn report(&mut self, failing: Failing<'a>) -> Option<Diagnostic> {
        let Failing { sample, answers } = self.shrink(failing);
        let ruleset = self.space.ruleset;
        let mut reproduction = self.space.reproduction(Shows::Failure, &sample);
        let mut lists: IndexMap<_, Vec<String>> = IndexMap::new();
        for (variable, value) in answers {
            lists.entry(variable).or_default().push(value.to_string());
        }
        for (variable, values) in lists {
            let variable = &ruleset.variables[variable];
            let is_roll = variable.kind == DefinitionKind::Roll;
            let preset = if is_roll { Preset::Roll } else { Preset::Choice };
            reproduction.presets.push(preset(format!("{}={}", variable.name, values.join(","))));
        }
        self.space.fuel.burn(4 * ruleset.exprs.len() as u64).ok();
        let problems = replay(ruleset, &reproduction).err()?.0;
        let mut problem = problems.into_iter().find(|problem| problem.span() == Some(self.site))?;
        problem.severity = Severity::Warning;
        problem.message = format!("an attempt can fail: {}", problem.message);
        problem.labels.truncate(1);
        problem.reproduction = Some(Box::new(reproduction));
        Some(problem)
    }
}

/// Plays a reproduction from its words, as a user would.
fn replay(ruleset: &Ruleset, reproduction: &Reproduction) -> Result<(), Problems> {
    let read = |owner, text: &str| phrase::entries(ruleset, owner, &Span::typed("witness", text));
    let mut roster =
        Roster { casters: read(Owner::Caster, &reproduction.caster)?, ..Roster::default() };
    for text in &reproduction.undead {
        roster.undead.extend(read(Owner::Undead, text)?);
    }
    let mut request = Request::default();
    if let Some(action) = &reproduction.action {
        request = request.action(action);
    }
    for preset in &reproduction.presets {
        request = match preset {
            Preset::Roll(text) => request.roll(text),
            Preset::Choice(text) => request.choose(text),
        };
    }
    ruleset.run(&Encounter::of_roster(ruleset, Arc::new(roster))?, &request, 0).map(drop)
}
