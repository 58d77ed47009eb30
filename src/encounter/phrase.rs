//! Creatures in a few words: `level 3, cha 12` and `3 ghouls at 10, ghast at 20`.
//!
//! A creature is an optional count, a kind or a name in quotes, and then stats. After a comma, a
//! stat carries on the same creature, and anything else begins the next.

use super::roster::{Entry, Field, Token};
use super::{reading, vocabulary};
use crate::compile::Ruleset;
use crate::compile::stats::{Domain, Owner, Stat};
use crate::diagnostic::{Diagnostic, Result};
use crate::number::Number;
use crate::source::Span;
use crate::text::normalise;

const QUOTES: [char; 3] = ['"', '“', '”'];

/// The words of `line`. A comma is a word, and so is a text in quotes, quotes included.
pub fn words(line: &Span) -> Vec<Span> {
    let gap = |c: char| c.is_whitespace() || c == '=' || c == ':';
    let mut words = Vec::new();
    let mut rest = line.text().trim_start_matches(gap);
    while let Some(first) = rest.chars().next() {
        let after = first.len_utf8();
        let length = if QUOTES.contains(&first) {
            rest[after..]
                .match_indices(QUOTES)
                .next()
                .map_or(rest.len(), |(at, quote)| after + at + quote.len())
        } else if first == ',' || first == ';' {
            after
        } else {
            rest.find(|c| gap(c) || c == ',' || c == ';').unwrap_or(rest.len())
        };
        words.push(line.locate(&rest[..length]));
        rest = rest[length..].trim_start_matches(gap);
    }
    words
}

pub fn is_comma(word: &Span) -> bool {
    matches!(word.text(), "," | ";")
}

/// A word without its quotes, if it has any.
pub fn unquoted(word: &Span) -> Span {
    word.locate(word.text().trim_matches(QUOTES))
}

/// The casters or undead that `phrase` describes.
pub fn entries(ruleset: &Ruleset, owner: Owner, phrase: &Span) -> Result<Vec<Entry>> {
    let reader = Reader { ruleset, owner };
    let mut entries: Vec<Entry> = Vec::new();
    for mut piece in words(phrase).split(is_comma).filter(|piece| !piece.is_empty()) {
        if piece.len() > 1 && piece[0].text().eq_ignore_ascii_case("and") {
            piece = &piece[1..];
        }
        let span = piece[0].to(&piece[piece.len() - 1]);
        let goes_on = !piece[0].text().starts_with(QUOTES)
            && (owner == Owner::Caster || reader.begins_detail(piece));
        let mut entry = entries.pop_if(|_| goes_on).unwrap_or_else(|| Entry::new(span.clone()));
        entry.span = entry.span.to(&span);
        if owner == Owner::Undead && !goes_on {
            piece = reader.heading(piece, &mut entry);
        }
        while !piece.is_empty() {
            piece = reader.detail(piece, &mut entry)?;
        }
        entries.push(entry);
    }
    Ok(entries)
}

struct Reader<'a> {
    ruleset: &'a Ruleset,
    owner: Owner,
}

fn field(key: &str, value: Span) -> Field {
    Field { key: Token::new(value.clone(), key), value: value.into() }
}

impl Reader<'_> {
    /// The stat whose name, of up to three words, begins `words`, and how many words that takes.
    fn stat(&self, words: &[Span]) -> Option<(&Stat, usize)> {
        let keys = || {
            (1..=words.len().min(3))
                .rev()
                .map(|count| (normalise(words[0].to(&words[count - 1]).text()), count))
        };
        let own = keys().find_map(|(key, count)| {
            Some((&self.ruleset.stats[self.ruleset.stat(self.owner, &key)?], count))
        });
        own.or_else(|| {
            keys().find_map(|(key, count)| {
                Some((vocabulary::stat(self.ruleset, self.owner, &key)?, count))
            })
        })
    }

    fn begins_detail(&self, words: &[Span]) -> bool {
        let first = words[0].text();
        let memory = first
            .split_once('.')
            .is_some_and(|(a, b)| [a, b].iter().all(|part| part.starts_with(char::is_alphabetic)));
        !first.starts_with(QUOTES)
            && (memory || first.eq_ignore_ascii_case("is") || self.stat(words).is_some())
    }

    /// Reads the count and the kind, and gives the words after them.
    fn heading<'w>(&self, mut words: &'w [Span], entry: &mut Entry) -> &'w [Span] {
        let first = words[0].text().to_lowercase();
        if Number::parse(&first).is_some() {
            entry.fields.push(field("count", words[0].clone()));
            words = &words[1..];
        } else if words.len() > 1 && (first == "a" || first == "an") {
            words = &words[1..];
        }
        let ends =
            |at: &usize| words[*at].text().starts_with(QUOTES) || self.begins_detail(&words[*at..]);
        let length = (0..words.len()).find(ends).unwrap_or(words.len());
        if length > 0 {
            entry.fields.push(field("kind", words[0].to(&words[length - 1])));
        }
        &words[length..]
    }

    /// Reads one name, stat or condition, and gives the words after it.
    fn detail<'w>(&self, words: &'w [Span], entry: &mut Entry) -> Result<&'w [Span]> {
        let first = &words[0];
        if first.text().starts_with(QUOTES) {
            entry.fields.push(field("name", unquoted(first)));
            return Ok(&words[1..]);
        }
        if let Some((stat, length)) = self.stat(words) {
            let key = first.to(&words[length - 1]);
            let flag = matches!(&stat.domain, Domain::OneOf(options) if reading::option("yes", options).is_some()
                && words.get(length).is_none_or(|next| reading::option(next.text(), options).is_none()));
            if flag {
                entry.fields.push(Field { value: Token::new(key.clone(), "yes"), key: key.into() });
                return Ok(&words[length..]);
            }
            let value = value_after(words, length)?;
            let unit = words.get(length + 1).is_some_and(|next| {
                stat.units.contains(&normalise(next.text()))
                    && self.stat(&words[length + 1..]).is_none()
            });
            entry.fields.push(Field { key: key.into(), value: value.into() });
            return Ok(&words[length + 1 + usize::from(unit)..]);
        }
        if first.text().eq_ignore_ascii_case("is") {
            entry.conditions.push((value_after(words, 1)?.into(), Vec::new()));
            return Ok(&words[2..]);
        }
        if let Some((outcome, key)) = first.text().split_once('.') {
            let detail =
                Field { key: first.locate(key).into(), value: value_after(words, 1)?.into() };
            match entry
                .conditions
                .iter_mut()
                .find(|(name, _)| name.text().eq_ignore_ascii_case(outcome))
            {
                Some((_, details)) => details.push(detail),
                None => entry.conditions.push((first.locate(outcome).into(), vec![detail])),
            }
            return Ok(&words[2..]);
        }
        self.bare_word(words, entry)
    }

    /// A word such as `paladin`, which only one stat can be, stands for that stat.
    fn bare_word<'w>(&self, words: &'w [Span], entry: &mut Entry) -> Result<&'w [Span]> {
        for length in (1..=words.len().min(2)).rev() {
            let word = words[0].to(&words[length - 1]);
            let offers = |stat: &&Stat| {
                matches!(&stat.domain, Domain::OneOf(options)
                if matches!(reading::option(word.text(), options), Some(crate::value::Value::Word(_))))
            };
            let mut names: Vec<_> = vocabulary::stats(self.ruleset, self.owner)
                .filter(offers)
                .map(|stat| stat.name)
                .collect();
            names.sort_unstable();
            names.dedup();
            if let [name] = names[..] {
                entry.fields.push(field(name.as_str(), word));
                return Ok(&words[length..]);
            }
        }
        let stats = vocabulary::stats(self.ruleset, self.owner).map(|stat| stat.name);
        let problem = Diagnostic::error(
            "unknown-key",
            format!("the {} has no stat `{}`", self.owner, words[0].text()),
        )
        .at(&words[0], "expected a stat's name")
        .help("give each stat's name and then its value, as in `level 3` or `hd 2`");
        Err(problem.suggest(&words[0], stats).into())
    }
}

/// The value that follows a key of `length` words.
fn value_after(words: &[Span], length: usize) -> Result<Span> {
    words.get(length).map(unquoted).ok_or_else(|| {
        let key = words[0].to(&words[length - 1]);
        Diagnostic::error("bad-value", format!("`{}` needs a value after it", key.text()))
            .at(&key, "no value follows")
            .help("give each stat's name and then its value, as in `level 3` or `hd 2`")
            .into()
    })
}
