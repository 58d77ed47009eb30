//! Finds the creatures that a command names: `Ghoul 2`, `ghouls`, `all`, or a list with commas.

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Span;
use crate::base::text::{normalise, quoted};
use crate::compile::stats::Owner;
use crate::input::Encounter;
use crate::input::phrase::is_comma;

/// A caster or an undead, by its index.
pub type Someone = (Owner, usize);

/// The most words in a name.
const LONGEST: usize = 12;

/// The creatures that `words` begin with, and the words that are left.
pub fn creatures<'w>(
    encounter: &Encounter,
    mut words: &'w [Span],
) -> Result<(Vec<Someone>, &'w [Span])> {
    let everyone = encounter.everyone();
    let labels: Vec<String> =
        everyone.iter().map(|&(owner, index)| encounter.side(owner)[index].label()).collect();
    let comparable: Vec<String> = labels.iter().map(|label| normalise(label)).collect();
    let named = |name: &str| -> Vec<usize> {
        let is_named = |at: &usize| {
            comparable[*at]
                .strip_prefix(name)
                .and_then(|rest| rest.strip_prefix('_'))
                .is_some_and(|number| number.parse::<usize>().is_ok())
        };
        (0..everyone.len()).filter(|at| is_named(at) || comparable[*at] == name).collect()
    };
    let mut found = indexmap::IndexSet::new();
    loop {
        let lengths =
            (1..=words.len().min(LONGEST)).rev().filter(|&length| !is_comma(&words[length - 1]));
        let mut names = lengths.map(|length| (words[0].to(&words[length - 1]), length));
        let matched = names.find_map(|(span, length)| {
            let name = normalise(span.text());
            let singular = [
                name.strip_suffix('s').map(str::to_owned),
                name.strip_suffix("ies").map(|stem| format!("{stem}y")),
                name.strip_suffix("es").map(str::to_owned),
            ];
            let group = match (name.as_str(), named(&name)) {
                (_, several) if several.len() > 1 => {
                    return Some(Err(which(&span, several.iter().map(|&at| &labels[at]))));
                }
                (_, one) if one.len() == 1 => one,
                ("caster", _) => vec![0],
                ("all" | "undead", _) => (encounter.casters.len()..everyone.len()).collect(),
                _ => singular
                    .iter()
                    .flatten()
                    .map(|name| named(name))
                    .find(|group| !group.is_empty())?,
            };
            Some(Ok((group, length)))
        });
        let (group, length) = matched.unwrap_or_else(|| Err(nobody(&words[0], &labels)))?;
        found.extend(group.into_iter().map(|at| everyone[at]));
        words = &words[length..];
        match words {
            [joiner, _, ..] if is_comma(joiner) || joiner.text().eq_ignore_ascii_case("and") => {
                words = &words[1..];
            }
            _ => return Ok((found.into_iter().collect(), words)),
        }
    }
}

fn which<'l>(
    name: &Span,
    labels: impl Iterator<Item = &'l String>,
) -> crate::base::diagnostic::Problems {
    Diagnostic::error(Code::UnknownCreature, format!("which `{}`?", name.text()))
        .at(name, "several have this name")
        .help(format!("name {}, or use the plural for them all", quoted(labels, "or")))
        .into()
}

fn nobody(name: &Span, labels: &[String]) -> crate::base::diagnostic::Problems {
    Diagnostic::error(Code::UnknownCreature, format!("nobody here is called `{}`", name.text()))
        .at(name, "not in this encounter")
        .suggest(name, labels)
        .into()
}
