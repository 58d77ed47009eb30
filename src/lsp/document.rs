//! A file that is open in the editor, and the protocol's way of naming files and places.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{Position, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::base::source::{Source, Span};

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub source: Arc<Source>,
    /// The byte order marks that the editor counts on the first line, and `source` leaves out.
    pub marks: u32,
}

impl Document {
    pub fn new(uri: Uri, version: i32, text: &str) -> Self {
        let source = match path_of(&uri) {
            Some(path) => Source::file(path.to_string_lossy(), identity(&path), text),
            None => Source::new(&uri.0, text),
        };
        let marks = text.chars().take_while(|&c| c == '\u{feff}').count() as u32;
        Self { uri, version, source, marks }
    }

    /// The empty span at `position`. One past the end of its line, or of the file, is at that end.
    pub fn cursor(&self, Position { line, character }: Position) -> Span {
        let text = self.source.text();
        let mut at = self.source.line_starts().get(line as usize).copied().unwrap_or(text.len());
        let mut left = character.saturating_sub(if line == 0 { self.marks } else { 0 }) as usize;
        for c in text[at..].chars().take_while(|&c| c != '\n') {
            let Some(rest) = left.checked_sub(c.len_utf16()) else { break };
            (at, left) = (at + c.len_utf8(), rest);
        }
        Span::new(&self.source, at..at)
    }
}

/// Where a byte is, in UTF-16 units, in a text that begins with `marks` byte order marks.
pub fn position(source: &Source, offset: usize, marks: u32) -> Position {
    let (line, start) = source.line_of(offset);
    let before = &source.text()[start..offset];
    let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
    Position { line: line as u32, character: units as u32 + if line == 0 { marks } else { 0 } }
}

/// One path for every way of naming a file, even a file that has not yet been saved.
pub fn identity(path: &Path) -> PathBuf {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| path.to_owned())
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.0.strip_prefix("file:")?).decode_utf8().ok()?;
    // Three slashes begin a path on this machine, and on Windows its drive comes next.
    let local = path.strip_prefix(if cfg!(windows) { "///" } else { "//" });
    Some(local.unwrap_or(&path).into())
}

pub fn uri_of(path: &Path) -> Uri {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Windows puts `\\?\` before a canonical path.
    let path = path.trim_start_matches("//?/").trim_start_matches('/');
    Uri(format!("file:///{}", utf8_percent_encode(path, ESCAPED)))
}
