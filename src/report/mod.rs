//! Every result becomes a [`Document`] for people, and JSON for programs.

pub mod attempt;
pub mod bestiary;
pub mod compare;
mod counts;
pub mod document;
pub mod fight;
mod figures;
pub mod findings;
pub mod forecast;
pub mod handout;
pub mod json;
mod names;
pub mod news;
pub mod odds;
mod palette;
mod problems;
pub mod reference;
pub mod sheet;
pub mod show;
pub mod status;

use serde::{Deserialize, Serialize};

use crate::base::Diagnostic;
use document::{Document, html, markdown, svg};
pub use json::json_document;

/// A result that can be written in any [`Format`]. It serializes as the fields of its JSON.
pub trait Report: Serialize {
    /// The result as people read it.
    fn document(&self, detail: Detail) -> Document;

    /// The warnings, or for a check the problems, that go with it.
    fn diagnostics(&self) -> &[Diagnostic] {
        &[]
    }

    /// Its figures for a spreadsheet, if it is a result with figures.
    fn csv(&self) -> Option<String> {
        None
    }

    /// The result as text in `format`. Only JSON holds the diagnostics.
    fn write(&self, format: Format) -> String {
        match format {
            Format::Csv => self.csv().unwrap_or_default(),
            Format::Json => json_document(self, self.diagnostics()),
            _ => self.document(format.detail()).write(format),
        }
    }
}

impl Document {
    /// The document as text in `format`. As CSV, it is the cells of its tables and grids.
    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Terminal(terminal) => terminal.text(self),
            Format::Markdown => markdown::text(self),
            Format::Html => html::text(self),
            Format::Svg => svg::text(self),
            Format::Csv => self.csv(),
            Format::Json => json_document(self, &[]),
        }
    }
}

/// A way to write a [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Plain text.
    Terminal(Terminal),
    /// With pipe tables.
    Markdown,
    /// One page, with no script.
    Html,
    /// Its grids and charts as one picture. A result with neither gives nothing.
    Svg,
    /// For a spreadsheet. A result with no figures gives nothing.
    Csv,
    /// One document, with its `format` and `diagnostics`.
    Json,
}

impl Format {
    /// How much of a document it shows.
    pub fn detail(self) -> Detail {
        match self {
            Self::Svg => Detail::Picture,
            Self::Html => Detail::Page,
            _ => Detail::Text,
        }
    }
}

/// What a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Terminal {
    /// Its columns.
    pub width: usize,
    /// Whether it takes colour codes.
    pub colour: bool,
}

impl Terminal {
    /// 100 columns without colour, as for a file.
    pub const PLAIN: Self = Self { width: 100, colour: false };
}

/// How much a [`Document`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    /// Sentences, tables and grids.
    Text,
    /// Also what each square shows on hover, and the bar charts of odds.
    Picture,
    /// Also a comparison's charts of levels and of outcomes, and a fight's working.
    Page,
}
