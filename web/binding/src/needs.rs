//! Which files a request reads, found by watching it read them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rebuke::{FightRequest, Files, Loader, Source, Workspace};

/// Lends a workspace's files, and notes each that is taken.
struct Lender<'a> {
    workspace: &'a Workspace<'a>,
    lent: RefCell<BTreeSet<String>>,
}

/// The names of the user's files that a fight would read. A mistake in one hides no other.
pub fn needs(workspace: &Workspace, request: &FightRequest) -> BTreeSet<String> {
    let lender = Lender { workspace, lent: RefCell::default() };
    let watched = Workspace::over(&lender);
    if watched.fight(request).is_err() {
        // Rules with a mistake stop it before it reads the sides, so those are tried alone.
        watched.fight(&FightRequest { sides: request.sides.clone(), ..Default::default() }).ok();
        for name in &request.sides.bestiaries {
            watched.file(name).ok();
        }
    }
    lender.lent.take()
}

impl Lender<'_> {
    fn lend(&self, source: Arc<Source>) -> Arc<Source> {
        self.lent.borrow_mut().insert(source.name().to_owned());
        source
    }
}

impl Loader for Lender<'_> {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>, String> {
        Ok(self.lend(self.workspace.load(path, from)?))
    }
}

impl Files for Lender<'_> {
    fn open(&self, name: &str) -> Result<Arc<Source>, String> {
        Ok(self.lend(self.workspace.file(name).map_err(|problems| problems.to_string())?))
    }

    fn folder_of(&self, _: &str) -> Option<PathBuf> {
        None
    }

    fn is_link(&self, _: &str) -> bool {
        false
    }
}
