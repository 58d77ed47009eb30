//! Looks for the one small edit that makes a broken statement readable.
//!
//! Each edit is tried on the real grammar, so a fix that is offered always parses.

mod doubt;
mod formulas;
mod notions;
mod statements;

pub use doubt::doubt;
use pest::Parser;

use super::expected::{self, Failure};
use super::parts::check_nesting;
use super::tokens::{code, first_word, is_one_of};
use super::{Grammar, Rule, TokenKind};
use crate::base::{Code, Diagnostic, Span, near};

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
    notions::recognise(&failure)
        .or_else(|| statements::recognise(&failure))
        .or_else(|| formulas::recognise(&failure))
        .or_else(|| failure.surplus())
        .or_else(|| failure.swapped(&failure.found))
        // The parser can get one sign or word past the mistake.
        .or_else(|| failure.swapped(&failure.before()?))
        .or_else(|| failure.misspelt())
        .or_else(|| formulas::brackets(&failure))
        .or_else(|| failure.left_out())
}

fn syntax(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Syntax, message)
}

fn parses(entry: Rule, text: &str) -> bool {
    Grammar::parse(entry, text).is_ok()
}

/// Adds an edit as a fix if the author surely meant it, and otherwise as a guess.
fn offer(problem: Diagnostic, span: &Span, text: &str, sure: bool) -> Diagnostic {
    if sure { problem.fix(span, text) } else { problem.guess(span, text) }
}

impl Failure<'_> {
    /// Whether the line parses with `text` in place of `span`.
    pub fn mended_by(&self, span: &Span, text: &str) -> bool {
        let whole = self.line.source.text();
        let edited = [&whole[self.line.start..span.start], text, &whole[span.end..self.line.end]];
        parses(self.entry, &edited.concat())
    }

    /// A word or sign that is doubled, or that says nothing.
    fn surplus(&self) -> Option<Diagnostic> {
        let found = &self.found;
        let before = self.before()?;
        // In `1 1/2`, neither is one too many.
        let is_mixed = found.source.text()[found.end..].starts_with('/');
        let fault = if before.text() == found.text() && before.end < found.start && !is_mixed {
            "is written twice"
        } else if is_one_of(found.text(), &["then", ":", "ascending"]) {
            "is not needed here"
        } else {
            return None;
        };
        let extra = before.after().to(found);
        let problem = syntax(format!("`{}` {fault}", found.text())).at(found, "one too many");
        self.mended_by(&extra, "").then(|| problem.help("remove it").guess(&extra, ""))
    }

    /// One of the [`SWAPS`], at the start of `place`.
    fn swapped(&self, place: &Span) -> Option<Diagnostic> {
        let rest = place.to(self.line);
        let word = first_word(rest.text());
        let has_equals = self.line.to(&place.slice(0..0)).text().contains('=');
        SWAPS.iter().find_map(|&(typed, meant)| {
            let is_typed = match word {
                "" => rest.text().starts_with(typed),
                word => word.eq_ignore_ascii_case(typed),
            };
            let span = rest.slice(0..typed.len());
            let text = padded(&span, meant);
            if !is_typed || (has_equals && meant.starts_with('=')) || !self.mended_by(&span, &text)
            {
                return None;
            }
            let problem = syntax(format!("expected `{meant}`, but found `{}`", span.text()))
                .at(&span, format!("write `{meant}`"));
            // `a -= b + c` is not `original - b + c`, and `to` or `in` can be a slip of another
            // kind.
            let sure = !["-=", "to", "in", ",", "["].contains(&typed);
            Some(offer(self.with_model(problem), &span, &text, sure))
        })
    }

    /// A word, at the mistake or before it, that is nearly a keyword.
    fn misspelt(&self) -> Option<Diagnostic> {
        let keywords = expected::keywords();
        let read = self.line.to(&self.found);
        let words: Vec<_> =
            code(read.text()).filter(|token| token.kind == TokenKind::Word).collect();
        words.iter().rev().take(12).filter(|word| !word.is_one_of(keywords)).find_map(|word| {
            let span = self.line.locate(word.text);
            let mut meant = near(word.text, keywords);
            meant.retain(|keyword| self.mended_by(&span, keyword));
            let best = **meant.first()?;
            // A short word is too easily a name, and two letters can make another word.
            let sure = meant.len() == 1
                && best.len().min(word.text.len()) > 3
                && strsim::osa_distance(word.text, best) == 1;
            Some(offer(expected::misspelt(&span, best), &span, best, sure))
        })
    }

    /// One of the [`JOINTS`], or an operator, that is missing just before the mistake.
    fn left_out(&self) -> Option<Diagnostic> {
        let Some(before) = self.before() else { return self.no_keyword() };
        let gap = before.after();
        let joints: Vec<&str> = JOINTS
            .into_iter()
            .filter(|&joint| joint != "=" || !self.line.text().contains('='))
            .filter(|joint| self.mended_by(&gap, &padded(&gap, joint)))
            .collect();
        if (joints.len() != 1 || joints == [","]) && self.mended_by(&gap, " * ") {
            return Some(self.no_sign(&before));
        }
        let [joint] = joints[..] else { return None };
        let problem = syntax(format!("`{joint}` is missing after `{}`", before.text()))
            .at(&before, format!("`{joint}` should follow this"));
        let is_a_trigger = joint == "each" && self.wants(Rule::trigger);
        let sure = !["to", "else", "rounds"].contains(&joint) && !is_a_trigger;
        Some(offer(self.with_model(problem), &gap, &padded(&gap, joint), sure))
    }

    fn no_sign(&self, before: &Span) -> Diagnostic {
        let left = before.text();
        let right = self.found.text();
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
                .guess(&gap, padded(&gap, "*"));
        }
        problem.help(
            "put a sign such as `+` or `>=` between them, or `is`, `and` or `or`; \
             a name has no spaces in it",
        )
    }

    fn no_keyword(&self) -> Option<Diagnostic> {
        let start = self.line.slice(0..0);
        let mut fitting = expected::openings(self.entry);
        fitting.retain(|keyword| self.mended_by(&start, &format!("{keyword} ")));
        let [keyword] = fitting[..] else { return None };
        let message = format!("`{keyword}` is missing at the start of this line");
        let problem = Diagnostic::error(Code::UnknownKeyword, message)
            .at(&self.found, format!("`{keyword}` should come before this"))
            .help(format!("write `{keyword} {} ...`", self.found.text()));
        Some(problem.guess(&start, format!("{keyword} ")))
    }
}

/// `text` with the spaces that it needs in place of `span`.
pub fn padded(span: &Span, text: &str) -> String {
    let whole = span.source.text();
    let tight_before = text.starts_with([':', ',', ')', ']', '('])
        || whole[..span.start].ends_with([' ', '\t', '\n', '(']);
    let tight_after = text.ends_with(['(', ')', ']'])
        || whole[span.end..].chars().next().is_none_or(|c| c.is_whitespace() || c == ',');
    let gap = |tight| if tight { "" } else { " " };
    format!("{}{text}{}", gap(tight_before), gap(tight_after))
}
