//! Turns a lineup's phrases and files into encounters, reading each once for all the rule sets.

use std::sync::Arc;

use super::lineup::{Cast, Encounters, Lineup, in_words};
use super::{Gap, GapKind, within_limit};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::source::Span;
use crate::base::text::{capitalised, normalise};
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
use crate::input::roster::{Entry, Field, Roster};
use crate::input::{Encounter, phrase, vocabulary};

pub struct Reader<'a> {
    lineup: &'a Lineup,
    rulesets: &'a [&'a Ruleset],
    /// The one that knows the most stats, which a variant does.
    widest: &'a Ruleset,
    /// The caster, the bestiaries and every rule set's stat names, with no undead yet.
    base: Roster,
}

/// A row with its undead still as text.
pub type Draft = (String, Vec<Entry>);

impl<'a> Reader<'a> {
    pub fn new(lineup: &'a Lineup, rulesets: &'a [&'a Ruleset]) -> Self {
        let stats = rulesets.iter().flat_map(|ruleset| &ruleset.stats);
        let names = stats.flat_map(|stat| stat.also.iter().chain([&stat.name]));

        let base = Roster {
            custom: names.map(ToString::to_string).collect(),
            bestiaries: lineup.bestiaries.clone(),
            ..Roster::default()
        };
        let widest = rulesets.iter().max_by_key(|ruleset| ruleset.stats.len());
        Self { lineup, rulesets, widest: widest.expect("there is a rule set"), base }
    }

    pub fn entries(&self, owner: Owner, text: &Span) -> Result<Vec<Entry>> {
        let others = self.rulesets.iter().map(|ruleset| phrase::entries(ruleset, owner, text));
        let entries = phrase::entries(self.widest, owner, text)
            .or_else(|problems| others.flatten().next().ok_or(problems))?;
        if entries.is_empty() {
            let problem =
                Diagnostic::error(Code::BadFlag, format!("`{}` is empty", text.source.name()));
            return Err(problem.help("put some words after it, or leave it out").into());
        }
        Ok(entries)
    }

    /// The stats in a phrase about one creature.
    pub fn fields(&self, owner: Owner, flag: &str, text: &str) -> Result<Vec<Field>> {
        let entries = self.entries(owner, &Span::typed(flag, text))?;
        Ok(entries.into_iter().flat_map(|entry| entry.fields).collect())
    }

    pub fn with(&self) -> Result<Vec<Field>> {
        let with = self.lineup.with.as_ref();
        with.map_or(Ok(Vec::new()), |with| self.fields(Owner::Undead, "--with", with))
    }

    /// A key in the one spelling that all of its spellings share.
    fn key(&self, owner: Owner, field: &Field) -> String {
        let key = normalise(field.key.text());
        vocabulary::stat(self.widest, owner, &key).map_or(key, |stat| stat.name.to_string())
    }

    /// Adds each of `extra` that `fields` does not state.
    pub fn fill(&self, owner: Owner, fields: &mut Vec<Field>, extra: &[Field]) {
        for field in extra {
            if fields.iter().all(|own| self.key(owner, own) != self.key(owner, field)) {
                fields.push(field.clone());
            }
        }
    }

    /// Settles the caster, and gives its stats in words and any level that it states.
    pub fn caster(&mut self, usual: &str) -> Result<(String, Option<Span>)> {
        let given = Span::typed("--caster", self.lineup.caster.as_deref().unwrap_or(usual));
        let mut casters = self.entries(Owner::Caster, &given)?;
        let fields = &mut casters[0].fields;
        self.fill(Owner::Caster, fields, &self.fields(Owner::Caster, "--caster", usual)?);
        let level = fields.iter().position(|field| self.key(Owner::Caster, field) == "level");
        let level = level.map(|at| fields.remove(at).value.span);
        let words = in_words(fields);
        self.base.casters = casters;
        Ok((words, level))
    }

    pub fn singles(&self, text: &str) -> Result<Vec<Draft>> {
        let draft = |entry: Entry| {
            let name = entry.fields.iter().find(|field| field.key.text() == "name");
            let label = name.map_or(entry.span.text(), |name| name.value.text());
            (capitalised(label), vec![entry])
        };
        Ok(self
            .entries(Owner::Undead, &Span::typed("--undead", text))?
            .into_iter()
            .map(draft)
            .collect())
    }

    /// Adds rows, giving their undead the stats of `--with` and then those of `plain`.
    pub fn add(&self, cast: &mut Cast, mut drafts: Vec<Draft>, plain: &[Field]) -> Result<()> {
        if drafts.is_empty() {
            return Ok(());
        }
        within_limit(self.rulesets.len(), cast.rows.len() + drafts.len(), cast.levels.len())?;
        let extra = [&self.with()?[..], plain].concat();
        for entry in drafts.iter_mut().flat_map(|draft| &mut draft.1) {
            self.fill(Owner::Undead, &mut entry.fields, &extra);
        }
        self.read_by_each(cast, |ruleset| self.encounters(ruleset, &drafts))?;
        for (label, entries) in drafts {
            let words = |entry: &Entry| {
                let is_by_dice = entry.span.source.name() == "--hd";
                let added: Vec<Field> = (entry.fields.iter())
                    .filter(|own| !entry.span.contains(&own.value.span))
                    .cloned()
                    .collect();
                let own = if is_by_dice { &label } else { entry.span.text() };
                format!("{own} {}", in_words(&added)).trim().to_owned()
            };
            let phrase = Some(entries.iter().map(words).collect::<Vec<_>>().join(" and "));
            let caster = Some(in_words(&self.base.casters[0].fields));
            cast.push(super::Row { label, phrase, caster, ..Default::default() });
        }
        Ok(())
    }

    /// Gives each rule set its new rows. Those from one file have the same stats, so they share.
    fn read_by_each(
        &self,
        cast: &mut Cast,
        read: impl Fn(&Ruleset) -> Result<Encounters>,
    ) -> Result<()> {
        let mut owners = cast.encounters.iter_mut();
        for alike in self.rulesets.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source)) {
            let rows = read(alike[0])?;
            for own in owners.by_ref().take(alike.len()) {
                own.extend_from_slice(&rows);
            }
        }
        Ok(())
    }

    /// Validates all the rows as one roster, so that a bestiary is not read again for each.
    fn encounters(&self, ruleset: &Ruleset, drafts: &[Draft]) -> Result<Encounters> {
        let mut gaps: Vec<Option<Gap>> = vec![None; drafts.len()];
        let mut whole = loop {
            let open = drafts.iter().zip(&gaps).filter(|(_, gap)| gap.is_none());
            let undead = open.flat_map(|(draft, _)| draft.1.clone()).collect();
            match Encounter::of_roster(ruleset, Arc::new(Roster { undead, ..self.base.clone() })) {
                Ok(whole) => break whole,
                Err(problems) => {
                    for gap in strangers(problems)? {
                        let holds = |entry: &Entry| {
                            gap.problem.span().is_some_and(|span| entry.span.contains(span))
                        };
                        let row = drafts.iter().position(|draft| draft.1.iter().any(holds));
                        let row = row.ok_or_else(|| (*gap.problem).clone())?;
                        gaps[row].get_or_insert(gap);
                    }
                }
            }
        };
        let undead = std::mem::take(&mut whole.undead);
        let (mut rest, mut entries) = (&undead[..], 0);
        let part = |(draft, gap): (&Draft, Option<Gap>)| {
            gap.map_or(Ok(()), Err)?;
            entries += draft.1.len();
            let own;
            (own, rest) =
                rest.split_at(rest.partition_point(|creature| creature.origin.entry < entries));

            let mut part = whole.clone();
            part.undead = own.to_vec();
            Ok(part)
        };
        Ok(drafts.iter().zip(gaps).map(part).collect())
    }

    /// Adds an encounter file as a row. It keeps its own caster unless `--caster` gives one.
    pub fn add_file(&self, cast: &mut Cast, name: &str, file: &Roster) -> Result<()> {
        within_limit(self.rulesets.len(), cast.rows.len() + 1, cast.levels.len())?;
        let (mut roster, with) = (file.clone(), self.with()?);
        roster.custom.extend(self.base.custom.iter().cloned());
        roster.bestiaries.extend_from_slice(&self.base.bestiaries);
        roster.undead.iter_mut().for_each(|own| self.fill(Owner::Undead, &mut own.fields, &with));
        if self.lineup.caster.is_some() {
            roster.casters.clone_from(&self.base.casters);
        } else {
            cast.assumed
                .undead
                .push(format!("The encounter {name} has its own caster, at each level."));
        }
        let roster = Arc::new(roster);
        self.read_by_each(cast, |ruleset| {
            match Encounter::of_roster(ruleset, Arc::clone(&roster)) {
                Ok(encounter) => Ok(vec![Ok(encounter)]),
                Err(problems) => Ok(vec![Err(strangers(problems)?.swap_remove(0))]),
            }
        })?;
        let caster = roster.casters.first().map(|caster| {
            let mut fields = caster.fields.clone();
            fields.retain(|own| !["level", "name"].contains(&&*self.key(Owner::Caster, own)));
            in_words(&fields)
        });
        let file = file.file.as_ref().map(|file| file.name().to_owned());
        cast.push(super::Row { label: capitalised(name), caster, file, ..Default::default() });
        Ok(())
    }
}

/// The kinds that a bestiary lacks, as gaps. Any other problem is the user's to mend.
fn strangers(problems: Problems) -> Result<Vec<Gap>> {
    let gaps = problems.0.into_iter().filter(Diagnostic::is_error).map(Gap::from);
    let (strangers, others): (Vec<_>, Vec<_>) = gaps.partition(|gap| gap.kind() == GapKind::Kind);
    Problems(others.iter().map(|gap| (*gap.problem).clone()).collect()).or(strangers)
}
