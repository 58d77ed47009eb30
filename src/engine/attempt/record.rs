//! Keeps the record of a played attempt: the fight as it changes, and how each creature fared.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::tabletop::Tabletop;
use super::{Attempt, HORDE, Resolution};
use crate::base::{Number, Result, Value, Word, list};
use crate::compile::{ExprId, OutcomeId, Reads, Ruleset, UNAFFECTED};
use crate::engine::working::Working;
use crate::engine::{Account, Assumption, Decision, Plan, Program, SlotId, Slots, answers};
use crate::input::Encounter;
use crate::state::{Borne, CreatureId, FightState};
use crate::syntax::ast::DefinitionKind;

/// The most creatures in a horde that get their working.
const WORKINGS: usize = 40;

/// What has happened so far in an attempt.
#[derive(Clone)]
pub struct Record<'a> {
    ruleset: &'a Ruleset,
    before: &'a FightState,
    after: Encounter,
    seed: u64,
    /// The defaults that the plan rests on.
    assumed: Vec<Assumption>,
    working: Working,
    /// Each creature that is done with, by its index in the encounter.
    resolutions: Vec<(usize, Resolution)>,
    /// The first creature of each name to fare in each way.
    firsts: FxHashMap<(&'a str, Fared), usize>,
}

/// How a creature fared and why, as far as its working would show.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Fared {
    Decided {
        kind: usize,
        rule: usize,
        outcome: OutcomeId,
    },
    /// It failed this part of `targets`.
    PassedOver(ExprId),
    Gone(OutcomeId),
}

impl<'a> Record<'a> {
    pub fn new(plan: &Plan<'a>, encounter: &'a Encounter, seed: u64) -> Self {
        Self {
            ruleset: plan.ruleset(),
            before: &encounter.state,
            after: encounter.clone(),
            seed,
            assumed: plan.assumed(),
            working: Working::new(),
            resolutions: Vec::new(),
            firsts: FxHashMap::default(),
        }
    }

    /// How many targets have been decided.
    pub fn decided(&self) -> usize {
        self.resolutions.len()
    }

    /// Records the decision on the next target, which took these `answers`.
    pub fn target(
        &mut self,
        plan: &mut Plan,
        state: &mut Slots,
        decision: &Decision,
        answers: &[(SlotId, Value)],
    ) -> Result<()> {
        let outcomes = &self.ruleset.outcomes;
        let (index, kind) = plan.order[self.decided()];
        let who = CreatureId::undead(index);
        let aftermath =
            self.after.state.carry_out(self.ruleset, decision, plan.simplifier.caster, who)?;
        let fared = Fared::Decided { kind, rule: decision.rule, outcome: decision.outcome };
        let mut resolution = Resolution {
            outcome: outcomes[decision.outcome].name,
            rule: Some(plan.action.rules[decision.rule].name),
            answers: plan.program().named(answers).collect(),
            damage: decision.damage,
            ..self.unaffected(index, fared)
        };
        if self.before.undead.len() <= HORDE {
            resolution.left = budgets_left(plan.program(), decision);
        }
        if self.is_shown(index, &resolution) {
            let mut tracer = self.working.of(&mut plan.simplifier, state, Some(index));
            resolution.place = tracer.place(plan.action);
            resolution.working = tracer.decision(plan.action, decision);
            for ended in aftermath.ended {
                resolution.working.push(format!("no longer {}", outcomes[ended.outcome].name));
            }
        }
        self.resolutions.push((index, resolution));
        Ok(())
    }

    /// Records why a creature was no target.
    fn pass_over(&mut self, plan: &mut Plan, state: &mut Slots, index: usize) {
        let targets = plan.action.targets;
        let fate = self.before.undead[index].fate(self.ruleset);
        let fared = if let Some(fate) = fate {
            Fared::Gone(fate)
        } else {
            let mut tracer = self.working.of(&mut plan.simplifier, state, Some(index));
            Fared::PassedOver(tracer.failing_part(targets))
        };
        let already = fate.map(|fate| self.ruleset.outcomes[fate].name);
        let mut resolution = Resolution { already, ..self.unaffected(index, fared) };
        if self.is_shown(index, &resolution) {
            resolution.working.push(match already {
                Some(fate) => format!("already {fate}"),
                None => self.working.of(&mut plan.simplifier, state, Some(index)).reason(targets),
            });
        }
        self.resolutions.push((index, resolution));
    }

    /// The resolution of a creature to which nothing has happened yet.
    fn unaffected(&mut self, index: usize, fared: Fared) -> Resolution {
        let creature = &self.before.undead[index];
        Resolution {
            label: creature.label(),
            outcome: self.ruleset.outcomes[UNAFFECTED].name,
            already: None,
            rule: None,
            answers: Vec::new(),
            damage: Number::ZERO,
            working: Vec::new(),
            place: Vec::new(),
            left: Vec::new(),
            like: *self.firsts.entry((&creature.name, fared)).or_insert(index),
        }
    }

    /// Whether a creature gets its working.
    fn is_shown(&self, index: usize, resolution: &Resolution) -> bool {
        let stands_for_others = resolution.like == index && self.firsts.len() <= WORKINGS;
        self.before.undead.len() <= HORDE || stands_for_others
    }

    /// Closes the record, once every target is decided, with the `afterwards` lines that match.
    pub fn finish(
        mut self,
        plan: &mut Plan,
        state: &mut Slots,
        lines: &[Decision],
        tabletop: &Tabletop,
    ) -> Result<Attempt> {
        let order: Vec<usize> = self.resolutions.iter().map(|(index, _)| *index).collect();
        let targets: IndexSet<usize> = order.iter().copied().collect();
        for index in (0..self.before.undead.len()).filter(|index| !targets.contains(index)) {
            self.pass_over(plan, state, index);
        }
        self.resolutions.sort_by_key(|(index, _)| *index);

        let caster = plan.simplifier.caster;
        let mut afterwards = Vec::new();
        for decision in lines {
            let tracer = self.working.of(&mut plan.simplifier, state, None);
            afterwards.extend(tracer.afterwards(&plan.action.afterwards[decision.rule], decision));
            self.after.state.carry_out(
                self.ruleset,
                decision,
                caster,
                CreatureId::caster(caster),
            )?;
        }
        let ended = self.after.state.end_turn(self.ruleset, caster).ended;
        afterwards.extend(self.after.state.no_longer(self.ruleset, &ended));

        let program = plan.program();
        for (slot, value) in &tabletop.assumed {
            self.assumed.push(Assumption::of_variable(&program.slot_name(*slot), value.clone()));
        }
        Ok(Attempt {
            budgets: budgets(program, state),
            values: self.shared_values(plan, state),
            undead: self.resolutions.into_iter().map(|(_, resolution)| resolution).collect(),
            after: self.after,
            assumed: self.assumed,
            warnings: answers::leftovers(self.ruleset, &tabletop.given),
            seed: self.seed,
            random: tabletop.random,
            action: plan.action.name,
            caster,
            order,
            afterwards,
        })
    }

    /// The value of each definition that is the same for every creature, where it is known.
    fn shared_values(&mut self, plan: &mut Plan, state: &mut Slots) -> FxHashMap<Word, Value> {
        let ruleset = self.ruleset;
        let mut tracer = self.working.of(&mut plan.simplifier, state, None);
        let known = |&name: &Word| {
            let expr = ruleset.named(plan.action, name)?;
            if ruleset.exprs[expr].reads.has(Reads::UNDEAD) {
                return None;
            }
            Some((name, tracer.peek(expr)?))
        };
        ruleset.names.keys().filter_map(known).collect()
    }
}

/// The shared budgets that were started, with what is left of each.
fn budgets(program: &Program, state: &Slots) -> Vec<(String, Value)> {
    let left = |slot: SlotId| {
        program.variable(slot).filter(|variable| variable.kind == DefinitionKind::Budget)?;
        Some((program.slot_name(slot), state[slot]?))
    };
    SlotId::below(state.len()).filter_map(left).collect()
}

/// What a decision leaves of each budget that it draws on.
fn budgets_left(program: &Program, decision: &Decision) -> Vec<(String, Value)> {
    let left = decision.changes.iter().filter_map(|change| {
        let Account::Slot(slot) = change.account else { return None };
        program.variable(slot).map(|_| (program.slot_name(slot), change.after))
    });
    left.collect()
}

impl FightState {
    /// A line for each outcome that has `ended`: `Ghoul 1 and Ghoul 3 are no longer frozen`.
    pub fn no_longer(&self, ruleset: &Ruleset, ended: &[Borne]) -> Vec<String> {
        let mut names: IndexMap<OutcomeId, Vec<String>> = IndexMap::new();
        for borne in ended {
            names.entry(borne.outcome).or_default().push(self[borne.who].label());
        }
        let line = |(outcome, names): (OutcomeId, Vec<String>)| {
            let verb = if names.len() == 1 { "is" } else { "are" };
            format!("{} {verb} no longer {}", list(names, "and"), ruleset.outcomes[outcome].name)
        };
        names.into_iter().map(line).collect()
    }
}
