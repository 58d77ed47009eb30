//! A document's grids as one SVG picture, with its title, its answer and its small print.

use super::colour::{SOFT_INK, WHITE};
use super::picture::{FAINT, LABEL, Look, Picture, Shape, TITLE};
use super::{Block, Document, heat};

const MARGIN: f64 = 24.0;
/// The width of a grid that has a row to itself, of one that shares it, and the most for any.
const ALONE: f64 = 720.0;
const SHARED: f64 = 520.0;
const WIDEST: f64 = 1100.0;

pub fn svg(document: &Document) -> String {
    let groups = || {
        document.blocks.iter().filter_map(|block| match block {
            Block::Grids(grids, _) => Some(grids),
            _ => None,
        })
    };
    let needed = groups().flatten().map(heat::least_width).fold(0.0, f64::max);
    let paired = groups().any(|grids| grids.len() > 1 && grids.len() != 3) && needed < ALONE;
    let (across, each) =
        if paired { (2, needed.max(SHARED)) } else { (1, needed.clamp(ALONE, WIDEST)) };
    let mut sheet = Picture::new("", (each + MARGIN) * across as f64 - MARGIN);
    sheet.paragraph(&document.title, Look { size: 22.0, ..TITLE });
    sheet.paragraph(&document.subtitle, Look { size: 14.0, colour: SOFT_INK, ..LABEL });
    for block in &document.blocks {
        match block {
            Block::Lead(text) => {
                sheet.height += 6.0;
                sheet.paragraph(text, Look { size: 14.0, ..LABEL });
            }
            Block::Grids(grids, key) => {
                for row in grids.chunks(across) {
                    let top = sheet.height + 16.0;
                    for (column, grid) in row.iter().enumerate() {
                        let width = if grids.len() == 1 { sheet.width } else { each };
                        sheet.place([column as f64 * (each + MARGIN), top], heat::map(grid, width));
                    }
                }
                sheet.height += 4.0;
                sheet.key(key);
            }
            Block::Notes(notes) => {
                sheet.height += 10.0;
                sheet.paragraph(&notes.join(" "), FAINT);
            }
            _ => {}
        }
    }
    let size = [sheet.width + 2.0 * MARGIN, sheet.height + 2.0 * MARGIN];
    let label = format!("{}. {}", document.title, document.subtitle);
    let mut poster = Picture { height: size[1], ..Picture::new(&label, size[0]) };
    poster.shapes.push(Shape::Box { at: [0.0, 0.0], size, fill: WHITE });
    poster.place([MARGIN, MARGIN], sheet);
    format!("{poster}\n")
}
