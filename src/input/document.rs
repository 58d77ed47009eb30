//! Reads TOML for encounters and bestiaries, with every place marked in the user's own text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::ENOUGH_PROBLEMS;
use super::mend::Mended;
use super::roster::Token;
use crate::base::code::Code;
use crate::base::diagnostic::{self, Diagnostic, Problems, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};

/// About how much text is parsed at a time, where that can be done.
const PIECE_BYTES: usize = 4 << 10;

pub type Item<'a> = Spanned<DeValue<'a>>;

pub struct Reader<'a> {
    source: &'a Arc<Source>,
    /// What was parsed, if the user's text was not valid as it stood.
    pub mended: Option<&'a Mended>,
    /// Where the parsed text begins in `source`.
    offset: usize,
    problems: Problems,
}

/// Parses `source`, and gives what `work` makes of it unless that finds problems.
pub fn read<T>(source: &Arc<Source>, work: impl FnOnce(&mut Reader, &DeTable) -> T) -> Result<T> {
    let mut reader = Reader { source, mended: None, offset: 0, problems: Problems::default() };
    let mut nests =
        source.text().bytes().enumerate().filter(|(_, b)| matches!(b, b'[' | b'{' | b'.'));
    if source.text().len() > limits::TOML_NESTS
        && let Some((at, _)) = nests.nth(limits::TOML_NESTS)
    {
        let problem = Diagnostic::error(
            Code::TooLarge,
            "a TOML file can have at most 500,000 brackets and dots",
        )
        .at(&reader.span(at..at + 1), "this goes past the limit")
        .help("give like creatures a `count`, or split the file");
        return Err(problem.into());
    }
    let mended;
    let document = if let Ok(document) = DeTable::parse(source.text()) {
        document
    } else {
        mended = Mended::new(source.text());
        reader.mended = Some(&mended);
        DeTable::parse(&mended.text).map_err(|error| reader.unreadable(&error))?
    };
    let made = work(&mut reader, document.get_ref());
    diagnostic::sort(&mut reader.problems.0);
    reader.problems.or(made)
}

/// As [`read`], for `work` that adds to its result and so can take the file a piece at a time.
/// A horde's whole tree is fifty times the size of its text, and filling that much memory is slow.
pub fn read_in_pieces<T: Default>(
    source: &Arc<Source>,
    work: impl Fn(&mut Reader, &DeTable, &mut T),
) -> Result<T> {
    in_pieces(source, &work).map_or_else(
        || {
            read(source, |reader, top| {
                let mut made = T::default();
                work(reader, top, &mut made);
                made
            })
        },
        Ok,
    )
}

/// Cuts before `[[headings]]`. Gives nothing if there is any problem, or if the pieces could mean
/// something else together, and the whole file then has the last word.
fn in_pieces<T: Default>(
    source: &Arc<Source>,
    work: impl Fn(&mut Reader, &DeTable, &mut T),
) -> Option<T> {
    let mut reader = Reader { source, mended: None, offset: 0, problems: Problems::default() };
    let (mut made, mut seen, text) = (T::default(), FxHashMap::default(), source.text());
    // A longer text could be past the limit on brackets, which `read` enforces.
    (text.len() > PIECE_BYTES && text.len() <= limits::TOML_NESTS * 2).then_some(())?;
    while reader.offset < text.len() {
        let least = text.ceil_char_boundary(reader.offset + PIECE_BYTES);
        let end = text[least..].find("\n[[").map_or(text.len(), |at| least + at + 1);
        let piece = &text[reader.offset..end];
        let top = DeTable::parse(piece).ok()?;
        for (key, item) in top.get_ref() {
            let is_list =
                piece[item.span()].starts_with("[[") && item.span().start < key.span().start;
            let was_list = seen.insert(key.get_ref().clone(), is_list);
            was_list.is_none_or(|was_list| was_list && is_list).then_some(())?;
        }
        work(&mut reader, top.get_ref(), &mut made);
        reader.problems.0.is_empty().then_some(())?;
        reader.offset = end;
    }
    Some(made)
}

/// The items of an array, or else the item itself.
pub fn each<'i>(item: &'i Item<'i>) -> &'i [Item<'i>] {
    match item.get_ref() {
        DeValue::Array(items) => items,
        _ => std::slice::from_ref(item),
    }
}

impl Reader<'_> {
    pub fn span(&self, range: Range<usize>) -> Span {
        let original = |at| self.mended.map_or(self.offset + at, |mended| mended.original(at));
        Span::new(self.source, original(range.start)..original(range.end))
    }

    pub fn has_enough_problems(&self) -> bool {
        self.problems.0.len() >= ENOUGH_PROBLEMS
    }

    pub fn complain(&mut self, problem: Diagnostic) {
        if !self.has_enough_problems() {
            self.problems.push(problem);
        }
    }

    pub fn wrong_shape(&mut self, item: &Item, wanted: &str, help: &str) {
        let problem = Diagnostic::error(Code::BadValue, format!("this must be {wanted}"));
        self.complain(problem.at(&self.span(item.span()), "here").help(help));
    }

    pub fn key(&self, key: &Spanned<Cow<str>>) -> Token {
        Token::new(self.span(key.span()), key.get_ref())
    }

    /// Any value as text. A decimal keeps its digits, so that `0.2` stays exact.
    pub fn anything(&self, item: &Item) -> Token {
        let span = self.span(item.span());
        match item.get_ref() {
            DeValue::String(text) => Token::new(span, text),
            DeValue::Integer(number) if number.radix() == 10 => Token::new(span, number.as_str()),
            _ => span.into(),
        }
    }

    /// A single value as text.
    pub fn token(&mut self, item: &Item) -> Option<Token> {
        if matches!(item.get_ref(), DeValue::Array(_) | DeValue::Table(_)) {
            self.wrong_shape(item, "a single value", "give one number, or one text in quotes");
            return None;
        }
        Some(self.anything(item))
    }

    pub fn list(&mut self, item: &Item) -> Vec<Token> {
        each(item).iter().filter_map(|item| self.token(item)).collect()
    }

    pub fn table<'i>(&mut self, item: &'i Item<'i>, help: &str) -> Option<&'i DeTable<'i>> {
        if let DeValue::Table(table) = item.get_ref() {
            return Some(table);
        }
        self.wrong_shape(item, "a section with keys of its own", help);
        None
    }

    /// The parser's complaint, in a game master's words.
    fn unreadable(&self, error: &toml::de::Error) -> Diagnostic {
        let (span, reason) = (self.span(error.span().unwrap_or_default()), error.message());
        if reason.contains("duplicate key") {
            return Diagnostic::error(Code::Duplicate, format!("`{}` is given twice", span.text()))
                .at(&span, "given again here")
                .help("keep one of them, or begin another creature with `[[undead]]`");
        }
        let start = self.source.line_of(span.start).1;
        let line = self.source.text()[start..].lines().next().unwrap_or("").trim();
        let (label, help) = if reason.contains("recurs") {
            ("this is nested too deeply", "use fewer brackets and dots")
        } else if reason.contains("escape") || reason.contains("unicode") {
            ("`\\` is special in double quotes", "write `/` in a path, or use single quotes")
        } else if reason.contains("string, expected") {
            ("a quote is not closed", "end the text with the quote that it began with")
        } else if line.starts_with("```") {
            ("this came from a page of Markdown", "take out the lines of backticks")
        } else if line.starts_with('[') && !line.contains('=') {
            ("not a heading", "a heading stands alone on its line, as `[caster]` or `[[undead]]`")
        } else if reason.contains("unclosed") {
            ("a bracket is not closed", "end a list with `]`, and a group of keys with `}`")
        } else if line.ends_with('=') {
            ("a value is missing", "give one after the `=`, or take the line out")
        } else if line.matches('=').count() > 1 && !line.contains('{') {
            ("a second `=` on this line", "put each `key = value` on a line of its own")
        } else {
            ("not understood", "each line is `key = value`, and a note begins with `#`")
        };
        Diagnostic::error(Code::BadToml, "this line cannot be read").at(&span, label).help(help)
    }
}
