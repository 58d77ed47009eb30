//! Looks up the `kind` of each entry in an encounter, reading each monster once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bestiary::profile::{Profile, Profiler};
use super::validate::printed_hit_dice;
use super::vocabulary::options;
use super::{Bestiary, Datum, reading};
use crate::base::{Code, Diagnostic, Problems, Value, Word};
use crate::compile::{Owner, Ruleset, StatId};

/// After this many problems, no more warnings are given and no more near names are looked for.
const PATIENCE: usize = 10;

/// The monsters that an encounter can name, as one rule set reads them.
pub struct Kinds<'a> {
    ruleset: &'a Ruleset,
    bestiary: &'a Bestiary,
    profiler: Profiler<'a>,
    /// By each kind as it was spelt, its monster's stats.
    found: FxHashMap<Box<str>, Profile>,
}

impl<'a> Kinds<'a> {
    pub fn new(ruleset: &'a Ruleset, bestiary: &'a Bestiary) -> Self {
        Self { ruleset, bestiary, profiler: Profiler::new(ruleset), found: FxHashMap::default() }
    }

    /// The type of the monster `kind`, if the rules do not take that type in.
    pub fn passed_over(&self, kind: &Datum) -> Option<Word> {
        self.bestiary.passed_over(self.bestiary.get(kind.text())?)
    }

    /// Parts a `kind` such as `large zombie` into the stats that its first words give, and a monster.
    pub fn parted(&self, kind: &Datum) -> Option<(Vec<(StatId, Value)>, Datum)> {
        let mut stats = Vec::new();
        let mut rest = kind.text();
        while self.bestiary.get(rest).is_none() {
            let (first, after) = rest.split_once(' ')?;
            let word = Value::Word(Word::new(first));
            let mut offering = StatId::each(&self.ruleset.stats)
                .filter(|(_, stat)| stat.owner == Owner::Undead && options(stat).contains(&word));
            let (id, _) = offering.next().filter(|_| offering.next().is_none())?;
            // In `ghoul skeleton`, neither word is a mere detail.
            if self.bestiary.get(first).is_some() || stats.iter().any(|&(given, _)| given == id) {
                return None;
            }
            stats.push((id, word));
            rest = after;
        }
        Some((stats, Datum::new(kind.span.clone(), rest)))
    }

    /// Fills in the stats of the monster `kind`, and gives its name. Reports what is wrong with
    /// those that the entry has not `given` itself.
    pub fn inherit(
        &mut self,
        kind: &Datum,
        given: impl Fn(StatId) -> bool,
        stats: &mut [Option<Value>],
        problems: &mut Problems,
    ) -> Option<Arc<str>> {
        let text = kind.text();
        // A fight that has changed a creature's kind saves it as a bare value, with every stat.
        let is_bare = text.starts_with('`') || text == "none";
        if !self.found.contains_key(text) {
            if is_bare || self.bestiary.get(text).is_none() {
                let is_described = given(printed_hit_dice(self.ruleset)[0]);
                let name = if is_bare {
                    None
                } else {
                    Some(self.stranger(kind, is_described, problems)?)
                };
                let id = self.ruleset.known.kind?;
                stats[id] = match &name {
                    Some(name) => Some(Value::Word(Word::new(name))),
                    None => problems.keep(reading::value(&self.ruleset.stats[id], kind)),
                };
                return name.map(Into::into);
            }
            let monster = problems.keep(self.bestiary.find(kind))?;
            let lineage = problems.keep(self.bestiary.lineage(monster))?;
            let doubt = self.bestiary.doubt(monster).filter(|_| problems.0.is_empty());
            problems.0.extend(doubt);
            self.found.insert(text.into(), self.profiler.read(&lineage));
        }
        let profile = self.found.get_mut(text)?;
        for (_, fault) in profile.faults.extract_if(.., |(id, _)| !given(*id)) {
            if fault.is_error() || problems.0.len() < PATIENCE {
                problems.push(fault);
            }
        }
        stats.copy_from_slice(&profile.stats);
        Some(Arc::clone(&profile.name))
    }

    /// The name of a kind that the bestiary lacks. It can stand on its own stats, unless it looks
    /// like a slip.
    fn stranger(
        &self,
        kind: &Datum,
        is_described: bool,
        problems: &mut Problems,
    ) -> Option<String> {
        let typed = problems.keep(kind.name())?;
        let is_patient = problems.0.len() < PATIENCE;
        let elsewhere = Bestiary::shipped().get(kind.text());
        if !is_described
            || (elsewhere.is_none() && is_patient && self.bestiary.is_slip(kind.text()))
        {
            if is_patient || !problems.0.iter().any(Diagnostic::is_error) {
                problems.keep(self.bestiary.find(kind));
            }
            return None;
        }
        let name = elsewhere.map_or(typed, |monster| monster.name.clone());
        // Rules with no monsters know a kind only by its name.
        if is_patient && self.bestiary.monsters().next().is_some() {
            let message =
                format!("`{name}` is not in the bestiary, so it has only the stats given");
            let warning = Diagnostic::warning(Code::UnknownKind, message)
                .at(&kind.span, "taken as a name")
                .help("to do without this warning, make it a `name` and not a `kind`");
            problems.push(warning);
        }
        Some(name)
    }
}
