//! Where `play` gets its lines: a terminal with history and completion, or a piped script.

use std::collections::VecDeque;
use std::io::{BufRead, IsTerminal, Read};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::output::Output;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::dice::Dice;
use crate::base::number::Number;
use crate::base::source::{Source, Span};
use crate::base::text::{harmless, list, near};
use crate::base::value::{Value, Word};
use crate::compile::stats::Domain;
use crate::engine::answers::{Player, Question, not_allowed, possible};
use crate::input::reading;

/// The most bytes in one piped command.
const LONGEST_LINE: u64 = 1 << 20;

pub struct Prompt<'a> {
    output: &'a Output,
    /// With none, lines come from a script.
    editor: Option<Editor<Words, MemHistory>>,
    /// Lines that are read and not yet used.
    ahead: VecDeque<Span>,
    lines: usize,
    /// Whether the player rolls real dice.
    pub real_dice: bool,
}

/// What can be completed: the first word of a command, and the names after it.
#[derive(Default)]
pub struct Words {
    pub verbs: Vec<String>,
    pub names: Vec<String>,
}

impl<'a> Prompt<'a> {
    pub fn new(output: &'a Output, words: Words, real_dice: bool) -> Self {
        let config = Config::builder().completion_type(CompletionType::List).build();
        let interactive = std::io::stdin().is_terminal() && !output.json;
        let mut editor =
            interactive.then(|| Editor::with_history(config, MemHistory::new()).ok()).flatten();
        if let Some(editor) = &mut editor {
            editor.set_helper(Some(words));
        }
        Self { output, editor, ahead: VecDeque::new(), lines: 0, real_dice }
    }

    pub fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    /// The next command, or none at the end of input.
    pub fn command(&mut self, prompt: &str) -> Option<Span> {
        let line = loop {
            match self.line(prompt) {
                Err(ReadlineError::Interrupted) => {}
                line => break line.ok()?,
            }
        };
        if let Some(editor) = &mut self.editor {
            editor.add_history_entry(line.text()).ok();
        }
        Some(line)
    }

    /// The next line, without its comment.
    fn line(&mut self, prompt: &str) -> rustyline::Result<Span> {
        if self.ahead.is_empty() {
            let source = if let Some(editor) = &mut self.editor {
                Source::new("command", &editor.readline(&harmless(prompt))?)
            } else {
                let mut bytes = Vec::new();
                if std::io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
                    return Err(ReadlineError::Eof);
                }
                self.lines += 1;
                Source::new(format!("script line {}", self.lines), &String::from_utf8_lossy(&bytes))
            };
            let (whole, text) = (Span::whole(&source), source.text());
            let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
            self.ahead.extend(lines.map(|line| whole.locate(uncommented(line).trim())));
        }
        self.ahead.pop_front().ok_or(ReadlineError::Eof)
    }

    /// Asks until `read` accepts the answer. An empty answer is none. In a script, a line that
    /// `is_answer` does not recognise is the next command, and leaves the question unanswered.
    fn ask(
        &mut self,
        question: &str,
        is_answer: impl Fn(&str) -> bool,
        read: impl Fn(&Span) -> Result<Value>,
    ) -> Result<Option<Value>> {
        loop {
            let line = match self.line(question) {
                Ok(line) => line,
                Err(_) if self.is_interactive() => {
                    return Err(Diagnostic::error(Code::Cancelled, "the action was called off")
                        .help("nothing has changed")
                        .into());
                }
                Err(_) => return Ok(None),
            };
            if !self.is_interactive() && line.text().is_empty() {
                continue;
            }
            if line.text().is_empty() || !(self.is_interactive() || is_answer(line.text())) {
                if !self.is_interactive() {
                    self.ahead.push_front(line);
                }
                return Ok(None);
            }
            if !self.is_interactive() && !self.output.json {
                self.output
                    .print(&format!("{}\n", harmless(&format!("{question}{}", line.text()))))?;
            }
            match read(&line) {
                Err(Problems(problems)) if self.is_interactive() => self.output.report(&problems),
                answer => return answer.map(Some),
            }
        }
    }
}

fn uncommented(line: &str) -> &str {
    let begins_word = |at: &usize| *at == 0 || line[..*at].ends_with(char::is_whitespace);
    &line[..line.match_indices('#').map(|(at, _)| at).find(begins_word).unwrap_or(line.len())]
}

/// `Ghoul 2, Turn DC 15: `, or for what every creature shares its name.
fn opening(question: &Question) -> &str {
    if question.about.is_empty() { &question.name } else { &question.about }
}

impl Player for Prompt<'_> {
    fn roll(&mut self, question: &Question, dice: Dice) -> Result<Option<Value>> {
        if !self.real_dice {
            return Ok(None);
        }
        let read =
            |line: &Span| {
                let total = Number::parse(line.text()).filter(|total| total.as_whole().is_some());
                let whole = Domain::Numbers { whole: true, least: None, most: None };
                possible(
                    &(
                        Value::Number(total.ok_or_else(|| {
                            not_allowed(Word::exact(&question.name), line, &whole)
                        })?),
                        line.clone(),
                    ),
                    dice,
                )
            };
        let asked = format!("{}: your {dice}? ", opening(question));
        let answer = self.ask(&asked, |text| Number::parse(text).is_some(), read)?;
        if answer.is_none() && !self.is_interactive() {
            let problem = Diagnostic::error(
                Code::TooFewValues,
                format!("the script does not answer \"{}\"", asked.trim_end()),
            );
            return Err(problem
                .help("put each total on a line of its own after the action, or write `dice auto`")
                .into());
        }
        Ok(answer)
    }

    fn choose(
        &mut self,
        question: &Question,
        default: Value,
        options: &Domain,
    ) -> Result<Option<Value>> {
        let words: &[Value] = if let Domain::OneOf(words) = options { words } else { &[] };
        let value = |text: &str| {
            let mut begun =
                words.iter().filter(|word| word.to_string().starts_with(&text.to_lowercase()));
            let only_begun = begun.next().filter(|_| begun.next().is_none()).copied();
            reading::option(text, words).or(only_begun).or(Number::parse(text).map(Value::Number))
        };
        let is_answer = |text: &str| {
            value(text).is_some() || !near(text, words.iter().map(Value::to_string)).is_empty()
        };
        let read = |line: &Span| {
            value(line.text())
                .filter(|&value| options.contains(value))
                .ok_or_else(|| not_allowed(Word::exact(&question.name), line, options))
        };
        let offered = if words.is_empty() {
            format!("{}, {options}", question.name)
        } else {
            list(words, "or")
        };
        self.ask(&format!("{}: {offered}? [{default}] ", opening(question)), is_answer, read)
    }
}

impl Completer for Words {
    type Candidate = String;

    /// Completes from the earliest word on that begins some name, since names can have spaces.
    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = &line[..cursor];
        let starts = std::iter::once(0).chain(typed.match_indices(' ').map(|(at, _)| at + 1));
        let mut offers = starts.map(|start| {
            let (begun, known) =
                (typed[start..].to_lowercase(), if start == 0 { &self.verbs } else { &self.names });
            (
                start,
                known
                    .iter()
                    .filter(|word| word.to_lowercase().starts_with(&begun))
                    .map(|word| harmless(word))
                    .collect::<Vec<_>>(),
            )
        });
        Ok(offers.find(|(_, words)| !words.is_empty()).unwrap_or_default())
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Words {}

impl rustyline::validate::Validator for Words {}

impl Helper for Words {}
