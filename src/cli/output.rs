//! Standard output, standard error and result files, with colour only where it is wanted.

use std::io::{ErrorKind, Write, stderr, stdout};
use std::path::Path;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use clap::{Args, ValueEnum};
use rebuke::{
    Block, Code, Detail, Diagnostic, Document, Format, Problems, Report, Result, Terminal, Tone,
    json_document,
};
use serde_json::{Value as Json, json};

use super::{Context, files};
use crate::disk;

/// Extensions that people try for a chart or a sheet, and that no text should be saved under.
const NOT_TEXT: [&str; 8] = ["png", "jpg", "jpeg", "gif", "webp", "pdf", "docx", "xlsx"];

/// The two streams that a command writes to.
pub struct Output {
    /// Whether standard output is for one JSON document.
    pub json: bool,
    results: Terminal,
    errors: Terminal,
}

impl Output {
    pub fn new(json: bool) -> Self {
        let width = width();
        let terminal = |choice| Terminal { width, colour: choice != ColorChoice::Never };
        Self {
            json,
            results: terminal(AutoStream::choice(&stdout())),
            errors: terminal(AutoStream::choice(&stderr())),
        }
    }

    /// Writes to standard output. A reader that has gone away is no failure.
    pub fn print(&self, text: &str) -> Result<()> {
        let choice =
            if self.results.colour { ColorChoice::Always } else { ColorChoice::AlwaysAnsi };
        let mut stdout = AutoStream::new(stdout().lock(), choice);
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                let message = format!("cannot write the result: {}", disk::reason(&error));
                Err(Diagnostic::new(Code::Unwritable, message, "send it somewhere else").into())
            }
            _ => Ok(()),
        }
    }

    /// Prints a line for people, which JSON leaves out.
    pub fn say(&self, tone: Tone, text: &str) -> Result<()> {
        if self.json { Ok(()) } else { self.print(&self.results.line(tone, text)) }
    }

    /// Prints a report for people, which JSON leaves out.
    pub fn show(&self, report: &Document) -> Result<()> {
        if self.json { Ok(()) } else { self.print(&report.write(Format::Terminal(self.results))) }
    }

    /// Writes to standard error, where nothing can be done about a failure.
    pub fn complain(&self, diagnostics: &[Diagnostic]) {
        let text = self.errors.problems(diagnostics);
        AutoStream::always(stderr()).write_all(text.as_bytes()).ok();
    }

    /// Prints a command's result as text or as JSON, after the diagnostics that go with it.
    pub fn result(&self, report: &impl Report) -> Result<ExitCode> {
        self.complain(report.diagnostics());
        let format = if self.json { Format::Json } else { Format::Terminal(self.results) };
        self.print(&report.write(format))?;
        Ok(status(report.diagnostics()))
    }

    /// The same for a result that is only some `lines`, or in JSON the fields of `body`.
    pub fn notice(
        &self,
        lines: &[String],
        body: &Json,
        problems: &[Diagnostic],
    ) -> Result<ExitCode> {
        self.complain(problems);
        lines.iter().try_for_each(|line| self.say(Tone::Plain, line))?;
        if self.json {
            self.print(&json_document(body, problems))?;
        }
        Ok(status(problems))
    }

    pub fn fail(&self, problems: &Problems) -> ExitCode {
        self.notice(&[], &json!({}), &problems.0).ok();
        ExitCode::FAILURE
    }
}

pub fn status(diagnostics: &[Diagnostic]) -> ExitCode {
    if diagnostics.iter().any(Diagnostic::is_error) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// The width that `COLUMNS` asks for, or else the terminal's, or 100 without one.
fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse::<u16>().ok());
    let columns = asked.or_else(|| Some(terminal_size::terminal_size()?.0.0));
    columns.map_or(Terminal::PLAIN.width, |columns| usize::from(columns).max(40))
}

/// Where a result goes, and in what form.
#[derive(Args)]
pub struct Destination {
    /// How to write it [default: by the extension of --output]
    #[arg(long, conflicts_with = "json")]
    format: Option<FormatName>,
    /// Write it to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<String>,
    /// One chart alone, as a picture that suits a phone: its number, or words from its name.
    /// `--chart list` names them
    #[arg(long, value_name = "WHICH", conflicts_with = "json")]
    chart: Option<String>,
    /// A title of your own
    #[arg(long, value_name = "TEXT", conflicts_with = "json")]
    title: Option<String>,
    /// Whether the file is one to edit, and so must not be there yet.
    #[arg(skip)]
    is_new: bool,
}

/// A format, as `--format` or an extension names it.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FormatName {
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "htm")]
    Html,
    Svg,
    Json,
}

impl Destination {
    pub fn never_replacing(self) -> Self {
        Self { is_new: true, ..self }
    }

    /// Prints a result or writes its file, as `usual` unless another format is asked for.
    pub fn deliver(
        &self,
        report: &impl Report,
        usual: FormatName,
        context: &Context,
    ) -> Result<ExitCode> {
        let output = context.output;
        if self.chart.as_deref() == Some("list") {
            let names = report.document(Detail::Page).chart_names();
            if names.is_empty() {
                return Err(cannot_write("a chart of this"));
            }
            return output.notice(&names, &json!({}), report.diagnostics());
        }
        let usual = if self.chart.is_some() { FormatName::Svg } else { usual };
        let format = match self.format_name(output.json)?.unwrap_or(usual) {
            FormatName::Text => Format::Terminal(Terminal {
                colour: output.results.colour && self.output.is_none(),
                ..output.results
            }),
            FormatName::Csv => Format::Csv,
            FormatName::Markdown => Format::Markdown,
            FormatName::Html => Format::Html,
            FormatName::Svg => Format::Svg,
            FormatName::Json => Format::Json,
        };
        let text = self.text(report, format)?;
        if text.is_empty() {
            return Err(cannot_write("this result in that format"));
        }
        output.complain(report.diagnostics());
        match &self.output {
            Some(name) if self.is_new => files::create(name, &text)?,
            Some(name) => {
                context.files.may_write(name)?;
                files::write(name, &text)?;
            }
            None => output.print(&text)?,
        }
        Ok(status(report.diagnostics()))
    }

    fn text(&self, report: &impl Report, format: Format) -> Result<String> {
        let mut document = match (&self.chart, format) {
            (Some(chart), _) => report.document(Detail::Page).chart(chart)?,
            (None, Format::Csv | Format::Json) => return Ok(report.write(format)),
            (None, _) => report.document(format.detail()),
        };
        let is_drawing = matches!(document.blocks.first(), Some(Block::Charts { .. }));
        if self.chart.is_some() && is_drawing && format.detail() == Detail::Text {
            return Err(cannot_write("that chart in that format"));
        }
        document.title = self.title.clone().unwrap_or(document.title);
        Ok(document.write(format))
    }

    /// What `--json`, `--format` or the file's extension asks for.
    fn format_name(&self, json: bool) -> Result<Option<FormatName>> {
        let extension = self.output.as_ref().and_then(|name| Path::new(name).extension());
        let extension = extension.unwrap_or_default().to_string_lossy().to_lowercase();
        if NOT_TEXT.contains(&extension.as_str()) {
            return Err(cannot_write(&format!("a `.{extension}` file")));
        }
        if self.is_new && ["yaml", "yml", "toml", "tsv"].contains(&extension.as_str()) {
            let message = format!("rebuke reads a `.{extension}` bestiary, but cannot write one");
            return Err(Diagnostic::new(Code::BadFlag, message, "write a `.csv` sheet").into());
        }
        let by_extension = FormatName::from_str(&extension, true).ok();
        Ok(if json { Some(FormatName::Json) } else { self.format.or(by_extension) })
    }
}

fn cannot_write(what: &str) -> Problems {
    let help = "write an `.html` page, then print it or copy from it in a browser";
    Diagnostic::new(Code::BadFlag, format!("rebuke cannot write {what}"), help).into()
}
