//! Looks for a small encounter in which a suspect really goes wrong.

use std::sync::Arc;

use indexmap::IndexMap;
use rand::Rng;
use rustc_hash::FxHashSet;

use super::prover::Prover;
use super::scene::{Scene, argument};
use super::stage::Stage;
use super::suspects::{Inspector, Suspect};
use super::trial::Answers;
use super::{Finding, conditions, place};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::Span;
use crate::compile::ruleset::Action;
use crate::compile::stats::Owner;
use crate::engine::answers::{Request, generator};
use crate::input::roster::Roster;
use crate::input::{Encounter, phrase};
use crate::syntax::ast::DefinitionKind;

/// The mixed encounters that are tried for one suspect, and the most undead in one.
const MIXES: usize = 40;
const CROWD: usize = 8;

struct Search<'s, 'a> {
    stage: &'s mut Stage<'a>,
    action: &'a Action,
    site: &'a Span,
}

type Look = fn(&mut Search, &Suspect) -> Option<(Scene, Answers)>;

pub fn check<'a>(stage: &mut Stage<'a>, prover: &mut Prover<'a>) -> Vec<Finding> {
    let (ruleset, mut inspector) = (stage.ruleset, Inspector::new(prover));
    let mut suspects = Vec::new();
    for action in &ruleset.actions {
        suspects.extend(inspector.suspects(stage, action).into_iter().map(|found| (action, found)));
    }
    let (mut findings, mut shown) = (Vec::new(), FxHashSet::default());
    // Each suspect gets a quick look before any gets a long one, in case the fuel runs out.
    let looks: [Look; 3] = [
        |search, suspect| search.fails(suspect.scene.clone()),
        |search, suspect| search.each_dial(suspect),
        |search, suspect| search.mixes(suspect),
    ];
    for look in looks {
        for (action, suspect) in &suspects {
            let site = &ruleset.exprs[suspect.formulas[0]].span;
            if shown.contains(&place(site)) || !stage.spend(1) {
                continue;
            }
            let mut search = Search { stage, action, site };
            let found = look(&mut search, suspect).and_then(|found| search.report(found));
            if let Some(problem) = found {
                shown.insert(place(site));
                findings.push(Finding::new(problem, suspect.formulas.clone()).in_action(action));
            }
        }
    }
    findings
}

impl Search<'_, '_> {
    fn fails(&mut self, scene: Scene) -> Option<(Scene, Answers)> {
        self.stage.spend(1).then_some(())?;
        self.stage.failure(self.action, &scene, self.site).map(|answers| (scene, answers))
    }

    /// Turns one dial at a time, taking the nearest values of them all first.
    fn each_dial(&mut self, suspect: &Suspect) -> Option<(Scene, Answers)> {
        let mut turns = Vec::new();
        for dial in self.stage.dials_of(&suspect.formulas) {
            let places = 0..self.stage.dials[dial].values.len();
            turns.extend(places.filter(|&at| at != suspect.scene.0[0][dial]).map(|at| (at, dial)));
        }
        turns.sort_unstable();
        turns.into_iter().find_map(|(at, dial)| {
            self.stage.spend(1).then(|| self.fails(suspect.scene.with(dial, at)))?
        })
    }

    /// Turns several dials at once, for one creature or a few, by a fixed seed.
    fn mixes(&mut self, suspect: &Suspect) -> Option<(Scene, Answers)> {
        let mut dials = self.stage.dials_of(&suspect.formulas);
        dials.extend(self.stage.dials_of(&conditions(self.action).collect::<Vec<_>>()));
        let mut rng = generator(0, 0);
        let mut below = |limit: usize| (rng.next_u64() % limit as u64) as usize;
        (0..MIXES).find_map(|round| {
            let mut scene = suspect.scene.clone();
            for index in 0..[1, 2, 1, 3, CROWD][round % 5] {
                let mut places = scene.0[0].clone();
                // The first crowd is all of the usual sort, and later ones are all alike.
                let varies = round != 4 && (index == 0 || round % 5 != 4);
                for &dial in dials.iter().filter(|_| varies) {
                    let own = index == 0 || self.stage.dials[dial].owner == Owner::Undead;
                    if own && below(dials.len()) < 3 {
                        places[dial] = below(self.stage.dials[dial].values.len());
                    }
                }
                scene.0.truncate(index);
                scene.0.push(places);
            }
            self.fails(scene)
        })
    }

    /// Drops creatures and turns dials back toward the usual, as long as it still fails.
    fn shrink(&mut self, mut best: (Scene, Answers)) -> (Scene, Answers) {
        for index in (0..best.0.0.len()).rev() {
            let mut fewer = best.0.clone();
            fewer.0.remove(index);
            if !fewer.0.is_empty() {
                best = self.fails(fewer).unwrap_or(best);
            }
        }
        for dial in 0..self.stage.dials.len() {
            let furthest = best.0.0.iter().map(|places| places[dial]).max().unwrap_or(0);
            best = (0..furthest).find_map(|at| self.fails(best.0.with(dial, at))).unwrap_or(best);
        }
        best
    }

    /// The warning, if the command that it gives does fail at the site.
    fn report(&mut self, found: (Scene, Answers)) -> Option<Diagnostic> {
        let (scene, answers) = self.shrink(found);
        let ruleset = self.stage.ruleset;
        let mut command = self.stage.command("run", self.action, &scene);
        let mut request = Request::default().action(self.action.name.as_str());
        let mut lists: IndexMap<_, Vec<String>> = IndexMap::new();
        for (variable, value) in answers {
            lists.entry(variable).or_default().push(value.to_string());
        }
        for (variable, values) in lists {
            let variable = &ruleset.variables[variable];
            let text = format!("{}={}", variable.name, values.join(","));
            let rolled = variable.kind == DefinitionKind::Roll;
            command +=
                &format!(" --{} {}", if rolled { "roll" } else { "choose" }, argument(&text));
            request = if rolled { request.roll(&text) } else { request.choose(&text) };
        }
        self.stage.spend(4 * ruleset.exprs.len() as u64);
        let problems = ruleset.run(&self.as_typed(&scene)?, &request, 0).err()?;
        let mut problem =
            problems.0.into_iter().find(|problem| problem.span() == Some(self.site))?;
        problem.severity = Severity::Warning;
        problem.message = format!("an attempt can fail: {}", problem.message);
        problem.labels.truncate(1);
        let advice = problem.help.take().unwrap_or_default();
        Some(problem.help(format!("{advice}\nto see it fail:\n{command}")))
    }

    /// The encounter that the command line would make of a scene's phrases.
    fn as_typed(&self, scene: &Scene) -> Option<Encounter> {
        let (ruleset, (caster, undead)) = (self.stage.ruleset, self.stage.phrases(scene));
        let read =
            |owner, text: &str| phrase::entries(ruleset, owner, &Span::typed("witness", text)).ok();
        let mut roster = Roster { casters: read(Owner::Caster, &caster)?, ..Roster::default() };
        for text in undead {
            roster.undead.extend(read(Owner::Undead, &text)?);
        }
        Encounter::of_roster(ruleset, Arc::new(roster)).ok()
    }
}
