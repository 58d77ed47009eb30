//! A grid as a heat map.

use super::colour::Colour;
use super::picture::{Chart, FAINT, Font, LABEL, Pixels, TITLE};
use super::{Fill, Grid, Square, even_blocks, shortened};

/// The most characters in a row's label, and in a column's.
const LABEL_COLUMNS: usize = 44;
const HEADING_COLUMNS: usize = 14;
/// Labels that would take more of the width than this go above their rows, in a line so high.
const LABELS_SHARE: f64 = 0.42;
const LABEL_LINE: f64 = 17.0;
/// A square's least and greatest width, and its height, with the pixel between squares.
const NARROWEST: f64 = 22.0;
const WIDEST: f64 = 72.0;
const HEIGHT: f64 = 21.0;

fn labels_width(grid: &Grid) -> f64 {
    let widths = grid.labels().map(|label| LABEL.width(&shortened(label, LABEL_COLUMNS)));
    widths.fold(0.0, f64::max) + 12.0
}

fn least_square_width(grid: &Grid) -> f64 {
    let figures = grid.squares().map(|square| LABEL.width(&square.brief));
    let headings = grid.columns.iter().map(|column| shortened(&column.label, HEADING_COLUMNS));
    let widest = figures.chain(headings.map(|text| LABEL.width(&text))).fold(0.0, f64::max);
    NARROWEST.max(widest + 4.0)
}

/// The width that a grid needs to have all its columns side by side.
pub fn least_width(grid: &Grid) -> f64 {
    labels_width(grid) + least_square_width(grid) * grid.columns.len() as f64
}

/// The grid in a picture `width` wide. Columns that do not fit go on underneath.
pub fn map(grid: &Grid, width: f64) -> Chart {
    let are_above = labels_width(grid) > LABELS_SHARE * width && least_width(grid) > width;
    let left = if are_above { LABEL.width(&grid.across) + 10.0 } else { labels_width(grid) };
    let least = least_square_width(grid);
    let blocks = even_blocks(grid.columns.len(), ((width - left) / least + 1e-6) as usize);
    let step = ((width - left) / blocks[0].len() as f64).min(least.max(WIDEST));
    let mut chart = Chart::new(format!("Heat map. {}", grid.title).trim(), [width, 0.0]);
    chart.paragraph(&grid.title, TITLE);
    for block in blocks {
        let mut top = chart.height + 20.0;
        chart.text([left - 7.0, top - 6.0], &grid.across, FAINT.right());
        for (place, column) in grid.columns[block.clone()].iter().enumerate() {
            let at = [left + step * (place as f64 + 0.5), top - 6.0];
            chart.text(at, &shortened(&column.label, HEADING_COLUMNS), FAINT.centred());
        }
        for row in &grid.rows {
            let label = shortened(&row.label, LABEL_COLUMNS);
            if are_above {
                top += LABEL_LINE;
                chart.text([left, top - 4.0], &label, LABEL);
            } else {
                chart.text([left - 7.0, top + 14.0], &label, LABEL.right());
            }
            let mut start = left;
            for run in row.squares[block.clone()].chunk_by(are_one) {
                draw(&mut chart, [start, top], step, run);
                start += step * run.len() as f64;
            }
            top += HEIGHT;
        }
        chart.height = top;
    }
    chart
}

/// Like gaps are drawn as one, and so is a stretch at the top of the scale, which leaves the eye
/// free for the squares that differ.
fn are_one(a: &Square, b: &Square) -> bool {
    let is_plain = matches!(a.fill, Fill::Gap | Fill::Amount { value: 1.0 });
    is_plain && a.fill == b.fill && a.full == b.full && a.flagged == b.flagged
}

fn draw(chart: &mut Chart, at: Pixels, step: f64, run: &[Square]) {
    let square = &run[0];
    let size = [step * run.len() as f64 - 1.0, HEIGHT - 1.0];
    chart.square(at, size, &square.fill, square.flagged);
    let has_room = square.fill == Fill::Gap && LABEL.width(&square.full) < size[0];
    let text = if has_room { &square.full } else { &square.brief };
    let font = Font { colour: Colour::of(&square.fill).ink(), ..LABEL };
    chart.text([at[0] + size[0] / 2.0, at[1] + 13.5], text, font.centred());
    for (column, square) in run.iter().enumerate() {
        let Square { place, figures, others, .. } = square;
        let detail = [std::slice::from_ref(place), figures, others].concat().join("\n");
        chart.hover([at[0] + step * column as f64, at[1]], [step - 1.0, size[1]], &detail);
    }
}
