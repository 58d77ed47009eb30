//! The conversation between a player, or a script, and a fight.

use std::collections::BTreeSet;
use std::process::ExitCode;

use rebuke::{
    Code, Detail, Diagnostic, Fight, Question, Reply, Report, Result, Sides, Step, Tone, Wants,
};

use super::attempts::{Attempts, no_room};
use super::prompt::Prompt;
use crate::cli::{Context, files, output};

/// A fight, with all that its prompt has to remember.
pub struct Session<'a> {
    context: &'a Context<'a>,
    fight: Fight,
    sides: &'a Sides,
    prompt: Prompt,
    /// The file to save to at the end.
    save_at_end: Option<String>,
    /// The file that a bare `save` writes.
    file: Option<String>,
    /// How many changes the fight had had when it was last saved, or warned of as unsaved.
    changes_saved: u64,
    /// The purposes of rolls and choices that have been said once, and are not said again.
    explained: BTreeSet<String>,
    /// Whether each attempt's working is printed without being asked for.
    pub shows_working: bool,
    /// Whether the player has been told how to answer for dice.
    knows_dice: bool,
    attempts: Attempts,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Session<'a> {
    pub fn new(context: &'a Context, fight: Fight, sides: &'a Sides, save: Option<String>) -> Self {
        Self {
            context,
            prompt: Prompt::new(!context.output.json),
            fight,
            sides,
            file: save.clone(),
            save_at_end: save,
            changes_saved: 0,
            explained: BTreeSet::new(),
            shows_working: false,
            knows_dice: false,
            attempts: Attempts::new(),
            diagnostics: Vec::new(),
        }
    }

    pub fn play(mut self) -> Result<ExitCode> {
        let warnings = self.fight.diagnostics().to_vec();
        self.report(&warnings);
        self.printed(self.context.output.say(Tone::Strong, self.fight.ruleset().title()));
        let advice = "Type `help` for the commands, or `why` for an attempt's working.";
        self.say(Tone::Faint, &format!("Seed: {}. {advice}", self.fight.seed()));
        self.say(Tone::Plain, "");
        self.printed(self.context.output.show(&self.fight.document(Detail::Text)));
        self.converse();
        let unread = self.prompt.failure.take();
        self.report(unread.as_slice());
        // At a terminal, a mistake is put right on the next line.
        let forgiven = if self.prompt.is_interactive() { self.diagnostics.len() } else { 0 };
        if let Some(name) = self.save_at_end.take()
            && let Err(problems) = self.save(Some(name))
        {
            self.report(&problems.0);
        }
        if self.context.output.json {
            self.attempts.print(&self.fight, &self.diagnostics, self.context.output)?;
        }
        Ok(output::status(&self.diagnostics[forgiven..]))
    }

    fn converse(&mut self) {
        loop {
            let prompt = format!("round {}> ", self.fight.round());
            let step = match self.prompt.command(&prompt, &self.fight) {
                Some(line) => self.obey(&prompt, &line),
                None => Ok(Step::Quit),
            };
            let done = step.and_then(|step| match step {
                Step::Done(reply) => self.tell(&reply).map(|()| false),
                Step::Save(name) => self.save(name).map(|()| false),
                Step::Quit | Step::Asks(_) => Ok(self.may_leave()),
            });
            match done {
                Ok(true) => return,
                Ok(false) => {}
                Err(problems) => self.report(&problems.0),
            }
        }
    }

    /// Carries out one command, with the answers to all that it asks.
    fn obey(&mut self, prompt: &str, line: &str) -> Result<Step> {
        if !self.prompt.is_interactive() {
            self.say(Tone::Plain, "");
            self.say(Tone::Strong, &format!("{prompt}{line}"));
        }
        let mut step = self.fight.command_from(&self.prompt.origin(), line)?;
        while let Step::Asks(question) = &step {
            step = if self.prompt.is_interactive() {
                self.ask_player(question)?
            } else {
                self.ask_script(question)?
            };
        }
        Ok(step)
    }

    /// Asks until the answer is allowed.
    fn ask_player(&mut self, question: &Question) -> Result<Step> {
        if matches!(question.wants, Wants::Roll { .. }) && !self.knows_dice {
            self.knows_dice = true;
            let advice = "Type the total or each die, Enter to have it rolled, or `undo`.";
            self.say(Tone::Faint, advice);
        }
        self.explain(question);
        loop {
            let Ok(line) = self.prompt.line(&format!("{} ", question.prompt)) else {
                let message = "the action was called off";
                return Err(Diagnostic::new(Code::Cancelled, message, "nothing has changed").into());
            };
            match self.fight.answer(&line) {
                Err(problems) if self.fight.question().is_some() => {
                    self.complain(&problems.0);
                }
                step => return step,
            }
        }
    }

    /// A line that is no answer is the next command. It leaves a choice to its default.
    fn ask_script(&mut self, question: &Question) -> Result<Step> {
        match self.prompt.line("") {
            Ok(line) if self.fight.is_answer(&line) => {
                self.explain(question);
                self.say(Tone::Plain, &format!("{} {line}", question.prompt));
                return self.fight.answer_from(&self.prompt.origin(), &line);
            }
            Ok(line) => self.prompt.put_back(line),
            Err(_) => {}
        }
        if let Wants::Choice { .. } = question.wants {
            return self.fight.answer("");
        }
        let message = format!("the script does not answer \"{}\"", question.prompt);
        let help = "put each total on a line of its own after the action, or write `dice auto`";
        Err(Diagnostic::new(Code::TooFewValues, message, help).into())
    }

    fn explain(&mut self, question: &Question) {
        if let Some(purpose) = &question.purpose
            && self.explained.insert(purpose.clone())
        {
            self.say(Tone::Faint, purpose);
        }
    }

    fn tell(&mut self, reply: &Reply) -> Result<()> {
        self.explained.clear();
        self.report(reply.diagnostics());
        let detail = if self.shows_working { Detail::Page } else { Detail::Text };
        self.printed(self.context.output.show(&reply.document(detail)));
        if reply.attempt().is_some() && self.context.output.json {
            self.attempts.push(reply).map_err(|error| no_room(&error))?;
        }
        self.attempts.standing = self.fight.actions_taken() as usize;
        Ok(())
    }

    fn save(&mut self, name: Option<String>) -> Result<()> {
        let Some(name) = name.or_else(|| self.file.clone()) else {
            let help = "name the file: `save fight.toml`";
            return Err(
                Diagnostic::new(Code::BadCommand, "this fight has no file yet", help).into()
            );
        };
        self.context.files.may_save(&name, self.sides, self.fight.leaves_some_out())?;
        files::write(&name, &self.fight.saved(&self.context.workspace, &name)?)?;
        self.say(Tone::Plain, &format!("Saved {name}."));
        self.file = Some(name);
        self.changes_saved = self.fight.changes();
        Ok(())
    }

    /// At a terminal, the first try at leaving an unsaved fight only gets a warning.
    fn may_leave(&mut self) -> bool {
        let is_saved = self.changes_saved == self.fight.changes() || self.save_at_end.is_some();
        if is_saved || !self.prompt.is_interactive() {
            return true;
        }
        self.changes_saved = self.fight.changes();
        let warning =
            "The fight is not saved. Type `save FILE` to keep it, or `quit` again to leave.";
        self.say(Tone::Plain, warning);
        false
    }

    fn say(&mut self, tone: Tone, text: &str) {
        self.printed(self.context.output.say(tone, text));
    }

    /// Output that cannot be written is reported once. The fight goes on, so that it can be saved.
    fn printed(&mut self, printed: Result<()>) {
        let Err(problems) = printed else { return };
        let is_known = |known: &Diagnostic| known.message == problems.0[0].message;
        if !self.diagnostics.iter().any(is_known) {
            self.report(&problems.0);
        }
    }

    fn report(&mut self, diagnostics: &[Diagnostic]) {
        self.complain(diagnostics);
        self.diagnostics.extend_from_slice(diagnostics);
    }

    /// At the table, a refusal is a fact of the fight and needs no pointer into the rules. Nor does
    /// a player need to be shown the line that was just typed.
    fn complain(&self, diagnostics: &[Diagnostic]) {
        let brief = |problem: &Diagnostic| {
            let mut problem = problem.clone();
            if problem.code == Code::Refused {
                (problem.labels, problem.help) = (Vec::new(), None);
            }
            problem
                .labels
                .retain(|label| !["command", "answer"].contains(&label.span.source.name()));
            problem
        };
        self.context.output.complain(&diagnostics.iter().map(brief).collect::<Vec<_>>());
    }
}
