//! Gaps between a table's headings, and codes that no rule knows.

use std::ops::Bound;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span};
use crate::base::text::near;
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::expr::{ExprKind, Op};
use crate::compile::key::Range;
use crate::compile::table::{Axis, Cell, Table};
use crate::compile::types::Type;
use crate::syntax::ast::Operator;

/// Whole numbers that fall between two headings. Each is blamed on `main` if it can be.
pub fn gaps(table: &Table, main: &Arc<Source>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for axis in &table.axes {
        let runs = runs(axis);
        let apart = |pair: &&[Run]| pair[0].last.saturating_add(1) < pair[1].first;
        // Single numbers that are mostly apart, such as 4, 6, 8, are meant to be.
        let steady = 3 * runs.windows(2).filter(apart).count() < runs.len();
        for pair in runs.windows(2).filter(apart) {
            if !steady && pair.iter().all(|run| run.first == run.last) {
                continue;
            }
            let (first, last) = (pair[0].last + 1, pair[1].first - 1);
            let missing =
                if first == last { first.to_string() } else { format!("{first} to {last}") };
            let mut marks = [
                (pair[1].span, format!("this begins at {}", pair[1].first)),
                (pair[0].span, format!("this ends at {}", pair[0].last)),
            ];
            marks.sort_by_key(|mark| !mark.0.is_in(main));
            let message = format!("table `{}` has nothing for {} {missing}", table.name, axis.name);
            let warning = Diagnostic::warning(Code::TableGap, message)
                .help(format!("widen one of these headings, or add one for {missing}"));
            found.push(
                marks.into_iter().fold(warning, |warning, (span, text)| warning.at(span, text)),
            );
        }
    }
    found
}

/// The whole numbers under one heading.
struct Run<'a> {
    first: i64,
    last: i64,
    span: &'a Span,
}

/// In order. An axis with a heading that is only a name has none, since the name may fill a gap.
fn runs(axis: &Axis) -> Vec<Run<'_>> {
    if axis.keys.iter().any(|key| key.ranges.is_empty()) {
        return Vec::new();
    }
    let run = |(low, high): &Range, span| {
        let first = match low {
            Bound::Included(low) => low.ceil(),
            Bound::Excluded(low) => low.floor().saturating_add(1),
            Bound::Unbounded => i64::MIN,
        };
        let last = match high {
            Bound::Included(high) => high.floor(),
            Bound::Excluded(high) => high.ceil().saturating_sub(1),
            Bound::Unbounded => i64::MAX,
        };
        (first <= last).then_some(Run { first, last, span })
    };
    let ranges = axis.keys.iter().flat_map(|key| key.ranges.iter().map(|range| (range, &key.span)));
    let mut runs: Vec<Run> = ranges.filter_map(|(range, span)| run(range, span)).collect();
    runs.sort_by_key(|run| run.first);
    runs
}

/// Codes that no formula names, in cells that can reach arithmetic.
pub fn unhandled_codes(ruleset: &Ruleset) -> Vec<Diagnostic> {
    if ruleset.actions.is_empty() {
        return Vec::new();
    }
    let (mut named, mut counted) = (FxHashSet::default(), Vec::new());
    for expr in &ruleset.exprs {
        match expr.kind {
            ExprKind::Constant(Value::Word(word)) => drop(named.insert(word)),
            ExprKind::Apply(Op::OfDice(_)) => {
                let cell = &ruleset.exprs[expr.args[0]];
                named.extend(cell.ty.words().filter(|&code| Value::Word(code).as_dice().is_some()));
                counted.push(cell);
            }
            ExprKind::Apply(
                Op::If | Op::Part | Op::Lookup(_) | Op::Binary(Operator::Is | Operator::IsNot),
            ) => {}
            ExprKind::Apply(_) | ExprKind::Dice(..) => {
                counted.extend(
                    expr.args
                        .iter()
                        .map(|&arg| &ruleset.exprs[arg])
                        .filter(|arg| arg.ty.can_be_word()),
                );
            }
            _ => {}
        }
    }
    let counted_words: FxHashSet<Word> =
        Type::words_of(counted.iter().map(|arg| &arg.ty)).collect();
    let mut found = Vec::new();
    for table in &ruleset.tables {
        let mut cells: IndexMap<Word, Vec<&Cell>> = IndexMap::new();
        for cell in table.cells.iter().flatten() {
            if let Value::Word(code) = cell.value {
                cells.entry(code).or_default().push(cell);
            }
        }
        let (handled, unhandled): (Vec<Word>, Vec<Word>) =
            cells.keys().partition(|code| named.contains(code));
        for code in unhandled.into_iter().filter(|code| counted_words.contains(code)) {
            if found.len() == ENOUGH {
                return found;
            }
            let places = &mut cells[&code];
            places.sort_by_key(|cell| !cell.span.is_in(&ruleset.source));
            let sum = counted.iter().find(|arg| arg.ty.has_word(code)).map(|arg| &arg.span);
            found.push(unhandled_code(code, places, sum, &handled));
        }
    }
    found
}

/// After this many codes, a table is plainly not one of numbers.
const ENOUGH: usize = 20;

fn unhandled_code(code: Word, cells: &[&Cell], sum: Option<&Span>, handled: &[Word]) -> Diagnostic {
    let place = &cells[0].span;
    let label = match cells.len() {
        1 => "not a number".to_owned(),
        count => {
            format!(
                "not a number, here and in {}",
                crate::base::text::plural(count - 1, "other cell")
            )
        }
    };
    let warning =
        Diagnostic::warning(Code::UnhandledCode, format!("no rule says what `{code}` means"))
            .at(place, label);
    let warning = sum
        .into_iter()
        .fold(warning, |warning, sum| warning.at(sum, "it would be used as a number here"));
    let digits = code.as_str().replace(['O', 'o'], "0").replace(['l', 'I'], "1");
    let alike = near(code.as_str(), handled).into_iter().find(|known| {
        known.as_str().len() > 1 || known.as_str().eq_ignore_ascii_case(code.as_str())
    });
    let meant = Value::of_cell(&digits).as_number().map(|_| digits).or(alike.map(Word::to_string));
    if let Some(meant) = meant {
        return warning.help(format!("did you mean `{meant}`?")).guess(place, meant);
    }
    let bare = code.as_str().chars().all(char::is_alphabetic);
    let written = if bare { code.to_string() } else { format!("\"{code}\"") };
    warning.help(format!(
        "mend the cell, or deal with it in an earlier rule: `when ... is {written} then ...`"
    ))
}
