//! An encounter as it was written: keys and values, all still text, for no rule set in particular.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::{Diagnostic, Result, Source, Span, limits, normalise, one_line};
use crate::compile::Owner;
use crate::state::Progress;

/// All that a file or some phrases say.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// The TOML file, if it came from one.
    pub file: Option<Arc<Source>>,
    pub casters: Vec<Entry>,
    pub undead: Vec<Entry>,
    /// Keys that no rule set needs to know, in comparable form.
    pub custom: FxHashSet<String>,
    /// The user's own monsters. Later ones win, and all win over the rule set's.
    pub bestiaries: Vec<Arc<Source>>,
    /// Each path in the file, and the bestiary that it led to.
    pub links: Vec<(Span, Arc<Source>)>,
    pub progress: Progress,
    /// The rules that a saved fight was played under.
    pub rules: Option<SavedRules>,
}

/// How a saved fight names its rules.
#[derive(Clone, Debug)]
pub struct SavedRules {
    /// A shipped rule set, or a path from the encounter's folder.
    pub name: Datum,
    /// Each `NAME=FORMULA` that was laid over them.
    pub settings: Vec<String>,
}

/// One caster, one group of like undead, or one monster in a bestiary.
#[derive(Clone, Debug)]
pub struct Entry {
    pub span: Span,
    /// Its stats, and its `name`, `count` and `kind`.
    pub fields: Vec<RosterField>,
    /// Each lasting outcome's name, with its `rounds_left`, `by` and memories.
    pub conditions: Vec<(Datum, Vec<RosterField>)>,
}

/// A key and its value.
#[derive(Clone, Debug)]
pub struct RosterField {
    pub key: Datum,
    pub value: Datum,
}

/// A piece of text and where it came from.
#[derive(Clone, Debug)]
pub struct Datum {
    pub span: Span,
    /// What it says, where that differs from the characters in `span`.
    meaning: Option<Box<str>>,
}

impl Datum {
    /// `text`, written at `span`, perhaps in quotes or with escapes.
    pub fn new(span: Span, text: &str) -> Self {
        let written = span.text();
        if written.len() == text.len() + 2 && written.get(1..=text.len()) == Some(text) {
            return Span { start: span.start + 1, end: span.end - 1, ..span }.into();
        }
        Self { meaning: (written != text).then(|| text.into()), span }
    }

    /// Its text in comparable form.
    pub fn key(&self) -> String {
        normalise(self.text())
    }

    /// Its text as a creature's name, on one line.
    pub fn name(&self) -> Result<String> {
        if self.text().len() <= limits::NAME_BYTES {
            return Ok(one_line(self.text()));
        }
        let problem = Diagnostic::past_limit("a name", limits::NAME_BYTES, "letters", &self.span);
        Err(problem.help("shorten it").into())
    }

    pub fn is_filled(&self) -> bool {
        self.text().contains(|c: char| !c.is_whitespace())
    }

    pub fn text(&self) -> &str {
        self.meaning.as_deref().unwrap_or_else(|| self.span.text())
    }
}

impl From<Span> for Datum {
    fn from(span: Span) -> Self {
        Self { span, meaning: None }
    }
}

impl Entry {
    pub fn new(span: Span) -> Self {
        Self { span, fields: Vec::new(), conditions: Vec::new() }
    }
}

impl Roster {
    pub fn is_in_file(&self, entry: &Entry) -> bool {
        self.file.as_ref().is_some_and(|file| entry.span.is_in(file))
    }

    pub fn side(&self, owner: Owner) -> &[Entry] {
        if owner == Owner::Caster { &self.casters } else { &self.undead }
    }
}
