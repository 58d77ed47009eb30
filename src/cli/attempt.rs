//! `rebuke run` and `rebuke odds`.

use std::process::ExitCode;

use clap::Args;
use rebuke::{ForecastRequest, OddsRequest, Result, RunRequest};

use super::arguments::{AttemptArgs, SceneArgs, draw_seed};
use super::output::{Destination, FormatName};
use super::{Context, advice, files, jobs};

/// Resolve one attempt, and show why each creature ended as it did
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke run ua --caster \"level 3, cha 12\" --vs \"3 ghouls at 10, ghast at 20\"
  rebuke run ua crypt.toml --roll check=12,6,16 --choose press=hold
  rebuke run ours.turn crypt.toml --set \"dc=original - 2\" --seed 7 --save after.toml")]
pub struct RunCommand {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    attempt: AttemptArgs,
    /// Repeat the dice of an earlier run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the encounter as it stands afterwards
    #[arg(long, value_name = "FILE")]
    save: Option<String>,
}

impl RunCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let (rules, sides, level) = self.scene.sorted();
        let request = RunRequest {
            rules,
            sides,
            level,
            attempt: self.attempt.into(),
            seed: self.seed.unwrap_or_else(draw_seed),
        };
        let result = context.workspace.run(&request)?;
        if let Some(name) = &self.save {
            context.files.may_save(name, &request.sides, result.leaves_some_out())?;
            files::write(name, &result.saved(&context.workspace, name)?)?;
        }
        context.output.result(&result)
    }
}

/// Give the exact odds of one attempt, or of a whole fight
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke odds ua --caster \"level 3, cha 12\" --vs \"3 ghouls at 10, ghast at 20\"
  rebuke odds onn crypt.toml --fractions --roll check=14
  rebuke odds ua crypt.toml --rounds 5 --action concentrate,turn
  rebuke odds ours.turn horde.toml --trials 1000000")]
pub struct OddsCommand {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    attempt: AttemptArgs,
    /// Follow the fight for so many rounds. With --action concentrate,turn, the caster takes
    /// the first of those that is allowed and has a target
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,
    /// Follow the fight through a file of the commands that `rebuke play` takes
    #[arg(long, value_name = "FILE", conflicts_with = "rounds")]
    plan: Option<String>,
    /// Give exact fractions, such as 7/80
    #[arg(long, conflicts_with = "trials")]
    fractions: bool,
    /// Sample this many random attempts or fights instead
    #[arg(long, value_name = "N", value_parser = trials)]
    trials: Option<u64>,
    /// Repeat an earlier sample
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    destination: Destination,
}

/// Reads `1000000`, `1,000,000` or `1_000_000`.
fn trials(text: &str) -> Result<u64, String> {
    let trials = text.replace([',', '_'], "").parse().ok();
    let trials = trials.filter(|trials| (1..=OddsRequest::MOST_TRIALS).contains(trials));
    trials.ok_or_else(|| "give a whole number from 1 to 10,000,000,000".to_owned())
}

impl OddsCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let (rules, sides, level) = self.scene.sorted();
        let Self { rounds, plan, fractions, trials, .. } = self;
        let attempt = self.attempt.into();
        let seed = self.seed.unwrap_or_else(draw_seed);
        if rounds.is_some() || plan.is_some() {
            let request = ForecastRequest {
                rules,
                sides,
                level,
                attempt,
                rounds,
                plan,
                script: None,
                fractions,
                trials,
                seed,
            };
            let job = context.workspace.forecast(&request);
            let result = job.and_then(jobs::finish).map_err(advice::with_sampling_command)?;
            return self.destination.deliver(&result, FormatName::Text, context);
        }
        let request =
            OddsRequest { rules, sides, level, attempt, fractions, trials, or_sample: false, seed };
        let job = context.workspace.odds(&request);
        let result = job.and_then(jobs::finish).map_err(advice::with_sampling_command)?;
        self.destination.deliver(&result, FormatName::Text, context)
    }
}
