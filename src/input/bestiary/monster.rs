//! One monster as its file has it, and the gathering of a file's monsters.

use rustc_hash::FxHashMap;

use super::fields;
use super::tree::{ColumnSink, DataField, DataNode};
use super::types::TypeClue;
use crate::base::{Code, Diagnostic, Result, Span, Word, limits, normalise, with_commas};
use crate::input::Datum;
use crate::syntax::tokens::as_shown;

/// One row or section of a bestiary.
pub struct Monster {
    pub name: String,
    /// Its other names.
    pub also: Vec<String>,
    /// Where its name is.
    pub span: Span,
    /// Its other fields that are not blank.
    pub fields: Vec<DataField>,
    /// The monster that it starts from.
    pub like: Option<Datum>,
    /// For a trait that a database keeps apart, the monster that has it.
    pub part_of: Option<Datum>,
    /// Whether it is a database's row with no traits, which may be in another file.
    pub awaits_traits: bool,
    /// Its creature type, if its file gives one.
    pub creature_type: Option<Word>,
    /// A mistake that spoils this monster, and no other.
    pub flaw: Option<Box<Diagnostic>>,
}

impl Monster {
    pub fn columns(&self, sink: &mut ColumnSink) {
        for (key, node) in &self.fields {
            node.flatten(key, 0, sink);
        }
    }

    /// Gives it a trait that was kept apart.
    pub fn adopt(&mut self, Self { name, span, .. }: Self) {
        let text = |text| Datum::new(span.clone(), text);
        let item =
            DataNode::Object(span.clone(), vec![(text("name"), DataNode::Text(text(&name)))]);
        self.fields.push((text("trait"), DataNode::List(vec![item])));
    }

    /// Whether it starts from the monster that it replaces.
    pub fn is_like_namesake(&self) -> bool {
        self.like.as_ref().is_some_and(|like| like.key() == normalise(&self.name))
    }

    /// Whether its file says the same of `other`.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let said = |monster: &Self| {
            let mut cells = vec![[monster.like.as_ref().map(Datum::key), None]];
            monster.columns(&mut |heading, value| {
                cells.push([Some(heading.key()), Some(value.text().into())]);
            });
            cells.sort();
            cells
        };
        said(self) == said(other)
    }
}

/// What a field can be for, other than a stat.
const ROLES: [&str; 8] = ["name", "also", "index", "parent", "like", "type", "category", "undead"];

pub fn has_role(key: &str) -> bool {
    ROLES.iter().any(|role| fields::is(role, key))
}

/// Collects one file's monsters, and stops once there are too many.
#[derive(Default)]
pub struct Gatherer {
    pub monsters: Vec<Monster>,
    /// For each monster, what its fields say of its type.
    clues: Vec<TypeClue>,
    cells: usize,
    other_names: usize,
    /// By each key as it is spelt, its role and how sure a name for that it is.
    roles: FxHashMap<Box<str>, Option<(&'static str, usize)>>,
}

impl Gatherer {
    fn role(&mut self, key: &Datum) -> Option<(&'static str, usize)> {
        if let Some(&role) = self.roles.get(key.text()) {
            return role;
        }
        let name = fields::comparable(key.text());
        let rank = |role| Some((role, fields::names(role).iter().position(|it| *it == name)?));
        *self.roles.entry(key.text().into()).or_insert(ROLES.into_iter().find_map(rank))
    }

    /// The place of the member whose key is the surest name for `role`.
    fn place(&mut self, members: &[DataField], role: &str) -> Option<usize> {
        let mut ranked = Vec::new();
        for (at, (key, _)) in members.iter().enumerate() {
            match self.role(key) {
                Some((found, 0)) if found == role => return Some(at),
                Some((found, rank)) if found == role => ranked.push((rank, at)),
                _ => {}
            }
        }
        Some(ranked.iter().min()?.1)
    }

    /// The text of the member that plays `role`.
    pub fn text<'m>(&mut self, members: &'m [DataField], role: &str) -> Option<&'m Datum> {
        members[self.place(members, role)?].1.text()
    }

    pub fn take_name(&mut self, members: &mut Vec<DataField>) -> Option<Datum> {
        let at = self.place(members, "name")?;
        let name = members[at].1.text().filter(|name| name.is_filled())?.clone();
        members.remove(at);
        Some(name)
    }

    pub fn add(&mut self, name: &Datum, mut fields: Vec<DataField>) -> Result<&mut Monster> {
        let (mut also, mut clue) = (Vec::new(), TypeClue::default());
        let (mut like, mut flaw) = (None, None);
        fields.retain(|(key, node)| {
            let Some((role, _)) = self.role(key) else { return true };
            let texts = node.texts(key);
            match role {
                "also" => {
                    let names = texts.iter().flat_map(|text| text.text().split('|')).map(str::trim);
                    also.extend(names.filter(|name| !["", "-"].contains(name)).map(str::to_owned));
                }
                "like" => {
                    like = texts.into_iter().find(|text| !super::profile::is_blank(text));
                    flaw = unapplied_template(name, node);
                }
                _ => texts.first().into_iter().for_each(|text| clue.note(role, text)),
            }
            role != "also"
        });
        // What is too long for a name is a paragraph of notes, which no one will ask for.
        let mut own = name.name().unwrap_or_default();
        let shown = as_shown(&own);
        // A book's star or dagger points to a footnote.
        let plain = shown.trim_end_matches(['*', '†', '‡', ' ']);
        if plain != own {
            let plain = plain.to_owned();
            also.push(std::mem::replace(&mut own, plain));
        }
        self.cells += fields.len();
        self.other_names += also.len();
        if self.monsters.len() == limits::MONSTERS || self.other_names > limits::MONSTERS {
            return Err(too_large(
                &name.span,
                limits::MONSTERS,
                "monsters, and as many other names",
            )
            .into());
        } else if self.cells > limits::CELLS {
            return Err(too_large(&name.span, limits::CELLS, "filled cells").into());
        }
        self.clues.push(clue);
        let span = name.span.clone();
        Ok(self.monsters.push_mut(Monster {
            name: own,
            also,
            span,
            fields,
            like,
            part_of: None,
            awaits_traits: false,
            creature_type: None,
            flaw,
        }))
    }

    pub fn finish(mut self) -> Vec<Monster> {
        for (monster, found) in self.monsters.iter_mut().zip(TypeClue::settle(&self.clues)) {
            monster.creature_type = found;
        }
        self.monsters
    }
}

/// The flaw of a monster that is `like` another but for a template.
fn unapplied_template(name: &Datum, like: &DataNode) -> Option<Box<Diagnostic>> {
    let DataNode::Object(_, members) = &*like.opened() else { return None };
    let (key, _) = members.iter().find(|(key, _)| fields::is("template", key.text()))?;
    let message = format!("`{}` has a template, whose changes are not known", name.text());
    let problem = Diagnostic::error(Code::UnreadColumn, message).at(&key.span, "not applied");
    Some(
        problem
            .help("give the monster a row in a sheet of your own, and load that after this file")
            .into(),
    )
}

pub fn too_large(span: &Span, most: usize, things: &str) -> Diagnostic {
    Diagnostic::past_limit("a bestiary", with_commas(most), things, span)
        .help("leave out what you do not need")
}
