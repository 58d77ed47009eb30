//! What one rule set reads in a monster's columns.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::headings::{Bearing, Bearings, Gives, Headings, Sureness, foreign};
use super::monster::has_role;
use super::{Monster, fields, tree, types};
use crate::base::{Code, Diagnostic, Result, Severity, Value, Word, as_typed};
use crate::compile::{ExprKind, Owner, Ruleset, StatId};
use crate::input::validate::{assign, printed_hit_dice};
use crate::input::vocabulary::{is_read, options};
use crate::input::{Datum, reading};

/// The most headings, and the most cells, whose meanings are kept.
const REMEMBERED: usize = 20_000;

/// A monster's stats under one rule set.
pub struct Profile {
    pub name: Arc<str>,
    /// By stat.
    pub stats: Vec<Option<Value>>,
    /// Errors and warnings, each with its stat. They do not matter where an encounter gives that.
    pub faults: Vec<(StatId, Diagnostic)>,
}

/// Reads monsters for a rule set, working out each heading once.
pub struct Profiler<'a> {
    ruleset: &'a Ruleset,
    /// The undead's stats that some formula reads.
    pub needed: Vec<StatId>,
    headings: Headings<'a>,
    meanings: FxHashMap<Box<str>, Bearings>,
    /// Each heading with a cell whose items bear on nothing. Most cells recur down their column.
    idle: FxHashSet<String>,
}

/// A column that gives a stat, or looks as if it might.
struct StatColumn {
    id: StatId,
    sureness: Sureness,
    gives: Gives,
    heading: Datum,
    value: Datum,
}

impl<'a> Profiler<'a> {
    pub fn new(ruleset: &'a Ruleset) -> Self {
        let printed = printed_hit_dice(ruleset);
        let is_needed = |&id: &StatId| {
            let gives = if id == printed[0] { &printed[..] } else { &[id] };
            ruleset.stats[id].owner == Owner::Undead && gives.iter().any(|&id| is_read(ruleset, id))
        };
        let needed: Vec<_> = StatId::below(ruleset.stats.len()).filter(is_needed).collect();
        let headings = Headings::new(ruleset, &needed);
        Self {
            ruleset,
            needed,
            headings,
            meanings: FxHashMap::default(),
            idle: FxHashSet::default(),
        }
    }

    fn meaning(&mut self, heading: &Datum) -> Bearings {
        // A variant that keeps a gained name for itself does not take the shipped values for it.
        let is_shipped = heading.span.source.shipped_name().is_some();
        let gained = is_shipped.then(|| format!("shipped_{}", heading.text()));
        let gained = gained.filter(|name| self.ruleset.stat(Owner::Undead, name).is_some());
        let heading = gained.as_deref().unwrap_or(heading.text());
        if let Some(&meaning) = self.meanings.get(heading) {
            return meaning;
        }
        let meaning = self.headings.bearings(heading);
        if self.meanings.len() < REMEMBERED {
            self.meanings.insert(heading.into(), meaning);
        }
        meaning
    }

    /// The fields of these `monsters` that give none of them a stat which the rules read.
    pub fn unread<'m>(&mut self, monsters: impl Iterator<Item = &'m Monster>) -> Vec<String> {
        let mut fields: IndexMap<&str, bool> = IndexMap::new();
        for (key, node) in monsters.flat_map(|monster| &monster.fields) {
            let is_read = fields.entry(key.text()).or_insert_with(|| has_role(key.text()));
            if !*is_read {
                let mut found = Vec::new();
                node.flatten(key, 0, &mut |heading, value| {
                    self.sort(heading, value, false, &mut found);
                });
                *is_read = found.iter().any(|column| self.needed.contains(&column.id));
            }
        }
        fields.into_iter().filter(|(_, is_read)| !is_read).map(|(key, _)| key.to_owned()).collect()
    }

    /// Adds a column to `found` if it bears on a stat. Unless it is one, its items may.
    fn sort(&mut self, heading: &Datum, cell: &Datum, is_item: bool, found: &mut Vec<StatColumn>) {
        let Bearings { named, denied, alike } = self.meaning(heading);
        for Bearing { id, sureness, gives } in [named, denied, alike].into_iter().flatten() {
            let column =
                |value| StatColumn { id, sureness, gives, heading: heading.clone(), value };
            found.extend(gives.value(&self.ruleset.stats[id], cell).map(column));
        }
        if named.is_none() && !is_item {
            self.sort_items(heading, cell, found);
        }
    }

    fn sort_items(&mut self, heading: &Datum, cell: &Datum, found: &mut Vec<StatColumn>) {
        let (key, before) = ([heading.text(), cell.text()].join("\0"), found.len());
        if !self.idle.contains(&key) {
            tree::listed(heading, cell, &mut |item, value| self.sort(item, value, true, found));
            if found.len() == before && self.idle.len() < REMEMBERED {
                self.idle.insert(key);
            }
        }
    }

    /// The stats of the last of `lineage`, which starts from those before it.
    pub fn read(&mut self, lineage: &[&Monster]) -> Profile {
        let (ruleset, name) = (self.ruleset, &lineage[lineage.len() - 1].name);
        let stats = vec![None; ruleset.stats.len()];
        let mut profile = Profile { name: name.as_str().into(), stats, faults: Vec::new() };
        for monster in lineage {
            let mut found = Vec::new();
            monster.columns(&mut |heading, value| self.sort(heading, value, false, &mut found));
            settle_denials(ruleset, &mut found);
            // In order of declaration, so that a stated `hd_stars` wins over the stars in `hd`.
            found.sort_by_key(|column| (column.id, column.sureness));
            for columns in found.chunk_by(|a, b| a.id == b.id) {
                let surest = columns.partition_point(|it| it.sureness == columns[0].sureness);
                profile.give(ruleset, &columns[..surest]);
            }
            if let Some((id, word)) =
                types::stat(ruleset).zip(monster.creature_type.map(Value::Word))
                && options(&ruleset.stats[id]).contains(&word)
            {
                profile.stats[id] = Some(word);
                profile.faults.retain(|fault| fault.0 != id);
            }
        }
        profile.faults.retain(|(id, _)| self.needed.contains(id));
        if let Some(id) = ruleset.known.kind {
            profile.stats[id] = Some(Value::Word(Word::new(name)));
        }
        profile
    }
}

impl Profile {
    /// Sets one stat from its `columns`, which must agree.
    fn give(&mut self, ruleset: &Ruleset, columns: &[StatColumn]) {
        let id = columns[0].id;
        if columns[0].sureness == Sureness::Alike {
            let fault = columns.iter().find_map(|column| unread(ruleset, column));
            return self.faults.extend(fault.map(|fault| (id, fault)));
        }
        self.faults.retain(|fault| fault.0 != id);
        for (nth, column) in columns.iter().enumerate() {
            let before = self.stats[id];
            let read = one_creatures(ruleset, column).and_then(|()| {
                assign(ruleset, id, &column.value, |id, value| self.stats[id] = Some(value))
            });
            let problems = match read {
                Ok(()) if nth == 0 || before == self.stats[id] => continue,
                Ok(()) => vec![disagreement(&self.name, &columns[0], column)],
                Err(problems) => problems.0,
            };
            self.stats[id] = None;
            return self.faults.extend(problems.into_iter().map(|problem| (id, problem)));
        }
    }
}

/// Refuses Hit Dice of `7/8`, which a book prints for 7 or 8. In a saved fight they are a fraction.
fn one_creatures(ruleset: &Ruleset, StatColumn { id, value, .. }: &StatColumn) -> Result<()> {
    match reading::slashed(value.text()) {
        Some([low, high]) if (4..high).contains(&low) && *id == printed_hit_dice(ruleset)[0] => {
            Err(reading::several_hit_dice(&ruleset.stats[*id], value).into())
        }
        _ => Ok(()),
    }
}

/// A dash denies a score only beside other scores. Without them it is in doubt, as any other sign is.
fn settle_denials(ruleset: &Ruleset, found: &mut [StatColumn]) {
    let is_score = |column: &StatColumn| {
        column.sureness != Sureness::Alike
            && fields::names("scores").contains(&ruleset.stats[column.id].name.as_str())
    };
    let is_open = |it: &StatColumn| {
        matches!(it.gives, Gives::Denial) && !["yes", "no"].contains(&it.value.text())
    };
    let has_scores = found.iter().any(is_open) && found.iter().any(is_score);
    for column in found.iter_mut().filter(|column| is_open(column)) {
        if !(has_scores && column.value.text() == "-") {
            column.sureness = Sureness::Alike;
        }
        column.value = Datum::new(column.value.span.clone(), "yes");
    }
}

/// Whether a cell says that the monster has no such stat.
pub fn is_blank(cell: &Datum) -> bool {
    let text = as_typed(cell.text());
    ["", "-", "--", "n/a", "na", "nan", "null"].iter().any(|blank| text.eq_ignore_ascii_case(blank))
}

/// The problem with a column that only looks like a stat, if it would change that stat.
fn unread(ruleset: &Ruleset, column: &StatColumn) -> Option<Diagnostic> {
    let StatColumn { id, heading, value, .. } = column;
    let other = || foreign(ruleset, &fields::readings(heading.text()));
    let stat = &ruleset.stats[*id];
    let default = ruleset.exprs[stat.read].args.first().map(|&default| ruleset.exprs[default].kind);
    let mut matters = false;
    let read = assign(ruleset, *id, value, |_, value| {
        matters |= default != Some(ExprKind::Constant(value));
    });
    // A cell's yes for a number, such as a save, says that there is one. An item's may be prose.
    let is_own_yes = || reading::option(value.span.text(), &[Value::YES]).is_some();
    let says_something = || value.text().contains(char::is_numeric) || is_own_yes();
    if !(matters || (read.is_err() && says_something() && other().is_none())) {
        return None;
    }
    let (name, field) = (stat.name, heading.text());
    let help = match column.gives {
        Gives::Word(word) => format!(
            "give the monster its `{name}` in a column, or in the encounter, as in `{name} {word}`"
        ),
        Gives::Denial => format!("say whether it is `{name}`, in a column or in the encounter"),
        Gives::Itself => format!(
            "if it is `{name}`, rename it, or map it in a house rule with \
             `change stat undead.{name} also \"{field}\"`\n\
             if it is not, give the monster its `{name}` as well"
        ),
    };
    let mut problem =
        Diagnostic::error(Code::UnreadColumn, format!("the column `{field}` is not read"))
            .at(&heading.span, format!("these rules look for `{name}`"))
            .help(help);
    if other().is_some_and(|other| reading::value(other, value).is_ok()) {
        problem.severity = Severity::Warning;
    } else if heading.span.text() == field && matches!(column.gives, Gives::Itself) {
        problem = problem.guess(&heading.span, name.as_str());
    }
    Some(problem)
}

fn disagreement(monster: &str, first: &StatColumn, second: &StatColumn) -> Diagnostic {
    let message = format!("`{monster}` has two values for `{}`", first.heading.text());
    Diagnostic::error(Code::Duplicate, message)
        .at(&second.value.span, format!("under `{}`", second.heading.text()))
        .at(&first.value.span, format!("under `{}`", first.heading.text()))
        .help("both headings mean the same stat; rename or remove one")
}
