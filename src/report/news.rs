//! An attempt in a line or two, as a game master would tell it to the table.

use indexmap::{IndexMap, IndexSet};

use super::attempt::{gone, has_rules};
use super::document::{TextLine, Tone};
use super::names;
use crate::base::plurals::{other_forms, plural_of};
use crate::base::{Number, Value, list, spaced};
use crate::compile::{OutcomeId, Owner, Ruleset, StatId};
use crate::engine::attempt::HORDE;
use crate::engine::{Attempt, Resolution};
use crate::state::{Creature, CreatureId, FightState};
use crate::syntax::ast::DefinitionKind;

/// `7 skeletons destroyed; 3 ghouls still up; Jana has 2 attempts left`, and then the dice and
/// which creatures those were.
pub fn attempt(ruleset: &Ruleset, before: &FightState, attempt: &Attempt) -> Vec<TextLine> {
    let after = &attempt.after.state;
    let mut fared: IndexMap<String, Vec<CreatureId>> = IndexMap::new();
    for &index in &attempt.order {
        let creature = &attempt.undead[index];
        let hurt = (creature.damage != Number::ZERO).then(|| "hurt".to_owned());
        let outcome = (creature.outcome != "unaffected").then(|| spaced(creature.in_words()));
        if let Some(words) = outcome.or(hurt) {
            let sequel = sequel(ruleset, creature, &before.undead[index], &after.undead[index]);
            fared.entry(words + &sequel).or_default().push(CreatureId::undead(index));
        }
    }
    let mut parts = Vec::new();
    let mut asides = Vec::from_iter(dice(ruleset, attempt));
    for (words, group) in &fared {
        parts.push(format!("{} {words}{}", counted(after, group), damage(attempt, group)));
        if is_unclear(before, ruleset, group) {
            asides.push(format!("{words}: {}", names::several(after, group)));
        }
    }
    if has_rules(ruleset, attempt) {
        if parts.is_empty() {
            parts.push(if attempt.order.is_empty() { "No targets" } else { "No effect" }.into());
        }
        let told: IndexSet<CreatureId> = fared.into_values().flatten().collect();
        parts.extend(lapsed(ruleset, before, after, &told));
        parts.extend(standing(ruleset, before, after, &told));
        let fates = || attempt.undead.iter().map(|creature| creature.already);
        if fates().all(|fate| fate.is_some()) {
            parts.extend(
                gone(fates()).iter().map(|(fate, all)| format!("{all} already {}", spaced(fate))),
            );
        } else if after.undead.iter().all(|creature| creature.fate(ruleset).is_some()) {
            parts.push("no undead are left".to_owned());
        }
    }
    parts.extend(caster(ruleset, before, after, attempt.caster));
    if parts.is_empty() {
        parts.push("Nothing changes".to_owned());
    }
    let lines = [(Tone::Strong, parts), (Tone::Plain, asides)].into_iter();
    let lines = lines.filter(|(_, parts)| !parts.is_empty());
    lines.map(|(tone, parts)| TextLine::new(tone, parts.join("; "))).collect()
}

/// ` and at once shaken`, if what a creature was given has already ended.
fn sequel(ruleset: &Ruleset, fared: &Resolution, before: &Creature, after: &Creature) -> String {
    let given: Vec<_> = fared.outcomes().filter_map(|name| ruleset.outcome(name)).collect();
    let is_over =
        |&id: &OutcomeId| ruleset.outcomes[id].lasts.is_some() && after.condition(id).is_none();
    let over = list(
        given.iter().filter(|id| is_over(id)).map(|&id| spaced(ruleset.outcomes[id].name)),
        "and",
    );
    if over.is_empty() {
        return over;
    }
    let carried = after.conditions.iter().map(|it| it.outcome);
    let new = carried.filter(|id| before.condition(*id).is_none() && !given.contains(id));
    match list(new.map(|id| spaced(ruleset.outcomes[id].name)), "and") {
        new if new.is_empty() => format!(" and at once no longer {over}"),
        new => format!(" and at once {new}"),
    }
}

/// Who is left, if some undead have come or gone between `before` and `after`.
pub fn survivors(ruleset: &Ruleset, before: &FightState, after: &FightState) -> Option<TextLine> {
    let left =
        |state: &FightState| state.undead.iter().filter(|it| it.fate(ruleset).is_none()).count();
    let text = match left(after) {
        same if same == left(before) => return None,
        0 => "No undead are left".to_owned(),
        _ => standing(ruleset, before, after, &IndexSet::new()).join("; "),
    };
    Some(TextLine::new(Tone::Plain, text))
}

/// `3 ghouls still up` and `Ghast now shaken`, of the undead that are neither gone nor `told` of.
fn standing(
    ruleset: &Ruleset,
    before: &FightState,
    after: &FightState,
    told: &IndexSet<CreatureId>,
) -> Vec<String> {
    let mut groups: IndexMap<(String, bool), Vec<CreatureId>> = IndexMap::new();
    for (index, creature) in after.undead.iter().enumerate() {
        let who = CreatureId::undead(index);
        if told.contains(&who) || creature.fate(ruleset).is_some() {
            continue;
        }
        let carried = creature.conditions.iter().map(|it| it.outcome);
        let carried = carried.filter(|&id| ruleset.outcomes[id].is_success);
        let had = |id| before.undead.get(index).is_some_and(|old| old.condition(id).is_some());
        let is_unchanged = carried.clone().all(had);
        let names = list(carried.map(|id| spaced(ruleset.outcomes[id].name)), "and");
        groups.entry((names, is_unchanged)).or_default().push(who);
    }
    groups.sort_by_key(|(carried, _), _| !carried.is_empty());
    let part = |((carried, is_unchanged), group): ((String, bool), Vec<CreatureId>)| {
        let carried = if carried.is_empty() { "up" } else { &carried };
        format!(
            "{} {} {carried}",
            counted(after, &group),
            if is_unchanged { "still" } else { "now" }
        )
    };
    groups.into_iter().map(part).collect()
}

/// `Ghoul 3 no longer frozen`, of those that are not `told` of.
fn lapsed(
    ruleset: &Ruleset,
    before: &FightState,
    after: &FightState,
    told: &IndexSet<CreatureId>,
) -> Vec<String> {
    let mut groups: IndexMap<_, Vec<CreatureId>> = IndexMap::new();
    for who in before.creatures().filter(|who| who.owner == Owner::Undead && !told.contains(who)) {
        let outcomes = before[who].conditions.iter().map(|condition| condition.outcome);
        for ended in outcomes.filter(|&outcome| after[who].condition(outcome).is_none()) {
            groups.entry(ruleset.outcomes[ended].name).or_default().push(who);
        }
    }
    let part = |(name, group): (_, Vec<_>)| {
        format!("{} no longer {}", names::several(after, &group), spaced(name))
    };
    groups.into_iter().map(part).collect()
}

/// `Jana has 2 attempts left and is now shaken`.
fn caster(ruleset: &Ruleset, before: &FightState, after: &FightState, at: usize) -> Option<String> {
    let (old, new) = (&before.casters[at], &after.casters[at]);
    let stats = StatId::each(&ruleset.stats).filter(|&(id, _)| old.stats[id] != new.stats[id]);
    let amounts = stats.filter_map(|(id, stat)| Some(amount(stat.name.as_str(), new.stats[id]?)));
    let amounts = list(amounts, "and");
    let mut parts = Vec::from_iter((!amounts.is_empty()).then(|| format!("has {amounts}")));
    for (change, one, other) in [("no longer", old, new), ("now", new, old)] {
        let only = one.conditions.iter().filter(|it| other.condition(it.outcome).is_none());
        parts.extend(
            only.map(|it| format!("is {change} {}", spaced(ruleset.outcomes[it.outcome].name))),
        );
    }
    (!parts.is_empty()).then(|| format!("{} {}", new.label(), list(parts, "and")))
}

/// `2 attempts left` or `1 attempt left` for a stat whose name ends so, and otherwise `zeal 2`.
pub fn amount(stat: &str, value: Value) -> String {
    let Some(things) = stat.strip_suffix("_left") else {
        return format!("{} {value}", spaced(stat));
    };
    let is_one = value == Value::whole(1) && things.ends_with('s') && !things.ends_with("ss");
    // Of `trie` and `try`, the first is no word.
    let one = other_forms(things).into_iter().find(|one| is_one && !one.ends_with("ie"));
    let count = if value == Value::whole(0) { "no".to_owned() } else { value.to_string() };
    format!("{count} {} left", spaced(one.as_deref().unwrap_or(things)))
}

/// `5 skeletons, 3 ghouls and Ghast`. One creature goes by its label.
fn counted(state: &FightState, group: &[CreatureId]) -> String {
    let count = |alike: Vec<CreatureId>| match (alike.len(), &state[alike[0]]) {
        (1, only) => only.label(),
        (count, first) => match plural_of(&first.name) {
            Some(plural) => format!("{count} {plural}"),
            None => format!("{count} x {}", first.name),
        },
    };
    list(names::namesakes(state, group).map(count), "and")
}

/// Whether a count leaves it open which creatures are in `group`, where a few words would say.
fn is_unclear(before: &FightState, ruleset: &Ruleset, group: &[CreatureId]) -> bool {
    names::namesakes(before, group).any(|alike| {
        let present = before.undead.iter().filter(|it| it.fate(ruleset).is_none());
        let all = present.filter(|it| it.name == before[alike[0]].name).count();
        (2..all).contains(&alike.len()) && names::numbers(before, &alike).is_some()
    })
}

/// ` (8 damage)` or ` (4 to 9 damage)`, if some in `group` took any.
fn damage(attempt: &Attempt, group: &[CreatureId]) -> String {
    let amounts = || group.iter().map(|who| attempt.undead[who.index].damage);
    match (amounts().min(), amounts().max().filter(|most| *most != Number::ZERO)) {
        (Some(least), Some(most)) if least < most => format!(" ({least} to {most} damage)"),
        (_, Some(most)) => format!(" ({most} damage)"),
        _ => String::new(),
    }
}

/// `Rolled 12, 6, 16 (check)`. A roll that a whole horde made is left out.
fn dice(ruleset: &Ruleset, attempt: &Attempt) -> Option<String> {
    let is_choice = |name: &str| {
        let mut choices = ruleset.variables.iter().filter(|it| it.kind == DefinitionKind::Choice);
        choices.any(|choice| name.split(' ').next() == Some(choice.name.as_str()))
    };
    let mut rolls: IndexMap<&str, Vec<String>> = IndexMap::new();
    for (name, value) in attempt.in_order().flat_map(|creature| &creature.answers) {
        rolls.entry(name).or_default().push(value.to_string());
    }
    rolls.retain(|name, values| values.len() <= HORDE && !is_choice(name));
    let said =
        rolls.iter().map(|(name, values)| format!("{} ({})", values.join(", "), spaced(name)));
    (!rolls.is_empty()).then(|| format!("Rolled {}", list(said, "and")))
}
