//! A chart for each row, of the measure against the caster's level.

use super::figures::{exactly, gap_words, with_unit};
use crate::compare::Comparison;
use crate::report::document::charts::{self, Lines, MOST_SERIES};
use crate::report::document::{Block, Swatch};

pub fn by_level(comparison: &Comparison) -> Vec<Block> {
    let question = &comparison.question;
    let (measure, ceiling, count) =
        (question.measure, comparison.ceiling(), question.contenders.len());
    if question.levels.len() < 2 || ceiling <= 0.0 {
        return Vec::new();
    }
    let drawn = count.min(MOST_SERIES);
    let shown: Vec<usize> = (0..drawn).map(|at| at * (count - 1) / (drawn - 1).max(1)).collect();
    let chart = |(row, title): (usize, &str)| {
        let step = |(at, &level): (usize, &i64)| {
            let values = shown.iter().map(|&contender| {
                let value = match &comparison.line(contender, row)[at] {
                    Ok(figures) => exactly(measure, figures.value),
                    Err(gap) => gap_words(gap.kind()).1.to_owned(),
                };
                format!("\n{}: {value}", question.contenders[contender].name)
            });
            (level, format!("{title}, level {level}{}", values.collect::<String>()))
        };
        let heights = |&contender: &usize| {
            let cells = comparison.line(contender, row).iter();
            cells.map(|cell| Some(cell.as_ref().ok()?.value / ceiling)).collect()
        };
        charts::lines(&Lines {
            title,
            across: "caster level",
            steps: question.levels.iter().enumerate().map(step).collect(),
            scale: [0.0, 0.5, 1.0].map(|height| with_unit(measure, height * ceiling)),
            series: shown.iter().map(heights).collect(),
        })
    };
    let titles = question.rows.iter().map(|row| row.label.as_str());
    let key = (shown.iter().enumerate())
        .map(|(series, &at)| (Swatch::Line(series), question.contenders[at].title.clone()));
    let mut blocks = vec![Block::Heading("Level by level".to_owned())];
    blocks.extend(
        (drawn < count).then(|| Block::Paragraph(format!("{drawn} of the {count} are drawn."))),
    );
    blocks.push(Block::Pictures(titles.enumerate().map(chart).collect(), key.collect()));
    blocks
}
