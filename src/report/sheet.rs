//! Results as CSV, for a spreadsheet.

use super::odds::margin;
use crate::base::text::harmless;
use crate::engine::odds::{Figure, Method, Odds};
use crate::input::Encounter;

/// A user's text as a cell that no spreadsheet will take for a formula.
pub fn text_cell(text: &str) -> String {
    let text = harmless(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// Rows as CSV. Users' text in them must have been through [`text_cell`].
pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail"))
        .into_owned()
}

/// One figure a row, which suits a pivot table.
pub fn odds(encounter: &Encounter, odds: &Odds) -> String {
    let header = ["figure", "creature", "outcome", "count", "value", "method", "margin"]
        .map(String::from)
        .to_vec();
    let row =
        |figure: &str, creature: &str, outcome: &str, count: Option<usize>, value: &Figure| {
            let (method, margin) = match odds.method {
                Method::Exact => ("exact", None),
                Method::Sampled { trials, .. } => (
                    "sampled",
                    figure.ends_with("chance").then(|| margin(value.to_f64(), trials).to_string()),
                ),
            };
            let count = count.map(|count| count.to_string()).unwrap_or_default();
            vec![
                figure.to_owned(),
                text_cell(creature),
                text_cell(outcome),
                count,
                value.to_string(),
                method.to_owned(),
                margin.unwrap_or_default(),
            ]
        };
    let mut rows = vec![header];
    for (creature, chances) in encounter.undead.iter().zip(&odds.undead) {
        let label = creature.label();
        rows.extend(
            chances
                .outcomes
                .iter()
                .map(|(outcome, chance)| row("chance", &label, outcome.as_str(), None, chance)),
        );
        rows.extend(
            chances.damage.iter().map(|damage| row("mean damage", &label, "", None, damage)),
        );
    }
    for (outcome, chances) in [("affected", &odds.affected)]
        .into_iter()
        .chain(odds.counts.iter().map(|(outcome, chances)| (outcome.as_str(), chances)))
    {
        rows.extend(
            chances
                .iter()
                .enumerate()
                .map(|(count, chance)| row("count chance", "", outcome, Some(count), chance)),
        );
        rows.push(row("mean count", "", outcome, None, &Odds::mean(chances)));
    }
    rows.extend(odds.hit_dice.iter().map(|dice| row("mean hit dice", "", "affected", None, dice)));
    rows.extend(odds.damage.iter().map(|damage| row("mean damage", "", "", None, damage)));
    rows.extend(
        odds.afterwards
            .iter()
            .map(|(line, chance)| row("afterwards chance", "", line.as_str(), None, chance)),
    );
    csv(rows)
}
