//! The files under `rulesets/`, embedded in the binary.

use std::sync::Arc;

use include_dir::{Dir, File, include_dir};

use super::{Source, has_extension};

static RULESETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/rulesets");

/// What the name of each shipped file begins with.
pub const SHIPPED: &str = "shipped:";

/// A folder of shipped files, which rule files refer to by bare name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShippedKind {
    /// Rule sets, for `extends` and the command line.
    Rulesets,
    /// Shared definitions, for `use`.
    Shared,
    /// Monsters, for `bestiary`.
    Bestiaries,
}

impl ShippedKind {
    /// What messages call one of its files.
    pub fn noun(self) -> &'static str {
        ["rule set", "file of definitions", "bestiary"][self as usize]
    }

    fn files(self) -> impl Iterator<Item = (&'static str, &'static File<'static>)> {
        let folder = match self {
            Self::Rulesets => Some(&RULESETS),
            Self::Shared => RULESETS.get_dir("shared"),
            Self::Bestiaries => RULESETS.get_dir("bestiaries"),
        };
        let files = folder.into_iter().flat_map(Dir::files);
        let extension = if self == Self::Bestiaries { "csv" } else { "turn" };
        files
            .filter(move |file| has_extension(file.path(), extension))
            .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file)))
    }

    /// The names of its files, in alphabetical order.
    pub fn names(self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.files().map(|(name, _)| name).collect();
        names.sort_unstable();
        names
    }

    /// The file with this name, in any letter case.
    pub fn get(self, name: &str) -> Option<Arc<Source>> {
        let (_, file) = self.files().find(|(found, _)| found.eq_ignore_ascii_case(name))?;
        let name = format!("{SHIPPED}{}", file.path().file_name()?.display());
        Some(Source::new(name, file.contents_utf8()?))
    }
}
