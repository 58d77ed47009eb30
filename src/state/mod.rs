//! Where a fight stands.

mod creature;
mod event;
mod rules;
mod sizes;

use std::ops::{Index, IndexMut};

pub use creature::{Condition, Creature, Origin};
pub use event::{Aftermath, Borne, Event, Raised};
pub use rules::rounds_at_first;
pub use sizes::{RandomSize, number_namesakes};

use crate::base::{Code, Diagnostic, Result, Span, normalise, quoted};
use crate::compile::Owner;

/// All that the rules can read or change. Equal fights have the same future.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FightState {
    pub casters: Vec<Creature>,
    /// In the order listed, with each `count` expanded.
    pub undead: Vec<Creature>,
    pub progress: Progress,
}

/// How far a fight has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Progress {
    pub rounds_past: u64,
    /// Actions taken. Each one's dice follow from the seed and this count.
    pub actions: u64,
    pub seed: Option<u64>,
}

/// A caster or an undead, by its place on its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CreatureId {
    pub owner: Owner,
    pub index: usize,
}

impl CreatureId {
    pub fn caster(index: usize) -> Self {
        Self { owner: Owner::Caster, index }
    }

    pub fn undead(index: usize) -> Self {
        Self { owner: Owner::Undead, index }
    }

    pub fn as_undead(self) -> Option<usize> {
        (self.owner == Owner::Undead).then_some(self.index)
    }
}

impl Index<CreatureId> for FightState {
    type Output = Creature;

    fn index(&self, who: CreatureId) -> &Creature {
        &self.side(who.owner)[who.index]
    }
}

impl IndexMut<CreatureId> for FightState {
    fn index_mut(&mut self, who: CreatureId) -> &mut Creature {
        let side = if who.owner == Owner::Caster { &mut self.casters } else { &mut self.undead };
        &mut side[who.index]
    }
}

impl FightState {
    /// Every caster, and then every undead.
    pub fn creatures(&self) -> impl Iterator<Item = CreatureId> + use<> {
        let casters = (0..self.casters.len()).map(CreatureId::caster);
        casters.chain((0..self.undead.len()).map(CreatureId::undead))
    }

    pub fn side(&self, owner: Owner) -> &[Creature] {
        if owner == Owner::Caster { &self.casters } else { &self.undead }
    }

    /// Where a creature was written.
    pub fn span(&self, owner: Owner, index: usize) -> &Span {
        &self.side(owner)[index].origin.span
    }

    /// The caster named at `name`, wholly or in part, or with no name the first.
    pub fn caster(&self, name: Option<&Span>) -> Result<usize> {
        let Some(name) = name else { return Ok(0) };
        let labels = || self.casters.iter().map(Creature::label);
        let wanted = normalise(name.text());
        let has_part = |at: &usize| {
            let label = normalise(&self.casters[*at].label());
            wanted.len() >= 3 && label.split('_').any(|word| word.starts_with(&wanted))
        };
        let in_part: Vec<usize> = (0..self.casters.len()).filter(has_part).collect();
        let only = in_part.first().copied().filter(|_| in_part.len() == 1);
        labels().position(|label| normalise(&label) == wanted).or(only).ok_or_else(|| {
            let message = format!("no caster is called `{}`", name.text());
            Diagnostic::error(Code::UnknownCreature, message)
                .at(name, "not in this encounter")
                .help(format!("the casters are {}", quoted(labels(), "and")))
                .suggest(name, labels())
                .into()
        })
    }

    /// The caster who caused a condition, if that one is in the encounter.
    pub fn causer(&self, condition: &Condition) -> Option<usize> {
        let Some(by) = &condition.by else { return Some(0) };
        let by = normalise(by);
        self.casters.iter().position(|caster| normalise(&caster.label()) == by)
    }
}
