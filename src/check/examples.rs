//! Runs an `example` block: who is there, then commands, with `expect` lines between them.

use std::sync::Arc;

use indexmap::IndexSet;

use super::expect::Witness;
use crate::base::code::Code;
use crate::base::diagnostic::{self, Diagnostic, Problems, Result, Severity};
use crate::base::source::Span;
use crate::base::text::{near, normalise};
use crate::base::value::Word;
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
use crate::engine::answers::Request;
use crate::input::roster::Roster;
use crate::input::{Encounter, phrase};
use crate::script::{COMMANDS, Fight, Happened};
use crate::syntax::ast::Example;

/// The words that begin a line only in an example.
const OWN_VERBS: [&str; 3] = ["caster", "undead", "expect"];
/// After this many problems, no more examples are looked at.
const ENOUGH: usize = 200;

/// The mistakes in the main file's examples. Unless the rules are `runnable`, only misspellings.
pub fn check(ruleset: &Ruleset, runnable: bool) -> Vec<Diagnostic> {
    let actions = ruleset.actions.iter().map(|action| action.name);
    let named = actions.chain(ruleset.events()).map(Word::as_str);
    let verbs: IndexSet<&str> =
        named.chain(COMMANDS.map(|command| command.0)).chain(OWN_VERBS).collect();
    let mut found: Vec<Diagnostic> = Vec::new();
    for example in ruleset.examples() {
        let unknown =
            example.lines.iter().filter_map(|line| unknown_command(line, &verbs, runnable));
        let mut problems: Vec<Diagnostic> = unknown.take(ENOUGH).collect();
        if problems.is_empty() && runnable {
            problems = run(ruleset, example);
        }
        for problem in problems {
            diagnostic::gather(&mut found, problem);
        }
        if found.len() >= ENOUGH
            || found.last().is_some_and(|problem| problem.code == Code::TooMuchWork)
        {
            break;
        }
    }
    found
}

fn unknown_command(line: &Span, verbs: &IndexSet<&str>, runnable: bool) -> Option<Diagnostic> {
    let word = phrase::words(line).into_iter().next()?;
    let verb = normalise(word.text());
    // Rules with a mistake may have lost an action or an event, but never these.
    if verbs.contains(verb.as_str()) || (!runnable && near(&verb, OWN_VERBS).is_empty()) {
        return None;
    }
    let problem = Diagnostic::error(Code::UnknownCommand, format!("there is no command `{}`", word.text()))
        .at(&word, "not a command or an action")
        .help("begin the line with `caster`, `undead`, `expect`, or a command such as `do turn` or `roll check 12`");
    Some(problem.suggest(&word, verbs.iter().take(ENOUGH).chain(&OWN_VERBS)))
}

/// The example's failures, at most one on a line.
fn run(ruleset: &Ruleset, example: &Example) -> Vec<Diagnostic> {
    let mut problems = Problems::default();
    let played = play(ruleset, example, &mut problems);
    problems.keep(played);
    let whole = example.heading.to(example.lines.last().unwrap_or(&example.heading));
    let mut problems = problems.0;
    problems.dedup_by_key(|problem| problem.span().map(|span| span.source.line_of(span.start)));
    let placed = problems.into_iter().map(|problem| match problem.span() {
        Some(span) if whole.contains(span) => problem,
        _ => problem.at(&example.heading, "in this example"),
    });
    placed.collect()
}

/// A line's first word, and the rest of it.
fn split(line: &Span) -> (String, Span) {
    let length = line.text().find(char::is_whitespace).unwrap_or(line.text().len());
    (normalise(&line.text()[..length]), line.slice(length..line.text().len()).trimmed())
}

/// Stops where the fight goes wrong. An `expect` line that cannot be read is only `noted`.
fn play(ruleset: &Ruleset, example: &Example, noted: &mut Problems) -> Result<()> {
    let mut roster = Roster::default();
    let mut commands = Vec::new();
    for line in &example.lines {
        match split(line) {
            (verb, rest) if verb == "caster" && commands.is_empty() => {
                roster.casters.extend(phrase::entries(ruleset, Owner::Caster, &rest)?);
            }
            (verb, rest) if verb == "undead" && commands.is_empty() => {
                roster.undead.extend(phrase::entries(ruleset, Owner::Undead, &rest)?);
            }
            (verb, _) if verb == "caster" || verb == "undead" => {
                let problem = Diagnostic::error(
                    Code::Misplaced,
                    "everyone in an example comes before its first command",
                );
                return Err(problem
                    .at(line, "too late")
                    .at(commands[0], "the first command")
                    .help("move this line up")
                    .into());
            }
            _ => commands.push(line),
        }
    }
    if roster.casters.is_empty() {
        let problem = Diagnostic::error(Code::MissingCaster, "this example has no caster");
        return Err(problem
            .at(&example.heading, "who is turning?")
            .help("begin it with a line such as `caster level 3`")
            .into());
    }
    let encounter = Encounter::of_roster(ruleset, Arc::new(roster))?;
    let mut witness = Witness {
        fight: Fight { ruleset, encounter, seed: 0, pending: Request::default() },
        last: None,
        example,
    };
    for line in commands {
        if split(line).0 == "expect" {
            match witness.expect(line) {
                Err(unread)
                    if unread.0.iter().all(|problem| problem.code == Code::UnknownName)
                        && noted.0.len() < ENOUGH =>
                {
                    noted.0.extend(unread.0);
                }
                other => other?,
            }
        } else if let Happened::Attempt(attempt) = witness.fight.command(line, &["expect"], None)? {
            // Dice that an example gives and never uses show that it is not doing what it seems to.
            let leftovers = attempt
                .warnings
                .iter()
                .map(|warning| Diagnostic { severity: Severity::Error, ..warning.clone() });
            Problems(leftovers.collect()).or(())?;
            witness.last = Some(attempt);
        }
    }
    Ok(())
}
