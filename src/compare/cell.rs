//! One cell of a comparison: its figures, or the reason that it has none.

use std::sync::Arc;

use super::measure::{Measure, terms};
use crate::base::{Code, Diagnostic, Problems, Result, Severity, Word};
use crate::compile::Ruleset;
use crate::engine::odds::NoOdds;
use crate::engine::{Assumption, Figure, Method, Odds};
use crate::forecast::FightOdds;
use crate::syntax::ast::Duration;

/// One contender against one foe at one level.
pub type CellResult = Result<Figures, Gap>;

/// What one attempt or one fight can do, in brief.
#[derive(Clone)]
pub struct Figures {
    /// The measure.
    pub value: f64,
    /// The chance that any creature is affected.
    pub affected: f64,
    /// The mean total of damage.
    pub damage: f64,
    pub caster_damage: f64,
    /// In a fight, the mean rounds that a creature spends affected, and the mean actions taken.
    pub rounds: f64,
    pub attempts: f64,
    /// The trials that they were sampled from, unless they are exact.
    pub trials: Option<u64>,
    /// Each outcome that can happen, apart from `unaffected`.
    pub outcomes: Vec<OutcomeFigures>,
    /// The chance of each outcome that the caster can get.
    pub caster_outcomes: Vec<(Word, f64)>,
    /// Those whose chance one attempt does not give.
    pub unsettled: Vec<Word>,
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
    total(counts[1..].iter()).min(1.0)
}

/// A chance, which is exactly 1 if only rounding keeps it from that.
fn rounded_to_certain(chance: &Figure) -> f64 {
    if chance.to_f64() > 1.0 - 1e-12 { 1.0 } else { chance.to_f64() }
}

/// Unlike the standard sum, that of no figures is 0 and not -0.
fn total<'a>(figures: impl Iterator<Item = &'a Figure>) -> f64 {
    figures.fold(0.0, |sum, figure| sum + figure.to_f64())
}

fn no_outcome(name: &str) -> Gap {
    Diagnostic::error(Code::UnknownOutcome, format!("these rules have no outcome `{name}`")).into()
}

impl Figures {
    pub fn new(ruleset: &Ruleset, mut odds: Odds, measure: Measure) -> CellResult {
        if let Some(name) = odds.unsettled.iter().find(|name| measure.reads(**name)) {
            let message =
                format!("the odds of one attempt do not say whether the caster stays {name}");
            let help = "damage to the undead can break it, so measure it over 1 round or more";
            return Err(Diagnostic::new(Code::BadFlag, message, help).into());
        }
        let given: f64 = odds.counts.iter().map(|(_, counts)| Odds::mean(counts).to_f64()).sum();
        let outcomes = odds.counts.iter().map(|(name, counts)| OutcomeFigures {
            name: *name,
            is_final: (ruleset.outcome(*name))
                .is_some_and(|id| ruleset.outcomes[id].lasts == Some(Duration::Final)),
            chance: at_least_one(counts),
            share: Odds::mean(counts).to_f64() / given.max(odds.affected.len() as f64 - 1.0),
        });
        let casters =
            odds.caster_outcomes.iter().map(|(name, chance)| (*name, rounded_to_certain(chance)));
        let figures = Self {
            value: 0.0,
            affected: at_least_one(&odds.affected),
            damage: odds.damage.as_ref().map_or(0.0, Figure::to_f64),
            caster_damage: odds.caster_damage.as_ref().map_or(0.0, Figure::to_f64),
            rounds: 0.0,
            attempts: 0.0,
            trials: match odds.method {
                Method::Exact => None,
                Method::Sampled { trials, .. } => Some(trials),
            },
            outcomes: outcomes.filter(|outcome| outcome.chance > 0.0).collect(),
            caster_outcomes: casters.filter(|(_, chance)| *chance > 0.0).collect(),
            unsettled: std::mem::take(&mut odds.unsettled),
            assumed: std::mem::take(&mut odds.assumed),
        };
        let value = match measure {
            Measure::Affected => figures.affected,
            Measure::All => rounded_to_certain(&odds.all),
            Measure::Rounds | Measure::Attempts => 0.0,
            Measure::Sum(text) => {
                let terms = terms(text.as_str()).unwrap_or_default();
                if terms.iter().all(|term| ruleset.outcome(Word::new(term.outcome)).is_none()) {
                    return Err(no_outcome(terms.first().map_or("", |term| term.outcome)));
                }
                let count = |name| match odds.counts.iter().find(|own| own.0 == name) {
                    Some((_, counts)) => Odds::mean(counts).to_f64(),
                    None => figures.casters_chance(name),
                };
                terms
                    .iter()
                    .fold(0.0, |sum, term| sum + term.worth * count(Word::new(term.outcome)))
            }
            Measure::Outcome(name) if ruleset.outcome(name).is_some() => figures.chance(name),
            Measure::Outcome(name) => return Err(no_outcome(name.as_str())),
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

    pub fn of_fight(ruleset: &Ruleset, fight: &FightOdds, measure: Measure) -> CellResult {
        let mut figures = Self::new(ruleset, fight.at_the_end(), measure)?;
        let groups = fight.rounds.iter().flat_map(|round| &round.groups);
        let present = total(fight.last().groups.iter().map(|group| &group.present));
        figures.rounds =
            total(groups.map(|group| &group.affected)) / present.max(f64::MIN_POSITIVE);
        figures.attempts = total(fight.last().actions.iter().map(|(_, taken)| taken));
        match measure {
            Measure::Rounds => figures.value = figures.rounds,
            Measure::Attempts => figures.value = figures.attempts,
            _ => {}
        }
        Ok(figures)
    }

    /// The chance that some creature has `outcome`.
    pub fn chance(&self, outcome: Word) -> f64 {
        self.outcome(outcome).map_or(0.0, |own| own.chance)
    }

    /// The mean fraction of the creatures that have `outcome`.
    pub fn share(&self, outcome: Word) -> f64 {
        self.outcome(outcome).map_or(0.0, |own| own.share)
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
    pub kind: GapKind,
    pub problem: Arc<Diagnostic>,
}

/// The sorts of [`Gap`] that a reader needs to tell apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum GapKind {
    /// A requirement refuses the attempt.
    Refused,
    /// The rules do not go to this level or these Hit Dice.
    Beyond,
    /// The undead are not those of this level.
    Unmatched,
    /// The bestiary has no such creature.
    Kind,
    /// The rules need a stat that was not given.
    Stat,
    /// The rules have no such action or outcome.
    Word,
    /// Even a sample is past the limit on work.
    Work,
    /// The rules go wrong here.
    Mistake,
}

impl Gap {
    /// For what is left when a whole grid has done all the work that it may.
    pub fn of_work() -> Self {
        let message = "all the cells together are past the limit on work, so try fewer at a time";
        Diagnostic::error(Code::TooMuchWork, message).into()
    }

    /// Whether only exact odds are out of reach.
    pub(super) fn can_be_sampled(&self) -> bool {
        self.problem.can_be_sampled
    }

    pub fn warning(&self) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..(*self.problem).clone() }
    }

    /// Whether it means that the rules allow nothing here, and not that the odds are unknown.
    pub fn rules_out(&self) -> bool {
        matches!(self.kind, GapKind::Refused | GapKind::Beyond)
    }
}

impl From<Diagnostic> for Gap {
    fn from(problem: Diagnostic) -> Self {
        let kind = match problem.code {
            Code::Refused => GapKind::Refused,
            Code::OffTable | Code::OutOfRange => GapKind::Beyond,
            Code::UnknownKind => GapKind::Kind,
            Code::MissingStat => GapKind::Stat,
            Code::UnknownAction | Code::UnknownOutcome => GapKind::Word,
            Code::TooMuchWork => GapKind::Work,
            _ => GapKind::Mistake,
        };
        Self { kind, problem: Arc::new(problem) }
    }
}

impl From<NoOdds> for Gap {
    fn from(reason: NoOdds) -> Self {
        Problems::from(reason).into()
    }
}

impl From<Problems> for Gap {
    fn from(mut problems: Problems) -> Self {
        problems.0.swap_remove(0).into()
    }
}
