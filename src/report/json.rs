//! Results as JSON. `docs/commands.md` describes each document.

use serde_json::{Map, Value as Json, json};

use super::odds::{margin, margin_of_mean};
use crate::compile::Ruleset;
use crate::compile::stats::Owner::{Caster, Undead};
use crate::diagnostic::Diagnostic;
use crate::encounter::Encounter;
use crate::engine::attempt::Attempt;
use crate::engine::odds::{Figure, Method, Odds};
use crate::source::Span;
use crate::value::{Value, Word};

/// The version of every document's layout.
const FORMAT: u32 = 1;

/// A whole document: its format, the fields of the object `body`, and any diagnostics.
pub fn document(body: Json, diagnostics: &[Diagnostic]) -> String {
    let mut document = Map::from_iter([("format".to_owned(), FORMAT.into())]);
    if let Json::Object(fields) = body {
        document.extend(fields);
    }
    document.insert("diagnostics".to_owned(), diagnostics.iter().map(diagnostic).collect());
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

/// The fields of `object`, then where `span` is.
fn placed(mut object: Json, span: Option<&Span>) -> Json {
    let [start, end] = [
        span.map(|span| span.source.position(span.start)),
        span.map(|span| span.source.position(span.end)),
    ];
    object["file"] = json!(span.map(|span| span.source.name()));
    for (line, column, position) in [("line", "column", start), ("end_line", "end_column", end)] {
        object[line] = json!(position.map(|position| position.0));
        object[column] = json!(position.map(|position| position.1));
    }
    object
}

fn diagnostic(problem: &Diagnostic) -> Json {
    let severity = if problem.is_error() { "error" } else { "warning" };
    let mut object = placed(
        json!({"code": problem.code, "severity": severity, "message": problem.message, "help": problem.help}),
        problem.span(),
    );
    object["labels"] = problem
        .labels
        .iter()
        .map(|label| placed(json!({"text": label.text}), Some(&label.span)))
        .collect();
    object["fix"] = problem
        .fix
        .as_ref()
        .map(|fix| {
            placed(json!({"replacement": fix.replacement, "certain": fix.certain}), Some(&fix.span))
        })
        .into();
    object
}

/// A whole number is a number, and any other fraction is a string, so that it stays exact.
pub fn value(value: Value) -> Json {
    match value {
        Value::None => Json::Null,
        Value::Truth(truth) => truth.into(),
        _ => value
            .as_number()
            .and_then(crate::number::Number::as_whole)
            .map_or_else(|| value.to_string().into(), Json::from),
    }
}

pub fn figure(figure: &Figure) -> Json {
    if let Figure::Float(float) = figure { (*float).into() } else { figure.to_string().into() }
}

fn object<K: ToString>(fields: impl IntoIterator<Item = (K, Json)>) -> Json {
    Json::Object(fields.into_iter().map(|(key, value)| (key.to_string(), value)).collect())
}

pub fn attempt(ruleset: &Ruleset, attempt: &Attempt) -> Json {
    let undead = attempt.undead.iter().zip(&attempt.after.undead).map(|(resolution, creature)| {
        let mut fields = json!({"name": *creature.name, "label": resolution.label, "outcome": resolution.outcome.as_str(), "rule": resolution.rule.map(Word::as_str)});
        fields["answers"] = resolution.answers.iter().map(|(name, answer)| json!({"name": name, "value": value(*answer)})).collect();
        fields["damage"] = value(Value::Number(resolution.damage));
        fields["working"] = resolution.working.clone().into();
        fields
    });
    object([
        ("ruleset", ruleset.title().into()),
        ("action", attempt.action.as_str().into()),
        ("caster", attempt.after.casters[attempt.caster].label().into()),
        ("seed", attempt.seed.into()),
        ("undead", undead.collect()),
        ("order", attempt.order.clone().into()),
        ("budgets", object(attempt.budgets.iter().map(|(name, left)| (name, value(*left))))),
        ("afterwards", attempt.afterwards.clone().into()),
        ("assumed", attempt.assumed.clone().into()),
    ])
}

/// Where a fight stands.
pub fn fight(ruleset: &Ruleset, encounter: &Encounter) -> Json {
    let side = |owner| -> Json {
        let creatures = encounter.side(owner).iter().enumerate().map(|(index, creature)| {
            let conditions = creature.conditions.iter().map(|condition| {
                let outcome = &ruleset.outcomes[condition.outcome];
                let rounds_left = encounter.rounds_left(ruleset, owner, index, condition).ok().flatten();
                let memories = outcome.memories.iter().zip(&condition.memories).filter_map(|(memory, known)| Some((memory.name.as_str(), value((*known)?))));
                (outcome.name, object([("rounds_left", json!(rounds_left)), ("by", json!(condition.by.as_deref()))].into_iter().chain(memories)))
            });
            let own = ruleset.stats.iter().enumerate().filter(|(_, stat)| stat.owner == owner);
            let stats = own.filter_map(|(id, stat)| Some((stat.name, value(encounter.stat(ruleset, id, index).ok()?))));
            json!({"name": *creature.name, "label": creature.label(), "stats": object(stats), "conditions": object(conditions)})
        });
        creatures.collect()
    };
    object([
        ("round", (encounter.progress.rounds_past + 1).into()),
        ("casters", side(Caster)),
        ("undead", side(Undead)),
    ])
}

pub fn odds(ruleset: &Ruleset, encounter: &Encounter, odds: &Odds) -> Json {
    let trials = if let Method::Sampled { trials, .. } = odds.method { Some(trials) } else { None };
    let undead = odds.undead.iter().map(|creature| {
        let outcomes = |each: &dyn Fn(&Figure) -> Json| {
            object(creature.outcomes.iter().map(|(outcome, chance)| (outcome, each(chance))))
        };
        let damage = creature.damage.as_ref().map(|damage| ("damage", figure(damage)));
        let margins = trials
            .map(|trials| ("margins", outcomes(&|chance| margin(chance.to_f64(), trials).into())));
        object(
            [("name", (*creature.name).into()), ("outcomes", outcomes(&figure))]
                .into_iter()
                .chain(damage)
                .chain(margins),
        )
    });
    let figures = |chances: &[Figure]| chances.iter().map(figure).collect::<Json>();
    let means = [
        ("affected", figure(&Odds::mean(&odds.affected))),
        (
            "outcomes",
            object(
                odds.counts
                    .iter()
                    .map(|(outcome, chances)| (outcome, figure(&Odds::mean(chances)))),
            ),
        ),
    ];
    let totals = [("hit_dice", &odds.hit_dice), ("damage", &odds.damage)]
        .map(|(name, total)| (name, total.as_ref().map(figure).into()));
    let mut fields = object([
        ("ruleset", ruleset.title().into()),
        ("action", odds.action.as_str().into()),
        ("caster", encounter.casters[odds.caster].label().into()),
        ("method", if trials.is_some() { "sampled" } else { "exact" }.into()),
        ("undead", undead.collect()),
        ("affected", figures(&odds.affected)),
        (
            "counts",
            object(odds.counts.iter().map(|(outcome, chances)| (outcome, figures(chances)))),
        ),
        ("means", object(means.into_iter().chain(totals))),
        ("afterwards", object(odds.afterwards.iter().map(|(line, chance)| (line, figure(chance))))),
        ("assumed", odds.assumed.clone().into()),
    ]);
    if let Method::Sampled { trials, seed } = odds.method {
        (fields["trials"], fields["seed"]) = (trials.into(), seed.into());
        let affected: Json =
            odds.affected.iter().map(|chance| margin(chance.to_f64(), trials)).collect();
        fields["margins"] = json!({"confidence": 0.95, "affected": affected, "mean_affected": margin_of_mean(&odds.affected, trials)});
    }
    fields
}
