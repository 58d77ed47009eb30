//! Reads a `step` of a handout: what it explains, and its text with formulas in braces.

use super::Rule;
use super::ast::{Formula, StepKind, Wording};
use super::formula::{formula, place};
use super::parts::{Parts, parse_line};
use crate::base::{Code, Diagnostic, Result, Span};

/// What stands inside each pair of braces in `text`.
pub fn braced(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

pub(super) fn sentence(mut parts: Parts) -> Result<StepKind> {
    let listed = parts.seek(Rule::topics).into_iter().flat_map(|topics| topics.parts());
    let topics = listed.filter(|part| matches!(part.rule(), Rule::field | Rule::name));
    let topics = topics.map(|part| place(&part)).collect();
    let mut wording = Vec::new();
    for string in parts.need(Rule::wording).parts() {
        let text = string.unquoted();
        let mut done = 0;
        for inside in braced(text.text()).map(|inside| text.locate(inside)) {
            wording.push(words(&text.slice(done..inside.start - text.start - 1))?);
            wording.push(Wording::Value(value(&inside)?));
            done = inside.end - text.start + 1;
        }
        wording.push(words(&text.slice(done..text.text().len()))?);
        wording.push(Wording::Words(" ".to_owned()));
    }
    Ok(StepKind::Sentence { topics, wording })
}

fn words(text: &Span) -> Result<Wording<Formula>> {
    let Some(at) = text.text().find(['{', '}']) else {
        return Ok(Wording::Words(text.text().to_owned()));
    };
    Err(mistake("this brace has no partner", &text.slice(at..at + 1), "alone in its quotes").into())
}

fn value(inside: &Span) -> Result<Formula> {
    let problem = |_| mistake("these braces hold no formula", inside, "this cannot be read");
    formula(&parse_line(Rule::in_braces, inside).map_err(problem)?.first())
}

fn mistake(message: &str, place: &Span, label: &str) -> Diagnostic {
    let help = "in a step, braces go around a formula on one line, as in `within {range} feet`";
    Diagnostic::error(Code::Syntax, message).at(place, label).help(help)
}
