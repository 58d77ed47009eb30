//! Looks for the one small edit that makes a broken statement readable.
//!
//! Each edit is tried on the real grammar, so a fix that is offered always parses.

mod formulas;
mod statements;

use pest::Parser;

use super::expected::{self, Failure};
use super::parts::check_nesting;
use super::tokens::{first_word, is_one_of};
use super::{Grammar, Rule};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::base::text::{near, words};

/// Longer statements get the plain report, because each edit costs a parse.
const LONGEST: usize = 1_000;

/// What people type by habit, and the words that this language has for it.
const SWAPS: &[(&str, &str)] = &[
    (":=", "="),
    ("==", "="),
    ("+=", "= original +"),
    ("-=", "= original -"),
    ("->", "then"),
    ("=>", "then"),
    (":", "="),
    (":", "then"),
    (",", "then"),
    (",", "or"),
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
    ("creature", "undead"),
    ("monster", "undead"),
    ("import", "use"),
    ("include", "use"),
];

/// Words and signs that are left out, and that can go in only one place.
const JOINTS: [&str; 15] = [
    "then", "when", "where", "by", "for", "each", "from", "to", "until", "rounds", "else", ":",
    ": when", "=", ",",
];

/// A better report than the plain one for a line that does not parse, if there is one.
pub fn diagnose(entry: Rule, line: &Span) -> Option<Diagnostic> {
    if line.text().len() > LONGEST || check_nesting(line).is_err() {
        return None;
    }
    let failure = Failure::new(&Grammar::parse(entry, line.text()).err()?, line, entry)?;
    statements::recognise(&failure)
        .or_else(|| formulas::recognise(&failure))
        .or_else(|| failure.surplus())
        .or_else(|| failure.swapped())
        .or_else(|| failure.misspelt())
        .or_else(|| formulas::brackets(&failure))
        .or_else(|| failure.left_out())
}

fn syntax(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Syntax, message)
}

impl Failure<'_> {
    /// Whether the line parses with `text` in place of `span`.
    pub fn mended_by(&self, span: &Span, text: &str) -> bool {
        let whole = self.line.source.text();
        let edited = [&whole[self.line.start..span.start], text, &whole[span.end..self.line.end]];
        Grammar::parse(self.entry, &edited.concat()).is_ok()
    }

    /// A word or sign that is doubled, or that says nothing.
    fn surplus(&self) -> Option<Diagnostic> {
        let (found, before) = (&self.found, self.before()?);
        let doubled = before.text() == found.text() && before.end < found.start;
        let idle = is_one_of(found.text(), &["then", ":", "ascending"]);
        let extra = before.after().to(found);
        let fault = if doubled { "is written twice" } else { "is not needed here" };
        ((doubled || idle) && self.mended_by(&extra, "")).then(|| {
            syntax(format!("`{}` {fault}", found.text()))
                .at(found, "one too many")
                .help("remove it")
                .guess(&extra, "")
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
                let word = first_word(rest.text());
                let fits = if word.is_empty() {
                    rest.text().starts_with(typed)
                } else {
                    word.eq_ignore_ascii_case(typed)
                };
                let above = &self.line.text()[..rest.start - self.line.start];
                let second_equals = meant.starts_with('=') && above.contains('=');
                (fits && !second_equals).then(|| (rest.slice(0..typed.len()), meant))
            })
        });
        let mut edits = edits.map(|(span, meant)| (spaced(&span, meant), span, meant));
        let (text, span, meant) = edits.find(|(text, span, _)| self.mended_by(span, text))?;
        let problem = syntax(format!("expected `{meant}`, but found `{}`", span.text()))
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
            let best = **meant.first()?;
            let problem = expected::misspelt(&span, best);
            // A short word is too easily a name, and two letters can make another word.
            let certain = meant.len() == 1
                && best.len() > 3
                && word.len() > 3
                && strsim::osa_distance(word, best) == 1;
            Some(if certain { problem.fix(&span, best) } else { problem })
        })
    }

    fn left_out(&self) -> Option<Diagnostic> {
        let Some(before) = self.before() else { return self.no_keyword() };
        let gap = before.after();
        let mut joints = JOINTS
            .iter()
            .filter(|&&joint| joint != "=" || !self.line.text().contains('='))
            .filter(|joint| self.mended_by(&gap, &spaced(&gap, joint)));
        let (joint, other) = (joints.next(), joints.next());
        if self.mended_by(&gap, " * ")
            && (joint.is_none() || other.is_some() || joint == Some(&","))
        {
            return Some(self.no_sign(&before));
        }
        let joint = joint.filter(|_| other.is_none())?;
        let problem = syntax(format!("`{joint}` is missing after `{}`", before.text()))
            .at(&before, format!("`{joint}` should follow this"));
        let (problem, text) = (self.with_model(problem), spaced(&gap, joint));
        let certain = !["to", "else", "rounds"].contains(joint);
        Some(if certain { problem.fix(&gap, text) } else { problem.guess(&gap, text) })
    }

    fn no_sign(&self, before: &Span) -> Diagnostic {
        let (left, right) = (before.text(), self.found.text());
        let problem = syntax(format!("nothing joins `{left}` to `{right}`"))
            .at(&before.to(&self.found), "a sign or a word is missing between these");
        let gap = before.after();
        if is_one_of(left, &["caster", "undead"]) && !first_word(right).is_empty() {
            let between = gap.to(&self.found.slice(0..0));
            return problem
                .help(format!("a stat is written with a dot: `{left}.{right}`"))
                .guess(&between, ".");
        }
        if left.starts_with(char::is_numeric) && !right.starts_with(char::is_numeric) {
            return problem
                .help("to multiply, put `*` between them")
                .guess(&gap, spaced(&gap, "*"));
        }
        problem.help("put a sign such as `+` or `>=` between them, or `is`, `and` or `or`; a name has no spaces in it")
    }

    fn no_keyword(&self) -> Option<Diagnostic> {
        let start = self.line.slice(0..0);
        let mut fitting = expected::openings(self.entry)
            .into_iter()
            .filter(|keyword| self.mended_by(&start, &format!("{keyword} ")));
        let keyword = fitting.next().filter(|_| fitting.next().is_none())?;
        let problem = Diagnostic::error(
            Code::UnknownKeyword,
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
