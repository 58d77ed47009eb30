//! The files that jobs read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::decoding::within_limit;
use super::paths::{path_from, without_detours};
use crate::base::{Code, Diagnostic, Result, Source, Span};
use crate::compare::kept::KeptCells;
use crate::compile::Loader;

/// Where a [`Workspace`] finds the files that it does not hold in memory.
pub trait Files: Loader {
    /// The file that a request names.
    ///
    /// # Errors
    /// The reason that it cannot be read, such as "there is no such file".
    fn open(&self, name: &str) -> Result<Arc<Source>, String>;

    /// The real folder of the file with this name, which need not exist yet.
    fn folder_of(&self, name: &str) -> Option<PathBuf>;

    /// Whether this name is a link, so that the file may also be opened from another folder.
    fn is_link(&self, name: &str) -> bool;
}

/// Rule files, encounters and bestiaries by name, and every job that can be done with them.
///
/// ```
/// use rebuke::{CheckRequest, Workspace};
///
/// let mut workspace = Workspace::new();
/// workspace.put("ours.turn", "extends ua\nchange dc = original - 2");
/// let request = CheckRequest { rules: vec!["ours.turn".into()], ..CheckRequest::default() };
/// assert!(workspace.check(&request)?.diagnostics.is_empty());
/// # Ok::<(), rebuke::Problems>(())
/// ```
#[derive(Clone, Default)]
pub struct Workspace<'a> {
    /// By [`Source::path`]. Each hides the outside file at that path.
    held: BTreeMap<PathBuf, Arc<Source>>,
    outside: Option<&'a dyn Files>,
    /// A comparison leaves its cells here when it ends.
    pub(super) kept: Arc<Mutex<KeptCells>>,
}

impl<'a> Workspace<'a> {
    /// A workspace with only the shipped files.
    pub fn new() -> Self {
        Self::default()
    }

    /// A workspace that also reads from `files`, such as a disk.
    pub fn over(files: &'a dyn Files) -> Self {
        Self { outside: Some(files), ..Self::default() }
    }

    /// Adds or replaces a file. A name can have folders in it, with `/` between them.
    pub fn put(&mut self, name: &str, text: &str) {
        self.hold(Source::file(name, without_detours(Path::new(name)), text));
    }

    /// Forgets a file that was [put](Self::put).
    pub fn remove(&mut self, name: &str) {
        self.held.remove(&without_detours(Path::new(name)));
    }

    /// Keeps `source` in place of the file at its path.
    pub(super) fn hold(&mut self, source: Arc<Source>) {
        if let Some(path) = source.path() {
            self.held.insert(path.to_owned(), source);
        }
    }

    /// The file with this name.
    ///
    /// # Errors
    /// If there is none, or it cannot be read.
    pub fn file(&self, name: &str) -> Result<Arc<Source>> {
        self.find(Path::new(name), |outside| outside.open(name)).map_err(|reason| {
            Diagnostic::error(Code::Unreadable, format!("cannot read `{name}`: {reason}"))
                .at(&typed(name), "this file")
                .help("check the path and the file")
                .into()
        })
    }

    pub(super) fn files(&self, names: &[String]) -> Result<Vec<Arc<Source>>> {
        names.iter().map(|name| self.file(name)).collect()
    }

    pub(super) fn folder_of(&self, name: &str) -> Option<PathBuf> {
        match self.outside {
            Some(outside) => outside.folder_of(name),
            None => Path::new(name).parent().map(without_detours),
        }
    }

    /// How the file `from` names `target`, such that it leads there however `from` is opened.
    pub(super) fn reference(&self, from: &str, target: &Source) -> String {
        let Some(real) = target.path() else { return target.request_name().to_owned() };
        // A link is named as itself, because the paths in its file start from the link's folder.
        let named = self.folder_of(target.name()).zip(Path::new(target.name()).file_name());
        let path = named.map_or_else(|| real.to_owned(), |(folder, file)| folder.join(file));
        let is_link = self.outside.is_some_and(|outside| outside.is_link(from));
        let folder = self.folder_of(from).filter(|_| !is_link);
        match folder.and_then(|folder| path_from(&folder, &path)) {
            // A bare word would be taken for a shipped file.
            Some(word) if !word.contains(['.', '/']) => format!("./{word}"),
            Some(relative) => relative,
            None => path.to_string_lossy().into_owned(),
        }
    }

    /// The file that is held at `path`, or else the one that `open` finds outside.
    fn find(
        &self,
        path: &Path,
        open: impl FnOnce(&dyn Files) -> Result<Arc<Source>, String>,
    ) -> Result<Arc<Source>, String> {
        let source = match (self.held.get(&without_detours(path)), self.outside) {
            (Some(held), _) => Arc::clone(held),
            (None, Some(outside)) => {
                let found = open(outside)?;
                let held = found.path().and_then(|real| self.held.get(real));
                Arc::clone(held.unwrap_or(&found))
            }
            (None, None) => return Err("there is no such file".to_owned()),
        };
        within_limit(path, source.text().len()).map(|()| source)
    }
}

impl Loader for Workspace<'_> {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>, String> {
        let folder = from.path().and_then(Path::parent).unwrap_or(Path::new(""));
        self.find(&folder.join(path), |outside| outside.load(path, from))
    }
}

/// A name that a request gave, for a problem to point at.
pub(super) fn typed(name: &str) -> Span {
    Span::typed("command line", name)
}
