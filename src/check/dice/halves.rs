//! A fraction left in a number that a roll must reach.
//!
//! Games round `10 + level / 2` down. Left exact, it is 12 1/2 at level 5, which only a 13 meets.

use rustc_hash::FxHashSet;

use super::space::{Attribute, EncounterSpace};
use super::{DiceWarning, peeled, span_key};
use crate::base::{Code, Diagnostic, Number};
use crate::compile::{Action, CHANGING, ExprId, ExprKind, Op, Reads, Rule, Ruleset};
use crate::syntax::ast::Operator;

/// The most things that are added up on both sides of a comparison.
const ADDENDS: usize = 64;

/// One of the things that are added up on the two sides of a comparison.
struct Addend {
    expr: ExprId,
    /// Whether raising it favours the left side.
    left: bool,
    /// The sum around it that is known before the dice, as far as one name or bracket goes.
    sum: Option<ExprId>,
}

pub fn check(space: &mut EncounterSpace) -> Vec<DiceWarning> {
    let ruleset = space.ruleset;
    let mut findings = Vec::new();
    let mut shown = FxHashSet::default();
    for action in &ruleset.actions {
        let lines = action.rules.iter().chain(&action.afterwards);
        for part in ruleset.parts(lines.flat_map(Rule::deciding)) {
            if space.fuel.burn(4).is_err() {
                return findings;
            }
            let Some((half, dc)) = unrounded(ruleset, part) else { continue };
            let span = &ruleset.exprs[half].span;
            if shown.contains(&span_key(span)) {
                continue;
            }
            let Some((stats, value)) = example(space, action, [half, dc]) else { continue };
            let meant = value.floor();
            let rounded = format!("floor({})", span.text());
            let message = format!("at {stats} this needs {}, not {meant}", value.ceil());
            let problem = Diagnostic::warning(Code::UnroundedDc, message)
                .at(span, "this is not rounded")
                .at(&ruleset.exprs[part].span, "so a roll can fall short by the fraction")
                .help(format!("most games round down, with `{rounded}`; to round up, use `ceil`"))
                .guess(span, rounded);
            shown.insert(span_key(span));
            findings.push(DiceWarning::new(problem, vec![part]));
        }
    }
    findings
}

/// The one division in a comparison, and the sum around it, if that is what a roll must reach.
fn unrounded(ruleset: &Ruleset, comparison: ExprId) -> Option<(ExprId, ExprId)> {
    let expr = Some(&ruleset.exprs[comparison]).filter(|expr| expr.reads.has(Reads::DICE))?;
    // With the roll on the other side, a tie loses, and the fraction does what rounding down would.
    let roll_is_left = match expr.kind {
        ExprKind::Apply(Op::Binary(Operator::AtLeast | Operator::Less)) => true,
        ExprKind::Apply(Op::Binary(Operator::AtMost | Operator::More)) => false,
        _ => return None,
    };
    let addends = addends(ruleset, expr.operands())?;
    let kind = |addend: &Addend| ruleset.exprs[addend.expr].kind;
    let rolled =
        |addend: &Addend| matches!(kind(addend), ExprKind::Dice(..)) && addend.left == roll_is_left;
    let division = ExprKind::Apply(Op::Binary(Operator::Divide));
    let mut divisions = addends.iter().filter(|addend| kind(addend) == division);
    let half = divisions.next().filter(|half| half.left != roll_is_left)?;
    // `damage >= hit_points / 2` means just what it says.
    let dc = half.sum?;
    (divisions.next().is_none() && addends.iter().any(rolled)).then_some((half.expr, dc))
}

fn addends(ruleset: &Ruleset, sides: [ExprId; 2]) -> Option<Vec<Addend>> {
    let side = |at: usize| Addend { expr: sides[at], left: at == 0, sum: None };
    let mut waiting = vec![side(0), side(1)];
    let mut found = Vec::new();
    while let Some(addend) = waiting.pop() {
        let expr = peeled(ruleset, addend.expr);
        let left = addend.left;
        let own = (!ruleset.exprs[expr].reads.has(CHANGING)).then_some(expr);
        let sum = if expr == addend.expr { addend.sum.or(own) } else { own };
        let part = |at: usize, left, sum| Addend { expr: ruleset.exprs[expr].args[at], left, sum };
        match ruleset.exprs[expr].kind {
            ExprKind::Apply(Op::Binary(operator @ (Operator::Add | Operator::Subtract))) => {
                let second = left == (operator == Operator::Add);
                waiting.extend([part(0, left, sum), part(1, second, sum)]);
            }
            ExprKind::Apply(Op::Clamp) => waiting.push(part(0, left, None)),
            ExprKind::Apply(Op::Min | Op::Max) => {
                waiting.extend([0, 1].map(|at| part(at, left, None)));
            }
            ExprKind::Apply(Op::If) => waiting.extend([1, 2].map(|at| part(at, left, None))),
            _ => found.push(Addend { expr, ..addend }),
        }
        if found.len() > ADDENDS {
            return None;
        }
    }
    Some(found)
}

/// Stats such as `level 5` at which whole numbers make `half` a fraction, and what `dc` is there.
fn example<'a>(
    space: &mut EncounterSpace<'a>,
    action: &'a Action,
    [half, dc]: [ExprId; 2],
) -> Option<(String, Number)> {
    let targeted = space.prover.targeted(action);
    let usual = space.most_usual(action, targeted);
    let [dividend] = space.ruleset.exprs[half].operands();
    for index in space.read_by(&[dividend])? {
        let Attribute::Stat(_, stat) = space.attributes.keys()[index] else { continue };
        // Level 1 would make a less telling example than one a little higher.
        let count = space.attributes[index].len();
        for at in (4..count).chain(0..count.min(4)) {
            let mut number = |formula| space.evaluate(&usual.with(index, at), formula)?.as_number();
            let is_fraction = |number: &Number| number.as_whole().is_none();
            if number(half).is_some_and(|half| is_fraction(&half))
                && number(dividend).is_some_and(|dividend| !is_fraction(&dividend))
                && let Some(dc) = number(dc).filter(is_fraction)
                && let Some(given) = space.attributes[index][at]
            {
                return Some((format!("{} {given}", space.ruleset.stats[stat].name), dc));
            }
        }
    }
    None
}
