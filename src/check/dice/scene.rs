//! One encounter on the [`Stage`]: for the engine to play, and in the words that a user would type.

use std::sync::Arc;

use smallvec::SmallVec;

use super::prover::{Claim, Prover};
use super::range::Range;
use super::stage::{Dial, Fact, Stage};
use super::terms::{Shape, Unknown};
use crate::base::shipped::SHIPPED;
use crate::base::value::Value;
use crate::compile::ruleset::Action;
use crate::compile::stats::Owner;
use crate::engine::simplify::Simplifier;
use crate::input::Encounter;
use crate::state::{Condition, Creature};
use crate::syntax::ast::Duration;

/// For each undead, the place of each dial among its values. The first also sets the caster's.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Scene(pub Vec<Vec<usize>>);

impl Scene {
    /// The same, with a dial turned for everyone.
    pub fn with(&self, dial: usize, place: usize) -> Self {
        let mut scene = self.clone();
        for creature in &mut scene.0 {
            creature[dial] = place;
        }
        scene
    }
}

impl Stage<'_> {
    /// The most usual lone creature for which the prover cannot rule out `claims`.
    pub fn scene_for(&self, prover: &mut Prover, claims: &[Claim]) -> Scene {
        let (mut claims, mut places) = (claims.to_vec(), vec![0; self.dials.len()]);
        for (index, dial) in self.dials.iter().enumerate() {
            // Once the usual values will do for all that is left, there is no more to settle.
            let usual = self.dials[index..].iter().flat_map(|dial| self.pins(prover, dial, 0));
            let usual: Vec<Claim> = claims.iter().copied().chain(usual).collect();
            if !prover.never(&usual) {
                break;
            }
            let pinned = (0..dial.values.len()).find_map(|place| {
                let pinned = [&claims[..], &self.pins(prover, dial, place)].concat();
                (!prover.never(&pinned)).then_some((place, pinned))
            });
            (places[index], claims) = pinned.unwrap_or((0, claims));
        }
        Scene(vec![places])
    }

    /// The claims that a dial is at `place`.
    fn pins(&self, prover: &mut Prover, dial: &Dial, place: usize) -> Vec<Claim> {
        match (dial.fact, dial.values[place]) {
            (Fact::Stat(stat), value) => {
                let term = prover.term(self.ruleset.stats[stat].read);
                let range = match value {
                    Some(value) => prover.words.range(value),
                    None => prover.widest(prover.terms[term].args[0]),
                };
                vec![(term, range)]
            }
            (Fact::Carries(owner, outcome), value) => Vec::from([false, true].map(|by_caster| {
                let shape =
                    Shape::Unknown(Unknown::Carries(owner, outcome, by_caster), Range::TRUTH);
                (prover.add(shape, SmallVec::new()), Range::truth(value.is_some()))
            })),
            (Fact::Memory(..), _) => Vec::new(),
        }
    }

    /// What is said of a caster or an undead. It remembers nothing of an outcome that it lacks.
    fn said(&self, owner: Owner, places: &[usize]) -> impl Iterator<Item = (Fact, Value)> {
        let carries = move |outcome| {
            self.dial_of.get(&Fact::Carries(owner, outcome)).is_some_and(|&dial| places[dial] > 0)
        };
        let own = self.dials.iter().zip(places).filter(move |(dial, _)| match dial.fact {
            Fact::Memory(outcome, _) => dial.owner == owner && carries(outcome),
            _ => dial.owner == owner,
        });
        own.filter_map(|(dial, &place)| Some((dial.fact, dial.values[place]?)))
    }

    fn creature(&self, owner: Owner, places: &[usize]) -> Creature {
        let (outcomes, mut stats) = (&self.ruleset.outcomes, vec![None; self.ruleset.stats.len()]);
        let mut conditions: Vec<Condition> = Vec::new();
        for (fact, value) in self.said(owner, places) {
            match fact {
                Fact::Stat(stat) => stats[stat] = Some(value),
                Fact::Carries(_, outcome) => conditions.push(Condition {
                    outcome,
                    rounds_left: (outcomes[outcome].lasts == Some(Duration::UntilNextTurn))
                        .then_some(1),
                    by: None,
                    memories: vec![None; outcomes[outcome].memories.len()],
                }),
                Fact::Memory(outcome, at) => {
                    for condition in conditions.iter_mut().filter(|found| found.outcome == outcome)
                    {
                        condition.memories[at] = Some(value);
                    }
                }
            }
        }
        let (name, stats) = (Arc::default(), stats.into());
        Creature {
            name,
            number: 0,
            origin: Arc::new(crate::state::Origin {
                span: self.roster.side(owner)[0].span.clone(),
                is_toml: false,
                entry: 0,
                fresh: Vec::new(),
            }),
            stats,
            changed: Vec::new(),
            conditions,
        }
    }

    pub fn encounter(&mut self, scene: &Scene) -> Encounter {
        self.spend(((scene.0.len() + 1) * (self.ruleset.stats.len() + self.dials.len())) as u64);
        Encounter {
            state: crate::state::FightState {
                casters: vec![self.creature(Owner::Caster, &scene.0[0])],
                undead: scene.0.iter().map(|places| self.creature(Owner::Undead, places)).collect(),
                progress: self.roster.progress,
            },
            roster: Arc::clone(&self.roster),
            warnings: Arc::default(),
        }
    }

    /// A simplifier with at most `fuel`, for the caster in `encounter`.
    pub fn simplifier<'e>(
        &self,
        encounter: &'e Encounter,
        action: &'e Action,
        fuel: u64,
    ) -> Simplifier<'e>
    where
        Self: 'e,
    {
        let mut simplifier = Simplifier::new(self.ruleset, encounter, 0, Some(action));
        simplifier.fuel = fuel.min(self.fuel);
        simplifier
    }

    /// `level 3, charisma 10`.
    fn phrase(&self, owner: Owner, places: &[usize]) -> String {
        let (ruleset, mut kind, mut details) = (self.ruleset, String::new(), Vec::new());
        for (fact, value) in self.said(owner, places) {
            match fact {
                Fact::Stat(stat)
                    if owner == Owner::Undead && ruleset.stats[stat].name == "kind" =>
                {
                    kind = format!("{value} ");
                }
                Fact::Stat(stat) => details.push(format!("{} {value}", ruleset.stats[stat].name)),
                Fact::Carries(_, outcome) => {
                    details.push(format!("is {}", ruleset.outcomes[outcome].name));
                }
                Fact::Memory(outcome, at) => {
                    let outcome = &ruleset.outcomes[outcome];
                    details.push(format!("{}.{} {value}", outcome.name, outcome.memories[at].name));
                }
            }
        }
        kind + &details.join(", ")
    }

    /// The values of `--caster`, and of each `--vs`.
    pub fn phrases(&self, scene: &Scene) -> (String, Vec<String>) {
        let undead = scene.0.iter().map(|places| self.phrase(Owner::Undead, places));
        (self.phrase(Owner::Caster, &scene.0[0]), undead.collect())
    }

    /// `rebuke VERB` for a scene, ready to paste.
    pub fn command(&self, verb: &str, action: &Action, scene: &Scene) -> String {
        let name = self.ruleset.source.name();
        let name = name.strip_prefix(SHIPPED).map_or(name, |file| file.trim_end_matches(".turn"));
        let mut command = format!("rebuke {verb} {}", argument(name));
        if action.name != self.ruleset.actions[0].name {
            command += &format!(" --action {}", argument(action.name.as_str()));
        }
        let (caster, undead) = self.phrases(scene);
        command += &format!(" --caster {}", argument(&caster));
        undead.iter().fold(command, |command, phrase| command + " --vs " + &argument(phrase))
    }
}

/// `text` as one argument in a shell, which must not obey anything in it.
pub fn argument(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-./,=:".contains(c);
    if text.chars().all(plain) {
        text.to_owned()
    } else if text.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", text.replace('\'', "'\\''"))
    } else {
        format!("\"{text}\"")
    }
}
