//! The list of what a file declares and changes, with each action's rules under it.

use serde::Serialize;

use super::Category;
use crate::base::Span;
use crate::check::Checked;
use crate::syntax::ast::{Definition, Item, ItemKind, Statement, StatementKind};

/// A named statement.
#[derive(Clone, Debug, Serialize)]
pub struct Symbol {
    /// Its name, which is never empty.
    pub name: String,
    /// The words before its name, such as `change roll`.
    pub keywords: String,
    /// What it is.
    pub category: Category,
    /// The whole statement.
    pub span: Span,
    /// The part of it to select.
    pub name_span: Span,
    /// An action's named lines.
    pub children: Vec<Symbol>,
}

/// The named statements of the checked file itself, in order.
pub fn outline(checked: &Checked) -> Vec<Symbol> {
    checked.ruleset.statements().filter_map(of_statement).collect()
}

fn of_statement(Statement { span, kind, .. }: &Statement) -> Option<Symbol> {
    Some(match kind {
        StatementKind::Definition(definition) => of_definition(definition),
        StatementKind::Stat(stat) => symbol(span, &stat.field.span(), Category::Stat),
        StatementKind::Outcome(outcome) => symbol(span, &outcome.name.span, Category::Outcome),
        StatementKind::Unit(unit) => symbol(span, &unit.name.span, Category::Formula),
        StatementKind::Table(table) => symbol(span, &table.name.span, Category::Table),
        StatementKind::Action(action) => Symbol {
            children: action.items.iter().filter_map(of_item).collect(),
            ..symbol(span, &action.name.span, Category::Action)
        },
        StatementKind::Example(example) if !example.title.trim().is_empty() => Symbol {
            name: example.title.clone(),
            keywords: "example".to_owned(),
            ..symbol(span, &example.heading, Category::Example)
        },
        _ => return None,
    })
}

fn of_item(Item { span, kind, .. }: &Item) -> Option<Symbol> {
    match kind {
        ItemKind::Step(step) => Some(symbol(span, &step.name.span, Category::Rule)),
        ItemKind::Definition(definition) => Some(of_definition(definition)),
        _ => None,
    }
}

fn of_definition(definition: &Definition) -> Symbol {
    symbol(&definition.span, &definition.name.span, Category::of(definition.kind))
}

fn symbol(whole: &Span, name: &Span, category: Category) -> Symbol {
    Symbol {
        name: name.text().to_owned(),
        keywords: whole.slice(0..name.start - whole.start).text().trim().to_owned(),
        category,
        span: whole.clone(),
        name_span: name.clone(),
        children: Vec::new(),
    }
}
