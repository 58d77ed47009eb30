//! The values that a rule file's `card` statements name, for each foe at each level.

use super::{Gap, Matchup};
use crate::base::{Fuel, Result, Value, limits};
use crate::compile::{ExprId, ExprKind, Owner};
use crate::engine::Simplifier;

/// The values of one `card` statement.
pub struct Card {
    pub label: String,
    /// By foe, then level.
    pub values: Vec<Vec<Result<Value, Gap>>>,
    /// Whether it reads anything about the caster but the level.
    pub reads_caster: bool,
}

/// The last contender's cards, which share the work of one attempt.
/// A group shows its first creature.
pub fn cards(matchup: &Matchup) -> Result<Vec<Card>> {
    let contender = matchup.contenders.len() - 1;
    let ruleset = &matchup.contenders[contender].ruleset;
    let action = ruleset.action(matchup.requests[contender].action.as_ref())?;
    let mut fuel = Fuel::new(limits::ATTEMPT_WORK);
    let mut value = |formula, foe: &super::Foe, level| {
        if fuel.is_empty() {
            return Err(Gap::of_work());
        }
        let encounter = foe.met(contender, ruleset, None, level)?;
        let mut simplifier = Simplifier::new(ruleset, &encounter.state, 0, Some(action));
        let value = simplifier.value(formula, (!encounter.state.undead.is_empty()).then_some(0));
        fuel.burn(simplifier.fuel.used()).ok();
        Ok(value?)
    };
    let is_casters = |part: ExprId| match ruleset.exprs[part].kind {
        ExprKind::Stat(id) => {
            ruleset.stats[id].owner == Owner::Caster && Some(id) != ruleset.known.level
        }
        _ => false,
    };
    let mut cards = Vec::new();
    for (label, formula) in &action.cards {
        let line = |foe| matchup.levels.iter().map(|&level| value(*formula, foe, level)).collect();
        let values = matchup.foes.iter().map(line).collect();
        let reads_caster = ruleset.parts([*formula]).into_iter().any(is_casters);
        cards.push(Card { label: label.clone(), values, reads_caster });
    }
    Ok(cards)
}
