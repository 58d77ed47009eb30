//! The arguments that several commands share.

use std::path::Path;

use clap::Args;
use clap::error::ErrorKind;
use rand::TryRng;
use rand::rngs::SysRng;
use rebuke::{Request, Rules, Sides};

use super::advice::typed_words;
use super::guidance::{SOME_CASTER, SOME_UNDEAD, misused};
use crate::disk::has_extension;
use crate::shell::command;

/// A rule set, with any last changes to it.
#[derive(Args)]
pub struct RulesArgs {
    /// A shipped rule set such as `ua` or `5e`, or the path of a .turn file
    ruleset: String,
    #[command(flatten)]
    changes: Changes,
}

/// Changes to a rule set.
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

/// The rules, and who meets whom under them.
#[derive(Args)]
pub struct SceneArgs {
    /// A shipped rule set such as `ua` or `5e`, a .turn file, or a saved fight
    ruleset: String,
    /// An encounter file in TOML. Or give --caster and --vs
    encounter: Vec<String>,
    /// The caster in a few words, in place of the file's: "level 3, cha 12"
    #[arg(long, value_name = "STATS")]
    caster: Vec<String>,
    /// The caster's level, whatever --caster or the file says
    #[arg(long, alias = "levels", value_name = "N", value_parser = one_level)]
    level: Option<i64>,
    /// The undead in a few words, in place of the file's: "3 ghouls at 10, ghast at 20"
    #[arg(long, visible_alias = "undead", value_name = "UNDEAD")]
    vs: Vec<String>,
    /// A file of your own monsters, for `kind` and --vs
    #[arg(long, value_name = "FILE")]
    bestiary: Vec<String>,
    #[command(flatten)]
    changes: Changes,
}

fn one_level(text: &str) -> Result<i64, &'static str> {
    text.trim().parse().or(Err("give one whole number; `rebuke compare` takes several levels"))
}

impl SceneArgs {
    /// The rules, the sides and the level. The encounter may come first, or be a few words.
    /// If a side is missing, it ends with the command that has both.
    pub fn sorted(self) -> (Rules, Sides, Option<i64>) {
        let Self { ruleset, mut encounter, caster, level, vs, bestiary, changes } = self;
        let mut rules = Rules { name: ruleset, settings: changes.settings };
        let mut sides = Sides { file: None, casters: caster, undead: vs, bestiaries: bestiary };
        if has_extension(&rules.name, "toml") {
            let name = encounter.pop().unwrap_or_default();
            encounter.push(std::mem::replace(&mut rules.name, name));
        }
        match &encounter[..] {
            [] => {}
            words if !words.iter().any(|word| is_file(word)) => {
                sides.undead.insert(0, words.join(" "));
            }
            [file] => sides.file = Some(file.clone()),
            _ => misused(ErrorKind::TooManyValues, "name one rule set and one encounter"),
        }
        if sides.file.is_none() {
            if sides.casters.is_empty() {
                sides.casters.extend(level.map(|level| format!("level {level}")));
            }
            insist_on_both(&sides);
        }
        (rules, sides, level)
    }
}

/// Whether `word` is meant for a file, which may be missing or misspelt.
fn is_file(word: &str) -> bool {
    let is_path = word.contains(['.', '/', '\\']) && !word.starts_with(char::is_numeric);
    Path::new(word).metadata().is_ok_and(|found| !found.is_dir())
        || Path::new(&format!("{word}.toml")).exists()
        || has_extension(word, "toml")
        || (is_path && !word.contains(' '))
}

fn insist_on_both(sides: &Sides) {
    let caster = ["--caster", SOME_CASTER];
    let undead = ["--vs", SOME_UNDEAD];
    let (missing, flags) = match (sides.casters.is_empty(), sides.undead.is_empty()) {
        (false, false) => return,
        (true, false) => ("there is no caster", caster.to_vec()),
        (false, true) => ("there are no undead", undead.to_vec()),
        (true, true) => ("there is no encounter", [caster, undead].concat()),
    };
    let meant = command(typed_words().iter().map(String::as_str).chain(flags));
    let message = format!("{missing}\n\nName an ENCOUNTER file, or say who is there:\n  {meant}");
    misused(ErrorKind::MissingRequiredArgument, &message);
}

/// Who does what, with any dice and choices that are known.
#[derive(Args)]
pub struct AttemptArgs {
    /// The action to take [default: the rule set's first]
    #[arg(long, value_name = "NAME")]
    action: Option<String>,
    /// The caster who acts [default: the encounter's first]
    #[arg(long = "as", value_name = "CASTER")]
    actor: Option<String>,
    /// The targets, where the rules let the caster pick them: --pick "Ghoul 2, wights"
    #[arg(long, value_name = "WHO")]
    pick: Option<String>,
    /// What real dice showed, in the order used: --roll check=12,6,16
    #[arg(long, value_name = "NAME=V,V,...")]
    roll: Vec<String>,
    /// A player's choices in the order asked, or one for all: --choose press=hold
    #[arg(long, value_name = "NAME=V,V,...")]
    choose: Vec<String>,
}

impl From<AttemptArgs> for Request {
    fn from(args: AttemptArgs) -> Self {
        let request =
            Self::of(args.action.as_deref(), args.actor.as_deref(), &args.roll, &args.choose);
        args.pick.as_deref().into_iter().fold(request, Self::pick)
    }
}

/// Parts the names of encounter files, which come second, from those of rule sets.
pub fn rules_and_encounters(names: Vec<String>) -> (Vec<String>, Vec<String>) {
    names.into_iter().partition(|name| !has_extension(name, "toml"))
}

/// A fresh seed, small enough for JSON to carry exactly.
pub fn draw_seed() -> u64 {
    SysRng.try_next_u64().expect("the system gives random numbers") >> 11
}
