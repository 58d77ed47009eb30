//! One encounter of the [`EncounterSpace`]: for the engine to play, and in a user's words.

use std::sync::Arc;

use super::forms::{Shape, Unknown};
use super::prover::{Claim, Prover};
use super::space::{Attribute, EncounterSpace};
use super::value_set::ValueSet;
use crate::base::diagnostic::{Reproduction, Shows};
use crate::base::fuel::OutOfFuel;
use crate::base::shipped::SHIPPED;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::expr::{ExprId, ExprKind};
use crate::compile::ruleset::Action;
use crate::compile::stats::Owner;
use crate::engine::simplify::Simplifier;
use crate::state::{Condition, Creature, FightState, Origin};
use crate::syntax::ast::Duration;

/// The parts of formulas that may be worked out for one sample.
pub const SAMPLE_FUEL: u64 = 20_000;
/// What setting up a sample costs, beyond the parts that are worked out.
const SETTING_UP: usize = 400;

/// For each undead, the index of each attribute's value. The first also has the caster's.
#[derive(Clone)]
pub struct Sample(pub Vec<Vec<usize>>);

impl Sample {
    /// The same, with another value of one attribute for everyone.
    pub fn with(&self, attribute: usize, value: usize) -> Self {
        let mut sample = self.clone();
        for creature in &mut sample.0 {
            creature[attribute] = value;
        }
        sample
    }
}

impl EncounterSpace<'_> {
    /// The most usual lone creature for which the prover cannot rule out `claims`.
    pub fn most_usual(&self, prover: &mut Prover, claims: &[Claim]) -> Sample {
        let mut claims = claims.to_vec();
        let mut chosen = vec![0; self.attributes.len()];
        let usual: Vec<_> = (0..chosen.len()).map(|index| self.pin(prover, index, 0)).collect();
        for (index, values) in self.attributes.values().enumerate() {
            // Once the usual values will do for all that is left, there is no more to settle.
            if !prover.never(&[claims.clone(), usual[index..].concat()].concat()) {
                break;
            }
            for value in 0..values.len() {
                let pinned = [claims.clone(), self.pin(prover, index, value)].concat();
                if !prover.never(&pinned) {
                    chosen[index] = value;
                    claims = pinned;
                    break;
                }
            }
        }
        Sample(vec![chosen])
    }

    /// The claims that an attribute has one of its values.
    fn pin(&self, prover: &mut Prover, index: usize, value: usize) -> Vec<Claim> {
        let value = self.attributes[index][value];
        match self.attributes.keys()[index] {
            Attribute::Stat(_, stat) => {
                let form = prover.form(self.ruleset.stats[stat].read);
                let set = match value {
                    Some(value) => prover.as_stat(stat, value),
                    None => prover.widest(prover.forms[form].args[0]),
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
            if attribute.owner() == owner
                && !is_stray
                && let Some(value) = values[index]
            {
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
                    let rounds_left =
                        (declared.lasts == Some(Duration::UntilNextTurn)).then_some(1);
                    let memories = vec![None; declared.memories.len()];
                    conditions.push(Condition { outcome, rounds_left, by: None, memories });
                }
                Attribute::Memory(outcome, at) => {
                    for condition in conditions.iter_mut().filter(|it| it.outcome == outcome) {
                        condition.memories[at] = Some(value);
                    }
                }
            }
        }
        let span = Span::new(&self.ruleset.source, 0..0);
        let origin = Arc::new(Origin { span, is_toml: false, entry: 0, fresh: Vec::new() });
        let name = Arc::default();
        Creature { name, number: 0, origin, stats: stats.into(), changed: Vec::new(), conditions }
    }

    /// Gives `work` a simplifier for a sample. It answers with its result and the fuel that is left.
    pub fn try_out<T>(
        &mut self,
        action: &Action,
        sample: &Sample,
        work: impl FnOnce(Simplifier) -> (T, u64),
    ) -> Result<T, OutOfFuel> {
        let per_creature = self.ruleset.stats.len() + self.attributes.len();
        self.fuel.burn(
            (SETTING_UP + self.ruleset.exprs.len() + (sample.0.len() + 1) * per_creature) as u64,
        )?;
        let state = FightState {
            casters: vec![self.creature(Owner::Caster, &sample.0[0])],
            undead: sample.0.iter().map(|chosen| self.creature(Owner::Undead, chosen)).collect(),
            ..FightState::default()
        };
        let mut simplifier = Simplifier::new(self.ruleset, &state, 0, Some(action));
        simplifier.fuel = SAMPLE_FUEL;
        let (result, left) = work(simplifier);
        self.fuel.burn(SAMPLE_FUEL - left).map(|()| result)
    }

    /// For the first undead of a sample, the value of each formula that has one before any dice.
    pub fn evaluate(
        &mut self,
        action: &Action,
        sample: &Sample,
        formulas: &[ExprId],
    ) -> Result<Vec<Option<Value>>, OutOfFuel> {
        let ruleset = self.ruleset;
        self.try_out(action, sample, |mut simplifier| {
            let mut value = |&formula: &ExprId| {
                let parts = ruleset.parts([formula]);
                simplifier.fuel = simplifier.fuel.checked_sub(parts.len() as u64)?;
                // A part of a fact has no value alone if it reads what that fact brings in.
                let facts = parts.iter().map(|&part| &ruleset.exprs[part]);
                let facts = facts.filter(|part| matches!(part.kind, ExprKind::Fact(..)));
                let enclosed = ruleset.parts(facts.flat_map(|fact| [fact.args[0], fact.args[1]]));
                let is_loose = |part: &ExprId| {
                    matches!(ruleset.exprs[*part].kind, ExprKind::Captured(_))
                        && !enclosed.contains(part)
                };
                if parts.iter().any(is_loose) {
                    None
                } else {
                    simplifier.value(formula, Some(0)).ok()
                }
            };
            (formulas.iter().map(&mut value).collect(), simplifier.fuel)
        })
    }

    /// `level 3, charisma 10`.
    fn phrase(&self, owner: Owner, chosen: &[usize]) -> String {
        let Ruleset { stats, outcomes, .. } = self.ruleset;
        let mut kind = String::new();
        let mut details = Vec::new();
        for (attribute, value) in self.said(owner, chosen) {
            match attribute {
                Attribute::Stat(Owner::Undead, stat) if stats[stat].name == "kind" => {
                    kind = format!("{value} ")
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
    pub fn reproduction(&self, shows: Shows, action: &Action, sample: &Sample) -> Reproduction {
        let name = self.ruleset.source.name();
        let name = name.strip_prefix(SHIPPED).map_or(name, |file| file.trim_end_matches(".turn"));
        let is_default = action.name == self.ruleset.actions[0].name;
        Reproduction {
            shows,
            ruleset: name.to_owned(),
            action: (!is_default).then(|| action.name.to_string()),
            caster: self.phrase(Owner::Caster, &sample.0[0]),
            undead: sample.0.iter().map(|chosen| self.phrase(Owner::Undead, chosen)).collect(),
            presets: Vec::new(),
        }
    }
}
