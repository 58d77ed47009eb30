//! A document's grids and charts as one SVG picture, with its title, its answer and its small
//! print.

use super::picture::{Chart, FAINT, Font, LABEL, TITLE};
use super::{Block, Document, heat};

const MARGIN: f64 = 24.0;
/// The width of a grid that has a row to itself, of one that shares it, and the most for any.
const ALONE: f64 = 720.0;
const SHARED: f64 = 520.0;
const WIDEST: f64 = 1100.0;
/// A picture with one chart, or with no grids, is 360 wide in all, so that a phone shows it whole.
const SLIM: f64 = 336.0;
const SLIM_MARGIN: f64 = 12.0;

/// A document with no grid or chart gives nothing.
pub fn text(document: &Document) -> String {
    let mut needed: f64 = 0.0;
    let mut figures = 0;
    let mut has_pairs = false;
    for block in &document.blocks {
        match block {
            Block::Grids { grids, .. } => {
                needed = grids.iter().map(heat::least_width).fold(needed, f64::max);
                has_pairs |= grids.len() > 1 && grids.len() != 3;
                figures += grids.len();
            }
            Block::Charts { charts, .. } => figures += charts.len(),
            _ => {}
        }
    }
    if figures == 0 {
        return String::new();
    }
    let is_slim = figures == 1 || needed == 0.0;
    let paired = has_pairs && needed < ALONE;
    let each = if paired { needed.max(SHARED) } else { needed.clamp(ALONE, WIDEST) };
    let width = if paired { 2.0 * each + MARGIN } else { each };
    let (width, margin, sizes) =
        if is_slim { (SLIM, SLIM_MARGIN, [17.0, 12.0]) } else { (width, MARGIN, [22.0, 14.0]) };

    let title = format!("{}. {}", document.title, document.subtitle);
    let mut sheet = Chart::new(&title, [width, 0.0]);
    sheet.paragraph(&document.title, Font { size: sizes[0], ..TITLE });
    sheet.paragraph(&document.subtitle, Font { size: sizes[1], ..FAINT });
    for block in &document.blocks {
        match block {
            Block::Lead(text) => {
                sheet.height += 6.0;
                sheet.paragraph(text, Font { size: sizes[1], ..LABEL });
            }
            Block::Grids { grids, key } => {
                let each = if grids.len() == 1 { width } else { each };
                let maps: Vec<Chart> = grids.iter().map(|grid| heat::map(grid, each)).collect();
                lay_out(&mut sheet, &maps);
                sheet.key(key);
            }
            Block::Charts { charts, key } => {
                let fitted =
                    |chart: &Chart| chart.scaled_to(if is_slim { SLIM } else { chart.width });
                lay_out(&mut sheet, &charts.iter().map(fitted).collect::<Vec<_>>());
                sheet.key(key);
            }
            Block::Lines(lines) => {
                sheet.height += 10.0;
                for line in lines {
                    sheet.paragraph(&line.text(), LABEL);
                }
            }
            Block::Notes(notes) | Block::Notices(notes) => {
                sheet.height += 10.0;
                sheet.paragraph(&notes.join(" "), FAINT);
            }
            _ => {}
        }
    }
    sheet.on_paper(margin).svg() + "\n"
}

/// Adds pictures of one width at the bottom, as many side by side as there is room for.
fn lay_out(sheet: &mut Chart, pictures: &[Chart]) {
    let step = pictures.first().map_or(0.0, |first| first.width) + MARGIN;
    let across = ((sheet.width + MARGIN) / step + 1e-6) as usize;
    for row in pictures.chunks(across.max(1)) {
        let top = sheet.height + 16.0;
        for (column, picture) in row.iter().enumerate() {
            sheet.place([column as f64 * step, top], picture);
        }
    }
}
