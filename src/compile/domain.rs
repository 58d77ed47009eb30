//! The values that a stat or a choice may have, read from what follows its `=`.

use std::fmt;

use super::Type;
use crate::base::{Code, Diagnostic, Number, Result, Span, Value, Word, near, quoted};
use crate::syntax::ast::{Body, Formula, FormulaKind, Operator};

/// The values that a stat may have.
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

/// What the last of `bodies` allows.
pub fn allowed(bodies: &[&Body], name: &Span) -> Result<Domain> {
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
        Some(Body::Formula(formula)) if formula.span.text().eq_ignore_ascii_case("number") => {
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
    let message = "the ends of a stat's range must be plain numbers";
    Number::parse(formula.span.text()).ok_or_else(|| bad_values(&formula.span, message).into())
}

fn bad_values(span: &Span, message: &str) -> Diagnostic {
    let help = "after `=`, write something like `whole number from 1 to 20`, `number from 0`, \
        `yes or no`, `small or large` or `text`";
    Diagnostic::error(Code::BadValue, message).at(span, "here").help(help)
}

/// The options in `a or b or c`, the last of `bodies`. `original` stands for the one before.
pub fn options(bodies: &[&Body]) -> Result<Vec<Value>> {
    let Some((Body::Formula(formula), earlier)) = bodies.split_last() else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    let mut inherited = 0;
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
                inherited = found.len();
                continue;
            }
            FormulaKind::Name(name) => Value::Word(name.word),
            FormulaKind::Text(text) => Value::Word(Word::new(text.text())),
            FormulaKind::Literal(value) => *value,
            _ => return Err(bad_values(&formula.span, "this is not a list of words").into()),
        };
        if found[..inherited].contains(&new) {
            let message = format!("the rules that this builds on already have `{new}`");
            let problem = Diagnostic::error(Code::Duplicate, message).at(&formula.span, "here");
            return Err(problem
                .help(format!("leave it out; they list {}", quoted(&found[..inherited], "and")))
                .into());
        }
        if found.contains(&new) || matches!(new, Value::Word(word) if word == "original") {
            let message = format!("`{new}` cannot be listed here");
            let problem = Diagnostic::error(Code::Duplicate, message).at(&formula.span, "here");
            return Err(problem.help("list each word once, with `original` first").into());
        }
        found.push(new);
    }
    Ok(found)
}
