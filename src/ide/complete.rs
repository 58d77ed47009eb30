//! What can be typed at the cursor. It goes by the words before it, so a half-typed line will do.

use indexmap::IndexMap;
use serde::Serialize;

use super::glossary::{self, GlossaryEntry};
use super::highlight::CONSTANTS;
use super::{Category, cursor};
use crate::base::{ShippedKind, Span};
use crate::check::Checked;
use crate::compile::calls::{FACTS, FUNCTIONS};
use crate::compile::{Ruleset, UNAFFECTED, heading};
use crate::input::command::{BUILT_IN_EVENTS, COMMANDS};
use crate::syntax::lines::{IN_ACTION, IN_OUTCOME, JOINING, Segment, TOP_LEVEL};
use crate::syntax::tokens::{first_word, is_letter, tokens};
use crate::syntax::{BlockKind, TokenKind};

/// All that fits at a place. The editor narrows it by what has been typed.
#[derive(Clone, Debug, Serialize)]
pub struct Completions {
    /// The part of a word that has been typed, which an item replaces.
    pub typed: Span,
    /// The items, the rule set's own names first.
    pub items: Vec<Completion>,
}

/// A word that can be typed.
#[derive(Clone, Debug, Serialize)]
pub struct Completion {
    /// The word.
    pub label: String,
    /// What it is.
    pub category: Category,
    /// The first line of its statement, or a model call.
    pub detail: Option<String>,
    /// The comment on its statement.
    pub comment: Option<String>,
}

/// What can be typed at `offset`.
pub fn complete(checked: &Checked, offset: usize) -> Completions {
    let ruleset = &checked.ruleset;
    let cursor = cursor(checked, offset);
    let in_braces = value_so_far(ruleset, &cursor).map(|value| (value, BlockKind::Unknown));
    let in_line = || Some((statement_so_far(&cursor)?, block_at(ruleset, &cursor)));
    let Some((statement, block)) = in_braces.or_else(in_line) else {
        return Completions { typed: cursor, items: Vec::new() };
    };
    let files = match first_word(statement.trim_start()).to_lowercase().as_str() {
        "extends" => Some(ShippedKind::Rulesets),
        "use" => Some(ShippedKind::Shared),
        "bestiary" => Some(ShippedKind::Bestiaries),
        _ => None,
    };
    let before = statement.trim_end_matches(|c| is_letter(c) || (c == '-' && files.is_some()));
    let entries = &glossary::entries(ruleset);
    let mut offers = Offers { ruleset, entries, items: IndexMap::new() };
    match files {
        Some(files) if !before.trim().is_empty() => offers.words(files.names(), Category::File),
        _ => offers.after(&before.to_lowercase(), block),
    }
    let typed = cursor.locate(&statement[before.len()..]);
    Completions { typed, items: offers.items.into_values().collect() }
}

/// The statement on the cursor's line, up to the cursor. Nothing in a comment or in quotes.
fn statement_so_far(cursor: &Span) -> Option<&str> {
    let (_, line_start) = cursor.source.line_of(cursor.start);
    let line = &cursor.source.text()[line_start..cursor.start];
    let mut start = 0;
    for token in tokens(line) {
        if matches!(token.kind, TokenKind::Comment | TokenKind::OpenText) {
            return None;
        }
        if token.is_one_of(&["{", ";"]) {
            start = token.end();
        }
    }
    Some(&line[start..])
}

/// The formula up to the cursor, if that is inside a step's braces.
fn value_so_far<'a>(ruleset: &Ruleset, cursor: &'a Span) -> Option<&'a str> {
    let line = &cursor.source.text()[segment_at(ruleset, cursor)?.span.start..cursor.start];
    let is_step = tokens(line).take(2).any(|token| token.is_one_of(&["step"]));
    let text = tokens(line).last().filter(|last| is_step && last.kind == TokenKind::OpenText)?;
    let (_, value) = line[text.start..].rsplit_once('{')?;
    (!value.contains(['}', '\n'])).then_some(value)
}

/// The last segment that begins before the cursor.
fn segment_at<'a>(ruleset: &'a Ruleset, cursor: &Span) -> Option<&'a Segment> {
    let file = ruleset.files.iter().find(|file| cursor.is_in(&file.source))?;
    file.segments.iter().rfind(|segment| segment.span.start < cursor.start)
}

fn block_at(ruleset: &Ruleset, cursor: &Span) -> BlockKind {
    let last = segment_at(ruleset, cursor);
    last.filter(|last| !last.closes()).map_or(BlockKind::TopLevel, |last| last.block)
}

/// The items so far, by label.
struct Offers<'a> {
    ruleset: &'a Ruleset,
    entries: &'a [GlossaryEntry],
    items: IndexMap<String, Completion>,
}

impl Offers<'_> {
    /// Offers what can follow `before`, the statement so far.
    fn after(&mut self, before: &str, block: BlockKind) {
        let words: Vec<&str> = crate::base::text::words(before).collect();
        match (block, &words[..]) {
            (BlockKind::Table, _) => {}
            (_, [.., owner]) if before.ends_with('.') => self.members(owner),
            (BlockKind::Example, []) => {
                self.keywords(&["caster", "undead", "expect"]);
                self.keywords(&COMMANDS.map(|command| command.verb));
                self.names(|category| category == Category::Action);
            }
            (BlockKind::Example, [owner @ ("caster" | "undead"), ..]) => self.members(owner),
            (BlockKind::Action, []) => {
                self.keywords(&IN_ACTION);
                self.keywords(&["change", "remove", "allow"]);
                self.formulas();
            }
            (BlockKind::Outcome, []) => self.keywords(&IN_OUTCOME),
            (BlockKind::TopLevel, []) if before.trim().is_empty() => {
                self.keywords(&TOP_LEVEL);
                // An indented line may carry on a formula.
                if !before.is_empty() {
                    self.formulas();
                }
            }
            (_, ["change" | "remove", "action"] | ["action", _, "extends"] | ["do"]) => {
                self.names(|category| category == Category::Action);
            }
            (
                BlockKind::Action,
                ["change" | "remove", "rule" | "always" | "require" | "afterwards" | "step"]
                | [.., "before" | "after"],
            ) => self.names(|category| category == Category::Rule),
            (BlockKind::Action, ["step", _, ..] | ["change", "step", _, ..]) => {
                self.keywords(&["for", "before", "after", "targets", "order", "otherwise"]);
                self.names(|category| category == Category::Rule || category.is_definition());
            }
            (BlockKind::TopLevel, ["action", _] | ["change", "action", _]) => {
                self.keywords(&["extends", "each", "on"]);
            }
            (BlockKind::TopLevel, ["action" | "change", .., "each" | "on"])
            | (BlockKind::Outcome, ["broken", "by"])
                if !words.contains(&"for") =>
            {
                self.words(BUILT_IN_EVENTS, Category::Value);
                self.words(self.ruleset.events(), Category::Value);
            }
            (BlockKind::Action, ["pick"]) => {
                self.keywords(&["any", "one", "up to"]);
                self.formulas();
            }
            (BlockKind::Outcome, ["lasts", ..]) => {
                self.words(self.ruleset.units.keys().map(|it| format!("{it}s")), Category::Keyword);
                self.keywords(&["indefinitely", "until next turn", "while"]);
                self.formulas();
            }
            (BlockKind::TopLevel, ["change" | "remove"]) => {
                self.keywords(&["action", "outcome", "stat", "table", "unit"]);
                self.names(Category::is_definition);
            }
            _ => self.formulas(),
        }
    }

    /// All that a formula can be made of.
    fn formulas(&mut self) {
        let ruleset = self.ruleset;
        self.names(|category| !matches!(category, Category::Rule | Category::Action));
        self.words([ruleset.outcomes[UNAFFECTED].name], Category::Outcome);
        for stat in &ruleset.stats {
            self.words(stat.domain.ty().words(), Category::Value);
        }
        self.words(ruleset.variables.iter().flat_map(|choice| &choice.options), Category::Value);
        let functions = FUNCTIONS.iter().map(|function| (function.0, function.1));
        for (name, model) in functions.chain(FACTS.iter().map(|fact| (fact.0, fact.1))) {
            self.add(name, Category::Function).detail = Some(model.to_owned());
        }
        self.keywords(&CONSTANTS);
        self.keywords(&["caster", "undead", "targets", "earlier", "this"]);
        self.keywords(&JOINING);
    }

    /// What can follow `owner` and a full stop.
    fn members(&mut self, owner: &str) {
        let prefix = format!("{}.", if owner == "this" { "undead" } else { owner });
        for entry in self.entries {
            if let Some(member) = entry.name.as_str().strip_prefix(&prefix) {
                self.entry(member, entry);
            } else if entry.category == Category::Outcome && entry.name == owner {
                let outcome = self.ruleset.outcome(entry.name).unwrap_or(UNAFFECTED);
                self.add(self.ruleset.outcomes[outcome].clock.key(), Category::Stat);
            }
        }
    }

    fn names(&mut self, wanted: fn(Category) -> bool) {
        for entry in self.entries.iter().filter(|entry| !entry.local && wanted(entry.category)) {
            self.entry(entry.name.as_str(), entry);
        }
    }

    fn entry(&mut self, label: &str, entry: &GlossaryEntry) {
        let mut statements = entry.versions.iter().rev().map(|version| heading(&version.whole));
        let item = self.add(label, entry.category);
        item.detail = statements.clone().next().map(|latest| latest.text().to_owned());
        item.comment = statements.find_map(|statement| statement.comment());
    }

    fn keywords(&mut self, keywords: &[&str]) {
        self.words(keywords, Category::Keyword);
    }

    fn words(&mut self, words: impl IntoIterator<Item = impl ToString>, category: Category) {
        for word in words {
            self.add(&word.to_string(), category);
        }
    }

    fn add(&mut self, label: &str, category: Category) -> &mut Completion {
        let item = || Completion { label: label.to_owned(), category, detail: None, comment: None };
        self.items.entry(label.to_owned()).or_insert_with(item)
    }
}
