//! A comparison's cells as grids: of the measure, of its change, and of the outcomes' shares.

use super::figures::{self, brief, in_full, with_unit};
use crate::base::{capitalised, percent, spaced};
use crate::compare::changes::{changes, rise};
use crate::compare::{CellResult, Comparison, Figures, Gap, Matchup, Measure};
use crate::report::Detail;
use crate::report::document::{
    Block, Case, Fill, Grid, GridColumn, GridRow, GridSubject, KeyEntry, Square, Swatch,
};
use crate::report::palette::Palette;

/// One of the three ways in which cells differ.
#[derive(Clone, Copy, PartialEq)]
enum Dimension {
    Contender,
    Foe,
    Level,
}

impl Dimension {
    fn size(self, matchup: &Matchup) -> usize {
        match self {
            Self::Contender => matchup.contenders.len(),
            Self::Foe => matchup.foes.len(),
            Self::Level => matchup.levels.len(),
        }
    }

    /// The heading of a row or a column.
    fn label(self, matchup: &Matchup, at: usize) -> String {
        match self {
            Self::Level => matchup.levels[at].to_string(),
            _ => self.title(matchup, at),
        }
    }

    /// The heading of a whole grid.
    fn title(self, matchup: &Matchup, at: usize) -> String {
        match self {
            Self::Contender => matchup.contenders[at].title.clone(),
            Self::Foe => matchup.foes[at].label.clone(),
            Self::Level => format!("{} {}", capitalised(&matchup.across()), matchup.levels[at]),
        }
    }

    fn case(self, matchup: &Matchup, at: usize) -> Case {
        match self {
            Self::Contender => {
                let request = &matchup.requests[at];
                Case {
                    rules: Some(matchup.contenders[at].ruleset.source.request_name().to_owned()),
                    settings: matchup.contenders[at].settings.clone(),
                    action: matchup.action().map(str::to_owned),
                    choices: request.choices.iter().map(|line| line.text().to_owned()).collect(),
                    bestiaries: matchup.premises.bestiaries.clone(),
                    ..Case::default()
                }
            }
            Self::Foe => {
                let foe = &matchup.foes[at];
                Case {
                    caster: foe.caster.clone(),
                    undead: foe.phrase.clone(),
                    file: foe.file.clone(),
                    ..Case::default()
                }
            }
            Self::Level => Case { level: Some(matchup.levels[at]), ..Case::default() },
        }
    }

    fn column(self, matchup: &Matchup, at: usize) -> GridColumn {
        GridColumn { label: self.label(matchup, at), case: self.case(matchup, at) }
    }

    fn row(self, matchup: &Matchup, at: usize, squares: Vec<Square>) -> GridRow {
        GridRow { label: self.label(matchup, at), case: self.case(matchup, at), squares }
    }
}

/// What there is a grid for each of, what goes down it, and what goes across. That is a grid for
/// each contender, unless the contenders read better side by side within a grid.
fn arrangement(matchup: &Matchup) -> [Dimension; 3] {
    use Dimension::{Contender, Foe, Level};
    let is_sweep = matchup.varied.is_some();
    match [Contender, Foe, Level].map(|axis| axis.size(matchup)) {
        [1, ..] => [Contender, Foe, Level],
        _ if matchup.matched.is_some() => [Contender, Foe, Level],
        [_, _, 1] => [Level, Contender, Foe],
        [_, foes, _] if foes == 1 || is_sweep => [Foe, Contender, Level],
        _ => [Contender, Foe, Level],
    }
}

fn square(brief: impl Into<String>, full: impl Into<String>, fill: Fill) -> Square {
    let (place, figures, others) = Default::default();
    Square { brief: brief.into(), full: full.into(), place, figures, others, fill, flagged: false }
}

fn empty(gap: &Gap) -> Square {
    square(gap.kind.mark(), gap.kind.words(), Fill::Gap)
}

/// Grids with a square for each cell, which `draw` gives if it has figures.
fn of_cells(
    comparison: &Comparison,
    subject: &GridSubject,
    detail: Detail,
    draw: impl Fn(&Figures) -> Square,
) -> Vec<Grid> {
    let matchup = &comparison.matchup;
    let axes @ [each, down, across] = arrangement(matchup);
    let square = |place: [usize; 3]| {
        let mut by_axis = [0; 3];
        for (axis, at) in axes.into_iter().zip(place) {
            by_axis[axis as usize] = at;
        }
        let [contender, foe, level] = by_axis;
        let cell = &comparison.line(contender, foe)[level];
        let mut square = cell.as_ref().map_or_else(empty, &draw);
        if detail != Detail::Text {
            square.place = figures::place(matchup, foe, level);
            square.figures = vec![figures::named(matchup.measure, cell)];
            square.others =
                cell.as_ref().map_or(Vec::new(), |it| figures::others(matchup.measure, it));
        }
        square
    };
    let columns = || 0..across.size(matchup);
    let corner = if across == Dimension::Level { matchup.across() } else { String::new() };
    let grid = |grid| {
        let row = |row| {
            down.row(matchup, row, columns().map(|column| square([grid, row, column])).collect())
        };
        // A lone rule set's title is already at the top.
        let is_alone = matchup.contenders.len() == 1;
        Grid {
            title: if is_alone { String::new() } else { each.title(matchup, grid) },
            subject: subject.clone(),
            across: capitalised(&corner),
            columns: columns().map(|column| across.column(matchup, column)).collect(),
            rows: (0..down.size(matchup)).map(row).collect(),
            case: each.case(matchup, grid),
        }
    };
    (0..each.size(matchup)).map(grid).collect()
}

pub fn amounts(comparison: &Comparison, detail: Detail) -> [Block; 2] {
    let measure = comparison.matchup.measure;
    let ceiling = comparison.ceiling();
    let fill = |value: f64| Fill::Amount { value: if value > 0.0 { value / ceiling } else { 0.0 } };
    let grids = of_cells(comparison, &GridSubject::Amounts, detail, |figures| {
        let value = figures.value;
        let mark = if figures.trials.is_some() { "≈" } else { "" };
        let [brief, full] = [brief, with_unit].map(|show| mark.to_owned() + &show(measure, value));
        Square { flagged: figures.can_finish(), ..square(brief, full, fill(value)) }
    });
    let mut steps = [0.0, 0.25, 0.5, 0.75, 1.0].map(|step| step * ceiling).to_vec();
    steps.dedup();
    let entry = |value| KeyEntry::of_fill(fill(value), with_unit(measure, value));
    let mut key: Vec<KeyEntry> = steps.into_iter().map(entry).collect();
    if let Some(names) = figures::final_outcomes(comparison) {
        key.push(KeyEntry::new(Swatch::Flag, format!("can be {names}")));
    }
    let heading = if measure.is_chance() { "The chances" } else { "The averages" };
    [Block::Heading(heading.to_owned()), Block::Grids { grids, key }]
}

/// The second contender's measure less the first's, in the rows where they differ.
pub fn difference(comparison: &Comparison, detail: Detail) -> Vec<Block> {
    let matchup = &comparison.matchup;
    let measure = matchup.measure;
    let changes = changes(comparison, |figures| figures.value);
    if changes.is_empty() {
        return Vec::new();
    }
    // A small change should look small, even if it is the largest here.
    let rises = changes.iter().filter_map(|change| Some(change.rise()?.abs()));
    let largest = rises.fold(comparison.ceiling() / 4.0, f64::max);
    let square = |foe, level: usize| {
        let before = &comparison.line(0, foe)[level];
        let after = &comparison.line(1, foe)[level];
        let mut square = changed(measure, before, after, largest);
        if detail != Detail::Text {
            square.place = figures::place(matchup, foe, level);
            let [before, after] = [before, after].map(|cell| in_full(measure, cell));
            square.figures = vec![format!("before: {before}"), format!("after: {after}")];
        }
        square
    };
    // Levels at either end where nothing changes are left out of text, where room is short.
    let is_changed = |level: &i64| changes.iter().any(|change| change.level == *level);
    let is_kept = |level: &i64| detail != Detail::Text || is_changed(level);
    let first = matchup.levels.iter().position(is_kept).unwrap_or(0);
    let last = matchup.levels.iter().rposition(is_kept).unwrap_or(0);
    let row =
        |foe| Dimension::Foe.row(matchup, foe, (first..=last).map(|at| square(foe, at)).collect());
    let grid = Grid {
        title: format!("The change{}", if measure.is_chance() { ", in points" } else { "" }),
        subject: GridSubject::Difference { before: Dimension::Contender.case(matchup, 0).into() },
        across: capitalised(&matchup.across()),
        columns: (first..=last).map(|at| Dimension::Level.column(matchup, at)).collect(),
        rows: changes.chunk_by(|a, b| a.foe == b.foe).map(|own| row(own[0].foe)).collect(),
        case: Dimension::Contender.case(matchup, 1),
    };
    let [harder, easier] =
        if measure.is_cost() { ["+ harder", "− easier"] } else { ["− harder", "+ easier"] };
    let key = [(-0.6, harder), (0.0, "the same"), (0.6, easier)]
        .map(|(value, meaning)| KeyEntry::of_fill(Fill::Change { value }, meaning));
    let heading = Block::Heading("Where it changes".to_owned());
    vec![heading, Block::Grids { grids: vec![grid], key: key.into() }]
}

fn changed(measure: Measure, before: &CellResult, after: &CellResult, largest: f64) -> Square {
    let rise = match (before, after) {
        (Ok(before), Ok(after)) => rise(before, after, |figures| figures.value),
        (Err(_), Ok(_)) => return square("new", "only after", Fill::Gap),
        (Ok(_), Err(_)) => return square("old", "only before", Fill::Gap),
        (Err(_), Err(gap)) => return empty(gap),
    };
    let fill = Fill::Change { value: if measure.is_cost() { -rise } else { rise } / largest };
    if rise == 0.0 {
        return square("·", "·", Fill::Change { value: 0.0 });
    }
    let sign = if rise > 0.0 { "+" } else { "-" }.to_owned();
    square(sign.clone() + &brief(measure, rise.abs()), sign + &figures::size(measure, rise), fill)
}

/// Each cell as a stack of its outcomes.
pub fn shares(comparison: &Comparison) -> Vec<Block> {
    let outcomes = comparison.outcomes();
    if outcomes.len() < 2 {
        return Vec::new();
    }
    let palette = Palette::new(&comparison.matchup.rulesets(), &outcomes);
    let grids = of_cells(comparison, &GridSubject::Shares, Detail::Page, |figures| {
        let present = outcomes.iter().filter(|&&name| figures.share(name) > 0.0);
        let parts =
            present.map(|&name| format!("{} {}", percent(figures.share(name)), spaced(name)));
        let shares = palette.shares(|name| figures.share(name));
        square("", parts.collect::<Vec<_>>().join(", "), Fill::Shares { shares })
    });
    let mut key = vec![KeyEntry::of_fill(Fill::Shares { shares: Vec::new() }, "unaffected")];
    key.extend(palette.key());
    let how = "What becomes of the undead. Each square is filled by the outcomes' \
        shares, in the key's order from the top.";
    vec![
        Block::Heading("Outcomes".into()),
        Block::Paragraph(how.into()),
        Block::Grids { grids, key },
    ]
}
