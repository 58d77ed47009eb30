//! `rebuke explain`.

use std::process::ExitCode;

use clap::Args;
use serde_json::{Value as Json, json};

use super::output::{self, Output};
use crate::base::code::Code;
use crate::base::code::{Explanation as Entry, Snippet as Block};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Span;
use crate::report::style::{self, FAINT, GOOD, MARKED, STRONG, paint};

/// Explain the code of an error or a warning, with a wrong and a right example
#[derive(Args)]
#[command(after_help = "Examples:\n  rebuke explain missing-scope\n  rebuke explain")]
pub struct Explain {
    /// The code at the top of a report. Without one, every code is listed
    code: Option<String>,
}

impl Explain {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let Some(code) = self.code else { return list(output) };
        let entry = Code::named(&code).map(Code::explanation).ok_or_else(|| {
            let typed = Span::typed("command line", &code);
            Diagnostic::error(Code::UnknownName, format!("no problem has the code `{code}`"))
                .at(&typed, "not a code")
                .help("`rebuke explain` lists them")
                .suggest(&typed, Code::ALL)
        })?;
        output.result(|| page(&entry), || describe(&entry), &[])
    }
}

fn list(output: &Output) -> Result<ExitCode> {
    let entries: Vec<Entry> = Code::ALL.iter().map(|code| code.explanation()).collect();
    let lines = entries.iter().map(|entry| [entry.code.as_str(), entry.title]);
    let rows = [["Code", "Meaning"]].into_iter().chain(lines);
    let rows: Vec<_> = rows.map(|row| row.map(String::from).to_vec()).collect();
    let body = || json!({"codes": entries.iter().map(describe).collect::<Json>()});
    output.result(|| style::table(&rows, |_| false), body, &[])
}

fn page(entry: &Entry) -> String {
    let mut text = format!("{}: {}\n", paint(STRONG, entry.code), entry.title);
    for paragraph in entry.explanation.split("\n\n") {
        let filled = textwrap::fill(&paragraph.replace('\n', " "), output::width().min(80));
        text += &format!("\n{filled}\n");
    }
    let examples = [(MARKED, "Wrong:", &entry.wrong), (GOOD, "Right:", &entry.right)];
    for (style, heading, blocks) in examples.into_iter().filter(|example| !example.2.is_empty()) {
        text += &format!("\n{}\n", paint(style, heading));
        for block in blocks {
            text += &match block.file {
                None => format!("\n    $ {}", block.text),
                Some(_) if entry.wrong.len() == 1 => format!("\n{}", indented(block)),
                Some(name) => {
                    format!("\n    {}\n{}", paint(FAINT, format!("# {name}")), indented(block))
                }
            };
        }
    }
    text
}

fn indented(block: &Block) -> String {
    textwrap::indent(block.text, "    ")
}

fn describe(entry: &Entry) -> Json {
    let block =
        |block: &Block| json!({"language": block.language, "file": block.file, "text": block.text});
    let example = |blocks: &[Block]| blocks.iter().map(block).collect::<Json>();
    json!({
        "code": entry.code,
        "title": entry.title,
        "explanation": entry.explanation,
        "wrong": example(&entry.wrong),
        "right": example(&entry.right),
    })
}
