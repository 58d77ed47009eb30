//! What one rule set reads in a monster's cells.

use rustc_hash::FxHashMap;

use super::Monster;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::text::{as_typed, near, normalise};
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::stats::{Domain, Owner, StatId};
use crate::input::roster::{Field, Token};
use crate::input::validate::assign;
use crate::input::vocabulary;

/// A monster's stats under one rule set.
pub struct Profile {
    /// By stat.
    pub stats: Vec<Option<Value>>,
    /// Errors and warnings, each with its stat. They do not matter where an encounter gives that.
    pub faults: Vec<(StatId, Diagnostic)>,
}

/// What a column's heading stands for.
#[derive(Clone, Copy)]
struct Column {
    stat: Option<StatId>,
    /// The stat that it may be a slip for.
    near: Option<StatId>,
}

/// Reads monsters for a rule set, working out each heading once.
pub struct Profiler<'a> {
    ruleset: &'a Ruleset,
    /// The undead's stats that some formula reads.
    pub needed: Vec<StatId>,
    kind: Option<StatId>,
    columns: FxHashMap<Box<str>, Column>,
}

impl<'a> Profiler<'a> {
    pub fn new(ruleset: &'a Ruleset) -> Self {
        let hd = ruleset.stat(Owner::Undead, "hd");
        let is_read = |id: StatId| {
            ruleset.references.iter().any(|(_, declared)| ruleset.stats[id].span.contains(declared))
        };
        // Printed Hit Dice also give the two stats after them.
        let needed = (0..ruleset.stats.len())
            .filter(|&id| ruleset.stats[id].owner == Owner::Undead)
            .filter(|&id| is_read(id) || (Some(id) == hd && (is_read(id + 1) || is_read(id + 2))))
            .collect();
        Self {
            ruleset,
            needed,
            kind: ruleset.stat(Owner::Undead, "kind"),
            columns: FxHashMap::default(),
        }
    }

    fn column(&mut self, heading: &str) -> Column {
        if let Some(&column) = self.columns.get(heading) {
            return column;
        }
        let (ruleset, name) = (self.ruleset, normalise(heading));
        let like = |test: fn(&str, &str) -> bool| {
            self.needed.iter().copied().find(|&id| {
                let stat = &ruleset.stats[id];
                let mut spellings = [&stat.name].into_iter().chain(&stat.also);
                !matches!(stat.domain, Domain::Text) && spellings.any(|s| test(&name, s.as_str()))
            })
        };
        let is_slip = |_: &StatId| vocabulary::stat(ruleset, Owner::Undead, &name).is_none();
        let stat = ruleset.stat(Owner::Undead, &name);
        let near = match stat {
            Some(id) if self.needed.contains(&id) => None,
            _ => like(is_end_of).or_else(|| like(resembles).filter(is_slip)),
        };
        let column = Column { stat, near };
        self.columns.insert(heading.into(), column);
        column
    }

    pub fn read(&mut self, monster: &Monster) -> Profile {
        let ruleset = self.ruleset;
        let mut stats = vec![None; ruleset.stats.len()];
        let (mut given, mut slips, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for field in monster.entry.fields.iter().filter(|field| !is_blank(&field.value)) {
            let column = self.column(field.key.text());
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
                faults
                    .push((id, slip(&field.key, ruleset.stats[id].name, &ruleset.stats[id].also)));
            }
        }
        if let Some(id) = self.kind {
            stats[id] = Some(Value::Word(Word::new(&monster.name)));
        }
        Profile { stats, faults }
    }
}

/// Whether a cell says that the monster has no such stat.
fn is_blank(cell: &Token) -> bool {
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

fn slip(heading: &Token, name: Word, also: &[Word]) -> Diagnostic {
    let typed = normalise(heading.text());
    let mut spellings = [&name].into_iter().chain(also);
    let meant = spellings.find(|spelling| resembles(&typed, spelling.as_str())).unwrap_or(&name);
    Diagnostic::warning(Code::UnreadColumn, format!("the column `{}` is not read", heading.text()))
        .at(&heading.span, format!("these rules look for `{name}`"))
        .help(format!("did you mean `{meant}`?"))
        .guess(&heading.span, meant.as_str())
}

fn disagreement(monster: &Monster, first: &Field, second: &Field) -> Diagnostic {
    let message = format!("`{}` has two values for `{}`", monster.name, first.key.text());
    Diagnostic::error(Code::Duplicate, message)
        .at(&second.value.span, format!("under `{}`", second.key.text()))
        .at(&first.value.span, format!("under `{}`", first.key.text()))
        .help("both headings mean the same stat; rename or remove one")
}
