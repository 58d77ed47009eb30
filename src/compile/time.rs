//! Units of time: rounds, days, and those that a rule set declares.

use std::hash::BuildHasher;

use indexmap::IndexMap;

use super::compiler::Compiler;
use super::errors::built_in;
use super::formula::Bindings;
use super::{ExprId, ExprKind, Op, Ruleset, Type, latest};
use crate::base::plurals::{all_forms, plural_of};
use crate::base::{
    Code, Diagnostic, Number, Problems, Result, Span, Word, limits, normalise, plural, quoted,
};
use crate::syntax::ast::{Name, Operator, Time};

/// The most signs on the way down to a number in a unit's length.
const FIXED_DEPTH: usize = 6;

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
    pub const NONE: Self = Self { clock: Clock::Rounds, ticks: 0 };
    pub const ROUND: Self = Self { clock: Clock::Rounds, ticks: 1 };
    const DAY: Self = Self { clock: Clock::Days, ticks: 1 };

    /// So many of it, unless that is past the limit.
    pub fn times(self, count: i64) -> Option<Self> {
        let ticks = self.ticks.checked_mul(count).filter(|it| (1..=limits::TICKS).contains(it))?;
        Some(Self { ticks, ..self })
    }
}

/// A unit's name in the plural, which is how some are declared.
fn in_plural(unit: Word) -> String {
    plural_of(unit.as_str()).unwrap_or_else(|| format!("{unit}s"))
}

/// The unit of this name, in the singular or the plural.
fn named<'u, T, S: BuildHasher>(units: &'u IndexMap<Word, T, S>, name: &str) -> Option<&'u T> {
    all_forms(&normalise(name)).find_map(|form| units.get(&Word::exact(&form)))
}

impl Ruleset {
    /// The unit that is named at `name`, in the singular or the plural.
    pub(crate) fn unit(&self, name: &Span) -> Result<Period> {
        let found = named(&self.units, name.text()).copied();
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
        let whole = match ticks / unit.ticks {
            1 => format!("1 {name}"),
            count => format!("{count} {}", in_plural(*name)),
        };
        match ticks % unit.ticks {
            0 => whole,
            ticks => format!("{whole} and {}", self.in_units(Period { clock, ticks })),
        }
    }
}

fn unknown_unit<'u>(name: &Span, known: impl Iterator<Item = &'u Word>) -> Diagnostic {
    let known: Vec<String> = known.take(limits::PARTS).copied().map(in_plural).collect();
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
            let period = self.measure(&latest(versions).name, 0).unwrap_or_else(|problems| {
                problems.0.into_iter().for_each(|problem| self.report(problem));
                Period::ROUND
            });
            // Fights look for the length of a day under `day`.
            let word = if word == "days" { Word::exact("day") } else { word };
            self.out.units.insert(word, period);
        }
    }

    /// The length of the unit that is named, which `depth` others are made of.
    fn measure(&mut self, name: &Name, depth: usize) -> Result<Period> {
        let units = &self.merged.units;
        let declared = named(units, name.word.as_str());
        let unit = match (declared.map(|versions| latest(versions)), name.word.as_str()) {
            (None, "round" | "rounds") => return Ok(Period::ROUND),
            (None, "day" | "days") => return Ok(Period::DAY),
            (None, _) => {
                let built_in = ["round", "day"].map(Word::exact);
                return Err(unknown_unit(&name.span, built_in.iter().chain(units.keys())).into());
            }
            (Some(unit), "round" | "rounds") => {
                return Err(built_in(&unit.name).help("give it another name").into());
            }
            (Some(unit), _) => unit,
        };
        let Time { count, unit: part } = &unit.length;
        if depth == limits::NESTING {
            let problem = Diagnostic::error(Code::Cycle, "this unit is made of itself");
            return Err(problem.at(&part.span, "here").help("make the least of `rounds`").into());
        }
        let part = self.measure(part, depth + 1)?;
        let times = self.typed(count, &Type::NUMBER, &mut Bindings::default());
        if !self.ty(times).can_be(&Type::NUMBER) || self.ty(times).is_unknown() {
            return Err(Problems::default());
        }
        self.fixed(times, 0).and_then(|times| part.times(times.as_whole()?)).ok_or_else(|| {
            Diagnostic::error(Code::BadValue, "a unit cannot be this long")
                .at(&count.span, "here")
                .help("give a whole number that is always the same, from 1 to a billion rounds")
                .into()
        })
    }

    /// The value of a short formula of plain numbers and the four signs.
    fn fixed(&self, id: ExprId, depth: usize) -> Option<Number> {
        let expr = Some(&self.out.exprs[id]).filter(|_| depth < FIXED_DEPTH)?;
        let operation = match expr.kind {
            ExprKind::Constant(value) => return value.as_number(),
            ExprKind::Apply(Op::Binary(Operator::Add)) => Number::plus,
            ExprKind::Apply(Op::Binary(Operator::Subtract)) => Number::minus,
            ExprKind::Apply(Op::Binary(Operator::Multiply)) => Number::times,
            ExprKind::Apply(Op::Binary(Operator::Divide)) => Number::over,
            _ => return self.fixed(expr.stands_for_its_body().then(|| expr.body())?, depth),
        };
        let [left, right] = expr.operands().map(|part| self.fixed(part, depth + 1));
        operation(left?, right?)
    }
}
