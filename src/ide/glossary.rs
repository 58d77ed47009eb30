//! Every name in a rule set with the statements about it, and which one the cursor is on.

use super::Category;
use crate::base::{Span, Word};
use crate::compile::merged::Entries;
use crate::compile::{Merged, Ruleset};
use crate::syntax::ast::{Clause, ItemKind, Statement, StatementKind};
use crate::syntax::tokens::{first_word, is_letter};

/// A name, and the statements about it.
pub struct GlossaryEntry {
    /// With its owner if it has one, as in `undead.hd` and `turned.strength`.
    pub name: Word,
    pub category: Category,
    /// Whether it is a definition as one action changes it.
    pub local: bool,
    /// The declaration, then each change.
    pub versions: Vec<NameUse>,
}

/// A statement that declares or changes a name, and the name in it.
#[derive(Clone)]
pub struct NameUse {
    pub name: Span,
    pub whole: Span,
}

/// The names that are declared at the top level, with the definitions first.
pub fn declared(merged: &Merged) -> impl Iterator<Item = GlossaryEntry> {
    let definitions = list(&merged.definitions, Category::Formula, |item| item.name.span.clone());
    let definitions = definitions.zip(merged.definitions.values()).map(|(entry, versions)| {
        let kind = versions.iter().rev().find_map(|version| version.item.kind);
        GlossaryEntry { category: Category::of(kind), ..entry }
    });
    definitions
        .chain(list(&merged.stats, Category::Stat, |item| item.field.span()))
        .chain(list(&merged.outcomes, Category::Outcome, |item| item.name.span.clone()))
        .chain(list(&merged.tables, Category::Table, |item| item.name.span.clone()))
        .chain(list(&merged.actions, Category::Action, |item| item.name.span.clone()))
}

fn list<T>(
    entries: &Entries<T>,
    category: Category,
    name_in: fn(&T) -> Span,
) -> impl Iterator<Item = GlossaryEntry> {
    entries.iter().map(move |(&name, versions)| {
        let uses =
            versions.iter().map(|v| NameUse { name: name_in(v.item), whole: v.span.clone() });
        GlossaryEntry { name, category, local: false, versions: uses.collect() }
    })
}

/// The names at the top level, then those inside actions and outcomes.
pub fn entries(ruleset: &Ruleset) -> Vec<GlossaryEntry> {
    let merged = ruleset.merged();
    let mut all: Vec<GlossaryEntry> = declared(&merged).collect();
    let single = |name, category, span: &Span, whole: &Span| {
        let versions = vec![NameUse { name: span.clone(), whole: whole.clone() }];
        GlossaryEntry { name, category, local: false, versions }
    };
    for item in merged.actions.values().flatten().flat_map(|action| &action.item.items) {
        match &item.kind {
            ItemKind::Step(step) if !item.changes => {
                all.push(single(step.name.word, Category::Rule, &step.name.span, &item.span));
            }
            ItemKind::Definition(change) => {
                let name = &change.name;
                let mut entry = single(name.word, Category::Formula, &name.span, &item.span);
                if let Some(outer) = merged.definitions.get_index_of(&name.word) {
                    entry.versions.splice(0..0, all[outer].versions.clone());
                }
                all.push(GlossaryEntry { local: true, ..entry });
            }
            _ => {}
        }
    }
    for outcome in merged.outcomes.values().flatten() {
        for (clause, line) in &outcome.item.clauses {
            if let Clause::Remembers { name, .. } = clause {
                let full = Word::exact(&format!("{}.{}", outcome.item.name.word, name.word));
                all.push(single(full, Category::Stat, &name.span, line));
            }
        }
    }
    all
}

/// The top-level statement that holds `place`.
pub fn statement_at<'a>(ruleset: &'a Ruleset, place: &Span) -> Option<&'a Statement> {
    let statements = &ruleset.files.iter().find(|file| place.is_in(&file.source))?.statements;
    let at = statements.partition_point(|statement| statement.span.end < place.end);
    statements.get(at).filter(|statement| statement.span.contains(place))
}

/// The name that touches the cursor, with its owner if it has one.
pub fn name_at(cursor: &Span) -> Span {
    let (before, after) = cursor.source.text().split_at(cursor.start);
    let part = |c| is_letter(c) || c == '.';
    let end = cursor.start + after.len() - after.trim_start_matches(part).len();
    Span::new(&cursor.source, before.trim_end_matches(part).len()..end)
}

/// The entry that the cursor is on, and the version of it to go to. From a change, and from the
/// `original` in it, that is the one before.
pub fn find<'a>(
    ruleset: &Ruleset,
    entries: &'a [GlossaryEntry],
    cursor: &Span,
) -> Option<(&'a GlossaryEntry, &'a NameUse)> {
    let name = name_at(cursor);
    let original = name.text().eq_ignore_ascii_case("original");
    let declared = entries.iter().find_map(|entry| {
        let has_formula = entry.category.is_definition() || entry.category == Category::Stat;
        let at = entry.versions.iter().position(|version| {
            let place = if original && has_formula { &version.whole } else { &version.name };
            place.contains(cursor)
        })?;
        Some((entry, &entry.versions[at.saturating_sub(1)]))
    });
    declared.or_else(|| {
        let uses = ruleset.references.iter().filter(|(used, _)| name.contains(used));
        let targets: Vec<&Span> = uses.map(|(_, target)| target).collect();
        let used =
            |entry: &&GlossaryEntry| entry.versions.iter().any(|v| targets.contains(&&v.name));
        let entry = entries.iter().find(used).or_else(|| by_spelling(ruleset, entries, &name))?;
        Some((entry, entry.versions.last()?))
    })
}

/// Looks up a name that is in no compiled formula: in an example, a heading or a half-typed line.
fn by_spelling<'a>(
    ruleset: &Ruleset,
    entries: &'a [GlossaryEntry],
    name: &Span,
) -> Option<&'a GlossaryEntry> {
    let spelt = name.text().to_lowercase();
    let named = |wanted: &str, fits: fn(Category) -> bool| {
        entries.iter().find(|entry| entry.name == wanted && fits(entry.category))
    };
    let any = || named(&spelt, |category| category != Category::Rule);
    if ruleset.files.iter().flat_map(|file| &file.broken).any(|line| line.contains(name)) {
        return any();
    }
    match &statement_at(ruleset, name)?.kind {
        StatementKind::Card { name: card, .. } if card.span == *name => any(),
        StatementKind::Example(example) => {
            let line = example.lines.iter().find(|line| line.contains(name))?;
            match first_word(line.text()).to_lowercase().as_str() {
                owner @ ("caster" | "undead") => named(&format!("{owner}.{spelt}"), |_| true),
                _ => any(),
            }
        }
        StatementKind::Action(action) if action.extends.iter().any(|to| to.span == *name) => {
            named(&spelt, |category| category == Category::Action)
        }
        StatementKind::Action(action) => {
            let is_rule = action.items.iter().any(|item| match &item.kind {
                ItemKind::Remove(removal) => removal.name.span == *name,
                ItemKind::Step(step) => {
                    let mut topics = item.as_sentence().into_iter().flat_map(|(topics, _)| topics);
                    step.name.span == *name
                        || step.place.iter().any(|by| by.anchor.span == *name)
                        || topics.any(|topic| topic.span == *name)
                }
                _ => false,
            });
            named(&spelt, |category| category == Category::Rule).filter(|_| is_rule)
        }
        _ => None,
    }
}
