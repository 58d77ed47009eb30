//! The one type for every problem, built where the fault is found.

use std::fmt;
use std::sync::Arc;

use super::{Code, Source, Span, Word, near, quoted};

/// After this many problems, the search for more stops.
pub const ENOUGH_PROBLEMS: usize = 200;

/// Whether a problem stops the work.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    /// Nothing can run until it is mended.
    Error,
    /// Probably a mistake, but the rules still have a meaning.
    Warning,
}

/// A marked place in the user's text.
#[derive(Clone, Debug)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// What to say about it.
    pub text: String,
}

/// An edit that mends a problem.
#[derive(Clone, Debug)]
pub struct Fix {
    /// The text to take out, which is empty for an insertion.
    pub span: Span,
    /// The text to put there.
    pub replacement: String,
    /// Whether this is surely what the author meant.
    pub certain: bool,
}

/// A small encounter that shows a problem, in the words that a user would type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reproduction {
    /// What to ask of it.
    pub shows: Shows,
    /// The name of the rule file, or of a shipped rule set.
    pub ruleset: String,
    /// The action, unless it is the default.
    pub action: Option<String>,
    /// The caster, such as `level 3, charisma 10`.
    pub caster: String,
    /// Each undead, such as `hd 2`.
    pub undead: Vec<String>,
    /// The rolls and choices that it takes, in the order first asked.
    pub presets: Vec<Preset>,
}

/// How a [`Reproduction`] shows its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shows {
    /// One attempt fails.
    Failure,
    /// The odds are not what was meant.
    Odds,
}

/// The answers for one roll or choice, as [`Request`](crate::Request) takes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Preset {
    /// Such as `check=13,4`.
    Roll(String),
    /// Such as `press=hold`.
    Choice(String),
}

/// A problem in a rule file, an encounter or a flag.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The kind of problem.
    pub code: Code,
    /// Whether it stops the work.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The places involved, the main one first.
    pub labels: Vec<Label>,
    /// What to do about it.
    pub help: Option<String>,
    /// An edit that mends it.
    pub fix: Option<Fix>,
    /// An encounter that shows it.
    pub reproduction: Option<Box<Reproduction>>,
    /// Whether it refuses exact odds that a sample could stand in for.
    pub can_be_sampled: bool,
    /// The stat that the rules need of a caster who does not have it.
    pub caster_lacks: Option<Word>,
}

impl Diagnostic {
    /// An error of a front end's own, with what to do about it.
    pub fn new(code: Code, message: impl Into<String>, help: &str) -> Self {
        Self::error(code, message).help(help)
    }

    /// The error for a file that was not written, and so is as it was.
    pub fn unwritable(name: &str, reason: &str) -> Self {
        Self::error(Code::Unwritable, format!("cannot write `{name}`: {reason}"))
            .at(&Span::typed("command line", name), "this file")
            .help("nothing was changed; give another name")
    }

    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: Severity::Error,
            message: message.into(),
            labels: Vec::new(),
            help: None,
            fix: None,
            reproduction: None,
            can_be_sampled: false,
            caster_lacks: None,
        }
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// That there is no such `noun` as `name`.
    pub(crate) fn no_such(code: Code, noun: &str, name: impl fmt::Display) -> Self {
        Self::error(code, format!("there is no {noun} `{name}`"))
    }

    /// That `whole` can have only so many `things`, and that what is at `span` is more.
    pub(crate) fn past_limit(
        whole: &str,
        most: impl fmt::Display,
        things: &str,
        span: &Span,
    ) -> Self {
        let message = format!("{whole} can have at most {most} {things}");
        Self::error(Code::TooLarge, message).at(span, "this goes past the limit")
    }

    /// Marks a place. The first one marked is where the problem is reported.
    pub(crate) fn at(mut self, span: &Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span: span.clone(), text: text.into() });
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds the edit that the author surely meant.
    pub(crate) fn fix(mut self, span: &Span, replacement: impl Into<String>) -> Self {
        self.fix = Some(Fix { span: span.clone(), replacement: replacement.into(), certain: true });
        self
    }

    /// Adds an edit that the author should look at before taking.
    pub(crate) fn guess(mut self, span: &Span, replacement: impl Into<String>) -> Self {
        self.fix =
            Some(Fix { span: span.clone(), replacement: replacement.into(), certain: false });
        self
    }

    /// Offers the candidate nearest to the text at `span`. With none near, lists them all,
    /// unless there is help already.
    pub(crate) fn suggest<S: AsRef<str>>(
        self,
        span: &Span,
        candidates: impl IntoIterator<Item = S>,
    ) -> Self {
        let all: Vec<S> = candidates.into_iter().collect();
        let names = || all.iter().map(AsRef::as_ref);
        match near(span.text(), names()).first() {
            Some(best) => self.help(format!("did you mean `{best}`?")).guess(span, *best),
            None if all.is_empty() || self.help.is_some() => self,
            None => self.help(format!("use {}", quoted(names(), "or"))),
        }
    }

    /// Where the problem is reported.
    pub fn span(&self) -> Option<&Span> {
        self.labels.first().map(|label| &label.span)
    }

    /// Whether it stops the work.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The problems that stopped a job. `Display` renders them as reports without colour.
#[derive(Clone, Default)]
pub struct Problems(pub Vec<Diagnostic>);

impl Problems {
    /// `value` if there are no problems.
    pub(crate) fn or<T>(self, value: T) -> Result<T> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }

    pub(crate) fn push(&mut self, problem: Diagnostic) {
        self.0.push(problem);
    }

    /// Takes over the problems of `result`, so that work can go on and find more.
    pub(crate) fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|problems| self.0.extend(problems.0)).ok()
    }
}

impl From<Diagnostic> for Problems {
    fn from(problem: Diagnostic) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Problems {}

/// A value, or the problems that stood in its way.
pub type Result<T, E = Problems> = std::result::Result<T, E>;

/// Adds a problem. An unknown word that is already reported is only marked again.
pub(crate) fn gather(problems: &mut Vec<Diagnostic>, problem: Diagnostic) {
    const SEARCHED: usize = 200;
    const MARKED: usize = 50;
    let is_bare_word = |problem: &Diagnostic| {
        matches!(problem.code, Code::UnknownName | Code::UnknownOutcome | Code::UnknownWord)
    };
    let is_same = |known: &&mut Diagnostic| {
        let same_word = known.span().map(Span::text) == problem.span().map(Span::text);
        let same_bare_word = same_word && is_bare_word(known) && is_bare_word(&problem);
        known.severity == problem.severity && (known.message == problem.message || same_bare_word)
    };
    if problem.code.as_str().starts_with("unknown-")
        && let Some(span) = problem.span()
        && let Some(known) = problems.iter_mut().take(SEARCHED).find(is_same)
    {
        if known.labels.len() < MARKED && known.labels.iter().all(|label| label.span != *span) {
            known.labels.push(Label { span: span.clone(), text: "and here".to_owned() });
        }
    } else {
        problems.push(problem);
    }
}

/// Puts problems in source order, keeping files in the order first seen. Of two with the same
/// place and code, an error comes before a warning.
pub(crate) fn put_in_order(problems: &mut [Diagnostic]) {
    let mut files = indexmap::IndexSet::new();
    for span in problems.iter().filter_map(Diagnostic::span) {
        files.insert(span.source.name().to_owned());
    }
    problems.sort_by_cached_key(|problem| {
        let place = problem.span().map(|s| (files.get_index_of(s.source.name()), s.start, s.end));
        (place, problem.code, !problem.is_error(), problem.message.clone())
    });
}

/// Puts problems in order, and drops repeats. A warning never takes the place of an error.
pub(crate) fn sort(problems: &mut Vec<Diagnostic>) {
    put_in_order(problems);
    problems.dedup_by(|next, kept| {
        let message_tells_apart = next.span().is_none() || next.code == Code::MissingStat;
        let same_place = next.code == kept.code && next.span() == kept.span();
        same_place && (!message_tells_apart || next.message == kept.message)
    });
}

/// The text of `source` with each certain fix made, and how many that is. Of two fixes that touch,
/// only the first is made.
pub(crate) fn mend(source: &Arc<Source>, problems: &[Diagnostic]) -> (String, usize) {
    let fixes = problems.iter().filter_map(|problem| problem.fix.as_ref());
    let mut fixes: Vec<&Fix> = fixes.filter(|fix| fix.certain && fix.span.is_in(source)).collect();
    fixes.sort_by_key(|fix| fix.span.start);
    fixes.dedup_by(|next, kept| next.span.start <= kept.span.end);
    let mut text = String::new();
    let mut done = 0;
    for fix in &fixes {
        text.extend([&source.text()[done..fix.span.start], &fix.replacement]);
        done = fix.span.end;
    }
    (text + &source.text()[done..], fixes.len())
}
