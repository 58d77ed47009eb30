//! One command as it unfolds: its events, and the actions that those set off.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Play;
use crate::base::Result;
use crate::compile::{Action, Legacy, Owner, Ruleset};
use crate::engine::{Attempt, Cue, Request};
use crate::input::Act;
use crate::state::{Aftermath, Creature, Event, FightState, Raised};

/// A command under way. Whoever drives it plays each action that is [due](Self::due).
pub struct Unfolding {
    /// The fight as it stands so far.
    pub play: Play,
    pub happened: Vec<Happening>,
    act: Option<Act>,
    events: VecDeque<Event>,
    calls: VecDeque<Call>,
}

/// One thing that a command did.
#[derive(Clone, Debug)]
pub enum Happening {
    Event(Event, Aftermath),
    /// The action that a caster took.
    Action(Box<Attempt>),
    /// An action that happened by itself.
    Reaction(Box<Attempt>),
}

/// An action that events have set off. Each caster takes it in turn, but no undead is tried twice.
pub struct Call {
    pub action: usize,
    pub casters: VecDeque<usize>,
    pub untried: IndexSet<usize>,
    /// The side that the events befell.
    pub object: Owner,
}

impl Call {
    /// The actions that these events set off, in the order declared.
    pub fn all(ruleset: &Ruleset, state: &FightState, raised: &[Raised]) -> Vec<Self> {
        let mut calls = Vec::new();
        for (index, action) in ruleset.actions.iter().enumerate() {
            let Some(trigger) = &action.trigger else { continue };
            let mut casters = IndexSet::new();
            let mut untried = IndexSet::new();
            for Raised { who, by, .. } in raised.iter().filter(|event| event.sets_off(trigger)) {
                let doer = by.filter(|_| trigger.doer.is_some());
                let named =
                    |side| [Some(*who), doer].into_iter().flatten().find(|it| it.owner == side);
                match named(Owner::Caster) {
                    Some(caster) => casters.extend([caster.index]),
                    None => casters.extend(0..state.casters.len()),
                }
                match named(Owner::Undead) {
                    Some(undead) => untried.extend([undead.index]),
                    None => untried.extend(0..state.undead.len()),
                }
            }
            casters.sort_unstable();
            let casters = casters.into_iter().collect();
            calls.push(Self { action: index, casters, untried, object: trigger.object });
        }
        calls
    }

    /// Whether an action has something to do to the caster, and so happens with no target too.
    pub fn may_lack_targets(ruleset: &Ruleset, action: &Action, caster: &Creature) -> bool {
        let befell_a_caster = action.trigger.as_ref().is_some_and(|it| it.object == Owner::Caster);
        let is_there = caster.fate(ruleset).is_none() || action.legacy() == Legacy::All;
        action.rules.is_empty() || (befell_a_caster && is_there && !action.afterwards.is_empty())
    }
}

impl Unfolding {
    pub fn of_action(play: Play, act: Act) -> Self {
        Self { act: Some(act), ..Self::of_events(play, Vec::new()) }
    }

    pub fn of_events(play: Play, events: Vec<Event>) -> Self {
        Self {
            play,
            happened: Vec::new(),
            act: None,
            events: events.into(),
            calls: VecDeque::new(),
        }
    }

    /// Goes on until an action is to be played, and gives its request. With none, all is done.
    pub fn due(&mut self, ruleset: &Ruleset) -> Result<Option<Request>> {
        if let Some(act) = self.act.take() {
            return Ok(Some(self.play.request(act)));
        }
        loop {
            if let Some(request) = self.next_call(ruleset)? {
                return Ok(Some(request));
            }
            if self.events.is_empty() {
                return Ok(None);
            }
            self.next_events(ruleset)?;
        }
    }

    /// Takes in the action that was due.
    pub fn played(&mut self, ruleset: &Ruleset, attempt: Attempt) {
        self.play.encounter = attempt.after.clone();
        if let Some(call) = self.calls.front_mut() {
            let tried: IndexSet<usize> = attempt.order.iter().copied().collect();
            call.untried.retain(|undead| !tried.contains(undead));
            self.play.pending.used.clone_from(&attempt.used);
            self.happened.push(Happening::Reaction(Box::new(attempt.of_targets_alone())));
        } else {
            self.play.pending = Request::default();
            self.calls.extend(Call::all(ruleset, &self.play.encounter.state, &attempt.raised));
            self.happened.push(Happening::Action(Box::new(attempt)));
        }
    }

    /// Plays it all, with the dice that were given and otherwise with those of the seed.
    pub fn finish(mut self, ruleset: &Ruleset) -> Result<Self> {
        while let Some(request) = self.due(ruleset)? {
            let attempt = ruleset.run(&self.play.encounter, &request, self.play.seed)?;
            self.played(ruleset, attempt);
        }
        Ok(self)
    }

    /// Applies the events that happen together, which a round or a day is the last of.
    fn next_events(&mut self, ruleset: &Ruleset) -> Result<()> {
        let mut raised = Vec::new();
        while let Some(event) = self.events.pop_front() {
            let mut aftermath = self.play.encounter.state.apply(ruleset, &event)?;
            raised.append(&mut aftermath.raised);
            let is_time = matches!(event, Event::Round | Event::Day);
            self.happened.push(Happening::Event(event, aftermath));
            if is_time {
                break;
            }
        }
        self.calls.extend(Call::all(ruleset, &self.play.encounter.state, &raised));
        Ok(())
    }

    /// The next action that was set off and can happen. Its call stays first until it is played.
    fn next_call(&mut self, ruleset: &Ruleset) -> Result<Option<Request>> {
        while let Some(call) = self.calls.front_mut() {
            let Some(caster) = call.casters.pop_front() else {
                self.calls.pop_front();
                continue;
            };
            let aim = Some(Arc::new(call.untried.iter().map(|&undead| (undead, 0)).collect()));
            let cue = Some(Cue { action: call.action, caster, aim });
            let request = Request { cue, picks: None, ..self.play.pending.clone() };
            let targets = ruleset.targets_of(&self.play.encounter.state, &request)?;
            let caster = &self.play.encounter.state.casters[caster];
            let may_lack = Call::may_lack_targets(ruleset, &ruleset.actions[call.action], caster);
            if targets.is_some_and(|count| count > 0 || may_lack) {
                return Ok(Some(request));
            }
        }
        Ok(None)
    }
}
