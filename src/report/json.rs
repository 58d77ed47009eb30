//! Results as JSON. `docs/commands.md` describes each document.

use indexmap::IndexSet;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::figures::{margin, margin_of_mean};
use crate::base::{Diagnostic, Number, Span, Value, Word};
use crate::compile::{Owner, Ruleset, StatId};
use crate::engine::{Attempt, CreatureOdds, Figure, Method, Odds};
use crate::input::Encounter;
use crate::state::{CreatureId, FightState};

/// The version of every document's layout.
const FORMAT: u32 = 1;

/// One JSON document: its `format`, the fields of `body`, and `diagnostics`.
///
/// # Panics
/// If `body` cannot be written as a JSON object.
pub fn json_document(body: impl Serialize, diagnostics: &[Diagnostic]) -> String {
    let diagnostics: Json = diagnostics.iter().map(diagnostic).collect();
    let rest = Joined { first: body, rest: json!({"diagnostics": diagnostics}) };
    let document = Joined { first: json!({"format": FORMAT}), rest };
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

/// The fields of `object`, then where `span` is.
fn placed(mut object: Json, span: Option<&Span>) -> Json {
    let start = span.map(|span| span.source.position(span.start));
    let end = span.map(|span| span.source.position(span.end));
    object["file"] = json!(span.map(|span| span.source.name()));
    for (line, column, position) in [("line", "column", start), ("end_line", "end_column", end)] {
        object[line] = json!(position.map(|position| position.0));
        object[column] = json!(position.map(|position| position.1));
    }
    object
}

fn diagnostic(problem: &Diagnostic) -> Json {
    let severity = if problem.is_error() { "error" } else { "warning" };
    let Diagnostic { code, message, help, labels, fix, .. } = problem;
    let fields = json!({"code": code, "severity": severity, "message": message, "help": help});
    let mut object = placed(fields, problem.span());
    let labels = labels.iter().map(|label| placed(json!({"text": label.text}), Some(&label.span)));
    object["labels"] = labels.collect();
    object["fix"] = fix.as_ref().map_or(Json::Null, |fix| {
        placed(json!({"replacement": fix.replacement, "certain": fix.certain}), Some(&fix.span))
    });
    object
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A whole number is a number, and any other fraction is a string, so that it stays exact.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self, self.as_number().and_then(Number::as_whole)) {
            (Self::None, _) => serializer.serialize_none(),
            (Self::Truth(truth), _) => serializer.serialize_bool(*truth),
            (_, Some(whole)) => serializer.serialize_i64(whole),
            _ => serializer.collect_str(self),
        }
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Float(float) => serializer.serialize_f64(*float),
            Self::Fraction(_) => serializer.collect_str(self),
        }
    }
}

/// Pairs as an object. A horde is written straight from its results, with no tree in between.
pub(super) struct Pairs<'a, K, V>(pub &'a [(K, V)]);

impl<K: Serialize, V: Serialize> Serialize for Pairs<'_, K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// The margins of a sample's number `affected`.
pub(super) fn margins_of_counts(affected: &[Figure], trials: u64) -> Json {
    let each: Json = affected.iter().map(|chance| margin(chance.to_f64(), trials)).collect();
    json!({"confidence": 0.95, "affected": each, "mean_affected": margin_of_mean(affected, trials)})
}

/// The fields of two objects as one.
#[derive(Serialize)]
struct Joined<A, B> {
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    rest: B,
}

pub fn attempt<'a>(ruleset: &Ruleset, attempt: &'a Attempt) -> impl Serialize + use<'a> {
    #[derive(Serialize)]
    struct AttemptJson<'a> {
        undead: Vec<CreatureJson<'a>>,
        order: &'a [usize],
    }
    #[derive(Serialize)]
    struct CreatureJson<'a> {
        name: &'a str,
        label: &'a str,
        outcome: Word,
        #[serde(skip_serializing_if = "<[Word]>::is_empty")]
        also: &'a [Word],
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        no_success: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        already: Option<Word>,
        rule: Option<Word>,
        answers: Vec<Answer<'a>>,
        damage: Value,
        working: &'a [String],
    }
    #[derive(Serialize)]
    struct Answer<'a> {
        name: &'a str,
        value: Value,
    }
    let undead =
        attempt.undead.iter().zip(&attempt.after.state.undead).map(|(resolution, creature)| {
            let answers =
                resolution.answers.iter().map(|own| Answer { name: &own.0, value: own.1 });
            CreatureJson {
                name: &creature.name,
                label: &resolution.label,
                outcome: resolution.outcome,
                also: &resolution.also,
                no_success: !resolution.is_affected && resolution.outcome != "unaffected",
                already: resolution.already,
                rule: resolution.rule,
                answers: answers.collect(),
                damage: Value::Number(resolution.damage),
                working: &resolution.working,
            }
        });
    let assumed: IndexSet<String> = attempt.assumed.iter().map(ToString::to_string).collect();
    let small = json!({
        "ruleset": ruleset.title(),
        "action": attempt.action,
        "caster": attempt.after.state.casters[attempt.caster].label(),
        "seed": attempt.seed,
        "assumed": Vec::from_iter(assumed),
        "budgets": Pairs(&attempt.budgets),
        "afterwards": attempt.afterwards,
    });
    Joined { first: small, rest: AttemptJson { undead: undead.collect(), order: &attempt.order } }
}

/// Where a fight stands.
pub fn fight(ruleset: &Ruleset, encounter: &Encounter) -> Json {
    let state = &encounter.state;
    let side = |owner| -> Json {
        let all = state.creatures().filter(|who| who.owner == owner);
        all.map(|who| standing(ruleset, state, who)).collect()
    };
    let round = state.progress.rounds_past + 1;
    json!({"round": round, "casters": side(Owner::Caster), "undead": side(Owner::Undead)})
}

/// One creature's stats and conditions.
fn standing(ruleset: &Ruleset, state: &FightState, who: CreatureId) -> Json {
    let creature = &state[who];
    let label = creature.label();
    let mut fields = json!({"name": *creature.name, "label": label, "stats": {}, "conditions": {}});
    for (id, stat) in StatId::each(&ruleset.stats).filter(|(_, stat)| stat.owner == who.owner) {
        if let Ok(value) = state.stat(ruleset, id, who.index) {
            fields["stats"][stat.name.as_str()] = json!(value);
        }
    }
    for condition in &creature.conditions {
        let outcome = &ruleset.outcomes[condition.outcome];
        let rounds = state.time_left(ruleset, who, condition).ok().flatten();
        let own = &mut fields["conditions"][outcome.name.as_str()];
        *own = json!({"rounds_left": null, "by": condition.by.as_deref()});
        own[outcome.clock.key()] = json!(rounds);
        for (memory, value) in outcome.memories.iter().zip(&condition.memories) {
            if value.is_some() {
                own[memory.name.as_str()] = json!(value);
            }
        }
    }
    fields
}

pub fn odds<'a>(
    ruleset: &Ruleset,
    encounter: &Encounter,
    odds: &'a Odds,
) -> impl Serialize + use<'a> {
    #[derive(Serialize)]
    struct OddsJson<'a> {
        undead: Vec<CreatureOddsJson<'a>>,
        affected: &'a [Figure],
        counts: Pairs<'a, Word, Vec<Figure>>,
    }
    #[derive(Serialize)]
    struct CreatureOddsJson<'a> {
        name: &'a str,
        outcomes: Pairs<'a, Word, Figure>,
        #[serde(skip_serializing_if = "Option::is_none")]
        affected: Option<&'a Figure>,
        #[serde(skip_serializing_if = "Option::is_none")]
        already: Option<Word>,
        #[serde(skip_serializing_if = "Option::is_none")]
        damage: Option<&'a Figure>,
        #[serde(skip_serializing_if = "Option::is_none")]
        margins: Option<Box<Json>>,
    }
    let trials = if let Method::Sampled { trials, .. } = odds.method { Some(trials) } else { None };
    let margins = |creature: &CreatureOdds, trials| {
        let own = creature.outcomes.iter();
        own.map(|(outcome, chance)| (outcome.as_str(), margin(chance.to_f64(), trials))).collect()
    };
    let undead = odds.undead.iter().map(|creature| CreatureOddsJson {
        name: &creature.name,
        outcomes: Pairs(&creature.outcomes),
        affected: creature.affected.as_ref(),
        already: creature.already,
        damage: creature.damage.as_ref(),
        margins: trials.map(|trials| Box::new(margins(creature, creature.trials_of(trials)))),
    });
    let outcomes: Vec<_> =
        odds.counts.iter().map(|(outcome, chances)| (outcome, Odds::mean(chances))).collect();
    let mut small = json!({
        "ruleset": ruleset.title(),
        "action": odds.action,
        "caster": encounter.state.casters[odds.caster].label(),
        "method": if trials.is_some() { "sampled" } else { "exact" },
        "assumed": odds.assumed,
        "means": {
            "affected": Odds::mean(&odds.affected),
            "outcomes": Pairs(&outcomes),
            "hit_dice": odds.hit_dice,
            "damage": odds.damage,
        },
        "afterwards": Pairs(&odds.afterwards),
        "caster_outcomes": Pairs(&odds.caster_outcomes),
    });
    if let Some(damage) = &odds.caster_damage {
        small["means"]["caster_damage"] = json!(damage);
    }
    if let Method::Sampled { trials, seed } = odds.method {
        small["trials"] = trials.into();
        small["seed"] = seed.into();
        small["margins"] = margins_of_counts(&odds.affected, trials);
    }
    let counts = Pairs(&odds.counts);
    Joined {
        first: small,
        rest: OddsJson { undead: undead.collect(), affected: &odds.affected, counts },
    }
}
