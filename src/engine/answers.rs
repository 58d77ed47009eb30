//! The rolls and choices that a request gives, and the seeded dice that roll the rest.

use std::collections::BTreeSet;
use std::fmt::Display;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{OpenQuestion, Request, Wanted};
use crate::base::dice::Hand;
use crate::base::{
    Code, Diagnostic, Dice, Number, Problems, Result, Span, Value, Word, list, plural,
};
use crate::compile::{Action, Domain, Ruleset, Variable, VariableId};
use crate::input::reading::{self, is_comma};
use crate::syntax::ast::DefinitionKind;

/// The values given for one roll or choice.
pub struct Given {
    pub variable: VariableId,
    kind: DefinitionKind,
    pub name: Span,
    pub values: Vec<(Value, Span)>,
    /// How many times a value has been taken.
    pub used: usize,
}

/// Reads a request's rolls and choices, checking all that can be checked before the attempt.
pub fn given(ruleset: &Ruleset, action: &Action, request: &Request) -> Result<Vec<Given>> {
    let mut all: Vec<Given> = Vec::new();
    let mut problems = Problems::default();
    let rolls = request.rolls.iter().map(|line| (line, DefinitionKind::Roll));
    let choices = request.choices.iter().map(|line| (line, DefinitionKind::Choice));
    for (line, kind) in rolls.chain(choices) {
        let Some(read) = problems.keep(read(ruleset, action, line, kind)) else { continue };
        match all.iter_mut().find(|earlier| earlier.variable == read.variable) {
            Some(earlier) => earlier.values.extend(read.values),
            None => all.push(read),
        }
    }
    for given in &mut all {
        let name = ruleset.variables[given.variable].name;
        given.used = request.used.iter().find(|it| it.0 == name).map_or(0, |it| it.1);
    }
    all.retain(|given| given.used < given.values.len() || given.serves_all());
    problems.or(all)
}

/// Reads a name and its values.
pub fn read(
    ruleset: &Ruleset,
    action: &Action,
    line: &Span,
    kind: DefinitionKind,
) -> Result<Given> {
    let words = reading::words(line);
    let has_values = |rest: &[Span]| !rest.iter().all(is_comma);
    let Some((name, rest)) = words.split_first().filter(|(_, rest)| has_values(rest)) else {
        let message = format!("this needs the name of a {}, and then its values", kind.noun());
        let model = if kind == DefinitionKind::Roll { "check=12,6,16" } else { "press=hold" };
        let problem = Diagnostic::error(Code::BadFlag, message).at(line, "here");
        return Err(problem.help(format!("for example `{model}`")).into());
    };
    let id = variable_called(ruleset, action, name, kind)?;
    let variable = &ruleset.variables[id];
    // An option can be several words, so only commas part those.
    let pieces: Vec<Span> = if variable.options.is_empty() {
        rest.iter().filter(|word| !is_comma(word)).cloned().collect()
    } else {
        rest.split(is_comma).filter_map(|words| Some(words.first()?.to(words.last()?))).collect()
    };
    let values = pieces.into_iter().map(|piece| Ok((value(variable, &piece)?, piece)));
    let values = values.collect::<Result<_>>()?;
    Ok(Given { variable: id, kind, name: name.clone(), values, used: 0 })
}

/// The action's own version comes first. One that it never uses is left over, not unknown.
fn variable_called(
    ruleset: &Ruleset,
    action: &Action,
    name: &Span,
    kind: DefinitionKind,
) -> Result<VariableId> {
    let all = VariableId::below(ruleset.variables.len());
    let ids = ruleset.variables_of(action).into_iter().chain(all);
    let ids = ids.filter(|&id| ruleset.variables[id].kind == kind);
    let word = Word::new(name.text());
    ids.clone().find(|&id| ruleset.variables[id].name == word).ok_or_else(|| {
        let names: BTreeSet<Word> = ids.map(|id| ruleset.variables[id].name).collect();
        let problem = Diagnostic::no_such(Code::UnknownName, kind.noun(), name.text())
            .at(name, "not in this rule set");
        if names.is_empty() {
            return problem.help(format!("these rules have no {}s", kind.noun())).into();
        }
        problem.suggest(name, names).into()
    })
}

/// One value of a roll or a choice. The faces of several dice stay as they are written.
fn value(variable: &Variable, typed: &Span) -> Result<Value> {
    let text = typed.text();
    let is_roll = variable.kind == DefinitionKind::Roll;
    if is_roll && Hand::read(text).is_some_and(|hand| hand.0.len() > 1) {
        return Ok(Value::Word(Word::exact(text)));
    }
    let options = &variable.options;
    if options.is_empty() {
        let numbers = Domain::Numbers { whole: is_roll || variable.whole, least: None, most: None };
        return allowed(variable.name, Number::parse(text).map(Value::Number), typed, &numbers);
    }
    allowed(variable.name, reading::option(text, options), typed, &Domain::OneOf(options.clone()))
}

/// The `value` that was `typed` for `name`, if that is one and is in `domain`.
pub fn allowed(
    name: impl Display,
    value: Option<Value>,
    typed: &Span,
    domain: &Domain,
) -> Result<Value> {
    value.filter(|&value| domain.contains(value)).ok_or_else(|| {
        Diagnostic::error(Code::BadValue, format!("`{name}` cannot be `{}`", typed.text()))
            .at(typed, "not possible")
            .help(format!("it must be {domain}"))
            .into()
    })
}

/// The result that a given total, or each given face, stands for, if the dice can show it.
pub fn possible((written, span): &(Value, Span), dice: Dice) -> Result<Value> {
    if let Some(result) = dice.result(*written) {
        return Ok(result);
    }
    let (least, most) = dice.totals().into_inner();
    let label = match written {
        Value::Number(total) if dice.explodes && least < total.floor() && total.floor() < most => {
            "a die on its top face is rolled again".to_owned()
        }
        Value::Number(_) if !dice.by_face => format!("not from {least} to {most}"),
        _ => format!("not {} from 1 to {}", plural(dice.count, "face"), dice.sides),
    };
    let help = match dice {
        Dice { by_face: true, count: 2.., .. } => {
            "the rules ask about each die, so give each one's face, with `+` between them"
        }
        Dice { counted: Some(_), .. } => "give the number of dice that count",
        _ => "give the total of the kept dice, without any modifier",
    };
    let problem = Diagnostic::error(Code::ImpossibleRoll, format!("{dice} cannot show {written}"));
    Err(problem.at(span, label).help(help).into())
}

/// Random dice for the `index`th use of a seed.
pub fn generator(seed: u64, index: u64) -> Xoshiro256PlusPlus {
    let mixed = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(mixed ^ index)
}

impl Given {
    /// Whether it is a single choice, which serves whenever it is on offer.
    fn serves_all(&self) -> bool {
        self.kind == DefinitionKind::Choice && self.values.len() == 1
    }

    /// Uses the next value, if there is one.
    pub fn next(&mut self, wanted: &Wanted) -> Result<Option<Value>> {
        let place = if self.serves_all() { 0 } else { self.used };
        let Some(next @ (value, span)) = self.values.get(place) else { return Ok(None) };
        let value = match wanted {
            Wanted::Roll(dice) => possible(next, *dice)?,
            Wanted::Choice { options: Domain::OneOf(offered), .. }
                if self.serves_all() && !offered.contains(value) =>
            {
                offered[0]
            }
            Wanted::Choice { options, .. } => {
                allowed(Word::new(self.name.text()), Some(*value), span, options)?
            }
        };
        self.used += 1;
        Ok(Some(value))
    }

    /// The report that the values ran out before `question`.
    pub fn too_few(&self, question: &OpenQuestion) -> Diagnostic {
        let whose = question.about.as_ref().map(|about| format!(" for {about}"));
        let message =
            format!("`{}` needs another value{}", question.name, whose.unwrap_or_default());
        let (_, first) = &self.values[0];
        let (_, last) = &self.values[self.values.len() - 1];
        let all = if last.is_in(&first.source) { first.to(last) } else { last.clone() };
        Diagnostic::error(Code::TooFewValues, message)
            .at(&all, format!("only {}", plural(self.values.len(), "value")))
            .help("give one for each time that it is needed, in order")
    }
}

/// A warning for each roll or choice with values that were never needed.
pub fn leftovers(ruleset: &Ruleset, given: &[Given]) -> Vec<Diagnostic> {
    let warn = |given: &Given| {
        let rest = given.values.get(given.used..).filter(|_| !given.serves_all())?;
        let (_, first) = rest.first()?;
        let name = ruleset.variables[given.variable].name;
        let times = plural(given.used, "time");
        let values = list(rest.iter().map(|(value, _)| value), "and");
        let message = format!("`{name}` was needed {times}, so {values} went unused");
        let help = "a roll is made, and a choice asked, only when a rule needs it";
        Some(
            Diagnostic::warning(Code::LeftoverValues, message)
                .at(first, "left over from here")
                .help(help),
        )
    };
    given.iter().filter_map(warn).collect()
}
