//! Results as CSV, for a spreadsheet.

use super::figures::margin;
use crate::base::{Word, harmless};
use crate::engine::{Figure, Method, Odds};
use crate::input::Encounter;

/// Text as a cell that no spreadsheet will take for a formula.
fn cell(text: &str) -> String {
    let text = harmless(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number { format!("'{text}") } else { text }
}

/// CSV that is written a row at a time.
struct Sheet(csv::Writer<Vec<u8>>);

impl Sheet {
    fn new() -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()))
    }

    fn push(&mut self, row: &[impl AsRef<str>]) {
        let cells = row.iter().map(|text| cell(text.as_ref()));
        self.0.write_record(cells).expect("writing to memory cannot fail");
    }

    fn finish(self) -> String {
        let bytes = self.0.into_inner().expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("only text was written")
    }
}

pub fn csv(rows: &[Vec<String>]) -> String {
    let mut sheet = Sheet::new();
    for row in rows {
        sheet.push(row);
    }
    sheet.finish()
}

/// Odds with one figure a row, which suits a pivot table.
pub struct FigureSheet {
    /// The round that the next figures are of, in a fight.
    pub round: Option<usize>,
    method: Method,
    rows: Sheet,
}

impl FigureSheet {
    /// `headings` are those of the columns before the value.
    pub fn new(headings: &[&str], method: Method) -> Self {
        let mut rows = Sheet::new();
        rows.push(&[headings, &["value", "method", "margin"]].concat());
        Self { round: None, method, rows }
    }

    /// Adds a row: which figure it is, whose, of what, and for what count.
    pub fn add(&mut self, labels: [&str; 4], value: &Figure) {
        let (method, within) = match self.method {
            Method::Exact => ("exact", String::new()),
            Method::Sampled { trials, .. } if labels[0].ends_with("chance") => {
                ("sampled", margin(value.to_f64(), trials).to_string())
            }
            Method::Sampled { .. } => ("sampled", String::new()),
        };
        let mut row = Vec::from_iter(self.round.map(|round| round.to_string()));
        row.extend(labels.map(String::from));
        row.extend([value.to_string(), method.to_owned(), within]);
        self.rows.push(&row);
    }

    /// Adds a row for each of some named values.
    pub fn add_each(&mut self, figure: &str, who: &str, values: &[(Word, Figure)]) {
        for (name, value) in values {
            self.add([figure, who, name.as_str(), ""], value);
        }
    }

    /// Adds the distribution and the mean of the number affected, and of each outcome's count.
    pub fn add_counts(&mut self, affected: &[Figure], counts: &[(Word, Vec<Figure>)]) {
        let outcomes = counts.iter().map(|(outcome, chances)| (outcome.as_str(), &chances[..]));
        for (outcome, chances) in [("affected", affected)].into_iter().chain(outcomes) {
            // A fight has these for every round, so it leaves out the counts that cannot be.
            let is_fight = self.round.is_some();
            let kept = chances.iter().enumerate().filter(|(_, it)| !is_fight || it.to_f64() > 0.0);
            for (count, chance) in kept {
                self.add(["count chance", "", outcome, &count.to_string()], chance);
            }
            self.add(["mean count", "", outcome, ""], &Odds::mean(chances));
        }
    }

    pub fn csv(self) -> String {
        self.rows.finish()
    }
}

pub fn odds(encounter: &Encounter, odds: &Odds) -> String {
    let mut sheet = FigureSheet::new(&["figure", "creature", "outcome", "count"], odds.method);
    for (creature, chances) in encounter.state.undead.iter().zip(&odds.undead) {
        let label = creature.label();
        if let Method::Sampled { trials, seed } = odds.method {
            sheet.method = Method::Sampled { trials: chances.trials_of(trials), seed };
        }
        for (outcome, chance) in &chances.outcomes {
            sheet.add(["chance", &label, outcome.as_str(), ""], chance);
            if let Some(fate) = chances.already {
                sheet.add(["already", &label, fate.as_str(), ""], chance);
            }
        }
        if let Some(damage) = &chances.damage {
            sheet.add(["mean damage", &label, "", ""], damage);
        }
    }
    sheet.method = odds.method;
    sheet.add_counts(&odds.affected, &odds.counts);
    if let Some(dice) = &odds.hit_dice {
        sheet.add(["mean hit dice", "", "affected", ""], dice);
    }
    if let Some(damage) = &odds.damage {
        sheet.add(["mean damage", "", "", ""], damage);
    }
    if let Some(damage) = &odds.caster_damage {
        sheet.add(["mean caster damage", "", "", ""], damage);
    }
    sheet.add_each("caster chance", "", &odds.caster_outcomes);
    sheet.add_each("afterwards chance", "", &odds.afterwards);
    sheet.csv()
}
