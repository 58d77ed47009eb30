//! What a phrase can say about a creature: its name, its stats and its conditions.

use super::words::{is_any, is_quoted, numeral, unquoted};
use super::{Reader, TIMES, ends, field};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Span;
use crate::base::text::{near, normalise, quoted};
use crate::base::value::{Value, Word};
use crate::compile::stats::{Domain, Owner, Stat};
use crate::input::bestiary::Bestiary;
use crate::input::roster::{Entry, Field, Token};
use crate::input::{reading, vocabulary};

/// Words that only make a phrase read well.
const FILLERS: [&str; 11] =
    ["with", "within", "of", "at", "away", "each", "all", "has", "a", "an", "the"];
const OTHER_UNITS: [&str; 7] = ["m", "metres", "meters", "yd", "yards", "squares", "hexes"];
const STAT_HELP: &str = "give each stat's name and then its value, as in `level 3` or `hd 2`";

fn is_numeric(stat: &Stat) -> bool {
    matches!(stat.domain, Domain::Numbers { .. })
}

fn has_unit(stat: &Stat, word: &str) -> bool {
    let word = word.trim_end_matches('.').replace(['’', '′'], "'").to_lowercase();
    stat.units.contains(&word)
}

fn option(stat: &Stat, word: &str) -> Option<Value> {
    if let Domain::OneOf(options) = &stat.domain { reading::option(word, options) } else { None }
}

fn is_flag(stat: &Stat) -> bool {
    option(stat, "yes").is_some()
}

/// A stat's field, under its own name however that was spelt at `key`.
fn stat_field(stat: &Stat, key: Span, value: Token) -> Field {
    Field { key: Token::new(key, stat.name.as_str()), value }
}

impl Reader<'_> {
    /// Whether `text` can be run together with a number.
    pub fn is_known(&self, text: &str) -> bool {
        TIMES.iter().chain(&["@"]).any(|sign| sign.eq_ignore_ascii_case(text))
            || self.stat_in(text).is_some()
            || vocabulary::stat(self.ruleset, self.owner, &normalise(text)).is_some()
    }

    /// The stat that is measured in `unit`.
    fn stat_in(&self, unit: &str) -> Option<&Stat> {
        vocabulary::stats(self.ruleset, self.owner).find(|stat| has_unit(stat, unit))
    }

    /// The stat whose name, of up to four words, begins `words`, and how many words that takes.
    fn stat(&self, words: &[Span]) -> Option<(&Stat, usize)> {
        let plain = |word: &&Span| word.text().starts_with(|c: char| c.is_alphabetic() || c == '@');
        let keys = (1..=words.iter().take(4).take_while(plain).count()).rev().map(|count| {
            let key = words[0].to(&words[count - 1]);
            (if key.text() == "@" { "distance".to_owned() } else { normalise(key.text()) }, count)
        });
        let keys: Vec<(String, usize)> = keys.collect();
        let own = keys.iter().find_map(|(key, count)| {
            Some((&self.ruleset.stats[self.ruleset.stat(self.owner, key)?], *count))
        });
        own.or_else(|| {
            keys.iter().find_map(|(key, count)| {
                Some((vocabulary::stat(self.ruleset, self.owner, key)?, *count))
            })
        })
    }

    /// The stat that comes after its number, as in `2 HD` or `30 ft`, and the words that both take.
    pub fn value_first(&self, words: &[Span]) -> Option<(&Stat, usize)> {
        let pair = |words: &[Span]| {
            numeral(words.first()?)?;
            let named = self.stat(&words[1..]).filter(|(stat, _)| is_numeric(stat));
            let (stat, length) =
                named.or_else(|| Some((self.stat_in(words.get(1)?.text())?, 1)))?;
            Some((stat, 1 + length, named.is_some()))
        };
        // `2 HD 12 cha` ends with a name. `2 hd 3 cha 12` ends with a number, so 2 is a count.
        let (first, length, named) = pair(words)?;
        let (mut last, mut rest) = (first, &words[length..]);
        for _ in 0..20 {
            if !named || rest.first().and_then(numeral).is_none() {
                break;
            }
            let (stat, length, _) = pair(rest).filter(|(stat, ..)| stat.name != last.name)?;
            (last, rest) = (stat, &rest[length..]);
        }
        Some((first, length))
    }

    fn is_lasting(&self, word: &Span) -> bool {
        let outcome = self.ruleset.outcome(Word::new(word.text()));
        outcome.is_some_and(|id| self.ruleset.outcomes[id].lasts.is_some())
    }

    /// Whether a detail begins `words`, where they could also be a monster's name.
    pub fn begins_detail(&self, words: &[Span]) -> bool {
        let fillers = words.iter().take(3).take_while(|word| is_any(word, &FILLERS)).count();
        (0..=fillers).any(|skipped| self.is_detail(&words[skipped..]))
            && !is_any(&words[0], &super::ARTICLES)
    }

    fn is_detail(&self, words: &[Span]) -> bool {
        let Some(first) = words.first().filter(|word| !is_quoted(word)) else { return false };
        let next_is_number = |at: usize| words.get(at).and_then(numeral).is_some();
        let stands_alone = |at: usize| {
            ends(&words[at..]) || next_is_number(at) || self.stat(&words[at..]).is_some()
        };
        if let Some((stat, length)) = self.stat(words) {
            // Another game's `will` or `radiant` may begin the name of a monster in this one.
            return self.ruleset.stat(self.owner, stat.name.as_str()).is_some()
                || stands_alone(length)
                || option(stat, words[length].text()).is_some()
                || matches!(stat.domain, Domain::Text);
        }
        memory(first).is_some()
            || is_any(first, &["is", "are", "named", "called"])
            || (is_any(first, &TIMES) && next_is_number(1))
            || (self.is_lasting(first) && stands_alone(1))
            || self.denied(words).is_some()
            || self.value_first(words).is_some()
    }

    /// The flag in `not mindless`, and the words that it takes.
    fn denied(&self, words: &[Span]) -> Option<(&Stat, usize)> {
        let (stat, length) =
            is_any(&words[0], &["no", "not"]).then(|| self.stat(&words[1..]))??;
        is_flag(stat).then_some((stat, length + 1))
    }

    /// Reads one name, stat or condition, and gives the words after it.
    pub fn detail<'w>(&self, words: &'w [Span], entry: &mut Entry) -> Result<&'w [Span]> {
        let first = &words[0];
        let (found, length) = if is_quoted(first) {
            (field("name", unquoted(first).into()), 1)
        } else if let Some((stat, length)) = self.stat(words) {
            self.named_stat(stat, length, words)?
        } else if let Some((stat, length)) = self.denied(words) {
            let key = first.to(&words[length - 1]);
            (stat_field(stat, key.clone(), Token::new(key, "no")), length)
        } else if let Some(((stat, length), value)) = self.value_first(words).zip(numeral(first)) {
            (stat_field(stat, words[1].to(&words[length - 1]), value), length)
        } else if let Some(level) = numeral(first).filter(|_| self.owner == Owner::Caster) {
            (field("level", level), 1)
        } else if is_any(first, &["name", "named", "called"]) {
            (field("name", value_after(words, 1)?), 2)
        } else if is_any(first, &TIMES) || is_any(first, &["count"]) {
            (field("count", value_after(words, 1)?), 2)
        } else if let Some(length) = self.condition(words, entry)? {
            return Ok(&words[length..]);
        } else if let Some(found) = self.bare_word(words) {
            found
        } else if is_any(first, &FILLERS) {
            return Ok(&words[1..]);
        } else {
            return Err(self.unknown(first, entry).into());
        };
        entry.fields.push(found);
        Ok(&words[length..])
    }

    /// Reads a stat whose name takes `length` words, and gives how many it takes with its value.
    fn named_stat(&self, stat: &Stat, mut length: usize, words: &[Span]) -> Result<(Field, usize)> {
        let key = words[0].to(&words[length - 1]);
        let is = |at: usize, these: &[&str]| words.get(at).is_some_and(|word| is_any(word, these));
        if is_flag(stat) && words.get(length).is_none_or(|next| option(stat, next.text()).is_none())
        {
            return Ok((stat_field(stat, key.clone(), Token::new(key, "yes")), length));
        }
        // As in `at distance 10` and `charisma of 12`.
        length += usize::from(is(length, &["of", "is", stat.name.as_str()]));
        let mut value = value_after(words, length)?;
        length += 1;
        if is_numeric(stat) {
            value = numeral(&value.span).unwrap_or(value);
            // As in `4 + 1` and `1 1/2`.
            let rest = &words[length..];
            let is_number = |at: usize| rest.get(at).and_then(numeral).is_some();
            let more = if is(length, &["+", "-"]) && is_number(1) {
                2 * usize::from(ends(&rest[2..]) || self.stat(&rest[2..]).is_some())
            } else {
                let fraction = is_number(0) && rest[0].text().contains(['/', '½', '¼', '¾']);
                usize::from(fraction && self.value_first(rest).is_none())
            };
            if more > 0 {
                length += more;
                value = value.span.to(&words[length - 1]).into();
            }
            let unit = words.get(length).is_some_and(|next| has_unit(stat, next.text()));
            let begins_next = self
                .stat(&words[length..])
                .is_some_and(|(_, taken)| words.get(length + taken).and_then(numeral).is_some());
            length += usize::from(unit && !begins_next);
        }
        Ok((stat_field(stat, key, value), length))
    }

    /// Reads `is turned`, `turned` or `turned.rounds_left 3`, and gives how many words it takes.
    fn condition(&self, words: &[Span], entry: &mut Entry) -> Result<Option<usize>> {
        let first = &words[0];
        let (name, detail, length) = if is_any(first, &["is", "are"]) {
            (value_after(words, 1)?, None, 2)
        } else if let Some((outcome, key)) = memory(first) {
            (outcome.into(), Some(Field { key: key.into(), value: value_after(words, 1)? }), 2)
        } else if self.is_lasting(first) {
            (first.clone().into(), None, 1)
        } else {
            return Ok(None);
        };
        let mut recent = entry.conditions.iter_mut().rev().take(crate::base::limits::OUTCOMES);
        match recent.find(|(known, _)| known.text().eq_ignore_ascii_case(name.text())) {
            Some((_, details)) => details.extend(detail),
            None => entry.conditions.push((name, Vec::from_iter(detail))),
        }
        Ok(Some(length))
    }

    /// A word such as `paladin`, which only one stat can be, stands for that stat.
    fn bare_word(&self, words: &[Span]) -> Option<(Field, usize)> {
        (1..=words.len().min(2)).rev().find_map(|length| {
            let word = words[0].to(&words[length - 1]);
            let offers = |stat: &&Stat| matches!(option(stat, word.text()), Some(Value::Word(_)));
            let mut offered = vocabulary::stats(self.ruleset, self.owner).filter(offers);
            let name = offered.next()?.name;
            // A monster's name here is a comma left out.
            let is_monster = || self.owner == Owner::Undead && Bestiary::shipped().has(word.text());
            let plain = !ends(&words[length - 1..]) && offered.all(|stat| stat.name == name);
            // As in `negative energy`.
            let named = words.get(length).is_some_and(|next| is_any(next, &[name.as_str()]));
            let length = length + usize::from(named);
            (plain && !is_monster()).then(|| (field(name.as_str(), word.clone().into()), length))
        })
    }

    fn unknown(&self, word: &Span, entry: &Entry) -> Diagnostic {
        let message = format!("the {} has no stat `{}`", self.owner, word.text());
        let problem =
            Diagnostic::error(Code::UnknownKey, message).at(word, "expected a stat's name");
        let options = vocabulary::stats(self.ruleset, self.owner).flat_map(|stat| {
            if let Domain::OneOf(options) = &stat.domain { &options[..] } else { &[] }
        });
        let options = options.filter(|_| self.owner == Owner::Caster).map(Value::to_string);
        let known = vocabulary::spellings(self.ruleset, self.owner).map(|name| name.to_string());
        let last = entry.fields.last().filter(|last| word.start <= last.value.span.end + 1);
        let measured =
            last.and_then(|last| vocabulary::stat(self.ruleset, self.owner, last.key.text()));
        if let Some(stat) = measured.filter(|stat| stat.units.len() > 1)
            && is_any(word, &OTHER_UNITS)
        {
            return problem.help(format!("give `{}` in {}", stat.name, quoted(&stat.units, "or")));
        }
        if let Some(best) = near(word.text(), known.chain(options)).first() {
            return problem.help(format!("did you mean `{best}`?")).guess(word, best);
        }
        problem.help(match self.owner {
            Owner::Caster => format!("{STAT_HELP}; a name goes in quotes, as in `'Jana' level 3`"),
            Owner::Undead => format!("{STAT_HELP}; put a comma before the next creature"),
        })
    }
}

/// The outcome and the key in `turned.rounds_left`.
fn memory(word: &Span) -> Option<(Span, Span)> {
    let (outcome, key) = word.text().split_once('.')?;
    let named = [outcome, key].iter().all(|part| part.starts_with(char::is_alphabetic));
    named.then(|| (word.locate(outcome), word.locate(key)))
}

/// The value that follows a key of `length` words.
fn value_after(words: &[Span], length: usize) -> Result<Token> {
    if !ends(&words[length..]) {
        return Ok(unquoted(&words[length]).into());
    }
    let key = words[0].to(&words[length - 1]);
    let problem =
        Diagnostic::error(Code::BadValue, format!("`{}` needs a value after it", key.text()));
    Err(problem.at(&key, "no value follows").help(STAT_HELP).into())
}
