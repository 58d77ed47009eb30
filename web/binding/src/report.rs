//! A report as its data, its document and any text that was asked for.

use rebuke::{Detail, Document, Format, Report, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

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

/// A report as it is given.
#[derive(Serialize)]
pub struct Given<'a, R> {
    data: &'a R,
    document: Document,
    diagnostics: Json,
    text: Option<String>,
    /// Only a check has these.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edits: Option<Json>,
}

impl Output {
    pub fn give<'a, R: Report>(&self, report: &'a R) -> Result<Given<'a, R>> {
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
        let diagnostics = Places::default().diagnostics(report.diagnostics());
        Ok(Given { data: report, document, diagnostics, text, edits: None })
    }
}
