//! Asks for shared real dice in the order that the rules declare them, whichever is needed first.
//!
//! Before a roll is asked for, the rest of the attempt is tried with every total, to see whether it
//! can come to a roll that is made `once` and is declared earlier. If it can, that one is asked for
//! now and kept. A creature's own roll waits until it is needed, since most creatures may not need it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tabletop::Tabletop;
use crate::base::Fuel;
use crate::compile::{Ruleset, Scope, VariableId};
use crate::engine::search::EveryTotal;
use crate::engine::{
    Decision, Evaluator, FaultKind, Need, NodeId, Plan, Search, SlotId, Slots, Stop, Term,
};
use crate::syntax::ast::{DefinitionKind, StatementKind};

/// The parts of formulas that may be tried before one question. Past that, it is asked as it comes.
const WORK: u64 = 2_000_000;

/// Looks ahead in one attempt.
pub struct Lookout {
    /// By variable, the place of the statement that first declared it.
    declared: Vec<usize>,
    /// The shared rolls that the attempt was not found to come to.
    unneeded: FxHashSet<SlotId>,
}

/// Where one way through the dice ends, for one creature or for the `afterwards` lines.
#[expect(clippy::large_enum_variant, reason = "most are decisions, and none is kept for long")]
enum Sighting {
    Roll(NodeId),
    Decided(Decision),
    Nothing,
}

impl Lookout {
    pub fn new(ruleset: &Ruleset) -> Self {
        let mut places = FxHashMap::default();
        for (place, statement) in ruleset.files.iter().flat_map(|it| &it.statements).enumerate() {
            if let StatementKind::Definition(definition) = &statement.kind {
                places.entry(definition.name.word).or_insert(place);
            }
        }
        let place = |name| places.get(name).copied().unwrap_or(usize::MAX);
        let declared = ruleset.variables.iter().map(|variable| place(&variable.name)).collect();
        Self { declared, unneeded: FxHashSet::default() }
    }

    /// The roll to ask for before `next`, which the target at `place` needs, if there is one.
    pub fn sooner(
        &mut self,
        plan: &Plan,
        place: usize,
        state: &Slots,
        tabletop: &Tabletop,
        next: VariableId,
    ) -> Option<Need> {
        let program = plan.program();
        let mut state = state.clone();
        for (&slot, &answer) in &tabletop.told {
            state[slot] = answer;
        }
        let is_open = |slot: SlotId, id: VariableId| {
            let is_given = tabletop.given.iter().any(|given| given.variable == id);
            let is_answered = state[slot].is_some() || tabletop.told.contains_key(&slot);
            let variable = &program.ruleset.variables[id];
            let is_shared_roll =
                variable.kind == DefinitionKind::Roll && variable.scope == Scope::Once;
            is_shared_roll && !is_given && !is_answered
        };
        let mut earlier: Vec<(SlotId, VariableId)> = SlotId::each(&program.slots)
            .filter_map(|(slot, holds)| Some((slot, holds.variable?)))
            .filter(|&(slot, id)| self.declared[id] < self.declared[next] && is_open(slot, id))
            .collect();
        earlier.retain(|(slot, _)| !self.unneeded.contains(slot));
        earlier.sort_by_key(|&(_, id)| self.declared[id]);

        let mut driver = EveryTotal(Fuel::new(WORK));
        for (slot, _) in earlier {
            let Some(node) = find(plan, &mut driver, &state, place, slot) else {
                self.unneeded.insert(slot);
                continue;
            };
            // Its dice may depend on an answer that is still to come.
            let mut now = state.clone();
            let mut evaluator = Evaluator::new(program, &mut now, &mut driver.0);
            if let Err(stop) = evaluator.eval(Term::Node(node))
                && let Ok(need) = evaluator.need(stop)
                && need.slot == slot
            {
                return Some(need);
            }
        }
        None
    }
}

/// The node that rolls into `sought`, if some way through the targets from `first` on comes to it.
/// The place after the last target is that of the `afterwards` lines.
fn find(
    plan: &Plan,
    driver: &mut EveryTotal,
    state: &Slots,
    first: usize,
    sought: SlotId,
) -> Option<NodeId> {
    let program = plan.program();
    let mut waiting = vec![(first, state.clone())];
    let mut seen = FxHashSet::default();
    while let Some((place, state)) = waiting.pop() {
        let step = |evaluator: &mut Evaluator| {
            let sighting = match plan.order.get(place) {
                Some(_) => plan.decide(evaluator, place).map(Sighting::Decided),
                None => plan.conclude(evaluator).map(|_| Sighting::Nothing),
            };
            match sighting {
                Err(Stop::Roll(node, _)) if program.nodes[node].kind.slot() == Some(sought) => {
                    Ok(Sighting::Roll(node))
                }
                Err(Stop::Fault(fault)) if !matches!(fault.kind, FaultKind::TooMuchWork) => {
                    Ok(Sighting::Nothing)
                }
                other => other,
            }
        };
        let mut search = Search::new(state, ());
        while let Some((sighting, ())) = search.next(driver, program, step).ok()? {
            match sighting {
                Sighting::Roll(node) => return Some(node),
                Sighting::Decided(decision) => {
                    driver.0.burn(search.state.len() as u64).ok()?;
                    decision.commit(program, &mut search.state);
                    if seen.insert((place, search.state.clone())) {
                        waiting.push((place + 1, search.state.clone()));
                    }
                }
                Sighting::Nothing => {}
            }
        }
    }
    None
}
