//! Reading files within the limits, and writing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::compile::{Loader, shipped_source};

/// Finds files on disk, starting from the folder of the file that names them.
pub struct Disk;

impl Loader for Disk {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>, String> {
        let path = beside(from, path);
        // A pipe or a device could be waited on for ever.
        if fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
            return Err("this is not a file".to_owned());
        }
        load(
            &path,
            if is_rule_file(&path) { limits::RULE_FILE_BYTES } else { limits::DATA_FILE_BYTES },
        )
    }
}

/// Where `path` leads when it is written in the file `from`.
pub fn beside(from: &Source, path: &str) -> PathBuf {
    let folder = from.path().and_then(|_| Path::new(from.name()).parent());
    folder.unwrap_or(Path::new("")).join(path)
}

fn is_rule_file(path: &Path) -> bool {
    has_extension(path, "turn")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Why a file could not be read or written, in plain words.
pub fn reason(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        ErrorKind::IsADirectory => "this is a folder".to_owned(),
        ErrorKind::AlreadyExists => "it is already there".to_owned(),
        _ => error.to_string().split(" (os error").next().unwrap_or("").to_lowercase(),
    }
}

fn load(path: &Path, limit: usize) -> Result<Arc<Source>, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| {
        bytes.reserve((file.metadata()?.len() as usize).min(limit) + 1);
        file.take(limit as u64 + 1).read_to_end(&mut bytes)
    });
    if read.map_err(|error| reason(&error))? > limit {
        return Err(format!("it is larger than {} MiB, the limit for such a file", limit >> 20));
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err("it is a workbook or an archive; save the sheet as CSV in UTF-8".to_owned());
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        return Err("it is not UTF-8 text; save it again as UTF-8".to_owned());
    }
    Ok(Source::file(
        path.to_string_lossy(),
        fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
        &text,
    ))
}

fn typed(path: &Path) -> Span {
    Span::typed("command line", &path.to_string_lossy())
}

/// Reads a file of at most `limit` bytes that was named on the command line.
pub fn read(path: &Path, limit: usize) -> Result<Arc<Source>> {
    load(path, limit).map_err(|reason| {
        let problem = Diagnostic::error(
            Code::Unreadable,
            format!("cannot read `{}`: {reason}", path.display()),
        );
        problem.at(&typed(path), "this file").help("check the path and the file").into()
    })
}

/// An encounter or a bestiary.
pub fn data(path: &Path) -> Result<Arc<Source>> {
    read(path, limits::DATA_FILE_BYTES)
}

/// The files that `--bestiary` names.
pub fn bestiaries(paths: &[PathBuf]) -> Result<Vec<Arc<Source>>> {
    paths.iter().map(|path| data(path)).collect()
}

/// The rule file that a RULESET argument names: a path, or else a shipped rule set.
pub fn rule_file(name: &str) -> Result<Arc<Source>> {
    let path = Path::new(name);
    if name.contains(std::path::is_separator) || is_rule_file(path) {
        return read(path, limits::RULE_FILE_BYTES);
    }
    shipped_source(&typed(path)).map_err(|mut problems| {
        if let Some(own) = [path.with_extension("turn"), Path::new(".").join(path)]
            .iter()
            .find(|path| path.is_file())
        {
            problems.0[0].help = Some(format!("for your own file, write `{}`", own.display()));
        }
        problems
    })
}

/// Replaces or creates a file. If anything goes wrong, the old one is left as it was.
pub fn write(path: &Path, text: &str) -> Result<()> {
    // Through a link, the file that it points to is the one to replace.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let written = match fs::metadata(&target) {
        Ok(old) if !old.is_file() => fs::write(path, text),
        Ok(old) if old.permissions().readonly() => Err(ErrorKind::PermissionDenied.into()),
        old => draft(&target, text).and_then(|draft| {
            old.ok().map(|old| draft.as_file().set_permissions(old.permissions())).transpose()?;
            draft.persist(&target).map(drop).map_err(|error| error.error)
        }),
    };
    written.map_err(|error| unwritable(path, &error))
}

/// Creates a file, unless there is one.
pub fn create(path: &Path, text: &str) -> Result<()> {
    let created = draft(path, text)
        .and_then(|draft| draft.persist_noclobber(path).map_err(|error| error.error));
    created.map(drop).map_err(|error| unwritable(path, &error))
}

/// The text, safely on disk beside where it is going.
fn draft(path: &Path, text: &str) -> io::Result<tempfile::NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn unwritable(path: &Path, error: &io::Error) -> Problems {
    Diagnostic::error(
        Code::Unwritable,
        format!("cannot write `{}`: {}", path.display(), reason(error)),
    )
    .at(&typed(path), "this file")
    .help("nothing was changed; give another name")
    .into()
}
