//! A document as one HTML page, which has no script and fetches nothing.

use askama::Template;

use super::picture::{Picture, legal};
use super::{Block, Document, Grid, heat};

/// The least and greatest widths of a heat map on a desk, and its width on a phone.
const WIDE: f64 = 520.0;
const WIDEST: f64 = 1000.0;
const NARROW: f64 = 340.0;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    document: &'a Document,
    /// Whether it has no grids, and so reads better in a narrow column.
    is_prose: bool,
}

pub fn html(document: &Document) -> String {
    let is_prose = !document.blocks.iter().any(|block| matches!(block, Block::Grids(..)));
    format!("{}\n", Page { document, is_prose })
}

/// The width for each of some grids, which is the same so that their text is too.
fn width(grids: &[Grid]) -> f64 {
    let least = if grids.len() == 1 { 1.5 * WIDE } else { WIDE };
    grids.iter().map(heat::least_width).fold(least, f64::max).min(WIDEST).ceil()
}

fn wide(grid: &Grid, among: f64) -> Picture {
    heat::map(grid, among)
}

fn narrow(grid: &Grid) -> Picture {
    heat::map(grid, NARROW)
}

fn least(pictures: &[Picture]) -> f64 {
    pictures.iter().map(|picture| picture.width).fold(0.0, f64::max)
}
