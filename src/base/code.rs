//! Each kind of problem, and the page under `codes/` that explains it.
//!
//! A page has a title, an explanation, and then `## Wrong` and `## Right`. Under each, a `turn`
//! block is the file `rules.turn`, a `toml` block is `crypt.toml`, `file=NAME` after the language
//! names any other, and a `sh` block is the command, by default `rebuke check rules.turn`. The
//! right example gives only the blocks that differ.

use std::fmt;

use serde::{Serialize, Serializer};

/// `build.rs` calls this with every page: `codes/bad-dice.md` gives `BadDice = "bad-dice"`.
macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// A kind of problem. Its name, such as `unknown-name`, is stable.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Code {
            /// Every code, in alphabetical order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn markdown(self) -> &'static str {
                match self {
                    $(Self::$variant => {
                        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/codes/", $name, ".md"))
                    })*
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/codes.rs"));

/// What a code means, with a wrong and a right example.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// The code.
    pub code: Code,
    /// The problem in a few words.
    pub title: &'static str,
    /// Paragraphs of Markdown.
    pub explanation: &'static str,
    /// The files and the command that have the problem.
    pub wrong: Vec<Snippet>,
    /// Those of them that differ once it is mended.
    pub right: Vec<Snippet>,
}

/// A file of an example, or its command.
#[derive(Clone, Debug, Serialize)]
pub struct Snippet {
    /// Such as `turn`, `toml` or `sh`.
    pub language: &'static str,
    /// The file's name. A command has none.
    pub file: Option<&'static str>,
    /// What it holds.
    pub text: &'static str,
}

impl Code {
    /// The code with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.as_str().eq_ignore_ascii_case(name))
    }

    /// Its page.
    pub fn explanation(self) -> Explanation {
        let mut sections = self.markdown().split("\n## ");
        let opening = sections.next().unwrap_or("").trim_start_matches("# ");
        let (title, explanation) = opening.split_once('\n').unwrap_or((opening, ""));
        Explanation {
            code: self,
            title: title.trim(),
            explanation: explanation.trim(),
            wrong: snippets(sections.next().unwrap_or("")),
            right: snippets(sections.next().unwrap_or("")),
        }
    }
}

fn snippets(section: &'static str) -> Vec<Snippet> {
    section.split("```").skip(1).step_by(2).map(snippet).collect()
}

fn snippet(fenced: &'static str) -> Snippet {
    let (info, text) = fenced.split_once('\n').unwrap_or((fenced, ""));
    let (language, file) = match info.trim().split_once(" file=") {
        Some((language, file)) => (language, Some(file)),
        None if info.trim() == "sh" => ("sh", None),
        None if info.trim() == "toml" => ("toml", Some("crypt.toml")),
        None => ("turn", Some("rules.turn")),
    };
    Snippet { language, file, text }
}

impl AsRef<str> for Code {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<&str> for Code {
    fn eq(&self, name: &&str) -> bool {
        self.as_str() == *name
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
