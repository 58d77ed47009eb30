//! The files that jobs read.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::base::{Code, Diagnostic, Result, Source, Span, has_extension, limits};
use crate::compare::kept::KeptCells;
use crate::compile::Loader;
use crate::input::bestiary::notes;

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

    /// The most bytes that a file of this name may have. [`Files`] need read only one more.
    pub fn size_limit(name: &Path) -> usize {
        if has_extension(name, "turn") { limits::RULE_FILE_BYTES } else { limits::DATA_FILE_BYTES }
    }

    /// The text of the file `name`, from its bytes.
    ///
    /// # Errors
    /// The reason that it is no text that rebuke can use.
    pub fn decode<'b>(name: &Path, bytes: &'b [u8]) -> Result<Cow<'b, str>, String> {
        within_limit(name, bytes.len())?;
        if bytes.starts_with(b"PK\x03\x04") {
            return Err("it is a workbook or an archive; save the sheet as CSV in UTF-8".to_owned());
        }
        // `encoding_rs` does this in one call, but its tables would put the workbench over 2 MB.
        let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
            let (units, []) = rest.as_chunks() else { return None };
            String::from_utf16(&units.iter().copied().map(unit).collect::<Vec<_>>())
                .ok()
                .map(Cow::from)
        };
        let text = match bytes {
            [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
            _ => str::from_utf8(bytes).ok().map(Cow::from),
        };
        let text = text.filter(|text| !text.contains('\0'));
        text.ok_or_else(|| "it is not UTF-8 text; save it again as UTF-8".to_owned())
    }

    /// The text of a folder as one bestiary, from the name and bytes of each Markdown note in it.
    /// Only those with a `statblock` count.
    ///
    /// # Errors
    /// The reason that a note was not given, that one which counts is no text, or that none counts.
    pub fn join_notes(
        all: impl IntoIterator<Item = Result<(String, Vec<u8>), String>>,
    ) -> Result<String, String> {
        let mut joined = String::new();
        for note in all {
            let (name, bytes) = note?;
            match Self::decode(Path::new(&name), &bytes) {
                Ok(text) if notes::has_stat_block(&text) => joined += &notes::headed(&name, &text),
                Err(reason) if notes::has_stat_block(&String::from_utf8_lossy(&bytes)) => {
                    return Err(format!("{name}: {reason}"));
                }
                _ => {}
            }
            within_limit(Path::new(""), joined.len())?;
        }
        if joined.is_empty() {
            return Err("no note in this folder has a `statblock`".to_owned());
        }
        Ok(joined)
    }
}

fn within_limit(name: &Path, bytes: usize) -> Result<(), String> {
    match Workspace::size_limit(name) {
        limit if bytes <= limit => Ok(()),
        limit => Err(format!("it is larger than {} MiB, the limit for such a file", limit >> 20)),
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

/// `path` with no `.` or `..` that can be taken out.
fn without_detours(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

/// The way from `folder` to `target`, if they have a root in common.
fn path_from(folder: &Path, target: &Path) -> Option<String> {
    let mut ancestors = folder.ancestors().enumerate();
    let (ups, rest) =
        ancestors.find_map(|(ups, common)| Some((ups, target.strip_prefix(common).ok()?)))?;
    let parts: Vec<_> = rest.iter().map(|part| part.to_string_lossy()).collect();
    Some("../".repeat(ups) + &parts.join("/"))
}
