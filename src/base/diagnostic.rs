//! The one type for every problem, built where the fault is found.

use std::fmt;
use std::sync::Arc;

use crate::base::code::Code;
use crate::base::source::{Source, Span};
use crate::base::text::{near, quoted};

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
}

impl Diagnostic {
    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, severity: Severity::Error, message, labels: Vec::new(), help: None, fix: None }
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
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
    let searched = if problem.code.as_str().starts_with("unknown-") { SEARCHED } else { 0 };
    let bare = |problem: &Diagnostic| {
        let kinds = [Code::UnknownName, Code::UnknownOutcome, Code::UnknownWord];
        kinds.contains(&problem.code)
    };
    let same = |known: &&mut Diagnostic| {
        let same_word = known.span().map(Span::text) == problem.span().map(Span::text);
        known.message == problem.message || (same_word && bare(known) && bare(&problem))
    };
    match problems.iter_mut().take(searched).find(same).zip(problem.span()) {
        Some((known, span))
            if known.labels.len() >= MARKED
                || known.labels.iter().any(|label| label.span == *span) => {}
        Some((known, span)) => {
            known.labels.push(Label { span: span.clone(), text: "and here".to_owned() });
        }
        None => problems.push(problem),
    }
}

/// Puts problems in source order, keeping files in the order first seen, and drops repeats.
pub(crate) fn sort(problems: &mut Vec<Diagnostic>) {
    let mut files = indexmap::IndexSet::new();
    for span in problems.iter().filter_map(Diagnostic::span) {
        files.insert(span.source.name().to_owned());
    }
    problems.sort_by_cached_key(|problem| {
        let place = problem.span().map(|s| (files.get_index_of(s.source.name()), s.start, s.end));
        (place, problem.code, problem.message.clone())
    });
    problems.dedup_by(|a, b| {
        let distinct = a.span().is_none() || a.code == Code::MissingStat;
        a.code == b.code && a.span() == b.span() && (!distinct || a.message == b.message)
    });
}

/// The text of `source` with each certain fix made, and how many that is. Of two fixes that touch,
/// only the first is made.
pub(crate) fn mend(source: &Arc<Source>, problems: &[Diagnostic]) -> (String, usize) {
    let fixes = problems.iter().filter_map(|problem| problem.fix.as_ref());
    let mut fixes: Vec<&Fix> = fixes.filter(|fix| fix.certain && fix.span.is_in(source)).collect();
    fixes.sort_by_key(|fix| fix.span.start);
    fixes.dedup_by(|next, kept| next.span.start <= kept.span.end);
    let (mut text, mut done) = (String::new(), 0);
    for fix in &fixes {
        text.extend([&source.text()[done..fix.span.start], &fix.replacement]);
        done = fix.span.end;
    }
    (text + &source.text()[done..], fixes.len())
}
