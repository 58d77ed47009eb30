//! What a column's heading means under one rule set.

use super::fields;
use crate::base::{Value, Word, near};
use crate::compile::{Domain, Owner, Ruleset, Stat, StatId};
use crate::input::vocabulary::{self, options, spellings};

/// How many words a heading can have beyond those of the stat that it looks like.
const SPARE_WORDS: usize = 3;

/// What a heading stands for.
#[derive(Clone, Copy)]
pub enum HeadingMeaning {
    /// A stat. The rule set's own spellings of it are surer than other people's.
    Stat {
        id: StatId,
        is_own: bool,
    },
    /// One of a stat's words, as in `vulnerable radiant`, which the monster has if its cell says yes.
    Option(StatId, Word),
    /// A field that lists things.
    List,
    /// Nothing, but it looks like this spelling of a stat.
    Near {
        id: StatId,
        spelling: &'static str,
    },
    Nothing,
}

impl HeadingMeaning {
    /// What it gives and, unless that is one of the `needed` stats, which of them it looks like.
    pub fn of(ruleset: &Ruleset, needed: &[StatId], heading: &str) -> [Self; 2] {
        let readings = fields::readings(heading);
        match Self::given(ruleset, &readings) {
            given @ Self::Stat { id, .. } if needed.contains(&id) => [given, Self::Nothing],
            given @ (Self::Option(..) | Self::List) => [given, Self::Nothing],
            given => [given, Self::near(ruleset, needed, &readings)],
        }
    }

    fn given(ruleset: &Ruleset, readings: &[String]) -> Self {
        let stat = |name: &str| ruleset.stat(Owner::Undead, name);
        let option = |word: &str, name: &str| {
            let id = stat(name)?;
            let mut words = options(&ruleset.stats[id]).iter();
            words.find_map(|option| match *option {
                Value::Word(option) if option == word => Some(Self::Option(id, option)),
                _ => None,
            })
        };
        for (nth, name) in readings.iter().enumerate() {
            if let Some(id) = stat(name) {
                return Self::Stat { id, is_own: nth == 0 };
            }
            let leading = || name.split_once('_').and_then(|(word, name)| option(word, name));
            let trailing = || name.rsplit_once('_').and_then(|(name, word)| option(word, name));
            if let Some(found) = leading().or_else(trailing) {
                return found;
            }
        }
        if fields::is_list(&readings[1]) { Self::List } else { Self::Nothing }
    }

    fn near(ruleset: &Ruleset, needed: &[StatId], readings: &[String]) -> Self {
        let first_like = |test: fn(&str, &str) -> bool| {
            let typed =
                needed.iter().filter(|&&id| !matches!(ruleset.stats[id].domain, Domain::Text));
            let mut all =
                typed.flat_map(|&id| spellings(&ruleset.stats[id]).map(move |it| (id, it)));
            all.find(|(_, spelling)| readings[1..].iter().any(|name| test(name, spelling)))
        };
        let is_foreign = || foreign(ruleset, readings).is_some();
        match first_like(holds).or_else(|| first_like(resembles).filter(|_| !is_foreign())) {
            Some((id, spelling)) => Self::Near { id, spelling },
            None => Self::Nothing,
        }
    }
}

/// The stat that some game has under one of these names.
pub fn foreign<'a>(ruleset: &'a Ruleset, readings: &[String]) -> Option<&'a Stat> {
    readings.iter().find_map(|name| vocabulary::stat(ruleset, Owner::Undead, name))
}

/// Whether `typed` is `word` misspelt or cut short.
fn is_slip(typed: &str, word: &str) -> bool {
    typed == word
        || (typed.len() > 2
            && typed.bytes().next() == word.bytes().next()
            && (word.starts_with(typed) || (word.len() > 3 && !near(typed, [word]).is_empty())))
}

/// Whether `heading` has the words of `name` in any order. Of three or more, the first may be lacking.
fn holds(heading: &str, name: &str) -> bool {
    let count = |text: &str| text.split('_').count();
    let has = |word: &str| {
        heading
            .split('_')
            .any(|typed| is_slip(typed, word) || (word.len() > 2 && typed.starts_with(word)))
    };
    count(name) > 1
        && name.split('_').skip(usize::from(count(name) > 2)).all(has)
        && heading.split('_').filter(|typed| !name.contains(typed)).count() <= SPARE_WORDS
}

/// Whether `heading` is `name` run together, or a slip for a name of one word.
fn resembles(heading: &str, name: &str) -> bool {
    let letters = |text| str::bytes(text).filter(|&letter| letter != b'_');
    letters(heading).eq(letters(name)) || (!name.contains('_') && is_slip(heading, name))
}
