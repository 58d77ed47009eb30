//! Reads a stat's value from text, as people type it and books print it.

use super::roster::Token;
use crate::compile::stats::{Domain, Stat};
use crate::diagnostic::{Diagnostic, Result};
use crate::number::Number;
use crate::text::{as_typed, normalise};
use crate::value::{Value, Word};

/// Printed Hit Dice such as `5+1*`.
pub struct HitDice {
    pub dice: Number,
    pub plus: i64,
    pub stars: i64,
}

/// The value of `stat` that `token` gives.
pub fn value(stat: &Stat, token: &Token) -> Result<Value> {
    let text = token.text();
    let value = match &stat.domain {
        Domain::Numbers { .. } => number(text, &stat.units).map(Value::Number),
        Domain::OneOf(options) => option(text, options),
        Domain::Text | Domain::Unknown => Some(Value::Word(Word::new(text))),
    };
    let nothing = || stat.optional && matches!(&*as_typed(text).to_lowercase(), "" | "-" | "none");
    match value {
        _ if nothing() => Ok(Value::None),
        Some(value) => allowed(stat, value, token),
        None => Err(unreadable(stat, token).into()),
    }
}

pub fn allowed(stat: &Stat, value: Value, token: &Token) -> Result<Value> {
    if stat.allows(value) {
        return Ok(value);
    }
    let problem = Diagnostic::error("out-of-range", format!("`{}` cannot be {value}", stat.name));
    Err(problem.at(&token.span, "out of range").help(format!("it must be {}", stat.domain)).into())
}

fn unreadable(stat: &Stat, token: &Token) -> Diagnostic {
    let problem =
        Diagnostic::error("bad-value", format!("`{}` cannot be `{}`", stat.name, token.text()))
            .at(
                &token.span,
                format!(
                    "not {}",
                    if matches!(stat.domain, Domain::OneOf(_)) {
                        "one of its words"
                    } else {
                        "a number"
                    }
                ),
            )
            .help(format!("it must be {}", stat.domain));
    match &stat.domain {
        Domain::OneOf(options) => {
            problem.suggest(&token.span, options.iter().map(Value::to_string))
        }
        _ => problem,
    }
}

/// A number, perhaps followed by one of `units`.
fn number(text: &str, units: &[String]) -> Option<Number> {
    Number::parse(text).or_else(|| {
        let text = as_typed(text).to_lowercase();
        let text = text.trim_end_matches('.');
        units.iter().find_map(|unit| Number::parse(text.strip_suffix(unit.as_str())?))
    })
}

/// The one of `options` that `text` spells.
pub fn option(text: &str, options: &[Value]) -> Option<Value> {
    let word = normalise(text);
    let truth = match word.as_str() {
        "yes" | "true" | "y" | "1" => Some(Value::YES),
        "no" | "false" | "n" | "0" => Some(Value::NO),
        "none" => Some(Value::None),
        _ => None,
    };
    let readings =
        [truth, Number::parse(text).map(Value::Number), Some(Value::Word(Word::exact(&word)))];
    readings.into_iter().flatten().find(|value| options.contains(value))
}

/// A value whose sort is not declared: a number, yes or no, `none`, or else a word.
pub fn loose(text: &str) -> Value {
    let plain = Number::parse(text).map(Value::Number);
    plain
        .or_else(|| option(text, &[Value::YES, Value::NO, Value::None]))
        .unwrap_or_else(|| Value::Word(Word::new(text)))
}

/// Reads `2`, `½`, `4+1`, `1-1`, `2*` or `2d8+6`. The dice in `2d8+6` count, not the hit points.
pub fn hit_dice(stat: &Stat, token: &Token) -> Result<HitDice> {
    if let Some(dice) = number(token.text(), &stat.units) {
        return Ok(HitDice { dice, plus: 0, stars: 0 });
    }
    let text = as_typed(token.text()).to_lowercase();
    let stars = text.matches('*').count() as i64;
    let text = text.split('(').next().unwrap_or("").replace('*', "");
    let text =
        stat.units.iter().fold(text.trim(), |text, unit| text.trim_end_matches(unit.as_str()));
    let (dice, plus) = text.rfind(['+', '-']).map_or((text, "0"), |at| text.split_at(at));
    let (count, sides) = dice.split_once('d').unwrap_or((dice, "1"));
    let whole = |text: &str| Number::parse(text)?.as_whole();
    let read = Number::parse(count).zip(whole(plus)).filter(|_| whole(sides).is_some());
    let range = read.is_some_and(|(count, plus)| {
        !dice.contains('d') && Number::whole(plus.saturating_neg()) > count && plus < -1
    });
    let (label, help) = match read {
        Some((dice, plus)) if !range => return Ok(HitDice { dice, plus, stars }),
        _ if range || text.contains(" to ") => {
            ("this is a range", "give the Hit Dice of this one creature")
        }
        _ => ("not Hit Dice", "write them like `2`, `\"1/2\"`, `\"4+1\"`, `\"2*\"` or `\"2d8+6\"`"),
    };
    let problem =
        Diagnostic::error("bad-value", format!("`{}` cannot be `{}`", stat.name, token.text()));
    Err(problem.at(&token.span, label).help(help).into())
}
