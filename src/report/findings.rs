//! What a check came to, a line for each thing checked.

use serde::Serialize;

use super::document::{Block, Document, TextLine, Tone};
use crate::base::{list, plural};

/// What was found in one rule set, or in one encounter under one rule set.
#[derive(Debug, Default, Serialize)]
pub struct Finding {
    pub name: String,
    pub errors: usize,
    pub warnings: usize,
    /// How many examples were run.
    pub examples: usize,
    /// How many mistakes were mended.
    pub fixed: usize,
}

pub fn document(findings: &[Finding]) -> Document {
    let lines = findings.iter().map(|finding| TextLine::new(Tone::Plain, finding.verdict()));
    Document::untitled(vec![Block::Lines(lines.collect())])
}

impl Finding {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    fn verdict(&self) -> String {
        let mut parts = Vec::new();
        if self.fixed > 0 {
            parts.push(format!("{} mended", plural(self.fixed, "mistake")));
        }
        parts.push(match (self.errors, self.warnings) {
            (0, 0) => "no problems".to_owned(),
            (errors, 0) => plural(errors, "error"),
            (0, warnings) => plural(warnings, "warning"),
            (errors, warnings) => {
                list([plural(errors, "error"), plural(warnings, "warning")], "and")
            }
        });
        if self.errors == 0 && self.examples > 0 {
            parts.push(format!("{} passed", plural(self.examples, "example")));
        }
        format!("{}: {}", self.name, parts.join(", "))
    }
}
