//! Runs an `example` block: who is there, then commands, with `expect` lines between them.

use std::sync::Arc;

use super::expect::Witness;
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
use crate::diagnostic::{Diagnostic, Problems, Result, Severity};
use crate::encounter::roster::Roster;
use crate::encounter::{Encounter, phrase};
use crate::engine::answers::Request;
use crate::script::{Fight, Happened};
use crate::source::Span;
use crate::syntax::ast::Example;
use crate::text::normalise;

/// The example's failures. It stops at the first line that goes wrong.
pub fn run(ruleset: &Ruleset, example: &Example) -> Vec<Diagnostic> {
    let Err(Problems(mut problems)) = play(ruleset, example) else { return Vec::new() };
    for problem in problems.iter_mut().filter(|problem| {
        !problem.span().is_some_and(|span| example.lines.iter().any(|line| line.contains(span)))
    }) {
        *problem = problem.clone().at(&example.heading, "in this example");
    }
    problems
}

/// A line's first word, and the rest of it.
fn split(line: &Span) -> (String, Span) {
    let length = line.text().find(char::is_whitespace).unwrap_or(line.text().len());
    (normalise(&line.text()[..length]), line.slice(length..line.text().len()).trimmed())
}

fn play(ruleset: &Ruleset, example: &Example) -> Result<()> {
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
                    "misplaced",
                    "everyone in an example comes before its first command",
                );
                return Err(problem
                    .at(line, "too late")
                    .at(commands[0], "the first command")
                    .help("move this line up")
                    .into());
            }
            (verb, _)
                if !crate::text::near(&verb, ["caster", "undead"]).is_empty()
                    && commands.is_empty() =>
            {
                let word = &phrase::words(line)[0];
                let problem =
                    Diagnostic::error("unknown-command", format!("there is no command `{verb}`"));
                return Err(problem
                    .at(word, "misspelt?")
                    .suggest(word, ["caster", "undead"])
                    .into());
            }
            _ => commands.push(line),
        }
    }
    if roster.casters.is_empty() {
        let problem = Diagnostic::error("missing-caster", "this example has no caster");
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
            witness.expect(line)?;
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
