//! Colours that stay apart for colour-blind readers, and in grey.
//!
//! A colour means one thing on a page. Amounts are green, from light to dark. Changes are blue or
//! orange, and always carry their sign. Outcomes are yellow, pink and purple. The first two lines of
//! a chart are grey and black, and more take Okabe and Ito's blues and oranges: only a page with
//! two rule sets shows changes.

#![allow(clippy::unreadable_literal, reason = "a colour reads as six digits")]

use super::Fill;

/// What a shape or some text is drawn in.
#[derive(Clone, Copy)]
pub enum Colour {
    /// Red, green and blue, a byte each.
    Fixed(u32),
    /// That of the text around the picture, which is light on a dark page.
    Text { opacity: f64 },
}

pub const WHITE: Colour = Colour::Fixed(0xffffff);
pub const INK: Colour = Colour::Fixed(0x1b2430);
pub const RULE: Colour = Colour::Text { opacity: 0.2 };

const AMOUNTS: [u32; 5] = [0xeef8ec, 0xbfe6c8, 0x7cc9a6, 0x2f9679, 0x0b5d4e];
const RISES: [u32; 3] = [0xdbeaf7, 0x92c5de, 0x2166ac];
const FALLS: [u32; 3] = [0xfee6c4, 0xfdb863, 0xb35806];
const OUTCOMES: [u32; 8] =
    [0xeed45a, 0xdb74b0, 0x5e3c99, 0xb9b0de, 0x8f8a2b, 0x882255, 0xf6c6d6, 0x6b4a32];
const LINES: [Colour; 8] = [
    Colour::Text { opacity: 0.55 },
    Colour::TEXT,
    Colour::Fixed(0x0072b2),
    Colour::Fixed(0xe69f00),
    Colour::Fixed(0x56b4e9),
    Colour::Fixed(0xd55e00),
    Colour::Fixed(0x3f5bff),
    Colour::Fixed(0xe0242f),
];
const DASHES: [&str; 8] = ["6 3", "none", "2 2", "none", "8 2 2 2", "4 2", "1 3", "10 3"];

/// How many series can be told apart.
pub const MOST_SERIES: usize = LINES.len();

fn channels(rgb: u32) -> [f64; 3] {
    [16, 8, 0].map(|shift| f64::from((rgb >> shift) & 0xff))
}

impl Colour {
    pub const TEXT: Self = Self::Text { opacity: 1.0 };

    /// The colour `share` of the way along `stops`.
    fn along(stops: &[u32], share: f64) -> Self {
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let first = (place as usize).min(stops.len() - 2);
        let ends = channels(stops[first]).into_iter().zip(channels(stops[first + 1]));
        let mixed = ends.map(|(from, to)| from + (to - from) * (place - first as f64));
        Self::Fixed(mixed.fold(0, |rgb, channel| rgb << 8 | channel.round() as u32))
    }

    /// The background of a square.
    pub fn of(fill: &Fill) -> Self {
        match *fill {
            Fill::Amount { value } if value > 0.0 => Self::along(&AMOUNTS, value),
            Fill::Change { value } if value > 0.0 => Self::along(&RISES, value),
            Fill::Change { value } if value < 0.0 => Self::along(&FALLS, -value),
            Fill::Gap => Self::Text { opacity: 0.12 },
            _ => Self::Text { opacity: 0.04 },
        }
    }

    pub fn of_outcome(series: usize) -> Self {
        Self::Fixed(OUTCOMES[series % MOST_SERIES])
    }

    pub fn of_line(series: usize) -> Self {
        LINES[series % MOST_SERIES]
    }

    /// The colour for text on this one.
    pub fn ink(self) -> Self {
        let Self::Fixed(rgb) = self else { return Self::Text { opacity: 0.72 } };
        let [red, green, blue] = channels(rgb);
        if 0.299 * red + 0.587 * green + 0.114 * blue < 128.0 { WHITE } else { INK }
    }

    /// As the SVG attribute with this name.
    pub fn attribute(self, name: &str) -> String {
        match self {
            Self::Fixed(rgb) => format!(r##"{name}="#{rgb:06x}""##),
            Self::Text { opacity: 1.0 } => format!(r#"{name}="currentColor""#),
            Self::Text { opacity } => format!(r#"{name}="currentColor" opacity="{opacity}""#),
        }
    }
}

pub fn dashes(series: usize) -> &'static str {
    DASHES[series % MOST_SERIES]
}
