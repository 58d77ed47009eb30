//! What a phrase can say about a creature: its name, its stats and its conditions.
//!
//! Each reader here adds to an entry, and gives the number of words that it took.

use super::mentions::{Mention, begins_with_option, dotted, is_flag, is_numeric};
use super::{FILLERS, PhraseReader, TIMES, begins_with, begins_with_number, ends, give, joined};
use crate::base::{Code, Diagnostic, Result, Span, Value, limits, quoted};
use crate::compile::{Owner, Stat};
use crate::input::reading::{self, is_any, is_quoted, is_unit, numeral, unquoted};
use crate::input::vocabulary::{self, options};
use crate::input::{Bestiary, Datum, Entry, RosterField};

const OTHER_UNITS: [&str; 7] = ["m", "metres", "meters", "yd", "yards", "squares", "hexes"];
const ONE_LEVEL: &str = "give the one level that turns undead, adding up any classes that count";
const STAT_HELP: &str = "give each stat's name and then its value, as in `level 3` or `hd 2`";

impl PhraseReader<'_> {
    /// Reads one name, stat or condition.
    pub fn detail(&self, words: &[Span], entry: &mut Entry) -> Result<usize> {
        let first = &words[0];
        if is_quoted(first) {
            give(entry, "name", &words[..1], unquoted(first).into());
            Ok(1)
        } else if let Some(name) = self.stat(words) {
            self.named_stat(name, words, entry)
        } else if let Some(Mention { stat, length }) = self.denied(words) {
            let said = &words[..length];
            give(entry, stat.name.as_str(), said, Datum::new(joined(said), "no"));
            Ok(length)
        } else if let Some((found, value)) = self.value_first(words).zip(numeral(first)) {
            give(entry, found.stat.name.as_str(), &words[1..found.length], value);
            Ok(found.length)
        } else if let Some(level) = numeral(first).filter(|_| self.owner == Owner::Caster) {
            give(entry, "level", &words[..1], level);
            Ok(1)
        } else if is_any(first, &["name", "named", "called"]) {
            give(entry, "name", &words[..1], value_after(words, 1)?);
            Ok(2)
        } else if is_any(first, &TIMES) || is_any(first, &["count"]) {
            give(entry, "count", &words[..1], value_after(words, 1)?);
            Ok(2)
        } else if is_any(first, &["is", "are"]) {
            condition(entry, value_after(words, 1)?, None);
            Ok(2)
        } else if let Some([outcome, key]) = dotted(first) {
            let memory = RosterField { key: key.into(), value: value_after(words, 1)? };
            condition(entry, outcome.into(), Some(memory));
            Ok(2)
        } else if self.is_lasting(first) {
            condition(entry, first.clone().into(), None);
            Ok(1)
        } else if let Some(length) = (1..=2).rev().find_map(|n| self.bare_word(words, n, entry)) {
            Ok(length)
        } else if is_any(first, &FILLERS) {
            Ok(1)
        } else {
            Err(self.unknown(first, entry).into())
        }
    }

    /// Reads a stat's name and its value. A flag's name alone means yes.
    fn named_stat(&self, name: Mention, words: &[Span], entry: &mut Entry) -> Result<usize> {
        let Mention { stat, mut length } = name;
        let (key, after) = words.split_at(length);
        if is_flag(stat) && !begins_with_option(after, stat) {
            give(entry, stat.name.as_str(), key, Datum::new(joined(key), "yes"));
            return Ok(length);
        }
        // As in `at distance 10` and `charisma of 12`.
        if begins_with(after, &["of", "is", stat.name.as_str()]) {
            length += 1;
        }
        let mut value = value_after(words, length)?;
        length += 1;
        if is_numeric(stat) {
            let more = self.rest_of_number(&words[length..]);
            length += more;
            value = match more {
                0 => numeral(&value.span).unwrap_or(value),
                _ => value.span.to(&words[length - 1]).into(),
            };
            length += usize::from(self.begins_with_unit(&words[length..], stat));
        }
        give(entry, stat.name.as_str(), key, value);
        Ok(length)
    }

    /// How many of `words` carry on the number before them, as in `4 + 1` and `1 1/2`.
    fn rest_of_number(&self, words: &[Span]) -> usize {
        if begins_with(words, &["+", "-"]) && begins_with_number(&words[1..]) {
            // In `hd 4 + 2 ghouls`, the sign joins two groups.
            return if ends(&words[2..]) || self.stat(&words[2..]).is_some() { 2 } else { 0 };
        }
        let is_fraction =
            begins_with_number(words) && words[0].text().contains(['/', '½', '¼', '¾']);
        usize::from(is_fraction && self.value_first(words).is_none())
    }

    /// Whether `words` begin with a unit of `stat`, and not with the next stat's name.
    fn begins_with_unit(&self, words: &[Span], stat: &Stat) -> bool {
        words.first().is_some_and(|word| is_unit(stat, word.text()))
            && !self.stat(words).is_some_and(|next| begins_with_number(&words[next.length..]))
    }

    /// Reads `length` words such as `divine champion`, if only one stat can be that.
    fn bare_word(&self, words: &[Span], length: usize, entry: &mut Entry) -> Option<usize> {
        let (said, after) =
            words.split_at_checked(length).filter(|_| !ends(&words[length - 1..]))?;
        let word = joined(said);
        let offers = |stat: &&Stat| {
            matches!(reading::option(word.text(), options(stat)), Some(Value::Word(_)))
        };
        let mut offering = vocabulary::stats(self.ruleset, self.owner).filter(offers);
        let name = offering.next()?.name;
        // A monster's name here is a comma left out.
        let is_monster =
            self.owner == Owner::Undead && Bestiary::shipped().get(word.text()).is_some();
        if is_monster || offering.any(|stat| stat.name != name) {
            return None;
        }
        give(entry, name.as_str(), said, word.into());
        // The stat's name can follow, as in `negative energy`.
        Some(length + usize::from(begins_with(after, &[name.as_str()])))
    }

    fn unknown(&self, word: &Span, entry: &Entry) -> Diagnostic {
        let message = format!("the {} has no stat `{}`", self.owner, word.text());
        let problem =
            Diagnostic::error(Code::UnknownKey, message).at(word, "expected a stat's name");
        if is_any(word, &OTHER_UNITS)
            && let Some(last) =
                entry.fields.last().filter(|last| word.start <= last.value.span.end + 1)
            && let Some(stat) = vocabulary::stat(self.ruleset, self.owner, last.key.text())
            && stat.units.len() > 1
        {
            return problem.help(format!("give `{}` in {}", stat.name, quoted(&stat.units, "or")));
        }
        if self.owner == Owner::Caster && word.text().starts_with('/') {
            let problem = Diagnostic::error(Code::BadValue, "a caster has one class and one level");
            return problem.at(word, "a second class begins here").help(ONE_LEVEL);
        }
        let mut known: Vec<String> =
            vocabulary::suggestions(self.ruleset, self.owner).map(String::from).collect();
        let mut advice = "put a comma before the next creature";
        if self.owner == Owner::Caster {
            let offered = vocabulary::stats(self.ruleset, self.owner).flat_map(options);
            known.extend(offered.map(Value::to_string));
            advice = "a name goes in quotes, as in `'Jana' level 3`";
        }
        problem.help(format!("{STAT_HELP}; {advice}")).suggest(word, known)
    }
}

/// Gives `entry` the condition `name` unless it has it, and adds any `memory` to it.
fn condition(entry: &mut Entry, name: Datum, memory: Option<RosterField>) {
    let mut recent = entry.conditions.iter_mut().rev().take(limits::OUTCOMES);
    match recent.find(|(known, _)| known.text().eq_ignore_ascii_case(name.text())) {
        Some((_, memories)) => memories.extend(memory),
        None => entry.conditions.push((name, Vec::from_iter(memory))),
    }
}

/// The value that follows a key of `length` words.
fn value_after(words: &[Span], length: usize) -> Result<Datum> {
    if !ends(&words[length..]) {
        return Ok(unquoted(&words[length]).into());
    }
    let key = joined(&words[..length]);
    let message = format!("`{}` needs a value after it", key.text());
    Err(Diagnostic::error(Code::BadValue, message)
        .at(&key, "no value follows")
        .help(STAT_HELP)
        .into())
}
