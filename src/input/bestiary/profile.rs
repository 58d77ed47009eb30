//! What one rule set reads in a monster's cells.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Monster;
use crate::base::{Code, Diagnostic, Value, Word, as_typed, near, normalise};
use crate::compile::{Domain, Owner, Ruleset, Stat, StatId};
use crate::input::validate::{assign, printed_hit_dice};
use crate::input::vocabulary::{self, is_read, spellings};
use crate::input::{Datum, RosterField};

/// A monster's stats under one rule set.
pub struct Profile {
    pub name: Arc<str>,
    /// By stat.
    pub stats: Vec<Option<Value>>,
    /// Errors and warnings, each with its stat. They do not matter where an encounter gives that.
    pub faults: Vec<(StatId, Diagnostic)>,
}

/// What a column's heading stands for.
#[derive(Clone, Copy)]
struct HeadingMeaning {
    stat: Option<StatId>,
    /// The stat that it may be a slip for.
    near: Option<StatId>,
}

/// Reads monsters for a rule set, working out each heading once.
pub struct Profiler<'a> {
    ruleset: &'a Ruleset,
    /// The undead's stats that some formula reads.
    pub needed: Vec<StatId>,
    columns: FxHashMap<Box<str>, HeadingMeaning>,
}

impl<'a> Profiler<'a> {
    pub fn new(ruleset: &'a Ruleset) -> Self {
        let printed = printed_hit_dice(ruleset);
        let is_needed = |&id: &StatId| {
            let gives = if id == printed[0] { &printed[..] } else { &[id] };
            ruleset.stats[id].owner == Owner::Undead && gives.iter().any(|&id| is_read(ruleset, id))
        };
        let needed = StatId::below(ruleset.stats.len()).filter(is_needed).collect();
        Self { ruleset, needed, columns: FxHashMap::default() }
    }

    fn column(&mut self, key: &Datum) -> HeadingMeaning {
        // A variant that keeps a gained name for itself does not take the shipped values for it.
        let is_shipped = key.span.source.shipped_name().is_some();
        let gained = is_shipped.then(|| format!("shipped_{}", key.text()));
        let gained = gained.filter(|name| self.ruleset.stat(Owner::Undead, name).is_some());
        let heading = gained.as_deref().unwrap_or(key.text());
        if let Some(&column) = self.columns.get(heading) {
            return column;
        }
        let ruleset = self.ruleset;
        let name = normalise(heading);
        let like = |test: fn(&str, &str) -> bool| {
            self.needed.iter().copied().find(|&id| {
                let stat = &ruleset.stats[id];
                !matches!(stat.domain, Domain::Text) && spellings(stat).any(|key| test(&name, key))
            })
        };
        let is_slip = |_: &StatId| vocabulary::stat(ruleset, Owner::Undead, &name).is_none();
        let stat = ruleset.stat(Owner::Undead, &name);
        let near = match stat {
            Some(id) if self.needed.contains(&id) => None,
            _ => like(is_end_of).or_else(|| like(resembles).filter(is_slip)),
        };
        let column = HeadingMeaning { stat, near };
        self.columns.insert(heading.into(), column);
        column
    }

    pub fn read(&mut self, monster: &Monster) -> Profile {
        let ruleset = self.ruleset;
        let mut stats = vec![None; ruleset.stats.len()];
        let mut given = Vec::new();
        let mut slips = Vec::new();
        let mut faults = Vec::new();
        for field in monster.entry.fields.iter().filter(|field| !is_blank(&field.value)) {
            let column = self.column(&field.key);
            given.extend(column.stat.map(|id| (id, field)));
            slips.extend(column.near.map(|id| (id, field)));
        }
        // In order of declaration, so that a stated `hd_stars` wins over the stars in `hd`.
        given.sort_by_key(|(id, _)| *id);
        for cells in given.chunk_by(|a, b| a.0 == b.0) {
            let (id, first) = cells[0];
            for (nth, (_, field)) in cells.iter().enumerate() {
                let before = stats[id];
                let read = assign(ruleset, id, &field.value, |id, value| stats[id] = Some(value));
                let problems = match read {
                    Ok(()) if nth == 0 || before == stats[id] => continue,
                    Ok(()) => vec![disagreement(monster, first, field)],
                    Err(problems) => problems.0,
                };
                stats[id] = None;
                faults.extend(problems.into_iter().map(|problem| (id, problem)));
                break;
            }
        }
        faults.retain(|(id, _)| self.needed.contains(id));
        for (id, field) in slips {
            if stats[id].is_none() && assign(ruleset, id, &field.value, |_, _| {}).is_ok() {
                faults.push((id, slip(&field.key, &ruleset.stats[id])));
            }
        }
        if let Some(id) = ruleset.known.kind {
            stats[id] = Some(Value::Word(Word::new(&monster.name)));
        }
        Profile { name: monster.name.as_str().into(), stats, faults }
    }
}

/// Whether a cell says that the monster has no such stat.
fn is_blank(cell: &Datum) -> bool {
    let text = as_typed(cell.text());
    ["", "-", "--", "n/a"].iter().any(|blank| text.eq_ignore_ascii_case(blank))
}

/// Whether `heading` is all of a long `name` but its first word.
fn is_end_of(heading: &str, name: &str) -> bool {
    heading.contains('_') && name.split_once('_').is_some_and(|(_, end)| end == heading)
}

/// Whether `heading` is `name` misspelt, cut short, run together or with words added.
fn resembles(heading: &str, name: &str) -> bool {
    let alike = |(typed, word): (&str, &str)| {
        typed == word
            || (typed.len() > 2 && word.starts_with(typed))
            || (typed.len() > 2 && word.len() > 3 && !near(typed, [word]).is_empty())
    };
    let words = |text: &str| text.split('_').count();
    if heading.len() > name.len() + 20 {
        return false;
    }
    let added = words(name) > 1 && heading.starts_with(name);
    let paired =
        words(heading) == words(name) && heading.split('_').zip(name.split('_')).all(alike);
    added || paired || heading.replace('_', "") == name.replace('_', "")
}

fn slip(heading: &Datum, stat: &Stat) -> Diagnostic {
    let meant =
        spellings(stat).find(|key| resembles(&heading.key(), key)).unwrap_or(stat.name.as_str());
    Diagnostic::warning(Code::UnreadColumn, format!("the column `{}` is not read", heading.text()))
        .at(&heading.span, format!("these rules look for `{}`", stat.name))
        .help(format!("did you mean `{meant}`?"))
        .guess(&heading.span, meant)
}

fn disagreement(monster: &Monster, first: &RosterField, second: &RosterField) -> Diagnostic {
    let message = format!("`{}` has two values for `{}`", monster.name, first.key.text());
    Diagnostic::error(Code::Duplicate, message)
        .at(&second.value.span, format!("under `{}`", second.key.text()))
        .at(&first.value.span, format!("under `{}`", first.key.text()))
        .help("both headings mean the same stat; rename or remove one")
}
