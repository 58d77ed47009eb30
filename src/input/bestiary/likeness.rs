//! Whether a heading that names no stat looks like one. All names here are in comparable form.

use super::fields;
use super::headings::{Bearing, Gives, Sureness};
use crate::base::{Value, near};
use crate::compile::{Stat, StatId};
use crate::input::vocabulary::{options, spellings};

/// How many words a heading can have beyond those of the stat that it looks like.
const SPARE_WORDS: usize = 3;

/// A name that a heading may look like.
pub struct Likeness {
    name: String,
    /// Whether it is from `fields.txt`, and so must be matched to the letter.
    is_hint: bool,
    pub bearing: Bearing,
}

impl Likeness {
    /// Each spelling of `stat`, with one of its words and then alone, and the hints for it.
    pub fn of(id: StatId, stat: &Stat) -> Vec<Self> {
        let new = |name: String, is_hint, gives| Self {
            name,
            is_hint,
            bearing: Bearing { id, sureness: Sureness::Alike, gives },
        };
        let words = options(stat).iter().filter_map(|option| match *option {
            Value::Word(word) => Some(word),
            _ => None,
        });
        let mut all = Vec::new();
        // A word as short as `at` is too common to look like anything.
        for name in spellings(stat).filter(|name| name.len() > 2) {
            all.extend(words.clone().map(|it| new(format!("{it}_{name}"), false, Gives::Word(it))));
            all.push(new(name.trim_start_matches("trait_").into(), false, Gives::Itself));
        }
        // A hint does not say which of the stat's words is meant, and any shows that one is.
        let gives = words.clone().next_back().map_or(Gives::Itself, Gives::Word);
        all.extend(fields::hints(stat.name.as_str()).map(|hint| new(hint.into(), true, gives)));
        all
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name
    }

    /// Whether `heading` has all its words, if it has several.
    pub fn is_in(&self, heading: &str) -> bool {
        if !self.name.contains('_') {
            return false;
        } else if self.is_hint {
            return has_phrase(heading, &self.name);
        }
        let has = |word: &str| {
            let is_it =
                |typed: &str| is_slip(typed, word) || (word.len() > 2 && typed.starts_with(word));
            heading.split('_').any(is_it)
        };
        let spare = || heading.split('_').filter(|typed| !self.name.contains(typed)).count();
        self.name.split('_').all(has)
            && (spare() <= SPARE_WORDS || matches!(self.bearing.gives, Gives::Word(_)))
    }

    /// Whether `heading` is its words run together, or a slip for its one word.
    pub fn resembles(&self, heading: &str) -> bool {
        let letters = |text| str::bytes(text).filter(|&letter| letter != b'_');
        letters(heading).eq(letters(&self.name))
            || (!self.is_hint && !self.name.contains('_') && is_slip(heading, &self.name))
    }
}

/// Whether `heading` has the words of `phrase` side by side.
fn has_phrase(heading: &str, phrase: &str) -> bool {
    heading.match_indices(phrase).any(|(at, _)| {
        let (before, after) = (&heading[..at], &heading[at + phrase.len()..]);
        (before.is_empty() || before.ends_with('_')) && (after.is_empty() || after.starts_with('_'))
    })
}

/// Whether `typed` is `word` misspelt or cut short.
fn is_slip(typed: &str, word: &str) -> bool {
    typed == word
        || (typed.len() > 2
            && typed.bytes().next() == word.bytes().next()
            && (word.starts_with(typed) || (word.len() > 3 && !near(typed, [word]).is_empty())))
}
