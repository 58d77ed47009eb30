//! `rebuke compare` and `rebuke handout`.

use std::process::ExitCode;

use clap::Args;
use rebuke::{CompareRequest, HandoutRequest, Opponents, Request, Result};

use super::arguments::{Changes, RulesArgs, rules_and_encounters};
use super::output::{Destination, FormatName};
use super::{Context, jobs};

/// Put rule sets side by side, or see what a house rule changes
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke compare ours.turn
  rebuke compare ua srd35 ose -o turning.html
  rebuke compare ours.turn --chart change --title \"Our priests\" -o change.svg
  rebuke compare ua --set \"dc=original - 2\" --vs \"3 ghouls, ghast\"
  rebuke compare ua --vary \"dc=original + -4..4\" --undead wight --levels 3 --target 75%")]
pub struct CompareCommand {
    /// Shipped rule sets or .turn files, and any encounter files (.toml) to try them on.
    /// A variant on its own is compared with what it extends
    #[arg(value_name = "RULESET", required = true)]
    inputs: Vec<String>,
    #[command(flatten)]
    opponents: OpponentsArgs,
    /// A group to try all at once: "3 ghouls at 10, ghast at 20". Repeat it for another
    #[arg(long, value_name = "UNDEAD")]
    vs: Vec<String>,
    /// Follow a fight for so many rounds, and not one attempt
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,
    /// A stat to run across in place of the level: charisma=8-18
    #[arg(long, value_name = "STAT=LIST")]
    across: Option<String>,
    /// Keep only the cases in which this stat of the undead is the caster's level: cr
    #[arg(long = "match", value_name = "STAT")]
    matching: Option<String>,
    /// `affected`, `all`, an outcome such as `destroyed`, a sum such as "turned + 2 * destroyed",
    /// or the average `creatures`, `hd`, `damage`, `caster_damage`, `rounds` or `attempts`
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
    #[command(flatten)]
    changes: Changes,
    /// Try a definition with each of these: range=30,60 or "dc=original + -3..3"
    #[arg(long, value_name = "NAME=V,V,...")]
    vary: Option<String>,
    /// Name the value or rule set whose average is nearest to this: 50%
    #[arg(long, value_name = "FIGURE")]
    target: Option<String>,
    /// Show a variant without what it extends
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    destination: Destination,
}

/// The flags that say who meets whom.
#[derive(Args)]
struct OpponentsArgs {
    /// The caster's levels: 1-10, or 1,5,9 [default: the level in --caster, or 1-20]
    #[arg(long, visible_alias = "level", value_name = "LIST")]
    levels: Option<String>,
    /// The caster in a few words: "paladin, cha 16"
    #[arg(long, value_name = "STATS")]
    caster: Option<String>,
    /// Creatures to take one at a time: "ghoul, wight", or all [default: ten classic undead]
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
    bestiary: Vec<String>,
}

impl From<OpponentsArgs> for Opponents {
    fn from(args: OpponentsArgs) -> Self {
        let OpponentsArgs { levels, caster, undead, hd, with, bestiary } = args;
        Self { levels, caster, undead, hd, with, bestiaries: bestiary }
    }
}

impl CompareCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let (rules, encounters) = rules_and_encounters(self.inputs);
        let request = CompareRequest {
            rules,
            settings: self.changes.settings,
            vary: self.vary,
            alone: self.alone,
            opponents: self.opponents.into(),
            groups: self.vs,
            encounters,
            rounds: self.rounds,
            across: self.across,
            matching: self.matching,
            measure: self.measure,
            target: self.target,
            attempt: Request::of(self.action.as_deref(), self.actor.as_deref(), &[], &self.choose),
        };
        let result = jobs::finish(context.workspace.compare(&request)?)?;
        self.destination.deliver(&result, FormatName::Text, context)
    }
}

/// Write a sheet for the players: outcomes, tables, what is changed, and the numbers to beat
#[derive(Args)]
#[command(mut_arg("undead", |arg| arg.alias("vs")), after_help = "\
Examples:
  rebuke handout ours.turn -o turning.html
  rebuke handout ua --undead \"ghoul, ghast, wight\"
  rebuke handout ose --levels 1-5 -o turning.md")]
pub struct HandoutCommand {
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    opponents: OpponentsArgs,
    /// The action that the creatures' numbers are for [default: the rule set's first]
    #[arg(long, value_name = "NAME")]
    action: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

impl HandoutCommand {
    pub fn execute(self, context: &Context) -> Result<ExitCode> {
        let request = HandoutRequest {
            rules: self.rules.into(),
            opponents: self.opponents.into(),
            attempt: Request::of(self.action.as_deref(), None, &[], &[]),
        };
        let result = jobs::finish(context.workspace.handout(&request)?)?;
        self.destination.deliver(&result, FormatName::Markdown, context)
    }
}
