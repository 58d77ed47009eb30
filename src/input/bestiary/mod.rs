//! Monsters by kind, read from data files. Their stats stay text until a rule set reads them.

mod json;
pub mod listing;
mod names;
pub mod profile;
mod sections;
mod sheet;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::roster::{Entry, Field, Token};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::limits;
use crate::base::shipped::ShippedKind;
use crate::base::source::{Source, Span};
use crate::base::text::{normalise, quoted};

/// Every monster that an encounter can name as a `kind`.
#[derive(Default)]
pub struct Bestiary {
    monsters: Vec<Monster>,
    /// By each name in comparable form, its place in `monsters`.
    names: FxHashMap<String, usize>,
    /// For a name that one file gives to two monsters as an `also`, the second of them.
    rivals: FxHashMap<String, usize>,
}

pub struct Monster {
    pub name: String,
    /// Its other names.
    pub also: Vec<String>,
    /// Its other cells that are not blank. The span is that of its name.
    pub entry: Entry,
    /// A mistake that spoils this monster, and no other.
    pub flaw: Option<Box<Diagnostic>>,
}

impl Monster {
    fn new(name: &Token, mut fields: Vec<Field>) -> Self {
        let mut also = Vec::new();
        for field in fields.extract_if(.., |field| field.key.text().eq_ignore_ascii_case("also")) {
            let names = field.value.text().split('|').map(str::trim);
            also.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
        }
        let entry = Entry { fields, ..Entry::new(name.span.clone()) };
        // What is too long for a name is a paragraph of notes, which no one will ask for.
        Self { name: name.name().unwrap_or_default(), also, entry, flaw: None }
    }

    fn cells(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entry.fields.iter().map(|field| (field.key.text(), field.value.text()))
    }
}

impl Bestiary {
    /// Reads `sources`. A monster in a later one replaces its namesake in an earlier one.
    pub fn new<'a>(sources: impl IntoIterator<Item = &'a Arc<Source>>) -> Result<Self> {
        let (mut bestiary, mut problems) = (Self::default(), Problems::default());
        let mut sources: Vec<_> = sources.into_iter().collect();
        // Only the last mention of a file counts, so naming it many times costs nothing.
        let mut seen = rustc_hash::FxHashSet::default();
        sources.reverse();
        sources.retain(|source| source.path().is_none_or(|path| seen.insert(path.to_owned())));
        for source in sources.into_iter().rev() {
            bestiary.add(problems.keep(read(source)).unwrap_or_default());
        }
        problems.or(bestiary)
    }

    /// The monsters of every shipped game, for telling a real name from a slip.
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Bestiary> = LazyLock::new(|| {
            let kind = ShippedKind::Bestiaries;
            let sources = kind.names().into_iter().filter_map(|name| kind.get(name));
            Bestiary::new(&sources.collect::<Vec<_>>()).unwrap_or_default()
        });
        &SHIPPED
    }

    /// Adds the monsters of one file.
    fn add(&mut self, monsters: Vec<Monster>) {
        let mut own: FxHashMap<String, usize> = FxHashMap::default();
        let mut places = Vec::with_capacity(monsters.len());
        own.reserve(monsters.len());
        for monster in monsters.into_iter().filter(|monster| !monster.name.is_empty()) {
            let name = normalise(&monster.name);
            if let Some(&first) = own.get(&name) {
                let first = &mut self.monsters[first];
                if first.flaw.is_none() && !first.cells().eq(monster.cells()) {
                    first.flaw = Some(listed_twice(first, &monster).into());
                }
                continue;
            }
            // Taking its namesake's place, it also takes the other names that lead there.
            let namesake =
                self.names.get(&name).filter(|&&old| normalise(&self.monsters[old].name) == name);
            let place = namesake.copied().unwrap_or(self.monsters.len());
            match self.monsters.get_mut(place) {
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
    }

    /// The monsters that their own names lead to, in the order first listed.
    pub fn monsters(&self) -> impl Iterator<Item = &Monster> {
        let current = |(place, monster): &(usize, &Monster)| {
            self.names.get(&normalise(&monster.name)) == Some(place)
        };
        self.monsters.iter().enumerate().filter(current).map(|(_, monster)| monster)
    }

    /// The name, in comparable form, of which `kind` is the singular or the plural.
    fn name(&self, kind: &str) -> Option<String> {
        let name = normalise(kind);
        if self.names.contains_key(&name) {
            return Some(name);
        }
        names::other_forms(&name).into_iter().find(|form| self.names.contains_key(form))
    }

    /// Whether any monster goes by `kind`.
    pub fn has(&self, kind: &str) -> bool {
        self.name(kind).is_some()
    }

    /// The monster that `kind` names, in the singular or the plural.
    pub fn find(&self, kind: &Token) -> Result<&Monster> {
        let Some(name) = self.name(kind.text()) else { return Err(self.unknown(kind).into()) };
        let monster = &self.monsters[self.names[&name]];
        if let Some(&rival) = self.rivals.get(&name) {
            let both = [monster, &self.monsters[rival]].map(|monster| &monster.name);
            let message = format!("more than one monster is also called `{}`", kind.text());
            let problem = Diagnostic::error(Code::Duplicate, message).at(&kind.span, "which one?");
            return Err(problem.help(format!("write {}", quoted(both, "or"))).into());
        }
        match &monster.flaw {
            Some(flaw) => Err(Diagnostic::clone(flaw).into()),
            None => Ok(monster),
        }
    }

    /// Whether `kind` could be a monster's name misspelt.
    pub fn is_slip(&self, kind: &str) -> bool {
        !names::slips(&normalise(kind), &self.names.keys()).is_empty()
    }

    fn named(&self, names: Vec<&String>) -> Vec<&str> {
        let places: indexmap::IndexSet<usize> =
            names.into_iter().map(|name| self.names[name]).collect();
        places.into_iter().map(|place| self.monsters[place].name.as_str()).take(5).collect()
    }

    fn unknown(&self, kind: &Token) -> Diagnostic {
        let problem =
            Diagnostic::error(Code::UnknownKind, format!("no monster is called `{}`", kind.text()))
                .at(&kind.span, "not in the bestiary");
        let (typed, names) = (normalise(kind.text()), self.names.keys());
        let (slips, relatives) = (names::slips(&typed, &names), names::relatives(&typed, names));
        let nearest = self.named([slips, relatives].concat());
        if let Some(&best) = nearest.first() {
            let help = format!("did you mean {}?", quoted(&nearest, "or"));
            return problem.help(help).guess(&kind.span, best);
        }
        let known = match self.monsters.len() {
            0 => "these rules have no bestiary".to_owned(),
            _ => format!("it has {}", quoted(self.monsters().map(|monster| &monster.name), "and")),
        };
        problem.help(format!(
            "{known}\nfor another monster, give its `hd` and other stats, or add `--bestiary FILE`"
        ))
    }
}

/// The monsters of one file, in the format that its name, or else its first sign, tells of.
fn read(source: &Arc<Source>) -> Result<Vec<Monster>> {
    let extension = Path::new(source.name()).extension().unwrap_or_default().to_ascii_lowercase();
    let mut signs = source.text().chars().filter(|c| !c.is_whitespace());
    let monsters = match (extension.to_str(), signs.next(), signs.next()) {
        (Some("csv" | "tsv"), ..) => sheet::read(source),
        (Some("toml"), ..) => sections::read(source),
        (Some("json"), ..) | (_, Some('{'), _) | (_, Some('['), Some('{')) => json::read(source),
        (_, Some('['), _) => sections::read(source),
        _ => sheet::read(source),
    }?;
    let mut others = monsters.iter().flat_map(|monster| monster.also.iter().map(move |_| monster));
    match monsters.get(limits::MONSTERS).or_else(|| others.nth(limits::MONSTERS)) {
        Some(monster) => {
            Err(too_large(&monster.entry.span, "100,000 monsters, and as many other names").into())
        }
        None if monsters.is_empty() => {
            let problem = Diagnostic::error(Code::BadBestiary, "this bestiary has no undead in it")
                .at(&Span::new(source, 0..0), "in this file")
                .help("each monster needs a name, and in JSON any `type` must be `undead`");
            Err(problem.into())
        }
        None => Ok(monsters),
    }
}

/// Collects monsters as they are read, and stops once there are too many.
fn gather(read: impl Iterator<Item = Result<Monster>>) -> Result<Vec<Monster>> {
    let mut cells = 0;
    let mut within_limit = |monster: Monster| {
        cells += monster.entry.fields.len();
        if cells > limits::CELLS {
            return Err(too_large(&monster.entry.span, "2,000,000 filled cells").into());
        }
        Ok(monster)
    };
    read.take(limits::MONSTERS + 1).map(|monster| within_limit(monster?)).collect()
}

fn too_large(span: &Span, limit: &str) -> Diagnostic {
    Diagnostic::error(Code::TooLarge, format!("a bestiary can have at most {limit}"))
        .at(span, "this goes past the limit")
        .help("leave out what you do not need")
}

fn nameless(span: &Span) -> Diagnostic {
    Diagnostic::error(Code::BadBestiary, "this monster has no name")
        .at(span, "`name` is missing here")
        .help("give each monster a `name`")
}

fn listed_twice(first: &Monster, second: &Monster) -> Diagnostic {
    Diagnostic::error(
        Code::Duplicate,
        format!("`{}` is listed twice with different stats", first.name),
    )
    .at(&second.entry.span, "listed again here")
    .at(&first.entry.span, "first listed here")
    .help("rename or remove one of them")
}
