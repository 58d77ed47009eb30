//! From a file's bytes to its text, within the limits.

use std::borrow::Cow;
use std::path::Path;

use super::Workspace;
use crate::base::{has_extension, limits};
use crate::input::bestiary::notes;

impl Workspace<'_> {
    /// The most bytes that a file of this name may have. A reader need take only one more.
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
            return Err("no note in this folder has a `statblock`, and only Markdown notes are read from a folder".to_owned());
        }
        Ok(joined)
    }
}

pub(super) fn within_limit(name: &Path, bytes: usize) -> Result<(), String> {
    match Workspace::size_limit(name) {
        limit if bytes <= limit => Ok(()),
        limit => Err(format!("it is larger than {} MiB, the limit for such a file", limit >> 20)),
    }
}
