//! What every syntax is read into, and how that becomes columns.
//!
//! 1. A field inside another is headed by both names: `save: {wis: 8}` is `save wis`. But its
//!    `value`, its `name` and a field that repeats its name are the outer field itself.
//! 2. An item of a list is headed by the list's name and its own, and holds its number, its uses a
//!    day, or else yes: `trait: [Stench]` is `trait Stench`. A bare number is like `stats 5 of 6`,
//!    and a field that holds only a description is an item too.
//! 3. A text that is JSON is read as JSON.

use std::borrow::Cow;

use super::{fields, json};
use crate::base::{Source, Span, limits};
use crate::input::Datum;

/// Deeper fields are not looked at.
pub const DEPTH: usize = 8;
/// A longer heading is a sentence, which no stat is named by.
const HEADING_BYTES: usize = 120;
const SIGNS: [char; 4] = ['+', '-', '−', '–'];

/// A value in a bestiary's file.
#[derive(Clone)]
pub enum DataNode {
    Text(Datum),
    List(Vec<DataNode>),
    Object(Span, Vec<DataField>),
    /// A list or an object that is still JSON. Most are never needed.
    Json(Span),
}

/// A key and its value.
pub type DataField = (Datum, DataNode);

/// Takes each column's heading and its value.
pub type ColumnSink<'a> = dyn FnMut(&Datum, &Datum) + 'a;

impl DataNode {
    /// The object with these keys and values in a row. A pair that lacks either is left out.
    pub fn object(span: Span, mut parts: impl Iterator<Item = Option<Self>>) -> Self {
        let mut members = Vec::with_capacity(parts.size_hint().1.map_or(16, |most| most / 2));
        while let Some(pair) = parts.next().zip(parts.next()) {
            if let (Some(Self::Text(key)), Some(value)) = pair {
                members.push((key, value));
            }
        }
        Self::Object(span, members)
    }

    /// Itself, as anything but [`DataNode::Json`].
    pub fn opened(&self) -> Cow<'_, Self> {
        match self {
            Self::Json(span) => Cow::Owned(json::open(span, 1)),
            _ => Cow::Borrowed(self),
        }
    }

    pub fn text(&self) -> Option<&Datum> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The texts that it gives for `key` itself: one, or a list of them.
    pub fn texts(&self, key: &Datum) -> Vec<Datum> {
        let is_own = |(inner, _): &&DataField| is_outer(inner, key);
        match &*self.opened() {
            Self::List(items) => items.iter().filter_map(Self::text).cloned().collect(),
            Self::Object(_, members) => {
                members.iter().filter(is_own).filter_map(|own| own.1.text()).cloned().collect()
            }
            other => other.text().into_iter().cloned().collect(),
        }
    }

    /// Gives `sink` each column that it comes to under `heading`.
    pub fn flatten(&self, heading: &Datum, depth: usize, sink: &mut ColumnSink) {
        if depth > DEPTH || heading.text().len() > limits::NAME_BYTES {
            return;
        }
        match &*self.opened() {
            Self::Text(text) => match embedded(text) {
                Some(node) => node.flatten(heading, depth + 1, &mut |inner, value| {
                    let placed = |datum: &Datum| Datum::new(text.span.clone(), datum.text());
                    sink(&placed(inner), &placed(value));
                }),
                None => sink(heading, text),
            },
            Self::Object(_, members) => {
                for (key, node) in members {
                    if is_outer(key, heading) {
                        node.flatten(heading, depth + 1, sink);
                    } else if node.text().is_some_and(is_sentence) {
                        named(heading, key, None, sink);
                    } else if let Some(heading) = joined(heading, &key.span, key.text()) {
                        node.flatten(&heading, depth + 1, sink);
                    }
                }
            }
            Self::List(items) => {
                for (at, item) in items.iter().enumerate() {
                    item.opened().item(heading, [at + 1, items.len()], depth, sink);
                }
            }
            Self::Json(_) => {}
        }
    }

    fn item(&self, list: &Datum, [nth, of]: [usize; 2], depth: usize, sink: &mut ColumnSink) {
        match self {
            Self::Text(text) if text.text().contains(char::is_alphabetic) => {
                listed(list, text, sink);
            }
            Self::Text(number) => {
                if let Some(heading) = joined(list, &number.span, &format!("{nth} of {of}")) {
                    sink(&heading, number);
                }
            }
            Self::Object(_, members) if let Some(title) = title(members) => {
                let Some(heading) = named(list, &title, within(members, "value"), sink) else {
                    return;
                };
                // As in `{ability: wis, score: 14, save: 8}`.
                for (key, node) in members.iter().filter(|_| fields::is("stats", list.text())) {
                    if let Some(heading) = joined(&heading, &key.span, key.text()) {
                        node.flatten(&heading, depth + 1, sink);
                    }
                }
            }
            _ => self.flatten(list, depth + 1, sink),
        }
    }
}

/// Gives `sink` the column of the item `title`, and returns its heading.
fn named(
    list: &Datum,
    title: &Datum,
    value: Option<Datum>,
    sink: &mut ColumnSink,
) -> Option<Datum> {
    let (name, uses) = daily(title.text()).unwrap_or((title.text(), "yes"));
    let heading = joined(list, &title.span, name)?;
    sink(&heading, &value.unwrap_or_else(|| Datum::new(title.span.clone(), uses)));
    Some(heading)
}

fn is_sentence(text: &Datum) -> bool {
    let text = text.text();
    text.starts_with(char::is_alphabetic)
        && text.contains(' ')
        && (text.ends_with('.') || text.len() > 60)
}

/// The columns in a text that lists things, such as `Con +7, Wis +8` or a paragraph of traits.
pub fn listed(list: &Datum, text: &Datum, sink: &mut ColumnSink) {
    let mut give = |name: &str, value: &str| {
        if let Some(heading) = joined(list, &text.span, name).filter(|_| !name.is_empty()) {
            sink(&heading, &Datum::new(text.span.clone(), value));
        }
    };
    let before_remark = text.text().split('(').next().unwrap_or_default();
    let bare = || before_remark.split(['/', ',']).map(str::trim);
    if bare().all(is_number) && fields::is("saving_throw", list.text()) {
        let count = bare().count();
        return (1..).zip(bare()).for_each(|(nth, it)| give(&format!("{nth} of {count}"), it));
    }
    let pieces = text.text().split([',', ';', '.', '|', '\n', '<', '>', '*']).map(str::trim);
    for item in pieces.flat_map(items) {
        let (name, value) = daily(item).unwrap_or_else(|| name_and_value(item));
        // What follows a colon describes it.
        give(name.split(':').next().unwrap_or(name).trim(), value);
    }
}

/// The items in `fire and radiant`, `fire/radiant` or `Con +5 Wis +4`. Each is one word, or else has
/// a number of its own.
fn items(piece: &str) -> Vec<&str> {
    let piece = piece.strip_prefix("and ").unwrap_or(piece);
    if piece.len() > HEADING_BYTES {
        return vec![piece];
    }
    let words = piece.split(" and ").flat_map(|part| part.split(['&', '/'])).map(str::trim);
    if words.clone().all(|word| word.chars().all(char::is_alphabetic)) {
        return words.collect();
    }
    let is_bonus = |word: &str| word.starts_with(SIGNS) && is_number(word);
    let has_bonus = |text: &str| text.split([' ', '/']).any(is_bonus);
    let mut items = Vec::new();
    let (mut start, mut end) = (0, 0);
    for word in piece.split_inclusive([' ', '/']) {
        let (so_far, rest) = (&piece[start..end], &piece[end..]);
        end += word.len();
        let word = word.trim_end_matches([' ', '/']);
        let is_joint = ["and", "&"].contains(&word);
        let ends_one = match so_far.starts_with(SIGNS) {
            _ if is_joint => so_far.contains(char::is_numeric),
            true => is_bonus(word),
            false => word.starts_with(char::is_alphabetic) && has_bonus(so_far) && has_bonus(rest),
        };
        if ends_one && so_far.matches('(').count() == so_far.matches(')').count() {
            items.push(so_far.trim_end_matches([' ', '/']));
            start = if is_joint { end } else { start + so_far.len() };
        }
    }
    items.push(&piece[start..]);
    items
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(SIGNS).parse::<u32>().is_ok()
}

/// The parts of `Will +5 (Ex)`, `Will (+5)` or `+5 Will`. With no number, the value is yes.
fn name_and_value(item: &str) -> (&str, &str) {
    let (item, remark) = item.split_once('(').unwrap_or((item, ""));
    let (item, remark) = (item.trim(), remark.trim_end_matches(')'));
    if let Some((number, name)) = item.split_once(' ').filter(|(first, _)| is_number(first)) {
        return (name, number);
    }
    match item.find(|c: char| c.is_ascii_digit()) {
        Some(digit) => item.split_at(item[..digit].trim_end_matches(SIGNS).len()),
        None => (item, if is_number(remark) { remark } else { "yes" }),
    }
}

/// The name and the number in `Shriek (3/Day)`.
fn daily(text: &str) -> Option<(&str, &str)> {
    let (before, after) = text.split_once('/')?;
    let name = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_daily = after.get(..3)?.eq_ignore_ascii_case("day") && name.len() < before.len();
    is_daily.then(|| (name.trim_end_matches([' ', '(']), &before[name.len()..]))
}

fn embedded(text: &Datum) -> Option<DataNode> {
    let is_json = ["[{", "[\"", "{\""].iter().any(|start| text.text().starts_with(start));
    json::read(&Span::whole(&is_json.then(|| Source::new("", text.text()))?)).ok()
}

fn is_outer(inner: &Datum, outer: &Datum) -> bool {
    ["value", "name", outer.text()].iter().any(|own| own.eq_ignore_ascii_case(inner.text()))
}

fn joined(outer: &Datum, place: &Span, inner: &str) -> Option<Datum> {
    let fits = outer.text().len() + inner.len() < HEADING_BYTES;
    fits.then(|| Datum::new(place.clone(), &format!("{} {inner}", outer.text())))
}

/// What an item is called: its name, or else its first text that is no sentence.
fn title(members: &[DataField]) -> Option<Datum> {
    let is_word = |text: &&Datum| match text.text() {
        "true" | "false" => false,
        words if words.contains(' ') => words.starts_with(char::is_uppercase) && !is_sentence(text),
        word => word.starts_with(char::is_alphabetic),
    };
    let word = || members.iter().filter_map(|member| member.1.text()).find(is_word).cloned();
    within(members, "name").or_else(word)
}

/// The text that plays `role` among `members`, or else in an object among them.
fn within(members: &[DataField], role: &str) -> Option<Datum> {
    let own = |members: &[DataField]| {
        let named = |name: &&str| members.iter().find(|it| it.0.text().eq_ignore_ascii_case(name));
        fields::names(role).iter().find_map(|name| named(name)?.1.text()).cloned()
    };
    own(members).or_else(|| {
        members.iter().find_map(|(_, node)| match &*node.opened() {
            DataNode::Object(_, members) => own(members),
            _ => None,
        })
    })
}
