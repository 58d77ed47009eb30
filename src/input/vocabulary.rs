//! The keys that other games read, so that one encounter can serve them all.

use std::sync::LazyLock;

use super::{Datum, reading};
use crate::base::{Source, Value, Word};
use crate::compile::{Domain, NoFiles, Owner, Ruleset, Stat, StatId};

const TEXT: &str = include_str!("../../rulesets/shared/vocabulary.txt");

/// Compiled only when an encounter has a key that its own rule set does not read.
pub static SHARED: LazyLock<Ruleset> = LazyLock::new(|| {
    let source = Source::new("vocabulary", TEXT);
    Ruleset::new(&source, &[], &NoFiles).expect("the tests compile it")
});

/// [`SHARED`], unless its text shows that it has no name or unit that begins as `typed` does. Most
/// phrases then need not wait for it to be compiled.
pub fn shared_with(typed: &str) -> Option<&'static Ruleset> {
    static WORDS: LazyLock<String> = LazyLock::new(|| TEXT.to_ascii_lowercase());
    let start = typed.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    WORDS.contains(&start.to_ascii_lowercase()).then(|| &*SHARED)
}

/// The rule set's own stats, then the shared ones.
pub fn stats(ruleset: &Ruleset, owner: Owner) -> impl Iterator<Item = &Stat> {
    let shared = std::iter::once_with(|| &SHARED.stats).flatten();
    ruleset.stats.iter().chain(shared).filter(move |stat| stat.owner == owner)
}

/// The first of [`stats`] with this spelling, given in comparable form.
pub fn stat<'a>(ruleset: &'a Ruleset, owner: Owner, key: &str) -> Option<&'a Stat> {
    stats(ruleset, owner).find(|stat| spellings(stat).any(|spelling| spelling == key))
}

/// A stat's name, and then its other spellings.
pub fn spellings(stat: &Stat) -> impl Iterator<Item = &'static str> + Clone {
    [&stat.name].into_iter().chain(&stat.also).copied().map(Word::as_str)
}

/// The spellings of [`stats`] that a slip could be meant for.
pub fn suggestions(ruleset: &Ruleset, owner: Owner) -> impl Iterator<Item = &'static str> {
    let long_enough = |stat| spellings(stat).filter(move |key| key.len() > 2 || stat.name == *key);
    stats(ruleset, owner).flat_map(long_enough)
}

/// The words that a stat offers. A number or a text has none.
pub fn options(stat: &Stat) -> &[Value] {
    if let Domain::OneOf(options) = &stat.domain { options } else { &[] }
}

/// Whether any formula reads a stat.
pub fn is_read(ruleset: &Ruleset, id: StatId) -> bool {
    ruleset.references.iter().any(|(_, declared)| ruleset.stats[id].span.contains(declared))
}

/// Whether someone who gives this value of a shared stat would expect it to change the result.
pub fn is_unusual(stat: &Stat, token: &Datum) -> bool {
    let usual = options(stat).first().copied().unwrap_or(Value::whole(0));
    !stat.optional && reading::value(stat, token).ok() != Some(usual)
}
