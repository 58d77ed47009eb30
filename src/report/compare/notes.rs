//! A comparison's small print: what its gaps mean, and what its figures rest on.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use crate::base::{capitalised, list};
use crate::compare::{Comparison, Gap, GapKind, Measure, gaps};
use crate::report::figures::margin;

pub fn notes(comparison: &Comparison) -> Vec<String> {
    let mut notes = Vec::new();
    let reasons = |contender| {
        let mut first = IndexMap::new();
        for gap in gaps(comparison.grid(contender)) {
            first.entry(gap.kind).or_insert_with(|| reason(gap));
        }
        first
    };
    for ((kind, reason), whose) in by_contender(comparison, reasons) {
        notes.push(format!("{} ({}){whose}: {reason}.", capitalised(kind.words()), kind.mark()));
    }
    if let Some(trials) = comparison.figures().find_map(|figures| figures.trials) {
        let points = 100.0 * margin(0.5, trials);
        let trust = format!("a chance is within ±{points:.1} points 95 times in 100");
        notes.push(format!("Sampled (≈), as exact odds are too much work: {trust}."));
    }
    if comparison.matchup.measure != Measure::Damage {
        let hurts = |each| comparison.grid(each).iter().flatten().any(|own| own.damage > 0.0);
        for ((), whose) in by_contender(comparison, |each| hurts(each).then_some(())) {
            notes.push(format!("Damage is dealt too{whose}, and can be measured instead."));
        }
    }
    notes.push(comparison.matchup.premises.sentences().join(" "));
    notes.extend(assumed(comparison));
    notes
}

/// Each different thing that `about` gives, with the contenders that it is true of unless all.
fn by_contender<T: Hash + Eq, I: IntoIterator<Item = T>>(
    comparison: &Comparison,
    about: impl Fn(usize) -> I,
) -> Vec<(T, String)> {
    let contenders = &comparison.matchup.contenders;
    let mut said: IndexMap<T, IndexSet<usize>> = IndexMap::new();
    for index in 0..contenders.len() {
        for thing in about(index) {
            said.entry(thing).or_default().insert(index);
        }
    }
    let whose = |some: IndexSet<usize>| {
        let names = list(some.iter().map(|&index| format!("“{}”", contenders[index].title)), "and");
        if some.len() == contenders.len() { String::new() } else { format!(" in {names}") }
    };
    said.into_iter().map(|(thing, some)| (thing, whose(some))).collect()
}

/// One gap's own reason, to end a sentence.
fn reason(gap: &Gap) -> String {
    match gap.kind {
        GapKind::Kind => "add a bestiary, or give Hit Dice".to_owned(),
        _ => gap.problem.message.replace('`', ""),
    }
}

/// The defaults and choices, but for the minor ones. It says whose they are only where they differ.
fn assumed(comparison: &Comparison) -> Option<String> {
    let all = by_contender(comparison, |contender| comparison.assumed(contender));
    let (minor, stated): (Vec<_>, Vec<_>) = all.iter().partition(|(each, _)| each.is_minor());
    let mut parts = IndexSet::new();
    for (own, whose) in &stated {
        let differs = all.iter().any(|(other, _)| other.name == own.name && other != own);
        parts.insert(own.in_words() + if differs { whose } else { "" });
    }
    if !minor.is_empty() {
        parts.insert("the usual for other stats".to_owned());
    }
    (!parts.is_empty()).then(|| format!("Assumed: {}.", list(parts, "and")))
}
