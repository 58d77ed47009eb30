//! Remembers the files that a command reads, so as not to write over one and to see one change.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use rebuke::{Diagnostic, Edit, Files, Loader, Problems, Result, Sides, Source};
use same_file::Handle;

use crate::disk::{self, Disk, has_extension};

/// How often files are looked at. Looking by path sees an editor's save by renaming, a link that
/// is pointed elsewhere and a file that does not exist yet, on any file system.
const PAUSE: Duration = Duration::from_millis(100);

/// When a file was written, and its size.
type Stamp = Option<(SystemTime, u64)>;

/// The disk, and each path that was asked of it, as it was just before.
#[derive(Default)]
pub struct TrackedDisk(RefCell<BTreeMap<PathBuf, Stamp>>);

impl Loader for TrackedDisk {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>, String> {
        self.note(&disk::beside(from, path));
        Disk.load(path, from)
    }
}

impl Files for TrackedDisk {
    fn open(&self, name: &str) -> Result<Arc<Source>, String> {
        self.note(Path::new(name));
        Disk.open(name)
    }

    fn folder_of(&self, name: &str) -> Option<PathBuf> {
        Disk.folder_of(name)
    }

    fn is_link(&self, name: &str) -> bool {
        Disk.is_link(name)
    }
}

impl TrackedDisk {
    fn note(&self, path: &Path) {
        let read = if path.is_dir() { disk::below(path).ok() } else { None };
        for path in read.unwrap_or_else(|| vec![path.to_owned()]) {
            self.0.borrow_mut().entry(path).or_insert_with_key(|path| stamp(path));
        }
    }

    /// Returns once a file has changed and the writing has stopped, and forgets them all.
    pub fn wait_for_change(&self) {
        let (paths, read): (Vec<PathBuf>, Vec<Stamp>) = self.0.take().into_iter().unzip();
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

    /// Refuses to let a report replace a file that this command reads, a rule file or an encounter.
    pub fn may_write(&self, name: &str) -> Result<()> {
        self.may_replace(name)?;
        if leads_to(name, "toml") {
            return Err(refusal(name, "it is an encounter or a bestiary"));
        }
        Ok(())
    }

    /// An encounter may replace another, and also its own file if everyone in that stays.
    pub fn may_save(&self, name: &str, sides: &Sides, leaves_some_out: bool) -> Result<()> {
        if Disk.folder_of(name).is_none() {
            return Err(failure(name, &io::ErrorKind::NotFound.into()));
        }
        let own = sides.file.as_ref().and_then(|file| handle(Path::new(file)));
        if own.is_none() || own != handle(Path::new(name)) {
            return self.may_replace(name);
        }
        if leaves_some_out {
            let reason = "those whom `--caster` or `--vs` replaced would be lost from it";
            return Err(refusal(name, reason));
        }
        Ok(())
    }

    fn may_replace(&self, name: &str) -> Result<()> {
        let Some(target) = handle(Path::new(name)) else { return Ok(()) };
        let is_target = |path: &PathBuf| handle(path).as_ref() == Some(&target);
        let is_script = Handle::stdin().is_ok_and(|input| input == target);
        if is_script || self.0.borrow().keys().any(is_target) {
            return Err(refusal(name, "this command reads it"));
        }
        if leads_to(name, "turn") {
            return Err(refusal(name, "it is a rule file"));
        }
        Ok(())
    }
}

/// Whether there is a file at `name`, and its real name has this extension.
fn leads_to(name: &str, extension: &str) -> bool {
    fs::canonicalize(name).is_ok_and(|real| has_extension(&real, extension))
}

fn stamp(path: &Path) -> Stamp {
    let found = fs::metadata(path).ok()?;
    Some((found.modified().ok()?, found.len()))
}

/// What is the same for every path to one file. Only an ordinary file can be lost.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

pub fn write(name: &str, text: &str) -> Result<()> {
    disk::write(Path::new(name), text).map_err(|error| failure(name, &error))
}

pub fn create(name: &str, text: &str) -> Result<()> {
    disk::create(Path::new(name), text).map_err(|error| failure(name, &error))
}

pub fn apply(edit: &Edit) -> Result<()> {
    write(&edit.file, &edit.text)
}

fn failure(name: &str, error: &io::Error) -> Problems {
    let mut problem = Diagnostic::unwritable(name, &disk::reason(error));
    if error.kind() == disk::HALF_WRITTEN {
        problem.help = Some("it may be half written; copy that file over it".to_owned());
    }
    problem.into()
}

fn refusal(name: &str, reason: &str) -> Problems {
    Diagnostic::unwritable(name, reason).into()
}
