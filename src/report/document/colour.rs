//! Colours that stay apart for colour-blind readers, and in grey.
//!
//! Amounts run from light to dark, after Cynthia Brewer's yellow-green-blue scheme. Changes are
//! blue or orange, and always carry their sign. Series take Okabe and Ito's colours, with grey for
//! black.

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
pub const FLAG: Colour = Colour::Fixed(0xffa630);
pub const RULE: Colour = Colour::Text { opacity: 0.2 };

const AMOUNTS: [u32; 6] = [0xfdfdd0, 0xc7e9b4, 0x7fcdbb, 0x41b6c4, 0x1f78b4, 0x224199];
const RISES: [u32; 3] = [0xdbeaf7, 0x92c5de, 0x2166ac];
const FALLS: [u32; 3] = [0xfee6c4, 0xfdb863, 0xb35806];
const SERIES: [u32; 8] =
    [0x0072b2, 0xe69f00, 0x747b85, 0x56b4e9, 0xcc79a7, 0x009e73, 0xd55e00, 0xf0e442];
const DASHES: [&str; 8] = ["none", "6 3", "2 2", "none", "8 2 2 2", "4 2", "1 3", "10 3"];

/// How many series can be told apart.
pub const MOST_SERIES: usize = SERIES.len();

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

    pub fn of_series(series: usize) -> Self {
        Self::Fixed(SERIES[series % MOST_SERIES])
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
