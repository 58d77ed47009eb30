//! A fight under way, and what each command does to it. The prompt and `example` blocks share it.

use crate::base::{Result, Span, normalise};
use crate::compile::Ruleset;
use crate::engine::{Attempt, Request, answers};
use crate::input::{Act, Encounter, reading};
use crate::state::{Aftermath, Event};
use crate::syntax::ast::DefinitionKind;

#[derive(Clone)]
pub struct Play {
    pub encounter: Encounter,
    pub seed: u64,
    /// The dice and choices given for the next action.
    pub pending: Request,
}

impl Play {
    /// The pending dice and choices, for the action and caster in `act`.
    pub fn request(&self, act: Act) -> Request {
        let pending = self.pending.clone();
        Request {
            action: act.action.or(pending.action),
            caster: act.caster.or(pending.caster),
            ..pending
        }
    }

    /// The fight as `attempt` leaves it.
    pub fn after(&self, attempt: &Attempt) -> Self {
        Self { encounter: attempt.after.clone(), seed: self.seed, pending: Request::default() }
    }

    /// Keeps a roll's or a choice's name and `values` for the next action, if some action takes
    /// them.
    pub fn give(&mut self, ruleset: &Ruleset, kind: DefinitionKind, values: Span) -> Result<()> {
        let read = |action| answers::read(ruleset, action, &values, kind).map(drop);
        if !ruleset.actions.iter().any(|action| read(action).is_ok()) {
            return read(ruleset.action(None)?);
        }
        let given = match kind {
            DefinitionKind::Roll => &mut self.pending.rolls,
            _ => &mut self.pending.choices,
        };
        let name = |line: &Span| reading::words(line).first().map(|name| normalise(name.text()));
        given.retain(|earlier| name(earlier) != name(&values));
        given.push(values);
        Ok(())
    }

    /// Lets all of `events` happen, or after an error none of them.
    pub fn apply(&mut self, ruleset: &Ruleset, events: &[Event]) -> Result<Vec<Aftermath>> {
        let mut state = self.encounter.state.clone();
        let aftermaths = events.iter().map(|event| state.apply(ruleset, event));
        let aftermaths = aftermaths.collect::<Result<_>>()?;
        self.encounter.state = state;
        Ok(aftermaths)
    }
}
