//! Where `play` gets its lines: a terminal with history and completion, or a piped script.

use std::collections::VecDeque;
use std::io::{BufRead, IsTerminal, Read, stdin};

use rebuke::{Code, Diagnostic, Fight, Vocabulary};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

/// The most bytes in one piped command.
const LONGEST_LINE: u64 = 1 << 20;

/// A source of lines.
pub struct Prompt {
    /// With none, lines come from a script.
    editor: Option<Editor<TabWords, MemHistory>>,
    /// Lines that are read and not yet used.
    ahead: VecDeque<String>,
    /// How many lines have been used.
    used: usize,
    /// Why a script was not read to its end.
    pub failure: Option<Diagnostic>,
}

impl Prompt {
    /// It is a terminal's if standard input is one and the output is `for_people`.
    pub fn new(for_people: bool) -> Self {
        let mut editor = None;
        if for_people && stdin().is_terminal() {
            let config = Config::builder().completion_type(CompletionType::List).build();
            editor = Editor::with_history(config, MemHistory::new()).ok();
        }
        Self { editor, ahead: VecDeque::new(), used: 0, failure: None }
    }

    pub fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    /// What reports call the line that was read last.
    pub fn origin(&self) -> String {
        if self.is_interactive() {
            "command".to_owned()
        } else {
            format!("script line {}", self.used)
        }
    }

    /// The next command, or none at the end of input. Ctrl-C only clears the line.
    pub fn command(&mut self, prompt: &str, fight: &Fight) -> Option<String> {
        if let Some(editor) = &mut self.editor {
            editor.set_helper(Some(TabWords(fight.vocabulary())));
        }
        let line = loop {
            match self.line(prompt) {
                Err(ReadlineError::Interrupted) => {}
                line => break line.ok()?,
            }
        };
        if let Some(editor) = &mut self.editor {
            editor.add_history_entry(&line).ok();
        }
        Some(line)
    }

    /// The next line without its comment. Only a terminal gives a blank one.
    pub fn line(&mut self, prompt: &str) -> rustyline::Result<String> {
        loop {
            if self.ahead.is_empty() {
                let text = self.read(prompt)?.replace("\r\n", "\n");
                let text = text.strip_suffix('\n').unwrap_or(&text);
                self.ahead.extend(text.split(['\n', '\r']).map(Fight::meant));
            }
            self.used += 1;
            let line = self.ahead.pop_front().unwrap_or_default();
            if self.is_interactive() || !line.is_empty() {
                return Ok(line);
            }
        }
    }

    /// Makes `line` the next one again.
    pub fn put_back(&mut self, line: String) {
        self.used -= 1;
        self.ahead.push_front(line);
    }

    fn read(&mut self, prompt: &str) -> rustyline::Result<String> {
        if let Some(editor) = &mut self.editor {
            return editor.readline(prompt);
        }
        let mut bytes = Vec::new();
        if self.failure.is_none() {
            stdin().lock().take(LONGEST_LINE + 1).read_until(b'\n', &mut bytes)?;
        }
        if bytes.len() as u64 > LONGEST_LINE {
            let message = format!("script line {} is longer than 1 MiB", self.used + 1);
            self.failure =
                Some(Diagnostic::new(Code::TooLarge, message, "give each command a line"));
        }
        if bytes.is_empty() || self.failure.is_some() {
            return Err(ReadlineError::Eof);
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// What Tab completes.
struct TabWords(Vocabulary);

impl Completer for TabWords {
    type Candidate = String;

    /// Completes from the earliest word on that begins some name, since names can have spaces.
    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = &line[..cursor];
        let later_words = typed.match_indices(' ').map(|(at, _)| at + 1);
        for start in [0].into_iter().chain(later_words) {
            let begun = typed[start..].to_lowercase();
            let mut offers = if start == 0 { self.0.verbs.clone() } else { self.0.names.clone() };
            offers.retain(|word| word.to_lowercase().starts_with(&begun));
            if !offers.is_empty() {
                return Ok((start, offers));
            }
        }
        Ok((0, Vec::new()))
    }
}

impl rustyline::hint::Hinter for TabWords {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for TabWords {}

impl rustyline::validate::Validator for TabWords {}

impl Helper for TabWords {}
