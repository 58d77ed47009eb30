//! Writing an encounter so that it opens again as it stands.

use std::path::Path;

use super::Workspace;
use super::encounter::Scene;
use crate::base::{Diagnostic, Result, Source, limits};
use crate::input::Encounter;
use crate::input::save::Links;

impl Scene {
    /// The text of a file called `name` that holds `encounter` and names its rules.
    pub(super) fn saved(
        &self,
        encounter: &Encounter,
        workspace: &Workspace,
        name: &str,
    ) -> Result<String> {
        let Some(folder) = workspace.folder_of(name) else {
            return Err(Diagnostic::unwritable(name, "there is no such file or folder").into());
        };
        let link = |source: &Source| workspace.reference(name, source);
        let bestiaries = &encounter.roster.bestiaries;
        let links = Links {
            bestiaries: (!bestiaries.is_empty())
                .then(|| bestiaries.iter().map(|bestiary| link(bestiary)).collect()),
            rules: Some((link(&self.ruleset.source), self.changes.clone())),
        };
        let text = encounter.to_toml_with(&self.ruleset, &links);
        if text.len() > limits::DATA_FILE_BYTES {
            return Err(Diagnostic::unwritable(name, "it would be too large to open")
                .help("split the encounter")
                .into());
        }

        let path = folder.join(Path::new(name).file_name().unwrap_or_default());
        let reopened = Encounter::new(&self.ruleset, &Source::file(name, path, &text), workspace);
        if reopened.is_ok_and(|again| again.is_same_as(encounter)) {
            return Ok(text);
        }
        let help = "nothing was changed; check that its bestiaries are still there";
        Err(Diagnostic::unwritable(name, "it would not reopen as it stands").help(help).into())
    }
}
