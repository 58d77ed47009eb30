//! The list of what a file declares and changes, with each action's rules under it.

use gen_lsp_types::{DocumentSymbol, SymbolKind};

use super::workspace::View;
use crate::base::source::Span;
use crate::syntax::ast::{Definition, DefinitionKind, Item, ItemKind, Statement, StatementKind};

pub fn outline(view: &View) -> Vec<DocumentSymbol> {
    let statements = view.checked.ruleset.files.iter().flat_map(|file| &file.statements);
    let own = statements.filter(|statement| statement.span.is_in(&view.document.source));
    own.filter_map(|statement| of_statement(view, statement)).collect()
}

fn of_statement(view: &View, Statement { span, kind, .. }: &Statement) -> Option<DocumentSymbol> {
    let named = |name: &Span, kind| symbol(view, span, name, kind);
    Some(match kind {
        StatementKind::Definition(definition) => of_definition(view, definition),
        StatementKind::Stat(stat) => named(&stat.field.span(), SymbolKind::Field),
        StatementKind::Outcome(outcome) => named(&outcome.name.span, SymbolKind::EnumMember),
        StatementKind::Table(table) => named(&table.name.span, SymbolKind::Struct),
        StatementKind::Action(action) => DocumentSymbol {
            children: Some(action.items.iter().filter_map(|item| of_item(view, item)).collect()),
            ..named(&action.name.span, SymbolKind::Function)
        },
        // Editors refuse a name that is empty.
        StatementKind::Example(example) if !example.title.trim().is_empty() => DocumentSymbol {
            name: example.title.clone(),
            detail: Some("example".to_owned()),
            ..named(&example.heading, SymbolKind::Event)
        },
        _ => return None,
    })
}

fn of_item(view: &View, Item { span, kind, .. }: &Item) -> Option<DocumentSymbol> {
    match kind {
        ItemKind::Step(step) => Some(symbol(view, span, &step.name.span, SymbolKind::Method)),
        ItemKind::Definition(definition) => Some(of_definition(view, definition)),
        _ => None,
    }
}

fn of_definition(view: &View, definition: &Definition) -> DocumentSymbol {
    let plain = matches!(definition.kind, None | Some(DefinitionKind::Let));
    let kind = if plain { SymbolKind::Constant } else { SymbolKind::Variable };
    symbol(view, &definition.span, &definition.name.span, kind)
}

/// The words before the name, such as `change roll`, are its detail.
fn symbol(view: &View, whole: &Span, name: &Span, kind: SymbolKind) -> DocumentSymbol {
    let keywords = whole.slice(0..name.start - whole.start);
    #[expect(deprecated, reason = "the type has no default to take this field from")]
    DocumentSymbol {
        name: name.text().to_owned(),
        detail: Some(keywords.text().trim().to_owned()),
        kind,
        tags: None,
        deprecated: None,
        range: view.range(whole),
        selection_range: view.range(name),
        children: None,
    }
}
