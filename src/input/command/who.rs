//! Finds the creatures that a command names: `Ghoul 2`, `skel 8-10`, `two ghouls`, `all`, or a list
//! of those.

use std::ops::RangeInclusive;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::base::plurals::all_forms;
use crate::base::{Code, Diagnostic, Problems, Result, Span, as_typed, normalise, quoted};
use crate::compile::Ruleset;
use crate::input::reading::{is_any, is_comma, is_ordinal, numeral};
use crate::state::{Creature, CreatureId, FightState};

/// The most words in a name, and the fewest letters in the start of a word that stands for it.
const LONGEST: usize = 12;
const SHORTEST: usize = 3;

/// Some creatures, and the words after those that named them.
type Named<'w> = (Vec<CreatureId>, &'w [Span]);

/// The creatures that `words` begin with, and the words that are left.
pub fn creatures<'w>(state: &FightState, words: &'w [Span]) -> Result<Named<'w>> {
    likeliest(state, words, &|creature| Some(creature.conditions.len()))
}

/// The rank of a creature that is still in the fight: those that carry least come first.
pub fn still_up(ruleset: &Ruleset, creature: &Creature) -> Option<usize> {
    creature.fate(ruleset).is_none().then_some(creature.conditions.len())
}

/// As [`creatures`], where `rank` says whom a count such as `two ghouls` means: the lowest first, and
/// never one without a rank.
pub fn likeliest<'w>(
    state: &FightState,
    mut words: &'w [Span],
    rank: &dyn Fn(&Creature) -> Option<usize>,
) -> Result<Named<'w>> {
    let names = Names::of(state, rank);
    let mut found = IndexSet::new();
    loop {
        // In `Ghoul 1, 3 and 5-6`, a bare number goes with the name before it.
        let (group, rest) = match (names.leading(words), found.last(), numbers(&words[0])) {
            (Ok(named), ..) => named,
            (Err(_), Some(&last), Some(numbers)) => {
                (names.numbered(&label(state, last).0, &numbers, &words[0])?, &words[1..])
            }
            (Err(problems), ..) => return Err(problems),
        };
        found.extend(group);
        words = &rest[rest.iter().take_while(|word| is_joiner(word)).count()..];
        if words.is_empty() || words.len() == rest.len() {
            return Ok((found.into_iter().collect(), rest));
        }
    }
}

/// What everyone in a fight is called, in comparable form.
struct Names<'a> {
    state: &'a FightState,
    rank: &'a dyn Fn(&Creature) -> Option<usize>,
    labels: FxHashMap<String, Vec<CreatureId>>,
    /// By a label without its number, those who have it, each with that number.
    families: IndexMap<String, Vec<(CreatureId, Option<usize>)>>,
}

/// A name that was typed for a family.
struct Family<'a, 'w> {
    name: &'a str,
    typed: Span,
    is_plural: bool,
    rest: &'w [Span],
}

impl<'a> Names<'a> {
    fn of(state: &'a FightState, rank: &'a dyn Fn(&Creature) -> Option<usize>) -> Self {
        let mut names =
            Self { state, rank, labels: FxHashMap::default(), families: IndexMap::new() };
        for who in state.creatures() {
            let (family, number) = label(state, who);
            names.labels.entry(normalise(&state[who].label())).or_default().push(who);
            names.families.entry(family).or_default().push((who, number));
        }
        names
    }

    /// Those whom the first of `words` mean. A whole name wins over a count, and that over a part.
    fn leading<'w>(&self, words: &'w [Span]) -> Result<Named<'w>> {
        let whole = self.family(words, false)?;
        for (typed, rest) in beginnings(words) {
            let Some(who) = self.labels.get(&normalise(typed.text())) else { continue };
            if whole.as_ref().is_none_or(|family| family.rest.len() >= rest.len()) {
                return Ok((self.one_of(who.clone(), &typed)?, rest));
            }
        }
        if let Some(family) = whole {
            return self.members(&family);
        }
        if let Some(named) = self.counted(words)? {
            return Ok(named);
        }
        if is_any(&words[0], &["caster"]) {
            return Ok((vec![CreatureId::caster(0)], &words[1..]));
        }
        let all = words.iter().take_while(|word| is_any(word, &["all", "the", "undead"])).count();
        if words[..all].iter().any(|word| !is_any(word, &["the"])) {
            let undead = (0..self.state.undead.len()).map(CreatureId::undead);
            return Ok((undead.collect(), &words[all..]));
        }
        self.members(&self.family(words, true)?.ok_or_else(|| self.nobody(words))?)
    }

    /// The family whose name, or with `in_part` a part of whose name, begins `words`.
    fn family<'w>(&self, words: &'w [Span], in_part: bool) -> Result<Option<Family<'_, 'w>>> {
        for (typed, rest) in beginnings(words) {
            let singular = normalise(typed.text());
            for (at, form) in all_forms(&singular).enumerate() {
                let fitting: Vec<&String> = if in_part {
                    self.families.keys().filter(|name| is_part(&form, name)).collect()
                } else {
                    Vec::from_iter(self.families.get_key_value(&form).map(|(name, _)| name))
                };
                match fitting[..] {
                    [] => {}
                    [name] => return Ok(Some(Family { name, typed, is_plural: at > 0, rest })),
                    _ => {
                        let first = |name: &&String| &self.state[self.families[*name][0].0].name;
                        return Err(which(&typed, &quoted(fitting.iter().map(first), "or")));
                    }
                }
            }
        }
        Ok(None)
    }

    fn everyone_in(&self, family: &str) -> Vec<CreatureId> {
        self.families[family].iter().map(|(who, _)| *who).collect()
    }

    /// All of a family, those of it whose numbers follow, or its only member.
    fn members<'w>(&self, family: &Family<'_, 'w>) -> Result<Named<'w>> {
        let Family { name, ref typed, is_plural, rest } = *family;
        if let Some(numbers) = rest.first().and_then(numbers) {
            let is_several = numbers.start() < numbers.end() || rest.get(1).is_some_and(is_joiner);
            // A lone number can also be the amount in `damage ghouls 2`.
            match self.numbered(name, &numbers, &typed.to(&rest[0])) {
                Ok(group) if is_several || !is_plural => return Ok((group, &rest[1..])),
                Err(problems) if is_several => return Err(problems),
                _ => {}
            }
        }
        let all = self.everyone_in(name);
        Ok((if is_plural { all } else { self.one_of(all, typed)? }, rest))
    }

    fn numbered(
        &self,
        family: &str,
        numbers: &RangeInclusive<usize>,
        typed: &Span,
    ) -> Result<Vec<CreatureId>> {
        let members = self.families[family].iter();
        let wanted = members.filter(|(_, number)| number.is_some_and(|it| numbers.contains(&it)));
        let group: Vec<CreatureId> = wanted.map(|(who, _)| *who).collect();
        if group.len() <= numbers.end() - numbers.start() {
            return Err(self.too_few(family, self.families[family].len(), typed));
        }
        Ok(group)
    }

    /// `a ghoul`, `two ghouls`, `3 x ghoul`, `all the ghouls` or `the second ghoul`.
    fn counted<'w>(&self, words: &'w [Span]) -> Result<Option<Named<'w>>> {
        let is_filler = |word: &&Span| is_any(word, &["a", "an", "the", "all", "of", "x", "×"]);
        let before = words.iter().take_while(is_filler).count();
        let count = words.get(before).and_then(numbers).filter(|it| it.start() == it.end());
        let mut start = before + usize::from(count.is_some());
        start += words[start..].iter().take_while(is_filler).count();
        if start == 0 {
            return Ok(None);
        }
        let whole = self.family(&words[start..], false)?;
        let family = if whole.is_some() { whole } else { self.family(&words[start..], true)? };
        let Some(family) = family else { return Ok(None) };
        let typed = words[0].to(&family.typed);
        let count = match count {
            Some(place) if is_ordinal(&words[before]) => {
                return Ok(Some((self.numbered(family.name, &place, &typed)?, family.rest)));
            }
            Some(count) => *count.start(),
            None if is_any(&words[0], &["a", "an"]) => 1,
            None => return self.members(&family).map(Some),
        };
        let mut group = self.everyone_in(family.name);
        group.retain(|&who| (self.rank)(&self.state[who]).is_some());
        group.sort_by_key(|&who| (self.rank)(&self.state[who]));
        if !(1..=group.len()).contains(&count) {
            return Err(self.too_few(family.name, group.len(), &typed));
        }
        group.truncate(count);
        Ok(Some((group, family.rest)))
    }

    /// The only one of `group`, or the only one that is likely.
    fn one_of(&self, group: Vec<CreatureId>, typed: &Span) -> Result<Vec<CreatureId>> {
        let mut likely = group.clone();
        likely.retain(|&who| (self.rank)(&self.state[who]).is_some());
        if likely.is_empty() {
            likely = group;
        }
        if likely.len() == 1 {
            return Ok(likely);
        }
        let labels = quoted(likely.iter().map(|&who| self.state[who].label()), "or");
        Err(which(typed, &format!("{labels}, or use the plural for them all")))
    }

    fn too_few(&self, family: &str, count: usize, typed: &Span) -> Problems {
        let name = &self.state[self.families[family][0].0].name;
        let message = format!("the fight does not have `{}`", typed.text());
        let problem = Diagnostic::error(Code::UnknownCreature, message).at(typed, "here");
        let left = if count < self.families[family].len() { " left" } else { "" };
        problem.help(format!("it has {count}{left} called `{name}`")).into()
    }

    fn nobody(&self, words: &[Span]) -> Problems {
        let is_name = |word: &&Span| numbers(word).is_none() && !is_any(word, &["a", "an", "the"]);
        let name = words.iter().find(is_name).unwrap_or(&words[0]);
        let known = self.state.creatures().map(|who| &*self.state[who].name);
        Diagnostic::error(Code::UnknownCreature, format!("nobody here is called `{}`", name.text()))
            .at(name, "not in this encounter")
            .suggest(name, known.collect::<IndexSet<_>>())
            .into()
    }
}

fn which(typed: &Span, offers: &str) -> Problems {
    Diagnostic::error(Code::UnknownCreature, format!("which `{}`?", typed.text()))
        .at(typed, "several have this name")
        .help(format!("name {offers}"))
        .into()
}

/// A creature's label in comparable form, parted from any number at its end.
fn label(state: &FightState, who: CreatureId) -> (String, Option<usize>) {
    let label = normalise(&state[who].label());
    match label.rsplit_once('_').map(|(family, number)| (family, number.parse())) {
        Some((family, Ok(number))) => (family.to_owned(), Some(number)),
        _ => (label, None),
    }
}

/// Each start of `words` that could be a name, the longest first, with the words after it.
fn beginnings(words: &[Span]) -> impl Iterator<Item = (Span, &[Span])> {
    let lengths = (1..=words.len().min(LONGEST)).rev();
    let lengths = lengths.filter(|&length| !is_comma(&words[length - 1]));
    lengths.map(|length| (words[0].to(&words[length - 1]), &words[length..]))
}

/// Whether each word of `part` begins a word of `name`, in the same order.
fn is_part(part: &str, name: &str) -> bool {
    let mut words = name.split('_');
    part.chars().count() >= SHORTEST
        && part != "for"
        && part.split('_').all(|start| words.any(|word| word.starts_with(start)))
}

fn is_joiner(word: &Span) -> bool {
    is_comma(word) || is_any(word, &["and", "&"])
}

/// The numbers in `3`, `three`, `third` or `8-10`.
fn numbers(word: &Span) -> Option<RangeInclusive<usize>> {
    let number = numeral(word)?;
    let text = as_typed(number.text());
    let (first, last) = text.split_once('-').unwrap_or((&text, &text));
    Some(first.parse().ok()?..=last.parse().ok()?).filter(|numbers| !numbers.is_empty())
}
