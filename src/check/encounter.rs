//! Checks an encounter against a rule set without rolling any dice.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::{Code, Diagnostic, Severity, Source, diagnostic};
use crate::compile::{Loader, Ruleset};
use crate::engine::{Intent, Plan};
use crate::input::Encounter;

/// How many casters are tried. Each costs as much as an attempt.
const CASTERS: usize = 20;

/// What would stop any caster's action. It is an error for the default action, and otherwise a
/// warning. A refusal is reported only if nobody can do anything.
pub fn check(ruleset: &Ruleset, source: &Arc<Source>, loader: &dyn Loader) -> Vec<Diagnostic> {
    let encounter = match Encounter::new(ruleset, source, loader) {
        Ok(encounter) => encounter,
        Err(problems) => return problems.0,
    };
    let mut found = encounter.warnings().to_vec();
    let mut seen = FxHashSet::default();
    let mut refusals = Vec::new();
    let casters = encounter.state.casters.len().min(CASTERS);
    for (index, action) in ruleset.actions.iter().enumerate() {
        for caster in 0..casters {
            let intent = Intent::new(action, caster);
            let problems = Plan::new(ruleset, &encounter.state, &intent, None).err();
            for mut problem in problems.unwrap_or_default().0 {
                let place = problem.span().map(|span| span.start);
                if problem.code == Code::Refused {
                    if action.trigger.is_none() {
                        refusals.push(problem);
                    }
                } else if seen.insert((problem.message.clone(), place)) {
                    if index > 0 {
                        problem.severity = Severity::Warning;
                        problem.message = format!("for `{}`, {}", action.name, problem.message);
                    }
                    found.push(problem);
                }
            }
        }
    }
    // An action that happens by itself is nothing that a caster can do.
    let takeable = ruleset.actions.iter().filter(|action| action.trigger.is_none());
    if refusals.len() == casters * takeable.count() {
        found.extend(refusals.into_iter().next());
    }
    diagnostic::sort(&mut found);
    found
}
