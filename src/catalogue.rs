//! What each diagnostic's code means, read from the pages under `codes/`.
//!
//! A page has a title, an explanation, and then `## Wrong` and `## Right`. Under each, a `turn`
//! block is the file `rules.turn`, a `toml` block is `crypt.toml`, `file=NAME` after the language
//! names any other, and a `sh` block is the command, by default `rebuke check rules.turn`. The
//! right example gives only the blocks that differ.

use include_dir::{Dir, include_dir};

static CODES: Dir = include_dir!("$CARGO_MANIFEST_DIR/codes");

/// The page about one code.
pub struct Entry {
    pub code: &'static str,
    pub title: &'static str,
    /// Paragraphs of Markdown.
    pub explanation: &'static str,
    pub wrong: Vec<Block>,
    pub right: Vec<Block>,
}

/// A file of an example, or with no name its command.
pub struct Block {
    pub language: &'static str,
    pub file: Option<&'static str>,
    pub text: &'static str,
}

/// Every code, in alphabetical order.
pub fn codes() -> Vec<&'static str> {
    let mut codes: Vec<_> =
        CODES.files().filter_map(|file| file.path().to_str()?.strip_suffix(".md")).collect();
    codes.sort_unstable();
    codes
}

/// The page about `code`, in any letter case.
pub fn entry(code: &str) -> Option<Entry> {
    let file = CODES.get_file(format!("{}.md", code.to_lowercase()))?;
    let mut sections = file.contents_utf8()?.split("\n## ");
    let (title, explanation) = sections.next()?.strip_prefix("# ")?.split_once('\n')?;
    let mut examples = sections.map(|text| text.split("```").skip(1).step_by(2).map(block));
    let mut example = || examples.next().into_iter().flatten().collect();
    Some(Entry {
        code: file.path().file_stem()?.to_str()?,
        title: title.trim(),
        explanation: explanation.trim(),
        wrong: example(),
        right: example(),
    })
}

fn block(fenced: &'static str) -> Block {
    let (info, text) = fenced.split_once('\n').unwrap_or((fenced, ""));
    let (language, file) = match info.trim().split_once(" file=") {
        Some((language, file)) => (language, Some(file)),
        None if info.trim() == "sh" => ("sh", None),
        None if info.trim() == "toml" => ("toml", Some("crypt.toml")),
        None => ("turn", Some("rules.turn")),
    };
    Block { language, file, text }
}
