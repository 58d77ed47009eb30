//! The one validator, which checks a [`Roster`] against a rule set's stats and outcomes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::kinds::Kinds;
use super::roster::{Entry, Field, Roster, Token};
use super::vocabulary::{self, SHIPPED};
use super::{ENOUGH_PROBLEMS, Encounter, reading};
use crate::base::code::Code;
use crate::base::diagnostic::{self, Diagnostic, Problems, Result};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::text::{near, normalise};
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::stats::{Owner, StatId};
use crate::compile::types::Type;
use crate::state::{Condition, Creature, FightState, Origin};
use crate::syntax::ast::Duration;

/// What a key in an entry stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Name,
    Count,
    Kind,
    Stat(StatId),
    /// Not something that this rule set reads.
    Other,
    /// Not something that any rule set reads, nor listed as `custom`.
    Unknown,
}

struct Validator<'a> {
    ruleset: &'a Ruleset,
    roster: &'a Roster,
    /// Opened only if it is needed.
    kinds: Option<Kinds<'a>>,
    /// By caster or undead, the meaning of each key as it was spelt.
    meanings: [FxHashMap<Box<str>, Meaning>; 2],
    problems: Problems,
}

impl Encounter {
    pub(crate) fn of_roster(ruleset: &Ruleset, roster: Arc<Roster>) -> Result<Self> {
        let (meanings, mut problems) = <(_, Problems)>::default();
        let is_kind = |field: &Field| {
            let key = field.key.text().trim_matches(|c: char| !c.is_alphanumeric());
            key.eq_ignore_ascii_case("kind")
        };
        let needed = !roster.bestiaries.is_empty()
            || roster.undead.iter().flat_map(|entry| &entry.fields).any(is_kind);
        let kinds = needed.then(|| problems.keep(Kinds::new(ruleset, &roster))).flatten();
        let mut validator = Validator { ruleset, roster: &roster, kinds, meanings, problems };
        let (casters, undead) = (validator.side(Owner::Caster), validator.side(Owner::Undead));
        let mut problems = validator.problems;
        if roster.casters.is_empty() {
            let problem = Diagnostic::error(Code::MissingCaster, "this encounter has no caster");
            problems.push(match &roster.file {
                Some(file) => problem
                    .at(&Span::new(file, 0..0), "in this file")
                    .help("add `[caster]`, with `level = 3` on the next line"),
                None => problem.help("describe one, as in `--caster \"level 3\"`"),
            });
        }
        diagnostic::sort(&mut problems.0);
        if problems.0.iter().any(Diagnostic::is_error) {
            return Err(problems);
        }
        let state = FightState { casters, undead, progress: roster.progress };
        Ok(Self { state, roster, warnings: problems.0.into() })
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
    let [plus, stars] = beside_hit_dice(id);
    set(plus, Value::whole(printed.plus));
    set(stars, Value::whole(printed.stars));
    Ok(())
}

/// `hd_plus` and `hd_stars`, which `core.turn` declares right after `hd`.
pub fn beside_hit_dice(hd: StatId) -> [StatId; 2] {
    [hd + 1, hd + 2]
}

impl Validator<'_> {
    fn side(&mut self, owner: Owner) -> Vec<Creature> {
        let (limit, most) = match owner {
            Owner::Caster => (limits::CASTERS, "100 casters"),
            Owner::Undead => (limits::CREATURES, "10,000 creatures"),
        };
        let mut creatures = Vec::with_capacity(self.roster.side(owner).len());
        for (index, entry) in self.roster.side(owner).iter().enumerate() {
            let (creature, count) = self.creature(owner, entry, index);
            if creatures.len().saturating_add(count) > limit {
                let problem = Diagnostic::error(
                    Code::TooLarge,
                    format!("an encounter can have at most {most}"),
                );
                self.problems.push(
                    problem
                        .at(&entry.span, "this goes past the limit")
                        .help("lower `count`, or split the encounter"),
                );
                break;
            }
            creatures.extend(std::iter::repeat_n(creature, count));
            if self.has_enough_problems() {
                break;
            }
        }
        number(&mut creatures);
        creatures
    }

    /// Whether there are errors, and more problems than anyone would read.
    fn has_enough_problems(&mut self) -> bool {
        let problems = &mut self.problems.0;
        if problems.len() >= ENOUGH_PROBLEMS {
            let mut warnings = 0;
            problems.retain(|problem| {
                warnings += usize::from(!problem.is_error());
                problem.is_error() || warnings <= ENOUGH_PROBLEMS / 10
            });
        }
        problems.len() >= ENOUGH_PROBLEMS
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
            (name, _) => match self.ruleset.stat(owner, name) {
                Some(id) => Meaning::Stat(id),
                None if self.roster.custom.contains(name)
                    || vocabulary::stat(self.ruleset, owner, name).is_some() =>
                {
                    Meaning::Other
                }
                None => Meaning::Unknown,
            },
        };
        known.insert(key.into(), meaning);
        meaning
    }

    fn creature(&mut self, owner: Owner, entry: &Entry, index: usize) -> (Creature, usize) {
        let mut stats = vec![None; self.ruleset.stats.len()];
        let (mut name, mut count, mut kind, mut fresh) = (None, 1, None, Vec::new());
        let mut given: Vec<(Meaning, &Field)> = Vec::with_capacity(entry.fields.len());
        for field in &entry.fields {
            if self.has_enough_problems() {
                break;
            }
            let meaning = self.meaning(owner, field.key.text());
            match given.iter().find(|earlier| earlier.0 == meaning) {
                _ if meaning == Meaning::Other => {}
                _ if meaning == Meaning::Unknown => {
                    self.problems.push(self.unknown(owner, &field.key));
                }
                Some((_, first)) => self.problems.push(given_twice(&field.key, &first.key)),
                None => given.push((meaning, field)),
            }
        }
        for (meaning, Field { value, .. }) in &given {
            match meaning {
                Meaning::Name => {
                    name = self
                        .problems
                        .keep(value.name())
                        .filter(|name| !name.is_empty())
                        .map(Into::into);
                }
                Meaning::Count => {
                    count = self.whole("count", value).map_or(1, |count| count as usize);
                }
                Meaning::Kind => kind = value.is_filled().then_some(value),
                Meaning::Stat(_) | Meaning::Other | Meaning::Unknown => {}
            }
        }
        if let Some((kind, kinds)) = kind.zip(self.kinds.as_mut()) {
            let resets = |id: StatId| !self.ruleset.stats[id].resets.is_empty();
            let own = |id| !resets(id) && given.iter().any(|own| own.0 == Meaning::Stat(id));
            name = name.or(kinds.inherit(kind, own, &mut stats, &mut self.problems));
            fresh.extend(
                (0..stats.len()).filter(|&id| resets(id)).filter_map(|id| Some((id, stats[id]?))),
            );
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
        let is_toml = self.roster.file.as_ref().is_some_and(|file| entry.span.is_in(file));
        (
            Creature {
                name,
                number: 0,
                origin: Arc::new(Origin { span: entry.span.clone(), is_toml, entry: index, fresh }),
                stats: stats.into(),
                changed: Vec::new(),
                conditions,
            },
            count,
        )
    }

    /// The problem with a key that no rule set knows.
    fn unknown(&self, owner: Owner, key: &Token) -> Diagnostic {
        let name = normalise(key.text());
        let problem = Diagnostic::error(
            Code::UnknownKey,
            format!("the {owner} has no stat `{}`", key.text()),
        )
        .at(&key.span, "no rule set knows this");
        if name == "bestiary" || name == "custom" {
            return problem.help("move this line to the top of the file, above every heading");
        }
        let own = ["name", "conditions", "count"].into_iter().take(2 + owner as usize);
        let spellings = vocabulary::spellings(self.ruleset, owner).map(Word::as_str).chain(own);
        match near(&name, spellings).first() {
            Some(best) => problem.help(format!("did you mean `{best}`?")).guess(&key.span, *best),
            None => problem.help(format!(
                "to keep it as a note of your own, put `custom = [\"{name}\"]` at the top of the encounter"
            )),
        }
    }

    fn whole(&mut self, key: &str, token: &Token) -> Option<i64> {
        let number =
            Number::parse(token.text()).and_then(Number::as_whole).filter(|&number| number >= 0);
        if number.is_none() {
            let problem =
                Diagnostic::error(Code::BadValue, format!("`{key}` cannot be `{}`", token.text()));
            let text = token.text().to_lowercase();
            let help = if text.split_once('d').is_some_and(|dice| Number::parse(dice.1).is_some()) {
                "roll the dice first, and give the number"
            } else {
                "it must be a whole number of 0 or more"
            };
            self.problems.push(problem.at(&token.span, "here").help(help));
        }
        number
    }

    fn condition(&mut self, name: &Token, fields: &[Field]) -> Option<Condition> {
        let (word, ruleset) = (Word::new(name.text()), self.ruleset);
        if self.has_enough_problems() {
            return None;
        }
        let custom = &self.roster.custom;
        let known = |shipped: &[String], word: Word| {
            custom.contains(word.as_str()) || shipped.iter().any(|known| word == known.as_str())
        };
        let Some(id) = ruleset.outcome(word).filter(|&id| ruleset.outcomes[id].lasts.is_some())
        else {
            if !known(&SHIPPED.outcomes, word) {
                let lasting = ruleset.outcomes.iter().filter(|outcome| outcome.lasts.is_some());
                let problem = Diagnostic::error(
                    Code::UnknownOutcome,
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
            } else if !known(&SHIPPED.memories, word) && !self.has_enough_problems() {
                let names = outcome
                    .memories
                    .iter()
                    .map(|memory| memory.name.as_str())
                    .chain(["rounds_left", "by"]);
                let problem = Diagnostic::error(
                    Code::UnknownKey,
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
    let value = match reading::loose(token.text()) {
        _ if memory.ty.has_word(code) => Value::Word(code),
        loose if loose != Value::None && memory.ty.can_be(&Type::TEXT) => {
            Value::Word(Word::new(token.text()))
        }
        loose => loose,
    };
    if memory.ty.can_equal(&Type::of([value])) {
        return Ok(value);
    }
    let problem = Diagnostic::error(
        Code::BadValue,
        format!("`{}` cannot be `{}`", memory.name, token.text()),
    );
    Err(problem.at(&token.span, "here").help(format!("it must be {}", memory.ty.describe())).into())
}

fn given_twice(second: &Token, first: &Token) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, format!("`{}` is given twice", first.text()))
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
