//! Colours that stay apart for colour-blind readers, and in grey.
//!
//! Amounts run from light to dark, after Cynthia Brewer's yellow-green-blue scheme. Changes are blue
//! or orange, and always carry their sign. Series take Okabe and Ito's colours.

use std::fmt;

use super::Fill;

#[derive(Clone, Copy, PartialEq)]
pub struct Colour(u32);

pub const WHITE: Colour = Colour(0x00ff_ffff);
pub const INK: Colour = Colour(0x001b_2430);
pub const SOFT_INK: Colour = Colour(0x005b_6572);
pub const RULE: Colour = Colour(0x00d9_dde3);
pub const FLAG: Colour = Colour(0x00ff_a630);
const NOTHING: Colour = Colour(0x00f6_f7f8);
const GAP: Colour = Colour(0x00e3_e5e8);

const AMOUNTS: [u32; 6] =
    [0x00fd_fdd0, 0x00c7_e9b4, 0x007f_cdbb, 0x0041_b6c4, 0x001f_78b4, 0x0022_4199];
const RISES: [u32; 3] = [0x00db_eaf7, 0x0092_c5de, 0x0021_66ac];
const FALLS: [u32; 3] = [0x00fe_e6c4, 0x00fd_b863, 0x00b3_5806];
const SERIES: [u32; 8] = [
    0x0000_72b2,
    0x00e6_9f00,
    0x001b_2430,
    0x0056_b4e9,
    0x00cc_79a7,
    0x0000_9e73,
    0x00d5_5e00,
    0x00f0_e442,
];
const DASHES: [&str; 8] = ["none", "6 3", "2 2", "none", "8 2 2 2", "4 2", "1 3", "10 3"];

/// How many series can be told apart.
pub const MOST_SERIES: usize = SERIES.len();

impl Colour {
    fn channels(self) -> [f64; 3] {
        [16, 8, 0].map(|shift| f64::from((self.0 >> shift) & 0xff))
    }

    /// The colour `share` of the way along `stops`.
    fn along(stops: &[u32], share: f64) -> Self {
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let first = (place as usize).min(stops.len() - 2);
        let (from, to) = (Self(stops[first]).channels(), Self(stops[first + 1]).channels());
        let mixed =
            from.iter().zip(to).map(|(from, to)| from + (to - from) * (place - first as f64));
        Self(mixed.fold(0, |colour, channel| colour << 8 | channel.round() as u32))
    }

    /// The background of a square.
    pub fn of(fill: &Fill) -> Self {
        match *fill {
            Fill::Amount(share) if share > 0.0 => Self::along(&AMOUNTS, share),
            Fill::Change(share) if share > 0.0 => Self::along(&RISES, share),
            Fill::Change(share) if share < 0.0 => Self::along(&FALLS, -share),
            Fill::Gap => GAP,
            _ => NOTHING,
        }
    }

    pub fn of_series(series: usize) -> Self {
        Self(SERIES[series % MOST_SERIES])
    }

    /// The colour for text on this one.
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.channels();
        match 0.299 * red + 0.587 * green + 0.114 * blue {
            _ if self == NOTHING || self == GAP => SOFT_INK,
            light if light < 128.0 => WHITE,
            _ => INK,
        }
    }
}

pub fn dashes(series: usize) -> &'static str {
    DASHES[series % MOST_SERIES]
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
