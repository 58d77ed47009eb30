//! What runs across a grid in place of the caster's level, and which cells it keeps.

use std::iter::repeat_n;

use super::{CellResult, Contender, Gap, GapKind, Matchup, sweep};
use crate::base::{Code, Diagnostic, Result, Span, Value, normalise, spaced};
use crate::compile::{Owner, Ruleset};
use crate::input::{Encounter, reading};

/// A stat that some contender has.
#[derive(Clone)]
pub struct SomeStat {
    owner: Owner,
    name: &'static str,
}

/// A stat that takes each of a matchup's `levels` as its value.
#[derive(Clone)]
pub struct StatAcross {
    stat: SomeStat,
    /// The caster's level throughout.
    pub level: i64,
}

impl SomeStat {
    /// `cha` or `undead.distance`. With no owner, it is the first of `sides` that has it.
    fn named(name: &Span, contenders: &[Contender], sides: &[Owner]) -> Result<Self> {
        let (owner, key) = name.text().split_once('.').unwrap_or(("", name.text()));
        let sides =
            sides.iter().filter(|side| owner.is_empty() || normalise(owner) == side.to_string());
        let rulesets = || contenders.iter().map(|contender| &*contender.ruleset);
        let find = |&owner: &Owner| {
            rulesets().find_map(|it| {
                Some(Self { owner, name: it.stats[it.stat(owner, &normalise(key))?].name.as_str() })
            })
        };
        sides.clone().find_map(find).ok_or_else(|| {
            let stats = rulesets().flat_map(|ruleset| &ruleset.stats);
            let known = stats.filter(|stat| sides.clone().any(|&side| side == stat.owner));
            let problem = Diagnostic::no_such(Code::UnknownStat, "stat", name.text())
                .at(name, "not in these rules");
            problem.suggest(name, known.map(|stat| stat.name)).into()
        })
    }
}

impl Matchup {
    /// Puts `charisma=8-18` across the grid, at its first level.
    pub fn put_across(&mut self, flag: &Span) -> Result<()> {
        let wrong = |message: &str, help: &str| {
            Diagnostic::error(Code::BadFlag, message).at(flag, "here").help(help)
        };
        let example = "for example `charisma=8-18`, or `undead.distance=10, 30, 60`";
        let (name, list) = flag
            .text()
            .split_once('=')
            .ok_or_else(|| wrong("this needs a stat, `=` and its values", example))?;
        let sides = [Owner::Caster, Owner::Undead];
        let stat = SomeStat::named(&flag.locate(name.trim()), &self.contenders, &sides)?;
        let values: Option<Vec<i64>> =
            sweep::numbers(&flag.locate(list))?.iter().map(|it| it.as_whole()).collect();
        let values = values.ok_or_else(|| wrong("only whole numbers can run across", example))?;
        let [level] = self.levels[..] else {
            let message = "with a stat across, the caster has one level";
            return Err(wrong(message, "give it, as in `--levels 5`").into());
        };
        super::within_limit(self.contenders.len(), self.foes.len(), values.len())?;
        self.levels = values;
        if stat.owner == Owner::Caster && stat.name == "level" {
            return Ok(());
        }
        self.premises.put_across(stat.owner, stat.name, level);
        // No one request says what such a cell is about.
        self.foes.iter_mut().for_each(|foe| (foe.phrase, foe.file) = (None, None));
        self.axis = Some(StatAcross { stat, level });
        Ok(())
    }

    /// Keeps only the cells in which this stat of the undead is the caster's level.
    pub fn match_on(&mut self, name: &Span) -> Result<()> {
        self.matched = Some(SomeStat::named(name, &self.contenders, &[Owner::Undead])?);
        Ok(())
    }

    /// Takes out the foes that go with none of the levels, unless that is all of them.
    pub(super) fn drop_the_unmatched(&mut self, cells: &mut Vec<CellResult>) {
        let (foes, levels) = (self.foes.len(), self.levels.len());
        let mut is_kept = vec![false; foes];
        for (at, cell) in cells.iter().enumerate() {
            is_kept[at / levels % foes] |=
                !cell.as_ref().is_err_and(|gap| gap.kind == GapKind::Unmatched);
        }
        if !is_kept.contains(&true) {
            return;
        }
        let mut each = is_kept.iter();
        self.foes.retain(|_| each.next() == Some(&true));
        let mut each = is_kept.iter().flat_map(|is_kept| repeat_n(is_kept, levels)).cycle();
        cells.retain(|_| each.next() == Some(&true));
    }

    /// What runs across: `level`, or a stat's name.
    pub fn across(&self) -> String {
        self.axis.as_ref().map_or("level".to_owned(), |axis| spaced(axis.stat.name))
    }

    /// The same with whose it is: `caster level`.
    pub fn across_in_full(&self) -> String {
        let owner = self.axis.as_ref().map_or(Owner::Caster, |axis| axis.stat.owner);
        format!("{owner} {}", self.across())
    }

    /// Who meets whom in a cell, which has this `value` across.
    pub(super) fn encounter(
        &self,
        contender: usize,
        foe: usize,
        value: i64,
    ) -> Result<Encounter, Gap> {
        let ruleset = &self.contenders[contender].ruleset;
        let caster = self.requests[contender].caster.as_ref();
        let level = self.axis.as_ref().map_or(value, |axis| axis.level);
        let mut encounter = self.foes[foe].met(contender, ruleset, caster, level)?;
        if let Some(StatAcross { stat: SomeStat { owner, name }, .. }) = self.axis
            && let Some(id) = ruleset.stat(owner, name)
        {
            let place = Span::typed("--across", &value.to_string()).into();
            let value = reading::allowed(&ruleset.stats[id], Value::whole(value), &place)?;
            let caster = encounter.state.caster(caster)?;
            let state = &mut encounter.state;
            let creatures = if owner == Owner::Caster {
                &mut state.casters[caster..=caster]
            } else {
                &mut state.undead[..]
            };
            for creature in creatures {
                creature.set(id, Some(value));
            }
        }
        self.matched.iter().try_for_each(|stat| matches(stat, ruleset, &encounter, level))?;
        Ok(encounter)
    }
}

/// Whether each undead's `stat` is `level`. One under 1 goes with level 1.
fn matches(
    stat: &SomeStat,
    ruleset: &Ruleset,
    encounter: &Encounter,
    level: i64,
) -> Result<(), Gap> {
    let lacking =
        || Diagnostic::error(Code::MissingStat, format!("these rules have no `{}`", stat.name));
    let id = ruleset.stat(Owner::Undead, stat.name).ok_or_else(lacking)?;
    for index in 0..encounter.state.undead.len() {
        let value = encounter.state.stat(ruleset, id, index)?.as_number();
        if value.is_none_or(|value| value.floor().max(1) != level) {
            let message = format!("its {} is not the caster's level", spaced(stat.name));
            let problem = Diagnostic::error(Code::OutOfRange, message);
            return Err(Gap { kind: GapKind::Unmatched, problem: problem.into() });
        }
    }
    Ok(())
}
