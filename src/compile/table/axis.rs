//! The headings along one side of a table, and finding the one that a value falls under.

use std::ops::Bound;

use super::Key;
use crate::base::{Code, Diagnostic, Number, Problems, Span, Value, Word};

/// The headings of a table's rows, or of its columns.
#[derive(Debug)]
pub struct Axis {
    pub name: Word,
    /// Whether a bare number among its headings means that number or more.
    pub at_least: bool,
    pub keys: Vec<Key>,
    /// Each range of numbers, in order: its start, the highest end so far, and its key.
    ranges: Vec<(Number, Number, usize)>,
    /// The keys that have names.
    pub named: Vec<usize>,
}

impl Axis {
    pub(super) fn new(name: Word, at_least: bool) -> Self {
        Self { name, at_least, keys: Vec::new(), ranges: Vec::new(), named: Vec::new() }
    }

    /// The index of each of a block's headings, adding those that are new.
    pub(super) fn place<'s>(
        &mut self,
        headings: impl Iterator<Item = &'s Span>,
        problems: &mut Problems,
    ) -> Vec<usize> {
        let inherited = self.keys.len();
        let mut places = Vec::new();
        let mut keys: Vec<Key> =
            headings.filter_map(|heading| problems.keep(Key::parse(heading))).collect();
        Key::read_codes(&mut keys, &self.keys);
        Key::read_case(&mut keys, &self.keys);
        for mut key in keys {
            if self.at_least {
                key.open_upward();
            }
            let same = self.keys[..inherited].iter().position(|known| known.is(&key));
            if let Some(place) = same.filter(|place| !places.contains(place)) {
                places.push(place);
            } else if let Some(known) = self.keys.iter().find(|known| known.overlaps(&key)) {
                problems.push(overlap(&key, known));
            } else {
                places.push(self.keys.len());
                self.keys.push(key);
            }
        }
        self.index();
        places
    }

    pub(super) fn index(&mut self) {
        Key::share_out(&mut self.keys);
        let end = |bound, open| match bound {
            Bound::Included(number) | Bound::Excluded(number) => number,
            Bound::Unbounded => Number::whole(open),
        };
        let keys = || self.keys.iter().enumerate();
        let ranges = keys().flat_map(|(at, key)| {
            key.ranges.iter().map(move |&(low, high)| (end(low, i64::MIN), end(high, i64::MAX), at))
        });
        self.ranges = ranges.collect();
        self.ranges.sort_unstable();
        for at in 1..self.ranges.len() {
            self.ranges[at].1 = self.ranges[at].1.max(self.ranges[at - 1].1);
        }
        self.named = keys().filter(|(_, key)| !key.names.is_empty()).map(|(at, _)| at).collect();
    }

    /// Every key that has a number from `least` to `most`, and perhaps a neighbour.
    pub fn around(&self, least: Number, most: Number) -> impl Iterator<Item = usize> {
        let onward = &self.ranges[self.ranges.partition_point(|range| range.1 < least)..];
        onward.iter().take_while(move |range| range.0 <= most).map(|range| range.2)
    }

    /// The heading just below `number`, if that falls in a gap between bare numbers such as 10 and 15.
    pub fn step_below(&self, number: Number) -> Option<Number> {
        let above = self.ranges.partition_point(|range| range.0 <= number);
        let (below, next) = (self.ranges.get(above.checked_sub(1)?)?, self.ranges.get(above)?);
        let is_gap = below.0.floor().saturating_add(1) < next.0.floor();
        (is_gap && below.0 == below.1 && next.0 == next.1).then_some(below.0)
    }

    /// The names among its headings.
    pub fn names(&self) -> impl Iterator<Item = Word> {
        self.named.iter().flat_map(|&at| &self.keys[at].names).copied()
    }

    /// Where a value falls.
    pub fn find(&self, value: Value) -> Option<usize> {
        let find = |value: Value| match value {
            Value::Number(number) => {
                self.around(number, number).find(|&at| self.keys[at].matches(value))
            }
            _ => self.named.iter().copied().find(|&at| self.keys[at].matches(value)),
        };
        find(value).or_else(|| match value {
            Value::Word(code) => find(Value::Word(Word::new(code.as_str()))),
            _ => None,
        })
    }
}

fn overlap(key: &Key, known: &Key) -> Diagnostic {
    let new = key.span.text();
    let old = known.span.text();
    let (code, message) = if known.is(key) {
        (Code::Duplicate, format!("this table has the heading `{new}` twice"))
    } else {
        (Code::OverlappingKeys, format!("the headings `{old}` and `{new}` overlap"))
    };
    let help = if known.span.is_in(&key.span.source) {
        "each value must fall under exactly one heading".to_owned()
    } else {
        let divide = "to divide it, `remove` the table and declare it again";
        format!("to change those cells, give the heading as `{old}`; {divide}")
    };
    Diagnostic::error(code, message)
        .at(&key.span, "this heading")
        .at(&known.span, "covers the same value as this one")
        .help(help)
}
