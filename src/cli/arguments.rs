//! The arguments that several commands share.

use clap::Args;
use rand::TryRng;
use rand::rngs::SysRng;
use rebuke::{Request, Rules, Sides};

#[derive(Args)]
pub struct RulesArgs {
    /// A shipped rule set such as `ua`, or the path of a .turn file
    ruleset: String,
    #[command(flatten)]
    changes: Changes,
}

#[derive(Args)]
pub struct Changes {
    /// Change one definition, as a house rule would: --set "dc=original - 2"
    #[arg(long = "set", value_name = "NAME=FORMULA")]
    pub settings: Vec<String>,
}

impl From<RulesArgs> for Rules {
    fn from(args: RulesArgs) -> Self {
        Self { name: args.ruleset, settings: args.changes.settings }
    }
}

#[derive(Args)]
pub struct SidesArgs {
    /// An encounter file in TOML. Or give --caster and --vs
    #[arg(required_unless_present_all = ["caster", "vs"])]
    encounter: Option<String>,
    /// The caster in a few words, in place of the file's: "level 3, cha 12"
    #[arg(long, value_name = "STATS")]
    caster: Vec<String>,
    /// The undead in a few words, in place of the file's: "3 ghouls at 10, ghast at 20"
    #[arg(long, value_name = "UNDEAD")]
    vs: Vec<String>,
    /// A file of your own monsters, for `kind` and --vs
    #[arg(long, value_name = "FILE")]
    bestiary: Vec<String>,
}

impl From<SidesArgs> for Sides {
    fn from(args: SidesArgs) -> Self {
        Self {
            file: args.encounter,
            casters: args.caster,
            undead: args.vs,
            bestiaries: args.bestiary,
        }
    }
}

#[derive(Args)]
pub struct AttemptArgs {
    /// The action to take [default: the rule set's first]
    #[arg(long, value_name = "NAME")]
    action: Option<String>,
    /// The caster who acts [default: the encounter's first]
    #[arg(long = "as", value_name = "CASTER")]
    actor: Option<String>,
    /// What real dice showed, in the order used: --roll check=12,6,16
    #[arg(long, value_name = "NAME=V,V,...")]
    roll: Vec<String>,
    /// A player's choices in the order asked, or one for all: --choose press=hold
    #[arg(long, value_name = "NAME=V,V,...")]
    choose: Vec<String>,
}

impl From<AttemptArgs> for Request {
    fn from(args: AttemptArgs) -> Self {
        Self::of(args.action.as_deref(), args.actor.as_deref(), &args.roll, &args.choose)
    }
}

/// Parts the names of encounter files, which come second, from those of rule sets.
pub fn rules_and_encounters(names: Vec<String>) -> (Vec<String>, Vec<String>) {
    names.into_iter().partition(|name| !super::files::has_extension(name, "toml"))
}

/// A fresh seed, small enough for JSON to carry exactly.
pub fn draw_seed() -> u64 {
    SysRng.try_next_u64().expect("the system gives random numbers") >> 11
}
