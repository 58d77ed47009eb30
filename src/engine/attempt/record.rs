//! Keeps the record of a played attempt: the fight as it changes, and how each creature fared.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::tabletop::Tabletop;
use super::{Attempt, HORDE, Resolution};
use crate::base::{Number, Result, Value, Word, list};
use crate::compile::{ExprId, OutcomeId, Reads, Ruleset, UNAFFECTED, Variable};
use crate::engine::working::Working;
use crate::engine::{
    Assumption, Decision, Ending, Plan, Program, SlotId, SlotName, Slots, answers,
};
use crate::input::Encounter;
use crate::state::{Aftermath, Borne, CreatureId, FightState, Raised};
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
    raised: Vec<Raised>,
    /// How many of the given values were used before this attempt.
    used: Vec<(Word, usize)>,
}

/// How a creature fared and why, as far as its working would show.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Fared {
    Decided {
        kind: usize,
        rule: usize,
        ending: Ending,
    },
    /// It failed this part of `targets`.
    PassedOver(ExprId),
    Unpicked,
    Gone(OutcomeId),
}

impl<'a> Record<'a> {
    pub fn new(
        plan: &Plan<'a>,
        encounter: &'a Encounter,
        seed: u64,
        used: &[(Word, usize)],
    ) -> Self {
        Self {
            ruleset: plan.ruleset(),
            before: &encounter.state,
            after: encounter.clone(),
            seed,
            assumed: plan.assumed(),
            working: Working::new(),
            resolutions: Vec::new(),
            firsts: FxHashMap::default(),
            raised: Vec::new(),
            used: used.to_vec(),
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
        if plan.action.rules[decision.rule].is_implied {
            let mut resolution = self.passed_over(plan, state, index);
            resolution.answers = plan.program().named(answers).collect();
            self.resolutions.push((index, resolution));
            return Ok(());
        }
        let who = CreatureId::undead(index);
        let aftermath =
            self.after.state.carry_out(self.ruleset, decision, plan.simplifier.caster, who)?;
        self.raised.extend(aftermath.raised);
        let ending = decision.ending;
        let fared = Fared::Decided { kind, rule: decision.rule, ending };
        let own = aftermath.ended.iter().filter(|it| it.who == who);
        let shed = own.filter(|it| decision.sheds.contains(&it.outcome));
        let mut resolution = Resolution {
            outcome: outcomes[ending.first()].name,
            also: ending.outcomes().skip(1).map(|id| outcomes[id].name).collect(),
            is_affected: ending.is_success,
            rule: Some(plan.action.rules[decision.rule].name),
            answers: plan.program().named(answers).collect(),
            damage: decision.damage,
            shed: shed.map(|it| outcomes[it.outcome].name).collect(),
            left: budgets(plan.program(), decision.slots()),
            ..self.unaffected(index, fared)
        };
        if self.is_shown(index, &resolution) {
            let mut tracer = self.working.of(&mut plan.simplifier, state, Some(index));
            resolution.place = tracer.place(plan.action);
            resolution.working = tracer.decision(plan.action, decision);
            for ended in aftermath.ended {
                let other = (ended.who != who).then(|| self.before[ended.who].label() + " is ");
                let name = outcomes[ended.outcome].name;
                resolution.working.push(format!("{}no longer {name}", other.unwrap_or_default()));
            }
            let followers = aftermath.begun.iter().map(|it| &outcomes[it.outcome]);
            resolution.working.extend(followers.map(|it| format!("now {}", it.name)));
        }
        self.resolutions.push((index, resolution));
        Ok(())
    }

    /// The resolution of a creature that was no target, with the reason.
    fn passed_over(&mut self, plan: &mut Plan, state: &mut Slots, index: usize) -> Resolution {
        let targets = plan.action.targets;
        let is_aimed_at = plan.simplifier.aim.as_ref().is_none_or(|aim| aim.contains_key(&index));
        let may_be_unpicked = plan.action.pick.is_some();
        let fate = self.before.undead[index].fate(self.ruleset);
        let mut tracer = self.working.of(&mut plan.simplifier, state, Some(index));
        let fared = match fate {
            Some(fate) => Fared::Gone(fate),
            None if !is_aimed_at => Fared::Unpicked,
            None if may_be_unpicked && tracer.peek(targets) == Some(Value::YES) => Fared::Unpicked,
            None => Fared::PassedOver(tracer.failing_part(targets)),
        };
        let already = fate.map(|fate| self.ruleset.outcomes[fate].name);
        let mut resolution = Resolution { already, ..self.unaffected(index, fared.clone()) };
        if self.is_shown(index, &resolution) {
            resolution.working.push(match already {
                Some(fate) => format!("already {fate}"),
                None if fared == Fared::Unpicked => "not picked".to_owned(),
                None => self.working.of(&mut plan.simplifier, state, Some(index)).reason(targets),
            });
        }
        resolution
    }

    /// The resolution of a creature to which nothing has happened yet.
    fn unaffected(&mut self, index: usize, fared: Fared) -> Resolution {
        let creature = &self.before.undead[index];
        Resolution {
            label: creature.label(),
            outcome: self.ruleset.outcomes[UNAFFECTED].name,
            also: Vec::new(),
            is_affected: false,
            already: None,
            rule: None,
            answers: Vec::new(),
            damage: Number::ZERO,
            working: Vec::new(),
            shed: Vec::new(),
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
        let tried = self.resolutions.iter().filter(|(_, resolution)| resolution.rule.is_some());
        let order: Vec<usize> = tried.map(|(index, _)| *index).collect();
        let done: IndexSet<usize> = self.resolutions.iter().map(|(index, _)| *index).collect();
        for index in (0..self.before.undead.len()).filter(|index| !done.contains(index)) {
            let resolution = self.passed_over(plan, state, index);
            self.resolutions.push((index, resolution));
        }
        self.resolutions.sort_by_key(|(index, _)| *index);

        let caster = plan.simplifier.caster;
        let mut afterwards = Vec::new();
        for decision in lines {
            let tracer = self.working.of(&mut plan.simplifier, state, None);
            afterwards.extend(tracer.afterwards(&plan.action.afterwards[decision.rule], decision));
            let who = CreatureId::caster(caster);
            let aftermath = self.after.state.carry_out(self.ruleset, decision, caster, who)?;
            afterwards.extend(one_by_one(self.ruleset, &self.after.state, &aftermath));
            self.raised.extend(aftermath.raised);
        }
        if plan.action.trigger.is_some() && lines.is_empty() && !tabletop.taken.is_empty() {
            let rolled = plan.program().named(&tabletop.taken);
            let rolled = rolled.map(|(name, value)| format!("{name} {value}"));
            afterwards.push(format!("{}, and nothing comes of it", list(rolled, "and")));
        }
        let aftermath = self.after.state.conclude(self.ruleset, plan.action, caster)?;
        afterwards.extend(one_by_one(self.ruleset, &self.after.state, &aftermath));
        for given in &tabletop.given {
            let name = self.ruleset.variables[given.variable].name;
            self.used.retain(|(earlier, _)| *earlier != name);
            self.used.push((name, given.used));
        }

        let program = plan.program();
        for (slot, value) in &tabletop.assumed {
            let name = program.slot_name(*slot).to_string();
            self.assumed.push(Assumption::of_variable(&name, value.clone()));
        }
        let filled = SlotId::below(state.len()).filter_map(|slot| Some((slot, state[slot]?)));
        Ok(Attempt {
            budgets: budgets(program, filled),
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
            raised: if plan.action.trigger.is_none() { self.raised } else { Vec::new() },
            used: self.used,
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

/// Those of these slots that hold the rule set's own budgets, by name.
fn budgets(
    program: &Program,
    slots: impl Iterator<Item = (SlotId, Value)>,
) -> Vec<(SlotName, Value)> {
    let is_budget = |it: &Variable| it.kind == DefinitionKind::Budget && !it.is_implied;
    let budgets = slots.filter(|&(slot, _)| program.variable(slot).is_some_and(is_budget));
    budgets.map(|(slot, left)| (program.slot_name(slot), left)).collect()
}

/// The changes in an aftermath, with each creature named.
fn one_by_one(ruleset: &Ruleset, state: &FightState, aftermath: &Aftermath) -> Vec<String> {
    let labels = |group: &[CreatureId]| list(group.iter().map(|&who| state[who].label()), "and");
    Aftermath::changes(ruleset, state, &[aftermath], labels)
}

impl Aftermath {
    /// A line for each outcome that has ended or begun: `Ghoul 1 and Ghoul 3 are no longer frozen`.
    /// Of one that did both, it says how the fight now stands.
    pub fn changes(
        ruleset: &Ruleset,
        now: &FightState,
        aftermaths: &[&Self],
        name: impl Fn(&[CreatureId]) -> String,
    ) -> Vec<String> {
        let mut names: IndexMap<(&str, OutcomeId), Vec<CreatureId>> = IndexMap::new();
        let mut changes: IndexMap<Borne, bool> = IndexMap::new();
        for Self { ended, begun, .. } in aftermaths {
            for (all, has_begun) in [(ended, false), (begun, true)] {
                for &borne in all {
                    let is_carried = now[borne.who].condition(borne.outcome).is_some();
                    let is_again = changes.contains_key(&borne);
                    changes.insert(borne, if is_again { is_carried } else { has_begun });
                }
            }
        }
        for (Borne { who, outcome }, has_begun) in changes {
            let change = if has_begun { "now" } else { "no longer" };
            names.entry((change, outcome)).or_default().push(who);
        }
        let line = |((change, outcome), names): ((&str, OutcomeId), Vec<CreatureId>)| {
            let verb = if names.len() == 1 { "is" } else { "are" };
            format!("{} {verb} {change} {}", name(&names), ruleset.outcomes[outcome].name)
        };
        names.into_iter().map(line).collect()
    }
}
