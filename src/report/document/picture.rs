//! Shapes, and the one template that writes them as SVG.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::colour::{self, Colour, INK, SOFT_INK};
use super::{Fill, Key, Swatch};
use crate::base::text::harmless;

/// The size of a chart's small text, in pixels.
pub const SMALL: f64 = 11.0;

#[derive(Template, Default)]
#[template(path = "picture.svg")]
#[derive(Clone)]
pub struct Picture {
    /// What a screen reader calls it.
    pub(super) label: String,
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) shapes: Vec<Shape>,
}

#[derive(Clone)]
pub(super) enum Shape {
    Box {
        at: [f64; 2],
        size: [f64; 2],
        fill: Colour,
    },
    Text {
        at: [f64; 2],
        text: String,
        look: Look,
    },
    Line {
        points: Vec<[f64; 2]>,
        colour: Colour,
        dashes: &'static str,
        width: f64,
    },
    Dot {
        at: [f64; 2],
        fill: Colour,
    },
    /// An area that cannot be seen, and shows `detail` on hover.
    Pane {
        at: [f64; 2],
        size: [f64; 2],
        detail: String,
    },
    /// What follows, up to an `End`, is moved by this much.
    Move([f64; 2]),
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub size: f64,
    pub colour: Colour,
    pub anchor: &'static str,
    pub bold: bool,
}

pub(super) const LABEL: Look = Look { size: SMALL, colour: INK, anchor: "start", bold: false };
pub(super) const FAINT: Look = Look { colour: SOFT_INK, ..LABEL };
pub(super) const TITLE: Look = Look { size: 13.0, bold: true, ..LABEL };

impl Look {
    pub fn centred(self) -> Self {
        Self { anchor: "middle", ..self }
    }

    pub fn right(self) -> Self {
        Self { anchor: "end", ..self }
    }

    /// About how wide a character is, in a common sans-serif font.
    pub fn advance(self) -> f64 {
        self.size * if self.bold { 0.58 } else { 0.54 }
    }

    pub fn width(self, text: &str) -> f64 {
        text.width() as f64 * self.advance()
    }
}

/// A length to a tenth of a pixel.
#[allow(clippy::trivially_copy_pass_by_ref, reason = "templates pass fields by reference")]
fn px(length: &f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// Text without the characters that XML forbids. The template escapes the rest.
pub(super) fn legal(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(harmless).collect();
    lines.join("\n").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl Picture {
    pub(super) fn new(label: &str, width: f64) -> Self {
        Self { label: label.to_owned(), width, ..Self::default() }
    }

    pub(super) fn text(&mut self, at: [f64; 2], text: &str, look: Look) {
        if !text.is_empty() {
            self.shapes.push(Shape::Text { at, text: text.to_owned(), look });
        }
    }

    /// Adds lines of text at the bottom, wrapped to the width.
    pub(super) fn paragraph(&mut self, text: &str, look: Look) {
        let columns = (self.width / look.advance()) as usize;
        for line in textwrap::wrap(&harmless(text), columns.max(10)) {
            self.height += look.size * 1.4;
            self.text([0.0, self.height - look.size * 0.35], &line, look);
        }
    }

    /// Makes what has been drawn in an area show `detail` on hover.
    pub(super) fn hover(&mut self, at: [f64; 2], size: [f64; 2], detail: &str) {
        self.shapes.push(Shape::Pane { at, size, detail: detail.to_owned() });
    }

    pub(super) fn place(&mut self, at: [f64; 2], other: Self) {
        self.height = self.height.max(at[1] + other.height);
        self.shapes.push(Shape::Move(at));
        self.shapes.extend(other.shapes);
        self.shapes.push(Shape::End);
    }

    /// A square in its colour, with any shares stacked from the bottom. A flag underlines it.
    pub(super) fn square(&mut self, at: [f64; 2], size: [f64; 2], fill: &Fill, flagged: bool) {
        self.shapes.push(Shape::Box { at, size, fill: Colour::of(fill) });
        if flagged {
            let (at, size) = ([at[0], at[1] + size[1] - 3.0], [size[0], 3.0]);
            self.shapes.push(Shape::Box { at, size, fill: colour::FLAG });
        }
        let Fill::Shares(shares) = fill else { return };
        let mut top = at[1] + size[1];
        for &(series, share) in shares.iter().rev() {
            top -= share * size[1];
            let (at, size) = ([at[0], top], [size[0], share * size[1]]);
            self.shapes.push(Shape::Box { at, size, fill: Colour::of_series(series) });
        }
    }

    pub(super) fn series(&mut self, points: Vec<[f64; 2]>, series: usize) {
        let (colour, dashes) = (Colour::of_series(series), colour::dashes(series));
        self.shapes.push(Shape::Line { points, colour, dashes, width: 2.0 });
    }

    /// One entry of a key.
    pub(super) fn swatch(swatch: &Swatch) -> Self {
        let mut picture = Self { height: 14.0, ..Self::new("", 22.0) };
        match swatch {
            Swatch::Square(fill) => picture.square([0.0, 0.0], [22.0, 14.0], fill, false),
            Swatch::Line(series) => picture.series(vec![[0.0, 7.0], [22.0, 7.0]], *series),
            Swatch::Flag => picture.square([0.0, 0.0], [22.0, 14.0], &Fill::Amount(1.0), true),
        }
        picture
    }

    /// Adds a key at the bottom, wrapped to the width.
    pub(super) fn key(&mut self, key: &Key) {
        let mut at = [0.0, self.height + 8.0];
        for (swatch, meaning) in key {
            let width = 42.0 + LABEL.width(meaning);
            if at[0] > 0.0 && at[0] + width > self.width {
                at = [0.0, at[1] + 20.0];
            }
            self.place(at, Self::swatch(swatch));
            self.text([at[0] + 27.0, at[1] + 11.0], meaning, LABEL);
            at[0] += width;
        }
    }
}
