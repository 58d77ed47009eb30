//! `rebuke play`.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde_json::{Value as Json, json};

use super::inputs::{Rules, What, Who, draw_seed};
use super::output::Output;
use super::prompt::{Prompt, Words};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Span;
use crate::base::text::normalise;
use crate::input::phrase::{self, unquoted};
use crate::report::style::{self, FAINT, PLAIN, STRONG, paint};
use crate::report::{self, status};
use crate::script::{COMMANDS, Fight, Happened};
use crate::state::Creature;

/// The commands that only the prompt has, in the form of [`COMMANDS`].
const OWN_COMMANDS: [(&str, &str, &str); 7] = [
    ("status", "status", "show who carries what, and for how long"),
    ("odds", "odds [ACTION] [as CASTER]", "show an action's odds as things stand"),
    ("dice", "dice ask | dice auto", "roll real dice, or let rebuke roll"),
    ("undo", "undo", "take back the last change"),
    ("save", "save [FILE]", "write the fight as an encounter file"),
    ("help", "help", "show this list"),
    ("quit", "quit", "leave, saving to the --save file if there is one"),
];

/// How many changes can be undone, and how many creatures those may hold in all.
const UNDO_STEPS: usize = 1_000;
const UNDO_CREATURES: usize = 500_000;

/// Play a whole fight round by round, at a prompt or from a piped script
#[derive(Args)]
#[command(after_help = "\
Examples:
  rebuke play ua crypt.toml --save crypt.toml
  rebuke play ua --caster \"level 3, cha 12\" --vs \"3 ghouls\" --real-dice
  rebuke play ua crypt.toml --seed 7 < script.txt")]
pub struct Play {
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    who: Who,
    /// Ask for each roll, and do not roll it
    #[arg(long)]
    real_dice: bool,
    /// Replay a fight's dice [default: the saved fight's seed, or a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the encounter as it stands at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten, next_help_heading = "For the first action, which a bare `do` takes")]
    what: What,
}

struct Session<'a> {
    play: &'a Play,
    output: &'a Output,
    prompt: Prompt<'a>,
    fight: Fight<'a>,
    /// Each earlier state, with the command that left it and the number of attempts until then.
    history: VecDeque<(Fight<'a>, Span, usize)>,
    /// The file that `save` last wrote.
    file: Option<PathBuf>,
    /// Whether the fight has changed since then.
    unsaved: bool,
    /// For `--json`.
    attempts: Vec<Json>,
    diagnostics: Vec<Diagnostic>,
}

impl Play {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let (ruleset, encounter) = self.who.load(&self.rules, output)?;
        let mut encounter = encounter.clone();
        let seed = self.seed.or(encounter.progress.seed).unwrap_or_else(draw_seed);
        encounter.progress.seed = Some(seed);
        let pending = self.what.request();
        let fight = Fight { ruleset, encounter, seed, pending };
        let prompt = Prompt::new(output, words(&fight), self.real_dice);
        let (history, attempts, diagnostics) = Default::default();
        let mut session = Session {
            play: &self,
            output,
            prompt,
            fight,
            history,
            file: self.save.clone(),
            unsaved: false,
            attempts,
            diagnostics,
        };
        session.say(&format!(
            "{}\n{}\n\n",
            paint(STRONG, ruleset.title()),
            paint(FAINT, format!("Seed: {seed}. Type `help` for the commands."))
        ))?;
        session.say(&status::text(ruleset, &session.fight.encounter))?;
        session.converse()?;
        if let Some(path) = &self.save {
            session.save(path)?;
        }
        if output.json {
            let mut body = report::json::fight(ruleset, &session.fight.encounter);
            (body["seed"], body["attempts"]) = (seed.into(), session.attempts.into());
            output.print(&output.document(body, &session.diagnostics))?;
        }
        let failed = !session.prompt.is_interactive()
            && session.diagnostics.iter().any(Diagnostic::is_error);
        Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn words(fight: &Fight) -> Words {
    let (ruleset, encounter) = (fight.ruleset, &fight.encounter);
    let names = (ruleset.actions.iter().map(|action| action.name))
        .chain(ruleset.variables.iter().map(|variable| variable.name))
        .chain(ruleset.outcomes.iter().map(|outcome| outcome.name))
        .chain(ruleset.stats.iter().map(|stat| stat.name));
    let options =
        ruleset.variables.iter().flat_map(|variable| &variable.options).map(ToString::to_string);
    let labels = encounter.casters.iter().chain(&encounter.undead).map(Creature::label);
    let fixed = ["as", "ask", "auto", "day", "round"].map(String::from);
    let names: std::collections::BTreeSet<String> =
        names.map(|name| name.to_string()).chain(options).chain(labels).chain(fixed).collect();
    Words {
        verbs: fight
            .verbs()
            .chain(OWN_COMMANDS.map(|command| command.0))
            .map(String::from)
            .collect(),
        names: names.into_iter().collect(),
    }
}

impl Session<'_> {
    fn say(&self, text: &str) -> Result<()> {
        if self.output.json { Ok(()) } else { self.output.print(text) }
    }

    fn report(&mut self, diagnostics: &[Diagnostic]) {
        // At the table, a refusal is a fact of the fight and needs no pointer into the rules.
        let brief = |problem: &Diagnostic| match problem.code {
            Code::Refused => Diagnostic { labels: Vec::new(), help: None, ..problem.clone() },
            _ => problem.clone(),
        };
        self.output.report(&diagnostics.iter().map(brief).collect::<Vec<_>>());
        self.diagnostics.extend_from_slice(diagnostics);
    }

    fn converse(&mut self) -> Result<()> {
        loop {
            let prompt = format!("round {}> ", self.fight.encounter.progress.rounds_past + 1);
            let Some(line) = self.prompt.command(&prompt) else {
                if self.may_leave()? {
                    return Ok(());
                }
                continue;
            };
            let words = phrase::words(&line);
            let Some((verb, rest)) = words.split_first() else { continue };
            if !self.prompt.is_interactive() {
                self.say(&format!("\n{}\n", paint(STRONG, format!("{prompt}{}", line.text()))))?;
            }
            match normalise(verb.text()).as_str() {
                "quit" | "exit" if self.may_leave()? => return Ok(()),
                "quit" | "exit" => {}
                verb => match self.obey(verb, rest, &line) {
                    Ok(text) => self.say(&text)?,
                    Err(problems) => self.report(&problems.0),
                },
            }
        }
    }

    /// At a terminal, the first try at leaving an unsaved fight only gets a warning.
    fn may_leave(&mut self) -> Result<bool> {
        let at_risk = std::mem::take(&mut self.unsaved)
            && self.prompt.is_interactive()
            && self.play.save.is_none();
        if at_risk {
            self.say(
                "The fight is not saved. Type `save FILE` to keep it, or `quit` again to leave.\n",
            )?;
        }
        Ok(!at_risk)
    }

    /// Carries out one command, and gives what to say about it.
    fn obey(&mut self, verb: &str, rest: &[Span], line: &Span) -> Result<String> {
        let (ruleset, said) = (self.fight.ruleset, |text: &str| paint(PLAIN, text) + "\n");
        let misused = |help: &str| {
            Err(Diagnostic::error(Code::BadCommand, format!("cannot `{verb}` like this"))
                .at(line, "here")
                .help(help)
                .into())
        };
        match (verb, rest) {
            ("help" | "?", _) => Ok(help(&self.fight)),
            ("status", _) => Ok(status::text(ruleset, &self.fight.encounter)),
            ("odds", _) => {
                let odds = ruleset.odds(&self.fight.encounter, &self.fight.request(rest)?)?;
                Ok(report::odds::text(ruleset, &self.fight.encounter, &odds))
            }
            ("dice", [mode]) if ["ask", "auto"].contains(&normalise(mode.text()).as_str()) => {
                self.prompt.real_dice = normalise(mode.text()) == "ask";
                Ok(said(if self.prompt.real_dice {
                    "You roll the dice."
                } else {
                    "Rebuke rolls the dice."
                }))
            }
            ("dice", _) => misused("write `dice ask` to roll your own, or `dice auto`"),
            ("undo", []) if !self.history.is_empty() => {
                let undone = self.history.pop_back().map(|(fight, command, attempts)| {
                    self.fight = fight;
                    self.attempts.truncate(attempts);
                    format!("Took back `{}`.", command.text())
                });
                Ok(said(&undone.unwrap_or_default()))
            }
            ("undo", _) => {
                misused("`undo` takes back one change, and there must be one to take back")
            }
            ("save", _) => {
                let typed =
                    rest.first().map(|first| PathBuf::from(unquoted(&first.to(line)).text()));
                match typed.or_else(|| self.file.clone()) {
                    Some(path) => self.save(&path).map(|()| String::new()),
                    None => misused("name the file: `save fight.toml`"),
                }
            }
            _ => self.change(line),
        }
    }

    fn change(&mut self, line: &Span) -> Result<String> {
        let (ruleset, before) = (self.fight.ruleset, self.fight.clone());
        let happened = self.fight.command(
            line,
            &OWN_COMMANDS.map(|command| command.0),
            Some(&mut self.prompt),
        )?;
        self.unsaved = true;
        self.history.push_back((before, line.clone(), self.attempts.len()));
        if self.history.len()
            > UNDO_STEPS.min(UNDO_CREATURES / (self.fight.encounter.undead.len() + 1))
        {
            self.history.pop_front();
        }
        Ok(match happened {
            Happened::Notes(notes) => notes.iter().map(|note| paint(PLAIN, note) + "\n").collect(),
            Happened::Attempt(attempt) => {
                self.report(&attempt.warnings);
                self.attempts.extend(
                    self.output.json.then(|| json!(report::json::attempt(ruleset, &attempt))),
                );
                report::attempt::body(ruleset, &attempt) + &style::assumed(&attempt.assumed)
            }
        })
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        self.play.who.save(self.fight.ruleset, &self.fight.encounter, path)?;
        (self.file, self.unsaved) = (Some(path.to_owned()), false);
        self.say(&(paint(PLAIN, format!("Saved {}.", path.display())) + "\n"))
    }
}

fn help(fight: &Fight) -> String {
    let row = |form: &str, meaning: &str| vec![form.to_owned(), meaning.to_owned()];
    let mut rows = vec![row("Command", "What it does")];
    rows.extend(
        fight
            .ruleset
            .actions
            .iter()
            .map(|action| row(&format!("{} [as CASTER]", action.name), &action.description)),
    );
    rows.extend(COMMANDS[1..].iter().map(|command| row(command.1, command.2)));
    rows.extend(
        fight.events().map(|event| row(&format!("{event} [WHO]"), "an event in these rules")),
    );
    rows.extend(OWN_COMMANDS.iter().map(|command| row(command.1, command.2)));
    style::table(&rows, |_| false)
        + "WHO is a name such as `Ghoul 2`, a plural such as `ghouls`, `all`, or several with commas.\n"
}
