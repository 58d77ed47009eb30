//! Reading files within the limits, and writing them whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rebuke::{Files, Loader, Source, Workspace};

/// The most links that are followed to a file that is not there yet.
const LINKS: usize = 40;

/// The most files and folders that are looked at in a folder of notes.
const ENTRIES: usize = 20_000;

/// The one failure to write a file that may have changed it.
pub const HALF_WRITTEN: ErrorKind = ErrorKind::Interrupted;

/// Finds files on disk, starting from the folder of the file that names them.
pub struct Disk;

impl Loader for Disk {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>, String> {
        let path = beside(from, path);
        // A pipe or a device could be waited on for ever.
        if fs::metadata(&path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err("this is not a file".to_owned());
        }
        read(&path)
    }
}

impl Files for Disk {
    fn open(&self, name: &str) -> Result<Arc<Source>, String> {
        read(Path::new(name))
    }

    fn folder_of(&self, name: &str) -> Option<PathBuf> {
        fs::canonicalize(folder(Path::new(name))).ok()
    }

    fn is_link(&self, name: &str) -> bool {
        Path::new(name).is_symlink()
    }
}

/// Where `path` leads when it is written in the file `from`.
pub fn beside(from: &Source, path: &str) -> PathBuf {
    let folder = from.path().and_then(|_| Path::new(from.name()).parent());
    folder.unwrap_or(Path::new("")).join(path)
}

pub fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Why a file could not be read or written, in plain words.
pub fn reason(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        ErrorKind::IsADirectory => "this is a folder".to_owned(),
        ErrorKind::AlreadyExists => "it is already there".to_owned(),
        HALF_WRITTEN => error.to_string(),
        _ => error.to_string().split(" (os error").next().unwrap_or("").to_lowercase(),
    }
}

fn read(path: &Path) -> Result<Arc<Source>, String> {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let source = |text: &str| Source::file(path.to_string_lossy(), real, text);
    Ok(if path.is_dir() {
        source(&notes(path)?)
    } else {
        source(&Workspace::decode(path, &bytes(path)?)?)
    })
}

fn bytes(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let most = Workspace::size_limit(path) as u64 + 1;
    let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| reason(&error))
}

/// The Markdown notes in `folder` and below it, as one bestiary.
fn notes(folder: &Path) -> Result<String, String> {
    Workspace::join_notes(below(folder)?.iter().filter(|path| path.is_file()).map(|path| {
        let name = path.display().to_string();
        let bytes = bytes(path).map_err(|reason| format!("{name}: {reason}"))?;
        Ok((name, bytes))
    }))
}

/// `folder`, and the folders and Markdown files below it that are not hidden, in order.
pub fn below(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let mut found = Vec::new();
    let mut waiting = vec![folder.to_owned()];
    for _ in 0..ENTRIES {
        let Some(path) = waiting.pop() else { return Ok(found) };
        if path.is_dir() && (path == folder || !path.is_symlink()) {
            let entries = fs::read_dir(&path).map_err(|error| reason(&error))?.flatten();
            let shown =
                entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
            let paths: BTreeSet<PathBuf> = shown.map(|entry| entry.path()).collect();
            waiting.extend(paths.into_iter().rev());
            found.push(path);
        } else if has_extension(&path, "md") {
            found.push(path);
        }
    }
    Err(format!("this is a folder with over {ENTRIES} files in it"))
}

/// Replaces or creates the file that `path` leads to. On a failure, the old one is as it was.
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Ok(old) if !old.is_file() => return fs::write(path, text),
        Ok(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        old => old.ok(),
    };
    let target = behind_links(path)?;
    let draft = draft(&target, text)?;
    if let Some(old) = old {
        if has_other_names(&old) {
            return overwrite(&target, text, draft);
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&target).map(drop).map_err(|failure| failure.error)
}

/// Creates a file, unless there is one.
pub fn create(path: &Path, text: &str) -> io::Result<()> {
    draft(path, text)?.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

/// Where symbolic links lead, even if no file is there.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..LINKS {
        match fs::read_link(&target) {
            Ok(next) => target = folder(&target).join(next),
            Err(_) => return Ok(target),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

#[cfg(unix)]
fn has_other_names(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}

/// Writes into the file itself, which its hard links share. Should that fail, `draft` is kept.
fn overwrite(target: &Path, text: &str, draft: tempfile::NamedTempFile) -> io::Result<()> {
    let mut file = File::options().write(true).open(target)?;
    let written = file.write_all(text.as_bytes());
    let written = written.and_then(|()| file.set_len(text.len() as u64));
    let Err(error) = written.and_then(|()| file.sync_all()) else { return Ok(()) };
    let (_, copy) = draft.keep()?;
    let message = format!("{}, and its text is in {}", reason(&error), copy.display());
    Err(io::Error::new(HALF_WRITTEN, message))
}

/// The text, safely on disk beside where it is going.
fn draft(path: &Path, text: &str) -> io::Result<tempfile::NamedTempFile> {
    let mut draft =
        tempfile::Builder::new().make_in(folder(path), |path| File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
