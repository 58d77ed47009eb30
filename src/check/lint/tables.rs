//! Gaps between a table's headings, and codes that no rule knows.

use std::ops::Bound;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::base::{Code, Diagnostic, Source, Span, Value, Word, near, plural};
use crate::compile::table::Axis;
use crate::compile::{Cell, ExprId, ExprKind, LookupTable, Op, Ruleset, Type};
use crate::syntax::ast::Operator;

/// Whole numbers that fall between two headings. Each is blamed on `main` if it can be.
pub fn gaps(table: &LookupTable, main: &Arc<Source>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for axis in &table.axes {
        let runs = runs(axis);
        let apart = || runs.array_windows().filter(|[a, b]| a.last.saturating_add(1) < b.first);
        // Single numbers that are mostly apart, such as 4, 6, 8, are meant to be.
        let steady = 3 * apart().count() < runs.len();
        for [below, above] in
            apart().filter(|it| steady || it.iter().any(|run| run.first < run.last))
        {
            let mut missing = (below.last + 1).to_string();
            if below.last + 2 < above.first {
                missing += &format!(" to {}", above.first - 1);
            }
            let message = format!("table `{}` has nothing for {} {missing}", table.name, axis.name);
            let mut help = format!("widen one of these headings, or add one for {missing}");
            if below.first == below.last {
                help += &format!(
                    "; for \"at least\", put `+` after each number, as in `{}+`",
                    below.last
                );
            }
            let mut warning = Diagnostic::warning(Code::TableGap, message)
                .at(above.span, format!("this begins at {}", above.first))
                .at(below.span, format!("this ends at {}", below.last))
                .help(help);
            warning.labels.sort_by_key(|label| !label.span.is_in(main));
            found.push(warning);
        }
    }
    found
}

/// The whole numbers under one heading.
struct HeadingRun<'a> {
    first: i64,
    last: i64,
    span: &'a Span,
}

/// In order. An axis with a heading that is only a name has none, since the name may fill a gap.
fn runs(axis: &Axis) -> Vec<HeadingRun<'_>> {
    if axis.keys.iter().any(|key| key.ranges.is_empty()) {
        return Vec::new();
    }
    let mut runs = Vec::new();
    let ranges = axis.keys.iter().flat_map(|key| key.ranges.iter().map(move |range| (key, range)));
    for (key, (low, high)) in ranges {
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
        runs.push(HeadingRun { first, last, span: &key.span });
    }
    runs.retain(|run| run.first <= run.last);
    runs.sort_by_key(|run| run.first);
    runs
}

/// After this many codes, a table is plainly not one of numbers.
const ENOUGH: usize = 20;

/// Codes that none of the `live` formulas names, in cells that can reach arithmetic.
pub fn unhandled_codes(ruleset: &Ruleset, live: &[ExprId]) -> Vec<Diagnostic> {
    use Operator::{Is, IsNot};
    if ruleset.actions.is_empty() {
        return Vec::new();
    }
    let mut named = FxHashSet::default();
    let mut as_numbers = Vec::new();
    for expr in live.iter().map(|&id| &ruleset.exprs[id]) {
        let operands = expr.args.iter().map(|&arg| &ruleset.exprs[arg]);
        match expr.kind {
            ExprKind::Constant(Value::Word(word)) => named.extend([word]),
            ExprKind::Apply(Op::If | Op::Part | Op::Lookup(_) | Op::Binary(Is | IsNot)) => {}
            ExprKind::Apply(Op::OfDice(_)) => {
                let [cell] = expr.operands();
                let codes = ruleset.exprs[cell].ty.words();
                named.extend(codes.filter(|&code| Value::Word(code).as_dice().is_some()));
                as_numbers.extend(operands);
            }
            ExprKind::Apply(_) | ExprKind::Dice(..) => as_numbers.extend(operands),
            _ => {}
        }
    }
    let counted: FxHashSet<Word> = Type::words_of(as_numbers.iter().map(|it| &it.ty)).collect();
    let mut found = Vec::new();
    for table in &ruleset.tables {
        let mut cells: IndexMap<Word, Vec<&Cell>> = IndexMap::new();
        for cell in table.cells.iter().flatten().filter(|cell| !cell.is_label) {
            if let Value::Word(code) = cell.value {
                cells.entry(code).or_default().push(cell);
            }
        }
        let handled: Vec<Word> = cells.keys().copied().filter(|it| named.contains(it)).collect();
        cells.retain(|code, _| counted.contains(code) && !named.contains(code));
        for (code, mut cells) in cells.into_iter().take(ENOUGH - found.len()) {
            cells.sort_by_key(|cell| !cell.span.is_in(&ruleset.source));
            let mut warning = unhandled_code(code, &cells, &handled);
            if let Some(operand) = as_numbers.iter().find(|operand| operand.ty.has_word(code)) {
                warning = warning.at(&operand.span, "it would be used as a number here");
            }
            found.push(warning);
        }
    }
    found
}

fn unhandled_code(code: Word, cells: &[&Cell], handled: &[Word]) -> Diagnostic {
    let code = code.as_str();
    let label = match cells.len() - 1 {
        0 => "not a number".to_owned(),
        others => format!("not a number, here and in {}", plural(others, "other cell")),
    };
    let message = format!("no rule says what `{code}` means");
    let warning = Diagnostic::warning(Code::UnhandledCode, message).at(&cells[0].span, label);
    let digits = code.replace(['O', 'o'], "0").replace(['l', 'I'], "1");
    let mut alike = near(code, handled).into_iter().map(Word::to_string);
    let alike = alike.find(|known| known.len() > 1 || known.eq_ignore_ascii_case(code));
    if let Some(meant) = Value::of_cell(&digits).as_number().map(|_| digits).or(alike) {
        return warning.help(format!("did you mean `{meant}`?")).guess(&cells[0].span, meant);
    }
    let quote = if code.chars().all(char::is_alphabetic) { "" } else { "\"" };
    let rule = format!("when ... is {quote}{code}{quote} then ...");
    warning.help(format!("mend the cell, or deal with it in an earlier rule: `{rule}`"))
}
