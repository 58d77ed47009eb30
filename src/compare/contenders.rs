//! Which rule sets a comparison has, and what it calls them.

use std::path::Path;
use std::sync::Arc;

use super::{Contender, Varied, sweep};
use crate::base::{Code, Diagnostic, Result, Source, Span};
use crate::compile::{Loader, Ruleset};

/// Compiles rule files for a comparison.
pub struct Entrants<'a> {
    /// The `NAME=FORMULA` changes that each one gets.
    pub settings: &'a [String],
    pub loader: &'a dyn Loader,
}

impl Entrants<'_> {
    /// Each of `sources`. A lone one comes after the rules that it changes, unless it is `alone`.
    pub fn side_by_side(&self, sources: &[Arc<Source>], alone: bool) -> Result<Vec<Contender>> {
        let all = sources.iter().map(|source| self.contender(source, self.settings));
        let mut all: Vec<Contender> = all.collect::<Result<_>>()?;
        if all.is_empty() {
            let problem = Diagnostic::error(Code::BadFlag, "there is no rule set to compare");
            return Err(problem.help("name one, such as `ua`").into());
        }
        if all.len() == 1
            && !alone
            && let Some(parent) = self.parent(&all[0].ruleset)
        {
            all.insert(0, parent);
        }
        Ok(told_apart(all))
    }

    /// One rule set with each of the values that `vary` lists.
    pub fn swept(&self, sources: &[Arc<Source>], vary: &Span) -> Result<(Varied, Vec<Contender>)> {
        let [source] = sources else {
            let problem = Diagnostic::error(Code::BadFlag, "a sweep is of one rule set at a time");
            return Err(problem.at(vary, "this sweep").help("name only one").into());
        };
        let (name, formulas) = sweep::vary(vary)?;
        let mut contenders = Vec::new();
        for formula in formulas {
            let title = format!("{name} = {formula}");
            let settings = [self.settings, std::slice::from_ref(&title)].concat();
            let ruleset = Arc::new(Ruleset::new(source, &settings, self.loader)?);
            contenders.push(Contender { name: formula, title, ruleset, settings });
        }
        let within = contenders.first().map(|first| titled(&first.ruleset, self.settings));
        Ok((Varied { name, within: within.unwrap_or_default() }, contenders))
    }

    /// What `ruleset` changes, if that can stand on its own.
    fn parent(&self, ruleset: &Ruleset) -> Option<Contender> {
        let source =
            if self.settings.is_empty() { ruleset.parent.as_ref()? } else { &ruleset.source };
        self.contender(source, &[]).ok().filter(|parent| !parent.ruleset.actions.is_empty())
    }

    fn contender(&self, source: &Arc<Source>, settings: &[String]) -> Result<Contender> {
        let ruleset = Arc::new(Ruleset::new(source, settings, self.loader)?);
        let name = stem(source) + if settings.is_empty() { "" } else { " (changed)" };
        Ok(Contender {
            name,
            title: titled(&ruleset, settings),
            ruleset,
            settings: settings.to_vec(),
        })
    }
}

fn titled(ruleset: &Ruleset, settings: &[String]) -> String {
    match settings {
        [] => ruleset.title().to_owned(),
        _ => format!("{} with {}", ruleset.title(), settings.join(", ")),
    }
}

/// A file's name without its folder or extension.
pub fn stem(source: &Source) -> String {
    let name = source.request_name();
    Path::new(name).file_stem().map_or(name.into(), |stem| stem.to_string_lossy()).into_owned()
}

/// Two drafts of one rule often share a name or a title, and then their paths tell them apart.
fn told_apart(mut contenders: Vec<Contender>) -> Vec<Contender> {
    let names: Vec<String> = contenders.iter().map(|each| each.name.clone()).collect();
    let titles: Vec<String> = contenders.iter().map(|each| each.title.clone()).collect();
    let is_shared = |text: &String, all: &[String]| all.iter().filter(|it| *it == text).count() > 1;
    for own in &mut contenders {
        if is_shared(&own.name, &names) {
            own.ruleset.source.name().clone_into(&mut own.name);
        }
        if is_shared(&own.title, &titles) {
            own.title += &format!(" ({})", own.name);
        }
    }
    contenders
}
