//! Reads a stat's value from text, as people type it and books print it.

use super::roster::Token;
use crate::base::code::Code;
use crate::base::date;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::number::Number;
use crate::base::text::{as_typed, normalise, quoted};
use crate::base::value::{Value, Word};
use crate::compile::stats::{Domain, Stat};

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
        // What is never below 1 is a score, and `+2` for it is a modifier put in its place.
        Domain::Numbers { least: Some(Number::ONE), .. } if text.starts_with('+') => {
            let problem = bad_value(stat, token).at(&token.span, "this looks like a modifier");
            return Err(problem.help(format!("give the number itself, {}", stat.domain)).into());
        }
        Domain::Numbers { .. } if let Ok(whole) = text.parse() => Some(Value::whole(whole)),
        Domain::Numbers { .. } => number(before_brackets(text), &stat.units).map(Value::Number),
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
    let problem = Diagnostic::error(Code::OutOfRange, format!("`{}` cannot be {value}", stat.name));
    // Spreadsheets count days from 1900, and these are the years from 2009 to 2064.
    let day = value.as_number().and_then(Number::as_whole).filter(|n| (40_000..60_000).contains(n));
    let label = day.map_or("out of range", |_| "a spreadsheet may have turned this into a date");
    Err(problem.at(&token.span, label).help(format!("it must be {}", stat.domain)).into())
}

fn unreadable(stat: &Stat, token: &Token) -> Diagnostic {
    let (problem, must) = (bad_value(stat, token), format!("it must be {}", stat.domain));
    match &stat.domain {
        Domain::OneOf(options) => problem
            .at(&token.span, "not one of its words")
            .help(must)
            .suggest(&token.span, options.iter().map(Value::to_string)),
        _ if stat.units.is_empty() => not_a_number(stat, token, "not a number", must),
        _ => {
            let help = format!("{must}, alone or followed by {}", quoted(&stat.units, "or"));
            not_a_number(stat, token, "not a number", help)
        }
    }
}

fn bad_value(stat: &Stat, token: &Token) -> Diagnostic {
    Diagnostic::error(Code::BadValue, format!("`{}` cannot be `{}`", stat.name, token.text()))
}

/// The problem with a number, naming the cause if a spreadsheet is likely to be it.
fn not_a_number(stat: &Stat, token: &Token, label: &str, help: String) -> Diagnostic {
    const AS_TEXT: &str = "format those cells as text, and type it again";
    let text = as_typed(token.text()).to_lowercase();
    let (label, help) = match date::day_and_month(&text).as_deref() {
        Some([low, high]) => (
            "a spreadsheet turned this into a date",
            format!("it was probably `{low}/{high}` or `{low}-{high}`; {AS_TEXT}"),
        ),
        Some(_) => ("a spreadsheet turned this into a date", AS_TEXT.to_owned()),
        None if text.contains(',') && Number::parse(&text.replacen(',', ".", 1)).is_some() => (
            "this comma could mark decimals or thousands",
            format!("write `{}` or `{}`", text.replace(',', "."), text.replace(',', "")),
        ),
        None if text.starts_with(['#', '=']) => {
            ("a spreadsheet's formula, or its error", "put the number itself in the cell".into())
        }
        None => (label, help),
    };
    bad_value(stat, token).at(&token.span, label).help(help)
}

/// A number, perhaps with a decimal comma, and perhaps followed by one of `units`.
fn number(text: &str, units: &[String]) -> Option<Number> {
    let bare = |text: &str| {
        Number::parse(text).or_else(|| {
            // `1,250` could be either, and so is neither.
            let (whole, decimals) = text.trim().split_once(',')?;
            let clear = !decimals.is_empty() && (decimals.len() != 3 || whole == "0");
            Number::parse(&format!("{whole}.{decimals}")).filter(|_| clear)
        })
    };
    bare(text).or_else(|| {
        let text = as_typed(text).to_lowercase().replace(['’', '′'], "'");
        let text = text.trim_end_matches('.');
        units.iter().find_map(|unit| bare(text.strip_suffix(unit.as_str())?))
    })
}

/// What comes before a remark in brackets, as in a stat block's `12 (+1)`.
fn before_brackets(text: &str) -> &str {
    text.split_once('(').filter(|_| text.trim_end().ends_with(')')).map_or(text, |parts| parts.0)
}

/// The one of `options` that `text` spells.
pub fn option(text: &str, options: &[Value]) -> Option<Value> {
    let word = normalise(text);
    let truth = match word.as_str() {
        "yes" | "true" | "y" | "1" | "✓" | "✔" => Some(Value::YES),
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
    // In `22 (5d8)`, the first number is the hit points.
    let (outside, inside) = text.split_once('(').unwrap_or((&text, ""));
    let rolled = inside.split_once('d').is_some_and(|(count, _)| Number::parse(count).is_some());
    let text =
        if rolled && !outside.contains('d') && !inside.contains("hp") { "" } else { outside }
            .replace('*', "");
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
    Err(not_a_number(stat, token, label, help.to_owned()).into())
}
