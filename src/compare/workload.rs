//! Works out a grid's cells in short slices, on one tank of fuel.
//!
//! The cells are tried in rounds. The first gives each a little work, which is all that most need.
//! Each later round shares what is left evenly among those that needed more, and starts them again.
//! A last round samples those that are still open, on a tank of its own.
//! Threads finish cells in any order, but cells are paid for in the grid's order, so the fuel runs
//! out at the same cell on any number of threads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use self_cell::self_cell;

use super::weighing::{EXACT_WORK, Weighing};
use super::{CellResult, Figures, Gap, GapKind, Matchup};
use crate::base::{Fuel, limits};
use crate::compile::Ruleset;
use crate::engine::odds::{NoOdds, Precedent, Solved};
use crate::engine::{Precision, Reckoning, Request};
use crate::input::Encounter;

/// The steps of exact odds that one thread takes in a slice.
pub const SLICE_WORK: u64 = 10_000_000;
/// The steps that it is worth just to set a cell up, and each creature in it.
const PER_CELL: u64 = 50_000;
const PER_CREATURE: u64 = 500;

/// What a cell's odds are about.
struct Meeting {
    ruleset: Arc<Ruleset>,
    encounter: Encounter,
}

self_cell!(
    struct CellOdds {
        owner: Meeting,
        #[not_covariant]
        dependent: Reckoning,
    }
);

/// A try at a cell that is under way. It cannot move to another thread.
pub struct CellTask {
    index: usize,
    odds: Option<CellOdds>,
    used: u64,
}

/// What was found at a lower level of the same line.
type LastCell<'a> = Option<&'a mut Precedent<Solved>>;

/// A try at a cell that has ended.
struct CellBill {
    used: u64,
    /// There is none if it needed more than its share.
    cell: Option<CellResult>,
}

/// The cells of a grid, and the work that is left to do on them.
pub struct Workload {
    fuel: Fuel,
    /// The work that each cell may take in this round.
    share: u64,
    is_sampling: bool,
    /// The cells of this round that are not paid for, in order.
    unpaid: VecDeque<usize>,
    waiting: Mutex<VecDeque<usize>>,
    ended: Mutex<BTreeMap<usize, CellBill>>,
    cells: Vec<Option<CellResult>>,
}

pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no thread panics with the lock")
}

impl Workload {
    /// Some of the `cells` may be known already.
    pub fn new(cells: Vec<Option<CellResult>>, fuel: Fuel) -> Self {
        let mut workload = Self {
            share: SLICE_WORK.min(fuel.left() / 8 / cells.len().max(1) as u64),
            fuel,
            is_sampling: false,
            unpaid: VecDeque::new(),
            waiting: Mutex::default(),
            ended: Mutex::default(),
            cells,
        };
        workload.start_round();
        workload
    }

    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| self.cells[index].is_none())
    }

    fn start_round(&mut self) {
        self.unpaid = self.open().collect();
        self.waiting = Mutex::new(self.unpaid.clone());
    }

    /// One thread's part of a slice. It gives back any cell that it stopped in the middle of.
    pub fn work(&self, matchup: &Matchup) -> Option<CellTask> {
        let mut done = 0;
        let (mut line, mut precedent) = (0, Precedent::NONE);
        while done < SLICE_WORK {
            let index = locked(&self.waiting).pop_front()?;
            if std::mem::replace(&mut line, index / matchup.levels.len()) != line {
                precedent = Precedent::NONE;
            }
            let mut task = CellTask { index, odds: None, used: PER_CELL };
            if !self.slice(matchup, &mut task, Some(&mut precedent)) {
                return Some(task);
            }
            done += task.used;
        }
        None
    }

    /// Does up to a slice of work on one cell, and says whether that was the end of it.
    pub fn go_on(&self, matchup: &Matchup, task: &mut CellTask) -> bool {
        self.slice(matchup, task, None)
    }

    fn slice(&self, matchup: &Matchup, task: &mut CellTask, precedent: LastCell) -> bool {
        let share = Some(self.share).filter(|_| !self.is_sampling);
        let cell = task.advance(matchup, share, precedent).transpose();
        let has_ended = cell.is_some() || task.used >= self.share;
        if has_ended {
            locked(&self.ended).insert(task.index, CellBill { used: task.used, cell });
        }
        has_ended
    }

    /// Pays for a slice. It gives every cell once there is no more to do, or no fuel to do it.
    pub fn settle(&mut self) -> Option<Vec<CellResult>> {
        while let Some(&index) = self.unpaid.front().filter(|_| !self.fuel.is_empty()) {
            let bill = locked(&self.ended).remove(&index)?;
            self.fuel.burn(bill.used).ok();
            self.cells[index] = bill.cell;
            self.unpaid.pop_front();
        }
        let share =
            self.fuel.left().checked_div(self.open().count() as u64).filter(|_| !self.is_sampling);
        if let Some(share) = share.filter(|&share| share > self.share) {
            self.share = share;
            self.start_round();
            return None;
        }
        if share.is_some() {
            self.is_sampling = true;
            self.fuel = Fuel::new(limits::GRID_WORK);
            self.ended = Mutex::default();
            self.start_round();
            return None;
        }
        let gap = Gap::of_work();
        Some(self.cells.drain(..).map(|cell| cell.unwrap_or_else(|| Err(gap.clone()))).collect())
    }

    pub fn is_sampling(&self) -> bool {
        self.is_sampling
    }

    /// Whether the work so far is so little that no cell came near a limit.
    pub fn is_light(&self) -> bool {
        !self.is_sampling && self.fuel.used() < limits::GRID_WORK / 20
    }

    /// How much is done, from 0 to 1: of the cells, or of the fuel if that is more.
    pub fn progress(&self) -> f64 {
        let answered = 1.0 - self.open().count() as f64 / self.cells.len().max(1) as f64;
        answered.max(self.fuel.used() as f64 / (self.fuel.used() + self.fuel.left()) as f64)
    }
}

impl CellTask {
    /// Does up to a slice of the work, and gives the figures if that finishes it. With no `share`,
    /// it samples.
    fn advance(
        &mut self,
        matchup: &Matchup,
        share: Option<u64>,
        precedent: LastCell,
    ) -> Result<Option<Figures>, Gap> {
        let line = self.index / matchup.levels.len();
        let contender = line / matchup.foes.len();
        let (ruleset, request) =
            (&matchup.contenders[contender].ruleset, &matchup.requests[contender]);
        let mut odds = if let Some(odds) = self.odds.take() {
            odds
        } else {
            let value = matchup.levels[self.index % matchup.levels.len()];
            let encounter = matchup.meeting(contender, line % matchup.foes.len(), value)?;
            self.used = PER_CELL + PER_CREATURE * encounter.state.undead.len() as u64;
            if share.is_none() || matchup.rounds.is_some() || encounter.state.has_random_sizes() {
                return self.all_at_once(
                    &Weighing { matchup, ruleset, encounter: &encounter, request },
                    share,
                );
            }
            self.start(Meeting { ruleset: Arc::clone(ruleset), encounter }, request)?
        };
        let figures = odds.with_dependent_mut(|Meeting { encounter, .. }, reckoning| {
            let odds = reckoning.advance_after(precedent, SLICE_WORK.min(share.unwrap_or(0)));
            self.used =
                PER_CELL + PER_CREATURE * encounter.state.undead.len() as u64 + reckoning.used();
            match odds {
                Ok(odds) => {
                    odds.map(|odds| Figures::new(ruleset, odds, matchup.measure)).transpose()
                }
                Err(NoOdds::Failed(problems)) => Err(problems.into()),
                Err(NoOdds::TooLarge(_)) => {
                    self.all_at_once(&Weighing { matchup, ruleset, encounter, request }, None)
                }
            }
        });
        self.odds = Some(odds);
        figures
    }

    /// Works out a cell that cannot be done in slices. It is sampled if exact odds are out of reach.
    fn all_at_once(
        &mut self,
        weighing: &Weighing,
        share: Option<u64>,
    ) -> Result<Option<Figures>, Gap> {
        if let Some(share) = share {
            let mut fuel = Fuel::new(share.min(EXACT_WORK));
            let cell = weighing.exactly(&mut fuel);
            self.used += if cell.is_some() { fuel.used() } else { share.min(EXACT_WORK) };
            if cell.is_some() || share < EXACT_WORK {
                return cell.transpose();
            }
        }
        if weighing.cost_of_sample() > limits::ODDS_WORK {
            return Err(Gap::of_work());
        }
        self.used += weighing.cost_of_sample();
        weighing.by_sample().map(Some)
    }

    fn start(&mut self, meeting: Meeting, request: &Request) -> Result<CellOdds, Gap> {
        let fuel = Fuel::new(limits::ODDS_WORK);
        let odds = CellOdds::try_new(meeting, |Meeting { ruleset, encounter }| {
            Reckoning::new(ruleset, &encounter.state, request, Precision::Floats, &fuel)
        });
        odds.map_err(Gap::from).inspect_err(|gap| {
            if gap.kind == GapKind::Work {
                self.used = limits::ODDS_WORK;
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::contenders::Entrants;
    use crate::{NoFiles, Opponents, Source};

    /// A lone creature takes little work under these, and a crowd takes much more.
    const RULES: &str =
        "outcome hit\nroll ours = d20 for each undead\nroll theirs = d20 for each undead
        budget power = 9 once
        action turn {
          rule wins: when ours * power > theirs * power and power >= 1 then hit, spend 1 from power
          otherwise unaffected
        }";

    /// Which cells have exact odds, and the fuel that they took, with some threads' work in each slice.
    fn worked_out(groups: &[&str], fuel: u64, threads: usize) -> (Vec<bool>, u64) {
        let entrants = Entrants { settings: &[], loader: &NoFiles };
        let contenders = entrants.side_by_side(&[Source::new("rules", RULES)], true).unwrap();
        let groups: Vec<String> = groups.iter().map(ToString::to_string).collect();
        let opponents = Opponents { levels: Some("1".into()), ..Opponents::default() };
        let meetings = opponents.read(&contenders, Vec::new(), &groups, &[]).unwrap();
        let matchup = Matchup::new(contenders, meetings, &Request::default(), None).unwrap();
        let mut workload = Workload::new(vec![None; matchup.size()], Fuel::new(fuel));
        let mut paused = Vec::new();
        loop {
            paused.retain_mut(|task| !workload.go_on(&matchup, task));
            for _ in paused.len()..threads {
                paused.extend(workload.work(&matchup));
            }
            if let Some(cells) = workload.settle() {
                return (
                    cells
                        .iter()
                        .map(|cell| cell.as_ref().is_ok_and(|it| it.trials.is_none()))
                        .collect(),
                    workload.fuel.used(),
                );
            }
        }
    }

    const LIGHT: &str = "1 x 1 HD";
    const HEAVY: &str = "60 x 1 HD";

    #[test]
    fn a_heavy_cell_gets_the_work_that_light_ones_leave() {
        let cost = |group| worked_out(&[group], u64::MAX, 1).1;
        let fuel = 4 * cost(LIGHT) + 2 * cost(HEAVY);
        assert!(cost(HEAVY) > fuel / 3);
        assert_eq!(worked_out(&[HEAVY, LIGHT, LIGHT, LIGHT, LIGHT], fuel, 1).0, [true; 5]);
    }

    #[test]
    fn the_fuel_runs_out_at_the_same_cells_on_any_number_of_threads() {
        let fuel = worked_out(&[HEAVY], u64::MAX, 1).1 * 2;
        let groups = [HEAVY, HEAVY, HEAVY, HEAVY, HEAVY, LIGHT];
        let alone = worked_out(&groups, fuel, 1);
        assert!(!alone.0[4] && alone.0[5], "{alone:?}");
        assert_eq!(worked_out(&groups, fuel, 3), alone);
    }
}
