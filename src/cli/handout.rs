//! `rebuke handout`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::compare::{Opponents, answer, with_parent};
use super::inputs::Rules;
use super::output::Output;
use super::progress::on_all_cores;
use crate::base::diagnostic::Result;
use crate::compare::{Question, cards};
use crate::disk;
use crate::engine::answers::Request;
use crate::report::document::{markdown, page};
use crate::report::handout;

/// Write a sheet for the players: the outcomes, the tables, what is changed, and the numbers to beat
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke handout ours.turn -o turning.html
  rebuke handout ua --undead \"ghoul, ghast, wight\"
  rebuke handout ose --levels 1-5 -o turning.md")]
pub struct Handout {
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    who: Opponents,
    /// The action that the creatures' numbers are for [default: the rule set's first]
    #[arg(long, value_name = "NAME")]
    action: Option<String>,
    /// How to write it [default: by the extension of --output, or else markdown]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// Write it to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "htm")]
    Html,
    Json,
}

impl Handout {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let contenders = with_parent(&disk::rule_file(&self.rules.ruleset)?, &self.rules.settings)?;
        let request =
            self.action.iter().fold(Request::default(), |request, name| request.action(name));
        let question = Question::new(contenders, &self.who.lineup()?, &request, None)?;
        let cards = cards::cards(&question, question.contenders.len() - 1)?;
        let comparison = on_all_cores(|| answer(question))?;
        let (sheet, warnings) = (handout::document(&comparison, &cards), comparison.warnings());
        let text = match output.format(self.format, self.output.as_deref(), Format::Json) {
            None | Some(Format::Markdown) => markdown::text(&sheet),
            Some(Format::Html) => page::html(&sheet),
            Some(Format::Json) => {
                output.document(handout::json(&comparison.question, &sheet, &cards), &warnings)
            }
        };
        output.report(&warnings);
        output.deliver(&text, self.output.as_deref())
    }
}
