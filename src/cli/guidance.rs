//! `rebuke help`, and the command that was meant when a word is not a command.

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory};
use rebuke::{Code, FightRequest, Problems, Result, Rules, Sides, Terminal, Tone, Workspace};
use serde_json::json;

use super::advice::typed_words;
use super::{Cli, Context};
use crate::disk::has_extension;
use crate::shell::command;

/// A caster whom every shipped game can use.
pub const SOME_CASTER: &str = "level 3, wis 14, cha 14";
pub const SOME_UNDEAD: &str = "3 ghouls";

/// Explain a command, a rule set, a name in one, or the code of a problem
#[derive(Args)]
#[command(after_help = "Examples:\n  rebuke help odds\n  rebuke help 5e\n  rebuke help ua dc")]
pub struct HelpCommand {
    /// What to explain
    topic: Option<String>,
    /// A name in that rule set
    name: Option<String>,
}

impl HelpCommand {
    pub fn execute(self, Context { workspace, output, .. }: &Context) -> Result<ExitCode> {
        let Some(topic) = self.topic else { parse_again(&["--help"]) };
        if is_command(&topic) {
            parse_again(&[&topic, "--help"]);
        }
        if let Some(name) = &self.name {
            return output.result(&workspace.show(&topic.as_str().into(), Some(name))?);
        }
        if let Ok(explained) = workspace.explain(Some(&topic)) {
            return output.result(&explained);
        }
        let Some(advice) = what_to_do_with(workspace, &topic) else { parse_again(&[&topic]) };
        let lines: Vec<String> = advice.lines().map(str::to_owned).collect();
        output.notice(&lines, &json!({"advice": advice}), &[])
    }
}

/// Ends with the command that was meant, when the first of `words` is none.
pub fn no_such_command(workspace: &Workspace, words: &[String]) -> ! {
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    let first = words[0];
    let is_encounter = has_extension(first, "toml");
    let advice = match words[1..] {
        [second, ..] if is_command(second) => {
            words.swap(0, 1);
            Some(format!("The command comes first:\n  {}", command(words)))
        }
        _ if is_encounter => Some(in_front("play", &words)),
        [name] if workspace.show(&first.into(), Some(name)).is_ok() => {
            Some(in_front("show", &words))
        }
        [_, ..] if workspace.rule_file(first).is_ok() => Some(in_front("run", &words)),
        _ => what_to_do_with(workspace, first),
    };
    let Some(advice) = advice else { parse_again(&[first]) };
    misused(ErrorKind::InvalidSubcommand, &format!("`{first}` is not a command\n\n{advice}"))
}

/// Ends as clap does after wrong usage.
pub fn misused(kind: ErrorKind, message: &str) -> ! {
    let lines = message.lines().map(|line| Terminal::PLAIN.line(Tone::Plain, line));
    clap::Error::raw(kind, lines.collect::<String>()).exit()
}

/// Where a word was taken for a rule set or a code and is something else, says what to type.
pub fn redirected(workspace: &Workspace, mut problems: Problems) -> Problems {
    let words = typed_words();
    for problem in &mut problems.0 {
        let Some(word) = problem.span().map(|span| span.text().to_owned()) else { continue };
        let is_unknown = matches!(problem.code, Code::UnknownRuleset | Code::UnknownName);
        let is_own_file = workspace.file(&format!("{word}.turn")).is_ok();
        let place = words.iter().position(|typed| *typed == word);
        let Some(place) = place.filter(|_| is_unknown && !is_own_file) else { continue };
        if words[0] == "compare" && place > 1 && are_undead(workspace, &word) {
            let flag = if word.starts_with(char::is_numeric) { "--vs" } else { "--undead" };
            let meant = [&words[..place], &[flag.to_owned()], &words[place..]].concat();
            problem.help = Some(format!("for undead, write:\n{}", command(meant)));
        } else if words.len() == 2
            && let Some(advice) = what_to_do_with(workspace, &word)
        {
            problem.help = Some(advice);
        }
    }
    problems
}

fn is_command(word: &str) -> bool {
    Cli::command().find_subcommand(word).is_some()
}

/// Lets clap print the help that `words` ask for, or say that they are no command.
fn parse_again(words: &[&str]) -> ! {
    let cli = Cli::command().external_subcommand_value_parser(None::<clap::builder::ValueParser>);
    let words = ["rebuke"].iter().chain(words);
    cli.allow_external_subcommands(false).get_matches_from(words);
    misused(ErrorKind::InvalidSubcommand, "`rebuke help` lists the commands")
}

fn in_front(verb: &str, words: &[&str]) -> String {
    format!("Put one in front:\n  {}", command([verb].iter().chain(words)))
}

/// The commands that take `word`, if it is a rule set or a name in some shipped ones.
fn what_to_do_with(workspace: &Workspace, word: &str) -> Option<String> {
    if workspace.rule_file(word).is_ok() {
        let sides = ["--caster", SOME_CASTER, "--vs", SOME_UNDEAD];
        let alone = ["show", "handout", "compare"].map(|verb| command([verb, word]));
        let met = ["odds", "play"].map(|verb| command([verb, word].iter().chain(&sides)));
        let commands = [&alone[..], &met].concat().join("\n  ");
        return Some(format!("`{word}` is a rule set. Try one of these:\n  {commands}"));
    }
    let games = workspace.games().ok()?.rulesets;
    let having = games.iter().filter(|game| workspace.show(&game.name.into(), Some(word)).is_ok());
    let commands: Vec<String> = having.map(|game| command(["show", game.name, word])).collect();
    let heading = format!("`{word}` is a name in the rules. To read what it is in each game:");
    (!commands.is_empty()).then(|| format!("{heading}\n  {}", commands.join("\n  ")))
}

/// Whether some shipped game can read `words` as undead.
fn are_undead(workspace: &Workspace, words: &str) -> bool {
    let sides =
        Sides { casters: vec![SOME_CASTER.into()], undead: vec![words.into()], ..Sides::default() };
    let games = workspace.games().into_iter().flat_map(|games| games.rulesets);
    games.map(|game| Rules::from(game.name)).any(|rules| {
        workspace.fight(&FightRequest { rules, sides: sides.clone(), ..Default::default() }).is_ok()
    })
}
