//! Looks ahead in a phrase, to tell the words about stats from those of a monster's name.

use super::{
    ARTICLES, FILLERS, PhraseReader, TIMES, begins_with, begins_with_number, ends, joined,
};
use crate::base::{Number, Span, Value, Word, normalise};
use crate::compile::{Domain, Ruleset, Stat};
use crate::input::reading::{self, is_any, is_quoted, is_unit, numeral};
use crate::input::vocabulary::{self, options};

/// A stat that some words speak of, and how many words they are.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub stat: &'a Stat,
    pub length: usize,
}

pub fn is_numeric(stat: &Stat) -> bool {
    matches!(stat.domain, Domain::Numbers { .. })
}

pub fn is_flag(stat: &Stat) -> bool {
    options(stat).contains(&Value::YES)
}

pub fn begins_with_option(words: &[Span], stat: &Stat) -> bool {
    words.first().is_some_and(|word| reading::option(word.text(), options(stat)).is_some())
}

/// The outcome and the key in `turned.rounds_left`.
pub fn dotted(word: &Span) -> Option<[Span; 2]> {
    let parts: [&str; 2] = word.text().split_once('.')?.into();
    let are_names = parts.iter().all(|part| part.starts_with(char::is_alphabetic));
    are_names.then(|| parts.map(|part| word.locate(part)))
}

impl<'a> PhraseReader<'a> {
    /// Takes the brackets off `word`, and parts a number from a name: `2HD`, `3rd-level`, `cha12`.
    pub fn parted(&self, word: &Span) -> Vec<Span> {
        let text = word.text().trim_start_matches('(').trim_end_matches(')');
        // A stat block's `12 (+1)` is 12.
        let is_signed = text.starts_with(['+', '-', '−', '–']) && Number::parse(text).is_some();
        if text.is_empty() || (is_signed && word.text() == format!("({text})")) {
            return Vec::new();
        }
        if is_quoted(word) {
            return vec![word.clone()];
        }
        if let Some((count, kind)) = text.split_once('×')
            && Number::parse(count).is_some()
            && !kind.is_empty()
        {
            return vec![word.locate(count), word.locate(kind)];
        }
        let is_letter = |c: char| c.is_alphabetic() || "_'’′×@".contains(c);
        let go_together =
            |number: &Span, name: &Span| numeral(number).is_some() && self.is_known(name.text());
        for (at, next) in text.char_indices().skip(1).take(30) {
            let (before, after) = text.split_at(at);
            let is_edge = (before.ends_with(is_letter) != is_letter(next) && next != '-')
                || (before.ends_with('-') && next.is_numeric());
            let [left, right] = [before.trim_end_matches('-'), after].map(|half| word.locate(half));
            let parts = is_edge && (go_together(&left, &right) || go_together(&right, &left));
            if parts && !self.is_known(text) {
                return vec![left, right];
            }
        }
        vec![word.locate(text)]
    }

    /// Whether `text` can be run together with a number.
    fn is_known(&self, text: &str) -> bool {
        ["x", "X", "×", "@"].contains(&text)
            || self.measured_in(text).is_some()
            || vocabulary::stat(self.ruleset, self.owner, &normalise(text)).is_some()
    }

    fn measured_in(&self, unit: &str) -> Option<&'a Stat> {
        let among = |ruleset: &'a Ruleset| {
            ruleset.stats.iter().find(|stat| stat.owner == self.owner && is_unit(stat, unit))
        };
        among(self.ruleset).or_else(|| among(vocabulary::shared_with(unit)?))
    }

    /// The stat whose name, of up to four words, begins `words`. The rule set's own come first.
    pub fn stat(&self, words: &[Span]) -> Option<Mention<'a>> {
        let is_plain =
            |word: &&Span| word.text().starts_with(|c: char| c.is_alphabetic() || c == '@');
        let longest = words.iter().take(4).take_while(is_plain).count();
        let among = |ruleset: &'a Ruleset| {
            (1..=longest).rev().find_map(|length| {
                let key = normalise(joined(&words[..length]).text());
                let id = ruleset.stat(self.owner, if key == "@" { "distance" } else { &key })?;
                Some(Mention { stat: &ruleset.stats[id], length })
            })
        };
        among(self.ruleset)
            .or_else(|| among(vocabulary::shared_with(words[..longest].first()?.text())?))
    }

    /// A number and then a stat's name or unit, as in `2 HD` or `30 ft`.
    fn number_and_stat(&self, words: &[Span]) -> Option<Mention<'a>> {
        numeral(words.first()?)?;
        match self.stat(&words[1..]) {
            Some(name) if is_numeric(name.stat) => {
                Some(Mention { length: 1 + name.length, ..name })
            }
            _ => Some(Mention { stat: self.measured_in(words.get(1)?.text())?, length: 2 }),
        }
    }

    /// As [`Self::number_and_stat`], unless the number is a count: `2 HD 12 cha` pairs off to its
    /// end, while `2 hd 3 cha 12` has a number left over.
    pub fn value_first(&self, words: &[Span]) -> Option<Mention<'a>> {
        const MOST_PAIRS: usize = 20;
        let first = self.number_and_stat(words)?;
        let is_named = self.stat(&words[1..]).is_some_and(|name| is_numeric(name.stat));
        let mut last = first.stat;
        let mut rest = &words[first.length..];
        for _ in 0..MOST_PAIRS {
            if !is_named || !begins_with_number(rest) {
                break;
            }
            let next = self.number_and_stat(rest).filter(|next| next.stat.name != last.name)?;
            last = next.stat;
            rest = &rest[next.length..];
        }
        Some(first)
    }

    /// The flag in `not mindless`.
    pub fn denied(&self, words: &[Span]) -> Option<Mention<'a>> {
        words.first().filter(|word| is_any(word, &["no", "not"]))?;
        let name = self.stat(&words[1..]).filter(|name| is_flag(name.stat))?;
        Some(Mention { length: 1 + name.length, ..name })
    }

    pub fn is_lasting(&self, word: &Span) -> bool {
        self.ruleset.lasting(Word::new(word.text())).is_some()
    }

    /// Whether a detail begins `words`, where they could also be a monster's name.
    pub fn begins_detail(&self, words: &[Span]) -> bool {
        let fillers = words.iter().take(3).take_while(|word| is_any(word, &FILLERS)).count();
        !begins_with(words, &ARTICLES) && (0..=fillers).any(|at| self.is_detail(&words[at..]))
    }

    fn is_detail(&self, words: &[Span]) -> bool {
        let Some(first) = words.first().filter(|word| !is_quoted(word)) else { return false };
        let is_no_name = |rest| ends(rest) || begins_with_number(rest) || self.stat(rest).is_some();
        if let Some(Mention { stat, length }) = self.stat(words) {
            // Another game's `will` or `radiant` may begin the name of a monster in this one.
            return self.ruleset.stat(self.owner, stat.name.as_str()).is_some()
                || is_no_name(&words[length..])
                || begins_with_option(&words[length..], stat);
        }
        dotted(first).is_some()
            || is_any(first, &["is", "are", "named", "called"])
            || (is_any(first, &TIMES) && begins_with_number(&words[1..]))
            || (self.is_lasting(first) && is_no_name(&words[1..]))
            || self.denied(words).is_some()
            || self.value_first(words).is_some()
    }
}
