//! Units of time: rounds, days, and those that a rule set declares.

use indexmap::IndexMap;

use super::compiler::Compiler;
use super::errors::built_in;
use super::{Merged, Ruleset, latest};
use crate::base::{Code, Diagnostic, Result, Span, Word, limits, plural, quoted};
use crate::syntax::ast::Name;

/// What makes a length of time run out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    #[default]
    Rounds,
    /// Each `new day`. Only rules that do not say how many rounds a day has count days apart.
    Days,
}

impl Clock {
    pub fn tick(self) -> &'static str {
        if self == Self::Days { "day" } else { "round" }
    }

    /// What formulas and encounters call the time that is left.
    pub fn key(self) -> &'static str {
        if self == Self::Days { "days_left" } else { "rounds_left" }
    }
}

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub clock: Clock,
    pub ticks: i64,
}

/// Each unit, by its name in the singular.
pub type Units = IndexMap<Word, Period>;

impl Period {
    pub const ROUND: Self = Self { clock: Clock::Rounds, ticks: 1 };
    pub const DAY: Self = Self { clock: Clock::Days, ticks: 1 };

    /// So many of it, unless that is past the limit.
    pub fn times(self, count: i64) -> Option<Self> {
        let ticks = self.ticks.checked_mul(count).filter(|it| (1..=limits::TICKS).contains(it))?;
        Some(Self { ticks, ..self })
    }
}

/// `word`, and each singular that it could have.
fn singulars(word: &str) -> impl Iterator<Item = Word> {
    ["", "s", "es"].into_iter().filter_map(|ending| word.strip_suffix(ending)).map(Word::new)
}

impl Ruleset {
    /// The unit that is named at `name`, in the singular or the plural.
    pub(crate) fn unit(&self, name: &Span) -> Result<Period> {
        let word = name.text().to_lowercase();
        let found = singulars(&word).find_map(|word| self.units.get(&word).copied());
        found.ok_or_else(|| unknown_unit(name, self.units.keys()).into())
    }

    pub(crate) fn day(&self) -> Period {
        self.units[&Word::exact("day")]
    }

    /// A length of time in the largest unit that fits, and the rest: `2 turns and 5 rounds`.
    pub(crate) fn in_units(&self, Period { clock, ticks }: Period) -> String {
        let fitting = self.units.iter().filter(|(_, it)| it.clock == clock && it.ticks <= ticks);
        let Some((name, unit)) = fitting.rev().max_by_key(|(_, unit)| unit.ticks) else {
            return plural(ticks, clock.tick());
        };
        let whole = plural(ticks / unit.ticks, name.as_str());
        match ticks % unit.ticks {
            0 => whole,
            ticks => format!("{whole} and {}", self.in_units(Period { clock, ticks })),
        }
    }
}

fn unknown_unit<'u>(name: &Span, known: impl Iterator<Item = &'u Word>) -> Diagnostic {
    let known: Vec<String> = known.take(limits::PARTS).map(|it| format!("{it}s")).collect();
    let singular = name.text().trim_end_matches('s');
    let help = format!(
        "write {}, or say how long it is in your game, as in `unit {singular} = 10 rounds`",
        quoted(&known, "or")
    );
    let problem = Diagnostic::no_such(Code::UnknownName, "unit of time", name.text());
    let problem = problem.at(name, "not a unit of these rules").suggest(name, &known);
    if problem.fix.is_some() { problem } else { problem.help(help) }
}

impl Compiler<'_> {
    pub fn units(&mut self) {
        let built_in = [("round", Period::ROUND), ("day", Period::DAY)];
        self.out.units = built_in.map(|(name, period)| (Word::exact(name), period)).into();
        for (&word, versions) in &self.merged.units {
            let name = &latest(versions).name;
            let period = measure(self.merged, name, 0).unwrap_or_else(|problem| {
                self.report(*problem);
                Period::ROUND
            });
            self.out.units.insert(word, period);
        }
    }
}

/// The length of the unit that is named, which `depth` others are made of.
fn measure(merged: &Merged, name: &Name, depth: usize) -> Result<Period, Box<Diagnostic>> {
    let declared = singulars(name.word.as_str()).find_map(|word| merged.units.get(&word));
    let unit = match (declared.map(|versions| latest(versions)), name.word.as_str()) {
        (None, "round" | "rounds") => return Ok(Period::ROUND),
        (None, "day" | "days") => return Ok(Period::DAY),
        (None, _) => {
            let built_in = ["round", "day"].map(Word::exact);
            return Err(unknown_unit(&name.span, built_in.iter().chain(merged.units.keys())).into());
        }
        (Some(unit), "round" | "rounds") => {
            return Err(built_in(&unit.name).help("give it another name").into());
        }
        (Some(unit), _) => unit,
    };
    let bad = |message: &str, help: &str| {
        Diagnostic::error(Code::BadValue, message).at(&unit.count, "here").help(help).into()
    };
    if depth == limits::NESTING {
        return Err(bad("this unit is made of itself", "make the smallest unit of `rounds`"));
    }
    let part = measure(merged, &unit.of, depth + 1)?;
    let count = unit.count.text().parse().ok();
    count.and_then(|count| part.times(count)).ok_or_else(|| {
        bad("a unit cannot be this long", "give a whole number, from 1 to a billion rounds in all")
    })
}
