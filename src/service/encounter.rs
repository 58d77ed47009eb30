//! Putting an encounter together from a file and from a few words.

use std::sync::Arc;

use serde::Deserialize;

use super::workspace::typed;
use super::{Rules, Workspace};
use crate::base::{Code, Diagnostic, Problems, Result, Source, Span, normalise, quoted};
use crate::compile::{Loader, Owner, Ruleset, open_rule_file, shipped_source};
use crate::input::{Encounter, Entry, Roster, SavedRules, phrase};

/// Who is in an encounter.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sides {
    /// An encounter file.
    pub file: Option<String>,
    /// Casters in a few words, in place of the file's: `level 3, cha 12`.
    pub casters: Vec<String>,
    /// Undead in a few words, in place of the file's: `3 ghouls at 10, ghast at 20`.
    pub undead: Vec<String>,
    /// Files of the user's own monsters.
    pub bestiaries: Vec<String>,
}

/// An encounter with the rules that it was read for.
#[derive(Clone)]
pub(super) struct Scene {
    pub ruleset: Arc<Ruleset>,
    /// The changes that were laid over the rule set's file.
    pub changes: Vec<String>,
    pub encounter: Encounter,
    /// What looked like a mistake in the input.
    pub warnings: Vec<Diagnostic>,
    /// Whether some of those in the encounter's file were replaced by others.
    pub leaves_some_out: bool,
}

impl Workspace<'_> {
    /// Reads an encounter for `rules`. If those have no name, its file must say what they are.
    pub(super) fn scene(&self, rules: &Rules, sides: &Sides) -> Result<Scene> {
        let named = if rules.name.is_empty() { None } else { Some(self.ruleset(rules)?) };
        let mut roster = match &sides.file {
            Some(name) => Roster::of_toml(&self.file(name)?, self)?,
            None => Roster::default(),
        };
        let mut changes = rules.settings.clone();
        let mut warnings = Vec::new();
        let ruleset = if let Some(ruleset) = named {
            warnings.extend(self.other_rules(&roster, &ruleset, &changes));
            ruleset
        } else {
            let saved = roster.rules.as_ref().ok_or_else(|| no_rules(sides))?;
            changes = laid_over(&saved.settings, &changes);
            Ruleset::new(&self.saved_rule_file(saved)?, &changes, self)?
        };
        ruleset.action(None)?;

        let casters = described(&ruleset, Owner::Caster, "--caster", &sides.casters)?;
        let undead = described(&ruleset, Owner::Undead, "--vs", &sides.undead)?;
        let mut leaves_some_out = false;
        for (side, entries) in [(&mut roster.casters, casters), (&mut roster.undead, undead)] {
            if let Some(entries) = entries {
                leaves_some_out |= !side.is_empty();
                *side = entries;
            }
        }
        roster.bestiaries.extend(self.files(&sides.bestiaries)?);

        let encounter = Encounter::of_roster(&ruleset, Arc::new(roster))
            .map_err(|problems| Problems([warnings.clone(), problems.0].concat()))?;
        warnings.extend_from_slice(encounter.warnings());
        Ok(Scene { ruleset: Arc::new(ruleset), changes, encounter, warnings, leaves_some_out })
    }

    /// The rule file that a saved fight names.
    fn saved_rule_file(&self, saved: &SavedRules) -> Result<Arc<Source>> {
        let name = &saved.name.span;
        if name.text().contains(['.', '/']) {
            open_rule_file(name, self)
        } else {
            shipped_source(name)
        }
    }

    /// A warning, if the fight was saved under rules other than these.
    fn other_rules(
        &self,
        roster: &Roster,
        ruleset: &Ruleset,
        changes: &[String],
    ) -> Option<Diagnostic> {
        let saved = roster.rules.as_ref()?;
        let name = saved.name.text();
        let same_file = match ruleset.source.path() {
            Some(path) => {
                self.load(name, &saved.name.span.source).is_ok_and(|it| it.path() == Some(path))
            }
            None => name.eq_ignore_ascii_case(ruleset.source.request_name()),
        };
        if same_file && saved.settings == changes {
            return None;
        }
        let message = format!(
            "this fight was saved under {}, not {}",
            with_changes(saved.name.text(), &saved.settings),
            with_changes(ruleset.source.request_name(), changes),
        );
        let problem = Diagnostic::warning(Code::OtherRules, message)
            .at(&saved.name.span, "the rules that it was played under")
            .help("to go on under its own rules, play the file without naming any");
        Some(problem)
    }
}

impl Scene {
    /// `problems`, after the warnings about the input, which may explain them.
    pub fn explain(&self, problems: Problems) -> Problems {
        Problems([self.warnings.clone(), problems.0].concat())
    }
}

/// The `saved` changes, and then the `given` ones. Giving a name's latest changes again does not
/// make them twice.
fn laid_over(saved: &[String], given: &[String]) -> Vec<String> {
    let name = |change: &str| normalise(change.split('=').next().unwrap_or(change));
    let is_new = |change: &&String| {
        let [saved, given] = [saved, given].map(|changes| {
            changes.iter().filter(|other| name(other) == name(change)).collect::<Vec<_>>()
        });
        !saved.ends_with(&given)
    };
    saved.iter().chain(given.iter().filter(is_new)).cloned().collect()
}

/// The entries that `phrases` describe, if there are any phrases. Reports call them `label`.
fn described(
    ruleset: &Ruleset,
    owner: Owner,
    label: &str,
    phrases: &[String],
) -> Result<Option<Vec<Entry>>> {
    let mut entries = Vec::new();
    for text in phrases {
        entries.extend(phrase::entries(ruleset, owner, &Span::typed(label, text))?);
    }
    Ok((!phrases.is_empty()).then_some(entries))
}

fn with_changes(name: &str, changes: &[String]) -> String {
    match changes {
        [] => format!("`{name}`"),
        _ => format!("`{name}` with {}", quoted(changes, "and")),
    }
}

fn no_rules(sides: &Sides) -> Diagnostic {
    let file = typed(sides.file.as_deref().unwrap_or_default());
    Diagnostic::error(Code::UnknownRuleset, "this encounter does not say what rules it is for")
        .at(&file, "only a saved fight names its rules")
        .help("name a rule set too, such as `ua`")
}
