//! Checks an encounter against a rule set without rolling any dice.

use std::sync::Arc;

use crate::base::code::Code;
use crate::base::diagnostic::{self, Diagnostic, Severity};
use crate::base::source::Source;
use crate::compile::{Loader, Ruleset};
use crate::engine::plan::Plan;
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
    let (mut found, mut refusal, mut allowed) = (Vec::new(), None, false);
    for (index, action) in ruleset.actions.iter().enumerate() {
        for caster in 0..encounter.casters.len().min(CASTERS) {
            let problems = Plan::new(ruleset, &encounter, caster, action, None).err();
            let mut problems = problems.unwrap_or_default().0;
            if let Some(refused) = problems.pop_if(|problem| problem.code == Code::Refused) {
                refusal.get_or_insert(refused);
                continue;
            }
            allowed = true;
            found.extend(problems.into_iter().map(|problem| (index, problem)));
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|(_, problem)| {
        seen.insert((problem.message.clone(), problem.span().map(|span| span.start)))
    });
    let graded = found.into_iter().map(|(index, problem)| match index {
        0 => problem,
        _ => Diagnostic {
            severity: Severity::Warning,
            message: format!("for `{}`, {}", ruleset.actions[index].name, problem.message),
            ..problem
        },
    });
    let mut found = graded.chain(refusal.filter(|_| !allowed)).collect();
    diagnostic::sort(&mut found);
    found
}
