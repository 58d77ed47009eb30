//! Notices when files change, by looking at them a few times a second.
//!
//! Looking by path sees an editor's save by renaming, a link that is pointed elsewhere and a file
//! that does not exist yet, on any file system.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::base::source::Source;
use crate::compile::Loader;
use crate::disk::{self, Disk};

const PAUSE: Duration = Duration::from_millis(100);

/// When a file was written, and its size.
type Stamp = Option<(SystemTime, u64)>;

/// A loader that remembers each file as it was just before it was first read.
#[derive(Default)]
pub struct Watcher(RefCell<BTreeMap<PathBuf, Stamp>>);

fn stamp(path: &Path) -> Stamp {
    let found = std::fs::metadata(path).ok()?;
    Some((found.modified().ok()?, found.len()))
}

impl Watcher {
    pub fn note(&self, path: &Path) {
        self.0.borrow_mut().entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    /// Returns once a file has changed and the writing has stopped.
    pub fn wait(self) {
        let (paths, read): (Vec<PathBuf>, Vec<Stamp>) = self.0.into_inner().into_iter().unzip();
        let mut before = read.clone();
        loop {
            std::thread::sleep(PAUSE);
            let now: Vec<Stamp> = paths.iter().map(|path| stamp(path)).collect();
            if now != read && now == before {
                return;
            }
            before = now;
        }
    }
}

impl Loader for Watcher {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>, String> {
        self.note(&disk::beside(from, path));
        Disk.load(path, from)
    }
}
