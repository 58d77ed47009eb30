//! The number in each cell of a comparison.

use indexmap::IndexSet;

use crate::base::{Code, Diagnostic, Number, Result, Span, Word, limits};
use crate::compile::Ruleset;
use crate::syntax::tokens::{Token, code};

/// What is measured. Over some rounds, it is taken after the last unless it adds them up.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Measure {
    /// The chance that some creature is affected.
    Affected,
    /// The chance that all are.
    All,
    /// The chance that some creature has this outcome.
    Outcome(Word),
    /// The chance that the caster has it.
    CasterOutcome(Word),
    /// The mean of a sum such as `turned + 2 * destroyed`, in which each outcome is its count.
    Sum(Word),
    /// The mean number of creatures affected.
    Creatures,
    /// The mean total of Hit Dice affected.
    HitDice,
    /// The mean total of damage.
    Damage,
    /// The mean damage that the caster takes.
    CasterDamage,
    /// The mean number of rounds that a creature spends affected.
    Rounds,
    /// The mean number of actions that the caster takes.
    Attempts,
}

impl Measure {
    const BUILT_IN: [Self; 8] = [
        Self::Affected,
        Self::All,
        Self::Creatures,
        Self::HitDice,
        Self::Damage,
        Self::CasterDamage,
        Self::Rounds,
        Self::Attempts,
    ];

    /// An outcome that one of `rulesets` declares, a sum of such, or else a built-in measure.
    pub fn named(name: &Span, rulesets: &[&Ruleset]) -> Result<Self> {
        let outcomes = rulesets.iter().flat_map(|ruleset| ruleset.declared_outcomes());
        let all = outcomes.clone().map(|outcome| Self::Outcome(outcome.name)).chain(Self::BUILT_IN);
        let word = Word::new(name.text());
        let wanted = if word == "hit_dice" { "hd" } else { word.as_str() };
        if let Some(measure) = all.clone().find(|measure| measure.name() == wanted) {
            return Ok(measure);
        }
        let terms = terms(name.text()).filter(|_| code(name.text()).count() > 1);
        let is_known =
            |term: &Addend| outcomes.clone().any(|it| it.name == Word::new(term.outcome));
        let stray = match terms.as_ref().map(|terms| terms.iter().find(|term| !is_known(term))) {
            Some(None) => return Ok(Self::Sum(Word::exact(name.text().trim()))),
            Some(Some(term)) => name.locate(term.outcome),
            None => name.clone(),
        };
        let problem =
            Diagnostic::error(Code::BadFlag, format!("cannot measure `{}`", stray.text()))
                .at(&stray, "not a measure or an outcome")
                .help("name one, or add outcomes up, as in `turned + 2 * destroyed`");
        Err(problem.suggest(&stray, all.map(Self::name).collect::<IndexSet<_>>()).into())
    }

    /// As a request spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Affected => "affected",
            Self::All => "all",
            Self::Outcome(name) | Self::CasterOutcome(name) | Self::Sum(name) => name.as_str(),
            Self::Creatures => "creatures",
            Self::HitDice => "hd",
            Self::Damage => "damage",
            Self::CasterDamage => "caster_damage",
            Self::Rounds => "rounds",
            Self::Attempts => "attempts",
        }
    }

    /// Whether it names an outcome.
    pub fn reads(self, outcome: Word) -> bool {
        match self {
            Self::Outcome(name) | Self::CasterOutcome(name) => name == outcome,
            Self::Sum(sum) => {
                terms(sum.as_str()).iter().flatten().any(|term| Word::new(term.outcome) == outcome)
            }
            _ => false,
        }
    }

    pub fn is_chance(self) -> bool {
        matches!(self, Self::Affected | Self::All | Self::Outcome(_) | Self::CasterOutcome(_))
    }

    /// Whether more of it is worse for the caster.
    pub fn is_cost(self) -> bool {
        matches!(self, Self::CasterOutcome(_) | Self::CasterDamage | Self::Attempts)
    }

    /// Refuses a measure that only one attempt has, or only a fight.
    pub fn check(self, is_over_rounds: bool) -> Result<()> {
        let (span, help) = match self {
            Self::Rounds | Self::Attempts if !is_over_rounds => {
                ("one attempt", "say how many rounds to follow")
            }
            Self::Damage | Self::CasterDamage if is_over_rounds => {
                ("a fight", "measure an outcome, or leave the rounds out")
            }
            _ => return Ok(()),
        };
        let message = format!("`{}` cannot be measured over {span}", self.name());
        Err(Diagnostic::error(Code::BadFlag, message).help(help).into())
    }
}

/// One outcome in a sum, and what each creature that has it is worth.
pub struct Addend<'t> {
    pub outcome: &'t str,
    pub worth: f64,
}

/// The terms of `turned + 2 * destroyed + frozen / 2`. `or` and a comma add too.
pub fn terms(text: &str) -> Option<Vec<Addend<'_>>> {
    let tokens: Vec<Token> = code(text).take(limits::PARTS + 1).collect();
    let mut terms = Vec::new();
    let is_joint = |token: &Token| token.is_one_of(&["+", ",", "or"]);
    for part in tokens.split_inclusive(is_joint) {
        let words: Vec<&str> = part.iter().filter(|it| !is_joint(it)).map(|it| it.text).collect();
        let number = |text| Number::parse(text).map(Number::to_f64);
        let (outcome, worth) = match words[..] {
            [outcome] => (outcome, 1.0),
            [times, outcome] | [times, "*", outcome] if number(times).is_some() => {
                (outcome, number(times)?)
            }
            [outcome, "*", times] => (outcome, number(times)?),
            [outcome, "/", over] => (outcome, 1.0 / number(over).filter(|over| *over > 0.0)?),
            _ => return None,
        };
        terms.push(Addend { outcome, worth });
    }
    (tokens.len() <= limits::PARTS && !is_joint(tokens.last()?)).then_some(terms)
}
