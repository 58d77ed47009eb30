//! The arguments that several commands share: the rules, the encounter and the attempt.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::output::Output;
use super::progress::at_once;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
use crate::disk::{self, Disk};
use crate::engine::answers::Request;
use crate::input::roster::Roster;
use crate::input::{Encounter, phrase};

/// An encounter longer than this is worth reading while the rules compile.
const LONG_FILE_BYTES: usize = 32 << 10;

#[derive(Args)]
pub struct Rules {
    /// A shipped rule set such as `ua`, or the path of a .turn file
    pub ruleset: String,
    /// Change one definition, as a house rule would: --set "dc=original - 2"
    #[arg(long = "set", value_name = "NAME=FORMULA")]
    pub settings: Vec<String>,
}

impl Rules {
    pub fn load(&self) -> Result<Ruleset> {
        Ruleset::new(&disk::rule_file(&self.ruleset)?, &self.settings, &Disk)
    }
}

#[derive(Args)]
pub struct Who {
    /// An encounter file in TOML. Or give --caster and --vs
    #[arg(required_unless_present_all = ["caster", "vs"])]
    pub encounter: Option<PathBuf>,
    /// The caster in a few words, in place of the file's: "level 3, cha 12"
    #[arg(long, value_name = "STATS")]
    pub caster: Vec<String>,
    /// The undead in a few words, in place of the file's: "3 ghouls at 10, ghast at 20"
    #[arg(long, value_name = "UNDEAD")]
    pub vs: Vec<String>,
    /// A file of your own monsters, for `kind` and --vs
    #[arg(long, value_name = "FILE")]
    pub bestiary: Vec<PathBuf>,
}

impl Who {
    /// The rules and the encounter. They are never freed, which would only delay the exit.
    pub fn load(
        &self,
        rules: &Rules,
        output: &Output,
    ) -> Result<(&'static Ruleset, &'static Encounter)> {
        let file = self.encounter.as_deref().map(disk::data);
        let is_long = file.iter().flatten().any(|file| file.text().len() > LONG_FILE_BYTES);
        let read = || file.map(|file| Roster::of_toml(&file?, &Disk)).transpose();
        let (ruleset, roster) =
            if is_long { at_once(|| rules.load(), read) } else { (rules.load(), read()) };
        let ruleset = Box::leak(Box::new(ruleset?));
        ruleset.action(None)?;
        let encounter = self.complete(ruleset, roster?.unwrap_or_default())?;
        output.warn(encounter.warnings());
        Ok((ruleset, Box::leak(Box::new(encounter))))
    }

    /// Adds what the flags give to what the file gave.
    fn complete(&self, ruleset: &Ruleset, mut roster: Roster) -> Result<Encounter> {
        let sides = [
            (Owner::Caster, "--caster", &self.caster, &mut roster.casters),
            (Owner::Undead, "--vs", &self.vs, &mut roster.undead),
        ];
        for (owner, flag, phrases, entries) in sides.into_iter().filter(|side| !side.2.is_empty()) {
            entries.clear();
            for text in phrases {
                entries.extend(phrase::entries(ruleset, owner, &Span::typed(flag, text))?);
            }
        }
        roster.bestiaries.extend(disk::bestiaries(&self.bestiary)?);
        Encounter::of_roster(ruleset, Arc::new(roster))
    }

    /// Writes the encounter to `path`, from where its bestiaries must still be found.
    pub fn save(&self, ruleset: &Ruleset, encounter: &Encounter, path: &Path) -> Result<()> {
        let folder = |path: &Path| std::fs::canonicalize(Path::new(".").join(path).parent()?).ok();
        let (home, bestiaries) = (folder(path), &encounter.roster.bestiaries);
        let moved = !self.bestiary.is_empty() || self.encounter.as_deref().and_then(folder) != home;
        let paths = bestiaries.iter().filter_map(|bestiary| bestiary.path()).map(|found| {
            home.as_ref()
                .and_then(|home| found.strip_prefix(home).ok())
                .unwrap_or(found)
                .to_string_lossy()
                .into_owned()
        });
        let paths: Option<Vec<String>> = (moved && !bestiaries.is_empty()).then(|| paths.collect());
        let text = encounter
            .to_toml_with(ruleset, &crate::input::save::Links { bestiaries: paths, rules: None });
        let reopens = || {
            let saved = Source::file(path.to_string_lossy(), path.to_owned(), &text);
            Encounter::new(ruleset, &saved, &Disk).is_ok_and(|again| again.is_same_as(encounter))
        };
        if home.is_some() && (text.len() > limits::DATA_FILE_BYTES || !reopens()) {
            let message =
                format!("cannot write `{}`: it would not reopen as it stands", path.display());
            return Err(Diagnostic::error(Code::Unwritable, message).help("nothing was changed; check that its bestiaries are still there, and that it is under 16 MiB").into());
        }
        disk::write(path, &text)
    }
}

#[derive(Args)]
pub struct What {
    /// The action to take [default: the rule set's first]
    #[arg(long, value_name = "NAME")]
    pub action: Option<String>,
    /// The caster who acts [default: the encounter's first]
    #[arg(long = "as", value_name = "CASTER")]
    pub actor: Option<String>,
    /// What real dice showed, in the order used: --roll check=12,6,16
    #[arg(long, value_name = "NAME=V,V,...")]
    pub roll: Vec<String>,
    /// A player's choices in the order asked, or one for all: --choose press=hold
    #[arg(long, value_name = "NAME=V,V,...")]
    pub choose: Vec<String>,
}

impl What {
    pub fn request(&self) -> Request {
        let request =
            self.action.iter().fold(Request::default(), |request, name| request.action(name));
        let request = self.actor.iter().fold(request, |request, name| request.caster(name));
        let request = self.roll.iter().fold(request, |request, values| request.roll(values));
        self.choose.iter().fold(request, |request, values| request.choose(values))
    }
}

/// A fresh seed, small enough for JSON to carry exactly.
pub fn draw_seed() -> u64 {
    rand::TryRng::try_next_u64(&mut rand::rngs::SysRng).unwrap_or_default() >> 11
}
