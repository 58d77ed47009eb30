//! A chart for each foe, of the measure against the caster's level.

use super::figures::{in_full, place, with_unit};
use crate::base::capitalised;
use crate::compare::Comparison;
use crate::report::document::charts::{self, MOST_SERIES, Reading};
use crate::report::document::{Block, KeyEntry};

pub fn by_level(comparison: &Comparison) -> Vec<Block> {
    let matchup = &comparison.matchup;
    let ceiling = comparison.ceiling();
    if matchup.levels.len() < 2 || ceiling <= 0.0 {
        return Vec::new();
    }
    let count = matchup.contenders.len();
    let drawn = count.min(MOST_SERIES);
    let shown: Vec<usize> = (0..drawn).map(|at| at * (count - 1) / (drawn - 1).max(1)).collect();
    let reading = |foe, level: usize| {
        let mut heights = Vec::new();
        let mut detail = place(matchup, foe, level);
        for &contender in &shown {
            let cell = &comparison.line(contender, foe)[level];
            let name = &matchup.contenders[contender].title;
            heights.push(cell.as_ref().ok().map(|figures| figures.value / ceiling));
            detail += &format!("\n{name}: {}", in_full(matchup.measure, cell));
        }
        Reading { place: matchup.levels[level], heights, detail }
    };
    let scale = [0.0, 0.5, 1.0].map(|height| with_unit(matchup.measure, height * ceiling));
    let chart = |foe: usize| {
        let readings: Vec<_> = (0..matchup.levels.len()).map(|at| reading(foe, at)).collect();
        charts::lines(&matchup.foes[foe].label, &matchup.across_in_full(), &scale, &readings)
    };
    let key = KeyEntry::of_lines(shown.iter().map(|&each| &matchup.contenders[each].title));
    let mut blocks = vec![Block::Heading(capitalised(&format!("{0} by {0}", matchup.across())))];
    if drawn < count {
        blocks.push(Block::Paragraph(format!("{drawn} of the {count} are drawn.")));
    }
    let charts = (0..matchup.foes.len()).map(chart).collect();
    blocks.push(Block::Charts { charts, key });
    blocks
}
