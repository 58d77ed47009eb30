//! What a house rule changes, statement by statement, in sentences.

use super::narrator::{Narrator, plain};
use crate::base::{Span, capitalised, list};
use crate::compile::{History, Merged, Ruleset};
use crate::report::document::Block;
use crate::report::show::formulas::originals;
use crate::syntax::ast::{
    Action, Body, Definition, DefinitionKind, File, Formula, FormulaKind, Item, ItemKind, Operator,
    Scope, Statement, StatementKind, StepKind,
};

/// What `files` change, and then the new names that those sentences use.
pub fn blocks(ruleset: &Ruleset, merged: &Merged, files: &[&File]) -> Vec<Block> {
    let narrator = Narrator { merged, original: "the usual" };
    let mut changes = Vec::new();
    let mut terms = Vec::new();
    for statement in files.iter().flat_map(|file| &file.statements) {
        let said = single(narrator, statement).map(|text| noted(&text, &statement.span));
        match &statement.kind {
            StatementKind::Action(own) => {
                changes.extend(action(narrator, own, statement.changes, ruleset.actions.len() > 1));
            }
            StatementKind::Definition(_) if !statement.changes => terms.extend(said),
            _ => changes.extend(said),
        }
    }
    let list = |all: Vec<String>| Block::List(all.into_iter().map(Into::into).collect());
    if terms.is_empty() {
        return vec![list(changes)];
    }
    vec![list(changes), Block::Paragraph("In these rules:".to_owned()), list(terms)]
}

/// A whole sentence, followed by the author's own comment on the line that it is about.
fn noted(text: &str, line: &Span) -> String {
    let comment = line.comment().filter(|comment| comment.starts_with(char::is_alphanumeric));
    sentence_case(text) + &comment.map(|comment| format!(" {comment}")).unwrap_or_default()
}

fn sentence_case(text: &str) -> String {
    match text.strip_prefix('“') {
        Some(rest) => format!("“{}.", capitalised(rest)),
        None => capitalised(text) + ".",
    }
}

fn single(narrator: Narrator, statement: &Statement) -> Option<String> {
    let changed = statement.changes;
    Some(match &statement.kind {
        StatementKind::Definition(item) => definition(narrator, item),
        StatementKind::Outcome(item) if changed => {
            format!("being {} works differently: see Outcomes", plain(item.name.word))
        }
        StatementKind::Outcome(item) => {
            format!("there is a new outcome, {}", plain(item.name.word))
        }
        StatementKind::Table(item) if changed => {
            format!("the {} table has new entries, in bold below", plain(item.name.word))
        }
        StatementKind::Table(item) => format!("there is a new {} table", plain(item.name.word)),
        StatementKind::Remove(removal) => {
            format!("the usual {} {} is gone", plain(removal.name.word), removal.keyword.word)
        }
        StatementKind::Stat(item) => {
            let name = Narrator::field(&item.field);
            let usual = item.default.as_ref().map(|default| narrator.formula(default));
            match (changed, &item.body, usual) {
                (true, Some(Body::Formula(options)), _) => {
                    format!("{name} can be {}", narrator.formula(options))
                }
                (true, _, Some(usual)) => format!("{name} is {usual}, unless it is given"),
                (true, _, None) => format!("{name} works differently"),
                (false, _, Some(usual)) => {
                    format!("{name} now matters, and is {usual} unless it is given")
                }
                (false, _, None) => format!("{name} now matters"),
            }
        }
        _ => return None,
    })
}

fn definition(narrator: Narrator, item: &Definition) -> String {
    let name = narrator.name(item.name.word);
    let mut earlier = narrator.merged.history(item.name.word).unwrap_or(History(Vec::new()));
    earlier.0 = earlier.0.into_iter().take_while(|own| !std::ptr::eq(*own, item)).collect();
    let kind = item.kind.unwrap_or(earlier.kind());
    let before = match earlier.bodies().last() {
        Some(Body::Formula(formula)) if is_short(formula) => Some(narrator.formula(formula)),
        _ => None,
    };
    let narrator =
        Narrator { original: before.as_deref().unwrap_or(narrator.original), ..narrator };
    let mut parts = Vec::new();
    parts.extend(item.body.as_ref().map(|body| match body {
        Body::Formula(options) if kind == DefinitionKind::Choice => {
            format!("is your choice of {}", narrator.formula(options))
        }
        Body::Formula(formula) => shifted(narrator, formula).unwrap_or_else(|| {
            let verb = if is_test(formula) { "means that" } else { "is" };
            let verb = if kind == DefinitionKind::Roll { "is rolled as" } else { verb };
            let said = format!("{verb} {}", narrator.formula(formula));
            match before.as_ref().filter(|_| originals(formula).is_empty()) {
                Some(old) => format!("{said}, instead of {old}"),
                None => said,
            }
        }),
        Body::Numbers(_) | Body::Text(_) => "is a number that you choose".to_owned(),
    }));
    parts.extend(item.scope.as_ref().map(|(scope, _)| match scope {
        Scope::Once => "is settled once for the whole attempt".to_owned(),
        Scope::EachUndead => "is settled for each creature".to_owned(),
        Scope::EachValue(field) => format!("is settled once for each {}", plain(field.member.word)),
    }));
    parts
        .extend(item.default.iter().map(|usual| format!("is usually {}", narrator.formula(usual))));
    let inputs = item
        .parameters
        .as_ref()
        .map(|names| format!(" of {}", list(names.iter().map(|name| plain(name.word)), "and")));
    format!("{name}{} {}", inputs.unwrap_or_default(), parts.join(", and "))
}

/// Whether it is a number or plain dice, and so worth repeating.
fn is_short(formula: &Formula) -> bool {
    matches!(*formula.kind, FormulaKind::Literal(_) | FormulaKind::Dice { .. })
}

fn is_test(formula: &Formula) -> bool {
    match *formula.kind {
        FormulaKind::Binary(Operator::And | Operator::Or, ..)
        | FormulaKind::Not(_)
        | FormulaKind::Carries { .. } => true,
        FormulaKind::Binary(operator, ..) => operator.compares(),
        _ => false,
    }
}

/// `original - 2` as `is lower by 2`.
fn shifted(narrator: Narrator, formula: &Formula) -> Option<String> {
    let FormulaKind::Binary(operator, left, right) = &*formula.kind else { return None };
    let way = match operator {
        Operator::Add => "higher",
        Operator::Subtract => "lower",
        _ => return None,
    };
    let is_original = matches!(&*left.kind, FormulaKind::Name(name) if name.word == "original");
    is_original.then(|| format!("is {way} by {}", narrator.term(right)))
}

fn action(narrator: Narrator, action: &Action, is_change: bool, has_others: bool) -> Vec<String> {
    let name = plain(action.name.word);
    let mut sentences = Vec::new();
    let mut when = if has_others { format!("when you {name}, ") } else { String::new() };
    if !is_change {
        let like =
            action.extends.as_ref().map(|it| format!(", which works like {}", plain(it.word)));
        sentences.push(format!("There is a new action, {name}{}.", like.unwrap_or_default()));
        when = format!("in {name}, ");
    }
    for own in &action.items {
        sentences.push(noted(&format!("{when}{}", item(narrator, own)), &own.span));
    }
    sentences
}

fn item(narrator: Narrator, item: &Item) -> String {
    let narrator = Narrator { original: "the usual condition holds", ..narrator };
    match &item.kind {
        ItemKind::Targets(test) => {
            format!("a creature is tried only if {}", narrator.formula(test))
        }
        ItemKind::Pick { .. } => item.span.text().to_owned(),
        ItemKind::Order(keys) => {
            let keys = keys.iter().map(|(key, is_descending)| {
                let first = if *is_descending { "highest" } else { "lowest" };
                format!("{} ({first} first)", narrator.formula(key))
            });
            format!("creatures are tried in order of {}", keys.collect::<Vec<_>>().join(", then "))
        }
        ItemKind::Otherwise(verdict) => {
            format!("if no other rule applies, {}", narrator.verdict(verdict))
        }
        ItemKind::Remove(removal) => {
            format!("the “{}” rule no longer applies", plain(removal.name.word))
        }
        ItemKind::Definition(own) => {
            definition(Narrator { original: "the usual", ..narrator }, own)
        }
        ItemKind::Step(step) => {
            let said = match &step.kind {
                StepKind::Require { condition, refusal } => {
                    let condition = narrator.formula(condition);
                    format!("you can try only if {condition} (otherwise {refusal})")
                }
                StepKind::Rule { when, verdict } => {
                    format!("if {}, {}", narrator.formula(when), narrator.verdict(verdict))
                }
                StepKind::Always(effects) => narrator.effects(effects),
                StepKind::Afterwards { when, effects } => {
                    let test = when.as_ref().map(|when| format!("if {}, ", narrator.formula(when)));
                    format!("afterwards, {}{}", test.unwrap_or_default(), narrator.effects(effects))
                }
            };
            let place = step.place.as_ref().map_or(String::new(), |place| {
                let side = if place.after { "after" } else { "before" };
                format!(", {side} “{}”", plain(place.anchor.word))
            });
            let age = if item.changes { "changed" } else { "new" };
            format!("{said} (the {age} rule “{}”{place})", plain(step.name.word))
        }
    }
}
