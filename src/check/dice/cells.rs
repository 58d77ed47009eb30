//! Cells of a table that no roll can meet, and headings that no roll can come to.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Finding;
use super::prover::{Claim, Prover};
use super::range::Range;
use super::terms::{Shape, TermId};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::value::Value;
use crate::compile::expr::{ExprId, ExprKind, Op};
use crate::compile::ruleset::{Action, UNAFFECTED};
use crate::compile::table::TableId;
use crate::compile::types::Reads;
use crate::syntax::ast::Operator;

/// A table, a row and a column.
type CellId = (TableId, usize, usize);

/// A comparison in a rule, between dice and a cell that is known before they are rolled.
struct Contest {
    comparison: ExprId,
    lookup: ExprId,
    table: TableId,
}

pub fn check(prover: &mut Prover) -> Vec<Finding> {
    // A cell that can be met in any action has no finding.
    let mut cells: IndexMap<CellId, Option<Finding>, FxBuildHasher> = IndexMap::default();
    for action in &prover.ruleset.actions {
        for contest in contests(prover, action) {
            let mut lines = [vec![0], vec![0]];
            for (axis, &key) in prover.ruleset.exprs[contest.lookup].args.iter().enumerate() {
                let key = prover.term(key);
                let key = prover.widest(key);
                lines[axis] = prover.lines(contest.table, axis, key);
            }
            let [rows, columns] = &lines;
            for (row, column) in
                rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)))
            {
                let cell = (contest.table, row, column);
                if !prover.spend(1) {
                    return Vec::new();
                }
                if !matches!(cells.get(&cell), Some(None)) {
                    judge(prover, action, &contest, cell, &mut cells);
                }
            }
        }
    }
    let findings = cells.into_values().flatten().chain(headings(prover)).collect();
    if prover.spend(0) { findings } else { Vec::new() }
}

fn contests(prover: &mut Prover, action: &Action) -> Vec<Contest> {
    let ruleset = prover.ruleset;
    let mut found = Vec::new();
    if ruleset.tables.is_empty() || !prover.spend(0) {
        return found;
    }
    let conditions = action.rules.iter().flat_map(|rule| [rule.when, rule.outcome]);
    for comparison in own_parts(prover, conditions) {
        let expr = &ruleset.exprs[comparison];
        let ordering = [Operator::Less, Operator::AtMost, Operator::More, Operator::AtLeast];
        if !ordering.iter().any(|&operator| expr.kind == ExprKind::Apply(Op::Binary(operator)))
            || !expr.reads.has(Reads::DICE)
            || expr.reads.has(Reads::BUDGET)
        {
            continue;
        }
        for lookup in own_parts(prover, [comparison]) {
            if let ExprKind::Apply(Op::Lookup(table)) = ruleset.exprs[lookup].kind
                && !ruleset.exprs[lookup].reads.has(Reads::DICE)
            {
                found.push(Contest { comparison, lookup, table });
            }
        }
    }
    found
}

/// The parts of `roots` that are about the creature being decided, and not inside a roll or stat.
fn own_parts(prover: &mut Prover, roots: impl IntoIterator<Item = ExprId>) -> Vec<ExprId> {
    let (exprs, mut seen) = (&prover.ruleset.exprs, FxHashSet::default());
    let mut found: Vec<ExprId> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
    let mut next = 0;
    while let Some(&expr) = found.get(next).filter(|_| prover.spend(1)) {
        let parts = match exprs[expr].kind {
            ExprKind::Apply(_) => &exprs[expr].args[..],
            ExprKind::Named(_) | ExprKind::Changed | ExprKind::Call(_) => &exprs[expr].args[..1],
            _ => &[],
        };
        found.extend(parts.iter().filter(|&&part| seen.insert(part)));
        next += 1;
    }
    found
}

/// A cell cannot be met if it settles the comparison, and no rule can then affect the creature.
fn judge(
    prover: &mut Prover,
    action: &Action,
    contest: &Contest,
    id @ (_, row, column): CellId,
    cells: &mut IndexMap<CellId, Option<Finding>, FxBuildHasher>,
) {
    let ruleset = prover.ruleset;
    let (cell, lookup) = (&ruleset.tables[contest.table].cells[row][column], contest.lookup);
    if cell.value.as_number().is_none() {
        return;
    }
    let mut found_it = vec![(prover.term(lookup), prover.words.range(cell.value))];
    for (axis, (&key, at)) in ruleset.exprs[lookup].args.iter().zip([row, column]).enumerate() {
        found_it.push((prover.term(key), prover.headings[contest.table][axis][at]));
    }
    let comparison = prover.term(contest.comparison);
    let answers = prover.supposing(&found_it, |prover| prover.range(comparison));
    if answers == Range::TRUTH {
        return;
    }
    let claims = [found_it, prover.targeted(action)].concat();
    if answers.is_empty() || prover.never(&claims) {
        return;
    }
    if !affects_nobody(prover, action, claims) {
        cells.insert(id, None);
        return;
    }
    let span = &ruleset.exprs[contest.comparison].span;
    let verdict = if answers == Range::YES { "always" } else { "never" };
    let problem =
        Diagnostic::warning(Code::UnreachableCell, format!("no roll can meet this {}", cell.value))
            .at(&cell.span, "a creature that needs this is never affected")
            .at(span, format!("{}this {verdict} holds", dice(prover, comparison)))
            .help("change the number, or write `-` if such a creature is meant to be safe");
    cells.entry(id).or_insert(Some(Finding::new(problem, vec![contest.comparison])));
}

/// `with dice of 3 to 18 and any stats, `, if a comparison has one roll in it.
fn dice(prover: &Prover, comparison: TermId) -> String {
    let subject = prover.terms[comparison].args.first().map(|&subject| &prover.terms[subject]);
    let parts = subject.iter().flat_map(|sum| &sum.args);
    let mut rolls = parts.filter(|&&part| matches!(prover.terms[part].shape, Shape::Dice(_)));
    match (rolls.next().and_then(|&roll| prover.widest(roll).numbers), rolls.next()) {
        (Some(totals), None) => {
            let [least, most] = totals.ends();
            format!("with dice of {least} to {most} and any stats, ")
        }
        _ => String::new(),
    }
}

fn affects_nobody(prover: &mut Prover, action: &Action, mut claims: Vec<Claim>) -> bool {
    let name = Value::Word(prover.ruleset.outcomes[UNAFFECTED].name);
    let affected = Range::ANYTHING.without(prover.words.range(name));
    action.rules.iter().all(|rule| {
        let at = claims.len();
        claims.push(prover.claim(rule.when, true));
        if rule.effects.is_empty() {
            claims.push((prover.term(rule.outcome), affected));
        }
        let harmless = prover.never(&claims);
        claims.truncate(at + 1);
        claims[at].1 = Range::NO;
        harmless
    })
}

/// The headings that no look-up by a roll can come to, in tables that are read in no other way.
fn headings(prover: &mut Prover) -> Vec<Finding> {
    let ruleset = prover.ruleset;
    let mut keys: FxHashMap<(TableId, usize), Vec<ExprId>> = FxHashMap::default();
    for expr in &ruleset.exprs {
        if let ExprKind::Apply(Op::Lookup(table)) = expr.kind {
            for (axis, &key) in expr.args.iter().enumerate() {
                keys.entry((table, axis)).or_default().push(key);
            }
        }
    }
    let mut findings = Vec::new();
    for (id, table) in ruleset.tables.iter().enumerate() {
        for (index, axis) in table.axes.iter().enumerate() {
            let rolled = |key: &ExprId| ruleset.exprs[*key].reads.has(Reads::DICE);
            let Some(keys) = keys.remove(&(id, index)).filter(|keys| keys.iter().all(rolled))
            else {
                continue;
            };
            let reach = keys.iter().fold(Range::NOTHING, |reach, &key| {
                let term = prover.term(key);
                reach.or(prover.widest(term))
            });
            let headings = axis.keys.iter().zip(&prover.headings[id][index]);
            for (key, _) in headings.filter(|(_, range)| !reach.is_empty() && !range.meets(reach)) {
                let message = format!("no roll can come to `{}`", key.span.text());
                let problem = Diagnostic::warning(Code::UnreachableCell, message)
                    .at(&key.span, "this is never looked up")
                    .at(&ruleset.exprs[keys[0]].span, "whatever the dice and the stats")
                    .help("check the headings against what the dice can show");
                findings.push(Finding::new(problem, keys.clone()));
            }
        }
    }
    findings
}
