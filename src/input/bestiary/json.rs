//! A bestiary in JSON: a list of monsters, as the 5e SRD database has them.
//!
//! A plain field is a column of the same name, and so is each of the `proficiencies`. Each of the
//! `special_abilities` is a column `trait NAME`, holding its uses a day or else yes.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Monster, gather, nameless};
use crate::base::{Code, Diagnostic, Result, Source, Span};
use crate::input::{Datum, RosterField};

/// A value, still as text in its file, so that its place is known.
#[derive(Clone, Copy)]
struct RawJson<'a> {
    file: &'a Span,
    text: &'a str,
}

/// Gathers an object's keys and values without reading either.
struct MemberGatherer;

impl<'a> Visitor<'a> for MemberGatherer {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

impl<'a> RawJson<'a> {
    fn child(self, value: &'a RawValue) -> Self {
        Self { text: value.get(), ..self }
    }

    fn span(self) -> Span {
        self.file.locate(self.text)
    }

    /// A list's items. Anything else has none.
    fn items(self) -> impl Iterator<Item = Self> {
        let items: Vec<&RawValue> = serde_json::from_str(self.text).unwrap_or_default();
        items.into_iter().map(move |item| self.child(item))
    }

    /// An object's keys and values. Anything else has none.
    fn members(self) -> Object<'a> {
        let members = serde_json::Deserializer::from_str(self.text).deserialize_map(MemberGatherer);
        let members = members.unwrap_or_default().into_iter();
        Object(members.map(|(key, value)| (self.child(key), self.child(value))).collect())
    }

    /// A text, a number, or true or false.
    fn token(self) -> Option<Datum> {
        match self.text.bytes().next()? {
            b'"' => Some(Datum::new(self.span(), &serde_json::from_str::<String>(self.text).ok()?)),
            b'[' | b'{' | b'n' => None,
            _ => Some(self.span().into()),
        }
    }
}

struct Object<'a>(Vec<(RawJson<'a>, RawJson<'a>)>);

impl<'a> Object<'a> {
    fn get(&self, key: &str) -> Option<RawJson<'a>> {
        let is_it = |found: &RawJson| found.text.trim_matches('"').eq_ignore_ascii_case(key);
        self.0.iter().find(|member| is_it(&member.0)).map(|member| member.1)
    }

    fn token(&self, key: &str) -> Option<Datum> {
        self.get(key)?.token()
    }

    fn items(&self, key: &str) -> impl Iterator<Item = RawJson<'a>> {
        self.get(key).into_iter().flat_map(RawJson::items)
    }
}

pub fn read(source: &Arc<Source>) -> Result<Vec<Monster>> {
    let file = Span::whole(source);
    let top: &RawValue = serde_json::from_str(file.text()).map_err(|e| unreadable(&file, &e))?;
    let top = RawJson { file: &file, text: top.get() };
    // A list, one monster, or an object around a list.
    let object = top.members();
    let list = object.0.iter().map(|member| member.1).find(|value| value.text.starts_with('['));
    let listed: Vec<RawJson> = match list {
        _ if top.text.starts_with('[') => top.items().collect(),
        Some(list) if object.get("name").is_none() => list.items().collect(),
        _ => vec![top],
    };
    let is_other = |kind: RawJson| {
        kind.text.starts_with(['"', '{']) && !kind.text.to_lowercase().contains("undead")
    };
    let objects = listed.into_iter().map(|node| (node, node.members()));
    let undead = objects.filter(|(_, object)| !object.get("type").is_some_and(is_other));
    gather(
        undead.map(|(node, object)| monster(&object).ok_or_else(|| nameless(&node.span()).into())),
    )
}

fn monster(object: &Object) -> Option<Monster> {
    let name = object.token("name").filter(Datum::is_filled)?;
    let plain = object
        .0
        .iter()
        .filter_map(|&(key, value)| Some(RosterField { value: value.token()?, key: key.token()? }));
    let fields = plain
        .filter(|field| field.value.span != name.span)
        .chain(object.items("proficiencies").filter_map(proficiency))
        .chain(object.items("special_abilities").filter_map(special_ability));
    let mut monster = Monster::new(&name, fields.collect());
    let index = object.token("index").filter(|index| index.key() != name.key());
    let others = object.items("also").filter_map(RawJson::token).chain(index);
    monster.also.extend(others.map(|name| name.text().to_owned()));
    // Of a shapechanger's forms, `X, X Form` is the creature itself.
    if let Some((creature, form)) = name.text().split_once(", ")
        && form.eq_ignore_ascii_case(&format!("{creature} form"))
    {
        monster.also.push(std::mem::replace(&mut monster.name, creature.to_owned()));
    }
    Some(monster)
}

fn proficiency(node: RawJson) -> Option<RosterField> {
    let object = node.members();
    let key =
        object.token("name").or_else(|| object.get("proficiency")?.members().token("name"))?;
    Some(RosterField { key, value: object.token("value")? })
}

fn special_ability(node: RawJson) -> Option<RosterField> {
    let object = node.members();
    let name = object.token("name")?;
    let daily = |usage: &Object| usage.token("type").is_some_and(|kind| kind.text() == "per day");
    let uses =
        object.get("usage").map(RawJson::members).filter(daily).and_then(|u| u.token("times"));
    // Books print the uses in the name, as in `(3/Day)`.
    let printed = name.text().rsplit_once(" (").and_then(|(title, rest)| {
        Some((title, rest.to_lowercase().strip_suffix("/day)")?.to_owned()))
    });
    let (title, times) = printed.unwrap_or_else(|| (name.text(), "yes".to_owned()));
    Some(RosterField {
        key: Datum::new(name.span.clone(), &format!("trait {title}")),
        value: uses.unwrap_or_else(|| Datum::new(name.span.clone(), &times)),
    })
}

fn unreadable(file: &Span, error: &serde_json::Error) -> Diagnostic {
    let above = file.text().split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let here = file.slice(at..at + 1);
    let label = if error.is_eof() {
        "the file ends too soon"
    } else if file.slice(0..at).text().trim_end().ends_with(',') && here.text().contains([']', '}'])
    {
        "a trailing comma comes before this"
    } else {
        "look for a missing comma, quote or bracket"
    };
    Diagnostic::error(Code::BadBestiary, "this JSON cannot be read")
        .at(&here, label)
        .help("it must be a list such as `[{\"name\": \"Ghoul\", \"hit_dice\": \"5d8\"}]`")
}
