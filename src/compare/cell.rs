//! One cell of a comparison: what is measured, its figures, or the reason that it has none.

use std::sync::Arc;

use crate::base::{Code, Diagnostic, Problems, Result, Span, Word};
use crate::compile::Ruleset;
use crate::engine::{Assumption, Figure, Odds};
use crate::syntax::ast::Duration;

/// One contender against one foe at one level.
pub type CellResult = Result<Figures, Gap>;

/// The number in each cell.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Measure {
    /// The chance that some creature is affected.
    Affected,
    /// The chance that some creature has this outcome.
    Outcome(Word),
    /// The chance that the caster has it.
    CasterOutcome(Word),
    /// The mean number of creatures affected.
    Creatures,
    /// The mean total of Hit Dice affected.
    HitDice,
    /// The mean total of damage.
    Damage,
    /// The mean damage that the caster takes.
    CasterDamage,
}

impl Measure {
    const BUILT_IN: [Self; 5] =
        [Self::Affected, Self::Creatures, Self::HitDice, Self::Damage, Self::CasterDamage];

    /// An outcome that one of `rulesets` declares, or else a built-in measure.
    pub fn named(name: &Span, rulesets: &[&Ruleset]) -> Result<Self> {
        let outcomes = rulesets.iter().flat_map(|ruleset| ruleset.declared_outcomes());
        let all = outcomes.map(|outcome| Self::Outcome(outcome.name)).chain(Self::BUILT_IN);
        let word = Word::new(name.text());
        let wanted = if word == "hit_dice" { "hd" } else { word.as_str() };
        all.clone().find(|measure| measure.name() == wanted).ok_or_else(|| {
            let names: indexmap::IndexSet<&str> = all.map(Self::name).collect();
            Diagnostic::error(Code::BadFlag, format!("cannot measure `{}`", name.text()))
                .at(name, "not a measure or an outcome")
                .suggest(name, names)
                .into()
        })
    }

    /// As a request spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Affected => "affected",
            Self::Outcome(name) | Self::CasterOutcome(name) => name.as_str(),
            Self::Creatures => "creatures",
            Self::HitDice => "hd",
            Self::Damage => "damage",
            Self::CasterDamage => "caster_damage",
        }
    }

    pub fn is_chance(self) -> bool {
        matches!(self, Self::Affected | Self::Outcome(_) | Self::CasterOutcome(_))
    }
}

/// What one attempt can do, in brief.
#[derive(Clone)]
pub struct Figures {
    /// The measure.
    pub value: f64,
    /// The chance that any creature is affected.
    pub affected: f64,
    /// The mean total of damage.
    pub damage: f64,
    pub caster_damage: f64,
    /// Each outcome that can happen, apart from `unaffected`.
    pub outcomes: Vec<OutcomeFigures>,
    /// The chance of each outcome that the caster can get.
    pub caster_outcomes: Vec<(Word, f64)>,
    pub assumed: Vec<Assumption>,
}

/// What one attempt can do towards one outcome.
#[derive(Clone)]
pub struct OutcomeFigures {
    pub name: Word,
    pub is_final: bool,
    /// The chance that some creature has it.
    pub chance: f64,
    /// The mean fraction of the creatures that have it, less where outcomes that come together would
    /// add up to more than all.
    pub share: f64,
}

/// The chance of a count above 0, which is exactly 0 or 1 where it should be.
fn at_least_one(counts: &[Figure]) -> f64 {
    if counts[0].to_f64() == 0.0 {
        return 1.0;
    }
    counts[1..].iter().fold(0.0, |sum, chance| sum + chance.to_f64()).min(1.0)
}

impl Figures {
    pub fn new(ruleset: &Ruleset, odds: Odds, measure: Measure) -> CellResult {
        let given: f64 = odds.counts.iter().map(|(_, counts)| Odds::mean(counts).to_f64()).sum();
        let outcomes = odds.counts.iter().map(|(name, counts)| OutcomeFigures {
            name: *name,
            is_final: (ruleset.outcome(*name))
                .is_some_and(|id| ruleset.outcomes[id].lasts == Some(Duration::Final)),
            chance: at_least_one(counts),
            share: Odds::mean(counts).to_f64() / given.max(odds.undead.len() as f64),
        });
        let casters = odds.caster_outcomes.iter().map(|(name, chance)| (*name, chance.to_f64()));
        let figures = Self {
            value: 0.0,
            affected: at_least_one(&odds.affected),
            damage: odds.damage.as_ref().map_or(0.0, Figure::to_f64),
            caster_damage: odds.caster_damage.as_ref().map_or(0.0, Figure::to_f64),
            outcomes: outcomes.filter(|outcome| outcome.chance > 0.0).collect(),
            caster_outcomes: casters.filter(|(_, chance)| *chance > 0.0).collect(),
            assumed: odds.assumed,
        };
        let value = match measure {
            Measure::Affected => figures.affected,
            Measure::Outcome(name) if ruleset.outcome(name).is_some() => figures.chance(name),
            Measure::Outcome(name) => {
                let message = format!("these rules have no outcome `{name}`");
                return Err(Diagnostic::error(Code::UnknownOutcome, message).into());
            }
            Measure::CasterOutcome(name) => figures.casters_chance(name),
            Measure::Creatures => Odds::mean(&odds.affected).to_f64(),
            Measure::HitDice => odds.hit_dice.as_ref().map(Figure::to_f64).ok_or_else(|| {
                Diagnostic::error(Code::MissingStat, "a creature has no `hd` to count")
            })?,
            Measure::Damage => figures.damage,
            Measure::CasterDamage => figures.caster_damage,
        };
        Ok(Self { value, ..figures })
    }

    /// The chance that some creature has `outcome`.
    pub fn chance(&self, outcome: Word) -> f64 {
        self.outcome(outcome).map_or(0.0, |own| own.chance)
    }

    pub fn outcome(&self, name: Word) -> Option<&OutcomeFigures> {
        self.outcomes.iter().find(|own| own.name == name)
    }

    pub fn casters_chance(&self, outcome: Word) -> f64 {
        self.caster_outcomes.iter().find(|(name, _)| *name == outcome).map_or(0.0, |own| own.1)
    }

    pub fn can_affect(&self) -> bool {
        self.affected > 0.0
    }

    /// Whether a creature can be taken out of the fight for good.
    pub fn can_finish(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome.is_final)
    }
}

/// Why a cell has no figures.
#[derive(Clone)]
pub struct Gap {
    pub problem: Arc<Diagnostic>,
}

/// The sorts of [`Gap`] that a reader needs to tell apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum GapKind {
    /// A requirement refuses the attempt.
    Refused,
    /// The rules do not go to this level or these Hit Dice.
    Beyond,
    /// The bestiary has no such creature.
    Kind,
    /// The rules need a stat that was not given.
    Stat,
    /// The rules have no such action or outcome.
    Word,
    /// Exact odds are past the limit on work.
    Work,
    /// The rules go wrong here.
    Mistake,
}

impl Gap {
    /// For what is left when a whole grid has done all the work that it may.
    pub(super) fn of_work() -> Self {
        let message = "all the cells together are past the limit on work, so try fewer at a time";
        Diagnostic::error(Code::TooMuchWork, message).into()
    }

    /// Whether it means that the rules allow nothing here, and not that the odds are unknown.
    pub fn rules_out(&self) -> bool {
        matches!(self.kind(), GapKind::Refused | GapKind::Beyond)
    }

    pub fn kind(&self) -> GapKind {
        match self.problem.code {
            Code::Refused => GapKind::Refused,
            Code::OffTable | Code::OutOfRange => GapKind::Beyond,
            Code::UnknownKind => GapKind::Kind,
            Code::MissingStat => GapKind::Stat,
            Code::UnknownAction | Code::UnknownOutcome => GapKind::Word,
            Code::TooMuchWork => GapKind::Work,
            _ => GapKind::Mistake,
        }
    }
}

impl From<Diagnostic> for Gap {
    fn from(problem: Diagnostic) -> Self {
        Self { problem: Arc::new(problem) }
    }
}

impl From<Problems> for Gap {
    fn from(mut problems: Problems) -> Self {
        problems.0.swap_remove(0).into()
    }
}
