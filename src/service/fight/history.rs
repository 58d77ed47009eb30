//! The changes that a fight has been through, for its log and for taking them back.

use std::collections::VecDeque;

use crate::play::Play;
use crate::report::fight::LogEntry;

/// How many changes can be undone, and how many creatures those may hold in all.
const UNDO_STEPS: usize = 1_000;
const UNDO_CREATURES: usize = 500_000;

/// What has been done and what has been undone.
#[derive(Default)]
pub struct FightHistory {
    /// Each change that stands, the oldest first.
    pub log: Vec<LogEntry>,
    /// The fight before each of the latest of those.
    earlier: VecDeque<Play>,
    /// Each change that was taken back, with the fight that it led to.
    undone: Vec<(LogEntry, Play)>,
    /// The places in the log of the casters' actions, with those that can be done again.
    actions: Vec<usize>,
    /// How often it has changed. Undoing is a change too.
    pub changes: u64,
}

impl FightHistory {
    /// Makes `next` the fight as it stands in `play`.
    pub fn move_on(&mut self, play: &mut Play, next: Play, entry: LogEntry, is_action: bool) {
        self.undone.clear();
        self.actions.truncate(self.actions_taken());
        if is_action {
            self.actions.push(self.log.len());
        }
        self.advance(play, next, entry);
    }

    pub fn undo(&mut self, play: &mut Play) -> Option<&LogEntry> {
        let earlier = self.earlier.pop_back()?;
        self.undone.push((self.log.pop()?, std::mem::replace(play, earlier)));
        self.changes += 1;
        self.redoes()
    }

    pub fn redo(&mut self, play: &mut Play) -> Option<&LogEntry> {
        let (entry, next) = self.undone.pop()?;
        self.advance(play, next, entry);
        self.log.last()
    }

    /// How many of the changes that stand are casters' actions.
    pub fn actions_taken(&self) -> usize {
        self.actions.partition_point(|&place| place < self.log.len())
    }

    /// The change that [`Self::undo`] would take back.
    pub fn undoes(&self) -> Option<&LogEntry> {
        self.log.last().filter(|_| !self.earlier.is_empty())
    }

    /// The change that [`Self::redo`] would make again.
    pub fn redoes(&self) -> Option<&LogEntry> {
        self.undone.last().map(|(entry, _)| entry)
    }

    fn advance(&mut self, play: &mut Play, next: Play, entry: LogEntry) {
        let most = UNDO_STEPS.min(UNDO_CREATURES / (next.encounter.state.undead.len() + 1));
        self.earlier.push_back(std::mem::replace(play, next));
        self.log.push(entry);
        self.changes += 1;
        while self.earlier.len() > most {
            // The log keeps what was said, and lets the working go.
            let oldest = self.log.len() - self.earlier.len();
            self.log[oldest].working = Vec::new();
            self.earlier.pop_front();
        }
    }
}
