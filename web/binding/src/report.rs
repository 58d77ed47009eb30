//! A report as its data, its document and any text that was asked for.

use rebuke::{Detail, Format, Report, Result};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::misuse;
use crate::places::Places;

/// How to give a report.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    detail: Option<Detail>,
    format: Option<Format>,
    part: Option<Part>,
}

/// One block of a document, or one of that block's grids or charts.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    block: usize,
    #[serde(default)]
    item: usize,
    /// In place of the document's.
    title: Option<String>,
}

impl Output {
    pub fn give(&self, report: &impl Report) -> Result<Json> {
        let document = report.document(self.detail.unwrap_or(Detail::Page));
        let text = match (self.format, &self.part) {
            (None, _) => None,
            (Some(format), None) => Some(report.write(format)),
            (Some(format), Some(Part { block, item, title })) => {
                let excerpt = document.excerpt(*block, *item);
                let mut excerpt = excerpt.ok_or_else(|| misuse("the document has no such part"))?;
                excerpt.title = title.clone().unwrap_or(excerpt.title);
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
