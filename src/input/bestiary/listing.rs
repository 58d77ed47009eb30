//! A whole bestiary as one rule set reads it, with every mistake in it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::profile::{Profile, Profiler};
use super::{Bestiary, Monster};
use crate::base::{Code, Diagnostic, ENOUGH_PROBLEMS, Result, Source, Value, diagnostic};
use crate::compile::{Ruleset, StatId};

/// Every monster, with its stats and its mistakes.
pub struct Listing {
    /// The stats that the rules read.
    pub columns: Vec<StatId>,
    /// By file, and then by name.
    pub rows: Vec<ListedMonster>,
    /// How many more are of a type that the rules do not take in.
    pub passed_over: usize,
    /// The columns of the user's files in which the rules find nothing.
    pub unread: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct ListedMonster {
    pub name: String,
    pub also: Vec<String>,
    pub source: Arc<Source>,
    /// By stat.
    pub stats: Vec<Option<Value>>,
    /// Whether an error keeps it from being used as it stands.
    pub spoilt: bool,
}

impl Listing {
    /// The rule set's monsters, and those of the user's `own` files.
    pub fn new(ruleset: &Ruleset, own: &[Arc<Source>]) -> Result<Self> {
        let sources = || ruleset.bestiaries.iter().chain(own);
        let bestiary = Bestiary::under(ruleset, own, &[])?;
        let mut profiler = Profiler::new(ruleset);
        let mut rows = Vec::new();
        let mut diagnostics = Vec::new();
        let mut warned = FxHashSet::default();
        for monster in bestiary.monsters() {
            // Where the cells have slipped, what is wrong with each is beside the point.
            let (stats, mut faults): (_, Vec<Diagnostic>) = match bestiary.lineage(monster) {
                Ok(lineage) => {
                    let Profile { stats, faults, .. } = profiler.read(&lineage);
                    (stats, faults.into_iter().map(|(_, fault)| fault).collect())
                }
                Err(flaw) => (profiler.read(&[monster]).stats, flaw.0),
            };
            faults.extend(bestiary.doubt(monster));
            let spoilt = faults.iter().any(Diagnostic::is_error);
            let room = ENOUGH_PROBLEMS - diagnostics.len();
            let is_new = |fault: &Diagnostic| {
                fault.code != Code::UnreadColumn || warned.insert(fault.message.clone())
            };
            diagnostics.extend(faults.into_iter().filter(is_new).take(room));
            let (name, also) = (monster.name.clone(), monster.also.clone());
            let source = Arc::clone(&monster.span.source);
            rows.push(ListedMonster { name, also, source, stats, spoilt });
        }
        rows.sort_by_cached_key(|row| {
            (sources().position(|source| Arc::ptr_eq(source, &row.source)), row.name.to_lowercase())
        });
        let is_users = |monster: &&Monster| monster.span.source.shipped_name().is_none();
        let unread = profiler.unread(bestiary.monsters().filter(is_users));
        let mut columns = profiler.needed;
        columns.retain(|&id| Some(id) != ruleset.known.kind);
        diagnostic::sort(&mut diagnostics);
        let passed_over =
            bestiary.monsters.iter().filter_map(|it| bestiary.passed_over(it)).count();
        Ok(Self { columns, rows, passed_over, unread, diagnostics })
    }
}
