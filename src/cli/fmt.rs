//! `rebuke fmt`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use serde_json::json;

use super::output::Output;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::base::text::plural;
use crate::disk;
use crate::report::style::{PLAIN, paint};
use crate::syntax;

/// Tidy rule files in place: indentation, spacing and tables
#[derive(Args)]
#[command(after_help = "Examples:\n  rebuke fmt ours.turn\n  rebuke fmt --check *.turn")]
pub struct Fmt {
    /// Paths of .turn files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if a file is not tidy
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let (mut problems, mut changed, mut tidy) = (Problems::default(), Vec::new(), 0);
        for path in &self.files {
            match problems.keep(self.tidy(path)) {
                Some(true) => changed.push(path.to_string_lossy()),
                Some(false) => tidy += 1,
                None => {}
            }
        }
        let text = || {
            let tidied = changed.iter().map(|name| format!("Tidied {name}."));
            let rest = (tidy > 0).then(|| format!("{} already tidy.", plural(tidy, "file")));
            tidied.chain(rest).map(|line| paint(PLAIN, line) + "\n").collect()
        };
        output.result(text, || json!({"changed": changed}), &problems.0)
    }

    /// Whether the file was changed.
    fn tidy(&self, path: &Path) -> Result<bool> {
        let source = disk::read(path, limits::RULE_FILE_BYTES)?;
        let text = syntax::format(&source)?;
        if text == source.text() {
            return Ok(false);
        }
        if self.check {
            return Err(untidy(&source, &text).into());
        }
        disk::write(path, &source.with_line_ends(&text)).map(|()| true)
    }
}

/// Points at the first line of `source` that differs from `tidied`.
fn untidy(source: &Arc<Source>, tidied: &str) -> Diagnostic {
    let mut new = tidied.split_inclusive('\n');
    let line = source.text().split_inclusive('\n').find(|&line| new.next() != Some(line));
    let whole = Span::whole(source);
    let place = line.map_or(whole.after(), |line| whole.locate(line.trim_end_matches('\n')));
    Diagnostic::error(Code::NotFormatted, format!("`{}` is not tidy", source.name()))
        .at(&place, "the first line that would change")
        .help("run `rebuke fmt` on it without `--check`")
}
