//! A whole fight, which takes one command at a time and never waits for anyone.

mod asking;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

use super::encounter::Setting;
use super::{OddsResult, Rules, Sides, Workspace};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::compile::Ruleset;
use crate::engine::{Request, Stage, attempt};
use crate::input::command::control::{self, CONTROLS, Control};
use crate::input::command::uncommented;
use crate::input::{FightCommand, Verbs};
use crate::play::{Happening, Play, Unfolding};
use crate::report::document::Block;
use crate::report::fight::{Question, said};
use crate::report::{self, Detail, Report};
use asking::Underway;
use serde::Deserialize;
pub use view::{FightView, Reply, Vocabulary};

/// How many changes can be undone, and how many creatures those may hold in all.
const UNDO_STEPS: usize = 1_000;
const UNDO_CREATURES: usize = 500_000;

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
    setting: Setting,
    verbs: Verbs,
    play: Play,
    real_dice: bool,
    /// Each earlier state, with the command that left it.
    history: VecDeque<(Play, Span)>,
    changes: u64,
    waiting: Option<Waiting>,
}

/// An action that needs an answer.
struct Waiting {
    command: Span,
    unfolding: Unfolding,
    underway: Underway,
    question: attempt::OpenQuestion,
}

impl Workspace<'_> {
    /// Starts a fight, or takes up a saved one.
    ///
    /// # Errors
    /// Any mistake in the rules or the encounter.
    pub fn fight(&self, request: &FightRequest) -> Result<Fight> {
        let setting = self
            .setting(&request.rules, &request.sides)?
            .at_level(request.level, &request.first)?;
        let mut encounter = setting.encounter.clone();
        let progress = &mut encounter.state.progress;
        let seed = request.seed.or(progress.seed).unwrap_or(request.fresh_seed);
        progress.seed = Some(seed);
        Ok(Fight {
            verbs: Verbs::of(&setting.ruleset),
            setting,
            play: Play { encounter, seed, pending: request.first.clone() },
            real_dice: request.real_dice,
            history: VecDeque::new(),
            changes: 0,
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
        if let Some(control) = control::read(&self.setting.ruleset, &self.verbs, &line)? {
            return self.control(control, &line);
        }
        match self.verbs.words(&line).first() {
            None => Ok(Step::Done(said([]).into())),
            Some(verb) if self.verbs.has(verb) => self.carry_out(line),
            Some(verb) => {
                let controls = CONTROLS.map(|control| control.verb);
                Err(self.verbs.unknown(verb, &controls, "`help` lists the commands").into())
            }
        }
    }

    /// Answers the waiting question.
    /// A blank leaves a roll to the seed, and a choice to its default.
    ///
    /// # Errors
    /// If the answer is not allowed, and then the [question](Self::question) stands. Or if a rule
    /// goes wrong, which calls the action off.
    pub fn answer(&mut self, text: &str) -> Result<Step> {
        self.answer_from("answer", text)
    }

    /// As [`Self::answer`], for a line that reports call `origin`.
    ///
    /// # Errors
    /// As for [`Self::answer`].
    pub fn answer_from(&mut self, origin: &str, text: &str) -> Result<Step> {
        let typed = uncommented(&Span::typed(origin, text));
        let answer = match (&self.waiting, typed.text()) {
            (Some(waiting), text) if !text.is_empty() => {
                Some(asking::read(&waiting.question, &typed)?)
            }
            _ => None,
        };
        let Some(Waiting { command, unfolding, mut underway, .. }) = self.waiting.take() else {
            let problem = Diagnostic::error(Code::BadCommand, "nothing has been asked");
            return Err(problem.help("take an action first").into());
        };
        underway.answer(answer);
        self.go_on(unfolding, Some(underway), command)
    }

    /// The question that an action is waiting on.
    pub fn question(&self) -> Option<Question> {
        self.waiting.as_ref().map(|waiting| Question::new(&waiting.question))
    }

    /// Whether a script's `line` is meant for the waiting question, and is not its next command.
    pub fn is_answer(&self, line: &str) -> bool {
        let waiting = self.waiting.as_ref();
        waiting.is_some_and(|waiting| asking::is_answer(&waiting.question, &Self::meant(line)))
    }

    /// What a line says, without its comment or the blanks around it.
    pub fn meant(line: &str) -> String {
        uncommented(&Span::typed("command", line)).text().to_owned()
    }

    /// Calls off the waiting action.
    pub fn call_off(&mut self) {
        self.waiting = None;
    }

    /// The fight as it stands, as the text of a file called `name` that also names its rules.
    ///
    /// # Errors
    /// If that file would not open again as it stands.
    pub fn saved(&self, workspace: &Workspace, name: &str) -> Result<String> {
        self.setting.saved(&self.play.encounter, workspace, name)
    }

    /// Whether some of those in the encounter's file were replaced, and so are not in a save.
    pub fn leaves_some_out(&self) -> bool {
        self.setting.leaves_some_out
    }

    /// Its rules.
    pub fn ruleset(&self) -> &Ruleset {
        &self.setting.ruleset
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
        self.changes
    }

    /// How many actions have been taken since it was started or taken up, and not undone.
    pub fn actions_taken(&self) -> u64 {
        self.play.encounter.state.progress.actions - self.setting.encounter.state.progress.actions
    }

    fn control(&mut self, control: Control, line: &Span) -> Result<Step> {
        let ruleset = &self.setting.ruleset;
        let document = match control {
            Control::Save(file) => return Ok(Step::Save(file)),
            Control::Quit => return Ok(Step::Quit),
            Control::Help => report::fight::help(ruleset, &self.verbs),
            Control::Status => self.document(Detail::Text),
            Control::Odds(act) => {
                let encounter = self.play.encounter.clone();
                let odds = ruleset.odds(&encounter, &self.play.request(act))?;
                let setting = Setting { encounter, ..self.setting.clone() };
                OddsResult::new(setting, odds).document(Detail::Text)
            }
            Control::Dice(real_dice) => {
                self.real_dice = real_dice;
                said([
                    if real_dice { "You roll the dice." } else { "Rebuke rolls the dice." }.into()
                ])
            }
            Control::Undo => {
                let (earlier, command) = self.history.pop_back().ok_or_else(|| {
                    Diagnostic::error(Code::BadCommand, "there is nothing to take back")
                        .at(line, "here")
                        .help("`undo` takes back one change")
                })?;
                self.play = earlier;
                self.changes += 1;
                said([format!("Took back `{}`.", command.text())])
            }
        };
        Ok(Step::Done(document.into()))
    }

    fn carry_out(&mut self, line: Span) -> Result<Step> {
        let ruleset = &self.setting.ruleset;
        let mut next = self.play.clone();
        let unfolding = match self.verbs.read(ruleset, &next.encounter.state, &line)? {
            FightCommand::Act(act) => Unfolding::of_action(next, act),
            FightCommand::Events(events) => Unfolding::of_events(next, events),
            FightCommand::Give(kind, values) => {
                next.give(ruleset, kind, values)?;
                Unfolding::of_events(next, Vec::new())
            }
        };
        self.go_on(unfolding, None, line)
    }

    /// Plays a command on to its next question, or to its end.
    fn go_on(
        &mut self,
        mut unfolding: Unfolding,
        mut begun: Option<Underway>,
        command: Span,
    ) -> Result<Step> {
        let ruleset = Arc::clone(&self.setting.ruleset);
        loop {
            let mut underway = if let Some(underway) = begun.take() {
                underway
            } else if let Some(request) = unfolding.due(&ruleset)? {
                Underway::start(&ruleset, &unfolding.play, &request, self.real_dice)?
            } else {
                break;
            };
            match underway.advance()? {
                Stage::Done(attempt) => unfolding.played(&ruleset, *attempt),
                Stage::Asks(question) => {
                    let asked = Question::new(&question);
                    self.waiting = Some(Waiting { command, unfolding, underway, question });
                    return Ok(Step::Asks(asked));
                }
            }
        }
        let Unfolding { play, happened, .. } = unfolding;
        let mut document =
            said(report::fight::happenings(&ruleset, &play.encounter.state, &happened));
        self.move_on(play, command);
        let Some(Happening::Action(attempt)) = happened.into_iter().next() else {
            return Ok(Step::Done(document.into()));
        };
        document.blocks.retain(|block| !matches!(block, Block::Lines(lines) if lines.is_empty()));
        document.blocks.splice(0..0, report::attempt::blocks(&ruleset, &attempt));
        Ok(Step::Done(Reply { document, attempt: Some((ruleset, attempt)) }))
    }

    /// Makes `next` the fight as it stands, in a way that can be undone.
    fn move_on(&mut self, next: Play, command: Span) {
        let most = UNDO_STEPS.min(UNDO_CREATURES / (next.encounter.state.undead.len() + 1));
        self.changes += 1;
        self.history.push_back((std::mem::replace(&mut self.play, next), command));
        if self.history.len() > most {
            self.history.pop_front();
        }
    }
}
