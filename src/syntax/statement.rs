//! Builds one statement, action item or outcome clause from its parsed parts.

use super::Rule;
use super::ast::{
    Action, ActionStep, Body, Clause, Definition, DefinitionKind, Duration, Effect, EffectKind,
    Example, Formula, FormulaKind, Item, ItemKind, Lasts, Numbers, Outcome, Owner, Place,
    Reference, Removal, Scope, Stat, Statement, StatementKind, StepKind, Table, Time, Trigger,
    Unit, Verdict,
};
use super::formula::{formula, place};
use super::parts::{Part, Parts};
use crate::base::{Code, Diagnostic, Result, Value};

/// Looks past a leading `change`, and says whether there was one.
fn changed<'a>(part: &Part<'a>) -> (Part<'a>, bool) {
    if !matches!(part.rule(), Rule::change | Rule::action_change) {
        return (part.clone(), false);
    }
    let mut parts = part.parts();
    parts.first();
    (parts.first(), true)
}

fn next_formula(parts: &mut Parts) -> Result<Formula> {
    formula(&parts.need(Rule::formula))
}

fn maybe_formula(parts: &mut Parts) -> Result<Option<Formula>> {
    parts.seek(Rule::formula).map(|part| formula(&part)).transpose()
}

/// The formula inside the part that matched `rule`, such as a `default`.
fn formula_in(parts: &Parts, rule: Rule) -> Result<Option<Formula>> {
    parts.clone().seek(rule).map(|part| next_formula(&mut part.parts())).transpose()
}

fn description(parts: &mut Parts) -> Option<String> {
    parts.seek(Rule::prose).map(|part| part.prose())
}

/// A statement at the top level, with its block still empty.
pub fn statement(whole: &Part) -> Result<Statement> {
    let (part, changes) = changed(whole);
    let mut parts = part.parts();
    let kind = match part.rule() {
        Rule::ruleset => StatementKind::Title(parts.need(Rule::prose).prose()),
        Rule::about => StatementKind::About(parts.need(Rule::prose).prose()),
        Rule::credit => StatementKind::Credit(parts.need(Rule::prose).prose()),
        Rule::extends => StatementKind::Extends(reference(parts)),
        Rule::uses => StatementKind::Use(reference(parts)),
        Rule::bestiary => StatementKind::Bestiary(reference(parts)),
        Rule::card => StatementKind::Card {
            name: parts.need(Rule::name).name(),
            label: parts.need(Rule::prose).prose(),
        },
        Rule::removal => StatementKind::Remove(removal(parts)),
        Rule::stat => StatementKind::Stat(Box::new(stat(parts)?)),
        Rule::period => StatementKind::Unit(Unit {
            name: parts.need(Rule::name).name(),
            length: Time { count: next_formula(&mut parts)?, unit: parts.first().name() },
        }),
        Rule::outcome => StatementKind::Outcome(Outcome {
            name: parts.need(Rule::name).name(),
            description: description(&mut parts),
            clauses: Vec::new(),
        }),
        Rule::table => StatementKind::Table(table(parts)?),
        Rule::action => StatementKind::Action(Action {
            name: parts.need(Rule::name).name(),
            extends: parts.seek(Rule::name).map(|part| part.name()),
            trigger: parts.seek(Rule::trigger).map(|part| trigger(&part)),
            description: description(&mut parts),
            items: Vec::new(),
        }),
        Rule::example => StatementKind::Example(Example {
            title: parts.need(Rule::prose).prose(),
            heading: part.span(),
            lines: Vec::new(),
        }),
        _ => StatementKind::Definition(definition(whole, parts)?),
    };
    Ok(Statement { span: whole.span(), changes, kind })
}

fn reference(mut parts: Parts) -> Reference {
    parts.first();
    let name = parts.first();
    Reference { span: name.unquoted(), quoted: name.rule() == Rule::string }
}

fn trigger(part: &Part) -> Trigger {
    let parts = part.parts();
    let of_caster = parts.has(Rule::kw_each) || parts.has(Rule::kw_caster);
    Trigger {
        span: part.span(),
        object: if of_caster { Owner::Caster } else { Owner::Undead },
        doer: parts.clone().seek(Rule::doer).map(|doer| side(&doer.parts())),
        events: parts.names(),
    }
}

/// The caster if `parts` name that one, and otherwise the undead.
fn side(parts: &Parts) -> Owner {
    if parts.has(Rule::kw_caster) { Owner::Caster } else { Owner::Undead }
}

fn removal(mut parts: Parts) -> Removal {
    parts.first();
    Removal { keyword: parts.first().name(), name: parts.first().name() }
}

fn definition(whole: &Part, mut parts: Parts) -> Result<Definition> {
    let kind = match parts.clone().first().rule() {
        Rule::kw_let => Some(DefinitionKind::Let),
        Rule::kw_roll => Some(DefinitionKind::Roll),
        Rule::kw_budget => Some(DefinitionKind::Budget),
        Rule::kw_choice => Some(DefinitionKind::Choice),
        _ => None,
    };
    once_each(&parts, &[Rule::scope, Rule::default])?;
    let scope = parts.clone().seek(Rule::scope).map(|part| {
        let scope = match part.parts().seek(Rule::field) {
            Some(field) => Scope::EachValue(field.field()),
            None if part.parts().has(Rule::kw_once) => Scope::Once,
            None => Scope::EachUndead,
        };
        (scope, part.span())
    });
    let offer = |part: Part| Ok((part.parts().first().name(), next_formula(&mut part.parts())?));
    Ok(Definition {
        span: whole.span(),
        kind,
        name: parts.need(Rule::name).name(),
        parameters: parts.seek(Rule::parameters).map(|part| part.parts().names()),
        body: body(&mut parts)?,
        scope,
        default: formula_in(&parts, Rule::default)?,
        offers: parts.every(&[Rule::offer]).map(offer).collect::<Result<_>>()?,
    })
}

/// Refuses a clause that is given twice in one statement.
fn once_each(parts: &Parts, rules: &[Rule]) -> Result<()> {
    for &rule in rules {
        let mut parts = parts.clone();
        if let (Some(first), Some(second)) = (parts.seek(rule), parts.seek(rule)) {
            let problem =
                Diagnostic::error(Code::Duplicate, "this statement says the same thing twice")
                    .at(&second.span(), "said again here")
                    .at(&first.span(), "first said here")
                    .help("keep one of them");
            return Err(problem.into());
        }
    }
    Ok(())
}

fn body(parts: &mut Parts) -> Result<Option<Body>> {
    if parts.seek(Rule::equals).is_none() {
        return Ok(None);
    }
    let part = parts.first();
    Ok(Some(match part.rule() {
        Rule::kw_text => Body::Text(part.span()),
        Rule::numbers => Body::Numbers(Box::new(Numbers {
            span: part.span(),
            whole: part.parts().has(Rule::kw_whole),
            least: formula_in(&part.parts(), Rule::least)?,
            most: formula_in(&part.parts(), Rule::most)?,
        })),
        _ => Body::Formula(formula(&part)?),
    }))
}

fn stat(mut parts: Parts) -> Result<Stat> {
    let once = [Rule::default, Rule::also, Rule::unit, Rule::resets, Rule::takes_damage];
    once_each(&parts, &once)?;
    let clauses = parts.clone();
    let names =
        |rule| clauses.clone().seek(rule).map_or_else(Vec::new, |part| part.parts().names());
    Ok(Stat {
        field: parts.need(Rule::field).field(),
        body: body(&mut parts)?,
        default: formula_in(&parts, Rule::default)?,
        also: names(Rule::also),
        units: names(Rule::unit).into_iter().map(|unit| unit.span).collect(),
        resets: names(Rule::resets),
        falls_to: names(Rule::takes_damage).pop(),
        records_damage: clauses.has(Rule::records),
    })
}

fn table(mut parts: Parts) -> Result<Table> {
    let name = parts.need(Rule::name).name();
    let pairs = parts.has(Rule::kw_pairs);
    let mut table =
        Table { name, down: None, across: None, thresholds: Vec::new(), pairs, rows: Vec::new() };
    for axis in parts.every(&[Rule::axis]) {
        if axis.parts().has(Rule::kw_least) {
            table.thresholds.push(axis.parts().first().name().word);
        }
        let down = axis.parts().has(Rule::kw_down);
        let side = if down { &mut table.down } else { &mut table.across };
        if let Some(first) = side.replace(axis.parts().first().name()) {
            let problem =
                Diagnostic::error(Code::WrongAxis, "both headings of this table run the same way")
                    .at(&axis.span(), "the same way as the first")
                    .at(&first.span, "the first")
                    .help("one runs `down` the first column and the other `across` the top row");
            return Err(problem.into());
        }
    }
    Ok(table)
}

/// A line of an outcome's block.
pub fn clause(part: &Part) -> Result<Clause> {
    let mut parts = part.parts();
    Ok(match part.rule() {
        Rule::kw_final => Clause::Lasts(Lasts { duration: Duration::Final, tie: None, then: None }),
        Rule::lasts => Clause::Lasts(Lasts {
            duration: match maybe_formula(&mut parts)? {
                Some(count) => Duration::Timed(Time { count, unit: parts.first().name() }),
                None if parts.has(Rule::kw_until) => Duration::UntilNextTurn,
                None => Duration::Indefinitely,
            },
            tie: formula_in(&parts, Rule::tie)?,
            then: parts.seek(Rule::follower).map(|it| it.parts().need(Rule::name).name()),
        }),
        Rule::success => Clause::Success(!parts.has(Rule::kw_no)),
        Rule::broken => Clause::BrokenBy {
            events: parts.clone().names(),
            by_caster: parts.has(Rule::kw_caster),
            when: maybe_formula(&mut parts)?,
        },
        Rule::remembers => Clause::Remembers {
            name: parts.need(Rule::name).name(),
            formula: next_formula(&mut parts)?,
        },
        _ => Clause::Ends(parts.names()),
    })
}

/// A line of an action's block.
pub fn item(whole: &Part) -> Result<Item> {
    let (part, changes) = changed(whole);
    let mut parts = part.parts();
    let kind = match part.rule() {
        Rule::targets => ItemKind::Targets(next_formula(&mut parts)?),
        Rule::pick => {
            let one = Box::new(FormulaKind::Literal(Value::whole(1)));
            let one =
                parts.clone().seek(Rule::kw_one).map(|it| Formula { span: it.span(), kind: one });
            ItemKind::Pick {
                most: maybe_formula(&mut parts)?.or(one),
                alike: parts.seek(Rule::alike).map(|it| it.parts().need(Rule::field).field()),
            }
        }
        Rule::order => {
            let keys = parts.every(&[Rule::order_key]).map(|key| {
                Ok((next_formula(&mut key.parts())?, key.parts().has(Rule::kw_descending)))
            });
            ItemKind::Order(keys.collect::<Result<_>>()?)
        }
        Rule::otherwise => ItemKind::Otherwise(verdict(&parts.need(Rule::verdict))?),
        Rule::removal => ItemKind::Remove(removal(parts)),
        Rule::when_rule | Rule::always | Rule::require | Rule::afterwards | Rule::sentence => {
            ItemKind::Step(step(&part)?)
        }
        _ => ItemKind::Definition(definition(whole, parts)?),
    };
    Ok(Item { span: whole.span(), changes, kind })
}

fn step(part: &Part) -> Result<ActionStep> {
    let mut parts = part.parts();
    let keyword = parts.first().name().word;
    let name = parts.first().name();
    let place = parts.seek(Rule::place).map(|place| Place {
        after: place.parts().has(Rule::kw_after),
        anchor: place.parts().need(Rule::name).name(),
    });
    let kind = match part.rule() {
        Rule::when_rule => StepKind::Rule {
            when: next_formula(&mut parts)?,
            verdict: verdict(&parts.need(Rule::verdict))?,
        },
        Rule::require => StepKind::Require {
            condition: next_formula(&mut parts)?,
            refusal: parts.need(Rule::prose).prose(),
        },
        Rule::sentence => super::sentence::sentence(parts)?,
        Rule::always => StepKind::Always(effects(parts)?),
        _ => StepKind::Afterwards { when: maybe_formula(&mut parts)?, effects: effects(parts)? },
    };
    Ok(ActionStep { keyword, name, place, kind })
}

fn verdict(part: &Part) -> Result<Verdict> {
    let mut parts = part.parts();
    Ok(Verdict { outcome: maybe_formula(&mut parts)?, effects: effects(parts)? })
}

fn effects(parts: Parts) -> Result<Vec<Effect>> {
    let effect = |part: Part| {
        let mut parts = part.parts();
        let kind = match part.rule() {
            Rule::spend => EffectKind::Spend {
                up_to: parts.has(Rule::kw_up),
                amount: next_formula(&mut parts)?,
                from: parts.every(&[Rule::field, Rule::name]).map(|part| place(&part)).collect(),
            },
            Rule::add => EffectKind::Add {
                amount: next_formula(&mut parts)?,
                stat: place(&parts.every(&[Rule::field, Rule::name]).next().expect("it has one")),
            },
            Rule::set => EffectKind::Set {
                stat: place(&parts.need(Rule::field)),
                value: next_formula(&mut parts)?,
            },
            Rule::deal => EffectKind::Deal(next_formula(&mut parts)?, side(&parts)),
            Rule::becomes => EffectKind::Becomes(parts.need(Rule::name).name()),
            Rule::sheds => EffectKind::Sheds(side(&parts), parts.need(Rule::name).name()),
            _ => EffectKind::NoSuccess,
        };
        Ok(Effect { span: part.span(), kind })
    };
    let all = &[
        Rule::spend,
        Rule::add,
        Rule::set,
        Rule::deal,
        Rule::becomes,
        Rule::sheds,
        Rule::no_success,
    ];
    parts.every(all).map(effect).collect()
}
