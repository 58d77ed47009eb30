//! Foes that are still text, and their encounters under one rule set.

use std::sync::Arc;

use super::Gap;
use crate::base::{Code, Diagnostic, Problems, Result};
use crate::compile::Ruleset;
use crate::input::{Encounter, Entry, Roster};

/// A foe whose undead are still text.
pub struct WrittenFoe {
    pub label: String,
    pub entries: Vec<Entry>,
    /// Each entry as a phrase.
    pub phrases: Vec<String>,
}

/// An encounter for each foe. They are read as one, so that a bestiary is not read again for each.
pub fn encounters(
    ruleset: &Ruleset,
    base: &Roster,
    foes: &[WrittenFoe],
) -> Result<Vec<Result<Encounter, Gap>>> {
    // Each foe of an unknown kind is set aside, until the rest can be read.
    let mut gaps: Vec<Option<Gap>> = vec![None; foes.len()];
    let mut whole = loop {
        let known = foes.iter().zip(&gaps).filter(|(_, gap)| gap.is_none());
        let undead = known.flat_map(|(foe, _)| foe.entries.clone()).collect();
        let problems =
            match Encounter::of_roster(ruleset, Arc::new(Roster { undead, ..base.clone() })) {
                Ok(whole) => break whole,
                Err(problems) => problems,
            };
        for gap in unknown_kinds(problems)? {
            let is_meant =
                |entry: &Entry| gap.problem.span().is_some_and(|at| entry.span.contains(at));
            let Some(foe) = foes.iter().position(|foe| foe.entries.iter().any(is_meant)) else {
                return Err((*gap.problem).clone().into());
            };
            gaps[foe].get_or_insert(gap);
        }
    };

    let mut undead = std::mem::take(&mut whole.state.undead).into_iter().peekable();
    let mut entries = 0;
    let mut encounters = Vec::new();
    for (foe, gap) in foes.iter().zip(gaps) {
        if let Some(gap) = gap {
            encounters.push(Err(gap));
            continue;
        }
        entries += foe.entries.len();
        let mut own = whole.clone();
        while let Some(creature) = undead.next_if(|creature| creature.origin.entry < entries) {
            own.state.undead.push(creature);
        }
        encounters.push(Ok(own));
    }
    Ok(encounters)
}

/// The kinds that a bestiary lacks, as gaps. Any other error is the user's to mend.
pub fn unknown_kinds(problems: Problems) -> Result<Vec<Gap>> {
    let errors = problems.0.into_iter().filter(Diagnostic::is_error);
    let (unknown, others): (Vec<_>, _) = errors.partition(|error| error.code == Code::UnknownKind);
    Problems(others).or(unknown.into_iter().map(Gap::from).collect())
}
