//! Reads TOML for encounters and bestiaries, with every place marked in the user's own text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Datum;
use super::mend::{self, Mended};
use crate::base::{Code, Diagnostic, ENOUGH_PROBLEMS, Problems, Result, Source, Span, diagnostic};

pub type TomlItem<'a> = Spanned<DeValue<'a>>;

/// Makes tokens of a parsed file's items, and gathers what is wrong with them.
pub struct TomlReader<'a> {
    pub source: &'a Arc<Source>,
    mended: &'a Mended,
    problems: Problems,
}

/// Parses `source`, and gives what `work` makes of it unless that finds problems.
pub fn read<T>(
    source: &Arc<Source>,
    work: impl FnOnce(&mut TomlReader, DeTable) -> T,
) -> Result<T> {
    let mended = Mended::new(source)?;
    let mut reader = TomlReader { source, mended: &mended, problems: Problems::default() };
    let document = DeTable::parse(&mended.text)
        .map_err(|error| refused(&reader.span(error.span().unwrap_or_default())))?;
    let made = work(&mut reader, document.into_inner());
    diagnostic::sort(&mut reader.problems.0);
    reader.problems.or(made)
}

/// Why the parser stopped at `span`. Mended text is well formed, so at a key that is a repeat.
fn refused(span: &Span) -> Diagnostic {
    let after = span.source.text()[span.end..].trim_start();
    if span.text().is_empty() || !after.starts_with(['=', ':', '.', ']']) {
        return mend::unreadable(
            span,
            "not understood",
            "look for a missing key or a stray character",
        );
    }
    Diagnostic::error(Code::Duplicate, format!("`{}` is given twice", span.text()))
        .at(span, "given again here")
        .help("keep one of them, or begin another creature with `[[undead]]`")
}

/// The items of an array, or else the item itself.
pub fn each<'i>(item: &'i TomlItem<'i>) -> &'i [TomlItem<'i>] {
    item.get_ref().as_array().map_or(std::slice::from_ref(item), |items| items)
}

impl TomlReader<'_> {
    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.source, self.mended.original(range.start)..self.mended.original(range.end))
    }

    /// Notes a problem, unless there are enough already.
    pub fn complain(&mut self, problem: impl FnOnce() -> Diagnostic) {
        if self.problems.0.len() < ENOUGH_PROBLEMS {
            self.problems.push(problem());
        }
    }

    /// The value of `result`, or else nothing once its problems are noted.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        self.problems.keep(result)
    }

    fn wrong_shape(&mut self, item: &TomlItem, message: &str, help: &str) {
        let span = self.span(item.span());
        self.complain(|| Diagnostic::error(Code::BadValue, message).at(&span, "here").help(help));
    }

    pub fn key(&self, key: &Spanned<Cow<str>>) -> Datum {
        Datum::new(self.span(key.span()), key.get_ref())
    }

    /// Any value as text. A decimal keeps its digits, so that `0.2` stays exact.
    pub fn anything(&self, item: &TomlItem) -> Datum {
        let span = self.span(item.span());
        match item.get_ref() {
            DeValue::String(text) => Datum::new(span, text),
            DeValue::Integer(number) if number.radix() == 10 => Datum::new(span, number.as_str()),
            _ => span.into(),
        }
    }

    /// A single value as text.
    pub fn token(&mut self, item: &TomlItem) -> Option<Datum> {
        if item.get_ref().is_array() || item.get_ref().is_table() {
            let help = "give one number, or one text in quotes";
            self.wrong_shape(item, "this must be a single value", help);
            return None;
        }
        Some(self.anything(item))
    }

    pub fn list(&mut self, item: &TomlItem) -> Vec<Datum> {
        each(item).iter().filter_map(|item| self.token(item)).collect()
    }

    pub fn table<'i>(&mut self, item: &'i TomlItem<'i>, help: &str) -> Option<&'i DeTable<'i>> {
        if !item.get_ref().is_table() {
            self.wrong_shape(item, "this must be a section with keys of its own", help);
        }
        item.get_ref().as_table()
    }
}
