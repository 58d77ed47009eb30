//! The one validator, which checks a [`Roster`] against a rule set's stats and outcomes.

mod hit_dice;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::bestiary::types;
use super::kinds::Kinds;
use super::rolled::random_size;
use super::vocabulary::{self, SHARED};
use super::{Bestiary, Datum, Encounter, Entry, Roster, RosterField, reading};
use crate::base::{
    Code, Diagnostic, ENOUGH_PROBLEMS, Problems, Result, Span, Word, diagnostic, limits, near,
    normalise, quoted, with_commas,
};
use crate::compile::{Outcome, Owner, Ruleset, Stat, StatId};
use crate::state::{Condition, Creature, FightState, Origin, RandomSize, number_namesakes};
use crate::syntax::ast::Duration;
pub use hit_dice::{assign, printed_hit_dice};

/// What a key in an entry gives, in the order of reading. So a stated `hd_stars` wins over the
/// stars in `hd`, which is declared before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Name,
    Count,
    Kind,
    Stat(StatId),
}

/// What a key means under one rule set.
#[derive(Clone, Copy)]
struct KeyMeaning {
    purpose: Option<Purpose>,
    /// The shared stat that it names, if these rules do not read it and `custom` does not list it.
    unread: Option<&'static Stat>,
    is_custom: bool,
}

/// Makes creatures of entries, and gathers what is wrong with them.
struct Validator<'a> {
    ruleset: &'a Ruleset,
    roster: &'a Roster,
    /// Opened only if it is needed.
    kinds: Option<Kinds<'a>>,
    meanings: FxHashMap<(Owner, &'a str), KeyMeaning>,
    /// What might be taken to count but does not, and where each was first given.
    unread: IndexMap<Word, &'a Span>,
    problems: Problems,
}

impl Encounter {
    pub(crate) fn of_roster(ruleset: &Ruleset, roster: Arc<Roster>) -> Result<Self> {
        Self::among(ruleset, None, roster)
    }

    /// The same, for a caller that may have read all the roster's `monsters` already.
    pub(crate) fn among(
        ruleset: &Ruleset,
        monsters: Option<&Bestiary>,
        roster: Arc<Roster>,
    ) -> Result<Self> {
        let mut own = None;
        let mut validator = Validator {
            ruleset,
            roster: &roster,
            kinds: None,
            meanings: FxHashMap::default(),
            unread: IndexMap::new(),
            problems: Problems::default(),
        };
        let mut fields = roster.undead.iter().flat_map(|entry| &entry.fields);
        let is_kind =
            |field| validator.meaning(Owner::Undead, field).purpose == Some(Purpose::Kind);
        if monsters.is_none() && (!roster.bestiaries.is_empty() || fields.any(is_kind)) {
            let read = Bestiary::under(ruleset, &roster.bestiaries, &roster.links);
            own = validator.problems.keep(read);
        }
        validator.kinds = monsters.or(own.as_ref()).map(|bestiary| Kinds::new(ruleset, bestiary));
        let casters = validator.side(Owner::Caster);
        let undead = validator.side(Owner::Undead);
        validator.check_causers(&casters);
        let problems = validator.finish();
        if problems.0.iter().any(Diagnostic::is_error) {
            return Err(problems);
        }
        let mut state = FightState { casters, undead, progress: roster.progress };
        state.mark_the_fallen(ruleset);
        Ok(Self { state, roster, warnings: problems.0.into() })
    }
}

impl<'a> Validator<'a> {
    fn side(&mut self, owner: Owner) -> Vec<Creature> {
        let (limit, things) = match owner {
            Owner::Caster => (limits::CASTERS, "casters"),
            Owner::Undead => (limits::CREATURES, "creatures"),
        };
        let mut creatures = Vec::new();
        for (index, entry) in self.roster.side(owner).iter().enumerate() {
            if owner == Owner::Undead && self.passes_over(entry) {
                continue;
            }
            let (creature, count) = self.creature(owner, entry, index);
            if count > limit - creatures.len() {
                let problem =
                    Diagnostic::past_limit("an encounter", with_commas(limit), things, &entry.span);
                self.problems.push(problem.help("lower `count`, or split the encounter"));
                break;
            }
            creatures.extend(std::iter::repeat_n(creature, count));
            if self.has_enough_problems() {
                break;
            }
        }
        number_namesakes(&mut creatures);
        creatures
    }

    /// Whether `entry` is of a type that the rules do not take in, in which case it warns.
    fn passes_over(&mut self, entry: &'a Entry) -> bool {
        let (mut kind, mut stated) = (None, None);
        for field in entry.fields.iter().filter(|field| field.value.is_filled()) {
            let meaning = self.meaning(Owner::Undead, field);
            if meaning.purpose == Some(Purpose::Kind) {
                kind = Some(&field.value);
            } else if field.key.text().eq_ignore_ascii_case("type") && !meaning.is_custom {
                stated = Some((&field.value, meaning.purpose.is_some()));
            }
        }
        let found = match stated {
            // Where the rules list the types, any other word is a slip.
            Some((cell, is_listed)) => Some(types::named(cell)).filter(|&word| {
                !types::is_taken_in(self.ruleset, word) && (!is_listed || types::is_living(word))
            }),
            None => kind.zip(self.kinds.as_ref()).and_then(|(kind, kinds)| kinds.passed_over(kind)),
        };
        if let Some(word) = found.filter(|_| !self.has_enough_problems()) {
            self.problems.push(types::passed_over(self.ruleset, word, kind, &entry.span));
        }
        found.is_some()
    }

    fn has_enough_problems(&self) -> bool {
        self.problems.0.len() >= ENOUGH_PROBLEMS
    }

    fn meaning(&mut self, owner: Owner, field: &'a RosterField) -> KeyMeaning {
        *self.meanings.entry((owner, field.key.text())).or_insert_with(|| {
            let key = field.key.key();
            let purpose = match (key.as_str(), owner) {
                ("name", _) => Some(Purpose::Name),
                ("count", Owner::Undead) => Some(Purpose::Count),
                ("kind", Owner::Undead) => Some(Purpose::Kind),
                _ => self.ruleset.stat(owner, &key).map(Purpose::Stat),
            };
            let is_custom = self.roster.custom.contains(&key);
            let is_read = match purpose {
                Some(Purpose::Stat(id)) => vocabulary::is_read(self.ruleset, id),
                other => other.is_some(),
            };
            let shared = if is_read || is_custom { None } else { SHARED.stat(owner, &key) };
            KeyMeaning { purpose, unread: shared.map(|id| &SHARED.stats[id]), is_custom }
        })
    }

    /// The fields of `entry` that these rules have a place for, in the order of reading.
    fn given(&mut self, owner: Owner, entry: &'a Entry) -> Vec<(Purpose, &'a RosterField)> {
        let mut given: Vec<(Purpose, &RosterField)> = Vec::new();
        for field in &entry.fields {
            if self.has_enough_problems() {
                break;
            }
            let KeyMeaning { purpose, unread, is_custom } = self.meaning(owner, field);
            if let Some(stat) = unread.filter(|stat| vocabulary::is_unusual(stat, &field.value)) {
                self.unread.entry(stat.name).or_insert(&field.key.span);
            }
            if let Some((_, first)) = given.iter().find(|earlier| Some(earlier.0) == purpose) {
                let may_be_two = owner == Owner::Undead && !self.roster.is_in_file(entry);
                self.problems.push(given_twice(&field.key, &first.key, may_be_two));
            } else if let Some(purpose) = purpose {
                given.push((purpose, field));
            } else if unread.is_none() && !is_custom {
                self.problems.push(unknown_key(self.ruleset, owner, &field.key));
            }
        }
        given.sort_by_key(|(purpose, _)| *purpose);
        given
    }

    /// The creature that `entry` describes, and how many of it there are.
    fn creature(&mut self, owner: Owner, entry: &'a Entry, index: usize) -> (Creature, usize) {
        let ruleset = self.ruleset;
        let given = self.given(owner, entry);
        let resets = |id: StatId| !ruleset.stats[id].resets.is_empty();
        let mut stats = vec![None; ruleset.stats.len()];
        let mut name: Option<Arc<str>> = None;
        let mut count = 1;
        let mut size = None;
        let mut fresh = Vec::new();
        for (purpose, RosterField { value, .. }) in &given {
            match *purpose {
                Purpose::Name if value.is_filled() => {
                    name = self.problems.keep(value.name()).map(Into::into);
                }
                Purpose::Count if random_size(value.text()).is_some() => {
                    size = random_size(value.text());
                }
                Purpose::Count => {
                    count = self.problems.keep(reading::count("count", value)).unwrap_or(1);
                }
                Purpose::Kind
                    if value.is_filled()
                        && let Some(kinds) = &mut self.kinds =>
                {
                    let is_own =
                        |id| !resets(id) && given.iter().any(|own| own.0 == Purpose::Stat(id));
                    // One that gives its own Hit Dice needs no monster to stand on.
                    let parted =
                        kinds.parted(value).filter(|_| !is_own(printed_hit_dice(ruleset)[0]));
                    let (details, kind) = parted.unwrap_or_else(|| (Vec::new(), value.clone()));
                    name = name.or(kinds.inherit(&kind, is_own, &mut stats, &mut self.problems));
                    for (id, word) in details {
                        stats[id] = Some(word);
                    }
                    let resetting = StatId::below(stats.len()).filter(|&id| resets(id));
                    fresh = resetting.filter_map(|id| Some((id, stats[id]?))).collect();
                }
                Purpose::Stat(id) => {
                    let set = |id: StatId, value| stats[id] = Some(value);
                    self.problems.keep(assign(ruleset, id, value, set));
                }
                Purpose::Name | Purpose::Kind => {}
            }
        }
        let written = entry.conditions.iter();
        let mut conditions: Vec<_> =
            written.filter_map(|(name, fields)| self.condition(name, fields)).collect();
        conditions.sort_by_key(|condition| condition.outcome);
        conditions.dedup_by_key(|condition| condition.outcome);
        let is_toml = self.roster.is_in_file(entry);
        let creature = Creature {
            name: name
                .unwrap_or_else(|| if owner == Owner::Caster { "Caster" } else { "Undead" }.into()),
            number: 0,
            origin: Arc::new(Origin {
                span: entry.span.clone(),
                is_toml,
                entry: index,
                fresh,
                size,
            }),
            stats: stats.into(),
            changed: Vec::new(),
            conditions,
        };
        (creature, size.map_or_else(|| count.try_into().unwrap_or(usize::MAX), RandomSize::most))
    }

    fn condition(&mut self, name: &'a Datum, fields: &[RosterField]) -> Option<Condition> {
        let word = Word::new(name.text());
        let Some(id) = self.ruleset.lasting(word) else {
            self.not_lasting(word, &name.span);
            return None;
        };
        let outcome = &self.ruleset.outcomes[id];
        let memories = vec![None; outcome.memories.len()];
        let mut condition = Condition { outcome: id, time_left: None, by: None, memories };
        for RosterField { key, value } in fields {
            let word = Word::new(key.text());
            if let Some(at) = outcome.memories.iter().position(|memory| memory.name == word) {
                condition.memories[at] =
                    self.problems.keep(reading::memory(&outcome.memories[at], value));
            } else if word == "by" {
                condition.by = Some(value.text().into());
            } else if word != outcome.clock.key() {
                self.not_remembered(outcome, word, &key.span);
            } else if outcome.lasts != Some(Duration::Final) {
                condition.time_left = self.problems.keep(reading::count(word.as_str(), value));
            }
        }
        // For any other, the engine works out the full time when the rounds left are first needed.
        if outcome.lasts == Some(Duration::UntilNextTurn) {
            condition.time_left.get_or_insert(1);
        } else if condition.time_left == Some(0) {
            return None;
        }
        Some(condition)
    }

    /// A condition's causer may have left, but a name that is nearly a caster's is a slip.
    fn check_causers(&mut self, casters: &[Creature]) {
        let entries = self.roster.casters.iter().chain(&self.roster.undead);
        let fields = entries.flat_map(|entry| &entry.conditions).flat_map(|(_, fields)| fields);
        let causers = fields.filter(|field| field.key.key() == "by");
        let causers: IndexMap<String, &Datum> =
            causers.map(|field| (field.value.key(), &field.value)).collect();
        for (by, typed) in causers.iter().take(ENOUGH_PROBLEMS) {
            let is_like = |label: &String| {
                let label = normalise(label);
                label.split('_').any(|word| word == by) || !near(by, [label]).is_empty()
            };
            let mut labels = casters.iter().map(Creature::label);
            if labels.clone().all(|label| normalise(&label) != *by)
                && let Some(meant) = labels.find(is_like)
            {
                let message = format!("no caster is called `{}`", typed.text());
                let warning = Diagnostic::warning(Code::UnknownCreature, message)
                    .at(&typed.span, "taken for someone who is not here");
                self.problems.push(warning.help(format!("did you mean `{meant}`?")));
            }
        }
    }

    /// Passes over another game's outcome, and reports any other.
    fn not_lasting(&mut self, name: Word, span: &'a Span) {
        if self.roster.custom.contains(name.as_str()) || self.has_enough_problems() {
            return;
        }
        if SHARED.outcome(name).is_some() {
            self.unread.entry(name).or_insert(span);
            return;
        }
        self.problems.push(self.ruleset.not_lasting(span));
    }

    /// Passes over what another game's outcome remembers, and reports any other key.
    fn not_remembered(&mut self, outcome: &Outcome, key: Word, span: &Span) {
        let mut shared = SHARED.outcomes.iter().flat_map(|outcome| &outcome.memories);
        let is_known =
            self.roster.custom.contains(key.as_str()) || shared.any(|memory| memory.name == key);
        if !is_known && !self.has_enough_problems() {
            let names = outcome.memories.iter().map(|memory| memory.name.as_str());
            let message = format!("`{}` remembers no `{key}`", outcome.name);
            let problem = Diagnostic::error(Code::UnknownKey, message).at(span, "not known");
            self.problems.push(problem.suggest(span, names.chain([outcome.clock.key(), "by"])));
        }
    }

    /// Every problem, with those of the encounter as a whole.
    fn finish(mut self) -> Problems {
        if self.roster.casters.is_empty() {
            let problem = Diagnostic::error(Code::MissingCaster, "this encounter has no caster");
            self.problems.push(match &self.roster.file {
                Some(file) => problem
                    .at(&Span::new(file, 0..0), "in this file")
                    .help("add `[caster]`, with `level = 3` on the next line"),
                None => problem.help("describe one, as in `level 3`"),
            });
        }
        if !self.unread.is_empty() && !self.problems.0.iter().any(Diagnostic::is_error) {
            let message = format!("these rules do not use {}", quoted(self.unread.keys(), "or"));
            let warning = Diagnostic::warning(Code::UnreadStat, message)
                .help("a house rule can give it a meaning; in a file, `custom` silences this");
            let mark = |warning: Diagnostic, span| warning.at(span, "this changes nothing");
            self.problems.push(self.unread.into_values().fold(warning, mark));
        }
        diagnostic::sort(&mut self.problems.0);
        self.problems
    }
}

fn unknown_key(ruleset: &Ruleset, owner: Owner, key: &Datum) -> Diagnostic {
    let name = key.key();
    let message = format!("the {owner} has no stat `{}`", key.text());
    let problem =
        Diagnostic::error(Code::UnknownKey, message).at(&key.span, "no rule set knows this");
    if name == "bestiary" || name == "custom" {
        return problem.help("move this line to the top of the file, above every heading");
    }
    let own: &[&str] = if owner == Owner::Caster {
        &["name", "conditions"]
    } else {
        &["name", "conditions", "count"]
    };
    let known = vocabulary::suggestions(ruleset, owner).chain(own.iter().copied());
    match near(&name, known).first() {
        Some(best) => problem.help(format!("did you mean `{best}`?")).guess(&key.span, *best),
        None => problem.help(format!(
            "to keep it as a note of your own, \
             put `custom = [\"{name}\"]` at the top of the encounter"
        )),
    }
}

fn given_twice(second: &Datum, first: &Datum, may_be_two: bool) -> Diagnostic {
    let other_way = ", or begin a second creature with its count, as in `hd 3 and 2 x hd 7`";
    Diagnostic::error(Code::Duplicate, format!("`{}` is given twice", first.text()))
        .at(&second.span, "given again here")
        .at(&first.span, "first given here")
        .help(format!("keep one of them{}", if may_be_two { other_way } else { "" }))
}
