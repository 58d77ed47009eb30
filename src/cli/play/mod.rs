//! `rebuke play`.

mod attempts;
mod prompt;
mod session;

use std::process::ExitCode;

use clap::Args;
use rebuke::{FightRequest, Result};
use session::Session;

use super::Context;
use super::arguments::{AttemptArgs, SceneArgs, draw_seed};

/// Play a whole fight round by round, at a prompt or from a piped script
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke play ua crypt.toml --save fight.toml
  rebuke play fight.toml --save fight.toml
  rebuke play ua --caster \"level 3, cha 12\" --vs \"3 ghouls\" --real-dice
  rebuke play ua crypt.toml --seed 7 < script.txt")]
pub struct PlayCommand {
    #[command(flatten)]
    scene: SceneArgs,
    /// Ask for each roll, and do not roll it
    #[arg(long)]
    real_dice: bool,
    /// Show the working of each attempt, without waiting for `why`
    #[arg(long)]
    working: bool,
    /// Replay a fight's dice [default: the saved fight's seed, or a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the encounter as it stands at the end
    #[arg(long, value_name = "FILE")]
    save: Option<String>,
    #[command(flatten, next_help_heading = "For the first action, which a bare `do` takes")]
    first: AttemptArgs,
}

impl PlayCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let (rules, sides, level) = self.scene.sorted();
        let request = FightRequest {
            rules,
            sides,
            level,
            first: self.first.into(),
            real_dice: self.real_dice,
            seed: self.seed,
            fresh_seed: draw_seed(),
        };
        let fight = context.workspace.fight(&request)?;
        if let Some(name) = &self.save {
            context.files.may_save(name, &request.sides, fight.leaves_some_out())?;
        }
        let mut session = Session::new(context, fight, &request.sides, self.save);
        session.shows_working = self.working;
        session.play()
    }
}
