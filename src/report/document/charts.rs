//! Line charts and bar charts, each narrow enough for a phone.

pub use super::colour::MOST_SERIES;
use super::colour::{Colour, RULE};
use super::picture::{Chart, FAINT, Font, LABEL, TITLE};
use super::{Fill, shortened};
use crate::base::percent;

/// The edges of the area that lines are drawn in.
const LEFT: f64 = 36.0;
const RIGHT: f64 = 252.0;
const TOP: f64 = 28.0;
const BOTTOM: f64 = 128.0;
/// The height of a bar.
const BAR: f64 = 19.0;

/// What a line chart shows at one place along it.
pub struct Reading {
    pub place: i64,
    /// For each series, a height from 0 to 1. A line breaks where there is none.
    pub heights: Vec<Option<f64>>,
    /// The text to show on hover.
    pub detail: String,
}

/// Lines through `readings`, whose places rise along `axis`. `scale` labels the bottom, the middle and the top.
pub fn lines(title: &str, axis: &str, scale: &[String; 3], readings: &[Reading]) -> Chart {
    let mut chart = Chart::new(title, [262.0, 160.0]);
    chart.text([0.0, 14.0], &shortened(title, 34), TITLE);
    let [first, .., last] = readings else { return chart };
    let unit = (RIGHT - LEFT) / last.place.abs_diff(first.place) as f64;
    let x = |reading: &Reading| LEFT + reading.place.abs_diff(first.place) as f64 * unit;
    let y = |height: f64| BOTTOM - height * (BOTTOM - TOP);

    let mut labelled = f64::MIN;
    for reading in readings {
        let place = reading.place;
        let is_round = place == first.place || place % 5 == 0 || readings.len() <= 10;
        if is_round && x(reading) - labelled > 16.0 {
            labelled = x(reading);
            chart.text([labelled, BOTTOM + 15.0], &place.to_string(), FAINT.centred());
        }
    }
    chart.text([f64::midpoint(LEFT, RIGHT), BOTTOM + 28.0], axis, FAINT.centred());
    for (label, height) in scale.iter().zip([0.0, 0.5, 1.0]) {
        chart.rectangle([LEFT, y(height) - 0.5], [RIGHT - LEFT, 1.0], RULE);
        chart.text([LEFT - 5.0, y(height) + 4.0], label, FAINT.right());
    }
    for series in 0..first.heights.len() {
        let point = |reading: &Reading| Some([x(reading), y(reading.heights[series]?)]);
        let unbroken = readings.split(|reading| point(reading).is_none());
        for run in unbroken.filter(|run| !run.is_empty()) {
            chart.series(&run.iter().filter_map(point).collect::<Vec<_>>(), series);
        }
    }
    let strip = (RIGHT - LEFT) / readings.len() as f64;
    for reading in readings {
        chart.hover([x(reading) - strip / 2.0, TOP], [strip, BOTTOM - TOP], &reading.detail);
    }
    chart
}

/// One bar of a bar chart.
pub struct ChartBar {
    pub label: String,
    /// For each series, its length from 0 to 1.
    pub lengths: Vec<f64>,
    /// The text after it.
    pub figure: String,
    /// The text to show on hover.
    pub detail: String,
}

/// Bars that run across.
/// If they are `of_chances`, each part is an outcome and says its chance, and the rest is drawn.
pub fn bars(title: &str, bars: &[ChartBar], of_chances: bool) -> Chart {
    let mut chart = Chart::new(title, [350.0, 0.0]);
    chart.paragraph(title, TITLE);
    chart.height += 6.0;
    let label = |bar: &ChartBar| shortened(&bar.label, 22);
    let left = bars.iter().map(|bar| LABEL.width(&label(bar))).fold(0.0, f64::max) + 10.0;
    let right = bars.iter().map(|bar| LABEL.width(&bar.figure)).fold(0.0, f64::max) + 10.0;
    let room = chart.width - left - right;
    for bar in bars {
        let top = chart.height;
        chart.height += BAR + 3.0;
        chart.text([left - 7.0, top + 14.0], &label(bar), LABEL.right());
        if of_chances {
            chart.rectangle([left, top], [room, BAR], Colour::of(&Fill::Gap));
        }
        let mut end = left;
        for (series, length) in bar.lengths.iter().enumerate().filter(|(_, it)| **it > 0.0) {
            let amount = Colour::of(&Fill::Amount { value: 0.75 });
            let colour = if of_chances { Colour::of_outcome(series) } else { amount };
            let width = length * room;
            chart.rectangle([end, top], [width, BAR], colour);
            let chance = percent(*length);
            if of_chances && LABEL.width(&chance) + 6.0 < width {
                let font = Font { colour: colour.ink(), ..LABEL };
                chart.text([end + width / 2.0, top + 14.0], &chance, font.centred());
            }
            end += width;
        }
        let end = if of_chances { left + room } else { end };
        chart.text([end + 6.0, top + 14.0], &bar.figure, LABEL);
        chart.hover([left, top], [room, BAR], &bar.detail);
    }
    chart
}
