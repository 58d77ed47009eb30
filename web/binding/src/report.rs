//! A report as its data, its document and any text that was asked for.

use rebuke::{Detail, Format, Report, Result};
use serde::{Deserialize, Deserializer};
use serde_json::{Value as Json, json};

use crate::misuse;
use crate::places::Places;

/// How to give a report.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    detail: Option<Detail>,
    format: Option<Format>,
    part: Option<Part>,
}

/// One block of a document, or one of that block's grids or charts.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    block: usize,
    #[serde(default)]
    item: usize,
    /// In place of the document's.
    title: Option<OwnTitle>,
}

/// A title for a saved picture. Like the engine's words, it is kept for good so as to be `Copy`.
#[derive(Clone, Copy)]
struct OwnTitle(&'static str);

impl<'de> Deserialize<'de> for OwnTitle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(String::deserialize(deserializer)?.leak()))
    }
}

impl Output {
    pub fn give(self, report: &impl Report) -> Result<Json> {
        let document = report.document(self.detail.unwrap_or(Detail::Page));
        let text = match (self.format, self.part) {
            (None, _) => None,
            (Some(format), None) => Some(report.write(format)),
            (Some(format), Some(Part { block, item, title })) => {
                let excerpt = document.excerpt(block, item);
                let mut excerpt = excerpt.ok_or_else(|| misuse("the document has no such part"))?;
                excerpt.title = title.map_or(excerpt.title, |own| own.0.to_owned());
                Some(excerpt.write(format))
            }
        };
        Ok(json!({
            "data": report,
            "document": document,
            "diagnostics": Places::default().diagnostics(report.diagnostics()),
            "text": text,
        }))
    }
}
