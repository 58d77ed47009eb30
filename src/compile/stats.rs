//! Declared stats, and the values that each may have.

use std::fmt;

use super::expr::ExprId;
use super::merged::Version;
use super::ruleset::OutcomeId;
use super::types::Type;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::text::{list, near, quoted};
use crate::base::value::{Value, Word};
use crate::syntax::ast::{self, Body, Formula, FormulaKind, Operator};

pub type StatId = usize;

/// Whose stat it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Caster,
    Undead,
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Caster { "caster" } else { "undead" })
    }
}

#[derive(Debug)]
pub struct Stat {
    pub owner: Owner,
    pub name: Word,
    /// Its full name where last declared or changed.
    pub span: Span,
    pub domain: Domain,
    /// Whether its default is `none`, so that a creature can go without.
    pub optional: bool,
    /// Its other spellings, in comparable form.
    pub also: Vec<Word>,
    /// What may follow a number, such as `ft`.
    pub units: Vec<String>,
    /// The events that put it back to its default.
    pub resets: Vec<Word>,
    /// For the stat that `takes damage`, the outcome at 0.
    pub falls_to: Option<OutcomeId>,
    /// The formula that reads it, outside any action.
    pub read: ExprId,
}

#[derive(Clone, Debug)]
pub enum Domain {
    Numbers {
        whole: bool,
        least: Option<Number>,
        most: Option<Number>,
    },
    /// One of these words, or `yes or no`.
    OneOf(Vec<Value>),
    Text,
    /// Its declaration has a mistake.
    Unknown,
}

impl Domain {
    pub fn contains(&self, value: Value) -> bool {
        match (self, value) {
            (&Self::Numbers { whole, least, most }, Value::Number(number)) => {
                (!whole || number.as_whole().is_some())
                    && least.is_none_or(|least| least <= number)
                    && most.is_none_or(|most| number <= most)
            }
            (Self::OneOf(options), _) => options.contains(&value),
            (Self::Text, Value::Word(_)) | (Self::Unknown, _) => true,
            _ => false,
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Numbers { .. } => Type::NUMBER,
            Self::OneOf(options) => Type::of(options.iter().copied()),
            Self::Text => Type::TEXT,
            Self::Unknown => Type::UNKNOWN,
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers { whole, least, most } => {
                f.write_str(if *whole { "a whole number" } else { "a number" })?;
                match (least, most) {
                    (Some(least), Some(most)) => write!(f, " from {least} to {most}"),
                    (Some(least), None) => write!(f, " of {least} or more"),
                    (None, Some(most)) => write!(f, " up to {most}"),
                    (None, None) => Ok(()),
                }
            }
            Self::OneOf(options) => f.write_str(&quoted(options, "or")),
            Self::Text | Self::Unknown => f.write_str("a word"),
        }
    }
}

impl Stat {
    /// Everything but `falls_to` and `read`, which need other names.
    pub fn new(versions: &[Version<ast::Stat>], problems: &mut Problems) -> Self {
        let items = || versions.iter().map(|version| version.item);
        let field = &versions[versions.len() - 1].item.field;
        let owner = match field.owner.word.as_str() {
            "caster" => Some(Owner::Caster),
            "undead" => Some(Owner::Undead),
            other => {
                let message = format!("a stat belongs to `caster` or `undead`, not `{other}`");
                let problem =
                    Diagnostic::error(Code::UnknownName, message).at(&field.owner.span, "neither");
                problems.push(problem.suggest(&field.owner.span, ["caster", "undead"]));
                None
            }
        };
        let bodies: Vec<&Body> = items().filter_map(|item| item.body.as_ref()).collect();
        let default = items().rev().find_map(|item| item.default.as_ref());
        let resets = items().rev().map(|item| &item.resets).find(|events| !events.is_empty());
        Self {
            owner: owner.unwrap_or(Owner::Undead),
            name: field.member.word,
            span: field.span(),
            domain: problems.keep(domain(&bodies, &field.span())).unwrap_or(Domain::Unknown),
            optional: default
                .is_some_and(|formula| matches!(*formula.kind, FormulaKind::Literal(Value::None))),
            also: items().flat_map(|item| &item.also).map(|name| name.word).collect(),
            units: items()
                .flat_map(|item| &item.units)
                .map(|unit| unit.text().to_lowercase())
                .collect(),
            resets: resets.into_iter().flatten().map(|name| name.word).collect(),
            falls_to: None,
            read: 0,
        }
    }

    /// Whether a creature may have this value.
    pub fn allows(&self, value: Value) -> bool {
        self.domain.contains(value) || (self.optional && value == Value::None)
    }
}

/// What the last of `bodies` allows.
fn domain(bodies: &[&Body], name: &Span) -> Result<Domain> {
    match bodies.last() {
        Some(Body::Text(_)) => Ok(Domain::Text),
        Some(Body::Numbers(numbers)) => {
            let end = |end: &Option<Formula>| end.as_ref().map(plain_number).transpose();
            let (least, most) = (end(&numbers.least)?, end(&numbers.most)?);
            if least.zip(most).is_some_and(|(least, most)| least > most) {
                return Err(bad_values(&numbers.span, "this range runs backwards").into());
            }
            Ok(Domain::Numbers { whole: numbers.whole, least, most })
        }
        Some(Body::Formula(formula)) if matches!(&*formula.kind, FormulaKind::Name(name) if name.word == "number") => {
            Ok(Domain::Numbers { whole: false, least: None, most: None })
        }
        Some(Body::Formula(Formula { span, .. })) if is_sort(span.text()) => {
            Err(bad_values(span, &format!("`{}` is not a sort of stat", span.text())).into())
        }
        Some(Body::Formula(_)) => options(bodies).map(Domain::OneOf),
        None => Err(bad_values(name, "this stat does not say what values it can have").into()),
    }
}

/// Whether a lone word is meant as a sort of value, and not as the only word that a stat can be.
fn is_sort(word: &str) -> bool {
    let sorts = ["number", "text", "integer", "whole", "boolean", "string"];
    ["int", "bool"].contains(&word) || !near(word, sorts).is_empty()
}

fn plain_number(formula: &Formula) -> Result<Number> {
    let problem =
        || bad_values(&formula.span, "the ends of a stat's range must be plain numbers").into();
    Number::parse(formula.span.text()).ok_or_else(problem)
}

fn bad_values(span: &Span, message: &str) -> Diagnostic {
    let forms =
        ["whole number from 1 to 20", "number from 0", "yes or no", "small or large", "text"];
    Diagnostic::error(Code::BadValue, message).at(span, "here").help(format!(
        "after `=`, write something like {}",
        list(forms.map(|form| format!("`{form}`")), "or")
    ))
}

/// The options in `a or b or c`, the last of `bodies`. `original` stands for the one before.
pub fn options(bodies: &[&Body]) -> Result<Vec<Value>> {
    let Some((Body::Formula(formula), earlier)) = bodies.split_last() else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    let mut waiting = vec![formula];
    while let Some(formula) = waiting.pop() {
        let new = match &*formula.kind {
            FormulaKind::Binary(Operator::Or, left, right) => {
                waiting.extend([right, left]);
                continue;
            }
            FormulaKind::Name(name)
                if name.word == "original" && !earlier.is_empty() && found.is_empty() =>
            {
                found = options(earlier)?;
                continue;
            }
            FormulaKind::Name(name) => Value::Word(name.word),
            FormulaKind::Text(text) => Value::Word(Word::new(text.text())),
            FormulaKind::Literal(value) => *value,
            _ => return Err(bad_values(&formula.span, "this is not a list of words").into()),
        };
        if found.contains(&new) || matches!(new, Value::Word(word) if word == "original") {
            let problem =
                Diagnostic::error(Code::Duplicate, format!("`{new}` cannot be listed here"));
            return Err(problem
                .at(&formula.span, "here")
                .help("list each word once, with `original` first")
                .into());
        }
        found.push(new);
    }
    Ok(found)
}
