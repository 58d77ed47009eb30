//! Who is tried: the caster, the levels and the undead, from flags and from shipped defaults.

use std::sync::Arc;

use serde::Deserialize;

use super::reader::{Draft, Reader};
use super::{Gap, GapKind, sweep};
use crate::base::diagnostic::Result;
use crate::base::source::{Source, Span};
use crate::base::text::capitalised;
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
use crate::engine::plan::Plan;
use crate::input::roster::{Entry, Field, Roster, Token};
use crate::input::{Encounter, reading};

/// What the flags say. Each text is as it was typed.
#[derive(Default)]
pub struct Lineup {
    pub levels: Option<String>,
    pub caster: Option<String>,
    /// Creatures to try one at a time.
    pub undead: Vec<String>,
    pub hd: Option<String>,
    /// Stats for every undead that does not state its own.
    pub with: Option<String>,
    /// Groups to try whole.
    pub vs: Vec<String>,
    /// Encounter files, each with its name.
    pub files: Vec<(String, Roster)>,
    pub bestiaries: Vec<Arc<Source>>,
}

/// A creature or a group that the caster faces.
#[derive(Default)]
pub struct Row {
    pub label: String,
    pub is_group: bool,
    pub caster: Option<String>,
    pub phrase: Option<String>,
    pub file: Option<String>,
}

/// One rule set's encounters, row by row.
pub type Encounters = Vec<Result<Encounter, Gap>>;

/// A lineup as some rule sets read it.
pub struct Cast {
    pub levels: Vec<i64>,
    pub rows: Vec<Row>,
    /// By rule set, then row. The caster's level is still to be given.
    pub encounters: Vec<Encounters>,
    pub assumed: Assumed,
}

/// What was taken for granted about the two sides.
#[derive(Default)]
pub struct Assumed {
    /// The caster's stats, unless every row brings its own caster.
    pub caster: Option<String>,
    /// Whether some rows come from bestiaries.
    has_kinds: bool,
    /// Sentences about the rows.
    pub undead: Vec<String>,
}

impl Assumed {
    pub fn sentences(&self) -> Vec<String> {
        let caster = self.caster.iter().map(|stats| format!("Caster: {stats}."));
        let kinds =
            self.has_kinds.then(|| "Named undead have each rule set's own stats.".to_owned());
        caster.chain(kinds).chain(self.undead.iter().cloned()).collect()
    }
}

/// `rulesets/shared/compare.toml`.
#[derive(Deserialize)]
struct Defaults {
    levels: String,
    caster: String,
    undead: String,
    hd: String,
    with: String,
}

pub(super) fn in_words(fields: &[Field]) -> String {
    let stats = fields.iter().map(|field| format!("{} {}", field.key.text(), field.value.text()));
    stats.collect::<Vec<_>>().join(", ")
}

impl Lineup {
    pub fn cast(&self, rulesets: &[&Ruleset]) -> Result<Cast> {
        let defaults: Defaults = toml::from_str(include_str!("../../rulesets/shared/compare.toml"))
            .expect("the shipped defaults are valid");
        let mut reader = Reader::new(self, rulesets);
        let (caster, level) = reader.caster(&defaults.caster)?;
        let levels = match (&self.levels, level) {
            (Some(levels), _) => Span::typed("--levels", levels),
            (None, level) => level.unwrap_or_else(|| Span::typed("--levels", &defaults.levels)),
        };
        let levels = sweep::levels(&levels)?;
        let mut cast = Cast {
            encounters: rulesets.iter().map(|_| Vec::new()).collect(),
            levels,
            rows: Vec::new(),
            assumed: Assumed::default(),
        };
        let mut drafts = Vec::new();
        for text in &self.undead {
            drafts.extend(reader.singles(text)?);
        }
        for text in &self.vs {
            let entries = reader.entries(Owner::Undead, &Span::typed("--vs", text))?;
            drafts.push((capitalised(text.trim()), entries));
        }
        let mut hd = self.hd.as_ref();
        if drafts.is_empty() && hd.is_none() && self.files.is_empty() {
            reader.add(&mut cast, reader.singles(&defaults.undead)?, &[])?;
            hd = Some(&defaults.hd).filter(|_| cast.drop_strangers(rulesets));
        }
        reader.add(&mut cast, drafts, &[])?;
        cast.assumed.has_kinds = !cast.rows.is_empty();
        let is_used = cast.assumed.has_kinds || self.caster.is_some() || hd.is_some();
        cast.assumed.caster = is_used.then_some(caster);
        if let Some(hd) = hd {
            let plain = reader.fields(Owner::Undead, "--with", &defaults.with)?;
            let mut stats = reader.with()?;
            reader.fill(Owner::Undead, &mut stats, &plain);
            reader.add(&mut cast, by_hit_dice(&Span::typed("--hd", hd))?, &plain)?;
            cast.assumed.undead.push(format!("Undead given by Hit Dice: {}.", in_words(&stats)));
        }
        cast.assumed.undead.extend(self.with.iter().map(|with| format!("Every undead: {with}.")));
        for (name, roster) in &self.files {
            reader.add_file(&mut cast, name, roster)?;
        }
        Ok(cast)
    }
}

fn by_hit_dice(list: &Span) -> Result<Vec<Draft>> {
    let draft = |dice| {
        let label = format!("{dice} HD");
        let field = |key, value: &str| Field {
            key: Token::new(list.clone(), key),
            value: Token::new(list.clone(), value),
        };
        let fields = vec![field("name", &label), field("hd", &format!("{dice}"))];
        (label, vec![Entry { fields, ..Entry::new(list.clone()) }])
    };
    Ok(sweep::numbers(list)?.into_iter().map(draft).collect())
}

/// Whether an encounter gives all that the usual action needs to know.
fn has_stats(ruleset: &Ruleset, encounter: &Encounter, level: i64) -> bool {
    let planned = at_level(ruleset, encounter, 0, level).and_then(|encounter| {
        Plan::new(ruleset, &encounter, 0, ruleset.action(None)?, Some(Vec::new())).map(drop)
    });
    planned.err().is_none_or(|problems| Gap::from(problems).kind() != GapKind::Stat)
}

impl Cast {
    /// Drops the rows that no rule set has the stats for, and says whether half the rule sets
    /// have them for less than half of the rows.
    fn drop_strangers(&mut self, rulesets: &[&Ruleset]) -> bool {
        let level = self.levels[self.levels.len() - 1];
        let known = rulesets.iter().zip(&self.encounters).map(|(ruleset, own)| {
            let known = own
                .iter()
                .map(|each| each.as_ref().is_ok_and(|each| has_stats(ruleset, each, level)));
            known.collect::<Vec<bool>>()
        });
        let known: Vec<_> = known.collect();
        let is_thin = |own: &&Vec<bool>| 2 * own.iter().filter(|known| **known).count() < own.len();
        for row in (0..self.rows.len()).rev().filter(|&row| known.iter().all(|own| !own[row])) {
            self.rows.remove(row);
            self.encounters.iter_mut().for_each(|own| drop(own.remove(row)));
        }
        2 * known.iter().filter(is_thin).count() >= known.len()
    }

    /// Adds a row, once each rule set has its encounter.
    pub(super) fn push(&mut self, new: Row) {
        let row = self.rows.len();
        let is_group =
            self.encounters.iter().flat_map(|own| &own[row]).any(|found| found.undead.len() > 1);
        self.rows.push(Row { is_group, ..new });
    }
}

/// The encounter with one of its casters at `level`.
pub fn at_level(
    ruleset: &Ruleset,
    encounter: &Encounter,
    caster: usize,
    level: i64,
) -> Result<Encounter> {
    let mut encounter = encounter.clone();
    if let Some(id) = ruleset.stat(Owner::Caster, "level") {
        let place = encounter.span(Owner::Caster, caster).clone().into();
        let level = reading::allowed(&ruleset.stats[id], Value::whole(level), &place)?;
        encounter.casters[caster].set(id, Some(level));
    }
    Ok(encounter)
}
