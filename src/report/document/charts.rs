//! Line charts and bar charts.

pub use super::colour::MOST_SERIES;
use super::colour::{Colour, RULE, WHITE};
use super::picture::{FAINT, LABEL, Look, Picture, Shape, TITLE};
use super::{Fill, shortened};

/// Lines over shared steps, such as levels.
pub struct Lines<'a> {
    pub title: &'a str,
    pub across: &'a str,
    /// In rising order, each with the text to show on hover.
    pub steps: Vec<(i64, String)>,
    /// The labels at the bottom, the middle and the top.
    pub scale: [String; 3],
    /// By series, then step, a height from 0 to 1. A line breaks where there is none.
    pub series: Vec<Vec<Option<f64>>>,
}

pub fn lines(chart: &Lines) -> Picture {
    let (left, right, top, bottom) = (36.0, 252.0, 28.0, 128.0);
    let mut picture = Picture { height: 160.0, ..Picture::new(chart.title, 262.0) };
    picture.text([0.0, 14.0], &shortened(chart.title, 34), TITLE);
    let (first, last) = (chart.steps[0].0, chart.steps[chart.steps.len() - 1].0);
    let unit = (right - left) / (last - first).max(1) as f64;
    let x = |step: i64| left + (step - first) as f64 * unit;
    let y = |height: f64| bottom - height * (bottom - top);
    let strip = (right - left) / chart.steps.len() as f64;
    let mut labelled = f64::MIN;
    for (step, _) in &chart.steps {
        let is_round = *step == first || step % 5 == 0 || chart.steps.len() <= 10;
        if is_round && x(*step) - labelled > 16.0 {
            labelled = x(*step);
            picture.text([labelled, bottom + 15.0], &step.to_string(), FAINT.centred());
        }
    }
    picture.text([f64::midpoint(left, right), bottom + 28.0], chart.across, FAINT.centred());
    for (label, height) in chart.scale.iter().zip([0.0, 0.5, 1.0]) {
        let points = vec![[left, y(height)], [right, y(height)]];
        picture.shapes.push(Shape::Line { points, colour: RULE, dashes: "none", width: 1.0 });
        picture.text([left - 5.0, y(height) + 4.0], label, FAINT.right());
    }
    for (series, heights) in chart.series.iter().enumerate() {
        let points = chart.steps.iter().zip(heights);
        let points: Vec<_> =
            points.map(|(step, height)| Some([x(step.0), y((*height)?)])).collect();
        for unbroken in points.split(Option::is_none) {
            match *unbroken {
                [] => {}
                [Some(at)] => {
                    picture.shapes.push(Shape::Dot { at, fill: Colour::of_series(series) });
                }
                _ => picture.series(unbroken.iter().flatten().copied().collect(), series),
            }
        }
    }
    for (step, detail) in &chart.steps {
        let (at, size) = ([x(*step) - strip / 2.0, top], [strip, bottom - top]);
        picture.hover(at, size, detail);
    }
    picture
}

pub struct Bar {
    pub label: String,
    /// Series, each with its length from 0 to 1 and the text on it.
    pub parts: Vec<(usize, f64, String)>,
    /// The text after it.
    pub figure: String,
    pub detail: String,
}

/// Bars that run across. With `track`, what each leaves over is drawn too.
pub fn bars(title: &str, bars: &[Bar], track: bool) -> Picture {
    let mut picture = Picture::new(title, 380.0);
    picture.paragraph(title, TITLE);
    let widest = |text: &dyn Fn(&Bar) -> String| {
        bars.iter().map(|bar| LABEL.width(&text(bar)) + 10.0).fold(0.0, f64::max)
    };
    let left = widest(&|bar| shortened(&bar.label, 22));
    let length = picture.width - left - widest(&|bar| bar.figure.clone());
    picture.height += 6.0;
    for bar in bars {
        let top = picture.height;
        picture.height += 22.0;

        let (at, size) = ([left, top], [length, 19.0]);
        let fill = if track { Colour::of(&Fill::Gap) } else { WHITE };
        picture.shapes.push(Shape::Box { at, size, fill });
        picture.text([left - 7.0, top + 14.0], &shortened(&bar.label, 22), LABEL.right());
        let mut start = left;
        for (series, share, text) in &bar.parts {
            let (fill, width) = (Colour::of_series(*series), share * length);
            picture.shapes.push(Shape::Box { at: [start, top], size: [width, 19.0], fill });
            if LABEL.width(text) + 6.0 < width {
                let look = Look { colour: fill.ink(), ..LABEL }.centred();
                picture.text([start + width / 2.0, top + 14.0], text, look);
            }
            start += width;
        }
        picture.text(
            [if track { left + length } else { start } + 6.0, top + 14.0],
            &bar.figure,
            LABEL,
        );
        picture.hover(at, size, &bar.detail);
    }
    picture
}
