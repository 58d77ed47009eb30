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

use super::{Datum, Entry, RosterField, reading, vocabulary};
use crate::base::{
    Code, Diagnostic, Problems, Result, ShippedKind, Source, Span, limits, normalise, quoted,
    with_commas,
};
use crate::compile::{Owner, Ruleset};

/// Every monster that an encounter can name as a `kind`.
#[derive(Default)]
pub struct Bestiary {
    monsters: Vec<Monster>,
    /// By each name in comparable form, its place in `monsters`.
    names: FxHashMap<String, usize>,
    /// For a name that one file gives to two monsters as an `also`, the second of them.
    rivals: FxHashMap<String, usize>,
}

/// One row or section of a bestiary.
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
    fn new(name: &Datum, mut fields: Vec<RosterField>) -> Self {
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
    /// The rule set's monsters, and then the user's `own`. `links` has those that a file named.
    pub fn under(
        ruleset: &Ruleset,
        own: &[Arc<Source>],
        links: &[(Span, Arc<Source>)],
    ) -> Result<Self> {
        Self::gathered(&ruleset.bestiaries.iter().chain(own).collect::<Vec<_>>(), |source| {
            match ruleset.links.iter().chain(links).find(|link| Arc::ptr_eq(&link.1, source)) {
                Some((path, _)) => read_unseen(ruleset, path, source),
                None => read(source),
            }
        })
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
                bestiary.add(problems.keep(read(source)).unwrap_or_default());
            }
        }
        problems.or(bestiary)
    }

    /// The monsters of every shipped game, for telling a real name from a slip.
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Bestiary> = LazyLock::new(|| {
            let sources = ShippedKind::Bestiaries.files().iter().map(|(_, source)| source);
            Bestiary::gathered(&sources.collect::<Vec<_>>(), read).unwrap_or_default()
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
        reading::other_forms(&name).into_iter().find(|form| self.names.contains_key(form))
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
        match &monster.flaw {
            Some(flaw) => Err(Diagnostic::clone(flaw).into()),
            None => Ok(monster),
        }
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

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// As [`read`], for a file that another names at `path`. Nothing in it is quoted unless it proves
/// to be a bestiary, since the user may not have meant to show it.
fn read_unseen(ruleset: &Ruleset, path: &Span, source: &Arc<Source>) -> Result<Vec<Monster>> {
    let refusal = |reason: String| {
        Diagnostic::error(Code::BadBestiary, format!("`{}` is not a bestiary", path.text()))
            .at(path, reason)
    };
    let monsters = read(source).map_err(|mut problems| {
        let Diagnostic { labels, help, .. } = problems.0.swap_remove(0);
        let (line, column) = source.position(labels[0].span.start);
        Diagnostic { help, ..refusal(format!("line {line}, column {column}: {}", labels[0].text)) }
    })?;
    let fields = || monsters.iter().flat_map(|monster| &monster.entry.fields);
    let is_stat =
        |field: &RosterField| vocabulary::stat(ruleset, Owner::Undead, &field.key.key()).is_some();
    // Any prose reads as a column of names, so names alone will do only in a file made for data.
    let real = source.path().unwrap_or(Path::new(source.name()));
    let is_data = ["csv", "tsv", "json", "toml"].contains(&extension(real).as_str());
    if fields().any(is_stat) || (is_data && fields().next().is_none()) {
        return Ok(monsters);
    }
    Err(refusal("no column in it is a stat".into()).help("give it one such as `hd`").into())
}

/// The monsters of one file, in the format that its name, or else its first sign, tells of.
fn read(source: &Arc<Source>) -> Result<Vec<Monster>> {
    let mut signs = source.text().chars().filter(|c| !c.is_whitespace());
    let monsters = match (extension(Path::new(source.name())).as_str(), signs.next(), signs.next())
    {
        ("csv" | "tsv", ..) => sheet::read(source),
        ("toml", ..) => sections::read(source),
        ("json", ..) | (_, Some('{'), _) | (_, Some('['), Some('{')) => json::read(source),
        (_, Some('['), _) => sections::read(source),
        _ => sheet::read(source),
    }?;
    let mut others = monsters.iter().flat_map(|monster| monster.also.iter().map(move |_| monster));
    match monsters.get(limits::MONSTERS).or_else(|| others.nth(limits::MONSTERS)) {
        Some(monster) => {
            let things = "monsters, and as many other names";
            Err(too_large(&monster.entry.span, limits::MONSTERS, things).into())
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
            return Err(too_large(&monster.entry.span, limits::CELLS, "filled cells").into());
        }
        Ok(monster)
    };
    read.take(limits::MONSTERS + 1).map(|monster| within_limit(monster?)).collect()
}

fn too_large(span: &Span, most: usize, things: &str) -> Diagnostic {
    Diagnostic::past_limit("a bestiary", with_commas(most), things, span)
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
