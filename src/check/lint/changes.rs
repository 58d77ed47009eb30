//! Formulas see stats as the attempt found them, so a second `set` can undo the first.

use rustc_hash::FxHashMap;

use crate::base::{Code, Diagnostic};
use crate::compile::{Action, EffectKind, ExprId, ExprKind, Ruleset};

/// Each `afterwards` line that sets a stat from its old value, though a line before has changed it.
pub fn lost(ruleset: &Ruleset, action: &Action) -> Vec<Diagnostic> {
    let mut changed = FxHashMap::default();
    let mut found = Vec::new();
    for effect in action.afterwards.iter().flat_map(|line| &line.effects) {
        for account in effect.accounts.iter().map(|&account| &ruleset.exprs[account]) {
            let ExprKind::Stat(stat) = account.kind else { continue };
            let Some(earlier) = changed.insert(stat, &account.span) else { continue };
            let reads_it = |&part: &ExprId| ruleset.exprs[part].kind == account.kind;
            if effect.kind == EffectKind::Set && ruleset.parts([effect.amount]).iter().any(reads_it)
            {
                let name = format!("caster.{}", ruleset.stats[stat].name);
                let message = format!("a change to `{name}` can be lost");
                let help =
                    format!("write `add 2 to {name}` or `spend 2 from {name}`, which add up");
                let value = &ruleset.exprs[effect.amount].span;
                let problem = Diagnostic::warning(Code::LostChange, message)
                    .at(value, "this starts from its value before the attempt")
                    .at(earlier, "and so forgets this");
                found.push(problem.help(help));
            }
        }
    }
    found
}
