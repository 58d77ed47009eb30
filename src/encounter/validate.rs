//! The one validator, which checks a [`Roster`] against a rule set's stats and outcomes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bestiary::Bestiary;
use super::roster::{Entry, Field, Roster, Token};
use super::vocabulary::{self, SHIPPED};
use super::{Condition, Creature, Encounter, reading};
use crate::compile::Ruleset;
use crate::compile::stats::{Owner, StatId};
use crate::compile::types::Type;
use crate::diagnostic::{self, Diagnostic, Problems, Result};
use crate::limits;
use crate::number::Number;
use crate::source::Span;
use crate::syntax::ast::Duration;
use crate::text::normalise;
use crate::value::{Value, Word};

/// After this many problems, the rest of a file is not read.
const ENOUGH_PROBLEMS: usize = 200;

/// What a key in an entry stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Name,
    Count,
    Kind,
    Stat(StatId),
    /// Not something that this rule set reads.
    Other,
}

struct Validator<'a> {
    ruleset: &'a Ruleset,
    roster: &'a Roster,
    bestiary: Option<Result<Bestiary>>,
    /// By caster or undead, the meaning of each key as it was spelt.
    meanings: [FxHashMap<Box<str>, Meaning>; 2],
    problems: Problems,
}

impl Encounter {
    pub(crate) fn of_roster(ruleset: &Ruleset, roster: Arc<Roster>) -> Result<Self> {
        let (meanings, problems) = Default::default();
        let mut validator =
            Validator { ruleset, roster: &roster, bestiary: None, meanings, problems };
        let (casters, undead) = (validator.side(Owner::Caster), validator.side(Owner::Undead));
        let mut problems = validator.problems;
        if roster.casters.is_empty() {
            let problem = Diagnostic::error("missing-caster", "this encounter has no caster");
            problems.push(match &roster.file {
                Some(file) => problem
                    .at(&Span::new(file, 0..0), "in this file")
                    .help("add `[caster]`, with `level = 3` on the next line"),
                None => problem.help("describe one, as in `--caster \"level 3\"`"),
            });
        }
        diagnostic::sort(&mut problems.0);
        problems.or(Self { casters, undead, progress: roster.progress, roster })
    }
}

/// Sets a stat from text. Printed Hit Dice also set the plus and the stars beside them.
pub fn assign(
    ruleset: &Ruleset,
    id: StatId,
    token: &Token,
    mut set: impl FnMut(StatId, Value),
) -> Result<()> {
    let stat = &ruleset.stats[id];
    if stat.owner != Owner::Undead || stat.name != "hd" {
        set(id, reading::value(stat, token)?);
        return Ok(());
    }
    let printed = reading::hit_dice(stat, token)?;
    set(id, reading::allowed(stat, Value::Number(printed.dice), token)?);
    // `core.turn` declares these two right after `hd`.
    set(id + 1, Value::whole(printed.plus));
    set(id + 2, Value::whole(printed.stars));
    Ok(())
}

impl Validator<'_> {
    fn side(&mut self, owner: Owner) -> Vec<Creature> {
        let mut creatures = Vec::with_capacity(self.roster.side(owner).len());
        for (index, entry) in self.roster.side(owner).iter().enumerate() {
            let (creature, count) = self.creature(owner, entry, index);
            if creatures.len().saturating_add(count) > limits::CREATURES {
                let problem = Diagnostic::error(
                    "too-large",
                    "an encounter can have at most 10,000 creatures",
                );
                self.problems.push(
                    problem
                        .at(&entry.span, "this goes past the limit")
                        .help("lower `count`, or split the encounter"),
                );
                break;
            }
            creatures.extend(std::iter::repeat_n(creature, count));
            if self.problems.0.len() >= ENOUGH_PROBLEMS {
                break;
            }
        }
        number(&mut creatures);
        creatures
    }

    fn meaning(&mut self, owner: Owner, key: &str) -> Meaning {
        let known = &mut self.meanings[owner as usize];
        if let Some(&meaning) = known.get(key) {
            return meaning;
        }
        let meaning = match (normalise(key).as_str(), owner) {
            ("name", _) => Meaning::Name,
            ("count", Owner::Undead) => Meaning::Count,
            ("kind", Owner::Undead) => Meaning::Kind,
            (name, _) => self.ruleset.stat(owner, name).map_or(Meaning::Other, Meaning::Stat),
        };
        known.insert(key.into(), meaning);
        meaning
    }

    fn creature(&mut self, owner: Owner, entry: &Entry, index: usize) -> (Creature, usize) {
        let mut stats = vec![None; self.ruleset.stats.len()];
        let (mut name, mut count, mut kind) = (None, 1, None);
        let mut given: Vec<(Meaning, &Field)> = Vec::with_capacity(entry.fields.len());
        for field in entry.fields.iter().take(ENOUGH_PROBLEMS * 10) {
            let meaning = self.meaning(owner, field.key.text());
            match given.iter().find(|earlier| earlier.0 == meaning) {
                _ if meaning == Meaning::Other => self.check_other(owner, &field.key),
                Some((_, first)) => self.problems.push(given_twice(&field.key, &first.key)),
                None => given.push((meaning, field)),
            }
        }
        for (meaning, Field { value, .. }) in &given {
            match meaning {
                Meaning::Name => name = Some(value.text().trim().into()),
                Meaning::Count => {
                    count = self.whole("count", value).map_or(1, |count| count as usize);
                }
                Meaning::Kind => kind = Some(value),
                Meaning::Stat(_) | Meaning::Other => {}
            }
        }
        if let Some(kind) = kind {
            let monster = self.inherit(kind, &given, &mut stats);
            name = name.or(monster);
        }
        // In order of declaration, so that a stated `hd_stars` wins over the stars in `hd`.
        given.sort_by_key(|(meaning, _)| if let Meaning::Stat(id) = meaning { *id } else { 0 });
        for (meaning, field) in given {
            if let Meaning::Stat(id) = meaning {
                self.problems.keep(assign(self.ruleset, id, &field.value, |id, value| {
                    stats[id] = Some(value);
                }));
            }
        }
        let conditions =
            entry.conditions.iter().filter_map(|(name, fields)| self.condition(name, fields));
        let mut conditions: Vec<Condition> = conditions.collect();
        conditions.sort_by_key(|condition| condition.outcome);
        conditions.dedup_by_key(|condition| condition.outcome);
        let name =
            name.unwrap_or_else(|| if owner == Owner::Caster { "Caster" } else { "Undead" }.into());
        (
            Creature {
                name,
                number: 0,
                entry: index,
                stats: stats.into(),
                changed: Vec::new(),
                conditions,
            },
            count,
        )
    }

    /// Fills in the stats of the monster `kind` that the entry has not `given`, and gives its name.
    fn inherit(
        &mut self,
        kind: &Token,
        given: &[(Meaning, &Field)],
        stats: &mut [Option<Value>],
    ) -> Option<Arc<str>> {
        let sources = self.ruleset.bestiaries.iter().chain(&self.roster.bestiaries);
        let bestiary = self.bestiary.take().unwrap_or_else(|| {
            Bestiary::new(sources)
                .inspect_err(|problems| self.problems.0.extend(problems.0.clone()))
        });
        let monster =
            bestiary.as_ref().ok().and_then(|bestiary| self.problems.keep(bestiary.find(kind)));
        let name = monster.map(|monster| {
            for field in &monster.entry.fields {
                let meaning = self.meaning(Owner::Undead, field.key.text());
                if let Meaning::Stat(id) = meaning
                    && given.iter().all(|own| own.0 != meaning)
                {
                    self.problems.keep(assign(self.ruleset, id, &field.value, |id, value| {
                        stats[id] = Some(value);
                    }));
                }
            }
            if let Some(id) = self.ruleset.stat(Owner::Undead, "kind") {
                stats[id] = Some(Value::Word(Word::new(&monster.name)));
            }
            monster.name.as_str().into()
        });
        self.bestiary = Some(bestiary);
        name
    }

    /// A key that this rule set does not read must be known to another, or listed as `custom`.
    fn check_other(&mut self, owner: Owner, key: &Token) {
        let name = normalise(key.text());
        if self.roster.custom.contains(&name)
            || vocabulary::stat(self.ruleset, owner, &name).is_some()
        {
            return;
        }
        if self.problems.0.len() < ENOUGH_PROBLEMS {
            let stats = vocabulary::stats(self.ruleset, owner).map(|stat| stat.name.as_str());
            let own = if owner == Owner::Undead {
                &["name", "conditions", "count"][..]
            } else {
                &["name", "conditions"]
            };
            let problem = Diagnostic::error("unknown-key", format!("the {owner} has no stat `{}`", key.text()))
                .at(&key.span, "no rule set knows this")
                .help(format!("to keep it as a note of your own, put `custom = [\"{name}\"]` at the top of the encounter"));
            self.problems.push(problem.suggest(&key.span, stats.chain(own.iter().copied())));
        }
    }

    fn whole(&mut self, key: &str, token: &Token) -> Option<i64> {
        let number =
            Number::parse(token.text()).and_then(Number::as_whole).filter(|&number| number >= 0);
        if number.is_none() {
            let problem =
                Diagnostic::error("bad-value", format!("`{key}` cannot be `{}`", token.text()));
            self.problems.push(
                problem.at(&token.span, "here").help("it must be a whole number of 0 or more"),
            );
        }
        number
    }

    fn condition(&mut self, name: &Token, fields: &[Field]) -> Option<Condition> {
        let (word, ruleset) = (Word::new(name.text()), self.ruleset);
        let known = |shipped: &[String], word: Word| {
            shipped.iter().chain(&self.roster.custom).any(|known| word == known.as_str())
        };
        let Some(id) = ruleset.outcome(word).filter(|&id| ruleset.outcomes[id].lasts.is_some())
        else {
            if !known(&SHIPPED.outcomes, word) {
                let lasting = ruleset.outcomes.iter().filter(|outcome| outcome.lasts.is_some());
                let problem = Diagnostic::error(
                    "unknown-outcome",
                    format!("there is no lasting outcome `{word}`"),
                );
                self.problems.push(
                    problem
                        .at(&name.span, "not known")
                        .suggest(&name.span, lasting.map(|outcome| outcome.name)),
                );
            }
            return None;
        };
        let outcome = &ruleset.outcomes[id];
        let mut condition = Condition {
            outcome: id,
            rounds_left: None,
            by: None,
            memories: vec![None; outcome.memories.len()],
        };
        let mut rounds_left = None;
        for Field { key, value } in fields {
            let word = Word::new(key.text());
            if let Some(index) = outcome.memories.iter().position(|memory| memory.name == word) {
                condition.memories[index] = self.problems.keep(memory(ruleset, id, index, value));
            } else if word == "rounds_left" {
                rounds_left = Some(value);
            } else if word == "by" {
                condition.by = Some(value.text().into());
            } else if !known(&SHIPPED.memories, word) {
                let names = outcome
                    .memories
                    .iter()
                    .map(|memory| memory.name.as_str())
                    .chain(["rounds_left", "by"]);
                let problem = Diagnostic::error(
                    "unknown-key",
                    format!("`{}` remembers no `{word}`", outcome.name),
                );
                self.problems.push(problem.at(&key.span, "not known").suggest(&key.span, names));
            }
        }
        condition.rounds_left = match (rounds_left, outcome.lasts) {
            (_, Some(Duration::Final)) => None,
            (Some(given), Some(Duration::UntilNextTurn)) => self.whole("rounds_left", given),
            (Some(given), _) => {
                Some(self.whole("rounds_left", given).filter(|&rounds| rounds > 0)?)
            }
            (None, Some(Duration::UntilNextTurn)) => Some(1),
            // The engine works out a duration's formula when the rounds left are first needed.
            (None, _) => None,
        };
        Some(condition)
    }
}

/// What an outcome remembers, as the encounter states it.
fn memory(ruleset: &Ruleset, outcome: usize, index: usize, token: &Token) -> Result<Value> {
    let memory = &ruleset.outcomes[outcome].memories[index];
    let code = Word::exact(token.text());
    let value =
        if memory.ty.has_word(code) { Value::Word(code) } else { reading::loose(token.text()) };
    if memory.ty.can_equal(&Type::of([value])) {
        return Ok(value);
    }
    let problem =
        Diagnostic::error("bad-value", format!("`{}` cannot be `{}`", memory.name, token.text()));
    Err(problem.at(&token.span, "here").help(format!("it must be {}", memory.ty.describe())).into())
}

fn given_twice(second: &Token, first: &Token) -> Diagnostic {
    Diagnostic::error("duplicate", format!("`{}` is given twice", first.text()))
        .at(&second.span, "given again here")
        .at(&first.span, "first given here")
        .help("keep one of them")
}

/// Numbers the creatures that share a name.
fn number(creatures: &mut [Creature]) {
    let mut first_and_count: FxHashMap<Arc<str>, (usize, usize)> = FxHashMap::default();
    for index in 0..creatures.len() {
        let (first, count) =
            first_and_count.entry(Arc::clone(&creatures[index].name)).or_insert((index, 0));
        *count += 1;
        if *count > 1 {
            (creatures[*first].number, creatures[index].number) = (1, *count);
        }
    }
}
