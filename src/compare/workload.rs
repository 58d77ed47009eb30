//! Works out a grid's cells in short slices, on one tank of fuel.
//!
//! The cells are tried in rounds. The first gives each a little work, which is all that most need.
//! Each later round shares what is left evenly among those that needed more, and starts them again.
//! A last round has more fuel, and samples each cell whose exact odds were out of reach.
//! Threads finish cells in any order, but cells are paid for in the grid's order, so the fuel runs
//! out at the same cell on any number of threads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard};

use super::{CellResult, CellTask, Gap, Matchup, SLICE_WORK};
use crate::base::{Fuel, limits};
use crate::engine::odds::{Precedent, Solved};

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

    fn start_sampling(&mut self) {
        let used = self.fuel.used();
        self.fuel = Fuel::new((used + self.fuel.left()).saturating_add(limits::GRID_WORK));
        self.fuel.burn(used).ok();
        for cell in &mut self.cells {
            cell.take_if(|cell| wants_sample(Some(cell)));
        }
        self.is_sampling = true;
        self.ended = Mutex::default();
        self.start_round();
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
            let mut task = CellTask::new(index);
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

    fn slice(
        &self,
        matchup: &Matchup,
        task: &mut CellTask,
        precedent: Option<&mut Precedent<Solved>>,
    ) -> bool {
        let cell = if self.is_sampling {
            Some(task.sample(matchup))
        } else {
            task.advance(matchup, self.share, precedent).transpose()
        };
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
        if !self.is_sampling {
            let share = self.fuel.left().checked_div(self.open().count() as u64);
            if let Some(share) = share.filter(|&share| share > self.share) {
                self.share = share;
                self.start_round();
                return None;
            }
            if self.cells.iter().any(|cell| wants_sample(cell.as_ref())) {
                self.start_sampling();
                return None;
            }
        }
        let gap = Gap::of_work();
        Some(self.cells.drain(..).map(|cell| cell.unwrap_or_else(|| Err(gap.clone()))).collect())
    }

    pub fn is_sampling(&self) -> bool {
        self.is_sampling
    }

    /// Whether the work so far is so little that no cell came near a limit.
    pub fn is_light(&self) -> bool {
        self.fuel.used() < limits::GRID_WORK / 20
    }

    /// How much is done, from 0 to 1: of the cells, or of the fuel if that is more.
    pub fn progress(&self) -> f64 {
        let unanswered = self.cells.iter().filter(|cell| wants_sample(cell.as_ref())).count();
        let answered = 1.0 - unanswered as f64 / self.cells.len().max(1) as f64;
        answered.max(self.fuel.used() as f64 / (self.fuel.used() + self.fuel.left()) as f64)
    }
}

/// Whether a cell has no answer so far, or only that its exact odds are out of reach.
fn wants_sample(cell: Option<&CellResult>) -> bool {
    cell.is_none_or(|cell| cell.as_ref().is_err_and(Gap::can_be_sampled))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::contenders::Entrants;
    use crate::{NoFiles, Opponents, Request, Source};

    /// A lone creature takes little work under these, and a crowd takes much more.
    const RULES: &str =
        "outcome hit\nroll ours = d20 for each undead\nroll theirs = d20 for each undead
        budget power = 9 once
        action turn {
          rule wins: when ours * power > theirs * power and power >= 1
            then hit, spend 1 from power, deal ours * theirs damage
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
                let is_exact =
                    |cell: &CellResult| cell.as_ref().is_ok_and(|it| it.trials.is_none());
                return (cells.iter().map(is_exact).collect(), workload.fuel.used());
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
