//! Finds the monsters in a tree: in a list, keyed by name, or under a heading such as `monsters`.

use super::monster::Gatherer;
use super::profile::is_blank;
use super::tree::{DEPTH, DataField, DataNode};
use super::{fields, json};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::input::Datum;

impl Gatherer {
    /// Takes in a whole document of JSON or YAML.
    pub fn document(&mut self, top: DataNode) -> Result<()> {
        let DataNode::Object(span, mut members) = top else { return self.find(top, None, 0) };
        let is_named = self.text(&members, "name").is_some_and(Datum::is_filled);
        // Beside a name, which may be the file's, only a list is sure to hold monsters.
        let is_shelf = |(key, node): &DataField| {
            fields::is("monsters", key.text())
                && if is_named {
                    matches!(*node.opened(), DataNode::List(_))
                } else {
                    // `undead` may be one of several groups.
                    node.text().is_none() && key.key() != "undead"
                }
        };
        if members.iter().any(is_shelf) {
            members.retain(is_shelf);
        } else if is_named {
            return self.find(DataNode::Object(span, members), None, 0);
        }
        self.sections(members, 0)
    }

    /// Takes in monsters keyed by name, and lists of them. Any text among them is a title.
    pub fn sections(&mut self, members: Vec<DataField>, depth: usize) -> Result<()> {
        for (key, node) in members {
            if node.text().is_none() && !fields::is("other", key.text()) {
                let is_name = !fields::is("monsters", key.text());
                self.find(node, Some(key).filter(|_| is_name), depth + 1)?;
            }
        }
        Ok(())
    }

    /// Takes in what stands under `key`, which names it if nothing else does.
    fn find(&mut self, node: DataNode, key: Option<Datum>, depth: usize) -> Result<()> {
        match node {
            DataNode::Json(span) if depth > DEPTH => Err(nameless(&span).into()),
            DataNode::Json(span) => self.find(json::open(&span, 1), key, depth),
            DataNode::Text(text) if key.is_none() && !is_blank(&text) => {
                Err(nameless(&text.span).into())
            }
            DataNode::Text(_) => Ok(()),
            DataNode::List(mut items) => {
                // A list of tags or of authors has no monsters in it.
                items.retain(|item| key.is_none() || item.text().is_none());
                let key = key.filter(|_| items.len() == 1);
                items.into_iter().try_for_each(|item| self.find(item, key.clone(), depth + 1))
            }
            DataNode::Object(span, mut members) => {
                let is_row = unwrap(&mut members);
                let is_section = |(key, node): &DataField| {
                    node.text().is_none() && !fields::is_list(&fields::comparable(key.text()))
                };
                match (self.take_name(&mut members), key) {
                    (Some(name), key) => self.record(&name, key, members, is_row),
                    _ if !members.is_empty() && members.iter().all(is_section) => {
                        self.sections(members, depth)
                    }
                    (None, Some(key)) => self.record(&key, None, members, is_row),
                    (None, None) => Err(nameless(&span).into()),
                }
            }
        }
    }

    fn record(
        &mut self,
        name: &Datum,
        key: Option<Datum>,
        members: Vec<DataField>,
        is_row: bool,
    ) -> Result<()> {
        if let Some((key, _)) = members
            .iter()
            .find(|(key, node)| key.text() == "name" && node.text().is_some_and(Datum::is_filled))
        {
            let problem = Diagnostic::error(Code::BadBestiary, "this monster has two names");
            let help = "make the monsters a list: in YAML, begin each with `- name:`";
            return Err(problem.at(&key.span, "a second `name`").help(help).into());
        }
        let index = self.text(&members, "index").cloned();
        let parent = if is_row { self.text(&members, "parent").cloned() } else { None };
        let is_traits = |(key, _): &DataField| fields::is("trait", key.text());
        let awaits_traits = is_row && !members.iter().any(is_traits);
        let monster = self.add(name, members)?;
        monster.awaits_traits = awaits_traits;
        monster.part_of = parent;
        let others = index.into_iter().chain(key).filter(|other| other.key() != name.key());
        monster.also.extend(others.map(|other| other.text().to_owned()));
        // Of a shapechanger's forms, `X, X Form` is the creature itself.
        if let Some((creature, form)) = name.text().split_once(", ")
            && form.eq_ignore_ascii_case(&format!("{creature} form"))
        {
            monster.also.push(std::mem::replace(&mut monster.name, creature.to_owned()));
        }
        Ok(())
    }
}

/// Brings a database row's `fields` up beside its key, and says whether it is such a row.
fn unwrap(members: &mut Vec<DataField>) -> bool {
    let wrappers = fields::names("fields");
    let is_wrapper = |member: &DataField| wrappers.contains(&member.0.text());
    if let Some(at) = members.iter().position(is_wrapper)
        && let DataNode::Object(_, inner) = members[at].1.opened().into_owned()
    {
        members.splice(at..=at, inner);
        return true;
    }
    false
}

fn nameless(span: &Span) -> Diagnostic {
    Diagnostic::error(Code::BadBestiary, "this monster has no name")
        .at(span, "`name` is missing here")
        .help("give each monster a `name`")
}
