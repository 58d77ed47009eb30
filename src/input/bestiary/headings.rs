//! What a column's heading means under one rule set.

use super::fields;
use super::likeness::Likeness;
use super::profile::is_blank;
use crate::base::{Value, Word, as_typed, normalise};
use crate::compile::{Domain, Owner, Ruleset, Stat, StatId};
use crate::input::vocabulary::{self, options};
use crate::input::{Datum, reading};

/// How a heading bears on one stat.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub id: StatId,
    pub sureness: Sureness,
    pub gives: Gives,
}

/// Of the columns that bear on one stat, only the surest count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    /// It is spelt as the rule set spells the stat.
    Own,
    /// It is spelt as other people do.
    Known,
    /// It only looks like the stat, so it is never read.
    Alike,
}

/// What a cell gives its stat.
#[derive(Clone, Copy)]
pub enum Gives {
    Itself,
    /// This word if it says yes, as under `vulnerable radiant`.
    Word(Word),
    /// Yes if it is 0 or no, and no if it is another number or yes. A dash stays one.
    Denial,
}

impl Gives {
    /// What `cell` gives `stat`, if anything.
    pub fn value(self, stat: &Stat, cell: &Datum) -> Option<Datum> {
        let says = |value| reading::option(cell.text(), &[value]).is_some();
        let placed = |text| Some(Datum::new(cell.span.clone(), text));
        let is_figure =
            || cell.text().chars().take_while(|&c| c != '(').any(|c| matches!(c, '1'..='9'));
        match self {
            Self::Denial if as_typed(cell.text()).starts_with('-') && !is_figure() => placed("-"),
            _ if is_blank(cell) => None,
            Self::Denial if says(Value::NO) || says(Value::None) => placed("yes"),
            Self::Denial if says(Value::YES) || is_figure() => placed("no"),
            Self::Word(word) => placed(word.as_str()).filter(|_| says(Value::YES)),
            Self::Itself if says(Value::None) && !stat.allows(Value::None) => None,
            Self::Itself | Self::Denial => Some(cell.clone()),
        }
    }
}

/// All that a heading bears on.
#[derive(Clone, Copy)]
pub struct Bearings {
    pub named: Option<Bearing>,
    pub denied: Option<Bearing>,
    pub alike: Option<Bearing>,
}

pub struct Headings<'a> {
    ruleset: &'a Ruleset,
    /// Those of the stats that the rules read.
    likenesses: Vec<Likeness>,
}

impl<'a> Headings<'a> {
    pub fn new(ruleset: &'a Ruleset, needed: &[StatId]) -> Self {
        let stats = needed.iter().map(|&id| (id, &ruleset.stats[id]));
        let typed = stats.filter(|(_, stat)| !matches!(stat.domain, Domain::Text));
        Self { ruleset, likenesses: typed.flat_map(|(id, stat)| Likeness::of(id, stat)).collect() }
    }

    pub fn bearings(&self, heading: &str) -> Bearings {
        let readings = fields::readings(heading);
        let named = readings.iter().enumerate().find_map(|(nth, name)| self.named(name, nth == 0));
        let denied = fields::denied(&readings).and_then(|name| self.stat(name));
        let denied = denied.filter(|&id| self.ruleset.stats[id].allows(Value::YES));
        let denied =
            denied.map(|id| Bearing { id, sureness: Sureness::Known, gives: Gives::Denial });
        let is_read = |named: Bearing| self.likenesses.iter().any(|it| it.bearing.id == named.id);
        let is_settled = named.is_some_and(is_read) || fields::is_list(&readings[1]);
        let alike = if is_settled { None } else { self.alike(heading, &readings) };
        Bearings { named, denied, alike }
    }

    fn stat(&self, name: &str) -> Option<StatId> {
        self.ruleset.stat(Owner::Undead, name)
    }

    /// The stat with this name, or with this name beside one of its words.
    fn named(&self, name: &str, is_as_typed: bool) -> Option<Bearing> {
        let sureness = if is_as_typed { Sureness::Own } else { Sureness::Known };
        let with_word = |word: &str, name: &str| {
            let id = self.stat(name)?;
            options(&self.ruleset.stats[id]).iter().find_map(|option| match *option {
                Value::Word(option) if option == word => {
                    Some(Bearing { id, sureness: Sureness::Known, gives: Gives::Word(option) })
                }
                _ => None,
            })
        };
        (self.stat(name).map(|id| Bearing { id, sureness, gives: Gives::Itself }))
            .or_else(|| name.split_once('_').and_then(|(word, name)| with_word(word, name)))
            .or_else(|| name.rsplit_once('_').and_then(|(name, word)| with_word(word, name)))
    }

    fn alike(&self, heading: &str, readings: &[String]) -> Option<Bearing> {
        let telling: Vec<String> = readings[1..].iter().map(|it| fields::telling(it)).collect();
        let find = |test: &dyn Fn(&Likeness) -> bool| self.likenesses.iter().find(|it| test(it));
        let any = |readings: &[String], test: fn(&Likeness, &str) -> bool| {
            find(&|likeness| readings.iter().any(|reading| test(likeness, reading)))
        };
        let innermost = || Some(normalise(heading.rsplit_once(':')?.1));
        let is_foreign = || foreign(self.ruleset, readings).is_some();
        let found = any(&telling, Likeness::is_in)
            .or_else(|| innermost().and_then(|name| find(&|likeness| likeness.is(&name))))
            .or_else(|| any(&readings[1..], Likeness::resembles).filter(|_| !is_foreign()));
        found.map(|likeness| likeness.bearing)
    }
}

/// The stat that some game has under one of these names.
pub fn foreign<'a>(ruleset: &'a Ruleset, readings: &[String]) -> Option<&'a Stat> {
    readings.iter().find_map(|name| vocabulary::stat(ruleset, Owner::Undead, name))
}
