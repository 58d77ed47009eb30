//! Results as CSV, for a spreadsheet.

use super::odds::margin;
use crate::base::harmless;
use crate::engine::{Figure, Method, Odds};
use crate::input::Encounter;

/// Text as a cell that no spreadsheet will take for a formula.
fn cell(text: &str) -> String {
    let text = harmless(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number { format!("'{text}") } else { text }
}

pub fn csv(rows: Vec<Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        let cells = row.iter().map(|text| cell(text));
        writer.write_record(cells).expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// One figure a row, which suits a pivot table.
pub fn odds(encounter: &Encounter, odds: &Odds) -> String {
    let header = ["figure", "creature", "outcome", "count", "value", "method", "margin"];
    let mut rows = vec![header.map(String::from).to_vec()];
    let mut add = |[figure, creature, outcome, count]: [&str; 4], value: &Figure| {
        let mut method = "exact";
        let mut within = String::new();
        if let Method::Sampled { trials, .. } = odds.method {
            method = "sampled";
            if figure.ends_with("chance") {
                within = margin(value.to_f64(), trials).to_string();
            }
        }
        let row = [figure, creature, outcome, count, &value.to_string(), method, &within];
        rows.push(row.map(String::from).to_vec());
    };
    for (creature, chances) in encounter.state.undead.iter().zip(&odds.undead) {
        let label = creature.label();
        for (outcome, chance) in &chances.outcomes {
            add(["chance", &label, outcome.as_str(), ""], chance);
            if let Some(fate) = chances.already {
                add(["already", &label, fate.as_str(), ""], chance);
            }
        }
        if let Some(damage) = &chances.damage {
            add(["mean damage", &label, "", ""], damage);
        }
    }
    let outcomes = odds.counts.iter().map(|(outcome, chances)| (outcome.as_str(), chances));
    for (outcome, chances) in [("affected", &odds.affected)].into_iter().chain(outcomes) {
        for (count, chance) in chances.iter().enumerate() {
            add(["count chance", "", outcome, &count.to_string()], chance);
        }
        add(["mean count", "", outcome, ""], &Odds::mean(chances));
    }
    if let Some(dice) = &odds.hit_dice {
        add(["mean hit dice", "", "affected", ""], dice);
    }
    if let Some(damage) = &odds.damage {
        add(["mean damage", "", "", ""], damage);
    }
    if let Some(damage) = &odds.caster_damage {
        add(["mean caster damage", "", "", ""], damage);
    }
    for (outcome, chance) in &odds.caster_outcomes {
        add(["caster chance", "", outcome.as_str(), ""], chance);
    }
    for (line, chance) in &odds.afterwards {
        add(["afterwards chance", "", line.as_str(), ""], chance);
    }
    csv(rows)
}
