//! Formulas as people really type them: in the ways of spreadsheets and of other languages.

use super::syntax;
use crate::base::{Code, Diagnostic, is_dash};
use crate::syntax::Rule;
use crate::syntax::expected::Failure;
use crate::syntax::tokens::{code, is_one_of};

pub fn recognise(failure: &Failure) -> Option<Diagnostic> {
    [foreign_sign, printed_cell, unit, no_else, spreadsheet_if, decimal_comma]
        .into_iter()
        .find_map(|habit| habit(failure))
}

/// `%` and `^`.
fn foreign_sign(failure: &Failure) -> Option<Diagnostic> {
    let found = &failure.found;
    let before = failure.before()?;
    let problem = |message: &str| {
        Diagnostic::error(Code::WrongOperator, message).at(found, "not a sign of this language")
    };
    let number = before.text();
    Some(match found.text() {
        "%" if number.starts_with(char::is_numeric) && before.end == found.start => {
            let help = format!(
                "write `{number}/100` for that share, \
                 or `{number}` to compare it with a roll of `d%`"
            );
            problem("a number cannot be a percentage").help(help).guess(found, "/100")
        }
        "%" => problem("`%` does not give a remainder")
            .help("for what is left of `a` after dividing by `b`, write `a - b * floor(a / b)`"),
        "^" => problem("`^` does not raise to a power")
            .help("multiply it out, as in `n * n`, or list the powers that you need in a `table`"),
        "?" => problem("`?` does not choose between two values")
            .help("write `if CONDITION then A else B`"),
        _ => return None,
    })
}

/// `is D*` and `is -`, copied from a table.
fn printed_cell(failure: &Failure) -> Option<Diagnostic> {
    let read = failure.line.slice(0..failure.before()?.end - failure.line.start);
    let mut words = read.text().split_whitespace().rev();
    let cell = read.locate(words.next()?);
    let signed = cell.text().ends_with(|c| is_dash(c) || "*+".contains(c));
    let meant = if cell.text().chars().all(is_dash) {
        "none".to_owned()
    } else {
        format!("\"{}\"", cell.text())
    };
    let compared = is_one_of(words.next()?, &["is", "not", "=="]);
    (signed && compared && failure.mended_by(&cell, &meant)).then(|| {
        syntax(format!("the cell `{}` is written `{meant}` in a formula", cell.text()))
            .at(&cell, "this reads as arithmetic")
            .help(format!("write `{meant}`"))
            .guess(&cell, meant)
    })
}

/// `30 ft`.
fn unit(failure: &Failure) -> Option<Diagnostic> {
    let found = &failure.found;
    let number = failure.before()?;
    let extra = number.after().to(found);
    let measured = number.text().starts_with(char::is_numeric)
        && is_one_of(found.text(), &["ft", "feet", "foot", "hd", "hp", "'"]);
    (measured && failure.mended_by(&extra, "")).then(|| {
        syntax("a number in a formula has no unit")
            .at(found, "not needed")
            .help(format!("write just `{}`", number.text()))
            .guess(&extra, "")
    })
}

/// `if A then B`.
fn no_else(failure: &Failure) -> Option<Diagnostic> {
    let last = failure.before()?;
    let ends = ["", ")", ","].contains(&failure.found.text()) && failure.wants(Rule::kw_else);
    (ends && failure.mended_by(&last.after(), " else 0")).then(|| {
        syntax("this `if` has no `else`")
            .at(&last, "`else` should follow this")
            .help("say what it comes to when the condition does not hold, as in `else 0`")
            .guess(&last.after(), " else 0")
    })
}

/// `IF(a, b, c)`.
fn spreadsheet_if(failure: &Failure) -> Option<Diagnostic> {
    let read = failure.line.to(&failure.found).text().to_lowercase().replace("if (", "if(");
    let call = read.ends_with(',')
        && read.rsplit_once("if(").is_some_and(|(_, inside)| !inside.contains(" then "));
    (call && failure.wants(Rule::close)).then(|| {
        syntax("`if` is not written with commas")
            .at(&failure.found, "expected `then`")
            .help("write `if CONDITION then A else B`, with no brackets around the three")
    })
}

/// `1,5`.
fn decimal_comma(failure: &Failure) -> Option<Diagnostic> {
    let found = &failure.found;
    let comma = failure.before()?;
    let after_digit = comma.source.text()[..comma.start].ends_with(char::is_numeric);
    let tight = comma.text() == "," && comma.end == found.start;
    (after_digit && tight && found.text().starts_with(char::is_numeric)).then(|| {
        syntax("a number cannot have a comma in it")
            .at(&comma, "inside a number")
            .help("write `1.5` for one and a half, and `1000` for a thousand")
    })
}

/// A bracket with no partner.
pub fn brackets(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let mut open = Vec::new();
    for token in code(line.text()) {
        let bracket = line.locate(token.text);
        match token.text {
            "(" | "[" => open.push(bracket),
            ")" | "]" if open.pop().is_none() => {
                let problem = syntax(format!("this `{}` closes nothing", token.text))
                    .at(&bracket, "no bracket is open here")
                    .help("remove it, or add the bracket that it closes");
                return Some(problem.guess(&bracket, ""));
            }
            _ => {}
        }
    }
    let opening = open.pop()?;
    let last = failure.before()?;
    let closing = if opening.text() == "(" { ")" } else { "]" };
    let problem = syntax(format!("this `{}` is never closed", opening.text()))
        .at(&opening, "opened here")
        .help(format!("add `{closing}` where it should end"));
    let mends = opening.end < found.start && failure.mended_by(&last.after(), closing);
    Some(if mends {
        problem.at(&last, "it must be closed by here").guess(&last.after(), closing)
    } else {
        problem
    })
}
