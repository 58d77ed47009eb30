//! Runs an `example` block: who is there, then commands, with `expect` lines between them.

use std::sync::Arc;

use super::Inspection;
use super::expect::Rehearsal;
use crate::base::diagnostic::ENOUGH_PROBLEMS;
use crate::base::{
    Code, Diagnostic, Problems, Result, Severity, Span, diagnostic, near, normalise,
};
use crate::compile::Owner;
use crate::engine::Request;
use crate::input::{Encounter, FightCommand, Roster, Verbs, phrase};
use crate::play::{Happening, Play, Unfolding};
use crate::syntax::ast::Example;

/// The words that begin a line only in an example.
const OWN_VERBS: [&str; 3] = ["caster", "undead", "expect"];

/// The mistakes in the main file's examples. Unless the rules are `runnable`, only misspellings.
pub fn check(inspection: &Inspection, runnable: bool) -> Vec<Diagnostic> {
    let verbs = Verbs::of(inspection.ruleset);
    let mut found: Vec<Diagnostic> = Vec::new();
    for example in inspection.ruleset.examples() {
        let unknown =
            example.lines.iter().filter_map(|line| unknown_command(line, &verbs, runnable));
        let mut problems: Vec<Diagnostic> = unknown.take(ENOUGH_PROBLEMS).collect();
        if problems.is_empty() && runnable {
            problems = run(inspection, &verbs, example);
        }
        for problem in problems {
            // A mistake in the rules is reported only with the first example that meets it.
            let is_same = |it: &Diagnostic| it.span() == problem.span() && it.code == problem.code;
            if !found.iter().any(is_same) {
                diagnostic::gather(&mut found, problem);
            }
        }
        if found.len() >= ENOUGH_PROBLEMS
            || found.last().is_some_and(|problem| problem.code == Code::TooMuchWork)
        {
            break;
        }
    }
    found
}

fn unknown_command(line: &Span, verbs: &Verbs, runnable: bool) -> Option<Diagnostic> {
    let word = verbs.words(line).into_iter().next()?;
    let verb = normalise(word.text());
    // Rules with a mistake may have lost an action or an event, but never an example's own verbs.
    let may_be_lost = !runnable && near(&verb, OWN_VERBS).is_empty();
    if verbs.has(&word) || OWN_VERBS.contains(&verb.as_str()) || may_be_lost {
        return None;
    }
    let help = "begin the line with `caster`, `undead`, `expect`, \
        or a command such as `do turn` or `roll check 12`";
    Some(verbs.unknown(&word, &OWN_VERBS, help))
}

/// The example's failures, at most one on a line.
fn run(inspection: &Inspection, verbs: &Verbs, example: &Example) -> Vec<Diagnostic> {
    let mut problems = Problems::default();
    let played = play(inspection, verbs, example, &mut problems);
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

/// Stops where the fight goes wrong. An `expect` line that names nothing is only `noted`.
fn play(
    inspection: &Inspection,
    verbs: &Verbs,
    example: &Example,
    noted: &mut Problems,
) -> Result<()> {
    let ruleset = inspection.ruleset;
    let (encounter, commands) = opening(inspection, example)?;
    let play =
        Play { encounter: encounter.rolled(0).into_owned(), seed: 0, pending: Request::default() };
    let mut rehearsal = Rehearsal { ruleset, example, play, last: None };
    let names_nothing = |problem: &Diagnostic| problem.code == Code::UnknownName;
    for line in commands {
        if split(line).0 != "expect" {
            rehearsal.carry_out(verbs.read(ruleset, &rehearsal.play.encounter.state, line)?)?;
        } else if let Err(problems) = rehearsal.expect(line) {
            if !problems.0.iter().all(names_nothing) || noted.0.len() >= ENOUGH_PROBLEMS {
                return Err(problems);
            }
            noted.0.extend(problems.0);
        }
    }
    Ok(())
}

/// Those whom an example's first lines describe, and its other lines.
fn opening<'e>(
    inspection: &Inspection,
    example: &'e Example,
) -> Result<(Encounter, Vec<&'e Span>)> {
    let mut roster = Roster::default();
    let mut commands: Vec<&Span> = Vec::new();
    for line in &example.lines {
        let (verb, rest) = split(line);
        let (owner, side) = match verb.as_str() {
            "caster" => (Owner::Caster, &mut roster.casters),
            "undead" => (Owner::Undead, &mut roster.undead),
            _ => {
                commands.push(line);
                continue;
            }
        };
        if let Some(first) = commands.first() {
            let message = "everyone in an example comes before its first command";
            let problem = Diagnostic::error(Code::Misplaced, message).at(line, "too late");
            return Err(problem.at(first, "the first command").help("move this line up").into());
        }
        side.extend(phrase::entries(inspection.ruleset, owner, &rest)?);
    }
    if roster.casters.is_empty() {
        return Err(Diagnostic::error(Code::MissingCaster, "this example has no caster")
            .at(&example.heading, "who is turning?")
            .help("begin it with a line such as `caster level 3`")
            .into());
    }
    Ok((Encounter::among(inspection.ruleset, inspection.bestiary(), Arc::new(roster))?, commands))
}

impl Rehearsal<'_> {
    fn carry_out(&mut self, command: FightCommand) -> Result<()> {
        let play = self.play.clone();
        let unfolding = match command {
            FightCommand::Give(kind, values) => return self.play.give(self.ruleset, kind, values),
            FightCommand::Events(events) => Unfolding::of_events(play, events),
            FightCommand::Act(act) => Unfolding::of_action(play, act),
        };
        let Unfolding { play, happened, .. } = unfolding.finish(self.ruleset)?;
        self.play = play;
        let Some(Happening::Action(attempt)) = happened.into_iter().next() else { return Ok(()) };
        // Dice that an example gives and never uses show that it is not doing what it seems to.
        let as_error =
            |warning: &Diagnostic| Diagnostic { severity: Severity::Error, ..warning.clone() };
        Problems(attempt.warnings.iter().map(as_error).collect()).or(())?;
        self.last = Some(*attempt);
        Ok(())
    }
}
