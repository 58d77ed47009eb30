//! Creatures in a few words: `level 3, cha 12` and `3 ghouls at 10, ghast at 20`.
//!
//! A creature is an optional count, a kind or a name in quotes, and then details. After a comma or
//! `and`, a detail carries on the same creature, and anything else begins the next.

mod details;
mod words;

use super::roster::{Entry, Field, Token};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Span;
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
pub use words::{is_any, is_comma, unquoted, words};
use words::{is_quoted, numeral, parted};

const TIMES: [&str; 2] = ["x", "×"];
const ARTICLES: [&str; 3] = ["a", "an", "the"];

/// The casters or undead that `phrase` describes.
pub fn entries(ruleset: &Ruleset, owner: Owner, phrase: &Span) -> Result<Vec<Entry>> {
    let reader = Reader { ruleset, owner };
    let is_known = |text: &str| reader.is_known(text);
    let all: Vec<Span> = words(phrase).iter().flat_map(|word| parted(word, is_known)).collect();
    let (mut entries, mut rest) = (Vec::<Entry>::new(), &all[..]);
    loop {
        let (joints, words) = rest.split_at(rest.iter().take_while(|word| is_joint(word)).count());
        let Some(first) = words.first() else { break };
        let goes_on = entries.last().is_some_and(|last| reader.goes_on(last, joints, words));
        let mut entry = entries.pop_if(|_| goes_on).unwrap_or_else(|| Entry::new(first.clone()));
        rest = if owner == Owner::Undead && !goes_on {
            reader.heading(words, &mut entry)?
        } else {
            words
        };
        while !ends(rest) {
            rest = reader.detail(rest, &mut entry)?;
        }
        entry.span = entry.span.to(&all[all.len() - rest.len() - 1]);
        entries.push(entry);
    }
    let only_counted = |entry: &&Entry| {
        entry.conditions.is_empty() && entry.fields.iter().all(|field| field.key.text() == "count")
    };
    match entries.iter().find(only_counted).map(|entry| &entry.span) {
        Some(span) if owner == Owner::Undead => Err(undescribed(span).into()),
        _ => Ok(entries),
    }
}

fn undescribed(span: &Span) -> Diagnostic {
    Diagnostic::error(Code::BadValue, "this does not say what the undead are")
        .at(span, "a kind or Hit Dice should be here")
        .help("describe each group in full, as in `2 ghouls at 10, ghoul at 15, 3 x 1/2 HD`")
}

/// Whether `word` comes between creatures, or between details.
fn is_joint(word: &Span) -> bool {
    is_comma(word) || is_any(word, &["and", "&", "+", "plus"])
}

fn ends(words: &[Span]) -> bool {
    words.first().is_none_or(is_joint)
}

fn field(key: &str, value: Token) -> Field {
    Field { key: Token::new(value.span.clone(), key), value }
}

struct Reader<'a> {
    ruleset: &'a Ruleset,
    owner: Owner,
}

impl Reader<'_> {
    /// Whether `words` say more about the `last` creature.
    fn goes_on(&self, last: &Entry, joints: &[Span], words: &[Span]) -> bool {
        if is_quoted(&words[0]) || self.owner == Owner::Caster {
            return !is_quoted(&words[0]);
        }
        // `ghoul, 4 HD` is one creature. `2 HD, 4 HD` and `ghoul, 4 HD wight` are two.
        let Some((stat, length)) = self.value_first(words) else {
            return self.begins_detail(words);
        };
        joints.iter().all(is_comma)
            && last.fields.iter().all(|field| stat.name != field.key.text())
            && (ends(&words[length..]) || self.begins_detail(&words[length..]))
    }

    /// Reads the count and the kind, and gives the words after them.
    fn heading<'w>(&self, mut words: &'w [Span], entry: &mut Entry) -> Result<&'w [Span]> {
        if !ends(&words[1..]) && is_any(&words[0], &ARTICLES) {
            words = &words[1..];
        }
        if let Some(count) = numeral(&words[0]).filter(|_| self.value_first(words).is_none()) {
            entry.fields.push(field("count", count));
            let times = words.get(1).is_some_and(|word| is_any(word, &TIMES));
            words = &words[1 + usize::from(times)..];
        }
        if self.value_first(words).is_some() {
            words = self.detail(words, entry)?;
        }
        let is_past = |&at: &usize| {
            ends(&words[at..]) || is_quoted(&words[at]) || self.begins_detail(&words[at..])
        };
        let length = (0..words.len()).find(is_past).unwrap_or(words.len());
        if length > 0 {
            entry.fields.push(field("kind", words[0].to(&words[length - 1]).into()));
        }
        Ok(&words[length..])
    }
}
