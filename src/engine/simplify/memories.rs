//! Reads what a creature's lasting outcomes remember, and how long they have left.

use super::{Frame, Simplifier};
use crate::base::Value;
use crate::compile::{ExprId, ExprKind, IN_AN_ATTEMPT, OutcomeId, Owner, Reads, Ruleset};
use crate::engine::{NodeKind, Term};
use crate::state::{Condition, FightState};
use crate::syntax::ast::Duration;

impl Simplifier<'_> {
    /// The memory at an index, or with no index the rounds left.
    pub(super) fn memory(
        &mut self,
        id: ExprId,
        outcome: OutcomeId,
        memory: Option<usize>,
        frame: Frame,
    ) -> Term {
        let condition = self.creature(Owner::Undead, frame).and_then(|it| it.condition(outcome));
        match condition.and_then(|condition| self.remembered(condition, memory, frame)) {
            Some(known) => Term::Value(known),
            None => self.leaf(id, NodeKind::Missing(frame.undead)),
        }
    }

    fn remembered(&self, held: &Condition, memory: Option<usize>, frame: Frame) -> Option<Value> {
        let outcome = &self.ruleset().outcomes[held.outcome];
        let recall = |expr, causer| recall(self.ruleset(), self.fight, expr, causer, frame.undead);
        if let Some(at) = memory {
            let named_causer = held.by.as_ref().and_then(|_| self.fight.causer(held));
            return held.memories[at]
                .or_else(|| recall(outcome.memories[at].formula, named_causer));
        }
        match (held.time_left, outcome.lasts) {
            (Some(rounds), _) => Some(Value::whole(rounds)),
            (None, Some(Duration::Timed(rounds))) => recall(rounds, self.fight.causer(held)),
            (None, _) => Some(Value::None),
        }
    }
}

/// A lasting outcome's duration or memory that an encounter leaves out, where that is no guess:
/// its formula needs no dice and no other outcome, and any caster that it reads is known.
pub fn recall(
    ruleset: &Ruleset,
    fight: &FightState,
    formula: ExprId,
    causer: Option<usize>,
    undead: Option<usize>,
) -> Option<Value> {
    let reads = ruleset.exprs[formula].reads;
    let is_memory = |&part: &ExprId| matches!(ruleset.exprs[part].kind, ExprKind::Memory(..));
    let needs_an_attempt = reads.has(IN_AN_ATTEMPT);
    let needs_a_memory = reads != Reads::NOTHING && ruleset.parts([formula]).iter().any(is_memory);
    let needs_its_causer = causer.is_none() && reads.has(Reads::ENCOUNTER);
    if needs_an_attempt || needs_a_memory || needs_its_causer {
        return None;
    }
    Simplifier::new(ruleset, fight, causer.unwrap_or(0), None).value(formula, undead).ok()
}
