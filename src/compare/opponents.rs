//! Who is tried: the caster, the levels and the undead, from a request and from shipped defaults.

use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::foes::{Foe, FoeReader, StatInWords, in_words};
use super::{Contender, GapKind, sweep};
use crate::base::{Fuel, Result, Source, Span, limits};
use crate::compile::{Owner, Ruleset};
use crate::engine::{Intent, Plan};
use crate::input::Roster;

/// Who meets whom in a comparison or on a handout. Each text is as a person would type it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Opponents {
    /// The caster's levels: `1-10`, or `1, 5, 9`.
    pub levels: Option<String>,
    /// The caster's other stats: `paladin, cha 16`.
    pub caster: Option<String>,
    /// Creatures to take one at a time: `ghoul, wight`, or `all` in the bestiaries.
    pub undead: Vec<String>,
    /// Plain creatures of these Hit Dice: `1-12`.
    pub hd: Option<String>,
    /// Stats for all the undead: `turn resistance 2`.
    pub with: Option<String>,
    /// Files of the user's own monsters.
    pub bestiaries: Vec<String>,
}

/// The caster's levels and the foes, as the contenders read them.
pub struct Meetings {
    pub levels: Vec<i64>,
    pub foes: Vec<Foe>,
    pub premises: SidesAssumed,
}

/// What was taken for granted about the two sides.
#[derive(Clone, Default)]
pub struct SidesAssumed {
    /// The caster's stats, unless every foe brings its own caster.
    caster: Option<Vec<StatInWords>>,
    /// Whether some foes come from bestiaries.
    has_kinds: bool,
    /// The stats of any foes that are given by Hit Dice.
    by_hit_dice: Option<Vec<StatInWords>>,
    /// Other sentences about the foes.
    undead: Vec<String>,
    /// The names of the user's own bestiaries.
    pub bestiaries: Vec<String>,
}

impl SidesAssumed {
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if let Some(stats) = &self.caster {
            sentences.push(format!("Caster: {}.", in_words(stats)));
        }
        if self.has_kinds {
            sentences.push("Named undead have each rule set's own stats.".to_owned());
        }
        sentences.extend(self.about_undead());
        sentences
    }

    pub fn about_undead(&self) -> impl Iterator<Item = String> {
        let sentence = |stats: &Vec<_>| format!("Undead given by Hit Dice: {}.", in_words(stats));
        self.by_hit_dice.iter().map(sentence).chain(self.undead.iter().cloned())
    }

    /// With `stat` across, the caster has one `level`, and that stat has no one value.
    pub(super) fn put_across(&mut self, owner: Owner, stat: &str, level: i64) {
        let level = StatInWords { key: "level".to_owned(), words: format!("level {level}") };
        self.caster.get_or_insert_default().insert(0, level);
        let side = if owner == Owner::Caster { &mut self.caster } else { &mut self.by_hit_dice };
        if let Some(stats) = side {
            stats.retain(|said| said.key != stat);
        }
    }
}

/// `rulesets/shared/compare.toml`.
#[derive(Deserialize)]
pub struct UsualOpponents {
    levels: String,
    caster: String,
    undead: String,
    hd: String,
    with: String,
    pub group: String,
    pub rounds: u64,
}

pub static USUAL: LazyLock<UsualOpponents> = LazyLock::new(|| {
    toml::from_str(include_str!("../../rulesets/shared/compare.toml")).expect("it is valid")
});

impl Opponents {
    /// Reads these, and then the `groups` and encounter `files` that are tried whole.
    pub(crate) fn read(
        &self,
        contenders: &[Contender],
        bestiaries: Vec<Arc<Source>>,
        groups: &[String],
        files: &[(Arc<Source>, Roster)],
    ) -> Result<Meetings> {
        let usual = &*USUAL;
        let mut reader = FoeReader::new(contenders, bestiaries);
        let caster = self.caster.as_deref().unwrap_or(&usual.caster);
        let own_level = reader.set_caster(caster, &usual.caster)?;
        let levels = self.levels.as_ref().map(|levels| Span::typed("--levels", levels));
        let levels = levels.or(own_level).unwrap_or_else(|| Span::typed("--levels", &usual.levels));
        let levels = sweep::levels(&levels)?;
        reader.levels = levels.len();
        if let Some(with) = &self.with {
            reader.give_every_undead(with)?;
        }

        for text in &self.undead {
            reader.add_each(text)?;
        }
        for text in groups {
            reader.add_group(text)?;
        }
        let mut hd = self.hd.as_ref();
        if reader.foes.is_empty() && hd.is_none() && files.is_empty() {
            reader.add_each(&usual.undead)?;
            if keep_known(&mut reader.foes, contenders, levels[levels.len() - 1]) {
                hd = Some(&usual.hd);
            }
        }

        let has_kinds = !reader.foes.is_empty();
        let mut premises = SidesAssumed {
            has_kinds,
            bestiaries: self.bestiaries.clone(),
            ..SidesAssumed::default()
        };
        if has_kinds || self.caster.is_some() || hd.is_some() {
            premises.caster = Some(reader.caster_in_words());
        }
        if let Some(hd) = hd {
            premises.by_hit_dice = Some(reader.add_by_hit_dice(hd, &usual.with)?);
        }
        if let Some(with) = &self.with {
            premises.undead.push(format!("Undead, where nothing else is said: {with}."));
        }
        for (source, roster) in files {
            reader.add_file(source, roster, self.caster.is_some())?;
            if self.caster.is_none() {
                let name = super::contenders::stem(source);
                let sentence = format!("The encounter {name} has its own caster, at each level.");
                premises.undead.push(sentence);
            }
        }
        Ok(Meetings { levels, foes: reader.foes, premises })
    }
}

/// Keeps the foes that some contender has the stats for. It says whether that leaves the grid thin:
/// whether half the contenders have them for less than half of the foes.
fn keep_known(foes: &mut Vec<Foe>, contenders: &[Contender], level: i64) -> bool {
    let mut fuel = Fuel::new(limits::ATTEMPT_WORK);
    let mut known = vec![0; contenders.len()];
    let all = foes.len();
    foes.retain(|foe| {
        let mut is_known = false;
        for (index, contender) in contenders.iter().enumerate() {
            if has_stats(foe, index, &contender.ruleset, level, &mut fuel) {
                known[index] += 1;
                is_known = true;
            }
        }
        is_known
    });
    2 * known.iter().filter(|&&count| 2 * count < all).count() >= contenders.len()
}

/// Whether a contender knows all that its usual action needs about a foe. Without fuel, it may.
fn has_stats(foe: &Foe, contender: usize, ruleset: &Ruleset, level: i64, fuel: &mut Fuel) -> bool {
    if fuel.is_empty() || foe.encounters[contender].is_err() {
        return foe.encounters[contender].is_ok();
    }
    let work = foe.met(contender, ruleset, None, level).and_then(|encounter| {
        let intent = Intent::new(ruleset.action(None)?, 0);
        let plan = Plan::new(ruleset, &encounter.state, &intent, Some(Vec::new()))?;
        Ok(plan.simplifier.fuel.used())
    });
    let gap = work.as_ref().err().map(|gap| gap.kind);
    fuel.burn(if gap == Some(GapKind::Work) { u64::MAX } else { work.unwrap_or(0) }).ok();
    gap != Some(GapKind::Stat)
}
