//! Finds the totals of a roll that are all more than enough, so that exact odds try only one.
//!
//! A budget of 2d6 against a lone creature that costs 3 has three cases: 2, 3, and anything more.
//! Each node gets a *brim*, above which no formula can tell its values apart. A comparison with a
//! constant gives its operand one, and sums and budgets hand theirs down to their parts.

use super::analysis::Analysis;
use crate::base::Number;
use crate::compile::{Op, Rule};
use crate::engine::step::{FoldedRule, FoldedRules};
use crate::engine::{NodeId, NodeKind, Plan, Program, Term};
use crate::syntax::ast::Operator;

/// By slot, the total above which its roll makes no difference, if there is one.
pub fn brims(plan: &Plan, analysis: &Analysis) -> Vec<Option<Number>> {
    let program = plan.program();
    let mut by_node = vec![Some(Number::ZERO); program.nodes.len()];
    for node in used_whole(plan).filter_map(Term::node) {
        by_node[node] = None;
    }
    let mut by_slot = vec![Some(Number::ZERO); program.slots.len()];
    // A whole comes after its parts, so going backwards finds each brim before it is handed down.
    for (index, node) in program.nodes.iter().enumerate().rev() {
        let brim = by_node[index];
        if let NodeKind::Dice(slot, _) = node.kind {
            by_slot[slot] = higher(by_slot[slot], brim);
        }
        for (place, part) in node.args.iter().enumerate() {
            if let Some(part) = part.node() {
                let handed = handed_down(plan, analysis, NodeId(index), brim, place);
                by_node[part] = higher(by_node[part], handed);
            }
        }
    }
    by_slot
}

fn higher(a: Option<Number>, b: Option<Number>) -> Option<Number> {
    Some(a?.max(b?))
}

/// The terms whose every value can matter: all but the budgets that are only spent from.
fn used_whole(plan: &Plan) -> impl Iterator<Item = Term> {
    let is_budget =
        |term: &Term| matches!(kind_of(plan.program(), *term), Some(NodeKind::Budget(_)));
    let terms = plan.all_kinds().flat_map(FoldedRules::terms);
    terms.filter(move |term| !is_budget(term)).chain(plan.amounts())
}

fn kind_of(program: &Program, term: Term) -> Option<NodeKind> {
    Some(program.nodes[term.node()?].kind)
}

/// The brim that a node with this `brim` needs of its operand at `place`.
fn handed_down(
    plan: &Plan,
    analysis: &Analysis,
    id: NodeId,
    brim: Option<Number>,
    place: usize,
) -> Option<Number> {
    let node = &plan.program().nodes[id];
    let other = || node.operands::<2>()[1 - place];
    match node.kind {
        NodeKind::Apply(Op::Binary(Operator::Add)) => brim?.minus(least(plan.program(), other())?),
        NodeKind::Apply(Op::Binary(operator)) if operator.compares() => {
            other().value()?.as_number()
        }
        NodeKind::Budget(_) => enough(plan, analysis, id, brim?),
        _ => None,
    }
}

/// No more than a term can come to.
fn least(program: &Program, term: Term) -> Option<Number> {
    let node = match term {
        Term::Value(value) => return value.as_number(),
        Term::Node(node) => &program.nodes[node],
    };
    match node.kind {
        NodeKind::Dice(..) => Some(Number::ZERO),
        // Spending stops at 0.
        NodeKind::Budget(_) => {
            let [start] = node.operands();
            Some(least(program, start)?.min(Number::ZERO))
        }
        _ => None,
    }
}

/// The start above which a budget can pay for everything, and is above `brim` whenever it is read.
fn enough(plan: &Plan, analysis: &Analysis, budget: NodeId, brim: Number) -> Option<Number> {
    // Only one of a creature's rules applies, but every `afterwards` line can.
    let mut by_kind = Vec::new();
    for kind in &plan.kinds {
        let spending = spending(kind, &plan.action.rules, budget)?;
        by_kind.push(spending.into_iter().fold(Number::ZERO, Number::max));
    }
    let mut steps: Vec<Number> = plan.order.iter().map(|&(_, kind)| by_kind[kind]).collect();
    if analysis.is_read_afterwards(plan.program().nodes[budget].kind.slot()?) {
        steps.push(sum(spending(&plan.afterwards, &plan.action.afterwards, budget)?)?);
    }
    // A rule sees the budget before it spends, so nothing sees what the last step spends.
    let last = steps.pop().unwrap_or(Number::ZERO);
    sum(steps)?.plus(brim.max(last))
}

/// By rule, no less than it can spend from `budget`, if every amount is known.
fn spending(kind: &FoldedRules, rules: &[Rule], budget: NodeId) -> Option<Vec<Number>> {
    let of_rule = |rule: &FoldedRule| {
        let effects = rule.effects(&rules[rule.index]);
        let spent = effects.filter(|(_, _, accounts)| accounts.contains(&Term::Node(budget)));
        let amounts =
            spent.map(|(_, amount, _)| Some(amount.value()?.as_number()?.max(Number::ZERO)));
        sum(amounts.collect::<Option<_>>()?)
    };
    kind.rules.iter().map(of_rule).collect()
}

fn sum(numbers: Vec<Number>) -> Option<Number> {
    numbers.into_iter().try_fold(Number::ZERO, Number::plus)
}
