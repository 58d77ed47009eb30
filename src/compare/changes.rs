//! What differs between two contenders, cell by cell.

use serde::Serialize;

use super::{CellResult, Comparison, Figures};

/// Exact odds in floating point are nearer the truth than this, as a share of their size.
const NOISE: f64 = 1e-11;
/// Samples of one figure are seldom further apart than this, over the root of their trials.
const LUCK: f64 = 1.5;

/// The way in which a cell differs.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shift {
    Easier,
    Harder,
    /// It was 0, refused or beyond the rules.
    Possible,
    Impossible,
    /// Only the second has a value, and either that is 0 or the first's is unknown.
    Covered,
    Uncovered,
}

/// A cell that differs.
#[derive(Clone, Copy)]
pub struct CellChange {
    /// Its place in a [grid](Comparison::grid).
    pub at: usize,
    pub foe: usize,
    pub level: i64,
    pub shift: Shift,
    pub before: Option<f64>,
    pub after: Option<f64>,
}

impl CellChange {
    /// How much it rose, if both have a value.
    pub fn rise(&self) -> Option<f64> {
        Some(self.after? - self.before?)
    }
}

/// How much `figure` rises, or exactly 0 if rounding or the luck of a sample could explain it.
pub fn rise(old: &Figures, new: &Figures, figure: impl Fn(&Figures) -> f64) -> f64 {
    let [before, after] = [old, new].map(figure);
    let size = before.max(after);
    let doubt = match [old.trials, new.trials].into_iter().flatten().min() {
        Some(trials) => LUCK * size.max(1.0) / (trials as f64).sqrt(),
        None => NOISE * size,
    };
    if (after - before).abs() <= doubt { 0.0 } else { after - before }
}

/// Where `figure` differs between the first contender and the second, foe by foe.
pub fn changes(comparison: &Comparison, figure: impl Fn(&Figures) -> f64) -> Vec<CellChange> {
    changes_to(comparison, 1, figure)
}

/// Whether any figure differs between the first contender and another.
pub fn shows_a_change(comparison: &Comparison) -> bool {
    let differs = |figure: &dyn Fn(&Figures) -> f64| {
        (1..comparison.matchup.contenders.len())
            .any(|other| !changes_to(comparison, other, figure).is_empty())
    };
    let plain: [fn(&Figures) -> f64; 5] =
        [|it| it.value, |it| it.damage, |it| it.caster_damage, |it| it.rounds, |it| it.attempts];
    let outcomes = comparison.outcomes();
    let casters = comparison.caster_outcomes();
    plain.iter().any(|figure| differs(figure))
        || outcomes
            .iter()
            .any(|&name| differs(&|it| it.share(name)) || differs(&|it| it.chance(name)))
        || casters.iter().any(|&name| differs(&|it| it.casters_chance(name)))
}

fn changes_to(
    comparison: &Comparison,
    other: usize,
    figure: impl Fn(&Figures) -> f64,
) -> Vec<CellChange> {
    let levels = &comparison.matchup.levels;
    let is_cost = comparison.matchup.measure.is_cost();
    let cannot = |cell: &CellResult| match cell {
        Ok(figures) => figure(figures) == 0.0,
        Err(gap) => gap.rules_out(),
    };
    let pairs = comparison.grid(0).iter().zip(comparison.grid(other)).enumerate();
    let change = |(at, (old, new)): (usize, (&CellResult, &CellResult))| {
        let [before, after] = [old, new].map(|cell| cell.as_ref().ok().map(&figure));
        if let (Ok(old), Ok(new)) = (old, new)
            && rise(old, new, &figure) == 0.0
        {
            return None;
        }
        let shift = match (before, after) {
            (_, Some(after)) if after > 0.0 && cannot(old) => Shift::Possible,
            (Some(before), _) if before > 0.0 && cannot(new) => Shift::Impossible,
            (Some(before), Some(after)) if (after > before) != is_cost => Shift::Easier,
            (Some(_), Some(_)) => Shift::Harder,
            (None, Some(_)) => Shift::Covered,
            (Some(_), None) => Shift::Uncovered,
            (None, None) => return None,
        };
        let foe = at / levels.len();
        Some(CellChange { at, foe, level: levels[at % levels.len()], shift, before, after })
    };
    pairs.filter_map(change).collect()
}
