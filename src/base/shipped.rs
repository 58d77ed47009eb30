//! The files under `rulesets/`, embedded in the binary.

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, File, include_dir};

use super::{Source, has_extension};

static RULESETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/rulesets");

/// What the name of each shipped file begins with.
pub const SHIPPED: &str = "shipped:";

/// A shipped file, with the bare name that leads to it.
type NamedSource = (&'static str, Arc<Source>);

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

    /// Its files, each with its bare name, in alphabetical order.
    pub fn files(self) -> &'static [NamedSource] {
        static FILES: LazyLock<[Vec<NamedSource>; 3]> = LazyLock::new(|| {
            let folder = |name| RULESETS.get_dir(name).expect("the folder is shipped");
            [
                sources(&RULESETS, "turn"),
                sources(folder("shared"), "turn"),
                sources(folder("bestiaries"), "csv"),
            ]
        });
        &FILES[self as usize]
    }

    /// The names of its files, in alphabetical order.
    pub fn names(self) -> Vec<&'static str> {
        self.files().iter().map(|(name, _)| *name).collect()
    }

    /// The file with this name, in any letter case.
    pub fn get(self, name: &str) -> Option<Arc<Source>> {
        let (_, source) =
            self.files().iter().find(|(found, _)| found.eq_ignore_ascii_case(name))?;
        Some(Arc::clone(source))
    }
}

fn sources(folder: &'static Dir, extension: &str) -> Vec<NamedSource> {
    let source = |file: &'static File| {
        let name = format!("{SHIPPED}{}", file.path().file_name()?.display());
        Some((file.path().file_stem()?.to_str()?, Source::new(name, file.contents_utf8()?)))
    };
    let files = folder.files().filter(|file| has_extension(file.path(), extension));
    let mut sources: Vec<_> = files.filter_map(source).collect();
    sources.sort_unstable_by_key(|(name, _)| *name);
    sources
}
