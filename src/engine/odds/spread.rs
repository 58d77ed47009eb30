//! The range and mean of a roll by itself, with no encounter.

use super::allowance::Allowance;
use super::distribution::Distribution;
use crate::base::dice::{self, Dice};
use crate::base::number::Number;
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::expr::{ExprId, ExprKind, Op};
use crate::engine::eval::{Evaluator, Stop};
use crate::engine::program::{NodeKind, Program, Term};
use crate::engine::simplify::Simplifier;
use crate::state::FightState;

/// Parts of formulas to work out, and steps in adding up dice: little enough to seem instant.
const FUEL: u64 = 300_000;
const WORK: u64 = 50_000_000;

#[derive(Clone, Copy)]
pub struct Spread {
    pub least: Number,
    pub most: Number,
    pub mean: f64,
}

impl Spread {
    /// For a formula of dice and numbers alone, unless it has too many results to go through.
    pub fn of_formula(ruleset: &Ruleset, expr: ExprId) -> Option<Self> {
        let alone = |&part: &ExprId| match ruleset.exprs[part].kind {
            ExprKind::Apply(Op::Lookup(table)) => !ruleset.tables[table].axes.is_empty(),
            ExprKind::Constant(_)
            | ExprKind::Named(_)
            | ExprKind::Changed
            | ExprKind::Call(_)
            | ExprKind::Apply(_)
            | ExprKind::Dice(..) => true,
            _ => false,
        };
        ruleset.parts([expr]).iter().all(alone).then_some(())?;
        let nobody = FightState::default();
        let mut simplifier = Simplifier::new(ruleset, &nobody, 0, None);
        simplifier.fuel = FUEL;
        let frame = simplifier.frame(None, &[]);
        let term = simplifier.fold(expr, frame);
        let state = vec![None; simplifier.program.slots.len()];
        Self::explore(&simplifier.program, term, state, &mut simplifier.fuel, &mut allowance())
    }

    /// Evaluates `term` with each total of every roll that `state` lacks.
    fn explore(
        program: &Program,
        term: Term,
        mut state: Vec<Option<Value>>,
        fuel: &mut u64,
        allowance: &mut Allowance,
    ) -> Option<Self> {
        *fuel = fuel.checked_sub(state.len() as u64)?;
        let (node, dice) = match (Evaluator { program, state: &mut state, fuel }).eval(term) {
            Ok(value) => return value.as_number().map(Self::certain),
            Err(Stop::Roll(node, dice)) => (node, dice),
            Err(_) => return None,
        };
        let NodeKind::Dice(slot, _) = program.nodes[node].kind else { return None };
        Self::over(dice, allowance, |total, allowance| {
            state[slot] = Some(Value::Number(total));
            Self::explore(program, term, state.clone(), fuel, allowance)
        })
    }

    pub fn of_dice(dice: Dice) -> Option<Self> {
        Self::over(dice, &mut allowance(), |total, _| Some(Self::certain(total)))
    }

    /// Weighs what follows from each total of `dice`.
    fn over(
        dice: Dice,
        allowance: &mut Allowance,
        mut then: impl FnMut(Number, &mut Allowance) -> Option<Self>,
    ) -> Option<Self> {
        let Distribution { weights, denominator } =
            Distribution::<f64>::new(dice, allowance).ok()?;
        let mut all: Option<Self> = None;
        for (total, weight) in dice.totals().zip(weights) {
            let Self { least, most, mean } = then(Number::whole(total), allowance)?;
            let so_far = all.unwrap_or(Self { least, most, mean: 0.0 });
            all = Some(Self {
                least: least.min(so_far.least),
                most: most.max(so_far.most),
                mean: so_far.mean + mean * weight / denominator,
            });
        }
        all
    }

    fn certain(number: Number) -> Self {
        Self { least: number, most: number, mean: number.to_f64() }
    }
}

/// The number of dice, their sides and how many are kept, each if it is always the same.
pub fn numbers_of_dice(ruleset: &Ruleset, expr: ExprId) -> [Option<u32>; 3] {
    let args = &ruleset.exprs[expr].args;
    let [count, sides, kept] = [0, 1, 2].map(|at| {
        let spread = Spread::of_formula(ruleset, *args.get(at).unwrap_or(&args[0]))?;
        (spread.least == spread.most).then_some(spread.least)
    });
    let sound = dice::check(count, sides, kept).is_ok();
    [count, sides, kept].map(|number| Some(number.filter(|_| sound)?.floor() as u32))
}

fn allowance() -> Allowance {
    Allowance { work: WORK, bytes: WORK }
}
