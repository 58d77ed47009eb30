//! What every syntax is read into, and how that becomes columns.
//!
//! 1. A field inside another is headed by both names: `save: {wis: 8}` is `save: wis`. But its
//!    `value`, its `name` and a field that repeats its name are the outer field itself.
//! 2. An item of a list is headed by the list's name and its own, and holds its number, its uses a
//!    day, or else yes: `trait: [Stench]` is `trait: Stench`. A bare number is like `stats: 5 of 6`,
//!    and a field that holds only a description is an item too.
//! 3. A text that is JSON is read as JSON.

use std::borrow::Cow;

use super::{fields, items, json};
use crate::base::{Source, Span, limits};
use crate::input::Datum;

/// Deeper fields are not looked at.
pub const DEPTH: usize = 8;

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
    /// The object with these keys and values in a row. A null or a blank is left out, but for a
    /// null where a dash would say something.
    pub fn object(span: Span, mut parts: impl Iterator<Item = Option<Self>>) -> Self {
        let mut members = Vec::with_capacity(parts.size_hint().1.map_or(16, |most| most / 2));
        while let Some((key, value)) = parts.next().zip(parts.next()) {
            let Some(Self::Text(key)) = key else { continue };
            match value {
                Some(Self::Text(text)) if text.text().is_empty() => {}
                Some(value) => members.push((key, value)),
                None if fields::denied(&[key.key()]).is_some() => {
                    let dash = Self::dash(&key.span);
                    members.push((key, dash));
                }
                None => {}
            }
        }
        Self::Object(span, members)
    }

    /// The list with these items. A null keeps its place, as a dash.
    pub fn list(span: &Span, items: impl Iterator<Item = Option<Self>>) -> Self {
        Self::List(items.map(|item| item.unwrap_or_else(|| Self::dash(span))).collect())
    }

    fn dash(span: &Span) -> Self {
        Self::Text(Datum::new(span.clone(), "-"))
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
                sink(list, text);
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
    // As in `Turn Resistance +2`, a title may be an item with its number.
    if title.text().contains('+') {
        sink(list, title);
    }
    let (name, uses) = items::daily(title.text()).unwrap_or((title.text(), "yes"));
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

/// Gives `sink` a column for each of the [`items`] in `text`.
pub fn listed(list: &Datum, text: &Datum, sink: &mut ColumnSink) {
    items::each(text.text(), &mut |name, value| {
        if let Some(heading) = joined(list, &text.span, name) {
            sink(&heading, &Datum::new(text.span.clone(), value));
        }
    });
}

fn embedded(text: &Datum) -> Option<DataNode> {
    let is_json = ["[{", "[\"", "{\""].iter().any(|start| text.text().starts_with(start));
    json::read(&Span::whole(&is_json.then(|| Source::new("", text.text()))?)).ok()
}

fn is_outer(inner: &Datum, outer: &Datum) -> bool {
    ["value", "name", outer.text()].iter().any(|own| own.eq_ignore_ascii_case(inner.text()))
}

fn joined(outer: &Datum, place: &Span, inner: &str) -> Option<Datum> {
    let fits = outer.text().len() + inner.len() < limits::NAME_BYTES;
    fits.then(|| Datum::new(place.clone(), &format!("{}: {inner}", outer.text())))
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
