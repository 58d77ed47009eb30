//! A whole fight, which takes one command at a time and never waits for anyone.

mod asking;
mod control;
mod history;
mod view;

use std::sync::Arc;

use serde::Deserialize;

use super::encounter::Scene;
use super::{Rules, Sides, Workspace};
use crate::base::{Result, Span, Value};
use crate::compile::Ruleset;
use crate::engine::{Request, Stage};
use crate::input::command::control::{CONTROLS, read as read_control};
use crate::input::command::uncommented;
use crate::input::{FightCommand, Verbs};
use crate::play::{Happening, Play, Unfolding};
use crate::report::fight::{LogEntry, Question};
use crate::report::{self, news};
use asking::{Underway, Waiting};
use history::FightHistory;
pub use view::{FightView, LogChange, Reply, Vocabulary};

/// A fight to start or to take up again.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FightRequest {
    /// The rules. With no name, they are those that the saved fight names.
    pub rules: Rules,
    /// Who is there.
    pub sides: Sides,
    /// The acting caster's level, in place of the one in `sides`.
    pub level: Option<i64>,
    /// Dice and choices for the first action, and what a bare `do` then takes.
    pub first: Request,
    /// Whether to ask for each roll.
    pub real_dice: bool,
    /// The seed of its dice, whatever it was saved with.
    pub seed: Option<u64>,
    /// The seed for a fight that has none.
    pub fresh_seed: u64,
}

/// What came of a command or an answer.
pub enum Step {
    /// It is carried out.
    Done(Reply),
    /// An action waits for [`Fight::answer`]. Nothing has changed yet.
    Asks(Question),
    /// The player wants the fight [saved](Fight::saved), in the file with this name if any.
    Save(Option<String>),
    /// The player wants to leave.
    Quit,
}

/// A fight under way.
pub struct Fight {
    scene: Scene,
    verbs: Verbs,
    play: Play,
    real_dice: bool,
    history: FightHistory,
    waiting: Option<Waiting>,
}

/// A command that has not yet come to its end.
struct Begun {
    line: Span,
    unfolding: Unfolding,
    /// Those that it has had so far.
    answers: Vec<Option<Value>>,
}

impl Workspace<'_> {
    /// Starts a fight, or takes up a saved one.
    ///
    /// # Errors
    /// Any mistake in the rules or the encounter.
    pub fn fight(&self, request: &FightRequest) -> Result<Fight> {
        let scene =
            self.scene(&request.rules, &request.sides)?.at_level(request.level, &request.first)?;
        let seed =
            request.seed.or(scene.encounter.state.progress.seed).unwrap_or(request.fresh_seed);
        let mut encounter = scene.encounter.rolled(seed).into_owned();
        encounter.state.progress.seed = Some(seed);
        Ok(Fight {
            verbs: Verbs::of(&scene.ruleset),
            scene,
            play: Play { encounter, seed, pending: request.first.clone() },
            real_dice: request.real_dice,
            history: FightHistory::default(),
            waiting: None,
        })
    }
}

impl Fight {
    /// Carries out one line, such as `turn` or `attack Ghoul 1`. It calls off a waiting action.
    ///
    /// # Errors
    /// If it cannot be read or done. The fight is then as it was.
    pub fn command(&mut self, line: &str) -> Result<Step> {
        self.command_from("command", line)
    }

    /// As [`Self::command`], for a line that reports call `origin`, such as `script line 3`.
    ///
    /// # Errors
    /// As for [`Self::command`].
    pub fn command_from(&mut self, origin: &str, line: &str) -> Result<Step> {
        self.waiting = None;
        let line = uncommented(&Span::typed(origin, line));
        if let Some(control) = read_control(&self.scene.ruleset, &self.verbs, &line)? {
            return self.control(control, &line);
        }
        match self.verbs.words(&line).first() {
            None => Ok(Step::Done(Reply::default())),
            Some(verb) if self.verbs.has(verb) => self.carry_out(line),
            Some(verb) => {
                let controls = CONTROLS.map(|control| control.verb);
                Err(self.verbs.unknown(verb, &controls, "`help` lists the commands").into())
            }
        }
    }

    /// What a line says, without its comment or the blanks around it.
    pub fn meant(line: &str) -> String {
        uncommented(&Span::typed("command", line)).text().to_owned()
    }

    /// The fight as it stands, as the text of a file called `name` that also names its rules.
    ///
    /// # Errors
    /// If that file would not open again as it stands.
    pub fn saved(&self, workspace: &Workspace, name: &str) -> Result<String> {
        self.scene.saved(&self.play.encounter, workspace, name)
    }

    /// Whether some of those in the encounter's file were replaced, and so are not in a save.
    pub fn leaves_some_out(&self) -> bool {
        self.scene.leaves_some_out
    }

    /// Its rules.
    pub fn ruleset(&self) -> &Ruleset {
        &self.scene.ruleset
    }

    /// The round, from 1.
    pub fn round(&self) -> u64 {
        self.play.encounter.state.progress.rounds_past + 1
    }

    /// The seed of its dice.
    pub fn seed(&self) -> u64 {
        self.play.seed
    }

    /// How often it has changed since it was started or taken up. Undoing is a change too.
    pub fn changes(&self) -> u64 {
        self.history.changes
    }

    /// How many actions casters have taken since it was started or taken up, and not undone.
    pub fn actions_taken(&self) -> u64 {
        self.history.actions_taken() as u64
    }

    fn carry_out(&mut self, line: Span) -> Result<Step> {
        let ruleset = &self.scene.ruleset;
        let mut next = self.play.clone();
        let unfolding = match self.verbs.read(ruleset, &next.encounter.state, &line)? {
            FightCommand::Act(act) => Unfolding::of_action(next, act),
            FightCommand::Events(events) => Unfolding::of_events(next, events),
            FightCommand::Give(kind, values) => {
                next.give(ruleset, kind, values)?;
                Unfolding::of_events(next, Vec::new())
            }
        };
        self.go_on(Begun { line, unfolding, answers: Vec::new() })
    }

    /// Plays a command on to its next question, or to its end.
    fn go_on(&mut self, mut command: Begun) -> Result<Step> {
        let ruleset = Arc::clone(&self.scene.ruleset);
        while let Some(request) = command.unfolding.due(&ruleset)? {
            let play = &command.unfolding.play;
            let mut underway = Underway::start(&ruleset, play, &request, self.real_dice)?;
            match underway.advance()? {
                Stage::Done(attempt) => command.unfolding.played(&ruleset, *attempt),
                Stage::Asks(question) => return Ok(self.ask(command, underway, question)),
            }
        }
        let Unfolding { play, happened, .. } = command.unfolding;
        let mut reply =
            Reply::of(report::fight::happenings(&ruleset, &play.encounter.state, &happened));
        reply.working = report::fight::working(&ruleset, &happened);
        if let Some(Happening::Action(attempt)) = happened.into_iter().next() {
            reply.news.splice(0..0, news::attempt(&ruleset, &self.play.encounter.state, &attempt));
            reply.warnings.clone_from(&attempt.warnings);
            reply.attempt = Some((ruleset, attempt));
        }
        Ok(self.move_on(play, &command.line, reply))
    }

    /// Makes `next` the fight as it stands, in a way that can be undone, and gives the reply.
    fn move_on(&mut self, next: Play, command: &Span, mut reply: Reply) -> Step {
        if reply.attempt.is_none() {
            let [before, after] = [&self.play, &next].map(|play| &play.encounter.state);
            reply.news.extend(news::survivors(&self.scene.ruleset, before, after));
        }
        let entry = LogEntry {
            command: command.text().to_owned(),
            round: self.round(),
            news: reply.news.clone(),
            working: reply.working.clone(),
        };
        reply.change = Some(LogChange::Made(self.history.log.len()));
        self.history.move_on(&mut self.play, next, entry, reply.attempt.is_some());
        Step::Done(reply)
    }
}
