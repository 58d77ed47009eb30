//! `rebuke odds`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};

use clap::{Args, ValueEnum};

use super::inputs::{Rules, What, Who, draw_seed};
use super::output::Output;
use super::progress::Progress;
use crate::base::diagnostic::{Problems, Result};
use crate::engine::odds::sample::Sampler;
use crate::report;

/// Give the exact odds of one attempt
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke odds ua --caster \"level 3, cha 12\" --vs \"3 ghouls at 10, ghast at 20\"
  rebuke odds onn crypt.toml --fractions --roll check=14
  rebuke odds ours.turn horde.toml --trials 1000000")]
pub struct Odds {
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    who: Who,
    #[command(flatten)]
    what: What,
    /// Give exact fractions, such as 7/80
    #[arg(long, conflicts_with = "trials")]
    fractions: bool,
    /// Sample this many random attempts instead
    #[arg(long, value_name = "N", value_parser = trials)]
    trials: Option<u64>,
    /// Repeat an earlier sample
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How to write the odds [default: by the extension of --output, or else text]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// Write them to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Csv,
    #[value(alias = "htm")]
    Html,
    Json,
}

/// Reads `1000000`, `1,000,000` or `1_000_000`.
fn trials(text: &str) -> Result<u64, String> {
    let trials = text
        .replace([',', '_'], "")
        .parse()
        .ok()
        .filter(|trials| (1..=crate::base::limits::TRIALS).contains(trials));
    trials.ok_or_else(|| "give a whole number from 1 to 10,000,000,000".to_owned())
}

impl Odds {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let (ruleset, encounter) = self.who.load(&self.rules, output)?;
        let request = self.what.request();
        let odds = match self.trials {
            Some(trials) => sample(
                &Sampler::new(
                    ruleset,
                    encounter,
                    &request,
                    trials,
                    self.seed.unwrap_or_else(draw_seed),
                )?,
                trials,
            ),
            None if self.fractions => ruleset.fractions(encounter, &request).map_err(with_command),
            None => ruleset.odds(encounter, &request).map_err(with_command),
        }?;
        let format = output
            .format(self.format, self.output.as_deref(), Format::Json)
            .unwrap_or(Format::Text);
        let text = match format {
            Format::Text => report::odds::text(ruleset, encounter, &odds),
            Format::Csv => report::sheet::odds(encounter, &odds),
            Format::Html => report::odds_page::html(ruleset, encounter, &odds),
            Format::Json => {
                output.document(report::json::odds(ruleset, encounter, &odds), &odds.warnings)
            }
        };
        output.report(&odds.warnings);
        output.deliver(&text, self.output.as_deref())
    }
}

/// Shares the batches among all cores.
fn sample(sampler: &Sampler, trials: u64) -> Result<crate::engine::odds::Odds> {
    use rayon::prelude::*;
    let (batches, progress, next) =
        (sampler.batches(), Progress::new(trials, "trials"), AtomicU64::new(0));
    let work = |_| {
        let mut counts = batches.counts();
        let mut claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&batch| batch < batches.count());
        let failure = claimed.find_map(|batch| {
            batches
                .run(batch, &mut counts)
                .map(|done| progress.advance(done))
                .err()
                .map(|problems| (batch, problems))
        });
        next.fetch_add(if failure.is_some() { batches.count() } else { 0 }, Ordering::Relaxed);
        (counts, failure)
    };
    let results: Vec<_> = super::progress::on_all_cores(|| {
        (0..rayon::current_num_threads()).into_par_iter().map(work).collect()
    });
    // The earliest failure is the one that a single thread would have met.
    if let Some((_, problems)) =
        results.iter().filter_map(|result| result.1.as_ref()).min_by_key(|failure| failure.0)
    {
        return Err(problems.clone());
    }
    Ok(sampler.odds(results.iter().fold(batches.counts(), |sum, result| sum.merged(&result.0))))
}

/// Adds the whole `--trials` command to a refusal.
fn with_command(mut problems: Problems) -> Problems {
    let quoted = |word: String| {
        let plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=,:".contains(c));
        if plain {
            word
        } else if word.contains(['"', '$', '`', '\\', '!']) {
            format!("'{}'", word.replace('\'', "'\\''"))
        } else {
            format!("\"{word}\"")
        }
    };
    let words = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .filter(|word| word != "--fractions");
    let command = words.map(quoted).collect::<Vec<_>>().join(" ");
    for help in problems
        .0
        .iter_mut()
        .filter_map(|problem| problem.help.as_mut())
        .filter(|help| help.contains("--trials"))
    {
        *help = format!("{help}:\nrebuke {command} --trials 100000");
    }
    problems
}
