//! The names that other people's files have for things, which are data: see `fields.txt`.

use std::sync::LazyLock;

use crate::base::{Source, normalise};
use crate::syntax::ast::StatementKind;
use crate::syntax::parse;

/// One line of `fields.txt`.
struct Synonyms {
    group: &'static str,
    /// In comparable form. Its own name comes first.
    names: Vec<&'static str>,
}

static FIELDS: LazyLock<Vec<Synonyms>> = LazyLock::new(|| {
    let (file, problems) = parse(&Source::new("fields", include_str!("fields.txt")));
    debug_assert!(problems.is_empty(), "{problems:?}");
    let synonyms = file.statements.iter().filter_map(|statement| {
        let StatementKind::Stat(stat) = &statement.kind else { return None };
        let names = [&stat.field.member].into_iter().chain(&stat.also);
        let names = names.map(|name| name.word.as_str()).collect();
        Some(Synonyms { group: stat.field.owner.word.as_str(), names })
    });
    synonyms.collect()
});

fn group(name: &str) -> impl Iterator<Item = &'static [&'static str]> {
    FIELDS.iter().filter(move |synonyms| synonyms.group == name).map(|it| &it.names[..])
}

/// `role`, such as `name`, and then each other name for it.
pub fn names(role: &str) -> &'static [&'static str] {
    let found = FIELDS.iter().find(|synonyms| synonyms.names[0] == role);
    &found.expect("fields.txt has each role").names
}

/// Whether `key` is a name for `role`.
pub fn is(role: &str, key: &str) -> bool {
    names(role).contains(&&*comparable(key))
}

/// Whether a field with this name, in comparable form, holds several things.
pub fn is_list(name: &str) -> bool {
    group("list").any(|names| names.contains(&name))
}

/// The names that may mean `stat`, or may not.
pub fn hints(stat: &str) -> impl Iterator<Item = &'static str> {
    group("maybe").filter(move |names| names[0] == stat).flat_map(|names| &names[1..]).copied()
}

/// `name` without the phrases that look like no stat.
pub fn telling(name: &str) -> String {
    names("unlike").iter().fold(name.to_owned(), |name, phrase| {
        if name.contains(phrase) { name.replace(phrase, "") } else { name }
    })
}

/// The stat that is yes where a field with these [`readings`] has a dash.
pub fn denied(readings: &[String]) -> Option<&'static str> {
    let has = |names: &&[&str]| readings.iter().any(|name| names[1..].contains(&&**name));
    Some(group("without").find(has)?[0])
}

/// As [`normalise`], and a capital begins a word: `hitDice` is `hit_dice`.
pub fn comparable(key: &str) -> String {
    let mut parted = String::with_capacity(key.len() + 2);
    for letter in key.chars() {
        if letter.is_uppercase() && parted.ends_with(char::is_lowercase) {
            parted.push(' ');
        }
        parted.push(letter);
    }
    normalise(&parted)
}

/// What a heading may mean, in comparable form: itself, and then with its first words put as the
/// rules would put them. `Saves Wisdom` is `saving_throw_wisdom`, which is `wisdom_save`.
pub fn readings(heading: &str) -> Vec<String> {
    let respelt = std::iter::successors(Some(comparable(heading)), |name| respelt(name));
    [normalise(heading)].into_iter().chain(respelt.take(4)).collect()
}

fn respelt(heading: &str) -> Option<String> {
    let beginnings = group("list").chain(group("undead")).flat_map(|names| {
        names.iter().filter_map(move |name| Some((names[0], heading.strip_prefix(name)?)))
    });
    let whole_words = beginnings.filter(|(_, rest)| rest.is_empty() || rest.starts_with('_'));
    let new = match whole_words.min_by_key(|(_, rest)| rest.len())? {
        ("stats", rest) => rest.strip_prefix('_')?.to_owned(),
        (own, rest) => format!("{own}{rest}"),
    };
    (new != heading).then_some(new)
}
