//! A fight under way, and what each command does to it. The prompt and `example` blocks share it.

mod unfolding;

pub use unfolding::{Call, Happening, Unfolding};

use crate::base::{Result, Span, normalise};
use crate::compile::Ruleset;
use crate::engine::{Request, answers};
use crate::input::{Act, Encounter, reading};
use crate::syntax::ast::DefinitionKind;

/// A fight between two commands.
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
            picks: act.picks.or(pending.picks),
            ..pending
        }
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
        self.pending.used.retain(|(used, _)| Some(used.to_string()) != name(&values));
        given.push(values);
        Ok(())
    }
}
