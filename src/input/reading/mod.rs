//! Reads values as people type them and books print them, wherever they were written.

mod words;

use toml::de::DeValue;

use super::Datum;
use crate::base::{
    Code, Diagnostic, Number, Result, Value, Word, as_typed, date, limits, normalise, quoted,
};
use crate::compile::{Domain, Memory, Stat, Type};
pub use words::*;

/// The value of `stat` that `token` gives.
pub fn value(stat: &Stat, token: &Datum) -> Result<Value> {
    let text = token.text();
    if stat.optional && matches!(&*as_typed(text).to_lowercase(), "" | "-" | "none") {
        return Ok(Value::None);
    }
    let must = || format!("it must be {}", stat.domain);
    let value = match &stat.domain {
        // What is never below 1 is a score, and `+2` for it is a modifier put in its place.
        Domain::Numbers { least: Some(Number::ONE), .. } if text.starts_with('+') => {
            let problem = bad_value(stat.name, token, "this looks like a modifier");
            Err(problem.help(format!("give the number itself, {}", stat.domain)))
        }
        Domain::Numbers { .. } => {
            measure(stat, before_remark(text)).map(Value::Number).ok_or_else(|| {
                let mut help = must();
                if !stat.units.is_empty() {
                    help += &format!(", alone or followed by {}", quoted(&stat.units, "or"));
                }
                not_a_number(stat, token, "not a number", &help)
            })
        }
        Domain::OneOf(options) => option(text, options).ok_or_else(|| {
            let problem = bad_value(stat.name, token, "not one of its words").help(must());
            problem.suggest(&token.span, options.iter().map(Value::to_string))
        }),
        Domain::Text | Domain::Unknown => Ok(word(text)),
    };
    allowed(stat, value?, token)
}

/// `value`, if `stat` can have it.
pub fn allowed(stat: &Stat, value: Value, token: &Datum) -> Result<Value> {
    if stat.allows(value) {
        return Ok(value);
    }
    // Spreadsheets count days from 1900, and these are the years from 2009 to 2064.
    let is_day = (Value::whole(40_000)..Value::whole(60_000)).contains(&value);
    let label =
        if is_day { "a spreadsheet may have turned this into a date" } else { "out of range" };
    let problem = Diagnostic::error(Code::OutOfRange, format!("`{}` cannot be {value}", stat.name));
    Err(problem.at(&token.span, label).help(format!("it must be {}", stat.domain)).into())
}

/// What an outcome remembers, which can be of several sorts at once.
pub fn memory(memory: &Memory, token: &Datum) -> Result<Value> {
    let (text, ty) = (token.text(), &memory.ty);
    let fits = |value: &Value| match *value {
        Value::Word(word) => ty.has_word(word),
        other => ty.can_be(&Type::of([other])),
    };
    let plain = loose(text);
    let readings = [Value::of_cell(text), Value::Word(Word::exact(text)), plain];
    match readings.into_iter().find(fits) {
        Some(value) => Ok(value),
        None if plain != Value::None && ty.can_be(&Type::TEXT) => Ok(word(text)),
        None if ty.can_equal(&Type::of([plain])) => Ok(plain),
        None => {
            let problem = bad_value(memory.name, token, "here");
            Err(problem.help(format!("it must be {}", ty.describe())).into())
        }
    }
}

/// The whole number of 0 or more that is given for `key`.
pub fn count(key: &str, token: &Datum) -> Result<i64> {
    if let Some(count @ 0..) = number(token.text()).and_then(Number::as_whole) {
        return Ok(count);
    }
    let help = match Value::of_cell(token.text()) {
        dice @ Value::Word(_) if dice.as_dice().is_some() => {
            "give a number; only a group's size can be dice, such as `2d4` or `d6+1`"
        }
        _ => "it must be a whole number of 0 or more",
    };
    Err(bad_value(Word::exact(key), token, "here").help(help).into())
}

/// The one of `options` that `text` spells.
pub fn option(text: &str, options: &[Value]) -> Option<Value> {
    let truth = match normalise(text).as_str() {
        "yes" | "true" | "y" | "1" | "✓" | "✔" => Some(Value::YES),
        "no" | "false" | "n" | "0" => Some(Value::NO),
        "none" => Some(Value::None),
        _ => None,
    };
    let readings = [truth, number(text).map(Value::Number), Some(word(text))];
    readings.into_iter().flatten().find(|value| options.contains(value))
}

/// A value whose sort is not declared: a number, yes or no, `none`, or else a word.
pub fn loose(text: &str) -> Value {
    let plain = || option(text, &[Value::YES, Value::NO, Value::None]);
    number(text).map(Value::Number).or_else(plain).unwrap_or_else(|| word(text))
}

/// A word in comparable form or, if it is in backticks, exactly as it is spelt.
fn word(text: &str) -> Value {
    let exact = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    Value::Word(exact.map_or_else(|| Word::new(text), Word::exact))
}

/// A number as books print it, or as TOML allows: `1½`, `3e1`, `1_000`, `0x1E`.
pub fn number(text: &str) -> Option<Number> {
    Number::parse(text).or_else(|| toml_number(text))
}

fn toml_number(text: &str) -> Option<Number> {
    if text.len() > limits::NUMBER_BYTES {
        return None;
    }
    let decimal = match DeValue::parse(text).ok()?.into_inner() {
        DeValue::Integer(digits) => {
            i64::from_str_radix(digits.as_str(), digits.radix()).ok()?.to_string()
        }
        DeValue::Float(digits) => digits.as_str().to_lowercase(),
        _ => return None,
    };
    let (digits, power) = decimal.split_once('e').unwrap_or((&decimal, "0"));
    let power: i32 = power.parse().ok()?;
    let scale = Number::whole(10_i64.checked_pow(power.unsigned_abs())?);
    let digits = Number::parse(digits)?;
    if power < 0 { digits.over(scale) } else { digits.times(scale) }
}

/// The two ends of `3-4` or `3 to 4`.
pub fn range(text: &str) -> Option<[Number; 2]> {
    let text = as_typed(text).replace(" to ", "-");
    let (dash, _) = text.match_indices('-').find(|&(at, _)| at > 0)?;
    Some([number(&text[..dash])?, number(&text[dash + 1..])?])
}

/// Whether `text` is one of the units of `stat`.
pub fn is_unit(stat: &Stat, text: &str) -> bool {
    stat.units.contains(&plain_unit(text))
}

fn plain_unit(text: &str) -> String {
    as_typed(text).trim_end_matches('.').to_lowercase().replace(['’', '′'], "'")
}

/// A number, perhaps with a decimal comma, and perhaps followed by a unit of `stat`.
fn measure(stat: &Stat, text: &str) -> Option<Number> {
    let bare = |text: &str| match text.trim().split_once(',') {
        // `1,250` could be either, and so is neither.
        Some((whole, decimals)) if decimals.is_empty() || (decimals.len() == 3 && whole != "0") => {
            None
        }
        Some((whole, decimals)) => Number::parse(&format!("{whole}.{decimals}")),
        None => number(text.trim()),
    };
    bare(text).or_else(|| {
        let text = plain_unit(text);
        stat.units.iter().find_map(|unit| bare(text.strip_suffix(unit.as_str())?))
    })
}

/// What comes before a remark in brackets, as in a stat block's `12 (+1)` or `9 (2d8); fast healing 5`.
fn before_remark(text: &str) -> &str {
    let has_remark = text.trim_end().ends_with(')') || text.contains(");");
    text.split_once('(').filter(|_| has_remark).map_or(text, |parts| parts.0)
}

/// The Hit Dice, the plus and the stars in `2`, `½`, `4+1`, `1-1`, `2*`, `2d8+6` or
/// `8d12 plus 10d8 (97 hp)`.
pub fn hit_dice(stat: &Stat, token: &Datum) -> Result<[Value; 3]> {
    let found = |dice, plus, stars| {
        Ok([allowed(stat, Value::Number(dice), token)?, Value::whole(plus), Value::whole(stars)])
    };
    if let Some(dice) = measure(stat, token.text()) {
        return found(dice, 0, 0);
    }
    let text = as_typed(token.text()).to_lowercase();
    let stars = text.matches('*').count() as i64;
    let text = text.replace('*', "").replace("plus", "+").replace("points", "hp");
    let text = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(&text);
    // `11 HD; 7d8+4d10` says it twice.
    let text = text.split_once("hd;").map_or(text, |(_, again)| again);
    let (outside, inside) = text.split_once('(').unwrap_or((text, ""));
    let outside = stat.units.iter().fold(outside.trim(), |text, unit| text.trim_end_matches(unit));
    // `7/8**` is 7 or 8.
    let is_either = stars > 0 && slashed(outside).is_some_and(|[top, _]| top > 1);
    if is_either
        || range(outside).is_some_and(|[low, high]| high > low.max(Number::ONE))
        || outside.contains(" to ")
    {
        return Err(several_hit_dice(stat, token).into());
    }
    // In `22 (5d8)`, the first number is the hit points.
    let has_dice = inside.split_once('d').is_some_and(|(count, _)| Number::parse(count).is_some());
    let is_hit_points = has_dice && !outside.contains('d') && !inside.contains("hp");
    if !is_hit_points && let Some((dice, plus)) = dice_and_plus(outside) {
        return found(dice, plus, stars);
    }
    let help = r#"write them like `2`, `"1/2"`, `"4+1"`, `"2*"` or `"2d8+6"`"#;
    Err(not_a_number(stat, token, "not Hit Dice", help).into())
}

/// The two numbers that `7/8` or `7 / 8 HD` begins with.
pub fn slashed(text: &str) -> Option<[u32; 2]> {
    let (top, rest) = text.split_once('/')?;
    let bottom = rest.trim_start().split(|c: char| !c.is_ascii_digit()).next()?;
    Some([top.trim().parse().ok()?, bottom.parse().ok()?])
}

pub fn several_hit_dice(stat: &Stat, token: &Datum) -> Diagnostic {
    not_a_number(stat, token, "this is a range", "give the Hit Dice of this one creature")
}

/// The dice and the plus in a sum. Unless it begins with dice, it can have only the one plus.
fn dice_and_plus(sum: &str) -> Option<(Number, i64)> {
    let whole = |text: &str| Number::parse(text)?.as_whole();
    let count = |dice: &str| {
        let (count, sides) = dice.split_once('d')?;
        whole(sides).and(Number::parse(count))
    };
    let sum = sum.trim_end_matches(['+', ' ']).replace('-', "+-");
    let terms: Vec<&str> = sum.splitn(limits::PARTS, '+').collect();
    let (first, rest) = terms.split_first()?;
    let Some(mut dice) = count(first) else {
        let plus = match rest {
            [] => 0,
            [plus] => whole(plus)?,
            _ => return None,
        };
        return Some((Number::parse(first)?, plus));
    };
    let mut plus = 0_i64;
    for term in rest {
        // Words may say what a plus is for.
        let term = term.trim_end_matches(|c: char| c.is_alphabetic() || c == ' ');
        match count(term) {
            Some(more) if more > Number::ZERO => dice = dice.plus(more)?,
            _ => plus = plus.checked_add(whole(term)?)?,
        }
    }
    Some((dice, plus))
}

fn bad_value(key: Word, token: &Datum, label: &str) -> Diagnostic {
    let message = format!("`{key}` cannot be `{}`", token.text());
    Diagnostic::error(Code::BadValue, message).at(&token.span, label)
}

/// The problem with a number, naming the cause if a spreadsheet is likely to be it.
fn not_a_number(stat: &Stat, token: &Datum, label: &str, help: &str) -> Diagnostic {
    let problem = |label| bad_value(stat.name, token, label);
    let text = as_typed(token.text()).to_lowercase();
    if let Some(numbers) = date::day_and_month(&text) {
        let mut help = "format those cells as text, and type it again".to_owned();
        if let [low, high] = numbers[..] {
            help = format!("it was probably `{low}/{high}` or `{low}-{high}`; {help}");
        }
        problem("a spreadsheet turned this into a date").help(help)
    } else if text.contains(',') && Number::parse(&text.replacen(',', ".", 1)).is_some() {
        let help = format!("write `{}` or `{}`", text.replace(',', "."), text.replace(',', ""));
        problem("this comma could mark decimals or thousands").help(help)
    } else if text.starts_with(['#', '=']) {
        problem("a spreadsheet's formula, or its error").help("put the number itself in the cell")
    } else {
        problem(label).help(help)
    }
}
