//! A grid as a heat map.

use super::colour::Colour;
use super::picture::{FAINT, LABEL, Look, Picture, TITLE};
use super::{Fill, Grid, Square, shortened};

/// The most characters in a line's label, and in a column's.
const LABEL_COLUMNS: usize = 22;
const HEADING_COLUMNS: usize = 14;
/// A square's least and greatest width, and its height, with the pixel between squares.
const NARROWEST: f64 = 22.0;
const WIDEST: f64 = 72.0;
const HEIGHT: f64 = 21.0;

/// The width of the labels, and the least width of a square.
fn measure(grid: &Grid) -> (f64, f64) {
    let labels = grid.lines.iter().map(|line| &line.0).chain([&grid.across]);
    let label =
        labels.map(|label| LABEL.width(&shortened(label, LABEL_COLUMNS))).fold(0.0, f64::max);
    let figures = grid.lines.iter().flat_map(|line| &line.1).map(|square| square.brief.clone());
    let texts = figures.chain(grid.columns.iter().map(|text| shortened(text, HEADING_COLUMNS)));
    (label + 12.0, texts.map(|text| LABEL.width(&text) + 4.0).fold(NARROWEST, f64::max))
}

/// The width that a grid needs to have all its columns side by side.
pub fn least_width(grid: &Grid) -> f64 {
    let (label, square) = measure(grid);
    label + square * grid.columns.len() as f64
}

/// The grid in a picture `width` wide. Columns that do not fit go on underneath.
pub fn map(grid: &Grid, width: f64) -> Picture {
    let (left, least) = measure(grid);
    let blocks: Vec<_> = grid.blocks(((width - left) / least + 1e-6) as usize).collect();
    let step = ((width - left) / blocks[0].len() as f64).min(least.max(WIDEST));
    let mut picture = Picture::new(format!("Heat map. {}", grid.title).trim(), width);
    if !grid.title.is_empty() {
        picture.paragraph(&grid.title, TITLE);
    }
    for block in blocks {
        let mut top = picture.height + 20.0;
        picture.text([left - 7.0, top - 6.0], &grid.across, FAINT.right());
        for (column, heading) in grid.columns[block.clone()].iter().enumerate() {
            let at = [left + step * (column as f64 + 0.5), top - 6.0];
            picture.text(at, &shortened(heading, HEADING_COLUMNS), FAINT.centred());
        }
        for (label, squares) in &grid.lines {
            picture.text([left - 7.0, top + 14.0], &shortened(label, LABEL_COLUMNS), LABEL.right());
            let mut start = left;
            for run in squares[block.clone()].chunk_by(are_one) {
                draw(&mut picture, [start, top], step, run);
                start += step * run.len() as f64;
            }
            top += HEIGHT;
        }
        picture.height = top;
    }
    picture
}

/// Like gaps are drawn as one, and so is a stretch at the top of the scale, which leaves the eye
/// free for the squares that differ.
fn are_one(a: &Square, b: &Square) -> bool {
    let is_plain = a.fill == Fill::Gap || a.fill == Fill::Amount(1.0);
    is_plain && (&a.fill, &a.full, a.flagged) == (&b.fill, &b.full, b.flagged)
}

fn draw(picture: &mut Picture, at: [f64; 2], step: f64, run: &[Square]) {
    let (square, size) = (&run[0], [step * run.len() as f64 - 1.0, HEIGHT - 1.0]);
    picture.square(at, size, &square.fill, square.flagged);
    let has_room = square.fill == Fill::Gap && LABEL.width(&square.full) < size[0];
    let text = if has_room { &square.full } else { &square.brief };
    let look = Look { colour: Colour::of(&square.fill).ink(), ..LABEL }.centred();
    picture.text([at[0] + size[0] / 2.0, at[1] + 13.5], text, look);
    for (column, square) in run.iter().enumerate() {
        picture.hover([at[0] + step * column as f64, at[1]], [step - 1.0, size[1]], &square.detail);
    }
}
