//! Texts that a user wrote, and places in them.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::SHIPPED;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A named text: a file, a flag's value or a typed command.
pub struct Source {
    name: String,
    path: Option<PathBuf>,
    text: String,
    crlf: bool,
    /// Whether it was saved with a byte order mark.
    marked: bool,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters come before each block, so that a column in a huge line is quick to
    /// find.
    block_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// A text that is not a file on disk. `name` is what reports call it.
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        Self::build(name.into(), None, text)
    }

    /// The text of a file. Two sources with the same `path` are the same file.
    pub fn file(name: impl Into<String>, path: PathBuf, text: &str) -> Arc<Self> {
        Self::build(name.into(), Some(path), text)
    }

    fn build(name: String, path: Option<PathBuf>, text: &str) -> Arc<Self> {
        let marked = text.starts_with(BYTE_ORDER_MARK);
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        let crlf = text.contains("\r\n");
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.to_owned()
        };
        Arc::new(Self {
            name,
            path,
            text,
            crlf,
            marked,
            line_starts: OnceLock::new(),
            block_starts: OnceLock::new(),
        })
    }

    /// What reports call this text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its file's name, such as `ua.turn`, if it is shipped with rebuke.
    pub fn shipped_name(&self) -> Option<&str> {
        self.name.strip_prefix(SHIPPED)
    }

    /// What a request would call it: its name, or for a shipped rule set the likes of `ua`.
    pub(crate) fn request_name(&self) -> &str {
        self.shipped_name().map_or(&self.name, |name| name.trim_end_matches(".turn"))
    }

    /// Where the file is, if this is one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The text, with no byte order mark and with `\n` at the end of each line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line end that this text was saved with.
    pub fn line_end(&self) -> &'static str {
        if self.crlf { "\r\n" } else { "\n" }
    }

    /// Gives `edited`, a new version of the whole text, this one's line ends and byte order mark.
    pub fn with_line_ends(&self, edited: &str) -> String {
        let mut saved = edited.replace('\n', self.line_end());
        if self.marked {
            saved.insert(0, BYTE_ORDER_MARK);
        }
        saved
    }

    /// The offset where each line starts.
    pub fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(breaks).collect()
        })
    }

    /// The line that holds a byte, counted from 0, and the offset where that line starts.
    pub fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset) - 1;
        (line, starts[line])
    }

    /// The line and column of a byte, both counted in characters from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let (line, start) = self.line_of(offset);
        (line + 1, self.characters_before(offset) - self.characters_before(start) + 1)
    }

    fn characters_before(&self, offset: usize) -> usize {
        const BLOCK: usize = 256;
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        let bytes = self.text.as_bytes();
        let starts = self.block_starts.get_or_init(|| {
            let mut starts = vec![0];
            for block in bytes.chunks(BLOCK) {
                starts.push(starts[starts.len() - 1] + count(block));
            }
            starts
        });
        starts[offset / BLOCK] + count(&bytes[offset - offset % BLOCK..offset])
    }
}

/// Whether a file's name ends in a dot and `extension`, in any letter case.
pub fn has_extension(name: impl AsRef<Path>, extension: &str) -> bool {
    name.as_ref().extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A stretch of a [`Source`]. It is serialized as its `file`, `start` and `end`.
#[derive(Clone, Debug)]
pub struct Span {
    /// The text that it lies in.
    pub source: Arc<Source>,
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
}

impl Span {
    /// The bytes in `range`, kept inside the text and widened to whole characters.
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        let start = source.text.floor_char_boundary(range.start);
        let end = source.text.ceil_char_boundary(range.end).max(start);
        Self { source: Arc::clone(source), start, end }
    }

    /// All of a text.
    pub fn whole(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    /// All of a text that is in no file, such as a flag's value. Reports call it `name`.
    pub(crate) fn typed(name: &str, text: &str) -> Self {
        Self::whole(&Source::new(name, text))
    }

    /// The text inside it.
    pub fn text(&self) -> &str {
        &self.source.text[self.start..self.end]
    }

    /// A part of it, with offsets counted from its start.
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        Self::new(&self.source, self.start + range.start..self.start + range.end)
    }

    /// The place of `part`, which must be borrowed from this span's source.
    pub(crate) fn locate(&self, part: &str) -> Self {
        let start = part.as_ptr().addr() - self.source.text.as_ptr().addr();
        Self::new(&self.source, start..start + part.len())
    }

    pub(crate) fn trimmed(&self) -> Self {
        self.locate(self.text().trim())
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(&self, last: &Self) -> Self {
        Self::new(&self.source, self.start..last.end)
    }

    /// From the first of `words` to the last, if there are any.
    pub(crate) fn over(words: &[Self]) -> Option<Self> {
        Some(words.first()?.to(words.last()?))
    }

    /// The empty span at its end, where a fix can insert text.
    pub(crate) fn after(&self) -> Self {
        Self::new(&self.source, self.end..self.end)
    }

    /// Whether it lies in this very text.
    pub fn is_in(&self, source: &Arc<Source>) -> bool {
        Arc::ptr_eq(&self.source, source)
    }

    pub(crate) fn contains(&self, inner: &Self) -> bool {
        inner.is_in(&self.source) && self.start <= inner.start && inner.end <= self.end
    }

    /// The comment at the end of its first line, or else the comment lines just above it.
    pub(crate) fn comment(&self) -> Option<String> {
        let text = self.source.text();
        let beside = text[self.end..].lines().next().unwrap_or("").trim_start();
        if let Some(comment) = beside.trim_start_matches(['{', ' ']).strip_prefix('#') {
            return Some(comment.trim().to_owned());
        }
        let above = text[..self.source.line_of(self.start).1].lines().rev();
        let mut lines: Vec<&str> =
            above.map_while(|line| Some(line.trim().strip_prefix('#')?.trim())).collect();
        lines.reverse();
        (!lines.is_empty()).then(|| lines.join(" "))
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.is_in(&other.source) && (self.start, self.end) == (other.start, other.end)
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Span", 3)?;
        fields.serialize_field("file", self.source.name())?;
        fields.serialize_field("start", &self.start)?;
        fields.serialize_field("end", &self.end)?;
        fields.end()
    }
}
