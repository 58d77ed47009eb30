//! Creature types. Rules take in the undead, and any other type that their `undead.type` can be.

use std::sync::LazyLock;

use super::fields;
use crate::base::{Code, Diagnostic, Span, Value, Word, text};
use crate::compile::{Owner, Ruleset, StatId};
use crate::input::{Datum, reading};
use crate::syntax::tokens::is_one_of;

static UNDEAD: LazyLock<Word> = LazyLock::new(|| Word::exact("undead"));

/// The type in `Undead`, `U` or `Large fiend (demon)`, or else the whole text as a word.
pub fn named(cell: &Datum) -> Word {
    let said = cell.text();
    let is_undead = |word: &str| word.eq_ignore_ascii_case("undead");
    let words: Vec<&str> = text::words(said).collect();
    let is_denied =
        words.array_windows().any(|[a, b]| is_one_of(a, &["non", "not"]) && is_undead(b));
    // `Dragon (undead)` is undead, and `Humanoid (undead hunter)` is not.
    let (outside, tags) = said.split_once('(').unwrap_or((said, ""));
    let last_words = tags.split([',', ')', ';']).filter_map(|tag| text::words(tag).last());
    if said.eq_ignore_ascii_case("u")
        || (!is_denied && text::words(outside).chain(last_words).any(is_undead))
    {
        return *UNDEAD;
    }
    // The last word of the first part, since a `Giant skeleton` is no giant.
    let noun = said.split([',', '(', ';']).next().and_then(|first| text::words(first).last());
    let noun = Word::new(noun.unwrap_or(said).trim_end_matches('s'));
    if is_living(noun) { noun } else { Word::new(said) }
}

pub fn is_living(word: Word) -> bool {
    fields::names("living").contains(&word.as_str())
}

/// The stat that a rule set declares to take in other types.
pub fn stat(ruleset: &Ruleset) -> Option<StatId> {
    ruleset.stat(Owner::Undead, "type")
}

pub fn is_taken_in(ruleset: &Ruleset, word: Word) -> bool {
    word == *UNDEAD || stat(ruleset).is_some_and(|id| ruleset.stats[id].allows(Value::Word(word)))
}

/// The warning for the creature at `span`, which is of the type `word`.
pub fn passed_over(ruleset: &Ruleset, word: Word, kind: Option<&Datum>, span: &Span) -> Diagnostic {
    let who = kind.map_or_else(|| "this".to_owned(), |kind| format!("`{}`", kind.text()));
    let declaration = match stat(ruleset) {
        Some(_) => format!("change stat undead.type = original or {word}"),
        None => format!("stat undead.type = undead or {word}, default undead"),
    };
    Diagnostic::warning(Code::NotUndead, format!("{who} is not undead, so it is passed over"))
        .at(span, format!("its type is `{word}`"))
        .help(format!("a house rule can take it in with `{declaration}`"))
}

/// What one monster's fields say of its type.
#[derive(Default)]
pub struct TypeClue {
    stated: Option<Word>,
    /// From a field that holds a type only in some files.
    category: Option<Word>,
}

impl TypeClue {
    pub fn note(&mut self, role: &str, cell: &Datum) {
        match role {
            _ if super::profile::is_blank(cell) => {}
            "type" => self.stated = Some(named(cell)),
            "category" => self.category = Some(named(cell)),
            "undead" => match reading::option(cell.text(), &[Value::YES, Value::NO]) {
                Some(Value::YES) => self.stated = Some(*UNDEAD),
                Some(_) => self.stated = self.stated.or(Some(Word::exact("living"))),
                None => {}
            },
            _ => {}
        }
    }

    /// The types of one file's monsters. A column in which no one is undead may be about something
    /// else, such as `Incorporeal` or `Boss`.
    pub fn settle(clues: &[Self]) -> impl Iterator<Item = Option<Word>> {
        let are_types = clues.iter().any(|clue| clue.stated == Some(*UNDEAD));
        let are_categories = clues.iter().any(|clue| clue.category == Some(*UNDEAD));
        clues.iter().map(move |clue| {
            let stated = clue.stated.filter(|&word| are_types || is_living(word));
            stated.or(clue
                .category
                .filter(|&word| are_categories && (word == *UNDEAD || is_living(word))))
        })
    }
}
