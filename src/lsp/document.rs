//! A file that is open in the editor, and the protocol's way of naming files and places.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rebuke::Source;
use serde::{Deserialize, Serialize};

/// A line and a column, counted from 0, the column in UTF-16 units.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

/// The text between two positions.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TextRange {
    pub start: Position,
    pub end: Position,
}

/// A file as it stands in the editor.
pub struct OpenFile {
    pub uri: String,
    pub version: i32,
    pub source: Arc<Source>,
    /// The byte order marks that the editor counts on the first line, and `source` leaves out.
    pub marks: u32,
}

impl OpenFile {
    pub fn new(uri: String, version: i32, text: &str) -> Self {
        let source = match path_of(&uri) {
            Some(path) => Source::file(path.to_string_lossy(), real_path(&path), text),
            None => Source::new(&uri, text),
        };
        let marks = text.chars().take_while(|&c| c == '\u{feff}').count() as u32;
        Self { uri, version, source, marks }
    }

    /// The byte at a position. One past the end of its line, or of the file, is at that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let text = self.source.text();
        let mut at = self.source.line_starts().get(line as usize).copied().unwrap_or(text.len());
        let mut left = character.saturating_sub(if line == 0 { self.marks } else { 0 }) as usize;
        for c in text[at..].chars().take_while(|&c| c != '\n') {
            let Some(rest) = left.checked_sub(c.len_utf16()) else { break };
            at += c.len_utf8();
            left = rest;
        }
        at
    }
}

/// Where a byte is, in UTF-16 units, in a text that begins with `marks` byte order marks.
pub fn position(source: &Source, offset: usize, marks: u32) -> Position {
    let (line, start) = source.line_of(offset);
    let units = units(&source.text()[start..offset]);
    Position { line: line as u32, character: units + if line == 0 { marks } else { 0 } }
}

/// The length of `text` in UTF-16.
pub fn units(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}

/// One path for every way of naming a file, even a file that has not yet been saved.
pub fn real_path(path: &Path) -> PathBuf {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| path.to_owned())
}

/// The path in `file:/path`, `file:///path` or `file://localhost/path`.
fn path_of(uri: &str) -> Option<PathBuf> {
    let decoded = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let mut path = &*decoded;
    if let Some(address) = path.strip_prefix("//") {
        let (host, local) = address.split_at(address.find('/')?);
        if !host.is_empty() && !host.eq_ignore_ascii_case("localhost") {
            // Only Windows has paths for files on other machines.
            return cfg!(windows).then(|| path.into());
        }
        path = local;
    }
    // On Windows a path begins with its drive.
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { path }.into())
}

pub fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Windows puts `\\?\` before a canonical path.
    let path = path.trim_start_matches("//?/").trim_start_matches('/');
    format!("file:///{}", utf8_percent_encode(path, ESCAPED))
}
