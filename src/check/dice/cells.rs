//! Cells of a table that no roll can meet, and headings that no roll can come to.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::DiceWarning;
use super::forms::Shape;
use super::prover::{Claim, Prover};
use super::value_set::ValueSet;
use crate::base::{Code, Diagnostic, Value};
use crate::compile::{Action, ExprId, ExprKind, Op, Reads, Rule, TableId, UNAFFECTED};
use crate::syntax::ast::Operator;

/// A comparison in a rule, between dice and a cell that is known before they are rolled.
struct Contest<'a> {
    action: &'a Action,
    comparison: ExprId,
    lookup: ExprId,
    table: TableId,
}

/// `live` is every formula of the rules as they stand.
pub fn check(prover: &mut Prover, live: &[ExprId]) -> Vec<DiceWarning> {
    let contests = contests(prover);
    let mut judged: IndexMap<(TableId, [usize; 2]), Option<DiceWarning>> = IndexMap::new();
    for contest in &contests {
        let lookup = prover.form(contest.lookup);
        let [rows, columns] = prover.lines_of(lookup, contest.table);
        for cell in rows.iter().flat_map(|&row| columns.iter().map(move |&column| [row, column])) {
            if !prover.spend(1) {
                return Vec::new();
            }
            if !judged.contains_key(&(contest.table, cell))
                && let Some(finding) = contest.settled_by(prover, cell)
            {
                let mut users = contests.iter().filter(|other| other.table == contest.table);
                let is_never_met = users.all(|other| other.affects_nobody(prover, cell));
                judged.insert((contest.table, cell), is_never_met.then_some(finding));
            }
        }
    }
    let findings = judged.into_values().flatten().chain(headings(prover, live)).collect();
    if prover.fuel.is_empty() { Vec::new() } else { findings }
}

fn contests<'a>(prover: &mut Prover<'a>) -> Vec<Contest<'a>> {
    use Operator::{AtLeast, AtMost, Less, More};
    let ruleset = prover.ruleset;
    let mut found = Vec::new();
    for action in ruleset.actions.iter().filter(|_| !ruleset.tables.is_empty()) {
        let conditions = action.rules.iter().flat_map(Rule::deciding);
        for comparison in own_parts(prover, conditions) {
            let expr = &ruleset.exprs[comparison];
            if !matches!(expr.kind, ExprKind::Apply(Op::Binary(Less | AtMost | More | AtLeast)))
                || !expr.reads.has(Reads::DICE)
                || expr.reads.has(Reads::BUDGET)
            {
                continue;
            }
            for lookup in own_parts(prover, [comparison]) {
                if let ExprKind::Apply(Op::Lookup(table)) = ruleset.exprs[lookup].kind
                    && !ruleset.exprs[lookup].reads.has(Reads::DICE)
                {
                    found.push(Contest { action, comparison, lookup, table });
                }
            }
        }
    }
    found
}

/// The parts of `roots` that are about the creature being decided, and not inside a roll or stat.
fn own_parts(prover: &mut Prover, roots: impl IntoIterator<Item = ExprId>) -> IndexSet<ExprId> {
    let mut found: IndexSet<ExprId> = roots.into_iter().collect();
    let mut next = 0;
    while next < found.len() && prover.spend(1) {
        let expr = &prover.ruleset.exprs[found[next]];
        if let ExprKind::Apply(_) = expr.kind {
            found.extend(&expr.args);
        } else if expr.stands_for_its_body() {
            found.insert(expr.body());
        }
        next += 1;
    }
    found
}

impl Contest<'_> {
    /// The claims that the look-up comes to the cell at this row and column.
    fn finds(&self, prover: &mut Prover, cell: [usize; 2]) -> Vec<Claim> {
        let value = prover.ruleset.tables[self.table].cells[cell[0]][cell[1]].value;
        let mut claims = vec![(prover.form(self.lookup), prover.words.one(value))];
        for (axis, &key) in prover.ruleset.exprs[self.lookup].args.iter().enumerate() {
            claims.push((prover.form(key), prover.headings[self.table][axis][cell[axis]]));
        }
        claims
    }

    /// The warning for a cell, if a target can need it and it leaves the dice no say.
    fn settled_by(&self, prover: &mut Prover, at: [usize; 2]) -> Option<DiceWarning> {
        let table = &prover.ruleset.tables[self.table];
        let cell = &table.cells[at[0]][at[1]];
        let number = cell.value.as_number()?;
        let found = self.finds(prover, at);
        let comparison = prover.form(self.comparison);
        let verdict = match prover.supposing(&found, |prover| prover.values(comparison)) {
            ValueSet::YES => "always",
            ValueSet::NO => "never",
            _ => return None,
        };
        let claims = [found, prover.targeted(self.action)].concat();
        if prover.never(&claims) {
            return None;
        }
        let subject = prover.forms[comparison].args.first().map(|&sum| &prover.forms[sum]);
        let parts = subject.iter().flat_map(|sum| &sum.args);
        let rolls = parts.filter(|&&part| matches!(prover.forms[part].shape, Shape::Dice(_)));
        let dice = match rolls.map(|&roll| prover.widest(roll).numbers).collect::<Vec<_>>()[..] {
            [Some(roll)] => {
                format!("with dice of {} to {} and any stats, ", roll.least(), roll.most())
            }
            _ => String::new(),
        };
        // A creature that cannot fail its save is as safe as one that cannot be beaten.
        let is_reaching = matches!(
            prover.ruleset.exprs[self.comparison].kind,
            ExprKind::Apply(Op::Binary(Operator::AtLeast | Operator::More))
        );
        let [left, _] = prover.ruleset.exprs[self.comparison].operands();
        let is_met = (is_reaching == prover.ruleset.exprs[left].reads.has(Reads::DICE))
            == (verdict == "always");
        let which = if is_met { "every roll meets" } else { "no roll can meet" };
        let message = format!("{which} the {number} in the table `{}`", table.name);
        let problem = Diagnostic::warning(Code::UnreachableCell, message)
            .at(&cell.span, "a creature that needs this is never affected")
            .at(&prover.ruleset.exprs[self.comparison].span, format!("{dice}this {verdict} holds"))
            .help("change the number, or write `-` if such a creature is meant to be safe");
        Some(DiceWarning::new(problem, vec![self.comparison]))
    }

    /// Whether no rule can affect a target for which the look-up comes to this cell.
    fn affects_nobody(&self, prover: &mut Prover, cell: [usize; 2]) -> bool {
        let unaffected = Value::Word(prover.ruleset.outcomes[UNAFFECTED].name);
        let affected = ValueSet::ANYTHING.without(prover.words.one(unaffected));
        let mut reached = [self.finds(prover, cell), prover.targeted(self.action)].concat();
        self.action.rules.iter().all(|rule| {
            let mut affects = [&reached[..], &[prover.claim(rule.when, true)]].concat();
            if let ([], [], &[outcome]) = (&rule.effects[..], &rule.sheds[..], &rule.outcomes[..]) {
                affects.push((prover.form(outcome), affected));
            }
            reached.push(prover.claim(rule.when, false));
            rule.is_implied || prover.never(&affects)
        })
    }
}

/// The headings that no look-up by a roll can come to, in tables that are read in no other way.
fn headings(prover: &mut Prover, live: &[ExprId]) -> Vec<DiceWarning> {
    let ruleset = prover.ruleset;
    let mut keys: BTreeMap<(TableId, usize), Vec<ExprId>> = BTreeMap::new();
    for expr in live.iter().map(|&id| &ruleset.exprs[id]) {
        if let ExprKind::Apply(Op::Lookup(table)) = expr.kind {
            for (axis, &key) in expr.args.iter().enumerate() {
                keys.entry((table, axis)).or_default().push(key);
            }
        }
    }
    keys.retain(|_, keys| keys.iter().all(|&key| ruleset.exprs[key].reads.has(Reads::DICE)));
    let mut findings = Vec::new();
    for ((table, axis), keys) in keys {
        let reach = keys.iter().fold(ValueSet::NOTHING, |all, &key| all.or(prover.values_of(key)));
        for (at, heading) in ruleset.tables[table].axes[axis].keys.iter().enumerate() {
            if !reach.is_empty() && !reach.meets(prover.headings[table][axis][at]) {
                let message = format!("no roll can come to `{}`", heading.span.text());
                let problem = Diagnostic::warning(Code::UnreachableCell, message)
                    .at(&heading.span, "this is never looked up")
                    .at(&ruleset.exprs[keys[0]].span, "whatever the dice and the stats")
                    .help("check the headings against what the dice can show");
                findings.push(DiceWarning::new(problem, keys.clone()));
            }
        }
    }
    findings
}
