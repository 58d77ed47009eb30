//! Who does what to whom, once the names in a request are looked up.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Plan, Request};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::compile::{Action, Legacy, Ruleset};
use crate::input::command::who;
use crate::input::reading::{self, is_any, is_comma};
use crate::state::{Creature, FightState};

/// An action, and the caster who takes it.
#[derive(Clone)]
pub struct Intent<'a> {
    pub action: &'a Action,
    pub caster: usize,
    pub aim: Option<Aim>,
}

/// The only undead that can be targets, each with its turn. Those named together share one.
pub type Aim = Arc<FxHashMap<usize, usize>>;

/// An [`Intent`] by its indices, which a request can carry.
#[derive(Clone, Debug)]
pub struct Cue {
    pub action: usize,
    pub caster: usize,
    pub aim: Option<Aim>,
}

impl<'a> Intent<'a> {
    /// With no targets named.
    pub fn new(action: &'a Action, caster: usize) -> Self {
        Self { action, caster, aim: None }
    }

    pub fn of(ruleset: &'a Ruleset, fight: &FightState, request: &Request) -> Result<Self> {
        Ok(Self::named(ruleset, fight, request)?.lingering(ruleset, fight))
    }

    /// As the request has it, however the caster may stand when it comes to be carried out.
    pub fn named(ruleset: &'a Ruleset, fight: &FightState, request: &Request) -> Result<Self> {
        if let Some(Cue { action, caster, aim }) = request.cue.clone() {
            return Ok(Self { action: &ruleset.actions[action], caster, aim });
        }
        let action = ruleset.action(request.action.as_ref())?;
        let caster = fight.caster(request.caster.as_ref())?;
        let aim = request.picks.as_ref().map(|names| aim(ruleset, fight, action, names));
        Ok(Self { action, caster, aim: aim.transpose()? })
    }

    /// It, aimed no further than its [`Legacy`] if the caster is out of the fight.
    fn lingering(self, ruleset: &Ruleset, fight: &FightState) -> Self {
        if fight.casters[self.caster].fate(ruleset).is_none()
            || self.action.legacy() != Legacy::Bound
        {
            return self;
        }
        let turn = |(index, creature): (usize, &Creature)| {
            creature.conditions.iter().find(|it| fight.causer(it) == Some(self.caster))?;
            Some((index, self.aim.as_ref().map_or(Some(0), |aim| aim.get(&index).copied())?))
        };
        let aim = fight.undead.iter().enumerate().filter_map(turn).collect();
        Self { aim: Some(Arc::new(aim)), ..self }
    }
}

fn aim(ruleset: &Ruleset, fight: &FightState, action: &Action, names: &Span) -> Result<Aim> {
    if action.pick.is_none() {
        let message = format!("`{}` does not let the caster pick its targets", action.name);
        let help = "leave the names out, or give the action a line such as `pick up to 3` or \
            `pick any` in a house rule";
        return Err(Diagnostic::new(Code::BadCommand, message, help).at(names, "here").into());
    }
    let words = reading::words(names);
    let groups = words.split(|word| is_comma(word) || is_any(word, &["and"]));
    let rank = |it: &Creature| who::still_up(ruleset, it);
    let mut turns = FxHashMap::default();
    for (turn, words) in groups.filter(|words| !words.is_empty()).enumerate() {
        let (named, rest) = who::likeliest(fight, words, &rank)?;
        let undead: Option<Vec<usize>> = named.iter().map(|who| who.as_undead()).collect();
        let Some(undead) = undead.filter(|_| rest.is_empty()) else {
            let place = words[0].to(&words[words.len() - 1]);
            let help = "write `Ghoul 2, wights` or the like";
            let problem = Diagnostic::new(Code::UnknownCreature, "this does not name undead", help);
            return Err(problem.at(&place, "here").into());
        };
        for undead in undead {
            turns.entry(undead).or_insert(turn);
        }
    }
    Ok(Arc::new(turns))
}

impl Ruleset {
    /// How many undead an action may try, or none if it would be refused.
    pub(crate) fn targets_of(
        &self,
        fight: &FightState,
        request: &Request,
    ) -> Result<Option<usize>> {
        let intent = Intent::of(self, fight, request)?;
        match Plan::new(self, fight, &intent, Some(Vec::new())) {
            Ok(plan) => Ok(Some(plan.order.len())),
            Err(problems) if problems.0.iter().all(|it| it.code == Code::Refused) => Ok(None),
            Err(problems) => Err(problems),
        }
    }
}
