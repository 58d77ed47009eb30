//! Monsters by kind, read from data files. Their stats stay text until a rule set reads them.

mod fields;
mod formats;
mod header;
mod headings;
mod items;
mod json;
mod layout;
mod likeness;
pub mod listing;
mod markdown;
mod monster;
mod names;
pub mod notes;
pub mod profile;
mod sheet;
mod tree;
pub mod types;
mod yaml;

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Datum;
use crate::base::plurals::all_forms;
use crate::base::{
    Code, Diagnostic, Problems, Result, ShippedKind, Source, Span, Word, limits, normalise, quoted,
};
use crate::compile::Ruleset;
pub use monster::Monster;

/// Every monster that an encounter can name as a `kind`.
#[derive(Default)]
pub struct Bestiary {
    monsters: Vec<Monster>,
    /// By each name in comparable form, its place in `monsters`.
    names: FxHashMap<String, usize>,
    /// For a name that one file gives to two monsters as an `also`, the second of them.
    rivals: FxHashMap<String, usize>,
    /// By place, the namesakes that a monster there is `like`, the oldest first.
    replaced: FxHashMap<usize, Vec<Monster>>,
    /// Whether a file of traits has been read.
    has_parts: bool,
    /// The creature types in it that the rules do not take in.
    passed_over: FxHashSet<Word>,
}

impl Bestiary {
    /// The rule set's monsters, and then the user's `own`. `links` has those that a file named.
    pub fn under(
        ruleset: &Ruleset,
        own: &[Arc<Source>],
        links: &[(Span, Arc<Source>)],
    ) -> Result<Self> {
        let mut bestiary =
            Self::gathered(&ruleset.bestiaries.iter().chain(own).collect::<Vec<_>>(), |source| {
                match ruleset.links.iter().chain(links).find(|link| Arc::ptr_eq(&link.1, source)) {
                    Some((path, _)) => formats::read_unseen(ruleset, path, source),
                    None => formats::read_for(ruleset, source),
                }
            })?;
        let found = bestiary.monsters.iter().filter_map(|monster| monster.creature_type);
        bestiary.passed_over = found.filter(|&word| !types::is_taken_in(ruleset, word)).collect();
        Ok(bestiary)
    }

    /// Reads `sources`. A monster in a later one replaces its namesake in an earlier one.
    fn gathered(
        sources: &[&Arc<Source>],
        read: impl Fn(&Arc<Source>) -> Result<Vec<Monster>>,
    ) -> Result<Self> {
        let mut bestiary = Self::default();
        let mut problems = Problems::default();
        for (index, source) in sources.iter().enumerate() {
            // Only the last mention of a file counts, so naming it many times costs nothing.
            let is_same =
                |later: &&Arc<Source>| later.path().is_some() && later.path() == source.path();
            if !sources[index + 1..].iter().any(is_same) {
                problems.keep(read(source).and_then(|monsters| bestiary.add(monsters)));
            }
        }
        problems.or(bestiary)
    }

    /// The monsters of every shipped game, for telling a real name from a slip.
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Bestiary> = LazyLock::new(|| {
            let sources = ShippedKind::Bestiaries.files().iter().map(|(_, source)| source);
            Bestiary::gathered(&sources.collect::<Vec<_>>(), formats::read).unwrap_or_default()
        });
        &SHIPPED
    }

    /// Adds the monsters of one file.
    fn add(&mut self, monsters: Vec<Monster>) -> Result<()> {
        let mut own: FxHashMap<String, usize> = FxHashMap::default();
        let mut places = Vec::with_capacity(monsters.len());
        own.reserve(monsters.len());
        for mut monster in monsters.into_iter().filter(|monster| !monster.name.is_empty()) {
            if let Some(parent) = &monster.part_of {
                let place = self.names.get(&parent.key()).ok_or_else(|| orphan(parent))?;
                self.monsters[*place].adopt(monster);
                self.has_parts = true;
                continue;
            }
            let name = normalise(&monster.name);
            if let Some(&first) = own.get(&name) {
                let first = &mut self.monsters[first];
                if first.flaw.is_none() && !first.agrees_with(&monster) {
                    first.flaw = Some(listed_twice(first, &monster).into());
                }
                continue;
            }
            // Taking its namesake's place, it also takes the other names that lead there.
            let namesake = self.names.get(&name).filter(|&&old| {
                normalise(&self.monsters[old].name) == name || monster.is_like_namesake()
            });
            monster.awaits_traits &= namesake.is_some();
            let place = namesake.copied().unwrap_or(self.monsters.len());
            match self.monsters.get_mut(place) {
                Some(old) if monster.is_like_namesake() => {
                    self.replaced.entry(place).or_default().push(std::mem::replace(old, monster));
                }
                Some(old) => *old = monster,
                None => self.monsters.push(monster),
            }
            places.push(place);
            own.insert(name, place);
        }
        let (mut others, mut rivals) = (FxHashMap::default(), FxHashMap::default());
        for place in places {
            for name in self.monsters[place].also.iter().map(|name| normalise(name)) {
                if !own.contains_key(&name) && *others.entry(name.clone()).or_insert(place) != place
                {
                    rivals.insert(name, place);
                }
            }
        }
        self.rivals.retain(|name, _| !own.contains_key(name) && !others.contains_key(name));
        self.rivals.extend(rivals);
        self.names.extend(others.into_iter().chain(own));
        Ok(())
    }

    /// The monsters that the rules take in, in the order first listed.
    pub fn monsters(&self) -> impl Iterator<Item = &Monster> {
        self.current().filter(|monster| self.passed_over(monster).is_none())
    }

    /// The monsters that their own names lead to.
    fn current(&self) -> impl Iterator<Item = &Monster> {
        let current = |(place, monster): &(usize, &Monster)| {
            self.names.get(&normalise(&monster.name)) == Some(place)
        };
        self.monsters.iter().enumerate().filter(current).map(|(_, monster)| monster)
    }

    /// The type of `monster`, if it is one that the rules do not take in.
    pub fn passed_over(&self, monster: &Monster) -> Option<Word> {
        let inherited = || {
            let lineage = self.lineage(monster.like.as_ref().map(|_| monster)?).ok()?;
            lineage.iter().rev().find_map(|monster| monster.creature_type)
        };
        monster.creature_type.or_else(inherited).filter(|word| self.passed_over.contains(word))
    }

    /// The warning for a monster that has replaced another, and may have left its traits behind.
    pub fn doubt(&self, monster: &Monster) -> Option<Diagnostic> {
        (monster.awaits_traits && !self.has_parts).then(|| {
            Diagnostic::warning(Code::UnreadColumn, "the monsters in this file have no traits")
                .at(&monster.span, "this replaces one that may have some")
                .help("if their traits are in another file, name that one too, after this one")
        })
    }

    /// `monster`, after each that it starts from.
    pub fn lineage<'a>(&'a self, mut monster: &'a Monster) -> Result<Vec<&'a Monster>> {
        let mut lineage = Vec::new();
        // The namesakes that are still to be gone through.
        let mut older: Option<&[Monster]> = None;
        loop {
            if let Some(flaw) = &monster.flaw {
                return Err(Diagnostic::clone(flaw).into());
            }
            lineage.insert(0, monster);
            let Some(like) = &monster.like else { return Ok(lineage) };
            let problem = |message: String, label| {
                let help =
                    "name another monster of these rules or of your files, or leave it blank";
                Diagnostic::error(Code::UnknownKind, message).at(&like.span, label).help(help)
            };
            let place = self.name(like.text()).map(|name| self.names[&name]);
            let namesakes = || Some(&self.replaced.get(&place?)?[..]);
            (monster, older) = match older.or_else(namesakes).and_then(<[_]>::split_last) {
                Some((last, rest)) if monster.is_like_namesake() => (last, Some(rest)),
                _ if monster.is_like_namesake() => {
                    let message = format!("no other monster is called `{}`", like.text());
                    return Err(problem(message, "this is the one to start from").into());
                }
                _ if let Some(place) = place.filter(|_| lineage.len() < limits::NESTING) => {
                    (&self.monsters[place], None)
                }
                _ if place.is_some() => {
                    return Err(problem(
                        format!("`{}` starts from itself", like.text()),
                        "this goes round in a circle",
                    )
                    .into());
                }
                _ => {
                    return Err(problem(
                        format!("no monster is called `{}`", like.text()),
                        "not in the bestiary",
                    )
                    .into());
                }
            };
        }
    }

    /// The name, in comparable form, of which `kind` is the singular or the plural.
    fn name(&self, kind: &str) -> Option<String> {
        all_forms(&normalise(kind)).find(|form| self.names.contains_key(form))
    }

    /// The monster that goes by `kind`, whatever is wrong with it.
    pub fn get(&self, kind: &str) -> Option<&Monster> {
        Some(&self.monsters[self.names[&self.name(kind)?]])
    }

    /// The monster that `kind` names, in the singular or the plural.
    pub fn find(&self, kind: &Datum) -> Result<&Monster> {
        let Some(name) = self.name(kind.text()) else { return Err(self.unknown(kind).into()) };
        let monster = &self.monsters[self.names[&name]];
        if let Some(&rival) = self.rivals.get(&name) {
            let both = [monster, &self.monsters[rival]].map(|monster| &monster.name);
            let message = format!("more than one monster is also called `{}`", kind.text());
            let problem = Diagnostic::error(Code::Duplicate, message).at(&kind.span, "which one?");
            return Err(problem.help(format!("write {}", quoted(both, "or"))).into());
        }
        Ok(monster)
    }

    /// Whether `kind` could be a monster's name misspelt.
    pub fn is_slip(&self, kind: &str) -> bool {
        !names::slips(&normalise(kind), &self.names.keys()).is_empty()
    }

    fn unknown(&self, kind: &Datum) -> Diagnostic {
        let problem =
            Diagnostic::error(Code::UnknownKind, format!("no monster is called `{}`", kind.text()))
                .at(&kind.span, "not in the bestiary");
        let names = self.names.keys();
        let alike = [names::slips(&kind.key(), &names), names::relatives(&kind.key(), names)];
        let alike = alike.concat().into_iter().map(|name| &*self.monsters[self.names[name]].name);
        let mut nearest: indexmap::IndexSet<&str> = alike.collect();
        nearest.truncate(5);
        if let Some(&best) = nearest.first() {
            let help = format!("did you mean {}?", quoted(&nearest, "or"));
            return problem.help(help).guess(&kind.span, best);
        }
        let known = match self.monsters.len() {
            0 => "these rules have no bestiary".to_owned(),
            _ => format!("it has {}", quoted(self.monsters().map(|monster| &monster.name), "and")),
        };
        problem.help(format!(
            "{known}\nfor another monster, give its `hd` and other stats, or a bestiary of your own"
        ))
    }
}

fn orphan(parent: &Datum) -> Diagnostic {
    Diagnostic::error(
        Code::BadBestiary,
        "this file holds parts of monsters that have not been read",
    )
    .at(&parent.span, "no earlier file has this monster")
    .help("name the file of the monsters first, and this one after it")
}

fn listed_twice(first: &Monster, second: &Monster) -> Diagnostic {
    Diagnostic::error(
        Code::Duplicate,
        format!("`{}` is listed twice with different stats", first.name),
    )
    .at(&second.span, "listed again here")
    .at(&first.span, "first listed here")
    .help("rename or remove one of them")
}
