//! Standard output and standard error, with colour only where it is wanted.

use std::cell::RefCell;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::report::{json, problems};

/// Extensions that people try for a chart or a sheet, and that no text should be saved under.
const NOT_TEXT: [&str; 8] = ["png", "jpg", "jpeg", "gif", "webp", "pdf", "docx", "xlsx"];

pub struct Output {
    /// Whether standard output is for one JSON document.
    pub json: bool,
    /// Whether standard output, and standard error, take colour.
    colour: bool,
    colour_errors: bool,
    /// What [`Self::warn`] has reported, kept for the JSON document.
    warned: RefCell<Vec<Diagnostic>>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            colour: AutoStream::choice(&std::io::stdout()) != ColorChoice::Never,
            colour_errors: AutoStream::choice(&std::io::stderr()) != ColorChoice::Never,
            warned: RefCell::default(),
        }
    }

    /// Writes to standard output. A reader that has gone away is no failure.
    pub fn print(&self, text: &str) -> Result<()> {
        let mut stdout = std::io::stdout().lock();
        let plain = !self.colour && text.contains('\x1b');
        // One write, and not one for each line or each run of a colour.
        let written = if plain {
            stdout.write_all(anstream::adapter::strip_str(text).to_string().as_bytes())
        } else {
            AutoStream::always(&mut stdout).write_all(text.as_bytes())
        };
        match written.and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                let problem = Diagnostic::error(
                    Code::Unwritable,
                    format!("cannot write the result: {}", crate::disk::reason(&error)),
                );
                Err(problem.help("send it somewhere else").into())
            }
            _ => Ok(()),
        }
    }

    /// Writes to standard error, where nothing can be done about a failure.
    pub fn report(&self, diagnostics: &[Diagnostic]) {
        if !diagnostics.is_empty() {
            let text = problems::render(diagnostics, self.colour_errors, width());
            AutoStream::always(std::io::stderr()).write_all(text.as_bytes()).ok();
        }
    }

    /// Reports warnings about the input at once, since they may explain an error that follows.
    pub fn warn(&self, warnings: &[Diagnostic]) {
        self.report(warnings);
        self.warned.borrow_mut().extend_from_slice(warnings);
    }

    /// The JSON document, with the warnings so far and then `diagnostics`.
    pub fn document(&self, body: impl Serialize, diagnostics: &[Diagnostic]) -> String {
        json::document(body, &[&self.warned.borrow(), diagnostics].concat())
    }

    /// Prints a result as text or as JSON, and reports the diagnostics that go with it.
    pub fn result<Body: Serialize>(
        &self,
        text: impl FnOnce() -> String,
        body: impl FnOnce() -> Body,
        diagnostics: &[Diagnostic],
    ) -> Result<ExitCode> {
        self.report(diagnostics);
        self.print(&if self.json { self.document(body(), diagnostics) } else { text() })?;
        Ok(if diagnostics.iter().any(Diagnostic::is_error) {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }

    /// The format that `--json`, `--format` or the extension of the output `file` asks for.
    pub fn format<F: ValueEnum>(
        &self,
        asked: Option<F>,
        file: Option<&Path>,
        json: F,
    ) -> Option<F> {
        let by_extension = || F::from_str(file?.extension()?.to_str()?, true).ok();
        if self.json { Some(json) } else { asked.or_else(by_extension) }
    }

    /// Writes a result to `file` without colour, or with no file prints it.
    pub fn deliver(&self, text: &str, file: Option<&Path>) -> Result<ExitCode> {
        let extension = file.and_then(Path::extension).unwrap_or_default();
        if let Some(kind) = NOT_TEXT.iter().find(|kind| extension.eq_ignore_ascii_case(kind)) {
            let problem =
                Diagnostic::error(Code::BadFlag, format!("rebuke cannot write a `.{kind}` file"));
            return Err(problem
                .help("write an `.html` page, then print it or copy from it in a browser")
                .into());
        }
        match file {
            Some(path) => {
                crate::disk::write(path, &anstream::adapter::strip_str(text).to_string())?;
            }
            None => self.print(text)?,
        }
        Ok(ExitCode::SUCCESS)
    }

    pub fn fail(&self, problems: &Problems) -> ExitCode {
        self.result(String::new, || json!({}), &problems.0).ok();
        ExitCode::FAILURE
    }
}

/// The width that `COLUMNS` asks for, or else the terminal's, or 100 without one.
pub fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse::<u16>().ok());
    let columns = asked.or_else(|| Some(terminal_size::terminal_size()?.0.0));
    columns.map_or(100, |columns| usize::from(columns).max(40))
}
