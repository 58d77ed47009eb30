//! What can be typed at the cursor. It goes by the words before it, so a half-typed line will do.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as Icon, CompletionItemTextEdit, Documentation, TextEdit,
};
use indexmap::IndexMap;

use super::glossary::{self, Entry, Kind};
use super::workspace::View;
use crate::base::shipped::ShippedKind;
use crate::base::source::Span;
use crate::compile::Ruleset;
use crate::compile::calls::{FACTS, FUNCTIONS};
use crate::compile::merged::heading;
use crate::compile::ruleset::UNAFFECTED;
use crate::script::COMMANDS;
use crate::syntax::ast::{DefinitionKind, StatementKind};
use crate::syntax::lines::{IN_ACTION, IN_OUTCOME, JOINING, TOP_LEVEL, is_letter};

pub fn complete(view: &View, cursor: &Span) -> Vec<CompletionItem> {
    let (ruleset, source) = (&view.checked.ruleset, &cursor.source);
    let line = &source.text()[source.line_of(cursor.start).1..cursor.start];
    let pieces: Vec<&str> = line.split(['"', '“', '”']).collect();
    if pieces.len().is_multiple_of(2) || pieces.iter().step_by(2).any(|code| code.contains('#')) {
        return Vec::new();
    }
    let statement = line.rsplit(['{', ';']).next().unwrap_or(line);
    let kind = match statement.split_whitespace().next().map(str::to_lowercase).as_deref() {
        Some("extends") => Some(ShippedKind::Rulesets),
        Some("use") => Some(ShippedKind::Shared),
        Some("bestiary") => Some(ShippedKind::Bestiaries),
        _ => None,
    };
    let before = statement.trim_end_matches(|c| is_letter(c) || (c == '-' && kind.is_some()));
    let typed = Span::new(source, cursor.start - (statement.len() - before.len())..cursor.start);
    let mut offers =
        Offers { ruleset, entries: &glossary::entries(ruleset), items: IndexMap::new() };
    match kind {
        Some(kind) if !before.trim().is_empty() => offers.words(kind.names(), Icon::File),
        _ => offers.after(&before.to_lowercase(), cursor),
    }
    let range = view.range(&typed);
    let placed = |(label, item): (String, CompletionItem)| {
        let edit = TextEdit { range, new_text: label.clone() };
        CompletionItem { label, text_edit: Some(CompletionItemTextEdit::TextEdit(edit)), ..item }
    };
    offers.items.into_iter().map(placed).collect()
}

struct Offers<'a> {
    ruleset: &'a Ruleset,
    entries: &'a [Entry],
    items: IndexMap<String, CompletionItem>,
}

impl Offers<'_> {
    /// Offers what can follow `before`, the statement so far.
    fn after(&mut self, before: &str, cursor: &Span) {
        let words: Vec<&str> = before.split(|c| !is_letter(c)).filter(|w| !w.is_empty()).collect();
        // A block that is still being typed has no `}`, and ends with its last statement.
        let above = cursor.source.text()[..cursor.start].rfind(['{', '}']);
        let brace = above.map(|at| Span::new(&cursor.source, at..at + 1));
        let block = brace.filter(|brace| brace.text() == "{").and_then(|brace| {
            let end = cursor.source.text()[..brace.start].trim_end().len();
            glossary::statement_at(self.ruleset, &Span::new(&cursor.source, end..end))
        });
        match (block.map(|statement| &statement.kind), &words[..]) {
            (Some(StatementKind::Table(_)), _) => {}
            (_, [.., owner]) if before.ends_with('.') => self.members(owner),
            (Some(StatementKind::Example(_)), []) => {
                self.words(["caster", "undead", "expect"], Icon::Keyword);
                self.words(COMMANDS.map(|command| command.0), Icon::Keyword);
                self.names(|kind| kind == Kind::Action);
            }
            (Some(StatementKind::Example(_)), [owner @ ("caster" | "undead"), ..]) => {
                self.members(owner);
            }
            (Some(StatementKind::Action(_)), []) => {
                self.words(IN_ACTION.iter().chain(&["change", "remove", "allow"]), Icon::Keyword);
                self.formulas();
            }
            (Some(StatementKind::Outcome(_)), []) => self.words(IN_OUTCOME, Icon::Keyword),
            (None, []) if before.trim().is_empty() => {
                self.words(TOP_LEVEL, Icon::Keyword);
                if !before.is_empty() {
                    self.formulas();
                }
            }
            (_, ["change" | "remove", "action"] | ["action", _, "extends"] | ["do"]) => {
                self.names(|kind| kind == Kind::Action);
            }
            (
                Some(StatementKind::Action(_)),
                ["change" | "remove", "rule" | "require" | "afterwards"] | [.., "before" | "after"],
            ) => self.names(|kind| kind == Kind::Rule),
            (None, ["change" | "remove"]) => {
                self.words(["action", "outcome", "stat", "table"], Icon::Keyword);
                self.names(|kind| matches!(kind, Kind::Definition(_)));
            }
            _ => self.formulas(),
        }
    }

    /// All that a formula can be made of.
    fn formulas(&mut self) {
        let ruleset = self.ruleset;
        self.names(|kind| !matches!(kind, Kind::Rule | Kind::Action | Kind::Local));
        self.words([ruleset.outcomes[UNAFFECTED].name], Icon::EnumMember);
        self.words(
            ruleset.stats.iter().flat_map(|s| s.domain.ty().words().collect::<Vec<_>>()),
            Icon::Value,
        );
        self.words(ruleset.variables.iter().flat_map(|choice| &choice.options), Icon::Value);
        let functions = FUNCTIONS.iter().map(|function| (function.0, function.1));
        for (name, sample) in functions.chain(FACTS.iter().map(|fact| (fact.0, fact.1))) {
            self.add(name, Icon::Function).detail = Some(sample.to_owned());
        }
        let groups = ["caster", "undead", "targets", "earlier", "this"];
        self.words(["original", "yes", "no", "none"].iter().chain(&groups), Icon::Keyword);
        self.words(JOINING, Icon::Keyword);
    }

    /// What can follow `owner` and a full stop.
    fn members(&mut self, owner: &str) {
        let prefix = format!("{}.", if owner == "this" { "undead" } else { owner });
        for entry in self.entries {
            if let Some(member) = entry.name.as_str().strip_prefix(&prefix) {
                self.entry(member, entry);
            } else if entry.kind == Kind::Outcome && entry.name == owner {
                self.add("rounds_left", Icon::Field);
            }
        }
    }

    fn names(&mut self, wanted: fn(Kind) -> bool) {
        for entry in self.entries.iter().filter(|entry| wanted(entry.kind)) {
            self.entry(entry.name.as_str(), entry);
        }
    }

    fn entry(&mut self, label: &str, entry: &Entry) {
        let icon = match entry.kind {
            Kind::Definition(DefinitionKind::Let) | Kind::Local => Icon::Constant,
            Kind::Definition(_) => Icon::Variable,
            Kind::Stat | Kind::Memory => Icon::Field,
            Kind::Outcome => Icon::EnumMember,
            Kind::Table => Icon::Struct,
            Kind::Action | Kind::Rule => Icon::Method,
        };
        let mut statements = entry.versions.iter().rev().map(|version| heading(&version.whole));
        let item = self.add(label, icon);
        item.detail = statements.clone().next().map(|latest| latest.text().to_owned());
        item.documentation = statements.find_map(|s| s.comment()).map(Documentation::String);
    }

    fn words(&mut self, words: impl IntoIterator<Item = impl ToString>, icon: Icon) {
        for word in words {
            self.add(&word.to_string(), icon);
        }
    }

    fn add(&mut self, label: &str, icon: Icon) -> &mut CompletionItem {
        let item = || CompletionItem { kind: Some(icon), ..CompletionItem::default() };
        self.items.entry(label.to_owned()).or_insert_with(item)
    }
}
