//! What a house rule can change, each with the statement that takes it over.
//!
//! Saying the latest statement about a name once more changes nothing, provided that a formula
//! which builds on `original` is not applied twice. So such a formula becomes just `original`.

use indexmap::IndexMap;
use serde::Serialize;

use super::Category;
use super::glossary::{self, NameUse};
use crate::base::{Source, Span};
use crate::check::Checked;
use crate::compile::merged_action::condition;
use crate::compile::{Ruleset, Version, heading};
use crate::syntax::ast::{
    Action, Body, Clause, Definition, Duration, Formula, Item, ItemKind, Lasts, StatementKind,
};
use crate::syntax::format;
use crate::syntax::tokens::{code, first_word};

/// Something that a file gets from those that it builds on.
#[derive(Clone, Debug, Serialize)]
pub struct Inherited {
    /// Such as `dc` or `undead.hd`. An action's line goes by `rule held`, `targets` and the like.
    pub name: String,
    /// What it is.
    pub category: Category,
    /// The action, if it is a line of one.
    pub action: Option<String>,
    /// The latest statement about it outside the file.
    pub span: Span,
    /// The comment on that statement.
    pub comment: Option<String>,
    /// Tidy lines that take it over unchanged when they are added to the file. There are none if
    /// the file already changes it.
    pub change: Option<String>,
}

/// Every definition, stat, outcome, table and line of an action that the checked file inherits.
pub fn definitions(checked: &Checked) -> Vec<Inherited> {
    let ruleset = &checked.ruleset;
    let merged = ruleset.merged();
    let mut found = Vec::new();
    for entry in glossary::declared(&merged).filter(|entry| entry.category != Category::Action) {
        let inherited = |version: &&NameUse| !version.whole.is_in(&ruleset.source);
        let Some(NameUse { whole, .. }) = entry.versions.iter().rfind(inherited) else { continue };
        let untouched = entry.versions.iter().all(|version| inherited(&version));
        found.push(Inherited {
            name: entry.name.to_string(),
            category: entry.category,
            action: None,
            span: whole.clone(),
            comment: heading(whole).comment(),
            change: statement(ruleset, whole).filter(|_| untouched).and_then(|text| tidy(&text)),
        });
    }
    for (action, versions) in &merged.actions {
        found.extend(lines(ruleset, action.as_str(), versions).into_values());
    }
    found
}

/// The lines that an action's own blocks leave it with, by name.
fn lines(
    ruleset: &Ruleset,
    action: &str,
    blocks: &[Version<Action>],
) -> IndexMap<String, Inherited> {
    let mut found: IndexMap<String, Inherited> = IndexMap::new();
    for item in blocks.iter().flat_map(|block| &block.item.items) {
        let name = match &item.kind {
            ItemKind::Step(step) => format!("{} {}", step.keyword, step.name.word),
            ItemKind::Definition(definition) => definition.name.word.to_string(),
            ItemKind::Remove(line) => {
                found.shift_remove(&format!("{} {}", line.keyword.word, line.name.word));
                continue;
            }
            _ => first_word(item.span.text()).to_lowercase(),
        };
        if item.span.is_in(&ruleset.source) {
            found.entry(name).and_modify(|line| line.change = None);
            continue;
        }
        let line = Inherited {
            name: name.clone(),
            category: Category::Rule,
            action: Some(action.to_owned()),
            span: item.span.clone(),
            comment: item.span.comment(),
            change: tidy(&format!("change action {action} {{\n{}\n}}", action_line(item))),
        };
        found.insert(name, line);
    }
    found
}

fn tidy(text: &str) -> Option<String> {
    format(&Source::new("change", text)).ok()
}

/// The top-level statement at `whole`, said again as a change.
fn statement(ruleset: &Ruleset, whole: &Span) -> Option<String> {
    let statement = glossary::statement_at(ruleset, &whole.slice(0..1))?;
    let formulas = match &statement.kind {
        StatementKind::Definition(definition) => return Some(redefined(definition)),
        StatementKind::Stat(stat) => formulas_of(stat.body.as_ref(), stat.default.as_ref()),
        StatementKind::Outcome(outcome) => {
            let formulas = outcome.clauses.iter().filter_map(|(clause, _)| match clause {
                Clause::Lasts(Lasts { duration: Duration::Timed(time), .. }) => Some(&time.count),
                Clause::Remembers { formula, .. } => Some(formula),
                Clause::BrokenBy { when, .. } => when.as_ref(),
                Clause::Lasts(_) | Clause::Ends(_) | Clause::Success(_) => None,
            });
            formulas.collect()
        }
        _ => Vec::new(),
    };
    let keyword = if statement.changes { "" } else { "change " };
    Some(format!("{keyword}{}", restated(whole, formulas)))
}

fn redefined(definition: &Definition) -> String {
    let formulas = formulas_of(definition.body.as_ref(), definition.default.as_ref());
    format!("change {}", restated(&definition.name.span.to(&definition.span), formulas))
}

fn action_line(item: &Item) -> String {
    match &item.kind {
        ItemKind::Definition(definition) => redefined(definition),
        ItemKind::Targets(_) | ItemKind::Pick { .. } => restated(&item.span, condition(item)),
        ItemKind::Step(step) => {
            // Without its `before` or `after`, the line stays where it is.
            let head = step.place.as_ref().map_or(&step.name, |place| &place.anchor);
            let rest = restated(&head.span.after().to(&item.span), condition(item));
            format!("change {} {}{rest}", step.keyword, step.name.span.text())
        }
        ItemKind::Order(_) | ItemKind::Otherwise(_) | ItemKind::Remove(_) => {
            item.span.text().to_owned()
        }
    }
}

fn formulas_of<'a>(body: Option<&'a Body>, default: Option<&'a Formula>) -> Vec<&'a Formula> {
    match body {
        Some(Body::Formula(formula)) => [formula].into_iter().chain(default).collect(),
        _ => Vec::from_iter(default),
    }
}

/// The text of `whole`, with `original` for each of its `formulas` that mentions that word.
fn restated<'a>(whole: &Span, formulas: impl IntoIterator<Item = &'a Formula>) -> String {
    let source = whole.source.text();
    let mut text = String::new();
    let mut done = whole.start;
    for Formula { span, .. } in formulas {
        if code(span.text()).any(|token| token.is_one_of(&["original"])) {
            text.extend([&source[done..span.start], " original "]);
            done = span.end;
        }
    }
    text + &source[done..whole.end]
}
