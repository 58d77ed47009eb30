//! `rebuke compare`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use rayon::prelude::*;

use super::inputs::What;
use super::output::{self, Output};
use super::progress::{Progress, on_all_cores};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::number::Number;
use crate::base::shipped::SHIPPED;
use crate::base::source::{Source, Span};
use crate::compare::lineup::Lineup;
use crate::compare::{self, Comparison, Contender, Question, Varied, sweep};
use crate::compile::Ruleset;
use crate::disk::{self, Disk};
use crate::input::roster::Roster;
use crate::report::compare::{Detail, data, document};
use crate::report::document::{markdown, page, poster, terminal};

/// Put rule sets side by side, or see what a house rule changes
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke compare ours.turn
  rebuke compare ua srd35 ose -o turning.html
  rebuke compare ua --set \"dc=original - 2\" --vs \"3 ghouls, ghast\"
  rebuke compare ua --vary \"dc=original + -4..4\" --undead wight --levels 3 --target 75%")]
pub struct Compare {
    /// Shipped rule sets or .turn files, and any encounter files (.toml) to try them on.
    /// A variant on its own is compared with what it extends
    #[arg(value_name = "RULESET", required = true)]
    inputs: Vec<String>,
    #[command(flatten)]
    who: Opponents,
    /// A group to try all at once: "3 ghouls at 10, ghast at 20". Repeat it for another
    #[arg(long, value_name = "UNDEAD")]
    vs: Vec<String>,
    /// `affected`, an outcome such as `destroyed`, or the average `creatures`, `hd` or `damage`
    /// [default: affected, or creatures for a group]
    #[arg(long, value_name = "NAME")]
    measure: Option<String>,
    /// The action to take [default: each rule set's first]
    #[arg(long, value_name = "NAME")]
    action: Option<String>,
    /// The caster who acts, in an encounter file with several
    #[arg(long = "as", value_name = "CASTER")]
    actor: Option<String>,
    /// What the player always chooses: --choose press=hold
    #[arg(long, value_name = "NAME=V")]
    choose: Vec<String>,
    /// Change one definition, as a house rule would: --set "dc=original - 2"
    #[arg(long = "set", value_name = "NAME=FORMULA")]
    settings: Vec<String>,
    /// Try a definition with each of these: range=30,60 or "dc=original + -3..3"
    #[arg(long, value_name = "NAME=V,V,...")]
    vary: Option<String>,
    /// Name the value or rule set whose average is nearest to this: 50%
    #[arg(long, value_name = "FIGURE", value_parser = target)]
    target: Option<(f64, bool)>,
    /// Show a variant without what it extends
    #[arg(long)]
    alone: bool,
    /// How to write it [default: by the extension of --output, or else text]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// Write it to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// The flags that say who meets whom, which `handout` has too.
#[derive(Args)]
pub struct Opponents {
    /// The caster's levels: 1-10, or 1,5,9 [default: the level in --caster, or 1-20]
    #[arg(long, visible_alias = "level", value_name = "LIST")]
    levels: Option<String>,
    /// The caster in a few words: "paladin, cha 16"
    #[arg(long, value_name = "STATS")]
    caster: Option<String>,
    /// Creatures to take one at a time: "ghoul, wight" [default: ten classic undead]
    #[arg(long, value_name = "UNDEAD")]
    undead: Vec<String>,
    /// Plain creatures of these Hit Dice: 1-12, or 1/2,1,2
    #[arg(long, value_name = "LIST")]
    hd: Option<String>,
    /// Stats for all the undead: "turn resistance 2"
    #[arg(long, value_name = "STATS")]
    with: Option<String>,
    /// A file of your own monsters, for --undead
    #[arg(long, value_name = "FILE")]
    bestiary: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "htm")]
    Html,
    Svg,
    Json,
}

/// Reads `50%` or `2.5`, and says whether it had the percent sign.
fn target(text: &str) -> Result<(f64, bool), String> {
    let number = Number::parse(text.trim().trim_end_matches('%')).map(Number::to_f64);
    let number =
        number.filter(|number| *number >= 0.0).ok_or("give a figure such as 50% or 2.5")?;
    Ok((number, text.contains('%')))
}

impl Opponents {
    pub fn lineup(self) -> Result<Lineup> {
        let Self { levels, caster, undead, hd, with, bestiary } = self;
        let bestiaries = disk::bestiaries(&bestiary)?;
        Ok(Lineup { levels, caster, undead, hd, with, bestiaries, ..Lineup::default() })
    }
}

impl Compare {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let (file, wanted) = (self.output.clone(), self.target);
        let format = output.format(self.format, file.as_deref(), Format::Json);
        let comparison = on_all_cores(|| answer(self.question()?))?;
        let is_chance = comparison.question.measure.is_chance();
        // For a chance, 0.5 and 50 can only mean the same.
        let target = wanted.map(|(figure, percent)| {
            if is_chance && (percent || figure > 1.0) { figure / 100.0 } else { figure }
        });
        if wanted.is_some_and(|(_, percent)| percent && !is_chance) {
            let problem = Diagnostic::error(
                Code::BadFlag,
                "`--target` is a chance, but an average is measured",
            );
            return Err(problem.help("give a plain number, or add `--measure affected`").into());
        }
        let (warnings, with) =
            (comparison.warnings(), |detail| document(&comparison, target, detail));
        let text = match format.unwrap_or(Format::Text) {
            Format::Text => terminal::text(&with(Detail::Text), output::width()),
            Format::Csv => data::csv(&comparison),
            Format::Markdown => markdown::text(&with(Detail::Text)),
            Format::Html => page::html(&with(Detail::Page)),
            Format::Svg => poster::svg(&with(Detail::Poster)),
            Format::Json => output.document(data::json(&comparison, target), &warnings),
        };
        output.report(&warnings);
        output.deliver(&text, file.as_deref())
    }

    fn question(self) -> Result<Question> {
        let (encounters, names): (Vec<&String>, Vec<&String>) =
            self.inputs.iter().partition(|name| disk::has_extension(Path::new(name), "toml"));
        compare::within_limit(names.len(), 1, 1)?;
        let sources = names.iter().map(|name| disk::rule_file(name)).collect::<Result<Vec<_>>>()?;
        let (varied, contenders) = self.contenders(&sources)?;
        let mut lineup = Lineup { vs: self.vs, ..self.who.lineup()? };
        for name in encounters {
            let source = disk::data(Path::new(name))?;
            lineup.files.push((stem(&source), Roster::of_toml(&source, &Disk)?));
        }
        let what =
            What { action: self.action, actor: self.actor, choose: self.choose, roll: Vec::new() };
        let measure = self.measure.map(|name| Span::typed("--measure", &name));
        let mut question = Question::new(contenders, &lineup, &what.request(), measure.as_ref())?;
        question.varied = varied;
        Ok(question)
    }

    /// The rule sets to compare, and the name that `--vary` sweeps if they are its values.
    fn contenders(&self, sources: &[Arc<Source>]) -> Result<(Option<Varied>, Vec<Contender>)> {
        let wrong =
            |message, help| Err(Diagnostic::error(Code::BadFlag, message).help(help).into());
        match (sources, &self.vary) {
            ([], _) => wrong(
                "there is no rule set to compare",
                "name one, as in `rebuke compare ua crypt.toml`",
            ),
            ([source], Some(vary)) => {
                let (name, formulas) = sweep::vary(&Span::typed("--vary", vary))?;
                let with = |formula: String| {
                    let title = format!("{name} = {formula}");
                    let settings = [&self.settings[..], std::slice::from_ref(&title)].concat();
                    Ok(Contender {
                        ruleset: Ruleset::new(source, &settings, &Disk)?,
                        name: formula,
                        title,
                    })
                };
                let all: Vec<Result<Contender>> = formulas.into_par_iter().map(with).collect();
                let within = contender(source, &self.settings)?.title;
                Ok((Some(Varied { name, within }), all.into_iter().collect::<Result<_>>()?))
            }
            (_, Some(_)) => wrong("`--vary` sweeps one rule set at a time", "name only one"),
            ([source], None) if !self.alone => Ok((None, with_parent(source, &self.settings)?)),
            _ => {
                let all: Vec<_> =
                    sources.par_iter().map(|own| contender(own, &self.settings)).collect();
                Ok((None, told_apart(all.into_iter().collect::<Result<_>>()?)))
            }
        }
    }
}

/// A file's name without its folder or extension.
fn stem(source: &Source) -> String {
    let name = source.name().trim_start_matches(SHIPPED);
    Path::new(name).file_stem().map_or(name.into(), |stem| stem.to_string_lossy()).into_owned()
}

fn contender(source: &Arc<Source>, settings: &[String]) -> Result<Contender> {
    let ruleset = Ruleset::new(source, settings, &Disk)?;
    let (mut name, mut title) = (stem(source), ruleset.title().to_owned());
    if !settings.is_empty() {
        name += " (changed)";
        title += &format!(" with {}", settings.join(", "));
    }
    Ok(Contender { name, title, ruleset })
}

/// A rule set, after the one that it changes if there is one that can stand on its own.
pub fn with_parent(source: &Arc<Source>, settings: &[String]) -> Result<Vec<Contender>> {
    let own = contender(source, settings)?;
    let parent = if settings.is_empty() { own.ruleset.parent.as_ref() } else { Some(source) };
    let parent = parent.and_then(|parent| contender(parent, &[]).ok());
    let parent = parent.filter(|parent| !parent.ruleset.actions.is_empty());
    Ok(told_apart(parent.into_iter().chain([own]).collect()))
}

/// Two drafts of one rule often share a name or a title, and then their paths tell them apart.
fn told_apart(mut contenders: Vec<Contender>) -> Vec<Contender> {
    let before: Vec<_> =
        contenders.iter().map(|own| (own.name.clone(), own.title.clone())).collect();
    for own in &mut contenders {
        if before.iter().filter(|other| other.0 == own.name).count() > 1 {
            own.ruleset.source.name().clone_into(&mut own.name);
        }
        if before.iter().filter(|other| other.1 == own.title).count() > 1 {
            own.title += &format!(" ({})", own.name);
        }
    }
    contenders
}

/// Works out every cell, sharing them among the threads of [`on_all_cores`].
pub fn answer(question: Question) -> Result<Comparison> {
    let progress = Progress::new(question.size() as u64, "cells");
    let work = |index| {
        let cell = question.cell(index);
        progress.advance(1);
        cell
    };
    let cells = (0..question.size()).into_par_iter().with_max_len(8).map(work).collect();
    question.answered(cells)
}
