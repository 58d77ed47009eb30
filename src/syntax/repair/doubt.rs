//! The one test that every certain fix to the syntax must pass, whichever habit proposed it.
//!
//! That an edit parses does not show that it was meant: `2x + 1` parses as `2 * +1`, and has lost
//! its `x`. A fix that could lose a number or a name, or make a sign of an operator, is a guess.

use rustc_hash::FxHashSet;

use crate::base::{Diagnostic, Fix, Source, is_dash};
use crate::syntax::TokenKind;
use crate::syntax::tokens::{Token, code, first_word};

/// Turns each certain fix that could change the meaning of `source` into a guess.
pub fn doubt(source: &Source, problems: &mut [Diagnostic]) {
    let mut names = None;
    for fix in problems.iter_mut().filter_map(|problem| problem.fix.as_mut()) {
        let names = names.get_or_insert_with(|| declared_names(source.text()));
        fix.certain &= !loses_number(fix) && !loses_name(fix, names) && !takes_operator(fix);
    }
}

fn loses_number(fix: &Fix) -> bool {
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    digits(fix.span.text()) != digits(&fix.replacement)
}

/// The word is taken whole, so the `x` of `x2` is part of a name if `x2` is one.
fn loses_name(fix: &Fix, names: &FxHashSet<String>) -> bool {
    let word = first_word(&fix.span.source.text()[fix.span.start..]);
    !fix.replacement.contains(fix.span.text()) && names.contains(&word.to_lowercase())
}

/// Whether a `+` or `-` that stood between two words would become a number's sign, as in
/// `change dc - 2` and `2 times - 1`.
fn takes_operator(fix: &Fix) -> bool {
    let rest = fix.span.source.text()[fix.span.end..].trim_start();
    let opens_value = fix.span.text().is_empty() || fix.replacement.trim() == "*";
    opens_value && rest.starts_with(|c| c == '+' || is_dash(c))
}

/// What a file seems to declare, in broken lines too: names after a keyword, and parameters.
fn declared_names(text: &str) -> FxHashSet<String> {
    let tokens: Vec<Token> = code(text).collect();
    let mut names = FxHashSet::default();
    for [before, word, after] in tokens.array_windows() {
        let declared = before.is_one_of(&["let", "roll", "budget", "choice", "outcome", "table"]);
        let listed = before.is_one_of(&["(", ","]) && after.is_one_of(&[")", ","]);
        if word.kind == TokenKind::Word && (declared || listed) {
            names.insert(word.text.to_lowercase());
        }
    }
    names
}
