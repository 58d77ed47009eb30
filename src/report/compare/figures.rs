//! A comparison's figures and gaps in words.

use indexmap::IndexSet;

use crate::base::{decimal, list, percent, plural, spaced};
use crate::compare::{CellResult, Comparison, Figures, GapKind, Matchup, Measure};
use crate::report::figures::{percent_in_full, significant};

/// The line under the title.
pub fn what_is_measured(matchup: &Matchup) -> String {
    let groups = matchup.has_groups();
    let who = if groups { "at least one creature" } else { "a lone creature" };
    let doing = matchup.action().map(|name| format!(" to {name}")).unwrap_or_default();
    let attempt = match matchup.rounds {
        Some(rounds) => {
            let tactic = matchup.action().map(|name| format!(" ({name})")).unwrap_or_default();
            format!("a fight of {}{tactic}", plural(rounds, "round"))
        }
        None => format!("one attempt{doing}"),
    };
    let is_fight = matchup.rounds.is_some();
    let what = match matchup.measure {
        // A fight's figures are those at its end.
        Measure::Affected if is_fight => {
            format!("The chance in 100 that {attempt} leaves {who} affected")
        }
        Measure::All if is_fight => {
            format!("The chance in 100 that {attempt} leaves them all affected")
        }
        Measure::Creatures if is_fight => {
            format!("The average number of creatures that {attempt} leaves affected")
        }
        Measure::HitDice if is_fight => {
            format!("The average Hit Dice that {attempt} leaves affected")
        }
        Measure::Affected => format!("The chance in 100 that {attempt} affects {who}"),
        Measure::All => format!("The chance in 100 that {attempt} affects them all"),
        Measure::Sum(sum) => format!("The average of {sum} after {attempt}"),
        Measure::Rounds => {
            format!("The rounds that a creature spends affected in {attempt}, on average")
        }
        Measure::Attempts => {
            format!("The average number of actions that the caster takes in {attempt}")
        }
        Measure::Outcome(name) => {
            format!("The chance in 100 that {attempt} leaves {who} {}", spaced(name))
        }
        Measure::CasterOutcome(name) => {
            format!("The chance in 100 that {attempt} leaves the caster {}", spaced(name))
        }
        Measure::Creatures => format!("The average number of creatures that {attempt} affects"),
        Measure::HitDice => format!("The average Hit Dice that {attempt} affects"),
        Measure::Damage => format!("The average damage that {attempt} deals"),
        Measure::CasterDamage => format!("The average damage that {attempt} does to the caster"),
    };
    match matchup.levels[..] {
        [level] => format!("{what}, at {} {level}", matchup.across_in_full()),
        _ => format!("{what}, by {}", matchup.across_in_full()),
    }
}

pub fn with_unit(measure: Measure, value: f64) -> String {
    if measure.is_chance() { percent(value) } else { decimal(value) }
}

/// A value in a few characters. It reads as 0, or as certain, only if it is.
pub fn brief(measure: Measure, value: f64) -> String {
    let rounded = |value: f64| (value + 1e-9).round();
    if value == 0.0 {
        "0".to_owned()
    } else if measure.is_chance() && value >= 1.0 {
        "100".to_owned()
    } else if measure.is_chance() && value < 0.005 {
        "<1".to_owned()
    } else if measure.is_chance() {
        rounded(value * 100.0).min(99.0).to_string()
    } else if value < 0.05 {
        "<.1".to_owned()
    } else if value < 9.95 {
        format!("{:.1}", value + 1e-9)
    } else {
        rounded(value).to_string()
    }
}

/// The size of a change: in points for a chance.
pub fn size(measure: Measure, rise: f64) -> String {
    let size = decimal(rise.abs() * if measure.is_chance() { 100.0 } else { 1.0 });
    if size == "0" { "<0.01".to_owned() } else { size }
}

impl GapKind {
    /// What stands for it in a grid.
    pub(in crate::report) fn mark(self) -> &'static str {
        match self {
            Self::Refused => "x",
            Self::Beyond => "/",
            Self::Unmatched => "-",
            Self::Kind => "?",
            Self::Stat => "??",
            Self::Word => "~",
            Self::Work => "..",
            Self::Mistake => "!",
        }
    }

    pub(in crate::report) fn words(self) -> &'static str {
        match self {
            Self::Refused => "refused",
            Self::Beyond => "beyond the rules",
            Self::Unmatched => "not compared",
            Self::Kind => "not in the bestiary",
            Self::Stat => "needs a stat",
            Self::Word => "not in these rules",
            Self::Work => "too much work",
            Self::Mistake => "error in the rules",
        }
    }
}

/// Where a cell is: `Ghoul, level 3`.
pub fn place(matchup: &Matchup, foe: usize, level: usize) -> String {
    format!("{}, {} {}", matchup.foes[foe].label, matchup.across(), matchup.levels[level])
}

/// A cell's value [`exactly`], or its gap.
pub fn in_full(measure: Measure, cell: &CellResult) -> String {
    match cell {
        Ok(figures) => exactly(measure, figures.value),
        Err(gap) => gap.kind.words().to_owned(),
    }
}

/// A cell's measure with its value, or its gap with the reason.
pub fn named(measure: Measure, cell: &CellResult) -> String {
    let figures = match cell {
        Ok(figures) => figures,
        Err(gap) => return format!("{}: {}", gap.kind.words(), gap.problem.message),
    };
    let mut text = format!("{}: {}", measure.name(), exactly(measure, figures.value));
    text.extend(figures.trials.map(|trials| format!(", sampled from {}", plural(trials, "trial"))));
    text
}

/// What a cell holds besides its measure.
pub fn others(measure: Measure, figures: &Figures) -> Vec<String> {
    let mut others = Vec::new();
    for outcome in figures.outcomes.iter().filter(|own| Measure::Outcome(own.name) != measure) {
        others.push(format!("{}: {}", outcome.name, percent_in_full(outcome.chance)));
    }
    for &(name, chance) in &figures.caster_outcomes {
        if measure != Measure::CasterOutcome(name) {
            others.push(format!("caster {name}: {}", percent_in_full(chance)));
        }
    }
    let damage =
        [(Measure::Damage, figures.damage), (Measure::CasterDamage, figures.caster_damage)];
    for (own, mean) in damage.into_iter().filter(|&(own, mean)| mean > 0.0 && own != measure) {
        others.push(format!("{}: {}", spaced(own.name()), exactly(own, mean)));
    }
    others
}

/// A value to all the places that can be trusted.
fn exactly(measure: Measure, value: f64) -> String {
    if measure.is_chance() { percent_in_full(value) } else { significant(value, 10).to_string() }
}

/// The `final` outcomes that happen anywhere, as `destroyed or banished`.
pub fn final_outcomes(comparison: &Comparison) -> Option<String> {
    let outcomes = comparison.figures().flat_map(|figures| &figures.outcomes);
    let names: IndexSet<_> = outcomes.filter(|own| own.is_final).map(|own| own.name).collect();
    (!names.is_empty()).then(|| list(names, "or"))
}
