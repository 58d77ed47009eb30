//! Drawing in SVG.

use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use super::colour::{self, Colour};
use super::{Fill, KeyEntry, Swatch, escaped};
use crate::base::harmless;

/// A picture. Its words take the colour of the text around it, so it suits a light or a dark page.
///
/// In JSON it has a `title`, a `width` and a `height` in pixels, and its `svg`.
#[derive(Clone, Debug)]
pub struct Chart {
    /// What a screen reader calls it.
    pub(super) title: String,
    pub(super) width: f64,
    pub(super) height: f64,
    /// The elements so far.
    body: String,
}

/// Pixels across, then pixels down.
pub(super) type Pixels = [f64; 2];

/// How some text is set.
#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub colour: Colour,
    pub anchor: &'static str,
    pub bold: bool,
}

pub(super) const LABEL: Font =
    Font { size: 11.0, colour: Colour::TEXT, anchor: "start", bold: false };
pub(super) const FAINT: Font = Font { colour: Colour::Text { opacity: 0.72 }, ..LABEL };
pub(super) const TITLE: Font = Font { size: 13.0, bold: true, ..LABEL };

impl Font {
    pub fn centred(self) -> Self {
        Self { anchor: "middle", ..self }
    }

    pub fn right(self) -> Self {
        Self { anchor: "end", ..self }
    }

    /// About how wide a character is, in a common sans-serif font.
    fn advance(self) -> f64 {
        self.size * if self.bold { 0.58 } else { 0.54 }
    }

    pub fn width(self, text: &str) -> f64 {
        text.width() as f64 * self.advance()
    }
}

/// Lengths to a tenth of a pixel.
fn rounded(pixels: Pixels) -> Pixels {
    pixels.map(|length| (length * 10.0).round() / 10.0)
}

/// The attributes of a rectangle.
fn area(at: Pixels, size: Pixels) -> String {
    let [x, y] = rounded(at);
    let [width, height] = rounded(size);
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

impl Serialize for Chart {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { title, width, height, .. } = self;
        serde_json::json!({"title": title, "width": width, "height": height, "svg": self.svg()})
            .serialize(serializer)
    }
}

impl Chart {
    /// An `<svg>` element with no background, to put in a page.
    pub fn svg(&self) -> String {
        let [width, height] = rounded([self.width, self.height]);
        let mut svg = r#"<svg xmlns="http://www.w3.org/2000/svg""#.to_owned();
        svg += &format!(r#" viewBox="0 0 {width} {height}" width="{width}" height="{height}""#);
        svg +=
            &format!(r#" font-family="Helvetica, Arial, sans-serif" font-size="{}""#, LABEL.size);
        if self.title.is_empty() {
            svg += r#" aria-hidden="true""#;
        } else {
            svg += &format!(r#" role="img" aria-label="{}""#, escaped(&self.title));
        }
        format!("{svg}>{}\n</svg>", self.body)
    }

    pub(super) fn new(title: &str, size: Pixels) -> Self {
        Self { title: title.to_owned(), width: size[0], height: size[1], body: String::new() }
    }

    /// The same on white paper with a margin, so that it needs no page around it.
    pub(super) fn on_paper(&self, margin: f64) -> Self {
        let size = [self.width + 2.0 * margin, self.height + 2.0 * margin];
        let mut paper = Self::new(&self.title, size);
        paper.rectangle([0.0, 0.0], size, colour::WHITE);
        paper.body += &format!("<g {}>", colour::INK.attribute("color"));
        paper.place([margin, margin], self);
        paper.body += "</g>";
        paper
    }

    pub(super) fn rectangle(&mut self, at: Pixels, size: Pixels, colour: Colour) {
        self.body += &format!("<rect {} {}/>", area(at, size), colour.attribute("fill"));
    }

    /// Makes what has been drawn in an area show `detail` on hover.
    pub(super) fn hover(&mut self, at: Pixels, size: Pixels, detail: &str) {
        let title = format!("<title>{}</title>", escaped(detail));
        self.body += &format!("\n<rect {} fill-opacity=\"0\">{title}</rect>", area(at, size));
    }

    pub(super) fn text(&mut self, at: Pixels, text: &str, font: Font) {
        if text.is_empty() {
            return;
        }
        let [x, y] = rounded(at);
        self.body += &format!(r#"<text x="{x}" y="{y}" {}"#, font.colour.attribute("fill"));
        if font.anchor != LABEL.anchor {
            self.body += &format!(r#" text-anchor="{}""#, font.anchor);
        }
        if font.size > LABEL.size {
            self.body += &format!(r#" font-size="{}""#, font.size);
        }
        if font.bold {
            self.body += r#" font-weight="bold""#;
        }
        self.body += &format!(">{}</text>", escaped(text));
    }

    /// Adds lines of text at the bottom, wrapped to the width.
    pub(super) fn paragraph(&mut self, text: &str, font: Font) {
        let columns = (self.width / font.advance()) as usize;
        for line in textwrap::wrap(&harmless(text), columns.max(10)) {
            self.height += if line.is_empty() { 0.0 } else { font.size * 1.4 };
            self.text([0.0, self.height - font.size * 0.35], &line, font);
        }
    }

    /// A line in the colour and dashes of a series. One point is a dot.
    pub(super) fn series(&mut self, points: &[Pixels], series: usize) {
        let colour = Colour::of_line(series);
        let points: Vec<Pixels> = points.iter().copied().map(rounded).collect();
        if let [[x, y]] = points[..] {
            let fill = colour.attribute("fill");
            self.body += &format!(r#"<circle cx="{x}" cy="{y}" r="2" {fill}/>"#);
            return;
        }
        let points: String = points.iter().map(|[x, y]| format!("{x},{y} ")).collect();
        let stroke = colour.attribute("stroke");
        let dashes = colour::dashes(series);
        self.body += &format!(r#"<polyline points="{points}" fill="none" {stroke} "#);
        self.body +=
            &format!(r#"stroke-width="2" stroke-dasharray="{dashes}" stroke-linejoin="round"/>"#);
    }

    /// Draws another picture in this one, which grows down to hold it.
    pub(super) fn place(&mut self, at: Pixels, other: &Self) {
        self.height = self.height.max(at[1] + other.height);
        let [x, y] = rounded(at);
        self.body += &format!("\n<g transform=\"translate({x} {y})\">{}</g>", other.body);
    }

    /// The same, made larger or smaller to be `width` wide.
    pub(super) fn scaled_to(&self, width: f64) -> Self {
        let scale = width / self.width;
        let body = format!("<g transform=\"scale({scale:.3})\">{}</g>", self.body);
        Self { title: self.title.clone(), width, height: self.height * scale, body }
    }

    /// A square in its colour, with any shares stacked from the bottom. A flag underlines it.
    pub(super) fn square(&mut self, at: Pixels, size: Pixels, fill: &Fill, flagged: bool) {
        let [width, height] = size;
        let mut top = at[1] + height;
        self.rectangle(at, size, Colour::of(fill));
        if flagged {
            self.rectangle([at[0] + 2.0, top - 4.0], [width - 4.0, 2.0], Colour::of(fill).ink());
        }
        let Fill::Shares { shares } = fill else { return };
        for (series, share) in shares.iter().enumerate().rev().filter(|(_, share)| **share > 0.0) {
            top -= share * height;
            self.rectangle([at[0], top], [width, share * height], Colour::of_outcome(series));
        }
    }

    pub(super) fn of_swatch(swatch: &Swatch) -> Self {
        let size = [22.0, 14.0];
        let mut sample = Self::new("", size);
        match swatch {
            Swatch::Square { fill } => sample.square([0.0, 0.0], size, fill, false),
            Swatch::Line { series } => sample.series(&[[0.0, 7.0], [22.0, 7.0]], *series),
            Swatch::Flag => sample.square([0.0, 0.0], size, &Fill::Amount { value: 1.0 }, true),
        }
        sample
    }

    /// Adds a key at the bottom, wrapped to the width.
    pub(super) fn key(&mut self, key: &[KeyEntry]) {
        let mut at = [0.0, self.height + 12.0];
        for entry in key {
            let width = 42.0 + LABEL.width(&entry.meaning);
            if at[0] > 0.0 && at[0] + width > self.width {
                at = [0.0, at[1] + 20.0];
            }
            self.place(at, &Self::of_swatch(&entry.swatch));
            self.text([at[0] + 27.0, at[1] + 11.0], &entry.meaning, LABEL);
            at[0] += width;
        }
    }
}
