//! An action that has stopped with a question, and the answering of it.

use std::sync::Arc;

use self_cell::self_cell;

use super::{Begun, Fight, Reply, Step};
use crate::base::{Code, Diagnostic, Dice, Number, Result, Span, Value, Word, near};
use crate::compile::{Domain, Ruleset};
use crate::engine::answers::{allowed, possible};
use crate::engine::attempt::Attempting;
use crate::engine::{OpenQuestion, Request, Stage, Wanted};
use crate::input::command::control::{ESCAPE, read as read_control};
use crate::input::command::uncommented;
use crate::input::{Encounter, reading};
use crate::play::Play;
use crate::report::fight::Question;

/// What can be said to any question, in place of an answer.
const WAYS_OUT: [(&str, WayOut); 4] = [
    ("undo", WayOut::Back),
    ("back", WayOut::Back),
    ("quit", WayOut::Quit),
    ("exit", WayOut::Quit),
];

#[derive(Clone, Copy)]
enum WayOut {
    Back,
    Quit,
}

/// A command whose action needs an answer.
pub(super) struct Waiting {
    pub command: Begun,
    underway: Underway,
    question: OpenQuestion,
}

self_cell!(
    /// An attempt, with the rules and the encounter that it borrows.
    pub struct Underway {
        owner: (Arc<Ruleset>, Encounter),
        #[not_covariant]
        dependent: Attempting,
    }
);

impl Underway {
    pub fn start(
        ruleset: &Arc<Ruleset>,
        play: &Play,
        request: &Request,
        real_dice: bool,
    ) -> Result<Self> {
        Self::try_new((Arc::clone(ruleset), play.encounter.clone()), |(ruleset, encounter)| {
            Attempting::new(ruleset, encounter, request, play.seed, real_dice)
        })
    }

    pub fn advance(&mut self) -> Result<Stage> {
        self.with_dependent_mut(|_, attempting| attempting.advance())
    }
}

impl Fight {
    /// Answers the waiting question.
    /// A blank leaves a roll to the seed, and a choice to its default. `undo` takes back the last
    /// answer, or with none the command, and `quit` calls the action off and leaves.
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
        let Some(waiting) = self.waiting.take() else {
            let help = "take an action first";
            return Err(Diagnostic::new(Code::BadCommand, "nothing has been asked", help).into());
        };
        let typed = uncommented(&Span::typed(origin, text));
        if typed.text().is_empty() {
            return self.resume(waiting, None);
        }
        match (way_out(&waiting.question, typed.text()), read(&waiting.question, &typed)) {
            (Some(WayOut::Back), _) => self.step_back(waiting.command),
            (Some(WayOut::Quit), _) => Ok(Step::Quit),
            (None, Ok(answer)) => self.resume(waiting, Some(answer)),
            (None, Err(problems)) => {
                self.waiting = Some(waiting);
                Err(problems)
            }
        }
    }

    /// The question that an action is waiting on.
    pub fn question(&self) -> Option<Question> {
        self.waiting.as_ref().map(|waiting| Question::new(&waiting.question))
    }

    /// Whether a script's `line` is meant for the waiting question, and is not its next command.
    pub fn is_answer(&self, line: &str) -> bool {
        let Some(Waiting { question, .. }) = &self.waiting else { return false };
        let line = uncommented(&Span::typed("command", line));
        let text = line.text();
        if way_out(question, text).is_some() {
            // A choice can go unanswered, and then `undo` is the next command.
            return matches!(question.wanted, Wanted::Roll(_));
        }
        is_option(question, text) || (looks_like_an_answer(question, text) && !self.has_verb(&line))
    }

    /// Whether `line` begins as a command does.
    fn has_verb(&self, line: &Span) -> bool {
        self.verbs.words(line).first().is_some_and(|verb| self.verbs.has(verb))
            || !matches!(read_control(&self.scene.ruleset, &self.verbs, line), Ok(None))
    }

    /// Calls off the waiting action.
    pub fn call_off(&mut self) {
        self.waiting = None;
    }

    /// Leaves a command waiting for the answer to its action's `question`.
    pub(super) fn ask(
        &mut self,
        command: Begun,
        underway: Underway,
        question: OpenQuestion,
    ) -> Step {
        let asked = Question::new(&question);
        self.waiting = Some(Waiting { command, underway, question });
        Step::Asks(asked)
    }

    fn resume(&mut self, waiting: Waiting, answer: Option<Value>) -> Result<Step> {
        let Waiting { mut command, mut underway, .. } = waiting;
        command.answers.push(answer);
        underway.with_dependent_mut(|_, attempting| attempting.answer(answer));
        match underway.advance()? {
            Stage::Asks(question) => Ok(self.ask(command, underway, question)),
            Stage::Done(attempt) => {
                command.unfolding.played(&self.scene.ruleset, *attempt);
                self.go_on(command)
            }
        }
    }

    /// Plays a command again with all its answers but the last. The seed's dice repeat.
    fn step_back(&mut self, command: Begun) -> Result<Step> {
        let Begun { line, mut answers, .. } = command;
        if answers.pop().is_none() {
            return Ok(Step::Done(Reply::of([format!("Called off `{}`.", line.text())])));
        }
        let mut step = self.carry_out(line)?;
        for answer in answers {
            let Some(waiting) = self.waiting.take() else { break };
            step = self.resume(waiting, answer)?;
        }
        Ok(step)
    }
}

fn is_option(question: &OpenQuestion, text: &str) -> bool {
    reading::option(text, &question.words).is_some()
}

/// The way out that `text` names, with or without a slash, unless it is exactly an option.
fn way_out(question: &OpenQuestion, text: &str) -> Option<WayOut> {
    let word = text.trim_start_matches(ESCAPE);
    let (_, way) = WAYS_OUT.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name))?;
    (!is_option(question, text)).then_some(way)
}

/// The value that `typed` gives, if the question allows it.
fn read(question: &OpenQuestion, typed: &Span) -> Result<Value> {
    let value = value(question, typed.text());
    let dice = match &question.wanted {
        Wanted::Roll(dice) => *dice,
        Wanted::Choice { options, .. } => return allowed(&question.name, value, typed, options),
    };
    let whole = Domain::Numbers { whole: true, least: None, most: None };
    let rolled = match faces(typed.text()) {
        Some(faces) => written(&faces, dice),
        None => allowed(&question.name, value, typed, &whole)?,
    };
    possible(&(rolled, typed.clone()), dice)
}

/// Whether `text` is meant as an answer, even a wrong or misspelt one.
fn looks_like_an_answer(question: &OpenQuestion, text: &str) -> bool {
    let words = question.words.iter().map(Value::to_string);
    value(question, text).is_some() || faces(text).is_some() || !near(text, words).is_empty()
}

/// The faces in `3+4`, `3 4` or `3, 4`, if there are several.
fn faces(text: &str) -> Option<Vec<u32>> {
    let faces = text.split(['+', ',', ' ']).filter(|face| !face.is_empty());
    faces.map(|face| face.parse().ok()).collect::<Option<Vec<_>>>().filter(|all| all.len() > 1)
}

/// Some faces as a roll's value. Dice that explode show more faces than there are dice.
fn written(faces: &[u32], dice: Dice) -> Value {
    let are_on_the_die = faces.iter().all(|face| (1..=dice.sides).contains(face));
    let last_throws = faces.iter().filter(|&&face| face < dice.sides).count();
    if dice.explodes && dice.takes_faces() && are_on_the_die && last_throws == dice.count as usize {
        return Value::whole(faces.iter().map(|&face| i64::from(face)).sum());
    }
    Value::Word(Word::exact(&faces.iter().map(u32::to_string).collect::<Vec<_>>().join("+")))
}

/// One of the words on offer, the start of only one of them, or a number.
fn value(question: &OpenQuestion, text: &str) -> Option<Value> {
    let words = &question.words;
    let start = text.to_lowercase();
    let begun: Vec<&Value> =
        words.iter().filter(|word| word.to_string().starts_with(&start)).collect();
    let only_begun = if let [only] = begun[..] { Some(*only) } else { None };
    reading::option(text, words).or(only_begun).or(Number::parse(text).map(Value::Number))
}
