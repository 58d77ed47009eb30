//! The creatures and groups that the caster faces, read once for all the contenders.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::written::{WrittenFoe, encounters, unknown_kinds};
use super::{Contender, Gap, contenders, sweep, within_limit};
use crate::base::{Code, Diagnostic, Result, Source, Span, Value, capitalised, normalise};
use crate::compile::{Owner, Ruleset};
use crate::input::{
    Bestiary, Datum, Encounter, Entry, Roster, RosterField, phrase, reading, vocabulary,
};

/// A creature or a group that the caster faces.
#[derive(Clone, Default)]
pub struct Foe {
    pub label: String,
    /// The caster's stats but for the level, in words.
    pub caster: Option<String>,
    /// The undead in words, or else their file. With neither, no one request can say who is there.
    pub phrase: Option<String>,
    pub file: Option<String>,
    /// By contender. The caster's level is still to be given.
    pub encounters: Vec<Result<Encounter, Gap>>,
}

impl Foe {
    pub fn is_group(&self) -> bool {
        self.encounters.iter().flatten().any(|encounter| encounter.state.undead.len() > 1)
    }

    /// A contender's encounter, with the `caster` who acts at `level`.
    pub fn met(
        &self,
        contender: usize,
        ruleset: &Ruleset,
        caster: Option<&Span>,
        level: i64,
    ) -> Result<Encounter, Gap> {
        let mut encounter = self.encounters[contender].clone()?;
        let caster = encounter.state.caster(caster)?;
        if let Some(id) = ruleset.known.level {
            let place = encounter.state.span(Owner::Caster, caster).clone().into();
            let level = reading::allowed(&ruleset.stats[id], Value::whole(level), &place)?;
            encounter.state.casters[caster].set(id, Some(level));
        }
        Ok(encounter)
    }
}

/// Turns phrases and files into foes.
pub struct FoeReader<'a> {
    pub foes: Vec<Foe>,
    /// How many levels each foe is met at.
    pub levels: usize,
    contenders: &'a [Contender],
    /// The rule set that knows the most stats, which a variant does.
    widest: &'a Ruleset,
    /// The caster, the bestiaries and every rule set's stat names, with no undead.
    base: Roster,
    /// Stats for every undead that does not state its own.
    shared_stats: Vec<RosterField>,
}

/// A stat and its value as they were typed, such as `cha 16`.
#[derive(Clone)]
pub struct StatInWords {
    /// The name that all of its spellings share.
    pub key: String,
    pub words: String,
}

pub fn in_words(stats: &[StatInWords]) -> String {
    stats.iter().map(|stat| &*stat.words).collect::<Vec<_>>().join(", ")
}

impl<'a> FoeReader<'a> {
    pub fn new(contenders: &'a [Contender], bestiaries: Vec<Arc<Source>>) -> Self {
        let rulesets = || contenders.iter().map(|contender| &*contender.ruleset);
        let stats = rulesets().flat_map(|ruleset| &ruleset.stats);
        let names = stats.flat_map(|stat| stat.also.iter().chain([&stat.name]));
        let custom = names.map(ToString::to_string).collect();
        let widest = rulesets().max_by_key(|ruleset| ruleset.stats.len());
        Self {
            foes: Vec::new(),
            levels: 1,
            contenders,
            widest: widest.expect("there is a rule set"),
            base: Roster { custom, bestiaries, ..Roster::default() },
            shared_stats: Vec::new(),
        }
    }

    /// Reads the caster, with the `usual` stats for those left out, and takes out any level.
    pub fn set_caster(&mut self, text: &str, usual: &str) -> Result<Option<Span>> {
        let mut casters = self.entries(Owner::Caster, "--caster", text)?;
        let fields = &mut casters[0].fields;
        let usual = self.stats(Owner::Caster, "--caster", usual)?;
        fields.extend(self.unstated(Owner::Caster, fields, &usual));
        let level = fields.iter().position(|field| self.key(Owner::Caster, field) == "level");
        let level = level.map(|at| fields.remove(at).value.span);
        self.base.casters = casters;
        Ok(level)
    }

    pub fn caster_in_words(&self) -> Vec<StatInWords> {
        self.worded(Owner::Caster, &self.base.casters[0].fields)
    }

    pub fn give_every_undead(&mut self, stats: &str) -> Result<()> {
        self.shared_stats = self.stats(Owner::Undead, "--with", stats)?;
        Ok(())
    }

    /// Adds each creature in a phrase as a foe of its own.
    pub fn add_each(&mut self, text: &str) -> Result<()> {
        if normalise(text) == "all" {
            return self.add_every_monster();
        }
        let mut written = Vec::new();
        for entry in self.entries(Owner::Undead, "--undead", text)? {
            let name = entry.fields.iter().find(|field| field.key.text() == "name");
            let label = capitalised(name.map_or(entry.span.text(), |name| name.value.text()));
            let phrases = vec![entry.span.text().to_owned()];
            written.push(WrittenFoe { label, entries: vec![entry], phrases });
        }
        self.add(written, &self.shared_stats.clone())
    }

    /// Adds each monster that some contender's bestiaries list.
    fn add_every_monster(&mut self) -> Result<()> {
        let mut names = IndexMap::new();
        for contender in self.contenders {
            let bestiary = Bestiary::under(&contender.ruleset, &self.base.bestiaries, &[])?;
            let sound = bestiary
                .monsters()
                .filter(|it| it.flaw.is_none() && bestiary.passed_over(it).is_none());
            for monster in sound {
                names.entry(normalise(&monster.name)).or_insert_with(|| monster.name.clone());
            }
        }
        let foe = |name: String| {
            let span = Span::typed("--undead", &name);
            let kind =
                RosterField { key: Datum::new(span.clone(), "kind"), value: span.clone().into() };
            let entries = vec![Entry { fields: vec![kind], ..Entry::new(span) }];
            let phrases = vec![format!("kind \"{name}\"")];
            WrittenFoe { label: capitalised(&name), entries, phrases }
        };
        self.add(names.into_values().map(foe).collect(), &self.shared_stats.clone())
    }

    /// Adds all of a phrase as one foe.
    pub fn add_group(&mut self, text: &str) -> Result<()> {
        let entries = self.entries(Owner::Undead, "--vs", text)?;
        let phrases = entries.iter().map(|entry| entry.span.text().to_owned()).collect();
        let written = WrittenFoe { label: capitalised(text.trim()), entries, phrases };
        self.add(vec![written], &self.shared_stats.clone())
    }

    /// Adds a creature with the `usual` stats for each of some Hit Dice, and gives its stats in
    /// words.
    pub fn add_by_hit_dice(&mut self, list: &str, usual: &str) -> Result<Vec<StatInWords>> {
        let list = Span::typed("--hd", list);
        let field = |key, value: &str| RosterField {
            key: Datum::new(list.clone(), key),
            value: Datum::new(list.clone(), value),
        };
        let mut written = Vec::new();
        for dice in sweep::numbers(&list)? {
            let label = format!("{dice} HD");
            let fields = vec![field("name", &label), field("hd", &dice.to_string())];
            let entries = vec![Entry { fields, ..Entry::new(list.clone()) }];
            let phrases = vec![format!("\"{label}\" hd {dice}")];
            written.push(WrittenFoe { label, entries, phrases });
        }
        let mut stats = self.shared_stats.clone();
        let usual = self.stats(Owner::Undead, "--with", usual)?;
        stats.extend(self.unstated(Owner::Undead, &stats, &usual));
        self.add(written, &stats)?;
        Ok(self.worded(Owner::Undead, &stats))
    }

    /// Adds an encounter file as a foe, with its own caster unless it `takes_caster` from here.
    pub fn add_file(&mut self, source: &Source, file: &Roster, takes_caster: bool) -> Result<()> {
        within_limit(self.contenders.len(), self.foes.len() + 1, self.levels)?;
        let mut roster = file.clone();
        roster.custom.extend(self.base.custom.iter().cloned());
        roster.bestiaries.extend_from_slice(&self.base.bestiaries);
        for entry in &mut roster.undead {
            entry.fields.extend(self.unstated(Owner::Undead, &entry.fields, &self.shared_stats));
        }
        if takes_caster {
            roster.casters.clone_from(&self.base.casters);
        }
        let caster = self.lone_caster(&roster.casters);
        let can_be_asked = caster.is_some() && self.shared_stats.is_empty();
        let file = can_be_asked.then(|| source.name().to_owned());
        let label = capitalised(&contenders::stem(source));

        let roster = Arc::new(roster);
        let foe = Foe { label, caster, file, ..Foe::default() };
        self.add_read(vec![foe], |ruleset| {
            Ok(vec![match Encounter::of_roster(ruleset, Arc::clone(&roster)) {
                Ok(encounter) => Ok(encounter),
                Err(problems) => Err(unknown_kinds(problems)?.swap_remove(0)),
            }])
        })
    }

    /// The creatures in a phrase, as the first rule set that can read it does.
    /// Errors call it `name`.
    fn entries(&self, owner: Owner, name: &str, text: &str) -> Result<Vec<Entry>> {
        let text = Span::typed(name, text);
        let read = |ruleset| phrase::entries(ruleset, owner, &text);
        let entries = read(self.widest).or_else(|problems| {
            self.contenders.iter().find_map(|other| read(&other.ruleset).ok()).ok_or(problems)
        })?;
        if entries.is_empty() {
            let problem = Diagnostic::error(Code::BadFlag, format!("`{name}` is empty"));
            return Err(problem.help("put some words after it, or leave it out").into());
        }
        Ok(entries)
    }

    /// The stats in a phrase about one creature.
    fn stats(&self, owner: Owner, name: &str, text: &str) -> Result<Vec<RosterField>> {
        Ok(self.entries(owner, name, text)?.into_iter().flat_map(|entry| entry.fields).collect())
    }

    /// A key in the one spelling that all of its spellings share.
    fn key(&self, owner: Owner, field: &RosterField) -> String {
        let key = normalise(field.key.text());
        vocabulary::stat(self.widest, owner, &key).map_or(key, |stat| stat.name.to_string())
    }

    fn worded(&self, owner: Owner, fields: &[RosterField]) -> Vec<StatInWords> {
        let worded = |field: &RosterField| StatInWords {
            key: self.key(owner, field),
            words: format!("{} {}", field.key.text(), field.value.text()),
        };
        fields.iter().map(worded).collect()
    }

    /// Those of `extra` that `stated` has no value for.
    fn unstated(
        &self,
        owner: Owner,
        stated: &[RosterField],
        extra: &[RosterField],
    ) -> Vec<RosterField> {
        let mut keys: IndexSet<_> = stated.iter().map(|field| self.key(owner, field)).collect();
        extra.iter().filter(|field| keys.insert(self.key(owner, field))).cloned().collect()
    }

    /// A caster's stats but for the level, if a phrase of those says all that matters.
    fn lone_caster(&self, casters: &[Entry]) -> Option<String> {
        let [caster] = casters else { return None };
        let mut stats = self.worded(Owner::Caster, &caster.fields);
        stats.retain(|stat| !matches!(&*stat.key, "level" | "name"));
        caster.conditions.is_empty().then(|| in_words(&stats))
    }

    /// Adds foes, giving their undead those of `stats` that they do not state.
    fn add(&mut self, mut written: Vec<WrittenFoe>, stats: &[RosterField]) -> Result<()> {
        within_limit(self.contenders.len(), self.foes.len() + written.len(), self.levels)?;
        let caster = self.lone_caster(&self.base.casters);
        let mut foes = Vec::new();
        for foe in &mut written {
            for (entry, phrase) in foe.entries.iter_mut().zip(&mut foe.phrases) {
                let extra = self.unstated(Owner::Undead, &entry.fields, stats);
                if !extra.is_empty() {
                    *phrase += &format!(" {}", in_words(&self.worded(Owner::Undead, &extra)));
                }
                entry.fields.extend(extra);
            }
            let phrase = caster.as_ref().map(|_| foe.phrases.join(" and "));
            let label = foe.label.clone();
            foes.push(Foe { label, caster: caster.clone(), phrase, ..Foe::default() });
        }
        let base = self.base.clone();
        self.add_read(foes, |ruleset| encounters(ruleset, &base, &written))
    }

    /// Adds foes, with the encounter for each that `read` gives under each contender.
    fn add_read(
        &mut self,
        mut foes: Vec<Foe>,
        read: impl Fn(&Ruleset) -> Result<Vec<Result<Encounter, Gap>>>,
    ) -> Result<()> {
        // Contenders from one file have the same stats, so they share one reading.
        let are_alike =
            |a: &Contender, b: &Contender| Arc::ptr_eq(&a.ruleset.source, &b.ruleset.source);
        for alike in self.contenders.chunk_by(are_alike) {
            for (foe, encounter) in foes.iter_mut().zip(read(&alike[0].ruleset)?) {
                foe.encounters.extend(std::iter::repeat_n(encounter, alike.len()));
            }
        }
        self.foes.append(&mut foes);
        Ok(())
    }
}
