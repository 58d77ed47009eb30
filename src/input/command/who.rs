//! Finds the creatures that a command names: `Ghoul 2`, `ghouls`, `all`, or a list with commas.

use indexmap::IndexSet;

use crate::base::{Code, Diagnostic, Result, Span, normalise, quoted};
use crate::input::reading::{is_any, is_comma, other_forms};
use crate::state::{CreatureId, FightState};

/// The most words in a name.
const LONGEST: usize = 12;

/// The creatures that `words` begin with, and the words that are left.
pub fn creatures<'w>(
    state: &FightState,
    mut words: &'w [Span],
) -> Result<(Vec<CreatureId>, &'w [Span])> {
    let names = Names::of(state);
    let mut found = IndexSet::new();
    loop {
        let (group, length) = names.leading(words)?;
        found.extend(group);
        words = &words[length..];
        match words {
            [joiner, _, ..] if is_comma(joiner) || is_any(joiner, &["and"]) => words = &words[1..],
            _ => return Ok((found.into_iter().collect(), words)),
        }
    }
}

/// What everyone in a fight is called.
struct Names<'a> {
    state: &'a FightState,
    /// Each creature's label, in comparable form.
    labels: Vec<(CreatureId, String)>,
}

impl<'a> Names<'a> {
    fn of(state: &'a FightState) -> Self {
        let labels = state.creatures().map(|who| (who, normalise(&state[who].label())));
        Self { state, labels: labels.collect() }
    }

    /// Those whom the longest name at the start of `words` means, and its length in words.
    fn leading(&self, words: &[Span]) -> Result<(Vec<CreatureId>, usize)> {
        for length in (1..=words.len().min(LONGEST)).rev() {
            let last = &words[length - 1];
            if !is_comma(last)
                && let Some(group) = self.meant(&words[0].to(last))?
            {
                return Ok((group, length));
            }
        }
        let name = &words[0];
        let message = format!("nobody here is called `{}`", name.text());
        Err(Diagnostic::error(Code::UnknownCreature, message)
            .at(name, "not in this encounter")
            .suggest(name, self.state.creatures().map(|who| self.state[who].label()))
            .into())
    }

    fn meant(&self, typed: &Span) -> Result<Option<Vec<CreatureId>>> {
        let name = normalise(typed.text());
        let named = self.called(&name);
        if named.len() > 1 {
            let labels = quoted(named.iter().map(|&who| self.state[who].label()), "or");
            return Err(Diagnostic::error(
                Code::UnknownCreature,
                format!("which `{}`?", typed.text()),
            )
            .at(typed, "several have this name")
            .help(format!("name {labels}, or use the plural for them all"))
            .into());
        }
        if named.len() == 1 {
            return Ok(Some(named));
        }
        Ok(match name.as_str() {
            "caster" => Some(vec![CreatureId::caster(0)]),
            "all" | "undead" => {
                Some((0..self.state.undead.len()).map(CreatureId::undead).collect())
            }
            _ => other_forms(&name)
                .iter()
                .map(|one| self.called(one))
                .find(|group| !group.is_empty()),
        })
    }

    /// Those whose label is `name`, with or without a number after it.
    fn called(&self, name: &str) -> Vec<CreatureId> {
        let is_called = |label: &str| match label.strip_prefix(name) {
            Some("") => true,
            Some(rest) => rest.strip_prefix('_').is_some_and(|rest| rest.parse::<usize>().is_ok()),
            None => false,
        };
        self.labels.iter().filter(|(_, label)| is_called(label)).map(|(who, _)| *who).collect()
    }
}
