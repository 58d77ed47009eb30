//! Looks for the one small edit that makes a broken statement readable.
//!
//! Each edit is tried on the real grammar, so a fix that is offered always parses.

use pest::Parser;

use super::expected::{self, Failure};
use super::{Grammar, Rule, habits};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::text::{near, words};

/// Longer statements get the plain report, because each edit costs a parse.
const LONGEST: usize = 1_000;

/// What people type by habit, and the words that this language has for it.
const SWAPS: [(&str, &str); 31] = [
    (":=", "="),
    ("==", "="),
    ("+=", "= original +"),
    ("-=", "= original -"),
    ("->", "then"),
    ("=>", "then"),
    (":", "="),
    (":", "then"),
    (",", "then"),
    ("=", ":"),
    ("!", "not"),
    ("&", "and"),
    ("[", "("),
    ("]", ")"),
    (")", "]"),
    ("is", "="),
    ("be", "="),
    ("to", "="),
    ("if", "when"),
    ("if", ": when"),
    ("if", "where"),
    ("when", "if"),
    ("when", "where"),
    ("where", "when"),
    ("otherwise", "else"),
    ("elif", "else if"),
    ("elseif", "else if"),
    ("per", "for each"),
    ("every", "each"),
    ("times", "*"),
    ("in", "among"),
];

/// Words and signs that are left out, and that can go in only one place.
const JOINTS: [&str; 16] = [
    "then", "when", "where", "by", "for", "each", "from", "to", "until", "rounds", "default",
    "else", ":", ": when", "=", ",",
];

/// A better report than the plain one for a line that does not parse, if there is one.
pub fn diagnose(entry: Rule, line: &Span) -> Option<Diagnostic> {
    if line.text().len() > LONGEST {
        return None;
    }
    let failure = Failure::new(&Grammar::parse(entry, line.text()).err()?, line, entry)?;
    habits::recognise(&failure)
        .or_else(|| failure.doubled())
        .or_else(|| failure.swapped())
        .or_else(|| failure.misspelt())
        .or_else(|| habits::brackets(&failure))
        .or_else(|| failure.left_out())
}

impl Failure<'_> {
    /// Whether the line parses with `text` in place of `span`.
    pub fn mended_by(&self, span: &Span, text: &str) -> bool {
        let whole = self.line.source.text();
        let edited = [&whole[self.line.start..span.start], text, &whole[span.end..self.line.end]];
        Grammar::parse(self.entry, &edited.concat()).is_ok()
    }

    fn doubled(&self) -> Option<Diagnostic> {
        let (found, before) = (&self.found, self.before()?);
        let second = before.after().to(found);
        (before.text() == found.text() && before.end < found.start && self.mended_by(&second, ""))
            .then(|| {
                Diagnostic::error("syntax", format!("`{}` is written twice", found.text()))
                    .at(found, "once too often")
                    .help("remove one of them")
                    .guess(&second, "")
            })
    }

    fn swapped(&self) -> Option<Diagnostic> {
        // The parser can get one sign or word past the mistake.
        let starts = [Some(self.found.start), self.before().map(|before| before.start)];
        let places = starts
            .into_iter()
            .flatten()
            .map(|start| self.line.slice(start - self.line.start..self.line.text().len()));
        let edits = places.flat_map(|rest| {
            SWAPS.iter().filter_map(move |&(typed, meant)| {
                let word = super::lines::first_word(rest.text());
                let fits = if word.is_empty() {
                    rest.text().starts_with(typed)
                } else {
                    word.eq_ignore_ascii_case(typed)
                };
                fits.then(|| (rest.slice(0..typed.len()), meant))
            })
        });
        let mut edits = edits.map(|(span, meant)| (spaced(&span, meant), span, meant));
        let (text, span, meant) = edits.find(|(text, span, _)| self.mended_by(span, text))?;
        let problem =
            Diagnostic::error("syntax", format!("expected `{meant}`, but found `{}`", span.text()))
                .at(&span, format!("write `{meant}`"));
        let problem = self.with_model(problem);
        // `a -= b + c` is not `original - b + c`, and `to` or `in` can be a slip of another kind.
        Some(if ["-=", "to", "in", ",", "["].contains(&span.text()) {
            problem.guess(&span, text)
        } else {
            problem.fix(&span, text)
        })
    }

    /// A word, at the mistake or before it, that is nearly a keyword.
    fn misspelt(&self) -> Option<Diagnostic> {
        let keywords = expected::keywords();
        let read = self.line.to(&self.found);
        let typed: Vec<&str> = words(read.text()).collect();
        typed.into_iter().rev().take(12).find_map(|word| {
            if keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)) {
                return None;
            }
            let span = self.line.locate(word);
            let mut meant = near(word, keywords);
            meant.retain(|keyword| self.mended_by(&span, keyword));
            let problem = expected::misspelt(&span, meant.first()?);
            Some(if meant.len() == 1 && word.len() > 3 {
                problem.fix(&span, *meant[0])
            } else {
                problem
            })
        })
    }

    fn left_out(&self) -> Option<Diagnostic> {
        let Some(before) = self.before() else { return self.no_keyword() };
        let gap = before.after();
        let mut joints = JOINTS.iter().filter(|joint| self.mended_by(&gap, &spaced(&gap, joint)));
        let (joint, other) = (joints.next(), joints.next());
        if self.mended_by(&gap, " * ")
            && (joint.is_none() || other.is_some() || joint == Some(&","))
        {
            return Some(self.no_sign(&before));
        }
        let joint = joint.filter(|_| other.is_none())?;
        let problem =
            Diagnostic::error("syntax", format!("`{joint}` is missing after `{}`", before.text()))
                .at(&before, format!("`{joint}` should follow this"));
        let (problem, text) = (self.with_model(problem), spaced(&gap, joint));
        // In `if a > 5 -1 else 0`, the parser has read the `-1` as part of the condition.
        let certain = !["default", "else", "=", "rounds"].contains(joint);
        Some(if certain { problem.fix(&gap, text) } else { problem.guess(&gap, text) })
    }

    fn no_sign(&self, before: &Span) -> Diagnostic {
        let (left, right) = (before.text(), self.found.text());
        let problem = Diagnostic::error("syntax", format!("nothing joins `{left}` to `{right}`"))
            .at(&before.to(&self.found), "a sign or a word is missing between these");
        if left.starts_with(char::is_numeric) && !right.starts_with(char::is_numeric) {
            let gap = before.after();
            return problem
                .help(format!("to multiply, write `{left} * {right}`"))
                .guess(&gap, spaced(&gap, "*"));
        }
        problem.help(format!("put a sign such as `+` or `>=` between them, or `is`, `and` or `or`; a name has no spaces, as in `{left}_{right}`"))
    }

    fn no_keyword(&self) -> Option<Diagnostic> {
        let start = self.line.slice(0..0);
        let mut fitting = expected::openings(self.entry)
            .into_iter()
            .filter(|keyword| self.mended_by(&start, &format!("{keyword} ")));
        let keyword = fitting.next().filter(|_| fitting.next().is_none())?;
        let problem = Diagnostic::error(
            "unknown-keyword",
            format!("`{keyword}` is missing at the start of this line"),
        )
        .at(&self.found, format!("`{keyword}` should come before this"))
        .help(format!("write `{keyword} {} ...`", self.found.text()));
        Some(problem.guess(&start, format!("{keyword} ")))
    }
}

/// `text` with the spaces that it needs in place of `span`.
pub fn spaced(span: &Span, text: &str) -> String {
    let whole = span.source.text();
    let tight_before = text.starts_with([':', ',', ')', ']', '('])
        || whole[..span.start].ends_with([' ', '\t', '\n', '(']);
    let tight_after = text.ends_with(['(', ')', ']'])
        || whole[span.end..].chars().next().is_none_or(|c| c.is_whitespace() || c == ',');
    let gap = |tight| if tight { "" } else { " " };
    format!("{}{text}{}", gap(tight_before), gap(tight_after))
}
