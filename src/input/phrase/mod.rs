//! Creatures in a few words: `level 3, cha 12` and `3 ghouls at 10, ghast at 20`.
//!
//! A creature is an optional count, a kind or a name in quotes, and then details. After a comma or
//! `and`, a detail carries on the same creature, and anything else begins the next.

mod details;
mod mentions;

use super::reading::{is_any, is_comma, is_ordinal, is_quoted, numeral, words};
use super::rolled::random_size;
use super::{Datum, Entry, RosterField};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::compile::{Owner, Ruleset};

const TIMES: [&str; 2] = ["x", "×"];
const ARTICLES: [&str; 3] = ["a", "an", "the"];
/// Words that only make a phrase read well.
const FILLERS: [&str; 11] =
    ["with", "within", "of", "at", "away", "each", "all", "has", "a", "an", "the"];

/// Reads phrases about one side, in the words that a rule set gives meaning to.
struct PhraseReader<'a> {
    ruleset: &'a Ruleset,
    owner: Owner,
}

/// The casters or undead that `phrase` describes.
pub fn entries(ruleset: &Ruleset, owner: Owner, phrase: &Span) -> Result<Vec<Entry>> {
    let reader = PhraseReader { ruleset, owner };
    let all: Vec<Span> = words(phrase).iter().flat_map(|word| reader.parted(word)).collect();
    let mut entries: Vec<Entry> = Vec::new();
    let mut rest = &all[..];
    while let Some(start) = rest.iter().position(|word| !is_joint(word)) {
        let joints = &rest[..start];
        rest = &rest[start..];
        let mut entry = Entry::new(rest[0].clone());
        if let Some(last) = entries.pop_if(|last| reader.goes_on(last, joints, rest)) {
            entry = last;
        } else if owner == Owner::Undead {
            rest = reader.heading(rest, &mut entry)?;
        }
        while !ends(rest) {
            rest = &rest[reader.detail(rest, &mut entry)?..];
        }
        entry.span = entry.span.to(&all[all.len() - rest.len() - 1]);
        entries.push(entry);
    }
    let is_only_counted = |entry: &&Entry| {
        entry.conditions.is_empty() && entry.fields.iter().all(|field| field.key.text() == "count")
    };
    if owner == Owner::Undead
        && let Some(entry) = entries.iter().find(is_only_counted)
    {
        let problem = Diagnostic::error(Code::BadValue, "this does not say what the undead are")
            .at(&entry.span, "a kind or Hit Dice should be here")
            .help("describe each group in full, as in `2 ghouls at 10, ghoul at 15, 3 x 1/2 HD`");
        return Err(problem.into());
    }
    Ok(entries)
}

/// Whether `word` comes between creatures, or between details.
fn is_joint(word: &Span) -> bool {
    is_comma(word) || is_any(word, &["and", "&", "+", "plus"])
}

fn ends(words: &[Span]) -> bool {
    words.first().is_none_or(is_joint)
}

fn begins_with(words: &[Span], these: &[&str]) -> bool {
    words.first().is_some_and(|word| is_any(word, these))
}

fn begins_with_number(words: &[Span]) -> bool {
    words.first().and_then(numeral).is_some()
}

/// A count such as `d6`, which does not begin as a number does.
fn as_dice(word: &Span) -> Option<Datum> {
    random_size(word.text()).map(|_| word.clone().into())
}

/// From the first of `words` to the last.
fn joined(words: &[Span]) -> Span {
    words[0].to(&words[words.len() - 1])
}

/// Gives `entry` a value for `key`, however that was spelt at `place`.
fn give(entry: &mut Entry, key: &str, place: &[Span], value: Datum) {
    entry.fields.push(RosterField { key: Datum::new(joined(place), key), value });
}

impl PhraseReader<'_> {
    /// Whether `words` say more about the `last` creature.
    fn goes_on(&self, last: &Entry, joints: &[Span], words: &[Span]) -> bool {
        if is_quoted(&words[0]) || self.owner == Owner::Caster {
            return !is_quoted(&words[0]);
        }
        // `ghoul, 4 HD` is one creature. `2 HD, 4 HD` and `ghoul, 4 HD wight` are two.
        let Some(found) = self.value_first(words) else { return self.begins_detail(words) };
        let after = &words[found.length..];
        joints.iter().all(is_comma)
            && last.fields.iter().all(|field| found.stat.name != field.key.text())
            && (ends(after) || self.begins_detail(after))
    }

    /// Reads the count and the kind, and gives the words after them.
    fn heading<'w>(&self, mut words: &'w [Span], entry: &mut Entry) -> Result<&'w [Span]> {
        if begins_with(words, &ARTICLES) && !ends(&words[1..]) {
            words = &words[1..];
        }
        if self.value_first(words).is_none()
            && let Some(count) = numeral(&words[0]).or_else(|| as_dice(&words[0]))
        {
            // `a second ghoul` is one more.
            if !is_ordinal(&words[0]) {
                give(entry, "count", &words[..1], count);
            }
            words = &words[if begins_with(&words[1..], &TIMES) { 2 } else { 1 }..];
        }
        if self.value_first(words).is_some() {
            words = &words[self.detail(words, entry)?..];
        }
        let is_past = |rest: &[Span]| ends(rest) || is_quoted(&rest[0]) || self.begins_detail(rest);
        let (kind, rest) =
            words.split_at((0..words.len()).take_while(|&at| !is_past(&words[at..])).count());
        if !kind.is_empty() {
            give(entry, "kind", kind, joined(kind).into());
        }
        Ok(rest)
    }
}
