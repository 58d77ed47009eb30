//! What a house rule changes, statement by statement, in sentences.

use super::words::{Words, plain};
use crate::base::source::Span;
use crate::base::text::{capitalised, list};
use crate::compile::merged::Merged;
use crate::compile::ruleset::Ruleset;
use crate::report::document::Block;
use crate::syntax::ast::{
    Action, Body, Definition, DefinitionKind, File, Formula, FormulaKind, Item, ItemKind, Operator,
    Scope, Statement, StatementKind, StepKind,
};

/// What `files` change, and then the new names that those sentences use.
pub fn blocks(ruleset: &Ruleset, book: &Merged, files: &[&File]) -> Vec<Block> {
    let words = Words { book, original: "the usual" };
    let is_term =
        |own: &&Statement| !own.changes && matches!(own.kind, StatementKind::Definition(_));
    let (terms, changes) = files.iter().flat_map(|file| &file.statements).partition(is_term);
    let list = |statements: Vec<&Statement>| {
        let said = statements.into_iter().flat_map(|statement| match &statement.kind {
            StatementKind::Action(own) => {
                action(words, own, statement.changes, ruleset.actions.len() > 1)
            }
            _ => Vec::from_iter(single(words, statement).map(|text| noted(&text, &statement.span))),
        });
        said.map(|sentence| (String::new(), sentence)).collect::<Vec<_>>()
    };
    let (changes, terms) = (list(changes), list(terms));
    let terms = (!terms.is_empty())
        .then(|| [Block::Paragraph("In these rules:".to_owned()), Block::List(terms)]);
    [Block::List(changes)].into_iter().chain(terms.into_iter().flatten()).collect()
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

fn single(words: Words, statement: &Statement) -> Option<String> {
    let (changed, kind) = (statement.changes, &statement.kind);
    Some(match kind {
        StatementKind::Definition(item) => definition(words, item),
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
            let name = Words::field(&item.field);
            let usual = item.default.as_ref().map(|default| words.formula(default));
            match (changed, &item.body, usual) {
                (true, Some(Body::Formula(options)), _) => {
                    format!("{name} can be {}", words.formula(options))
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

fn definition(words: Words, item: &Definition) -> String {
    let name = words.name(item.name.word);
    let versions = words.book.definitions.get(&item.name.word).map_or(&[][..], Vec::as_slice);
    let earlier =
        || versions.iter().map(|version| version.item).take_while(|own| !std::ptr::eq(*own, item));
    let kind = item.kind.or_else(|| earlier().filter_map(|own| own.kind).last());
    let before = earlier().filter_map(|own| own.body.as_ref()).last().and_then(|body| match body {
        Body::Formula(formula) if is_short(formula) => Some(words.formula(formula)),
        _ => None,
    });
    let words = Words { original: before.as_deref().unwrap_or(words.original), ..words };
    let mut parts = Vec::new();
    parts.extend(item.body.as_ref().map(|body| match body {
        Body::Formula(options) if kind == Some(DefinitionKind::Choice) => {
            format!("is your choice of {}", words.formula(options))
        }
        Body::Formula(formula) => shifted(words, formula).unwrap_or_else(|| {
            let is_replaced = !formula.span.text().contains("original");
            let old =
                before.as_ref().filter(|_| is_replaced).map(|old| format!(", instead of {old}"));
            let verb = match kind {
                Some(DefinitionKind::Roll) => "is rolled as",
                _ if is_test(formula) => "means that",
                _ => "is",
            };
            format!("{verb} {}{}", words.formula(formula), old.unwrap_or_default())
        }),
        Body::Numbers(_) | Body::Text(_) => "is a number that you choose".to_owned(),
    }));
    parts.extend(item.scope.as_ref().map(|(scope, _)| match scope {
        Scope::Once => "is settled once for the whole attempt".to_owned(),
        Scope::EachUndead => "is settled for each creature".to_owned(),
        Scope::EachValue(field) => format!("is settled once for each {}", plain(field.member.word)),
    }));
    parts.extend(item.default.iter().map(|usual| format!("is usually {}", words.formula(usual))));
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
    use Operator::{Add, Divide, Multiply, Subtract};
    match *formula.kind {
        FormulaKind::Binary(operator, ..) => {
            !matches!(operator, Add | Subtract | Multiply | Divide)
        }
        FormulaKind::Not(_) | FormulaKind::Carries { .. } => true,
        _ => false,
    }
}

/// `original - 2` as `is lower by 2`.
fn shifted(words: Words, formula: &Formula) -> Option<String> {
    let FormulaKind::Binary(operator, left, right) = &*formula.kind else { return None };
    let way = match operator {
        Operator::Add => "higher",
        Operator::Subtract => "lower",
        _ => return None,
    };
    let is_original = matches!(&*left.kind, FormulaKind::Name(name) if name.word == "original");
    is_original.then(|| format!("is {way} by {}", words.term(right)))
}

fn action(words: Words, action: &Action, is_change: bool, has_others: bool) -> Vec<String> {
    let name = plain(action.name.word);
    let like =
        action.extends.as_ref().map(|parent| format!(", which works like {}", plain(parent.word)));
    let new =
        (!is_change).then(|| format!("there is a new action, {name}{}", like.unwrap_or_default()));
    let when = if has_others { format!("when you {name}, ") } else { String::new() };
    let when = if is_change { when } else { format!("in {name}, ") };
    let lines =
        action.items.iter().map(|own| noted(&(when.clone() + &item(words, own)), &own.span));
    new.iter().map(|new| sentence_case(new)).chain(lines).collect()
}

fn item(words: Words, item: &Item) -> String {
    let words = Words { original: "the usual condition holds", ..words };
    match &item.kind {
        ItemKind::Targets(test) => format!("a creature is tried only if {}", words.formula(test)),
        ItemKind::Order(keys) => {
            let key = |(key, is_descending): &(Formula, bool)| {
                format!(
                    "{} ({} first)",
                    words.formula(key),
                    if *is_descending { "highest" } else { "lowest" }
                )
            };
            format!(
                "creatures are tried in order of {}",
                keys.iter().map(key).collect::<Vec<_>>().join(", then ")
            )
        }
        ItemKind::Otherwise(verdict) => {
            format!("if no other rule applies, {}", words.verdict(verdict))
        }
        ItemKind::Remove(removal) => {
            format!("the “{}” rule no longer applies", plain(removal.name.word))
        }
        ItemKind::Definition(own) => definition(Words { original: "the usual", ..words }, own),
        ItemKind::Step(step) => {
            let said = match &step.kind {
                StepKind::Require { condition, refusal } => {
                    format!(
                        "you can try only if {} (otherwise {refusal})",
                        words.formula(condition)
                    )
                }
                StepKind::Rule { when, verdict } => {
                    format!("if {}, {}", words.formula(when), words.verdict(verdict))
                }
                StepKind::Afterwards { when, effects } => {
                    let test = when.as_ref().map(|when| format!("if {}, ", words.formula(when)));
                    format!("afterwards, {}{}", test.unwrap_or_default(), words.effects(effects))
                }
            };
            let place = step.place.as_ref().map(|place| {
                format!(
                    ", {} “{}”",
                    if place.after { "after" } else { "before" },
                    plain(place.anchor.word)
                )
            });
            let age = if item.changes { "changed" } else { "new" };
            format!(
                "{said} (the {age} rule “{}”{})",
                plain(step.name.word),
                place.unwrap_or_default()
            )
        }
    }
}
