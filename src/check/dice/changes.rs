//! Formulas see stats as the attempt found them, so a second `set` can undo the first.

use rustc_hash::FxHashMap;

use super::DiceWarning;
use super::prover::Prover;
use crate::base::{Code, Diagnostic};
use crate::compile::{Action, EffectKind, ExprId, ExprKind, Ruleset, StatId};

/// Each `afterwards` line that sets a stat from its old value, though a line before has changed it.
/// Lines that are proved never to apply together undo nothing.
pub fn check(prover: &mut Prover) -> Vec<DiceWarning> {
    prover.ruleset.actions.iter().flat_map(|action| in_action(prover, action)).collect()
}

fn in_action(prover: &mut Prover, action: &Action) -> Vec<DiceWarning> {
    let ruleset = prover.ruleset;
    // By stat, the condition of each line that changes it, and where that line names it.
    let mut changes: FxHashMap<StatId, Vec<(ExprId, ExprId)>> = FxHashMap::default();
    let mut found = Vec::new();
    for line in &action.afterwards {
        for effect in &line.effects {
            for &account in &effect.accounts {
                let kind = ruleset.exprs[account].kind;
                let ExprKind::Stat(stat) = kind else { continue };
                let earlier = changes.entry(stat).or_default();
                let reads_it = |part: &ExprId| ruleset.exprs[*part].kind == kind;
                let can_apply_too = |(when, _): &&(ExprId, ExprId)| {
                    let both = [prover.claim(*when, true), prover.claim(line.when, true)];
                    !prover.never(&both)
                };
                if effect.kind == EffectKind::Set
                    && ruleset.parts([effect.amount]).iter().any(reads_it)
                    && let Some(&(_, undone)) = earlier.iter().rfind(can_apply_too)
                {
                    found.push(lost(ruleset, stat, effect.amount, undone));
                }
                earlier.push((line.when, account));
            }
        }
    }
    found
}

fn lost(ruleset: &Ruleset, stat: StatId, value: ExprId, undone: ExprId) -> DiceWarning {
    let name = format!("caster.{}", ruleset.stats[stat].name);
    let problem =
        Diagnostic::warning(Code::LostChange, format!("a change to `{name}` can be lost"))
            .at(&ruleset.exprs[value].span, "this starts from its value before the attempt")
            .at(&ruleset.exprs[undone].span, "and so forgets this")
            .help(format!("write `add 2 to {name}` or `spend 2 from {name}`, which add up"));
    DiceWarning::new(problem, vec![undone, value])
}
