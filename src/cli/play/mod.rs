//! `rebuke play`.

mod attempts;
mod prompt;
mod session;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory};
use rebuke::{FightRequest, Result, Rules, Sides};
use session::Session;

use super::arguments::{AttemptArgs, RulesArgs, SidesArgs, draw_seed};
use super::{Cli, Context, files};

/// Play a whole fight round by round, at a prompt or from a piped script
#[derive(Args)]
#[command(
    mut_arg("ruleset", |arg| arg.help("A shipped rule set, a .turn file, or a saved fight")),
    mut_arg("encounter", |arg| arg.required_unless_present("ruleset")),
    after_help = "\
Examples:
  rebuke play ua crypt.toml --save fight.toml
  rebuke play fight.toml --save fight.toml
  rebuke play ua --caster \"level 3, cha 12\" --vs \"3 ghouls\" --real-dice
  rebuke play ua crypt.toml --seed 7 < script.txt"
)]
pub struct Play {
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    sides: SidesArgs,
    /// Ask for each roll, and do not roll it
    #[arg(long)]
    real_dice: bool,
    /// Replay a fight's dice [default: the saved fight's seed, or a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the encounter as it stands at the end
    #[arg(long, value_name = "FILE")]
    save: Option<String>,
    #[command(flatten, next_help_heading = "For the first action, which a bare `do` takes")]
    first: AttemptArgs,
}

impl Play {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let mut rules = Rules::from(self.rules);
        let mut sides = Sides::from(self.sides);
        if sides.file.is_none() && files::has_extension(&rules.name, "toml") {
            sides.file = Some(std::mem::take(&mut rules.name));
        }
        if sides.file.is_none() && (sides.casters.is_empty() || sides.undead.is_empty()) {
            let message = "name an ENCOUNTER file, or give --caster and --vs";
            Cli::command().error(ErrorKind::MissingRequiredArgument, message).exit();
        }
        let request = FightRequest {
            rules,
            sides,
            first: self.first.into(),
            real_dice: self.real_dice,
            seed: self.seed,
            fresh_seed: draw_seed(),
        };
        let fight = context.workspace.fight(&request)?;
        if let Some(name) = &self.save {
            context.files.may_save(name, &request.sides, fight.leaves_some_out())?;
        }
        Session::new(context, fight, &request.sides, self.save).play()
    }
}
