//! The values that a rule file's `card` statements name, for each creature at each level.

use super::{Gap, Question, lineup};
use crate::base::diagnostic::Result;
use crate::base::value::Value;
use crate::compile::expr::ExprKind;
use crate::compile::stats::Owner;
use crate::engine::simplify::Simplifier;

pub struct Card {
    pub label: String,
    /// By row, then level.
    pub values: Vec<Vec<Result<Value, Gap>>>,
    /// Whether it reads anything about the caster but the level.
    pub reads_caster: bool,
}

/// One contender's cards. A row with several creatures shows its first.
pub fn cards(question: &Question, contender: usize) -> Result<Vec<Card>> {
    let ruleset = &question.contenders[contender].ruleset;
    let action = ruleset.action(question.requests[contender].action.as_ref())?;
    let card = |(label, expr): &(String, _)| {
        let row = |encounter: &Result<_, Gap>| {
            let value = |&level| {
                let encounter = encounter.as_ref().map_err(Gap::clone)?;
                let encounter = lineup::at_level(ruleset, encounter, 0, level)?;
                let first = (!encounter.undead.is_empty()).then_some(0);
                Ok(Simplifier::new(ruleset, &encounter, 0, Some(action)).value(*expr, first)?)
            };
            question.levels.iter().map(value).collect()
        };
        let reads_caster = ruleset.parts([*expr]).into_iter().any(|part| {
            matches!(ruleset.exprs[part].kind, ExprKind::Stat(id)
                if ruleset.stats[id].owner == Owner::Caster && ruleset.stats[id].name != "level")
        });
        let values = question.encounters[contender].iter().map(row).collect();
        Card { label: label.clone(), values, reads_caster }
    };
    Ok(action.cards.iter().map(card).collect())
}
