//! Chances and means in words, and how far those of a sample can be trusted.

use crate::base::{decimal, percent, plural};
use crate::engine::{Assumption, Figure, Method, Odds};

/// Standard errors in a margin that holds 95 times in 100.
const CONFIDENCE: f64 = 1.96;

pub fn chance(figure: &Figure) -> String {
    if let Figure::Float(chance) = figure { percent(*chance) } else { figure.to_string() }
}

pub fn mean(figure: &Figure) -> String {
    if let Figure::Float(mean) = figure { decimal(*mean) } else { figure.to_string() }
}

/// How far a sampled chance may be from the truth, 95 times in 100 (Agresti and Coull's interval).
pub fn margin(chance: f64, trials: u64) -> f64 {
    let padded = trials as f64 + CONFIDENCE.powi(2);
    let centre = (chance * trials as f64 + CONFIDENCE.powi(2) / 2.0) / padded;
    CONFIDENCE * (centre * (1.0 - centre) / padded).sqrt() + (centre - chance).abs()
}

/// The same for the mean of a sampled distribution.
pub fn margin_of_mean(distribution: &[Figure], trials: u64) -> f64 {
    let mean = Odds::mean(distribution).to_f64();
    let spread = |count: usize| distribution[count].to_f64() * (count as f64 - mean).powi(2);
    let variance: f64 = (0..distribution.len()).map(spread).sum();
    CONFIDENCE * (variance / trials as f64).sqrt()
}

/// A chance to all the places that can be trusted.
pub fn in_full(chance: &Figure) -> String {
    if let Figure::Float(chance) = chance { percent_in_full(*chance) } else { chance.to_string() }
}

pub fn percent_in_full(chance: f64) -> String {
    format!("{}%", significant(chance * 100.0, 10))
}

/// A value to so many figures, which takes off the noise in `0.7000000000000001`.
pub fn significant(value: f64, figures: usize) -> f64 {
    format!("{value:.0$e}", figures - 1).parse().unwrap_or(value)
}

pub fn sum<'a>(figures: impl Iterator<Item = &'a Figure>) -> Option<Figure> {
    figures.cloned().reduce(|a, b| a.plus(&b))
}

/// The mean of a distribution, with its margin if it was sampled.
pub fn mean_and_margin(distribution: &[Figure], method: Method) -> String {
    let mut text = mean(&Odds::mean(distribution));
    if let Method::Sampled { trials, .. } = method {
        text += &format!(" ± {:.3}", margin_of_mean(distribution, trials));
    }
    text
}

/// How odds were found. `trial` is the word for one in a sample.
pub fn method_in_words(method: Method, trial: &str) -> String {
    match method {
        Method::Exact => "exact odds".to_owned(),
        Method::Sampled { trials, .. } => format!("odds sampled from {}", plural(trials, trial)),
    }
}

/// What the odds rest on.
pub fn notes(assumed: &[Assumption], method: Method) -> Vec<String> {
    let mut notes = Vec::from_iter(super::attempt::assumed(assumed));
    if let Method::Sampled { trials, seed } = method {
        let margin = margin(0.5, trials) * 100.0;
        let trust = format!("each chance is within ±{margin:.3} points 95 times in 100");
        notes.push(format!("Sampled, not exact: {trust}. Seed: {seed}"));
    }
    notes
}
