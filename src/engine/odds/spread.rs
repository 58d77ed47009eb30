//! The range and mean of a roll by itself, with no encounter.

use super::allowance::{Allowance, PER_NODE};
use super::distribution::Distribution;
use crate::base::{Dice, Fuel, Number, Value};
use crate::compile::{ExprId, ExprKind, Op, Ruleset};
use crate::engine::{Driver, Fault, Frame, Need, Search, Simplifier, State, Wanted};
use crate::state::FightState;

/// Steps of about one multiplication: few enough to seem instant.
const WORK: u64 = 60_000_000;

/// The least, the most and the mean that a roll comes to.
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
        if !ruleset.parts([expr]).iter().all(alone) {
            return None;
        }
        let nobody = FightState::default();
        let mut simplifier = Simplifier::new(ruleset, &nobody, 0, None);
        simplifier.fuel = Fuel::new(WORK / Weigher::PRICE);
        let term = simplifier.fold(expr, Frame::SHARED);
        let program = &simplifier.program;
        let mut weigher = Weigher(Allowance::new(WORK, WORK));
        let mut search = Search::new(program.blank_state(), 1.0);
        let mut spread = None;
        while let Some((value, chance)) =
            search.next(&mut weigher, program, |it| it.eval(term)).ok()?
        {
            spread = Some(Self::with(spread, value.as_number()?, chance));
        }
        spread
    }

    pub fn of_dice(dice: Dice) -> Option<Self> {
        let mut totals = Weigher(Allowance::new(WORK, WORK)).totals(dice, 1.0).ok()?;
        totals.try_fold(None, |spread, (total, chance)| {
            Some(Some(Self::with(spread, total.as_number()?, chance)))
        })?
    }

    /// The spread `so_far`, with one more result.
    fn with(so_far: Option<Self>, result: Number, chance: f64) -> Self {
        let Self { least, most, mean } =
            so_far.unwrap_or(Self { least: result, most: result, mean: 0.0 });
        Self {
            least: least.min(result),
            most: most.max(result),
            mean: mean + result.to_f64() * chance,
        }
    }
}

/// The driver that answers a roll with each total and its chance.
struct Weigher(Allowance);

impl Weigher {
    fn totals(&mut self, dice: Dice, so_far: f64) -> Result<<Self as Driver>::Answers, ()> {
        let weights = Distribution::<f64>::new(dice, &mut self.0).map_err(drop)?;
        let results = weights.of(dice).map(|(result, weight)| (result, weight * so_far));
        Ok(Box::new(results.collect::<Vec<_>>().into_iter()))
    }
}

impl Driver for Weigher {
    type Way = f64;
    type Answers = Box<dyn ExactSizeIterator<Item = (Value, f64)>>;
    type Halt = ();
    const PRICE: u64 = 2 * PER_NODE;

    fn fuel(&mut self) -> &mut Fuel {
        &mut self.0.work
    }

    fn answers(&mut self, need: Need, _: &State, so_far: f64) -> Result<Self::Answers, ()> {
        let Wanted::Roll(dice) = need.wanted else { return Err(()) };
        self.totals(dice, so_far)
    }

    fn failed(&self, _: Box<Fault>) {}
}

/// The value of a formula of dice and numbers alone, if that is always the same.
pub fn constant(ruleset: &Ruleset, expr: ExprId) -> Option<Number> {
    let spread = Spread::of_formula(ruleset, expr)?;
    (spread.least == spread.most).then_some(spread.least)
}
