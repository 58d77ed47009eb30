//! The cells of the last comparison. Between keystrokes, a house rule changes and its parent does not.

use std::sync::Arc;

use super::{CellResult, Matchup, Measure};
use crate::base::Source;
use crate::state::{FightState, RandomSize};

/// The lines of one comparison.
#[derive(Default)]
pub struct KeptCells(Vec<(LineKey, Vec<CellResult>)>);

/// All that the cells of one contender against one foe depend on.
pub struct LineKey {
    /// The whole request, as text.
    request: Arc<str>,
    /// A file that changes, or is read again, is another source.
    files: Vec<Arc<Source>>,
    fight: Option<FightState>,
    /// Each group's, which fights that are equal need not share.
    sizes: Vec<Option<RandomSize>>,
    measure: Measure,
}

impl LineKey {
    /// One for each line of a grid, in order.
    pub fn all(matchup: &Matchup, request: &str) -> Vec<Self> {
        let request: Arc<str> = request.into();
        let mut keys = Vec::new();
        for (index, contender) in matchup.contenders.iter().enumerate() {
            let files = contender.ruleset.files.iter().map(|file| Arc::clone(&file.source));
            for foe in &matchup.foes {
                let fight = foe.encounters[index].as_ref().ok().map(|it| it.state.clone());
                let groups = fight.iter().flat_map(FightState::entries);
                keys.push(Self {
                    request: Arc::clone(&request),
                    files: files.clone().collect(),
                    sizes: groups.map(|members| members[0].origin.size).collect(),
                    fight,
                    measure: matchup.measure,
                });
            }
        }
        keys
    }
}

impl PartialEq for LineKey {
    fn eq(&self, other: &Self) -> bool {
        self.files.iter().map(Arc::as_ptr).eq(other.files.iter().map(Arc::as_ptr))
            && (&self.fight, &self.sizes, self.measure, &self.request)
                == (&other.fight, &other.sizes, other.measure, &other.request)
    }
}

impl KeptCells {
    pub fn new(keys: Vec<LineKey>, cells: &[CellResult], levels: usize) -> Self {
        Self(keys.into_iter().zip(cells.chunks(levels).map(<[_]>::to_vec)).collect())
    }

    /// The cells of a grid that are known. A gap points into its own request, so it is found anew.
    pub fn known(&self, keys: &[LineKey], matchup: &Matchup) -> Vec<Option<CellResult>> {
        let mut cells = vec![None; matchup.size()];
        for ((key, line), (old_key, old)) in
            keys.iter().zip(cells.chunks_mut(matchup.levels.len())).zip(&self.0)
        {
            if key == old_key {
                line.iter_mut().zip(old).for_each(|(cell, old)| *cell = old.clone().ok().map(Ok));
            }
        }
        cells
    }
}
