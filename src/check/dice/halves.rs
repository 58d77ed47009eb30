//! A fraction left in a number that a roll must reach.
//!
//! Games round `10 + level / 2` down. Left exact, it is 12 1/2 at level 5, which only a 13 meets.

use rustc_hash::FxHashSet;

use super::prover::Prover;
use super::stage::{Fact, Stage};
use super::{Finding, peeled, place};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::number::Number;
use crate::compile::Ruleset;
use crate::compile::expr::{ExprId, ExprKind, Op};
use crate::compile::ruleset::Action;
use crate::compile::types::Reads;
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

pub fn check<'a>(stage: &mut Stage<'a>, prover: &mut Prover<'a>) -> Vec<Finding> {
    let ruleset = stage.ruleset;
    let (mut findings, mut shown) = (Vec::new(), FxHashSet::default());
    for action in &ruleset.actions {
        let lines = action.rules.iter().chain(&action.afterwards);
        for part in ruleset.parts(lines.flat_map(|rule| [rule.when, rule.outcome])) {
            if !stage.spend(4) {
                return findings;
            }
            let Some((half, dc)) = unrounded(ruleset, part) else { continue };
            let span = &ruleset.exprs[half].span;
            if shown.contains(&place(span)) {
                continue;
            }
            let Some((stats, value)) = example(stage, prover, action, half, dc) else { continue };
            let (needs, meant) = (value.ceil(), value.floor());
            let rounded = format!("floor({})", span.text());
            let message = format!("at {stats} this needs {needs}, not {meant}");
            let problem = Diagnostic::warning(Code::UnroundedDc, message)
                .at(span, "this is not rounded")
                .at(&ruleset.exprs[part].span, format!("so a total of {meant} falls just short"))
                .help(format!("most games round down, with `{rounded}`; to round up, use `ceil`"))
                .guess(span, rounded);
            shown.insert(place(span));
            findings.push(Finding::new(problem, vec![part]));
        }
    }
    findings
}

/// The one division in a comparison, and the sum around it, if that is what a roll must reach.
fn unrounded(ruleset: &Ruleset, comparison: ExprId) -> Option<(ExprId, ExprId)> {
    let expr = &ruleset.exprs[comparison];
    // With the roll on the other side, a tie loses, and the fraction does what rounding down would.
    let roll_is_left = match expr.kind {
        _ if !expr.reads.has(Reads::DICE) => return None,
        ExprKind::Apply(Op::Binary(Operator::AtLeast | Operator::Less)) => true,
        ExprKind::Apply(Op::Binary(Operator::AtMost | Operator::More)) => false,
        _ => return None,
    };
    let addends = addends(ruleset, [expr.args[0], expr.args[1]])?;
    let kind = |addend: &Addend| ruleset.exprs[addend.expr].kind;
    let rolled =
        |addend: &Addend| matches!(kind(addend), ExprKind::Dice(..)) && addend.left == roll_is_left;
    let mut divisions = addends
        .iter()
        .filter(|addend| kind(addend) == ExprKind::Apply(Op::Binary(Operator::Divide)));
    let half = divisions.next().filter(|half| half.left != roll_is_left)?;
    // `damage >= hit_points / 2` means just what it says.
    let dc = half.sum?;
    (divisions.next().is_none() && addends.iter().any(rolled)).then_some((half.expr, dc))
}

fn addends(ruleset: &Ruleset, sides: [ExprId; 2]) -> Option<Vec<Addend>> {
    let side = |at: usize| Addend { expr: sides[at], left: at == 0, sum: None };
    let (mut waiting, mut found) = (vec![side(0), side(1)], Vec::new());
    while let Some(addend) = waiting.pop() {
        let (expr, left) = (peeled(ruleset, addend.expr), addend.left);
        let varies = Reads::DICE.and(Reads::BUDGET).and(Reads::EARLIER);
        let own = (!ruleset.exprs[expr].reads.has(varies)).then_some(expr);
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
fn example(
    stage: &mut Stage,
    prover: &mut Prover,
    action: &Action,
    half: ExprId,
    dc: ExprId,
) -> Option<(String, Number)> {
    let claims = prover.targeted(action);
    let usual = stage.scene_for(prover, &claims);
    let top = stage.ruleset.exprs[half].args[0];
    for dial in stage.dials_of(&[top]) {
        let Fact::Stat(stat) = stage.dials[dial].fact else { continue };
        // Level 1 would make a less telling example than one a little higher.
        let count = stage.dials[dial].values.len();
        for place in (4..count).chain(0..count.min(4)) {
            let encounter = stage.encounter(&usual.with(dial, place));
            let mut simplifier = stage.simplifier(&encounter, action, 5_000);
            let fuel = simplifier.fuel;
            let values =
                [top, half, dc].map(|expr| simplifier.value(expr, Some(0)).ok()?.as_number());
            stage.spend(100 + fuel - simplifier.fuel).then_some(())?;
            if let ([Some(top), Some(half), Some(dc)], Some(given)) =
                (values, stage.dials[dial].values[place])
                && [top, half, dc].map(|number| number.as_whole().is_some()) == [true, false, false]
            {
                return Some((format!("{} {given}", stage.ruleset.stats[stat].name), dc));
            }
        }
    }
    None
}
