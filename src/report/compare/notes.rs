//! A comparison's small print: what its gaps mean, and what its figures rest on.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use super::Detail;
use crate::base::text::{capitalised, list};
use crate::compare::{Comparison, Gap, GapKind, Measure};

pub fn notes(comparison: &Comparison, detail: Detail) -> Vec<String> {
    let gaps = by_contender(comparison, |contender| {
        let mut first: IndexMap<GapKind, &Gap> = IndexMap::new();
        for gap in comparison.grid(contender).iter().filter_map(|cell| cell.as_ref().err()) {
            first.entry(gap.kind()).or_insert(gap);
        }
        first.into_iter().map(|(kind, gap)| (kind, reason(gap, detail))).collect()
    });
    let gap = |((kind, reason), whose): ((GapKind, String), String)| {
        format!("{} ({}){whose}{reason}.", capitalised(kind.words()), kind.mark())
    };
    let mut notes: Vec<String> = gaps.into_iter().map(gap).collect();
    let hurts = by_contender(comparison, |contender| {
        let hurting = comparison.grid(contender).iter().flatten().find(|own| own.damage > 0.0);
        let is_hidden = comparison.question.measure != Measure::Damage;
        hurting.filter(|_| is_hidden).map(drop).into_iter().collect()
    });
    let advice = if detail == Detail::Poster { "" } else { ", which --measure damage shows" };
    notes.extend(hurts.iter().map(|((), whose)| format!("Damage is dealt too{whose}{advice}.")));
    notes.push(comparison.question.assumed.sentences().join(" "));
    notes.extend(assumed(comparison, detail));
    notes
}

/// Each different thing that `about` gives, with the contenders that it is true of unless all.
fn by_contender<T: Hash + Eq>(
    comparison: &Comparison,
    about: impl Fn(usize) -> Vec<T>,
) -> Vec<(T, String)> {
    let contenders = &comparison.question.contenders;
    let mut said: IndexMap<T, IndexSet<usize>> = IndexMap::new();
    for index in 0..contenders.len() {
        for thing in about(index) {
            said.entry(thing).or_default().insert(index);
        }
    }
    let whose = |some: IndexSet<usize>| match some.len() {
        all if all == contenders.len() => String::new(),
        _ => format!(" in {}", list(some.iter().map(|&index| &contenders[index].name), "and")),
    };
    said.into_iter().map(|(thing, some)| (thing, whose(some))).collect()
}

/// One gap's own reason. A picture is for readers who have no use for flags.
fn reason(gap: &Gap, detail: Detail) -> String {
    let reason = gap.problem.message.replace('`', "");
    match (gap.kind(), detail) {
        (GapKind::Kind | GapKind::Stat, Detail::Poster) => String::new(),
        (GapKind::Kind, _) => ": --bestiary adds creatures, and --hd needs none".to_owned(),
        (GapKind::Stat, _) => format!(": {reason} (give it with --with or --caster)"),
        (GapKind::Refused, _) => {
            format!(": {}", reason.split_once(": ").map_or(&*reason, |parts| parts.1))
        }
        _ => format!(": {reason}"),
    }
}

/// The defaults and choices. Only a page has room to name each one that is 0 or no.
fn assumed(comparison: &Comparison, detail: Detail) -> Option<String> {
    let mut groups: IndexMap<String, Vec<String>> = IndexMap::new();
    let mut has_others = false;
    for (assumption, whose) in by_contender(comparison, |contender| comparison.assumed(contender)) {
        if assumption.is_absent() && detail != Detail::Page {
            has_others = true;
        } else {
            groups
                .entry(whose)
                .or_default()
                .push(format!("{} = {}", assumption.name, assumption.value).replace('_', " "));
        }
    }
    groups.sort_by_key(|whose, _| !whose.is_empty());
    let groups = groups.iter().map(|(whose, texts)| format!("{}{whose}", texts.join(", ")));
    let all: Vec<String> =
        groups.chain(has_others.then(|| "other stats 0 or no".to_owned())).collect();
    (!all.is_empty()).then(|| format!("Assumed: {}.", all.join("; ")))
}
