//! Looks up the `kind` of each entry in an encounter, reading each monster once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bestiary::Bestiary;
use super::bestiary::profile::{Profile, Profiler};
use super::roster::{Roster, Token};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::stats::{Owner, StatId};

/// After this many kinds that are not found, no more names are searched for near ones.
const SEARCHES: usize = 10;

pub struct Kinds<'a> {
    ruleset: &'a Ruleset,
    bestiary: Bestiary,
    profiler: Profiler<'a>,
    /// By each kind as it was spelt, the monster's name and stats.
    found: FxHashMap<Box<str>, (Arc<str>, Profile)>,
    searches: usize,
}

impl<'a> Kinds<'a> {
    pub fn new(ruleset: &'a Ruleset, roster: &Roster) -> Result<Self> {
        let bestiary = Bestiary::new(ruleset.bestiaries.iter().chain(&roster.bestiaries))?;
        let (profiler, found) = (Profiler::new(ruleset), FxHashMap::default());
        Ok(Self { ruleset, bestiary, profiler, found, searches: 0 })
    }

    /// Fills in the stats of the monster `kind`, and gives its name. Reports what is wrong with
    /// those that the entry has not `given` itself.
    pub fn inherit(
        &mut self,
        kind: &Token,
        given: impl Fn(StatId) -> bool,
        stats: &mut [Option<Value>],
        problems: &mut Problems,
    ) -> Option<Arc<str>> {
        if !self.found.contains_key(kind.text()) {
            if !self.bestiary.has(kind.text()) {
                let described = self.ruleset.stat(Owner::Undead, "hd").is_some_and(given);
                return self.stranger(kind, described, stats, problems);
            }
            let monster = problems.keep(self.bestiary.find(kind))?;
            let profile = self.profiler.read(monster);
            self.found.insert(kind.text().into(), (monster.name.as_str().into(), profile));
        }
        let (name, profile) = self.found.get_mut(kind.text())?;
        let faults = profile.faults.extract_if(.., |(id, _)| !given(*id));
        problems.0.extend(faults.map(|(_, problem)| problem));
        stats.copy_from_slice(&profile.stats);
        Some(Arc::clone(name))
    }

    /// A kind that the bestiary lacks can stand on its own stats, unless it looks like a slip.
    fn stranger(
        &mut self,
        kind: &Token,
        described: bool,
        stats: &mut [Option<Value>],
        problems: &mut Problems,
    ) -> Option<Arc<str>> {
        let typed = problems.keep(kind.name())?;
        self.searches += 1;
        let searching = self.searches <= SEARCHES;
        let shipped = Bestiary::shipped();
        let elsewhere = shipped.has(kind.text()).then(|| shipped.find(kind).ok()).flatten();
        let slip = || searching && self.bestiary.is_slip(kind.text());
        if !described || (elsewhere.is_none() && slip()) {
            if searching || !problems.0.last().is_some_and(Diagnostic::is_error) {
                problems.keep(self.bestiary.find(kind));
            }
            return None;
        }
        let name = elsewhere.map_or(&typed, |monster| &monster.name);
        if searching {
            let message =
                format!("`{name}` is not in the bestiary, so it has only the stats given");
            let help = "to do without this warning, make it a `name` and not a `kind`";
            problems.push(
                Diagnostic::warning(Code::UnknownKind, message)
                    .at(&kind.span, "taken as a name")
                    .help(help),
            );
        }
        if let Some(id) = self.ruleset.stat(Owner::Undead, "kind") {
            stats[id] = Some(Value::Word(Word::new(name)));
        }
        Some(name.as_str().into())
    }
}
