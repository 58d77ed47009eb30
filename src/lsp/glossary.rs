//! Every name in a rule set with the statements about it, and which one the cursor is on.

use crate::base::diagnostic::Problems;
use crate::base::source::Span;
use crate::base::value::Word;
use crate::compile::Ruleset;
use crate::compile::merged::{Entries, Merged};
use crate::syntax::ast::{Clause, DefinitionKind, ItemKind, Statement, StatementKind};
use crate::syntax::lines::{first_word, is_letter};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Definition(DefinitionKind),
    /// A definition as one action changes it.
    Local,
    Stat,
    Outcome,
    Memory,
    Table,
    Action,
    Rule,
}

pub struct Entry {
    /// With its owner if it has one, as in `undead.hd` and `turned.strength`.
    pub name: Word,
    pub kind: Kind,
    /// The declaration, then each change.
    pub versions: Vec<Written>,
}

#[derive(Clone)]
pub struct Written {
    pub name: Span,
    pub whole: Span,
}

pub fn entries(ruleset: &Ruleset) -> Vec<Entry> {
    fn list<'a, T>(
        entries: &'a Entries<T>,
        describe: fn(&T) -> (Span, Option<Kind>),
    ) -> impl Iterator<Item = Entry> + 'a {
        entries.iter().filter_map(move |(&name, versions)| {
            let kind = versions.iter().rev().find_map(|version| describe(version.item).1)?;
            let written = versions.iter().map(|version| Written {
                name: describe(version.item).0,
                whole: version.span.clone(),
            });
            Some(Entry { name, kind, versions: written.collect() })
        })
    }
    let book = Merged::new(&ruleset.files, &mut Problems::default());
    let mut all: Vec<Entry> =
        list(&book.definitions, |item| (item.name.span.clone(), item.kind.map(Kind::Definition)))
            .collect();
    let mut parts = Vec::new();
    let mut part = |name, kind, earlier: &[Written], span: &Span, whole: &Span| {
        let written = Written { name: span.clone(), whole: whole.clone() };
        parts.push(Entry { name, kind, versions: [earlier, &[written]].concat() });
    };
    for item in book.actions.values().flatten().flat_map(|action| &action.item.items) {
        match &item.kind {
            ItemKind::Step(step) if !item.changes => {
                part(step.name.word, Kind::Rule, &[], &step.name.span, &item.span);
            }
            ItemKind::Definition(change) => {
                let outer = book.definitions.get_index_of(&change.name.word);
                let earlier = outer.and_then(|at| all.get(at)).map_or(&[][..], |e| &e.versions);
                part(change.name.word, Kind::Local, earlier, &change.name.span, &item.span);
            }
            _ => {}
        }
    }
    for outcome in book.outcomes.values().flatten() {
        for (clause, line) in &outcome.item.clauses {
            if let Clause::Remembers { name, .. } = clause {
                let full = Word::exact(&format!("{}.{}", outcome.item.name.word, name.word));
                part(full, Kind::Memory, &[], &name.span, line);
            }
        }
    }
    all.extend(list(&book.stats, |item| (item.field.span(), Some(Kind::Stat))));
    all.extend(list(&book.outcomes, |item| (item.name.span.clone(), Some(Kind::Outcome))));
    all.extend(list(&book.tables, |item| (item.name.span.clone(), Some(Kind::Table))));
    all.extend(list(&book.actions, |item| (item.name.span.clone(), Some(Kind::Action))));
    all.extend(parts);
    all
}

/// The statement of the open file that the cursor is in.
pub fn statement_at<'a>(ruleset: &'a Ruleset, cursor: &Span) -> Option<&'a Statement> {
    ruleset.files.iter().flat_map(|file| &file.statements).find(|s| s.span.contains(cursor))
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
    entries: &'a [Entry],
    cursor: &Span,
) -> Option<(&'a Entry, &'a Written)> {
    let name = name_at(cursor);
    let original = name.text().eq_ignore_ascii_case("original");
    let declared = entries.iter().find_map(|entry| {
        let formula =
            original && matches!(entry.kind, Kind::Definition(_) | Kind::Local | Kind::Stat);
        let place =
            |version: &Written| if formula { &version.whole } else { &version.name }.clone();
        let at = entry.versions.iter().position(|version| place(version).contains(cursor))?;
        Some((entry, &entry.versions[at.saturating_sub(1)]))
    });
    declared.or_else(|| {
        let uses = ruleset.references.iter().filter(|(used, _)| name.contains(used));
        let targets: Vec<&Span> = uses.map(|(_, target)| target).collect();
        let used = |entry: &&Entry| entry.versions.iter().any(|v| targets.contains(&&v.name));
        let entry = entries.iter().find(used).or_else(|| by_spelling(ruleset, entries, &name))?;
        Some((entry, entry.versions.last()?))
    })
}

/// Looks up a name that is in no compiled formula: in an example, a heading or a half-typed line.
fn by_spelling<'a>(ruleset: &Ruleset, entries: &'a [Entry], name: &Span) -> Option<&'a Entry> {
    let spelt = name.text().to_lowercase();
    let named = |wanted: &str, fits: fn(Kind) -> bool| {
        entries.iter().find(|entry| entry.name == wanted && fits(entry.kind))
    };
    let any = || named(&spelt, |kind| kind != Kind::Rule);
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
            named(&spelt, |kind| kind == Kind::Action)
        }
        StatementKind::Action(action) => {
            let is_rule = action.items.iter().any(|item| match &item.kind {
                ItemKind::Remove(removal) => removal.name.span == *name,
                ItemKind::Step(step) => {
                    step.name.span == *name || step.place.iter().any(|by| by.anchor.span == *name)
                }
                _ => false,
            });
            named(&spelt, |kind| kind == Kind::Rule).filter(|_| is_rule)
        }
        _ => None,
    }
}
