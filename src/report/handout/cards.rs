//! The values of formulas, such as those that `card` statements name, for each foe at each level.

use serde_json::{Value as Json, json};

use crate::base::{Fuel, Value, limits};
use crate::compare::{Foe, Gap, Matchup};
use crate::compile::{Action, ExprId, ExprKind, Owner, Ruleset};
use crate::engine::Simplifier;
use crate::state::FightState;

/// Something for each foe, at each level.
pub type ByFoe<T> = Vec<Vec<Result<T, Gap>>>;

/// The values of one `card` statement.
pub struct Card {
    pub label: String,
    pub values: ByFoe<Value>,
    /// Whether it reads anything about the caster but the level.
    pub reads_caster: bool,
}

/// What `find` makes of each fight of the last contender.
pub fn by_foe<T>(
    matchup: &Matchup,
    mut find: impl FnMut(&Ruleset, &FightState) -> Result<T, Gap>,
) -> ByFoe<T> {
    let last = matchup.contenders.len() - 1;
    let ruleset = &matchup.contenders[last].ruleset;
    let line = |foe: &Foe| {
        let cell = |&level: &i64| find(ruleset, &foe.met(last, ruleset, None, level)?.state);
        matchup.levels.iter().map(cell).collect()
    };
    matchup.foes.iter().map(line).collect()
}

/// The values of one of an action's formulas. A group shows its first creature.
pub fn values(
    matchup: &Matchup,
    action: &Action,
    formula: ExprId,
    fuel: &mut Fuel,
) -> ByFoe<Value> {
    by_foe(matchup, |ruleset, fight| {
        if fuel.is_empty() {
            return Err(Gap::of_work());
        }
        let mut simplifier = Simplifier::new(ruleset, fight, 0, Some(action));
        let value = simplifier.value(formula, (!fight.undead.is_empty()).then_some(0));
        fuel.burn(simplifier.fuel.used()).ok();
        Ok(value?)
    })
}

/// An action's cards, which share the work of one attempt.
pub fn of(matchup: &Matchup, ruleset: &Ruleset, action: &Action) -> Vec<Card> {
    let mut fuel = Fuel::new(limits::ATTEMPT_WORK);
    let is_casters = |part: ExprId| match ruleset.exprs[part].kind {
        ExprKind::Stat(id) => {
            ruleset.stats[id].owner == Owner::Caster && Some(id) != ruleset.known.level
        }
        _ => false,
    };
    let card = |(label, formula): &(String, ExprId)| Card {
        label: label.clone(),
        values: values(matchup, action, *formula, &mut fuel),
        reads_caster: ruleset.parts([*formula]).into_iter().any(is_casters),
    };
    action.cards.iter().map(card).collect()
}

impl Card {
    pub fn json(&self, matchup: &Matchup) -> Json {
        let undead = matchup.foes.iter().zip(&self.values).map(|(foe, values)| {
            let values = values.iter().map(|value| match value {
                Ok(value) => json!(value),
                Err(gap) => json!({"gap": gap.problem.code}),
            });
            json!({"name": foe.label, "values": values.collect::<Json>()})
        });
        json!({"label": self.label, "undead": undead.collect::<Json>()})
    }
}
