//! Lists and ranges as they are typed: `1-10`, `3, 5, 7`, `original + -2..2`.

use crate::base::{Code, Diagnostic, Number, Problems, Result, Span, as_typed, limits};

/// The pieces between the commas that are outside any brackets or quotes.
fn pieces(list: &Span) -> Vec<Span> {
    let mut depth = 0;
    let mut quoted = false;
    let at_comma = |c: char| {
        quoted ^= c == '"';
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        c == ',' && depth <= 0 && !quoted
    };
    let pieces = list.text().split(at_comma).map(str::trim).filter(|piece| !piece.is_empty());
    pieces.map(|piece| list.locate(piece)).collect()
}

fn bad(span: &Span, message: impl Into<String>, help: &str) -> Problems {
    Diagnostic::error(Code::BadFlag, message).at(span, "here").help(help).into()
}

fn too_many(span: &Span) -> Problems {
    Diagnostic::error(Code::TooLarge, format!("a list can have at most {} values", limits::SWEEP))
        .at(span, "this has more")
        .help("shorten the range, or take longer strides, as in `0..1000 step 50`")
        .into()
}

/// The numbers of `1-5`, `1..5` or `1 to 5`, perhaps followed by `step 2`, if `text` is that.
fn range(text: &str, span: &Span) -> Option<Result<Vec<Number>>> {
    let (ends, step) = text.split_once("step").unwrap_or((text, "1"));
    let dash = || ends.rmatch_indices('-').map(|(at, _)| (&ends[..at], &ends[at + 1..])).next();
    let (first, last) = ends.split_once("..").or_else(|| ends.split_once("to")).or_else(dash)?;
    let first = Number::parse(first)?;
    let last = Number::parse(last)?;
    let Some(step) = Number::parse(step).filter(|step| *step > Number::whole(0) && first <= last)
    else {
        let help = "put the lower end first, and make any `step` more than 0: `1..9 step 2`";
        return Some(Err(bad(span, format!("`{}` does not count upward", span.text()), help)));
    };
    let all = std::iter::successors(Some(first), |number| number.plus(step));
    Some(Ok(all.take_while(|number| *number <= last).take(limits::SWEEP + 1).collect()))
}

/// Numbers and ranges with commas between them, in order and each once.
pub fn numbers(list: &Span) -> Result<Vec<Number>> {
    let unreadable = |span: &Span| {
        let message = format!("`{}` is not a number or a range", span.text());
        bad(span, message, "write them like `5`, `1-10` or `1, 3, 5-9`")
    };
    let mut numbers = std::collections::BTreeSet::new();
    for piece in pieces(list) {
        let text = as_typed(piece.text());
        let single = || Number::parse(&text).map(|one| vec![one]).ok_or_else(|| unreadable(&piece));
        numbers.extend(range(&text, &piece).unwrap_or_else(single)?);
        if numbers.len() > limits::SWEEP {
            return Err(too_many(list));
        }
    }
    if numbers.is_empty() { Err(unreadable(list)) } else { Ok(numbers.into_iter().collect()) }
}

/// As [`numbers`], for caster levels.
pub fn levels(list: &Span) -> Result<Vec<i64>> {
    let level = |number: Number| {
        number.as_whole().filter(|level| *level >= 1).ok_or_else(|| {
            bad(list, format!("there is no level {number}"), "levels are whole numbers from 1")
        })
    };
    numbers(list)?.into_iter().map(level).collect()
}

/// The name in `NAME=FORMULA,FORMULA,...`, and each formula. A range in one stands for many.
pub fn vary(flag: &Span) -> Result<(String, Vec<String>)> {
    let halves = flag.text().split_once('=');
    let (name, list) = halves.unwrap_or_default();
    let mut formulas = indexmap::IndexSet::new();
    for piece in halves.iter().flat_map(|_| pieces(&flag.locate(list))) {
        let text = as_typed(piece.text());
        let (before, middle, after) = around_range(&text);
        match range(middle, &piece).transpose()? {
            Some(all) => formulas.extend(all.iter().map(|number| joined(before, *number, after))),
            None => formulas.extend([text.into_owned()]),
        }
        if formulas.len() > limits::SWEEP {
            return Err(too_many(flag));
        }
    }
    if name.trim().is_empty() || formulas.is_empty() {
        let help = "for example `--vary range=30,60`, or `--vary \"dc=original + -3..3\"`";
        return Err(bad(flag, "`--vary` needs a name, `=` and the values to try", help));
    }
    Ok((name.trim().to_owned(), formulas.into_iter().collect()))
}

/// Cuts a formula around the `A..B` in it, with any `step`. With none, all of it is the middle.
fn around_range(text: &str) -> (&str, &str, &str) {
    let Some((left, right)) = text.split_once("..") else { return ("", text, "") };
    let in_number = |c: char| c.is_ascii_digit() || c == '.' || c == '/';
    let before = left.trim_end().trim_end_matches(in_number);
    // After an operand, a dash subtracts. Anywhere else it is the number's sign.
    let signed = before.strip_suffix('-').filter(|rest| {
        !rest.trim_end().ends_with(|c: char| c.is_alphanumeric() || c == ')' || c == ']')
    });
    let before = signed.unwrap_or(before);
    let past_number = |text: &str| {
        text.trim_start().trim_start_matches(['-', '+']).trim_start_matches(in_number).len()
    };
    let after = &right[right.len() - past_number(right)..];
    let rest = after.trim_start().strip_prefix("step").map_or(after.len(), past_number);
    let end = text.len() - rest;
    (before, &text[before.len()..end], &text[end..])
}

/// Puts a number in a formula, writing `original - 2` for `original + -2`.
fn joined(before: &str, number: Number, after: &str) -> String {
    let number = number.to_string();
    let is_alone = before.is_empty() && after.is_empty();
    if number.contains('/') && !is_alone {
        return format!("{before}({number}){after}");
    }
    match (before.trim_end().strip_suffix('+'), number.strip_prefix('-')) {
        (Some(operand), Some(size)) => format!("{operand}- {size}{after}"),
        _ => format!("{before}{number}{after}"),
    }
}
