//! Looking things up: the shipped games, a rule set in full, its monsters, codes and licences.

use serde::{Serialize, Serializer};

use super::workspace::typed;
use super::{Rules, Workspace};
use crate::base::{Code, Diagnostic, Explanation, Licence, Result, ShippedKind, licences};
use crate::compile::Ruleset;
use crate::input::Listing;
use crate::report::document::{Block, Document, TextLine};
use crate::report::reference::{self, Game};
use crate::report::show;
use crate::report::{Detail, Report, bestiary};

/// The shipped rule sets.
#[derive(Debug, Serialize)]
pub struct Games {
    /// In alphabetical order.
    pub rulesets: Vec<Game>,
}

/// A rule set as one file, with each variant's changes put in.
#[derive(Debug, Serialize)]
pub struct Shown {
    /// That file.
    pub text: String,
    #[serde(skip)]
    lines: Vec<TextLine>,
}

/// The monsters that an encounter can name, with the stats that one rule set reads.
pub struct BestiaryResult {
    ruleset: Ruleset,
    listing: Listing,
}

/// What one code means, or what each does.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Explained {
    /// The code that was asked about.
    One(Explanation),
    /// With none asked about.
    All {
        /// In alphabetical order.
        codes: Vec<Explanation>,
    },
}

/// The licences of rebuke and of all that it ships.
#[derive(Debug, Serialize)]
pub struct Licences {
    /// Each with the notices that it asks for.
    pub licences: Vec<Licence>,
}

impl Workspace<'_> {
    /// Lists the shipped rule sets.
    ///
    /// # Errors
    /// Only if one of them does not compile.
    pub fn games(&self) -> Result<Games> {
        let game = |name| Ok(Game::new(name, &Ruleset::shipped(name)?));
        let rulesets = ShippedKind::Rulesets.names().into_iter().map(game);
        Ok(Games { rulesets: rulesets.collect::<Result<_>>()? })
    }

    /// Writes out a rule set as it stands after `extends`, or only what has this `name` in it. The
    /// rules may also be a shipped file of definitions, such as `abilities`.
    ///
    /// # Errors
    /// Every mistake in it, or if nothing in it has that name.
    pub fn show(&self, rules: &Rules, name: Option<&str>) -> Result<Shown> {
        let lines = match (ShippedKind::Shared.get(&rules.name), name) {
            // A shared file may need names from the rules that use it.
            (Some(shared), None) if rules.settings.is_empty() => show::as_written(&shared),
            (Some(shared), name) => {
                show::some(&Ruleset::new(&shared, &rules.settings, self)?, name.map(typed))?
            }
            (None, name) => show::some(&self.ruleset(rules)?, name.map(typed))?,
        };
        Ok(Shown { text: lines.iter().map(|line| line.text() + "\n").collect(), lines })
    }

    /// Lists a rule set's monsters, and those in the user's `own` files.
    ///
    /// # Errors
    /// If the rules have mistakes, or a file is no bestiary.
    pub fn bestiary(&self, rules: &Rules, own: &[String]) -> Result<BestiaryResult> {
        let ruleset = self.ruleset(rules)?;
        let listing = Listing::new(&ruleset, &self.files(own)?)?;
        Ok(BestiaryResult { ruleset, listing })
    }

    /// Explains the code with this name, or with no name lists them all.
    ///
    /// # Errors
    /// If there is no such code.
    pub fn explain(&self, name: Option<&str>) -> Result<Explained> {
        let Some(name) = name else {
            let codes = Code::ALL.iter().map(|code| code.explanation()).collect();
            return Ok(Explained::All { codes });
        };
        let code = Code::named(name).ok_or_else(|| {
            let place = typed(name);
            Diagnostic::error(Code::UnknownName, format!("no problem has the code `{name}`"))
                .at(&place, "not a code")
                .help("leave the code out for a list of them")
                .suggest(&place, Code::ALL)
        })?;
        Ok(Explained::One(code.explanation()))
    }

    /// Gives every licence and notice.
    pub fn licences(&self) -> Licences {
        Licences { licences: licences::all() }
    }
}

impl Report for Games {
    fn document(&self, _: Detail) -> Document {
        reference::games(&self.rulesets)
    }
}

impl Report for Shown {
    fn document(&self, _: Detail) -> Document {
        Document::untitled(vec![Block::Code(self.lines.clone())])
    }
}

impl Report for BestiaryResult {
    fn document(&self, _: Detail) -> Document {
        bestiary::document(&self.ruleset, &self.listing)
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.listing.diagnostics
    }

    fn csv(&self) -> Option<String> {
        Some(bestiary::csv(&self.ruleset, &self.listing))
    }
}

impl Serialize for BestiaryResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        bestiary::json(&self.ruleset, &self.listing).serialize(serializer)
    }
}

impl Report for Explained {
    fn document(&self, _: Detail) -> Document {
        match self {
            Self::One(explanation) => reference::explanation(explanation),
            Self::All { codes } => reference::codes(codes),
        }
    }
}

impl Report for Licences {
    fn document(&self, _: Detail) -> Document {
        Document::untitled(reference::licences(&self.licences))
    }
}
