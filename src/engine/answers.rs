//! What a user asks of an attempt, and where its rolls and choices come from.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::attempt::Wanted;
use super::{Cue, OpenQuestion};
use crate::base::dice::Hand;
use crate::base::{
    Code, Diagnostic, Dice, Number, Problems, Result, Span, Value, Word, list, plural,
};
use crate::compile::{Action, Domain, Ruleset, VariableId};
use crate::input::reading;
use crate::syntax::ast::DefinitionKind;

/// Which action to take, as whom, and with which dice and choices. The default is the first
/// action and the first caster, with random dice and the usual choices.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub(crate) action: Option<Span>,
    pub(crate) caster: Option<Span>,
    /// Each is a name, then values.
    pub(crate) rolls: Vec<Span>,
    pub(crate) choices: Vec<Span>,
    /// The names of the targets.
    pub(crate) picks: Option<Span>,
    /// What set the action off, if no caster took it. This then says who does what.
    pub(crate) cue: Option<Cue>,
    /// How many of each one's values have gone to actions that happened by themselves.
    pub(crate) used: Vec<(Word, usize)>,
}

impl Request {
    /// Takes the action with this name.
    #[must_use]
    pub fn action(self, name: &str) -> Self {
        Self { action: Some(Span::typed("--action", name)), ..self }
    }

    /// Acts as the caster with this name.
    #[must_use]
    pub fn caster(self, name: &str) -> Self {
        Self { caster: Some(Span::typed("--as", name)), ..self }
    }

    /// Names the targets, the first choice first, where the action has a `pick` line:
    /// `Ghoul 2, wights`.
    #[must_use]
    pub fn pick(self, names: &str) -> Self {
        Self { picks: Some(Span::typed("--pick", names)), ..self }
    }

    /// Gives what real dice showed, in the order used: `check=12,6,16`.
    #[must_use]
    pub fn roll(mut self, values: &str) -> Self {
        self.rolls.push(Span::typed("--roll", values));
        self
    }

    /// Gives a player's choices in the order asked, or one for all: `press=hold`.
    #[must_use]
    pub fn choose(mut self, values: &str) -> Self {
        self.choices.push(Span::typed("--choose", values));
        self
    }
}

/// The values given for one roll or choice.
pub struct Given {
    pub variable: VariableId,
    pub name: Span,
    pub values: Vec<(Value, Span)>,
    pub used: usize,
}

/// Reads a request's rolls and choices, checking all that can be checked before the attempt.
pub fn given(ruleset: &Ruleset, action: &Action, request: &Request) -> Result<Vec<Given>> {
    let (mut all, mut problems) = (Vec::<Given>::new(), Problems::default());
    for (lines, kind) in
        [(&request.rolls, DefinitionKind::Roll), (&request.choices, DefinitionKind::Choice)]
    {
        for line in lines {
            let Some(read) = problems.keep(read(ruleset, action, line, kind)) else { continue };
            match all.iter_mut().find(|earlier| earlier.variable == read.variable) {
                Some(earlier) => earlier.values.extend(read.values),
                None => all.push(read),
            }
        }
    }
    for given in &mut all {
        let name = ruleset.variables[given.variable].name;
        given.used = request.used.iter().find(|it| it.0 == name).map_or(0, |it| it.1);
    }
    let is_standing = |given: &Given| {
        ruleset.variables[given.variable].kind == DefinitionKind::Choice && given.values.len() == 1
    };
    all.retain(|given| given.used < given.values.len() || is_standing(given));
    problems.or(all)
}

/// Reads a name and its values.
pub fn read(
    ruleset: &Ruleset,
    action: &Action,
    line: &Span,
    kind: DefinitionKind,
) -> Result<Given> {
    let (noun, words) = (kind.noun(), reading::words(line));
    let Some((name, rest)) =
        words.split_first().filter(|(_, rest)| rest.iter().any(|word| !reading::is_comma(word)))
    else {
        let model = if kind == DefinitionKind::Roll { "check=12,6,16" } else { "press=hold" };
        let problem = Diagnostic::error(
            Code::BadFlag,
            format!("this needs the name of a {noun}, and then its values"),
        );
        return Err(problem.at(line, "here").help(format!("for example `{model}`")).into());
    };
    // The action's own version comes first. One that it never uses is left over, not unknown.
    let ids =
        ruleset.variables_of(action).into_iter().chain(VariableId::below(ruleset.variables.len()));
    let ids = ids.filter(|&id| ruleset.variables[id].kind == kind);
    let word = Word::new(name.text());
    let Some(variable) = ids.clone().find(|&id| ruleset.variables[id].name == word) else {
        let names: std::collections::BTreeSet<Word> =
            ids.map(|id| ruleset.variables[id].name).collect();
        let problem = Diagnostic::no_such(Code::UnknownName, noun, name.text())
            .at(name, "not in this rule set");
        return Err(if names.is_empty() {
            problem.help(format!("these rules have no {noun}s"))
        } else {
            problem.suggest(name, names)
        }
        .into());
    };
    let options = &ruleset.variables[variable].options;
    let pieces: Vec<Span> = if options.is_empty() {
        rest.iter().filter(|word| !reading::is_comma(word)).cloned().collect()
    } else {
        rest.split(reading::is_comma)
            .filter_map(|words| Some(words.first()?.to(words.last()?)))
            .collect()
    };
    let value = |span: Span| {
        if kind == DefinitionKind::Roll && Hand::read(span.text()).is_some_and(|it| it.0.len() > 1)
        {
            return Ok((Value::Word(Word::exact(span.text())), span));
        }
        let (value, allowed) = if options.is_empty() {
            let whole = kind == DefinitionKind::Roll || ruleset.variables[variable].whole;
            (
                Number::parse(span.text()).map(Value::Number),
                Domain::Numbers { whole, least: None, most: None },
            )
        } else {
            (reading::option(span.text(), options), Domain::OneOf(options.clone()))
        };
        let value = value.filter(|&value| allowed.contains(value));
        value.map(|value| (value, span.clone())).ok_or_else(|| not_allowed(word, &span, &allowed))
    };
    Ok(Given {
        variable,
        name: name.clone(),
        values: pieces.into_iter().map(value).collect::<Result<_>>()?,
        used: 0,
    })
}

pub fn not_allowed(name: Word, span: &Span, allowed: &Domain) -> Problems {
    Diagnostic::error(Code::BadValue, format!("`{name}` cannot be `{}`", span.text()))
        .at(span, "not possible")
        .help(format!("it must be {allowed}"))
        .into()
}

pub fn impossible_roll(dice: Dice, written: Value) -> Diagnostic {
    let help = match dice {
        Dice { by_face: true, count: 2.., .. } => {
            "the rules ask about each die, so give each one's face, with `+` between them"
        }
        Dice { counted: Some(_), .. } => "give the number of dice that count",
        _ => "give the total of the kept dice, without any modifier",
    };
    Diagnostic::error(Code::ImpossibleRoll, format!("{dice} cannot show {written}")).help(help)
}

/// The result that a given total, or each given face, stands for, if the dice can show it.
pub fn possible((written, span): &(Value, Span), dice: Dice) -> Result<Value> {
    dice.result(*written).ok_or_else(|| {
        let (least, most) = dice.totals().into_inner();
        let label = match written {
            Value::Number(_) if !dice.by_face => format!("not from {least} to {most}"),
            _ => format!("not {} from 1 to {}", plural(dice.count, "face"), dice.sides),
        };
        let is_in_a_gap = dice.explodes
            && written.as_number().is_some_and(|it| it.floor() > least && it.floor() < most);
        let label =
            if is_in_a_gap { "a die on its top face is rolled again".into() } else { label };
        impossible_roll(dice, *written).at(span, label).into()
    })
}

/// Random dice for the `index`th use of a seed.
pub fn generator(seed: u64, index: u64) -> Xoshiro256PlusPlus {
    use rand::Rng;
    let mixed = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(mixed ^ index)
}

impl Given {
    /// Uses the next value, if there is one. A single choice serves whenever it is on offer.
    pub fn next(&mut self, wanted: &Wanted) -> Result<Option<Value>> {
        let serves_all = matches!(wanted, Wanted::Choice { .. }) && self.values.len() == 1;
        let Some(next) = self.values.get(if serves_all { 0 } else { self.used }) else {
            return Ok(None);
        };
        let (value, span) = next;
        let value = match wanted {
            Wanted::Roll(dice) => possible(next, *dice)?,
            Wanted::Choice { options, .. } if options.contains(*value) => *value,
            Wanted::Choice { options: Domain::OneOf(offered), .. } if serves_all => offered[0],
            Wanted::Choice { options, .. } => {
                return Err(not_allowed(Word::new(self.name.text()), span, options));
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
        let (variable, rest) =
            (&ruleset.variables[given.variable], given.values.get(given.used..)?);
        let standing = variable.kind == DefinitionKind::Choice && given.values.len() == 1;
        let first = rest.first().filter(|_| !standing)?;
        let values = list(rest.iter().map(|value| value.0), "and");
        let problem = Diagnostic::warning(
            Code::LeftoverValues,
            format!(
                "`{}` was needed {}, so {values} went unused",
                variable.name,
                plural(given.used, "time")
            ),
        );
        Some(
            problem
                .at(&first.1, "left over from here")
                .help("a roll is made, and a choice asked, only when a rule needs it"),
        )
    };
    given.iter().filter_map(warn).collect()
}
