//! Paths as text, with no disk to ask.

use std::path::{Component, Path, PathBuf};

/// `path` with no `.` or `..` that can be taken out.
pub fn without_detours(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

/// The way from `folder` to `target`, if they have a root in common.
pub fn path_from(folder: &Path, target: &Path) -> Option<String> {
    let mut ancestors = folder.ancestors().enumerate();
    let (ups, rest) =
        ancestors.find_map(|(ups, common)| Some((ups, target.strip_prefix(common).ok()?)))?;
    let parts: Vec<_> = rest.iter().map(|part| part.to_string_lossy()).collect();
    Some("../".repeat(ups) + &parts.join("/"))
}
