//! One encounter of the [`EncounterSpace`]: for the engine to play, and in a user's words.

use super::forms::{Shape, Unknown};
use super::prover::Claim;
use super::space::{Attribute, EncounterSpace};
use super::value_set::ValueSet;
use crate::base::{Fuel, Reproduction, Shows, Span, Value};
use crate::compile::{Action, ExprId, Owner, Ruleset};
use crate::engine::Simplifier;
use crate::state::{Condition, Creature, FightState};
use crate::syntax::ast::Duration;

/// The parts of formulas that may be worked out for one sample.
const SAMPLE_FUEL: u64 = 20_000;
/// What setting up an attempt costs, beyond the parts that are worked out.
const SETTING_UP: usize = 400;

/// An action, and one encounter to try it in.
#[derive(Clone)]
pub struct Sample<'a> {
    pub action: &'a Action,
    /// For each undead, the index of each attribute's value. The first also has the caster's.
    pub undead: Vec<Vec<usize>>,
}

impl Sample<'_> {
    /// The same, with another value of one attribute for everyone.
    pub fn with(&self, attribute: usize, value: usize) -> Self {
        let mut sample = self.clone();
        for creature in &mut sample.undead {
            creature[attribute] = value;
        }
        sample
    }
}

impl<'a> EncounterSpace<'a> {
    /// The most usual lone creature for which the prover cannot rule out `claims`.
    pub fn most_usual(&mut self, action: &'a Action, mut claims: Vec<Claim>) -> Sample<'a> {
        let mut chosen = vec![0; self.attributes.len()];
        let usual: Vec<_> = (0..chosen.len()).map(|index| self.pin(index, 0)).collect();
        for index in 0..chosen.len() {
            // Once the usual values will do for all that is left, there is no more to settle.
            if !self.prover.never(&[claims.clone(), usual[index..].concat()].concat()) {
                break;
            }
            for value in 0..self.attributes[index].len() {
                let pinned = [claims.clone(), self.pin(index, value)].concat();
                if !self.prover.never(&pinned) {
                    chosen[index] = value;
                    claims = pinned;
                    break;
                }
            }
        }
        Sample { action, undead: vec![chosen] }
    }

    /// The claims that an attribute has one of its values.
    pub fn pin(&mut self, index: usize, value: usize) -> Vec<Claim> {
        let prover = &mut self.prover;
        let value = self.attributes[index][value];
        match self.attributes.keys()[index] {
            Attribute::Stat(_, stat) => {
                let form = prover.form(self.ruleset.stats[stat].read);
                let set = match value {
                    Some(value) => prover.as_stat(stat, value),
                    None => prover.widest(prover.forms[form].subject()),
                };
                vec![(form, set)]
            }
            Attribute::Carries(owner, outcome) => Vec::from([false, true].map(|by_caster| {
                let carries = Unknown::Carries(owner, outcome, by_caster);
                let form = prover.add(Shape::Unknown(carries, ValueSet::TRUTH), &[]);
                (form, ValueSet::truth(value.is_some()))
            })),
            Attribute::Memory(..) => Vec::new(),
        }
    }

    /// What is said of a caster or an undead. It remembers nothing of an outcome that it lacks.
    fn said(&self, owner: Owner, chosen: &[usize]) -> Vec<(Attribute, Value)> {
        let mut said = Vec::new();
        for ((&attribute, values), &index) in self.attributes.iter().zip(chosen) {
            let is_stray = matches!(attribute, Attribute::Memory(outcome, _)
                if !said.contains(&(Attribute::Carries(owner, outcome), Value::YES)));
            if let Some(value) = values[index].filter(|_| attribute.owner() == owner && !is_stray) {
                said.push((attribute, value));
            }
        }
        said
    }

    fn creature(&self, owner: Owner, chosen: &[usize]) -> Creature {
        let mut stats = vec![None; self.ruleset.stats.len()];
        let mut conditions: Vec<Condition> = Vec::new();
        for (attribute, value) in self.said(owner, chosen) {
            match attribute {
                Attribute::Stat(_, stat) => stats[stat] = Some(value),
                Attribute::Carries(_, outcome) => {
                    let declared = &self.ruleset.outcomes[outcome];
                    let time_left = (declared.lasts == Some(Duration::UntilNextTurn)).then_some(1);
                    let memories = vec![None; declared.memories.len()];
                    conditions.push(Condition { outcome, time_left, by: None, memories });
                }
                Attribute::Memory(outcome, at) => {
                    for condition in conditions.iter_mut().filter(|it| it.outcome == outcome) {
                        condition.memories[at] = Some(value);
                    }
                }
            }
        }
        Creature::nameless(Span::new(&self.ruleset.source, 0..0), stats, conditions)
    }

    /// Gives `work` a simplifier for a sample, unless the fuel is out. It also says what it used.
    pub fn try_out<T>(
        &mut self,
        sample: &Sample,
        work: impl FnOnce(Simplifier) -> (T, u64),
    ) -> Option<T> {
        self.fuel.burn((SETTING_UP + self.ruleset.exprs.len()) as u64).ok()?;
        self.simplify(sample, work)
    }

    /// The same, for work that plans no attempt.
    fn simplify<T>(
        &mut self,
        sample: &Sample,
        work: impl FnOnce(Simplifier) -> (T, u64),
    ) -> Option<T> {
        let creatures =
            (sample.undead.len() + 1) * (self.ruleset.stats.len() + self.attributes.len());
        self.fuel.burn(creatures as u64).ok()?;
        let state = FightState {
            casters: vec![self.creature(Owner::Caster, &sample.undead[0])],
            undead: sample.undead.iter().map(|it| self.creature(Owner::Undead, it)).collect(),
            ..FightState::default()
        };
        let mut simplifier = Simplifier::new(self.ruleset, &state, 0, Some(sample.action));
        simplifier.fuel = Fuel::new(SAMPLE_FUEL);
        let (result, used) = work(simplifier);
        self.fuel.burn(used).ok().map(|()| result)
    }

    /// A formula's value for the first undead of a sample, if it has one before any dice.
    pub fn evaluate(&mut self, sample: &Sample, formula: ExprId) -> Option<Value> {
        if self.needs_its_fact[formula] {
            return None;
        }
        self.simplify(sample, |mut simplifier| {
            (simplifier.value(formula, Some(0)).ok(), simplifier.fuel.used())
        })?
    }

    /// `level 3, charisma 10`.
    fn phrase(&self, owner: Owner, chosen: &[usize]) -> String {
        let Ruleset { stats, outcomes, .. } = self.ruleset;
        let mut kind = String::new();
        let mut details = Vec::new();
        for (attribute, value) in self.said(owner, chosen) {
            match attribute {
                Attribute::Stat(Owner::Undead, stat) if Some(stat) == self.ruleset.known.kind => {
                    kind = format!("{value} ");
                }
                Attribute::Stat(_, stat) => details.push(format!("{} {value}", stats[stat].name)),
                Attribute::Carries(_, id) => details.push(format!("is {}", outcomes[id].name)),
                Attribute::Memory(id, at) => {
                    let memory = outcomes[id].memories[at].name;
                    details.push(format!("{}.{memory} {value}", outcomes[id].name));
                }
            }
        }
        kind + &details.join(", ")
    }

    /// A sample in the words that a user would type, with no rolls or choices yet.
    pub fn reproduction(&self, shows: Shows, sample: &Sample) -> Reproduction {
        let is_default = sample.action.name == self.ruleset.actions[0].name;
        Reproduction {
            shows,
            ruleset: self.ruleset.source.request_name().to_owned(),
            action: (!is_default).then(|| sample.action.name.to_string()),
            caster: self.phrase(Owner::Caster, &sample.undead[0]),
            undead: sample.undead.iter().map(|chosen| self.phrase(Owner::Undead, chosen)).collect(),
            presets: Vec::new(),
        }
    }
}
